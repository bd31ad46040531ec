/* Instruction selection, from legal IR to machine IR. This file deals with blocks, phis and branches, and hands each
 * other instruction to the file for its kind. */
#include "back/select/selector.h"

static MirBlock *block_of(const Selector *s, const IrBlock *block)
{
    return s->fn->blocks.items[block->id];
}

/* The phis were made with the blocks, since their predecessors fill in the arguments. */
static void select_phi(Selector *s, const IrInst *phi)
{
    MirInst *words = s->phis[phi->id];
    for (unsigned i = 0; i < word_count(phi->type); i++)
        VEC_PUSH(s->fn->arena, &s->block->insts, &words[i]);
    sel_define(s, phi, operand_part(words->isa.dst[0], 0, word_count(phi->type)));
}

static void select_words(Selector *s, const IrInst *inst)
{
    Operand words[MOST_WORDS] = {{0}};
    unsigned count = 0, first = inst->op == IR_EXTRACT ? inst->as.index : 0;
    for (uint32_t arg = 0; arg < inst->arg_count; arg++)
        for (unsigned i = first; i < word_count(ir_arg(inst, arg)->type); i++)
            words[count++] = sel_word(s, ir_arg(inst, arg), i);
    sel_define_words(s, inst, words);
}

static void select_alloca(Selector *s, const IrInst *inst)
{
    uint32_t offset = s->frame_offsets[inst->id] =
        mir_reserve_frame(s->fn, MAX(inst->as.slot.size, 1), inst->as.slot.align);
    sel_describe_slot(s, inst);
    if (s->ir->is_kernel)
        sel_define(s, inst, operand_word(offset));
    else
        sel_define(s, inst, sel_alu2(s, ISA_s_add_i32, operand_sgpr(CALL_STACK_POINTER, 1), operand_word(offset)));
}

static void select_time(Selector *s, const IrInst *inst)
{
    enum { MESSAGE_GET_REALTIME = 131, SHORTEST_SLEEP = 1 };
    bool is_clock = inst->op == IR_CLOCK;
    Operand time = is_clock ? mir_new_register(s->fn, OPERAND_SGPR, 2) : NO_OPERAND;
    mir_pseudo(&s->out, MIR_ORDER);
    mir_emit(&s->out, is_clock ? ISA_s_sendmsg_rtn_b64 : ISA_s_sleep, time, NO_OPERAND, NO_OPERAND)->isa.imm =
        is_clock ? MESSAGE_GET_REALTIME : SHORTEST_SLEEP;
    if (is_clock)
        sel_define(s, inst, time);
}

static MirKind ordering_kind(IrOp op)
{
    switch (op) {
    case IR_FENCE: return MIR_FENCE;
    case IR_BARRIER: return MIR_BARRIER;
    default: return MIR_ORDER;
    }
}

static void select_ordering(Selector *s, const IrInst *inst)
{
    const IrInst *mask = s->fn->debug ? ir_named_lanes(inst) : NULL;
    Operand lanes = mask ? sel_word(s, mask, 0) : NO_OPERAND;
    MirKind kind = ordering_kind(inst->op);
    MirInst *pseudo = mir_pseudo(&s->out, kind);
    pseudo->origin = kind == MIR_FENCE ? inst : NULL;
    sel_note_ordering(s, pseudo, inst, lanes);
}

static void select_inst(Selector *s, const IrInst *inst)
{
    if (select_matrix(s, inst))
        return;
    switch (inst->op) {
    case IR_PHI: select_phi(s, inst); break;
    case IR_SELECT: select_choice(s, inst); break;
    case IR_ICMP:
    case IR_FCMP:
    case IR_FCLASS: select_compare(s, inst); break;
    case IR_ZEXT:
    case IR_SEXT: select_extension(s, inst); break;
    case IR_TO_HALF:
    case IR_FROM_HALF: select_packed(s, inst); break;
    case IR_GENERATION: sel_define(s, inst, operand_word(processor_major(s->fn->processor))); break;
    case IR_CLOCK:
    case IR_SLEEP: select_time(s, inst); break;
    case IR_TRUNC:
        sel_define(s, inst, inst->type == IR_I32 ? sel_word(s, ir_arg(inst, 0), 0) : sel_low_half(s, ir_arg(inst, 0)));
        break;
    case IR_BITCAST:
    case IR_PACK:
    case IR_EXTRACT: select_words(s, inst); break;
    case IR_SPACECAST: select_spacecast(s, inst); break;
    case IR_ALLOCA: select_alloca(s, inst); break;
    case IR_LOAD: select_load(s, inst); break;
    case IR_STORE: select_store(s, inst); break;
    case IR_ATOMIC: select_atomic(s, inst); break;
    case IR_CALL: select_call(s, inst); break;
    case IR_FENCE:
    case IR_BARRIER:
    case IR_WARP_SYNC: select_ordering(s, inst); break;
    case IR_THREAD_ID:
    case IR_BLOCK_ID:
    case IR_BLOCK_DIM:
    case IR_COOPERATIVE:
    case IR_SHARED_BYTES:
    case IR_GRID_DIM: select_launch_value(s, inst); break;
    case IR_LANE_ID:
    case IR_BALLOT:
    case IR_SHUFFLE:
    case IR_FIRST_LANE: select_warp_operation(s, inst); break;
    default:
        if (ir_op_is(inst, OP_PACKED))
            select_packed(s, inst);
        else if (ir_is_float(inst->type) || ir_is_float(ir_arg(inst, 0)->type))
            select_float(s, inst);
        else
            select_integer(s, inst);
    }
}

