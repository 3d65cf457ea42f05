import Documents

extension TextLines: ReplyBody {
    package static var blank: TextLines? { .empty }

    package static func read(_ reply: Reply) throws(DocumentError) -> Mended<TextLines> {
        try read(reply.body, charset: reply.charset, override: reply.charsetOverride)
    }

    package var asJSON: JSON { json }
}

extension CSVTable: ReplyBody {
    package static var blank: CSVTable? { .empty }

    package static func read(_ reply: Reply) throws(DocumentError) -> Mended<CSVTable> {
        try read(reply.body, charset: reply.charset, override: reply.charsetOverride, hints: reply.csvHints)
    }

    /// Its reader has a limit of its own, since the header's names are repeated in every row.
    package func growthLimit(of reply: Reply) -> GrowthLimit { GrowthLimit(replyBytes: json.byteCount) }

    package var asJSON: JSON { json }
}
