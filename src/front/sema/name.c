/* Names and member accesses as expressions. */
#include "front/sema/class.h"
#include "front/sema/overload.h"
#include "front/sema/stmt.h"
#include "front/sema/template.h"

static Expr *with_declared_type(Expr *expr, Type *type)
{
    expr->declared_type = type;
    return expr;
}

/* threadIdx and its kin are aggregates of the builtins that their declaration lists. */
static Expr *computed_value(Sema *s, Variable *variable, SourceLoc loc)
{
    if (!variable->initializer) {
        require_complete(s, variable->type, loc);
        sema_enter(s, variable->source);
        ExprVec values = s->grammar->arguments(s);
        sema_leave(s);
        const Class *class = variable->type->class;
        if (!class || class->bases.count || class->fields.count != values.count)
            sema_fail(s, variable->decl.loc, "a computed variable needs one value for each of its fields");
        for (uint32_t i = 0; i < values.count; i++)
            values.items[i] = copy_initialize(s, class->fields.items[i]->type, values.items[i]);
        variable->initializer = node_list(s, EXPR_AGGREGATE, variable->type, values, loc);
    }
    return node_copy(s, variable->initializer, loc);
}

Expr *expr_variable(Sema *s, Variable *variable, SourceLoc loc)
{
    require_variable_type(s, variable, loc);
    if (variable->is_computed)
        return with_declared_type(computed_value(s, variable, loc), variable->type);
    bool is_direct = variable->storage != STORAGE_AUTOMATIC || !s->context.function ||
                     variable->decl.parent == &s->context.function->decl;
    bool is_only_named = is_direct || (s->context.is_unevaluated && !variable->is_capture);
    Expr *expr = is_only_named ? node_variable(s, variable, loc) : reach_local(s, s->context.function, variable, loc);
    if (is_only_named && !is_direct && would_be_constant_copy(s->context.function, variable))
        expr->type = type_qualified(s->types, expr->type, QUALIFIER_CONST);
    return with_declared_type(expr, variable->type);
}

Expr *expr_this(Sema *s, SourceLoc loc)
{
    if (!s->context.this_type)
        sema_fail(s, loc, "'this' exists only in a member function that is not static");
    if (s->context.is_unevaluated)
        return node_leaf(s, EXPR_THIS, type_pointer(s->types, s->context.this_type), loc);
    return node_address(s, reach_local(s, s->context.function, NULL, loc));
}

static Expr *select_field(Sema *s, Expr *object, Field *field)
{
    Class *class = decl_class(&field->decl);
    if (!class->is_anonymous)
        return node_field(s, to_base(s, object, class, false), field);
    if (class->holder->kind == DECL_VARIABLE)
        return node_field(s, expr_variable(s, (Variable *)class->holder, object->loc), field);
    return node_field(s, select_field(s, object, (Field *)class->holder), field);
}

static Expr *access_field(Sema *s, Expr *object, const Binding *binding, SourceLoc loc)
{
    Field *field = (Field *)binding->decl;
    if (object->kind == EXPR_AGGREGATE && object->declared_type)
        return with_declared_type(node_copy(s, object->operands[field->index], object->loc), field->type);
    if (binding->scope->kind == SCOPE_CLASS) {
        Class *class = (Class *)binding->scope->owner;
        if (class_distance(s, object->type->class, class) < 0)
            sema_fail(s, loc, "'%s' is not a member of '%s'", DECL_TEXT(s, field), TYPE_TEXT(s, object->type));
        if (object->type->class->decl.problem)
            sema_fail_unusable(s, &object->type->class->decl, loc);
        object = to_base(s, to_glvalue(s, object), class, true);
    }
    Expr *expr = select_field(s, object, field);
    expr->loc = loc;
    return with_declared_type(expr, field->type);
}

static Expr *implicit_field(Sema *s, const Id *id)
{
    const Binding *binding = id->found.items[0];
    if (binding->scope->kind != SCOPE_CLASS)
        return access_field(s, node_placeholder(s, basic_type(s, TYPE_VOID), id->loc), binding, id->loc);
    Class *class = (Class *)binding->scope->owner;
    const Type *this_type = s->context.this_type;
    if (this_type && class_distance(s, this_type->class, class) >= 0) {
        Expr *object = node_deref(s, expr_this(s, id->loc));
        if (id->qualifier_type && class_distance(s, this_type->class, id->qualifier_type->class) > 0)
            object = to_base(s, object, id->qualifier_type->class, true);
        return access_field(s, object, binding, id->loc);
    }
    if (!s->context.is_unevaluated)
        sema_fail(s, id->loc, "'%s' is not static, so it needs an object", decl_text(s->arena, id->decl));
    if (id->qualifier_type && id->qualifier_type->class)
        class_path(s, id->qualifier_type->class, class, false, id->loc);
    Type *reference = type_reference(s->types, class->type, REFERENCE_LVALUE);
    return access_field(s, node_placeholder(s, reference, id->loc), binding, id->loc);
}

