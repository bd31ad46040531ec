#include "host/prune.h"

enum { DEEPEST_NAMESPACE = 64 };

typedef struct Candidate Candidate;
struct Candidate {
    const Token *start, *end;
    Candidate *same_key;
};

typedef struct {
    Arena *arena;
    Candidate **waiting; /* by Name.id: those that stay if that name is spelt */
    bool *is_spelt;      /* likewise */
    IndexVec fresh;      /* the names that are spelt, and whose candidates have not been kept yet */
} Pruner;

static void spell(Pruner *p, const Name *name)
{
    if (!p->is_spelt[name->id])
        VEC_PUSH(p->arena, &p->fresh, name->id);
    p->is_spelt[name->id] = true;
}

static void keep(Pruner *p, const Token *start, const Token *end)
{
    for (const Token *token = start; token < end; token++)
        if (token->kind == TOKEN_IDENTIFIER)
            spell(p, token->name);
}

/* Skimming may find the wrong name or the wrong end where there are constraints, or in `T (*f())()`. */
static bool is_plain(const Skimmed *declaration)
{
    const Token *head_end = declaration->body ? declaration->body : declaration->end;
    for (const Token *token = declaration->start; token < head_end; token++)
        if (token->kind == TOKEN_IDENTIFIER && token->name->length == strlen("requires") &&
            name_is(token->name, "requires"))
            return false;
    return !declaration->parameters || (skim_step(declaration->name) == declaration->parameters &&
                                        token_skip(declaration->parameters)->kind != TOKEN_LPAREN &&
                                        token_skip(declaration->parameters)->kind != TOKEN_LBRACKET);
}

/* The name that any use of a declaration needs, or NULL if it must stay. For `A<T>::f`, that is `A`. */
static const Name *key_of(const Skimmed *declaration)
{
    const Token *start = declaration->start, *name = declaration->name;
    if (!name || !(start->flags & declaration->end[-1].flags & HOST_TOKEN_IS_STANDARD))
        return NULL;
    bool is_template = start[start->kind == TOKEN_KW_EXTERN].kind == TOKEN_KW_TEMPLATE;
    bool is_inline = declaration->kind == SKIMMED_FUNCTION && (skim_has_specifier(declaration, TOKEN_KW_INLINE) ||
                                                               skim_has_specifier(declaration, TOKEN_KW_CONSTEXPR));
    if ((!is_template && !is_inline) || name->kind != TOKEN_IDENTIFIER || !is_plain(declaration))
        return NULL;
    name -= name[-1].kind == TOKEN_TILDE;
    if (name[-1].kind == TOKEN_SCOPE)
        name = skim_closes_angle(name - 2) ? skim_opener(name - 2) - 1 : name - 2;
    return name->kind == TOKEN_IDENTIFIER ? name->name : NULL;
}

/* Up to a closing bracket, which it returns. */
static const Token *read_namespace(Pruner *p, const Token *token, uint32_t depth)
{
    while (token->kind != TOKEN_END && token_bracket_change(token) >= 0) {
        Skimmed declaration = skim_declaration(token);
        const Name *key = key_of(&declaration);
        if (declaration.kind == SKIMMED_NAMESPACE && depth < DEEPEST_NAMESPACE) {
            keep(p, token, declaration.body);
            keep(p, read_namespace(p, declaration.body + 1, depth + 1), declaration.end);
        } else if (key) {
            Candidate candidate = {token, declaration.end, p->waiting[key->id]};
            p->waiting[key->id] = arena_copy(p->arena, &candidate, sizeof candidate);
        } else {
            keep(p, token, declaration.end);
        }
        token = declaration.end;
    }
    return token;
}

void prune_library(Editor *editor)
{
    /* The language itself looks these up, and a stub may name the first. */
    static const char *const implied[] = {"is_void",          "begin",      "end",           "get",
                                          "initializer_list", "tuple_size", "tuple_element", "coroutine_traits",
                                          "coroutine_handle"};
    const HostText *text = editor->source;
    uint32_t name_count = text->names->count;
    Pruner p = {editor->arena, ARENA_ARRAY(editor->arena, Candidate *, name_count),
                .is_spelt = ARENA_ARRAY(editor->arena, bool, name_count)};
    for (size_t i = 0; i < COUNT_OF(implied); i++) {
        const Name *name = names_find(text->names, implied[i], strlen(implied[i]));
        if (name)
            spell(&p, name);
    }
    keep(&p, read_namespace(&p, text->tokens, 0), text->tokens + text->token_count);
    while (p.fresh.count)
        for (const Candidate *kept = p.waiting[VEC_POP(&p.fresh)]; kept; kept = kept->same_key)
            keep(&p, kept->start, kept->end);
    for (uint32_t id = 0; id < name_count; id++)
        for (const Candidate *unused = p.is_spelt[id] ? NULL : p.waiting[id]; unused; unused = unused->same_key)
            editor_erase_statements(editor, unused->start, unused->end);
}
