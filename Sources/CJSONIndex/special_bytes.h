#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Looks at eight bytes at once for those that a canonical string may not hold bare: a quote, a backslash,
// a C0 control, DEL, and 0xC2, with which every C1 control begins. Returns how many come before the first.
static inline unsigned plain_bytes_in_word(const uint8_t *bytes) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
#define BELOW(value, bound) (((value) - ones * (bound)) & ~(value))
#define EQUAL(byte) BELOW(word ^ (ones * (byte)), 1)
    uint64_t found = (BELOW(word, 0x20) | EQUAL('"') | EQUAL('\\') | EQUAL(0x7F) | EQUAL(0xC2)) & (ones * 0x80);
#undef EQUAL
#undef BELOW
    return found ? (unsigned)__builtin_ctzll(found) / 8 : 8;
}

enum { plain_block = 32 };

// The same for `plain_block` bytes, which is more than most strings have.
static inline unsigned plain_bytes_in_block(const uint8_t *bytes) {
#ifdef __SSE2__
    uint64_t found = (uint64_t)1 << plain_block;
    for (int offset = 0; offset < plain_block; offset += 16) {
        __m128i some = _mm_loadu_si128((const __m128i *)(bytes + offset));
#define EQUAL(byte) _mm_cmpeq_epi8(some, _mm_set1_epi8((char)(byte)))
        __m128i controls = _mm_cmpeq_epi8(some, _mm_min_epu8(some, _mm_set1_epi8(0x1F)));
        __m128i special = controls | EQUAL('"') | EQUAL('\\') | EQUAL(0x7F) | EQUAL(0xC2);
#undef EQUAL
        found |= (uint64_t)_mm_movemask_epi8(special) << offset;
    }
    return (unsigned)__builtin_ctzll(found);
#else
    unsigned count = 0;
    for (unsigned plain = 8; plain == 8 && count < plain_block; count += plain) plain = plain_bytes_in_word(bytes + count);
    return count;
#endif
}
