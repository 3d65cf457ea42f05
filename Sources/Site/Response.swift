import Display

struct Response: Sendable {
    /// On every answer. Only the site's own script and style can run, and nothing is loaded from another host.
    static let guards = [
        (
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                + "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
        ),
        ("X-Content-Type-Options", "nosniff"),
        ("Referrer-Policy", "no-referrer"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
    ]

    var status = 200
    let type: String
    let body: [UInt8]
    /// How long a browser may keep it.
    var lifetimeSeconds = 0
    var headers: [(String, String)] = []

    var allHeaders: [(String, String)] {
        let caching = lifetimeSeconds > 0 ? "private, max-age=\(lifetimeSeconds)" : "no-store"
        return Self.guards + [("Cache-Control", caching)] + headers
    }

    static func text(_ status: Int, _ text: String) -> Response {
        Response(status: status, type: "text/plain; charset=utf-8", body: Array((text + "\n").utf8))
    }

    static func markup(_ markup: Fragment, type: String) -> Response {
        Response(type: type + "; charset=utf-8", body: Array(markup.text.utf8))
    }

    static func asset(at path: String) -> Response? {
        switch path {
        case "/site.css": markup("\(Asset.style)\n\(Picture.style)\n", type: "text/css")
        case "/site.js": markup(Asset.script, type: "text/javascript")
        case "/icon.svg": markup(Asset.icon, type: "image/svg+xml")
        case "/blank.svg": markup(Asset.blankCover, type: "image/svg+xml")
        default: nil
        }
    }
}
