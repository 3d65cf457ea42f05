import CLinux
import Glibc
import Platform

/// The kernel's news that polling must heed. Neither watch costs a wake-up until there is some.
enum MachineWatch {
    /// Calls `handler` when the wall clock is set, and after a suspend.
    static func clock(on reactor: Reactor, handler: @escaping (_ afterSuspend: Bool) -> Void) throws(SystemError) {
        let action = "cannot watch the clock"
        let timer = try systemCall(action) { timerfd_create(CLOCK_REALTIME, Int32(TFD_CLOEXEC | TFD_NONBLOCK)) }
        // A timer that never fires, but is cancelled by any jump of its clock.
        var never = itimerspec(it_interval: timespec(), it_value: timespec(tv_sec: 1 << 33, tv_nsec: 0))
        try systemCall(action) {
            timerfd_settime(timer, Int32(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET), &never, nil)
        }
        var slept = nanosecondsSuspended
        reactor.watch(timer, for: .readable) { _ in
            var count: UInt64 = 0
            _ = read(timer, &count, MemoryLayout<UInt64>.size)
            let before = slept
            slept = nanosecondsSuspended
            handler(slept - before > 1_000_000_000)
        }
    }

    /// Calls `handler` when a default route is added.
    static func defaultRoute(on reactor: Reactor, handler: @escaping () -> Void) throws(SystemError) {
        let action = "cannot watch for the network's return"
        let type = Int32(SOCK_RAW.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue)
        let netlink = try systemCall(action) { socket(AF_NETLINK, type, NETLINK_ROUTE) }
        var address = sockaddr_nl()
        address.nl_family = sa_family_t(AF_NETLINK)
        address.nl_groups = UInt32(RTMGRP_IPV4_ROUTE | RTMGRP_IPV6_ROUTE)
        try systemCall(action) {
            withUnsafeBytes(of: address) {
                bind(netlink, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
            }
        }
        reactor.watch(netlink, for: .readable) { _ in
            withUnsafeTemporaryAllocation(byteCount: 8192, alignment: 8) { buffer in
                let count = recv(netlink, buffer.baseAddress, buffer.count, 0)
                if announcesDefaultRoute(UnsafeRawBufferPointer(rebasing: buffer[..<max(count, 0)])) { handler() }
            }
        }
    }

    private static func announcesDefaultRoute(_ messages: UnsafeRawBufferPointer) -> Bool {
        let headerSize = MemoryLayout<nlmsghdr>.size
        var offset = 0
        while offset + headerSize + MemoryLayout<rtmsg>.size <= messages.count {
            let header = messages.loadUnaligned(fromByteOffset: offset, as: nlmsghdr.self)
            let route = messages.loadUnaligned(fromByteOffset: offset + headerSize, as: rtmsg.self)
            if header.nlmsg_type == RTM_NEWROUTE, route.rtm_dst_len == 0, route.rtm_type == RTN_UNICAST { return true }
            offset += max(headerSize, (Int(header.nlmsg_len) + 3) & ~3)
        }
        return false
    }

    private static var nanosecondsSuspended: Int64 {
        var awake = timespec()
        clock_gettime(CLOCK_MONOTONIC, &awake)
        return Reactor.now - Int64(awake.tv_sec) * 1_000_000_000 - Int64(awake.tv_nsec)
    }
}
