import Documents

/// The options of a feed whose data is taken from a web page by CSS selectors.
package struct PageOptions: KindOptions {
    package static let kind = FeedKind.any

    package var css: CSSSelector?
    package var fields: [(name: String, selector: CSSSelector)]?

    package init() {}

    package var reporting: Reporting { Reporting(wording: PlainWording()) }

    /// Whether another page than the one that was meant would fail by not matching.
    var isSpecific: Bool {
        css?.isSpecific ?? fields?.contains(where: \.selector.isSpecific) ?? false
    }
}
