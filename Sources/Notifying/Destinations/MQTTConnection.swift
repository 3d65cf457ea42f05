import CMosquitto
import Config
import Glibc
import Platform

/// A blocking connection to a broker, made when there is something to publish. For one thread at a time.
final class MQTTConnection {
    struct Failure: Error { let cause: String }

    static let keepAliveSeconds: Int32 = 90
    private static let isInitialised = mosquitto_lib_init() == 0

    private let target: MQTTTarget
    private var client: OpaquePointer?
    private var connectCode: Int32?
    private var acknowledged: Int32?

    init(target: MQTTTarget) { self.target = target }

    /// Publishes at QoS 1, and returns once the broker has acknowledged the message.
    func publish(_ payload: [UInt8], to topic: String, retained: Bool) throws(Failure) {
        let deadline = Reactor.now + SinkContext.deliveryTimeout.components.seconds * 1_000_000_000
        let wasConnected = client != nil
        do {
            if !wasConnected { try connect(by: deadline) }
            var id: Int32 = 0
            acknowledged = nil
            try check(mosquitto_publish(client, &id, topic, Int32(clamping: payload.count), payload, 1, retained))
            try wait(by: deadline) { acknowledged == id }
        } catch {
            disconnect()
            // The broker may have restarted since the last message, which is no failure.
            guard wasConnected, Reactor.now < deadline else { throw error }
            try publish(payload, to: topic, retained: retained)
        }
    }

    func disconnect() {
        guard let client else { return }
        mosquitto_disconnect(client)
        mosquitto_destroy(client)
        self.client = nil
        connectCode = nil
    }

    private func connect(by deadline: Int64) throws(Failure) {
        guard Self.isInitialised, let client = mosquitto_new(nil, true, Unmanaged.passUnretained(self).toOpaque())
        else {
            throw Failure(cause: "libmosquitto cannot start")
        }
        self.client = client
        mosquitto_connect_callback_set(client) { _, context, code in
            context.map { Unmanaged<MQTTConnection>.fromOpaque($0).takeUnretainedValue() }?.connectCode = code
        }
        mosquitto_publish_callback_set(client) { _, context, id in
            context.map { Unmanaged<MQTTConnection>.fromOpaque($0).takeUnretainedValue() }?.acknowledged = id
        }
        try check(mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1))
        if let user = target.user { try check(mosquitto_username_pw_set(client, user, target.password?.reveal())) }
        if target.usesTLS {
            try check(mosquitto_tls_set(client, target.ca, target.ca == nil ? "/etc/ssl/certs" : nil, nil, nil, nil))
        }
        try check(mosquitto_connect(client, target.host, Int32(target.port), Self.keepAliveSeconds))
        try wait(by: deadline) { connectCode == 0 }
    }

    private func wait(by deadline: Int64, until isDone: () -> Bool) throws(Failure) {
        while !isDone() {
            guard Reactor.now < deadline else { throw Failure(cause: "\(target.host) did not answer in time") }
            try check(mosquitto_loop(client, 1000, 1))
        }
    }

    private func check(_ code: Int32) throws(Failure) {
        guard code != 0 else { return }
        let refusal = connectCode.flatMap { $0 == 0 ? nil : mosquitto_connack_string($0) }
        let reason = (refusal ?? mosquitto_strerror(code)).map { String(cString: $0) } ?? ""
        throw Failure(cause: "\(target.host):\(target.port): \(reason)")
    }
}
