#include "front/pp/lexer.h"
#include "front/pp/literal.h"
#include "front/pp/pp.h"
#include "tests/support/check.h"

static Arena arena;
static Names names = {.arena = &arena};
static Sources sources = {.arena = &arena};
static Buffer messages = {.arena = &arena};
static Diags diags = {.sources = &sources, .capture = &messages};

static TokenVec tokens_of(const char *text)
{
    return pp_tokenize(&names, &diags, sources_add(&sources, "t.cu", text, (uint32_t)strlen(text)));
}

static NumberLiteral number(const char *text)
{
    NumberLiteral result;
    CHECK_MSG(literal_number(&diags, tokens_of(text).items, &result), "%s", text);
    return result;
}

static void reads_numbers(void)
{
    CHECK_EQ(number("1'000").integer, 1000);
    CHECK_EQ(number("0777").integer, 511);
    CHECK_EQ(number("0b1'01").integer, 5);
    CHECK_EQ(number("0xFFFFffffFFFFffff").integer, UINT64_MAX);
    CHECK(number("10").is_decimal && !number("010").is_decimal && !number("0x1e3").is_floating);
    CHECK(number("1LLu").is_unsigned && number("1LLu").long_count == 2 && number("1ul").long_count == 1);
    CHECK(number("09.5").floating == 9.5 && number("1e2").floating == 100 && number("0x.8p1").floating == 1);
    /* By way of a double, this would round twice and give 1. */
    CHECK(number("1.00000005960464477539062500001f").floating == 1 + 0x1p-23);
    CHECK_EQ(number("1.f16").float_suffix, LITERAL_FLOAT16);
    CHECK_TEXT(number("2.5_km").user_suffix, "_km");

    static const char *const malformed[] = {"08",  "0b2", "0x",    "1e",    "1lul",
                                            "1lL", "1f",  "0x1.0", "1.2.3", "18446744073709551616"};
    NumberLiteral ignored;
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        CHECK_MSG(!literal_number(&diags, tokens_of(malformed[i]).items, &ignored), "%s", malformed[i]);
}

static int64_t character(const char *text)
{
    CharacterLiteral result;
    return literal_character(&diags, tokens_of(text).items, &result) ? (int64_t)result.value : -1;
}

static void reads_characters(void)
{
    CHECK_EQ(character("'\\n'"), 10);
    CHECK_EQ(character("'\\377'"), 255);
    CHECK_EQ(character("'\\''"), 39);
    CHECK_EQ(character("'ab'"), 0x6162);
    CHECK_EQ(character("u'\xc3\xa9'"), 0xe9);
    CHECK_EQ(character("U'\\U0001F600'"), 0x1f600);
    CHECK(character("''") < 0 && character("'\\x100'") < 0 && character("u'ab'") < 0 && character("U'\\ud800'") < 0);
}

static bool string_is(const char *text, const char *bytes, size_t size)
{
    TokenVec tokens = tokens_of(text);
    StringLiteral result;
    return literal_string(&diags, &arena, tokens.items, tokens.count - 1, &result) &&
           (size_t)result.length * result.unit_size == size && !memcmp(result.bytes, bytes, size + 1);
}

static void reads_strings(void)
{
    CHECK(string_is("\"\\x1\" \"2\\0\\1234\"", "\0012\0S4", 5));
    CHECK(string_is("R\"-(a\\n\")-\"", "a\\n\"", 4));
    CHECK(string_is("\"\\u20ac\"", "\xe2\x82\xac", 3));
    CHECK(string_is("\"a\" u\"\\U0001F600\"", "a\0\x3d\xd8\0\xde", 6));
    CHECK(!string_is("u\"a\" U\"b\"", "", 0));
}

int main(void)
{
    RUN(reads_numbers);
    RUN(reads_characters);
    RUN(reads_strings);
    arena_free(&arena);
    return check_status();
}
