import CLinux
import Glibc

/// A program started in a process group of its own, and watched from a reactor.
package final class ChildProcess {
    private static let keptErrorBytes = 300

    /// Given nil for success, else how it failed, with the start of what it wrote to standard error as one plain line.
    package var onExit: ((_ failure: String?) -> Void)?

    private let reactor: Reactor
    private var id: pid_t = 0
    private var input: InputPipe?
    private var output: OutputPipe?
    private var errors: OutputPipe?
    private var errorOutput: [UInt8] = []
    private var hasExited = false
    /// Until then its id cannot go to another process, so its group is safe to signal.
    private var isReaped = false

    /// - Parameters:
    ///   - inputLine: For its standard input, which is otherwise empty.
    ///   - onOutput: Takes its standard output, which is otherwise discarded. The program then counts as running until
    ///     that has ended too, as in a shell's `$(…)`, and whatever is left of its group is killed.
    package init(
        _ command: [String], environment: [String], folder: String? = nil, inputLine: [UInt8]? = nil, reactor: Reactor,
        onOutput: ((UnsafeRawBufferPointer) -> Void)? = nil
    ) throws(SystemError) {
        self.reactor = reactor
        let action = "cannot run \(command.first ?? "")"
        guard let path = command.first.flatMap(ProgramPath.find) else { throw SystemError(action, code: ENOENT) }
        // If the daemon inherited it as ignored, the kernel would discard the program's exit status.
        signal(SIGCHLD, SIG_DFL)
        defer {
            for case let end? in [input?.readEnd, output?.writeEnd, errors?.writeEnd] { close(end) }
        }
        do throws(SystemError) {
            if let inputLine { input = try InputPipe(line: inputLine, reactor: reactor) }
            if onOutput != nil { output = try OutputPipe(reactor: reactor) }
            errors = try OutputPipe(reactor: reactor)
            let code = spawn(command, at: path, environment: environment, folder: folder)
            guard code == 0 else { throw SystemError(action, code: code) }
            let handle = try systemCall(action) { linux_pidfd_open(id) }
            reactor.watch(handle, for: .readable) { [self] _ in noticeExit(on: handle) }
        } catch {
            if id > 0, Glibc.kill(-id, SIGKILL) == 0 { waitpid(id, nil, 0) }
            closePipes()
            throw error
        }
        output?.onBytes = onOutput
        output?.onEnd = { [self] in reapIfOver() }
        errors?.onBytes = { [self] bytes in errorOutput += bytes.prefix(Self.keptErrorBytes - errorOutput.count) }
    }

    /// Kills the program and whatever it started. `onExit` follows, but never before this returns.
    package func kill() {
        guard !isReaped else { return }
        Glibc.kill(-id, SIGKILL)
        // Something that has left the group may hold the pipe for ever.
        output?.close()
        if hasExited { reactor.runSoon(reapIfOver) }
    }

    private func noticeExit(on handle: Int32) {
        // The reactor's word may be about an earlier descriptor with the same number.
        var probe = pollfd(fd: handle, events: Int16(POLLIN), revents: 0)
        guard poll(&probe, 1, 0) > 0 else { return }
        reactor.unwatch(handle)
        close(handle)
        hasExited = true
        reapIfOver()
    }

    private func reapIfOver() {
        guard hasExited, !isReaped, output?.isOpen != true else { return }
        if output != nil { Glibc.kill(-id, SIGKILL) }
        var status: Int32 = 0
        let result = waitpid(id, &status, WNOHANG)
        isReaped = true
        errors?.readMore()
        closePipes()
        onExit.take()?(result > 0 ? failure(of: status) : "ended, but its exit status was lost")
    }

    private func closePipes() {
        input?.close()
        output?.close()
        errors?.close()
    }

    private func failure(of status: Int32) -> String? {
        if status == 0 { return nil }
        let signal = status & 0x7F
        let ending = signal == 0 ? "exited with status \(status >> 8)" : "was killed by signal \(signal)"
        let harmless = String(decoding: errorOutput, as: UTF8.self).unicodeScalars.filter { scalar in
            scalar.properties.isWhitespace || ![.control, .format].contains(scalar.properties.generalCategory)
        }
        let words = harmless.split(whereSeparator: \.properties.isWhitespace).map(String.init)
        return words.isEmpty ? ending : "\(ending) (\(words.joined(separator: " ")))"
    }

    private func spawn(_ command: [String], at path: String, environment: [String], folder: String?) -> Int32 {
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        let streams = [
            (STDIN_FILENO, input?.readEnd), (STDOUT_FILENO, output?.writeEnd), (STDERR_FILENO, errors?.writeEnd),
        ]
        for (stream, pipe) in streams {
            if let pipe {
                posix_spawn_file_actions_adddup2(&actions, pipe, stream)
            } else {
                posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
            }
        }
        linux_spawn_closefrom(&actions, 3)
        if let folder { linux_spawn_chdir(&actions, folder) }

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