static Expr *shorthand_value(Sema *s, const Shorthand *shorthand, SourceLoc loc)
{
    Expr *whole = expr_variable(s, shorthand->variable, loc);
    if (shorthand->type)
        return with_declared_type(whole, shorthand->type);
    Expr *part = shorthand->field ? select_field(s, whole, shorthand->field)
                                  : expr_binary(s, OPERATOR_SUBSCRIPT, whole,
                                                node_integer(s, basic_type(s, TYPE_LONG), shorthand->index, loc), loc);
    bool is_reference = shorthand->field && type_is_reference(shorthand->field->type);
    return with_declared_type(part, is_reference ? shorthand->field->type : part->type);
}

typedef struct {
    const Overloads *overloads;
    Function *function;
} Selection;

static void select_only(Sema *s, void *data)
{
    Selection *selection = data;
    selection->function = select_overload(s, selection->overloads, NULL);
}

static Expr *overloads_new(Sema *s, const Id *id, Expr *object, bool is_called)
{
    Overloads *overloads = NEW(s, Overloads);
    overloads->id = *id;
    overloads->object = object;
    Selection selection = {overloads, NULL};
    if (!is_called)
        sema_try_soft(s, select_only, &selection);
    if (selection.function && !selection.function->has_this) {
        require_callable(s, selection.function, id->loc);
        Expr *function = node_function(s, selection.function, id->loc);
        function->declared_type = function->type;
        return object ? node_comma(s, to_discarded(s, object), function) : function;
    }
    overloads->uses_arguments_for_lookup = is_called && !object && !id->is_qualified &&
                                           (!id->found.count || id->found.items[0]->scope->kind != SCOPE_CLASS);
    Expr *expr = node_leaf(s, EXPR_OVERLOADS, basic_type(s, TYPE_UNKNOWN), id->loc);
    expr->as.overloads = overloads;
    return expr;
}

static Expr *literal_named(Sema *s, const Expr *value, SourceLoc loc)
{
    Expr *expr = node_copy(s, value, loc);
    expr->is_null_literal = false;
    expr->declared_type = expr_is_class_argument(value) ? value->type->unqualified : NULL;
    return expr;
}

static Expr *concept_value(Sema *s, Template *concept, const Id *id)
{
    bool holds = s->grammar->concept_holds(s, concept, match_arguments(s, concept, id->arguments, id->loc));
    return node_integer(s, basic_type(s, TYPE_BOOL), holds, id->loc);
}

Expr *expr_named(Sema *s, const Id *id, bool is_called)
{
    if ((id->is_qualified && !id->qualifier) || template_args_are_dependent(id->arguments))
        return node_dependent_name(s, id);
    Decl *decl = id->decl;
    if (!decl && (!is_called || (id->is_qualified && !is_builtin_function(id->name))))
        fail_undeclared(s, id, "identifier");
    if (!decl || decl_is_function(decl) || (decl->kind == DECL_UNREADABLE && is_called))
        return overloads_new(s, id, NULL, is_called);

    check_access_in(s, id->found.items[0], id->qualifier_type, id->loc);
    switch (decl->kind) {
    case DECL_VARIABLE: return expr_variable(s, (Variable *)decl, id->loc);
    case DECL_FIELD: return implicit_field(s, id);
    case DECL_ENUMERATOR: return literal_named(s, ((Enumerator *)decl)->value, id->loc);
    case DECL_SHORTHAND: return shorthand_value(s, (Shorthand *)decl, id->loc);
    case DECL_UNREADABLE: sema_fail_unusable(s, decl, id->loc);
    case DECL_ARGUMENT:
        if (((Argument *)decl)->value.kind == ARG_VALUE)
            return literal_named(s, ((Argument *)decl)->value.value, id->loc);
        break;
    case DECL_TEMPLATE:
        if (((Template *)decl)->kind == TEMPLATE_CONCEPT && id->has_arguments)
            return concept_value(s, (Template *)decl, id);
        if (((Template *)decl)->kind == TEMPLATE_VARIABLE && id->has_arguments)
            return expr_variable(s, specialize_variable(s, (Template *)decl, id->arguments, id->loc), id->loc);
        sema_fail(s, id->loc, "'%s' is a template, and needs arguments", id->name->text);
    default: break;
    }
    sema_fail(s, id->loc, "'%s' is a %s, not a value", id->name->text,
              decl->kind == DECL_NAMESPACE ? "namespace" : "type");
}

