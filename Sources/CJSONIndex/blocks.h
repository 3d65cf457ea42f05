#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Text is scanned 64 bytes at a time, with whatever vectors the processor has.
enum { block_size = 64 };
typedef uint8_t Block __attribute__((vector_size(block_size)));
typedef bool BlockBits __attribute__((ext_vector_type(block_size)));

// A bit for each byte of which a comparison of blocks holds, the first byte's lowest.
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define WHERE(comparison) __builtin_bitreverse64(__builtin_bit_cast(uint64_t, __builtin_convertvector(comparison, BlockBits)))
#else
#define WHERE(comparison) __builtin_bit_cast(uint64_t, __builtin_convertvector(comparison, BlockBits))
#endif

// Has a function compiled a second time for wider vectors than every x86-64 has. The loader picks one,
// earlier than Thread Sanitizer can run any code.
#if defined(__x86_64__) && defined(__GLIBC__) && !__has_feature(thread_sanitizer)
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

// Reads no more than `length` bytes, and fills the rest of the block with zeros.
__attribute__((always_inline)) static inline void load_block(Block *block, const uint8_t *text, size_t length) {
    uint8_t padded[block_size];
    if (length < block_size) {
        memset(padded, 0, block_size);
        memcpy(padded, text, length);
        text = padded;
    }
    memcpy(block, text, block_size);
}
