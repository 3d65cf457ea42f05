import Documents

/// The keys of a feed that say what to ask its provider for, what to keep and what to report.
package struct FeedOptions: Sendable {
    /// The options of the provider's kind. Nil stands for their defaults.
    package var ofKind: (any KindOptions)?

    package var charset: String?
    package var csv = CSVHints()
    package var require: [JSONPath] = []
    package var keep: Documents.Expression?
    package var values: ComputedValues?
    package var ignore: [JSONPath] = []
    package var lists: [ListRule] = []
    package var rules: [Rule] = []
    package var confirm = 1
    package var alerts: [Alert] = []
    /// Whether the server sends only what is new, so that every item is an addition.
    package var delta = false
    /// How long a window remembers an item that left it.
    package var retention = Duration.seconds(90 * 86_400)
    /// The JSON Pointers that sinks pick changes by. A list stays a sequence if one names an item by its index.
    package var watchedPaths: [String] = []

    package init() {}

    /// `ofKind` as its own type.
    package subscript<Options: KindOptions>(kind: Options.Type) -> Options {
        get { ofKind as? Options ?? Options() }
        set { ofKind = newValue }
    }
}
