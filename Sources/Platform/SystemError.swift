import Glibc

/// A system call that failed, and what it was for.
package struct SystemError: Error, CustomStringConvertible {
    /// What went wrong, such as "cannot read /etc/hosts".
    package let action: String
    package let code: Int32

    package init(_ action: String, code: Int32 = errno) {
        self.code = code
        self.action = action
    }

    package var cause: String { String(cString: strerror(code)) }

    package var description: String { "\(action): \(cause)" }
}

/// Makes a call that returns -1 on failure, again if a signal interrupts it.
@discardableResult
package func systemCall<Value: FixedWidthInteger>(
    _ action: @autoclosure () -> String, _ call: () -> Value
) throws(SystemError) -> Value {
    while true {
        let result = call()
        if result != -1 { return result }
        let code = errno
        if code != EINTR { throw SystemError(action(), code: code) }
    }
}

/// The variable's value, or nil if it is unset or empty.
package func environmentValue(_ name: String) -> String? {
    guard let value = getenv(name), value.pointee != 0 else { return nil }
    return String(cString: value)
}
