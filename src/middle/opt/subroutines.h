/* subroutines.h - calls made of jumps, for functions that must be part of a kernel but cannot be inlined.
 *
 * The kernel gets one copy of the function. A call jumps to it with the arguments, the top of a stack and the number
 * of the call, on which the copy's end switches. Locals, and values that live across a call, go on that stack. */
#ifndef BARRACUDA_OPT_SUBROUTINES_H
#define BARRACUDA_OPT_SUBROUTINES_H
#include "middle/ir/pass.h"

/* What recursion may use, in bytes for each thread, beyond one frame of each function. A deeper call traps. */
enum { SUBROUTINE_STACK_BYTES = 16384 };

typedef struct Subroutine Subroutine;

/* Start one as `Subroutines all = {.kernel = kernel, .context = context}`. */
typedef struct {
    IrFunc *kernel;
    const PassContext *context;
    bool is_recursive; /* for the user to set */
    Map by_callee;
    VEC(Subroutine *) copies;
    VEC(struct SubroutineCall) calls;
} Subroutines;

/* The copy of a function. If this makes it, its blocks are those from `*first` up to the end of the kernel; otherwise
 * `*first` is NULL. */
Subroutine *subroutine_for(Subroutines *all, IrFunc *callee, IrBlock **first);
/* Takes over a call, which lies in `caller`, or in the kernel's own code if that is NULL. */
void subroutine_call(Subroutines *all, IrInst *call, Subroutine *caller, Subroutine *callee);
/* Joins the calls to the copies. Until then the kernel is not valid IR. */
void subroutines_finish(Subroutines *all);
#endif
