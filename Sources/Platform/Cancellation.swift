/// The way to call off work that goes in steps. Merely dropping it calls off nothing.
package final class Cancellation {
    /// Calls off the step that is under way.
    package var action: (() -> Void)?

    package init(_ action: (() -> Void)? = nil) { self.action = action }

    package func cancel() { action.take()?() }
}
