// Shapes that are common in Combine code, unchanged but for this import.
import PollingFoundation

final class SignUpForm: ObservableObject {
    @Published var name = ""
    @Published var password = ""
    @Published var confirmation = ""
    var isSaved = false

    var isValid: AnyPublisher<Bool, Never> {
        Publishers.CombineLatest3($name, $password, $confirmation)
            .map { name, password, confirmation in !name.isEmpty && password.count >= 4 && password == confirmation }
            .removeDuplicates()
            .eraseToAnyPublisher()
    }
}

final class Button {
    var action: (() -> Void)?
}

struct Presses: Publisher {
    typealias Output = Void
    typealias Failure = Never

    let button: Button

    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        let subscription = PressSubscription(subscriber: subscriber)
        subscriber.receive(subscription: subscription)
        button.action = subscription.press
    }
}

final class PressSubscription<S: Subscriber>: Subscription where S.Input == Void {
    private var subscriber: S?
    private var demand = Subscribers.Demand.none

    init(subscriber: S) {
        self.subscriber = subscriber
    }

    func request(_ demand: Subscribers.Demand) {
        self.demand += demand
    }

    func cancel() {
        subscriber = nil
    }

    func press() {
        guard demand > 0 else { return }
        demand -= 1
        demand += subscriber?.receive() ?? .none
    }
}

var cancellables = Set<AnyCancellable>()

let form = SignUpForm()
form.isValid.sink { print("valid: \($0)") }.store(in: &cancellables)
form.objectWillChange.first().sink { _ in print("will change") }.store(in: &cancellables)
form.name = "Ada"
form.password = "1815"
form.confirmation = "1815"

NotificationCenter.default.publisher(for: Notification.Name("saved"))
    .map { _ in true }
    .assign(to: \.isSaved, on: form)
    .store(in: &cancellables)
NotificationCenter.default.post(name: Notification.Name("saved"), object: nil)
if form.isSaved { print("saved") }

let button = Button()
Presses(button: button).sink { print("pressed") }.store(in: &cancellables)
button.action?()

let stopwatch = Timer.publish(every: 0.01, on: .main, in: .common).autoconnect()
stopwatch
    .scan(0) { count, _ in count + 1 }
    .subscribe(on: DispatchQueue.global(qos: .background))
    .receive(on: OperationQueue.main, options: nil)
    .output(at: 2)
    .sink { [stopwatch] count in
        stopwatch.upstream.connect().cancel()
        print("counted \(count)")
        exit(0)
    }
    .store(in: &cancellables)
RunLoop.main.run()
