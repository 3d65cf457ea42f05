import CLinux
import Documents
import Glibc
import Platform

/// A program started in a process group of its own, and watched from a reactor.
final class ChildProcess {
    private static let keptErrorBytes = 300

    /// Given nil for success, else how it failed, with the start of what it wrote to standard error.
    var onExit: ((_ failure: String?) -> Void)?

    private let id: pid_t
    private let reactor: Reactor
    private let input: InputPipe
    private let errors: Int32
    private var errorOutput: [UInt8] = []
    private var hasExited = false

    init(_ command: [String], environment: [String], inputLine: [UInt8], reactor: Reactor) throws(SystemError) {
        let action = "cannot run \(command.first ?? "")"
        guard let path = command.first.flatMap(ProgramPath.find) else { throw SystemError(action, code: ENOENT) }
        // If the daemon inherited it as ignored, the kernel would discard the program's exit status.
        signal(SIGCHLD, SIG_DFL)
        let input = try InputPipe(line: inputLine, reactor: reactor)
        defer { close(input.readEnd) }
        var ends: [Int32] = [-1, -1]
        guard pipe(&ends) == 0 else {
            let error = SystemError(action)
            input.close()
            throw error
        }
        defer { close(ends[1]) }
        _ = fcntl(ends[0], F_SETFL, O_NONBLOCK)

        var id: pid_t = 0
        let code = Self.spawn(
            command, at: path, environment: environment, input: input.readEnd, errors: ends[1], id: &id)
        let handle = code == 0 ? linux_pidfd_open(id) : -1
        guard handle >= 0 else {
            let error = SystemError(action, code: code == 0 ? errno : code)
            if code == 0, Glibc.kill(-id, SIGKILL) == 0 { waitpid(id, nil, 0) }
            close(ends[0])
            input.close()
            throw error
        }
        self.id = id
        self.reactor = reactor
        self.input = input
        errors = ends[0]
        reactor.watch(errors, for: .readable) { [self] _ in readErrors() }
        reactor.watch(handle, for: .readable) { [self] _ in reap(handle) }
    }

    /// Kills the program and whatever it started.
    func kill() {
        if !hasExited { Glibc.kill(-id, SIGKILL) }
    }

    private func readErrors() {
        var chunk = [UInt8](repeating: 0, count: 16 << 10)
        let count = read(errors, &chunk, 16 << 10)
        if count == 0 { reactor.unwatch(errors) }
        errorOutput += chunk.prefix(max(0, min(count, Self.keptErrorBytes - errorOutput.count)))
    }

    private func reap(_ handle: Int32) {
        var status: Int32 = 0
        let result = waitpid(id, &status, WNOHANG)
        guard result != 0 else { return }
        hasExited = true
        input.close()
        readErrors()
        for descriptor in [handle, errors] {
            reactor.unwatch(descriptor)
            close(descriptor)
        }
        onExit?(result < 0 ? "ended, but its exit status was lost" : failure(of: status))
        onExit = nil
    }

    private func failure(of status: Int32) -> String? {
        if status == 0 { return nil }
        let signal = status & 0x7F
        let ending = signal == 0 ? "exited with status \(status >> 8)" : "was killed by signal \(signal)"
        let text = String(decoding: errorOutput, as: UTF8.self).trimmed
        return text.isEmpty ? ending : "\(ending) (\(text.printable))"
    }

    private static func spawn(
        _ command: [String], at path: String, environment: [String], input: Int32, errors: Int32, id: inout pid_t
    )
        -> Int32
    {
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0)
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO)
        linux_spawn_closefrom(&actions, 3)

        // The signals that the daemon blocks or ignores would stay so in the child.
        var attributes = posix_spawnattr_t()
        var none = sigset_t()
        var all = sigset_t()
        posix_spawnattr_init(&attributes)
        defer { posix_spawnattr_destroy(&attributes) }
        sigemptyset(&none)
        sigfillset(&all)
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setsigdefault(&attributes, &all)
        posix_spawnattr_setflags(
            &attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP))

        let arguments = command.map { strdup($0) } + [nil]
        let variables = environment.map { strdup($0) } + [nil]
        defer { for text in arguments + variables { free(text) } }
        return posix_spawn(&id, path, &actions, &attributes, arguments, variables)
    }
}
