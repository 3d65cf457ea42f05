import Documents
import Feeds

private typealias Fields = [(name: String, path: JSONPath)]

extension DocumentOptions: KindKeys {
    static let keys = declare([
        Key(
            "select", \.select, .path, default: "The whole reply", edit: .startsAfresh,
            help: """
                The part to keep. A path to one place gives its value, and fails the poll if it is not there. Any \
                other gives a list
                """
        ).listed(under: .report),
        Key(
            "fields", \.fields, .fields, edit: .startsAfresh { storedFields($0) },
            help: "Instead of `select`: a table of names and paths, which builds an object"
        ).listed(under: .report),
    ])

    func finish(reading table: Table, for provider: (any Provider)?) {
        if table.has("select") { table.refuse("fields", because: "give select or fields, not both") }
    }

    private static func storedFields(_ fields: Fields) -> [DigestField] {
        fields.sorted { $0.name < $1.name }.flatMap { field in
            [DigestField("field", field.name), DigestField("path", field.path.normalSpelling)]
        }
    }
}

extension ValueType where Value == [(name: String, path: JSONPath)] {
    fileprivate static var fields: Self {
        Self(
            read: { setting in
                guard let members = setting.members else { return nil }
                if members.isEmpty { return setting.refused("name at least one, as in { usd = \"rates.USD\" }") }
                return members.compactMap { member in member.jsonPath().map { (member.name, $0) } }
            },
            write: { fields in .table(fields.map { ($0.name, .path($0.path)) }) })
    }
}
