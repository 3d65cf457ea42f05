import Client
import Glibc
import Top

extension Command {
    static let top = Command(
        name: "top", summary: "Watch the feeds live, full screen",
        description: """
            Shows the feeds live, full screen, above the alerts in force and the latest events. The trend is the last \
            12 values of a feed's first number. If the daemon goes away, `top` keeps what it has and reconnects. With \
            `--json` it prints what `status --json` does, once.
            """, options: Option.client,
        appendix: [.terms("Key", "Does", topKeys)]
    ) { invocation in
        let client = invocation.client
        let console = Console()
        if invocation.has(.json) {
            try console.print(client.overview())
            return
        }
        guard console.isTerminal, isatty(STDIN_FILENO) == 1 else {
            throw Failure("top needs a terminal", advice: "In a script, use `pollerd status` or `pollerd events -f`.")
        }
        // A missing daemon is better explained here than on a screen that then has nothing to show.
        _ = try client.status()
        try runTop(on: client, usesColour: console.usesColour)
    }
}
