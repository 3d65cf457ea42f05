import Documents

/// Which items to show, and in what order.
package struct ItemQuery {
    /// Words that must all occur in an item, in any case and with or without accents.
    package var search = ""
    package var filter: Filter?
    package var order: Order?
    package var limit: Int?

    package init() {}

    package var isEmpty: Bool { search.isEmpty && filter == nil && order == nil && limit == nil }

    /// A JSONPath filter expression, such as `@.rank <= 10`.
    package struct Filter {
        package let text: String
        let path: JSONPath

        package init(_ text: String) throws(InputError) {
            self.text = text
            guard let path = try? JSONPath("$[?\(text.trimmed.drop { $0 == "?" })]") else {
                throw InputError(
                    "\"\(text)\" is not a filter: write one such as @.rank <= 10 or @.artist == \"Adele\"")
            }
            self.path = path
        }
    }

    /// By a field, with `-` before it for the largest first.
    package struct Order {
        enum Key: Comparable {
            case number(Number)
            case text(String)
        }

        package let field: DataPath
        package let isDescending: Bool

        package init(_ text: String) throws(InputError) {
            isDescending = text.hasPrefix("-")
            field = try DataPath(String(text.dropFirst(isDescending ? 1 : 0)))
        }

        func key(of row: JSON) -> Key? {
            let isBareValue = row.isScalar && ["value", "/value"].contains(field.text)
            guard let value = isBareValue ? row : try? field.find(in: row) else { return nil }
            return value.kind == .null ? nil : value.numeric.map(Key.number) ?? .text(value.plainText.folded)
        }

        /// Items without the field come last in both directions.
        func puts(_ first: Key?, before second: Key?) -> Bool {
            guard let first, let second else { return first != nil }
            return isDescending ? second < first : first < second
        }
    }
}
