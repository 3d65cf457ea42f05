extension JSONPath {
    /// The names and indexes that it is made of. Nil if it can match several values.
    var steps: [Step]? {
        guard isSingular else { return nil }
        return query.segments.flatMap(\.selectors).compactMap { selector in
            switch selector {
            case .name(let name), .nameOrIndex(let name, _): .member(name.plainText)
            case .index(let index): .index(index)
            case .wildcard, .slice, .filter: nil
            }
        }
    }

    /// The relaxed path through these members, in which nil stands for every item of a list.
    package static func spelling(of members: [String?]) -> String {
        var text = ""
        for member in members {
            guard let member else {
                text += "[*]"
                continue
            }
            if member.canFollowDot {
                text += text.isEmpty ? member : "." + member
            } else {
                text += "['\(member.escapedForPath)']"
            }
        }
        return text.isEmpty || text.utf8.first == .openBracket ? "$" + text : text
    }

    /// A path to each list of which this one picks items by their index: `rows` for `rows[0].price`.
    package var pathsToIndexedLists: [JSONPath] {
        var paths: [JSONPath] = []
        for (position, segment) in query.segments.enumerated() where segment.selectors.contains(where: \.usesIndex) {
            let before = Array(query.segments[..<position])
            paths.append(JSONPath(description: description, query: Query(rootID: 0, segments: before)))
            guard segment.descends else { continue }
            let everythingBelow = before + [Segment(descends: true, selectors: [.wildcard])]
            paths.append(JSONPath(description: description, query: Query(rootID: 0, segments: everythingBelow)))
        }
        return paths
    }
}

extension Selector {
    fileprivate var usesIndex: Bool {
        switch self {
        case .index, .nameOrIndex, .slice: true
        case .name, .wildcard, .filter: false
        }
    }
}

extension String {
    fileprivate var canFollowDot: Bool {
        guard let first = utf8.first, !first.isDigit, self != "@" else { return false }
        return utf8.allSatisfy { $0.isLetter || $0.isDigit || "_-:@#".utf8.contains($0) }
    }

    /// For use between apostrophes. What cannot be seen is written as an escape.
    fileprivate var escapedForPath: String {
        var text = ""
        for scalar in unicodeScalars {
            if scalar == "'" || scalar == "\\" {
                text += "\\\(scalar)"
            } else if (" "..."~").contains(scalar) || scalar.properties.generalCategory.isLetter {
                text.unicodeScalars.append(scalar)
            } else {
                for unit in scalar.utf16 {
                    let digits = String(unit, radix: 16)
                    text += "\\u" + String(repeating: "0", count: 4 - digits.count) + digits
                }
            }
        }
        return text
    }
}

extension Unicode.GeneralCategory {
    fileprivate var isLetter: Bool { self == .lowercaseLetter || self == .uppercaseLetter || self == .otherLetter }
}
