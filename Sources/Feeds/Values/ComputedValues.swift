import Documents

/// A feed's `values`: members that are worked out from the rest of its data.
package struct ComputedValues: Sendable {
    package typealias Value = (name: String, expression: Documents.Expression)

    /// Values that need each other, starting and ending with the same name.
    package struct Cycle: Error {
        package let names: [String]
    }

    /// As they were written, which is their order in the data.
    package let all: [Value]
    /// Places in `all`, so that each value comes after those that it names.
    private let order: [Int]
    /// For each value, the places of the others that it names.
    private let inputs: [[Int]]
    /// For each name, a digest of its expression and of those that it names.
    let marks: [String: String]

    package init(_ values: [Value]) throws(Cycle) {
        let places = Dictionary(values.enumerated().map { ($1.name, $0) }) { first, _ in first }
        let inputs = values.map { value in
            value.expression.rootMembers.subtracting([value.name]).compactMap { places[$0] }.sorted()
        }
        var order: [Int] = []
        var marks: [String: String] = [:]
        func visit(_ place: Int, from way: [Int]) throws(Cycle) {
            let (name, expression) = values[place]
            guard marks[name] == nil else { return }
            if let start = way.firstIndex(of: place) {
                throw Cycle(names: way[start...].map { values[$0].name } + [name])
            }
            for input in inputs[place] { try visit(input, from: way + [place]) }
            let definition = [expression.text] + inputs[place].compactMap { marks[values[$0].name] }.sorted()
            marks[name] = Digest(of: definition.joined(separator: "\n")).mark
            order.append(place)
        }
        for place in values.indices { try visit(place, from: []) }
        all = values
        self.order = order
        self.inputs = inputs
        self.marks = marks
    }

    package var recalls: [Recall] { all.flatMap(\.expression.recalls) }

    /// The values that are not among `edited`, and are not made of any of those.
    package func names(unaffectedBy edited: [String]) -> Set<String> {
        var affected = Set(edited)
        for place in order where inputs[place].contains(where: { affected.contains(all[$0].name) }) {
            affected.insert(all[place].name)
        }
        return Set(all.map(\.name)).subtracting(affected)
    }

    /// `data` with the values, or the values alone. One that gives nothing is left out.
    ///
    /// `known` gives a value that need not be worked out.
    func adding(
        to data: JSON, alone isAlone: Bool, context: Documents.Expression.Context,
        known: (String) -> JSON? = { _ in nil }
    ) throws(PollError) -> (data: JSON, warnings: [String]) {
        guard let members = data.members else {
            throw PollError(.shape, "`values` need data that is an object; make it one with fields = { items = \"$\" }")
        }
        let limit = GrowthLimit(replyBytes: data.byteCount)
        var results = [JSON?](repeating: nil, count: all.count)
        var warnings: [String] = []
        var bytes = data.byteCount
        func joining(_ places: some Collection<Int>, to members: [(name: String, value: JSON)]) -> JSON {
            let names = Set(places.map { all[$0].name })
            let added = places.compactMap { place in results[place].map { (name: all[place].name, value: $0) } }
            return JSON(members: members.filter { !names.contains($0.name) } + added)
        }
        for place in order {
            let (name, expression) = all[place]
            if let value = known(name) {
                results[place] = value
                continue
            }
            // It sees only the values that it names, so that `sum(*)` is not thrown off by the others.
            let seen = inputs[place].isEmpty ? data : joining(inputs[place], to: members)
            do {
                let outcome = try expression.value(in: seen, context: context)
                results[place] = outcome.value
                warnings += outcome.warnings.map { "values.\(name): \($0)" }
            } catch {
                throw PollError(.limit, "values.\(name): \(error.message)")
            }
            bytes += results[place]?.byteCount ?? 0
            try limit.check(bytes, cause: "with its `values`")
        }
        return (joining(all.indices, to: isAlone ? [] : members), warnings)
    }
}

extension Digest {
    /// Enough of it to notice an edit.
    var mark: String { String(description.suffix(12)) }
}
