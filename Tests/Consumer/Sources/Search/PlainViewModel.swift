// The same in an older style, on no actor. It compiles too, with a warning where it shares itself between threads.
import PollingFoundation

class PlainViewModel: ObservableObject {
    @Published var text = ""
    @Published var results: [City] = []
    @Published var isLoading = false
    private var cancellables = Set<AnyCancellable>()

    init(service: URL) {
        $text
            .dropFirst()
            .debounce(for: .milliseconds(300), scheduler: RunLoop.main)
            .compactMap { URL(string: $0, relativeTo: service) }
            .handleEvents(receiveOutput: { [weak self] _ in self?.isLoading = true })  // warns
            .flatMap { url -> AnyPublisher<[City], Never> in
                URLSession.shared.dataTaskPublisher(for: url)
                    .tryMap { data, response in
                        guard (response as? HTTPURLResponse)?.statusCode == 200 else { throw URLError(.unknown) }
                        return data
                    }
                    .retry(1)
                    .decode(type: [City].self, decoder: JSONDecoder())
                    .replaceError(with: [])
                    .eraseToAnyPublisher()
            }
            .receive(on: DispatchQueue.main)
            .assign(to: \.results, on: self)
            .store(in: &cancellables)
    }
}
