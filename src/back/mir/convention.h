/* convention.h - how functions call each other. It is private to one code object.
 *
 * A caller is compiled after its callees, so it knows which registers they really overwrite, and keeps its own values
 * in the others. Only recursion forbids that order. So a recursive function, and all that it calls, is held to the
 * standard below, and saves the callee-saved registers that it needs. */
#ifndef BARRACUDA_AMDGPU_CONVENTION_H
#define BARRACUDA_AMDGPU_CONVENTION_H
#include "back/mir/bank_set.h"
#include "target/isa/inst.h"

enum {
    CALL_THREAD_IDS = 0, /* v0, packed as at a kernel's entry; results come back from v0 too */
    CALL_FIRST_ARGUMENT = 1,
    CALL_ARGUMENT_VGPRS = 30,     /* further words start the callee's frame */
    CALL_FEW_ARGUMENT_VGPRS = 12, /* instead, where functions may not have twice that many VGPRs */
    CALL_HIDDEN_POINTER = 0,      /* s[0:1] */
    CALL_BLOCK_IDS = 2,           /* s2 to s4 */
    CALL_DYNAMIC_SHARED = 5,
    CALL_FIRST_UNIFORM_ARGUMENT = 6,
    CALL_ARGUMENT_SGPRS = 16,
    CALL_RETURN_ADDRESS = 30,
    CALL_STACK_POINTER = 32 /* the start of the running function's frame; the stack grows upwards */
};

/* This pair is never allocated: far branches and far frame offsets borrow it. */
enum { SGPR_SPARE = 104 };

/* What a call may overwrite. It never changes the stack pointer, EXEC, or the inactive lanes of a VGPR. */
typedef struct {
    BankSet sgprs, vgprs;
} Clobbers;

static inline const BankSet *clobbers_in(const Clobbers *clobbers, OperandKind bank)
{
    return bank == OPERAND_SGPR ? &clobbers->sgprs : &clobbers->vgprs;
}

static inline void clobbers_unite(Clobbers *clobbers, const Clobbers *other)
{
    bank_set_unite(&clobbers->sgprs, &other->sgprs);
    bank_set_unite(&clobbers->vgprs, &other->vgprs);
}

/* From 32 on, eight registers are the callee's to save and eight the caller's, in turn. So a function of any size
 * finds both kinds among the lowest registers that it could use. */
static inline bool is_callee_saved(OperandKind bank, uint32_t reg)
{
    return reg >= 32 && reg / 8 % 2 == 0 && (bank == OPERAND_VGPR || reg < SGPR_SPARE);
}
#endif
