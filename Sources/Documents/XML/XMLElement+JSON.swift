extension XMLElement {
    /// The element as `{name: value}`. A value is the text; or an object of attributes as `@name`, text as `#text`,
    /// and children by name, a list where the name repeats. Names keep their prefixes, and text is trimmed.
    package var json: JSON {
        var text: [UInt8] = [.openBrace]
        text.reserveCapacity(roughSize)  // growing by doubling would hold a large document twice
        text.appendName(fullName.qualified)
        appendValue(to: &text)
        text.append(.closeBrace)
        return JSON(trusted: text)
    }

    private var roughSize: Int {
        let own = attributes.reduce(fullName.qualified.utf8.count + 16) {
            $0 + $1.fullName.qualified.utf8.count + $1.value.utf8.count + 8
        }
        return content.reduce(own) { size, node in
            switch node {
            case .text(let text): size + text.utf8.count
            case .element(let child): size + child.roughSize
            }
        }
    }

    private func appendValue(to text: inout [UInt8]) {
        var ownText = ""
        var groups: [[XMLElement]] = []
        var positions: [Digest: Int] = [:]
        for node in content {
            switch node {
            case .text(let part):
                ownText += part
            case .element(let child):
                let key = Digest(of: child.fullName.qualified)
                let position = positions[key] ?? groups.count
                if position == groups.count {
                    positions[key] = position
                    groups.append([])
                }
                groups[position].append(child)
            }
        }
        ownText = ownText.trimmed
        if attributes.isEmpty, groups.isEmpty { return text.appendQuoted(ownText) }

        text.append(.openBrace)
        for attribute in attributes {
            text.appendName("@" + attribute.fullName.qualified)
            text.appendQuoted(attribute.value)
            text.append(.comma)
        }
        if !ownText.isEmpty {
            text.appendName("#text")
            text.appendQuoted(ownText)
            text.append(.comma)
        }
        for group in groups {
            text.appendName(group[0].fullName.qualified)
            if group.count > 1 { text.append(.openBracket) }
            for child in group {
                child.appendValue(to: &text)
                text.append(.comma)
            }
            if group.count > 1 {
                text.close(with: .closeBracket)
                text.append(.comma)
            }
        }
        text.close(with: .closeBrace)
    }
}

extension [UInt8] {
    fileprivate mutating func appendName(_ name: String) {
        appendQuoted(name)
        append(.colon)
    }
}
