import Display
import Documents
import HTTP

extension Console {
    static func show(_ trace: Trace) { printError(trace.lines) }
}

extension Trace {
    private static let mostBodyLines = 20

    /// In the manner of `curl -v`.
    fileprivate var lines: [Line] {
        func head(_ sign: String, _ first: Span, _ headers: [Header]) -> [Line] {
            let mark = Span(sign + " ", .faint)
            return [Line([mark, first])] + headers.map { Line([mark, Span($0.name + ": ", .accent), Span($0.value)]) }
        }
        func remark(_ text: String) -> Line { Line("* " + text, .faint) }

        switch self {
        case .request(let method, let url, let headers, let bodyBytes):
            let body = bodyBytes.map { [remark("a body of \(counted($0, "byte")), not shown")] } ?? []
            return head(">", Span("\(method) \(url)", .bold), headers) + body
        case .failure(let message):
            return [Line("* " + message, .bad), Line()]
        case .reply(let status, let headers, let bodyBytes, let bodyStart, let timings, let failure):
            let style: Style = status < 300 ? .good : status < 400 ? .caution : .bad
            let all = (bodyStart ?? "").split(whereSeparator: \.isNewline)
            let shown = all.prefix(Self.mostBodyLines) + (all.count > Self.mostBodyLines ? ["…"] : [])
            let body = shown.map { Line([Span("| ", .faint), Span(String($0))]) }
            let size = counted(bodyBytes, "byte") + (bodyStart == nil ? ", not shown" : "")
            let facts = [failure ?? size, timings?.text].compactMap(\.self).joined(separator: "; ")
            let ending = Line("* " + facts, failure == nil ? .faint : .bad)
            return head("<", Span("HTTP \(status)", style), headers) + body + [ending, Line()]
        }
    }
}

extension Timings {
    /// Such as `looked up at 2 ms, connected at 14 ms, first byte at 51 ms, done at 53 ms`.
    fileprivate var text: String {
        let stages = [
            ("looked up", lookup), ("connected", connection), ("TLS", handshake), ("first byte", firstByte),
            ("done", total),
        ]
        let phrases = stages.compactMap { name, time in time.map { "\(name) at \(Int($0 / .milliseconds(1))) ms" } }
        return phrases.joined(separator: ", ")
    }
}
