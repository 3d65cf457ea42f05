import CCurl

/// A URL of any scheme, taken apart by libcurl. No part is percent-decoded but the host.
package final class URLParts {
    private let handle: OpaquePointer

    /// Nil unless `text` is an absolute URL with a host, and with no space or control character.
    package init?(_ text: String) {
        guard let handle = curl_url() else { return nil }
        self.handle = handle
        guard follow(text) else { return nil }
    }

    deinit { curl_url_cleanup(handle) }

    /// In lower case.
    package var scheme: String { part(CURLUPART_SCHEME) ?? "" }
    package var user: String? { part(CURLUPART_USER) }
    package var password: String? { part(CURLUPART_PASSWORD) }
    /// In lower case. An IPv6 address has its brackets.
    package var host: String { part(CURLUPART_HOST)?.lowercased() ?? "" }
    /// Nil if none is written, or if it is the default of a scheme that libcurl knows.
    package var port: UInt16? { part(CURLUPART_PORT).flatMap { UInt16($0) } }
    /// At least `/`, and without `.` and `..` segments.
    package var path: String { part(CURLUPART_PATH) ?? "/" }
    package var query: String? { part(CURLUPART_QUERY) }
    package var fragment: String? { part(CURLUPART_FRAGMENT) }

    /// The parts put together again.
    var text: String? { part(CURLUPART_URL) }

    /// Becomes the URL that `reference` leads to from here. False if that is no URL.
    func follow(_ reference: String) -> Bool {
        if reference.utf8.contains(0) { return false }
        return curl_url_set(handle, CURLUPART_URL, reference, UInt32(CURLU_NON_SUPPORT_SCHEME)) == CURLUE_OK
    }

    func removeQuery() { curl_url_set(handle, CURLUPART_QUERY, nil, 0) }

    func removeFragment() { curl_url_set(handle, CURLUPART_FRAGMENT, nil, 0) }

    private func part(_ part: CURLUPart) -> String? {
        var value: UnsafeMutablePointer<CChar>?
        defer { curl_free(value) }
        curl_url_get(handle, part, &value, UInt32(CURLU_NO_DEFAULT_PORT))
        return value.map { String(cString: $0) }
    }
}
