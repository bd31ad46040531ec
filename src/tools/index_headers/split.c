#include "tools/index_headers/split.h"
#include "base/map.h"
#include "front/pp/library.h"
#include "front/pp/pp.h"
#include "front/pp/skim.h"

typedef struct {
    Arena *arena;
    Diags *diags;
    const Token *next;
    TextVec openers; /* of the enclosing blocks */
    Map declared;    /* the names that earlier declarations declare */
    Piece piece;
    PieceVec pieces;
} Splitter;

static void add_key(Splitter *s, const Name *name)
{
    VEC_PUSH(s->arena, &s->piece.keys, name);
}

static void declare(Splitter *s, Name *name)
{
    add_key(s, name);
    *map_slot(s->arena, &s->declared, name->id) = name;
}

static void declare_enumerators(Splitter *s, const Token *brace)
{
    for (const Token *token = brace + 1; token->kind != TOKEN_RBRACE && token->kind != TOKEN_END;
         token = token_skip(token))
        if (token[-1].kind == TOKEN_LBRACE || token[-1].kind == TOKEN_COMMA)
            declare(s, token->name);
}

static void add_operator_key(Splitter *s, const Token *token)
{
    if (token[1].kind == TOKEN_KW_NEW || token[1].kind == TOKEN_KW_DELETE) {
        add_key(s, token[1].name);
        return;
    }
    while (token->kind != TOKEN_RPAREN && token->kind != TOKEN_END && !map_get(&s->declared, token->name->id))
        token++;
    if (token->kind == TOKEN_IDENTIFIER)
        add_key(s, token->name);
}

static bool ends_declarator(const Token *token)
{
    switch (token->kind) {
    case TOKEN_LPAREN: return token[1].kind != TOKEN_STAR;
    case TOKEN_SEMICOLON:
    case TOKEN_COMMA:
    case TOKEN_ASSIGN:
    case TOKEN_LBRACKET:
    case TOKEN_LBRACE:
    case TOKEN_COLON:
    case TOKEN_KW_ATTRIBUTE: return true;
    default: return false;
    }
}

/* Collects the keys of the declaration that starts at `token`, and returns its end. */
static const Token *scan_declaration(Splitter *s, const Token *token)
{
    bool has_enumerators = false, is_past_names = false;
    while (token->kind != TOKEN_SEMICOLON && token->kind != TOKEN_END) {
        const Token *after = token_skip(token);
        if (token->kind == TOKEN_LBRACE && has_enumerators)
            declare_enumerators(s, token);
        if (token->kind == TOKEN_ASSIGN || token->kind == TOKEN_COLON || token->kind == TOKEN_LBRACE)
            is_past_names = token->kind != TOKEN_LBRACE;
        if (is_past_names) {
            token = after;
            continue;
        }
        if (token->kind == TOKEN_KW_OPERATOR) {
            add_operator_key(s, token);
            return skim_declaration(token).end;
        }
        if (token->kind == TOKEN_KW_ENUM)
            has_enumerators = after->kind != TOKEN_KW_CLASS;
        if (token->kind == TOKEN_LPAREN && token[1].kind == TOKEN_STAR && token[2].kind == TOKEN_IDENTIFIER)
            declare(s, token[2].name);
        after = skim_angles(after);
        if (token->kind == TOKEN_IDENTIFIER && ends_declarator(after)) {
            declare(s, token->name);
            if (after->kind == TOKEN_LPAREN)
                return skim_declaration(token).end;
        }
        token = after;
    }
    return token_skip(token);
}

static void print_tokens(Splitter *s, Buffer *text, const Token *start, const Token *end)
{
    uint32_t line = s->piece.position.line;
    for (const Token *token = start; token < end; token++) {
        for (uint32_t wanted = sources_position(s->diags->sources, token->loc).line; line < wanted; line++)
            buffer_putc(text, '\n');
        if (token->kind == TOKEN_PRAGMA_UNROLL || token->kind == TOKEN_PRAGMA_END)
            buffer_printf(text, " %s ", token->kind == TOKEN_PRAGMA_END ? LIBRARY_PRAGMA_END : LIBRARY_PRAGMA_UNROLL);
        else if (token->kind == TOKEN_PRAGMA_PACK || token->kind == TOKEN_PRAGMA_OTHER)
            diag_error(s->diags, token->loc, "a library declaration cannot hold this pragma");
        else
            pp_print_spaced(text, token > start ? token - 1 : NULL, token);
    }
}

static void finish_piece(Splitter *s, const Token *start, const Token *end)
{
    s->piece.position = sources_position(s->diags->sources, start->loc);
    if (!s->piece.keys.count)
        diag_error(s->diags, start->loc, "no name calls for this declaration; give one with '#pragma barracuda'");
    Buffer text = {.arena = s->arena};
    for (uint32_t i = 0; i < s->openers.count; i++)
        buffer_printf(&text, "%s ", s->openers.items[i]);
    print_tokens(s, &text, start, end);
    for (uint32_t i = 0; i < s->openers.count; i++)
        buffer_puts(&text, " }");
    s->piece.text = buffer_text(&text);
    VEC_PUSH(s->arena, &s->pieces, s->piece);
    s->piece = (Piece){0};
}

static void read_pragma(Splitter *s)
{
    const Token *words = ++s->next;
    bool gives_keys = name_is(words[0].name, "barracuda") && name_is(words[1].name, "needed_by");
    for (; s->next->kind != TOKEN_PRAGMA_END; s->next++)
        if (gives_keys && s->next >= words + 2)
            add_key(s, s->next->name);
    s->next++;
}

/* A namespace is also an empty piece of its own, for programs that name it and nothing in it. */
static bool read_opener(Splitter *s)
{
    const Token *start = s->next, *keyword = start + (start->kind == TOKEN_KW_INLINE);
    bool is_namespace = keyword->kind == TOKEN_KW_NAMESPACE && keyword[1].kind == TOKEN_IDENTIFIER;
    bool is_linkage = keyword->kind == TOKEN_KW_EXTERN && keyword[1].kind == TOKEN_STRING;
    if ((!is_namespace && !is_linkage) || keyword[2].kind != TOKEN_LBRACE)
        return false;
    const char *opener = arena_printf(s->arena, "%s%s %s {", keyword > start ? "inline " : "", keyword->name->text,
                                      keyword[1].name->text);
    VEC_PUSH(s->arena, &s->openers, opener);
    if (is_namespace) {
        add_key(s, keyword[1].name);
        finish_piece(s, start, start);
    }
    s->next = keyword + 3;
    return true;
}

PieceVec split_declarations(Arena *arena, Diags *diags, const Token *tokens)
{
    Splitter s = {.arena = arena, .diags = diags, .next = tokens};
    while (s.next->kind != TOKEN_END) {
        const Token *start = s.next;
        if (start->kind == TOKEN_PRAGMA_OTHER) {
            read_pragma(&s);
        } else if (start->kind == TOKEN_SEMICOLON || (start->kind == TOKEN_RBRACE && s.openers.count)) {
            s.openers.count -= s.next++->kind == TOKEN_RBRACE;
        } else if (!read_opener(&s)) {
            s.next = scan_declaration(&s, start);
            finish_piece(&s, start, s.next);
        }
    }
    return s.pieces;
}
