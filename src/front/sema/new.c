/* new and delete, as calls of the allocation functions around construction and destruction. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/layout.h"
#include "front/sema/overload.h"
#include "front/sema/stmt.h"
#include "front/sema/template.h"

static Call allocator_call(Sema *s, Operator op, const Type *type, SourceLoc loc)
{
    const Name *name = operator_name(s, op);
    Call call = {.loc = loc};
    if (type->class && type->class->scope && !s->context.uses_global_allocator)
        call_add(s, &call, lookup_qualified(s, type->class->scope, name, LOOKUP_ANY));
    if (!call.found.count)
        call_add(s, &call, lookup_qualified(s, s->global->scope, name, LOOKUP_ANY));
    if (!call.found.count)
        sema_fail(s, loc, "'%s' is not available in device code", name->text);
    return call;
}

static bool is_over_aligned(const Type *type)
{
    enum { MALLOC_ALIGNMENT = 16 };
    return layout_alignment(type) > MALLOC_ALIGNMENT;
}

static Type *alignment_type(Sema *s)
{
    const Decl *decl = lookup_standard(s, "align_val_t");
    return decl && decl->kind == DECL_ENUM ? ((const Enum *)decl)->type : NULL;
}

/* An operator delete that takes a pointer, then perhaps a size, then perhaps an alignment. */
typedef struct {
    Binding *binding;
    bool is_sized, is_aligned;
} Deallocator;

/* [expr.delete]/10. Of the global ones, the sized is chosen only if the program has replaced it. */
static Deallocator choose_deallocator(Sema *s, Operator op, const Type *type, SourceLoc loc)
{
    Found found = allocator_call(s, op, type, loc).found;
    Deallocator best = {0};
    int best_score = -1;
    for (uint32_t i = 0; i < found.count; i++) {
        const Function *function = (const Function *)found.items[i]->decl;
        if (function->decl.kind != DECL_FUNCTION)
            continue;
        TypeVec parameters = function->type->parameters;
        Deallocator next = {found.items[i], parameters.count > 1 && parameters.items[1]->kind == TYPE_ULONG,
                            parameters.count > 1 && VEC_LAST(&parameters) == alignment_type(s)};
        bool is_replaced = !decl_class(&function->decl) && !function->source->is_in_library;
        bool prefers_size = is_replaced && op == OPERATOR_DELETE;
        int score = 4 * (next.is_aligned == is_over_aligned(type)) + (next.is_sized ? 2 * prefers_size : 1);
        if (parameters.count == 1u + next.is_sized + next.is_aligned && score > best_score) {
            best = next;
            best_score = score;
        }
    }
    if (!best.binding)
        sema_fail(s, loc, "'%s' has no usual '%s'", TYPE_TEXT(s, type), operator_name(s, op)->text);
    return best;
}

static Expr *size_literal(Sema *s, uint64_t value, SourceLoc loc)
{
    return node_integer(s, basic_type(s, TYPE_ULONG), value, loc);
}

static Expr *cast_to_pointer(Sema *s, Type *target, Expr *pointer)
{
    return node_cast(s, CAST_REINTERPRET, type_pointer(s->types, target), pointer);
}

static Expr *move_by_bytes(Sema *s, Operator op, Expr *pointer, uint64_t bytes)
{
    Expr *raw = cast_to_pointer(s, basic_type(s, TYPE_CHAR), pointer);
    return expr_binary(s, op, raw, size_literal(s, bytes, pointer->loc), pointer->loc);
}

/* An array keeps its length just before its first element, if deleting it will need that. */
static uint64_t cookie_size(Sema *s, Type *element, SourceLoc loc)
{
    const Class *class = type_element(element)->class;
    const Name *name = operator_name(s, OPERATOR_DELETE_ARRAY);
    bool has_own_delete = class && class->scope && lookup_qualified(s, class->scope, name, LOOKUP_ANY).count;
    if (!destructor_for(s, element, loc) &&
        !(has_own_delete && choose_deallocator(s, OPERATOR_DELETE_ARRAY, class->type, loc).is_sized))
        return 0;
    return MAX(sizeof(uint64_t), layout_alignment(element));
}

static Expr *cookie_of(Sema *s, Expr *array)
{
    return node_deref(
        s, cast_to_pointer(s, basic_type(s, TYPE_ULONG), move_by_bytes(s, OPERATOR_MINUS, array, sizeof(uint64_t))));
}

static void emit_expression(Sema *s, Expr *expr, StmtVec *out)
{
    PUSH(s, out, stmt_with(s, STMT_EXPRESSION, expr));
}

static Expr *initialization(Sema *s, Expr *place, Expr *value)
{
    return node_binary(s, EXPR_INITIALIZE, basic_type(s, TYPE_VOID), place, value);
}

