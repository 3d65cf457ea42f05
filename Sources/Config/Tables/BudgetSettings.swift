import Timekeeping

/// `[budgets.NAME]`.
package struct BudgetSettings: Equatable, Sendable {
    package var calls: Int
    package var per: Period

    package init(calls: Int, per: Period) {
        self.calls = calls
        self.per = per
    }
}

extension BudgetSettings: KeyedTable {
    static let defaults = BudgetSettings(calls: 1, per: .day)
    static let keys = declare([
        Key("calls", \.calls, .integer(in: 1...1_000_000_000), required: true, help: "How many requests"),
        Key(
            "per", \.per, .word, required: true,
            help: "\(Period.allCases.map(\.rawValue).asChoices), by the UTC calendar"),
    ])
}
