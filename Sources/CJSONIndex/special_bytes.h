#pragma once

#include <stdint.h>
#include <string.h>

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
