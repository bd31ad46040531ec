#include "host/editor.h"
#include "front/pp/literal.h"

#include <stdlib.h>

typedef struct {
    HostText *text;
    Diags *diags;
    IndexVec open_files; /* for each, the flags of its tokens */
} TextReader;

/* `# 12 "file" 1 3`: after the name, 1 enters the file, 2 returns to it, and 3 says that it is a system header. */
static void follow_line_marker(TextReader *reader, const Token *hash, const Token *end)
{
    Arena *arena = reader->text->names->arena;
    StringLiteral path;
    if (end < hash + 3 || hash[2].kind != TOKEN_STRING || !literal_string(reader->diags, arena, &hash[2], 1, &path))
        return;
    sources_mark_line(reader->diags->sources, hash->loc, (uint32_t)strtoul(hash[1].name->text, NULL, 10), path.bytes);
    if (end > hash + 3 && name_is(hash[3].name, "1")) {
        uint32_t flags = 0;
        if (end > hash + 4 && name_is(hash[4].name, "3")) {
            flags = TOKEN_IN_LIBRARY | (strstr(path.bytes, "/c++/") ? HOST_TOKEN_IS_STANDARD : 0);
            VEC_PUSH(arena, &reader->text->system_headers, path.bytes);
        }
        VEC_PUSH(arena, &reader->open_files, flags);
    } else if (end > hash + 3 && name_is(hash[3].name, "2") && reader->open_files.count > 1) {
        reader->open_files.count--;
    }
}

/* Returns the first token after it. */
static const Token *read_directive(TextReader *reader, const Token *hash)
{
    const Token *end = hash + 1;
    while (end->kind != TOKEN_END && !(end->flags & TOKEN_STARTS_LINE))
        end++;
    if (hash[1].kind == TOKEN_NUMBER) {
        follow_line_marker(reader, hash, end);
    } else if (end > hash + 2 && name_is(hash[1].name, "pragma")) {
        Pragma pragma = {hash->loc, end[-1].loc + end[-1].name->length, hash[2].name->text,
                         end > hash + 3 ? hash[3].name->text : "", !VEC_LAST(&reader->open_files)};
        VEC_PUSH(reader->text->names->arena, &reader->text->pragmas, pragma);
    }
    return end;
}

/* g++ writes a letter beyond ASCII as \U000000e9, which our lexer takes for a backslash and a name. */
static bool starts_escaped_letter(const Token *token)
{
    return token->kind == TOKEN_STRAY && name_is(token->name, "\\") && token[1].kind == TOKEN_IDENTIFIER &&
           token[1].loc == token->loc + 1;
}

/* Reads one token into `out`, or a name with such letters as one, and returns the next. */
static const Token *read_token(const HostText *text, const Token *token, Token *out)
{
    Token first = *token;
    const Token *end = token + 1 + starts_escaped_letter(token);
    while ((first.kind == TOKEN_IDENTIFIER || end > token + 1) && starts_escaped_letter(end) &&
           end->loc == end[-1].loc + end[-1].name->length)
        end += 2;
    if (end > token + 1) {
        first.kind = TOKEN_IDENTIFIER;
        first.name = names_intern(text->names, text->file->text + (first.loc - text->file->start),
                                  end[-1].loc + end[-1].name->length - first.loc);
    }
    *out = first;
    return end;
}

HostText host_text_read(Arena *arena, Diags *diags, const SourceFile *file)
{
    HostText text = {.names = ARENA_NEW(arena, Names), .file = file};
    text.names->arena = arena;
    TextReader reader = {.text = &text, .diags = diags};
    VEC_PUSH(arena, &reader.open_files, 0);
    TokenVec all = pp_tokenize(text.names, diags, file);
    VEC_RESERVE(arena, &all, all.count + 1);
    Token end = VEC_LAST(&all), *kept = all.items;
    for (const Token *token = all.items; token->kind != TOKEN_END;) {
        if (token->kind == TOKEN_HASH && token->flags & TOKEN_STARTS_LINE) {
            token = read_directive(&reader, token);
        } else {
            token = read_token(&text, token, kept);
            kept++->flags |= (uint16_t)VEC_LAST(&reader.open_files);
        }
    }
    text.token_count = (uint32_t)(kept - all.items);
    memmove(all.items + 1, all.items, text.token_count * sizeof *kept);
    all.items[0] = kept[1] = end;
    text.tokens = all.items + 1;
    return text;
}

Editor editor_open(Diags *diags, const HostText *source)
{
    Arena *arena = source->names->arena;
    return (Editor){arena, diags, source, .text = arena_text(arena, source->file->text, source->file->size)};
}

static uint32_t offset_of(const Editor *editor, SourceLoc loc)
{
    return loc - editor->source->file->start;
}

