#include "CJSONIndex.h"
#include "blocks.h"

enum { largest_exponent = 10000 };

static inline bool is_digit(uint8_t byte) { return (uint8_t)(byte - '0') < 10; }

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

WITH_WIDE_VECTORS static JSONSurvey survey_blocks(const uint8_t *text, size_t length) {
    JSONSurvey survey = {0, 0};
    for (size_t at = 0; at < length; at += block_size) {
        Block bytes;
        load_block(&bytes, text + at, length - at);
        // Brackets and braces differ in one bit, as do the cases of a letter.
        Block folded = bytes | 0x20;
        survey.values += (size_t)__builtin_popcountll(WHERE((bytes == ',') | (folded == '{')));

        // A large exponent has a digit before its `e`, and two and three places after. Any byte past the block may be one.
        uint64_t others = ~WHERE((bytes - '0' < 10) | (bytes == '.'));
        uint64_t suspects = WHERE(folded == 'e') & ~(others << 1 | others >> 2 | others >> 3);
        for (; suspects; suspects &= suspects - 1) {
            survey.zeros += exponent_after(text, at + (size_t)__builtin_ctzll(suspects), length);
        }
    }
    return survey;
}

JSONSurvey json_survey(const uint8_t *text, size_t length) { return survey_blocks(text, length); }
