/* Programs with a few tokens changed at random are accepted or refused, and never crash the front end or lowering.
 * An argument asks for more rounds, and a second for another seed. */
#include "base/file.h"
#include "lower/lower.h"
#include "parse/parse.h"
#include "pp/pp.h"
#include "tests/support/check.h"

#include <glob.h>
#include <stdlib.h>

static uint32_t rounds = 12;
static uint64_t first_seed = 1;

static void mutate(TokenVec *tokens, uint32_t first, uint64_t *seed)
{
    uint32_t count = tokens->count - 1 - first;
    uint32_t index = first + random_below(seed, count);
    Token *target = &tokens->items[index], *other = &tokens->items[first + random_below(seed, count)];
    switch (random_below(seed, 8)) {
    case 0: VEC_REMOVE(tokens, index); break;
    case 1: SWAP(Token, *target, *other); break;
    case 2: *target = *other; break;
    default:
        /* A token of the same sort leaves the syntax right, and so gets further. */
        for (int tries = 0; tries < 50 && (other->kind != target->kind || other->name == target->name); tries++) {
            other = &tokens->items[first + random_below(seed, count)];
            if (target->kind > TOKEN_SCOPE && other->kind > TOKEN_SCOPE &&
                token_is_keyword(target) == token_is_keyword(other))
                break;
        }
        *target = *other;
    }
}

/* Returns whether the program was accepted. */
static bool compile_mutant(const char *path, uint64_t seed, uint32_t changes)
{
    Arena arena = {0};
    Names names = {.arena = &arena};
    Sources sources = {.arena = &arena};
    Buffer messages = {.arena = &arena};
    Diags diags = {.sources = &sources, .capture = &messages};
    size_t size = 0;
    const char *text = file_read_text(&arena, path, &size);
    PpOptions options = {.library = &device_library, .definitions = "#define __CUDA_ARCH__ 800\n"};
    Preprocessed program = preprocess(&names, &diags, &options, sources_add(&sources, path, text, (uint32_t)size));
    internal_error_context(arena_printf(&arena, "seed %llu", (unsigned long long)seed), path);

    uint32_t first = program.tokens.count - 1;
    while (first && !(program.tokens.items[first - 1].flags & TOKEN_IN_LIBRARY))
        first--;
    while (changes--)
        mutate(&program.tokens, first, &seed);
    Unit *unit = parse_unit(&names, &diags, program.tokens, &(ParseOptions){0});
    IrModule module = {.arena = &arena};
    bool is_accepted = !diags.error_count && lower_unit(unit, (LowerOptions){0}, &module);
    CHECK_MSG(is_accepted || strstr(buffer_text(&messages), "error: "), "%s was refused without a message", path);
    internal_error_context(NULL, NULL);
    arena_free(&arena);
    return is_accepted;
}

static void mutants_never_crash(void)
{
    glob_t files;
    if (!CHECK(!glob("tests/sema/accepted/*.cu", 0, NULL, &files) &&
               !glob("tests/cases/cxx-*.cu", GLOB_APPEND, NULL, &files)))
        return;
    uint32_t accepted = 0, refused = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        CHECK_MSG(compile_mutant(files.gl_pathv[i], 0, 0), "%s is refused as it is", files.gl_pathv[i]);
        for (uint32_t round = 0; round < rounds; round++)
            ++*(compile_mutant(files.gl_pathv[i], first_seed + round, 1 + round % 3) ? &accepted : &refused);
    }
    CHECK(accepted > 0 && refused > 0);
    globfree(&files);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        rounds = (uint32_t)strtoul(argv[1], NULL, 10);
    if (argc > 2)
        first_seed = strtoull(argv[2], NULL, 10);
    RUN(mutants_never_crash);
    return check_status();
}
