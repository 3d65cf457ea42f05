import Daemon
import Display

extension Command {
    static let migrate = Command(
        name: "migrate", summary: "Copy the state folder into PostgreSQL",
        description: """
            Copies the state folder, with its event ids, into the database that `daemon.store` names, for a \
            [standby](standby.md). Stop the daemon first. It refuses a database that a daemon has used. If it is \
            interrupted, the database is as it was, and it can be run again.
            """,
        options: [.config, .sourceFolder], examples: ["--config pollerd.toml"]
    ) { invocation in
        let summary = try migrateState(configPath: invocation.configPath, stateDir: invocation[.sourceFolder])
        Console().print([Line(summary)])
    }
}

extension Option {
    fileprivate static let sourceFolder = Option(
        name: "--state-dir", value: "DIR", completion: .folder, help: "The state folder to copy")
}
