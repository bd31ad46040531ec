/* mir.h - machine IR: real instructions on virtual registers.
 *
 * A virtual register is one dword, and a wide operand is a run of consecutive ones, so that splitting and joining
 * values needs no instruction. Until mir_lower_phis the form is SSA: each register is assigned once. The exception is
 * an accumulator, which is copied and then updated in place within one block.
 *
 * Blocks are in wave order (see legalize.h). Their edges are those that lanes follow until mir_linearize, and those
 * that the wave follows after it. */
#ifndef BARRACUDA_AMDGPU_MIR_H
#define BARRACUDA_AMDGPU_MIR_H
#include "back/mir/convention.h"
#include "base/buffer.h"
#include "middle/ir/ir.h"
#include "target/hsaco/debug_write.h"
#include "target/isa/isa.h"

/* Lower numbers are physical registers. */
enum { FIRST_VIRTUAL = 256 };
/* In dwords. */
enum { WIDEST_VECTOR_ACCESS = 4, WIDEST_OPERAND = 16 };

typedef enum {
    MIR_MACHINE,
    MIR_COPY,    /* one dword; never from a VGPR to an SGPR */
    MIR_UNDEF,   /* starts one dword's life without giving it a value */
    MIR_ADDRESS, /* of `symbol` plus imm; clobbers SCC */
    MIR_PHI,     /* one dword, from `incoming`; a block's phis come first, and act together as a parallel copy */
    MIR_SPILL,   /* src[0] goes to the slots of its bank from imm on, which are dwords */
    MIR_RELOAD,
    MIR_FENCE,
    MIR_BARRIER,
    MIR_ORDER, /* keeps memory accesses on their side, and emits nothing; src: the mask and lane of its note */
    MIR_CALL,  /* dst: return address, result; src: callee, VGPR arguments, SGPR arguments */
    /* One of these ends each block. */
    MIR_JUMP,
    MIR_BRANCH, /* to the first successor on SCC, or for the lanes of the mask in src[0] */
    MIR_RETURN, /* src: return address, result; neither in a kernel */
    MIR_TRAP,
    MIR_KIND_COUNT
} MirKind;

typedef struct MirBlock MirBlock;

typedef struct {
    IsaInst isa; /* op is ISA_NONE unless the kind is MIR_MACHINE */
    MirKind kind;
    bool is_outgoing;  /* a scratch store whose offset counts from the frame's end */
    bool is_read_only; /* a load of memory that nothing writes, before it or until its result is used */
    bool starts_pair;  /* it could issue together with the next */
    bool is_lane_mask; /* a phi to which each lane brings its own bit */
    SourceLoc loc;
    const IrInst *origin;        /* of a memory access or fence: its address, scope and flags; it may be NULL */
    const IrInst *second_origin; /* of two accesses that were joined */
    MirBlock *target;
    Operand *incoming;        /* of a phi, by predecessor; NO_OPERAND where any value will do */
    const Clobbers *clobbers; /* of a call */
    HsacoSymbol symbol;
    HsacoNote *notes;
} MirInst;

typedef VEC(MirInst *) MirInstVec;
typedef VEC(MirBlock *) MirBlockVec;

struct MirBlock {
    uint32_t index;
    MirInstVec insts;
    MirBlockVec preds, succs; /* until mir_linearize, predecessors are in the order of their indices */
    uint32_t loop_depth;
    HsacoNote *notes; /* of events that need only happen somewhere in it */
    /* These describe the graph that lanes follow. */
    MirBlock *loop;   /* the header of the innermost loop around it, or NULL */
    MirBlock *latch;  /* in a header */
    MirBlock *anchor; /* the nearest dominator that does not run more often for being in a loop */
};

/* What a pass tells one who watches it. Each part lasts as long as that pass's scratch memory. */
typedef struct {
    /* From selection, by IR value: where its instructions start in their block, and what holds its dwords. */
    uint32_t *starts;
    Operand *const *words;
    /* From allocation, by virtual register: one more than its physical register, or 0 if it was spilled. */
    uint32_t *homes;
} MirNotes;