/* Adds `if (pointer) {}` and returns the inner block's statements. */
static StmtVec *emit_unless_null(Sema *s, Expr *pointer, StmtVec *out)
{
    Stmt *test = stmt_with(s, STMT_IF, to_bool(s, pointer));
    test->body = stmt_new(s, STMT_BLOCK, pointer->loc);
    PUSH(s, out, test);
    return &test->body->statements;
}

static Expr *block_value(Sema *s, Stmt *block, Expr *result)
{
    Expr *expr = result ? node_unary(s, EXPR_STATEMENT, result->type, result)
                        : node_leaf(s, EXPR_STATEMENT, basic_type(s, TYPE_VOID), block->loc);
    expr->as.statement = block;
    return expr;
}

/* [expr.new]/14: an alignment is offered first, if the type needs one. */
static Expr *allocate(Sema *s, Operator op, Type *type, Expr *size, ExprVec placement)
{
    Call plain = allocator_call(s, op, type_element(type), size->loc), aligned = plain;
    bool is_aligned = is_over_aligned(type) && alignment_type(s);
    plain.arguments = expr_list(s, 1, size, NULL, NULL);
    if (is_aligned)
        aligned.arguments =
            expr_list(s, 2, size, node_integer(s, alignment_type(s), layout_alignment(type), size->loc), NULL);
    for (uint32_t i = 0; i < placement.count; i++) {
        PUSH(s, &plain.arguments, placement.items[i]);
        PUSH(s, &aligned.arguments, placement.items[i]);
    }
    Candidate chosen;
    Call *call = is_aligned && call_resolve(s, &aligned, &chosen) != RESOLVED_NONE ? &aligned : &plain;
    chosen = call_require(s, call, operator_name(s, op)->text);
    return cast_to_pointer(s, type, build_call(s, call, &chosen));
}

static Expr *deallocate(Sema *s, Operator op, Type *type, Expr *pointer, Expr *size)
{
    Deallocator chosen = choose_deallocator(s, op, type_element(type), pointer->loc);
    ExprVec arguments = expr_list(s, 1, cast_to_pointer(s, basic_type(s, TYPE_VOID), pointer), NULL, NULL);
    if (chosen.is_sized)
        PUSH(s, &arguments, size);
    if (chosen.is_aligned)
        PUSH(s, &arguments, node_integer(s, alignment_type(s), layout_alignment(type), pointer->loc));
    check_access(s, chosen.binding, pointer->loc);
    return build_direct_call(s, (Function *)chosen.binding->decl, NULL, arguments, pointer->loc);
}

static bool is_placed_in_buffer(ExprVec placement)
{
    return placement.count == 1 &&
           (placement.items[0]->type->kind == TYPE_POINTER || placement.items[0]->type->kind == TYPE_ARRAY);
}

static Expr *new_object(Sema *s, Type *type, ExprVec placement, Initializer initializer, SourceLoc loc)
{
    Expr *memory = allocate(s, OPERATOR_NEW, type, size_literal(s, layout_size(type), loc), placement);
    Expr *pointer = node_bound(s, memory);
    Expr *made =
        node_comma(s, initialization(s, node_deref(s, pointer), initialize(s, type, initializer, loc)), pointer);
    if (!is_placed_in_buffer(placement))
        made = expr_conditional(s, pointer, made, pointer, loc);
    return node_bind(s, memory, made);
}

static void emit_elements(Sema *s, Expr *array, Expr *length, Initializer initializer, StmtVec *out)
{
    Type *type = array->type->target;
    SourceLoc loc = array->loc;
    if (initializer.style == INIT_PARENTHESES && initializer.arguments.count)
        sema_fail(s, loc, "an array is initialised with a braced list");
    uint64_t given = 0;
    if (initializer.style == INIT_BRACES && initializer.arguments.items[0]->operand_count) {
        Expr *first = initialize(s, type_unbounded_array(s->types, type), initializer, loc);
        emit_expression(
            s, initialization(s, node_deref(s, cast_to_pointer(s, first->type, to_prvalue(s, array))), first), out);
        given = first->type->length;
    }
    Expr *value = initializer.style == INIT_DEFAULT ? default_initialize(s, type, loc) : value_initialize(s, type, loc);
    if (value->kind == EXPR_UNINITIALIZED)
        return;
    Expr *index, *skipped = size_literal(s, given, loc);
    Stmt *loop = emit_index_loop(s, expr_binary(s, OPERATOR_MINUS, length, skipped, loc), &index, out);
    Expr *element = expr_binary(s, OPERATOR_SUBSCRIPT, array, expr_binary(s, OPERATOR_PLUS, index, skipped, loc), loc);
    emit_expression(s, initialization(s, element, value), &loop->body->statements);
}

