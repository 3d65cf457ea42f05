/// Why a duration, a cron expression or a time zone could not be read.
package struct TimeError: Error, Equatable, CustomStringConvertible {
    package let message: String

    init(_ message: String) {
        self.message = message
    }

    package var description: String { message }
}
