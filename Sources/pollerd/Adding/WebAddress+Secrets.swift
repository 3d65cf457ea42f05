import Documents
import HTTP
import Platform

extension WebAddress {
    private static let tellingWords = [
        "key", "token", "secret", "pass", "pwd", "auth", "appid", "sig", "session", "cred", "private", "hash", "code",
    ]

    /// Whether it has a user, or anything that looks like a key. A wrong yes only costs a file, so this errs that way.
    var mayHoldSecret: Bool {
        let hasKeyInQuery = query.contains { name, value in
            let isNamedAsOne = Self.tellingWords.contains(where: name.lowercased().includes)
            return isNamedAsOne || [name, value].contains { $0.looksRandom(from: 6) }
        }
        let hasKeyInPath = path.split(separator: "/").contains { String($0).percentDecoded.looksRandom(from: 12) }
        return userInfo != nil || hasKeyInQuery || hasKeyInPath
    }
}

extension String {
    /// Whether it has a stretch of `shortest` characters or more that no one would write as a word or a number.
    fileprivate func looksRandom(from shortest: Int) -> Bool {
        let runs = split { !($0.isASCII && ($0.isLetter || $0.isNumber)) }
        let hasRandomRun = runs.contains { run in
            let isMixed = run.contains(where: \.isLetter) && run.contains(where: \.isNumber)
            return run.count >= (isMixed ? shortest : 16)
        }
        // Dashes can cut a UUID or Base64 into short runs.
        let isUUID = runs.count(where: { $0.count >= 4 && $0.allSatisfy(\.isHexDigit) }) >= 5
        let mixesCases = contains(where: \.isUppercase) && contains(where: \.isLowercase)
        let isBase64 = count >= 20 && mixesCases && contains(where: \.isNumber) && count / Swift.max(runs.count, 1) >= 7
        return hasRandomRun || isUUID || isBase64
    }
}
