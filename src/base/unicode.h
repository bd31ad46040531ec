/* unicode.h - the encodings that source files come in. */
#ifndef BARRACUDA_BASE_UNICODE_H
#define BARRACUDA_BASE_UNICODE_H
#include "base/buffer.h"

/* The character at `*c`, which moves past it. A byte that starts no whole sequence stands for itself. */
uint32_t utf8_read(const char **c);
void utf8_put(Buffer *out, uint32_t point);

/* By its byte-order mark or, without one, by the zero bytes of its first two characters. */
bool utf16_is_likely(const char *bytes, size_t size);
/* Adds the same text as UTF-8. */
void utf16_decode(Buffer *out, const char *bytes, size_t size);
#endif
