/* Statements, and the entry and end of a function. After a jump, code goes on in a block that nothing reaches. */
#include "front/lower/emitter.h"

/* A local aggregate of more bytes than this is copied from read-only data, if its initialiser is constant. */
enum { LARGE_INITIALIZER = 128 };

static void lower_statement(Emitter *e, const Stmt *stmt);

static void lower_full_expression(Emitter *e, const Expr *expr)
{
    const Cleanup *outer = e->cleanups;
    lower_discarded(e, expr);
    end_scope(e, outer);
}

static IrInst *lower_full_value(Emitter *e, const Expr *expr)
{
    const Cleanup *outer = e->cleanups;
    IrInst *value = lower_value(e, expr);
    end_scope(e, outer);
    return value;
}

static void lower_full_condition(Emitter *e, const Expr *expr, IrBlock *if_true, IrBlock *if_false)
{
    if (has_destructors(expr))
        emit_branch(e, lower_full_value(e, expr), if_true, if_false);
    else
        lower_condition(e, expr, if_true, if_false);
}

static void lower_scoped(Emitter *e, const Stmt *stmt)
{
    const Cleanup *outer = e->cleanups;
    lower_statement(e, stmt);
    end_scope(e, outer);
}

static void lower_statements(Emitter *e, const Stmt *block)
{
    for (uint32_t i = 0; i < block->statements.count; i++)
        lower_statement(e, block->statements.items[i]);
}

IrInst *lower_statement_expression(Emitter *e, const Expr *expr, ArmLowering *result, const void *context)
{
    const Cleanup *outer = e->cleanups;
    lower_statements(e, expr->as.statement);
    IrInst *value = expr->operand_count ? result(e, expr->operands[0], context) : NULL;
    end_scope(e, outer);
    return value;
}

/* Variables. */

static bool has_destructor(const Type *type)
{
    const Class *class = type_element((Type *)type)->class;
    return class && class->nontrivial & 1 << SPECIAL_DESTRUCTOR;
}

static bool is_plain_table(const Type *type)
{
    return !type_is_scalar(type) && !type_is_reference(type) && layout_is_immutable(type) && !has_destructor(type);
}

static bool is_mostly_zero(const Expr *initializer)
{
    return initializer->kind == EXPR_ZERO ||
           (initializer->kind == EXPR_AGGREGATE && initializer->type->kind == TYPE_ARRAY &&
            initializer->operand_count <= 1 && initializer->operand_count < initializer->type->length);
}

static IrGlobal *constant_image(Emitter *e, Variable *variable, const Expr *initializer)
{
    const Type *type = variable->type;
    bool is_large =
        initializer->kind == EXPR_AGGREGATE && layout_size(type) > LARGE_INITIALIZER && !is_mostly_zero(initializer);
    bool is_table = is_plain_table(type) && layout_data_size(type) &&
                    (variable->is_constexpr || initializer->kind == EXPR_AGGREGATE || type->kind == TYPE_ARRAY);
    bool is_known = variable->is_constexpr && lives_in_memory(type) && layout_data_size(type);
    return is_table || is_large || (is_known && !has_destructor(type)) ? initial_value_symbol(e->lowering, variable)
                                                                       : NULL;
}

static Place new_variable_place(Emitter *e, const Variable *variable)
{
    Place place = new_place(e, variable->type);
    if (variable->decl.name)
        ir_name_slot(place.address, variable->decl.name->text);
    return place;
}

static void define_object(Emitter *e, Variable *variable, const Expr *initializer)
{
    const Type *type = variable->type;
    Local *local = new_local(e, variable);
    if (variable == e->named_result) {
        local->place = e->result;
        if (initializer)
            lower_initializer(e, e->result, type, initializer);
        return;
    }
    IrGlobal *image = initializer ? constant_image(e, variable, initializer) : NULL;
    if (image && is_plain_table(type)) {
        local->place = place_of_global(e, image);
        return;
    }
    local->is_pointer = type_is_reference(type);
    local->place = new_variable_place(e, variable);
    local->place.address->as.slot.align = local->place.align = MAX(local->place.align, variable->alignment);
    if (image) {
        emit_copy(e, local->place, place_of_global(e, image), layout_size(type));
    } else if (initializer && initializer->kind != EXPR_UNINITIALIZED) {
        lower_initializer(e, local->place, type, initializer);
    } else if (e->loop_depth && !lives_in_memory(type) && ir_type_of(type) != IR_I1) {
        /* Without this, its value from the last pass would stay alive around the loop. */
        store_place(e, local->place, type->unqualified, ir_undef(e->b.fn, ir_type_of(type)));
    }
}

