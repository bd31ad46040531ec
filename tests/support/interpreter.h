/* interpreter.h - runs IR directly, so that a test can compare a function before and after a pass.
 *
 * It shares no arithmetic with the compiler. Up to one wave runs in lockstep: of the blocks that lanes wait at, the
 * first in the list goes next, which for a legal function is the order that the back end takes. */
#ifndef BARRACUDA_TESTS_INTERPRETER_H
#define BARRACUDA_TESTS_INTERPRETER_H
#include "middle/ir/ir.h"

enum { INTERPRETER_LANES = 32 };

typedef struct {
    uint8_t *bytes;
    uint64_t address, size;
} MemoryRegion;

typedef VEC(MemoryRegion) MemoryRegions;

/* Get one from interpreter_new, and then change the first group of fields at will. */
typedef struct {
    uint32_t lanes;        /* 1 at first */
    uint32_t thread_id[3]; /* of lane 0; the other lanes follow along x */
    uint32_t block_id[3], block_dim[3], grid_dim[3];
    uint64_t steps_left; /* in blocks */
    uint64_t noise;      /* seeds the errors of the approximations, and fresh memory */
    /* Keeps values as the hardware does. One without IR_DIVERGENT has a single register, so it is a failure if active
     * lanes disagree, and inactive ones lose theirs. Inactive lanes also lose any i1 but a phi. */
    bool models_registers;

    const char *failure; /* NULL, or why a run stopped: a trap, a wild access, no steps left */

    Arena *arena;
    const IrModule *module;
    uint64_t *variables; /* their addresses, by index */
    MemoryRegions global, shared, private[INTERPRETER_LANES];
    uint32_t depth;
} Interpreter;

/* Gives the module's variables their initial values; dynamic shared memory has 4 KiB. */
Interpreter *interpreter_new(Arena *arena, const IrModule *module);
/* Makes the caller's memory reachable, and returns its global and generic address. */
uint64_t interpreter_map(Interpreter *interpreter, void *bytes, size_t size);
/* Every lane gets the same arguments. Values are zero-extended bits. Returns the result of lane 0. */
uint64_t interpreter_run(Interpreter *interpreter, const IrFunc *fn, const uint64_t *arguments);

/* The value of a pure instruction of up to 64 bits, but for a space cast or a question about the launch. */
uint64_t interpreter_evaluate(const IrInst *inst, const uint64_t *arguments, uint64_t *noise);
/* What an atomic instruction leaves in memory. */
uint64_t interpreter_atomic(const IrInst *inst, uint64_t old, uint64_t operand, uint64_t comparand);
#endif
