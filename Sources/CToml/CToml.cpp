#include "CToml.h"

// Link to the shared library instead of compiling the parser here.
#define TOML_HEADER_ONLY 0
#define TOML_SHARED_LIB 1
#include <toml++/toml.h>

#include <algorithm>
#include <string>
#include <vector>

namespace {

struct Document : CTomlDocument {
    std::vector<CTomlNode> nodeStorage;
    std::string textStorage;
};

/// Finds the source text of floats, since toml++ keeps only the nearest double.
class Spellings {
public:
    explicit Spellings(std::string_view source) : source(source) {
        for (size_t offset = 0; offset < source.size(); offset++) {
            if (source[offset] == '\n') lineStarts.push_back(offset + 1);
        }
    }

    std::string at(toml::source_position wanted) {
        // Going on from the last float keeps one very long line linear.
        if (wanted.line != position.line || wanted.column < position.column) {
            position = {wanted.line, 1};
            cursor = lineStarts[std::min<size_t>(wanted.line, lineStarts.size()) - 1];
        }
        for (; position.column < wanted.column && cursor < source.size(); position.column++) {
            do cursor++;
            while (cursor < source.size() && (source[cursor] & 0xC0) == 0x80);
        }
        size_t end = source.find_first_not_of("0123456789+-._eEinfa", cursor);
        std::string spelling(source.substr(cursor, end - cursor));
        spelling.erase(std::remove(spelling.begin(), spelling.end(), '_'), spelling.end());
        return spelling;
    }

private:
    std::string_view source;
    std::vector<size_t> lineStarts{0};
    toml::source_position position{1, 1};
    size_t cursor = 0;
};

class Flattener {
public:
    Flattener(std::string_view source, Document &document) : spellings(source), document(document) {}

    void add(const toml::node &node, std::string_view key, toml::source_position keyPosition) {
        size_t index = document.nodeStorage.size();
        CTomlNode flat{};
        flat.key = store(key);
        flat.keyPosition = {keyPosition.line, keyPosition.column};
        flat.position = {node.source().begin.line, node.source().begin.column};
        document.nodeStorage.emplace_back();

        if (auto table = node.as_table()) {
            flat.kind = CTomlKindTable;
            addMembers(*table);
        } else if (auto array = node.as_array()) {
            flat.kind = CTomlKindArray;
            for (auto &element : *array) add(element, {}, element.source().begin);
        } else if (auto string = node.as_string()) {
            flat.kind = CTomlKindString;
            flat.text = store(string->get());
        } else if (auto integer = node.as_integer()) {
            flat.kind = CTomlKindNumber;
            flat.text = store(std::to_string(integer->get()));
        } else if (node.is_floating_point()) {
            flat.kind = CTomlKindNumber;
            flat.text = store(spellings.at(node.source().begin));
        } else if (auto boolean = node.as_boolean()) {
            flat.kind = CTomlKindBoolean;
            flat.text = store(boolean->get() ? "true" : "false");
        } else {
            flat.kind = CTomlKindDate;
        }
        flat.end = static_cast<uint32_t>(document.nodeStorage.size());
        document.nodeStorage[index] = flat;
    }

private:
    Spellings spellings;
    Document &document;

    /// toml++ sorts a table by name; this restores the order of the file.
    void addMembers(const toml::table &table) {
        std::vector<std::pair<const toml::key *, const toml::node *>> members;
        members.reserve(table.size());
        for (auto &&[key, node] : table) members.emplace_back(&key, &node);
        std::sort(members.begin(), members.end(),
                  [](auto left, auto right) { return left.first->source().begin < right.first->source().begin; });
        for (auto [key, node] : members) add(*node, key->str(), key->source().begin);
    }

    CTomlSpan store(std::string_view text) {
        CTomlSpan span{static_cast<uint32_t>(document.textStorage.size()), static_cast<uint32_t>(text.size())};
        document.textStorage += text;
        return span;
    }
};

}  // namespace

const CTomlDocument *ctoml_parse(const uint8_t *bytes, size_t count) {
    std::string_view source(reinterpret_cast<const char *>(bytes), count);
    auto document = new Document();
    try {
        Flattener(source, *document).add(toml::parse(source), {}, {1, 1});
        document->nodeStorage.shrink_to_fit();
        document->textStorage.shrink_to_fit();
        document->nodes = document->nodeStorage.data();
    } catch (const toml::parse_error &error) {
        document->textStorage = error.description();
        document->errorPosition = {error.source().begin.line, error.source().begin.column};
    }
    document->text = document->textStorage.c_str();
    return document;
}

void ctoml_free(const CTomlDocument *document) { delete static_cast<const Document *>(document); }
