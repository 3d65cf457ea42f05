import Polling
import Testing

struct ObservableObjects {
    class Base: ObservableObject {
        @Published var count = 0
    }

    final class Model: Base {
        @Published private(set) var name = ""

        func rename() { name = "new" }
    }

    final class Plain: ObservableObject {}

    final class Reflecting: ObservableObject, CustomReflectable {
        @Published var count = 0

        var customMirror: Mirror { Mirror(self, children: ["count": _count]) }
    }

    final class Child: ObservableObject {
        let objectWillChange = ObservableObjectPublisher()
        unowned let parent: Plain
        @Published var count = 0 {
            willSet { objectWillChange.send() }
        }

        init(of parent: Plain) { self.parent = parent }
    }

    @Test func aCustomMirrorThatListsTheWrapperFires() {
        let object = Reflecting()
        let probe = object.objectWillChange.probe()
        object.count = 1
        #expect(probe.count == 1)
    }

    @Test func anObjectWithItsOwnPublisherMayOutliveWhatItDoesNotOwn() {
        let orphan = Child(of: Plain())
        let probe = orphan.objectWillChange.probe()
        orphan.count = 1
        #expect(probe.count == 1)
    }

    @Test func firesBeforeAnyPublishedPropertyChanges() {
        let model = Model()
        var log: [String] = []
        let subscriptions = [
            model.objectWillChange.sink { log.append("from \(model.count)\(model.name)") },
            model.$count.dropFirst().sink { log.append("to \($0)") },
        ]
        model.count = 1
        model.rename()
        model.objectWillChange.send()
        #expect(log == ["from 0", "to 1", "from 1", "from 1new"])
        for subscription in subscriptions { subscription.cancel() }
    }

    @Test func eachObjectHasItsOwnPublisherThoughAddressesAreUsedAgain() {
        let kept = Plain()
        let keptProbe = kept.objectWillChange.probe()
        let probes = (0..<100).map { _ in
            let model = Model()
            let probe = model.objectWillChange.probe()
            model.count = 1
            return probe
        }
        kept.objectWillChange.send()
        #expect(probes.allSatisfy { $0.count == 1 } && keptProbe.count == 1)
    }

    @Test func theObjectIsNotKeptAlive() {
        var model: Model? = Model()
        let probe = model?.objectWillChange.probe()
        weak let released = model.take()
        #expect(released == nil)
        probe?.cancel()
    }
}
