import Glibc
import Testing

@testable import Platform

@Suite final class SpoolTests {
    private let folder = "/tmp/pollerd-spool-\(UInt64.random(in: .min ... .max))"
    private let bytes = (0..<300_000).map { UInt8($0 % 251) }

    init() throws { try File.makeFolder(folder, mode: 0o700) }

    deinit { rmdir(folder) }

    private func spooled(in spool: Spool, partSize: Int = 10_000) throws -> SpooledBytes {
        let spooled = SpooledBytes(in: spool)
        for start in stride(from: 0, to: bytes.count, by: partSize) {
            try bytes[start...].prefix(partSize).withUnsafeBytes { try spooled.append($0) }
        }
        return spooled
    }

    @Test(arguments: [0, 200_000, 1_000_000], [10_000, 70_000, 300_000])
    func bytesComeBackAsTheyWentIn(memory: Int, partSize: Int) throws {
        let spool = Spool(folder: folder, memory: memory)
        let all = try (0..<5).map { _ in try spooled(in: spool, partSize: partSize) }
        #expect(spool.hasOpenFile)
        #expect(try all.allSatisfy { try $0.load() == bytes })
        #expect(try File.names(in: folder) == [])
    }

    @Test func whatIsReleasedGivesBackItsMemoryAndItsFile() throws {
        let spool = Spool(folder: folder, memory: 700_000)
        for _ in 0..<2 {
            var all = try (0..<3).map { _ in try spooled(in: spool) }
            #expect(all.map { $0.inMemory != nil } == [true, false, false])
            all.remove(at: 1)
            #expect(try all[1].load() == bytes)
            all = []
            #expect(!spool.hasOpenFile)
        }
    }

    @Test func aFolderThatCannotBeWrittenIsAnError() {
        #expect(throws: SystemError.self) { try spooled(in: Spool(folder: folder + "/missing", memory: 0)) }
    }
}
