/* directive.c - the lines that start with `#`. */
#include "front/pp/literal.h"
#include "front/pp/state.h"

#include <stdlib.h>

TokenVec pp_read_line(Preprocessor *pp, Lexer *lexer)
{
    TokenVec tokens = {0};
    for (Token token = lexer_next(lexer); token.kind != TOKEN_END; token = lexer_next(lexer))
        VEC_PUSH(&pp->scratch, &tokens, token);
    return tokens;
}

static void end_directive(Lexer *lexer)
{
    if (lexer->in_directive && *lexer->next != '\n')
        lexer_rest_of_line(lexer);
    lexer->in_directive = false;
}

static bool read_macro_name(Preprocessor *pp, const Token *directive, Token *name)
{
    *name = lexer_next(pp_lexer(pp));
    if (pp_reject_lookalike(pp, name))
        return false;
    if (token_is_word(name) && !name_is(name->name, "defined"))
        return true;
    diag_error(pp->diags, name->loc, "expected a macro name after #%s", directive->name->text);
    return false;
}

static void run_define(Preprocessor *pp, const Token *directive)
{
    Token name;
    if (read_macro_name(pp, directive, &name))
        pp_define(pp, &name);
}

static void run_undef(Preprocessor *pp, const Token *directive)
{
    Token name;
    if (read_macro_name(pp, directive, &name))
        name.name->macro = NULL;
}

static bool opens_condition(const Name *name)
{
    return name_is(name, "if") || name_is(name, "ifdef") || name_is(name, "ifndef");
}

static bool starts_branch(const Name *name)
{
    return name_is(name, "else") || name_is(name, "elif");
}

static bool branch_holds(Preprocessor *pp, const Token *directive)
{
    if (name_is(directive->name, "else"))
        return true;
    if (name_is(directive->name, "if") || name_is(directive->name, "elif"))
        return pp_evaluate(pp, directive->loc, pp_read_line(pp, pp_lexer(pp)));
    Token name;
    return read_macro_name(pp, directive, &name) && pp_test_macro(pp, name.name) == name_is(directive->name, "ifdef");
}

static bool in_outermost_condition(const Preprocessor *pp)
{
    return pp->conditions.count == VEC_LAST(&pp->files).outer_conditions + 1;
}

/* Returns whether the branch that `directive` starts is the one to read. */
static bool enter_branch(Preprocessor *pp, const Token *directive)
{
    Condition *condition = &VEC_LAST(&pp->conditions);
    if (condition->saw_else)
        diag_error(pp->diags, directive->loc, "#%s after #else", directive->name->text);
    condition->saw_else |= name_is(directive->name, "else");
    if (starts_branch(directive->name) && in_outermost_condition(pp))
        VEC_LAST(&pp->files).guard = NULL;
    if (condition->was_taken)
        return false;
    return condition->was_taken = branch_holds(pp, directive);
}

static bool has_open_condition(Preprocessor *pp, const Token *directive)
{
    if (pp->conditions.count > VEC_LAST(&pp->files).outer_conditions)
        return true;
    diag_error(pp->diags, directive->loc, "#%s without #if", directive->name->text);
    return false;
}

static void run_endif(Preprocessor *pp, const Token *directive)
{
    if (!has_open_condition(pp, directive))
        return;
    OpenFile *file = &VEC_LAST(&pp->files);
    end_directive(&file->lexer);
    if (in_outermost_condition(pp)) {
        if (!lexer_peek(&file->lexer))
            file->header->guard = file->guard;
        file->guard = NULL;
    }
    pp->conditions.count--;
}

static void run_branch(Preprocessor *pp, const Token *directive)
{
    if (!has_open_condition(pp, directive) || enter_branch(pp, directive))
        return;
    for (uint32_t depth = 0; lexer_skip_to_directive(pp_lexer(pp));) {
        Token next = lexer_next(pp_lexer(pp));
        if (opens_condition(next.name)) {
            depth++;
        } else if (name_is(next.name, "endif") && !depth--) {
            run_endif(pp, &next);
            return;
        } else if (!depth && starts_branch(next.name) && enter_branch(pp, &next)) {
            return;
        }
    }
}

