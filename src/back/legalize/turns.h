/* turns.h - makes the lanes in a region take turns, by putting one loop around it all.
 *
 * A lane *yields* by going to that loop's latch with the number of the *place* where it wants to go on, and with its
 * live values. Each pass sends every lane to its place, and runs it in lockstep with the others until it yields again.
 * Lanes that leave the region do so by way of the latch too, which is what lets them go on beside a loop that spins:
 *
 *     while (atomicCAS(lock, 0, 1)) {}          do {
 *     work();                                       is_done = !atomicCAS(lock, 0, 1);
 *     atomicExch(lock, 0);                          if (is_done) { work(); atomicExch(lock, 0); }
 *                                               } while (!is_done);
 *
 * yields.c decides where lanes yield, turns.c builds the loop, and exchange.c the part that lets lanes meet. */
#ifndef BARRACUDA_LEGALIZE_TURNS_H
#define BARRACUDA_LEGALIZE_TURNS_H
#include "middle/ir/build.h"

/* What a lane that yields at a meeting brings along. All are i32. */
enum {
    REQUEST_KIND, /* which operation it waits for; 0 if none */
    REQUEST_MASK,
    REQUEST_VALUE, /* the operand, and afterwards the result */
    REQUEST_EXTRA, /* a shuffle's lane, or the high word of a match */
    REQUEST_WORDS
};

typedef struct {
    IrInst *words[REQUEST_WORDS];
} Request;

typedef struct {
    IrBlock *from;   /* it ends in a jump to the place */
    IrInst *request; /* at a meeting, a pack of those words; otherwise NULL */
    IrInst *answer;  /* the phi of the place that gets the meeting's result, or NULL */
} Yield;

/* An operation that the loop makes for the lanes that have yielded at one like it. */
typedef struct {
    IrOp op; /* IR_CONVERGE if they only have to gather */
    IrType operand_type;
    uint32_t index;
    SourceLoc loc;
} Exchange;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    SourceLoc loc;
    IrBlock *entry;    /* it jumps into the region */
    IrBlock *header;   /* of the new loop. The region's blocks follow it in the list */
    IrBlock *end;      /* the first block beyond them, or NULL */
    IrInst *present;   /* in the header: the lanes that are still in the region */
    bool must_be_fair; /* lanes may compete for something again and again */
    VEC(Yield) yields;
    VEC(Exchange) exchanges;
} Turns;

/* The result is not in the legal form. */
void turns_build(Turns *turns);

/* The number of the first lane in a mask that is also in `preferred`, or else of the first at all. */
IrInst *exchange_first_of(IrBuilder *b, IrInst *lanes, IrInst *preferred);
/* Whether all the lanes here can make the meeting at once, as an i1 that is uniform. */
IrInst *exchange_is_possible(const Turns *turns, IrBuilder *b, IrInst *mask, bool is_mask_agreed);
/* For a lane that yields instead of making this meeting, or before this aligned operation. */
IrInst *exchange_request(Turns *turns, IrBuilder *b, const IrInst *meeting);
/* Makes the meetings whose lanes have all come, and updates their requests. It moves `b` to a later block. */
void exchange_serve(const Turns *turns, IrBuilder *b, Request *request);
#endif
