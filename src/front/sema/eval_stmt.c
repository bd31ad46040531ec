/* Runs constexpr functions. A switch finds its case by walking its body with `jump_target` set, running nothing. */
#include "front/sema/eval.h"
#include "front/sema/expr.h"
#include "front/sema/subobject.h"

typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } Flow;

static Flow run(Evaluator *e, const Stmt *stmt);

/* The value of a full-expression, if it has one. */
static uint64_t run_expression(Evaluator *e, const Expr *expr)
{
    uint32_t cleanups = e->cleanups.count;
    uint64_t value = 0;
    if (expr->category == PRVALUE && type_is_scalar(expr->type))
        value = eval_value(e, expr).bits;
    else
        eval_discard(e, expr);
    eval_end_temporaries(e, cleanups);
    return value;
}

static Flow run_block(Evaluator *e, const Stmt *block)
{
    uint32_t locals = e->locals.count, cleanups = e->cleanups.count;
    Flow flow = FLOW_NEXT;
    for (uint32_t i = 0; flow == FLOW_NEXT && i < block->statements.count; i++)
        flow = run(e, block->statements.items[i]);
    eval_end_block(e, cleanups);
    eval_end_locals(e, locals);
    return flow;
}

static Flow run_if(Evaluator *e, const Stmt *stmt)
{
    bool is_seeking = e->jump_target;
    if (is_seeking || run_expression(e, stmt->expression)) {
        Flow flow = run(e, stmt->body);
        if (!is_seeking || flow != FLOW_NEXT || !e->jump_target)
            return flow;
    }
    return stmt->as.otherwise ? run(e, stmt->as.otherwise) : FLOW_NEXT;
}

/* Whether a break or continue was meant for `stmt`, which then takes it. */
static bool takes_jump(Evaluator *e, const Stmt *stmt, Flow flow)
{
    if (flow == FLOW_NEXT || flow == FLOW_RETURN || e->jump_target != stmt)
        return false;
    e->jump_target = NULL;
    return true;
}

static Flow run_loop(Evaluator *e, const Stmt *loop)
{
    uint32_t locals = e->locals.count;
    for (bool skips_test = loop->as.loop.tests_last || e->jump_target;; skips_test = false) {
        if (!skips_test && loop->expression && !run_expression(e, loop->expression))
            return FLOW_NEXT;
        Flow flow = run(e, loop->body);
        bool is_taken = takes_jump(e, loop, flow);
        if (e->jump_target || flow == FLOW_RETURN || flow == FLOW_BREAK)
            return is_taken ? FLOW_NEXT : flow;
        if (loop->as.loop.step)
            run_expression(e, loop->as.loop.step);
        eval_end_locals(e, locals);
    }
}

static Flow run_switch(Evaluator *e, const Stmt *stmt)
{
    if (type_is_int128(stmt->expression->type))
        eval_give_up(e, "it has a switch on '__int128'");
    uint64_t value = run_expression(e, stmt->expression);
    for (uint32_t i = 0; i < stmt->statements.count; i++) {
        const Stmt *label = stmt->statements.items[i];
        if (label->kind == STMT_DEFAULT ? !e->jump_target : label->expression->as.integer == value)
            e->jump_target = label;
    }
    Flow flow = e->jump_target ? run(e, stmt->body) : FLOW_NEXT;
    return takes_jump(e, stmt, flow) ? FLOW_NEXT : flow;
}

static void run_declare(Evaluator *e, Variable *variable)
{
    ConstValue address = {.object = eval_new_local(e, variable->type, variable)};
    const Expr *initializer = e->jump_target ? NULL : unit_initializer(e->unit, variable);
    uint32_t cleanups = e->cleanups.count;
    if (initializer)
        eval_initialize(e, eval_place_at(address), variable->type, initializer);
    eval_end_temporaries(e, cleanups);
}

static void run_return(Evaluator *e, const Expr *value)
{
    const Type *type = e->frame.function->type->target;
    uint32_t cleanups = e->cleanups.count;
    if (value && eval_is_compound(type)) {
        eval_initialize(e, eval_place_at(e->frame.result), type, value);
    } else if (value) {
        ConstValue result = eval_operand(e, value);
        e->frame.result = result;
        if (result.object)
            result.object->has_escaped = true;
    }
    eval_end_temporaries(e, cleanups);
    e->frame.has_result = true;
}

