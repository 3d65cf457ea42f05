#define _GNU_SOURCE

#include "CJSONIndex.h"
#include "blocks.h"
#include "special_bytes.h"

#include <stdlib.h>

enum { shortest_indexed = 64 };
static const uint32_t no_span = UINT32_MAX;

typedef struct {
    uint32_t start;
    uint32_t end; // while the span is open, the span that encloses it
} Span;

struct JSONIndex {
    size_t count;
    Span spans[]; // in order of start
};

static size_t string_end(const uint8_t *text, size_t start, size_t limit) {
    // Most strings are so short that the call would cost more than the search.
    size_t at = start + 1;
    if (at + plain_block < limit) {
        at += plain_bytes_in_block(text + at);
        if (text[at] == '"') return at + 1;
    }
    while (at < limit && at < start + 12 && text[at] != '\\') {
        if (text[at++] == '"') return at;
    }
    const uint8_t *quote = text + at - 1;
    while ((quote = memchr(quote + 1, '"', (size_t)(text + limit - quote - 1)))) {
        const uint8_t *escapes = quote;
        while (escapes[-1] == '\\') escapes--;
        if ((quote - escapes) % 2 == 0) return (size_t)(quote - text) + 1;
    }
    return limit;
}

// Brackets and braces differ in one bit.
static bool opens(uint8_t byte) { return (byte | 0x20) == '{'; }
static bool closes(uint8_t byte) { return (byte | 0x20) == '}'; }

// For each of up to 64 bytes, a bit in the mask of its kind.
typedef struct {
    uint64_t quotes, backslashes, brackets;
} Marks;

__attribute__((always_inline)) static inline Marks marks_in_block(const uint8_t *text, size_t length) {
    Block bytes;
    load_block(&bytes, text, length);
    Block folded = bytes | 0x20;
    return (Marks){WHERE(bytes == '"'), WHERE(bytes == '\\'), WHERE((folded == '{') | (folded == '}'))};
}

// What one block leaves to the next.
typedef struct {
    bool in_string, starts_escaped;
} Carry;

__attribute__((always_inline)) static inline uint64_t brackets_outside_strings(Marks marks, Carry *carry) {
    uint64_t escaped = carry->starts_escaped;
    carry->starts_escaped = false;
    for (uint64_t rest = marks.backslashes; (rest &= ~escaped); rest &= rest - 1) {
        uint64_t backslash = rest & -rest;
        escaped |= backslash << 1;
        carry->starts_escaped = backslash >> 63;
    }
    // A running parity of the quotes sets every bit from an opening quote up to its closing one.
    uint64_t inside = marks.quotes & ~escaped;
    for (int shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
    if (carry->in_string) inside = ~inside;
    carry->in_string = inside >> 63;
    return marks.brackets & ~inside;
}

WITH_WIDE_VECTORS static JSONIndex *make_index(const uint8_t *text, size_t limit) {
    if (limit >= no_span) return NULL;
    size_t capacity = limit / 64 + 64;
    JSONIndex *index = malloc(sizeof *index + capacity * sizeof(Span));
    if (!index) return NULL;
    uint32_t count = 0, open = no_span;
    Carry carry = {false, false};
    for (size_t block = 0; block < limit; block += block_size) {
        if (capacity - count < 64) {
            capacity *= 2;
            JSONIndex *grown = realloc(index, sizeof *index + capacity * sizeof(Span));
            if (!grown) break;
            index = grown;
        }
        uint64_t brackets = brackets_outside_strings(marks_in_block(text + block, limit - block), &carry);
        for (; brackets; brackets &= brackets - 1) {
            size_t at = block + (size_t)__builtin_ctzll(brackets);
            if (opens(text[at])) {
                index->spans[count] = (Span){(uint32_t)at, open};
                open = count++;
            } else if (open != no_span) {
                Span *span = &index->spans[open];
                if (at - span->start < shortest_indexed) count = open;
                open = span->end;
                span->end = (uint32_t)at + 1;
            }
        }
    }
    index->count = open == no_span ? count : 0;
    return index;
}

JSONIndex *json_index_create(const uint8_t *text, size_t limit) { return make_index(text, limit); }

void json_index_destroy(JSONIndex *index) { free(index); }

static const Span *find_span(const JSONIndex *index, size_t start) {
    if (!index || index->count == 0) return NULL;
    const Span *span = index->spans;
    for (size_t count = index->count; count > 1; count -= count / 2) {
        span += span[count / 2].start <= start ? count / 2 : 0;
    }
    return span->start == start ? span : NULL;
}

static size_t container_end(const uint8_t *text, size_t at, size_t limit) {
    for (size_t depth = 0; at < limit;) {
        if (text[at] == '"') {
            at = string_end(text, at, limit);
            continue;
        }
        uint8_t byte = text[at++];
        if (opens(byte)) depth++;
        if (closes(byte) && --depth == 0) return at;
    }
    return limit;
}

size_t json_value_end(const uint8_t *text, size_t start, size_t limit, const JSONIndex *index) {
    if (text[start] == '"') return string_end(text, start, limit);
    if (opens(text[start])) {
        const Span *span = find_span(index, start);
        return span && span->end <= limit ? span->end : container_end(text, start, limit);
    }
    size_t at = start + 1;
    while (at < limit && text[at] != ',' && !closes(text[at])) at++;
    return at;
}

size_t json_child_ends(const uint8_t *text, size_t start, size_t limit, const JSONIndex *index, uint32_t *ends,
                       size_t room) {
    const Span *next = NULL, *last = index ? index->spans + index->count : NULL;
    size_t count = 0;
    for (size_t at = start; at < limit && count < room; at++) {
        // In a list of flat items, each one's span follows the last one's.
        const Span *span = next && next < last && next->start == at ? next : opens(text[at]) ? find_span(index, at) : NULL;
        at = span && span->end <= limit ? span->end : json_value_end(text, at, limit, NULL);
        if (span) next = span + 1;
        ends[count++] = (uint32_t)at;
    }
    return count;
}

size_t json_plain_prefix(const uint8_t *text, size_t length) {
    size_t at = 0;
    for (; at + 8 <= length; at += 8) {
        unsigned plain = plain_bytes_in_word(text + at);
        if (plain < 8) return at + plain;
    }
    for (; at < length; at++) {
        uint8_t byte = text[at];
        if (byte < 0x20 || byte == '"' || byte == '\\' || byte == 0x7F || byte == 0xC2) break;
    }
    return at;
}

ptrdiff_t find_bytes(const uint8_t *text, size_t length, const char *part, size_t part_length) {
    if (length == 0) return part_length == 0 ? 0 : -1;
    const uint8_t *found = memmem(text, length, part, part_length);
    return found ? found - text : -1;
}
