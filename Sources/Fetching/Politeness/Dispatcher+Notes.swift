import Config

extension Dispatcher {
    /// Goes on from the holds and budgets that another daemon has stored, once the notes have them.
    package func readNotes(ofHosts names: some Sequence<String>, andBudgetsOf configuration: Configuration) {
        for name in names { host(named: name).readNote() }
        _ = budgets.apply(configuration)
    }
}
