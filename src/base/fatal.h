/* fatal.h - catching internal_error and out_of_memory, for a compiler that runs inside another program. */
#ifndef BARRACUDA_BASE_FATAL_H
#define BARRACUDA_BASE_FATAL_H
#include "base/base.h"

/* The values are also the command's exit statuses. */
typedef enum { FATAL_NONE, FATAL_INTERNAL_ERROR = 70, FATAL_OUT_OF_MEMORY = 71 } FatalKind;

typedef struct {
    FatalKind kind;
    char message[2048]; /* the line that the command would have printed, or as much as fits */
} Fatal;

/* Runs `work`, and comes back even if that fails in one of those ways. Calls do not nest. */
void fatal_catch(void (*work)(void *context), void *context, Fatal *fatal);
#endif
