/* hunt FOLDER FIRST COUNT [--no-shrink] [--keep] [--first] [--turns] [--once]: compiles random kernels in several ways,
 * and compares their results with the host's. It runs from the project's root. README.md has the rest. */
#include "base/file.h"
#include "tests/generated/random/program.h"
#include "tests/generated/random/steps.h"
#include "tests/support/check.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SETTING_COUNT = 3 };

typedef struct {
    const char *folder;
    bool shrinks, keeps, stops_at_failure, wants_turns, compiles_once;
    const char *host_compiler, *quick_compiler; /* the second may be NULL */
} Hunt;

typedef struct {
    const Hunt *hunt;
    Files files;
    const char *setting;
    Outcome outcome;
    bool has_quick_reference;
} Trial;

/* Each kernel meets both generations, -O0, -O3 and a small register file. Its seed picks the processors. */
static const char *setting_for(Arena *arena, uint64_t seed, unsigned index)
{
    static const char *const processors[2][4] = {{"gfx1100", "gfx1100", "gfx1103", "gfx1151"},
                                                 {"gfx1200", "gfx1200", "gfx1200", "gfx1201"}};
    uint64_t state = seed * SETTING_COUNT + index;
    const char *processor = variable_or("PROCESSOR", processors[(seed + index) % 2][random_below(&state, 4)]);
    if (index < 2)
        return arena_printf(arena, "--offload-arch=%s %s", processor, index ? "-O3" : "-O0");
    return arena_printf(arena, "--offload-arch=%s -O3 --max-vgprs %u", processor, 24 + 8 * random_below(&state, 4));
}

/* The quick compiler is believed only when it agrees. */
static Outcome make_reference(Trial *trial)
{
    const Hunt *hunt = trial->hunt;
    trial->has_quick_reference = hunt->quick_compiler && step_reference(trial->files, hunt->quick_compiler) == PASSED;
    return trial->has_quick_reference ? PASSED : step_reference(trial->files, hunt->host_compiler);
}

static Outcome compare(Trial *trial)
{
    Outcome outcome = step_compare(trial->files);
    if (outcome == PASSED || !trial->has_quick_reference)
        return outcome;
    trial->has_quick_reference = false;
    outcome = step_reference(trial->files, trial->hunt->host_compiler);
    return outcome == PASSED ? step_compare(trial->files) : outcome;
}

/* The reference is left out while a crash is chased. For a refusal, it shows that the program is still valid. */
static bool still_fails(const char *text, void *context)
{
    Trial *trial = context;
    step_write_source(trial->files, text);
    Outcome compiled = step_compile(trial->files, trial->setting);
    if (trial->outcome == WRONG)
        return compiled == PASSED && make_reference(trial) == PASSED && compare(trial) == WRONG;
    return compiled == trial->outcome &&
           (compiled == CRASHED || step_reference(trial->files, trial->hunt->host_compiler) == PASSED);
}

static void report(const Trial *trial, uint64_t seed)
{
    static const char *const verdicts[] = {[NO_REFERENCE] = "the host cannot run it",
                                           [REFUSED] = "refused",
                                           [CRASHED] = "the compiler crashed",
                                           [WRONG] = "wrong result"};
    const char *log = file_read(trial->files.arena, files_path(trial->files, "log"), NULL);
    printf("FAIL random kernel %" PRIu64 " with %s: %s, in %s.cu\n  %.*s\n", seed, trial->setting,
           verdicts[trial->outcome], trial->files.stem, log ? (int)MIN(strcspn(log, "\n"), 300) : 0, log ? log : "");
    fflush(stdout);
}

static bool try_seed(const Hunt *hunt, Arena *arena, uint64_t seed)
{
    Program program = program_generate(arena, seed, hunt->wants_turns);
    Files files = {arena, arena_printf(arena, "%s/random-%" PRIu64, hunt->folder, seed)};
    Trial trial = {.hunt = hunt, .files = files, .setting = "the host compiler"};
    step_write_source(files, program_render(&program, arena));
    trial.outcome = make_reference(&trial);
    for (unsigned index = 0; index < SETTING_COUNT && trial.outcome == PASSED; index++) {
        if (hunt->compiles_once && index != seed % SETTING_COUNT)
            continue;
        trial.setting = setting_for(arena, seed, index);
        trial.outcome = step_compile(files, trial.setting);
        if (trial.outcome == PASSED)
            trial.outcome = compare(&trial);
    }
    if (trial.outcome == PASSED) {
        step_clean(files, hunt->keeps);
        return true;
    }
    if (hunt->shrinks && trial.outcome != NO_REFERENCE) {
        program_shrink(&program, still_fails, &trial);
        step_write_source(files, program_render(&program, arena));
        if (step_reference(files, hunt->host_compiler) == PASSED && step_compile(files, trial.setting) == PASSED)
            step_compare(files);
    }
    report(&trial, seed);
    return false;
}

int main(int argc, char **argv)
{
    Hunt hunt = {argv[1], true, false, false, false, false, variable_or("CC", "cc"), variable_or("QUICK_CC", NULL)};
    bool is_understood = argc >= 4;
    for (int index = 4; index < argc; index++) {
        if (!strcmp(argv[index], "--no-shrink"))
            hunt.shrinks = false;
        else if (!strcmp(argv[index], "--keep"))
            hunt.keeps = true;
        else if (!strcmp(argv[index], "--first"))
            hunt.stops_at_failure = true;
        else if (!strcmp(argv[index], "--turns"))
            hunt.wants_turns = true;
        else if (!strcmp(argv[index], "--once"))
            hunt.compiles_once = true;
        else
            is_understood = false;
    }
    if (!is_understood) {
        fputs("usage: hunt FOLDER FIRST COUNT [--no-shrink] [--keep] [--first] [--turns] [--once]\n", stderr);
        return 2;
    }
    setenv("BARRACUDA_DEVICE", "sim", 0);
    uint64_t first = strtoull(argv[2], NULL, 10), count = strtoull(argv[3], NULL, 10), passed = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        Arena arena = {0};
        passed += try_seed(&hunt, &arena, seed);
        arena_free(&arena);
        if (hunt.stops_at_failure && first + passed <= seed)
            return 1;
    }
    printf("%s%" PRIu64 " of %" PRIu64 " random kernels agree with the host\n", passed == count ? "ok " : "", passed,
           count);
    return passed != count;
}
