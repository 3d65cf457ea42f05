import Foundation
import HTTP
import Platform
import Testing

struct SocketRequestTests {
    @Test func aSilentServerExhaustsThePatience() throws {
        let path = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString).path
        let listener = try UnixSocket.listen(at: path)
        defer {
            close(listener)
            unlink(path)
        }
        let failure = #expect(throws: SocketRequest.Failure.self) {
            _ = try SocketRequest(socket: path, method: "GET", target: "/", accept: "*/*", patience: .milliseconds(50))
        }
        guard case .timedOut = failure else {
            Issue.record("expected a timeout, not \(String(describing: failure))")
            return
        }
    }
}
