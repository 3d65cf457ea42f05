import CCurl
import Glibc

/// A libcurl easy handle, which carries one request at a time and is then reused.
final class EasyHandle {
    let pointer: UnsafeMutableRawPointer
    var completion: ((Result<HTTPResponse, HTTPFailure>) -> Void)?

    /// If this is set, a long body is received in slices. It is called after each, and the next waits for `resume()`.
    var onPause: ((EasyHandle) -> Void)?
    private(set) var isPaused = false

    /// Sets libcurl up on first use, from any thread.
    static let isLibraryReady = curl_global_init(Int(CURL_GLOBAL_SSL)) == CURLE_OK

    /// As much of the reply as has come. Its status is set only by `result`.
    private(set) var response = HTTPResponse(status: 0)
    /// Whether the blank line that ends the reply's headers has come.
    private(set) var hasHead = false

    private static let maxHeaderBytes = 256 << 10
    private static let sliceBytes = 256 << 10
    private var bytesInSlice = 0
    private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
    private let parsedURL = curl_url()
    private var headerList: UnsafeMutablePointer<curl_slist>?
    /// libcurl sends straight from this array, which many requests may share. It must not change until `clear()`.
    private var requestBody: [UInt8] = []
    private var maxBody = 0
    private var isTimed = false
    private let area: DownloadArea?
    /// One of these is made when the body begins. With no `area`, it is unpacked as it comes.
    private var download: Download?
    private var unpacker: BodyUnpacker?
    /// Gets the body instead of those, if it takes the reply.
    private var stream: BodyStream?
    /// Why this handle ended the transfer, if it did.
    private var refusal: HTTPFailure?
    /// Whether the request or its reply has had any. Most have none, and need not pay for the jar.
    private var hasCookies = false
    /// Most requests are plain GETs, which can leave nearly every option as the last one set it.
    private var needsReset = true

    init?(area: DownloadArea? = nil) {
        guard Self.isLibraryReady, let pointer = curl_easy_init() else { return nil }
        self.pointer = pointer
        self.area = area
    }

    deinit {
        curl_easy_cleanup(pointer)
        curl_url_cleanup(parsedURL)
        curl_slist_free_all(headerList)
        errorText.deallocate()
    }

    fileprivate static func owner(of context: UnsafeRawPointer?) -> EasyHandle? {
        context.map { Unmanaged<EasyHandle>.fromOpaque($0).takeUnretainedValue() }
    }

    func prepare(for request: HTTPRequest) {
        if needsReset { reset() }
        maxBody = request.maxBody
        isTimed = request.isTimed
        errorText.pointee = 0
        let (seconds, attoseconds) = request.timeout.components
        let milliseconds = Int(min(seconds, 2_000_000)) * 1000 + Int(attoseconds / 1_000_000_000_000_000)
        curl_set_number(pointer, CURLOPT_TIMEOUT_MS, max(milliseconds, 1))
        setURL(request.url.text)
        setHeadersAndCookies(for: request)
        setRareOptions(for: request)
    }

    func prepare(toFill stream: BodyStream) {
        self.stream = stream
        needsReset = true
        // Over HTTP/2, pausing would not slow the server: see `pausesBefore`.
        curl_set_number(pointer, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1)
    }

    var status: Int { curl_get_number(pointer, CURLINFO_RESPONSE_CODE) }

    /// Hands over the body that has come since the last call.
    func takeBody() -> [UInt8] {
        let body = response.body
        response.body = []
        return body
    }

    /// The outcome of the request that has just ended with `code`.
    func result(_ code: CURLcode) -> Result<HTTPResponse, HTTPFailure> {
        response.status = status
        if isTimed { response.timings = Timings(of: pointer) }
        if hasCookies { response.cookies = CookieJar(copying: pointer) }
        return outcome(code).mapError { failure in
            var failure = failure
            if isTimed, hasHead, stream == nil { failure.partialReply = PartialReply(response) }
            return failure
        }
    }

    private func outcome(_ code: CURLcode) -> Result<HTTPResponse, HTTPFailure> {
        if code == CURLE_OK, refusal == nil { return wholeResponse() }
        var head = HTTPResponse(status: response.status, headers: response.headers)
        head.timings = response.timings
        // A plea to wait is heard even if the page that came with it is too long or cut short.
        if response.status >= 400, response.requestedWait(now: Int64(time(nil))) != nil {
            return .success(head)
        }
        if let refusal { return .failure(refusal) }
        // A server of streams may hold even an error open.
        if stream != nil, response.status > 200 { return .success(head) }
        var detail = errorText.pointee == 0 ? String(cString: curl_easy_strerror(code)) : String(cString: errorText)
        if stream == nil, response.isEventStream { detail += "; a stream of server-sent events needs `stream = true`" }
        let wasCutOff =
            [CURLE_GOT_NOTHING, CURLE_RECV_ERROR, CURLE_PARTIAL_FILE, CURLE_HTTP2_STREAM].contains(code)
            || (code == CURLE_OPERATION_TIMEDOUT && response.status == 200)
        let wasSent = curl_get_number(pointer, CURLINFO_REQUEST_SIZE) > 0
        return .failure(
            HTTPFailure(Self.kind(of: code, detail: detail), detail, wasCutOff: wasCutOff, wasSent: wasSent))
    }

