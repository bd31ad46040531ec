/* lower.h - turns a checked translation unit into IR. Only what the kernels and exported variables reach is lowered.
 *
 * Locals live in allocas, and a C pointer is generic. A class, an array, an __int128 or a pointer to a member
 * function lives in memory. A device function takes, in order: the address for such a result, `this`, its parameters
 * (those in memory as the address of a copy), and the address of any variadic arguments. */
#ifndef BARRACUDA_LOWER_LOWER_H
#define BARRACUDA_LOWER_LOWER_H
#include "front/sema/unit.h"
#include "middle/ir/ir.h"

typedef struct {
    bool never_contracts;   /* --fmad=false */
    bool divides_roughly;   /* --use_fast_math: the program's own float divisions multiply by a reciprocal */
    bool flushes_denormals; /* -ftz=true */
    bool is_relocatable;    /* also keep the device functions that other files can call */
} LowerOptions;

/* Returns false after reporting errors, and then the module is of no use. It does not refer to the unit's tree. */
bool lower_unit(Unit *unit, LowerOptions options, IrModule *module);
#endif
