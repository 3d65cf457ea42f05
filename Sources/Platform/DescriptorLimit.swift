import Glibc

/// How many files and sockets the process may have open.
package var descriptorLimit: Int { sysconf(Int32(_SC_OPEN_MAX)) }