    func resume() {
        isPaused = false
        bytesInSlice = 0
        curl_easy_pause(pointer, CURLPAUSE_CONT)
    }

    func clear() {
        bytesInSlice = 0
        completion = nil
        requestBody = []
        download = nil
        unpacker = nil
        stream = nil
        refusal = nil
        if hasCookies { CookieJar.removeAll(from: pointer) }
        hasCookies = false
        hasHead = false
        response = HTTPResponse(status: 0)
    }

    /// The reply that has come in full, unless what was packed in it is cut off.
    private func wholeResponse() -> Result<HTTPResponse, HTTPFailure> {
        do {
            try download?.finish(into: &response)
            try unpacker?.finish(into: &response.body)
        } catch {
            return response.withoutBody(after: error)
        }
        return .success(response)
    }

    private func reset() {
        needsReset = false
        curl_easy_reset(pointer)
        let context = Unmanaged.passUnretained(self).toOpaque()
        for option in [CURLOPT_PRIVATE, CURLOPT_WRITEDATA, CURLOPT_HEADERDATA] {
            curl_set_pointer(pointer, option, context)
        }
        // QUICK_EXIT: without it, cancelling waits for a slow DNS lookup to end.
        for option in [CURLOPT_NOSIGNAL, CURLOPT_QUICK_EXIT, CURLOPT_TCP_KEEPALIVE, CURLOPT_SUPPRESS_CONNECT_HEADERS] {
            curl_set_number(pointer, option, 1)
        }
        curl_set_pointer(pointer, CURLOPT_ERRORBUFFER, errorText)
        curl_set_text(pointer, CURLOPT_PROTOCOLS_STR, "http,https")
        curl_set_text(pointer, CURLOPT_ACCEPT_ENCODING, BodyUnpacker.acceptedCodings)
        curl_set_number(pointer, CURLOPT_HTTP_CONTENT_DECODING, 0)
        CookieJar.startEngine(of: pointer)
        // A folder of authorities is read on demand, where the bundle would be parsed whole for each connection.
        if curl_get_pointer(pointer, CURLINFO_CAPATH) != nil { curl_set_text(pointer, CURLOPT_CAINFO, nil) }
        curl_set_writer(pointer, CURLOPT_WRITEFUNCTION) { bytes, _, count, context in
            guard let handle = EasyHandle.owner(of: context) else { return 0 }
            if let stream = handle.stream, stream.head != nil {
                return handle.pass(.init(start: bytes, count: count), to: stream) ? count : Int(CURL_WRITEFUNC_PAUSE)
            }
            if handle.pausesBefore(count) { return Int(CURL_WRITEFUNC_PAUSE) }
            return handle.receive(body: .init(start: bytes, count: count)) ? count : 0
        }
        curl_set_writer(pointer, CURLOPT_HEADERFUNCTION) { bytes, _, count, context in
            guard let handle = EasyHandle.owner(of: context) else { return 0 }
            return handle.receive(header: .init(start: bytes, count: count)) ? count : 0
        }
    }

    /// Given a URL both as text and parsed, libcurl skips putting it together again, which is a tenth of its work.
    private func setURL(_ text: String) {
        curl_set_text(pointer, CURLOPT_URL, text)
        curl_url_set(parsedURL, CURLUPART_URL, nil, 0)
        let isParsed = curl_url_set(parsedURL, CURLUPART_URL, text, 0) == CURLUE_OK
        curl_set_pointer(pointer, CURLOPT_CURLU, isParsed ? UnsafeRawPointer(parsedURL) : nil)
    }

    private func setHeadersAndCookies(for request: HTTPRequest) {
        var headers = request.headers
        if !request.cookies.isEmpty {
            request.cookies.add(to: pointer)
            hasCookies = true
            // A request may have only one Cookie header. libcurl joins this option to the cookies that it sends.
            if let configured = headers["Cookie"] {
                headers.remove("Cookie")
                curl_set_text(pointer, CURLOPT_COOKIE, configured)
                needsReset = true
            }
        }
        curl_slist_free_all(headerList)
        headerList = nil
        headers.forEachLine { line, count in
            let nameLength = Int(strcspn(line, ":"))
            guard count == nameLength + ": ".utf8.count else {
                headerList = curl_slist_append(headerList, line)
                return
            }
            // To libcurl "Name:" means no such header, and "Name;" an empty one.
            headerList = curl_slist_append(headerList, String(cString: line).dropLast(2) + ";")
        }
        curl_set_pointer(pointer, CURLOPT_HTTPHEADER, headerList)
    }

