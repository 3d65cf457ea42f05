import Documents

extension Walk {
    mutating func compareLists(_ old: Site, _ new: Site, note: Note?) -> Outcome {
        var draft = ListDraft(ListPairing(old, new, note: note), note: note, at: time, retention: retention)
        let lists = draft.lists
        for index in lists.new.middle {
            guard let origin = lists.origin(of: index) else {
                addItem(index, to: &draft)
                continue
            }
            let itemNote = draft.oldNote(origin)
            var outcome = Outcome.settled
            if itemNote != nil || !lists.old.items[origin].isIdentical(to: lists.new.items[index]) {
                outcome = compare(lists.old[origin], lists.new[index], note: itemNote, at: lists.new.crumb(index))
            }
            draft.keep(index, from: origin, outcome: outcome)
        }
        if lists.isRanked { moveItems(in: &draft) }
        removeItems(from: &draft)
        return draft.outcome()
    }

    private mutating func addItem(_ index: Int, to draft: inout ListDraft) {
        let item = draft.lists.new[index]
        let isReturning = draft.window?.readmit(draft.lists.new.identity(index)) ?? false
        if !isReturning, !item.scope.isQuiet {
            let names = confirm > 1 ? draft.namesOfArrival(index) : []
            if let polls = wait(after: draft.pollsShowing(names)) {
                return draft.leaveOut(names, polls: polls)
            }
            report.add(Change(op: .added, new: item.value, to: draft.newRank(index)), at: draft.lists.new.crumb(index))
        }
        draft.keep(index, from: nil, outcome: .settled)
    }

    private mutating func removeItems(from draft: inout ListDraft) {
        let old = draft.lists.old
        for origin in draft.lists.leavers {
            if draft.lists.isWindow {
                draft.window?.dismiss(old.identity(origin))
            } else if let note = remove(
                old[origin], note: draft.oldNote(origin), rank: draft.oldRank(origin), at: old.crumb(origin))
            {
                draft.keepRemoved(origin, note: note)
            }
        }
    }

    private mutating func moveItems(in draft: inout ListDraft) {
        var positions: [Int] = []
        var items: [Ranking.Item] = []
        for (position, entry) in draft.entries.enumerated() {
            guard let origin = entry.origin, let from = draft.oldRank(origin), let to = entry.rank else { continue }
            positions.append(position)
            items.append(Ranking.Item(origin: origin, from: from, to: to))
        }
        let rule = draft.lists.rule
        let stays = rule?.moves == .all ? items.map { $0.from == $0.to } : Ranking.stayers(among: items)

        for (offset, item) in items.enumerated() where !stays[offset] {
            let position = positions[offset]
            guard let index = draft.entries[position].index else { continue }
            draft.entries[position].isAnchor = false
            if abs(item.to - item.from) < rule?.minMove ?? 0 || draft.lists.new[index].scope.isQuiet { continue }
            if let polls = wait(after: draft.oldNote(item.origin)?.movePolls) {
                draft.holdMove(ofEntry: position, atRank: item.from, polls: polls)
            } else {
                report.add(Change(op: .moved, from: item.from, to: item.to), at: draft.lists.new.crumb(index))
            }
        }
    }
}
