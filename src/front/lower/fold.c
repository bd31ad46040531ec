/* Replaces a call of a constexpr function on constants with its result:
 *
 *     constexpr int log2(int n) { return n > 1 ? 1 + log2(n / 2) : 0; }
 *     x << log2(TILE)     =>     x << 5
 *
 * C++ leaves this to the optimiser, which gives up on recursion, long loops and large functions. A call that stayed
 * would cost the kernel a stack, and hide a constant that loops and arrays depend on. */
#include "front/lower/emitter.h"

/* A quick test, which spares the evaluator the many calls that plainly need running code. */
static bool may_be_constant(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return !expr->as.variable->is_parameter && expr->as.variable->type->qualifiers & QUALIFIER_CONST;
    case EXPR_THIS:
    case EXPR_BOUND:
    case EXPR_ARRAY_INDEX:
    case EXPR_STATEMENT: return false;
    default: break;
    }
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (expr->operands[i] && !may_be_constant(expr->operands[i]))
            return false;
    return true;
}

/* Our own library's constexpr functions are small, and some stand for instructions that round in their own way. */
static bool is_candidate(const Emitter *e, const Expr *call)
{
    if ((call->kind != EXPR_CALL && call->kind != EXPR_CONSTRUCT) || call->category != PRVALUE)
        return false;
    const Function *function = call->as.call.function;
    bool has_plain_result = call->type->kind == TYPE_CLASS
                                ? layout_data_size(call->type) != 0
                                : type_is_arithmetic(type_underlying(call->type)) && !lives_in_memory(call->type);
    return function->is_constexpr && !function->is_implicit && has_plain_result && may_be_constant(call) &&
           !sources_in_library(e->lowering->unit->diags->sources, function->decl.loc) &&
           !map_get(&e->lowering->too_costly, POINTER_KEY(function));
}

static void copy_result(Emitter *e, Place into, const ConstObject *result)
{
    IrGlobal *image = new_constant_data(e->lowering, ".result", result->size, layout_alignment(result->type));
    image->loc = e->b.loc;
    if (result->bytes)
        image->bytes = arena_copy(e->lowering->module->arena, result->bytes, result->size);
    emit_object_copy(e, into, place_of_global(e, image), result->type);
}

bool fold_call(Emitter *e, const Expr *call, const Place *into, IrInst **value)
{
    if (!is_candidate(e, call))
        return false;
    Lowering *l = e->lowering;
    NotConstant why = {0};
    const ConstObject *result = consteval_in_advance(l->unit, call, &why);
    /* Reaching the evaluator's limit takes a good part of a second, so a function gets to do that once. */
    if (why.is_our_limit)
        *map_slot(l->arena, &l->too_costly, POINTER_KEY(call->as.call.function)) = l;
    if (!result)
        return false;
    if (lives_in_memory(call->type)) {
        copy_result(e, *into, result);
        return true;
    }
    uint64_t bits = 0;
    if (result->bytes)
        memcpy(&bits, result->bytes, result->size);
    *value = emit_const(e, ir_type_of(call->type), bits);
    return true;
}
