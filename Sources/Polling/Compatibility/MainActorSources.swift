import FoundationEssentials

// See WithoutIsolation.swift.

extension Deferred {
    @available(*, deprecated, message: "this does not run the function on the main actor")
    public init(notOn actor: MainActor.Type = MainActor.self, createPublisher: @escaping @MainActor () -> Made) {
        self.init(createPublisher: withoutIsolation(createPublisher))
    }
}

extension LongPollingPublisher {
    @available(*, deprecated, message: "this does not run the function on the main actor")
    public init(
        notOn actor: MainActor.Type = MainActor.self, url: URL, interval: Duration, cursor: Cursor? = nil,
        headers: [String: String] = [:], timeout: Duration = .seconds(90),
        scheduler: any Scheduler = EventLoop.shared, decode: @escaping @MainActor (Data) throws -> Output
    ) {
        self.init(
            url: url, interval: interval, cursor: cursor, headers: headers, timeout: timeout, scheduler: scheduler,
            decode: withoutIsolation(decode))
    }
}

extension LongPollingPublisher.Cursor {
    @available(*, deprecated, message: "this does not run the function on the main actor")
    public static func body(
        notOn actor: MainActor.Type = MainActor.self, parameter: String, initial: String? = nil,
        _ position: @escaping @MainActor (Output) -> String?
    ) -> Self {
        body(parameter: parameter, initial: initial, withoutIsolation(position))
    }
}

extension LongPollingPublisher.Results {
    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public init(
        notOn actor: MainActor.Type = MainActor.self, scheduler: any Scheduler = EventLoop.shared,
        nextStart: @escaping @MainActor () -> Instant?,
        poll: @escaping @MainActor (_ done: @escaping (Output) -> Void) -> (any Cancellable)?
    ) {
        self.init(scheduler: scheduler, nextStart: withoutIsolation(nextStart), poll: withoutIsolation(poll))
    }
}

extension RepeatingTimerPublisher {
    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public init(
        notOn actor: MainActor.Type = MainActor.self, scheduler: any Scheduler = EventLoop.shared,
        nextTick: @escaping @MainActor () -> Instant?
    ) {
        self.init(scheduler: scheduler, nextTick: withoutIsolation(nextTick))
    }
}

extension Scheduler {
    @available(*, deprecated, message: "this does not run the function on the main actor")
    @_disfavoredOverload
    public func schedule(notOn actor: MainActor.Type = MainActor.self, _ action: @escaping @MainActor () -> Void) {
        schedule(withoutIsolation(action))
    }

    @available(*, deprecated, message: "this does not run the function on the main actor")
    @discardableResult @_disfavoredOverload
    public func schedule(
        notOn actor: MainActor.Type = MainActor.self, at instant: Instant, _ action: @escaping @MainActor () -> Void
    ) -> any Cancellable {
        schedule(at: instant, withoutIsolation(action))
    }
}
