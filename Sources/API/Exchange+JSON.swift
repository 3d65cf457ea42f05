import Documents
import Glibc
import Server

/// Checking a request, and answering it with JSON.
extension Exchange {
    func respond(_ json: JSON) { respond(200, type: "application/json", body: json.bytes) }

    func respond(_ problem: Problem) {
        respond(problem.status, type: "application/problem+json", body: problem.json.bytes, headers: problem.headers)
    }

    /// Answers with text about each of `count` items. Many are sent in pieces, so that the loop goes on meanwhile.
    func respond(
        type: String, head: [UInt8], count: Int, tail: [UInt8] = [], _ append: @escaping (Int, inout [UInt8]) -> Void
    ) {
        let pieceSize = 500
        var next = 0
        func piece() -> [UInt8] {
            var bytes = next == 0 ? head : []
            for index in next..<min(next + pieceSize, count) { append(index, &bytes) }
            next += pieceSize
            return next >= count ? bytes + tail : bytes
        }
        guard count > pieceSize else { return respond(200, type: type, body: piece()) }
        stream(type: type) { [unowned self] in
            write(piece())
            if next >= count { finishStream() }
        }
    }

    var noSuchRoute: Problem {
        Problem(404, "There is no route \(JSON(path)). Try /v1/status, /v1/feeds or /v1/events.")
    }

    @discardableResult
    func expectGet(_ parameters: String...) throws(Problem) -> Query {
        guard method == "GET" || method == "HEAD" else {
            throw Problem(405, "Use GET on this route.", headers: [("Allow", "GET, HEAD")])
        }
        return try Query(query, knowing: parameters)
    }

    @discardableResult
    func expectPost(_ parameters: String...) throws(Problem) -> Query {
        guard method == "POST" else { throw Problem(405, "Use POST on this route.", headers: [("Allow", "POST")]) }
        let query = try Query(query, knowing: parameters)
        guard let user = peerUser, user == 0 || user == geteuid() else {
            throw Problem(403, "Only root and the daemon's own user may do this.")
        }
        return query
    }
}
