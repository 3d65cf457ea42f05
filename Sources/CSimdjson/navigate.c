#define _GNU_SOURCE

#include "CSimdjson.h"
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
    const uint8_t *quote = text + start;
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

JSONIndex *json_index_create(const uint8_t *text, size_t limit) {
    if (limit >= no_span) return NULL;
    size_t capacity = limit / 256 + shortest_indexed;
    JSONIndex *index = malloc(sizeof *index + capacity * sizeof(Span));
    if (!index) return NULL;
    uint32_t count = 0, open = no_span;
    for (size_t at = 0; at < limit;) {
        uint8_t byte = text[at];
        if (byte == '"') {
            at = string_end(text, at, limit);
            continue;
        }
        if (opens(byte)) {
            if (count == capacity) {
                capacity *= 2;
                JSONIndex *grown = realloc(index, sizeof *index + capacity * sizeof(Span));
                if (!grown) break;
                index = grown;
            }
            index->spans[count] = (Span){(uint32_t)at, open};
            open = count++;
        } else if (closes(byte) && open != no_span) {
            Span *span = &index->spans[open];
            if (at - span->start < shortest_indexed) count = open;
            open = span->end;
            span->end = (uint32_t)at + 1;
        }
        at++;
    }
    index->count = open == no_span ? count : 0;
    return index;
}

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
