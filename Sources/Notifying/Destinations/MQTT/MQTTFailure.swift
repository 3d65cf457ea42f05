/// Why a broker did not take a message.
struct MQTTFailure: Error {
    enum Kind {
        /// There is no connection, so no other message would fare better.
        case unreachable
        /// The broker hung up on the message, or never acknowledged it.
        case interrupted
        /// The broker said no, as when its access list denies the topic.
        case refused
        /// The message is over the broker's limit.
        case tooLarge
    }

    let kind: Kind
    let cause: String
}
