/* Statements with rules of their own: return, range-based for, and structured bindings. */
#include "front/sema/stmt.h"

#include "front/sema/class.h"
#include "front/sema/overload.h"
#include "front/sema/template.h"

#include <inttypes.h>

static Initializer copy_of(Sema *s, Expr *value)
{
    return (Initializer){INIT_COPY, expr_list(s, 1, value, NULL, NULL)};
}

Variable *emit_hidden(Sema *s, Type *declared, Expr *value, StmtVec *out)
{
    Variable *variable = variable_hidden(s, declared, value->loc);
    initialize_variable(s, variable, copy_of(s, value));
    emit_variable(s, variable, out);
    return variable;
}

Stmt *emit_index_loop(Sema *s, Expr *count, Expr **index, StmtVec *out)
{
    Type *type = basic_type(s, TYPE_ULONG);
    SourceLoc loc = count->loc;
    *index = node_variable(s, emit_hidden(s, type, node_integer(s, type, 0, loc), out), loc);
    Stmt *loop = stmt_with(s, STMT_LOOP, expr_binary(s, OPERATOR_LESS, *index, count, loc));
    loop->as.loop.step = expr_unary(s, OPERATOR_INCREMENT, *index, loc);
    loop->body = stmt_new(s, STMT_BLOCK, loc);
    PUSH(s, out, loop);
    return loop;
}

static Expr *range_bound(Sema *s, Expr *range, const char *name)
{
    SourceLoc loc = range->loc;
    bool has_members = range->type->class && expr_member_named(s, range, "begin") && expr_member_named(s, range, "end");
    if (has_members)
        return expr_call(s, expr_member_named(s, range, name), (ExprVec){0}, loc);
    ExprVec arguments = expr_list(s, 1, range, NULL, NULL);
    Found found = {0};
    lookup_by_arguments(s, names_get(s->names, name), arguments, &found);
    if (!found.count)
        sema_fail(s, loc, "'%s' is not a range: it has no '%s'", TYPE_TEXT(s, range->type), name);
    return expr_call(s, expr_function_named(s, names_get(s->names, name), false, loc), arguments, loc);
}

Range check_range(Sema *s, Expr *range, StmtVec *out)
{
    SourceLoc loc = range->loc;
    Type *any = basic_type(s, TYPE_AUTO);
    if (range->kind == EXPR_BRACED && range->operand_count) {
        Type *element = deduce_placeholder(s, any, copy_of(s, range->operands[0]), loc);
        range = copy_initialize(s, type_unbounded_array(s->types, type_qualified(s->types, element, QUALIFIER_CONST)),
                                range);
    }
    if (range->kind != EXPR_VARIABLE)
        range = node_variable(s, emit_hidden(s, type_reference(s->types, any, REFERENCE_RVALUE), range, out), loc);

    if (range->type->kind == TYPE_ARRAY) {
        require_complete(s, range->type, loc);
        Type *counter = basic_type(s, range->type->length <= INT32_MAX ? TYPE_INT : TYPE_LONG);
        Expr *index = node_variable(s, emit_hidden(s, counter, node_integer(s, counter, 0, loc), out), loc);
        Expr *condition = expr_binary(s, OPERATOR_LESS, index, node_integer(s, counter, range->type->length, loc), loc);
        return (Range){condition, expr_unary(s, OPERATOR_INCREMENT, index, loc),
                       expr_binary(s, OPERATOR_SUBSCRIPT, range, index, loc)};
    }
    Expr *begin = node_variable(s, emit_hidden(s, any, range_bound(s, range, "begin"), out), loc);
    Expr *end = node_variable(s, emit_hidden(s, any, range_bound(s, range, "end"), out), loc);
    Expr *condition = to_bool(s, expr_binary(s, OPERATOR_NOT_EQUAL, begin, end, loc));
    Expr *step = to_discarded(s, expr_unary(s, OPERATOR_INCREMENT, begin, loc));
    return (Range){condition, step, expr_unary(s, OPERATOR_STAR, begin, loc)};
}

static Decl *standard_member(Sema *s, const char *template_name, TemplateArgs arguments, const char *member,
                             SourceLoc loc)
{
    Decl *template = lookup_standard(s, template_name);
    if (!template || template->kind != DECL_TEMPLATE)
        return NULL;
    Class *class = specialize_type(s, (Template *)template, arguments, loc)->class;
    if (!class || !class_is_complete(s, class, loc))
        return NULL;
    Found found = lookup_qualified(s, class->scope, names_get(s->names, member), LOOKUP_ANY);
    return found.count ? found.items[0]->decl : NULL;
}

static void require_binding_count(Sema *s, const Type *type, uint64_t count, NameTokens names)
{
    if (count != names.count)
        sema_fail(s, names.items[0]->loc, "'%s' has %" PRIu64 " parts, not %u", TYPE_TEXT(s, type), count, names.count);
}

static void bind_tuple_element(Sema *s, Variable *whole, const Token *name, uint32_t index, StmtVec *out)
{
    SourceLoc loc = name->loc;
    Expr *object = node_variable(s, whole, loc);
    TemplateArgs arguments = {0};
    PUSH(s, &arguments,
         ((TemplateArg){.kind = ARG_VALUE, .value = node_integer(s, basic_type(s, TYPE_ULONG), index, loc)}));
    TemplateArgs index_only = arguments;
    PUSH(s, &arguments, type_argument(object->type));
    const Decl *element = standard_member(s, "tuple_element", arguments, "type", loc);
    if (!element || element->kind != DECL_ALIAS)
        sema_fail(s, loc, "std::tuple_element gives no type for part %u of '%s'", index, TYPE_TEXT(s, object->type));

    object = whole->type->kind == TYPE_LVALUE_REFERENCE ? object : node_xvalue(s, object);
    Expr *member = expr_member_named(s, object, "get");
    Expr *get = member && member->kind == EXPR_OVERLOADS
                    ? member
                    : expr_function_named(s, names_get(s->names, "get"), false, loc);
    get->as.overloads->id.has_arguments = true;
    get->as.overloads->id.arguments = index_only;
    Expr *value = expr_call(s, get, expr_list(s, get != member, object, NULL, NULL), loc);

    Shorthand *shorthand = NEW_DECL(s, Shorthand, DECL_SHORTHAND, name->name, loc);
    shorthand->type = ((const Alias *)element)->type;
    ReferenceKind kind = value->category == LVALUE ? REFERENCE_LVALUE : REFERENCE_RVALUE;
    shorthand->variable = emit_hidden(s, type_reference(s->types, shorthand->type, kind), value, out);
    declare_unique(s, s->context.scope, &shorthand->decl);
}

