#pragma once

#include <microhttpd.h>

/// Starts a server that the caller drives through its epoll descriptor. Swift cannot call the variadic original.
static inline struct MHD_Daemon *mhd_start(int listener, unsigned connections, unsigned idle_seconds,
                                           size_t connection_memory, void *context, MHD_AccessHandlerCallback on_request,
                                           MHD_RequestCompletedCallback on_end) {
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, context,
                            MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT, connections,
                            MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
                            connection_memory, MHD_OPTION_NOTIFY_COMPLETED, on_end, context, MHD_OPTION_END);
}

static inline int mhd_epoll_descriptor(struct MHD_Daemon *daemon) {
    return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

static inline int mhd_connection_descriptor(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}
