/* hunt FOLDER FIRST COUNT: compares what host and device choose in the programs of those seeds.
 * hunt --show SEED [CHOICE]: prints one of those programs, or one choice of it as a program by itself.
 * It runs from the project's root. README.md has the rest. */
#include "base/buffer.h"
#include "tests/generated/choices/grammar.h"
#include "tests/generated/choices/trial.h"
#include "tests/support/check.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define HERE "tests/generated/choices"
#define FLAGS " -w -std=${STANDARD:-c++17} -I" HERE " \"$source\" -o \"$program\""

enum { CHOICES_IN_PROGRAM = 8, PROGRAMS_IN_BATCH = 250, REFEREE_COUNT = 2 };

static const char whole_program[] = "${COMPILER:-${BUILD:-build}/bin/barracuda}" FLAGS " && \"$program\"";
static const char device_alone[] = "${COMPILER:-${BUILD:-build}/bin/barracuda} --amdgpu-bin" FLAGS
                                   " && \"${BUILD:-build}/bin/barracuda-run\" \"$program\" answer_on_device";
static const char *const referees[REFEREE_COUNT] = {"${CXX:-c++} -x c++" FLAGS " && \"$program\"",
                                                    "${OTHER_CXX:-${CXX:-c++}} -x c++" FLAGS " && \"$program\""};

typedef VEC(Choice) Choices;

typedef struct {
    Grammar grammar;
    const char *folder;
    uint64_t failed, disputed;
} Hunt;

static Choice make_choice(const Hunt *hunt, Arena *arena, uint64_t seed, uint32_t index)
{
    const char *rule = getenv("RULE");
    uint64_t state = seed * CHOICES_IN_PROGRAM + index;
    return (Choice){arena_printf(arena, "seed%" PRIu64 "_%u", seed, index),
                    grammar_expand(&hunt->grammar, arena, rule ? rule : "choice", random_next(&state))};
}

static Choices make_programs(const Hunt *hunt, Arena *arena, uint64_t first, uint64_t count)
{
    Choices choices = {0};
    for (uint64_t seed = first; seed < first + count; seed++)
        for (uint32_t index = 0; index < CHOICES_IN_PROGRAM; index++)
            VEC_PUSH(arena, &choices, make_choice(hunt, arena, seed, index));
    return choices;
}

/* An answer is a number in hexadecimal. A type's is made of letters, which are shown. */
static const char *shown(Arena *arena, const char *answer, const char *refusal)
{
    if (!answer)
        return refusal ? refusal : "no answer";
    Buffer letters = {.arena = arena};
    for (uint64_t rest = strtoull(answer, NULL, 16); rest; rest >>= 8) {
        if (!isgraph((int)(rest & 0xff)))
            return answer;
        buffer_putc(&letters, (char)rest);
    }
    return letters.size ? arena_printf(arena, "%s '%s'", answer, buffer_text(&letters)) : answer;
}

static bool are_same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

/* Where two C++ compilers differ between themselves, the language is at fault, or one of them. */
static void judge(Hunt *hunt, Arena *arena, Choices suspects, const char *const *symptoms)
{
    const Answer *opinions[REFEREE_COUNT];
    for (int r = 0; r < REFEREE_COUNT; r++)
        opinions[r] = trial_run((Trial){arena, hunt->folder, referees[r]}, suspects.items, suspects.count);
    for (uint32_t i = 0; i < suspects.count; i++) {
        const Answer *a = &opinions[0][i], *b = &opinions[1][i];
        bool is_disputed = (a->host || b->host) && !are_same(a->host, b->host);
        ++*(is_disputed ? &hunt->disputed : &hunt->failed);
        printf("%s %s: %s; in C++, %s and %s\n  %s\n", is_disputed ? "disputed" : "FAIL", suspects.items[i].name,
               symptoms[i], shown(arena, a->host, a->refusal), shown(arena, b->host, b->refusal),
               suspects.items[i].text);
    }
    fflush(stdout);
}

/* What is wrong with a choice's answers, or NULL. */
static const char *symptom_of(Arena *arena, const Answer *whole, const Answer *alone)
{
    if (whole->refusal)
        return arena_printf(arena, "refused (%s)", whole->refusal);
    const char *host = shown(arena, whole->host, NULL);
    if (!are_same(whole->host, whole->device))
        return arena_printf(arena, "host %s, device %s", host, shown(arena, whole->device, NULL));
    if (!are_same(whole->host, alone->device))
        return arena_printf(arena, "host %s, --amdgpu-bin %s", host, shown(arena, alone->device, alone->refusal));
    return NULL;
}

static void try_batch(Hunt *hunt, Arena *arena, Choices choices)
{
    const Answer *whole = trial_run((Trial){arena, hunt->folder, whole_program}, choices.items, choices.count);
    const Answer *alone = trial_run((Trial){arena, hunt->folder, device_alone}, choices.items, choices.count);
    Choices suspects = {0};
    const char **symptoms = ARENA_ARRAY(arena, const char *, choices.count);
    for (uint32_t i = 0; i < choices.count; i++) {
        symptoms[suspects.count] = symptom_of(arena, &whole[i], &alone[i]);
        if (symptoms[suspects.count])
            VEC_PUSH(arena, &suspects, choices.items[i]);
    }
    judge(hunt, arena, suspects, symptoms);
}

static int try_seeds(Hunt *hunt, uint64_t first, uint64_t count)
{
    setenv("BARRACUDA_DEVICE", "sim", 0);
    for (uint64_t done = 0; done < count; done += PROGRAMS_IN_BATCH) {
        Arena arena = {0};
        try_batch(hunt, &arena, make_programs(hunt, &arena, first + done, MIN(PROGRAMS_IN_BATCH, count - done)));
        arena_free(&arena);
    }
    printf("%s%" PRIu64 " programs with %" PRIu64 " choices: %" PRIu64 " fail, and %" PRIu64 " are disputed\n",
           hunt->failed ? "" : "ok ", count, count * CHOICES_IN_PROGRAM, hunt->failed, hunt->disputed);
    return hunt->failed != 0;
}

int main(int argc, char **argv)
{
    bool shows = argc >= 3 && strcmp(argv[1], "--show") == 0;
    if (argc != 4 && !(shows && argc == 3)) {
        fputs("usage: hunt FOLDER FIRST COUNT\n       hunt --show SEED [CHOICE]\n", stderr);
        return 2;
    }
    Arena arena = {0};
    Hunt hunt = {grammar_read(&arena, HERE "/grammar/*.txt"), argv[1], 0, 0};
    uint64_t seed = strtoull(argv[2], NULL, 10), number = argc == 4 ? strtoull(argv[3], NULL, 10) : 0;
    int status = 0;
    if (!shows) {
        status = try_seeds(&hunt, seed, number);
    } else if (argc == 4) {
        Choice choice = make_choice(&hunt, &arena, seed, (uint32_t)number);
        fputs(trial_source(&arena, &choice, 1), stdout);
    } else {
        Choices choices = make_programs(&hunt, &arena, seed, 1);
        fputs(trial_source(&arena, choices.items, choices.count), stdout);
    }
    arena_free(&arena);
    return status;
}
