/* expand.c - macro replacement, [cpp.replace].
 *
 * A replacement is pushed on a stack and read again. Its macro is off until the replacement has been read, and a
 * name that is met while its macro is off is marked, so that it never expands later. */
#include "base/work.h"
#include "front/pp/state.h"

enum {
    SPACING = TOKEN_STARTS_LINE | TOKEN_AFTER_SPACE,
    DEEPEST_ARGUMENT = 512,
    MOST_EXPANDED_TOKENS = WORK_LIMIT(1 << 24),
    LONGEST_PASTE = 1 << 16
};

typedef struct {
    TokenVec written, expanded;
    bool is_expanded;
} Argument;

typedef struct {
    Token name;
    const Macro *macro;
    VEC(Argument) arguments;
    bool omits_variadic; /* not even a comma stands for it */
} Call;

static void give_up(Preprocessor *pp, SourceLoc loc, const char *problem, int limit)
{
    if (!pp->gave_up)
        diag_error(pp->diags, loc, "%s (the limit is %d)", problem, limit);
    pp->gave_up = true;
}

static void push_expansion(Preprocessor *pp, TokenVec tokens, Macro *macro, bool is_sealed)
{
    Expansion expansion = {tokens.items, tokens.count ? tokens.items + tokens.count : tokens.items, macro, is_sealed};
    VEC_PUSH(pp->arena, &pp->expansions, expansion);
    if (macro)
        macro->is_expanding = true;
}

static void pop_expansion(Preprocessor *pp)
{
    Macro *macro = VEC_POP(&pp->expansions).macro;
    if (macro)
        macro->is_expanding = false;
}

void pp_push_tokens(Preprocessor *pp, TokenVec tokens, bool is_sealed)
{
    push_expansion(pp, tokens, NULL, is_sealed);
}

void pp_pop_sealed(Preprocessor *pp)
{
    while (!VEC_LAST(&pp->expansions).is_sealed)
        pop_expansion(pp);
    pop_expansion(pp);
    pp->pending_flags = 0;
}

/* NULL if the next token comes from the file. */
static Expansion *current_expansion(Preprocessor *pp)
{
    for (; pp->expansions.count; pop_expansion(pp)) {
        Expansion *expansion = &VEC_LAST(&pp->expansions);
        if (expansion->next != expansion->end || expansion->is_sealed)
            return expansion;
    }
    return NULL;
}

Token pp_next_unexpanded(Preprocessor *pp)
{
    Expansion *expansion = current_expansion(pp);
    Token token = {.name = pp->vocabulary.punctuators[TOKEN_END], .kind = TOKEN_END};
    if (pp->gave_up)
        return token;
    if (!expansion)
        token = pp_read_file(pp);
    else if (expansion->next != expansion->end)
        token = *expansion->next++;
    token.flags |= pp->pending_flags;
    pp->pending_flags = 0;
    const Macro *macro = token.name->macro;
    if (macro && macro->is_expanding)
        token.flags |= TOKEN_NO_EXPAND;
    return token;
}

static bool parenthesis_follows(Preprocessor *pp)
{
    const Expansion *expansion = current_expansion(pp);
    if (!expansion)
        return lexer_peek(pp_lexer(pp)) == '(';
    return expansion->next != expansion->end && expansion->next->kind == TOKEN_LPAREN;
}

static void count_tokens(Preprocessor *pp, SourceLoc loc, uint32_t count)
{
    pp->expanded_tokens += count;
    if (pp->expanded_tokens > MOST_EXPANDED_TOKENS)
        give_up(pp, loc, "macros expand to too many tokens", MOST_EXPANDED_TOKENS);
}

static bool check_argument_count(Preprocessor *pp, Call *call)
{
    const Macro *macro = call->macro;
    uint32_t given = call->arguments.count, least = macro->parameter_count - macro->is_variadic;
    if (given == 1 && !call->arguments.items[0].written.count && !least)
        given = 0;
    call->omits_variadic = macro->is_variadic && given == least;
    if (call->omits_variadic)
        VEC_PUSH(&pp->scratch, &call->arguments, (Argument){0});
    if (given == macro->parameter_count || call->omits_variadic)
        return true;
    diag_error(pp->diags, call->name.loc, "macro '%s' takes %s%u argument%s, not %u", call->name.name->text,
               macro->is_variadic ? "at least " : "", least, least == 1 ? "" : "s", given);
    diag_note(pp->diags, macro->loc, "it is defined here");
    return false;
}

