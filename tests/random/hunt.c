/* hunt FOLDER FIRST COUNT [-k]: compiles random kernels in several ways, and compares their results with the host's.
 *
 * It runs from the project's root, with $BUILD and $CC set. A kernel that fails is left in FOLDER as a case, shrunk
 * unless -k keeps it whole. The steps are in steps.sh, whose exit status says which one failed. */
#include "base/file.h"
#include "tests/random/program.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static const char *const settings[] = {"--offload-arch=gfx1100 -O0",
                                       "--offload-arch=gfx1200 -O0",
                                       "--offload-arch=gfx1100 -O3",
                                       "--offload-arch=gfx1200 -O3",
                                       "--offload-arch=gfx1151 -O3 --max-vgprs 32",
                                       "--offload-arch=gfx1201 -O1 --max-vgprs 48"};

enum { PASSED, NO_REFERENCE = 10, REFUSED, CRASHED, WRONG };

typedef struct {
    Arena *arena;
    const char *stem; /* of the files */
    const char *setting;
    int outcome;
} Trial;

static void write_source(const Trial *trial, const char *text)
{
    const char *path = arena_printf(trial->arena, "%s.cu", trial->stem);
    if (!file_write(trial->arena, path, text, strlen(text))) {
        perror(path);
        exit(2);
    }
}

static int run_steps(const Trial *trial, const char *steps)
{
    int status =
        system(arena_printf(trial->arena, "sh tests/random/steps.sh '%s' '%s' %s", trial->stem, trial->setting, steps));
    if (status == -1 || !WIFEXITED(status))
        exit(2);
    return WEXITSTATUS(status);
}

/* The reference is left out while a crash is chased, and comes last for a refusal, which it shows to be unjust. */
static bool still_fails(const char *text, void *context)
{
    const Trial *trial = context;
    write_source(trial, text);
    if (trial->outcome == WRONG)
        return run_steps(trial, "compile reference compare") == WRONG;
    return run_steps(trial, "compile") == trial->outcome &&
           (trial->outcome == CRASHED || run_steps(trial, "reference") == PASSED);
}

static void report(const Trial *trial, uint64_t seed)
{
    static const char *const verdicts[] = {"the host cannot run it", "refused", "the compiler crashed", "wrong result"};
    const char *log = file_read(trial->arena, arena_printf(trial->arena, "%s.log", trial->stem), NULL);
    bool is_known = trial->outcome >= NO_REFERENCE && trial->outcome <= WRONG;
    printf("FAIL random kernel %" PRIu64 " with %s: %s, in %s.cu\n  %.*s\n", seed, trial->setting,
           is_known ? verdicts[trial->outcome - NO_REFERENCE] : "a step broke", trial->stem,
           log ? (int)MIN(strcspn(log, "\n"), 300) : 0, log ? log : "");
    fflush(stdout);
}

static bool try_seed(Arena *arena, const char *folder, uint64_t seed, bool shrinks)
{
    Program program = program_generate(arena, seed);
    Trial trial = {arena, arena_printf(arena, "%s/random-%" PRIu64, folder, seed), "the host compiler", PASSED};
    write_source(&trial, program_render(&program, arena));
    trial.outcome = run_steps(&trial, "reference");
    for (size_t index = 0; index < COUNT_OF(settings) && trial.outcome == PASSED; index++) {
        trial.setting = settings[index];
        trial.outcome = run_steps(&trial, index + 1 < COUNT_OF(settings) ? "compile compare" : "compile compare clean");
    }
    if (trial.outcome == PASSED)
        return true;
    if (shrinks && trial.outcome > NO_REFERENCE) {
        program_shrink(&program, still_fails, &trial);
        write_source(&trial, program_render(&program, arena));
        run_steps(&trial, "reference compile compare");
    }
    report(&trial, seed);
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 4 && (argc != 5 || strcmp(argv[4], "-k") != 0)) {
        fputs("usage: hunt FOLDER FIRST COUNT [-k]\n", stderr);
        return 2;
    }
    uint64_t first = strtoull(argv[2], NULL, 10), count = strtoull(argv[3], NULL, 10), passed = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        Arena arena = {0};
        passed += try_seed(&arena, argv[1], seed, argc == 4);
        arena_free(&arena);
    }
    printf("%s%" PRIu64 " of %" PRIu64 " random kernels agree with the host\n", passed == count ? "ok " : "", passed,
           count);
    return passed != count;
}
