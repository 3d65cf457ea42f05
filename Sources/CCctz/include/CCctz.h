#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A time zone. Any number of threads may use one at once. Moments are in seconds since 1970.
typedef struct CCctzZone CCctzZone;

/// Takes the bytes of a TZif file. Null if cctz refuses them.
CCctzZone *_Nullable cctz_load(const uint8_t *_Nonnull bytes, size_t count);
void cctz_destroy(CCctzZone *_Nonnull zone);

/// How many seconds the zone's clocks are ahead of UTC at a moment.
int64_t cctz_offset(const CCctzZone *_Nonnull zone, int64_t moment);

/// The first moment at which the zone's clocks show `clock` or later. `clock` counts from their 1970-01-01 00:00.
int64_t cctz_first_moment(const CCctzZone *_Nonnull zone, int64_t clock);

#ifdef __cplusplus
}
#endif
