import Documents

/// Works out what identifies the records of a list that has no key.
///
/// The candidates are the members that are unique, or nearly, in both versions. The most trusted one holds
/// unless another pairs the records so that clearly more of the rest agrees. Only the best few are tried on
/// the whole list, and agreement is measured on a sample, so the work grows as the list does.
final class KeyInference {
    private static let maxCandidates = 6
    /// The share of records that may lack or repeat a key with no loss of trust.
    private static let tolerableFlaws = 0.1
    /// How much must agree for two records to be more likely one than two.
    private static let fairAgreement = 0.6
    /// How much must agree to overrule a more trusted member.
    private static let strongAgreement = 0.75

    let sample: RecordSample
    private let old: JSON.Items
    private let new: JSON.Items

    /// Nil if the items are not records.
    init?(old: ListSide, new: ListSide) {
        func hasRecords(_ items: JSON.Items) -> Bool { items.first?.isRecord == true || items.last?.isRecord == true }
        guard hasRecords(old.items) || hasRecords(new.items) else { return nil }
        sample = RecordSample(old: old, new: new)
        self.old = old.items
        self.new = new.items
    }

    /// The best key that has at least that much trust. Nil if the list is better read as a sequence.
    func best(atLeast least: Trust) -> KeyCandidate? {
        let ranked = rankedColumns.filter { $0.trust >= least }
        // An id is worth having even with many flaws, but is then trusted no more than any text.
        let idTolerance = least <= .text ? 0.5 : Self.tolerableFlaws
        let unique = ranked.filter { looksUnique([$0.column], tolerance: $0.trust == .id ? idTolerance : 0.2) }
        var winner = contest(unique.prefix(Self.maxCandidates).map { ([$0.column], $0.trust) })
        if winner == nil, least <= .text {
            winner = contest(pairsOfColumns(among: ranked).prefix(Self.maxCandidates).map { ($0, .text) })
        }
        if winner?.pairCount == 0, isLoneReading { return nil }
        if let winner, !isEditInPlace(against: winner) { return winner }
        guard least == .number, let runningID else { return nil }
        return KeyCandidate(key: key(of: [runningID]), columns: [runningID], trust: .number, old: old, new: new)
    }

    /// Ids that happen to run 1, 2, 3 cannot be told from row numbers, so they serve only where nothing else does.
    private var runningID: Int? {
        sample.columns.firstIndex { $0.numbersRows && $0.hint == .id && !$0.isQuiet }
    }

    private func key(of columns: [Int]) -> ItemKey {
        let parts = columns.map { sample.columns[$0] }.map { column in
            column.isCell ? ItemKey.Part("[\(column.names[0])]") : ItemKey.Part(members: column.names)
        }
        return ItemKey(parts: parts)
    }

    private var hasLevels: Bool { sample.columns.contains(where: \.hasLevels) }

    /// A level on the only record is meant for a reading, whatever id that bears, and its crossing must not be lost.
    /// Only another name shows that the reading is of something else.
    private var isLoneReading: Bool {
        guard old.count == 1, new.count == 1, hasLevels else { return false }
        return !sample.columns.contains { Trust($0) == .name && $0.values[0] != $0.values[1] }
    }

    // MARK: Finding candidates

    /// The most trusted first; then a record's own members before those one level down, in the record's order.
    private var rankedColumns: [(column: Int, trust: Trust)] {
        let trusted = sample.columns.enumerated().compactMap { position, column in
            Trust(column).map { (column: position, trust: $0) }
        }
        return trusted.sorted { first, second in
            guard first.trust == second.trust else { return first.trust > second.trust }
            return sample.columns[first.column].names.count < sample.columns[second.column].names.count
        }
    }

    /// Whether the sample leaves a chance that these columns together are unique.
    private func looksUnique(_ columns: [Int], tolerance: Double) -> Bool {
        sample.counts.enumerated().allSatisfy { version, count in
            let usable =
                columns.lazy.map { self.sample.columns[$0].values[version].count(where: \.isUsableKey) }.min() ?? 0
            guard count == 0 || Double(count - usable) < tolerance * Double(count) else { return false }
            let rows = (0..<usable).map { row in
                columns.reduce(0) { $0 &* 31 &+ sample.columns[$1].values[version][row].semanticHash }
            }
            return Double(rows.distinctCount) >= (1 - tolerance) * Double(sample.distinctCounts[version])
        }
    }

