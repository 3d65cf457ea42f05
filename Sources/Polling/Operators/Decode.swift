import FoundationEssentials

/// A decoder of whole documents, such as `JSONDecoder`.
public protocol TopLevelDecoder {
    /// What it decodes from.
    associatedtype Input

    /// Decodes one document.
    func decode<T: Decodable>(_ type: T.Type, from input: Input) throws -> T
}

extension JSONDecoder: TopLevelDecoder {
    public typealias Input = Data
}

extension Publisher {
    /// Decodes each value. One that does not decode cancels upstream and fails the stream.
    public func decode<Item: Decodable, Decoder: TopLevelDecoder>(
        type: Item.Type, decoder: Decoder
    ) -> some Publisher<Item, any Error> where Output == Decoder.Input {
        tryMap { try decoder.decode(type, from: $0) }
    }
}
