import CCurl
import Glibc

/// The cookies that servers have set during one poll.
///
/// libcurl's engine decides which to accept and which to send. A handle serves one feed after another, so the cookies
/// are put into it for each request and taken out again.
package struct CookieJar: Sendable {
    /// Bounds what a server can pile up over many redirects and pages.
    private static let maxCookies = 300

    /// C strings, each a line of libcurl's cookie file.
    private var lines: [[CChar]] = []

    package init() {}

    /// The cookies that a handle holds.
    init(copying handle: UnsafeMutableRawPointer) {
        let list = curl_get_list(handle, CURLINFO_COOKIELIST)
        defer { curl_slist_free_all(list) }
        var next = list
        while let entry = next?.pointee, lines.count < Self.maxCookies {
            lines.append(Array(UnsafeBufferPointer(start: entry.data, count: strlen(entry.data) + 1)))
            next = entry.next
        }
    }

    var isEmpty: Bool { lines.isEmpty }

    /// Makes a handle take note of cookies. Adding one does that, even if it is blank.
    static func startEngine(of handle: UnsafeMutableRawPointer) { curl_set_text(handle, CURLOPT_COOKIELIST, "") }

    static func removeAll(from handle: UnsafeMutableRawPointer) { curl_set_text(handle, CURLOPT_COOKIELIST, "ALL") }

    func add(to handle: UnsafeMutableRawPointer) {
        for line in lines { curl_set_text(handle, CURLOPT_COOKIELIST, line) }
    }
}
