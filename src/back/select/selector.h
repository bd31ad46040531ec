/* selector.h - what the parts of instruction selection share.
 *
 * An IR value becomes one operand per dword, each a register or a constant. A uniform value is in SGPRs if the scalar
 * unit can compute it. An i8 or i16 has garbage above it. An i1 is a lane mask, with garbage for inactive lanes.
 *
 * Every instruction is selected on its own, in order, and may look through its arguments to fold them. What all its
 * users folded is left for mir_remove_dead. */
#ifndef BARRACUDA_AMDGPU_SELECT_SELECTOR_H
#define BARRACUDA_AMDGPU_SELECT_SELECTOR_H
#include "back/legalize/legalize.h"
#include "back/mir/layout.h"
#include "back/mir/passes.h"
#include "middle/ir/alias.h"
#include "middle/ir/known.h"

enum { AXES = 3, MOST_WORDS = 16 };

/* What a function finds at its entry. */
typedef struct {
    Operand arguments; /* points to a kernel's arguments, or in a callable function to the hidden ones */
    uint32_t hidden_offset;
    uint32_t *param_offsets;
    Operand *argument_words; /* those that were loaded, by dword */
    Operand thread_ids, block_ids[AXES], dynamic_shared, return_address;
    uint32_t thread_dimensions;
} Inputs;

typedef struct {
    MirFunc *fn;
    const IrFunc *ir;
    const Layout *layout;
    Arena *scratch;
    IrFacts facts;
    IrAliases aliases;
    MirBlock *block;
    MirBuilder out;
    Operand **words;         /* by value */
    MirInst **phis;          /* by IR phi: one for each of its dwords */
    bool *needs_vgprs;       /* by value */
    uint32_t *frame_offsets; /* by alloca */
    Map recipes;             /* see sel_remembered */
    Inputs inputs;
    /* For debug information. */
    Map described;            /* the HsacoVariable of an alloca or a shared variable */
    MirBlock **rejoin_points; /* by block, once needed */
    HsacoNote *last_event;    /* that was added to this block */
} Selector;

static inline unsigned word_count(IrType type)
{
    return (ir_type_bits(type) + 31) / 32;
}

static inline bool is_uniform(const IrInst *value)
{
    return !(value->flags & IR_DIVERGENT);
}

/* values.c: operands for IR values. Fetching one may clobber SCC. */
Operand sel_word(Selector *s, const IrInst *value, unsigned index);
/* All of it as one operand: wherever is cheapest, or (if it is uniform) in SGPRs. */
Operand sel_whole(Selector *s, const IrInst *value);
Operand sel_sgprs(Selector *s, const IrInst *value);
Operand sel_vgpr_words(Selector *s, const IrInst *value, unsigned first, unsigned count);
/* Copies the words unless they are such a run already. For OPERAND_NONE, any bank or a constant will do. */
Operand sel_gather(Selector *s, const Operand *words, unsigned count, OperandKind bank);
Operand sel_in_bank(Selector *s, Operand operand, OperandKind bank);
/* A copy that may also go from a VGPR that holds a uniform value to an SGPR. */
void sel_move(Selector *s, Operand to, Operand from);
void sel_define(Selector *s, const IrInst *value, Operand whole);
void sel_define_words(Selector *s, const IrInst *value, const Operand *words);
bool sel_is_in_sgprs(const Selector *s, const IrInst *value);
/* Whether it is uniform, and no argument is in a VGPR. */
bool sel_is_scalar(const Selector *s, const IrInst *inst);
/* Whether its arguments still hold here what they held for it: an SGPR that a loop changes does not, once outside. */
bool sel_can_look_through(const Selector *s, const IrInst *inst);
/* Whether it is an `op` in this block that has no other user. */
bool sel_can_absorb(const Selector *s, const IrInst *inst, IrOp op);
/* Where this block keeps the result of a recipe; its kind is OPERAND_NONE until the caller fills it in. */
typedef enum { RECIPE_COPY_TO_SGPR, RECIPE_COPY_TO_VGPR, RECIPE_ADDRESS, RECIPE_DISPLACE, RECIPE_HALF } Recipe;
Operand *sel_remembered(Selector *s, Recipe recipe, Operand from, uint64_t detail);

