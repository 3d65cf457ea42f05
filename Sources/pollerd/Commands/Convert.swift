import Client
import Display
import Documents

extension Command {
    static let convert = Command(
        name: "convert", summary: "Convert money with the stored rates",
        description: """
            Converts money with the stored rates. The sum is exact, cross rates included, and is rounded once, half to \
            even, to the currency's minor unit. AMOUNT may be `12.50`, `12,50`, `-5`, `1,234.56`, `1.234,56` or `"1 \
            234"`. `1,234` could mean two things and is refused. A lone point is always a decimal point.
            """,
        operands: [
            Operand(name: "AMOUNT", help: "Such as 12.50, 12,50 or 1,234.56"),
            Operand(name: "FROM", help: "The amount's currency, such as EUR"),
            Operand(name: "TO", help: "The currency wanted"),
        ],
        options: [.feed, .fresh] + Option.client, examples: ["12,50 EUR USD", "3000 jpy gbp --fresh"]
    ) { invocation in
        let amount = try invocation.operand(0, Number.init(amount:))
        let from = Currency(invocation.operands[1])
        let to = Currency(invocation.operands[2])
        let sources = try rateSources(of: invocation.client, named: invocation[.feed])
        for (snapshot, rates) in sources {
            guard let (result, rate) = rates.convert(amount, from: from, to: to) else { continue }
            _ = try snapshot.usableData(requiringFresh: invocation.has(.fresh))
            if invocation.has(.json) {
                Console().print(
                    JSON(object: [
                        "amount": JSON(amount), "from": JSON(from.code), "to": JSON(to.code), "result": JSON(result),
                        "rate": JSON(rate), "date": rates.date.map { JSON($0) }, "feed": JSON(snapshot.feed),
                        "stale": JSON(snapshot.isStale),
                    ]))
                return
            }
            let origin = rates.date.map { "\(snapshot.feed), rates of \($0)" } ?? snapshot.feed
            let spans = [
                Span("\(from.text(of: amount)) \(from.code) = "), Span("\(to.text(of: result)) \(to.code)", .bold),
                Span(" (\(origin))", .faint),
            ]
            Console().print([Line(spans)])
            return
        }

        let known = Set(sources.flatMap(\.rates.currencies).map(\.code)).sorted()
        guard let unknown = [from.code, to.code].first(where: { !known.contains($0) }) else {
            throw Failure("no one feed has both \(from.code) and \(to.code)", advice: "Add both to a feed's `symbols`.")
        }
        throw Failure("there is no rate for \"\(unknown)\"" + unknown.suggestion(among: known))
    }
}

extension Option {
    fileprivate static let feed = Option(
        name: "--feed", value: "NAME", completion: .feed,
        help: "The rates to use (default: the newest that has both currencies)",
        manual: """
            The rates to use. By default, the newest of the rates feeds that have both currencies, and a stale one \
            last
            """)
}

/// The feeds to convert with, best first: fresh before stale, then by the rates' date.
private func rateSources(of client: DaemonClient, named name: String?) throws -> [(snapshot: Snapshot, rates: Rates)] {
    let names = try name.map { [$0] } ?? client.feeds().filter { $0.kind == "rates" }.map(\.feed)
    let snapshots = try names.map { try client.snapshot(of: $0) }
    let sources = snapshots.compactMap { snapshot in
        snapshot.data.flatMap(Rates.init).map { (snapshot: snapshot, rates: $0) }
    }
    if sources.isEmpty {
        _ = try snapshots.first?.usableData(warnsIfStale: false)
        throw Failure(
            name.map { "\($0) holds no exchange rates" } ?? "no feed has exchange rates",
            advice: "A feed with provider = \"ecb\" has them, and needs no key.")
    }
    return sources.sorted { first, second in
        if first.snapshot.isStale != second.snapshot.isStale { return second.snapshot.isStale }
        return (first.rates.date ?? "") > (second.rates.date ?? "")
    }
}
