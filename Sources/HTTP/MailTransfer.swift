import CCurl
import Platform

/// One message on its way to an SMTP server, through libcurl.
package struct MailTransfer: Sendable {
    package enum Encryption: Sendable {
        /// With a certificate that `ca`, or else the system, vouches for.
        case required(ca: String?)
        /// If the server offers it, and whatever its certificate.
        case optional
    }

    package struct Outcome: Sendable {
        /// Nil if the server has taken the message.
        package var failure: String?
        /// The server's answer to the message, or its last refusal, such as `550 No such user`.
        package var reply: String?
        /// Whether it failed at a recipient or at the message, and not while connecting or logging in.
        package var isAboutMessage = false
        /// The server's refusals of single recipients.
        package var refusals: [String] = []
    }

    /// `smtp://` or `smtps://`, and a host.
    package var server: String
    package var encryption: Encryption
    package var login: (user: String, password: String)?
    package var sender: String
    package var recipients: [String]
    /// Whether it goes on if some of the recipients are refused.
    package var passesOverRefused = false
    /// With its headers, and CRLF at the end of each line.
    package var message: [UInt8]
    package var timeout = Duration.seconds(30)

    package init(server: String, encryption: Encryption, sender: String, recipients: [String], message: [UInt8]) {
        self.server = server
        self.encryption = encryption
        self.sender = sender
        self.recipients = recipients
        self.message = message
    }

    /// Blocks until it has ended, or for about a second more once `isCancelled` is set.
    package func perform(isCancelled: Monitor<Bool>) -> Outcome {
        guard EasyHandle.isLibraryReady, let handle = curl_easy_init() else {
            return Outcome(failure: "libcurl cannot start")
        }
        let dialogue = Dialogue(unsent: message[...], isCancelled: isCancelled)
        let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
        errorText.pointee = 0
        let addresses = recipients.reduce(nil) { list, address in curl_slist_append(list, "<\(address)>") }
        defer {
            // Closing says QUIT, which still uses all of these.
            withExtendedLifetime(dialogue) { curl_easy_cleanup(handle) }
            curl_slist_free_all(addresses)
            errorText.deallocate()
        }
        setConnection(of: handle)
        dialogue.attach(to: handle)
        curl_set_pointer(handle, CURLOPT_ERRORBUFFER, errorText)
        curl_set_text(handle, CURLOPT_MAIL_FROM, "<\(sender)>")
        curl_set_pointer(handle, CURLOPT_MAIL_RCPT, addresses)
        curl_set_number(handle, CURLOPT_MAIL_RCPT_ALLLOWFAILS, passesOverRefused ? 1 : 0)
        curl_set_number(handle, CURLOPT_UPLOAD, 1)

        let code = curl_easy_perform(handle)
        if code == CURLE_OK { return Outcome(reply: dialogue.lastReply, refusals: dialogue.refusals) }
        let detail = errorText.pointee == 0 ? String(cString: curl_easy_strerror(code)) : String(cString: errorText)
        return Outcome(
            failure: detail, reply: dialogue.lastRefusal,
            isAboutMessage: dialogue.hasNamedRecipient, refusals: dialogue.refusals)
    }

    private func setConnection(of handle: UnsafeMutableRawPointer) {
        curl_set_text(handle, CURLOPT_URL, server)
        curl_set_text(handle, CURLOPT_PROTOCOLS_STR, "smtp,smtps")
        // The environment's proxy is meant for the web.
        curl_set_text(handle, CURLOPT_PROXY, "")
        curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
        curl_set_number(handle, CURLOPT_QUICK_EXIT, 1)
        curl_set_number(handle, CURLOPT_TIMEOUT, Int(timeout.components.seconds))
        // This also bounds the wait for the answer to QUIT.
        curl_set_number(handle, CURLOPT_SERVER_RESPONSE_TIMEOUT, Int(timeout.components.seconds))
        if let login {
            curl_set_text(handle, CURLOPT_USERNAME, login.user)
            curl_set_text(handle, CURLOPT_PASSWORD, login.password)
        }
        switch encryption {
        case .required(let ca):
            curl_set_number(handle, CURLOPT_USE_SSL, Int(CURLUSESSL_ALL.rawValue))
            guard let ca else { return }
            curl_set_text(handle, CURLOPT_CAINFO, ca)
            curl_set_text(handle, CURLOPT_CAPATH, nil)
        case .optional:
            curl_set_number(handle, CURLOPT_USE_SSL, Int(CURLUSESSL_TRY.rawValue))
            curl_set_number(handle, CURLOPT_SSL_VERIFYPEER, 0)
            curl_set_number(handle, CURLOPT_SSL_VERIFYHOST, 0)
        }
    }
}

