import Documents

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

    /// `series` is nil at a fresh start.
    init(of inputs: [Input], series: String?) {
        absent = inputs.filter { $0.data == nil }.map(\.name)
        mark = Self.mark(of: inputs, takingAsAbsent: [])
        self.series = series ?? mark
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
    }

    var checkpoint: Checkpoint {
        var checkpoint = Checkpoint()
        checkpoint["series"] = JSON(series)
        checkpoint["inputs"] = JSON(mark)
        checkpoint["absent_inputs"] = absent.isEmpty ? nil : JSON(array: absent.map { JSON($0) })
        return checkpoint
    }
}
