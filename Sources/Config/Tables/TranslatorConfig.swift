import Feeds

/// `[translator]`.
package struct TranslatorConfig: Equatable, Sendable {
    package var service: TranslationService
    package var url: Secret?
    package var apiKey: Secret?
    package var budget: String?
}

extension TranslatorConfig: KeyedTable {
    static let defaults = TranslatorConfig(service: .libretranslate)
    static let keys = declare([
        Key("provider", \.service, .word, required: true, help: TranslationService.allCases.map(\.rawValue).asChoices),
        Key("url", \.url, .secretURL, default: "The service's", help: "Such as a LibreTranslate server of your own"),
        Key("api_key", \.apiKey, .secretLine, help: "Required for `google`"),
        Key("budget", \.budget, .budgetName, help: "The name of a budget"),
    ])

    func finish(reading table: Table) {
        if service == .google { table.required("api_key") }
    }
}
