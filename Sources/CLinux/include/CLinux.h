// The parts of Linux that Swift's Glibc module leaves out.
#pragma once

#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/timerfd.h>
#include <sys/types.h>

void linux_name_thread(const char *name);

/// The user at the other end of a Unix socket. Returns -1 on failure.
int linux_peer_user(int socket, uid_t *user);

/// A descriptor that becomes readable when the process ends.
int linux_pidfd_open(pid_t process);

int linux_spawn_closefrom(posix_spawn_file_actions_t *actions, int lowest);

int linux_spawn_chdir(posix_spawn_file_actions_t *actions, const char *folder);

/// 1 if some process has the file open for writing, 0 if none has, and -1 if the caller may not know.
int linux_has_writer(int descriptor);

/// Makes `free` give large blocks back to the system. By default each thread comes to keep up to 64 MiB of them.
void linux_return_large_blocks(void);

/// Raises the soft limit on open files to the hard one, and returns it.
long linux_raise_file_limit(void);
