import Client
import Display
import Platform
import Polling

/// The view model: keys and the daemon's answers go in, and states to draw come out. Use it on its scheduler.
final class TopModel {
    static let surveyInterval = Duration.seconds(1)
    static let typingPause = Duration.milliseconds(150)

    /// Finishes when the user quits.
    let states = CurrentValueSubject<TopState, Never>(TopState())

    private let source: any FeedSource
    private let scheduler: any Scheduler
    private let worker: any Worker
    private let reasonsToLook = CurrentValueSubject<Void, Never>(())
    private let typedSearches = PassthroughSubject<String, Never>()
    private var subscriptions: [AnyCancellable] = []

    /// `worker` runs each blocking call where it holds up neither keys nor other calls.
    init(source: any FeedSource, scheduler: any Scheduler, worker: any Worker) {
        self.source = source
        self.scheduler = scheduler
        self.worker = worker

        // Starting over drops a survey that is under way, whose answer would be about the screen before.
        reasonsToLook
            .map { [unowned self] in surveys() }
            .switchToLatest()
            .sink { [unowned self] result in update { $0.receive(result) } }
            .store(in: &subscriptions)

        typedSearches
            .debounce(for: Self.typingPause, scheduler: scheduler)
            .filter { [unowned self] text in
                states.value.prompt?.purpose == .search && states.value.prompt?.text == text
            }
            .sink { [unowned self] text in update { $0.search(for: text) } }
            .store(in: &subscriptions)
    }

    func press(_ key: Key) {
        switch update({ $0.press(key) }) {
        case nil: break
        case .look: reasonsToLook.send(())
        case .search(let text): typedSearches.send(text)
        case .perform(let action, let feed): perform(action, on: feed)
        case .quit:
            subscriptions = []
            states.send(completion: .finished)
        }
    }

    func resize(columns: Int, rows: Int) {
        update { $0.resize(columns: columns, rows: rows) }
    }

    /// One survey at once, and one after each pause. The pause grows with the daemon's effort to answer.
    private func surveys() -> AnyPublisher<Result<Survey, ClientError>, Never> {
        var next = scheduler.now
        return LongPollingPublisher<Result<Survey, ClientError>>.Results(scheduler: scheduler, nextStart: { next }) {
            [unowned self, scheduler] done in
            let survey = states.value.nextSurvey
            let start = scheduler.now
            ask(survey.updated) { result in
                let effort = start.duration(to: scheduler.now)
                next = scheduler.now + min(max(Self.surveyInterval, effort * 4), .seconds(10))
                done(result)
            }
            return nil
        }
        .eraseToAnyPublisher()
    }

    private func perform(_ action: DaemonClient.Action, on feed: String) {
        if action == .refresh { update { $0.message = Span("refreshing \(feed)…") } }
        ask { source throws(ClientError) in
            try source.perform(action, on: feed)
        } then: { [weak self] result in
            let message =
                switch result {
                case .failure(let error): Span(error.description, .bad)
                case .success(let snapshot): Self.outcome(of: action, snapshot)
                }
            self?.update { $0.message = message }
            self?.reasonsToLook.send(())
        }
    }

    private static func outcome(of action: DaemonClient.Action, _ snapshot: Snapshot) -> Span {
        guard action == .refresh else { return Span("\(snapshot.isPaused ? "paused" : "resumed") \(snapshot.feed)") }
        return snapshot.error.map { Span("\(snapshot.feed) failed: \($0)", .bad) } ?? Span("refreshed \(snapshot.feed)")
    }

    private func ask<Answer: Sendable>(
        _ question: @escaping @Sendable (any FeedSource) throws(ClientError) -> Answer,
        then handle: @escaping (Result<Answer, ClientError>) -> Void
    ) {
        worker.run({ [source] in Result { () throws(ClientError) in try question(source) } }, then: handle)
    }

    private func update<Output>(_ change: (inout TopState) -> Output) -> Output {
        var state = states.value
        defer { states.send(state) }
        return change(&state)
    }
}
