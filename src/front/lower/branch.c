/* Expressions that branch. An operand that is cheap and harmless is computed anyway, which saves two blocks. */
#include "front/lower/emitter.h"

enum { CHEAP_NODES = 12 };

static bool is_cheap_within(const Expr *expr, int *budget)
{
    if (--*budget < 0 || expr->type->qualifiers & QUALIFIER_VOLATILE || lives_in_memory(expr->type))
        return false;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return expr->as.variable->storage == STORAGE_AUTOMATIC && !type_is_reference(expr->as.variable->type);
    case EXPR_BUILTIN: return builtins[expr->as.builtin].form == FORM_AXIS;
    case EXPR_BINARY:
        if (expr->op == OPERATOR_DIVIDE || expr->op == OPERATOR_REMAINDER || expr->type->kind == TYPE_DOUBLE)
            return false;
        break;
    case EXPR_CAST:
        if ((expr->category != PRVALUE && expr->as.cast.kind != CAST_NOOP) || layout_is_virtual_cast(expr))
            return false;
        break;
    case EXPR_INTEGER:
    case EXPR_FLOAT:
    case EXPR_ZERO:
    case EXPR_LOAD:
    case EXPR_UNARY:
    case EXPR_COMPARE:
    case EXPR_LOGICAL: break;
    default: return false;
    }
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (!is_cheap_within(expr->operands[i], budget))
            return false;
    return true;
}

static bool is_cheap(const Expr *expr)
{
    int budget = CHEAP_NODES;
    return is_cheap_within(expr, &budget);
}

/* Whether a chain of && and || can be computed without a branch. */
static bool is_straight(const Expr *expr)
{
    for (; expr->kind == EXPR_LOGICAL; expr = expr->operands[0])
        if (!is_cheap(expr->operands[1]))
            return false;
    return true;
}

static void branch_on_logical(Emitter *e, const Expr *expr, IrBlock *if_true, IrBlock *if_false);

/* Branches on the first operand of a && or || that is not straight, and goes on where the second is needed. If that is
 * cheap, the first is the part that is not straight, and need not be searched again. */
static void skip_if_decided(Emitter *e, const Expr *expr, IrBlock *decided)
{
    const Expr *first = expr->operands[0];
    IrBlock *second = new_block(e);
    bool is_and = expr->op == OPERATOR_LOGICAL_AND;
    (is_cheap(expr->operands[1]) ? branch_on_logical : lower_condition)(e, first, is_and ? second : decided,
                                                                        is_and ? decided : second);
    start_block(e, second);
}

static void branch_on_logical(Emitter *e, const Expr *expr, IrBlock *if_true, IrBlock *if_false)
{
    skip_if_decided(e, expr, expr->op == OPERATOR_LOGICAL_AND ? if_false : if_true);
    e->conditional_depth++;
    lower_condition(e, expr->operands[1], if_true, if_false);
    e->conditional_depth--;
}

void lower_condition(Emitter *e, const Expr *expr, IrBlock *if_true, IrBlock *if_false)
{
    if (expr->kind == EXPR_UNARY && expr->op == OPERATOR_NOT)
        lower_condition(e, expr->operands[0], if_false, if_true);
    else if (expr->kind == EXPR_LOGICAL && !is_straight(expr))
        branch_on_logical(e, expr, if_true, if_false);
    else
        emit_branch(e, lower_value(e, expr), if_true, if_false);
}

IrInst *lower_logical(Emitter *e, const Expr *expr)
{
    bool is_or = expr->op == OPERATOR_LOGICAL_OR;
    if (is_cheap(expr->operands[1])) {
        IrInst *x = lower_value(e, expr->operands[0]);
        if (x->op == IR_CONST)
            return x->as.bits == is_or ? x : lower_value(e, expr->operands[1]);
        return emit_binary(e, is_or ? IR_OR : IR_AND, x, lower_value(e, expr->operands[1]), 0);
    }
    IrBlock *join = new_block(e);
    skip_if_decided(e, expr, join);
    e->conditional_depth++;
    IrInst *second = lower_value(e, expr->operands[1]);
    e->conditional_depth--;
    enter_block(e, join);
    IrInst *phi = ir_phi(join, IR_I1, e->b.loc);
    for (uint32_t i = 1; i < join->preds.count; i++)
        ir_add_arg(e->b.fn, phi, emit_const(e, IR_I1, is_or));
    ir_add_arg(e->b.fn, phi, second);
    return phi;
}

IrInst *lower_conditional(Emitter *e, const Expr *expr, ArmLowering *arm, const void *context)
{
    Expr *const *operands = expr->operands;
    IrInst *values[2];
    if (operands[0]->kind == EXPR_INTEGER)
        return arm(e, operands[operands[0]->as.integer ? 1 : 2], context);
    if (is_cheap(operands[1]) && is_cheap(operands[2])) {
        IrInst *condition = lower_value(e, operands[0]);
        for (int i = 0; i < 2; i++)
            values[i] = arm(e, operands[1 + i], context);
        return values[0] ? ir_select(&e->b, condition, values[0], values[1]) : NULL;
    }

    IrBlock *blocks[2] = {new_block(e), new_block(e)}, *join = new_block(e);
    lower_condition(e, operands[0], blocks[0], blocks[1]);
    e->conditional_depth++;
    for (int i = 0; i < 2; i++) {
        start_block(e, blocks[i]);
        values[i] = arm(e, operands[1 + i], context);
        ir_jump(&e->b, join);
    }
    e->conditional_depth--;
    start_block(e, join);
    if (!values[0])
        return NULL;
    IrInst *phi = ir_phi(join, values[0]->type, e->b.loc);
    for (int i = 0; i < 2; i++)
        ir_add_arg(e->b.fn, phi, values[i]);
    return phi;
}

void emit_counted_loop(Emitter *e, uint64_t first, uint64_t end, LoopBody *body, const void *context)
{
    IrBlock *head = new_block(e), *done = new_block(e);
    enter_block(e, head);
    IrInst *index = ir_phi(head, IR_I64, e->b.loc);
    ir_add_arg(e->b.fn, index, emit_const(e, IR_I64, first));
    body(e, index, context);
    IrInst *next = emit_binary(e, IR_ADD, index, emit_const(e, IR_I64, 1), IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP);
    ir_branch(&e->b, ir_compare(&e->b, IR_LESS, next, emit_const(e, IR_I64, end)), head, done);
    ir_add_arg(e->b.fn, index, next);
    start_block(e, done);
}
