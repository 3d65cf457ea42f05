// The library is built with threads, and its headers must agree.
#define SIMDJSON_THREADS_ENABLED 1
// Its inline code would otherwise check its own assumptions at every token.
#define NDEBUG

#include "CJSONIndex.h"
#include "Writer.h"

#include <memory>
#include <simdjson.h>

namespace {

namespace ondemand = simdjson::ondemand;

constexpr size_t largest_input = size_t(1) << 30;
constexpr size_t largest_kept = 256 << 10;

// What a thread keeps from one document to the next.
struct Workspace {
    ondemand::parser parser;
    Writer writer;
    std::unique_ptr<uint8_t[]> buffer;
    size_t capacity = 0;
};

thread_local Workspace workspace;

bool is_space(char byte) { return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t'; }
bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// On-Demand hands over a number's text unchecked, which is what lets every digit be kept.
JSONStatus check_number(std::string_view token, const JSONLimits &limits) {
    size_t at = 0;
    auto accept = [&](char byte) { return at < token.size() && token[at] == byte && ++at; };
    auto skip_digits = [&] {
        size_t first = at;
        while (at < token.size() && is_digit(token[at])) at++;
        return at - first;
    };
    accept('-');
    size_t digits = accept('0') ? 1 : skip_digits(), exponent = 0;
    if (digits == 0) return JSONStatusBadNumber;
    if (accept('.')) {
        size_t fraction = skip_digits();
        if (fraction == 0) return JSONStatusBadNumber;
        digits += fraction;
    }
    if (accept('e') || accept('E')) {
        if (!accept('+')) accept('-');
        size_t first = at;
        if (skip_digits() == 0) return JSONStatusBadNumber;
        if (at - first > limits.digits) return JSONStatusTooManyDigits;
        for (; first < at && exponent <= limits.exponent; first++) exponent = exponent * 10 + size_t(token[first] - '0');
    }
    if (at < token.size()) return JSONStatusBadNumber;
    if (digits > limits.digits) return JSONStatusTooManyDigits;
    return exponent > limits.exponent ? JSONStatusExponentTooLarge : JSONStatusValid;
}

// Visits every value, since On-Demand validates only what is visited.
struct Walk {
    Writer &writer;
    JSONLimits limits;
    const char *last_token = nullptr;

    [[gnu::always_inline]] JSONStatus value(ondemand::value value, size_t depth) {
        std::string_view token = value.raw_json_token();
        last_token = token.data();
        switch (*token.data()) {
        case '[': return depth < limits.depth ? array(value, depth + 1) : JSONStatusTooDeep;
        case '{': return depth < limits.depth ? object(value, depth + 1) : JSONStatusTooDeep;
        case '"': {
            ondemand::raw_json_string string;
            if (value.get_raw_json_string().get(string)) return JSONStatusBadSyntax;
            return writer.put_string(reinterpret_cast<const uint8_t *>(string.raw()));
        }
        default: return scalar(token);
        }
    }

    JSONStatus scalar(std::string_view token) {
        while (!token.empty() && is_space(token.back())) token.remove_suffix(1);
        if (token.empty()) return JSONStatusBadSyntax;
        if (token[0] == '-' || is_digit(token[0])) {
            if (JSONStatus status = check_number(token, limits)) return status;
        } else if (token != "true" && token != "false" && token != "null") {
            return JSONStatusBadSyntax;
        }
        writer.put_token(token);
        return JSONStatusValid;
    }

    JSONStatus array(ondemand::value container, size_t depth) {
        ondemand::array array;
        if (container.get_array().get(array)) return JSONStatusBadSyntax;
        writer.put('[');
        for (auto element : array) {
            if (element.error()) return JSONStatusBadSyntax;
            if (JSONStatus status = value(element.value_unsafe(), depth)) return status;
            writer.put(',');
        }
        writer.close(']');
        return JSONStatusValid;
    }

    JSONStatus object(ondemand::value container, size_t depth) {
        ondemand::object object;
        if (container.get_object().get(object)) return JSONStatusBadSyntax;
        writer.put('{');
        size_t first = writer.member_count();
        for (auto member : object) {
            if (member.error()) return JSONStatusBadSyntax;
            ondemand::field &field = member.value_unsafe();
            last_token = field.key().raw() - 1;
            if (JSONStatus status = writer.put_name(reinterpret_cast<const uint8_t *>(field.key().raw()))) return status;
            if (JSONStatus status = value(field.value(), depth)) return status;
            writer.put(',');
        }
        writer.close_object(first);
        return JSONStatusValid;
    }

    // The input comes wrapped in brackets, because On-Demand treats a scalar at the root as a special case.
    JSONStatus wrapped(ondemand::parser &parser, const uint8_t *text, size_t length) {
        ondemand::document document;
        switch (parser.iterate(text, length, length + simdjson::SIMDJSON_PADDING).get(document)) {
        case simdjson::SUCCESS: break;
        case simdjson::UTF8_ERROR: return JSONStatusBadUTF8;
        case simdjson::UNESCAPED_CHARS: return JSONStatusRawControl;
        case simdjson::CAPACITY:
        case simdjson::MEMALLOC: return JSONStatusTooLarge;
        default: return JSONStatusBadSyntax;
        }
        ondemand::array wrapper;
        if (document.get_array().get(wrapper)) return JSONStatusBadSyntax;
        bool has_root = false;
        for (auto root : wrapper) {
            if (has_root) return trailing_text(document);
            if (root.error()) return JSONStatusBadSyntax;
            if (JSONStatus status = value(root.value_unsafe(), 0)) return status;
            has_root = true;
        }
        if (!has_root) return JSONStatusBadSyntax;
        return document.current_location().error() ? JSONStatusValid : trailing_text(document);
    }

    JSONStatus trailing_text(ondemand::document &document) {
        if (document.current_location().get(last_token)) last_token = nullptr;
        return JSONStatusTrailingText;
    }
};

// simdjson refuses an unfinished document without saying so, and before its depth is seen.
JSONStatus diagnose(const uint8_t *input, size_t length, size_t depth_limit, JSONStatus status) {
    size_t depth = 0;
    bool in_string = false;
    for (size_t at = 0; at < length; at++) {
        uint8_t byte = input[at];
        if (byte == '"') in_string = !in_string;
        else if (in_string) at += byte == '\\';
        else if (byte == '[' || byte == '{') depth++;
        else if ((byte == ']' || byte == '}') && depth > 0 && --depth == 0) return status;
        else if (depth == 0 && !is_space(char(byte))) return status;
        if (depth > depth_limit) return JSONStatusTooDeep;
    }
    return depth > 0 || in_string ? JSONStatusCutOff : status;
}

JSONResult canonicalize(const uint8_t *input, size_t length, JSONLimits limits) {
    Workspace &space = workspace;
    // Room for the output to outgrow the input, as it does by five bytes for each DEL.
    size_t gap = 2 * Writer::least_gap + std::min(5 * length, (1 << 20) + length / 8);
    size_t needed = gap + length + 2 + simdjson::SIMDJSON_PADDING;
    if (space.capacity < needed) {
        space.buffer.reset(new uint8_t[needed]);
        space.capacity = needed;
    }
    uint8_t *text = space.buffer.get() + gap;
    text[0] = '[';
    memcpy(text + 1, input, length);
    text[length + 1] = ']';
    memset(text + length + 2, ' ', simdjson::SIMDJSON_PADDING);

    space.writer.begin(space.buffer.get());
    Walk walk{space.writer, limits};
    JSONStatus status = walk.wrapped(space.parser, text, length + 2);
    if (length > largest_kept) space.parser = ondemand::parser();
    if (status == JSONStatusValid) return {status, space.buffer.get(), space.writer.length(), -1};
    if (status < JSONStatusCutOff) status = diagnose(input, length, limits.depth, status);
    return {status, nullptr, 0, walk.last_token ? walk.last_token - reinterpret_cast<const char *>(text + 1) : -1};
}

} // namespace

JSONResult json_canonicalize(const uint8_t *input, size_t length, JSONLimits limits) {
    if (length == 0) return {JSONStatusCutOff, nullptr, 0, -1};
    try {
        if (length <= largest_input) return canonicalize(input, length, limits);
    } catch (const std::bad_alloc &) {
    }
    return {JSONStatusTooLarge, nullptr, 0, -1};
}

void json_release(void) {
    if (workspace.capacity > 6 * largest_kept) workspace = Workspace();
}

bool json_is_utf8(const uint8_t *input, size_t length) {
    return length == 0 || simdjson::validate_utf8(reinterpret_cast<const char *>(input), length);
}