static void set_vtable_pointers(Evaluator *e)
{
    const Class *class = decl_class(&e->frame.function->decl);
    for (uint32_t i = 0; i < class->layout->vtable_owners.count; i++) {
        uint64_t offset = class->layout->vtable_owners.items[i].offset;
        ConstValue table = {.bits = offset, .object = eval_entity(e, OBJECT_VTABLE, class)};
        eval_store(e, eval_place_at(eval_offset(e->frame.self, offset)), type_pointer(&e->unit->types, class->type),
                   table);
    }
}

static Flow run_simple(Evaluator *e, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EXPRESSION: run_expression(e, stmt->expression); return FLOW_NEXT;
    case STMT_SWITCH: return run_switch(e, stmt);
    case STMT_RETURN: run_return(e, stmt->expression); return FLOW_RETURN;
    case STMT_BREAK: e->jump_target = stmt->as.target; return FLOW_BREAK;
    case STMT_CONTINUE: e->jump_target = stmt->as.target; return FLOW_CONTINUE;
    case STMT_SET_VTABLE: set_vtable_pointers(e); return FLOW_NEXT;
    case STMT_GOTO: eval_fail(e, "it runs a 'goto'");
    case STMT_DEFER: VEC_PUSH(&e->scratch, &e->cleanups, ((ConstCleanup){.expr = stmt->expression})); return FLOW_NEXT;
    case STMT_ASM: eval_fail(e, "it runs inline assembly");
    default: return FLOW_NEXT;
    }
}

static Flow run(Evaluator *e, const Stmt *stmt)
{
    eval_step(e, stmt->loc);
    if (e->jump_target == stmt)
        e->jump_target = NULL;
    switch (stmt->kind) {
    case STMT_BLOCK: return run_block(e, stmt);
    case STMT_IF: return run_if(e, stmt);
    case STMT_LOOP: return run_loop(e, stmt);
    case STMT_DECLARE: run_declare(e, stmt->as.variable); return FLOW_NEXT;
    default: return e->jump_target ? FLOW_NEXT : run_simple(e, stmt);
    }
}

void eval_statements(Evaluator *e, const Stmt *block)
{
    for (uint32_t i = 0; i < block->statements.count; i++)
        if (run(e, block->statements.items[i]) != FLOW_NEXT)
            eval_give_up(e, "it jumps out of a statement expression");
}

/* Nothing runs before a kernel, so a device variable's constructor is run here even if it is not constexpr. */
static bool may_run(const Evaluator *e, const Function *function)
{
    const Class *class = decl_class(&function->decl);
    if (function->is_constexpr || function->is_defaulted || function->is_implicit || (class && class->closure))
        return true;
    return function->kind == FUNCTION_CONSTRUCTOR && function->targets & TARGET_DEVICE && e->root &&
           e->root->storage != STORAGE_AUTOMATIC && e->root->storage != STORAGE_HOST && !e->root->is_constexpr;
}

static const Stmt *body_of(Evaluator *e, Function *function, bool is_builtin)
{
    if (!is_builtin && !may_run(e, function) && (function->op == OPERATOR_NEW || function->op == OPERATOR_NEW_ARRAY))
        eval_fail(e, "it uses 'new'");
    if (!is_builtin && !may_run(e, function))
        eval_fail(e, "it calls '%s', which is not constexpr", decl_text(e->unit->arena, &function->decl));
    if (e->frame.depth == CONSTEVAL_DEPTH_LIMIT)
        eval_give_up(e, "its calls nest deeper than the limit of %d", CONSTEVAL_DEPTH_LIMIT);
    const Stmt *body = unit_body(e->unit, function);
    e->why.unusable = function->progress == PROGRESS_FAILED ? &function->decl : NULL;
    if (!body)
        eval_fail(e, "it calls '%s', which is not defined here", decl_text(e->unit->arena, &function->decl));
    return body;
}

/* Replaces the callee by its final overrider. */
static void dispatch(Evaluator *e, ConstFrame *frame)
{
    Function *declared = (Function *)frame->function;
    const Class *class = decl_class(&declared->decl);
    if (!e->unit->is_cxx20)
        eval_fail(e, "it calls the virtual function '%s'", decl_text(e->unit->arena, &declared->decl));
    ConstValue table = eval_load(e, eval_place_at(frame->self), type_pointer(&e->unit->types, class->type));
    if (!table.object || table.object->kind != OBJECT_VTABLE)
        eval_fail(e, "it calls a virtual function of no object");
    const Class *whole = table.object->entity;
    Overrider found = final_overrider(subobject_whole(whole), (Overrider){declared, {whole, class, table.bits}});
    if (found.function->type->target != declared->type->target)
        eval_give_up(e, "it calls a virtual function whose overrider returns another type");
    frame->function = found.function;
    frame->self = eval_offset(frame->self, found.owner.offset - table.bits);
}

