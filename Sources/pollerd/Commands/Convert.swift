import Client
import Display
import Documents
import Timekeeping

extension Command {
    static let convert = Command(
        name: "convert", summary: "Convert money with the stored rates",
        description: """
            Converts money with the stored rates and coin prices. The sum is exact, cross rates included, and is \
            rounded once, half to even, to the currency's minor unit or to 8 decimals of a coin. AMOUNT may be \
            `12.50`, `12,50`, `-5`, `1,234.56`, `1.234,56` or `"1 234"`. `1,234` could mean two things and is refused. \
            A lone point is always a decimal point.
            """,
        operands: [
            Operand(name: "AMOUNT", help: "Such as 12.50, 12,50 or 1,234.56"),
            Operand(name: "FROM", help: "The amount's currency, such as EUR"),
            Operand(name: "TO", help: "The currency wanted"),
        ],
        options: [.feed, .at, .fresh] + Option.client,
        examples: ["12,50 EUR USD", "3000 jpy gbp --fresh", "0.5 btc eur", "80 usd eur --at 2026-11-02"]
    ) { invocation in
        try invocation.forbid(.at, with: .fresh)
        let amount = try invocation.operand(0, { try Number(amount: $0) })
        let from = Currency(invocation.operands[1])
        let to = Currency(invocation.operands[2])
        let time = try invocation.value(of: .at, timeOfRates)
        let sources = try RateSource.all(of: invocation.client, named: invocation[.feed], at: time)
        for source in sources {
            guard let (result, rate) = source.convert(amount, from: from, to: to) else { continue }
            for snapshot in source.snapshots { _ = try snapshot.usableData(requiringFresh: invocation.has(.fresh)) }
            if invocation.has(.json) {
                Console().print(
                    JSON(object: [
                        "amount": JSON(amount), "from": JSON(from.code), "to": JSON(to.code), "result": JSON(result),
                        "rate": JSON(rate), "date": source.date.map { JSON($0) }, "feed": JSON(source.snapshot.feed),
                        "via": source.via.map { JSON($0.feed) }, "stale": JSON(source.isStale),
                    ]))
                return
            }
            let spans = [
                Span("\(from.text(of: amount)) \(from.code) = "), Span("\(to.text(of: result)) \(to.code)", .bold),
                Span(" (\(source.origin))", .faint),
            ]
            Console().print([Line(spans)])
            return
        }

        let known = Set(sources.flatMap(\.rates.currencies).map(\.code)).sorted()
        let then = time == nil ? "" : " at that time"
        guard let unknown = [from.code, to.code].first(where: { !known.contains($0) }) else {
            throw Failure(
                "no one feed has both \(from.code) and \(to.code)\(then)", advice: "Add both to a feed's `symbols`.")
        }
        throw Failure("there is no rate for \"\(unknown)\"\(then)" + unknown.suggestion(among: known))
    }
}

/// A day's rates come out in its afternoon, so a date alone stands for its end.
private func timeOfRates(_ typed: String) throws(InputError) -> Timestamp {
    guard let noon = Timestamp(noonOn: typed.trimmed) else { return try LocalTime().parse(typed) }
    return noon + .seconds(12 * 3600) - .milliseconds(1)
}

extension Option {
    fileprivate static let at = Option(
        name: "--at", value: "TIME", help: "Use the rates of a date, an age (2h) or an RFC 3339 time",
        manual: "Use the rates that the history has for then. A date alone gives that day's, as of its end in UTC")
    fileprivate static let feed = Option(
        name: "--feed", value: "NAME", completion: .feed,
        help: "The rates to use (default: the newest that has both currencies)",
        manual: """
            The rates or prices to use. By default, the newest of the feeds that have both currencies, else a prices \
            feed with a rates feed that has its currency, and a stale one last
            """)
}