Expr *expr_arrow(Sema *s, Expr *pointer, SourceLoc loc)
{
    for (int steps = 0; pointer->type->kind == TYPE_CLASS; steps++) {
        Scope *scope = require_scope(s, pointer->type, loc);
        Call call = {.loc = loc, .object = pointer};
        call_add(s, &call, lookup_qualified(s, scope, operator_name(s, OPERATOR_ARROW), LOOKUP_ANY));
        if (!call.found.count)
            sema_fail(s, loc, "'%s' is not a pointer; did you mean '.'?", TYPE_TEXT(s, pointer->type));
        if (steps == MAX_INSTANTIATION_DEPTH)
            sema_fail(s, loc, "'operator->' leads through more than %d classes", MAX_INSTANTIATION_DEPTH);
        Candidate chosen = call_require(s, &call, "operator->");
        pointer = build_call(s, &call, &chosen);
    }
    pointer = to_prvalue(s, pointer);
    if (pointer->type->kind != TYPE_POINTER)
        sema_fail(s, loc, "'->' needs a pointer, not '%s'", TYPE_TEXT(s, pointer->type));
    return node_deref(s, pointer);
}

Expr *expr_member(Sema *s, Expr *object, const Id *id, bool is_called)
{
    if (!id->decl) {
        Id missing = *id;
        missing.qualifier = id->qualifier ? id->qualifier : object->type->class->scope;
        fail_undeclared(s, &missing, "member");
    }
    if (template_args_are_dependent(id->arguments)) {
        Dependent member = {DEPENDENT_DOT, NULL, id->name, true, id->arguments, NULL, NULL};
        return node_dependent(s, member, OPERATOR_NONE, expr_list(s, 1, object, NULL, NULL), id->loc);
    }
    if (id->qualifier_type && class_distance(s, object->type->class, id->qualifier_type->class) > 0)
        object = to_base(s, to_glvalue(s, object), id->qualifier_type->class, true);
    if (decl_is_function(id->decl) || (id->decl->kind == DECL_UNREADABLE && is_called))
        return overloads_new(s, id, object, is_called);
    if (id->decl->kind == DECL_FIELD) {
        check_access_through(s, id->found.items[0], object, id->loc);
        return access_field(s, object, id->found.items[0], id->loc);
    }
    Id named = *id;
    named.qualifier_type = id->qualifier_type ? id->qualifier_type : object->type;
    Expr *member = expr_named(s, &named, is_called);
    return is_only_a_name(object)
               ? member
               : with_declared_type(node_comma(s, to_discarded(s, object), member), member->declared_type);
}

bool is_only_a_name(const Expr *expr)
{
    while (expr->kind == EXPR_FIELD || expr->kind == EXPR_DEREF || expr->kind == EXPR_LOAD || expr->kind == EXPR_CAST)
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_THIS;
}

static Id id_of(const Name *name, Found found, SourceLoc loc)
{
    return (Id){.loc = loc, .name = name, .found = found, .decl = found.count ? found.items[0]->decl : NULL};
}

Expr *expr_member_named(Sema *s, Expr *object, const char *text)
{
    const Name *name = names_get(s->names, text);
    Id id =
        id_of(name, lookup_qualified(s, require_scope(s, object->type, object->loc), name, LOOKUP_ANY), object->loc);
    return id.decl ? expr_member(s, object, &id, true) : NULL;
}

Expr *expr_function_named(Sema *s, const Name *name, bool is_ordinary, SourceLoc loc)
{
    Id id = id_of(name, is_ordinary ? lookup_unqualified(s, name, LOOKUP_ANY) : (Found){0}, loc);
    return expr_named(s, &id, true);
}

Expr *expr_member_pointer(Sema *s, Decl *member, SourceLoc loc)
{
    Type *type = member->kind == DECL_FIELD ? ((Field *)member)->type : function_type_in_full(s, (Function *)member);
    if (member->kind == DECL_FIELD && ((Field *)member)->is_bit_field)
        sema_fail(s, loc, "a bit-field has no address");
    if (decl_class(member)->decl.problem)
        sema_fail_unusable(s, member->parent, loc);
    if (decl_class(member)->is_anonymous)
        sema_refuse(s, loc, "a pointer to a member of an anonymous union is");
    Expr *expr = node_leaf(s, EXPR_MEMBER_POINTER, checked_member_pointer(s, decl_class(member)->type, type, loc), loc);
    expr->as.member = member;
    return expr;
}
