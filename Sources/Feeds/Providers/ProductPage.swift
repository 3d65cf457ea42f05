import Documents

/// The `product` provider: `{name, price, currency, available}`, from the schema.org data of a shop's page.
struct ProductPage: Provider {
    private struct Offer {
        var price: Number?
        var currency: String?
        var isAvailable: Bool?
    }

    let name = "product"
    var defaultURL: String? { nil }
    var defaultInterval: Duration { .seconds(3600) }

    func shape(_ page: HTMLPage, of reply: Reply, options: ProductOptions) throws(PollError) -> Reading {
        if let data = try product(in: SchemaGraph(page.linkedData())) { return Reading(data: data) }
        let microdata = try failingPoll(page.microdata(effort: PageEffort()))
        if let data = try product(in: SchemaGraph(microdata)) { return Reading(data: data) }
        throw PollError(.shape, "there is no schema.org Product with an offer on the page\(page.barrierHint())")
    }

    /// The first that has an offer.
    private func product(in graph: SchemaGraph) throws(PollError) -> JSON? {
        for product in graph.things(ofTypes: ["Product", "ProductGroup", "IndividualProduct", "ProductModel"]) {
            let offers = try offers(for: product, in: graph)
            guard !graph.isExhausted else { throw PollError(.limit, "the page's schema.org data is too large") }
            guard let offer = best(of: offers) else { continue }
            return JSON(object: [
                "name": graph.text("name", of: product).map { JSON(plainText(fromHTML: $0)) },
                "price": offer.price.map { JSON($0) },
                "currency": offer.currency.map { JSON($0) },
                "available": offer.isAvailable.map { JSON($0) },
            ])
        }
        return nil
    }

    private func offers(for product: JSON, in graph: SchemaGraph) throws(PollError) -> [Offer] {
        var offers: [Offer] = []
        for variant in [product] + graph.values("hasVariant", of: product) {
            for offer in graph.values("offers", of: variant) {
                // An AggregateOffer may list those that it sums up.
                let parts = try graph.values("offers", of: offer).map { part throws(PollError) in
                    try read(part, in: graph)
                }
                offers += parts.contains { $0.price != nil } ? parts : [try read(offer, in: graph)]
            }
        }
        return offers
    }

    /// The cheapest that can be had, or else the cheapest. Only prices in the first currency are compared.
    private func best(of offers: [Offer]) -> Offer? {
        let priced = offers.filter { $0.price != nil }
        let comparable = priced.filter { $0.currency == priced.first?.currency }
        let available = comparable.filter { $0.isAvailable != false }
        let cheapest = (available.isEmpty ? comparable : available).min { $0.price ?? 0 < $1.price ?? 0 }
        return cheapest ?? offers.first { $0.isAvailable != nil }
    }

    private func read(_ offer: JSON, in graph: SchemaGraph) throws(PollError) -> Offer {
        // Any other type of price is a list price or the like, and not what is to be paid.
        let specification = graph.values("priceSpecification", of: offer).first { specification in
            graph.term("priceType", of: specification).map { $0 == "saleprice" } ?? true
        }
        func text(_ property: String) -> String? {
            graph.text(property, of: offer) ?? specification.flatMap { graph.text(property, of: $0) }
        }
        var result = Offer(currency: text("priceCurrency")?.uppercased())
        if let written = text("price") ?? text("lowPrice") { result.price = try price(written) }
        switch graph.term("availability", of: offer) {
        case "instock", "instoreonly", "onlineonly", "limitedavailability", "madetoorder": result.isAvailable = true
        case "outofstock", "soldout", "discontinued", "backorder", "preorder", "presale", "reserved":
            result.isAvailable = false
        default: break
        }
        // Shops write 0 for what they cannot sell.
        if result.isAvailable == false, result.price == 0 { result.price = nil }
        return result
    }

    private func price(_ text: String) throws(PollError) -> Number? {
        switch WrittenNumber(String(text.prefix(100)), decimalMark: nil) {
        case .number(let number): return number
        case .none: return nil
        case .ambiguous:
            let advice = "use provider \"html\", and number() with the decimal mark"
            throw PollError(.shape, "the price \(JSON(String(text.prefix(40)))) could mean two things: \(advice)")
        }
    }
}
