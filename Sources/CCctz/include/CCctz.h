#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A time zone. Any number of threads may use one at once.
typedef struct CCctzZone CCctzZone;

/// Takes a zone's name, or the absolute path of its file. Null if there is no such zone.
CCctzZone *_Nullable cctz_load(const char *_Nonnull name);
void cctz_destroy(CCctzZone *_Nonnull zone);

/// How many seconds the zone's clocks are ahead of UTC at a moment, given in seconds since 1970.
int cctz_offset(const CCctzZone *_Nonnull zone, int64_t moment);

#ifdef __cplusplus
}
#endif
