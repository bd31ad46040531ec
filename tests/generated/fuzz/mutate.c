#include "tests/generated/fuzz/mutate.h"
#include "base/file.h"
#include "tests/support/check.h"

#include <ctype.h>

enum { TRIES = 200 };

typedef enum { SORT_WORD, SORT_NUMBER, SORT_QUOTED, SORT_OPERATOR, SORT_OPENER, SORT_CLOSER, SORT_OTHER } Sort;
typedef enum { UNIT_TOKEN, UNIT_OPERAND, UNIT_STATEMENT, UNIT_LINE } Unit;

typedef struct {
    size_t start, end;
} Span;

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static Sort sort_of(char c)
{
    if (isdigit((unsigned char)c))
        return SORT_NUMBER;
    if (isalpha((unsigned char)c) || c == '_')
        return SORT_WORD;
    if (is_one_of(c, "([{") || is_one_of(c, ")]}"))
        return is_one_of(c, "([{") ? SORT_OPENER : SORT_CLOSER;
    return c == '"' ? SORT_QUOTED : is_one_of(c, "+-*/%&|^<>=!~") ? SORT_OPERATOR : SORT_OTHER;
}

static bool continues(char before, char c)
{
    Sort sort = sort_of(c), earlier = sort_of(before);
    return sort <= SORT_NUMBER     ? earlier <= SORT_NUMBER
           : sort == SORT_OPERATOR ? earlier == sort
                                   : c == ':' && before == c;
}

/* A bracket counts as one token with all that it holds. */
static size_t token_end(Bytes text, size_t at)
{
    Sort sort = sort_of(text.data[at++]);
    if (sort == SORT_OPENER) {
        for (int depth = 1; depth && at < text.size; at++)
            depth += (sort_of(text.data[at]) == SORT_OPENER) - (sort_of(text.data[at]) == SORT_CLOSER);
    } else if (sort == SORT_QUOTED) {
        while (at < text.size && text.data[at] != '\n' && text.data[at++] != '"') {
        }
    } else {
        while (at < text.size && continues(text.data[at - 1], text.data[at]))
            at++;
    }
    return at;
}

/* From just after one of `openers`, over whole tokens, up to one of `stops` or the end of the bracket. */
static Span span_between(Bytes text, size_t at, const char *openers, const char *stops)
{
    while (at && !is_one_of(text.data[at - 1], openers))
        at--;
    Span span = {at, at};
    while (span.end < text.size && !is_one_of(text.data[span.end], stops) &&
           sort_of(text.data[span.end]) != SORT_CLOSER) {
        bool is_block = text.data[span.end] == '{';
        span.end = token_end(text, span.end);
        if (is_block && span.end < text.size && text.data[span.end] == '\n')
            break;
    }
    return span;
}

static Span pick(Bytes text, Unit unit, uint64_t *seed)
{
    if (!text.size)
        return (Span){0, 0};
    size_t at = random_below(seed, (uint32_t)text.size);
    if (unit == UNIT_OPERAND)
        return span_between(text, at, "(,=[<{;\n", ",;>\n");
    if (unit == UNIT_TOKEN) {
        while (at && (text.data[at] == ' ' || continues(text.data[at - 1], text.data[at])))
            at--;
        return (Span){at, token_end(text, at)};
    }
    Span span = unit == UNIT_LINE ? span_between(text, at, "\n", "\n") : span_between(text, at, ";{}", ";");
    span.end += span.end < text.size && is_one_of(text.data[span.end], ";\n");
    return span;
}

static Span pick_like(Bytes text, char first, uint64_t *seed)
{
    Span span = {0, 0};
    for (int i = 0; i < TRIES && text.size; i++) {
        span = pick(text, UNIT_TOKEN, seed);
        char other = text.data[span.start];
        if (sort_of(first) >= SORT_OPENER ? other == first : sort_of(other) == sort_of(first))
            break;
    }
    return span;
}

static Buffer splice(Arena *arena, Bytes text, Span old, Bytes source, Span added, uint32_t repeats)
{
    Buffer out = {.arena = arena};
    buffer_append(&out, text.data, old.start);
    while (repeats--)
        buffer_append(&out, source.data + added.start, added.end - added.start);
    if (out.size && old.end < text.size && old.start == old.end &&
        continues(out.data[out.size - 1], text.data[old.end]))
        buffer_putc(&out, ' ');
    buffer_append(&out, text.data + old.end, text.size - old.end);
    return out;
}

Buffer mutate_text(Arena *arena, Bytes text, Bytes donor, uint64_t *seed)
{
    static const Unit units[] = {UNIT_TOKEN,   UNIT_TOKEN,   UNIT_TOKEN,     UNIT_TOKEN,
                                 UNIT_OPERAND, UNIT_OPERAND, UNIT_STATEMENT, UNIT_LINE};
    Unit unit = units[random_below(seed, COUNT_OF(units))];
    Bytes source = random_below(seed, 2) ? donor : text;
    Span old = pick(text, unit, seed), added = pick(source, unit, seed);
    switch (random_below(seed, 8)) {
    case 0:
    case 1: return splice(arena, text, old, source, added, 0);
    case 2:
    case 3:
        old.end = old.start;
        return splice(arena, text, old, source, added, random_below(seed, 32) ? 1 : 2 + random_below(seed, 100));
    case 4: return splice(arena, text, old, source, added, 1);
    default:
        if (unit == UNIT_TOKEN && text.size)
            added = pick_like(source, text.data[old.start], seed);
        return splice(arena, text, old, source, added, 1);
    }
}

Buffer mutate_bytes(Arena *arena, Bytes bytes, uint64_t *seed)
{
    Buffer out = {.arena = arena};
    buffer_append(&out, bytes.data, bytes.size);
    if (out.size) {
        char *byte = &out.data[random_below(seed, (uint32_t)out.size)];
        *byte = (char)(random_below(seed, 2) ? (uint32_t)*byte ^ 1U << random_below(seed, 8) : random_below(seed, 256));
    }
    return out;
}

Bytes mutate_read_words(Arena *arena, const char *target)
{
    Bytes words = {0};
    words.data = file_read(arena, arena_printf(arena, "tests/generated/fuzz/words/%s.txt", target), &words.size);
    if (!words.data)
        internal_error("the target '%s' has no dictionary; run from the project's root", target);
    return words;
}
