/* Fuses a multiplication into the additions that use it, as CUDA allows by default. It happens only if the product
 * then goes away, and never brings one into a loop.
 *
 *     a * b + c    =>    fma(a, b, c)
 *     c - a * b    =>    fma(-a, b, c)
 *
 * The same goes for halves, single or in pairs. */
#include "middle/ir/known.h"
#include "middle/ir/loops.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

static bool is_contractible_sum(const IrInst *inst)
{
    return (inst->op == IR_FADD || inst->op == IR_FSUB) && inst->flags & IR_CONTRACT;
}

static bool is_only_summed(const IrInst *value, uint32_t *budget)
{
    IR_EACH_USE(use, value) {
        if (!*budget)
            return false;
        --*budget;
        if (use->user->op == IR_FNEG ? !is_only_summed(use->user, budget) : !is_contractible_sum(use->user))
            return false;
    }
    return true;
}

/* The product behind one side of a sum, if it should be fused. */
static IrInst *fusable_product(const IrLoops *loops, const IrInst *sum, uint32_t side)
{
    uint32_t budget = 16;
    IrInst *product = ir_arg(sum, side);
    if (product->op == IR_FNEG)
        product = ir_arg(product, 0);
    bool is_fusable = product->op == IR_FMUL && product->flags & IR_CONTRACT &&
                      ir_loop_of(loops, product->block) == ir_loop_of(loops, sum->block) &&
                      is_only_summed(product, &budget);
    return is_fusable ? product : NULL;
}

static IrInst *negate_if(IrBuilder *b, bool negates, IrInst *value)
{
    if (!negates)
        return value;
    if (value->op == IR_CONST)
        return ir_const(b->fn, value->type, value->as.bits ^ (low_mask(ir_type_bits(value->type) - 1) + 1));
    return value->op == IR_FNEG ? ir_arg(value, 0) : ir_unary(b, IR_FNEG, value);
}

static bool contract(const IrLoops *loops, IrInst *sum, Arena *scratch)
{
    const IrInst *first = fusable_product(loops, sum, 0), *second = fusable_product(loops, sum, 1);
    uint32_t side = !first || (second && ir_has_one_use(second) && !ir_has_one_use(first));
    const IrInst *product = side ? second : first;
    if (!product)
        return false;
    IrBuilder b = ir_builder_before(sum);
    bool subtracts = sum->op == IR_FSUB;
    IrInst *factor = negate_if(&b, (subtracts && side) != (ir_arg(sum, side) != product), ir_arg(product, 1));
    IrInst *addend = negate_if(&b, subtracts && !side, ir_arg(sum, !side));
    IrInst *fused = ir_ternary(&b, IR_FMA, ir_arg(product, 0), factor, addend);
    fused->flags = IR_CONTRACT;
    ir_replace_uses(sum, fused);
    opt_remove_with_operands(sum, scratch);
    return true;
}

/* Steps through an operation with a constant that has no bits outside `allowed`, and gives that constant; or zero. */
static uint64_t strip_mask(IrInst **value, IrOp op, uint64_t allowed)
{
    const IrInst *mask = (*value)->op == op && ir_has_one_use(*value) ? ir_arg(*value, 1) : NULL;
    if (!mask || mask->op != IR_CONST || mask->as.bits & ~allowed)
        return 0;
    *value = ir_arg(*value, 0);
    return mask->as.bits;
}

/* A single half has zeros above it, so clearing the high half of a product of two changes nothing. */
static bool multiplies_single_halves(IrFacts *facts, const IrInst *product)
{
    return ir_fits_unsigned(facts, ir_arg(product, 0), 16) && ir_fits_unsigned(facts, ir_arg(product, 1), 16);
}

static bool contract_halves(const IrLoops *loops, IrFacts *facts, IrInst *sum)
{
    for (uint32_t side = 0; side < 2; side++) {
        IrInst *product = ir_arg(sum, side);
        uint64_t signs = strip_mask(&product, IR_XOR, 0x80008000), kept = strip_mask(&product, IR_AND, UINT16_MAX);
        if (product->op != IR_HALF2_MUL || !(product->flags & IR_CONTRACT) || !ir_has_one_use(product) ||
            ir_loop_of(loops, product->block) != ir_loop_of(loops, sum->block) ||
            (kept && (kept != UINT16_MAX || !multiplies_single_halves(facts, product))))
            continue;
        IrBuilder b = ir_builder_before(sum);
        IrInst *factor = signs ? ir_binary_const(&b, IR_XOR, ir_arg(product, 1), signs) : ir_arg(product, 1);
        ir_replace_uses(sum, ir_ternary(&b, IR_HALF2_FMA, ir_arg(product, 0), factor, ir_arg(sum, !side)));
        opt_remove_with_operands(sum, facts->scratch);
        return true;
    }
    return false;
}

bool opt_contract(IrFunc *fn, const PassContext *context)
{
    IrDominators dominators = ir_dominators(fn, context->scratch);
    IrLoops loops = ir_find_loops(&dominators, context->scratch);
    bool changed = false;
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    for (uint32_t i = 0; i < dominators.order.count; i++) {
        IR_EACH_INST(inst, dominators.order.items[i]) {
            if (is_contractible_sum(inst))
                changed |= contract(&loops, inst, context->scratch);
            else if (inst->op == IR_HALF2_ADD && inst->flags & IR_CONTRACT)
                changed |= contract_halves(&loops, &facts, inst);
        }
    }
    return changed;
}