    private func setRareOptions(for request: HTTPRequest) {
        func set(_ option: CURLoption, _ value: String?) {
            guard let value else { return }
            curl_set_text(pointer, option, value)
            needsReset = true
        }
        set(CURLOPT_CAINFO, request.tls?.ca)
        if request.tls?.ca != nil { curl_set_text(pointer, CURLOPT_CAPATH, nil) }
        set(CURLOPT_SSLCERT, request.tls?.cert)
        set(CURLOPT_SSLKEY, request.tls?.key)
        // An encrypted key must fail, not prompt.
        if request.tls?.cert != nil { set(CURLOPT_KEYPASSWD, "") }
        // An empty proxy turns off the environment's proxy variables, which must not divert a Unix socket.
        set(CURLOPT_PROXY, request.unixSocket == nil ? request.proxy : "")
        set(CURLOPT_UNIX_SOCKET_PATH, request.unixSocket)
        guard request.method != "GET" || request.body != nil else { return }
        set(CURLOPT_CUSTOMREQUEST, request.method)
        if request.method == "HEAD" {
            curl_set_number(pointer, CURLOPT_NOBODY, 1)
            return
        }
        requestBody = request.body ?? []
        curl_set_number(pointer, CURLOPT_POSTFIELDSIZE, requestBody.count)
        if requestBody.isEmpty {
            curl_set_text(pointer, CURLOPT_COPYPOSTFIELDS, "")
        } else {
            requestBody.withUnsafeBytes { curl_set_pointer(pointer, CURLOPT_POSTFIELDS, $0.baseAddress) }
        }
    }

    /// False ends the transfer.
    private func receive(header line: UnsafeRawBufferPointer) -> Bool {
        response.headers.receive(line)
        // Setting this bit puts a letter in lower case.
        if line.lazy.map({ $0 | 0x20 }).starts(with: "set-cookie".utf8) { hasCookies = true }
        let isBlank = line.first == UInt8(ascii: "\r") || line.first == UInt8(ascii: "\n")
        // A 1xx answer has a head of its own, before the reply's.
        if isBlank, status >= 200, !hasHead {
            hasHead = true
            offerHeadToStream()
        }
        if response.headers.byteCount > Self.maxHeaderBytes {
            refusal = HTTPFailure(.limit, "the reply's headers are over 256 KiB")
        }
        return refusal == nil
    }

    private func offerHeadToStream() {
        guard let stream else { return }
        var head = HTTPResponse(status: status, headers: response.headers)
        if isTimed { head.timings = Timings(of: pointer) }
        if stream.begin(with: head) { curl_set_number(pointer, CURLOPT_TIMEOUT_MS, 0) }
    }

    /// False pauses the transfer, until the stream has been read.
    private func pass(_ bytes: UnsafeRawBufferPointer, to stream: BodyStream) -> Bool {
        isPaused = !stream.offer(bytes) { [weak self] in self?.resume() }
        return !isPaused
    }

    /// libcurl reads for as long as a server keeps up, which on a fast network would stop the loop for seconds.
    private func pausesBefore(_ count: Int) -> Bool {
        bytesInSlice += count
        guard bytesInSlice > Self.sliceBytes, let onPause else { return false }
        // For a paused HTTP/2 stream, libcurl would keep in memory all that the server has been allowed to send.
        guard curl_get_number(pointer, CURLINFO_HTTP_VERSION) <= CURL_HTTP_VERSION_1_1 else { return false }
        isPaused = true
        onPause(self)
        return true
    }

    /// False ends the transfer.
    private func receive(body bytes: UnsafeRawBufferPointer) -> Bool {
        guard !bytes.isEmpty else { return true }
        do {
            if let area { try keep(bytes, in: area) } else { try unpack(bytes) }
        } catch {
            refusal = error
        }
        return refusal == nil
    }

    private func keep(_ bytes: UnsafeRawBufferPointer, in area: DownloadArea) throws(HTTPFailure) {
        if download == nil {
            download = Download(headers: response.headers, firstByte: bytes.first, maxBody: maxBody, area: area)
        }
        try download?.receive(bytes)
    }

    private func unpack(_ bytes: UnsafeRawBufferPointer) throws(HTTPFailure) {
        if unpacker == nil {
            unpacker = try BodyUnpacker(headers: response.headers, maxBody: maxBody)
            let length = response.headers["Content-Length"].flatMap { Int($0) }
            unpacker?.reserve(length ?? 0, in: &response.body)
        }
        try unpacker?.receive(bytes, into: &response.body)
    }

    private static func kind(of code: CURLcode, detail: String) -> HTTPFailure.Kind {
        switch code {
        case CURLE_OPERATION_TIMEDOUT: .timeout
        case CURLE_SSL_CONNECT_ERROR, CURLE_PEER_FAILED_VERIFICATION, CURLE_SSL_CERTPROBLEM, CURLE_SSL_CIPHER,
            CURLE_SSL_CACERT_BADFILE, CURLE_SSL_ISSUER_ERROR, CURLE_SSL_CLIENTCERT:
            .tls
        // TLS 1.3 refuses a client's certificate only after the handshake, with an alert.
        case CURLE_RECV_ERROR where detail.split(separator: " ").contains("alert"): .tls
        default: .network
        }
    }
}
