import Testing

@testable import Polling

struct Turns {
    private func valuesLeftWithoutWaiting(in turn: Turn) -> Int {
        var turn = turn
        return (0..<100).count { _ in
            turn.noteValue()
            return !turn.isCrowded
        }
    }

    @Test func sendersGetMoreRoomOnceAWaitHasRunOut() {
        var turn = Turn()
        #expect(valuesLeftWithoutWaiting(in: turn) == 1)
        turn.noteStuck()
        turn.end()
        #expect(valuesLeftWithoutWaiting(in: turn) == 8)
    }
}
