/* json.h - JSON that is safe inside a script element, whatever bytes its strings hold. */
#ifndef BARRACUDA_EXPLAIN_JSON_H
#define BARRACUDA_EXPLAIN_JSON_H
#include "base/buffer.h"

/* Spelled as base/json_text.h says. */
void json_string(Buffer *out, const char *text);
/* Adds a comma, unless this is the first item of its array or object. */
void json_next(Buffer *out);
/* json_next, and then the item. */
void json_add_string(Buffer *out, const char *text);
void json_add_number(Buffer *out, int64_t number);
void json_add_text(Buffer *out, const char *json);
#endif
