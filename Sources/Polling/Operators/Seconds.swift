// The operators that take a time, with that time as a number of seconds.

extension Publisher {
    /// Sends a value once `dueTime` seconds have passed without a newer one.
    @_disfavoredOverload
    public func debounce(
        for dueTime: Double, scheduler: some SchedulerProvider, options: SchedulerOptions? = nil
    ) -> AnyPublisher<Output, Failure> {
        debounce(for: Duration(clampingSeconds: dueTime), scheduler: scheduler, options: options)
    }

    /// Sends at most one value in each `interval` seconds.
    @_disfavoredOverload
    public func throttle(
        for interval: Double, scheduler: some SchedulerProvider, latest: Bool
    ) -> AnyPublisher<Output, Failure> {
        throttle(for: Duration(clampingSeconds: interval), scheduler: scheduler, latest: latest)
    }

    /// Cancels upstream if it sends nothing for `interval` seconds.
    @preconcurrency @_disfavoredOverload
    public func timeout(
        _ interval: Double, scheduler: some SchedulerProvider, options: SchedulerOptions? = nil,
        customError: (@Sendable () -> Failure)? = nil
    ) -> AnyPublisher<Output, Failure> {
        timeout(Duration(clampingSeconds: interval), scheduler: scheduler, options: options, customError: customError)
    }

    /// Delivers values and the completion on `scheduler`, each `interval` seconds after it came.
    @_disfavoredOverload
    public func delay(
        for interval: Double, tolerance: Double? = nil, scheduler: some SchedulerProvider,
        options: SchedulerOptions? = nil
    ) -> AnyPublisher<Output, Failure> {
        delay(for: Duration(clampingSeconds: interval), scheduler: scheduler, options: options)
    }
}