static void run_if(Preprocessor *pp, const Token *directive)
{
    VEC_PUSH(pp->arena, &pp->conditions, (Condition){.loc = directive->loc});
    run_branch(pp, directive);
}

static void run_include(Preprocessor *pp, const Token *directive)
{
    const char *name = lexer_header_name(pp_lexer(pp));
    if (!name)
        name = pp_header_name(pp, directive->loc, pp_read_line(pp, pp_lexer(pp)));
    end_directive(pp_lexer(pp));
    if (name)
        pp_include(pp, directive->loc, name, name_is(directive->name, "include_next"));
}

/* Also `# 12 "file"`, as a preprocessor writes it. */
static void run_line(Preprocessor *pp, const Token *directive)
{
    TokenVec tokens = pp_expand_all(pp, pp_read_line(pp, pp_lexer(pp)));
    uint32_t file_index = directive->kind != TOKEN_NUMBER;
    const Token *number = file_index && tokens.count ? &tokens.items[0] : directive;
    const char *digits = number->name->text;
    StringLiteral path = {.bytes = sources_position(pp->diags->sources, directive->loc).path};
    if (digits[strspn(digits, "0123456789")] || number->name->length > 9 ||
        (tokens.count > file_index && tokens.items[file_index].kind != TOKEN_STRING))
        diag_error(pp->diags, number->loc, "#line takes a line number and, optionally, a file name");
    else if (tokens.count == file_index || literal_string(pp->diags, pp->arena, &tokens.items[file_index], 1, &path))
        sources_mark_line(pp->diags->sources, directive->loc, (uint32_t)strtoul(digits, NULL, 10), path.bytes);
}

static void run_message(Preprocessor *pp, const Token *directive)
{
    diag_report(pp->diags, name_is(directive->name, "error") ? DIAG_ERROR : DIAG_WARNING, directive->loc, "#%s %s",
                directive->name->text, lexer_rest_of_line(pp_lexer(pp)));
}

static void save_or_restore_macro(Preprocessor *pp, SourceLoc loc, TokenVec tokens)
{
    if (tokens.count != 4 || tokens.items[2].kind != TOKEN_STRING) {
        diag_error(pp->diags, loc, "expected (\"NAME\") after #pragma %s", tokens.items[0].name->text);
        return;
    }
    Name *name = names_intern(pp->names, tokens.items[2].name->text + 1, tokens.items[2].name->length - 2);
    if (name_is(tokens.items[0].name, "push_macro")) {
        SavedMacro saved = {name, name->macro};
        VEC_PUSH(pp->arena, &pp->saved_macros, saved);
        return;
    }
    for (uint32_t i = pp->saved_macros.count; i-- > 0;) {
        if (pp->saved_macros.items[i].name == name) {
            name->macro = pp->saved_macros.items[i].macro;
            VEC_REMOVE(&pp->saved_macros, i);
            return;
        }
    }
}

/* `tokens` are the operand, from index `first`. */
static void pass_pragma_on(Preprocessor *pp, TokenKind kind, SourceLoc loc, TokenVec tokens, uint32_t first)
{
    TokenVec out = {0};
    Token opener = {pp->vocabulary.punctuators[kind], loc, (uint16_t)kind, TOKEN_STARTS_LINE};
    Token closer = {pp->vocabulary.punctuators[TOKEN_PRAGMA_END], loc, TOKEN_PRAGMA_END, 0};
    VEC_PUSH(&pp->scratch, &out, opener);
    for (uint32_t i = first; i < tokens.count; i++)
        VEC_PUSH(&pp->scratch, &out, tokens.items[i]);
    VEC_PUSH(&pp->scratch, &out, closer);
    pp_push_tokens(pp, out, false);
}

