/* Calls. The library's one-line wrappers are expanded on the spot, which is much cheaper than inlining them later. */
#include "front/lower/emitter.h"

enum { WRAPPER_PARAMETER_LIMIT = 6, WRAPPER_DEPTH_LIMIT = 4 };

IrInst *lower_function_address(Emitter *e, Function *function)
{
    if (function->targets & TARGET_KERNEL)
        return emit_generic(e, ir_global_address(e->b.fn, kernel_handle_symbol(e->lowering, function)));
    return ir_func_address(e->b.fn, function_symbol(e->lowering, function));
}

/* Whether it is made of scalar values only, and reads parameters without needing their addresses. */
static bool is_formula(const Expr *expr)
{
    if (expr->category != PRVALUE || lives_in_memory(expr->type))
        return false;
    switch (expr->kind) {
    case EXPR_LOAD: return expr->operands[0]->kind == EXPR_VARIABLE;
    case EXPR_BUILTIN:
    case EXPR_CALL:
    case EXPR_INTEGER:
    case EXPR_FLOAT:
    case EXPR_CAST:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_COMPARE:
    case EXPR_LOGICAL:
    case EXPR_CONDITIONAL: break;
    default: return false;
    }
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (!is_formula(expr->operands[i]))
            return false;
    return true;
}

/* The one expression of a library function that takes and returns scalars, or NULL. */
static const Expr *wrapped_formula(Emitter *e, Function *function)
{
    Unit *unit = e->lowering->unit;
    TypeVec parameters = function->type->parameters;
    if (function->has_this || function->is_noinline || function->type->is_variadic ||
        parameters.count > WRAPPER_PARAMETER_LIMIT || e->inline_depth == WRAPPER_DEPTH_LIMIT ||
        type_is_reference(function->type->target) || !sources_in_library(unit->diags->sources, function->decl.loc))
        return NULL;
    for (uint32_t i = 0; i < parameters.count; i++)
        if (lives_in_memory(parameters.items[i]) || type_is_reference(parameters.items[i]))
            return NULL;
    const Stmt *stmt = unit_body(unit, function);
    while (stmt && stmt->kind == STMT_BLOCK && stmt->statements.count == 1)
        stmt = stmt->statements.items[0];
    bool gives_result = stmt && (stmt->kind == STMT_RETURN ||
                                 (stmt->kind == STMT_EXPRESSION && function->type->target->kind == TYPE_VOID));
    return gives_result && stmt->expression && is_formula(stmt->expression) ? stmt->expression : NULL;
}

static void exchange_parameters(Emitter *e, const Function *function, void **locals)
{
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        void **slot = map_slot(e->arena, &e->locals, POINTER_KEY(function->parameters.items[i]));
        SWAP(void *, *slot, locals[i]);
    }
}

static IrInst *expand_wrapper(Emitter *e, const Expr *call, const Expr *formula)
{
    Local arguments[WRAPPER_PARAMETER_LIMIT];
    void *locals[WRAPPER_PARAMETER_LIMIT] = {0};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        arguments[i] = (Local){.value = lower_value(e, call->operands[i])};
        locals[i] = &arguments[i];
    }
    locate(e, call->loc);
    exchange_parameters(e, call->as.call.function, locals);
    e->inline_depth++;
    IrInst *result = lower_value(e, formula);
    e->inline_depth--;
    exchange_parameters(e, call->as.call.function, locals);
    return call->type->kind == TYPE_VOID ? NULL : result;
}

static IrInst *pack_variadic(Emitter *e, const Expr *call, uint32_t first)
{
    if (first == call->operand_count)
        return ir_null(e->b.fn, IR_PTR);
    Place block = {ir_alloca(&e->b, 0, POINTER_BYTES), POINTER_BYTES, NULL};
    uint64_t size = 0;
    for (uint32_t i = first; i < call->operand_count; i++) {
        const Expr *argument = call->operands[i];
        uint32_t align = layout_alignment(argument->type);
        if (argument->category != PRVALUE) {
            lower_error(e, "an object of type '%s' cannot be passed to '...'", type_text(e->arena, argument->type));
            continue;
        }
        size = align_up(size, align);
        lower_initializer(e, place_offset(e, block, (int64_t)size), argument->type, argument);
        size += layout_size(argument->type);
        block.address->as.slot.align = MAX(block.address->as.slot.align, align);
    }
    block.address->as.slot.size = (uint32_t)align_up(size, POINTER_BYTES);
    return emit_generic(e, block.address);
}

