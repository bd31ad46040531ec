#include "front/pp/literal.h"
#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>

enum { NOT_A_DIGIT = 36, LAST_CODE_POINT = 0x10ffff };

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? (unsigned)((c | 0x20) - 'a' + 10) : NOT_A_DIGIT;
}

static bool reject(Diags *diags, const Token *token, const char *problem)
{
    diag_error(diags, token->loc, "%s: %.60s", problem, token->name->text);
    return false;
}

static const char *skip_digits(const char *c, unsigned base)
{
    while (digit_value(*c) < base || (*c == '\'' && digit_value(c[-1]) < base && digit_value(c[1]) < base))
        c++;
    return c;
}

static bool read_integer_suffix(const char *c, NumberLiteral *number)
{
    for (; *c; c++) {
        if ((*c | 0x20) == 'u' && !number->is_unsigned) {
            number->is_unsigned = true;
        } else if ((*c | 0x20) == 'l' && !number->long_count) {
            number->long_count = c[1] == c[0] ? 2 : 1;
            c += number->long_count - 1;
        } else {
            return false;
        }
    }
    return true;
}

/* The standard library's have no underscore: 10ms, 1.5if. */
static bool read_user_suffix(const char *suffix, NumberLiteral *number)
{
    static const char *const standard[] = {"h", "min", "s", "ms", "us", "ns", "d", "y", "i", "if", "il"};
    bool is_valid = *suffix == '_';
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        is_valid |= !strcmp(suffix, standard[i]);
    number->user_suffix = suffix;
    return is_valid;
}

static bool read_integer(Diags *diags, const Token *token, const char *c, unsigned base, NumberLiteral *number)
{
    const char *end = skip_digits(c, MAX(base, 10));
    for (; c < end; c++) {
        if (*c == '\'')
            continue;
        if (digit_value(*c) >= base)
            return reject(diags, token, base == 8 ? "invalid digit in octal number" : "invalid digit in binary number");
        if (number->integer > (UINT64_MAX - digit_value(*c)) / base)
            return reject(diags, token, "integer does not fit in 64 bits");
        number->integer = number->integer * base + digit_value(*c);
    }
    number->is_decimal = base == 10;
    return read_integer_suffix(end, number) || read_user_suffix(end, number) ||
           reject(diags, token, "invalid suffix on number");
}

static bool read_float_suffix(const char *suffix, NumberLiteral *number)
{
    static const struct {
        const char *lower, *upper;
        FloatSuffix suffix;
    } suffixes[] = {
        {"", "", LITERAL_DOUBLE},           {"f", "F", LITERAL_FLOAT},          {"l", "L", LITERAL_LONG_DOUBLE},
        {"w", "W", LITERAL_LONG_DOUBLE},    {"f16", "F16", LITERAL_FLOAT16},    {"bf16", "BF16", LITERAL_BFLOAT16},
        {"f32", "F32", LITERAL_FLOAT32},    {"f32x", "F32x", LITERAL_FLOAT32X}, {"f64", "F64", LITERAL_FLOAT64},
        {"f64x", "F64x", LITERAL_FLOAT64X}, {"f128", "F128", LITERAL_FLOAT128}, {"q", "Q", LITERAL_QUAD}};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (!strcmp(suffix, suffixes[i].lower) || !strcmp(suffix, suffixes[i].upper)) {
            number->float_suffix = suffixes[i].suffix;
            return true;
        }
    }
    number->float_suffix = LITERAL_LONG_DOUBLE;
    return read_user_suffix(suffix, number);
}

static long double floating_value(const char *text, FloatSuffix suffix)
{
    switch (suffix) {
    case LITERAL_FLOAT:
    case LITERAL_FLOAT32: return strtof(text, NULL);
    case LITERAL_DOUBLE:
    case LITERAL_FLOAT32X:
    case LITERAL_FLOAT64: return strtod(text, NULL);
    default: return strtold(text, NULL);
    }
}

