import Display

/// The frame that all pages share.
struct Page {
    let title: String
    let content: Fragment
    /// The feed whose events its Atom link gives.
    var feed: String?
    /// The address of the tab that it belongs under.
    var tab = "/"

    static func problem(_ status: Int, _ title: String, _ detail: String) -> Response {
        let content: Fragment = """
            <section class="empty"><h1>\(title)</h1><p>\(detail)</p><p><a href="/">All feeds</a></p></section>
            """
        var response = Page(title: title, content: content).response
        response.status = status
        return response
    }

    var response: Response {
        let atom = address(["events.atom"], [("feed", feed)])
        let tabs = [("/", "Feeds"), ("/events", "Events")].map { link($0.1, to: $0.0, isCurrent: $0.0 == tab) }
        let document: Fragment = """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta name="color-scheme" content="light dark">
            <title>\(title) · pollerd</title>
            <link rel="stylesheet" href="/site.css">
            <link rel="icon" href="/icon.svg">
            <link rel="alternate" type="application/atom+xml" title="Events" href="\(atom)">
            <script src="/site.js" defer></script>
            </head>
            <body>
            <a class="skip" href="#main">Skip to the content</a>
            <header class="top"><div>
            <a class="brand" href="/"><img src="/icon.svg" alt="" width="22" height="22">pollerd</a>
            <nav aria-label="Site">\(each: tabs)<a href="\(atom)">Atom</a></nav>
            <button id="live" type="button" title="Pause or resume live updates" hidden></button>
            </div></header>
            <p id="outage" role="status" hidden></p>
            <main id="main">\(content)</main>
            </body>
            </html>

            """
        return .markup(document, type: "text/html")
    }
}
