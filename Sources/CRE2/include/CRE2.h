#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A compiled expression. Any number of threads may match with one at once.
typedef struct CRE2Pattern CRE2Pattern;

/// Null if RE2 refuses the pattern or it needs more than `memory` bytes. Nothing is logged.
CRE2Pattern *_Nullable cre2_compile(const char *_Nonnull pattern, size_t memory);
void cre2_destroy(CRE2Pattern *_Nonnull pattern);

bool cre2_matches(const CRE2Pattern *_Nonnull pattern, const unsigned char *_Nullable text, size_t length, bool wholly);

#ifdef __cplusplus
}
#endif
