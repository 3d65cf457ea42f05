import Documents
import Glibc
import Timekeeping

// Each target must survive any bytes, and checks what must hold of those that it accepts.

private let targets: [String: @Sendable ([UInt8]) throws -> Void] = [
    "json": fuzzJSON, "xml": fuzzXML, "jsonpath": fuzzJSONPath, "pointer": fuzzPointer, "expression": fuzzExpression,
    "cron": fuzzCron, "duration": fuzzDuration, "date": fuzzDate,
    "text": fuzzText, "csv": fuzzCSV, "html": fuzzHTML, "css": fuzzCSS, "events": fuzzEventStream,
]

private let chosen = getenv("FUZZ_TARGET").flatMap { targets[String(cString: $0)] }

@_cdecl("LLVMFuzzerTestOneInput")
public func fuzzOneInput(_ start: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
    guard let chosen else { fatalError("FUZZ_TARGET must be one of \(targets.keys.sorted())") }
    try? chosen(Array(UnsafeBufferPointer(start: start, count: count)))
    return 0
}

/// Unlike `precondition`, it gives its message in an optimised build.
private func check(_ holds: Bool, _ property: String) {
    if !holds { fatalError(property) }
}

private func string(_ bytes: some Collection<UInt8>) -> String { String(decoding: bytes, as: UTF8.self) }

private func checkCanonical(_ value: JSON) {
    check((try? JSON(parsingEnvelope: value.bytes))?.isIdentical(to: value) == true, "the text is canonical")
}

private func fuzzJSON(_ bytes: [UInt8]) throws {
    let mended = try? JSON.read(bytes, charset: nil)
    if let mended { checkCanonical(mended.document) }
    let value = try JSON(parsing: bytes)
    check(mended?.document.isIdentical(to: value) == true, "a sound reply is not mended")
    checkCanonical(value)
    check((try? JSON(parsing: value.pretty))?.isIdentical(to: value) == true, "the pretty text reads back")
    let other = respelled(value)
    check(other == value && other.semanticHash == value.semanticHash, "order and spelling do not count")
}

private func respelled(_ value: JSON) -> JSON {
    if let elements = value.elements { return JSON(array: elements.map(respelled)) }
    if let members = value.members { return JSON(members: members.reversed().map { ($0.name, respelled($0.value)) }) }
    if let number = value.number { return JSON(number + 1 - 1) }
    return value.string.map { JSON($0) } ?? value
}

private func fuzzXML(_ bytes: [UInt8]) {
    for tolerant in [false, true] {
        if let root = try? XMLElement(parsing: bytes, tolerant: tolerant) { checkCanonical(root.json) }
    }
    _ = try? NewsDocument.read(bytes, charset: "Shift_JIS")
    checkRawHTML(bytes)
    check(!plainText(fromHTML: string(bytes)).utf8.contains(0x0A), "plain text is one line")
}

/// Whatever one description holds, the feed is read with all its items or not at all, and never once it is cut off.
private func checkRawHTML(_ description: [UInt8]) {
    // With these end tags it would be more than a description.
    guard !["</description", "</rss"].contains(where: string(description.filter { $0 >= 0x20 }).includes) else {
        return
    }
    let start = Array("<rss><channel><item><description>".utf8)
    let end = Array("</description></item><item><description>b</description></item></channel></rss>".utf8)
    let feed = start + description + end
    if let root = try? XMLElement(parsing: feed, tolerant: true) {
        check(root.children.first?.children.count == 2, "no item is lost")
    }
    check((try? NewsDocument.read(feed.dropLast(), charset: nil)) == nil, "a feed that is cut off fails")
}

private let sample: JSON = [
    "a": [1, "ab", ["a": [], "b": .null], [true, [2]]], "b": [["id": "x/#", "a": 1], ["id": 7], ["id": "7"]],
]

/// The first line is the query, and the rest, if it is JSON, the document.
private func fuzzJSONPath(_ bytes: [UInt8]) throws {
    let text = string(bytes.prefix { $0 != 0x0A })
    let document = (try? JSON(parsing: Array(bytes.drop { $0 != 0x0A }))) ?? sample
    for path in [try? JSONPath(text), try? JSONPath(relaxed: text)].compactMap(\.self) {
        let values = try path.values(in: document)
        let located = try path.locations(in: document).map { steps in
            steps.reduce(document as JSON?) { value, step in
                switch step {
                case .member(let name): value?[name]
                case .index(let index): value?[index]
                }
            }
        }
        check(located == values, "each location leads to its value")
        check(!path.isSingular || values.count <= 1, "a singular query matches once at most")
        checkCanonical(try path.removing(from: document))
    }
}

/// The first line is the expression, and the rest, if it is JSON, the data.
private func fuzzExpression(_ bytes: [UInt8]) throws {
    let text = string(bytes.prefix { $0 != 0x0A })
    let data = (try? JSON(parsing: Array(bytes.drop { $0 != 0x0A }))) ?? sample
    if let test = try? Expression(text, for: .itemTest) {
        let list = data.kind == .array ? data : sample["b"] ?? []
        check(try test.items(of: list, in: data).value.count <= list.items.count, "keep adds no item")
    }
    guard let expression = (try? Expression(text, for: .value)) ?? (try? Expression(text, for: .alert)) else { return }
    var past = Past(for: expression.recalls)
    for second in 0..<Int64(70) {
        past.note(second % 2 == 0 ? data : sample, at: Timestamp(milliseconds: second * 1000))
    }
    let context = Expression.Context(past: past, now: Timestamp(milliseconds: 70_000))
    let value = try expression.value(in: data, context: context).value
    value.map(checkCanonical)
    check(try expression.value(in: data, context: context).value == value, "it is pure")
    guard let truth = try? Expression(text, for: .alert), let opposite = try? Expression("!(\(text))", for: .alert)
    else { return }
    let results = try [truth, opposite].map { try $0.value(in: data, context: context).value?.bool }
    check(results[0].map { !$0 } == results[1], "! turns true and false round, and leaves nothing as it is")
}