/* `c` is just past the digits before the point. */
static bool read_floating(Diags *diags, const Token *token, const char *c, unsigned base, NumberLiteral *number)
{
    if (*c == '.')
        c = skip_digits(c + 1, base);
    if ((*c | 0x20) == (base == 16 ? 'p' : 'e')) {
        c += c[1] == '+' || c[1] == '-' ? 2 : 1;
        if (digit_value(*c) >= 10)
            return reject(diags, token, "exponent has no digits");
        c = skip_digits(c, 10);
    } else if (base == 16) {
        return reject(diags, token, "hexadecimal floating number needs an exponent");
    }
    if (!read_float_suffix(c, number))
        return reject(diags, token, "invalid suffix on number");

    Buffer digits = {.arena = diags->sources->arena};
    for (const char *digit = token->name->text; digit < c; digit++)
        if (*digit != '\'')
            buffer_putc(&digits, *digit);
    const char *text = buffer_text(&digits);
    number->is_floating = true;
    number->floating = floating_value(text, number->float_suffix);
    if (isinf(number->floating) && number->float_suffix < LITERAL_FLOAT128)
        diag_warning(diags, token->loc, "%s is too large for its type, and becomes infinity", token->name->text);
    return true;
}

bool literal_number(Diags *diags, const Token *token, NumberLiteral *number)
{
    *number = (NumberLiteral){0};
    const char *c = token->name->text;
    if (c[0] == '0' && (c[1] | 0x20) == 'b' && digit_value(c[2]) < 10)
        return read_integer(diags, token, c + 2, 2, number);
    bool is_hex = c[0] == '0' && (c[1] | 0x20) == 'x' && digit_value(c[c[2] == '.' ? 3 : 2]) < 16;
    unsigned base = is_hex ? 16 : 10;
    const char *end = skip_digits(is_hex ? c + 2 : c, base);
    if (*end == '.' || (*end | 0x20) == (is_hex ? 'p' : 'e'))
        return read_floating(diags, token, end, base, number);
    return read_integer(diags, token, is_hex ? c + 2 : c, c[0] == '0' && !is_hex ? 8 : base, number);
}

/* A character or string token, taken apart. */
typedef struct {
    Encoding encoding;
    bool is_raw;
    const char *start, *end, *user_suffix;
} Quoted;

static Quoted split_quoted(const Token *token)
{
    const char *text = token->name->text, *opener = text + strcspn(text, "\"'");
    Quoted quoted = {.start = opener + 1, .end = text + token->name->length - 1};
    while (*quoted.end != *opener)
        quoted.end--;
    quoted.user_suffix = quoted.end[1] ? quoted.end + 1 : NULL;
    if (text[0] == 'u')
        quoted.encoding = text[1] == '8' ? ENCODING_UTF8 : ENCODING_UTF16;
    else if (text[0] == 'U' || text[0] == 'L')
        quoted.encoding = text[0] == 'U' ? ENCODING_UTF32 : ENCODING_WIDE;
    quoted.is_raw = opener > text && opener[-1] == 'R';
    size_t delimiter = quoted.is_raw ? strcspn(quoted.start, "(") + 1 : 0;
    quoted.start += delimiter;
    quoted.end -= delimiter;
    return quoted;
}

static uint32_t unit_size(Encoding encoding)
{
    if (encoding == ENCODING_UTF16)
        return 2;
    return encoding == ENCODING_PLAIN || encoding == ENCODING_UTF8 ? 1 : 4;
}

static void put_code_point(Buffer *out, uint32_t point, uint32_t size)
{
    if (size == 2 && point > 0xffff) {
        buffer_put_le(out, 0xd800 + ((point - 0x10000) >> 10), 2);
        buffer_put_le(out, 0xdc00 + (point & 0x3ff), 2);
    } else if (size > 1) {
        buffer_put_le(out, point, size);
    } else {
        utf8_put(out, point);
    }
}