static void lower_declaration(Emitter *e, Variable *variable)
{
    const Expr *initializer = variable->folded ? variable->folded : unit_initializer(e->lowering->unit, variable);
    const Cleanup *outer = e->cleanups;
    uint32_t first_extended = e->extended.count;
    if (initializer && type_is_reference(variable->type) && !e->may_skip_declarations) {
        Place referent = lower_place(e, initializer);
        new_local(e, variable)->place = referent;
    } else {
        define_object(e, variable, initializer);
    }
    end_scope(e, outer);
    for (uint32_t i = first_extended; i < e->extended.count; i++)
        push_cleanup(e, e->extended.items[i]);
    e->extended.count = first_extended;
}

/* Control flow. */

static JumpTarget *target_of(Emitter *e, const Stmt *stmt)
{
    JumpTarget *target = map_get(&e->targets, POINTER_KEY(stmt));
    if (!target) {
        target = ARENA_NEW(e->arena, JumpTarget);
        target->block = new_block(e);
        *map_slot(e->arena, &e->targets, POINTER_KEY(stmt)) = target;
    }
    return target;
}

/* A statement in a shared expression is lowered once for each use, with new blocks each time. */
static void forget_target(Emitter *e, const Stmt *stmt)
{
    *map_slot(e->arena, &e->targets, POINTER_KEY(stmt)) = NULL;
}

static void jump_out(Emitter *e, IrBlock *block, const Cleanup *remaining)
{
    emit_cleanups(e, remaining);
    ir_jump(&e->b, block);
    start_block(e, new_block(e));
}

static void lower_if(Emitter *e, const Stmt *stmt)
{
    IrBlock *body = new_block(e), *otherwise = new_block(e), *done = stmt->as.otherwise ? new_block(e) : otherwise;
    lower_full_condition(e, stmt->expression, body, otherwise);
    start_block(e, body);
    lower_scoped(e, stmt->body);
    if (stmt->as.otherwise) {
        ir_jump(&e->b, done);
        start_block(e, otherwise);
        lower_scoped(e, stmt->as.otherwise);
    }
    enter_block(e, done);
}

static void lower_loop(Emitter *e, const Stmt *loop)
{
    JumpTarget *target = target_of(e, loop);
    IrBlock *head = new_block(e);
    int32_t unroll = loop->as.loop.unroll;
    head->unroll = unroll == UNROLL_FULLY ? IR_UNROLL_FULL : (uint32_t)unroll;
    target->continue_block = new_block(e);
    target->cleanups = e->cleanups;
    e->loop_depth++;
    enter_block(e, head);
    if (loop->expression && !loop->as.loop.tests_last) {
        IrBlock *body = new_block(e);
        lower_full_condition(e, loop->expression, body, target->block);
        start_block(e, body);
    }
    lower_scoped(e, loop->body);
    if (target->continue_block->preds.count)
        enter_block(e, target->continue_block);
    if (loop->as.loop.step)
        lower_full_expression(e, loop->as.loop.step);
    locate(e, loop->loc);
    if (loop->expression && loop->as.loop.tests_last)
        lower_full_condition(e, loop->expression, head, target->block);
    else
        ir_jump(&e->b, head);
    e->loop_depth--;
    start_block(e, target->block);
    forget_target(e, loop);
}

