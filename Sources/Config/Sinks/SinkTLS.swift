/// The `tls` table of a sink that speaks to a broker or a mail server.
struct SinkTLS: KeyedTable, Equatable {
    var ca = ""

    static let defaults = SinkTLS()
    static let keys = declare([
        Key("ca", \.ca, .pemFile, required: true, default: "", help: "A PEM file of the authorities to trust")
    ])
}