typedef struct {
    const Type *type;
    IrInst *address, *self;
    uint32_t operands_used;
    bool makes_base;
} Callee;

static Callee member_pointer_callee(Emitter *e, const Expr *call)
{
    Place pointer = lower_readable(e, call->operands[0]), second = place_offset(e, pointer, POINTER_BYTES);
    IrInst *address = ir_load(&e->b, IR_PTR, pointer.address, pointer.align);
    IrInst *adjustment = ir_load(&e->b, IR_I64, second.address, second.align);
    IrInst *self = ir_binary(&e->b, IR_PTRADD, lower_value(e, call->operands[1]), adjustment);
    return (Callee){call->operands[0]->type->target, address, self, 2, false};
}

static Callee lower_callee(Emitter *e, const Expr *call, const Place *into)
{
    if (call->kind == EXPR_CALL_INDIRECT)
        return (Callee){call->operands[0]->type->target, lower_value(e, call->operands[0]), NULL, 1, false};
    if (call->kind == EXPR_CALL_MEMBER)
        return member_pointer_callee(e, call);

    Function *function = call->as.call.function;
    Callee callee = {.type = function->type};
    if (call->kind == EXPR_CONSTRUCT) {
        callee.self = emit_generic(e, into->address);
    } else if (function->has_this) {
        /* Calling a member through a null pointer is undefined, so a cast to a base tests for none. */
        const Expr *self = call->operands[callee.operands_used++];
        callee.self = emit_generic(e, lower_pointee(e, self).address);
    }
    bool is_virtual = call->kind == EXPR_CALL && call->as.call.is_virtual && !function->is_final &&
                      !decl_class(&function->decl)->is_final;
    callee.address =
        is_virtual ? load_virtual(e->lowering, &e->b, callee.self, function) : lower_function_address(e, function);
    return callee;
}

static IrInst *emit_call(Emitter *e, const Expr *call, Callee callee, const Place *into)
{
    IrInst **arguments = ARENA_ARRAY(e->arena, IrInst *, call->operand_count + 4);
    uint32_t count = 0, next = callee.operands_used;
    arguments[count++] = callee.address;
    if (lives_in_memory(callee.type->target))
        arguments[count++] = emit_generic(e, into->address);
    if (callee.self)
        arguments[count++] = callee.self;
    for (uint32_t i = 0; i < callee.type->parameters.count; i++)
        arguments[count++] = lower_operand(e, call->operands[next++]);
    if (callee.type->is_variadic)
        arguments[count++] = pack_variadic(e, call, next);

    locate(e, call->loc);
    if (call->kind == EXPR_CONSTRUCT && call->as.call.zeroes_first) {
        if (callee.makes_base)
            emit_zero_base(e, *into, call->type->class);
        else
            emit_zero(e, *into, call->type, 1);
    }
    IrInst *result = ir_build(&e->b, IR_CALL, result_type_of(callee.type), count, arguments);
    result->flags |= call->kind == EXPR_CALL_INDIRECT || call->kind == EXPR_CALL_MEMBER ? IR_INDIRECT : 0;
    return result->type == IR_VOID ? NULL : result;
}

IrInst *lower_call(Emitter *e, const Expr *call, const Place *into)
{
    IrInst *known = NULL;
    if (fold_call(e, call, into, &known))
        return known;
    const Expr *formula = call->kind == EXPR_CALL ? wrapped_formula(e, call->as.call.function) : NULL;
    return formula ? expand_wrapper(e, call, formula) : emit_call(e, call, lower_callee(e, call, into), into);
}

void lower_part_construction(Emitter *e, const Expr *call, Place into, Subobject part)
{
    Function *constructor = call->as.call.function;
    IrInst *address = ir_func_address(e->b.fn, part_symbol(e->lowering, constructor, part));
    emit_call(e, call, (Callee){constructor->type, address, emit_generic(e, into.address), 0, true}, &into);
}
