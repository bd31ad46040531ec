/* The generator is repeatable, and the shrinker keeps little beside what a failure needs. */
#include "tests/generated/random/program.h"
#include "tests/support/check.h"

static bool has_a_loop_and_a_fold(const char *text, void *context)
{
    (void)context;
    return strstr(text, "++) {") && strstr(text, "+ fold(v");
}

static void a_seed_gives_one_program(void)
{
    Arena arena = {0};
    Program first = program_generate(&arena, 7, false), again = program_generate(&arena, 7, false),
            other = program_generate(&arena, 8, false);
    CHECK_TEXT(program_render(&first, &arena), program_render(&again, &arena));
    CHECK(strcmp(program_render(&first, &arena), program_render(&other, &arena)) != 0);
    arena_free(&arena);
}

static void shrinking_keeps_the_failure_and_its_declarations(void)
{
    unsigned shrunk = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Arena arena = {0};
        Program program = program_generate(&arena, seed, false);
        if (has_a_loop_and_a_fold(program_render(&program, &arena), NULL)) {
            program_shrink(&program, has_a_loop_and_a_fold, NULL);
            const char *text = program_render(&program, &arena);
            CHECK(has_a_loop_and_a_fold(text, NULL) && strstr(text, "u32 fold(u64 x)") && strstr(text, " u64;"));
            CHECK_MSG(strlen(text) < 3000, "seed %u leaves\n%s", (unsigned)seed, text);
            shrunk++;
        }
        arena_free(&arena);
    }
    CHECK(shrunk > 3);
}

int main(void)
{
    RUN(a_seed_gives_one_program);
    RUN(shrinking_keeps_the_failure_and_its_declarations);
    return check_status();
}
