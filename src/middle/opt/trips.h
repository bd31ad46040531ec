/* trips.h - how often a loop runs, where that is known while compiling. */
#ifndef BARRACUDA_OPT_TRIPS_H
#define BARRACUDA_OPT_TRIPS_H
#include "middle/ir/known.h"
#include "middle/opt/loop.h"

/* The branch that ends `exiting` leaves the loop in iteration `count`, if the loop gets that far. */
typedef struct {
    IrBlock *exiting; /* NULL if nothing is known */
    uint32_t count;
    bool is_exact; /* and in no earlier one */
} Trips;

/* Looks no further than `limit` iterations. */
Trips trips_count(const LoopNest *nest, IrFacts *facts, const IrLoop *loop, uint32_t limit);

/* The condition for staying in a loop, as `tested predicate limit`. */
typedef struct {
    IrInst *phi, *tested, *limit; /* what is tested is the counter's phi or its next value */
    Counter counter;
    uint32_t predicate;
} CounterTest;

/* Whether the loop goes on while `condition` is `outcome`, and that compares a counter with an invariant. */
bool trips_find_test(const IrLoops *loops, const IrLoop *loop, const IrInst *condition, bool outcome,
                     CounterTest *test);
#endif