/// Gives libcurl the message, and listens to what it and the server say, since its errors tell too little.
private final class Dialogue {
    private static let longestReply = 400

    private(set) var lastReply: String?
    private(set) var lastRefusal: String?
    private(set) var refusals: [String] = []
    private(set) var hasNamedRecipient = false
    /// Set until the server has answered the naming of this one.
    private var recipient: String?
    private var unsent: ArraySlice<UInt8>
    private let isCancelled: Monitor<Bool>

    init(unsent: ArraySlice<UInt8>, isCancelled: Monitor<Bool>) {
        self.unsent = unsent
        self.isCancelled = isCancelled
    }

    private static func owner(of context: UnsafeRawPointer?) -> Dialogue? {
        context.map { Unmanaged<Dialogue>.fromOpaque($0).takeUnretainedValue() }
    }

    func attach(to handle: UnsafeMutableRawPointer) {
        for option in [CURLOPT_READDATA, CURLOPT_DEBUGDATA, CURLOPT_XFERINFODATA] {
            curl_set_pointer(handle, option, Unmanaged.passUnretained(self).toOpaque())
        }
        curl_set_writer(handle, CURLOPT_READFUNCTION) { buffer, size, count, context in
            Dialogue.owner(of: context)?.fill(.init(start: buffer, count: size * count)) ?? 0
        }
        curl_set_listener(handle) { _, kind, bytes, count, context in
            Dialogue.owner(of: context)?.hear(.init(start: bytes, count: count), as: kind)
            return 0
        }
        curl_set_progress(handle) { context, _, _, _, _ in
            Dialogue.owner(of: context)?.isCancelled.withLock { $0 } == true ? 1 : 0
        }
    }

    private func fill(_ buffer: UnsafeMutableRawBufferPointer) -> Int {
        let part = unsent.prefix(buffer.count)
        buffer.copyBytes(from: part)
        unsent = unsent.dropFirst(part.count)
        return part.count
    }

    private func hear(_ bytes: UnsafeRawBufferPointer, as kind: curl_infotype) {
        guard kind == CURLINFO_HEADER_IN || kind == CURLINFO_HEADER_OUT else { return }
        let line = String(decoding: bytes.prefix(Self.longestReply).prefix { $0 >= 0x20 }, as: UTF8.self)
        if kind == CURLINFO_HEADER_IN { return hear(reply: line) }
        let command = "RCPT TO:"
        recipient = line.hasPrefix(command) ? String(line.dropFirst(command.count)) : nil
        if recipient != nil { hasNamedRecipient = true }
    }

    private func hear(reply line: String) {
        // 221 answers the QUIT that follows a failure.
        guard !line.hasPrefix("221") else { return }
        let isRefusal = line.hasPrefix("4") || line.hasPrefix("5")
        let continuesReply = lastReply?.dropFirst(3).first == "-"
        lastReply = line
        // Of a reply of several lines, the first gives the cause.
        guard !continuesReply else { return }
        let refusal = line + (recipient.map { ", for \($0)" } ?? "")
        lastRefusal = isRefusal ? refusal : nil
        if isRefusal, recipient != nil { refusals.append(refusal) }
    }
}
