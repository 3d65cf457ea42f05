/// The abbreviations that name one offset from UTC.
///
/// Those that name several, such as IST, AST and SST, are left out, unless RFC 822 says which it is. So are that RFC's
/// military letters, whose signs it gave the wrong way round.
enum ZoneAbbreviations {
    /// By the name as `DateWords.folded` gives it.
    static let minutesEast: [String: Int] = [
        // RFC 822
        "z": 0, "ut": 0, "gmt": 0, "est": -300, "edt": -240, "cst": -360, "cdt": -300, "mst": -420, "mdt": -360,
        "pst": -480, "pdt": -420,
        // Europe
        "utc": 0, "wet": 0, "west": 60, "bst": 60, "cet": 60, "cest": 120, "met": 60, "mest": 120, "mez": 60,
        "mesz": 120, "eet": 120, "eest": 180, "msk": 180, "мск": 180, "trt": 180,
        // Africa
        "wat": 60, "cat": 120, "sast": 120, "eat": 180,
        // Asia
        "idt": 180, "pkt": 300, "npt": 345, "ict": 420, "wib": 420, "wita": 480, "hkt": 480, "myt": 480, "pht": 480,
        "sgt": 480, "wit": 540, "jst": 540, "kst": 540,
        // Oceania
        "awst": 480, "acst": 570, "acdt": 630, "aest": 600, "aedt": 660, "nzst": 720, "nzdt": 780,
        // The Americas
        "brst": -120, "ndt": -150, "adt": -180, "art": -180, "brt": -180, "akdt": -480, "akst": -540, "hdt": -540,
        "hst": -600,
    ]
}
