// A `@MainActor` function cannot be passed as a `@Sendable` closure, even to a `@preconcurrency` declaration. Programs
// that were written against 0.1.0 do pass them, so each closure parameter of that version has a twin that takes one.
// A twin draws a warning, and calls the function on the sender's thread as that version did. Its first parameter only
// gives it another name, and callers leave it out.
//
// A twin that took a function of any actor would also be chosen for key paths, and warn of those.

func withoutIsolation<Result>(_ function: @escaping @isolated(any) @Sendable () -> Result) -> @Sendable () -> Result {
    unsafeBitCast(function, to: (@Sendable () -> Result).self)
}

func withoutIsolation<Input, Result>(
    _ function: @escaping @isolated(any) @Sendable (Input) -> Result
) -> @Sendable (Input) -> Result {
    unsafeBitCast(function, to: (@Sendable (Input) -> Result).self)
}

func withoutIsolation<Input, Result>(
    _ function: @escaping @isolated(any) @Sendable (Input) throws -> Result
) -> @Sendable (Input) throws -> Result {
    unsafeBitCast(function, to: (@Sendable (Input) throws -> Result).self)
}

func withoutIsolation<First, Second, Result>(
    _ function: @escaping @isolated(any) @Sendable (First, Second) -> Result
) -> @Sendable (First, Second) -> Result {
    unsafeBitCast(function, to: (@Sendable (First, Second) -> Result).self)
}
