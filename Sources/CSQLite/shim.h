#pragma once

#include <sqlite3.h>

// SQLITE_TRANSIENT is a cast, which Swift cannot import.
static inline sqlite3_destructor_type sqlite3_transient(void) { return SQLITE_TRANSIENT; }
