/* alias.h - whether two accesses can touch the same bytes.
 *
 * Accesses are apart if their address spaces differ, if they lie in different objects, if one goes through a restrict
 * parameter or a local variable that the other cannot know of, if the ranges of their indexes do not meet, or if they
 * have one base and their offsets keep them apart. The last holds for one value of the base: across a loop's
 * iterations, ask about ir_anywhere_near. Answers are remembered, so a pass must not make a pointer escape between
 * questions. */
#ifndef BARRACUDA_IR_ALIAS_H
#define BARRACUDA_IR_ALIAS_H
#include "middle/ir/known.h"

#define IR_UNKNOWN_SIZE UINT64_MAX

typedef struct {
    IrInst *base; /* the address without its constant offsets */
    int64_t offset;
    uint64_t size;
    const IrInst *object; /* the alloca, variable or parameter that it points into; NULL if unknown */
    IrType space;
} IrLocation;

/* Start one as `IrAliases aliases = {.fn = fn, .scratch = scratch}`. */
typedef struct {
    const IrFunc *fn;
    Arena *scratch;
    IrFacts *facts; /* if set, the ranges of indexes count too */
    Map objects, usages;
} IrAliases;

/* Strips ptradds of constants, and adds them to `offset`. */
IrInst *ir_strip_offsets(IrInst *address, int64_t *offset);
IrLocation ir_location(IrAliases *aliases, IrInst *address, uint64_t size);
/* Of a load, store or atomic; for a memcpy or memset, what it writes. */
IrLocation ir_accessed_location(IrAliases *aliases, const IrInst *access);
bool ir_may_alias(IrAliases *aliases, const IrLocation *a, const IrLocation *b);
/* Whether any instruction can change or depend on the location. Barriers, fences and calls do both to all that
 * other threads or functions can reach. Order among volatile and atomic accesses is the caller's concern. */
bool ir_may_write(IrAliases *aliases, const IrInst *inst, const IrLocation *location);
bool ir_may_read(IrAliases *aliases, const IrInst *inst, const IrLocation *location);
/* Whether nothing writes it during a launch: constant memory, or a kernel's restrict parameter that is only read. */
bool ir_is_read_only(IrAliases *aliases, const IrLocation *location);
/* Whether a pointer into the object is stored, passed on or turned into an integer. */
bool ir_escapes(IrAliases *aliases, const IrInst *object);
/* Whether it lies inside a variable or a kernel's arguments, so that reading it cannot fault. */
bool ir_is_dereferenceable(const IrAliases *aliases, const IrLocation *location);

static inline IrLocation ir_anywhere_near(IrLocation location)
{
    location.size = IR_UNKNOWN_SIZE;
    return location;
}
#endif
