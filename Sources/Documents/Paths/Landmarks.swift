/// Some parts of one document, known by where their text starts. One walk down the document meets them all,
/// which spares a query from carrying a location with every value that it passes.
struct Landmarks {
    private static let maxSteps = 4_000_000

    /// Ascending. Those that the walk has passed are dropped.
    private var starts: ArraySlice<Int>

    init(_ parts: [JSON]) {
        starts = parts.map(\.range.lowerBound).sorted()[...]
    }

    consuming func locate(_ parts: [JSON], in document: JSON) throws(DocumentError) -> [[Step]] {
        var found: [Int: [Step]] = [:]
        var (way, allowance) = ([Step](), Self.maxSteps)
        record(in: document, way: &way, found: &found, allowance: &allowance)
        guard allowance >= 0 else { throw DocumentError(.limit, "the JSONPath query matches too many values") }
        return parts.compactMap { found[$0.range.lowerBound] }
    }

    consuming func remove(from document: JSON) -> JSON {
        if isLandmark(document) { return .null }
        var text: [UInt8] = []
        text.reserveCapacity(document.byteCount)
        copy(document, to: &text)
        return JSON(trusted: text)
    }

    consuming func wrap(in document: JSON) -> JSON {
        var text: [UInt8] = []
        text.reserveCapacity(document.byteCount + 2 * starts.count)
        copyWrapping(document, to: &text)
        return JSON(trusted: text)
    }

    private mutating func nextStart(in value: JSON) -> Int? {
        while let start = starts.first, start < value.range.lowerBound { starts.removeFirst() }
        return starts.first.flatMap { $0 < value.range.upperBound ? $0 : nil }
    }

    private mutating func isLandmark(_ value: JSON) -> Bool { nextStart(in: value) == value.range.lowerBound }

    private mutating func record(in value: JSON, way: inout [Step], found: inout [Int: [Step]], allowance: inout Int) {
        if isLandmark(value) {
            allowance -= way.count + 1
            guard allowance >= 0 else { return }
            found[value.range.lowerBound] = way
        }
        for (position, element) in value.eachElement.enumerated() where nextStart(in: element) != nil {
            way.append(.index(position))
            record(in: element, way: &way, found: &found, allowance: &allowance)
            way.removeLast()
        }
        for (name, member) in value.eachMember where nextStart(in: member) != nil {
            way.append(.member(name.plainText))
            record(in: member, way: &way, found: &found, allowance: &allowance)
            way.removeLast()
        }
    }

    private mutating func copyWrapping(_ value: JSON, to text: inout [UInt8]) {
        if isLandmark(value) {
            starts = starts.drop { $0 == value.range.lowerBound }
            text.append(.openBracket)
            copyWrapping(value, to: &text)
            return text.append(.closeBracket)
        }
        guard nextStart(in: value) != nil else { return value.append(to: &text) }
        text.append(value.kind == .array ? .openBracket : .openBrace)
        for element in value.eachElement {
            copyWrapping(element, to: &text)
            text.append(.comma)
        }
        for (name, member) in value.eachMember {
            name.append(to: &text)
            text.append(.colon)
            copyWrapping(member, to: &text)
            text.append(.comma)
        }
        text.close(with: value.kind == .array ? .closeBracket : .closeBrace)
    }

    private mutating func copy(_ value: JSON, to text: inout [UInt8]) {
        guard nextStart(in: value) != nil else { return value.append(to: &text) }
        text.append(value.kind == .array ? .openBracket : .openBrace)
        for element in value.eachElement where !isLandmark(element) {
            copy(element, to: &text)
            text.append(.comma)
        }
        for (name, member) in value.eachMember where !isLandmark(member) {
            name.append(to: &text)
            text.append(.colon)
            copy(member, to: &text)
            text.append(.comma)
        }
        text.close(with: value.kind == .array ? .closeBracket : .closeBrace)
    }
}
