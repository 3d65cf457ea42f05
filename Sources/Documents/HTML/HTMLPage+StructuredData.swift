/// What a page says of itself for machines, in the vocabulary of schema.org.
extension HTMLPage {
    private static let maxItemDepth = 16

    /// The value of each JSON-LD script. One that is not JSON is passed over, as search engines do.
    package func linkedData() -> [JSON] {
        elements(named: "script").compactMap { script in
            guard attribute("type", of: script)?.trimmed.lowercased().hasPrefix("application/ld+json") == true else {
                return nil
            }
            // Shops leave line breaks in strings, and wrap the whole in a comment or in CDATA.
            var text = descendants(of: script).flatMap(ownText).map { $0 < .space ? .space : $0 }[...]
            if let marker = Array(text.prefix(40)).offset(after: "<![CDATA[", from: 0) { text = text[marker...] }
            guard let start = text.firstIndex(where: { $0 == .openBrace || $0 == .openBracket }) else { return nil }
            if text[start] == .openBracket, let marker = Array(text.suffix(40)).firstOffset(of: "]]>") {
                text = text.dropLast(min(text.count, 40) - marker)
            }
            guard let end = text.lastIndex(of: text[start...].first == .openBrace ? .closeBrace : .closeBracket),
                start < end
            else { return nil }
            return try? JSON(parsing: Array(text[start...end]))
        }
    }

    /// The page's microdata in the form of JSON-LD, in which each property is a list.
    package func microdata(effort: PageEffort) throws(DocumentError) -> [JSON] {
        guard let scope = nameNumbers["itemscope"] else { return [] }
        var items: [JSON] = []
        var outermostEnd = 0
        for node in entries.indices where attribute(numbered: scope, of: node) != nil {
            // Only inside another item is it a property.
            if node < outermostEnd, attribute("itemprop", of: node) != nil { continue }
            items.append(try item(at: node, depth: 0, effort: effort))
            outermostEnd = max(outermostEnd, Int(entries[node].end))
        }
        return items
    }

    private func item(at node: Node, depth: Int, effort: PageEffort) throws(DocumentError) -> JSON {
        var properties: [String: [JSON]] = [:]
        properties["@type"] = attribute("itemtype", of: node)?.split(separator: " ").prefix(8).map { JSON(String($0)) }
        var at = node + 1
        while at < entries[node].end, depth < Self.maxItemDepth {
            try effort.spend(8)
            let isItem = attribute("itemscope", of: at) != nil
            if let names = attribute("itemprop", of: at) {
                let value = try isItem ? item(at: at, depth: depth + 1, effort: effort) : value(at: at, effort: effort)
                for name in names.split(separator: " ") {
                    try effort.spend(8 + value.byteCount)
                    properties[String(name), default: []].append(value)
                }
            }
            at = isItem ? Int(entries[at].end) : at + 1
        }
        return JSON(members: properties.sorted { $0.key < $1.key }.map { ($0.key, JSON(array: $0.value)) })
    }

    private func value(at node: Node, effort: PageEffort) throws(DocumentError) -> JSON {
        let property = attribute("itemprop", of: node)
        // By the standard any `a` gives its address, but shops mark a linked name or price so and mean its text.
        let isLink = name(of: node) == "link" || (name(of: node) == "a" && property == "availability")
        let written = attribute("content", of: node) ?? attribute(isLink ? "href" : "value", of: node)
        if let written { return JSON(written) }
        let text = try text(of: node, effort: effort)
        let isPrice = property == "price" || property == "lowPrice"
        return JSON(isPrice ? priceWithRaisedCents(at: node, text: text) ?? text : text)
    }

    /// Shops set the cents apart by style alone, so that `19<sup>99</sup>` has the text `1999`.
    private func priceWithRaisedCents(at node: Node, text: String) -> String? {
        guard descendants(of: node).count <= 32 else { return nil }
        let parts = descendants(of: node).map { ownText(of: $0).filter(\.isDigit) }.filter { !$0.isEmpty }
        guard parts.count == 2, parts[1].count == 2 else { return nil }
        let cents = String(utf8: parts[1])
        let isRunTogether = text.includes(String(utf8: parts[0].suffix(1)) + cents)
        return isRunTogether ? "\(String(utf8: parts[0])).\(cents)" : nil
    }
}
