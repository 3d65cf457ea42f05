import Testing
import Timekeeping

@testable import Documents

private let sample: JSON = [
    "a": JSON(Number("0.1") ?? 0), "b": "0.2", "high": 7, "low": 2, "high-low": "name", "word": "n/a", "none": .null,
    "off": false, "@id": 4, "list": [3, "1", .null, 2], "mixed": [1, "x"], "empty": [],
    "items": [["name": "Rust 2", "price": "9.5", "tags": ["new"]], ["name": "Trust", "price": 20], ["price": 1]],
]

private func value(_ text: String, in data: JSON = sample) throws -> String {
    try Expression(text, for: .value).value(in: data).value?.description ?? "nothing"
}

@Suite struct ExpressionTests {
    @Test(arguments: [
        ("a + b", "0.3"), ("high - low", "5"), ("high-low", "\"name\""), ("$.high -low", "5"), ("5-3", "2"),
        ("1 + 2 * 3", "7"), ("(1 + 2) * 3", "9"), ("10 - 3 - 2", "5"), ("24 / 2 / 3", "4"), ("-high * -1", "7"),
        ("1 / 3", "0.333333333333"), ("2000 / 3", "666.666666667"), ("1e3 + 1E-2", "1000.01"), ("high*low", "14"),
        ("@id + 1", "5"), ("['high'] + list[0] + list.1", "11"), ("abs(low - high)", "5"),
        ("round(2.345, 2)", "2.34"), ("round(7.6)", "8"), ("round(1250, -2)", "1200"),
        ("1 / 0", "nothing"), ("missing + 1", "nothing"), ("word * 2", "nothing"), ("none + 1", "nothing"),
    ])
    func arithmeticIsExact(text: String, expected: String) throws { #expect(try value(text) == expected) }

    @Test(arguments: [
        ("min(list)", "1"), ("max(list[*])", "3"), ("sum(list)", "6"), ("avg(list)", "2"), ("count(list)", "4"),
        ("sum(items[*].price)", "30.5"), ("count(items[?@.price * 2 < 20])", "2"), ("max(high, low, 9)", "9"),
        ("items[?@.price > low].name", #"["Rust 2","Trust"]"#), ("length(items[0].name)", "6"),
        ("value(items[?@.price == 20].name)", "\"Trust\""), ("length(items[*].name)", "2"),
        ("sum(empty)", "0"), ("count(empty[*].x)", "0"), ("max(empty)", "nothing"), ("avg(empty)", "nothing"),
        ("sum(mixed)", "nothing"), ("count(missing)", "nothing"), ("sum(missing[*].x)", "nothing"),
        ("max(high, missing)", "nothing"), ("sum(high)", "7"), ("count(*[*].price) * 2", "6"),
    ])
    func listsHaveAggregates(text: String, expected: String) throws { #expect(try value(text) == expected) }

    @Test(arguments: [
        ("b == 0.20", "true"), ("'10' > '9'", "true"), ("'b' > 'a'", "true"), ("word == 5", "false"),
        ("none == null", "true"), ("word > 5", "nothing"), ("none < 5", "nothing"), ("missing != 5", "nothing"),
        ("!(missing > 5)", "nothing"), ("1 / 0 == 1 / 0", "nothing"), ("(high - low) * 2 >= 10", "true"),
        ("false && missing > 1", "false"), ("missing > 1 && false", "false"), ("true && missing > 1", "nothing"),
        ("true || missing > 1", "true"), ("missing > 1 || true", "true"), ("false || missing > 1", "nothing"),
        ("!off && !none && !missing && high", "true"), ("match(word, 'n/.')", "true"),
        ("search(missing, 'x')", "nothing"), ("count(items[?!search(@.name, 'ust')])", "1"),
    ])
    func aConditionThatLacksItsValueGivesNothing(text: String, expected: String) throws {
        #expect(try value(text) == expected)
    }

    @Test(arguments: [
        ("1 299,00 €", "1299"), ("$1,299.00", "1299"), ("1\u{202F}299,5\u{A0}kr", "1299.5"), ("CHF 1'299.-", "1299"),
        ("1.299,- €", "nothing"), ("Rs. 1,23,456.50", "123456.5"), ("Rs.99", "99"), ("$.99", "0.99"), ("12 %", "12"),
        ("-$5", "-5"), ("−3,5 °C", "-3.5"), ("EUR -5", "-5"), ("Sale - $5", "5"), ("A-5", "5"), (" 1.234 ", "1.234"),
        ("1,234", "nothing"), ("1.234 €", "nothing"), ("1,234,567", "1234567"), ("0,123", "0.123"),
        ("was 20, now 15", "nothing"), ("2026-01-05", "nothing"), ("free", "nothing"), ("", "nothing"),
    ])
    func numberReadsAmountsAndGuessesAtNone(text: String, expected: String) throws {
        #expect(try value("number(t)", in: ["t": JSON(text)]) == expected)
    }

    @Test func aDecimalMarkSettlesTheDoubt() throws {
        let data: JSON = ["comma": "1,234", "point": "1.234", "both": "1,234.5"]
        #expect(try value("number(comma, ',')", in: data) == "1.234")
        #expect(try value("number(comma, '.')", in: data) == "1234")
        #expect(try value("number(point, ',')", in: data) == "1234")
        #expect(try value("number(both, ',')", in: data) == "nothing")
        #expect(
            try Expression("number(comma)", for: .value).value(in: data).warnings.first?.includes("decimal mark")
                == true)
    }

    @Test(arguments: [
        ("Rust 2.0 is out", "rust", true), ("Trust, crusty", "rust", false), ("trust in RUST.", "rust", true),
        ("Le CAFÉ", "cafe", true), ("cafeteria", "café", false), ("C++26 drafts", "c++", true),
        ("machine\n learning", "Machine learning", true), ("Rust言語の本", "rust", true), ("東京都の天気", "東京", true),
        ("Москвабург", "москва", false), ("rust-lang", "rust", true), ("Beyoncé’s tour", "beyonce", true),
    ])
    func mentionsFindsWholeWords(text: String, word: String, expected: Bool) throws {
        #expect(try value("mentions(t, 'zzz', '\(word)')", in: ["t": JSON(text)]) == "\(expected)")
    }

    @Test func anItemTestKeepsWhatIsTrue() throws {
        func kept(_ text: String) throws -> [Int] {
            let items = try #require(sample["items"])
            let found = try Expression(text, for: .itemTest).items(of: items, in: sample).value
            return found.compactMap { items.elements?.firstIndex(of: $0) }
        }
        #expect(try kept("@.price > low") == [0, 1])
        #expect(try kept("@.name != 'Trust'") == [0])
        #expect(try kept("!mentions(@.name, 'rust')") == [1, 2])
        #expect(try kept("mentions(@.tags, 'new')") == [0])
        #expect(try kept("@.price < avg(items[*].price)") == [0, 2])
    }

    @Test(arguments: [
        ("hihg > 1", ["the path hihg matches nothing; did you mean \"high\"?"]),
        ("false && low-a > 1", ["the path low-a matches nothing; did you mean \"low\"?"]),
        ("count(items[?@.prise > 1])", ["the path @.prise matches nothing; did you mean \"price\"?"]),
        ("count(items[?@.price > 99].name) + count(empty[*].x) + count(items[*].tags)", []),
        ("empty[0].x > 1 || !missing", []),
    ])
    func aPathThatNeverMatchesIsNamed(text: String, expected: [String]) throws {
        #expect(try Expression(text, for: .value).value(in: sample).warnings == expected)
    }

    @Test(arguments: [
        ("", 1, "is empty"), ("t >", 4, "the expression ends"), ("t = 1", 3, "\"==\""),
        ("t + 1", 1, "must be compared"),
        ("t > 1 and u", 7, "write &&"), ("1 < t < 3", 7, "join two"), ("maks(t) > 1", 1, "unknown function"),
        ("(t > 1", 7, "\")\""), ("t[*].x > 1", 1, "max()"), ("past(t, '1d') > 1", 1, "gives a list"),
        ("max(past(t, 30d)) > 1", 13, "in quotes"), ("max(past(t, 'x')) > 1", 13, ""), ("@.t > 1", 1, "@ is the item"),
        ("t≤0", 2, "ASCII"), ("t < −3", 5, "ASCII"), ("t == ‘a’", 6, "typographic"), ("24h > 1", 1, "$.24h"),
        ("'a' * 2 > 1", 1, "a number is needed"), ("mentions(t)", 11, "a word"),
        ("number(t, ';') > 1", 11, "decimal mark"),
        ("é > 1 +", 8, "ends"), ("t[?@ > max(past(u, '1d'))]", 12, "in a filter"), ("not t", 1, "is written !"),
    ])
    func aMistakeHasItsColumnAndCause(text: String, column: Int, cause: String) {
        let error = #expect(throws: JSONPathError.self) { try Expression(text, for: .alert) }
        #expect(error?.position == column)
        #expect(error?.cause.includes(cause) == true, "\(error?.cause ?? "")")
    }

    @Test func eachRoleHasOnlyItsOwnFunctions() {
        #expect(throws: JSONPathError.self) { try Expression("stale()", for: .value) }
        #expect(throws: JSONPathError.self) { try Expression("@.t > max(past(t, '1d'))", for: .itemTest) }
    }

    @Test func releasedPathsGainNothing() throws {
        #expect(throws: JSONPathError.self) { try JSONPath(relaxed: "items[?@.price + 1 > 2]") }
        #expect(throws: JSONPathError.self) { try JSONPath(relaxed: "items[?mentions(@.name, 'rust')]") }
        #expect(try JSONPath(relaxed: "items[?@.price < 10]").values(in: sample).count == 1)
        #expect(try JSONPath(relaxed: "items[?@.name != 'Trust']").values(in: sample).count == 2)
    }

    @Test func workIsBounded() throws {
        let deep = String(repeating: "(", count: 5000) + "1"
        #expect(throws: JSONPathError.self) { try Expression(deep, for: .value) }
        #expect(throws: JSONPathError.self) { try Expression(String(repeating: "-", count: 5000) + "1", for: .value) }
        #expect(try value("0" + String(repeating: " + 1", count: 5000)) == "5000")
        #expect(throws: DocumentError.self) { try value("1e9000 + 1") }
        #expect(throws: DocumentError.self) { try value("sum(l)", in: JSON(parsing: #"{"l": [1e9000, 1]}"#)) }
        let list: JSON = ["l": JSON(array: (0..<4000).map { JSON($0) })]
        #expect(throws: DocumentError.self) { try value("count(l[?count(l[?@ > 0]) > @])", in: list) }
    }
}

@Suite struct PastTests {
    private func time(_ minute: Int) -> Timestamp { Timestamp(milliseconds: Int64(minute) * 60_000) }

    private func value(of expression: Expression, in data: JSON, past: Past, at minute: Int) throws -> JSON? {
        try expression.value(in: data, context: Expression.Context(past: past, now: time(minute))).value
    }

    @Test func itHoldsWhatWasInForceDuringThatTimeBeforeThePresentValue() throws {
        let expression = try Expression("past(v, '10m')", for: .value)
        var past = Past(for: expression.recalls)
        for (minute, data) in [(0, ["v": 5]), (4, ["v": 5, "w": 1]), (6, ["v": 3]), (7, [:]), (8, ["v": 4])]
            as [(Int, JSON)]
        {
            past.note(data, at: time(minute))
        }
        #expect(try value(of: expression, in: ["v": 4], past: past, at: 15) == [5, 3])
        #expect(past.nextLoss(among: expression.recalls, after: time(15)) == time(16))
        #expect(try value(of: expression, in: ["v": 4], past: past, at: 16) == [3])
        #expect(try value(of: expression, in: ["v": 4], past: past, at: 17) == [])
        #expect(try value(of: expression, in: ["v": 9], past: past, at: 17) == [4])
    }

    @Test(arguments: Aggregate.allCases)
    func itsTotalsAgreeWithGoingThroughEveryValue(aggregate: Aggregate) throws {
        let total = try Expression("\(aggregate)(past(v, '300m'))", for: .value)
        var past = Past(for: total.recalls)
        var held: [(end: Int, value: JSON)] = []
        var present: JSON?
        var seed: UInt64 = 7
        for minute in 0..<700 {
            seed = seed &* 6_364_136_223_846_793_005 &+ 1
            let next = JSON(Int(seed >> 33) % (minute % 100 < 20 ? 2 : 1000))
            if let present, present != next { held.append((minute, present)) }
            present = next
            past.note(["v": next], at: time(minute))
            guard minute % 7 == 0 else { continue }
            let plain: JSON = ["l": JSON(array: held.filter { $0.end > minute - 300 }.map(\.value))]
            let expected = try Expression("\(aggregate)(l)", for: .value).value(in: plain).value
            #expect(try value(of: total, in: ["v": next], past: past, at: minute) == expected)
        }
    }

    @Test func pastItsLimitItGivesNothingAndSaysSo() throws {
        let expression = try Expression("count(past(v, '1d'))", for: .value)
        var past = Past(for: expression.recalls)
        let filler = String(repeating: "x", count: 1 << 20)
        for minute in 0..<10 { past.note(["v": JSON("\(minute)\(filler)")], at: time(minute)) }
        let outcome = try expression.value(in: ["v": 1], context: Expression.Context(past: past, now: time(10)))
        #expect(outcome.value == nil)
        #expect(outcome.warnings.first?.includes("8 MiB") == true)
        #expect(try value(of: expression, in: ["v": 1], past: past, at: 24 * 60 + 5) == 5)
    }
}
