// Inside a publisher, the operators `print`, `min` and `max` hide Swift's functions of those names. These members stand
// in for the functions there. The static ones serve nested types and the initial values of properties.

extension Publisher {
    /// Swift's `print`, for code inside a publisher.
    public func print(_ items: Any..., separator: String = " ", terminator: String = "\n") {
        Swift.print(joined(items, by: separator), terminator: terminator)
    }

    /// Swift's `print`, for code inside a publisher.
    public static func print(_ items: Any..., separator: String = " ", terminator: String = "\n") {
        Swift.print(joined(items, by: separator), terminator: terminator)
    }

    /// Swift's `print` to a stream, for code inside a publisher.
    public func print(
        _ items: Any..., separator: String = " ", terminator: String = "\n", to output: inout some TextOutputStream
    ) {
        Swift.print(joined(items, by: separator), terminator: terminator, to: &output)
    }

    /// Swift's `print` to a stream, for code inside a publisher.
    public static func print(
        _ items: Any..., separator: String = " ", terminator: String = "\n", to output: inout some TextOutputStream
    ) {
        Swift.print(joined(items, by: separator), terminator: terminator, to: &output)
    }

    /// Swift's `min`, for code inside a publisher.
    public func min<T: Comparable>(_ x: T, _ y: T, _ rest: T...) -> T {
        rest.reduce(Swift.min(x, y), Swift.min)
    }

    /// Swift's `min`, for code inside a publisher.
    public static func min<T: Comparable>(_ x: T, _ y: T, _ rest: T...) -> T {
        rest.reduce(Swift.min(x, y), Swift.min)
    }

    /// Swift's `max`, for code inside a publisher.
    public func max<T: Comparable>(_ x: T, _ y: T, _ rest: T...) -> T {
        rest.reduce(Swift.max(x, y), Swift.max)
    }

    /// Swift's `max`, for code inside a publisher.
    public static func max<T: Comparable>(_ x: T, _ y: T, _ rest: T...) -> T {
        rest.reduce(Swift.max(x, y), Swift.max)
    }
}

private func joined(_ items: [Any], by separator: String) -> String {
    items.map { String(describing: $0) }.joined(separator: separator)
}
