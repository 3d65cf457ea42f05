// toml++ behind a C interface: a document is parsed into one flat array, and toml++'s own tree is freed at once.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum __attribute__((enum_extensibility(closed))) : uint8_t {
    CTomlKindTable,
    CTomlKindArray,
    CTomlKindString,
    CTomlKindNumber,
    CTomlKindBoolean,
    CTomlKindDate,
} CTomlKind;

/// Both count from 1. Columns count code points.
typedef struct {
    uint32_t line, column;
} CTomlPosition;

/// A stretch of the document's `text`.
typedef struct {
    uint32_t start, count;
} CTomlSpan;

/// Nodes come in the order of the file, each followed by its descendants. The first is the root table.
typedef struct {
    CTomlKind kind;
    /// The index after its last descendant.
    uint32_t end;
    /// Empty in an array.
    CTomlSpan key;
    /// A scalar's value. An integer is in decimal; a float keeps its spelling, less the underscores.
    CTomlSpan text;
    CTomlPosition keyPosition, position;
} CTomlNode;

typedef struct {
    /// Null after a syntax error.
    const CTomlNode *_Nullable nodes;
    /// What the spans refer to, or the syntax error's description. Ends with a NUL.
    const char *_Nonnull text;
    CTomlPosition errorPosition;
} CTomlDocument;

/// Parses valid UTF-8 of under 2 GiB that has no byte-order mark.
const CTomlDocument *_Nonnull ctoml_parse(const uint8_t *_Nullable source, size_t count);
void ctoml_free(const CTomlDocument *_Nonnull document);

#ifdef __cplusplus
}
#endif
