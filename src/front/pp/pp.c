#include "base/file.h"
#include "front/pp/state.h"

void pp_emit(Names *names, TokenVec *out, Token token)
{
    if (token.kind == TOKEN_SHR) {
        Token first = {names_get(names, ">"), token.loc, TOKEN_GREATER, token.flags | TOKEN_GLUED};
        VEC_PUSH(names->arena, out, first);
        token = (Token){first.name, token.loc, TOKEN_GREATER, token.flags & (TOKEN_IN_MAIN_FILE | TOKEN_IN_LIBRARY)};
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
    if (options->library)
        enter_text(pp, "<built in>", "#include <" LIBRARY_PLATFORM ">")->is_library = true;
}

/* The tokens end with TOKEN_END. */
static TokenVec read_program(Preprocessor *pp, Arena *arena)
{
    TokenVec tokens = {0};
    VEC_RESERVE(arena, &tokens, pp->main_file->size / 3 + 1);
    for (;;) {
        if (!pp->expansions.count)
            arena_reset(&pp->scratch);
        Token token = pp_next(pp);
        if (token.kind == TOKEN_END && pp->files.count > 1 && !pp->gave_up) {
            pp->files.count--;
            continue;
        }
        pp_reject_lookalike(pp, &token);
        token.flags |= VEC_LAST(&pp->files).token_flags;
        VEC_PUSH(arena, &tokens, token);
        if (token.kind == TOKEN_END)
            return tokens;
    }
}

Preprocessed preprocess(Names *names, Diags *diags, const PpOptions *options, const SourceFile *file)
{
    Preprocessor pp = {.arena = names->arena, .names = names, .diags = diags, .options = options, .main_file = file};
    vocabulary_init(&pp.vocabulary, names, diags);
    pp_define_specials(&pp);
    enter_inputs(&pp);

    Arena program_arena = {0};
    TokenVec program = read_program(&pp, &program_arena);
    Preprocessed result = {.dependencies = pp.dependencies};
    if (options->library)
        pp_add_library(&pp, &result.tokens, &program);
    result.first_user_token = result.tokens.count;
    for (uint32_t i = 0; i < program.count; i++)
        pp_emit(names, &result.tokens, program.items[i]);
    arena_free(&program_arena);
    arena_free(&pp.scratch);
    return result;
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
