/* Moving over tokens without understanding them. */
#include "front/parse/parser.h"
#include "front/pp/skim.h"

#include <stdlib.h>

static TokenKind closer_of(TokenKind kind)
{
    switch (kind) {
    case TOKEN_LPAREN: return TOKEN_RPAREN;
    case TOKEN_LBRACKET: return TOKEN_RBRACKET;
    case TOKEN_LBRACE: return TOKEN_RBRACE;
    case TOKEN_PRAGMA_UNROLL:
    case TOKEN_PRAGMA_PACK: return TOKEN_PRAGMA_END;
    default: return TOKEN_END;
    }
}

bool ends_group(TokenKind kind)
{
    return kind == TOKEN_RPAREN || kind == TOKEN_RBRACKET || kind == TOKEN_RBRACE || kind == TOKEN_PRAGMA_END ||
           kind == TOKEN_END;
}

static void read_pack_pragma(Sema *s, uint32_t position, IndexVec *saved)
{
    Parser *parser = s->parser;
    uint32_t value = parser->pack_changes.count ? VEC_LAST(&parser->pack_changes).value : 0;
    if (kind_at(s, position + 2) == TOKEN_RPAREN)
        value = 0;
    for (const Token *token = &s->tokens[position]; token->kind != TOKEN_PRAGMA_END && token->kind != TOKEN_END;
         token++) {
        if (is_word(token, "push"))
            PUSH(s, saved, value);
        else if (is_word(token, "pop"))
            value = saved->count ? VEC_POP(saved) : 0;
        else if (token->kind == TOKEN_NUMBER)
            value = (uint32_t)strtoul(token->name->text, NULL, 0);
    }
    if (value && !is_power_of_two(value))
        sema_report(s, problem_new(s, s->tokens[position].loc, "'#pragma pack' needs a power of two"));
    else
        PUSH(s, &parser->pack_changes, ((PackChange){position, value}));
}

uint32_t pack_limit_at(const Sema *s, uint32_t position)
{
    for (uint32_t i = s->parser->pack_changes.count; i--;)
        if (s->parser->pack_changes.items[i].position < position)
            return s->parser->pack_changes.items[i].value;
    return 0;
}

/* Ends the group where its closer most likely belongs: before its first semicolon, or else before `limit`. */
static void report_unclosed(Sema *s, uint32_t opener, uint32_t limit)
{
    uint32_t end = opener + 1;
    TokenKind kind = kind_at(s, opener);
    while (end < limit && (kind == TOKEN_LBRACE || kind_at(s, end) != TOKEN_SEMICOLON))
        end = step_over(s, end);
    end = MIN(end, limit);
    s->parser->closers[opener] = end - 1;
    Problem *problem = problem_new(s, s->tokens[kind_at(s, end) == TOKEN_END ? end - 1 : end].loc, "expected '%s'",
                                   token_kind_text(closer_of(kind)));
    problem_note(s, problem, s->tokens[opener].loc, "to close this '%s'", token_kind_text(kind));
    problem->position = end;
    sema_report(s, problem);
}

static void close_group(Sema *s, IndexVec *open, uint32_t position)
{
    TokenKind kind = kind_at(s, position);
    bool is_strong = kind != TOKEN_RPAREN && kind != TOKEN_RBRACKET;
    while (is_strong && open->count && closer_of(kind_at(s, VEC_LAST(open))) != kind)
        report_unclosed(s, VEC_POP(open), position);
    if (open->count && closer_of(kind_at(s, VEC_LAST(open))) == kind) {
        s->parser->closers[VEC_POP(open)] = position;
    } else if (kind != TOKEN_END) {
        Problem *problem = problem_new(s, s->tokens[position].loc, "this '%s' closes nothing", token_kind_text(kind));
        problem->position = position;
        sema_report(s, problem);
    }
}

void match_brackets(Sema *s)
{
    Parser *parser = s->parser;
    parser->closers = ARENA_ARRAY(s->arena, uint32_t, s->token_count);
    IndexVec open = {0}, saved_packs = {0};
    for (uint32_t i = 0; i < s->token_count; i++) {
        TokenKind kind = (TokenKind)s->tokens[i].kind;
        if (kind > TOKEN_RBRACE || kind == TOKEN_IDENTIFIER)
            continue;
        if (kind == TOKEN_PRAGMA_PACK)
            read_pack_pragma(s, i, &saved_packs);
        if (closer_of(kind) != TOKEN_END)
            PUSH(s, &open, i);
        else if (ends_group(kind))
            close_group(s, &open, i);
    }
}

