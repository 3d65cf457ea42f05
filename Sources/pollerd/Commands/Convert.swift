import Client
import Display
import Documents

extension Command {
    static let convert = Command(
        name: "convert", summary: "Convert money with the stored rates",
        operands: [
            Operand(name: "AMOUNT", help: "Such as 12.50, 12,50 or 1,234.56"),
            Operand(name: "FROM", help: "The amount's currency, such as EUR"),
            Operand(name: "TO", help: "The currency wanted"),
        ],
        options: [.feed, .fresh] + Option.client, examples: ["12,50 EUR USD", "3000 jpy gbp --fresh"]
    ) { invocation in
        let amount = try invocation.operand(0, Number.init(amount:))
        let (from, to) = (Currency(invocation.operands[1]), Currency(invocation.operands[2]))
        let sources = try rateSources(of: invocation.client, named: invocation[.feed])
        for (snapshot, rates) in sources {
            guard let (result, rate) = rates.convert(amount, from: from, to: to) else { continue }
            _ = try snapshot.usableData(requiringFresh: invocation.has(.fresh))
            if invocation.has(.json) {
                return Console().print(
                    JSON(object: [
                        "amount": JSON(amount), "from": JSON(from.code), "to": JSON(to.code), "result": JSON(result),
                        "rate": JSON(rate), "date": rates.date.map { JSON($0) }, "feed": JSON(snapshot.feed),
                        "stale": JSON(snapshot.isStale),
                    ]))
            }
            let origin = rates.date.map { "\(snapshot.feed), rates of \($0)" } ?? snapshot.feed
            let spans = [
                Span("\(from.text(of: amount)) \(from.code) = "), Span("\(to.text(of: result)) \(to.code)", .bold),
                Span(" (\(origin))", .faint),
            ]
            return Console().print([Line(spans)])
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
        name: "--feed", value: "NAME", help: "The rates to use (default: the newest that has both currencies)")
}

/// The feeds to convert with, best first: fresh before stale, then by the rates' date.
private func rateSources(of client: DaemonClient, named name: String?) throws -> [(snapshot: Snapshot, rates: Rates)] {
    let names = try name.map { [$0] } ?? client.feeds().filter { $0.kind == "rates" }.map(\.feed)
    let snapshots = try names.map { try client.snapshot(of: $0) }
    let sources = snapshots.compactMap { snapshot in snapshot.data.flatMap(Rates.init).map { (snapshot, $0) } }
    if sources.isEmpty {
        _ = try snapshots.first?.usableData(warnsIfStale: false)
        throw Failure(
            name.map { "\($0) holds no exchange rates" } ?? "no feed has exchange rates",
            advice: "A feed with provider = \"ecb\" has them, and needs no key.")
    }
    return sources.sorted { ($0.0.isStale ? 0 : 1, $0.1.date ?? "") > ($1.0.isStale ? 0 : 1, $1.1.date ?? "") }
}