static bool bind_tuple(Sema *s, Variable *whole, NameTokens names, StmtVec *out)
{
    SourceLoc loc = whole->decl.loc;
    Type *type = type_without_reference(whole->type);
    TemplateArgs arguments = {0};
    PUSH(s, &arguments, type_argument(type->unqualified));
    Decl *size = standard_member(s, "tuple_size", arguments, "value", loc);
    if (!size || (size->kind != DECL_VARIABLE && size->kind != DECL_ENUMERATOR))
        return false;
    Expr *count = size->kind == DECL_VARIABLE ? expr_variable(s, (Variable *)size, loc) : ((Enumerator *)size)->value;
    require_binding_count(s, type, (uint64_t)constant_integer(s, count), names);
    for (uint32_t i = 0; i < names.count; i++)
        bind_tuple_element(s, whole, names.items[i], i, out);
    return true;
}

static const Class *class_with_fields(const Class *class)
{
    for (uint32_t i = 0; i < class->bases.count && !class->fields.count; i++)
        if (!class->bases.items[i].class->is_empty)
            return class_with_fields(class->bases.items[i].class);
    return class;
}

void declare_bindings(Sema *s, Variable *whole, NameTokens names, StmtVec *out)
{
    Type *type = type_without_reference(whole->type);
    require_complete(s, type, whole->decl.loc);
    if (type->kind != TYPE_ARRAY && (!type->class || type->class->is_union))
        sema_fail(s, whole->decl.loc, "'%s' has no parts to bind", TYPE_TEXT(s, type));
    if (type->class && bind_tuple(s, whole, names, out))
        return;
    const Class *class = type->class ? class_with_fields(type->class) : NULL;
    require_binding_count(s, type, class ? class->fields.count : type->length, names);
    for (uint32_t i = 0; i < names.count; i++) {
        Shorthand *shorthand = NEW_DECL(s, Shorthand, DECL_SHORTHAND, names.items[i]->name, names.items[i]->loc);
        shorthand->variable = whole;
        shorthand->field = class ? class->fields.items[i] : NULL;
        shorthand->index = i;
        declare_unique(s, s->context.scope, &shorthand->decl);
    }
}

static void deduce_result(Sema *s, Function *function, Expr *value, SourceLoc loc)
{
    Type *declared = function->declared_result;
    if (value && value->kind == EXPR_BRACED)
        sema_fail(s, loc, "a result type cannot be deduced from a braced list");
    Type *result = value && value->type->kind != TYPE_VOID ? deduce_placeholder(s, declared, copy_of(s, value), loc)
                                                           : basic_type(s, TYPE_VOID);
    if (type_has_placeholder(function->type->target))
        function->type = type_with_result(s, function->type, result);
    else if (function->type->target != result)
        sema_fail(s, loc, "this returns '%s', but an earlier return gave '%s'", TYPE_TEXT(s, result),
                  TYPE_TEXT(s, function->type->target));
}

typedef struct {
    Type *type;
    Expr *value;
} Returned;

static void try_moving(Sema *s, void *data)
{
    Returned *returned = data;
    returned->value = copy_initialize(s, returned->type, node_xvalue(s, returned->value));
}

static bool is_movable_local(const Sema *s, const Expr *value)
{
    const Variable *variable = value->kind == EXPR_VARIABLE ? value->as.variable : NULL;
    if (!variable || variable->storage != STORAGE_AUTOMATIC || variable->decl.parent != &s->context.function->decl)
        return false;
    bool is_expiring = s->unit->is_cxx20 && variable->type->kind == TYPE_RVALUE_REFERENCE;
    return (is_expiring ? variable->type->target : variable->type)->kind == TYPE_CLASS;
}

Stmt *check_return(Sema *s, Expr *value, SourceLoc loc)
{
    Function *function = s->context.function;
    if (type_has_placeholder(function->declared_result))
        deduce_result(s, function, value, loc);
    Returned returned = {function->type->target, value};
    Variable *local =
        value && is_movable_local(s, value) && value->as.variable->type->class ? value->as.variable : NULL;
    function->returned = !function->has_return || function->returned == local ? local : NULL;
    function->has_return = true;
    if (returned.type->kind == TYPE_VOID) {
        if (value && value->type->kind != TYPE_VOID)
            sema_fail(s, value->loc, "'%s' returns void, so it cannot return a value", DECL_TEXT(s, function));
    } else if (!value) {
        sema_fail(s, loc, "'%s' must return a value of type '%s'", DECL_TEXT(s, function), TYPE_TEXT(s, returned.type));
    } else if (type_is_reference(returned.type) || !is_movable_local(s, value) ||
               sema_try_soft(s, try_moving, &returned)) {
        returned.value = copy_initialize(s, returned.type, value);
    }
    Stmt *stmt = stmt_new(s, STMT_RETURN, loc);
    stmt->expression = returned.value;
    return stmt;
}
