/// A part of a feed's data as the user names it: a pointer (`/rates/USD`) or a JSONPath (`rates.USD`).
package struct DataPath: Sendable {
    private enum Form {
        case pointer(Pointer)
        case query(JSONPath)
    }

    package let text: String
    private let form: Form

    package init(_ text: String) throws(InputError) {
        self.text = text
        if text.isEmpty || text.hasPrefix("/") {
            guard let pointer = Pointer(text) else {
                throw InputError("\"\(text)\" is not a pointer: write ~ as ~0, and a / in a name as ~1")
            }
            form = .pointer(pointer)
        } else {
            do { form = .query(try JSONPath(relaxed: text == "." ? "$" : text)) } catch {
                throw InputError("\"\(text)\" is not a path: \(error)")
            }
        }
    }

    /// Whether it names one value at most.
    package var isSingular: Bool {
        if case .query(let query) = form { query.isSingular } else { true }
    }

    /// The member that it starts at. Nil if it starts at no single one, as `$..name` does.
    package var firstStep: String? { plainSteps.first }

    /// The value it names, or a list of all that it matches.
    package func find(in data: JSON) throws(InputError) -> JSON? {
        switch form {
        case .pointer(let pointer): return pointer.resolve(in: data)
        case .query(let query):
            let matches: [JSON]
            do { matches = try query.values(in: data) } catch { throw InputError("\(text): \(error.message)") }
            if query.isSingular { return matches.first }
            return matches.isEmpty && firstMissingStep(in: data) != nil ? nil : JSON(array: matches)
        }
    }

    /// As `find`, but an absent value is an error that suggests the nearest path.
    package func value(in data: JSON) throws(InputError) -> JSON {
        guard let value = try find(in: data) else { throw absence(in: data) }
        return value
    }

    /// Says that the path leads nowhere in `data`, and what was probably meant.
    package func absence(in data: JSON) -> InputError {
        let complaint = "there is no \"\(text)\""
        guard let (step, parent) = firstMissingStep(in: data) else { return InputError(complaint) }
        if let items = parent.elements {
            return InputError("\(complaint): the list has \(counted(items.count, "item"))")
        }
        guard let names = parent.members?.map(\.name) else {
            return InputError("\(complaint): the value before \"\(step)\" has no parts")
        }
        // `USD` for `rates.USD` is as likely a slip as a misspelling.
        let deeper = data.leaves().first { $0.name.folded.hasSuffix("." + step.folded) }
        if let deeper, !names.contains(where: { $0.folded == step.folded }) {
            return InputError("\(complaint); did you mean \"\(isPointer ? deeper.pointer : deeper.name)\"?")
        }
        return InputError(complaint + step.suggestion(among: names))
    }

    private var isPointer: Bool {
        if case .pointer = form { true } else { false }
    }

    /// The names and indices that the path starts with, up to anything that is more than one of those.
    private var plainSteps: [String] {
        if case .pointer(let pointer) = form { return pointer.tokens }
        guard !text.includes("..") else { return [] }
        let plain = text.prefix { !"*?,:\\ ".contains($0) }
        let steps = plain.drop { $0 == "$" }.split { ".[]'\"".contains($0) }.map(String.init)
        let endsInsideStep = plain.count < text.count && !".[".contains(plain.last ?? ".")
        return endsInsideStep ? steps.dropLast() : steps
    }

    private func firstMissingStep(in data: JSON) -> (step: String, parent: JSON)? {
        var parent = data
        for step in plainSteps {
            let child = Pointer("/" + Pointer.escape(member: step))?.resolve(in: parent)
            let fromEnd = Int(step).flatMap { $0 < 0 ? parent[(parent.elements?.count ?? 0) + $0] : nil }
            guard let next = child ?? fromEnd else { return (step, parent) }
            parent = next
        }
        return nil
    }
}
