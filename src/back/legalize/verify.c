/* Checks what legalize.h promises. */
#include "middle/ir/verify.h"
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/uniformity.h"

static bool mentions(const IrInst *inst, IrType type)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_arg(inst, i)->type == type)
            return true;
    return inst->type == type;
}

static bool has_legal_small_types(const IrInst *inst)
{
    bool has_bit = mentions(inst, IR_I1), is_narrow = mentions(inst, IR_I8) || mentions(inst, IR_I16);
    /* clang-format off */
    switch (inst->op) {
    case IR_LOAD: case IR_STORE: case IR_PHI: case IR_SELECT: case IR_CALL: case IR_RETURN:
        return true;
    case IR_ZEXT: case IR_SEXT:
        return !is_narrow || inst->type == IR_I32;
    case IR_TRUNC:
        return !has_bit && (!is_narrow || ir_arg(inst, 0)->type == IR_I32);
    case IR_AND: case IR_OR: case IR_XOR: case IR_BALLOT: case IR_BRANCH: case IR_FCMP: case IR_FCLASS:
        return !is_narrow;
    case IR_ICMP:
        return ir_type_bits(ir_arg(inst, 0)->type) >= 32;
    default:
        return !has_bit && !is_narrow;
    }
    /* clang-format on */
}

static bool is_legal_access(const IrInst *access, const Processor *processor)
{
    uint32_t bytes = ir_type_bytes(access->op == IR_LOAD ? access->type : ir_arg(access, 1)->type);
    if (access->op == IR_LOAD && legal_is_scalar_load(access))
        return bytes != 12 || processor->generation != GFX11;
    /* A single value that the source left unaligned stays so. */
    return bytes <= 8 || expand_access_fits(ir_arg(access, 0)->type, bytes, access->as.memory.align);
}

static bool is_legal_operation(const IrInst *inst, const Processor *processor)
{
    /* clang-format off */
    switch (inst->op) {
    case IR_SWITCH: case IR_UNREACHABLE: case IR_MEMCPY: case IR_MEMSET: case IR_FSQRT:
    case IR_MATCH: case IR_REDUCE: case IR_CONVERGE: case IR_NAMED_BARRIER: case IR_MMA: case IR_TILE_LANE:
    case IR_SDIV: case IR_UDIV: case IR_SREM: case IR_UREM: case IR_IN_BANK:
        return false;
    case IR_SMIN: case IR_SMAX: case IR_UMIN: case IR_UMAX: case IR_SMULHI: case IR_UMULHI:
    case IR_FTOS: case IR_FTOU: case IR_STOF: case IR_UTOF:
        return !mentions(inst, IR_I64);
    case IR_ATOMIC:
        return ir_arg(inst, 0)->type != IR_PTR_PRIVATE &&
               (inst->type != IR_F64 || inst->as.memory.atomic != IR_ATOMIC_FADD);
    case IR_LOAD: case IR_STORE:
        return is_legal_access(inst, processor);
    case IR_CALL:
        return !(ir_arg(inst, 0)->flags & IR_DIVERGENT);
    default:
        return true;
    }
    /* clang-format on */
}

static const char *check_loop(const IrLoops *loops, const IrLoop *loop)
{
    const IrBlock *header = loop->header, *latch = ir_loop_latch(loops, loop);
    if (!latch || header->preds.count != 2)
        return "a header needs one edge from outside its loop and one from inside";
    if (ir_loop_of(loops, latch) != loop)
        return "a latch lies in an inner loop";
    if (ir_loop_of(loops, header->preds.items[header->preds.items[0] == latch]) != loop->parent)
        return "an edge leads from one loop straight into another";
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        if (loop->blocks.items[i]->id < header->id || loop->blocks.items[i]->id > latch->id)
            return "a loop does not run from its header to its latch";
    return latch->id - header->id + 1 == loop->blocks.count ? NULL : "a loop's blocks are not adjacent";
}

static const char *check_block(const IrDominators *dominators, const IrLoops *loops, const IrBlock *block)
{
    const IrInst *end = block->last;
    const IrLoop *loop = ir_loop_of(loops, block);
    if (!ir_is_reachable(dominators, block))
        return "the block is unreachable";
    if (block->id != (block->prev ? block->prev->id + 1 : 0))
        return "block ids do not count up";
    if (end->op == IR_RETURN && block->next)
        return "only the last block may return";
    if (end->op == IR_BRANCH && (block->succs.items[0] == block->succs.items[1] || ir_arg(end, 0)->op == IR_CONST ||
                                 ir_arg(end, 0)->op == IR_UNDEF))
        return "the branch decides nothing";
    for (uint32_t i = 0; i < block->succs.count; i++)
        if (block->succs.items[i]->id <= block->id && !ir_dominates(dominators, block->succs.items[i], block))
            return "an edge leads backwards, but not to a header";
    return loop && loop->header == block ? check_loop(loops, loop) : NULL;
}

static const char *check_graph(const IrFunc *fn, Arena *scratch)
{
    IrDominators dominators = ir_dominators(fn, scratch);
    IrLoops loops = ir_find_loops(&dominators, scratch);
    IR_EACH_BLOCK(block, fn) {
        const char *fault = check_block(&dominators, &loops, block);
        if (fault)
            return ir_describe_fault(scratch, block->last, fault);
    }
    return NULL;
}

static const char *check_inst(const IrInst *inst, bool was_divergent, const IrUniformity *uniformity,
                              const Processor *processor)
{
    if (!has_legal_small_types(inst) || !is_legal_operation(inst, processor))
        return "instruction selection does not take this";
    if (was_divergent != !!(inst->flags & IR_DIVERGENT))
        return "its divergence was marked wrongly";
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_use_needs_exit_phi(uniformity, &inst->args[i]))
            return "an argument leaves a divergent loop without a phi";
    return NULL;
}

const char *legalize_verify(IrFunc *fn, const PassContext *context)
{
    const char *fault = check_graph(fn, context->scratch);
    if (fault)
        return fault;
    bool *was_divergent = ARENA_ARRAY(context->scratch, bool, fn->value_ids);
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            was_divergent[inst->id] = inst->flags & IR_DIVERGENT;
    IrUniformity uniformity = ir_find_divergence(fn, context->scratch);
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if ((fault = check_inst(inst, was_divergent[inst->id], &uniformity, context->processor)))
                return ir_describe_fault(context->scratch, inst, fault);
    return NULL;
}

bool legalize_check(IrFunc *fn, const PassContext *context)
{
    const char *fault = legalize_verify(fn, context);
    if (fault)
        internal_error("%s", fault);
    return false;
}
