import Client
import Display
import Documents
import Timekeeping

/// What `convert` can convert with: a feed of rates or prices, or one of each.
struct RateSource {
    let snapshot: Snapshot
    let rates: Rates
    /// The feed whose exchange rates lead from the prices' currency to the others.
    private(set) var via: Snapshot?

    var snapshots: [Snapshot] { [snapshot] + (via.map { [$0] } ?? []) }

    var isStale: Bool { snapshots.contains(where: \.isStale) }

    /// Prices have no date of their own, and are as of their last poll.
    var date: String? { holdsPrices ? pricedAt.map { String($0.wholeSeconds.prefix(10)) } : rates.date }

    /// Nil if it lacks either currency. Two feeds are only for a coin: the rates alone do for the rest.
    func convert(_ amount: Number, from: Currency, to: Currency) -> (result: Number, rate: Number)? {
        if via != nil && rates.coins.isDisjoint(with: [from, to]) { return nil }
        return rates.convert(amount, from: from, to: to)
    }

    /// Such as `euro, rates of 2026-12-25`.
    var origin: String {
        let exchange = via ?? snapshot
        let ofRates = exchange.feed + (rates.date.map { ", rates of \($0)" } ?? "")
        guard holdsPrices else { return ofRates }
        let ofPrices = "\(snapshot.feed), prices of \(LocalTime().ago(pricedAt))"
        return via == nil ? ofPrices : "\(ofPrices); \(ofRates)"
    }

    private var holdsPrices: Bool { !rates.coins.isEmpty }

    private var pricedAt: Timestamp? { holdsPrices ? snapshot.succeededAt : nil }

    /// Best first: fresh before stale, one feed before two, and then the newest.
    static func all(of client: DaemonClient, named name: String?, at time: Timestamp?) throws -> [RateSource] {
        let names =
            try name.map { [$0] } ?? client.feeds().filter { ["rates", "prices"].contains($0.kind) }.map(\.feed)
        let snapshots = try snapshots(of: names, at: time, from: client)
        var single = snapshots.compactMap { snapshot in
            snapshot.data.flatMap(Rates.init).map { RateSource(snapshot: snapshot, rates: $0) }
        }
        if single.isEmpty {
            _ = try snapshots.first?.usableData(warnsIfStale: false)
            throw Failure(
                name.map { "\($0) holds no exchange rates" } ?? "no feed has exchange rates",
                advice: "A feed with provider = \"ecb\" has them, and needs no key.")
        }
        single.sort { $0.recency > $1.recency }
        let exchanges = single.filter { !$0.holdsPrices }
        let joined = single.filter(\.holdsPrices).flatMap { prices in exchanges.compactMap(prices.joined) }
        let sources = single + joined
        return sources.filter { !$0.isStale } + sources.filter(\.isStale)
    }

    /// A feed whose history does not reach back to `time` is left out, unless that is all of them.
    private static func snapshots(of names: [String], at time: Timestamp?, from client: DaemonClient) throws
        -> [Snapshot]
    {
        let snapshots = try names.compactMap { name -> Snapshot? in
            do throws(ClientError) {
                return try client.snapshot(of: name, at: time)
            } catch {
                guard error.problem?.status == 410 else { throw error }
                return nil
            }
        }
        guard let time, snapshots.isEmpty, !names.isEmpty else { return snapshots }
        let feeds = names.count == 1 ? "\(names[0]) has no" : "no feed has"
        throw Failure(
            "\(feeds) rates from as early as \(time.utcDate)",
            advice: "An `ecb` or `frankfurter` feed with backfill = \"90d\" fetches past days, within `retention`.")
    }

    /// Text that sorts by time, in which today's prices come after today's rates.
    private var recency: String { pricedAt?.description ?? rates.date ?? "" }

    private func joined(with exchange: RateSource) -> RateSource? {
        rates.joined(with: exchange.rates).map { RateSource(snapshot: snapshot, rates: $0, via: exchange.snapshot) }
    }
}
