// The libraries behind HTTP's content codings.
#pragma once

#define ZLIB_CONST

#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

// Swift cannot call a macro.
static inline int inflate_start(z_stream *stream, int window_bits) { return inflateInit2(stream, window_bits); }
