/* Evaluates expressions in three ways: for a value, for a place, and into an object. */
#include "front/sema/eval.h"

static ConstPlace eval_place(Evaluator *e, const Expr *expr);
static void eval_into(Evaluator *e, ConstValue address, const Expr *expr);

static const ConstValue NO_VALUE = {0};

static ConstPlace either(Evaluator *e, const Expr *expr)
{
    return expr->category == PRVALUE ? eval_place_at(eval_value(e, expr)) : eval_place(e, expr);
}

ConstValue eval_operand(Evaluator *e, const Expr *expr)
{
    return either(e, expr).address;
}

/* Runs what comes before the result of a comma, conditional, bind or block, and returns the operand that gives it. */
static const Expr *run_to_result(Evaluator *e, const Expr *expr, ConstBinding *binding)
{
    if (expr->kind == EXPR_STATEMENT) {
        eval_statements(e, expr->as.statement);
        return expr->operand_count ? expr->operands[0] : NULL;
    }
    const Expr *first = expr->operands[0];
    if (expr->kind == EXPR_CONDITIONAL)
        return expr->operands[eval_value(e, first).bits ? 1 : 2];
    if (expr->kind == EXPR_COMMA) {
        eval_discard(e, first);
    } else {
        *binding = (ConstBinding){first, either(e, first), e->bindings};
        e->bindings = binding;
    }
    return expr->operands[1];
}

static ConstPlace forward(Evaluator *e, const Expr *expr, const ConstValue *into)
{
    const ConstBinding *outer = e->bindings;
    ConstBinding binding;
    ConstPlace result = {NO_VALUE, NULL};
    uint32_t cleanups = e->cleanups.count;
    const Expr *last = run_to_result(e, expr, &binding);
    if (last && into)
        eval_into(e, *into, last);
    else if (last && expr->type->kind == TYPE_VOID)
        eval_discard(e, last);
    else if (last)
        result = either(e, last);
    if (expr->kind == EXPR_STATEMENT)
        eval_end_block(e, cleanups);
    e->bindings = outer;
    return result;
}

static ConstPlace bound_result(Evaluator *e, const Expr *expr)
{
    for (const ConstBinding *binding = e->bindings; binding; binding = binding->outer)
        if (binding->expr == expr->as.bound)
            return binding->result;
    eval_fail(e, "it needs a value from the expression around it");
}

static NO_RETURN void fail_unsupported(Evaluator *e, const Expr *expr)
{
    if (expr->is_dependent)
        eval_fail(e, "it depends on a template parameter");
    eval_fail(e, "it has no value");
}

/* Places. */

static ConstPlace through_reference(Evaluator *e, ConstPlace place, const Type *type)
{
    return type_is_reference(type) ? eval_place_at(eval_load(e, place, type)) : place;
}

static ConstPlace variable_place(Evaluator *e, Variable *variable)
{
    ConstObject *object = NULL;
    for (uint32_t i = e->locals.count; !object && i > e->frame.first_local; i--)
        if (e->locals.items[i - 1]->entity == variable)
            object = e->locals.items[i - 1];
    object = object ? object : eval_static_object(e->unit, variable);
    return through_reference(e, eval_place_at((ConstValue){.object = object}), variable->type);
}

static ConstPlace member_place(Evaluator *e, const Expr *expr)
{
    ConstValue whole = eval_place(e, expr->operands[0]).address;
    if (expr->as.field->is_mutable && whole.object && whole.object->owner != e)
        eval_fail(e, "it uses the mutable member '%s'", decl_text(e->unit->arena, &expr->as.field->decl));
    if (!whole.object)
        eval_frown(e, "it takes a member of no object");
    return eval_field_place(eval_enter_member(whole, expr->as.field), expr->as.field);
}

static ConstValue new_temporary(Evaluator *e, const Expr *value, bool is_lasting)
{
    ConstValue address = {.object = is_lasting ? eval_lasting_temporary(e, value->type)
                                               : eval_new_local(e, value->type, NULL)};
    eval_into(e, address, value);
    return address;
}

static ConstPlace temporary_place(Evaluator *e, const Expr *expr)
{
    bool is_lasting = expr->as.temporary.is_extended && e->root && !e->frame.function;
    if (expr->as.temporary.destructor && is_lasting && !e->unit->is_cxx20)
        eval_fail(e, "it makes a '%s', which has a destructor", type_text(e->unit->arena, expr->type));
    ConstValue address = new_temporary(e, expr->operands[0], is_lasting);
    if (!is_lasting)
        eval_destroy_later(e, address, expr);
    return eval_place_at(address);
}

