import Testing

@testable import Timekeeping

struct WrittenDateTests {
    @Test(arguments: [
        "mar, 15 dic 2026 10:00:00 +0100", "mar., 15 déc. 2026 10:00:00 +0100", "mardi 15 decembre 2026 à 10h00 CET",
        "martes, 15 de diciembre de 2026 a las 9:00", "mar dic 15 10:00:00 CET 2026", "MAR, 15 DÉC 2026 09:00 UT",
        "Dienstag, 15. Dezember 2026 um 10:00 Uhr MEZ", "terça-feira, 15 de dezembro de 2026 às 06:00 BRT",
        "wt., 15 grudnia 2026 r. 10:00 +01:00", "tirsdag den 15. december 2026 kl. 10.00 GMT+1",
        "tiistai 15. joulukuuta 2026 klo 11.00.00 EET", "Út, 15 pro 2026 10:00:00 +0100",
        "Вт, 15 дек. 2026 г., 12:00 МСК", "2026. dec. 15., kedd 10:00 CET", "15 Aralık 2026 Salı 12:00 +03",
        "Τρί, 15 Δεκ 2026 11:00:00 +0200", "火, 15 Dec 2026 18:00:00 JST", "15/12/2026 09:00",
        "12/15/2026 9:00\u{202F}AM",
        "15.12.2026 10:00 UTC+01:00", "Dec 15, 2026 at 1:00 p.m. +0400", "15 Dec 2026 14:30 +0530 IST",
        "15 Dec 2026 17:00 +0800 CST", "15 Dec 2026 10:00 (CET)", "15 Dec 2026 04:00 \u{2212}0500",
        "Tue Dec 15 2026 10:00:00 GMT+0100 (Central European Standard Time)", "10:00 CET, Tue 15 Dec 2026",
        "15 Dec 2026 03:00 CST", "2026-12-15 11:00 SAST", "Fri, 15 Dec 2026 09:00:00 GMT",
    ])
    func spellingsOfOneMoment(text: String) {
        #expect(Timestamp(lenient: text)?.wholeSeconds == "2026-12-15T09:00:00Z")
    }

    @Test(arguments: [
        ("mar, 17 mar 2026", "2026-03-17"), ("Mar 17, 2026", "2026-03-17"), ("1er févr. 2026", "2026-02-01"),
        ("3 juill. 2026", "2026-07-03"), ("3 červen 2026", "2026-06-03"), ("3 cervence 2026", "2026-07-03"),
        ("3 pazdziernika 2026", "2026-10-03"), ("05/05/2026", "2026-05-05"), ("Čet, 15 lis 2026", "2026-10-15"),
        ("pon, 16 listopada 2026", "2026-11-16"), ("pon, 12 listopada 2026", "2026-10-12"),
    ])
    func findsTheDay(text: String, day: String) {
        #expect(Timestamp(lenient: text)?.wholeSeconds == day + "T00:00:00Z")
    }

    @Test(arguments: [
        "15 Dec 2026 10:00 XYZ", "15 Dec 2026 10:00 IST", "15 Dec 2026 10:00 (AST)", "15 Dec 2026 10:00 A",
        "Mon, 30 Nov -0001 00:00:00 +0000", "Mon, 01 Jan 0001 00:00:00 +0000",
        "Tue Dec 15 10:00:00 IST 2026", "2026-12-15 10:00 Europe/Paris", "15 Dec 2026 IST", "15 Dec 2026 10:00 EST+1",
        "15 Dec 2026 10:00 +2500", "15 Dec 2026 10:00 +0000 EST", "15 Dec 2026 15:00 AM", "15 Dec 2026-10:30",
        "mar, 15 xyz 2026", "mar, 15/12 10:00", "15 Jan Feb 2026", "15 listopada 2026", "15 jui 2026", "30 févr. 2026",
        "01/02/2026", "01.02.2026", "13/13/2026", "25/12/26", "15 Dec 10:00",
    ])
    func whatIsInDoubtIsAbsent(text: String) {
        #expect(Timestamp(lenient: text) == nil)
    }

    @Test func everyMonthNameIsReadRightlyOrIsOneThatLanguagesDisagreeOn() {
        var unread: Set<String> = []
        for row in CalendarNames.months {
            let names = row.split(separator: " ")
            #expect(names.count == 12)
            for (position, name) in names.enumerated() {
                guard let time = Timestamp(lenient: "15 \(name) 2026") else {
                    unread.insert(String(name))
                    continue
                }
                #expect(CivilTime(secondsSince1970: time.seconds).month == position + 1, "\(name)")
            }
        }
        #expect(unread == ["lip", "lis", "listopad", "listopada", "srp"])
    }

    @Test func noWeekdayIsTakenForAMonth() {
        for name in CalendarNames.weekdays.flatMap({ $0.split(separator: " ") }) {
            #expect(Timestamp(lenient: "\(name), 15 Dec 2026")?.wholeSeconds == "2026-12-15T00:00:00Z", "\(name)")
        }
    }

    @Test(arguments: [
        ("mar, 15 dic 2026 10:00:00 +0100", "2026-03-15T09:00:00Z"), ("15 Dec 2026 10:00 IST", "2026-12-15T10:00:00Z"),
        ("2026-12-15T10:00+01:00", "2026-12-15T09:00:00Z"), ("15 Dez 2026", nil),
    ])
    func theFirstReleaseKeepsItsMistakes(text: String, read: String?) {
        #expect(Timestamp(asFirstReleaseRead: text)?.wholeSeconds == read)
    }
}
