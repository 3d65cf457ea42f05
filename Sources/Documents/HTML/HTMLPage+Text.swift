/// The text of a page as a reader sees it: without scripts and what is hidden, and with each run of space as one.
extension HTMLPage {
    /// All that is in the element, on one line. The element itself counts even if it is hidden.
    package func text(of node: Node, effort: PageEffort) throws(DocumentError) -> String {
        let lines = try lines(in: node, effort: effort)
        return lines.count == 1 ? lines[0] : lines.joined(separator: " ")
    }

    /// A line for each paragraph, heading, list item, table row and the like.
    package func lines(in node: Node, effort: PageEffort) throws(DocumentError) -> [String] {
        var lines = Lines()
        /// The elements that the walk is in, with what is to be done at the end of each.
        var endings: [(end: Int32, separator: TextSeparator)] = []
        var preformattedEnd = name(of: node) == "pre" ? entries[node].end : 0
        var at = node + 1
        while at < entries[node].end {
            while let last = endings.last, last.end <= at { lines.add(endings.removeLast().separator) }
            guard isElement(at) else {
                try effort.spend(1 + ownText(of: at).count / 2)
                lines.add(ownText(of: at), keepingBreaks: at < preformattedEnd)
                at += 1
                continue
            }
            try effort.spend(8 + entries[at].content.count)
            let name = names[Int(entries[at].name)]
            if try isHidden(at, effort: effort) || name.isUnseen {
                at = Int(entries[at].end)
                continue
            }
            if let separator = name.separator {
                lines.add(separator)
                endings.append((entries[at].end, separator))
            }
            if name.text == "pre" { preformattedEnd = max(preformattedEnd, entries[at].end) }
            at += 1
        }
        lines.add(.line)
        return lines.finished
    }

    func isHidden(_ node: Node, effort: PageEffort) throws(DocumentError) -> Bool {
        if entries[node].content.isEmpty { return false }
        if let hidden = attribute("hidden", of: node) { return hidden != "until-found" }
        guard let style = attribute("style", of: node)?.utf8 else { return false }
        try effort.spend(style.count / 2)
        return style.filter { !$0.isSpace }.map(\.lowercased).firstOffset(of: "display:none") != nil
    }

    /// The text of its `title` element.
    package func title(effort: PageEffort) throws(DocumentError) -> String? {
        guard let node = elements(named: "title").first else { return nil }
        return try text(of: node, effort: effort)
    }

    /// The lines of the whole page.
    package func visibleLines(effort: PageEffort) throws(DocumentError) -> [String] {
        try lines(in: root, effort: effort)
    }
}

private struct Lines {
    private(set) var finished: [String] = []
    private var bytes: [UInt8] = []

    init() { bytes.reserveCapacity(128) }

    mutating func add(_ separator: TextSeparator) {
        if bytes.isEmpty { return }
        switch separator {
        case .space:
            if bytes.last != .space { bytes.append(.space) }
        case .line:
            let line = String(utf8: bytes).trimmed
            if !line.isEmpty { finished.append(line) }
            bytes.removeAll(keepingCapacity: true)
        }
    }

    mutating func add(_ text: ArraySlice<UInt8>, keepingBreaks: Bool) {
        for byte in text {
            if byte == 0xA0, bytes.last == 0xC2 {
                // A no-break space.
                bytes.removeLast()
                add(.space)
            } else if byte > .space {
                bytes.append(byte)
            } else {
                add(keepingBreaks && byte == .newline ? .line : .space)
            }
        }
    }
}
