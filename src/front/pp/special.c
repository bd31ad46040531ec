/* special.c - the macros whose value the preprocessor works out: __LINE__, _Pragma, __has_include and their like. */
#include "front/pp/state.h"

#include <stdlib.h>
#include <time.h>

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
                    {"__has_include_next", MACRO_HAS_INCLUDE_NEXT},
                    {"__has_attribute", MACRO_HAS_ATTRIBUTE},
                    {"__has_cpp_attribute", MACRO_HAS_ATTRIBUTE},
                    {"__has_builtin", MACRO_HAS_BUILTIN}};
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        Macro *macro = ARENA_NEW(pp->arena, Macro);
        macro->kind = specials[i].kind;
        names_get(pp->names, specials[i].name)->macro = macro;
    }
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

static bool is_listed(const char *list, const char *word, size_t length)
{
    for (const char *c = list; *c; c += strcspn(c, " ") + 1)
        if (!strncmp(c, word, length) && c[length] == ' ')
            return true;
    return false;
}

static uint32_t attribute_version(const Name *name)
{
    static const char standard[] = "deprecated fallthrough maybe_unused nodiscard noreturn ";
    static const char gnu[] = "aligned always_inline cold const format hot malloc may_alias noinline nonnull nothrow "
                              "packed pure unused used visibility warn_unused_result ";
    size_t underscores = name->length > 4 && !strncmp(name->text, "__", 2) ? 2 : 0;
    const char *word = name->text + underscores;
    size_t length = name->length - 2 * underscores;
    return is_listed(standard, word, length) ? 201603 : is_listed(gnu, word, length);
}

static uint32_t answer_query(Preprocessor *pp, MacroKind kind, const Token *word)
{
    static const char builtins[] = "__builtin_addressof __builtin_clz __builtin_clzll __builtin_ctz __builtin_ctzll "
                                   "__builtin_expect __builtin_memcpy __builtin_memset __builtin_offsetof "
                                   "__builtin_popcount __builtin_popcountll __builtin_trap __builtin_unreachable ";
    TokenVec operand = {0};
    if (!read_operand(pp, word, &operand))
        return 0;
    const Name *last = VEC_LAST(&operand).name;
    if (kind == MACRO_HAS_ATTRIBUTE)
        return attribute_version(last);
    if (kind == MACRO_HAS_BUILTIN)
        return is_listed(builtins, last->text, last->length);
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
