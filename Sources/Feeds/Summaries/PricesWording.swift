import Documents

struct PricesWording: Wording {
    func headline(of data: JSON) -> String {
        quotes(in: data, count: 2)
    }

    func introduction(to data: JSON) -> String {
        quotes(in: data, count: 6)
    }

    func weight(of change: Change) -> Double {
        RatesWording().weight(of: change)
    }

    func phrase(for change: Change, in data: JSON) -> String {
        guard let steps = Pointer(change.path)?.tokens, steps.count == 2, steps[0] == "prices" else {
            return change.plainPhrase
        }
        return change.phrase(subject: steps[1].line(of: 40), unit: Self.unit(of: data)) + RatesWording.move(of: change)
    }

    private func quotes(in data: JSON, count: Int) -> String {
        guard let prices = data["prices"]?.members, !prices.isEmpty else { return PlainWording().headline(of: data) }
        let named = prices.prefix(count).map { "\($0.name.line(of: 40)) \($0.value.brief)\(Self.unit(of: data))" }
        let others = prices.count - named.count
        return (named + (others > 0 ? [counted(others, "more coin")] : [])).joined(separator: ", ")
    }

    private static func unit(of data: JSON) -> String {
        data["currency"]?.text.map { " " + $0 } ?? ""
    }
}