static void lower_switch(Emitter *e, const Stmt *stmt)
{
    if (type_is_int128(stmt->expression->type))
        lower_error(e, "a switch on '__int128' is not supported in device code");
    IrInst *value = lower_full_value(e, stmt->expression);
    value = emit_resize(e, value, MAX(value->type, IR_I32), is_signed(stmt->expression->type));
    JumpTarget *target = target_of(e, stmt);
    IrBlock *otherwise = target->block;
    target->cleanups = e->cleanups;
    for (uint32_t i = 0; i < stmt->statements.count; i++)
        if (stmt->statements.items[i]->kind == STMT_DEFAULT)
            otherwise = target_of(e, stmt->statements.items[i])->block;

    IrInst *dispatch = ir_build(&e->b, IR_SWITCH, IR_VOID, 1, &value);
    ir_add_edge(e->b.block, otherwise);
    for (uint32_t i = 0; i < stmt->statements.count; i++) {
        const Stmt *label = stmt->statements.items[i];
        if (label->kind == STMT_DEFAULT)
            continue;
        ir_add_arg(e->b.fn, dispatch, emit_const(e, value->type, label->expression->as.integer));
        ir_add_edge(e->b.block, target_of(e, label)->block);
    }
    e->may_skip_declarations = true;
    start_block(e, new_block(e));
    lower_scoped(e, stmt->body);
    enter_block(e, target->block);
    forget_target(e, stmt);
}

static void lower_label(Emitter *e, const Stmt *label)
{
    JumpTarget *target = target_of(e, label);
    target->cleanups = e->cleanups;
    enter_block(e, target->block);
    if (label->kind != STMT_LABEL)
        forget_target(e, label);
}

static void lower_goto(Emitter *e, const Stmt *stmt)
{
    VEC_PUSH(e->arena, &e->gotos, ((PendingGoto){e->b, stmt->as.target, e->cleanups}));
    e->may_skip_declarations = true;
    start_block(e, new_block(e));
}

static bool contains(const Stmt *stmt, StmtKind kind)
{
    for (uint32_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++)
        if (contains(stmt->statements.items[i], kind))
            return true;
    return stmt->kind == kind || (stmt->body && contains(stmt->body, kind)) ||
           (stmt->kind == STMT_IF && stmt->as.otherwise && contains(stmt->as.otherwise, kind));
}

static void finish_gotos(Emitter *e)
{
    for (uint32_t i = 0; i < e->gotos.count; i++) {
        PendingGoto pending = e->gotos.items[i];
        e->b = pending.at;
        e->cleanups = pending.cleanups;
        const JumpTarget *target = target_of(e, pending.label);
        jump_out(e, target->block, target->cleanups);
    }
}

/* A function that ends without a value returns some value, since real programs do so and ignore it. */
static void lower_return(Emitter *e, const Expr *expr)
{
    const Type *type = e->function->type->target;
    const Cleanup *outer = e->cleanups;
    IrType result = e->b.fn->result;
    IrInst *value = result == IR_VOID ? NULL : expr ? lower_operand(e, expr) : ir_undef(e->b.fn, result);
    if (e->named_result)
        expr = NULL;
    if (expr && lives_in_memory(type))
        lower_initializer(e, e->result, type, expr);
    else if (expr && !value)
        lower_discarded(e, expr);
    emit_cleanups(e, NULL);
    e->cleanups = outer;
    emit_stop(e, IR_RETURN, value);
}

/* The named return value optimisation, where both g++ and nvcc do it and a program can tell. */
static const Variable *named_result(const Function *function, const Stmt *body)
{
    const Variable *variable = function->returned;
    if (!variable || variable->type->class != function->type->target->class ||
        !variable->type->class->is_passed_by_address || variable->type->qualifiers & QUALIFIER_VOLATILE ||
        variable->alignment > layout_alignment(variable->type))
        return NULL;
    for (uint32_t i = 0; i < body->statements.count; i++) {
        const Stmt *stmt = body->statements.items[i];
        if (stmt->kind == STMT_DECLARE && stmt->as.variable == variable)
            return variable;
        /* A jump back over the declaration would have to destroy it. */
        if (contains(stmt, STMT_LABEL))
            break;
    }
    return NULL;
}

