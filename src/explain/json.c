/* Appends JSON values to a buffer, with the commas between them. */
#include "explain/json.h"
#include "base/json_text.h"

#include <inttypes.h>

void json_string(Buffer *out, const char *text)
{
    buffer_putc(out, '"');
    for (char spelling[JSON_SPELLING_BYTES]; *text; buffer_puts(out, spelling))
        text += json_spell(text, spelling);
    buffer_putc(out, '"');
}

void json_next(Buffer *out)
{
    if (out->size && !strchr("[{", out->data[out->size - 1]))
        buffer_putc(out, ',');
}

void json_add_string(Buffer *out, const char *text)
{
    json_next(out);
    json_string(out, text);
}

void json_add_number(Buffer *out, int64_t number)
{
    json_next(out);
    buffer_printf(out, "%" PRId64, number);
}

void json_add_text(Buffer *out, const char *json)
{
    json_next(out);
    buffer_puts(out, json);
}
