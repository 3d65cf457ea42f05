import CJSONIndex

extension JSON {
    /// The items, if it is an array.
    public var elements: [JSON]? { kind == .array ? Array(eachElement) : nil }

    /// The members in order, if it is an object.
    public var members: [(name: String, value: JSON)]? {
        kind == .object ? eachMember.map { ($0.name.plainText, $0.value) } : nil
    }

    /// The member with exactly this name, if it is an object that has one. Takes a search from the start.
    public subscript(name: String) -> JSON? {
        guard kind == .object else { return nil }
        var name = name
        return name.withUTF8 { name in
            guard json_plain_prefix(name.baseAddress, name.count) == name.count else {
                return JSON(String(utf8: name)).withBytes { member(escapedName: $0.unquoted) }
            }
            return member(escapedName: name)
        }
    }

    /// The item at this position from 0, if it is an array that has one. Takes a walk from the start.
    public subscript(position: Int) -> JSON? {
        position < 0 ? nil : eachElement.dropFirst(position).first { _ in true }
    }

    /// An array's items, with no allocation. Empty for anything else.
    package var eachElement: Elements { Elements(cursor: Cursor(in: self, if: .array)) }

    /// An object's members, with no allocation: each name is a JSON string. Empty for anything else.
    package var eachMember: Members { Members(cursor: Cursor(in: self, if: .object)) }

    /// An array's items or an object's values.
    var eachChild: Elements { Elements(cursor: Cursor(in: self, if: kind == .object ? .object : .array)) }

    package struct Elements: Sequence, IteratorProtocol {
        fileprivate var cursor: Cursor

        package mutating func next() -> JSON? {
            if cursor.parent.kind == .object { _ = cursor.step() }
            return cursor.step().map { cursor.parent.part($0) }
        }
    }

    package struct Members: Sequence, IteratorProtocol {
        fileprivate var cursor: Cursor

        package mutating func next() -> (name: JSON, value: JSON)? {
            guard let name = cursor.step(), let value = cursor.step() else { return nil }
            return (cursor.parent.part(name), cursor.parent.part(value))
        }
    }

    /// Steps through the values between a pair of brackets. A colon separates them just as a comma does.
    fileprivate struct Cursor {
        let parent: JSON
        private var offset: Int

        init(in parent: JSON, if kind: Kind) {
            self.parent = parent
            offset = parent.kind == kind ? parent.range.lowerBound + 1 : parent.range.upperBound
        }

        mutating func step() -> Range<Int>? {
            let start = offset
            let limit = parent.range.upperBound - 1
            guard start < limit else { return nil }
            let isContainer = parent.text[start] == .openBrace || parent.text[start] == .openBracket
            let index = isContainer ? parent.index?.pointer(for: parent.text) : nil
            let end = parent.text.withUnsafeBufferPointer { json_value_end($0.baseAddress, start, limit, index) }
            offset = end + 1
            return start..<end
        }
    }

    func part(_ range: Range<Int>) -> JSON {
        JSON(text: text, index: index, range: range)
    }

    private func member(escapedName wanted: Bytes) -> JSON? {
        memberRange(escapedName: wanted, inObjectAt: range).map(part)
    }

    /// Works on offsets alone, so that searching every item of a long list makes no values.
    func memberRange(escapedName wanted: Bytes, inObjectAt object: Range<Int>) -> Range<Int>? {
        text.withUnsafeBufferPointer { bytes in
            let limit = object.upperBound - 1
            var start = object.lowerBound + 1
            while start < limit {
                let valueStart = json_value_end(bytes.baseAddress, start, limit, nil) + 1
                guard valueStart < limit else { return nil }
                let isContainer = bytes[valueStart] == .openBrace || bytes[valueStart] == .openBracket
                let end = json_value_end(
                    bytes.baseAddress, valueStart, limit, isContainer ? index?.pointer(for: text) : nil)
                if valueStart - start == wanted.count + 3,
                    Bytes(rebasing: bytes[start + 1..<valueStart - 2]).elementsEqual(wanted)
                {
                    return valueStart..<end
                }
                start = end + 1
            }
            return nil
        }
    }
}
