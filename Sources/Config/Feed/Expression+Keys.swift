import Documents
import Feeds

// The keys of a feed that hold expressions: `keep` and `values`.
extension ValueType where Value == Documents.Expression {
    static func expression(for role: Documents.Expression.Role) -> Self {
        Self(read: { $0.expression(for: role) }, write: { .text($0.text) })
    }
}

extension ValueType where Value == ComputedValues {
    private static let mostValues = 200

    static var values: Self {
        Self(
            read: { setting in
                guard let members = setting.members else { return nil }
                if members.isEmpty { return setting.refused("name at least one, as in { spread = \"high - low\" }") }
                if members.count > mostValues { return setting.refused("a feed has \(mostValues) values at most") }
                do throws(ComputedValues.Cycle) {
                    return try ComputedValues(members.compactMap { $0.computedValue() })
                } catch {
                    return setting.refused("these need each other: \(error.names.joined(separator: " → "))")
                }
            },
            write: { values in .table(values.all.map { ($0.name, .text($0.expression.text)) }) })
    }
}

extension Setting {
    fileprivate func expression(for role: Documents.Expression.Role) -> Documents.Expression? {
        guard value.kind == .string else { return mismatch(expected: "an expression in a string") }
        do {
            return try Documents.Expression(value.text, for: role)
        } catch {
            return refused("\(error.cause), at column \(error.position) of the expression")
        }
    }

    fileprivate func computedValue() -> ComputedValues.Value? {
        guard !name.isEmpty else { return refused("a value needs a name") }
        guard let expression = expression(for: .value) else { return nil }
        if expression.recalls.contains(where: { $0.rootMember == name }) {
            return refused("it would be made of its own past; give it another name")
        }
        return (name, expression)
    }
}

extension Recipe {
    /// Reports each use of `past` that the stored history cannot serve.
    func checkRecalls(in table: Table, keepsHistory: Bool) {
        let uses = [("values", options.values?.recalls ?? []), ("alerts", options.alerts.flatMap(\.recalls))]
        let valueNames = options.values?.all.map(\.name) ?? []
        for (key, recalls) in uses where !recalls.isEmpty {
            let members = recalls.compactMap(\.rootMember)
            if !keepsHistory {
                table.refuse(key, because: "past() needs the history, and this feed has history = false")
            } else if keepsOnlyValues, let unkept = members.first(where: { !valueNames.contains($0) }) {
                table.refuse(
                    key, because: "\(unkept) has no past here, as only the values are kept; make it a value first")
            } else if let ignored = options.ignore.first(where: { path in recalls.contains { $0.isWithin(path) } }) {
                table.refuse(key, because: "past() has nothing to go by, since `ignore` drops \(ignored)")
            } else if recalls.contains(where: { $0.span > options.retention }) {
                table[key]?.warn("past() can go back only \(options.retention.brief), the daemon's retention")
            }
        }
    }
}

extension Recall {
    fileprivate func isWithin(_ outer: JSONPath) -> Bool {
        (try? JSONPath(relaxed: path))?.normalSpelling.hasPrefix(outer.normalSpelling) == true
    }
}
