/* Reads rules, and expands them at random. */
#include "tests/generated/choices/grammar.h"
#include "base/buffer.h"
#include "base/file.h"
#include "tests/support/check.h"
#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

typedef VEC(const char *) Alternatives;

typedef struct {
    const Grammar *grammar;
    Arena *arena;
    uint64_t state;
    TextMap remembered; /* by the reference as it is written, suffix included */
} Expansion;

static NO_RETURN void give_up(const char *what, const char *text)
{
    fprintf(stderr, "%s: %s\n", what, text);
    exit(2);
}

/* Reading. */

static Alternatives *rule_named(Grammar *grammar, const char *name)
{
    void **slot = text_map_slot(&grammar->rules, name);
    if (!*slot)
        *slot = ARENA_NEW(grammar->arena, Alternatives);
    return *slot;
}

/* A line that is indented twice continues the one before it: after a space, unless that one ends in `|`. */
static char *with_lines_joined(Arena *arena, const char *text)
{
    static const char continuation[] = "\n        ";
    Buffer joined = {.arena = arena};
    while (*text) {
        if (strncmp(text, continuation, strlen(continuation)) == 0 && joined.size)
            text += strlen(continuation) - (text[-1] != '|');
        buffer_putc(&joined, *text++);
    }
    return arena_text(arena, joined.data, joined.size);
}

/* "3* text" counts three times. */
static void add_alternative(Grammar *grammar, Alternatives *rule, const char *text)
{
    size_t digits = strspn(text, "0123456789");
    bool has_weight = digits && strncmp(text + digits, "* ", 2) == 0;
    for (long copies = has_weight ? strtol(text, NULL, 10) : 1; copies > 0; copies--)
        VEC_PUSH(grammar->arena, rule, has_weight ? text + digits + 2 : text);
}

static void read_rules(Grammar *grammar, const char *path)
{
    const char *text = file_read(grammar->arena, path, NULL);
    if (!text)
        give_up("cannot read", path);
    Alternatives *rule = NULL;
    for (char *line = strtok(with_lines_joined(grammar->arena, text), "\n"); line; line = strtok(NULL, "\n")) {
        if (line[0] == '#')
            continue;
        if (line[0] == ' ' && rule) {
            add_alternative(grammar, rule, line + strspn(line, " "));
            continue;
        }
        char *colon = strchr(line, ':');
        if (!colon)
            give_up("neither a rule nor an alternative", line);
        *colon = '\0';
        rule = rule_named(grammar, line);
        if (colon[1])
            add_alternative(grammar, rule, colon + 2);
    }
}

Grammar grammar_read(Arena *arena, const char *pattern)
{
    Grammar grammar = {arena, text_map_new(arena)};
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0)
        give_up("no file matches", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++)
        read_rules(&grammar, files.gl_pathv[i]);
    globfree(&files);
    return grammar;
}

/* Expanding. */

static const char *expanded(Expansion *e, const char *pattern);

static const char *pick(Expansion *e, const Alternatives *alternatives)
{
    return alternatives->items[random_below(&e->state, alternatives->count)];
}

static const char *pick_from_rule(Expansion *e, const char *name)
{
    const Alternatives *rule = text_map_get(&e->grammar->rules, name);
    if (!rule)
        give_up("no such rule", name);
    return pick(e, rule);
}

/* `$(a|b|c)`, from after its parenthesis. Returns where it ends. */
static const char *expand_group(Expansion *e, const char *text, Buffer *out)
{
    Alternatives alternatives = {0};
    const char *start = text;
    for (int depth = 1; depth; text++) {
        if (!*text)
            give_up("a parenthesis is left open", start);
        depth += (*text == '(') - (*text == ')');
        if (*text == '\\') {
            text++;
        } else if (!depth || (depth == 1 && *text == '|')) {
            VEC_PUSH(e->arena, &alternatives, arena_text(e->arena, start, (size_t)(text - start)));
            start = text + 1;
        }
    }
    buffer_puts(out, expanded(e, pick(e, &alternatives)));
    return text;
}

/* `$name#1`: the same text each time. */
static const char *same_text(Expansion *e, const char *name, const char *reference)
{
    const char *text = text_map_get(&e->remembered, reference);
    if (!text) {
        text = expanded(e, pick_from_rule(e, name));
        *text_map_slot(&e->remembered, reference) = (void *)text;
    }
    return text;
}

/* `$name~`: the same alternative each time, expanded anew. */
static const char *same_alternative(Expansion *e, const char *name, const char *reference)
{
    void **slot = text_map_slot(&e->remembered, reference);
    if (!*slot)
        *slot = (void *)pick_from_rule(e, name);
    return expanded(e, *slot);
}

/* `$name!1`: a text that no reference with this suffix has had. */
static const char *new_text(Expansion *e, const char *name, const char *suffix)
{
    enum { MOST_TRIES = 1000 };
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        const char *text = expanded(e, pick_from_rule(e, name));
        void **slot = text_map_slot(&e->remembered, arena_printf(e->arena, "%s %s", suffix, text));
        if (!*slot) {
            *slot = (void *)text;
            return text;
        }
    }
    give_up("too few different texts", name);
}

/* A reference to a rule, from after its `$`. Returns where it ends. */
static const char *expand_reference(Expansion *e, const char *text, Buffer *out)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    const char *name = arena_text(e->arena, text, length), *suffix = text + length;
    bool is_numbered = (*suffix == '#' || *suffix == '!') && isdigit((unsigned char)suffix[1]);
    size_t whole = length + (is_numbered ? 2 : *suffix == '~');
    const char *reference = arena_text(e->arena, text, whole);
    if (whole == length)
        buffer_puts(out, expanded(e, pick_from_rule(e, name)));
    else if (*suffix == '#')
        buffer_puts(out, same_text(e, name, reference));
    else if (*suffix == '~')
        buffer_puts(out, same_alternative(e, name, reference));
    else
        buffer_puts(out, new_text(e, name, reference + length));
    return text + whole;
}

static const char *expanded(Expansion *e, const char *pattern)
{
    Buffer out = {.arena = e->arena};
    while (*pattern) {
        if (pattern[0] == '\\' && pattern[1]) {
            buffer_putc(&out, pattern[1] == 'n' ? '\n' : pattern[1]);
            pattern += 2;
        } else if (pattern[0] == '$' && pattern[1] == '(') {
            pattern = expand_group(e, pattern + 2, &out);
        } else if (pattern[0] == '$') {
            pattern = expand_reference(e, pattern + 1, &out);
        } else {
            buffer_putc(&out, *pattern++);
        }
    }
    return buffer_text(&out);
}

const char *grammar_expand(const Grammar *grammar, Arena *arena, const char *rule, uint64_t seed)
{
    Expansion e = {grammar, arena, seed, text_map_new(arena)};
    return expanded(&e, pick_from_rule(&e, rule));
}
