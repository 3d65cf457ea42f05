extension HTTPHeaders {
    /// Adds a field in place of any others of its name.
    package mutating func set(_ name: String, _ value: String) {
        remove(name)
        add(name, value)
    }
}
