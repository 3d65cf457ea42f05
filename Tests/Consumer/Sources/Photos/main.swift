import Foundation
import Polling

struct Page: Decodable {
    let total: Int
}

guard let url = URL(string: CommandLine.arguments[1] + "photos.json") else { exit(64) }

let ticks = RepeatingTimerPublisher(interval: .milliseconds(10)).prefix(2).sink { print("tick") }
let photos = LongPollingPublisher<Page>(url: url, interval: 0.1).prefix(3)
try await Task.detached { [photos] in
    for try await page in photos.values { print("total \(page.total)") }
}.value
for await _ in Just(0).receive(on: DispatchQueue.main).map({ _ in MainActor.preconditionIsolated() }).values {}
