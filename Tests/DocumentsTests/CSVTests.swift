import Documents
import Testing

@Suite struct CSVTests {
    private static let clean: JSON = [["sku": "a", "price": "3"], ["sku": "b", "price": "4"]]

    private func rows(_ text: String, delimiter: Unicode.Scalar? = nil, headerRow: Int? = nil) throws -> JSON {
        var hints = CSVHints()
        hints.delimiter = delimiter.map(UInt8.init(ascii:))
        hints.headerRow = headerRow
        return try CSVTable.read(Array(text.utf8), charset: nil, hints: hints).document.json
    }

    private func failure(_ text: String) -> DocumentError? { #expect(throws: DocumentError.self) { try rows(text) } }

    @Test(arguments: [
        "sku,price\na,3\nb,4", "\u{FEFF}sku;price\r\na;3\r\nb;4\r\n", "sku\tprice\ra\t3\rb\t4\r",
        "\"sku\",\"price\"\n\"a\",\"3\"\n\"b\",\"4\"\n\u{1A}", " sku , price ,\na\u{A0}, 3,\nb, \"4\",\n",
        "sku,price\na,3,\nb,4,\n", "\n\nsku,price\n\na,3\n,\n\nb,4\n,,\n", "sep=|\nsku|price\na|3\nb|4\n",
        "Price list\nsku,price\na,3\nb,4\n", "Price list;\n\nsku;price\na;3\nb;4\n", ",sku,price\n,a,3\n,b,4\n",
        "Prices, in euros\nsku;price\na;3\nb;4\n", "Account,12345\nDate,2026-01-01\n\nsku,price\na,3\nb,4\n",
        "Price list, 1 March 2026\nsku,price\na,3\nb,4\n", "Prices, May\nsku,price\na,3\nb,4\n",
        "# made 2026-01-01,by us\n# in euros\nsku,price\na,3\nb,4\n", "sku, price\na,3\nb,4\n",
    ])
    func waysOfSavingGiveTheSameData(text: String) throws {
        #expect(try rows(text).isIdentical(to: Self.clean))
    }

    @Test(arguments: ["Acme,Prices,2026-03-01,,", "Report:,Stock,May,,", "Prices,,2026-03-01,,"])
    func aTitleInSeveralCellsIsNoHeader(title: String) throws {
        let table = "sku,name,price,note,stock\na,x,3,,\nb,y,4,,\nc,z,5,,\n"
        #expect(try rows("\(title)\n\(table)").isIdentical(to: rows(table)))
    }

    @Test func aRowOfWordsIsNoHeader() throws {
        let sections = try rows("item,1 kg,5 kg\nrice,2.50,11\n\nsaffron,ask,ask\npepper,9,40\n")
        #expect(sections.elements?.map { $0["item"] } == ["rice", "saffron", "pepper"])
        #expect(try rows("sku,price\na,ask\nb,4\nc,5\n")[0] == ["sku": "a", "price": "ask"])
        #expect(try rows("sku, price\na, 3\nb,ask\nc, 5\n").elements?.count == 3)
        #expect(try rows("firm, city\nAcme,Paris\n3M,St Paul\nBolt,Rome\n").elements?.count == 3)
    }

    @Test func aFootnoteIsNoRowThatWasCutOff() throws {
        #expect(try rows("sku,price\na,3\nb,4\n\nMade today")[2] == ["sku": "Made today", "price": ""])
    }

    @Test func cellsKeepWhatIsQuoted() throws {
        let text = "a,b\r\n\"x, \"\"y\"\"\r\nz\",5\" disk\r\n"
        #expect(try rows(text) == [["a": "x, \"y\"\nz", "b": "5\" disk"]])
        #expect(try rows("a\tb\tc\n\t\t1\n") == [["a": "", "b": "", "c": "1"]])
    }

    @Test func decimalCommasDoNotMakeItCommaSeparated() throws {
        #expect(try rows("Prices, May\nsku;price\na;3,5\nb;4,5\n")[1] == ["sku": "b", "price": "4,5"])
    }

    @Test func everyColumnGetsANameOfItsOwn() throws {
        #expect(try rows(",a,a\n0,1,2\n1,3,4\n")[0] == ["column_1": "0", "a": "1", "a_2": "2"])
        #expect(try rows("a,b,\n1,2,3\n4,5,6\n")[0] == ["a": "1", "b": "2", "column_3": "3"])
        #expect(try rows("1,2\n3,4,5\n", headerRow: 0)[0] == ["column_1": "1", "column_2": "2", "column_3": ""])
    }

    @Test func smallTables() throws {
        #expect(try rows("sku,price\n") == [])
        #expect(try rows("name\n\"Doe, J\"\nRoe\n") == [["name": "Doe, J"], ["name": "Roe"]])
        #expect(try rows("a,b,c\n1\n2,3\n")[0] == ["a": "1", "b": "", "c": ""])
        #expect(try rows("land,2020,2021\nfr,1,2\n") == [["land": "fr", "2020": "1", "2021": "2"]])
    }

    @Test(arguments: [
        ("a;b,c\n1;2,3\n", "say which with delimiter"), ("1,2\n3,4\n", "set header_row"),
        ("by,me\na,b,c\nd,e,f\ng,h,i\n", "row 1 or 2"), ("a,b\n1,2\n\n3,4,5\n6,7\n", "row 4 of the CSV has more"),
        ("a,b\n1,\"2", "never closed"), ("a,b,c\n1,2,3\n4,5", "the middle of row 3"),
        ("<!DOCTYPE html><p>a,b\n1,2", "an HTML page"), ("<b>No, sorry</b>\nTry, again", "XML or HTML"),
        ("{\"error\":\n\"a,b\"}", "JSON"), ("PK\u{3}\u{4}\0\0", "binary"),
        ("Service unavailable\n", "no rows"), ("Sorry, try later", "no rows"), ("a|b\n1|2\n", "with delimiter"),
        ("land,2020,2021\nfr,1,2\n\nde,none,none\nit,3,4\n", "row 1 or 4"),
        ("Report,Stock,,\nsku,name,note,eta\na,x,,\nb,y,,\n", "row 1 or 2"),
        ("sku,price\na,3\n\nb,4\n\nc", "the middle of row 6"),
    ])
    func whatIsInDoubtNamesItsCause(text: String, cause: String) {
        let message = failure(text)?.message ?? ""
        #expect(message.includes(cause), "\(message)")
    }

    @Test func hintsSettleADoubt() throws {
        #expect(try rows("a;b,c\n1;2,3\n", delimiter: ";") == [["a": "1", "b,c": "2,3"]])
        #expect(try rows("by,me\na,b,c\nd,e,f\n", headerRow: 2) == [["a": "d", "b": "e", "c": "f"]])
    }

    @Test func limits() {
        #expect(failure(String(repeating: "a,", count: 20_000) + "\n1,2\n")?.kind == .limit)
        #expect(
            failure(String(repeating: "n", count: 9000) + ",b\n" + String(repeating: "1,2\n", count: 999))?.kind
                == .limit)
    }
}

@Suite struct TextLinesTests {
    @Test func linesAreTrimmedAndBlankOnesDropped() throws {
        let text = "\u{FEFF}one \r\n\r\n\t\"two\"\rthree\u{A0}\n"
        #expect(try TextLines.read(Array(text.utf8), charset: nil).document.json == ["one", "\"two\"", "three"])
        #expect(try TextLines.read([0xE9], charset: "latin1").document.json == ["é"])
    }

    @Test(arguments: ["\n<html><body>Sign in", "<h1>502 Bad Gateway</h1>", "a\0b"])
    func aPageOrBinaryDataIsNoText(text: String) {
        #expect(throws: DocumentError.self) { try TextLines.read(Array(text.utf8), charset: nil) }
    }
}
