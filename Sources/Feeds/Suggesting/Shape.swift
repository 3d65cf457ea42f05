import Documents

/// A place in a feed's data that is the same for every item of a list: `outages[*].updated`.
struct Shape: Hashable {
    /// The names of members, with nil for the items of a list.
    var steps: [String?] = []

    init(_ trail: [Crumb]) {
        steps = trail.map { crumb in
            if case .member(let name) = crumb { name.plainText } else { nil }
        }
    }

    init(_ location: [Step]) {
        steps = location.map { step in
            if case .member(let name) = step { name } else { nil }
        }
    }

    var path: JSONPath? { try? JSONPath(relaxed: JSONPath.spelling(of: steps)) }

    /// The same for an XML element whether it is alone or repeats.
    var names: [String] { steps.compactMap(\.self) }

    /// The same member in every sibling of its parent: `stations[*].updated` for `stations.ely.updated`.
    var inEverySibling: Shape {
        var general = self
        if steps.count >= 2 { general.steps[steps.count - 2] = nil }
        return general
    }

    func appending(_ more: [String?]) -> Shape {
        var longer = self
        longer.steps += more
        return longer
    }
}