/* A template's arguments cannot change its syntax, so this is never a substitution failure. */
void fail_expected(Sema *s, const char *what)
{
    const Token *token = peek(s);
    Problem *problem =
        at(s, TOKEN_END) ? problem_new(s, (token - (s->context.position > 0))->loc, "expected %s before the end", what)
                         : problem_new(s, token->loc, "expected %s before '%s'", what,
                                       token->name ? token->name->text : token_kind_text(ahead(s, 0)));
    problem_raise_as(s, problem, PROBLEM_UNSUPPORTED);
}

const Token *expect(Sema *s, TokenKind kind)
{
    if (at(s, kind))
        return advance(s);
    if (kind == TOKEN_SEMICOLON && peek(s)->flags & TOKEN_STARTS_LINE)
        problem_raise_as(s, problem_new(s, peek(s)[-1].loc, "expected ';' after '%s'", peek(s)[-1].name->text),
                         PROBLEM_UNSUPPORTED);
    fail_expected(s, kind == TOKEN_IDENTIFIER ? "a name"
                     : kind == TOKEN_STRING   ? "a string"
                                              : arena_printf(s->arena, "'%s'", token_kind_text(kind)));
}

/* Reading each token once takes at most two rules. Past the limit all reading fails, with one error. */
static void count_reading(Sema *s)
{
    Parser *parser = s->parser;
    uint32_t repeats = parser->readings - MIN(parser->readings, 2 * s->token_count);
    sema_check_limit(s, parser->last_reading, repeats, MAX_REREADINGS,
                     "templates, packs or default arguments expand into too much code here");
    parser->last_reading = current_loc(s);
    parser->readings = s->context.nesting > 1 ? parser->readings + 1 : 0;
}

void enter_nested(Sema *s)
{
    count_reading(s);
    if (++s->context.nesting <= MAX_NESTING)
        return;
    Problem *problem = problem_new(s, current_loc(s), "the program nests more than %d deep here", MAX_NESTING);
    if (s->context.detours > MAX_INSTANTIATION_DEPTH)
        problem_note(s, problem, 0,
                     "this ends a chain of %u constants or functions, each defined by the next; shorten it",
                     s->context.detours);
    problem_raise_as(s, problem, PROBLEM_PAST_LIMIT);
}

void leave_nested(Sema *s)
{
    s->context.nesting--;
}

bool open_bracket(Sema *s, TokenKind kind)
{
    bool saved = s->context.greater_closes;
    expect(s, kind);
    s->context.greater_closes = false;
    return saved;
}

void close_bracket(Sema *s, TokenKind kind, bool saved)
{
    expect(s, kind);
    s->context.greater_closes = saved;
}

uint32_t after_angles(const Sema *s, uint32_t position)
{
    uint32_t depth = 1;
    for (position++; depth; position = step_over(s, position)) {
        TokenKind kind = kind_at(s, position);
        if (ends_group(kind) || kind == TOKEN_SEMICOLON || kind == TOKEN_KW_GLOBAL)
            return 0;
        depth += kind == TOKEN_LESS && skim_may_take_arguments(kind_at(s, position - 1));
        depth -= kind == TOKEN_GREATER;
    }
    return position;
}

uint32_t after_attributes(const Sema *s, uint32_t position)
{
    for (;;) {
        TokenKind kind = kind_at(s, position);
        if (kind == TOKEN_LBRACKET && kind_at(s, position + 1) == TOKEN_LBRACKET)
            position = step_over(s, position);
        else if (kind == TOKEN_KW_ATTRIBUTE || kind == TOKEN_KW_ALIGNAS || kind == TOKEN_KW_ALIGN ||
                 kind == TOKEN_KW_LAUNCH_BOUNDS)
            position = step_over(s, position + 1);
        else
            return position;
    }
}

static uint32_t after_handlers(const Sema *s, uint32_t position)
{
    while (kind_at(s, position) == TOKEN_KW_CATCH)
        position = step_over(s, step_over(s, position + 1));
    return position;
}

uint32_t after_declaration(const Sema *s, uint32_t position)
{
    bool is_function = false, has_initializer = false;
    for (;; position = step_over(s, position)) {
        position = after_attributes(s, position);
        TokenKind kind = kind_at(s, position), next = kind_at(s, step_over(s, position));
        if (kind == TOKEN_SEMICOLON || ends_group(kind))
            return position + (kind == TOKEN_SEMICOLON);
        if (skim_may_take_arguments(kind) && next == TOKEN_LESS && !has_initializer && after_angles(s, position + 1))
            position = after_angles(s, position + 1) - 1;
        else if ((kind == TOKEN_KW_OPERATOR && next != TOKEN_LPAREN && !ends_group(next)) ||
                 (kind == TOKEN_KW_DECLTYPE && next == TOKEN_LPAREN))
            position++;
        else if (kind == TOKEN_LBRACE && is_function && !has_initializer && next != TOKEN_COMMA &&
                 next != TOKEN_LBRACE && next != TOKEN_ELLIPSIS)
            return after_handlers(s, step_over(s, position));
        is_function |= kind == TOKEN_LPAREN || kind == TOKEN_KW_NAMESPACE;
        has_initializer |= kind == TOKEN_ASSIGN;
    }
}

