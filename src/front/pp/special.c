/* special.c - the macros whose value the preprocessor works out: __LINE__, _Pragma, __has_include and their like. */
#include "front/pp/state.h"

#include <stdlib.h>
#include <time.h>

static void define_special(Preprocessor *pp, const char *name, MacroKind kind)
{
    Macro *macro = ARENA_NEW(pp->arena, Macro);
    macro->kind = kind;
    names_get(pp->names, name)->macro = macro;
}

void pp_define_specials(Preprocessor *pp)
{
    static const struct {
        const char *name;
        MacroKind kind;
    } specials[] = {{"__FILE__", MACRO_FILE},
                    {"__BASE_FILE__", MACRO_BASE_FILE},
                    {"__LINE__", MACRO_LINE},
                    {"__COUNTER__", MACRO_COUNTER},
                    {"__INCLUDE_LEVEL__", MACRO_INCLUDE_LEVEL},
                    {"__DATE__", MACRO_DATE},
                    {"__TIME__", MACRO_TIME},
                    {"_Pragma", MACRO_PRAGMA},
                    {"__has_include", MACRO_HAS_INCLUDE},
                    {"__has_include_next", MACRO_HAS_INCLUDE_NEXT}};
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        define_special(pp, specials[i].name, specials[i].kind);
    for (uint32_t i = 0; i < pp->options->question_operators.count; i++)
        define_special(pp, pp->options->question_operators.items[i], MACRO_QUESTION);
}

Token pp_string_token(Preprocessor *pp, const char *contents, SourceLoc loc)
{
    Buffer text = {.arena = &pp->scratch};
    buffer_putc(&text, '"');
    for (const char *c = contents; *c; c++) {
        if (*c == '"' || *c == '\\' || *c == '\n')
            buffer_putc(&text, '\\');
        buffer_append(&text, *c == '\n' ? "n" : c, 1);
    }
    buffer_putc(&text, '"');
    return (Token){names_intern(pp->names, text.data, text.size), loc, TOKEN_STRING, 0};
}

static Token number_token(Preprocessor *pp, uint32_t value)
{
    return lexer_token_from(&pp->vocabulary, arena_printf(&pp->scratch, "%u", value));
}

/* SOURCE_DATE_EPOCH stands in for the clock, as reproducible builds expect. */
static Token clock_token(Preprocessor *pp, const char *format)
{
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    time_t now = epoch ? (time_t)strtoll(epoch, NULL, 10) : time(NULL);
    struct tm parts;
    char text[32] = "";
    if (epoch ? gmtime_r(&now, &parts) : localtime_r(&now, &parts))
        strftime(text, sizeof text, format, &parts);
    return pp_string_token(pp, text, 0);
}

static bool read_operand(Preprocessor *pp, const Token *word, TokenVec *operand)
{
    Token token = pp_next_unexpanded(pp);
    for (uint32_t depth = token.kind == TOKEN_LPAREN; depth && token.kind != TOKEN_END;) {
        token = pp_next_unexpanded(pp);
        depth += token.kind == TOKEN_LPAREN;
        if (token.kind == TOKEN_RPAREN && !--depth && operand->count)
            return true;
        VEC_PUSH(&pp->scratch, operand, token);
    }
    diag_error(pp->diags, word->loc, "expected an operand in parentheses after '%s'", word->name->text);
    return false;
}

static void run_pragma_operator(Preprocessor *pp, const Token *word)
{
    TokenVec operand = {0};
    if (!read_operand(pp, word, &operand))
        return;
    operand = pp_expand_all(pp, operand);
    if (operand.count != 1 || operand.items[0].kind != TOKEN_STRING) {
        diag_error(pp->diags, word->loc, "_Pragma takes one string literal");
        return;
    }
    Buffer text = {.arena = pp->arena};
    const char *spelling = operand.items[0].name->text, *end = strrchr(spelling, '"');
    for (const char *c = strchr(spelling, '"') + 1; c < end; c++) {
        c += *c == '\\' && (c[1] == '"' || c[1] == '\\');
        buffer_putc(&text, *c);
    }
    const char *contents = buffer_text(&text);
    Lexer lexer =
        lexer_start(&pp->vocabulary, sources_add(pp->diags->sources, "_Pragma", contents, (uint32_t)text.size));
    TokenVec tokens = pp_read_line(pp, &lexer);
    for (uint32_t i = 0; i < tokens.count; i++)
        tokens.items[i].loc = word->loc;
    pp_pragma(pp, word->loc, tokens);
}

static uint32_t ask_driver(Preprocessor *pp, const Token *word, TokenVec operand)
{
    Buffer text = {.arena = pp->arena};
    for (uint32_t i = 0; i < operand.count; i++)
        buffer_puts(&text, operand.items[i].name->text);
    PpQuestion question = {word->name->text, buffer_text(&text), pp_lexer(pp)->file,
                           VEC_LAST(&pp->files).token_flags & TOKEN_IN_STANDARD};
    pp->is_in_doubt |= !question.is_in_standard;
    return pp->options->answer(pp->options->context, &question);
}

static uint32_t answer_query(Preprocessor *pp, MacroKind kind, const Token *word)
{
    TokenVec operand = {0};
    if (!read_operand(pp, word, &operand))
        return 0;
    if (kind == MACRO_QUESTION)
        return ask_driver(pp, word, operand);
    const char *name = pp_header_name(pp, word->loc, operand);
    return name && pp_has_include(pp, name, kind == MACRO_HAS_INCLUDE_NEXT);
}

static Token value_of(Preprocessor *pp, MacroKind kind, const Token *word)
{
    switch (kind) {
    case MACRO_FILE: return pp_string_token(pp, sources_position(pp->diags->sources, word->loc).path, 0);
    case MACRO_BASE_FILE: return pp_string_token(pp, pp->main_file->path, 0);
    case MACRO_LINE: return number_token(pp, sources_position(pp->diags->sources, word->loc).line);
    case MACRO_COUNTER: return number_token(pp, pp->counter++);
    case MACRO_INCLUDE_LEVEL: return number_token(pp, pp->files.count - 1);
    case MACRO_DATE: return clock_token(pp, "%b %e %Y");
    case MACRO_TIME: return clock_token(pp, "%H:%M:%S");
    default: return number_token(pp, answer_query(pp, kind, word));
    }
}

bool pp_expand_special(Preprocessor *pp, MacroKind kind, Token *token)
{
    if (kind == MACRO_PRAGMA) {
        /* Inside an argument it waits, since the argument may yet be dropped or made a string. */
        if (!pp->argument_depth)
            run_pragma_operator(pp, token);
        return pp->argument_depth;
    }
    Token value = value_of(pp, kind, token);
    token->name = value.name;
    token->kind = value.kind;
    return true;
}
