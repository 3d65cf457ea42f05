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

        /// Whether a step of a change's path names the same thing. `gone` is that thing, if the change removed it.
        func leads(to other: String, gone: JSON?) -> Bool {
            guard let token else { return true }
            if let gone {
                if token.includes("=") { return token == other || child(of: [gone], at: token) != nil }
                // Its index may be another item's by now.
                return token == other && item == nil
            }
            if token == other { return true }
            guard let item else { return false }
            return other.includes("=") ? child(of: [item.value], at: other) != nil : other == "\(item.index)"
        }
    }

    private var steps: [Step] = []

    /// `data` is the feed's data after the changes.
    package init(_ path: DataPath, in data: JSON?) throws(InputError) {
        var parent = data
        for token in try Self.tokens(of: path.text) {
            var step = Step(token: token)
            let child = token.flatMap { Self.child(of: parent, at: $0) }
            if let child, let index = parent?.items.firstIndex(where: { $0.span == child.span }) {
                step.item = (child, index)
            }
            steps.append(step)
            parent = child
        }
    }

    package func admits(_ change: JSON) -> Bool {
        let tokens = Pointer.tokens(of: change["path"]?.string ?? "")
        for (depth, (step, token)) in zip(steps, tokens).enumerated() {
            let gone = depth == tokens.count - 1 && change["op"] == "removed" ? change["old"] : nil
            guard step.leads(to: token, gone: gone) else { return false }
        }
        // A change above the path counts only if what it holds there differs. A move or a count has no values to ask.
        let below = steps.dropFirst(tokens.count)
        if below.isEmpty || (change["old"] == nil && change["new"] == nil) { return true }
        return Self.values(in: change["old"], at: below) != Self.values(in: change["new"], at: below)
    }

    /// Whether an event has such a change.
    package func admitsAny(of event: JSON) -> Bool {
        event["changes"]?.eachElement.contains(where: admits) ?? false
    }

    private static func values(in value: JSON?, at steps: ArraySlice<Step>) -> [JSON] {
        var values = value.map { [$0] } ?? []
        for step in steps {
            if let token = step.token {
                values = values.compactMap { child(of: $0, at: token) }
            } else {
                values = values.flatMap { $0.elements ?? $0.eachMember.map(\.value) }
            }
        }
        return values
    }

    private static func child(of parent: JSON?, at token: String) -> JSON? {
        guard let parent else { return nil }
        if parent.kind == .array, let fromEnd = Int(token), fromEnd < 0 { return parent[parent.items.count + fromEnd] }
        return Pointer("/" + Pointer.escape(member: token))?.resolve(in: parent)
    }

    private static func tokens(of path: String) throws(InputError) -> [String?] {
        if path.isEmpty || path.hasPrefix("/") { return Pointer.tokens(of: path) }
        let tooClever = InputError("\"\(path)\" is more than names, indexes and *; write one such as items[*].price")
        var tokens: [String?] = []
        var rest = path.dropFirst(path.hasPrefix("$") ? 1 : 0)
        while let first = rest.first {
            if rest.hasPrefix("..") { throw tooClever }
            if ".[]".contains(first) || first.isWhitespace {
                rest.removeFirst()
            } else if first == "'" || first == "\"" {
                var scalars = rest.unicodeScalars
                let quote = scalars.removeFirst()
                tokens.append(scalars.takeString(closedBy: quote))
                rest = Substring(scalars)
            } else {
                let name = rest.prefix { !".[]".contains($0) && !$0.isWhitespace }
                if name.hasPrefix("?") || name.contains(",") { throw tooClever }
                if name.contains(":"), name.allSatisfy({ $0.isNumber || ":-".contains($0) }) { throw tooClever }
                tokens.append(name == "*" ? nil : String(name))
                rest = rest.dropFirst(name.count)
            }
        }
        return tokens
    }
}