/* alu.c: ALU instructions with new results. Sources that the encoding cannot take are moved to registers first. */
MirInst *sel_alu_inst(Selector *s, IsaOp op, Operand x, Operand y, Operand z);
Operand sel_alu1(Selector *s, IsaOp op, Operand x);
Operand sel_alu2(Selector *s, IsaOp op, Operand x, Operand y);
Operand sel_alu3(Selector *s, IsaOp op, Operand x, Operand y, Operand z);
/* Whether a vector instruction can take these with no moves. */
bool sel_sources_fit(IsaOp op, Operand x, Operand y, Operand z);

/* banks.c: predicts which values end up in VGPRs, since a phi must choose before its arguments are selected. */
bool *sel_predict_vgprs(const Selector *s);

/* integer.c, wide.c and float.c. The `word` functions fold constants, and use the scalar unit where they can. */
void select_integer(Selector *s, const IrInst *inst);
void select_extension(Selector *s, const IrInst *inst);
Operand sel_word_op(Selector *s, IrOp op, Operand x, Operand y);
Operand sel_word_field(Selector *s, Operand word, unsigned offset, unsigned bits, bool is_signed);
void select_wide_integer(Selector *s, const IrInst *inst);
void sel_add_wide(Selector *s, const Operand x[2], const Operand y[2], Operand sum[2]);
void select_float(Selector *s, const IrInst *inst);
bool sel_has_scalar_float_form(const Selector *s, const IrInst *inst);
/* With its fneg and fabs as modifiers. */
Operand sel_float_source(Selector *s, const IrInst *value);

/* packed.c */
void select_packed(Selector *s, const IrInst *inst);
/* A word with the value's low 16 bits, and anything above them. */
Operand sel_low_half(Selector *s, const IrInst *value);

/* matrix.c. It returns whether the instruction was a product, or one that prepares a tile. */
bool select_matrix(Selector *s, const IrInst *inst);

/* condition.c */
void select_compare(Selector *s, const IrInst *inst);
void select_choice(Selector *s, const IrInst *inst);
Operand sel_choose_word(Selector *s, const IrInst *condition, Operand if_true, Operand if_false);
/* These two may compute the opposite of the condition where that is cheaper, and then flip `is_inverted`. */
void sel_set_scc(Selector *s, const IrInst *condition, bool *is_inverted);
Operand sel_branch_mask(Selector *s, const IrInst *condition, bool prefers_inverted, bool *is_inverted);

/* address.c and memory.c */
typedef struct {
    Operand vector, scalar; /* for a scalar load, the second is the base and `vector` its SGPR offset */
    int32_t offset;
} Address;
/* The operands that let `op` reach `pointer` plus `extra` bytes. */
Address sel_address(Selector *s, IsaOp op, const IrInst *pointer, uint32_t extra);
void select_spacecast(Selector *s, const IrInst *inst);
void select_load(Selector *s, const IrInst *inst);
void select_store(Selector *s, const IrInst *inst);
void select_atomic(Selector *s, const IrInst *inst);
/* Whether it is a narrow load that leaves its register extended in this way. */
bool sel_loads_extended(const IrInst *inst, bool is_signed);
IsaOp sel_scalar_load_op(const Selector *s, unsigned most_words);

/* launch.c, call.c and warp.c */
void select_entry(Selector *s, HsacoKernelInput *kernel);
void select_launch_value(Selector *s, const IrInst *inst);
void sel_pass_launch_values(Selector *s);
void select_parameters(Selector *s);
void select_call(Selector *s, const IrInst *inst);
void select_return(Selector *s, const IrInst *inst);
void select_warp_operation(Selector *s, const IrInst *inst);

/* notes.c: debug information. Without -lineinfo these do nothing. */
void sel_describe_shared(Selector *s);
void sel_describe_slot(Selector *s, const IrInst *slot);
/* `inst` moves `bytes` bytes of `origin`'s, from `start` on. */
void sel_note_access(Selector *s, MirInst *inst, const IrInst *origin, uint32_t start, uint32_t bytes);
/* For a fence, a barrier or a warp_sync, the pseudo-instruction that stands for it, and any mask. */
void sel_note_ordering(Selector *s, MirInst *inst, const IrInst *origin, Operand mask);
/* For a ballot or a shuffle. `reader` is the instruction that takes a shuffle's lanes from a register, or else
 * `sources` says which they are; both may be NULL. */
void sel_note_exchange(Selector *s, const IrInst *origin, MirInst *reader, const uint32_t *sources);
#endif