static bool read_arguments(Preprocessor *pp, Call *call)
{
    pp_next_unexpanded(pp);
    VEC_PUSH(&pp->scratch, &call->arguments, (Argument){0});
    for (uint32_t depth = 0;;) {
        Token token = pp_next_unexpanded(pp);
        if (token.kind == TOKEN_END) {
            if (!pp->gave_up)
                diag_error(pp->diags, call->name.loc, "the arguments of macro '%s' have no closing ')'",
                           call->name.name->text);
            return false;
        }
        if (token.kind == TOKEN_RPAREN && !depth--)
            return check_argument_count(pp, call);
        depth += token.kind == TOKEN_LPAREN;
        token.flags &= (uint16_t)~TOKEN_STARTS_LINE;
        count_tokens(pp, call->name.loc, 1);
        bool in_variadic = call->macro->is_variadic && call->arguments.count == call->macro->parameter_count;
        if (token.kind == TOKEN_COMMA && !depth && !in_variadic)
            VEC_PUSH(&pp->scratch, &call->arguments, (Argument){0});
        else
            VEC_PUSH(&pp->scratch, &VEC_LAST(&call->arguments).written, token);
    }
}

TokenVec pp_expand_all(Preprocessor *pp, TokenVec tokens)
{
    uint32_t plain = 0;
    while (plain < tokens.count && !tokens.items[plain].name->macro)
        plain++;
    if (plain == tokens.count)
        return tokens;
    if (pp->argument_depth == DEEPEST_ARGUMENT)
        give_up(pp, tokens.items[plain].loc, "macro arguments are nested too deeply", DEEPEST_ARGUMENT);

    TokenVec expanded = {0};
    pp->argument_depth++;
    pp_push_tokens(pp, tokens, true);
    for (Token token = pp_next(pp); token.kind != TOKEN_END; token = pp_next(pp))
        VEC_PUSH(&pp->scratch, &expanded, token);
    pp_pop_sealed(pp);
    pp->argument_depth--;
    return expanded;
}

static TokenVec expanded_argument(Preprocessor *pp, Call *call, uint32_t index)
{
    Argument *argument = &call->arguments.items[index];
    if (!argument->is_expanded)
        argument->expanded = pp_expand_all(pp, argument->written);
    argument->is_expanded = true;
    return argument->expanded;
}

static Token stringize(Preprocessor *pp, TokenVec tokens, SourceLoc loc)
{
    Buffer text = {.arena = &pp->scratch};
    buffer_putc(&text, '"');
    for (uint32_t i = 0; i < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        if (i && token->flags & TOKEN_AFTER_SPACE)
            buffer_putc(&text, ' ');
        for (const char *c = token->name->text; *c; c++) {
            if (*c == '"' || *c == '\n' || (*c == '\\' && token->kind != TOKEN_STRAY))
                buffer_putc(&text, '\\');
            buffer_append(&text, *c == '\n' ? "n" : c, 1);
        }
    }
    buffer_putc(&text, '"');
    count_tokens(pp, loc, (uint32_t)text.size / 8);
    Token string = lexer_token_from(&pp->vocabulary, buffer_text(&text));
    if (string.kind != TOKEN_STRING) {
        diag_error(pp->diags, loc, "'#' does not give a valid string here");
        return pp_string_token(pp, "", loc);
    }
    string.loc = loc;
    return string;
}

static bool paste(Preprocessor *pp, Token *left, const Token *right)
{
    if (left->name->length + right->name->length > LONGEST_PASTE) {
        give_up(pp, left->loc, "'##' makes too long a token", LONGEST_PASTE);
        return false;
    }
    Buffer text = {.arena = &pp->scratch};
    buffer_append(&text, left->name->text, left->name->length);
    buffer_append(&text, right->name->text, right->name->length);
    Token pasted = lexer_token_from(&pp->vocabulary, buffer_text(&text));
    if (pasted.kind == TOKEN_END) {
        diag_error(pp->diags, left->loc, "pasting '%s' and '%s' does not give one token", left->name->text,
                   right->name->text);
        return false;
    }
    *left = (Token){pasted.name, left->loc, pasted.kind, left->flags & SPACING};
    return true;
}

static SourceLoc expansion_loc(Preprocessor *pp, const Call *call, const Token *token)
{
    SourceExpansion expansion = {token->loc, call->name.loc, call->name.name->text};
    return sources_add_expansion(pp->diags->sources, expansion);
}