typedef struct {
    Arena *arena;
    MirNotes *notes; /* or NULL */
    const Processor *processor;
    const IrFunc *source;
    const struct Layout *layout;
    HsacoKernelInput *kernel; /* selection notes here what a kernel expects at its entry: arguments and registers */
    HsacoDebug *debug;        /* NULL without line information */
    HsacoVariables variables;
    MirBlockVec blocks;
    uint32_t virtual_sgprs, virtual_vgprs; /* each is the next free number */
    Map later_words; /* the virtual registers that were made as part of a run, but not as its first */
    bool has_calls, flushes_denormals;
    uint32_t frame_bytes, stack_alignment;
    uint32_t vgpr_limit;
    uint32_t most_waves;     /* on a SIMD, however few registers it takes */
    const Clobbers *callees; /* see layout_callee */
    uint32_t argument_vgprs; /* in every call of the module */
    bool keeps_standard;     /* it must preserve the callee-saved registers */
    /* Known after allocation. */
    uint32_t sgprs, vgprs, spilled_sgprs, spilled_vgprs;
    Clobbers clobbers; /* of a callable function */
} MirFunc;

/* Appends to `insts`, which need not be a block's yet. */
typedef struct {
    MirFunc *fn;
    MirInstVec *insts;
    SourceLoc loc;
} MirBuilder;

/* Walks over what a block passes to the phis of its successors:
 *
 *     for (MirPassed passed = {.from = block}; mir_next_passed(&passed);) */
typedef struct {
    const MirBlock *from, *to;
    const MirInst *phi;
    Operand *argument;
    uint32_t side, position, edge;
} MirPassed;

#define NO_OPERAND ((Operand){0})

MirBlock *mir_new_block(MirFunc *fn);
void mir_add_edge(MirFunc *fn, MirBlock *from, MirBlock *to);
/* Fills in each block's loop and anchor. */
void mir_find_structure(MirFunc *fn);
bool mir_loop_contains(const MirBlock *header, const MirBlock *block);
uint32_t mir_pred_index(const MirBlock *block, const MirBlock *pred);
bool mir_next_passed(MirPassed *passed);
/* Puts `count` instructions before the block's instruction number `at`. */
void mir_insert(MirFunc *fn, MirBlock *block, uint32_t at, MirInst *const *insts, uint32_t count);

/* SGPRs are numbered with the alignment that their physical registers need. */
Operand mir_new_register(MirFunc *fn, OperandKind bank, unsigned width);
/* The same, for one that has its number already. */
void mir_claim_register(MirFunc *fn, Operand run);
unsigned mir_alignment(Operand operand);
/* Whether the virtual register was made together with the one before it. */
bool mir_continues_run(const MirFunc *fn, Operand word);

MirInst *mir_pseudo(MirBuilder *b, MirKind kind);
MirInst *mir_emit(MirBuilder *b, IsaOp op, Operand dst, Operand x, Operand y);
MirInst *mir_copy(MirBuilder *b, Operand to, Operand from);
/* Moves up to four dwords between VGPRs and the frame. */
MirInst *mir_frame_load(MirBuilder *b, Operand to, uint32_t offset);
MirInst *mir_frame_store(MirBuilder *b, Operand from, uint32_t offset);
/* Appends a note to `*notes`. Needs line information. */
HsacoNote *mir_add_note(const MirFunc *fn, HsacoNote **notes, HsacoNote note);
/* Tells debug information why the compiler itself moves `words` dwords. Returns `inst`. */
MirInst *mir_note_move(const MirFunc *fn, MirInst *inst, DebugKind kind, unsigned words);
/* Returns the offset of that many new bytes. */
uint32_t mir_reserve_frame(MirFunc *fn, uint32_t size, uint32_t alignment);

