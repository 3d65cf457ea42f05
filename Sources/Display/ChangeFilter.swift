import Documents

/// Picks the changes that are at, under or above a path.
///
/// A change names an item by its key or by its index, and the path may name it the other way, so the data decides.
package struct ChangeFilter {
    private struct Step {
        /// Nil matches any.
        let token: String?
        /// The item that it leads to in the data, if it is a step into a list.
        var item: (value: JSON, index: Int)?
    }

    private var steps: [Step] = []

    /// `data` is the feed's data after the changes.
    package init(_ path: DataPath, in data: JSON?) throws(InputError) {
        var parent = data
        for token in try Self.tokens(of: path.text) {
            var step = Step(token: token)
            let fromEnd = token.flatMap { Int($0) }.flatMap { $0 < 0 ? parent?[(parent?.items.count ?? 0) + $0] : nil }
            let child = token.flatMap { Self.child(of: parent, at: $0) } ?? fromEnd
            if let child, let index = parent?.items.firstIndex(where: { $0.span == child.span }) {
                step.item = (child, index)
            }
            steps.append(step)
            parent = child
        }
    }

    package func admits(_ change: JSON) -> Bool {
        let tokens = Pointer.tokens(of: change["path"]?.string ?? "")
        let value = change["new"] ?? change["old"]
        for (depth, (step, token)) in zip(steps, tokens).enumerated() {
            guard let wanted = step.token, wanted != token else { continue }
            if depth == tokens.count - 1, change["op"] == "removed" {
                // What has gone is not in the data, and its index is now another's.
                guard let value, wanted.includes("="), Self.child(of: [value], at: wanted) != nil else { return false }
            } else {
                guard let item = step.item else { return false }
                let isByKey = token.includes("=") && Self.child(of: [item.value], at: token) != nil
                guard isByKey || token == "\(item.index)" else { return false }
            }
        }
        // A change above the path counts only if it holds something there.
        guard var part = value else { return true }
        for step in steps.dropFirst(tokens.count) {
            guard let token = step.token else { return true }
            guard let child = Self.child(of: part, at: token) else { return false }
            part = child
        }
        return true
    }

    /// Whether an event has such a change.
    package func admitsAny(of event: JSON) -> Bool {
        event["changes"]?.eachElement.contains(where: admits) ?? false
    }

    private static func child(of parent: JSON?, at token: String) -> JSON? {
        parent.flatMap { Pointer("/" + Pointer.escape(member: token))?.resolve(in: $0) }
    }

    private static func tokens(of path: String) throws(InputError) -> [String?] {
        if path.isEmpty || path.hasPrefix("/") { return Pointer.tokens(of: path) }
        let tooClever = InputError("\"\(path)\" is more than names, indexes and *; write one such as items[*].price")
        var tokens: [String?] = []
        var rest = path.dropFirst(path.hasPrefix("$") ? 1 : 0)
        while let first = rest.first {
            if rest.hasPrefix("..") { throw tooClever }
            if ".[]".contains(first) {
                rest.removeFirst()
            } else if first == "'" || first == "\"" {
                let name = rest.dropFirst().prefix { $0 != first }
                tokens.append(String(name))
                rest = rest.dropFirst(name.count + 2)
            } else {
                let name = rest.prefix { !".[]".contains($0) }
                if name.hasPrefix("?") || name.contains(",") { throw tooClever }
                if name.contains(":"), name.allSatisfy({ $0.isNumber || ":-".contains($0) }) { throw tooClever }
                tokens.append(name == "*" ? nil : String(name))
                rest = rest.dropFirst(name.count)
            }
        }
        return tokens
    }
}