static void pass_to_phis(Selector *s, const IrBlock *from, const IrBlock *to)
{
    uint32_t ir_edge = ir_pred_index(to, from), edge = mir_pred_index(block_of(s, to), s->block);
    IR_EACH_PHI(phi, to) {
        const IrInst *value = ir_arg(phi, ir_edge);
        for (unsigned i = 0; value->op != IR_UNDEF && i < word_count(phi->type); i++) {
            const MirInst *word = &s->phis[phi->id][i];
            Operand argument = sel_word(s, value, i);
            bool must_move = argument.kind == OPERAND_VGPR && word->isa.dst[0].kind == OPERAND_SGPR;
            word->incoming[edge] = must_move ? sel_in_bank(s, argument, OPERAND_SGPR) : argument;
        }
    }
}

static void select_branch(Selector *s, const IrInst *inst)
{
    const IrBlock *block = inst->block;
    MirBlock **succs = s->block->succs.items;
    const IrInst *condition = inst->op == IR_BRANCH ? ir_arg(inst, 0) : NULL;
    bool is_inverted = false, is_second_earlier = condition && succs[1]->index < succs[0]->index;
    Operand mask = NO_OPERAND;
    if (condition && !is_uniform(condition))
        mask = sel_branch_mask(s, condition, is_second_earlier, &is_inverted);

    for (uint32_t i = 0; i < block->succs.count; i++)
        pass_to_phis(s, block, block->succs.items[i]);
    if (condition && is_uniform(condition))
        sel_set_scc(s, condition, &is_inverted);
    mir_pseudo(&s->out, condition ? MIR_BRANCH : MIR_JUMP)->isa.src[0] = mask;
    if (is_inverted)
        SWAP(MirBlock *, succs[0], succs[1]);
}

static void begin_inst(Selector *s, const IrInst *inst)
{
    s->out.loc = inst->loc;
    if (s->fn->notes)
        s->fn->notes->starts[inst->id] = s->block->insts.count;
}

static void select_block(Selector *s, const IrBlock *block)
{
    for (const IrInst *inst = block->first; inst != block->last; inst = inst->next) {
        begin_inst(s, inst);
        select_inst(s, inst);
    }
    begin_inst(s, block->last);
    if (block->last->op == IR_RETURN)
        select_return(s, block->last);
    else if (!block->succs.count)
        mir_pseudo(&s->out, MIR_TRAP);
    else
        select_branch(s, block->last);
}

static MirInst *create_phi(Selector *s, const IrInst *phi)
{
    unsigned count = word_count(phi->type);
    Operand result = mir_new_register(s->fn, s->needs_vgprs[phi->id] ? OPERAND_VGPR : OPERAND_SGPR, count);
    MirInst *words = ARENA_ARRAY(s->fn->arena, MirInst, count);
    for (unsigned i = 0; i < count; i++)
        words[i] = (MirInst){.isa.dst = {operand_part(result, i, 1)},
                             .kind = MIR_PHI,
                             .is_lane_mask = phi->type == IR_I1 && !is_uniform(phi),
                             .loc = phi->loc,
                             .incoming = ARENA_ARRAY(s->fn->arena, Operand, phi->arg_count)};
    return words;
}

static void create_blocks(Selector *s)
{
    IR_EACH_BLOCK(block, s->ir) {
        const MirBlock *created = mir_new_block(s->fn);
        ASSERT(created->index == block->id);
    }
    IR_EACH_BLOCK(block, s->ir)
        for (uint32_t i = 0; i < block->succs.count; i++)
            mir_add_edge(s->fn, block_of(s, block), block_of(s, block->succs.items[i]));
    mir_find_structure(s->fn);
    IR_EACH_BLOCK(block, s->ir)
        IR_EACH_PHI(phi, block)
            s->phis[phi->id] = create_phi(s, phi);
}

void mir_select(MirFunc *fn, Arena *scratch)
{
    const IrFunc *ir = fn->source;
    Selector s = {.fn = fn,
                  .ir = ir,
                  .layout = fn->layout,
                  .scratch = scratch,
                  .facts = {.fn = ir, .scratch = scratch},
                  .aliases = {.fn = ir, .scratch = scratch},
                  .out = {.fn = fn, .loc = ir->loc},
                  .words = ARENA_ARRAY(scratch, Operand *, ir->value_ids),
                  .phis = ARENA_ARRAY(scratch, MirInst *, ir->value_ids),
                  .frame_offsets = ARENA_ARRAY(scratch, uint32_t, ir->value_ids)};
    if (fn->notes)
        *fn->notes = (MirNotes){ARENA_ARRAY(scratch, uint32_t, ir->value_ids), s.words, NULL};
    fn->virtual_sgprs = fn->virtual_vgprs = FIRST_VIRTUAL;
    fn->has_calls = makes_calls(ir);
    fn->stack_alignment = fn->layout->stack_alignment;
    s.needs_vgprs = sel_predict_vgprs(&s);
    create_blocks(&s);
    sel_describe_shared(&s);
    IR_EACH_BLOCK(block, ir) {
        s.block = block_of(&s, block);
        s.out.insts = &s.block->insts;
        s.last_event = NULL;
        if (block == ir->first)
            select_entry(&s, fn->kernel);
        select_block(&s, block);
    }
}
