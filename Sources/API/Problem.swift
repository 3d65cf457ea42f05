import Documents
import Engine
import Store
import Timekeeping

/// An error answer, as RFC 9457 has it.
struct Problem: Error {
    private static let titles = [
        400: "Bad Request", 403: "Forbidden", 404: "Not Found", 405: "Method Not Allowed", 410: "Gone",
        422: "Unprocessable Content", 429: "Too Many Requests", 500: "Internal Server Error", 502: "Bad Gateway",
        503: "Service Unavailable",
    ]

    let status: Int
    let detail: String
    var members: [(name: String, value: JSON)] = []
    var headers: [(String, String)] = []

    init(_ status: Int, _ detail: String, members: [(name: String, value: JSON)] = [], headers: [(String, String)] = [])
    {
        self.status = status
        self.detail = detail
        self.members = members
        self.headers = headers
    }

    init(_ error: StoreError) { self.init(503, "The store is not available: \(error).") }

    init(_ refusal: Refusal) {
        let seconds = max(1, ((refusal.until - .now).milliseconds + 999) / 1000)
        self.init(429, "No request was made: \(refusal).", headers: [("Retry-After", String(seconds))])
    }

    init(_ failure: Lookups.Failure) {
        switch failure {
        case .refused(let refusal): self.init(refusal)
        case .standingBy: self.init(503, "This daemon is a standby, and that is not cached yet. Ask the active one.")
        case .failed(let error):
            self.init(502, "The service failed: \(error.message)", members: [("error", error.json)])
        }
    }

    var json: JSON {
        let standard: [(name: String, value: JSON)] = [
            ("type", "about:blank"), ("title", JSON(Self.titles[status] ?? "Error")), ("status", JSON(status)),
            ("detail", JSON(detail)),
        ]
        return JSON(members: standard + members)
    }
}
