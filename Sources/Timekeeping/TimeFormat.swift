import Glibc

/// A way to write a time, in `strftime`'s notation. Names of days and months are English.
struct TimeFormat: Sendable {
    private enum Piece {
        case text(String)
        /// One that the C library writes, with its `%`.
        case directive(String)
        case secondsSince1970
        case offsetWithColon
    }

    static let rfc3339 = TimeFormat(pieces: [.directive("%FT%T"), .offsetWithColon])

    /// Those of the C library that need neither a locale nor the process's own zone.
    private static let letters = "aAbBdeFGHIjmMpRSTuVwyYz"

    private var pieces: [Piece] = []

    func text(of time: Timestamp, in zone: Zone) -> String {
        var clock = time_t(zone.civil(time).secondsSince1970)
        var fields = tm()
        gmtime_r(&clock, &fields)
        fields.tm_gmtoff = clock - Int(time.seconds)
        return pieces.map { piece in
            switch piece {
            case .text(let text): return text
            case .directive(let directive): return Self.write(directive, of: fields)
            case .secondsSince1970: return String(time.seconds)
            case .offsetWithColon:
                let offset = Self.write("%z", of: fields)
                return "\(offset.prefix(3)):\(offset.suffix(2))"
            }
        }.joined()
    }

    private static func write(_ directive: String, of fields: tm) -> String {
        var fields = fields
        var buffer = [CChar](repeating: 0, count: 64)
        let length = strftime(&buffer, 64, directive, &fields)
        return String(decoding: buffer[..<Int(length)].map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
    }
}

extension TimeFormat {
    init(parsing text: Substring) throws(TimeError) {
        guard text.contains("%") else {
            throw TimeError("a date's format is written with % and a letter for each part, as in {now:%Y-%m-%d}")
        }
        var rest = text
        while let percent = rest.firstIndex(of: "%") {
            pieces.append(.text(String(rest[..<percent])))
            rest = rest[percent...].dropFirst()
            let hasFlag = rest.first == "-" || rest.first == ":"
            let name = String(rest.prefix(hasFlag ? 2 : 1))
            pieces.append(try Self.piece(named: name))
            rest = rest.dropFirst(name.count)
        }
        pieces.append(.text(String(rest)))
    }

    /// `name` is what follows the `%`.
    private static func piece(named name: String) throws(TimeError) -> Piece {
        switch name {
        case "%": return .text("%")
        case "s": return .secondsSince1970
        case ":z": return .offsetWithColon
        default:
            guard name.first != ":", let letter = name.last, letters.contains(letter) else {
                throw TimeError("%\(name) is no part of a date: use %Y, %m, %d, %H, %M, %S, %F, %s or the like")
            }
            return .directive("%" + name)
        }
    }
}