static bool holds_values(const Type *type)
{
    const Class *class = type_element((Type *)type)->class;
    bool holds = !class;
    for (uint32_t i = 0; !holds && i < class->bases.count; i++)
        holds = holds_values(class->bases.items[i].class->type);
    for (uint32_t i = 0; !holds && i < class->fields.count; i++)
        holds = holds_values(class->fields.items[i]->type);
    return holds;
}

/* Copying a class of nothing but empty classes reads nothing, so its source need not be constant. */
static uint64_t copied_size(const Type *type)
{
    return holds_values(type) ? layout_data_size(type) : 0;
}

static ConstPlace assign(Evaluator *e, const Expr *expr)
{
    const Expr *source = expr->operands[1];
    bool is_compound = eval_is_compound(source->type);
    ConstValue value = is_compound ? new_temporary(e, source, false) : eval_value(e, source);
    ConstPlace place = eval_place(e, expr->operands[0]);
    e->loc = expr->loc;
    if (e->unit->is_cxx20)
        eval_change_member(e, &place.address);
    if (is_compound)
        eval_copy(e, place.address, value, copied_size(source->type));
    else
        eval_store(e, place, source->type, value);
    return place;
}

static void enter(Evaluator *e, const Expr *expr)
{
    eval_step(e, expr->loc);
    if (++e->nesting > CONSTEVAL_NESTING_LIMIT)
        eval_give_up(e, "its expressions nest deeper than the limit of %d", CONSTEVAL_NESTING_LIMIT);
}

static uint64_t cast_offset(Evaluator *e, const Expr *cast)
{
    if (layout_is_virtual_cast(cast))
        eval_fail(e, "it needs the place of a virtual base");
    return (uint64_t)layout_cast_offset(cast);
}

static ConstPlace place_by_kind(Evaluator *e, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_STRING: return eval_place_at((ConstValue){.object = eval_entity(e, OBJECT_STRING, expr)});
    case EXPR_FUNCTION:
        return eval_place_at((ConstValue){.object = eval_entity(e, OBJECT_FUNCTION, expr->as.function)});
    case EXPR_VARIABLE: return variable_place(e, expr->as.variable);
    case EXPR_FIELD: return through_reference(e, member_place(e, expr), expr->as.field->type);
    case EXPR_DEREF: return eval_place_at(eval_value(e, expr->operands[0]));
    case EXPR_TEMPORARY: return temporary_place(e, expr);
    case EXPR_ASSIGN: return assign(e, expr);
    case EXPR_BOUND: return bound_result(e, expr);
    case EXPR_CONDITIONAL:
    case EXPR_STATEMENT:
    case EXPR_COMMA:
    case EXPR_BIND: return forward(e, expr, NULL);
    case EXPR_CALL:
    case EXPR_CALL_INDIRECT:
    case EXPR_CALL_MEMBER: return eval_place_at(eval_call(e, expr, NO_VALUE));
    case EXPR_MEMBER_AT: {
        ConstValue whole = eval_place(e, expr->operands[0]).address, member = eval_value(e, expr->operands[1]);
        if (!member.object)
            eval_fail(e, "it goes through a null pointer to a member");
        return eval_place_at(eval_offset(whole, member.bits));
    }
    case EXPR_CAST: {
        ConstPlace place = eval_place(e, expr->operands[0]);
        if (expr->as.cast.kind == CAST_REINTERPRET)
            eval_frown(e, "it has a reinterpret_cast");
        if (expr->as.cast.kind == CAST_TO_BASE || expr->as.cast.kind == CAST_TO_DERIVED)
            place.address.bits += cast_offset(e, expr);
        return place;
    }
    default: fail_unsupported(e, expr);
    }
}

static ConstPlace eval_place(Evaluator *e, const Expr *expr)
{
    enter(e, expr);
    ConstPlace place = place_by_kind(e, expr);
    e->nesting--;
    return place;
}

/* Values. */

