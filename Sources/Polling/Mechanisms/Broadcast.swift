/// The subscribers of a subject, and how it ended.
@usableFromInline
final class Broadcast<Output, Failure: Error> {
    @usableFromInline typealias Outlets = [Outlet<Output, Failure>?]

    @usableFromInline
    struct State {
        /// In the order that they came. One that leaves makes a gap, so that the rest need not move.
        @usableFromInline var outlets: Outlets = []
        /// The number of each place in `outlets`, ascending.
        @usableFromInline var numbers: [Int] = []
        @usableFromInline var nextNumber = 0
        @usableFromInline var gaps = 0
        @usableFromInline var completion: Subscribers.Completion<Failure>?

        @inlinable
        init() {}

        @inlinable
        mutating func add(_ outlet: Outlet<Output, Failure>) -> Int {
            defer { nextNumber += 1 }
            outlets.append(outlet)
            numbers.append(nextNumber)
            return nextNumber
        }

        @inlinable
        mutating func remove(_ number: Int) -> Outlet<Output, Failure>? {
            guard let place = numbers.sortedIndex(of: number) else { return nil }
            let outlet = outlets[place].take()
            gaps += 1
            if gaps * 2 > outlets.count {
                numbers = zip(numbers, outlets).compactMap { $1 == nil ? nil : $0 }
                outlets.removeAll { $0 == nil }
                gaps = 0
            }
            return outlet
        }
    }

    @usableFromInline let state: Locked<State>

    @inlinable
    init() {
        state = Locked(State())
    }

    /// Adds a subscriber, or tells it how the stream ended. `greet` runs before any later change reaches it.
    @inlinable
    func add(_ outlet: Outlet<Output, Failure>, greet: (inout Flow<Output, Failure>) -> Void = { _ in }) {
        let number: Int? = state.withLock { state in
            if let completion = state.completion {
                outlet.flow.withLock { $0.finish(completion) }
                return nil
            }
            outlet.flow.withLock(greet)
            return state.add(outlet)
        }
        if let number {
            outlet.own(AnyCancellable { [weak self] in _ = self?.state.withLock { $0.remove(number) } })
        }
        outlet.update { _ in }
    }

    /// Sends a value to the subscribers that have demand for it.
    @inlinable
    func offer(_ value: Output) {
        for outlet in state.withLock({ $0.outlets }) {
            outlet?.update { if $0.hasRoom { $0.send(value) } }
        }
    }

    /// Ends every subscription now, without the values that nobody has demanded.
    @usableFromInline
    func finish(_ completion: Subscribers.Completion<Failure>) {
        let outlets = state.withLock {
            $0.completion = $0.completion ?? completion
            $0.numbers = []
            return exchange(&$0.outlets, with: [])
        }
        for case let outlet? in outlets {
            outlet.update { flow -> Output? in
                flow.finish(completion)
                return flow.surplus > 0 ? flow.queue.remove(at: flow.queue.count - 1) : nil
            }
        }
    }
}

extension [Int] {
    /// A binary search.
    @usableFromInline
    func sortedIndex(of number: Int) -> Int? {
        var candidates = indices
        while !candidates.isEmpty {
            let middle = candidates.lowerBound + candidates.count / 2
            if self[middle] == number { return middle }
            candidates = self[middle] < number ? middle + 1..<candidates.upperBound : candidates.lowerBound..<middle
        }
        return nil
    }
}
