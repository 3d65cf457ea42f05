#include "CJSONIndex.h"

enum { block = 64, lookahead = 3, largest_exponent = 10000 };

static inline bool is_digit(uint8_t byte) { return (uint8_t)(byte - '0') < 10; }
static inline bool is_e(uint8_t byte) { return (byte | 0x20) == 'e'; }
// Brackets and braces differ in one bit.
static inline bool precedes_value(uint8_t byte) { return (byte == ',') | ((byte | 0x20) == '{'); }

// The size of the exponent that follows `at`, if that is the `e` of a number or of a string that spells one.
static size_t exponent_after(const uint8_t *text, size_t at, size_t length) {
    size_t start = at;
    while (start > 0 && (is_digit(text[start - 1]) || text[start - 1] == '.')) start--;
    if (start == at || (start > 0 && (uint8_t)((text[start - 1] | 0x20) - 'a') < 26)) return 0;
    size_t end = at + 1, exponent = 0;
    if (end < length && (text[end] == '-' || text[end] == '+')) end++;
    for (; end < length && is_digit(text[end]); end++) {
        exponent = exponent * 10 + (size_t)(text[end] - '0');
        if (exponent > largest_exponent) return 0;
    }
    bool ends_value = end == length || text[end] == ',' || text[end] == '"' || (text[end] | 0x20) == '}';
    return ends_value && exponent >= 100 ? exponent : 0;
}

static size_t zeros_between(const uint8_t *text, size_t start, size_t end, size_t length) {
    size_t zeros = 0;
    for (size_t at = start; at < end; at++) {
        if (is_e(text[at])) zeros += exponent_after(text, at, length);
    }
    return zeros;
}

JSONSurvey json_survey(const uint8_t *text, size_t length) {
    JSONSurvey survey = {0, 0};
    size_t at = 0;
    for (; at + block + lookahead <= length; at += block) {
        // With no branch in it, the compiler does this loop many bytes at a time.
        uint8_t values = 0, may_have_exponent = 0;
        for (const uint8_t *byte = text + at; byte < text + at + block; byte++) {
            values += precedes_value(*byte);
            may_have_exponent |= (uint8_t)is_e(byte[0]) & (uint8_t)is_digit(byte[2]) & (uint8_t)is_digit(byte[3]);
        }
        survey.values += values;
        if (may_have_exponent) survey.zeros += zeros_between(text, at, at + block, length);
    }
    survey.zeros += zeros_between(text, at, length, length);
    for (; at < length; at++) survey.values += precedes_value(text[at]);
    return survey;
}