static ConstValue cast_value(Evaluator *e, const Expr *expr)
{
    const Expr *operand = expr->operands[0];
    if (expr->as.cast.kind == CAST_TO_VOID) {
        eval_discard(e, operand);
        return NO_VALUE;
    }
    ConstValue value = eval_operand(e, operand);
    e->loc = expr->loc;
    bool is_raw_memory = eval_is_allocator(e, operand) ||
                         (expr->type->kind == TYPE_POINTER && value.object && value.object->is_allocated);
    switch (expr->as.cast.kind) {
    case CAST_ARITHMETIC: return eval_convert(e, expr->type, operand->type, value);
    case CAST_TO_BOOL: return (ConstValue){.bits = eval_truth(operand->type, value)};
    case CAST_TO_BASE:
    case CAST_TO_DERIVED: return value.object ? eval_offset(value, cast_offset(e, expr)) : value;
    case CAST_NOOP:
        if (operand->type->kind == TYPE_POINTER && operand->type->target->kind == TYPE_VOID &&
            expr->type->target->kind != TYPE_VOID && value.object && !is_raw_memory)
            eval_frown(e, "it casts from 'void *'");
        return value;
    case CAST_REINTERPRET:
        if (!is_raw_memory)
            eval_frown(e, "it has a reinterpret_cast");
        if (type_is_integer(expr->type) && value.object)
            eval_fail(e, "it casts an address to an integer");
        return type_is_integer(expr->type) ? eval_integer(expr->type, value.bits)
                                           : (ConstValue){.bits = value.bits, .object = value.object};
    default: return value;
    }
}

static ConstValue two_operands(Evaluator *e, const Expr *expr)
{
    ConstValue a = eval_value(e, expr->operands[0]), b = eval_value(e, expr->operands[1]);
    e->loc = expr->loc;
    if (expr->kind == EXPR_BINARY)
        return eval_binary(e, expr, a, b);
    if (expr->kind == EXPR_COMPARE)
        return (ConstValue){.bits = eval_compare(e, expr, a, b)};
    if (!eval_same_object(a.object, b.object))
        eval_fail(e, "it subtracts pointers into different objects");
    int64_t size = (int64_t)MAX(layout_size(expr->operands[0]->type->target), 1);
    return eval_integer(expr->type, (uint64_t)((int64_t)(a.bits - b.bits) / size));
}

static ConstValue member_pointer(Evaluator *e, const Decl *member)
{
    if (!decl_class(member)->layout)
        eval_give_up(e, "it points to a member of a class that is not complete yet");
    uint64_t offset = member->kind == DECL_FIELD ? layout_field_offset((const Field *)member) : 0;
    return (ConstValue){.bits = offset, .object = eval_entity(e, OBJECT_MEMBER, member)};
}

/* A constructor initialises the members of anonymous unions one by one, so each union on the way comes to hold one. */
static ConstPlace initialized_place(Evaluator *e, const Expr *target)
{
    if (target->kind != EXPR_FIELD)
        return eval_place(e, target);
    ConstValue whole = initialized_place(e, target->operands[0]).address;
    eval_activate(e, whole, target->as.field);
    return eval_field_place(whole, target->as.field);
}

static void initialize_member(Evaluator *e, const Expr *expr)
{
    const Expr *target = expr->operands[0];
    eval_initialize(e, initialized_place(e, target), target->kind == EXPR_FIELD ? target->as.field->type : target->type,
                    expr->operands[1]);
}

static ConstValue load(Evaluator *e, const Expr *place)
{
    ConstPlace from = eval_place(e, place);
    return place->type->kind == TYPE_NULLPTR ? NO_VALUE : eval_load(e, from, place->type);
}

static ConstValue value_by_kind(Evaluator *e, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_FLOAT:
        if (type_format(expr->type) == TYPE_QUAD)
            eval_give_up(e, "it has a literal of 128 bits");
        return eval_number(expr->type, expr->as.bits);
    case EXPR_INTEGER: return (ConstValue){.bits = expr->as.bits.low, .as.high = expr->as.bits.high};
    case EXPR_ZERO: return eval_null(expr->type);
    case EXPR_MEMBER_POINTER: return member_pointer(e, expr->as.member);
    case EXPR_ADDRESS: return eval_place(e, expr->operands[0]).address;
    case EXPR_LOAD: return load(e, expr->operands[0]);
    case EXPR_CAST: return cast_value(e, expr);
    case EXPR_UNARY: return eval_unary(e, expr, eval_value(e, expr->operands[0]));
    case EXPR_POINTER_ADD: return eval_pointer_add(e, expr);
    case EXPR_BINARY:
    case EXPR_COMPARE:
    case EXPR_POINTER_DIFF: return two_operands(e, expr);
    case EXPR_BOUND: return bound_result(e, expr).address;
    case EXPR_CONDITIONAL:
    case EXPR_STATEMENT:
    case EXPR_COMMA:
    case EXPR_BIND: return forward(e, expr, NULL).address;
    case EXPR_CALL:
    case EXPR_CALL_INDIRECT:
    case EXPR_CALL_MEMBER: return eval_call(e, expr, NO_VALUE);
    case EXPR_BUILTIN: return eval_builtin(e, expr);
    case EXPR_INITIALIZE: initialize_member(e, expr); return NO_VALUE;
    case EXPR_DESTROY: eval_destroy(e, expr); return NO_VALUE;
    case EXPR_ARRAY_INDEX: e->effects++; return (ConstValue){.bits = e->array_index};
    case EXPR_LOGICAL: {
        ConstValue first = eval_value(e, expr->operands[0]);
        return first.bits == (expr->op == OPERATOR_LOGICAL_OR) ? first : eval_value(e, expr->operands[1]);
    }
    case EXPR_THIS:
        if (!e->frame.has_self)
            eval_fail(e, "it uses 'this'");
        return e->frame.self;
    default: fail_unsupported(e, expr);
    }
}

