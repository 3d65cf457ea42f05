/// A CSS selector, which may end in `@NAME` to take an attribute of each match in place of its text.
package struct CSSSelector: Sendable, CustomStringConvertible {
    /// How an element stands to the one that the step before matches.
    enum Relation: Sendable { case descendant, child, next, later }

    struct Step: Sendable {
        let relation: Relation
        let tests: [Test]
    }

    /// Steps from the outside in, such as `ul > li.new a`. The first one's relation means nothing.
    typealias Chain = [Step]

    /// Indirect, so that a test is one word, and cheap to hand to each element.
    indirect enum Test: Sendable {
        case name(String)
        case attribute(String, Comparison?)
        /// Its place among its siblings is `step × n + offset`, for some `n` from 0.
        case place(step: Int, offset: Int, fromEnd: Bool, ofType: Bool)
        case any([Chain])
        case not([Chain])
        /// Each chain begins with `.anchor`.
        case has([Chain])
        case contains(String)
        case empty
        case root
        /// The element that is searched in.
        case scope
        /// The element that a `:has()` is about.
        case anchor
    }

    struct Comparison: Sendable {
        enum Kind: Sendable { case equal, word, language, prefix, suffix, part }

        let kind: Kind
        let value: [UInt8]
        var ignoresCase = false
    }

    /// Why a text is not a selector that can be used.
    package struct Mistake: Error, CustomStringConvertible {
        package let description: String
    }

    /// As it was written.
    package let description: String
    package let attribute: String?
    let chains: [Chain]

    package init(_ text: String) throws(Mistake) {
        var parser = CSSParser(text)
        description = text
        (chains, attribute) = try parser.parse()
    }

    /// Whether it names a class, an id, an attribute or a text. If it names only tags, almost any page may match it.
    package var isSpecific: Bool { chains.allSatisfy(Self.isSpecific) }

    private static func isSpecific(_ chain: Chain) -> Bool {
        chain.flatMap(\.tests).contains { test in
            switch test {
            case .attribute, .contains: true
            case .any(let chains), .has(let chains): chains.allSatisfy(isSpecific)
            default: false
            }
        }
    }
}
