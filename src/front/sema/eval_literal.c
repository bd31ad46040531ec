/* Turns what the evaluator has computed back into a tree, of a form that is the same for equal values. */
#include "front/sema/eval.h"

static Expr *new_literal(Evaluator *e, ExprKind kind, Type *type)
{
    Expr *literal = ARENA_NEW(e->unit->arena, Expr);
    *literal = (Expr){.kind = kind, .type = type, .loc = e->loc};
    return literal;
}

void eval_require_lasting(Evaluator *e, const ConstObject *target)
{
    const Variable *variable = target->kind == OBJECT_VARIABLE ? target->entity : NULL;
    if (variable && variable->storage == STORAGE_AUTOMATIC)
        eval_fail(e, "it holds the address of the local variable '%s'", decl_text(e->unit->arena, &variable->decl));
    if (target->is_allocated)
        eval_fail(e, "it holds the address of what 'new' made");
    if (!target->is_lasting)
        eval_fail(e, "it holds the address of a temporary");
}

static Expr *address_literal(Evaluator *e, Type *type, ConstValue value)
{
    if (!value.object)
        eval_fail(e, "it is an integer cast to a pointer");
    eval_require_lasting(e, value.object);
    bool is_function = value.object->kind == OBJECT_FUNCTION;
    if (value.bits || (!is_function && value.object->kind != OBJECT_VARIABLE))
        eval_fail(e, "it is not the address of a whole variable or function");

    Expr *address = new_literal(e, EXPR_ADDRESS, type), *named;
    if (is_function) {
        named = new_literal(e, EXPR_FUNCTION, type->target);
        named->as.function = (Function *)value.object->entity;
    } else {
        Variable *variable = (Variable *)value.object->entity;
        named = new_literal(e, EXPR_VARIABLE, variable->type);
        named->as.variable = variable;
    }
    named->category = LVALUE;
    address->operands = arena_copy(e->unit->arena, &named, sizeof(Expr *));
    address->operand_count = 1;
    return address;
}

static Expr *member_literal(Evaluator *e, Type *type, ConstValue value)
{
    Decl *member = (Decl *)value.object->entity;
    if (decl_class(member) != type->owner->class)
        eval_give_up(e, "it points to a member of another class");
    Expr *literal = new_literal(e, EXPR_MEMBER_POINTER, type);
    literal->as.member = member;
    return literal;
}

Expr *eval_scalar_literal(Evaluator *e, Type *type, ConstValue value)
{
    if (type_is_arithmetic(type_underlying(type))) {
        Expr *literal = new_literal(e, type_is_floating(type) ? EXPR_FLOAT : EXPR_INTEGER, type);
        literal->as.bits = eval_bits(type, value);
        return literal;
    }
    if (!eval_truth(type, value))
        return new_literal(e, EXPR_ZERO, type);
    return type->kind == TYPE_POINTER ? address_literal(e, type, value) : member_literal(e, type, value);
}

static Expr *with_operands(Expr *literal, ExprVec operands)
{
    literal->operands = operands.items;
    literal->operand_count = operands.count;
    return literal;
}

static Expr *array_literal(Evaluator *e, ConstValue address, Type *type)
{
    ExprVec elements = {0};
    for (uint64_t i = 0; i < type->length; i++) {
        Expr *element =
            eval_literal_at(e, eval_place_at(eval_offset(address, i * layout_size(type->target))), type->target);
        VEC_PUSH(e->unit->arena, &elements, element);
    }
    return with_operands(new_literal(e, EXPR_AGGREGATE, type), elements);
}

static Expr *class_literal(Evaluator *e, ConstValue address, const Class *class)
{
    Expr *whole = new_literal(e, EXPR_AGGREGATE, class->type);
    ExprVec parts = {0};
    for (uint32_t i = 0; i < class->bases.count; i++) {
        ConstPlace place = eval_place_at(eval_offset(address, layout_base_offset(class, i)));
        Expr *base = eval_literal_at(e, place, class->bases.items[i].class->type);
        VEC_PUSH(e->unit->arena, &parts, base);
    }
    for (uint32_t i = 0; i < class->fields.count; i++) {
        Field *field = class->fields.items[i];
        if (class->is_union && (whole->as.field || eval_enter_member(address, field).as.inactive))
            continue;
        bool is_padding = field->is_bit_field && !field->decl.name;
        Expr *value = is_padding ? NULL : eval_literal_at(e, eval_field_place(address, field), field->type);
        VEC_PUSH(e->unit->arena, &parts, value);
        whole->as.field = class->is_union ? field : NULL;
    }
    return with_operands(whole, parts);
}

Expr *eval_literal_at(Evaluator *e, ConstPlace place, Type *type)
{
    eval_step(e, 0);
    type = type->unqualified;
    if (type_is_reference(type))
        return address_literal(e, type_pointer(&e->unit->types, type->target), eval_load(e, place, type))->operands[0];
    if (type->class)
        return class_literal(e, place.address, type->class);
    return eval_is_compound(type) ? array_literal(e, place.address, type)
                                  : eval_scalar_literal(e, type, eval_load(e, place, type));
}