static bool destroys_named_result(const Emitter *e, const Expr *expr)
{
    const Expr *object = expr->kind == EXPR_DESTROY ? expr->operands[0] : NULL;
    return object && object->kind == EXPR_VARIABLE && object->as.variable == e->named_result;
}

static void lower_statement(Emitter *e, const Stmt *stmt)
{
    const Cleanup *outer = e->cleanups;
    locate(e, stmt->loc);
    switch (stmt->kind) {
    case STMT_BLOCK:
        lower_statements(e, stmt);
        end_scope(e, outer);
        break;
    case STMT_EXPRESSION: lower_full_expression(e, stmt->expression); break;
    case STMT_DECLARE: lower_declaration(e, stmt->as.variable); break;
    case STMT_DEFER:
        if (!destroys_named_result(e, stmt->expression))
            push_cleanup(e, (Cleanup){.deferred = stmt->expression});
        break;
    case STMT_IF: lower_if(e, stmt); break;
    case STMT_LOOP: lower_loop(e, stmt); break;
    case STMT_SWITCH: lower_switch(e, stmt); break;
    case STMT_CASE:
    case STMT_DEFAULT:
    case STMT_LABEL: lower_label(e, stmt); break;
    case STMT_GOTO: lower_goto(e, stmt); break;
    case STMT_BREAK:
    case STMT_CONTINUE: {
        const JumpTarget *target = target_of(e, stmt->as.target);
        jump_out(e, stmt->kind == STMT_BREAK ? target->block : target->continue_block, target->cleanups);
        break;
    }
    case STMT_RETURN: lower_return(e, stmt->expression); break;
    case STMT_SET_VTABLE: set_vtable_pointers(e); break;
    case STMT_ASM: lower_assembly(e, stmt->as.assembly); break;
    }
}

/* Functions. */

static void receive_parameter(Emitter *e, const Variable *variable, IrParam *param)
{
    const Type *type = variable->type;
    IrInst *value = param->value;
    Local *local = new_local(e, variable);
    locate(e, variable->decl.loc);
    param->is_restrict = type->kind == TYPE_POINTER && type->qualifiers & QUALIFIER_RESTRICT;
    if (value->type == IR_PTR_GLOBAL)
        value = ir_convert(&e->b, IR_SPACECAST, IR_PTR, value);
    if (type_is_reference(type)) {
        local->place = place_at(value, type->target);
    } else if (!lives_in_memory(type)) {
        local->place = new_variable_place(e, variable);
        store_place(e, local->place, type, value);
    } else if (param->is_aggregate && !layout_is_immutable(type)) {
        local->place = new_variable_place(e, variable);
        emit_copy(e, local->place, place_at(value, type), layout_data_size(type) ? layout_size(type) : 0);
    } else {
        local->place = place_at(value, type);
    }
}

static void receive_parameters(Emitter *e)
{
    const Function *function = e->function;
    IrParam *params = e->b.fn->params.items;
    uint32_t next = 0;
    if (lives_in_memory(function->type->target))
        e->result = place_at(params[next++].value, function->type->target);
    if (function->has_this)
        e->self = place_at(params[next++].value, decl_class(&function->decl)->type);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        receive_parameter(e, function->parameters.items[i], &params[next++]);
    if (function->type->is_variadic)
        e->variadic_arguments = params[next].value;
}

void lower_body(Lowering *l, Arena *scratch, const Definition *definition, const Stmt *body)
{
    const Function *function = definition->function;
    IrFunc *fn = definition->fn;
    Emitter e = {l, scratch, function, .b = ir_builder_at_end(ir_add_block(fn, NULL), fn->loc),
                 .object = definition->object};
    e.may_skip_declarations = contains(body, STMT_GOTO);
    e.named_result = named_result(function, body);
    receive_parameters(&e);
    lower_statement(&e, body);
    lower_return(&e, NULL);
    finish_gotos(&e);
    finish_assembly(&e);
    ir_remove_unreachable_blocks(fn, scratch);
}
