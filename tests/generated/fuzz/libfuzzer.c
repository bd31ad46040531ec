/* Joins a target to libFuzzer. FUZZ_TARGET names it, and FUZZ_SECONDS ends the run.
 * All times are processor time, so that a busy machine neither shortens a run nor makes an input look like a hang. */
#include "tests/generated/fuzz/mutate.h"
#include "tests/generated/fuzz/target.h"
#include "tests/support/check.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { HANG_SECONDS = 10 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const FuzzTarget *target;
static double seconds_allowed;
static Arena lasting, scratch, trial_room;
static Bytes words;

static void report_hang(int signal_number)
{
    static const char message[] = "fuzzer: this input hangs\n";
    (void)signal_number;
    if (write(STDERR_FILENO, message, sizeof message - 1))
        abort();
}

static void allow_seconds(int seconds)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    const char *name = getenv("FUZZ_TARGET"), *seconds = getenv("FUZZ_SECONDS");
    target = name ? fuzz_target_named(name) : NULL;
    if (!target) {
        fprintf(stderr, "%s: set FUZZ_TARGET to one of:", **argv);
        for (size_t i = 0; fuzz_target_at(i); i++)
            fprintf(stderr, " %s", fuzz_target_at(i)->name);
        fputc('\n', stderr);
        exit(EXIT_FAILURE);
    }
    seconds_allowed = seconds ? strtod(seconds, NULL) : 0;
    if (target->is_text)
        words = mutate_read_words(&lasting, name);
    signal(SIGPROF, report_hang);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    allow_seconds(HANG_SECONDS);
    fuzz_run(target, &trial_room, data, size);
    allow_seconds(0);
    double seconds = (double)clock() / CLOCKS_PER_SEC;
    if (seconds_allowed > 0 && seconds >= seconds_allowed) {
        fprintf(stderr, "fuzzer: %.0f seconds of processor time without a finding\n", seconds);
        seconds_allowed = 0;
        raise(SIGUSR1); /* libFuzzer's request to stop */
    }
    return 0;
}

static size_t take_mutant(Bytes text, Bytes donor, uint8_t *out, size_t room, uint64_t seed)
{
    arena_reset(&scratch);
    Buffer mutant = mutate_text(&scratch, text, donor, &seed);
    size_t size = MIN(mutant.size, room);
    memcpy(out, buffer_text(&mutant), size);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t state = seed;
    if (!target->is_text || !random_below(&state, 6))
        return LLVMFuzzerMutate(data, size, room);
    return take_mutant((Bytes){(const char *)data, size}, words, data, room, state);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed)
{
    if (!target->is_text)
        return 0;
    return take_mutant((Bytes){(const char *)data, size}, (Bytes){(const char *)other, other_size}, out, room, seed);
}
