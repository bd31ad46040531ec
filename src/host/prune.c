#include "host/prune.h"

#include <ctype.h>

enum { DEEPEST_NAMESPACE = 64 };

typedef struct Candidate Candidate;
struct Candidate {
    const Token *start, *end;
    const Name *also_needs; /* beside the name that it waits for; or NULL */
    Candidate *next;
};

typedef struct {
    Candidate *waiting;
    bool is_spelt;
    bool is_class, is_alias; /* some namespace declares it so */
} Word;

typedef struct {
    Editor *editor;
    Word *words;    /* by Name.id */
    IndexVec fresh; /* the names that are spelt, and whose candidates have not been kept yet */
} Pruner;

static void spell(Pruner *p, const Name *name)
{
    if (!name || p->words[name->id].is_spelt)
        return;
    VEC_PUSH(p->editor->arena, &p->fresh, name->id);
    p->words[name->id].is_spelt = true;
}

static void spell_text(Pruner *p, const char *text)
{
    while (*text) {
        size_t length = 0;
        while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$' ||
               text[length] & 0x80)
            length++;
        spell(p, names_find(p->editor->source->names, text, length));
        text += MAX(length, 1);
    }
}

static SourceLoc end_of(const Token *token)
{
    return token->loc + token->name->length;
}

static void keep(Pruner *p, const Token *start, const Token *end)
{
    if (start >= end)
        return;
    for (const Token *token = start; token < end; token++)
        if (token->kind == TOKEN_IDENTIFIER && !editor_has_erased(p->editor, token))
            spell(p, token->name);
    InsertionVec inserted = editor_insertions_within(p->editor, start->loc, end_of(end - 1));
    for (uint32_t i = 0; i < inserted.count; i++)
        spell_text(p, inserted.items[i].text);
}

static bool is_word_among(const Token *token, const char *const *words)
{
    while (token->kind == TOKEN_IDENTIFIER && *words && !name_is(token->name, *words))
        words++;
    return token->kind == TOKEN_IDENTIFIER && *words;
}

/* Skimming may find the wrong name or the wrong end where there are constraints, or in `T (*f())()`. */
static bool is_plain(const Skimmed *declaration)
{
    const Token *head_end = declaration->body ? declaration->body : declaration->end;
    for (const Token *token = declaration->start; token < head_end; token++)
        if (skim_is_requires(token))
            return false;
    if (!declaration->parameters)
        return true;
    TokenKind after = token_skip(declaration->parameters)->kind;
    return (declaration->name->kind == TOKEN_KW_OPERATOR || skim_step(declaration->name) == declaration->parameters) &&
           after != TOKEN_LPAREN && after != TOKEN_LBRACKET;
}

/* Whether a class that is no template adds to a program that never names it: by a variable, or code that must stay. */
static bool acts_unnamed(const Skimmed *class)
{
    static const char *const attributes[] = {"used",       "__used__",       "constructor", "__constructor__",
                                             "destructor", "__destructor__", NULL};
    for (const Token *token = class->body; token < class->end; token++) {
        if (token[-1].kind == TOKEN_LPAREN && token[-2].kind == TOKEN_LPAREN && is_word_among(token, attributes))
            return true;
        if (token->kind == TOKEN_KW_INLINE && skim_declaration(token).kind != SKIMMED_FUNCTION)
            return true;
    }
    return token_skip(class->body)->kind != TOKEN_SEMICOLON;
}

/* Outside the standard library, a function that is no template may instantiate a kernel, as one of CUB's does. */
static bool may_go(Pruner *p, const Skimmed *declaration)
{
    const Token *start = declaration->start, *last = declaration->end - 1;
    uint16_t flags = start->flags & last->flags;
    if (!declaration->name || !(flags & TOKEN_IN_LIBRARY) ||
        editor_insertions_within(p->editor, start->loc, start->loc).count ||
        editor_insertions_within(p->editor, end_of(last), end_of(last)).count)
        return false;
    if (start->kind == TOKEN_KW_EXTERN && start[1].kind == TOKEN_KW_TEMPLATE)
        return true;
    bool is_template = start->kind == TOKEN_KW_TEMPLATE && start[1].kind == TOKEN_LESS;
    if (is_template && start[2].kind != TOKEN_GREATER)
        return true;
    if (declaration->kind == SKIMMED_CLASS) /* the compiler itself looks for some of the standard library's */
        return (is_template ||
                (!(flags & HOST_TOKEN_IS_STANDARD) && !skim_has_specifier(declaration, TOKEN_KW_ENUM))) &&
               !acts_unnamed(declaration);
    return flags & HOST_TOKEN_IS_STANDARD && declaration->kind == SKIMMED_FUNCTION &&
           (is_template || skim_has_specifier(declaration, TOKEN_KW_INLINE) ||
            skim_has_specifier(declaration, TOKEN_KW_CONSTEXPR));
}

/* The name that any use of a declaration needs. For `A<T>::f`, that is `A`. An operator has none. */
static const Name *key_of(const Skimmed *declaration)
{
    const Token *name = declaration->name;
    name -= name[-1].kind == TOKEN_TILDE;
    if (name[-1].kind == TOKEN_SCOPE)
        name = skim_closes_angle(name - 2) ? skim_opener(name - 2) - 1 : name - 2;
    return name->kind == TOKEN_IDENTIFIER ? name->name : NULL;
}