ConstValue eval_value(Evaluator *e, const Expr *expr)
{
    enter(e, expr);
    ConstValue value = value_by_kind(e, expr);
    e->nesting--;
    return value;
}

void eval_discard(Evaluator *e, const Expr *expr)
{
    if (expr->category == PRVALUE && eval_is_compound(expr->type))
        new_temporary(e, expr, false);
    else
        either(e, expr);
}

/* Objects. */

static void initialize_array(Evaluator *e, ConstValue address, const Expr *expr)
{
    const Type *element = expr->type->target;
    const Expr *filler = expr->as.filler;
    uint64_t size = layout_size(element), length = expr->type->length, index = 0, outer_index = e->array_index;
    for (; index < expr->operand_count; index++)
        eval_into(e, eval_offset(address, index * size), expr->operands[index]);
    if (index < length && filler->kind == EXPR_ZERO) {
        eval_zero(e, eval_offset(address, index * size), element, length - index);
        return;
    }
    /* If one element takes no work, neither do the others. */
    for (uint64_t effects = ~e->effects; index < length && effects != e->effects; index++) {
        effects = e->effects;
        e->array_index = index;
        eval_into(e, eval_offset(address, index * size), filler);
    }
    e->array_index = outer_index;
}

static void initialize_field(Evaluator *e, ConstValue whole, const Field *field, const Expr *value)
{
    ConstFrame outer = e->frame;
    eval_activate(e, whole, field);
    if (value->kind == EXPR_DEFAULT_MEMBER) {
        e->frame.self = whole;
        e->frame.has_self = true;
        value = value->operands[0];
    }
    eval_initialize(e, eval_field_place(whole, field), field->type, value);
    e->frame = outer;
}

static void initialize_class(Evaluator *e, ConstValue address, const Expr *expr)
{
    const Class *class = expr->type->class;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (i < class->bases.count)
            eval_into(e, eval_offset(address, layout_base_offset(class, i)), expr->operands[i]);
        else if (expr->operands[i])
            initialize_field(e, address, class->is_union ? expr->as.field : class->fields.items[i - class->bases.count],
                             expr->operands[i]);
    }
}

static void eval_into(Evaluator *e, ConstValue address, const Expr *expr)
{
    if (!eval_is_compound(expr->type)) {
        eval_initialize(e, eval_place_at(address), expr->type, expr);
        return;
    }
    enter(e, expr);
    switch (expr->kind) {
    case EXPR_UNINITIALIZED: break;
    case EXPR_ZERO: eval_zero(e, address, expr->type, 1); break;
    case EXPR_CAST: eval_into(e, address, expr->operands[0]); break;
    case EXPR_STRING: eval_copy(e, address, eval_place(e, expr).address, layout_size(expr->type)); break;
    case EXPR_LOAD: eval_copy(e, address, eval_place(e, expr->operands[0]).address, copied_size(expr->type)); break;
    case EXPR_AGGREGATE: (expr->type->class ? initialize_class : initialize_array)(e, address, expr); break;
    case EXPR_CONDITIONAL:
    case EXPR_STATEMENT:
    case EXPR_COMMA:
    case EXPR_BIND: forward(e, expr, &address); break;
    case EXPR_CONSTRUCT:
    case EXPR_CALL:
    case EXPR_CALL_INDIRECT:
    case EXPR_CALL_MEMBER: eval_call(e, expr, address); break;
    case EXPR_BUILTIN: eval_builtin(e, expr); break;
    default: fail_unsupported(e, expr);
    }
    e->nesting--;
}

void eval_initialize(Evaluator *e, ConstPlace place, const Type *type, const Expr *expr)
{
    if (type_is_reference(type))
        eval_store(e, place, type, eval_place(e, expr).address);
    else if (eval_is_compound(expr->type))
        eval_into(e, place.address, expr);
    else if (expr->kind != EXPR_UNINITIALIZED)
        eval_store(e, place, type, eval_value(e, expr));
}
