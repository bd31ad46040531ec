/* random_program.h - seeded kernels in IR that exercise the back end: every operation, any graph, many values. */
#ifndef BARRACUDA_TESTS_RANDOM_PROGRAM_H
#define BARRACUDA_TESTS_RANDOM_PROGRAM_H
#include "base/arena.h"

enum { PROGRAM_LANES = 13, PROGRAM_INPUT_BYTES = 8192, PROGRAM_OUTPUT_BYTES_PER_LANE = 2048 };

/* The text of a module with `kernel void @k(ptr.global output, ptr.global input, i32, i64)`, for one block of
 * PROGRAM_LANES threads. It always ends, and has no races. */
const char *random_program(Arena *arena, uint64_t *seed);
#endif
