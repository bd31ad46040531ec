/* mutate.h - seeded changes to an input, which may borrow from a donor: a dictionary, or another input. */
#ifndef BARRACUDA_TESTS_FUZZ_MUTATE_H
#define BARRACUDA_TESTS_FUZZ_MUTATE_H
#include "base/buffer.h"

typedef struct {
    const char *data;
    size_t size;
} Bytes;

/* Changes whole tokens, brackets and statements, so that the syntax often stays right. */
Buffer mutate_text(Arena *arena, Bytes text, Bytes donor, uint64_t *seed);
Buffer mutate_bytes(Arena *arena, Bytes bytes, uint64_t *seed);
/* The dictionary of a target that reads text. */
Bytes mutate_read_words(Arena *arena, const char *target);
#endif
