#include "base/unicode.h"
#include "explain/json.h"
#include "tests/support/check.h"

#include <stdlib.h>

static const char *quoted(Arena *arena, const char *text)
{
    Buffer out = {.arena = arena};
    json_string(&out, text);
    return buffer_text(&out);
}

static void test_known_strings(void)
{
    Arena arena = {0};
    CHECK_TEXT(quoted(&arena, "</script><!--&\"\\\n\t"),
               "\"\\u003c/script\\u003e\\u003c!--\\u0026\\\"\\\\\\n\\u0009\"");
    CHECK_TEXT(quoted(&arena, "\xc3\xa9\xf0\x9f\x90\x9f"), "\"\\u00e9\\ud83d\\udc1f\"");
    CHECK_TEXT(quoted(&arena, "\xc0\xbc\xff\xed\xa0\x80"), "\"\\udcc0\\udcbc\\udcff\\udced\\udca0\\udc80\"");
    arena_free(&arena);
}

static uint32_t read_unit(const char **c)
{
    if (*(*c)++ != '\\')
        return (unsigned char)(*c)[-1];
    char kind = *(*c)++, digits[5] = "";
    if (kind != 'u')
        return kind == 'n' ? '\n' : (unsigned char)kind;
    memcpy(digits, *c, 4);
    *c += 4;
    return (uint32_t)strtoul(digits, NULL, 16);
}

static const char *unquoted(Arena *arena, const char *json)
{
    Buffer out = {.arena = arena};
    for (const char *c = json + 1; *c && *c != '"';) {
        uint32_t unit = read_unit(&c);
        if (unit >> 10 == 0xd800 >> 10)
            utf8_put(&out, 0x10000 + ((unit & 0x3ff) << 10 | (read_unit(&c) & 0x3ff)));
        else if (unit >> 10 == 0xdc00 >> 10)
            buffer_putc(&out, (char)(unit & 0xff));
        else
            utf8_put(&out, unit);
    }
    return buffer_text(&out);
}

static void test_any_bytes_are_safe_and_kept(void)
{
    Arena arena = {0};
    uint64_t state = 1;
    for (int round = 0; round < 20000; round++, arena_reset(&arena)) {
        char text[9] = "";
        for (size_t i = 0; i + 1 < sizeof text; i++)
            text[i] =
                (char)(random_below(&state, 2) ? 0x80 + random_below(&state, 0x40) : 1 + random_below(&state, 255));
        const char *json = quoted(&arena, text);
        for (const char *c = json; *c; c++)
            CHECK(*c >= ' ' && *c <= '~' && !strchr("<>&", *c));
        CHECK_TEXT(unquoted(&arena, json), text);
    }
    arena_free(&arena);
}

int main(void)
{
    RUN(test_known_strings);
    RUN(test_any_bytes_are_safe_and_kept);
    return check_status();
}
