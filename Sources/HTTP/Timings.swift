import CCurl

/// When each stage of a request ended, from its start. One that was not needed, as on a kept connection, is nil.
package struct Timings: Sendable {
    package let lookup: Duration?
    package let connection: Duration?
    package let handshake: Duration?
    package let firstByte: Duration?
    package let total: Duration?

    init(of handle: UnsafeMutableRawPointer) {
        func time(_ info: CURLINFO) -> Duration? {
            let microseconds = curl_get_offset(handle, info)
            return microseconds > 0 ? .microseconds(microseconds) : nil
        }
        let isNew = curl_get_number(handle, CURLINFO_NUM_CONNECTS) > 0
        lookup = isNew ? time(CURLINFO_NAMELOOKUP_TIME_T) : nil
        connection = isNew ? time(CURLINFO_CONNECT_TIME_T) : nil
        handshake = isNew ? time(CURLINFO_APPCONNECT_TIME_T) : nil
        firstByte = time(CURLINFO_STARTTRANSFER_TIME_T)
        total = time(CURLINFO_TOTAL_TIME_T)
    }
}
