import CJSONIndex

/// What one quick pass over JSON text tells of the work in it. The text need not be valid.
package struct TextSurvey {
    /// About how many values it holds. Commas and brackets in strings count too.
    package let values: Int
    /// The zeros that exponents of 100 or more stand for, which arithmetic and paths have to spell out.
    package let zeros: Int

    package init(of text: [UInt8]) {
        self.init(json_survey(text, text.count))
    }

    package init(of document: JSON) {
        self.init(document.withBytes { json_survey($0.baseAddress, $0.count) })
    }

    private init(_ found: JSONSurvey) {
        values = found.values
        zeros = found.zeros
    }
}
