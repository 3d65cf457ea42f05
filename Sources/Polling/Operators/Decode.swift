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

/// An encoder of whole documents, such as `JSONEncoder`.
public protocol TopLevelEncoder {
    /// What it encodes to.
    associatedtype Output

    /// Encodes one document.
    func encode<T: Encodable>(_ value: T) throws -> Output
}

extension JSONEncoder: TopLevelEncoder {
    public typealias Output = Data
}

extension Publisher {
    /// Decodes each value. One that does not decode cancels upstream and fails the stream.
    public func decode<Item: Decodable, Decoder: TopLevelDecoder>(
        type: Item.Type, decoder: Decoder
    ) -> AnyPublisher<Item, any Error> where Output == Decoder.Input {
        tryTransform(state: ()) { _, input in .send(try decoder.decode(type, from: input)) }
    }

    /// Encodes each value. One that does not encode cancels upstream and fails the stream.
    public func encode<Encoder: TopLevelEncoder>(encoder: Encoder) -> AnyPublisher<Encoder.Output, any Error>
    where Output: Encodable {
        tryTransform(state: ()) { _, value in .send(try encoder.encode(value)) }
    }
}
