/* Checks UTF-8, and escapes one character at a time. */
#include "base/json_text.h"

#include <stdio.h>

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, FIRST_PAIRED = 0x10000, LAST_CHARACTER = 0x10ffff };

size_t utf8_sequence(const char *text, uint32_t *point)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, FIRST_PAIRED};
    *point = (unsigned char)*text;
    if (*point < 0xc0 || *point >= 0xf8)
        return *point < 0x80;
    size_t length = 2u + (*point >= 0xe0) + (*point >= 0xf0);
    *point &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *point = *point << 6 | (text[i] & 0x3f);
    }
    return *point >= least[length] && *point <= LAST_CHARACTER && *point >> 11 != HIGH_SURROGATE >> 11 ? length : 0;
}

size_t json_spell(const char *text, char spelling[JSON_SPELLING_BYTES])
{
    uint32_t point;
    size_t length = utf8_sequence(text, &point);
    if (!length)
        point = LOW_SURROGATE + (unsigned char)*text;
    if (point == '"' || point == '\\' || point == '\n') {
        snprintf(spelling, JSON_SPELLING_BYTES, "\\%c", point == '\n' ? 'n' : (char)point);
    } else if (point >= ' ' && point <= '~' && point != '<' && point != '>' && point != '&') {
        spelling[0] = (char)point;
        spelling[1] = '\0';
    } else if (point < FIRST_PAIRED) {
        snprintf(spelling, JSON_SPELLING_BYTES, "\\u%04x", point);
    } else {
        snprintf(spelling, JSON_SPELLING_BYTES, "\\u%04x\\u%04x",
                 HIGH_SURROGATE + ((point - FIRST_PAIRED) >> 10 & 0x3ff), LOW_SURROGATE + (point & 0x3ff));
    }
    return MAX(length, 1);
}
