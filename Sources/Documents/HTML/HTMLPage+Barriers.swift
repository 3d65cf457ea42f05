extension HTMLPage {
    /// A page with more text than this is taken to be the real one, whatever else it has.
    private static let longestBarrier = 1500

    private static let signInTitles = ["sign in", "sign-in", "log in", "login", "log on"]
    private static let challengeTitles = [
        "just a moment", "attention required", "captcha", "are you a robot", "are you human", "robot check",
        "verify you are", "checking your browser",
    ]
    private static let errorTitles = [
        "access denied", "forbidden", "not found", "bad gateway", "gateway timeout", "gateway time-out",
        "service unavailable", "temporarily unavailable", "server error", "too many requests", "something went wrong",
        "for maintenance", "under maintenance",
    ]

    /// What the page seems to be, if it is one that servers send with a 200 in place of what was asked for.
    package func barrier(effort: PageEffort) throws(DocumentError) -> String? {
        let lines = try visibleLines(effort: effort)
        guard lines.reduce(0, { $0 + $1.utf8.count }) <= Self.longestBarrier else { return nil }
        var titles = Array(lines.prefix(1))
        for node in elements(named: "title").prefix(1) + elements(named: "h1").prefix(1) {
            titles.append(try text(of: node, effort: effort))
        }
        titles = titles.map { $0.prefix(200).lowercased() }
        func isTitled(_ phrases: [String]) -> Bool { titles.contains { phrases.contains(where: $0.includes) } }

        let asksForPassword = elements(named: "input").contains {
            attribute("type", of: $0)?.lowercased() == "password"
        }
        // The first line of many a page is a link to sign in, so that alone says nothing.
        let isTitledSignIn = titles.dropFirst(lines.count > 1 ? 1 : 0).contains {
            Self.signInTitles.contains(where: $0.includes)
        }
        if asksForPassword || isTitledSignIn { return "a sign-in page" }
        if isTitled(Self.challengeTitles) || hasChallenge { return "a captcha" }
        return isTitled(Self.errorTitles) || titles.contains("error") ? "an error page" : nil
    }

    private var hasChallenge: Bool {
        let widgets = ["g-recaptcha", "h-captcha", "cf-turnstile"]
        return elements(named: "div").contains { node in
            attribute("class", of: node).map { widgets.contains(where: $0.includes) } ?? false
        }
    }
}
