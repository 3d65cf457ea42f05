import Documents
import HTTP
import Platform

package enum TranslationService: String, CaseIterable, Sendable {
    case google
    case libretranslate

    /// The POST that translates a text. The key is in its URL or its body, so neither may be logged.
    package func request(
        text: String, to target: String, from source: String?, key: String?, url: String?
    ) -> (url: String, headers: [(String, String)], body: JSON) {
        let headers = [("Content-Type", "application/json")]
        switch self {
        case .google:
            var address = url ?? "https://translation.googleapis.com/language/translate/v2"
            if let key { address += (address.includes("?") ? "&key=" : "?key=") + key.percentEncoded }
            // Google takes the text for HTML unless told otherwise, and answers with entities.
            return (address, headers, JSON(texts: ["q": text, "target": target, "source": source, "format": "text"]))
        case .libretranslate:
            let body = JSON(texts: [
                "q": text, "target": target, "source": source ?? "auto", "format": "text", "api_key": key,
            ])
            return (Self.translateRoute(of: url ?? "https://libretranslate.com"), headers, body)
        }
    }

    package func read(_ reply: Reply) throws(PollError) -> (text: String, detected: String?) {
        let body: JSON = try reply.decoded { $0?["error"]?["message"]?.text ?? $0?["error"]?.text }.document
        let result = self == .google ? body["data"]?["translations"]?[0] : body
        guard let text = result?["translatedText"]?.string else {
            throw PollError(.shape, "the reply holds no translation")
        }
        let detected = self == .google ? result?["detectedSourceLanguage"] : result?["detectedLanguage"]?["language"]
        return (text, detected?.text)
    }

    /// A URL that names only a server gets LibreTranslate's route added.
    private static func translateRoute(of url: String) -> String {
        guard WebAddress(url)?.path == "/", !url.includes("?") else { return url }
        return url + (url.hasSuffix("/") ? "translate" : "/translate")
    }
}
