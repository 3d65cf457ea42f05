import Testing

@testable import Store

@Suite struct DeltaTests {
    @Test func anyEditRoundTripsAndCostsLittleMoreThanItself() {
        var random = SeededGenerator(state: 1)
        for _ in 0..<300 {
            let base = (0..<Int.random(in: 0...3000, using: &random)).map { _ in
                UInt8.random(in: 0...255, using: &random)
            }
            var target = base
            let edits = Int.random(in: 0...4, using: &random)
            for _ in 0..<edits {
                let start = Int.random(in: 0...target.count, using: &random)
                let end = min(target.count, start + Int.random(in: 0...200, using: &random))
                target.replaceSubrange(
                    start..<end, with: repeatElement(7, count: Int.random(in: 0...20, using: &random)))
            }
            let delta = Delta.encode(target, against: base)
            #expect(Delta.decode(delta, against: base) == target)
            #expect(delta.count <= 8 + edits * 200)
        }
    }

    @Test(arguments: [0, 7, 511, 512, 513, 1024, 1535, 1536, 2047])
    func oneByteOfALongTextIsOneLiteral(place: Int) {
        let base = (0..<2048).map { UInt8($0 % 251) }
        var target = base
        target[place] = 255
        let delta = Delta.encode(target, against: base)
        #expect(Delta.decode(delta, against: base) == target)
        #expect(delta.count <= 9)
    }

    @Test(arguments: [[0x80], [6, 1], [9, 3], [UInt8](repeating: 0xFF, count: 12)] as [[UInt8]])
    func aDamagedDeltaIsRefused(delta: [UInt8]) {
        #expect(Delta.decode(delta, against: [1, 2, 3, 4]) == nil)
    }
}
