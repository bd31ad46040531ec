/* What C++20 lets a constant expression do with lifetimes: run destructors, allocate, and change a union's member. */
#include "front/sema/eval.h"

static void destroy(Evaluator *e, ConstValue address, Type *type, Function *destructor)
{
    uint64_t size = layout_size(type_element(type));
    for (uint64_t end = layout_size(type); end; end -= size)
        eval_destructor(e, eval_offset(address, end - size), destructor);
}

void eval_destroy(Evaluator *e, const Expr *expr)
{
    destroy(e, eval_operand(e, expr->operands[0]), expr->operands[0]->type, expr->as.function);
}

void eval_destroy_later(Evaluator *e, ConstValue address, const Expr *temporary)
{
    if (temporary->as.temporary.destructor)
        VEC_PUSH(&e->scratch, &e->cleanups, ((ConstCleanup){temporary, address}));
}

static void run_cleanup(Evaluator *e, ConstCleanup cleanup)
{
    const Stmt *jump_target = e->jump_target;
    e->jump_target = NULL;
    if (cleanup.expr->kind == EXPR_TEMPORARY)
        destroy(e, cleanup.address, cleanup.expr->type, cleanup.expr->as.temporary.destructor);
    else
        eval_discard(e, cleanup.expr);
    e->jump_target = jump_target;
}

void eval_end_block(Evaluator *e, uint32_t remaining)
{
    while (e->cleanups.count > remaining)
        run_cleanup(e, VEC_POP(&e->cleanups));
}

void eval_end_temporaries(Evaluator *e, uint32_t first)
{
    for (uint32_t i = e->cleanups.count; i-- > first;) {
        ConstCleanup cleanup = e->cleanups.items[i];
        if (cleanup.expr->kind != EXPR_TEMPORARY || cleanup.expr->as.temporary.is_extended)
            continue;
        VEC_REMOVE(&e->cleanups, i);
        run_cleanup(e, cleanup);
    }
}

void eval_finish(Evaluator *e)
{
    eval_end_block(e, 0);
    if (e->allocation_count)
        eval_fail(e, "it does not delete all that 'new' made");
}

bool eval_is_allocator(const Evaluator *e, const Expr *call)
{
    const Function *function = call->kind == EXPR_CALL ? call->as.call.function : NULL;
    return e->unit->is_cxx20 && function && function->op >= OPERATOR_NEW && function->op <= OPERATOR_DELETE_ARRAY &&
           !decl_class(&function->decl) && !function->is_constexpr;
}

static ConstValue allocate(Evaluator *e, uint64_t size)
{
    if (size >> 20 > CONSTEVAL_MEGABYTE_LIMIT)
        eval_give_up(e, "it allocates more than the limit of %d MiB", CONSTEVAL_MEGABYTE_LIMIT);
    Types *types = &e->unit->types;
    eval_new_local(e, type_array(types, types->basic[TYPE_CHAR], size), NULL);
    ConstObject *object = VEC_POP(&e->locals);
    object->is_allocated = true;
    e->allocation_count++;
    return (ConstValue){.object = object};
}

static void release(Evaluator *e, ConstValue address)
{
    if (!address.object)
        return;
    if (!address.object->is_allocated || address.object->is_dead || address.bits)
        eval_fail(e, "it deletes what 'new' did not make");
    address.object->is_dead = true;
    e->allocation_count--;
}

/* A pointer does not remember which member of a union it points to, so the union comes to hold any. */
static ConstValue reuse(Evaluator *e, ConstValue address)
{
    ConstObject *object = address.object;
    if (object && object->owner == e && object->active && address.bits < object->size)
        object->active[address.bits] = NULL;
    address.as.inactive = NULL;
    return address;
}

ConstValue eval_allocator(Evaluator *e, const Expr *call)
{
    Operator op = call->as.call.function->op;
    ConstValue first = eval_value(e, call->operands[0]);
    if (op != OPERATOR_NEW && op != OPERATOR_NEW_ARRAY) {
        release(e, first);
        return (ConstValue){0};
    }
    const Expr *place = call->operand_count > 1 ? call->operands[1] : NULL;
    if (place && place->type->kind == TYPE_POINTER)
        return reuse(e, eval_value(e, place));
    return allocate(e, first.bits);
}

void eval_change_member(Evaluator *e, ConstValue *address)
{
    const Field *member = address->as.inactive;
    ConstObject *object = address->object;
    if (!member || object->owner != e || address->bits >= object->size)
        return;
    for (uint64_t at = address->bits + 1; at--;) {
        if (object->active[at] && object->active[at]->decl.parent == member->decl.parent) {
            object->active[at] = member;
            address->as.inactive = NULL;
            return;
        }
    }
}
