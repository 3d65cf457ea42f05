extension HTMLPage {
    /// A page with more text than this is taken to be the real one, whatever else it has.
    private static let longestBarrier = 1500

    private static let signInTitles = ["sign in", "log in", "login", "log on"]
    private static let challengeTitles = [
        "just a moment", "attention required", "captcha", "recaptcha", "are you a robot", "are you human",
        "robot check", "verify you are", "checking your browser",
    ]
    private static let errorTitles = [
        "access denied", "forbidden", "not found", "bad gateway", "gateway timeout", "gateway time out",
        "service unavailable", "temporarily unavailable", "server error", "too many requests", "something went wrong",
        "for maintenance", "under maintenance", "back soon",
    ]

    /// What the page seems to be, if it is one that servers send with a 200 in place of what was asked for.
    package func barrier(effort: PageEffort) throws(DocumentError) -> String? {
        let lines = try visibleLines(effort: effort)
        guard lines.reduce(0, { $0 + $1.utf8.count }) <= Self.longestBarrier else { return nil }
        var headings: [Heading] = []
        for node in elements(named: "title").prefix(1) + elements(named: "h1").prefix(1) {
            headings.append(Heading(try text(of: node, effort: effort)))
        }
        let withFirstLine = headings + lines.prefix(1).map(Heading.init)

        // The first line of many a page is a link to sign in, so that alone says nothing.
        let isTitledSignIn = (lines.count > 1 ? headings : withFirstLine).contains { $0.hasAny(of: Self.signInTitles) }
        let hasForm = try asksForPassword(effort: effort)
        if isTitledSignIn || hasForm { return "a sign-in page" }
        if withFirstLine.contains(where: { $0.hasAny(of: Self.challengeTitles) }) || hasChallenge(lines: lines) {
            return "a captcha"
        }
        return withFirstLine.contains { $0.hasAny(of: Self.errorTitles) || $0.isAboutTrouble } ? "an error page" : nil
    }

    /// A form in a closed dialog does not count.
    private func asksForPassword(effort: PageEffort) throws(DocumentError) -> Bool {
        for input in elements(named: "input") where attribute("type", of: input)?.lowercased() == "password" {
            var isShown = true
            for node in sequence(first: input, next: parent) where isShown {
                try effort.spend()
                isShown = try !isHidden(node, effort: effort)
            }
            if isShown { return true }
        }
        return false
    }

    private func hasChallenge(lines: [String]) -> Bool {
        let widgets = ["g-recaptcha", "h-captcha", "cf-turnstile"]
        let hasWidget = elements(named: "div").contains { node in
            attribute("class", of: node).map { widgets.contains(where: $0.includes) } ?? false
        }
        // Real pages load such scripts too, for their forms, but have more to say.
        let loadsCaptcha = elements(named: "script").contains { attribute("src", of: $0)?.includes("captcha") == true }
        return hasWidget || (loadsCaptcha && lines.count <= 1)
    }
}

/// The words of a title, so that "My blog in Paris" does not say "log in".
private struct Heading {
    private let words: [Substring]

    init(_ text: String) {
        words = text.prefix(200).lowercased().split { !$0.isLetter }
    }

    func hasAny(of phrases: [String]) -> Bool {
        let spaced = " \(words.joined(separator: " ")) "
        return phrases.contains { spaced.includes(" \($0) ") }
    }

    /// As "Database Error" and "Error establishing a connection" are.
    var isAboutTrouble: Bool {
        words.first == "error" || words.last == "error" || words == ["maintenance"]
    }
}
