/* The reasons for which a defaulted special member is deleted although its body would be right, [class.ctor]/5,
 * [class.copy] and [class.dtor]/5. Each is an error here, as any mistake in the body is. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"

static bool has_provided_default(const Class *class)
{
    for (uint32_t i = 0; i < class->specials.count; i++) {
        const Function *function = class->specials.items[i];
        if (function->special == SPECIAL_DEFAULT_CONSTRUCTOR && !function->source->is_defaulted_at_first)
            return true;
    }
    /* Then only a constructor template can serve. */
    return class->has_user_constructor && !(class->user_declared & SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR));
}

static bool has_initializer(const Class *class)
{
    for (uint32_t i = 0; i < class->fields.count; i++)
        if (class->fields.items[i]->default_source.scope)
            return true;
    return false;
}

bool is_initialized_by_default(Type *type)
{
    const Class *class = type_element(type)->class;
    if (!class || has_provided_default(class))
        return class != NULL;
    if (class->is_union)
        return !class->fields.count || has_initializer(class);
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (!is_initialized_by_default(class->bases.items[i].class->type))
            return false;
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const Field *field = class->fields.items[i];
        if (!field->default_source.scope && !field->is_mutable && !is_initialized_by_default(field->type))
            return false;
    }
    return true;
}

/* What the function would do to one member of a union, if it knew that to be the active one. NULL for nothing. */
static Expr *operation_on(Sema *s, const Function *function, Field *field)
{
    SourceLoc loc = field->decl.loc;
    Type *element = type_element(field->type);
    if (function->special == SPECIAL_DESTRUCTOR)
        return to_glvalue(s, node_placeholder(s, element, loc));
    if (function->special == SPECIAL_DEFAULT_CONSTRUCTOR || function->source->inherited)
        return has_initializer(decl_class(&field->decl)) ? NULL : default_initialize(s, element, loc);
    const Type *parameter = function->type->parameters.items[0];
    unsigned added = parameter->target ? parameter->target->qualifiers & ~(field->is_mutable * QUALIFIER_CONST) : 0;
    ReferenceKind kind = parameter->kind == TYPE_RVALUE_REFERENCE ? REFERENCE_RVALUE : REFERENCE_LVALUE;
    Expr *source = node_placeholder(s, type_reference(s->types, type_qualified(s->types, element, added), kind), loc);
    if (function->kind == FUNCTION_CONSTRUCTOR)
        return clone_object(s, element, source);
    Expr *place = node_placeholder(s, type_reference(s->types, element, REFERENCE_LVALUE), loc);
    return expr_binary(s, OPERATOR_ASSIGN, place, source, loc);
}

static void check_fields(Sema *s, const Function *function, const Class *class)
{
    bool is_default = function->special == SPECIAL_DEFAULT_CONSTRUCTOR || function->source->inherited;
    for (uint32_t i = 0; i < class->fields.count; i++) {
        Field *field = class->fields.items[i];
        const Class *inner = type_element(field->type)->class;
        SourceLoc loc = field->decl.loc;
        if (inner && inner->is_anonymous) {
            check_fields(s, function, inner);
            continue;
        }
        if (function->kind == FUNCTION_CONSTRUCTOR)
            destructor_for(s, field->type, loc);
        const Expr *operation = class->is_union ? operation_on(s, function, field) : NULL;
        if (operation && expr_runs_code(s, operation))
            sema_fail(s, loc, "'%s' would need code run for it, but a union does not know whether it is active",
                      DECL_TEXT(s, field));
        if (is_default && !class->is_union && field->type->qualifiers & QUALIFIER_CONST &&
            !field->default_source.scope && !is_initialized_by_default(field->type))
            sema_fail(s, loc, "'%s' is const, and would get no value", DECL_TEXT(s, field));
    }
}

void check_not_deleted(Sema *s, const Function *function)
{
    const Class *class = decl_class(&function->decl);
    for (uint32_t i = 0; function->kind == FUNCTION_CONSTRUCTOR && i < class->bases.count; i++)
        destructor_for(s, class->bases.items[i].class->type, function->decl.loc);
    check_fields(s, function, class);
}
