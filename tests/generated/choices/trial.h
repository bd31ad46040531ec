/* trial.h - builds and runs a list of choices as one translation unit, and collects their answers. */
#ifndef BARRACUDA_TESTS_CHOICES_TRIAL_H
#define BARRACUDA_TESTS_CHOICES_TRIAL_H
#include "base/vec.h"

typedef struct {
    const char *name; /* of its namespace, and of its file in messages */
    const char *text;
} Choice;

typedef struct {
    const char *host, *device; /* NULL for a side that did not answer */
    const char *refusal;       /* the compiler's message, or NULL */
} Answer;

typedef struct {
    Arena *arena;
    const char *folder;
    /* A shell command that builds and runs "$source", and may make "$program". */
    const char *command;
} Trial;

const char *trial_source(Arena *arena, const Choice *choices, uint32_t count);
/* One answer for each choice. Those that are refused are left out, and the others tried again. */
Answer *trial_run(Trial trial, const Choice *choices, uint32_t count);
#endif
