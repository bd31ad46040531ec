/* layout.h - where a module's functions and variables go, and what its functions must agree on. */
#ifndef BARRACUDA_AMDGPU_LAYOUT_H
#define BARRACUDA_AMDGPU_LAYOUT_H
#include "base/diag.h"
#include "middle/ir/ir.h"
#include "target/hsaco/write.h"

typedef VEC(const IrGlobal *) GlobalVec;

typedef struct Layout {
    Arena *arena;
    VEC(IrFunc *) functions; /* the kernels and all that they can reach, in the order of their symbols */
    uint32_t *function_symbols, *data_symbols; /* by IR index */
    GlobalVec data;                            /* in the order of their symbols */
    GlobalVec callee_shared;                   /* what callable functions use has one place in every caller */
    bool callees_read_launch;                  /* so calls pass thread and block ids on */
    uint32_t stack_alignment;
    /* For one function, which has its own copy of the layout. */
    GlobalVec shared;
    uint32_t *shared_offsets; /* by IR index */
    uint32_t shared_bytes;    /* the dynamic part starts here */
} Layout;

/* The callable functions must be legal, but the kernels need not be. Adds the variables to `object`. Returns false,
 * with errors, if something that is used has no definition. */
bool layout_module(Layout *layout, const IrModule *module, HsacoInput *object, Diags *diags);
/* Returns false, with an error, if the function's shared variables do not fit. */
bool layout_shared(Layout *layout, const IrFunc *fn, Arena *arena, Diags *diags);
HsacoSymbol layout_symbol(const Layout *layout, const IrGlobal *global, const IrFunc *func);
/* The symbol of the function that it calls, or for a call through a pointer one more than the last. */
uint32_t layout_callee(const Layout *layout, const IrInst *call);
bool makes_calls(const IrFunc *fn);
#endif
