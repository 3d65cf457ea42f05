import Documents
import Timekeeping

// The steps of reading that expressions decide: `keep`, and then `values`.
extension Recipe {
    package var keepsOnlyValues: Bool { options.values != nil && wouldKeepOnlyValues }

    /// A feed that works something out from other feeds seldom wants a copy of them all.
    package var wouldKeepOnlyValues: Bool {
        let document = options[DocumentOptions.self]
        return provider is DerivedFeed && document.select == nil && document.fields == nil
    }

    /// Each use of `past`, in values and alerts.
    package var recalls: [Recall] { (options.values?.recalls ?? []) + options.alerts.flatMap(\.recalls) }

    /// That of a feed with no earlier data.
    package var emptyPast: Past { Past(for: recalls, readsElements: provider.listsShapeData) }

    var contextWithoutPast: Documents.Expression.Context {
        Documents.Expression.Context(past: Past(readsElements: provider.listsShapeData))
    }

    func keepItems(of reading: inout Reading) throws(PollError) {
        guard let keep = options.keep else { return }
        var data = reading.data
        // In XML, what `select` finds only once is a list of one.
        let isLoneElement = provider.listsShapeData && options[DocumentOptions.self].select != nil
        if isLoneElement, data.kind != .array, data["items"]?.kind != .array { data = [data] }
        let list = data.kind == .array ? data : data["items"]
        guard let list, list.kind == .array else {
            return reading.warnings.append("keep: the data is no list, and has no list called items; `select` one")
        }
        let outcome: Documents.Expression.Outcome<[JSON]>
        do {
            outcome = try keep.items(of: list, in: data, context: contextWithoutPast)
        } catch {
            throw PollError(.limit, "keep: \(error.message)")
        }
        let kept = JSON(array: outcome.value)
        reading.data = data.members.map { JSON(members: $0.map { $0.name == "items" ? ($0.name, kept) : $0 }) } ?? kept
        reading.warnings += outcome.warnings.map { "keep: \($0)" }
    }

    func addValues(to reading: inout Reading, context: Documents.Expression.Context) throws(PollError) {
        guard let values = options.values else { return }
        if !values.recalls.isEmpty { reading.beforeValues = (reading.data, reading.warnings) }
        let result = try values.adding(to: reading.data, alone: keepsOnlyValues, context: context)
        reading.data = result.data
        reading.warnings += result.warnings
    }

    /// A reply is first read as if the feed had no past. This gives it the values that use `past`.
    package func recalling(_ past: Past, in reading: Reading, at now: Timestamp) throws(PollError) -> Reading {
        guard let before = reading.beforeValues else { return reading }
        var reading = reading
        reading.data = before.data
        reading.warnings = before.warnings
        try addValues(to: &reading, context: Documents.Expression.Context(past: past, now: now))
        reading.data = try reading.data.dropping(options.ignore)
        return reading
    }

    /// Whether the stored data holds all that the value is made of, so that it can be worked out again.
    package func canRecompute(_ name: String) -> Bool {
        guard let value = options.values?.all.first(where: { $0.name == name }) else { return false }
        return !keepsOnlyValues && options.ignore.isEmpty && !value.expression.rootMembers.contains(name)
    }

    /// Stored data as it would be with the edits that only need what it holds.
    package func reshaping(_ stored: JSON, by edits: Reshaping, context: Documents.Expression.Context)
        throws(PollError) -> Reading
    {
        var reading = Reading(data: provider.listsShapeData ? try stored.wrapping(options.lists) : stored)
        if let members = stored.members, members.contains(where: { edits.isFormerValue($0.name) }) {
            reading.data = JSON(members: (reading.data.members ?? []).filter { !edits.isFormerValue($0.name) })
        }
        if edits.appliesKeep { try keepItems(of: &reading) }
        if let values = options.values {
            let result = try values.adding(to: reading.data, alone: keepsOnlyValues, context: context) { name in
                edits.storedValues.contains(name) && !canRecompute(name) ? stored[name] : nil
            }
            reading.data = result.data
            reading.warnings += result.warnings
        }
        reading.data = try reading.data.dropping(edits.pathsToIgnore)
        return reading
    }
}

/// What is left to do to stored data, for it to be what an edited config would have got.
package struct Reshaping {
    package var appliesKeep = false
    /// The values whose stored results still hold.
    package var storedValues: Set<String> = []
    /// Whether a member is a value that the config no longer has.
    package var isFormerValue: (String) -> Bool = { _ in false }
    package var pathsToIgnore: [JSONPath] = []

    package init() {}
}