static Expr *new_array(Sema *s, Type *type, Expr *count, ExprVec placement, Initializer initializer, SourceLoc loc)
{
    Stmt *block = stmt_new(s, STMT_BLOCK, loc);
    uint64_t cookie = is_placed_in_buffer(placement) ? 0 : cookie_size(s, type, loc);
    Expr *length =
        node_variable(s, emit_hidden(s, basic_type(s, TYPE_ULONG), to_integral(s, count), &block->statements), loc);
    Expr *size = expr_binary(s, OPERATOR_STAR, length, size_literal(s, layout_size(type), loc), loc);
    size = expr_binary(s, OPERATOR_PLUS, size, size_literal(s, cookie, loc), loc);
    Expr *memory = allocate(s, OPERATOR_NEW_ARRAY, type, size, placement);
    Expr *array = node_variable(s, emit_hidden(s, memory->type, memory, &block->statements), loc);

    StmtVec *inner = emit_unless_null(s, array, &block->statements);
    if (cookie) {
        Expr *first = cast_to_pointer(s, type, move_by_bytes(s, OPERATOR_PLUS, to_prvalue(s, array), cookie));
        emit_expression(s, expr_binary(s, OPERATOR_ASSIGN, array, first, loc), inner);
        emit_expression(s, expr_binary(s, OPERATOR_ASSIGN, cookie_of(s, to_prvalue(s, array)), length, loc), inner);
    }
    emit_elements(s, array, length, initializer, inner);
    return block_value(s, block, to_prvalue(s, array));
}

static Expr *dependent_allocation(Sema *s, Operator op, Type *type, ExprVec operands, SourceLoc loc)
{
    return node_dependent(s, (Dependent){.form = DEPENDENT_OTHER, .type = type, .name = operator_name(s, op)}, op,
                          operands, loc);
}

Expr *expr_new(Sema *s, Type *type, Expr *count, ExprVec placement, Initializer initializer, SourceLoc loc)
{
    if (type->is_dependent || (count && count->is_dependent) || any_is_dependent(placement) ||
        any_is_dependent(initializer.arguments))
        return dependent_allocation(s, OPERATOR_NEW, type, initializer.arguments, loc);
    if (type_has_placeholder(type))
        type = deduce_placeholder(s, type, initializer, loc);
    if (!count && type->kind == TYPE_ARRAY) {
        const Type *whole = type->is_unbounded ? initialize(s, type, initializer, loc)->type : type;
        count = size_literal(s, whole->length, loc);
        type = type->target;
    }
    if (type_is_reference(type))
        sema_fail(s, loc, "a reference cannot be allocated");
    require_concrete(s, type, loc);
    if (initializer.style == INIT_DEFAULT && type->qualifiers & QUALIFIER_CONST && !is_initialized_by_default(type))
        sema_fail(s, loc, "an object of type '%s' must be given a value", TYPE_TEXT(s, type));
    return count ? new_array(s, type, count, placement, initializer, loc)
                 : new_object(s, type, placement, initializer, loc);
}

static Expr *destruction(Sema *s, Expr *object, Function *destructor)
{
    Expr *destroy = node_unary(s, EXPR_DESTROY, basic_type(s, TYPE_VOID), object);
    destroy->as.function = destructor;
    return destroy;
}

static Expr *vtable_entry(Sema *s, Expr *pointer, int index, Type *type)
{
    Expr *table = node_deref(s, cast_to_pointer(s, type_pointer(s->types, type), pointer));
    return expr_binary(s, OPERATOR_SUBSCRIPT, table,
                       node_integer(s, basic_type(s, TYPE_INT), (uint64_t)index, pointer->loc), pointer->loc);
}

static Expr *saved(Sema *s, Expr *value, StmtVec *out)
{
    return to_prvalue(s, node_variable(s, emit_hidden(s, value->type->unqualified, value, out), value->loc));
}

void declare_deallocator(Sema *s, Class *class, SourceLoc loc)
{
    if (class->deallocator || class->is_abstract || !class_destructor(s, class, loc)->is_virtual ||
        !scope_find(s->global->scope, operator_name(s, OPERATOR_DELETE)))
        return;
    s->context.uses_global_allocator = false;
    Deallocator chosen = choose_deallocator(s, OPERATOR_DELETE, class->type, loc);
    const Function *release = (const Function *)chosen.binding->decl;
    if (!(release->targets & TARGET_DEVICE) || !(decl_class(&release->decl) || chosen.is_sized || chosen.is_aligned))
        return;
    Type *type = type_intern(s->types, (Type){.kind = TYPE_FUNCTION, .target = basic_type(s, TYPE_VOID)});
    class->deallocator = function_implicit(s, class, names_get(s->names, "__deallocate"), FUNCTION_ORDINARY, type);
    class->deallocator->is_defaulted = true;
}

