#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma clang assume_nonnull begin

// Parsing: any JSON text in, canonical text out.

typedef enum __attribute__((enum_extensibility(closed))) {
    JSONStatusValid,
    JSONStatusBadSyntax,
    JSONStatusBadNumber,
    JSONStatusBadEscape,
    JSONStatusBadUTF8,
    JSONStatusRawControl,
    JSONStatusTrailingText,
    JSONStatusCutOff,
    JSONStatusTooDeep,
    JSONStatusTooManyDigits,
    JSONStatusExponentTooLarge,
    JSONStatusTooLarge,
} JSONStatus;

typedef struct {
    size_t depth; // below 1,000
    size_t digits;
    size_t exponent;
} JSONLimits;

typedef struct {
    JSONStatus status;
    const uint8_t *_Nullable text; // lives until json_release() on the same thread
    size_t length;
    ptrdiff_t fault; // where in the input it went wrong, or -1 if that is not known
} JSONResult;

/// Validates `input` wholly and rewrites it with no white space, no repeated name, and one spelling of each string.
JSONResult json_canonicalize(const uint8_t *_Nullable input, size_t length, JSONLimits limits);

/// Ends the use of the last result, and gives back the memory that a large document took.
void json_release(void);

bool json_is_utf8(const uint8_t *_Nullable input, size_t length);

// Estimating the work in any text, without parsing it.

typedef struct {
    size_t values; // commas and opening brackets
    size_t zeros;  // the sum of the exponents of 100 or more
} JSONSurvey;

JSONSurvey json_survey(const uint8_t *_Nullable text, size_t length);

// Navigating canonical text. Whatever the text holds, nothing at or past `limit` is read.

/// Where each array and object ends, but for those so short that scanning them is as quick.
typedef struct JSONIndex JSONIndex;

JSONIndex *_Nullable json_index_create(const uint8_t *_Nullable text, size_t limit);
void json_index_destroy(JSONIndex *_Nullable index);

/// The offset just past the value that begins at `start`, which is below `limit`.
size_t json_value_end(const uint8_t *_Nullable text, size_t start, size_t limit, const JSONIndex *_Nullable index);

/// Writes where each of the values from `start` on ends, up to `room` of them, and returns how many it wrote.
size_t json_child_ends(const uint8_t *_Nullable text, size_t start, size_t limit, const JSONIndex *_Nullable index,
                       uint32_t *_Nullable ends, size_t room);

/// How many leading bytes of a string's UTF-8 certainly need no escape.
size_t json_plain_prefix(const uint8_t *_Nullable text, size_t length);

/// The offset of `part` in `text`, or -1. This is memmem, which Swift's Glibc module leaves out.
ptrdiff_t find_bytes(const uint8_t *_Nullable text, size_t length, const char *part, size_t part_length);

#pragma clang assume_nonnull end

#ifdef __cplusplus
}
#endif
