/* C++20's template arguments of class type, [temp.param]. Each distinct value is one constant variable, so two such
 * arguments are equal exactly when they name the same variable:
 *
 *     struct Shape { int rows, columns; };
 *     Tile<Shape{2, 3}> and Tile<Shape{1 + 1, 3}> both get the variable that holds {2, 3}
 */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/init.h"
#include "front/sema/template.h"

static bool is_structural(Type *type)
{
    const Class *class = type_element(type)->class;
    if (!class)
        return type->kind != TYPE_RVALUE_REFERENCE;
    bool holds = !class_is_dynamic(class);
    for (uint32_t i = 0; holds && i < class->bases.count; i++)
        holds = class->bases.items[i].access == ACCESS_PUBLIC && is_structural(class->bases.items[i].class->type);
    for (uint32_t i = 0; holds && i < class->fields.count; i++) {
        const Field *field = class->fields.items[i];
        holds = field->decl.access == ACCESS_PUBLIC && !field->is_mutable && is_structural(field->type);
    }
    return holds;
}

static uint64_t literal_hash(const Expr *literal)
{
    if (!literal)
        return 0;
    bool is_number = literal->kind == EXPR_INTEGER || literal->kind == EXPR_FLOAT;
    uint64_t hash = hash_mix(POINTER_KEY(literal->type), is_number ? literal->as.integer : 0);
    for (uint32_t i = 0; i < literal->operand_count; i++)
        hash = hash_mix(hash, literal_hash(literal->operands[i]));
    return hash;
}

static Variable *variable_holding(Sema *s, Expr *literal)
{
    void **slot = map_slot(s->arena, &s->argument_objects, literal_hash(literal));
    VariableVec *known = *slot = *slot ? *slot : NEW(s, VariableVec);
    for (uint32_t i = 0; i < known->count; i++)
        if (expr_equivalent(known->items[i]->initializer, literal))
            return known->items[i];
    Variable *variable = variable_hidden(s, type_qualified(s->types, literal->type, QUALIFIER_CONST), literal->loc);
    variable->decl.parent = &s->global->decl;
    variable->storage = STORAGE_HOST;
    variable->is_constexpr = variable->is_template_argument = true;
    variable->initializer = literal;
    variable->progress = PROGRESS_DONE;
    PUSH(s, known, variable);
    return variable;
}

Expr *class_argument(Sema *s, Type *type, Expr *value)
{
    type = type->unqualified;
    if (expr_is_class_argument(value) && value->type->unqualified == type)
        return value;
    require_complete(s, type, value->loc);
    if (!is_structural(type))
        sema_fail(s, value->loc, "a template argument cannot have type '%s', as not all its parts are public and fixed",
                  TYPE_TEXT(s, type));
    NotConstant why = {0};
    Expr *literal = consteval_structure(s->unit, copy_initialize(s, type, value), &why);
    if (!literal)
        fail_not_constant(s, value->loc, "a template argument must be a constant", &why);
    return node_variable(s, variable_holding(s, literal), value->loc);
}
