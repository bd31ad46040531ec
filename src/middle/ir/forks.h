/* forks.h - notes, for --explain, where one value becomes several.
 *
 * Unrolling keeps a loop's own instructions as its last iteration. So what later replaces the counter's phi is only its
 * last value, and the others are known only from here. Nothing is noted unless the module has `replacements`. */
#ifndef BARRACUDA_IR_FORKS_H
#define BARRACUDA_IR_FORKS_H
#include "middle/ir/ir.h"

/* `value` stands for `original` in a copy of its code, or, if there is a `user`, for that instruction alone. */
typedef struct {
    const IrInst *original, *value, *user;
} IrFork;
typedef VEC(IrFork) IrForkVec;

/* A function's forks are kept in `replacements`, under its own address. Their reader empties the list. */
static inline IrForkVec *ir_forks(const IrFunc *fn)
{
    void **slot = map_slot(fn->module->arena, fn->module->replacements, POINTER_KEY(fn));
    if (!*slot)
        *slot = ARENA_NEW(fn->module->arena, IrForkVec);
    return *slot;
}

static inline void ir_note_fork(const IrFunc *fn, IrFork fork)
{
    if (!fn->module->replacements)
        return;
    IrForkVec *forks = ir_forks(fn);
    VEC_PUSH(fn->module->arena, forks, fork);
}
#endif
