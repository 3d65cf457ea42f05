#pragma once

// Without this, the journal calls are macros that add this header's name and line to every entry.
#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-daemon.h>
#include <systemd/sd-journal.h>
