/// Two lists with each distinct item replaced by a small number, from 0.
struct Symbols {
    let old: [Int]
    let new: [Int]
    private let numbers: [UInt64: Int]

    var count: Int { numbers.count }

    init(old: [UInt64], new: [UInt64]) {
        var numbers = [UInt64: Int](minimumCapacity: max(old.count, new.count))
        func number(_ hash: UInt64) -> Int {
            if let known = numbers[hash] { return known }
            let next = numbers.count
            numbers[hash] = next
            return next
        }
        self.old = old.map(number)
        self.new = new.map(number)
        self.numbers = numbers
    }

    subscript(hash: UInt64) -> Int? { numbers[hash] }

    /// Gives each new item that has no origin yet the first equal old item that is not yet taken.
    func pairEquals(into origins: inout [Int?]) {
        var isTaken = [Bool](repeating: false, count: old.count)
        for case let origin? in origins { isTaken[origin] = true }
        var first = [Int?](repeating: nil, count: count)
        var following = [Int?](repeating: nil, count: old.count)
        for position in old.indices.reversed() where !isTaken[position] {
            following[position] = first[old[position]]
            first[old[position]] = position
        }
        for position in new.indices where origins[position] == nil {
            guard let origin = first[new[position]] else { continue }
            origins[position] = origin
            first[new[position]] = following[origin]
        }
    }
}
