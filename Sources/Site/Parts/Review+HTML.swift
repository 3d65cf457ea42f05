import Display
import Documents

extension Review {
    /// `textLimit` bounds each value, and `rowLimit` each record's rows.
    func html(textLimit: Int, rowLimit: Int) -> Fragment {
        "<div class='review'>\(each: records.map { $0.html(textLimit: textLimit, rowLimit: rowLimit) })</div>"
    }
}

extension Review.Mark {
    fileprivate var name: String {
        switch self {
        case .changed: "changed"
        case .added: "added"
        case .removed: "removed"
        }
    }
}

extension Review.Record {
    fileprivate func html(textLimit: Int, rowLimit: Int) -> Fragment {
        let rest = rows.count - rowLimit
        let table: Fragment = """
            \(if: !rows.isEmpty, "<dl>\(each: rows.prefix(rowLimit).map { $0.html(textLimit: textLimit) })</dl>")\
            \(if: rest > 0, "<p class='more'>\(counted(rest, "more value"))</p>")
            """
        guard let title else { return "<div class='record'>\(table)</div>" }
        let heading: Fragment = "<b>\(title.cut(to: 200))</b>\(with: note, { " <small>\($0)</small>" })"
        guard mark != .changed, !rows.isEmpty else {
            return "<div class='record \(mark.name)'><p class='title'>\(heading)</p>\(table)</div>"
        }
        // What a record holds is less telling than that it came or went.
        return "<details class='record \(mark.name)'><summary class='title'>\(heading)</summary>\(table)</details>"
    }
}

extension Review.Row {
    private static let mostPieces = 200

    fileprivate func html(textLimit: Int) -> Fragment {
        func removed(_ text: String) -> Fragment { "<del>\(text.cut(to: textLimit))</del>" }
        func added(_ text: String) -> Fragment { "<ins>\(outsideLink(text.cut(to: textLimit), to: text))</ins>" }
        let value: Fragment
        switch content {
        case .values(let old, let new):
            let arrow: Fragment = "\(if: old != nil && new != nil, " <i>→</i> ")"
            value = "\(old.map(removed))\(arrow)\(new.map(added))"
        case .words(let pieces):
            let shown = pieces.prefix(Self.mostPieces).map { piece -> Fragment in
                switch piece {
                case .same(let text): "\(text.cut(to: textLimit)) "
                case .removed(let text): "\(removed(text)) "
                case .added(let text): "\(added(text)) "
                }
            }
            value = "\(each: shown)\(if: pieces.count > shown.count, "…")"
        }
        let remark: Fragment = "\(with: note, { " <small>(\($0.cut(to: 200)))</small>" })"
        return "<dt>\(name.cut(to: 200))</dt><dd>\(value)\(remark)</dd>"
    }
}
