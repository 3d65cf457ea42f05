import Documents

/// What a piece of work may take, in time and in memory, as the size of an ordinary document that takes as much.
package struct Cost: Sendable {
    /// Work waits only for other work of its own size.
    package enum Size: Comparable, Sendable {
        /// Over in a few milliseconds, so the event loop does it.
        case small
        case medium
        case large
    }

    package static let largestSmall = 256 << 10
    package static let largestMedium = 1 << 20

    package let bytes: Int

    package init(bytes: Int) { self.bytes = bytes }

    /// At least so much that the event loop does not do it.
    package var offTheLoop: Cost { Cost(bytes: max(bytes, Self.largestSmall + 1)) }

    package var size: Size {
        if bytes <= Self.largestSmall { return .small }
        return bytes <= Self.largestMedium ? .medium : .large
    }
}

/// Estimates what a recipe's work will cost, from a quick look at the text.
package struct CostModel: Sendable {
    /// A value takes about as long to shape or compare as this many bytes of long text.
    private static let bytesPerValue = 32
    /// XML is read into a tree.
    private static let xmlFactor = 4

    private let readsXML: Bool
    private let readingEffort: PathEffort
    private let comparingEffort: PathEffort
    private let judgingEffort: PathEffort

    /// `otherPaths` are those that are looked up in each reply, such as a cursor's.
    package init(provider: any Provider, options: FeedOptions, otherPaths: [JSONPath] = []) {
        let document = options[DocumentOptions.self]
        var readingPaths = otherPaths + options.require + options.ignore
        if let select = document.select { readingPaths.append(select) }
        readingPaths += document.fields?.map(\.path) ?? []
        let comparingPaths = options.lists.map(\.path) + options.rules.map(\.path)
        // Every other kind goes through the reply's items, to give them its own shape.
        let shapingEffort: PathEffort = provider.kind == .any ? .lookup : .scan

        readsXML = provider.mayReadXML
        let expressions = [options.keep].compactMap { $0 } + (options.values?.all.map(\.expression) ?? [])
        readingEffort = (readingPaths.map(\.effort) + expressions.map(\.effort)).reduce(shapingEffort, max)
        judgingEffort = (options.alerts.flatMap(\.conditions) + expressions).map(\.effort).reduce(.lookup, max)
        comparingEffort = comparingPaths.map(\.effort).reduce(.scan, max)
    }

    package func reading(_ body: [UInt8]) -> Cost {
        // Entities and defaults can make much of very little, and only the parser can tell whether there are any.
        if readsXML { return Self.offTheLoop(Self.xmlFactor * body.count) }
        if readingEffort == .lookup || body.count > Cost.largestMedium { return Cost(bytes: body.count) }
        return Self.cost(of: body.count, holding: [TextSurvey(of: body)], with: readingEffort)
    }

    /// Of reading pages that have `bytes` in all, and joining them.
    package func joining(bytes: Int) -> Cost {
        Self.offTheLoop(readsXML ? Self.xmlFactor * bytes : bytes)
    }

    /// `documents` are the new data, the old, and what is remembered of it.
    package func comparing(_ documents: [JSON?]) -> Cost {
        let bytes = documents.reduce(0) { $0 + ($1?.byteCount ?? 0) }
        guard bytes <= Cost.largestMedium else { return Cost(bytes: bytes) }
        let surveys = documents.compactMap { $0.map(TextSurvey.init) }
        return Self.cost(of: bytes, holding: surveys, with: comparingEffort)
    }

    /// Of finding what a feed's alerts make of its data.
    package func judging(_ data: JSON?) -> Cost {
        guard let data, judgingEffort > .lookup, data.byteCount <= Cost.largestMedium else {
            return Cost(bytes: data?.byteCount ?? 0)
        }
        return Self.cost(of: data.byteCount, holding: [TextSurvey(of: data)], with: judgingEffort)
    }

    private static func cost(of bytes: Int, holding surveys: [TextSurvey], with effort: PathEffort) -> Cost {
        let values = surveys.reduce(0) { $0 + $1.values }
        let zeros = surveys.reduce(0) { $0 + $1.zeros }
        let passes = effort >= .search ? 2 : 1
        let total = max(bytes, passes * values * bytesPerValue) + zeros
        return effort == .unbounded ? offTheLoop(total) : Cost(bytes: total)
    }

    private static func offTheLoop(_ bytes: Int) -> Cost {
        Cost(bytes: bytes).offTheLoop
    }
}

extension Provider {
    fileprivate var mayReadXML: Bool { Body.self != JSON.self }
}