void emit_deallocator(Sema *s, Expr *object, StmtVec *out)
{
    Expr *size = size_literal(s, layout_size(object->type), object->loc);
    emit_expression(s, deallocate(s, OPERATOR_DELETE, object->type, node_address(s, object), size), out);
}

/* The table says where the whole object starts, and how its memory is released, if not by the plain operator. */
static void emit_virtual_deletion(Sema *s, Expr *pointer, Function *destructor, StmtVec *out)
{
    SourceLoc loc = pointer->loc;
    Type *nothing = basic_type(s, TYPE_VOID), shape = {.kind = TYPE_FUNCTION, .target = nothing};
    PUSH(s, &shape.parameters, type_pointer(s->types, nothing));
    Expr *offset = vtable_entry(s, pointer, VTABLE_OFFSET_TO_WHOLE, basic_type(s, TYPE_LONG));
    Expr *whole = expr_binary(s, OPERATOR_PLUS, cast_to_pointer(s, basic_type(s, TYPE_CHAR), pointer), offset, loc);
    whole = saved(s, whole, out);
    Type *release_type = type_pointer(s->types, type_intern(s->types, shape));
    Expr *release = saved(s, vtable_entry(s, pointer, VTABLE_DEALLOCATOR, release_type), out);

    Expr *call = build_direct_call(s, destructor, node_deref(s, pointer), (ExprVec){0}, loc);
    call->as.call.is_virtual = true;
    emit_expression(s, call, out);
    Expr *plain =
        deallocate(s, OPERATOR_DELETE, nothing, whole, size_literal(s, layout_size(pointer->type->target), loc));
    if (!s->context.uses_global_allocator)
        plain =
            expr_conditional(s, release, expr_call(s, release, expr_list(s, 1, whole, NULL, NULL), loc), plain, loc);
    emit_expression(s, plain, out);
}

static void emit_array_destruction(Sema *s, Expr *array, Expr *length, Function *destructor, StmtVec *out)
{
    SourceLoc loc = array->loc;
    Expr *index;
    Stmt *loop = emit_index_loop(s, length, &index, out);
    Expr *last = expr_binary(s, OPERATOR_MINUS, length, size_literal(s, 1, loc), loc);
    Expr *element = expr_binary(s, OPERATOR_SUBSCRIPT, array, expr_binary(s, OPERATOR_MINUS, last, index, loc), loc);
    emit_expression(s, destruction(s, element, destructor), &loop->body->statements);
}

static bool is_object_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER && type->target->kind != TYPE_FUNCTION;
}

Expr *expr_delete(Sema *s, Expr *pointer, bool is_array, SourceLoc loc)
{
    Operator op = is_array ? OPERATOR_DELETE_ARRAY : OPERATOR_DELETE;
    if (pointer->is_dependent)
        return dependent_allocation(s, op, NULL, expr_list(s, 1, pointer, NULL, NULL), loc);
    pointer = to_prvalue(s, to_offered(s, pointer, is_object_pointer));
    if (!is_object_pointer(pointer->type))
        sema_fail(s, loc, "'delete' needs a pointer to an object, not '%s'", TYPE_TEXT(s, pointer->type));
    /* An object of an incomplete class is freed, and not destroyed. */
    Type *type = pointer->type->target;
    if (type->class && type->class->decl.name && !class_is_complete(s, type->class, loc) &&
        !map_get(&s->set_aside, type->class->decl.name->id))
        type = basic_type(s, TYPE_VOID);
    Stmt *block = stmt_new(s, STMT_BLOCK, loc);
    pointer = saved(s, pointer, &block->statements);
    StmtVec *inner = emit_unless_null(s, pointer, &block->statements);

    Function *destructor = destructor_for(s, type, loc);
    if (destructor && destructor->is_virtual && !is_array) {
        emit_virtual_deletion(s, pointer, destructor, inner);
        return block_value(s, block, NULL);
    }
    Expr *size = size_literal(s, layout_size(type), loc);
    uint64_t cookie = is_array ? cookie_size(s, type, loc) : 0;
    if (cookie) {
        Expr *length = node_variable(s, emit_hidden(s, size->type, cookie_of(s, pointer), inner), loc);
        if (destructor)
            emit_array_destruction(s, pointer, length, destructor, inner);
        size = expr_binary(s, OPERATOR_STAR, length, size, loc);
        size = expr_binary(s, OPERATOR_PLUS, size, size_literal(s, cookie, loc), loc);
        pointer = move_by_bytes(s, OPERATOR_MINUS, pointer, cookie);
    } else if (destructor) {
        emit_expression(s, destruction(s, node_deref(s, pointer), destructor), inner);
    }
    emit_expression(s, deallocate(s, op, type, pointer, size), inner);
    return block_value(s, block, NULL);
}
