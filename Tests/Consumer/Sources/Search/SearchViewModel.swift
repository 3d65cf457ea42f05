// As it would be written for Combine, but for this import.
import PollingFoundation

struct City: Decodable {
    let name: String
}

@MainActor
final class SearchViewModel: ObservableObject {
    @Published var text = ""
    @Published private(set) var results: [City] = []

    init(service: URL) {
        $text
            .debounce(for: 0.1, scheduler: RunLoop.main)
            .removeDuplicates()
            .filter { !$0.isEmpty }
            .map { query in
                URLSession.shared.dataTaskPublisher(for: service.appendingPathComponent(query))
                    .map(\.data)
                    .decode(type: [City].self, decoder: JSONDecoder())
                    .catch { _ in Just([]) }
            }
            .switchToLatest()
            .receive(on: RunLoop.main)
            .assign(to: &$results)
    }
}
