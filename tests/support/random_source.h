/* random_source.h - seeded kernels in the shape that lowering gives, to exercise the optimiser: variables in memory,
 * generic pointers, structured control flow, small functions, and expressions that often share operands. */
#ifndef BARRACUDA_TESTS_RANDOM_SOURCE_H
#define BARRACUDA_TESTS_RANDOM_SOURCE_H
#include "middle/ir/ir.h"

enum { SOURCE_BUFFER_BYTES = 8192, SOURCE_AGGREGATE_BYTES = 64 };

/* The kernel @k takes two buffers that may be the same, a restrict buffer, an aggregate, an i32 and an i64. It is for
 * one thread, ends, keeps every promise of its flags, and stores no NaN. */
IrModule *random_source(Arena *arena, uint64_t seed);
#endif
