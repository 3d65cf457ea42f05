import Documents

struct RatesWording: Wording {
    /// Which currencies a headline names first, when there are more than fit.
    private static let majors = ["USD", "EUR", "GBP", "JPY", "CHF"]

    func headline(of data: JSON) -> String {
        quotes(in: data, count: 3).joined(separator: ", ")
    }

    func introduction(to data: JSON) -> String {
        let named = quotes(in: data, count: 6)
        let others = (data["rates"]?.eachMember.count { _ in true } ?? 0) - named.count
        let list = named + (others > 0 ? [counted(others, "more rate")] : [])
        let base = data["base"]?.string.map { "for 1 \($0), " } ?? ""
        return base + list.joined(separator: ", ")
    }

    /// A currency that comes or goes, then the largest moves.
    func weight(of change: Change) -> Double {
        change.op == .changed ? abs(Self.percentage(of: change)?.double ?? 0) : .greatestFiniteMagnitude
    }

    func phrase(for change: Change, in data: JSON) -> String {
        let prefix = "/rates/"
        guard change.path.hasPrefix(prefix) else { return change.plainPhrase }
        let currency = String(change.path.dropFirst(prefix.count))
        return change.phrase(subject: currency) + Self.move(of: change)
    }

    /// Such as ` (+0.25%)`, or nothing.
    static func move(of change: Change) -> String {
        guard change.op == .changed, let percentage = percentage(of: change), percentage != 0 else { return "" }
        return " (\(percentage > 0 ? "+" : "")\(percentage.fixed(places: 2))%)"
    }

    private static func percentage(of change: Change) -> Number? {
        guard let old = change.old?.number, let new = change.new?.number, !new.isFar(from: old) else { return nil }
        return ((new - old) * 100).divided(by: old, places: 2)
    }

    private func quotes(in data: JSON, count: Int) -> [String] {
        guard let rates = data["rates"], rates.kind == .object else { return [PlainWording().headline(of: data)] }
        var currencies = rates.eachMember.prefix(count + 1).map(\.name.plainText)
        if currencies.count > count {
            currencies = Self.majors.filter { rates[$0] != nil } + currencies.filter { !Self.majors.contains($0) }
        }
        return currencies.prefix(count).map { "\($0) \(rates[$0]?.brief ?? "")" }
    }
}
