import Feeds

extension PricesOptions: KindKeys {
    static let keys = declare([
        Key(
            "coins", \.coins, .nonEmptyList(of: .text { $0.token()?.lowercased() }), default: "Required",
            edit: .startsAfresh { DigestField.set("coin", of: $0) }, help: "The coins' ids, such as `\"bitcoin\"`"),
        Key("currency", \.currency, .currency, edit: .startsAfresh, help: "The currency that the prices are in"),
    ])
}
