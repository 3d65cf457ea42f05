import Client
import Display

/// Answers one request. It blocks while it asks the daemon.
struct Router {
    let request: Request
    let client: DaemonClient

    var response: Response {
        do {
            return try route()
        } catch let error as ClientError {
            guard let problem = error.problem, !error.isPassing else {
                let advice = "This page comes back by itself when the daemon does."
                return Page.problem(503, "The daemon does not answer", error.description + ". " + advice)
            }
            return Page.problem(problem.status, problem.status == 404 ? "Not found" : "Not possible", problem.detail)
        } catch {
            return Page.problem(400, "Not possible", "\(error)")
        }
    }

    private func route() throws -> Response {
        let context = Context(request: request, client: client, clock: LocalTime())
        let steps = request.steps
        switch (steps.first, steps.count, steps.last ?? "") {
        case (nil, _, _): return try OverviewPage(context).page.response
        case ("feeds", 2, let feed): return try FeedPage(context, feed: feed).page.response
        case ("feeds", 3, "diff"): return try DiffPage(context, feed: steps[1]).page.response
        case ("feeds", 3, "cover"): return cover(of: steps[1])
        case ("events", 1, _): return try EventsPage(context).page.response
        case ("events", 2, let id):
            guard let event = try Int(id).flatMap(EventLog(client: client, feeds: []).event) else {
                return Page.problem(404, "Not found", "There is no event \(id), or it is no longer kept.")
            }
            return EventPage(context: context, event: event).page.response
        case ("events.atom", 1, _): return try .markup(AtomFeed(context).document, type: "application/atom+xml")
        default: return Page.problem(404, "Not found", "There is no such page.")
        }
    }

    /// The daemon has checked that it is an image, and of a type that can hold no script.
    private func cover(of feed: String) -> Response {
        guard let cover = try? client.artwork(of: feed, id: request["id"] ?? ""), let type = cover.type else {
            var blank = Response.markup(Asset.blankCover, type: "image/svg+xml")
            blank.lifetimeSeconds = 300
            return blank
        }
        return Response(type: type, body: cover.image, lifetimeSeconds: 86_400)
    }
}

/// What every page is made from.
struct Context {
    let request: Request
    let client: DaemonClient
    let clock: LocalTime
}
