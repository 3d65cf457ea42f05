import Client
import Glibc
import Top

extension Command {
    static let top = Command(
        name: "top", summary: "Watch the feeds live, full screen", options: Option.client
    ) { invocation in
        let (client, console) = (invocation.client, Console())
        if invocation.has(.json) { return try console.print(client.overview()) }
        guard console.isTerminal, isatty(STDIN_FILENO) == 1 else {
            throw Failure("top needs a terminal", advice: "In a script, use `pollerd status` or `pollerd events -f`.")
        }
        // A missing daemon is better explained here than on a screen that then has nothing to show.
        _ = try client.status()
        try runTop(on: client, usesColour: console.usesColour)
    }
}
