import Config
import Documents
import HTTP
import Polling

/// How a reply moves a feed's cursor: the library's position, with `add` and the rules for a counting index.
extension CursorPosition {
    /// Takes the position that the reply's body holds.
    mutating func move(toMatch match: JSON?, adding step: Int) {
        guard let text = match?.plainText else { return }
        // An opaque cursor goes back as it came, even one that looks like a number.
        guard step != 0, let number = Number(text) else { return move(to: text) }
        move(to: (number + Number(step)).description)
    }

    /// Takes the position in a header, which is an index if it is a plain number.
    mutating func move(toHeader header: String?, adding step: Int) {
        guard let header, let index = Number(header), index.description == header else { return move(to: header) }
        var next = index + Number(step)
        // Servers answer 0 at once, so sending it would spin.
        if next == 0 { next = 1 }
        // The server has lost state, and would hold the old cursor's request until it had caught up.
        if let old = value.flatMap(Number.init), next < old { return forget() }
        move(to: next.description)
    }
}

extension LongPoll {
    /// Whether the server has said that nothing happened by sending nothing.
    func isEmptyWait(_ response: HTTPResponse) -> Bool {
        guard response.isSuccess else { return false }
        return response.status == 204 || (delta && response.body.allSatisfy { $0 <= 0x20 })
    }

    /// Whether something on the way gave up on a request that the server was holding.
    func wasCutOff(_ result: Result<HTTPExchange, FetchError>, after wait: Duration) -> Bool {
        guard wait >= Self.shortestHold else { return false }
        switch result {
        case .success(let exchange):
            let status = exchange.response.status
            // A quick 502 means instead that what is behind the gateway is down.
            return [408, 504, 524].contains(status) || (status == 502 && wait >= .seconds(10))
        case .failure(.failed(let failure)):
            return failure.wasCutOff
        case .failure(.refused):
            return false
        }
    }
}
