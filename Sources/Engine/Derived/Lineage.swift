import Documents
import Timekeeping

/// What a derived feed's data was made of, as its checkpoint keeps it.
///
/// New data is compared with the old only if it is made of the same. Otherwise it may differ because of an edit, which
/// is no news, and the feed starts afresh.
struct Lineage {
    /// The same from one fresh start to the next. It is how the feeds built on this one learn of such a start.
    let series: String
    /// A digest of the inputs, and of how each one's data was made.
    private let mark: String
    /// The inputs that had no data.
    private let absent: [String]
    /// For each input whose values have been edited, the time of the last such edit.
    private let lastEdits: [String: Timestamp]

    /// `old` is nil if the feed has no data.
    init(of inputs: [Input], after old: Lineage?) {
        absent = inputs.filter { $0.data == nil }.map(\.name)
        mark = Self.mark(of: inputs, takingAsAbsent: [])
        let edited = inputs.compactMap { input in input.editTimes.values.max().map { (input.name, $0) } }
        lastEdits = Dictionary(edited) { first, _ in first }
        guard let old else {
            series = mark
            return
        }
        // The same inputs may have begun an earlier series too.
        series = old.isContinued(by: inputs) ? old.series : Digest(of: old.series + mark).description
    }

    /// The input's members that have been edited since it was last read.
    func newEdits(of input: Input) -> Set<String> {
        let seen = lastEdits[input.name]
        return Set(input.editTimes.filter { _, time in seen.map { time > $0 } ?? true }.keys)
    }

    /// Whether `inputs` differ in nothing but news. The first data of one that was failing counts as news.
    func isContinued(by inputs: [Input]) -> Bool {
        mark == Self.mark(of: inputs, takingAsAbsent: Set(absent))
    }

    private static func mark(of inputs: [Input], takingAsAbsent absent: Set<String>) -> String {
        var text = ""
        for input in inputs {
            let making = absent.contains(input.name) ? nil : input.data?.making
            text += "\(input.name) \(input.identity?.description ?? "") \(making ?? "absent")\n"
        }
        return Digest(of: text).description
    }
}

extension Lineage {
    init?(_ checkpoint: Checkpoint) {
        guard let series = checkpoint["series"]?.string, let mark = checkpoint["inputs"]?.string else { return nil }
        self.series = series
        self.mark = mark
        absent = checkpoint["absent_inputs"]?.elements?.compactMap(\.string) ?? []
        let edits = (checkpoint["input_edits"]?.members ?? []).compactMap { name, time in
            Timestamp(stored: time).map { (name, $0) }
        }
        lastEdits = Dictionary(edits) { first, _ in first }
    }

    var checkpoint: Checkpoint {
        var checkpoint = Checkpoint()
        checkpoint["series"] = JSON(series)
        checkpoint["inputs"] = JSON(mark)
        checkpoint["absent_inputs"] = absent.isEmpty ? nil : JSON(array: absent.map { JSON($0) })
        let edits = lastEdits.sorted { $0.key < $1.key }.map { (name: $0.key, value: $0.value.stored) }
        checkpoint["input_edits"] = edits.isEmpty ? nil : JSON(members: edits)
        return checkpoint
    }
}
