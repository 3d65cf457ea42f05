/// Run with `swift run -c release polling-benchmark`. docs/polling.md has the figures.
@main
enum Benchmark {
    static func main() async {
        await ChainBenchmark.run()
        OperatorBenchmark.run()
        await TimerBenchmark.run()
    }
}

func report(_ name: String, _ figure: String) {
    print("  " + name + String(repeating: " ", count: max(1, 50 - name.count)) + figure)
}

extension Double {
    var oneDecimal: String { "\((self * 10).rounded() / 10)" }
}
