import Store
import Testing

@testable import Engine

/// The state machine alone, driven at random by a stand-in for the runner.
@Suite struct FeedLifeTests {
    /// Refreshes and edits are numbered as they are made.
    private struct Driver {
        var life = FeedLife<Int, Int>.stopped
        var hasChain = false
        var hasDemand = false
        var refreshes = 0
        var edits = 0
        /// How many refreshes had been made when the last poll began.
        var refreshesBeforePoll = 0
        var answered: [Int] = []
        var applied: [Int] = []

        mutating func send(_ event: FeedLife<Int, Int>.Event) {
            let wasStoring = life.isStoring
            for action in life.handle(event) {
                switch action {
                case .startChain:
                    hasChain = true
                    hasDemand = true
                case .cancelChain:
                    hasChain = false
                    hasDemand = false
                case .requestPoll:
                    #expect(hasChain && !hasDemand)
                    hasDemand = true
                case .apply(let edit):
                    if case .stored = event {} else { #expect(!wasStoring, "an edit waits for the commit") }
                    #expect(!hasChain)
                    applied.append(edit)
                case .answer(let numbers, let error):
                    if error == nil { #expect(numbers.allSatisfy { $0 < refreshesBeforePoll }) }
                    answered += numbers
                }
            }
        }

        /// What the chain or the store does next when left alone.
        mutating func progress(isPaused: Bool) {
            switch life {
            case .waiting:
                #expect(hasChain && hasDemand, "a waiting feed has a timer")
                hasDemand = false
                refreshesBeforePoll = refreshes
                send(.pollBegan)
            case .polling: send(.pollEnded)
            case .storing: send(.stored(isPaused: isPaused))
            case .paused, .stopped: #expect(!hasChain)
            }
        }
    }

    @Test(arguments: 1...20)
    func everyRefreshIsAnsweredOnceAndEveryEditAppliedInOrder(seed: UInt64) {
        var state = seed
        func random(_ bound: UInt64) -> UInt64 {
            state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
            return (state >> 33) % bound
        }
        var driver = Driver()
        for _ in 0..<500 {
            switch random(16) {
            case 0, 1:
                driver.refreshes += 1
                driver.send(.refresh(driver.refreshes - 1, isLongPoll: random(2) == 0))
            case 2:
                driver.edits += 1
                driver.send(.edit(driver.edits - 1))
            case 3: driver.send(.replan(cancelsPoll: random(2) == 0))
            case 4: driver.send(.storeFailed(StoreError("full")))
            case 5: driver.send(.stop)
            case 6, 7: driver.send(.start(isPaused: random(4) == 0))
            default: driver.progress(isPaused: random(4) == 0)
            }
        }
        for _ in 0..<driver.edits + 10 { driver.progress(isPaused: false) }
        #expect(driver.answered.sorted() == Array(0..<driver.refreshes))
        #expect(driver.applied == Array(0..<driver.edits))
    }
}