    /// Where no one member is unique, two may be: a host and a service, say. Something else must be left to change.
    private func pairsOfColumns(among ranked: [(column: Int, trust: Trust)]) -> [[Int]] {
        guard sample.columns.count > 2 else { return [] }
        let columns = ranked.filter { $0.trust >= .text }.map(\.column)
            .filter { sample.columns[$0].weight > 0 }.prefix(5)
        return columns.indices.flatMap { second in columns[..<second].map { [$0, columns[second]] } }
            .filter { looksUnique($0, tolerance: Self.tolerableFlaws) }
    }

    /// Tries the columns on the whole list. Nil if they do not identify its records.
    private func candidate(_ columns: [Int], trust: Trust) -> KeyCandidate? {
        var candidate = KeyCandidate(key: key(of: columns), columns: columns, trust: trust, old: old, new: new)
        if candidate.flaws > Self.tolerableFlaws {
            guard trust == .id, candidate.flaws < 0.5 else { return nil }
            candidate.trust = .text
        }
        // Rows may be numbered afresh, on from the last version's.
        let isRenumbered = candidate.pairCount == 0 && !old.isEmpty && sample.columns[columns[0]].isConsecutive
        if candidate.trust == .id, isRenumbered { candidate.trust = .weakID }
        return isBorneOut(candidate) ? candidate : nil
    }

    /// The less a member is trusted, the more the two versions must show that it stays with its record.
    private func isBorneOut(_ candidate: KeyCandidate) -> Bool {
        let pairsMost = candidate.pairCount > 0 && 2 * candidate.pairCount >= min(old.count, new.count)
        if candidate.columns.contains(where: { sample.columns[$0].isQuiet }), !pairsMost { return false }
        switch candidate.trust {
        case .id, .name, .weakID:
            return true
        case .code:
            return candidate.pairCount > 0 || sample.columns.count > 1
        case .serial:
            return candidate.pairCount > 0
        case .text:
            return candidate.pairCount > 0 || max(old.count, new.count) >= 3
        case .time, .version:
            return candidate.shiftsRecords
        case .number:
            guard pairsMost, candidate.pairCount >= 2, candidate.shiftsRecords else { return false }
            let all = Array(new.indices)
            let share = agreement(of: candidate, at: all, beside: candidate)?.share ?? 0
            let pairsAll = candidate.pairCount == max(old.count, new.count)
            return share >= 0.5 || (candidate.flaws == 0 && candidate.pairCount >= (pairsAll ? 3 : 5))
        }
    }

    // MARK: Choosing among them

    private func contest(_ entries: [(columns: [Int], trust: Trust)]) -> KeyCandidate? {
        var holder: KeyCandidate?
        for (position, entry) in entries.enumerated() {
            if let holder, entry.trust < holder.trust, isBeyondDoubt(holder) {
                return steadyName(among: entries[position...], against: holder) ?? holder
            }
            guard let challenger = candidate(entry.columns, trust: entry.trust) else { continue }
            guard let current = holder else {
                holder = challenger
                continue
            }
            let wins = challenger.trust > current.trust ? !beats(current, challenger) : beats(challenger, current)
            if wins { holder = challenger }
        }
        return holder
    }

    /// The first of the entries that is a steady name. One is tried on the whole list only if the records that
    /// the holder tells as gone and as new have the same values for it.
    private func steadyName(
        among entries: ArraySlice<(columns: [Int], trust: Trust)>, against holder: KeyCandidate
    ) -> KeyCandidate? {
        guard old.count == new.count, holder.pairCount < new.count else { return nil }
        var stays = [Bool](repeating: false, count: old.count)
        for case let origin? in holder.origins { stays[origin] = true }
        let gone = old.indices.filter { !stays[$0] }
        let come = new.indices.filter { holder.origins[$0] == nil }
        for entry in entries where entry.trust == .name || entry.trust == .text {
            let key = key(of: entry.columns)
            let goneValues = Set(gone.map { key.values(in: old[$0]) })
            guard come.allSatisfy({ goneValues.contains(key.values(in: new[$0])) }) else { continue }
            guard let challenger = candidate(entry.columns, trust: entry.trust) else { continue }
            if isSteadyName(challenger, against: holder) { return challenger }
        }
        return nil
    }

