import Documents

/// What a member's name suggests about its value. It is only ever weighed beside the values themselves.
enum NameHint {
    /// Stays with a record for life: `outageNumber`, `EVENT_ID`, `@id`.
    case id
    /// As often a count as an id: `num`, `freeNum`, `INCIDENTNUM`.
    case numeral
    /// What people call a record: `name`, `city`, `symbol`.
    case name
    /// The id of something that several records may belong to: `countyId`, `author.id`.
    case ownerID
    /// An id that a database may hand out afresh: `OBJECTID`, `rowId`.
    case rowID
    /// Tells versions or places apart: `seq`, `revisionId`, `etag`, `rank`.
    case counter
    /// Names a release in a list of those, and elsewhere is expected to change.
    case version
    /// Is new in every reply: `requestId`, `nonce`.
    case requestID
    /// Is expected to change: `status`, `errorCode`.
    case state
    /// When the data was last made or touched: `updated_at`, `generated`.
    case clock
    /// Any other time: `date`, `startTime`.
    case time
    case unknown

    /// `parent` is the name of the object that holds the member, if that is not the record itself.
    init(_ name: String, in parent: String? = nil) {
        let words = Self.words(in: name)
        guard let last = words.last else {
            self = .unknown
            return
        }
        func mentions(_ vocabulary: Set<String>) -> Bool { words.contains(where: vocabulary.contains) }
        // Alone, "no" is more likely the opposite of "yes".
        let isID = words != ["no"] && (Self.idWords.contains(last) || words[0] == "id" || Self.endsLikeID(last))
        let isOfOwner = parent.flatMap { Self.words(in: $0).last }.map(Self.ownerObjects.contains) ?? false

        if mentions(Self.rowWords), isID || words.count == 1 {
            self = .rowID
        } else if last == "nonce" || (isID && words.count <= 2 && mentions(Self.requestWords)) {
            self = .requestID
        } else if last == "version" {
            self = .version
        } else if Self.counterWords.contains(last) || (isID && mentions(Self.versionWords)) {
            self = .counter
        } else if isID, isOfOwner || mentions(Self.ownerWords) || mentions(Self.stateWords) {
            self = .ownerID
        } else if isID {
            self = last.hasSuffix("num") ? .numeral : .id
        } else if mentions(Self.clockWords) {
            self = .clock
        } else if mentions(Self.timeWords) {
            self = .time
        } else if Self.stateWords.contains(last) || (mentions(Self.stateWords) && last != "name") {
            self = .state
        } else if Self.nameWords.contains(last), !isOfOwner {
            self = .name
        } else {
            self = .unknown
        }
    }

    /// Whether the name is that of a record's id even with no list around it to show that there are records.
    /// A bare `number` may then be any number, and a `transactionId` that of the reply.
    static func isIDOfLoneRecord(_ name: String) -> Bool {
        let words = words(in: name)
        return NameHint(name) == .id && words != ["number"] && !words.contains(where: exchangeWords.contains)
    }

    /// The words of `outageNumber`, `EVENT_ID` or `@gml:id`, in lower case.
    static func words(in name: String) -> [String] {
        var words: [String] = []
        var word: [UInt8] = []
        var followsLowerCase = false
        for byte in name.utf8.prefix(100) {
            let isUpperCase = (UInt8(ascii: "A")...UInt8(ascii: "Z")).contains(byte)
            let isLowerCase = (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(byte) || byte >= 0x80
            if !word.isEmpty, !isLowerCase, !isUpperCase || followsLowerCase {
                words.append(String(decoding: word, as: UTF8.self))
                word = []
            }
            if isUpperCase || isLowerCase { word.append(isUpperCase ? byte + 32 : byte) }
            followsLowerCase = isLowerCase
        }
        if !word.isEmpty { words.append(String(decoding: word, as: UTF8.self)) }
        return words
    }

    /// For names that run their words together, such as `eventid` and `INCIDENTNUM`.
    private static func endsLikeID(_ word: String) -> Bool {
        if word.hasSuffix("id") { return !ordinaryWords.contains(word) }
        return word.hasSuffix("number") || word.hasSuffix("num")
    }

    private static func vocabulary(_ text: String) -> Set<String> {
        Set(text.split(whereSeparator: \.isWhitespace).map(String.init))
    }

    private static let idWords = vocabulary(
        "id identifier key pk ref reference number num no nr nbr serial sku isbn isin doi arn urn ean gtin mmsi vin")
    private static let ordinaryWords = vocabulary(
        """
        acid aid amid android avoid bid covid fluid grid humid hybrid invalid kid laid lid liquid madrid mid paid
        prepaid pyramid raid rapid rigid said solid unpaid valid vivid void platinum aluminum
        """)
    private static let nameWords = vocabulary(
        """
        name title headline label slug code symbol ticker url uri href link permalink path email username login user
        host hostname domain station sensor device site city country team player service package filename currency
        """)
    private static let ownerWords = vocabulary(
        """
        county region zone district area group parent owner category type class kind agency crew source author
        phone telephone fax house street
        """)
    private static let ownerObjects = ownerWords.union(stateWords).union(vocabulary("user actor sender from by chat"))
    private static let rowWords = vocabulary("object objectid fid oid row rowid rownum rownumber index idx")
    private static let requestWords = vocabulary(
        "request requestid req response trace traceid span correlation generation snapshot batch poll")
    private static let exchangeWords = vocabulary("transaction transactionid txn message messageid msg session")
    private static let versionWords = vocabulary("seq sequence version revision rev update")
    private static let counterWords = vocabulary(
        "seq sequence revision rev rank position pos counter count total checksum etag digest md")
    private static let stateWords = vocabulary("status state condition weather error result phase stage cause reason")
    private static let clockWords = vocabulary(
        """
        updated update lastupdate lastupdated updatedat modified lastmodified changed edited generated extracted
        fetched retrieved checked polled refreshed refresh seen synced sync scraped exported rendered now asof heartbeat
        """)
    private static let timeWords = vocabulary("time date datetime timestamp ts dt at epoch created")
}