uint32_t after_semicolon(const Sema *s, uint32_t position)
{
    while (kind_at(s, position) != TOKEN_SEMICOLON && !ends_group(kind_at(s, position)))
        position = step_over(s, position);
    return position + (kind_at(s, position) == TOKEN_SEMICOLON);
}

static uint32_t after_label(const Sema *s, uint32_t position)
{
    while (kind_at(s, position) != TOKEN_COLON && !ends_group(kind_at(s, position)))
        position = step_over(s, position);
    return position + (kind_at(s, position) == TOKEN_COLON);
}

uint32_t after_statement(Sema *s, uint32_t position)
{
    /* The statements that are open: true for a `do`, false for an `if`. */
    VEC(bool) open = {0};
    for (;;) {
        TokenKind kind = kind_at(s, position);
        if (kind == TOKEN_KW_IF || kind == TOKEN_KW_DO)
            PUSH(s, &open, kind == TOKEN_KW_DO);
        if (kind == TOKEN_KW_IF || kind == TOKEN_KW_FOR || kind == TOKEN_KW_WHILE || kind == TOKEN_KW_SWITCH) {
            position += 1 + (kind_at(s, position + 1) == TOKEN_KW_CONSTEXPR);
            position = kind_at(s, position) == TOKEN_LPAREN ? step_over(s, position) : position;
        } else if (kind == TOKEN_KW_DO || kind == TOKEN_KW_TRY || kind == TOKEN_PRAGMA_UNROLL) {
            position = step_over(s, position);
        } else if (kind == TOKEN_KW_CASE || kind == TOKEN_KW_DEFAULT ||
                   (kind == TOKEN_IDENTIFIER && kind_at(s, position + 1) == TOKEN_COLON)) {
            position = after_label(s, position);
        } else {
            position = kind == TOKEN_LBRACE ? after_handlers(s, step_over(s, position)) : after_semicolon(s, position);
            while (open.count && (VEC_LAST(&open) || kind_at(s, position) != TOKEN_KW_ELSE))
                position = VEC_POP(&open) ? after_semicolon(s, position) : position;
            if (!open.count)
                return position;
            open.count--;
            position++;
        }
    }
}

/* In `a < b, c > d`, the comma ends the initialiser if a is known not to be a template. */
static bool is_known_value(Sema *s)
{
    TokenKind before = kind_at(s, s->context.position - 1);
    if (!at(s, TOKEN_IDENTIFIER) || before == TOKEN_SCOPE || before == TOKEN_KW_TEMPLATE)
        return false;
    if (before == TOKEN_DOT || before == TOKEN_ARROW)
        return true;
    Found found = lookup_unqualified(s, peek(s)->name, LOOKUP_ANY);
    const Decl *decl = found.count ? found.items[0]->decl : NULL;
    return decl && decl->kind != DECL_TEMPLATE && decl->kind != DECL_UNREADABLE && !decl_is_type(decl) &&
           !decl_is_function(decl);
}

void skip_term(Sema *s)
{
    bool has_angles = skim_may_take_arguments(ahead(s, 0)) && ahead(s, 1) == TOKEN_LESS && !is_known_value(s);
    uint32_t end = has_angles ? after_angles(s, s->context.position + 1) : 0;
    s->context.position = end ? end : step_over(s, s->context.position);
}

void skip_initializer(Sema *s, bool greater_closes)
{
    while (!at(s, TOKEN_COMMA) && !at(s, TOKEN_SEMICOLON) && !ends_group(ahead(s, 0)) && !at(s, TOKEN_KW_GLOBAL) &&
           !(greater_closes && at(s, TOKEN_GREATER)))
        skip_term(s);
}

void skip_function_body(Sema *s)
{
    consume(s, TOKEN_KW_TRY);
    if (at(s, TOKEN_COLON))
        while (!ends_group(ahead(s, 0)) && !at(s, TOKEN_SEMICOLON) &&
               !(at(s, TOKEN_LBRACE) && peek(s)[-1].kind != TOKEN_IDENTIFIER && peek(s)[-1].kind != TOKEN_GREATER))
            skip(s);
    if (!at(s, TOKEN_LBRACE))
        fail_expected(s, "'{'");
    s->context.position = after_handlers(s, step_over(s, s->context.position));
}
