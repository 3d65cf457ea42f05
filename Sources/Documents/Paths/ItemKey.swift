import CXXHash

/// What identifies the items of a list: one value of each item, or several together.
package struct ItemKey: Hashable, Sendable {
    /// One value of an item: the member of that name, else the value at that path, or for `@` the item itself.
    package struct Part: Hashable, Sendable {
        /// As a config or a pointer spells it.
        package let name: String
        /// The way to the value if the item has no member of that name. Nil if the name is no path to one value.
        fileprivate let steps: [Step]?

        package init(_ name: String) {
            self.name = name
            let startsAtItem = name == "@" || name.hasPrefix("@.") || name.hasPrefix("@[")
            let path = try? JSONPath(relaxed: startsAtItem ? "$" + name.dropFirst() : name)
            let steps = path?.steps
            // "$" and "." are paths to the item too, but only "@" stands for it.
            self.steps = steps?.isEmpty == true && name != "@" ? nil : steps
        }

        /// The part that these member names lead to.
        package init(members: [String]) {
            if members.count == 1, members[0].isPlainKeyName {
                name = members[0]
            } else {
                name = JSONPath.spelling(of: members)
            }
            steps = members.map(Step.member)
        }

        package func value(in item: JSON) -> JSON? {
            if let member = item[name] { return member }
            guard let steps else { return nil }
            var current = item
            for step in steps {
                guard let next = current.child(at: step) else { return nil }
                current = next
            }
            return current
        }

        /// Whether looking for a member of its name is all there is to do.
        fileprivate var isMemberOnly: Bool { steps == nil || steps == [.member(name)] }
    }

    /// The key of a list whose items all have it, unless a rule names another.
    package static let id = ItemKey(parts: [Part(members: ["id"])])

    package let parts: [Part]

    package init(parts: [Part]) {
        self.parts = parts
    }

    package init(_ names: [String]) {
        parts = names.map(Part.init)
    }

    package var names: [String] { parts.map(\.name) }

    /// Whether it is `@`, which makes the list a set.
    package var isWholeItem: Bool { parts.count == 1 && parts[0].name == "@" }

    /// The item's value for each part. Nil unless each is a string, number or boolean.
    package func values(in item: JSON) -> [JSON]? {
        var values: [JSON] = []
        for part in parts {
            guard let value = part.value(in: item), value.canIdentify else { return nil }
            values.append(value)
        }
        return values
    }

    /// The pointer segment that names the item, if it has this key. `occurrence` counts from 1.
    package func segment(for item: JSON, occurrence: Int = 1) -> String? {
        values(in: item).map { Pointer.segment(names: names, values: $0, occurrence: occurrence) }
    }

    /// For each of those items, a hash of its key if it has one.
    ///
    /// Keys that a pointer spells alike, such as 1, 1.0 and "1", hash alike. Never store one: it differs by run.
    package func hashes(of items: JSON.Items, at positions: Range<Int>) -> [UInt64?] {
        if parts.count == 1, parts[0].isMemberOnly { return items.keyHashes(parts[0].name, of: positions) }
        return positions.map { hash(of: items[$0]) }
    }

    private func hash(of item: JSON) -> UInt64? {
        var hash = JSON.hashSeed
        for part in parts {
            guard let value = part.value(in: item), value.canIdentify else { return nil }
            // Digits alone are in their shortest form already.
            let isPlain =
                value.kind != .number || (value.byteCount <= 100 && value.withBytes { $0.allSatisfy(\.isDigit) })
            let plain = isPlain ? value : (value.number.map { JSON($0) } ?? value)
            hash = plain.withBytes { bytes in
                let text = plain.kind == .string ? bytes.unquoted : bytes
                return XXH3_64bits_withSeed(text.baseAddress, text.count, hash)
            }
        }
        return hash
    }
}

extension JSON {
    /// Whether it is a string, a number or a boolean.
    package var canIdentify: Bool {
        switch kind {
        case .string, .number, .bool: true
        case .null, .array, .object: false
        }
    }

    /// A name made of digits also picks that item of a list, and a negative index counts from the end.
    fileprivate func child(at step: Step) -> JSON? {
        switch step {
        case .member(let name): kind == .array ? Int(name).flatMap { self[$0] } : self[name]
        case .index(let index): self[index < 0 ? items.count + index : index]
        }
    }
}

extension String {
    /// Whether a config can give it as it is. A path, with its escapes, can spell any other name.
    fileprivate var isPlainKeyName: Bool {
        !isEmpty && utf8.first != .space && utf8.last != .space && utf8.allSatisfy { (0x20..<0x7F).contains($0) }
    }
}
