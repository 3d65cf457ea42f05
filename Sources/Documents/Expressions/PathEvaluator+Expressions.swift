import Timekeeping

// What expressions add to filters: exact arithmetic, lists, and comparisons that can give nothing.
extension PathEvaluator {
    private static let quotientDigits = 12
    private static let roundingPlaces = -100...100

    // MARK: Testing

    /// A string that spells a number counts as one.
    mutating func compare(_ a: JSON?, _ relation: Relation, _ b: JSON?) throws(DocumentError) -> Bool? {
        guard let a, let b else { return nil }
        try spend(1 + (a.byteCount + b.byteCount) / 16)
        let first = a.numeric
        let second = b.numeric
        if let first, let second { return relation.holds(first, second) }
        let isOrdering = relation != .equal && relation != .unequal
        let areTexts = a.kind == .string && b.kind == .string
        return isOrdering && !areTexts ? nil : relation.holds(a, b)
    }

    /// `value` is a text, or a list of texts.
    mutating func mentions(_ phrases: [Phrase], in value: JSON) throws(DocumentError) -> Bool {
        for part in value.elements ?? [value] {
            try spend(4 + part.byteCount / 8)
            guard let text = part.string.map(Phrase.Text.init) else { continue }
            for phrase in phrases {
                try spend(1 + part.byteCount / 256)
                if try phrase.occurs(in: text, spending: { cost throws(DocumentError) in try spend(cost) }) {
                    return true
                }
            }
        }
        return false
    }

    // MARK: Numbers

    mutating func number(of operand: Operand, for node: JSON) throws(DocumentError) -> Number? {
        switch operand {
        case .arithmetic(let first, let steps):
            var result = try number(of: first, for: node)
            for step in steps {
                let other = try number(of: step.operand, for: node)
                result = try apply(step.operation, to: result, and: other)
            }
            return result
        case .aggregate(let aggregate, let arguments):
            return try tally(arguments, as: aggregate, for: node)
        case .absolute(let inner):
            return try number(of: inner, for: node)?.magnitude
        case .rounded(let inner, let places):
            let value = try number(of: inner, for: node)
            guard let places = try number(of: places, for: node)?.int, Self.roundingPlaces.contains(places), let value
            else { return nil }
            try spend(value.workUnits)
            return value.rounded(places: places)
        case .number(let inner, let decimalMark):
            return try number(in: value(of: inner, for: node), decimalMark: decimalMark)
        case .literal, .value, .length, .count, .list, .truth, .past:
            guard let value = try value(of: operand, for: node) else { return nil }
            try spend(passing: value)
            return value.numeric
        }
    }

    private mutating func apply(_ operation: Operation, to a: Number?, and b: Number?) throws(DocumentError) -> Number?
    {
        guard let a, let b else { return nil }
        try spend(a.workUnits + b.workUnits)
        let result: Number? =
            switch operation {
            case .add: a + b
            case .subtract: a - b
            case .multiply: a * b
            case .divide: a.divided(by: b, significantDigits: Self.quotientDigits)
            }
        guard result?.fitsInDocument != false else { throw .tooManyDigits }
        return result
    }

    private mutating func number(in value: JSON?, decimalMark: Character?) throws(DocumentError) -> Number? {
        guard let value, let text = value.string else { return value?.number }
        try spend(8 + value.byteCount)
        switch WrittenNumber(text, decimalMark: decimalMark) {
        case .number(let number):
            return number
        case .ambiguous:
            run?.note(
                doubt: "number() cannot tell thousands from decimals; give the decimal mark, as in number(x, ',')")
            return nil
        case .none:
            return nil
        }
    }

    // MARK: Lists

    private mutating func tally(_ arguments: [Operand], as aggregate: Aggregate, for node: JSON) throws(DocumentError)
        -> Number?
    {
        var tally = Tally(of: aggregate)
        var isWhole = true
        for argument in arguments {
            if case .past(let recall) = argument, let trail = try trail(of: recall) {
                try spend(trail.workUnits)
                trail.add(to: &tally, since: start(of: recall))
            } else if let values = try values(of: argument, for: node) {
                for value in values {
                    try spend(passing: value)
                    try spend(tally.add(value))
                }
            } else {
                isWhole = false
            }
        }
        guard isWhole else { return nil }
        guard !tally.hasOverflowed else { throw .tooManyDigits }
        return aggregate == .avg ? try apply(.divide, to: tally.result, and: Number(tally.count)) : tally.result
    }

    /// The items of a list. A lone value is a list of one, as it is in XML.
    private mutating func values(of operand: Operand, for node: JSON) throws(DocumentError) -> [JSON]? {
        if case .list(let query) = operand { return try matches(of: query, for: node) }
        guard let value = try value(of: operand, for: node), value.kind != .null else { return nil }
        return value.elements ?? [value]
    }

    /// Nil if the list that it goes through is itself absent, which is not the same as empty.
    private mutating func matches(of query: Query, for node: JSON) throws(DocumentError) -> [JSON]? {
        let found = try nodes(of: query, for: node)
        guard found.isEmpty else { return found }
        let way = Array(query.segments.prefix(while: \.isSingular))
        let list = try nodes(of: way, from: query.rootID == nil ? node : root).first
        guard let list else { return nil }
        return !list.isScalar || run?.context.readsElements == true ? [] : nil
    }

    mutating func list(of query: Query, for node: JSON) throws(DocumentError) -> JSON? {
        guard let values = try matches(of: query, for: node) else { return nil }
        return try copy(values)
    }

    mutating func list(of recall: Recall) throws(DocumentError) -> JSON? {
        guard let trail = try trail(of: recall) else { return nil }
        return try copy(trail.values(since: start(of: recall)))
    }

    /// Matches are only views into the document, so they are paid for before they are copied.
    mutating func copy(_ values: [JSON]) throws(DocumentError) -> JSON {
        try spend(values.reduce(0) { $0 + 1 + $1.byteCount })
        return JSON(array: values)
    }

    // MARK: The past

    /// What the path has held, up to its value in this data. Nil if not all of that is known.
    private mutating func trail(of recall: Recall) throws(DocumentError) -> Trail? {
        guard let context = run?.context else { return nil }
        var trail = context.past[recall]
        trail.note(try copy(nodes(of: recall.query, for: root)), at: context.now)
        guard trail.isWhole(since: start(of: recall)) else {
            run?.note(doubt: "past(\(recall.path.printable)) gives nothing while it would hold \(Trail.limits)")
            return nil
        }
        return trail
    }

    private func start(of recall: Recall) -> Timestamp {
        (run?.context.now ?? Timestamp(milliseconds: 0)) - recall.span
    }
}

extension DocumentError {
    fileprivate static let tooManyDigits = DocumentError(.limit, "a result has more than \(Limits.digits) digits")
}

extension Number {
    /// What exact arithmetic on it costs, where a number of ordinary size costs one.
    var workUnits: Int { 1 + (coefficient.digitCount + abs(exponent)) / 16 }
}

extension Relation {
    fileprivate func holds(_ a: Number, _ b: Number) -> Bool {
        switch self {
        case .equal: a == b
        case .unequal: a != b
        case .less: a < b
        case .greater: a > b
        case .atMost: a <= b
        case .atLeast: a >= b
        }
    }
}
