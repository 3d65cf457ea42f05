import Config
import Documents

extension Invocation {
    /// No feed's name has a slash.
    var namesURL: Bool { operands.first?.contains("/") == true }

    /// Prints the table that `add` would write for the URL, and the data.
    func tryURL(isVerbose: Bool) throws {
        let finding = try Finding.find(for: self, in: Configuration(), isVerbose: isVerbose)
        let feed = finding.feed
        let console = Console()
        finding.reading.warnings.forEach(Console.warn)
        if has(.json) {
            let members: KeyValuePairs<String, JSON?> = [
                "name": JSON(feed.name), "provider": JSON(feed.provider), "table": JSON(feed.table),
                "data": finding.reading.data,
            ]
            console.print(JSON(object: members))
        } else {
            console.print(text: feed.table + "\n")
            console.print(finding.reading.data)
        }
        if let file = feed.secretFile {
            Console.note(
                "the URL may hold a secret, so `pollerd add` would put it in \(file), which others cannot read")
        }
    }
}
