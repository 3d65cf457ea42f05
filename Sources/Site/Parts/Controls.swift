import Display
import Timekeeping

func link(_ text: String, to address: String, isCurrent: Bool = false) -> Fragment {
    "<a href='\(address)'\(if: isCurrent, " aria-current='page'")>\(text)</a>"
}

/// A titled box.
func panel(_ title: String, aside: Fragment? = nil, _ content: Fragment) -> Fragment {
    "<section class='panel'><header><h2>\(title)</h2>\(aside)</header>\(content)</section>"
}

/// The ways to move about a page. All are links and forms, so they work by keyboard and with no script.
extension Context {
    /// A link for each value of a parameter. Nil stands for its default.
    func choices(_ name: String, label: String, _ choices: [(value: String?, text: String)]) -> Fragment {
        let links = choices.map { value, text in
            link(text, to: request.with([name: value, "page": nil, "before": nil]), isCurrent: request[name] == value)
        }
        return "<nav class='choices' aria-label='\(label)'>\(each: links)</nav>"
    }

    /// `keeping` names the parameters that a search leaves as they are.
    func searchForm(_ label: String, keeping: [String]) -> Fragment {
        let kept = keeping.map { name -> Fragment in
            "\(with: request[name], { "<input type='hidden' name='\(name)' value='\($0)'>" })"
        }
        return """
            <form role="search" action="\(address(request.steps))">\(each: kept)\
            <input type="search" name="q" value="\(request["q"] ?? "")" placeholder="\(label)" aria-label="\(label)">\
            </form>
            """
    }

    /// The rows of the page asked for, or of the last page if there are not so many.
    func rows(of total: Int, pageSize: Int) -> Range<Int> {
        let start = min(request.page - 1, max(total - 1, 0) / pageSize) * pageSize
        return start..<min(start + pageSize, total)
    }

    /// Nothing if all fits on one page.
    func pager(total: Int, pageSize: Int) -> Fragment {
        guard total > pageSize else { return "" }
        let rows = rows(of: total, pageSize: pageSize)
        let page = rows.lowerBound / pageSize + 1
        return """
            <nav class="pager" aria-label="Pages">\
            \(if: page > 1, link("← Previous", to: request.with(["page": String(page - 1)])))\
            <span>\(rows.lowerBound + 1)–\(rows.upperBound) of \(total)</span>\
            \(if: rows.upperBound < total, link("Next →", to: request.with(["page": String(page + 1)])))</nav>
            """
    }

    /// Such as `3m ago`, with the full time as a hint.
    func age(_ time: Timestamp?) -> Fragment {
        guard let time else { return "never" }
        return "<time datetime='\(time.description)' title='\(clock.text(time))'>\(clock.ago(time))</time>"
    }
}
