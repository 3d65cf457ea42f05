import Glibc

let status = Program.run(Array(CommandLine.arguments.dropFirst()))
// Output is never buffered, and `exit` would spend a millisecond on the libraries' own tidying up.
_exit(status.rawValue)
