import Documents

/// What the page after a listing's last has in common with the others, and a server's error page has not.
package struct ListingLook: Sendable {
    fileprivate let marks: Set<String>

    package init(of reading: Reading) {
        switch reading.body {
        case let page as HTMLPage: marks = (try? page.landmarks(effort: PageEffort())) ?? []
        case let root as XMLElement: marks = root.elementNames
        default: marks = []
        }
    }
}

extension Recipe {
    /// Whether the reply is the page after a listing's last, in a format that has no empty lists. Read by itself, such
    /// a page is a failure.
    package func isEmptyListing(_ reply: Reply, like look: ListingLook) -> Bool {
        guard reply.isSuccess else { return false }
        var reply = reply
        reply.charsetOverride = options.charset
        if let css = (options.ofKind as? PageOptions)?.css {
            return (try? HTMLPage.read(reply).document.isEmptyListing(of: css, like: look)) == true
        }
        if provider.listsShapeData, let select = (options.ofKind as? DocumentOptions)?.select {
            return (try? XMLElement.read(reply).document.isEmptyListing(of: select, like: look)) == true
        }
        return false
    }
}

extension HTMLPage {
    fileprivate func isEmptyListing(of css: CSSSelector, like look: ListingLook) throws -> Bool {
        let effort = PageEffort()
        guard try select(css, effort: effort).isEmpty, try barrier(effort: effort) == nil else { return false }
        guard try !visibleLines(effort: effort).isEmpty else { return false }
        // A fragment, as scripts fetch to extend a list, has no frame to compare.
        let isFragment = try title(effort: effort) == nil
        return try isFragment || !landmarks(effort: effort).isDisjoint(with: look.marks)
    }

    /// Its title, first line and last line, without their page numbers.
    fileprivate func landmarks(effort: PageEffort) throws -> Set<String> {
        let lines = try visibleLines(effort: effort)
        let texts = [try title(effort: effort), lines.first, lines.last]
        return Set(texts.compactMap { $0?.prefix(200).filter(\.isLetter) })
    }
}

extension XMLElement {
    /// An element that the other pages lack may be an error.
    fileprivate func isEmptyListing(of select: JSONPath, like look: ListingLook) throws -> Bool {
        try select.values(in: json).isEmpty && elementNames.isSubset(of: look.marks)
    }

    fileprivate var elementNames: Set<String> {
        var names: Set<String> = []
        var rest = [self]
        while let element = rest.popLast() {
            names.insert(element.name)
            rest += element.children
        }
        return names
    }
}
