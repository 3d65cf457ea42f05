#pragma once

#include "CJSONIndex.h"
#include "special_bytes.h"

#include <algorithm>
#include <string_view>
#include <vector>

// Writes canonical JSON over the very buffer that is being read, always some way behind the reader,
// so that a large document is held once. Only escaping a control character narrows the gap.
class Writer {
public:
    static constexpr size_t least_gap = plain_block;

    void begin(uint8_t *buffer) {
        start = out = buffer;
        members.clear();
    }

    size_t length() const { return size_t(out - start); }
    size_t member_count() const { return members.size(); }

    void put(char byte) { *out++ = uint8_t(byte); }

    void put(std::string_view token) {
        memmove(out, token.data(), token.size());
        out += token.size();
    }

    // For a token of the input. That is padded, so a short one is copied at a fixed size, which needs no call.
    void put_token(std::string_view token) {
        if (token.size() > least_gap) return put(token);
        memcpy(out, token.data(), least_gap);
        out += token.size();
    }

    // Every item is followed by a comma, so the last one's gives way to the bracket.
    void close(char bracket) {
        if (out[-1] == ',') out--;
        put(bracket);
    }

    // `in` is just past the opening quote of a string that is known to be closed, and valid UTF-8.
    [[gnu::always_inline]] JSONStatus put_string(const uint8_t *in) {
        put('"');
        in = copy_plain(in);
        JSONStatus status = *in == '"' ? JSONStatusValid : put_rest_of_string(in);
        put('"');
        return status;
    }

    [[gnu::always_inline]] JSONStatus put_name(const uint8_t *in) {
        uint32_t offset = uint32_t(length());
        JSONStatus status = put_string(in);
        members.push_back({offset, uint32_t(length()) - offset});
        put(':');
        return status;
    }

    // Closes the object whose members begin at `first`. Of those with one name, the last stays.
    void close_object(size_t first) {
        if (may_repeat_name(first)) drop_repeated_names(first);
        members.resize(first);
        close('}');
    }

private:
    struct Member {
        uint32_t offset;
        uint32_t name_length;
    };

    uint8_t *start = nullptr;
    uint8_t *out = nullptr;
    std::vector<Member> members; // of all the objects that are open

    const uint8_t *copy_plain(const uint8_t *in) {
        uint8_t *to = out;
        unsigned plain;
        do {
            plain = plain_bytes_in_block(in);
            memcpy(to, in, plain_block);
            in += plain;
            to += plain;
        } while (plain == plain_block);
        out = to;
        return in;
    }

    [[gnu::noinline]] JSONStatus put_rest_of_string(const uint8_t *in) {
        for (; *in != '"'; in = copy_plain(in)) {
            uint32_t scalar = *in++;
            if (scalar == 0xC2) scalar = *in++;
            else if (scalar == '\\' && !read_escape(in, scalar)) return JSONStatusBadEscape;
            put_scalar(scalar);
            if (size_t(in - out) < least_gap) return JSONStatusTooLarge;
        }
        return JSONStatusValid;
    }

    static bool read_hex(const uint8_t *in, uint32_t &unit) {
        unit = 0;
        for (int i = 0; i < 4; i++) {
            uint32_t digit = uint32_t(in[i] - '0'), letter = uint32_t((in[i] | 0x20) - 'a');
            if (digit > 9 && letter > 5) return false;
            unit = unit * 16 + (digit <= 9 ? digit : letter + 10);
        }
        return true;
    }

    static bool read_escape(const uint8_t *&in, uint32_t &scalar) {
        switch (scalar = *in++) {
        case '"': case '\\': case '/': return true;
        case 'b': scalar = '\b'; return true;
        case 'f': scalar = '\f'; return true;
        case 'n': scalar = '\n'; return true;
        case 'r': scalar = '\r'; return true;
        case 't': scalar = '\t'; return true;
        case 'u': break;
        default: return false;
        }
        if (!read_hex(in, scalar)) return false;
        in += 4;
        uint32_t low;
        if (scalar >> 10 == 0xD800 >> 10 && in[0] == '\\' && in[1] == 'u' && read_hex(in + 2, low) &&
            low >> 10 == 0xDC00 >> 10) {
            scalar = 0x10000 + ((scalar & 0x3FF) << 10) + (low & 0x3FF);
            in += 6;
        } else if (scalar >= 0xD800 && scalar <= 0xDFFF) {
            scalar = 0xFFFD; // half an emoji, as servers make when they cut a text short
        }
        return true;
    }

    // Must agree with appendQuoted in JSON+Strings.swift.
    void put_scalar(uint32_t scalar) {
        switch (scalar) {
        case '"': return put("\\\"");
        case '\\': return put("\\\\");
        case '\b': return put("\\b");
        case '\f': return put("\\f");
        case '\n': return put("\\n");
        case '\r': return put("\\r");
        case '\t': return put("\\t");
        }
        if (scalar < 0x20 || (scalar >= 0x7F && scalar < 0xA0)) {
            put("\\u00");
            put("0123456789abcdef"[scalar >> 4]);
            put("0123456789abcdef"[scalar & 15]);
        } else if (scalar < 0x80) {
            put(char(scalar));
        } else {
            int trailing = scalar < 0x800 ? 1 : scalar < 0x10000 ? 2 : 3;
            put(char((0xFF80 >> trailing) | (scalar >> 6 * trailing)));
            while (trailing--) put(char(0x80 | ((scalar >> 6 * trailing) & 0x3F)));
        }
    }

    std::string_view name(size_t member) const {
        return {reinterpret_cast<const char *>(start) + members[member].offset, members[member].name_length};
    }

    bool may_repeat_name(size_t first) const {
        if (members.size() - first > 32) return true; // sorting is quicker than trying each pair
        // A bit for each sort of name seen, so that few have to be compared with the earlier ones.
        uint64_t seen = 0;
        for (size_t later = first; later < members.size(); later++) {
            std::string_view quoted = name(later);
            size_t sort = quoted.size() * 5 + uint8_t(quoted[1]) * 3u + uint8_t(quoted[quoted.size() - 2]);
            uint64_t bit = uint64_t(1) << sort % 64;
            bool is_new = !(seen & bit);
            seen |= bit;
            if (is_new) continue;
            for (size_t earlier = first; earlier < later; earlier++) {
                if (name(earlier) == name(later)) return true;
            }
        }
        return false;
    }

    [[gnu::noinline]] void drop_repeated_names(size_t first) {
        std::vector<uint32_t> order(members.size() - first);
        for (size_t i = 0; i < order.size(); i++) order[i] = uint32_t(first + i);
        std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
            return std::pair(name(a), a) < std::pair(name(b), b);
        });
        std::vector<bool> dropped(order.size());
        for (size_t i = 1; i < order.size(); i++) dropped[order[i - 1] - first] = name(order[i - 1]) == name(order[i]);

        size_t end = length();
        out = start + members[first].offset;
        for (size_t i = first; i < members.size(); i++) {
            size_t from = members[i].offset, to = i + 1 < members.size() ? members[i + 1].offset : end;
            if (!dropped[i - first]) put({reinterpret_cast<const char *>(start) + from, to - from});
        }
    }
};