void pp_pragma(Preprocessor *pp, SourceLoc loc, TokenVec tokens)
{
    const char *word = tokens.count ? tokens.items[0].name->text : "";
    if (!strcmp(word, "once")) {
        VEC_LAST(&pp->files).header->is_once = true;
    } else if (!strcmp(word, "push_macro") || !strcmp(word, "pop_macro")) {
        save_or_restore_macro(pp, loc, tokens);
    } else if (!strcmp(word, "unroll") || !strcmp(word, "pack")) {
        pass_pragma_on(pp, word[0] == 'u' ? TOKEN_PRAGMA_UNROLL : TOKEN_PRAGMA_PACK, loc, tokens, 1);
    } else if (!strcmp(word, "nounroll")) {
        Token one = {names_get(pp->names, "1"), loc, TOKEN_NUMBER, TOKEN_AFTER_SPACE};
        pass_pragma_on(pp, TOKEN_PRAGMA_UNROLL, loc, (TokenVec){&one, 1, 1}, 0);
    } else if (pp->options->keeps_every_pragma) {
        pass_pragma_on(pp, TOKEN_PRAGMA_OTHER, loc, tokens, 0);
    }
}

static void run_pragma(Preprocessor *pp, const Token *directive)
{
    pp_pragma(pp, directive->loc, pp_read_line(pp, pp_lexer(pp)));
}

typedef void DirectiveRunner(Preprocessor *pp, const Token *directive);

static DirectiveRunner *find_runner(const Token *directive)
{
    static const struct {
        const char *name;
        DirectiveRunner *run;
    } runners[] = {{"define", run_define},
                   {"include", run_include},
                   {"if", run_if},
                   {"ifdef", run_if},
                   {"ifndef", run_if},
                   {"endif", run_endif},
                   {"else", run_branch},
                   {"elif", run_branch},
                   {"pragma", run_pragma},
                   {"undef", run_undef},
                   {"include_next", run_include},
                   {"line", run_line},
                   {"error", run_message},
                   {"warning", run_message}};
    for (size_t i = 0; i < COUNT_OF(runners); i++)
        if (name_is(directive->name, runners[i].name))
            return runners[i].run;
    return directive->kind == TOKEN_NUMBER ? run_line : NULL;
}

static void run_directive(Preprocessor *pp, bool starts_file)
{
    uint32_t file = pp->files.count - 1;
    pp_lexer(pp)->in_directive = true;
    Token directive = lexer_next(pp_lexer(pp));
    if (starts_file && name_is(directive.name, "ifndef")) {
        Lexer ahead = *pp_lexer(pp);
        pp->files.items[file].guard = lexer_next(&ahead).name;
    }
    DirectiveRunner *run = find_runner(&directive);
    if (run)
        run(pp, &directive);
    else if (directive.kind != TOKEN_END && !name_is(directive.name, "ident") && !pp_reject_lookalike(pp, &directive))
        diag_error(pp->diags, directive.loc, "unknown directive #%s", directive.name->text);
    end_directive(&pp->files.items[file].lexer);
}

static void close_conditions(Preprocessor *pp)
{
    while (pp->conditions.count > VEC_LAST(&pp->files).outer_conditions) {
        SourceLoc loc = VEC_POP(&pp->conditions).loc;
        diag_error(pp->diags, loc, "this condition has no #endif");
    }
}

Token pp_read_file(Preprocessor *pp)
{
    for (;;) {
        Lexer *lexer = pp_lexer(pp);
        bool starts_file = lexer->next == lexer->file->text;
        Token token = lexer_next(lexer);
        if (token.kind == TOKEN_END)
            close_conditions(pp);
        if (token.kind != TOKEN_HASH || !(token.flags & TOKEN_STARTS_LINE))
            return token;
        run_directive(pp, starts_file);
        if (pp->expansions.count || pp->gave_up)
            return pp_next_unexpanded(pp);
    }
}
