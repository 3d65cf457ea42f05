#pragma once

#include <stdbool.h>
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

// The same for `plain_block` bytes, which is more than most strings have.
enum { plain_block = 32 };

__attribute__((always_inline)) static inline unsigned plain_bytes_in_block(const uint8_t *text) {
    typedef uint8_t Bytes __attribute__((vector_size(plain_block)));
    typedef bool Bits __attribute__((ext_vector_type(plain_block)));
    Bytes bytes;
    memcpy(&bytes, text, plain_block);
    Bits special = __builtin_convertvector(
        (bytes < 0x20) | (bytes == '"') | (bytes == '\\') | (bytes == 0x7F) | (bytes == 0xC2), Bits);
    uint32_t found = __builtin_bit_cast(uint32_t, special);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    found = __builtin_bitreverse32(found);
#endif
    return (unsigned)__builtin_ctzll(found | (uint64_t)1 << plain_block);
}
