/* emit.h - everything after register allocation: from a list of instructions to machine code and assembly text.
 *
 * The list must be correct for a machine that finishes each instruction before it starts the next. The passes choose
 * the short forms, pair instructions, and add cache bits, waits and the cures for hazards. They need that
 *
 *   - each instruction is legal in its long form, which for a few is the only one (is_vop3 and is_dual are ignored);
 *   - the pair at SGPR_SPARE is free, and SCC is dead on both ways out of a branch: far branches use both;
 *   - no register is indexed through M0;
 *   - a call is s_swappc_b64 and a return is s_setpc_b64. No result is outstanding and no hazard open at either;
 *   - the errata that constrain registers and addresses are respected: 64-bit multiply-add, scratch addressing. */
#ifndef BARRACUDA_EMIT_EMIT_H
#define BARRACUDA_EMIT_EMIT_H
#include "base/source.h"
#include "target/hsaco/debug_write.h"
#include "target/isa/isa.h"

typedef enum {
    EMIT_INST,    /* `isa`. A branch goes to `label`. */
    EMIT_LABEL,   /* defines `label` */
    EMIT_ADDRESS, /* the SGPR pair isa.dst[0] becomes `symbol` + `addend`; destroys SCC */
    EMIT_TRAP,    /* aborts the launch, whatever EXEC holds */
    EMIT_FENCE,   /* of `scope` and `order` */
    EMIT_BARRIER, /* __syncthreads: the block meets, and its earlier accesses are ordered before its later ones */
    EMIT_DRAIN    /* made by the passes: a wait for shared memory accesses, on the counters whose bits are in isa.imm */
} EmitKind;

typedef enum {
    EMIT_PLAIN,
    EMIT_INVARIANT, /* a load of memory that nothing writes before it is used; it may stay in flight across a fence */
    EMIT_VOLATILE,
    EMIT_ATOMIC /* a relaxed load, store or read-modify-write of `scope`; fences around it give it an order */
} EmitAccess;

typedef enum { EMIT_SCOPE_WAVE, EMIT_SCOPE_BLOCK, EMIT_SCOPE_DEVICE, EMIT_SCOPE_SYSTEM } EmitScope;
typedef enum { EMIT_ACQUIRE_RELEASE, EMIT_ACQUIRE, EMIT_RELEASE } EmitOrder;

/* Made by the passes: src[1] is a half of the distance from the end of the last s_getpc_b64 to the symbol or label. */
typedef enum { FIXUP_NONE, FIXUP_SYMBOL_LOW, FIXUP_SYMBOL_HIGH, FIXUP_LABEL_LOW } EmitFixup;

typedef struct {
    IsaInst isa;
    uint8_t kind;         /* EmitKind */
    uint8_t access;       /* EmitAccess, of a memory instruction; it decides isa.cache */
    uint8_t scope;        /* EmitScope */
    uint8_t order;        /* EmitOrder */
    unsigned fixup : 8;   /* EmitFixup */
    unsigned serial : 24; /* for a watcher: the passes keep it, and it is 0 in what they add */
    SourceLoc loc;
    uint32_t label;
    HsacoSymbol symbol; /* functions count in the order of EmitModule.functions */
    int64_t addend;
    HsacoNote *notes; /* for debug information. Those of a fence move to a neighbouring instruction */
} EmitInst;

typedef VEC(EmitInst) EmitCode;

typedef struct {
    const char *name;
    bool is_kernel;
    uint32_t label_count; /* labels are numbered from 0, and need not all be defined */
    EmitCode code;
    /* Made by emit_assemble. Offsets count from the function's start. */
    const char *bytes;
    uint32_t size;
    VEC(HsacoFixup) fixups;
    VEC(HsacoMark) marks;
} EmitFunction;

typedef struct {
    Arena *arena;
    HsacoInput object; /* the caller sets all but the text, functions and fixups, which emit_link adds */
    VEC(EmitFunction) functions;
    bool keeps_only_bytes; /* each function's `code` goes once it is assembled, since nothing will list or audit it */
} EmitModule;

/* After emit_link: the module as text that llvm-mc assembles to the same instructions. */
void emit_print(const EmitModule *module, Buffer *out);

/* A function's code as text, after any pass. Start one with the first three fields. */
typedef struct {
    const EmitModule *module;
    Buffer *out;
    uint32_t function;
    uint32_t since_getpc; /* in bytes */
} EmitListing;

void emit_print_code(EmitListing *listing);
/* Adds the next entry without a newline, and returns how many it covers: two for a dual issue. */
unsigned emit_print_entry(EmitListing *listing, const EmitInst *inst);
#endif
