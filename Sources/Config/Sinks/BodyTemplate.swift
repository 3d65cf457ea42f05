import Documents
import Platform

/// A template of a request's body, whose values are escaped so that none can add to its structure.
package struct BodyTemplate: Sendable {
    private enum Syntax { case json, form, markup, plain }

    package let template: Template
    private let syntax: Syntax

    init(_ template: Template, mediaType: String) {
        self.template = template
        let name = String(mediaType.lowercased().prefix { $0 != ";" })
        if name.includes("json") {
            syntax = .json
        } else if name.includes("x-www-form-urlencoded") {
            syntax = .form
        } else {
            syntax = name.includes("xml") || name.includes("html") ? .markup : .plain
        }
    }

    package func text(for scope: JSON) -> String {
        switch syntax {
        case .json: json(for: scope)
        case .form: text(for: scope) { $0.percentEncoded }
        case .markup: text(for: scope, escaping: \.escapedForMarkup)
        case .plain: text(for: scope) { $0 }
        }
    }

    /// Why no event could give a valid body.
    var mistake: String? {
        guard syntax == .json else { return nil }
        do {
            _ = try JSON(parsing: json(for: .null))
            return nil
        } catch {
            return "it would not be JSON (\(error.message)). Write braces as {{ and }}, or set another Content-Type"
        }
    }

    private func text(for scope: JSON, escaping escape: (String) -> String) -> String {
        let texts = template.pieces(for: scope).map { piece in
            switch piece {
            case .text(let text): text
            case .value(let value): escape(Self.lines(of: value))
            }
        }
        return texts.joined()
    }

    /// Between quotes a value is text. Anywhere else it is a whole JSON value, and null if it is absent.
    private func json(for scope: JSON) -> String {
        var output = ""
        var isInString = false
        var isEscaped = false
        for piece in template.pieces(for: scope) {
            switch piece {
            case .text(let text):
                for scalar in text.unicodeScalars {
                    // A template turns \n into a line break, which a JSON string must spell out again.
                    output += isInString && scalar < " " ? Self.insideString(String(scalar)) : String(scalar)
                    if scalar == "\"", !isEscaped { isInString.toggle() }
                    isEscaped = scalar == "\\" && !isEscaped
                }
            case .value(let value):
                // A backslash left open would undo the escape that a value starts with.
                if isEscaped { output += "\\" }
                isEscaped = false
                output += isInString ? Self.insideString(Self.lines(of: value)) : (value ?? .null).description
            }
        }
        return output
    }

    private static func insideString(_ text: String) -> String {
        String(decoding: JSON(text).bytes.dropFirst().dropLast(), as: UTF8.self)
    }

    /// Keeps the line breaks of a message, and no other control character.
    private static func lines(of value: JSON?) -> String {
        let lines = (value?.cellText ?? "").unicodeScalars.split(separator: "\n", omittingEmptySubsequences: false)
        return lines.map { String($0).printable }.joined(separator: "\n")
    }
}

extension String {
    /// As text in HTML or XML, or as an attribute's value.
    package var escapedForMarkup: String {
        let entities: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;", "\"": "&quot;", "'": "&#39;"]
        return unicodeScalars.map { entities[$0] ?? String($0) }.joined()
    }
}
