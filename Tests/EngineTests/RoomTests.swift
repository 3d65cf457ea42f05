import Engine
import Polling
import Testing

@Suite final class RoomTests {
    private let scheduler = VirtualScheduler()
    private let room: Room
    private var claims: [String: Room.Claim] = [:]
    private var granted: [String] = []

    init() { room = Room(capacity: 10, scheduler: scheduler) }

    private func ask(_ name: String, for bytes: Int) {
        let claim = claims[name] ?? Room.Claim(in: room)
        claims[name] = claim
        claim.grow(to: bytes) { [unowned self] in granted.append("\(name)\(bytes)") }
    }

    private func end(_ name: String) {
        claims[name] = nil
        scheduler.advance(by: .zero)
    }

    @Test func aLargeClaimIsNotPassedByLaterSmallOnes() {
        ask("a", for: 6)
        ask("b", for: 6)
        ask("c", for: 1)
        #expect(granted == ["a6"])
        end("a")
        #expect(granted == ["a6", "b6", "c1"])
    }

    @Test func aClaimLargerThanTheRoomGoesAlone() {
        ask("a", for: 1)
        ask("b", for: 50)
        ask("c", for: 1)
        end("a")
        #expect(granted == ["a1", "b50"])
        end("b")
        #expect(granted == ["a1", "b50", "c1"])
    }

    @Test func claimsThatAllWantMoreGetItOldestFirst() {
        ask("a", for: 5)
        ask("b", for: 5)
        ask("c", for: 2)
        ask("b", for: 20)
        ask("a", for: 20)
        #expect(granted == ["a5", "b5", "a20"])
        end("a")
        #expect(granted.last == "b20")
        end("b")
        #expect(granted.last == "c2")
    }

    @Test func shrinkingLetsOthersIn() {
        ask("a", for: 10)
        ask("b", for: 4)
        claims["a"]?.resize(to: 6)
        scheduler.advance(by: .zero)
        #expect(granted == ["a10", "b4"])
    }
}
