import CCurl
import Platform

/// libcurl's multi interface on a reactor. Use it from that reactor's thread only.
package final class HTTPClient: HTTPTransport {
    package typealias Completion = (Result<HTTPResponse, HTTPFailure>) -> Void

    private static let maxIdleHandles = 32
    private static let slicesPerTurn = 4
    /// Few enough to leave most descriptors to the requests under way.
    package static var maxIdleConnections: Int { min(256, descriptorLimit / 16) }

    private let idleLimit = HTTPClient.maxIdleConnections
    private let reactor: Reactor
    private let area: DownloadArea?
    private let multi: UnsafeMutableRawPointer?
    private var busy: [UnsafeMutableRawPointer: EasyHandle] = [:]
    private var idle: [EasyHandle] = []
    /// The long downloads that wait for their next slice, in turn.
    private var paused: [EasyHandle] = []
    private var isResumingPosted = false
    private var alarm: Alarm?
    private var isTimeoutPosted = false

    /// With an `area`, a large reply comes with a `pendingBody`.
    package init(reactor: Reactor, area: DownloadArea? = nil) {
        self.reactor = reactor
        self.area = area
        multi = EasyHandle.isLibraryReady ? curl_multi_init() : nil
        curl_multi_set_callbacks(
            multi, Unmanaged.passUnretained(self).toOpaque(),
            { _, socket, wanted, context, _ in
                context.map { Unmanaged<HTTPClient>.fromOpaque($0).takeUnretainedValue() }?.watch(socket, for: wanted)
                return 0
            },
            { _, milliseconds, context in
                context.map { Unmanaged<HTTPClient>.fromOpaque($0).takeUnretainedValue() }?.setAlarm(in: milliseconds)
                return 0
            })
    }

    deinit {
        if let alarm { reactor.disarm(alarm) }
        curl_multi_set_callbacks(multi, nil, nil, nil)
        for handle in busy.keys { curl_multi_remove_handle(multi, handle) }
        curl_multi_cleanup(multi)
    }

    package func send(_ request: HTTPRequest, into stream: BodyStream?, completion: @escaping Completion)
        -> Cancellation
    {
        guard multi != nil, let handle = idle.popLast() ?? makeHandle() else {
            let alarm = Alarm(deadline: 0) { completion(.failure(HTTPFailure(.network, "libcurl cannot start"))) }
            reactor.arm(alarm)
            return Cancellation { [reactor] in reactor.disarm(alarm) }
        }
        let cancellation = Cancellation { [self] in recycle(handle) }
        handle.prepare(for: request)
        if let stream { handle.prepare(toFill: stream) }
        handle.completion = { result in
            // The handle may be carrying another request by the time anyone cancels this one.
            cancellation.action = nil
            completion(result)
        }
        busy[handle.pointer] = handle
        // libcurl counts the connections in use against its cache too.
        curl_multi_set_number(multi, CURLMOPT_MAXCONNECTS, busy.count + idleLimit)
        curl_multi_add_handle(multi, handle.pointer)
        return cancellation
    }

    private func makeHandle() -> EasyHandle? {
        let handle = EasyHandle(area: area)
        handle?.onPause = { [weak self] handle in
            self?.paused.append(handle)
            self?.resumeSoon()
        }
        return handle
    }

    private func resumeSoon() {
        guard !isResumingPosted, !paused.isEmpty else { return }
        isResumingPosted = true
        reactor.runSoon { [self] in
            isResumingPosted = false
            let next = paused.prefix(Self.slicesPerTurn)
            paused.removeFirst(next.count)
            for handle in next { handle.resume() }
            resumeSoon()
        }
    }

    private func recycle(_ handle: EasyHandle) {
        curl_multi_remove_handle(multi, handle.pointer)
        busy[handle.pointer] = nil
        handle.clear()
        if handle.isPaused {
            paused.removeAll { $0 === handle }
        } else if idle.count < Self.maxIdleHandles {
            idle.append(handle)
        }
    }

    private func watch(_ socket: Int32, for wanted: Int32) {
        if wanted == CURL_POLL_REMOVE {
            reactor.unwatch(socket)
            return
        }
        let readiness: Readiness =
            switch wanted {
            case CURL_POLL_IN: .readable
            case CURL_POLL_OUT: .writable
            default: [.readable, .writable]
            }
        reactor.watch(socket, for: readiness) { [weak self] ready in
            var events: Int32 = 0
            if ready.contains(.readable) { events |= CURL_CSELECT_IN }
            if ready.contains(.writable) { events |= CURL_CSELECT_OUT }
            self?.advance(socket, events: events)
        }
    }

    /// libcurl sets its timer several times for each request, so most settings are made to cost nothing.
    private func setAlarm(in milliseconds: Int) {
        if milliseconds == 0 {
            if !isTimeoutPosted { reactor.runSoon { [weak self] in self?.timeOut() } }
            isTimeoutPosted = true
            return
        }
        let deadline = milliseconds < 0 ? nil : Reactor.now + Int64(milliseconds) * 1_000_000
        if let deadline, let alarm, alarm.deadline <= deadline { return }
        if let alarm { reactor.disarm(alarm) }
        alarm = deadline.map { deadline in
            Alarm(deadline: deadline) { [weak self] in
                self?.alarm = nil
                self?.timeOut()
            }
        }
        if let alarm { reactor.arm(alarm) }
    }

    private func timeOut() {
        isTimeoutPosted = false
        advance(CURL_SOCKET_TIMEOUT, events: 0)
        // If the alarm was early by libcurl's clock, it does not ask for another.
        guard alarm == nil, !isTimeoutPosted else { return }
        var remaining = -1
        curl_multi_timeout(multi, &remaining)
        setAlarm(in: remaining)
    }

    private func advance(_ socket: Int32, events: Int32) {
        var count: Int32 = 0
        curl_multi_socket_action(multi, socket, events, &count)
        while let message = curl_multi_info_read(multi, &count)?.pointee {
            guard message.msg == CURLMSG_DONE, let handle = busy[message.easy_handle] else { continue }
            let completion = handle.completion
            let result = handle.result(message.data.result)
            recycle(handle)
            completion?(result)
        }
    }
}
