import Engine
import Feeds
import HTTP
import Platform

extension Environment {
    /// Makes a reply of a command's output or a file's content, once there is room for it in memory.
    func loadReply(_ bytes: SpooledBytes, maxBody: Int, then deliver: @escaping (Fetched.Outcome) -> Void)
        -> Cancellation
    {
        func reply(_ body: [UInt8]) -> Fetched.Outcome {
            var reply = Reply(body: body, receivedAt: now)
            reply.mayBeEmpty = true
            return .reply(reply)
        }
        let pending = PendingBody(local: bytes, maxBody: maxBody)
        if let count = pending.count, count <= SpooledBytes.partSize, let body = bytes.inMemory {
            deliver(reply(body))
            return Cancellation()
        }
        var response = HTTPResponse(status: 200)
        response.pendingBody = pending
        let loader = BodyLoader(response, environment: self) { result in
            switch result {
            case .success(let loaded): deliver(reply(loaded.body))
            case .failure(let failure):
                deliver(.failure(PollError(failure.kind == .limit ? .limit : .parse, failure.message)))
            }
        }
        loader.start()
        return Cancellation(loader.cancel)
    }
}
