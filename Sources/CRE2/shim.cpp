#include "CRE2.h"

#include <memory>
#include <re2/re2.h>

struct CRE2Pattern : RE2 {
    using RE2::RE2;
};

CRE2Pattern *cre2_compile(const char *pattern, size_t memory) {
    RE2::Options options;
    options.set_log_errors(false);
    options.set_never_capture(true);
    options.set_max_mem(int64_t(memory));
    auto compiled = std::make_unique<CRE2Pattern>(pattern, options);
    return compiled->ok() ? compiled.release() : nullptr;
}

void cre2_destroy(CRE2Pattern *pattern) { delete pattern; }

bool cre2_matches(const CRE2Pattern *pattern, const unsigned char *text, size_t length, bool wholly) {
    re2::StringPiece subject(reinterpret_cast<const char *>(text), length);
    return pattern->Match(subject, 0, length, wholly ? RE2::ANCHOR_BOTH : RE2::UNANCHORED, nullptr, 0);
}
