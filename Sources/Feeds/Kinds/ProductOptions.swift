import Documents

/// A product's page has no options of its own, but its own words.
struct ProductOptions: KindOptions {
    static let kind = FeedKind(rawValue: FeedKind.any.rawValue, hasList: false)

    var reporting: Reporting { Reporting(wording: ProductWording()) }
}

private struct ProductWording: Wording {
    func headline(of data: JSON) -> String {
        let currency = data["currency"]?.string.map { " " + $0 } ?? ""
        let amount = data["price"].map { $0.plainText + currency }
        let stock = data["available"]?.bool.map { $0 ? "in stock" : "out of stock" }
        let parts = [amount, stock, data["name"]?.string].compactMap(\.self)
        return parts.isEmpty ? PlainWording().headline(of: data) : parts.joined(separator: ", ")
    }

    func weight(of change: Change) -> Double { PlainWording().weight(of: change) }

    func phrase(for change: Change, in data: JSON) -> String {
        guard change.path == "/available", let isAvailable = data["available"]?.bool else { return change.plainPhrase }
        return isAvailable ? "now in stock" : "now out of stock"
    }
}