static TokenVec substitute(Preprocessor *pp, Call *call, uint32_t start, uint32_t end);

/* The tokens that the parameter or __VA_OPT__ at `*index` stands for. Leaves `*index` at its last token. */
static TokenVec replace_parameter(Preprocessor *pp, Call *call, uint32_t *index, bool as_written)
{
    const BodyToken *item = &call->macro->body[*index];
    if (!item->optional_end) {
        uint32_t parameter = (uint32_t)item->parameter;
        return as_written ? call->arguments.items[parameter].written : expanded_argument(pp, call, parameter);
    }
    uint32_t start = *index + 2;
    *index = item->optional_end;
    bool is_present = expanded_argument(pp, call, call->macro->parameter_count - 1).count;
    return is_present ? substitute(pp, call, start, item->optional_end) : (TokenVec){0};
}

/* The same for any operand of the body. `storage` holds the result where that is one new token. */
static TokenVec replace_operand(Preprocessor *pp, Call *call, uint32_t *index, bool as_written, Token *storage)
{
    const BodyToken *item = &call->macro->body[*index];
    if (item->parameter != NOT_A_PARAMETER || item->optional_end)
        return replace_parameter(pp, call, index, as_written);
    *storage = item->token;
    storage->loc = expansion_loc(pp, call, &item->token);
    if (item->token.kind == TOKEN_HASH && call->macro->kind == MACRO_FUNCTION) {
        ++*index;
        *storage = stringize(pp, replace_parameter(pp, call, index, true), storage->loc);
    }
    return (TokenVec){storage, 1, 1};
}

/* GNU: `, ## __VA_ARGS__` pastes nothing, and loses its comma when there are no such arguments. */
static bool follows_optional_comma(const Macro *macro, uint32_t index)
{
    return macro->is_variadic && macro->body[index].parameter == (int32_t)macro->parameter_count - 1 &&
           macro->body[index - 2].token.kind == TOKEN_COMMA;
}

static TokenVec substitute(Preprocessor *pp, Call *call, uint32_t start, uint32_t end)
{
    const BodyToken *body = call->macro->body;
    TokenVec out = {0};
    VEC_RESERVE(&pp->scratch, &out, end - start + 1);
    bool left_is_empty = false;
    uint16_t spacing = 0;
    for (uint32_t i = start; i < end && !pp->gave_up; i++) {
        bool pastes = body[i].token.kind == TOKEN_HASH_HASH;
        if (pastes && body[++i].token.kind == TOKEN_HASH_HASH) {
            i--;
            continue;
        }
        bool as_written = pastes || (i + 1 < end && body[i + 1].token.kind == TOKEN_HASH_HASH);
        if (pastes && follows_optional_comma(call->macro, i)) {
            out.count -= call->omits_variadic;
            pastes = false;
        } else if (!pastes) {
            spacing |= body[i].token.flags & TOKEN_AFTER_SPACE;
        }

        Token storage;
        TokenVec operand = replace_operand(pp, call, &i, as_written, &storage);
        count_tokens(pp, call->name.loc, operand.count + 1);
        for (uint32_t j = 0; j < operand.count; j++, spacing = 0) {
            Token token = operand.items[j];
            if (!j && pastes && !left_is_empty && paste(pp, &VEC_LAST(&out), &token))
                continue;
            if (!j)
                token.flags = (uint16_t)((token.flags & ~SPACING) | spacing);
            VEC_PUSH(&pp->scratch, &out, token);
        }
        left_is_empty = !operand.count && (left_is_empty || !pastes);
    }
    return out;
}

Token pp_next(Preprocessor *pp)
{
    for (;;) {
        Token token = pp_next_unexpanded(pp);
        if (!token.name->macro || token.flags & TOKEN_NO_EXPAND)
            return token;
        Macro *macro = pp_macro(pp, token.name);
        if (macro->kind > MACRO_UNREAD) {
            if (pp_expand_special(pp, macro->kind, &token))
                return token;
            continue;
        }
        if (macro->kind == MACRO_FUNCTION && !parenthesis_follows(pp))
            return token;
        Call call = {.name = token, .macro = macro};
        if (macro->kind == MACRO_OBJECT || read_arguments(pp, &call))
            push_expansion(pp, substitute(pp, &call, 0, macro->body_count), macro, false);
        pp->pending_flags = token.flags & SPACING;
    }
}