    /// Whether a member that is trusted less can win only by pairing every record.
    private func isBeyondDoubt(_ holder: KeyCandidate) -> Bool {
        if old.isEmpty || new.isEmpty { return true }
        guard holder.trust == .id, 2 * holder.pairCount >= min(old.count, new.count) else { return false }
        let edited = new.indices.filter { index in
            holder.origins[index].map { !old.isIdentical(at: $0, to: new, at: index) } ?? false
        }
        return (agreement(of: holder, at: edited, beside: holder)?.share ?? 1) >= Self.fairAgreement
    }

    /// The challenger is trusted no more than the holder.
    private func beats(_ challenger: KeyCandidate, _ holder: KeyCandidate) -> Bool {
        let gained = challenger.pairs(notIn: holder)
        let lost = holder.pairs(notIn: challenger)
        if gained.isEmpty, lost.isEmpty { return challenger.trust == holder.trust && challenger.flaws < holder.flaws }
        if challenger.trust < holder.trust, isSteadyName(challenger, against: holder) { return true }
        let dispute = Dispute(
            gained: gained.count, lost: lost.count, common: challenger.pairCount - gained.count,
            gainedAgreement: agreement(of: challenger, at: gained, beside: holder),
            lostAgreement: agreement(of: holder, at: lost, beside: challenger))
        return challenger.trust == holder.trust
            ? winsAmongEquals(dispute, trust: holder.trust)
            : winsFromBelow(dispute, challenger: challenger.trust, holder: holder.trust)
    }

    /// Whether a name or a text shows that the same records are all still there, so that the holder is only
    /// something about them: the number of a reading, say, or of a process.
    private func isSteadyName(_ challenger: KeyCandidate, against holder: KeyCandidate) -> Bool {
        guard challenger.pairCount == max(old.count, new.count) else { return false }
        let isName = challenger.trust == .name
        // In a list of one, any text is unique.
        let isTellingText = challenger.trust == .text && new.count >= 2
        guard isName || isTellingText else { return false }
        if isName, holder.pairCount == 0 { return true }
        // Levels show that the records are readings, of which some may not have been taken anew.
        if hasLevels, isName || holder.pairCount == 0 { return true }
        let gained = pairs(of: challenger, at: challenger.pairs(notIn: holder))
        return sample.areEqual(gained, excluding: challenger.columns + holder.columns)
    }

    /// The pairs that a challenger would gain and lose, and those that it has in common with the holder.
    private struct Dispute {
        let gained: Int
        let lost: Int
        let common: Int
        let gainedAgreement: RecordSample.Agreement?
        let lostAgreement: RecordSample.Agreement?
    }

    private func winsAmongEquals(_ dispute: Dispute, trust: Trust) -> Bool {
        let gainedShare = dispute.gainedAgreement?.share
        let lostShare = dispute.lostAgreement?.share
        // Each pairs records in its own way.
        if let gainedShare, let lostShare, abs(gainedShare - lostShare) >= 0.25 { return gainedShare > lostShare }

        // What identifies records lasts, even if all else in them changes.
        let challengerPairs = dispute.common + dispute.gained
        let holderPairs = dispute.common + dispute.lost
        if challengerPairs >= 2, challengerPairs > 2 * holderPairs { return true }
        if holderPairs >= 2, holderPairs > 2 * challengerPairs { return false }

        if dispute.lost == 0 {
            let pairsAll = challengerPairs == max(old.count, new.count) && challengerPairs >= 3
            return (pairsAll && trust != .id) || (gainedShare ?? 0) >= Self.fairAgreement
        }
        // Of two ids, one may be that of something which two records in a row happen to belong to.
        if dispute.gained == 0 { return trust == .id && (lostShare ?? 1) < Self.fairAgreement }
        return Double(dispute.gained) * (1 + (gainedShare ?? 0)) > Double(dispute.lost) * (1 + (lostShare ?? 0))
    }

