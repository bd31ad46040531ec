/* Temporaries and destructors. There are no exceptions, so each way out of a scope just repeats its cleanups. */
#include "front/lower/emitter.h"

void push_cleanup(Emitter *e, Cleanup cleanup)
{
    cleanup.outer = e->cleanups;
    e->cleanups = arena_copy(e->arena, &cleanup, sizeof cleanup);
}

/* It is zero from the function's entry, and again whenever its cleanup has run. */
static IrInst *new_flag(Emitter *e)
{
    IrInst *flag = ir_alloca(&e->b, 1, 1);
    IrBuilder entry = {e->b.fn, flag->block, flag->next, e->b.loc};
    ir_store(&entry, flag, emit_const(e, IR_I8, 0), 1);
    ir_store(&e->b, flag, emit_const(e, IR_I8, 1), 1);
    return flag;
}

Place lower_temporary(Emitter *e, const Expr *temporary)
{
    Place place = lower_to_new_place(e, temporary->operands[0]);
    if (!temporary->as.temporary.destructor)
        return place;
    Cleanup cleanup = {.temporary = temporary, .place = place, .flag = e->conditional_depth ? new_flag(e) : NULL};
    if (temporary->as.temporary.is_extended)
        VEC_PUSH(e->arena, &e->extended, cleanup);
    else
        push_cleanup(e, cleanup);
    return place;
}

typedef struct {
    Place array;
    const Type *type;
    Function *destructor;
} Destruction;

static void destroy_element(Emitter *e, IrInst *count, const void *context)
{
    const Destruction *destruction = context;
    const Type *element = destruction->type->target;
    IrInst *index = emit_binary(e, IR_SUB, emit_const(e, IR_I64, destruction->type->length - 1), count, 0);
    emit_destroy(e, place_index(e, destruction->array, index, false, (int64_t)layout_size(element)), element,
                 destruction->destructor);
}

void emit_destroy(Emitter *e, Place place, const Type *type, Function *destructor)
{
    if (type->kind != TYPE_ARRAY) {
        IrInst *arguments[] = {lower_function_address(e, destructor), emit_generic(e, place.address)};
        ir_build(&e->b, IR_CALL, IR_VOID, 2, arguments);
    } else if (type->length) {
        emit_counted_loop(e, 0, type->length, destroy_element, &(Destruction){place, type, destructor});
    }
}

static void destroy_temporary(Emitter *e, const Cleanup *cleanup)
{
    IrBlock *done = NULL;
    if (cleanup->flag) {
        IrBlock *made = new_block(e);
        done = new_block(e);
        emit_branch(e, emit_is_nonzero(e, ir_load(&e->b, IR_I8, cleanup->flag, 1)), made, done);
        start_block(e, made);
        ir_store(&e->b, cleanup->flag, emit_const(e, IR_I8, 0), 1);
    }
    emit_destroy(e, cleanup->place, cleanup->temporary->type, cleanup->temporary->as.temporary.destructor);
    if (done)
        enter_block(e, done);
}

void emit_cleanups(Emitter *e, const Cleanup *remaining)
{
    const Cleanup *all = e->cleanups;
    for (const Cleanup *cleanup = all; cleanup && cleanup != remaining; cleanup = cleanup->outer) {
        if (cleanup->deferred) {
            e->cleanups = cleanup->outer;
            lower_discarded(e, cleanup->deferred);
            end_scope(e, cleanup->outer);
        } else {
            destroy_temporary(e, cleanup);
        }
    }
    e->cleanups = all;
}

void end_scope(Emitter *e, const Cleanup *remaining)
{
    emit_cleanups(e, remaining);
    e->cleanups = remaining;
}

bool has_destructors(const Expr *expr)
{
    if (!expr)
        return false;
    if (expr->kind == EXPR_TEMPORARY && expr->as.temporary.destructor)
        return true;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (has_destructors(expr->operands[i]))
            return true;
    return false;
}
