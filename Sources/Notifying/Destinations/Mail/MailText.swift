import Config
import Documents
import Timekeeping

/// A letter as a MIME message, in text and in HTML.
struct MailText {
    private static let longestSubject = 200
    private static let longestLine = 76
    /// Quoted-printable text cannot hold `=_`, so no part can hold this.
    private static let boundary = "=_pollerd"

    let letter: Letter
    let from: Mailbox
    let to: [Mailbox]
    /// Tells this sink's letters from those of every other, on any machine.
    let series: String

    var bytes: [UInt8] {
        let parts = part("text/plain", plainText) + part("text/html", html)
        let lines = headers + [""] + parts + ["--\(Self.boundary)--", ""]
        return Array(lines.joined(separator: "\r\n").utf8)
    }

    /// As a reader of plain text shows it.
    var preview: String {
        let recipients = to.map(\.address).joined(separator: ", ")
        return "From: \(from.address)\nTo: \(recipients)\nSubject: \(subject)\n\n\(plainText)"
    }

    private var message: Message { letter.message }

    private var subject: String { message.subject.shortened(to: Self.longestSubject) }

    private var headers: [String] {
        let urgency = message.tone == .alert ? ["Importance: high", "X-Priority: 1"] : []
        return [
            "Date: \(date)",
            "From: \(Self.written(from))",
            "To: \(to.map(Self.written).joined(separator: ",\r\n "))",
            "Subject: \(subject.asHeaderText(separator: "\r\n "))",
            "Message-ID: <\(letter.id).\(series)@\(from.domain)>",
            // Keeps away-from-office replies from coming back.
            "Auto-Submitted: auto-generated",
            "MIME-Version: 1.0",
            "Content-Type: multipart/alternative; boundary=\"\(Self.boundary)\"",
        ] + urgency
    }

    private var date: String {
        let civil = Zone.utc.civil(letter.time)
        let clock = [civil.hour, civil.minute, civil.second].map(\.twoDigits).joined(separator: ":")
        return "\(civil.weekdayName), \(civil.day) \(civil.monthName) \(civil.year) \(clock) +0000"
    }

    private var plainText: String {
        message.plainText + (message.separateLink.map { "\n\n" + $0.text } ?? "")
    }

    private var html: String {
        let layout = Layout(limit: .max, separator: "<br>\n") { line in
            let lines = line.text.escapedForMarkup.split(separator: "\n", omittingEmptySubsequences: false)
            let text = lines.joined(separator: "<br>\n")
            return line.link.map { Self.anchor(text, to: $0) } ?? text
        }
        var blocks = ["<h3>\(message.title.escapedForMarkup)</h3>", "<p>\(layout.text(of: message))</p>"]
        if let picture = message.picture {
            blocks.append("<p><img src=\"\(picture.text.escapedForMarkup)\" alt=\"\" style=\"max-width: 300px\"></p>")
        }
        if let link = message.separateLink {
            blocks.append("<p>\(Self.anchor(link.text.escapedForMarkup, to: link))</p>")
        }
        return "<!DOCTYPE html>\n<html><body>\n\(blocks.joined(separator: "\n"))\n</body></html>"
    }

    private static func anchor(_ html: String, to link: Link) -> String {
        "<a href=\"\(link.text.escapedForMarkup)\">\(html)</a>"
    }

    private func part(_ mediaType: String, _ text: String) -> [String] {
        let head = [
            "--\(Self.boundary)", "Content-Type: \(mediaType); charset=utf-8",
            "Content-Transfer-Encoding: quoted-printable", "",
        ]
        let lines = text.utf8.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
        return head + lines.flatMap { Self.quotedPrintable(Array($0)) } + [""]
    }

    /// One line of text as the short ASCII lines of RFC 2045. None starts with a dot, which could end the mail.
    private static func quotedPrintable(_ bytes: [UInt8]) -> [String] {
        var lines: [String] = []
        var line = ""
        for (index, byte) in bytes.enumerated() {
            // Room for an escape, and for the sign that the line goes on.
            if line.utf8.count + 4 > longestLine {
                lines.append(line + "=")
                line = ""
            }
            let isLastSpace = byte == UInt8(ascii: " ") && index == bytes.count - 1
            let isFirstDot = byte == UInt8(ascii: ".") && line.isEmpty
            let isPlain = (0x20..<0x7F).contains(byte) && byte != UInt8(ascii: "=") && !isLastSpace && !isFirstDot
            let escape = (byte < 0x10 ? "=0" : "=") + String(byte, radix: 16, uppercase: true)
            line += isPlain ? String(Unicode.Scalar(byte)) : escape
        }
        return lines + [line]
    }

    private static func written(_ mailbox: Mailbox) -> String {
        guard let name = mailbox.name else { return mailbox.address }
        let canBeQuoted = name.isPlainHeaderText && !name.contains("\\")
        let shown = canBeQuoted ? "\"\(name)\"" : name.encodedWords.joined(separator: "\r\n ")
        return "\(shown) <\(mailbox.address)>"
    }
}
