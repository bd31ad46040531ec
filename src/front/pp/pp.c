/* pp.c - the preprocessor's outer loop: which files are read in which order, and what becomes of their tokens. */
#include "base/file.h"
#include "front/pp/references.h"
#include "front/pp/state.h"

void pp_emit(Names *names, TokenVec *out, Token token)
{
    if (token.kind == TOKEN_SHR) {
        Token first = {names_get(names, ">"), token.loc, TOKEN_GREATER, token.flags | TOKEN_GLUED};
        VEC_PUSH(names->arena, out, first);
        token = (Token){first.name, token.loc, TOKEN_GREATER, token.flags & ~(TOKEN_STARTS_LINE | TOKEN_AFTER_SPACE)};
    }
    VEC_PUSH(names->arena, out, token);
}

static SourceFile *enter_text(Preprocessor *pp, const char *path, const char *text)
{
    SourceFile *file = sources_add(pp->diags->sources, path, text, (uint32_t)strlen(text));
    pp_enter(pp, file, NULL, 0);
    return file;
}

/* Files form a stack, so the one to be read first is entered last. */
static void enter_inputs(Preprocessor *pp)
{
    const PpOptions *options = pp->options;
    Header *main_header = ARENA_NEW(pp->arena, Header);
    *main_header = (Header){.text = pp->main_file->text, .size = pp->main_file->size};
    *map_slot(pp->arena, &pp->headers, file_identity(pp->main_file->path)) = main_header;
    pp_enter(pp, pp->main_file, main_header, TOKEN_IN_MAIN_FILE);

    for (uint32_t i = options->forced_includes.count; i-- > 0;)
        enter_text(pp, "<command line>", arena_printf(pp->arena, "#include \"%s\"", options->forced_includes.items[i]));
    if (options->library) {
        pp->library = ARENA_ARRAY(pp->arena, Header, options->library->header_count);
        enter_text(pp, "<built in>", "#include <" LIBRARY_PRELUDE ">")->is_library = true;
    }
    if (options->definitions)
        enter_text(pp, "<command line>", options->definitions);
    if (options->host_macros)
        enter_text(pp, "<built in>", options->host_macros)->is_library = true;
    else if (options->library)
        enter_text(pp, "<built in>", "#include <" LIBRARY_PLATFORM ">")->is_library = true;
}

/* The library's declarations come first, unless they may need what the host's headers declare. Then they follow the
 * #include that brought them in. */
static void leave_file(Preprocessor *pp, uint32_t token_count)
{
    bool was_library = VEC_POP(&pp->files).lexer.file->is_library;
    if (!was_library || pp_lexer(pp)->file->is_library)
        return;
    while (pp->unplaced.count)
        VEC_POP(&pp->unplaced)->place = pp->options->host_macros ? token_count : 0;
}

/* nvcc reads its preprocessor's output as text, so a macro that expands to `#pragma unroll` works there. */
static void obey_expanded_pragma(Preprocessor *pp, const Token *hash)
{
    TokenVec line = {0}, next = {0};
    Token token = pp_next(pp);
    for (; token.kind != TOKEN_END && !(token.flags & TOKEN_STARTS_LINE); token = pp_next(pp))
        VEC_PUSH(&pp->scratch, &line, token);
    token.flags |= TOKEN_NO_EXPAND;
    VEC_PUSH(&pp->scratch, &next, token);
    pp_push_tokens(pp, next, false);
    pp_pragma(pp, hash->loc, (TokenVec){line.items + 1, line.count - 1, 0});
}

static bool starts_expanded_pragma(const Preprocessor *pp, const Token *token)
{
    if (token->kind != TOKEN_HASH || !pp->expansions.count)
        return false;
    const Expansion *expansion = &VEC_LAST(&pp->expansions);
    return expansion->next != expansion->end && name_is(expansion->next->name, "pragma");
}

