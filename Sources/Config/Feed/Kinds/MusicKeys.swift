import Documents
import Feeds

extension MusicOptions: KindKeys {
    static let keys = declare([
        Key("country", \.country, .text { $0.token()?.lowercased() }, edit: .startsAfresh, help: "Whose chart"),
        Key(
            "chart", \.chart, .text { $0.token()?.lowercased() }, edit: .startsAfresh,
            help: "`\"songs\"` or `\"albums\"`"),
        Key("limit", \.limit, .integer(in: 1...10_000), edit: .startsAfresh, help: "How many places to ask for"),
        Key(
            "artists", \.artists, .nonEmptyList(of: .line), default: "All",
            edit: .startsAfresh { DigestField.set("artist", of: $0.map(\.folded)) },
            help: "Keep only their items. Case and accents don't count"),
    ])
}
