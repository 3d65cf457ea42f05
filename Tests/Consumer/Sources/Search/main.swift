import PollingFoundation

guard let service = URL(string: CommandLine.arguments[1]) else { exit(64) }

let model = SearchViewModel(service: service)
var searches = [["p", "pa", "par"], ["nowhere"]]
let screen = model.$results.sink(on: MainActor.self) { results in
    print("found \(results.map(\.name))")
    if searches.isEmpty { exit(0) }
    for text in searches.removeFirst() { model.text = text }
}
RunLoop.main.run()
