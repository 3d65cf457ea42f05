extension String {
    /// The text with each character of `replacements` replaced.
    func escaping(_ replacements: [Unicode.Scalar: String]) -> String {
        unicodeScalars.map { replacements[$0] ?? String($0) }.joined()
    }

    /// The text as one word for sh, bash or zsh, in which nothing is expanded.
    var quotedForShell: String { "'" + escaping(["'": #"'\''"#]) + "'" }
}
