extension JSON {
    /// A value that is not looked into, and the way to it.
    package struct Leaf {
        /// Such as `rates.USD`.
        package let name: String
        /// Such as `/rates/USD`.
        package let pointer: String
        package let value: JSON

        func child(member: String, _ value: JSON) -> Leaf {
            let name = pointer.isEmpty ? member : "\(name).\(member)"
            return Leaf(name: name, pointer: "\(pointer)/\(Pointer.escape(member: member))", value: value)
        }

        func child(index: Int, _ value: JSON) -> Leaf {
            Leaf(name: "\(name)[\(index)]", pointer: "\(pointer)/\(index)", value: value)
        }
    }

    package var isScalar: Bool { kind != .array && kind != .object }

    /// A number, or a string that spells one, as all of XML's do.
    package var numeric: Number? {
        guard kind == .string else { return number }
        return withContents { Number(spelling: $0, maxDigits: Limits.digits, maxExponent: Limits.exponent) }
    }

    /// What an item is called, if it says.
    package var label: String? {
        guard let name = (self["name"] ?? self["title"])?.string else { return nil }
        return self["artist"]?.string.map { "\(name) by \($0)" } ?? name
    }

    /// On one line: a string bare, and a list of scalars with commas.
    package var cellText: String {
        guard let items = elements, !items.isEmpty, items.allSatisfy(\.isScalar) else { return plainText }
        return items.map(\.plainText).joined(separator: ", ")
    }

    /// The members of nested objects, in order. With `enteringLists` also those of items that have no label.
    package func leaves(enteringLists: Bool = false) -> [Leaf] {
        var leaves: [Leaf] = []
        var pending = [(leaf: Leaf(name: "", pointer: "", value: self), isItem: false)]
        while let (leaf, isItem) = pending.popLast() {
            if let members = leaf.value.members, !members.isEmpty, !isItem || leaf.value.label == nil {
                pending += members.reversed().map { (leaf.child(member: $0.name, $0.value), false) }
            } else if enteringLists, let items = leaf.value.elements, !items.isEmpty {
                pending += items.enumerated().reversed().map { (leaf.child(index: $0.offset, $0.element), true) }
            } else {
                leaves.append(leaf)
            }
        }
        return leaves
    }

    /// Every string, number and boolean in it, at any depth.
    package var scalars: [JSON] {
        var scalars: [JSON] = []
        var pending = [self]
        while let value = pending.popLast() {
            switch value.kind {
            case .array: pending += value.eachElement
            case .object: pending += value.eachMember.map(\.value)
            case .null: break
            default: scalars.append(value)
            }
        }
        return scalars
    }
}
