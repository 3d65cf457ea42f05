import Documents

extension Walk {
    mutating func compareLists(_ old: Site, _ new: Site, note: Note?) -> Outcome {
        let holdsNews = new.scope.list?.holdsNews == true
        effort.spendOnPairing(bytes: old.value.byteCount + new.value.byteCount, holdsNews: holdsNews)
        if isAbandoned { return .settled }
        var draft = makeDraft(old, new, note: note)
        let wasInWindow = report.isInWindow
        report.isInWindow = wasInWindow || draft.window != nil
        defer { report.isInWindow = wasInWindow }
        for index in draft.lists.new.middle {
            if isAbandoned { return .settled }
            if let origin = draft.lists.origin(of: index) {
                compareItem(index, from: origin, in: &draft)
            } else {
                addItem(index, to: &draft)
            }
        }
        if draft.lists.reportsMoves { moveItems(in: &draft) }
        removeItems(from: &draft)
        return draft.outcome(budget: &budget, pathSize: report.trailSize)
    }

    private func makeDraft(_ old: Site, _ new: Site, note: Note?) -> ListDraft {
        report.observer?.comparing(old, with: new, at: report.trail)
        let rule = new.scope.list ?? old.scope.list
        let isWindow = rule?.window == true && rule?.positional != true
        let window = isWindow ? openWindow(note) : nil
        let lists = ListPairing(old, new, rule: rule, note: note, window: window, waitsToConfirm: confirm > 1)
        return ListDraft(lists, note: note, window: window)
    }

    private func openWindow(_ note: Note?) -> any Window {
        archive?.open(note) ?? NotedWindow(note: note, at: time, retention: retention)
    }

    private mutating func compareItem(_ index: Int, from origin: Int, in draft: inout ListDraft) {
        let note = draft.oldNote(origin)
        var outcome = Outcome.settled
        if note != nil || !draft.lists.old.items.isIdentical(at: origin, to: draft.lists.new.items, at: index) {
            var old = draft.lists.old[origin]
            if let renamed = draft.lists.news?.renamed[index] { old.value = renamed }
            outcome = compare(old, draft.lists.new[index], note: note, at: draft.lists.new.crumb(index))
        }
        draft.keep(index, from: origin, outcome: outcome)
    }

    private mutating func addItem(_ index: Int, to draft: inout ListDraft) {
        let item = draft.lists.new[index]
        let crumb = draft.lists.new.crumb(index)
        if let former = readmit(index, to: draft) {
            let outcome = compare(Site(value: former, scope: item.scope), item, note: nil, at: crumb)
            return draft.keep(index, from: nil, outcome: outcome)
        }
        if !item.scope.isQuiet {
            let names = confirm > 1 ? draft.namesOfArrival(index) : []
            if let polls = wait(after: draft.pollsShowing(names)) {
                return draft.leaveOut(names, polls: polls)
            }
            report.add(Change(op: .added, new: item.value, to: draft.newRank(index)), at: crumb)
        }
        draft.keep(index, from: nil, outcome: .settled)
    }

    /// If the item is back in its window, what it was when it left, as far as that is remembered.
    private func readmit(_ index: Int, to draft: ListDraft) -> JSON? {
        guard let window = draft.window else { return nil }
        let item = draft.lists.new.items[index]
        let identity = draft.lists.new.identity(index)
        guard let news = draft.lists.news else { return window.readmit(identity) ? item : nil }
        guard let position = news.returns[index] else { return nil }
        return window.readmit(identity, at: position)?.restoring(item) ?? item
    }

    private mutating func removeItems(from draft: inout ListDraft) {
        let old = draft.lists.old
        if let window = draft.window {
            // Of more than the window can remember, those at the top are likely the latest.
            for origin in draft.lists.leavers.prefix(Departure.mostRemembered) {
                let story = draft.lists.news == nil ? nil : Story(of: old.items[origin])
                window.dismiss(old.identity(origin), story: story)
            }
            return
        }
        for origin in draft.lists.leavers where !isAbandoned {
            let note = draft.oldNote(origin)
            if let kept = remove(old[origin], note: note, rank: draft.oldRank(origin), at: old.crumb(origin)) {
                draft.keepRemoved(origin, note: kept)
            }
        }
    }

    private mutating func moveItems(in draft: inout ListDraft) {
        var positions: [Int32] = []
        var items: [Ranking.Item] = []
        for position in 0..<draft.entryCount {
            let entry = draft.entry(at: position)
            guard let origin = entry.origin, let index = entry.index else { continue }
            positions.append(Int32(position))
            let from = draft.oldRank(origin) ?? origin + 1
            items.append(Ranking.Item(origin: origin, from: from, to: draft.newRank(index) ?? index + 1))
        }
        let rule = draft.lists.isRanked ? draft.lists.rule : nil
        let stays = rule?.moves == .all ? items.map { $0.from == $0.to } : Ranking.stayers(among: items)
        let minMove = rule?.minMove ?? 0

        for (offset, item) in items.enumerated() where !stays[offset] && !isAbandoned {
            let position = Int(positions[offset])
            guard let index = draft.entry(at: position).index else { continue }
            draft.markMoved(entry: position)
            if abs(item.to - item.from) < minMove || draft.lists.new[index].scope.isQuiet { continue }
            if let polls = wait(after: draft.oldNote(item.origin)?.movePolls) {
                draft.holdMove(ofEntry: position, atRank: item.from, polls: polls)
            } else {
                report.add(Change(op: .moved, from: item.from, to: item.to), at: draft.lists.new.crumb(index))
            }
        }
    }
}
