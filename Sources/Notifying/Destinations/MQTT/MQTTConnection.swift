import CMosquitto
import Config
import Glibc
import Platform

/// A blocking connection to a broker, made when there is something to publish. For one thread at a time.
final class MQTTConnection {
    /// What the event loop must know to look after the connection between messages.
    struct State: Sendable {
        /// Nil while there is no connection.
        var socket: Int32?
        /// How long the broker lets the connection be silent.
        var keepAlive = Duration.zero
        /// How many connections have ended.
        var losses = 0
    }

    /// What libmosquitto's callbacks have heard on this connection.
    private struct Heard {
        var connectCode: Int32?
        var keepAliveSeconds = MQTTConnection.keepAliveSeconds
        var acknowledgement: (id: Int32, code: Int32)?
        /// The reason that the broker gave for hanging up.
        var disconnectCode: Int32?
    }

    /// A ping is the only thing that wakes an idle sink, and shows a broker that went without hanging up.
    private static let keepAliveSeconds: Int32 = 300
    /// MQTT 5's reason codes are failures from here up.
    private static let firstFailureCode: Int32 = 0x80
    private static let isInitialised = mosquitto_lib_init() == 0

    private let target: MQTTTarget
    private let clientID: String
    private var client: OpaquePointer?
    private var heard = Heard()
    private var losses = 0

    init(target: MQTTTarget) {
        self.target = target
        // Every broker must accept up to 23 letters and digits.
        clientID = target.clientID ?? "pollerd" + String(UInt64.random(in: .min ... .max), radix: 16)
    }

    var state: State {
        let socket = client.map { mosquitto_socket($0) }
        return State(socket: socket, keepAlive: .seconds(heard.keepAliveSeconds), losses: losses)
    }

    /// Publishes at QoS 1, and returns once the broker has acknowledged the message.
    func publish(_ payload: [UInt8], to topic: String, retained: Bool) throws(MQTTFailure) {
        let deadline = Self.deadlineFromNow
        let wasConnected = client != nil
        if !wasConnected { try connect(by: deadline) }
        do {
            try send(payload, to: topic, retained: retained)
        } catch {
            // The broker may have restarted since the last message, which is no failure.
            guard error.kind == .interrupted, wasConnected, Reactor.now < deadline else { throw error }
            try connect(by: deadline)
            try send(payload, to: topic, retained: retained)
        }
    }

    /// Between messages: reads what has come, and pings if that is due. It does not wait.
    func maintain() {
        guard client != nil else { return }
        if exchangePackets() != 0 { disconnect() }
    }

    func disconnect() {
        guard let client else { return }
        if heard.connectCode == 0 { losses += 1 }
        // A goodbye would make the broker drop the will.
        if !target.homeAssistant { mosquitto_disconnect(client) }
        mosquitto_destroy(client)
        self.client = nil
    }

    // MARK: Connecting

    /// Prefers MQTT 5, since a broker that speaks 3.1.1 acknowledges even what it throws away.
    private func connect(by deadline: Int64) throws(MQTTFailure) {
        do {
            try connect(version: MQTT_PROTOCOL_V5, by: deadline)
        } catch {
            guard error.kind == .interrupted, mayBeOlderBroker, Reactor.now < deadline else {
                throw connectFailure(error)
            }
            do {
                try connect(version: MQTT_PROTOCOL_V311, by: deadline)
            } catch {
                throw connectFailure(error)
            }
        }
    }

    /// An older broker hangs up, or refuses with a code of its own version.
    private var mayBeOlderBroker: Bool {
        guard let code = heard.connectCode else { return true }
        return code < Self.firstFailureCode || code == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION.rawValue
    }

    private func connectFailure(_ error: MQTTFailure) -> MQTTFailure {
        guard let code = heard.connectCode, code != 0 else {
            return MQTTFailure(kind: .unreachable, cause: error.cause)
        }
        let isVersion5 = code >= Self.firstFailureCode
        let reason = isVersion5 ? mosquitto_reason_string(code) : mosquitto_connack_string(code)
        return failure(.unreachable, Self.text(reason))
    }

