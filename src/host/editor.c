#include "host/editor.h"
#include "front/pp/literal.h"
#include "front/pp/pp.h"

#include <stdlib.h>

static void follow_line_marker(Editor *editor, const Token *hash)
{
    StringLiteral path;
    if (hash[1].kind == TOKEN_NUMBER && hash[2].kind == TOKEN_STRING &&
        literal_string(editor->diags, editor->arena, &hash[2], 1, &path))
        sources_mark_line(editor->diags->sources, hash->loc, (uint32_t)strtoul(hash[1].name->text, NULL, 10),
                          path.bytes);
}

Editor editor_open(Names *names, Diags *diags, const SourceFile *file)
{
    Editor editor = {.arena = names->arena, .diags = diags, .file = file};
    editor.text = arena_text(editor.arena, file->text, file->size);
    TokenVec all = pp_tokenize(names, diags, file);
    VEC_RESERVE(editor.arena, &all, all.count + 1);
    Token end = VEC_LAST(&all), *kept = all.items;
    for (const Token *token = all.items; token->kind != TOKEN_END;) {
        if (token->kind != TOKEN_HASH || !(token->flags & TOKEN_STARTS_LINE)) {
            *kept++ = *token++;
            continue;
        }
        follow_line_marker(&editor, token);
        do
            token++;
        while (token->kind != TOKEN_END && !(token->flags & TOKEN_STARTS_LINE));
    }
    memmove(all.items + 1, all.items, (size_t)(kept - all.items) * sizeof *kept);
    all.items[0] = kept[1] = end;
    editor.tokens = all.items + 1;
    return editor;
}

void editor_erase(Editor *editor, const Token *start, const Token *end)
{
    for (const Token *token = start; token < end; token++) {
        char *text = editor->text + (token->loc - editor->file->start);
        for (uint32_t i = 0; i < token->name->length; i++)
            text[i] = text[i] == '\n' ? '\n' : ' ';
    }
}

static void insert(Editor *editor, SourceLoc loc, const char *text)
{
    Insertion insertion = {loc - editor->file->start, editor->insertions.count, text};
    VEC_PUSH(editor->arena, &editor->insertions, insertion);
}

void editor_insert_before(Editor *editor, const Token *token, const char *text)
{
    insert(editor, token->loc, text);
}

void editor_insert_after(Editor *editor, const Token *token, const char *text)
{
    insert(editor, token->loc + token->name->length, text);
}

/* Only a raw string can hold a line break. This is the ordinary string of the same value. */
static void spell_on_one_line(Buffer *out, const char *raw)
{
    const char *quote = strchr(raw, '"'), *opener = strchr(quote, '('), *last = strrchr(quote, '"');
    buffer_printf(out, " %.*s\"", (int)(quote - 1 - raw), raw);
    for (const char *c = opener + 1; c < last - (opener - quote); c++)
        buffer_printf(out, strchr("\n\"\\?", *c) ? "\\%03o" : "%c", *c);
    buffer_puts(out, last);
}

const char *editor_spell(const Editor *editor, const Token *start, const Token *end)
{
    Buffer text = {.arena = editor->arena};
    for (const Token *token = start; token < end; token++) {
        if (!strchr(token->name->text, '\n'))
            pp_print_spaced(&text, token > start ? token - 1 : NULL, token);
        else if (token->kind == TOKEN_STRING)
            spell_on_one_line(&text, token->name->text);
        else
            diag_error(editor->diags, token->loc, "this string is never closed");
    }
    return buffer_text(&text);
}

static int compare_insertions(const void *left, const void *right)
{
    const Insertion *a = left, *b = right;
    return (a->offset != b->offset ? a->offset < b->offset : a->order < b->order) ? -1 : 1;
}

Buffer editor_finish(Editor *editor)
{
    if (editor->insertions.count)
        qsort(editor->insertions.items, editor->insertions.count, sizeof(Insertion), compare_insertions);
    Buffer out = {.arena = editor->arena};
    uint32_t copied = 0;
    for (uint32_t i = 0; i < editor->insertions.count; i++) {
        const Insertion *insertion = &editor->insertions.items[i];
        buffer_append(&out, editor->text + copied, insertion->offset - copied);
        buffer_puts(&out, insertion->text);
        copied = insertion->offset;
    }
    buffer_append(&out, editor->text + copied, editor->file->size - copied);
    return out;
}
