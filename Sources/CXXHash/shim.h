#pragma once

#include <xxhash.h>

#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
// Declares the variants that use the widest vectors this processor has. They give the same hashes.
#define XXH_DISPATCH_DISABLE_REPLACE
#include <xxh_x86dispatch.h>

static inline XXH128_hash_t xxh3_128_of_long_input(const void *input, size_t length) {
    return XXH3_128bits_dispatch(input, length);
}
#else
static inline XXH128_hash_t xxh3_128_of_long_input(const void *input, size_t length) {
    return XXH3_128bits(input, length);
}
#endif