    private func connect(version: Int32, by deadline: Int64) throws(MQTTFailure) {
        heard = Heard()
        let context = Unmanaged.passUnretained(self).toOpaque()
        guard Self.isInitialised, let client = mosquitto_new(clientID, true, context) else {
            throw MQTTFailure(kind: .unreachable, cause: "libmosquitto cannot start: \(Self.text(strerror(errno)))")
        }
        self.client = client
        listen(to: client)
        func check(_ code: Int32) throws(MQTTFailure) {
            if code != 0 { throw hangUp(.unreachable, Self.text(mosquitto_strerror(code))) }
        }
        try check(mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, version))
        try check(mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1))
        if let user = target.user { try check(mosquitto_username_pw_set(client, user, target.password?.reveal())) }
        if target.homeAssistant {
            let will = Array(Availability.offline.rawValue.utf8)
            try check(mosquitto_will_set(client, target.statusTopic, Int32(will.count), will, 1, true))
        }
        if target.usesTLS {
            try check(mosquitto_tls_set(client, target.ca, target.ca == nil ? "/etc/ssl/certs" : nil, nil, nil, nil))
        }
        try check(mosquitto_connect(client, target.host, Int32(target.port), Self.keepAliveSeconds))
        try wait(by: deadline) { heard.connectCode == 0 }
    }

    private func listen(to client: OpaquePointer) {
        mosquitto_connect_v5_callback_set(client) { _, context, code, _, properties in
            guard let connection = MQTTConnection.owner(of: context) else { return }
            connection.heard.connectCode = code
            var seconds: UInt16 = 0
            mosquitto_property_read_int16(properties, Int32(MQTT_PROP_SERVER_KEEP_ALIVE.rawValue), &seconds, false)
            if seconds > 0 { connection.heard.keepAliveSeconds = Int32(seconds) }
        }
        mosquitto_publish_v5_callback_set(client) { _, context, id, code, _ in
            MQTTConnection.owner(of: context)?.heard.acknowledgement = (id, code)
        }
        mosquitto_disconnect_v5_callback_set(client) { _, context, code, _ in
            // Lower codes are libmosquitto's own.
            guard code >= MQTTConnection.firstFailureCode else { return }
            MQTTConnection.owner(of: context)?.heard.disconnectCode = code
        }
    }

    private static func owner(of context: UnsafeMutableRawPointer?) -> MQTTConnection? {
        context.map { Unmanaged<MQTTConnection>.fromOpaque($0).takeUnretainedValue() }
    }

    // MARK: Sending

    private func send(_ payload: [UInt8], to topic: String, retained: Bool) throws(MQTTFailure) {
        let tooLarge = failure(.tooLarge, "a message of \(payload.count) bytes is too large for the broker")
        PayloadAllowance.take(payload.count)
        defer { PayloadAllowance.giveBack(payload.count) }

        var id: Int32 = 0
        heard.acknowledgement = nil
        let result = mosquitto_publish(client, &id, topic, Int32(clamping: payload.count), payload, 1, retained)
        if result == MOSQ_ERR_OVERSIZE_PACKET.rawValue || result == MOSQ_ERR_PAYLOAD_SIZE.rawValue { throw tooLarge }
        if result != 0 { throw hangUp(.interrupted, Self.text(mosquitto_strerror(result))) }
        do {
            try wait(by: Self.deadlineFromNow) { heard.acknowledgement?.id == id }
        } catch {
            throw Self.meansTooLarge(heard.disconnectCode) ? tooLarge : error
        }

        guard let code = heard.acknowledgement?.code, code >= Self.firstFailureCode else { return }
        if Self.meansTooLarge(code) { throw tooLarge }
        throw failure(.refused, "the broker denied a message to \(topic): \(Self.text(mosquitto_reason_string(code)))")
    }

    private static func meansTooLarge(_ code: Int32?) -> Bool { code == Int32(MQTT_RC_PACKET_TOO_LARGE.rawValue) }

    // MARK: Waiting

    private static var deadlineFromNow: Int64 {
        Reactor.now + SinkContext.deliveryTimeout.components.seconds * 1_000_000_000
    }

    /// Does the work of `mosquitto_loop`, which refuses descriptors from 1,024 up. A failure ends the connection.
    private func wait(by deadline: Int64, until isDone: () -> Bool) throws(MQTTFailure) {
        while !isDone() {
            guard Reactor.now < deadline else { throw hangUp(.interrupted, "the broker did not answer in time") }
            let events = mosquitto_want_write(client) ? POLLIN | POLLOUT : POLLIN
            var wanted = pollfd(fd: mosquitto_socket(client), events: Int16(events), revents: 0)
            // No longer than a second, since `poll` does not see what TLS has already decrypted.
            poll(&wanted, 1, 1000)
            let result = exchangePackets()
            guard result != 0 else { continue }
            let reason = heard.disconnectCode.map { mosquitto_reason_string($0) } ?? mosquitto_strerror(result)
            let failure = hangUp(.interrupted, Self.text(reason))
            // An acknowledgement counts even if the connection ended right after it.
            let isAcknowledged = heard.acknowledgement != nil && isDone()
            if !isAcknowledged { throw failure }
        }
    }

    /// Reads and writes what the socket is ready for. Returns libmosquitto's error, or 0.
    private func exchangePackets() -> Int32 {
        let readResult = mosquitto_loop_read(client, 1)
        if readResult != 0 { return readResult }
        if mosquitto_want_write(client) {
            let writeResult = mosquitto_loop_write(client, 1)
            if writeResult != 0 { return writeResult }
        }
        let pingResult = mosquitto_loop_misc(client)
        if pingResult != 0 { return pingResult }
        return mosquitto_socket(client) < 0 ? MOSQ_ERR_CONN_LOST.rawValue : 0
    }

    // MARK: Failures

    private func hangUp(_ kind: MQTTFailure.Kind, _ reason: String) -> MQTTFailure {
        disconnect()
        return failure(kind, reason)
    }

    private func failure(_ kind: MQTTFailure.Kind, _ reason: String) -> MQTTFailure {
        MQTTFailure(kind: kind, cause: "\(target.host):\(target.port): \(reason)")
    }

    private static func text(_ pointer: UnsafePointer<CChar>?) -> String { pointer.map { String(cString: $0) } ?? "" }
}