static bool is_template_parameter(const Skimmed *declaration, const Name *name)
{
    for (const Token *token = declaration->start, *end = skim_step(token); token < end; token++)
        if (token->name == name && token->kind == TOKEN_IDENTIFIER && token[-1].kind != TOKEN_ASSIGN &&
            (token[1].kind == TOKEN_COMMA || token + 2 == end))
            return true;
    return false;
}

/* The class template that a type such as `const ns::Box<T> &` is deduced from, or NULL. */
static const Name *deduced_class(Pruner *p, const Skimmed *declaration, const Token *type)
{
    while (type->kind == TOKEN_KW_CONST || type->kind == TOKEN_KW_VOLATILE || type->kind == TOKEN_SCOPE ||
           (type->kind == TOKEN_IDENTIFIER && type[1].kind == TOKEN_SCOPE))
        type++;
    if (type->kind != TOKEN_IDENTIFIER || type[1].kind != TOKEN_LESS || skim_step(type)->kind == TOKEN_SCOPE)
        return NULL;
    const Word *word = &p->words[type->name->id];
    bool is_deduced = word->is_class && !word->is_alias && !is_template_parameter(declaration, type->name) &&
                      is_template_parameter(declaration, type[2].name) && type[3].kind != TOKEN_SCOPE;
    return is_deduced ? type->name : NULL;
}

/* The class whose instance a specialisation is for, or that an operator takes. Calls of other functions may give the
 * template's arguments and convert theirs, but nobody does that with `swap`. */
static const Name *class_needed_by(Pruner *p, const Skimmed *declaration)
{
    const Token *name = declaration->name, *list = declaration->parameters;
    if (declaration->start->kind != TOKEN_KW_TEMPLATE || name[-1].kind == TOKEN_SCOPE)
        return NULL;
    if (!list)
        return name[1].kind == TOKEN_LESS ? deduced_class(p, declaration, name + 2) : NULL;
    if (name->kind != TOKEN_KW_OPERATOR && !name_is(name->name, "swap"))
        return NULL;
    const Name *needed = NULL;
    for (const Token *token = list; !needed && token < token_skip(list);
         token = token == list ? token + 1 : skim_step(token))
        if (token == list || token->kind == TOKEN_COMMA)
            needed = deduced_class(p, declaration, token + 1);
    return needed;
}

static void note_kind(Pruner *p, const Skimmed *declaration)
{
    const Token *key =
        declaration->start->kind == TOKEN_KW_TEMPLATE ? skim_step(declaration->start) : declaration->start;
    if (!declaration->name || declaration->name->kind != TOKEN_IDENTIFIER)
        return;
    Word *word = &p->words[declaration->name->name->id];
    word->is_class |= key->kind == TOKEN_KW_STRUCT || key->kind == TOKEN_KW_CLASS;
    word->is_alias |= key->kind == TOKEN_KW_USING && key != declaration->start;
}

static void wait_for(Pruner *p, const Name *name, Candidate *candidate)
{
    candidate->next = p->words[name->id].waiting;
    p->words[name->id].waiting = candidate;
}

static void read_declaration(Pruner *p, const Skimmed *declaration)
{
    note_kind(p, declaration);
    bool is_candidate = may_go(p, declaration) && is_plain(declaration);
    const Name *key = is_candidate ? key_of(declaration) : NULL;
    const Name *class = is_candidate ? class_needed_by(p, declaration) : NULL;
    Candidate candidate = {declaration->start, declaration->end, class, NULL};
    if (key || class)
        wait_for(p, key ? key : class, arena_copy(p->editor->arena, &candidate, sizeof candidate));
    else
        keep(p, declaration->start, declaration->end);
}

/* Up to a closing bracket, which it returns. */
static const Token *read_namespace(Pruner *p, const Token *token, uint32_t depth)
{
    while (token->kind != TOKEN_END && token_bracket_change(token) >= 0) {
        Skimmed declaration = skim_declaration(token);
        if (declaration.kind == SKIMMED_NAMESPACE && depth < DEEPEST_NAMESPACE) {
            keep(p, token, declaration.body + 1);
            keep(p, read_namespace(p, declaration.body + 1, depth + 1), declaration.end);
        } else {
            read_declaration(p, &declaration);
        }
        token = declaration.end;
    }
    return token;
}

static void keep_waiting(Pruner *p, Word *word)
{
    while (word->waiting) {
        Candidate *candidate = word->waiting;
        word->waiting = candidate->next;
        if (candidate->also_needs && !p->words[candidate->also_needs->id].is_spelt)
            wait_for(p, candidate->also_needs, candidate);
        else
            keep(p, candidate->start, candidate->end);
    }
}

void prune_library(Editor *editor)
{
    const HostText *text = editor->source;
    uint32_t name_count = text->names->count;
    Pruner p = {editor, ARENA_ARRAY(editor->arena, Word, name_count), {0}};
    editor_sort_insertions(editor);
    /* The language itself looks these up. */
    spell_text(&p, "begin end get initializer_list tuple_size tuple_element coroutine_traits coroutine_handle");
    keep(&p, read_namespace(&p, text->tokens, 0), text->tokens + text->token_count);
    while (p.fresh.count)
        keep_waiting(&p, &p.words[VEC_POP(&p.fresh)]);
    for (uint32_t id = 0; id < name_count; id++) {
        for (const Candidate *unused = p.words[id].waiting; unused; unused = unused->next) {
            editor_erase_statements(editor, unused->start, unused->end);
            InsertionVec inserted = editor_insertions_within(editor, unused->start->loc, end_of(unused->end - 1));
            for (uint32_t i = 0; i < inserted.count; i++)
                inserted.items[i].text = "";
        }
    }
}
