/* json_text.h - spells any bytes as the inside of a JSON string. It allocates nothing, so the runtime may use it. */
#ifndef BARRACUDA_BASE_JSON_TEXT_H
#define BARRACUDA_BASE_JSON_TEXT_H
#include "base/base.h"

/* The length of the well-formed UTF-8 sequence at `text`, or 0 if there is none. */
size_t utf8_sequence(const char *text, uint32_t *point);

/* Spells the character at `text` so that it is safe inside a script element: in printable ASCII, with none of `<`, `>`
 * and `&`. A byte that is not UTF-8 becomes U+DC00 plus that byte. Returns how many bytes it has read. */
enum { JSON_SPELLING_BYTES = sizeof "\\ud800\\udc00" };
size_t json_spell(const char *text, char spelling[JSON_SPELLING_BYTES]);
#endif