/* Reads up to `most` digits and returns how many there were. A value beyond 32 bits stays beyond them. */
static unsigned read_digits(const char **c, unsigned base, unsigned most, uint64_t *value)
{
    unsigned count = 0;
    for (*value = 0; count < most && digit_value(**c) < base; count++)
        *value = MIN(*value, (uint64_t)1 << 32) * base + digit_value(*(*c)++);
    return count;
}

/* `*c` is just past the backslash. Returns what is wrong, or NULL. */
static const char *put_escape(Buffer *out, const char **c, uint32_t size)
{
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    uint64_t value;
    if (!read_digits(c, 8, 3, &value)) {
        char letter = *(*c)++;
        if (letter == 'u' || letter == 'U') {
            unsigned wanted = letter == 'u' ? 4 : 8;
            if (read_digits(c, 16, wanted, &value) != wanted || value > LAST_CODE_POINT || value >> 11 == 0x1b)
                return "invalid universal character name";
            put_code_point(out, (uint32_t)value, size);
            return NULL;
        }
        const char *known = strchr(letters, letter);
        value = (unsigned char)(known ? meanings[known - letters] : letter);
        if (letter == 'x' && !read_digits(c, 16, UINT32_MAX, &value))
            return "\\x has no hexadecimal digits";
    }
    buffer_put_le(out, value, size);
    return value >> 8 * size ? "escape sequence is out of range" : NULL;
}

static bool put_units(Diags *diags, Buffer *out, const Token *token, uint32_t size)
{
    Quoted quoted = split_quoted(token);
    for (const char *c = quoted.start; c < quoted.end;) {
        if (*c == '\\' && !quoted.is_raw) {
            c++;
            const char *problem = put_escape(out, &c, size);
            if (problem)
                return reject(diags, token, problem);
        } else if (size == 1) {
            buffer_putc(out, *c++);
        } else {
            put_code_point(out, utf8_read(&c), size);
        }
    }
    return true;
}

bool literal_character(Diags *diags, const Token *token, CharacterLiteral *character)
{
    Quoted quoted = split_quoted(token);
    uint32_t size = unit_size(quoted.encoding);
    *character = (CharacterLiteral){.encoding = quoted.encoding, .user_suffix = quoted.user_suffix};
    Buffer units = {.arena = diags->sources->arena};
    if (!put_units(diags, &units, token, size))
        return false;
    if (!units.size)
        return reject(diags, token, "empty character literal");
    character->is_multichar = units.size > size;
    if (character->is_multichar && (quoted.encoding != ENCODING_PLAIN || units.size > 4))
        return reject(diags, token, "character literal is too long for its type");
    for (size_t i = 0; i < units.size; i++)
        character->value = character->value << 8 | (unsigned char)units.data[size == 1 ? i : size - 1 - i];
    return true;
}

bool literal_string(Diags *diags, Arena *arena, const Token *tokens, uint32_t count, StringLiteral *string)
{
    *string = (StringLiteral){.bytes = "\0\0\0", .unit_size = 1};
    for (uint32_t i = 0; i < count; i++) {
        Quoted quoted = split_quoted(&tokens[i]);
        if (quoted.encoding && string->encoding && quoted.encoding != string->encoding)
            return reject(diags, &tokens[i], "cannot join strings of different encodings");
        string->encoding = MAX(string->encoding, quoted.encoding);
        if (quoted.user_suffix)
            string->user_suffix = quoted.user_suffix;
    }
    string->unit_size = unit_size(string->encoding);
    Buffer units = {.arena = arena};
    for (uint32_t i = 0; i < count; i++)
        if (!put_units(diags, &units, &tokens[i], string->unit_size))
            return false;
    string->length = (uint32_t)units.size / string->unit_size;
    buffer_extend(&units, string->unit_size);
    string->bytes = units.data;
    return true;
}
