/* steps.h - the programs that are run on one kernel, STEM.cu. What the last of them printed is in STEM.log.
 *
 * README.md lists the environment variables that choose them. */
#ifndef BARRACUDA_TESTS_RANDOM_STEPS_H
#define BARRACUDA_TESTS_RANDOM_STEPS_H
#include "base/arena.h"

typedef enum { PASSED, NO_REFERENCE, REFUSED, CRASHED, WRONG } Outcome;

typedef struct {
    Arena *arena;
    const char *stem;
} Files;

const char *files_path(Files files, const char *extension);
void step_write_source(Files files, const char *text);
/* Builds the kernel for the host with `compiler`, and runs it to make STEM.expected. */
Outcome step_reference(Files files, const char *compiler);
Outcome step_compile(Files files, const char *flags);
Outcome step_compare(Files files);
/* A kept case is STEM.cu and STEM.expected. */
void step_clean(Files files, bool keeps_case);

const char *variable_or(const char *name, const char *fallback);
#endif
