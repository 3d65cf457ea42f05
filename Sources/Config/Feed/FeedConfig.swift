import Documents
import Feeds

/// One feed of the config. The properties of its `FeedTiming` and `FeedDetails` read as its own.
///
/// There may be 100,000, so feeds with the same recipe, timing or details share them.
@dynamicMemberLookup @usableFromInline
package final class FeedConfig: Sendable {
    package let name: String
    package let url: Secret?
    private let sharedRecipe: Shared<FingerprintedRecipe>
    @usableFromInline let timing: Shared<FeedTiming>
    @usableFromInline let details: Shared<FeedDetails>

    /// Changes when the feed fetches or selects something else, so that its stored data no longer compares.
    package let identity: Digest
    /// Changes when the same data might be reported differently.
    package let rulesDigest: Digest

    init(
        name: String, url: Secret?, recipe: Shared<FingerprintedRecipe>, timing: Shared<FeedTiming>,
        details: Shared<FeedDetails>, digestParts: [StoredDigest.Part]
    ) {
        self.name = name
        self.url = url
        sharedRecipe = recipe
        self.timing = timing
        self.details = details
        identity = StoredDigest.identity.make(from: digestParts)
        rulesDigest = StoredDigest.rules.make(from: digestParts)
    }

    package var recipe: Recipe { sharedRecipe.value.recipe }

    // Inlined, so that the compiler turns each key path into a plain load. A poll reads a dozen.
    @inlinable @inline(__always)
    package subscript<Value>(dynamicMember property: KeyPath<FeedTiming, Value>) -> Value {
        timing.value[keyPath: property]
    }

    @inlinable @inline(__always)
    package subscript<Value>(dynamicMember property: KeyPath<FeedDetails, Value>) -> Value {
        details.value[keyPath: property]
    }

    /// Changes with any setting or secret, which tells a reload whether the feed is the same. Never store it.
    package var fingerprint: Digest {
        let inherited = sharedRecipe.value.fingerprint.description + (details.value.commandFolder ?? "")
        return Digest(of: Written.lines(writtenBesideRecipe, showing: .secrets) + inherited)
    }

    package var dataMarks: DataMarks {
        var parts = Self.urlKey.digestParts(of: url)
        parts += recipe.digestParts
        parts += FeedTiming.keys.digestParts(of: timing.value)
        parts += details.value.digestParts
        return DataMarks(parts)
    }

    var written: [Written.Member] {
        let idleKeys = details.value.origin.idleKeys
        return (recipe.written + writtenBesideRecipe).filter { !idleKeys.contains($0.name) }
    }

    private var writtenBesideRecipe: [Written.Member] {
        var members = Self.urlKey.written(url)
        members += FeedDetails.originKeys.written(details.value)
        members += FeedDetails.serviceKeys.written(details.value)
        members += FeedTiming.keys.written(timing.value)
        members += FeedDetails.requestKeys.written(details.value)
        members += FeedDetails.healthKeys.written(details.value)
        return members
    }
}

extension FeedConfig {
    /// Apart from the details, since it is what alike feeds differ in. Only a feed's own is printed: a provider's may
    /// depend on other keys, and giving it as `url` would freeze it.
    static let urlKey = KeyList<Secret?>([
        Key(
            "url", \.self, .datedURL, default: "The provider's",
            edit: .startsAfresh { url in
                let spelling = url.isReference ? "" : storedSpelling(ofURL: url.reveal())
                return [DigestField(url.isTemplate ? "template" : "url", spelling)]
            },
            help: """
                Required for \(Providers.names { $0.defaultURL == nil && !($0 is DerivedFeed) }.asCode), unless there is a `command` or a `file`. For other providers it replaces the \
                endpoint, and they add their own parameters to it
                """)
    ])

    /// Every key of a feed.
    static let reference: [KeyReference] = [
        Recipe.providerKey.reference.listed(under: .provider),
        [ForEach.reference].listed(under: .provider),
        urlKey.reference.listed(under: .request),
        FeedDetails.originKeys.reference.listed(under: .request),
        FeedTiming.keys.reference.listed(under: .schedule),
        FeedDetails.requestKeys.reference.listed(under: .request),
        FeedDetails.healthKeys.reference.listed(under: .health),
        Recipe.kindReference.listed(under: .provider),
        FeedDetails.serviceKeys.reference.listed(under: .provider),
        FeedOptions.keys(for: nil).reference.listed(under: .report),
    ].flatMap { $0 }
}

/// One copy of a value for many feeds.
@usableFromInline
final class Shared<Value: Sendable>: Sendable {
    @usableFromInline let value: Value

    init(_ value: Value) {
        self.value = value
    }
}