private func fuzzPointer(_ bytes: [UInt8]) {
    let text = string(bytes)
    Pointer(text)?.resolve(in: sample).map(checkCanonical)
    let item: JSON = ["id": JSON(text)]
    let pointer =
        "/" + Pointer.escape(member: text) + "/" + Pointer.segment(key: "id", value: JSON(text), occurrence: 2)
    check(Pointer(pointer)?.resolve(in: [text: [item, item]]) == item, "a written pointer finds its item")
}

private func fuzzText(_ bytes: [UInt8]) throws {
    let lines = try TextLines.read(bytes, charset: nil).document.json
    checkCanonical(lines)
    check(lines.eachElement.allSatisfy { $0 != "" && $0.string?.utf8.contains(0x0A) == false }, "each is one line")
}

private func fuzzCSV(_ bytes: [UInt8]) throws {
    var hints = CSVHints()
    hints.headerRow = [nil, nil, 0, 2][bytes.count % 4]
    let rows = try CSVTable.read(bytes, charset: nil, hints: hints).document.json
    checkCanonical(rows)
    check(Set(rows.eachElement.map { $0.members?.map(\.name) }).count <= 1, "every row has the same members")
}

private func fuzzEventStream(_ bytes: [UInt8]) throws {
    func read(inPiecesOf size: Int) throws -> ([EventStreamReader.Message], String) {
        var reader = EventStreamReader(maxMessage: 500)
        var messages: [EventStreamReader.Message] = []
        for start in stride(from: 0, to: bytes.count, by: size) {
            reader.add(Array(bytes[start...].prefix(size)))
            while let message = try reader.next() { messages.append(message) }
        }
        return (messages, reader.lastEventID)
    }
    let (messages, id) = try read(inPiecesOf: bytes.count + 1)
    check(!id.utf8.contains { [0, 0x0A, 0x0D].contains($0) }, "an id is one line")
    for size in [1, 3] {
        let pieced = try? read(inPiecesOf: size)
        check(pieced?.0 == messages && pieced?.1 == id, "where the bytes are cut does not count")
    }
}

private func fuzzHTML(_ bytes: [UInt8]) throws {
    let page = try HTMLPage.read(bytes, charset: nil).document
    let effort = PageEffort()
    check(try page.select(CSSSelector(":root > head + body:last-child"), effort: effort).count == 1, "it has its frame")
    check(try !page.text(of: page.root, effort: effort).utf8.contains(0x0A), "a text is one line")
    for table in try page.select(CSSSelector("table"), effort: effort) {
        checkCanonical(try page.records(ofTable: table, effort: effort))
    }
    try (page.linkedData() + page.microdata(effort: effort)).forEach(checkCanonical)
    _ = try page.barrier(effort: effort)
}

private let samplePage = try? HTMLPage.read(
    Array("<div id=a class='b c'><p>x<a href=y>z</a><p lang=en-GB></div><ul><li>1<li><b>2</b><li>3</ul>".utf8),
    charset: nil
).document

private func fuzzCSS(_ bytes: [UInt8]) throws {
    guard let page = samplePage else { return check(false, "the sample is read") }
    let effort = PageEffort()
    let matches = try page.select(CSSSelector(string(bytes)), effort: effort)
    check(matches == Set(matches).sorted(), "each match comes once, in order")
    let others = try page.select(CSSSelector(":not(\(string(bytes)))"), effort: effort)
    // With a bracket, or an escape at its end, the text could reach out of the `:not()`.
    guard !bytes.contains(UInt8(ascii: ")")), !bytes.contains(UInt8(ascii: "\\")) else { return }
    let all = try page.select(CSSSelector("*"), effort: effort)
    check((matches + others).sorted() == all, "an element matches a selector or its negation")
}

private let zones = ["UTC", "Europe/Paris", "Australia/Lord_Howe"].compactMap { try? Zone(named: $0) }

private func fuzzCron(_ bytes: [UInt8]) throws {
    // Some moment within a year, so that the changes of clock are met.
    let start = Timestamp(milliseconds: 1_800_000_000_000 + Int64(Digest(of: bytes).low % 32_000_000_000))
    for zone in zones {
        guard let next = try Cron(parsing: string(bytes), zone: zone).next(after: start) else { continue }
        check(next > start, "the next run is later")
    }
}

private func fuzzDuration(_ bytes: [UInt8]) throws {
    let duration = try Duration(parsing: string(bytes))
    check((try? Duration(parsing: duration.brief))?.milliseconds == duration.milliseconds, "a duration reads back")
    check(!duration.rough.isEmpty, "a duration has a rough form")
}

private func fuzzDate(_ bytes: [UInt8]) {
    _ = Timestamp(asFirstReleaseRead: string(bytes))
    for time in [Timestamp(rfc3339: string(bytes)), Timestamp(lenient: string(bytes))].compactMap(\.self)
    where !["0000", "9999"].contains(where: time.description.hasPrefix) {
        check(Timestamp(rfc3339: time.description) == time, "a time reads back")
        check(time.window(.month).contains(time), "a time is within its month")
    }
}
