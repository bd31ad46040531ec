/* Appends JSON values to a buffer, with the commas between them. */
#include "explain/json.h"
#include "base/unicode.h"

#include <inttypes.h>

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, FIRST_PAIRED = 0x10000, LAST_CHARACTER = 0x10ffff };

static uint32_t read_character(const char **text)
{
    const char *start = *text;
    uint32_t point = utf8_read(text);
    ptrdiff_t shortest = 1 + (point >= 0x80) + (point >= 0x800) + (point >= FIRST_PAIRED);
    bool is_character = point <= LAST_CHARACTER && point >> 11 != HIGH_SURROGATE >> 11;
    if (*text - start == shortest && is_character && (unsigned char)*start < 0xf8)
        return point;
    *text = start + 1;
    return LOW_SURROGATE + (unsigned char)*start;
}

void json_string(Buffer *out, const char *text)
{
    buffer_putc(out, '"');
    while (*text) {
        uint32_t point = read_character(&text);
        if (point == '"' || point == '\\' || point == '\n')
            buffer_printf(out, "\\%c", point == '\n' ? 'n' : (char)point);
        else if (point >= ' ' && point <= '~' && point != '<' && point != '>' && point != '&')
            buffer_putc(out, (char)point);
        else if (point < FIRST_PAIRED)
            buffer_printf(out, "\\u%04x", point);
        else
            buffer_printf(out, "\\u%04x\\u%04x", HIGH_SURROGATE + ((point - FIRST_PAIRED) >> 10),
                          LOW_SURROGATE + (point & 0x3ff));
    }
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
