import Config
import Documents
import Platform
import Store

/// Copies the state folder into the config's database, and returns a line that says what was copied.
package func migrateState(configPath: String, stateDir: String?) throws -> String {
    // Only the store's secret is needed, and the others may be out of this user's reach.
    let settings = try Configuration.load(path: configPath, secrets: .warnIfUnreadable).daemon
    guard let url = settings.store?.reveal() else {
        throw StartError("\(configPath) names no database. Set `store` in its [daemon] table")
    }
    if url.isEmpty {
        // This time the mistake says why the secret cannot be read.
        _ = try Configuration.load(path: configPath, secrets: .required)
    }
    let folder = stateDir ?? settings.stateDir ?? Locations.daemonState
    let address = try PostgresAddress(url: url)
    let copied = try Migration.copy(folder: folder, to: address)
    return "copied \(counted(copied.feeds, "feed")), \(counted(copied.versions, "snapshot")) and "
        + "\(counted(copied.events, "event")) from \(folder) to \(address.label)"
}
