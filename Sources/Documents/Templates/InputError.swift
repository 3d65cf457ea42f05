/// Something the user typed that cannot be used, and why.
package struct InputError: Error, Equatable, CustomStringConvertible {
    package let description: String

    package init(_ description: String) { self.description = description }
}

extension String {
    /// What follows the mention of an unknown name: the nearest known one, or else the first few.
    package func suggestion(among known: [String]) -> String {
        if let nearest = nearest(in: known) { return "; did you mean \"\(nearest)\"?" }
        if known.isEmpty { return "" }
        let rest = known.count > 12 ? " and \(known.count - 12) more" : ""
        return "; choose from " + known.prefix(12).joined(separator: ", ") + rest
    }
}
