import Client
import Documents
import Glibc

extension DaemonClient {
    /// Has the daemon take up feeds that were just written, of which `feed` is one. False if there is none to do so.
    func reload(for feed: String, in folder: ConfigFolder) throws(Failure) -> Bool {
        do {
            _ = try reload()
        } catch {
            if case .unreachable(_, let cause) = error, cause.code == ENOENT || cause.code == ECONNREFUSED {
                Console.note("no daemon is running; start one with `pollerd run` or `sudo systemctl start pollerd`")
                return false
            }
            var failure = Failure(error)
            failure.message = "the file is written, but the daemon did not reload: \(failure.message)"
            failure.advice = "Mend that, then run `pollerd reload`."
            failure.mistakes = error.problem?.json["mistakes"]?.elements?.map(\.plainText) ?? []
            throw failure
        }
        guard (try? snapshot(of: feed)) == nil else { return true }
        Console.warn("the daemon on \(socket) does not read \(folder.configPath); name its config with --config")
        return false
    }

    /// The feed once its first poll has ended, or as it is after a few seconds.
    func firstPoll(of feed: String) throws(ClientError) -> Snapshot {
        var latest = try snapshot(of: feed)
        for _ in 0..<200 where latest.state == "pending" {
            usleep(50_000)
            latest = try snapshot(of: feed)
        }
        return latest
    }
}
