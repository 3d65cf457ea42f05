import Documents
import Feeds
import Timekeeping

// A recipe's keys are `provider`, those of the provider's kind, and those of `FeedOptions`.
extension Recipe {
    static let providerKey = KeyList<(any Provider)?>([
        Key("provider", \.self, .provider, required: true, edit: .startsAfresh, help: providersByKind)
    ])

    /// The keys of every kind, each with the providers that act on it.
    static let kindReference: [KeyReference] = {
        var keys: [KeyReference] = []
        for key in Providers.kindsWithKeys.flatMap({ $0.reference }) {
            // Some keys mean the same in several kinds.
            if let same = keys.firstIndex(where: { $0.name == key.name && $0.help == key.help }) {
                keys[same].onlyFor?.append(contentsOf: key.onlyFor ?? [])
            } else {
                keys.append(key)
            }
        }
        return keys
    }()

    static var keyNames: [String] {
        providerKey.names + kindReference.map(\.name) + FeedOptions.keys(for: nil).names
    }

    /// The providers that act on a key of their kind.
    static func providers(withKey name: String) -> [String] {
        kindReference.filter { $0.name == name }.flatMap { $0.onlyFor ?? [] }
    }

    private static var providersByKind: String {
        let sentences = Providers.oneOfEach(\.kind.rawValue).map(\.kind.rawValue).map { kind in
            let title = kind == FeedKind.any.rawValue ? "any other document" : kind
            return "For \(title), \(Providers.names { $0.kind.rawValue == kind }.asChoices)"
        }
        return sentences.joined(separator: ". ")
    }

    var written: [Written.Member] {
        let ofKind = (options.ofKind as? any KindKeys)?.written ?? []
        var members = Self.providerKey.written(provider)
        members += ofKind.filter { !provider.unusedKeys.contains($0.name) }
        members += FeedOptions.keys(for: provider).written(options)
        return members
    }

    var digestParts: [StoredDigest.Part] {
        var parts = Self.providerKey.digestParts(of: provider)
        parts += (options.ofKind as? any KindKeys)?.digestParts ?? []
        parts += FeedOptions.keys(for: provider).digestParts(of: options)
        return parts
    }
}

/// A recipe, with its share of its feeds' fingerprints worked out once.
struct FingerprintedRecipe {
    let recipe: Recipe
    let fingerprint: Digest

    init(_ recipe: Recipe) {
        self.recipe = recipe
        // These come from other tables than the feed's own.
        let inherited = [recipe.options.retention.brief] + recipe.options.watchedPaths
        fingerprint = Digest(of: Written.lines(recipe.written, showing: .secrets) + inherited.joined(separator: "\n"))
    }
}

extension ValueType where Value == any Provider {
    private static let names = Providers.all.map { $0.name }

    fileprivate static var provider: Self {
        Self(
            read: { setting in setting.choice(of: names).flatMap(names.firstIndex).map { Providers.all[$0] } },
            write: { .text($0.name) })
    }
}

extension Providers {
    static func names(where isWanted: (any Provider) -> Bool) -> [String] {
        all.filter(isWanted).map { $0.name }
    }

    fileprivate static func oneOfEach<Trait: Hashable>(_ trait: (any Provider) -> Trait) -> [any Provider] {
        var seen: Set<Trait> = []
        return all.filter { seen.insert(trait($0)).inserted }
    }

    static let kindsWithKeys = oneOfEach { ObjectIdentifier(type(of: $0.defaultOptions)) }.compactMap { $0.kindKeys }
}

extension Provider {
    /// Nil if its kind has no keys.
    var kindKeys: (any KindKeys.Type)? { Options.self as? any KindKeys.Type }
}