/* Fills in the callee and its `this`, and returns the number of operands that these took. */
static uint32_t find_callee(Evaluator *e, const Expr *call, ConstFrame *frame)
{
    ConstValue pointer = {0};
    uint32_t used = 0;
    if (call->kind == EXPR_CALL_INDIRECT || call->kind == EXPR_CALL_MEMBER) {
        pointer = eval_value(e, call->operands[used++]);
        if (!pointer.object || (pointer.object->kind != OBJECT_FUNCTION && pointer.object->kind != OBJECT_MEMBER))
            eval_fail(e, "it calls through a pointer to no function");
    }
    frame->function = pointer.object ? pointer.object->entity : call->as.call.function;
    frame->has_self = frame->function->has_this;
    if (call->kind == EXPR_CONSTRUCT && call->type->class->virtual_bases.count)
        eval_fail(e, "it makes a '%s', which has a virtual base", type_text(e->unit->arena, call->type));
    if (call->kind == EXPR_CONSTRUCT)
        frame->self = frame->result;
    else if (frame->has_self)
        frame->self = eval_offset(eval_value(e, call->operands[used++]), pointer.bits);
    if (call->kind == EXPR_CALL ? call->as.call.is_virtual : frame->function->is_virtual)
        dispatch(e, frame);
    return used;
}

/* The parameters are nameless until every argument is known, since a recursive call's arguments name the caller's. */
static void pass_arguments(Evaluator *e, const Function *function, const Expr *call, uint32_t skipped)
{
    uint32_t first = e->locals.count, count = function->parameters.count;
    for (uint32_t i = 0; i < count; i++)
        eval_new_local(e, function->parameters.items[i]->type, NULL);
    for (uint32_t i = 0; i < count; i++) {
        const Expr *argument = call->operands[skipped + i];
        const Type *type = function->parameters.items[i]->type;
        ConstValue address = {.object = e->locals.items[first + i]};
        bool is_by_address = argument->kind == EXPR_TEMPORARY && !type_is_reference(type);
        eval_initialize(e, eval_place_at(address), type, is_by_address ? argument->operands[0] : argument);
        if (is_by_address)
            eval_destroy_later(e, address, argument);
    }
}

static void run_body(Evaluator *e, ConstFrame *frame, const Stmt *body)
{
    uint32_t locals = e->locals.count;
    SWAP(ConstFrame, *frame, e->frame);
    run(e, body);
    SWAP(ConstFrame, *frame, e->frame);
    eval_end_locals(e, locals);
}

void eval_destructor(Evaluator *e, ConstValue self, Function *destructor)
{
    ConstFrame frame = {destructor, e->locals.count, e->frame.depth + 1, self, .has_self = true};
    run_body(e, &frame, body_of(e, destructor, false));
}

ConstValue eval_call(Evaluator *e, const Expr *call, ConstValue into)
{
    if (eval_is_allocator(e, call))
        return eval_allocator(e, call);
    bool is_builtin = call->kind == EXPR_CALL && call->as.call.is_builtin;
    if (is_builtin && eval_math_call(e, call, &into))
        return into;
    ConstFrame frame = {.result = into, .depth = e->frame.depth + 1};
    uint32_t used = find_callee(e, call, &frame);
    Function *function = (Function *)frame.function;
    frame.is_builtin =
        is_builtin || e->frame.is_builtin || (function->is_constexpr && is_builtin_function(function->decl.name));
    e->loc = call->loc;
    const Stmt *body = body_of(e, function, frame.is_builtin);
    if (call->operand_count - used < function->parameters.count)
        eval_fail(e, "it calls a function through a pointer of another type");
    if (call->kind == EXPR_CONSTRUCT && call->as.call.zeroes_first)
        eval_zero(e, into, call->type, 1);

    /* The parameters and the arguments' temporaries last as long as the caller's full-expression. */
    frame.first_local = e->locals.count;
    pass_arguments(e, function, call, used);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        e->locals.items[frame.first_local + i]->entity = function->parameters.items[i];
    run_body(e, &frame, body);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        e->locals.items[frame.first_local + i]->entity = NULL;

    e->loc = call->loc;
    if (!frame.has_result && function->type->target->kind != TYPE_VOID && call->kind != EXPR_CONSTRUCT)
        eval_fail(e, "'%s' ends without returning a value", decl_text(e->unit->arena, &function->decl));
    return frame.result;
}