/* The tokens end with TOKEN_END. */
static TokenVec read_program(Preprocessor *pp, Arena *arena, uint32_t *first_user_token)
{
    TokenVec tokens = {0};
    uint32_t user_files = 1 + pp->options->forced_includes.count;
    VEC_RESERVE(arena, &tokens, pp->main_file->size / 3 + 1);
    for (bool is_in_prelude = true;;) {
        if (!pp->expansions.count)
            arena_reset(&pp->scratch);
        Token token = pp_next(pp);
        if (token.kind == TOKEN_END && pp->files.count > 1 && !pp->gave_up) {
            leave_file(pp, tokens.count);
            *first_user_token = is_in_prelude ? tokens.count : *first_user_token;
            is_in_prelude &= pp->files.count > user_files;
        } else if (starts_expanded_pragma(pp, &token)) {
            obey_expanded_pragma(pp, &token);
        } else {
            pp_reject_lookalike(pp, &token);
            token.flags |= VEC_LAST(&pp->files).token_flags;
            VEC_PUSH(arena, &tokens, token);
            if (token.kind == TOKEN_END)
                return tokens;
        }
    }
}

/* They go after the program's TOKEN_END, so that the library's pieces are chosen for them too. */
static void read_expressions(Preprocessor *pp, Arena *arena, TokenVec *tokens)
{
    for (uint32_t i = 0; i < pp->options->expressions.count; i++) {
        enter_text(pp, pp->options->expression_origin, pp->options->expressions.items[i]);
        do
            VEC_PUSH(arena, tokens, pp_next(pp));
        while (VEC_LAST(tokens).kind != TOKEN_END);
    }
}

static void split_off_expressions(const Preprocessor *pp, Preprocessed *result)
{
    uint32_t count = pp->options->expressions.count;
    result->expressions = ARENA_ARRAY(pp->arena, const Token *, count);
    while (count--) {
        do
            result->tokens.count--;
        while (VEC_LAST(&result->tokens).kind != TOKEN_END);
        result->expressions[count] = result->tokens.items + result->tokens.count;
    }
    result->tokens.capacity = result->tokens.count;
}

Preprocessed preprocess(Names *names, Diags *diags, const PpOptions *options, const SourceFile *file)
{
    Preprocessor pp = {.arena = names->arena, .names = names, .diags = diags, .options = options, .main_file = file};
    vocabulary_init(&pp.vocabulary, names, diags);
    pp_define_specials(&pp);
    enter_inputs(&pp);

    Arena program_arena = {0};
    Preprocessed result = {0};
    TokenVec program = read_program(&pp, &program_arena, &result.first_user_token);
    read_expressions(&pp, &program_arena, &program);
    if (options->library)
        result.tokens = pp_add_library(&pp, &program, &result.first_user_token);
    else
        VEC_RESERVE(names->arena, &result.tokens, program.count + program.count / 8);
    for (uint32_t i = 0; !options->library && i < program.count; i++)
        pp_emit(names, &result.tokens, program.items[i]);
    split_off_expressions(&pp, &result);
    /* A library with no pieces is still being indexed, and must keep its names. */
    if (options->library && options->library->piece_count)
        references_hide(names, result.tokens.items, result.first_user_token);
    result.dependencies = pp.dependencies;
    result.inclusions = pp.inclusions;
    result.is_in_doubt = !options->host_macros && (pp.is_in_doubt || pp_has_doubtful_macro(&pp));
    arena_free(&program_arena);
    arena_free(&pp.scratch);
    return result;
}

void pp_spell_flag(Buffer *text, const char *flag)
{
    const char *name = flag + 2, *equals = name + strcspn(name, "=");
    if (flag[1] == 'U')
        buffer_printf(text, "#undef %s\n", name);
    else
        buffer_printf(text, "#define %.*s %.*s\n", (int)(equals - name), name,
                      (int)strcspn(*equals ? equals + 1 : "1", "\n"), *equals ? equals + 1 : "1");
}

TokenVec pp_tokenize(Names *names, Diags *diags, const SourceFile *file)
{
    Vocabulary vocabulary;
    vocabulary_init(&vocabulary, names, diags);
    Lexer lexer = lexer_start(&vocabulary, file);
    TokenVec tokens = {0};
    VEC_RESERVE(names->arena, &tokens, file->size / 4 + 1);
    do
        VEC_PUSH(names->arena, &tokens, lexer_next(&lexer));
    while (VEC_LAST(&tokens).kind != TOKEN_END);
    return tokens;
}

TokenVec pp_tokenize_for_parser(Names *names, Diags *diags, const SourceFile *file)
{
    TokenVec written = pp_tokenize(names, diags, file), tokens = {0};
    for (uint32_t i = 0; i < written.count; i++)
        pp_emit(names, &tokens, written.items[i]);
    return tokens;
}
