/* Instruction selection, from legal IR to machine IR. This file deals with blocks, phis and branches, and hands each
 * other instruction to the file for its kind.
 *
 * A phi becomes a variable that each predecessor assigns before it branches, and that the phi's block copies from.
 * So no edge needs a block of its own, which under a divergent branch would cost changes of EXEC.
 *
 *     b1: jump -> b3                     b1: v = a;  jump -> b3
 *     b2: jump -> b3               =>    b2: v = b;  jump -> b3
 *     b3: x = phi [b1: a], [b2: b]       b3: x = v
 */
#include "back/select/selector.h"

typedef struct {
    Operand to, from;
} Assignment;
typedef VEC(Assignment) AssignmentVec;

static MirBlock *block_of(const Selector *s, const IrBlock *block)
{
    return s->fn->blocks.items[block->id];
}

static void select_phi(Selector *s, const IrInst *phi)
{
    Operand variable = s->variables[phi->id], result = mir_new_register(s->fn, variable.kind, variable.width);
    for (unsigned i = 0; i < variable.width; i++)
        mir_copy(&s->out, operand_part(result, i, 1), operand_part(variable, i, 1));
    sel_define(s, phi, result);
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
    case IR_MATRIX: select_matrix(s, inst); break;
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

/* The wave may skip all of a phi's predecessors, so its SGPRs need a start that no path misses. */
static void start_scalar_variables(Selector *s, const IrBlockVec *anchored)
{
    for (uint32_t b = 0; b < anchored->count; b++)
        IR_EACH_PHI(phi, anchored->items[b])
            for (unsigned i = 0; s->variables[phi->id].kind == OPERAND_SGPR && i < s->variables[phi->id].width; i++)
                mir_pseudo(&s->out, MIR_UNDEF)->isa.dst[0] = operand_part(s->variables[phi->id], i, 1);
}

/* Whether lanes that came by another edge, or in an earlier iteration, may be waiting at `target` with their bits. */
static bool must_keep_other_lanes(const Selector *s, const MirBlock *target)
{
    if (s->block == target->latch)
        return false;
    for (uint32_t i = 0; i < target->preds.count; i++)
        if (target->preds.items[i]->index < s->block->index)
            return true;
    return !mir_loop_contains(s->block->loop, target);
}

static void merge_mask(Selector *s, Operand variable, Operand mask)
{
    if (mask.kind == OPERAND_CONSTANT) {
        mir_emit(&s->out, mask.bits ? ISA_s_or_b32 : ISA_s_and_not1_b32, variable, variable, operand_exec());
        return;
    }
    Operand active = sel_alu2(s, ISA_s_and_b32, mask, operand_exec());
    mir_emit(&s->out, ISA_s_or_b32, variable, sel_alu2(s, ISA_s_and_not1_b32, variable, operand_exec()), active);
}

/* Does the part that clobbers SCC, and leaves plain moves in `moves`. */
static void prepare_edge(Selector *s, const IrBlock *from, const IrBlock *to, AssignmentVec *moves)
{
    uint32_t edge = ir_pred_index(to, from);
    bool keeps_lanes = to->first->op == IR_PHI && must_keep_other_lanes(s, block_of(s, to));
    /* Phis that are read here go first, so that their registers are free by the time that they are assigned. */
    for (int pass = 0; pass < 2; pass++) {
        IR_EACH_PHI(phi, to) {
            const IrInst *value = ir_arg(phi, edge);
            Operand variable = s->variables[phi->id];
            if ((value->op == IR_PHI && value->block == to) == pass)
                continue;
            if (phi->type == IR_I1 && !is_uniform(phi) && keeps_lanes) {
                merge_mask(s, variable, sel_word(s, value, 0));
                continue;
            }
            for (unsigned i = 0; i < variable.width; i++) {
                Assignment move = {operand_part(variable, i, 1),
                                   value->op == IR_UNDEF ? NO_OPERAND : sel_word(s, value, i)};
                VEC_PUSH(s->scratch, moves, move);
            }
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

    /* A loop's exit goes first, since it may want the values that the back edge replaces. */
    AssignmentVec moves = {0};
    if (condition)
        prepare_edge(s, block, block->succs.items[!is_second_earlier], &moves);
    prepare_edge(s, block, block->succs.items[is_second_earlier], &moves);
    if (condition && is_uniform(condition))
        sel_set_scc(s, condition, &is_inverted);
    for (uint32_t i = 0; i < moves.count; i++) {
        if (moves.items[i].from.kind)
            sel_move(s, moves.items[i].to, moves.items[i].from);
        else
            mir_pseudo(&s->out, MIR_UNDEF)->isa.dst[0] = moves.items[i].to;
    }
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

static void select_block(Selector *s, const IrBlock *block, const IrBlockVec *anchored)
{
    for (const IrInst *inst = block->first; inst != block->last; inst = inst->next) {
        begin_inst(s, inst);
        select_inst(s, inst);
    }
    begin_inst(s, block->last);
    start_scalar_variables(s, anchored);
    if (block->last->op == IR_RETURN)
        select_return(s, block->last);
    else if (!block->succs.count)
        mir_pseudo(&s->out, MIR_TRAP);
    else
        select_branch(s, block->last);
}

/* Returns, for each block, those that it is the anchor of. */
static IrBlockVec *create_blocks(Selector *s)
{
    IrBlockVec *anchored = ARENA_ARRAY(s->scratch, IrBlockVec, s->ir->block_ids);
    IR_EACH_BLOCK(block, s->ir) {
        const MirBlock *created = mir_new_block(s->fn);
        ASSERT(created->index == block->id);
    }
    IR_EACH_BLOCK(block, s->ir)
        for (uint32_t i = 0; i < block->succs.count; i++)
            mir_add_edge(s->fn, block_of(s, block), block_of(s, block->succs.items[i]));
    mir_find_structure(s->fn);
    IR_EACH_BLOCK(block, s->ir) {
        if (block->first->op == IR_PHI)
            VEC_PUSH(s->scratch, &anchored[block_of(s, block)->anchor->index], block);
        IR_EACH_PHI(phi, block)
            s->variables[phi->id] =
                mir_new_register(s->fn, s->needs_vgprs[phi->id] ? OPERAND_VGPR : OPERAND_SGPR, word_count(phi->type));
    }
    return anchored;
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
                  .variables = ARENA_ARRAY(scratch, Operand, ir->value_ids),
                  .frame_offsets = ARENA_ARRAY(scratch, uint32_t, ir->value_ids)};
    if (fn->notes)
        *fn->notes = (MirNotes){ARENA_ARRAY(scratch, uint32_t, ir->value_ids), s.words, s.variables, NULL};
    fn->virtual_sgprs = fn->virtual_vgprs = FIRST_VIRTUAL;
    fn->has_calls = makes_calls(ir);
    fn->stack_alignment = fn->layout->stack_alignment;
    s.needs_vgprs = sel_predict_vgprs(&s);
    const IrBlockVec *anchored = create_blocks(&s);
    sel_describe_shared(&s);
    IR_EACH_BLOCK(block, ir) {
        s.block = block_of(&s, block);
        s.out.insts = &s.block->insts;
        s.last_event = NULL;
        if (block == ir->first)
            select_entry(&s, fn->kernel);
        select_block(&s, block, &anchored[block->id]);
    }
}
