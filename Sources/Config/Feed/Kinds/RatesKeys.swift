import Feeds

extension RatesOptions: KindKeys {
    static let keys = declare([
        Key("base", \.base, .currency, edit: .startsAfresh, help: "The currency that the rates are for one unit of"),
        Key(
            "symbols", \.symbols, .nonEmptyList(of: .currency), default: "All",
            edit: .startsAfresh { DigestField.set("symbol", of: $0) }, help: "The currencies to keep"),
        Key(
            "backfill", \.backfill, .duration(atLeast: .seconds(86_400)), default: "None",
            help: "How far back to fill the history, once, with a version for each past day"),
        Key(
            "backfill_url", \.backfillURL, .plainURL, default: "The feed's `url`, else the service's address for them",
            help: "Where the past days are read"),
    ])

    mutating func finish(reading table: Table, for provider: (any Provider)?) {
        // No currency's code has a comma or a space, so "USD, GBP" can only be two.
        symbols = symbols?.flatMap { text in text.split { $0 == "," || $0 == " " }.map(String.init) }
        if !table.mentions("backfill") { table.refuse("backfill_url", because: "has no effect without backfill") }
    }
}

extension ValueType where Value == String {
    static var currency: Self { text { $0.token()?.uppercased() } }
}