    private func winsFromBelow(_ dispute: Dispute, challenger: Trust, holder: Trust) -> Bool {
        let gainedShare = dispute.gainedAgreement?.share ?? 0
        let isStrong = gainedShare >= Self.strongAgreement
        // The holder joins records that have little in common, as a number handed out afresh would.
        if dispute.lost > 0, dispute.gained > 0 {
            let lostShare = dispute.lostAgreement?.share ?? 0
            let isEnough = holder == .id ? isStrong : gainedShare >= 0.5
            return isEnough && gainedShare - lostShare >= 0.25
        }
        guard dispute.gained > 0 else { return false }

        // The holder is new in every version, while the challenger lasts.
        let lastsLongEnough = dispute.gained >= (challenger == .name ? 3 : 5)
        let pairsMost = 2 * dispute.gained > max(old.count, new.count)
        if dispute.common == 0, challenger >= .text, lastsLongEnough, pairsMost { return true }
        if dispute.common == 0, holder == .text, pairsMost { return true }

        // Something made up may be a checksum or a count, and then the same records are all still there.
        let pairsAll = dispute.common + dispute.gained == max(old.count, new.count) && old.count >= 2
        if holder == .code || holder == .serial, challenger >= .text, pairsAll { return true }

        switch holder {
        case .id: return isStrong && dispute.gained >= 2 && dispute.gained > dispute.common
        case .weakID: return isStrong
        case .serial: return isStrong || dispute.gainedAgreement == nil
        default: return isStrong && (dispute.gainedAgreement?.evidence ?? 0) >= 1.5
        }
    }

    /// Whether the records that a key would tell as gone and new are rather the same ones, edited where they stand.
    private func isEditInPlace(against winner: KeyCandidate) -> Bool {
        guard sample.columns[winner.columns[0]].hint != .id else { return false }
        let byIndex = KeyCandidate(oldCount: old.count, newCount: new.count)
        let gained = byIndex.pairs(notIn: winner)
        guard !gained.isEmpty, winner.pairs(notIn: byIndex).isEmpty else { return false }
        if winner.trust == .text, hasSteadyNumber { return true }
        let agreement = agreement(of: byIndex, at: gained, beside: winner)
        if runningID != nil, (agreement?.share ?? 1) >= Self.strongAgreement { return true }
        guard let agreement else { return false }
        return agreement.share >= Self.strongAgreement && agreement.evidence >= (winner.trust == .name ? 1.5 : 0.9)
    }

    /// Whether some number that differs from record to record has stayed as it was in every place.
    private var hasSteadyNumber: Bool {
        guard old.count == new.count, old.count >= 2, old.count <= RecordSample.size else { return false }
        return sample.columns.contains { column in
            let before = column.values[0]
            guard column.hint == .unknown, column.weight == 1, before.count == old.count else { return false }
            return before == column.values[1] && before.allSatisfy { ValueHint($0) == .whole }
        }
    }

    /// How far the candidate's pairs for those new records agree, in all but the two keys.
    private func agreement(
        of candidate: KeyCandidate, at indices: [Int], beside rival: KeyCandidate
    ) -> RecordSample.Agreement? {
        sample.agreement(of: pairs(of: candidate, at: indices), excluding: candidate.columns + rival.columns)
    }

    /// A sample of the candidate's pairs for those new records.
    private func pairs(of candidate: KeyCandidate, at indices: [Int]) -> [(old: JSON, new: JSON)] {
        indices.spread(count: RecordSample.size).compactMap { index in
            candidate.origins[index].map { (old: old[$0], new: new[index]) }
        }
    }
}

extension JSON {
    fileprivate var isUsableKey: Bool { canIdentify && !(kind == .string && byteCount == 2) }

    /// An object, or a row of a table: three cells or more, with both text and numbers among the first.
    fileprivate var isRecord: Bool {
        guard kind == .array else { return kind == .object }
        let kinds = eachElement.prefix(20).map(\.kind)
        return kinds.count >= 3 && kinds.contains(.string) && kinds.contains(.number)
    }
}
