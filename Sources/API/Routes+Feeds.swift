import Config
import Documents
import Engine
import Feeds
import Server
import Store
import Timekeeping

extension Routes {
    func listFeeds(_ exchange: Exchange, query: Query) throws(Problem) {
        let (feeds, total) = try chosenFeeds(query)
        let tail = Array(#"],"total":\#(total)}"#.utf8)
        exchange.respond(type: "application/json", head: Array(#"{"feeds":["#.utf8), count: feeds.count, tail: tail) {
            [snapshots] index, bytes in
            if index > 0 { bytes.append(UInt8(ascii: ",")) }
            snapshots.overview(of: feeds[index]).append(to: &bytes)
        }
    }

    func snapshot(_ exchange: Exchange, of feed: FeedRunner, at time: Timestamp? = nil) {
        if let time { return pastSnapshot(exchange, of: feed, at: time) }
        snapshots.read(feed) { [self] in answer(exchange, with: $0.mapError(Problem.init)) }
    }

    func data(_ exchange: Exchange, of feed: FeedRunner, at text: String) throws(Problem) {
        guard let pointer = Pointer(text) else {
            throw Problem(400, "\(JSON(text)) is not a JSON Pointer: write ~ as ~0, and / as ~1.")
        }
        value(of: feed, at: pointer, spelled: text) { [self] in answer(exchange, with: $0.map(\.bytes)) }
    }

    func control(_ exchange: Exchange, feed: FeedRunner, action: String) throws(Problem) {
        if let failure = engine.store.failure { throw Problem(failure) }
        try ensureRoomToWait()
        let done = { [self] in snapshot(exchange, of: feed) }
        switch action {
        case "pause", "resume":
            feed.setPaused(action == "pause", done: done)
        case "reset":
            feed.reset(done: done)
        default:
            feed.refresh { error in
                switch error {
                case nil: done()
                case .refused(let refusal): exchange.respond(Problem(refusal))
                case .store(let failure): exchange.respond(Problem(failure))
                case .removed: exchange.respond(Problem(503, "The feed was stopped before its poll ended."))
                }
            }
        }
    }

    func artwork(_ exchange: Exchange, of feed: FeedRunner, item id: String) throws(Problem) {
        let text = "/items/\(Pointer.segment(key: "id", value: JSON(id), occurrence: 1))/artwork"
        guard feed.config.recipe.provider.kind == .music, let pointer = Pointer(text) else {
            throw Problem(404, "\(feed.config.name) is not a music feed, so it has no artwork.")
        }
        try ensureRoomToWait()
        value(of: feed, at: pointer, spelled: text) { [self] address in
            guard let address = try? address.get().string else {
                return exchange.respond(
                    Problem(404, "\(feed.config.name) has no artwork for an item with the id \(JSON(id))."))
            }
            lookups.artwork(at: address, of: feed.config) { [self] image in
                let type = (try? image.get()).flatMap(Lookups.mediaType)
                answer(exchange, with: image.mapError(Problem.init), type: type ?? "application/octet-stream")
            }
        }
    }

    private func value(
        of feed: FeedRunner, at pointer: Pointer, spelled text: String, done: @escaping (Result<JSON, Problem>) -> Void
    ) {
        let name = feed.config.name
        feed.readData { data -> Result<JSON, Problem> in
            guard let data else { return .failure(Problem(404, "\(name) has no data yet.")) }
            return pointer.resolve(in: data).map { .success($0) }
                ?? .failure(Problem(404, "\(name) has nothing at \(JSON(text))."))
        } done: {
            done($0.mapError(Problem.init).flatMap { $0 })
        }
    }
}