bool mir_reads_scc(const MirInst *inst);
bool mir_writes_scc(const MirInst *inst);
/* Whether the mode for denormals may matter to it. */
bool mir_computes_floats(const MirInst *inst);
/* Whether it does anything beside setting virtual registers and SCC. */
bool mir_has_side_effect(const MirInst *inst);
/* How often each register is read, and written, by mir_slot. */
uint32_t *mir_count_reads(const MirFunc *fn, Arena *arena);
uint32_t *mir_count_writes(const MirFunc *fn, Arena *arena);
/* How many VGPRs it may take, and how many may be live at once, if as many waves are to fit as when `pressure` are
 * live. Both allow for the gaps that colouring leaves. */
uint32_t mir_vgprs_at_no_cost(const MirFunc *fn, uint32_t pressure);
uint32_t mir_pressure_at_no_cost(const MirFunc *fn, uint32_t pressure);
/* The VGPRs whose lanes hold its spilled SGPRs. */
uint32_t mir_holder_count(const MirFunc *fn);
void mir_print(Buffer *out, const MirFunc *fn);
/* Its parts, without newlines. */
void mir_print_label(Buffer *out, const MirBlock *block);
void mir_print_inst(Buffer *out, const MirFunc *fn, const MirBlock *block, const MirInst *inst);
void mir_print_register(Buffer *out, Operand operand);
extern const char *const mir_pseudo_names[MIR_KIND_COUNT];

/* Whether it is a pseudo-instruction that nothing moves across unasked, such as a fence, a phi or a branch. */
static inline bool mir_is_boundary(const MirInst *inst)
{
    switch (inst->kind) {
    case MIR_MACHINE:
    case MIR_COPY:
    case MIR_UNDEF:
    case MIR_ADDRESS: return false;
    default: return true;
    }
}

/* False for every pseudo-instruction. */
static inline bool mir_uses_memory_unit(const MirInst *inst)
{
    IsaUnit unit = isa_info(inst->isa.op)->unit;
    return unit == UNIT_SMEM || unit == UNIT_LDS || unit == UNIT_VMEM;
}

static inline bool mir_is_virtual(Operand operand)
{
    return operand_is_register(operand) && operand.reg >= FIRST_VIRTUAL;
}

static inline uint32_t mir_register_count(const MirFunc *fn, OperandKind bank)
{
    return bank == OPERAND_SGPR ? fn->virtual_sgprs : fn->virtual_vgprs;
}

/* One index space for the registers of both banks, below mir_slot_count. */
static inline uint32_t mir_slot(Operand operand, unsigned word)
{
    return 2 * (operand.reg + word) + (operand.kind == OPERAND_VGPR);
}

static inline uint32_t mir_slot_count(const MirFunc *fn)
{
    return 2 * MAX(fn->virtual_sgprs, fn->virtual_vgprs);
}

static inline Operand operand_part(Operand whole, unsigned first, unsigned width)
{
    return (Operand){.kind = whole.kind, .width = (uint8_t)width, .reg = whole.reg + first};
}

static inline Operand operand_word(uint32_t bits)
{
    return operand_constant(bits, 1);
}

static inline Operand operand_exec(void)
{
    return operand_sgpr(SGPR_EXEC, 1);
}

static inline bool operand_is(Operand operand, uint64_t bits)
{
    return operand.kind == OPERAND_CONSTANT && operand.bits == bits;
}

/* Modifiers aside. */
static inline bool operands_equal(Operand a, Operand b)
{
    return a.kind == b.kind && a.width == b.width && a.reg == b.reg && a.bits == b.bits;
}

#define MIR_EACH_DST(operand, inst) \
    for (Operand *operand = (inst)->isa.dst; operand < (inst)->isa.dst + COUNT_OF((inst)->isa.dst); operand++)
#define MIR_EACH_SRC(operand, inst) \
    for (Operand *operand = (inst)->isa.src; operand < (inst)->isa.src + COUNT_OF((inst)->isa.src); operand++)
#endif
