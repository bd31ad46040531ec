/* linear.h - an address as a base, plus multiples of integers, plus a constant.
 *
 * A sum is taken apart under an extension only where it cannot wrap, so the form equals the address whenever the
 * program keeps its promises. */
#ifndef BARRACUDA_OPT_LINEAR_H
#define BARRACUDA_OPT_LINEAR_H
#include "middle/ir/build.h"
#include "middle/ir/known.h"
#include "middle/opt/loop.h"

enum { LINEAR_MAX_TERMS = 10 };

typedef enum {
    TERM_INVARIANT, /* in the loop, or there is no loop */
    TERM_VARYING,
    TERM_STRIDE /* counts once for each iteration that has been completed */
} TermKind;

/* An integer as wide as the pointer. */
typedef struct {
    IrInst *value;
    IrOp extension; /* IR_SEXT or IR_ZEXT, if it is narrower */
} Widened;

typedef struct {
    Widened x, factor; /* either value may be NULL, for one */
    uint64_t scale;
    TermKind kind;
    bool is_divergent;
} Term;

typedef struct {
    IrInst *base;
    Term terms[LINEAR_MAX_TERMS];
    uint32_t count;
    uint64_t offset;
    bool is_in_bounds; /* every ptradd was */
} Linear;

/* How far to go. A part stays whole unless it holds a constant or terms that differ in a way that matters. */
typedef struct {
    IrFacts *facts;
    const LoopNest *nest;
    const IrLoop *loop;
    const IrBlock *place;     /* where the terms must be available; NULL to take everything apart */
    const bool *is_divergent; /* by id; NULL if that does not matter */
    bool finds_strides;
    bool splits_products; /* (i + 1) * w into i * w + w, where w is uniform */
} LinearOptions;

/* Fails if there are too many terms. */
bool linear_from_address(const LinearOptions *options, IrInst *address, Linear *form);
/* The distance between two addresses, which has no base. Fails if their bases differ, or there are too many terms. */
bool linear_subtract(const Linear *a, const Linear *b, Linear *difference);
/* The same for addresses that differ by a constant. */
uint64_t linear_hash(const Linear *form);
/* Builds `sum`, which may be NULL, plus the terms of one kind, with one shift for them all. NULL if that is nothing. */
IrInst *linear_add_terms(IrBuilder *b, const Linear *form, IrType type, TermKind kind, bool is_divergent, IrInst *sum);
#endif
