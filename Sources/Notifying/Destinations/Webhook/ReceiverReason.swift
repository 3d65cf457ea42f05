import Documents
import Fetching
import HTTP

extension HTTPResponse {
    private static let longestReason = 200
    private static let largestParsedBody = 64 << 10
    /// How much of a text is searched for secrets, before it is cut to `longestReason`.
    private static let examinedBytes = 4 << 10
    /// Where services put their explanation, the most telling first.
    private static let reasonMembers = ["message", "error_description", "description", "detail", "error", "reason"]

    /// What the body says went wrong, as one short printable line with no secret in it.
    func reason(masking secrets: SecretGuard) -> String? {
        let start = String(decoding: explanation.prefix(Self.examinedBytes), as: UTF8.self)
        // Masked twice: making text printable can split a secret as well as join one.
        let line = secrets.mask(secrets.mask(start).printable).trimmed
        if line.isEmpty { return nil }
        if line.unicodeScalars.count <= Self.longestReason { return line }
        return String(line.unicodeScalars.prefix(Self.longestReason - 1)) + "…"
    }

    /// The message in a JSON body, the words of a page, or else the body as it is.
    private var explanation: [UInt8] {
        if body.count <= Self.largestParsedBody, let document = try? JSON(parsing: body) {
            for holder in [document, document["error"], document["errors"]?[0]] {
                let message = Self.reasonMembers.compactMap { holder?[$0]?.string }.first { !$0.isEmpty }
                if let message { return Array(message.utf8) }
            }
            return document.bytes
        }
        let start = body.prefix(Self.examinedBytes)
        let isMarkup = start.first { $0 > UInt8(ascii: " ") } == UInt8(ascii: "<")
        return isMarkup ? Self.withoutTags(start) : Array(start)
    }

    /// Each tag becomes a line break, a run of which prints as one space.
    private static func withoutTags(_ markup: ArraySlice<UInt8>) -> [UInt8] {
        var text: [UInt8] = []
        for piece in markup.split(separator: UInt8(ascii: "<")) {
            text += piece.drop { $0 != UInt8(ascii: ">") }.dropFirst()
            text.append(UInt8(ascii: "\n"))
        }
        return text
    }
}
