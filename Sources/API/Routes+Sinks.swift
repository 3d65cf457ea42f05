import Documents
import Engine
import Server

extension Routes {
    func test(_ exchange: Exchange, sink name: String, query: Query) throws(Problem) {
        let eventID = try query.integer("event", atLeast: 1)
        guard let isDryRun = Bool(query["dry_run"] ?? "false") else {
            throw Problem(400, "The parameter dry_run must be true or false.")
        }
        try ensureRoomToWait()
        supervisor.test(sink: name, eventID: eventID, isDryRun: isDryRun) { result in
            switch result {
            case .success(let trial): exchange.respond(trial.json(sink: name))
            case .failure(let refusal): exchange.respond(Problem(refusal, sink: name, eventID: eventID))
            }
        }
    }
}

extension SinkTrial {
    fileprivate func json(sink: String) -> JSON {
        let id: JSON = eventID.map { JSON($0) } ?? .null
        let taken: JSON = isTaken.map { JSON($0) } ?? .null
        let answerText: JSON = answer.map { JSON($0) } ?? .null
        return JSON(object: [
            "sink": JSON(sink), "subject": JSON(subject.rawValue), "event_id": id, "wanted": JSON(isWanted),
            "message": JSON(message), "taken": taken, "answer": answerText,
        ])
    }
}

extension Problem {
    fileprivate init(_ refusal: SinkTrial.Refusal, sink: String, eventID: Int64?) {
        switch refusal {
        case .noSuchSink(let known):
            let nearest = sink.nearest(in: known).map { "Did you mean \(JSON($0))?" }
            self.init(404, "There is no sink named \(JSON(sink)). \(nearest ?? "A new one needs a reload first.")")
        case .noSuchEvent:
            self.init(404, "The store has no event \(eventID ?? 0). `pollerd events` lists those that it has.")
        case .store(let cause):
            self.init(503, "The store is not available: \(cause).")
        }
    }
}
