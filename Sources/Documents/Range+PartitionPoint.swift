extension Range<Int> {
    /// A binary search for the first number that `isPast`, or else the upper bound. All after it must be past too.
    @inlinable
    package func partitionPoint(where isPast: (Int) -> Bool) -> Int {
        var low = lowerBound
        var high = upperBound
        while low < high {
            let middle = (low + high) / 2
            if isPast(middle) { high = middle } else { low = middle + 1 }
        }
        return low
    }
}