static void blank(Editor *editor, SourceLoc start, uint32_t length)
{
    char *text = editor->text + offset_of(editor, start);
    for (uint32_t i = 0; i < length; i++)
        text[i] = text[i] == '\n' ? '\n' : ' ';
}

void editor_erase(Editor *editor, const Token *start, const Token *end)
{
    for (const Token *token = start; token < end; token++)
        blank(editor, token->loc, token->name->length);
}

bool editor_has_erased(const Editor *editor, const Token *token)
{
    return editor->text[offset_of(editor, token->loc)] == ' ';
}

void editor_erase_pragma(Editor *editor, const Pragma *pragma)
{
    blank(editor, pragma->start, pragma->end - pragma->start);
}

/* These change a setting, which may last beyond the function that they stand in. */
static bool outlasts_statement(const Pragma *pragma)
{
    return !strcmp(pragma->word, "pack") || !strcmp(pragma->second_word, "diagnostic") ||
           !strcmp(pragma->second_word, "visibility");
}

void editor_erase_statements(Editor *editor, const Token *start, const Token *end)
{
    editor_erase(editor, start, end);
    const Pragma *pragmas = editor->source->pragmas.items;
    uint32_t first = 0, count = editor->source->pragmas.count;
    for (uint32_t last = count; first < last;) {
        uint32_t middle = (first + last) / 2;
        if (pragmas[middle].start < start[-1].loc)
            first = middle + 1;
        else
            last = middle;
    }
    for (; first < count && pragmas[first].start < end->loc; first++)
        if (!outlasts_statement(&pragmas[first]))
            editor_erase_pragma(editor, &pragmas[first]);
}

static void insert(Editor *editor, SourceLoc loc, const char *text)
{
    Insertion insertion = {offset_of(editor, loc), editor->insertions.count, text};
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

void editor_sort_insertions(Editor *editor)
{
    if (editor->insertions.count)
        qsort(editor->insertions.items, editor->insertions.count, sizeof(Insertion), compare_insertions);
}

static uint32_t count_insertions_before(const Editor *editor, SourceLoc loc)
{
    uint32_t low = 0;
    for (uint32_t high = editor->insertions.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (editor->insertions.items[middle].offset < offset_of(editor, loc))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

InsertionVec editor_insertions_within(const Editor *editor, SourceLoc first, SourceLoc last)
{
    uint32_t start = count_insertions_before(editor, first), count = count_insertions_before(editor, last + 1) - start;
    return (InsertionVec){count ? editor->insertions.items + start : NULL, count, 0};
}

Buffer editor_finish(Editor *editor)
{
    editor_sort_insertions(editor);
    Buffer out = {.arena = editor->arena};
    uint32_t copied = 0;
    for (uint32_t i = 0; i < editor->insertions.count; i++) {
        const Insertion *insertion = &editor->insertions.items[i];
        buffer_append(&out, editor->text + copied, insertion->offset - copied);
        buffer_puts(&out, insertion->text);
        copied = insertion->offset;
    }
    buffer_append(&out, editor->text + copied, editor->source->file->size - copied);
    return out;
}

Buffer editor_finish_by_token(Editor *editor, const char *path)
{
    editor_sort_insertions(editor);
    const HostText *source = editor->source;
    Buffer out = {.arena = editor->arena};
    uint32_t next_insertion = 0, next_pragma = 0;
    bool is_in_step = false;
    for (uint32_t i = 0; i <= source->token_count; i++) {
        const Token *token = &source->tokens[i];
        uint32_t offset = i < source->token_count ? offset_of(editor, token->loc) : UINT32_MAX;
        for (; next_pragma < source->pragmas.count && source->pragmas.items[next_pragma].start < token->loc;
             next_pragma++) {
            const Pragma *pragma = &source->pragmas.items[next_pragma];
            if (strcmp(pragma->word, "pack") != 0)
                continue;
            buffer_printf(&out, "\n%.*s", (int)(pragma->end - pragma->start),
                          source->file->text + offset_of(editor, pragma->start));
            is_in_step = false;
        }
        /* What we read as `<=` and `>` may be one token to the host compiler. */
        bool is_glued = token[-1].kind == TOKEN_LESS_EQUAL && token->kind == TOKEN_GREATER;
        if (!is_glued && (!is_in_step || (token[-1].flags ^ token->flags) & TOKEN_IN_LIBRARY))
            buffer_printf(&out, "\n# %u \"%s\"%s", i + 1, path, token->flags & TOKEN_IN_LIBRARY ? " 3" : "");
        buffer_puts(&out, is_glued ? "" : "\n");
        for (; next_insertion < editor->insertions.count && editor->insertions.items[next_insertion].offset <= offset;
             next_insertion++)
            buffer_printf(&out, "%s ", editor->insertions.items[next_insertion].text);
        if (i < source->token_count)
            buffer_append(&out, editor->text + offset, token->name->length);
        is_in_step = !is_glued && !strchr(token->name->text, '\n');
    }
    return out;
}
