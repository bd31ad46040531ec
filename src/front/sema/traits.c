/* Questions about types, whose answers are literals: sizeof, alignof, offsetof, noexcept and the `__is_` traits. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/init.h"
#include "front/sema/layout.h"
#include "front/sema/template.h"

static Expr *size_literal(Sema *s, uint64_t value, SourceLoc loc)
{
    return node_integer(s, basic_type(s, TYPE_ULONG), value, loc);
}

static Expr *dependent_query(Sema *s, DependentForm form, Type *type, Expr *a, SourceLoc loc)
{
    if (!(type ? type->is_dependent : a->is_dependent))
        return NULL;
    return node_dependent(s, (Dependent){.form = form, .type = type}, OPERATOR_NONE, expr_list(s, !type, a, NULL, NULL),
                          loc);
}

static Type *measured_type(Sema *s, Type *type, const Expr *a, SourceLoc loc)
{
    if (!type) {
        require_typed(s, a);
        type = a->type;
    }
    type = type_without_reference(type);
    if (type->kind == TYPE_FUNCTION)
        sema_fail(s, loc, "a function has no size");
    return type;
}

Expr *expr_sizeof(Sema *s, Type *type, Expr *a, SourceLoc loc)
{
    Expr *dependent = dependent_query(s, DEPENDENT_SIZEOF, type, a, loc);
    if (dependent)
        return dependent;
    type = measured_type(s, type, a, loc);
    require_complete(s, type, loc);
    return size_literal(s, layout_size(type), loc);
}

Expr *expr_alignof(Sema *s, Type *type, Expr *a, SourceLoc loc)
{
    Expr *dependent = dependent_query(s, DEPENDENT_ALIGNOF, type, a, loc);
    if (dependent)
        return dependent;
    uint32_t asked = type                       ? 0
                     : a->kind == EXPR_VARIABLE ? a->as.variable->alignment
                     : a->kind == EXPR_FIELD    ? MAX(a->as.field->alignment, a->as.field->alias_alignment)
                                                : 0;
    type = type_element(measured_type(s, type, a, loc));
    require_complete(s, type, loc);
    return size_literal(s, MAX(asked, layout_alignment(type)), loc);
}

static uint64_t offset_of(Sema *s, const Expr *expr)
{
    const Expr *inner = expr->operand_count ? expr->operands[0] : NULL;
    if (!inner)
        return 0;
    uint64_t offset = offset_of(s, inner);
    if (expr->kind == EXPR_FIELD && expr->as.field->is_bit_field)
        sema_fail(s, expr->loc, "a bit-field has no offset");
    if (expr->kind == EXPR_FIELD)
        return offset + layout_field_offset(expr->as.field);
    if (expr->kind == EXPR_POINTER_ADD)
        return offset + (uint64_t)constant_integer(s, expr->operands[1]) * layout_size(expr->type->target);
    if (expr->kind == EXPR_CAST && expr->as.cast.kind == CAST_TO_BASE)
        return offset + layout_base_offset(inner->type->class, expr->as.cast.base_index);
    if (expr->kind != EXPR_CAST && expr->kind != EXPR_DEREF)
        sema_fail(s, expr->loc, "offsetof needs a field, perhaps with subscripts and further fields");
    return offset;
}

Expr *expr_offsetof(Sema *s, Expr *designator)
{
    return designator->is_dependent ? designator : size_literal(s, offset_of(s, designator), designator->loc);
}

typedef bool FunctionTest(Sema *s, Function *function);

static bool ends_quietly(Sema *s, Type *type, SourceLoc loc)
{
    Class *class = type_element(type)->class;
    return !class || !class_is_complete(s, class, loc) || !(class->nontrivial & SPECIAL_BIT(SPECIAL_DESTRUCTOR)) ||
           function_is_noexcept(s, class_destructor(s, class, loc));
}

static bool all_calls(Sema *s, const Expr *expr, FunctionTest *test)
{
    if (test == function_is_noexcept && expr->category == PRVALUE && !ends_quietly(s, expr->type, expr->loc))
        return false;
    bool is_indirect = expr->kind == EXPR_CALL_INDIRECT || expr->kind == EXPR_CALL_MEMBER;
    if ((is_indirect && !(test == function_is_noexcept && expr->operands[0]->type->target->is_noexcept)) ||
        ((expr->kind == EXPR_CALL || expr->kind == EXPR_CONSTRUCT) && !test(s, expr->as.call.function)))
        return false;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (expr->operands[i] && !all_calls(s, expr->operands[i], test))
            return false;
    bool has_filler = expr->kind == EXPR_AGGREGATE && expr->type->kind == TYPE_ARRAY && expr->as.filler;
    return !has_filler || all_calls(s, expr->as.filler, test);
}

static bool runs_quietly(Sema *s, const Stmt *stmt)
{
    for (uint32_t i = 0; i < stmt->statements.count; i++)
        if (!runs_quietly(s, stmt->statements.items[i]))
            return false;
    return (!stmt->body || runs_quietly(s, stmt->body)) &&
           (!stmt->expression || all_calls(s, stmt->expression, function_is_noexcept));
}

bool is_implicitly_noexcept(Sema *s, Function *function)
{
    SourceLoc loc = function->decl.loc;
    if (function->kind == FUNCTION_DESTRUCTOR) {
        const Class *class = decl_class(&function->decl);
        bool is_quiet = true;
        for (uint32_t i = 0; i < class->bases.count; i++)
            is_quiet &= ends_quietly(s, class->bases.items[i].class->type, loc);
        for (uint32_t i = 0; i < class->fields.count; i++)
            is_quiet &= ends_quietly(s, class->fields.items[i]->type, loc);
        return is_quiet;
    }
    if (!function->source->is_defaulted_at_first && !function->source->inherited)
        return false;
    check_body(s, function, loc);
    return !function->body || runs_quietly(s, function->body);
}

Expr *expr_noexcept(Sema *s, Expr *a, SourceLoc loc)
{
    Expr *dependent = dependent_query(s, DEPENDENT_NOEXCEPT, NULL, a, loc);
    return dependent ? dependent
                     : node_integer(s, basic_type(s, TYPE_BOOL), all_calls(s, a, function_is_noexcept), loc);
}

typedef struct {
    TemplateArgs types;
    SourceLoc loc;
    Expr *built; /* by the traits that try an operation */
} Query;

static Type *operand(const Query *query, uint32_t index)
{
    return query->types.items[index].type;
}

static Class *complete_class(Sema *s, const Query *query)
{
    Type *type = type_element(operand(query, 0));
    if (type->class)
        require_complete(s, type, query->loc);
    return type->class;
}

static Expr *declared_value(Sema *s, Type *type, SourceLoc loc)
{
    return node_placeholder(s, type->kind == TYPE_VOID ? type : type_reference(s->types, type, REFERENCE_RVALUE), loc);
}

static void try_construct(Sema *s, void *data)
{
    Query *query = data;
    ExprVec arguments = {0};
    for (uint32_t i = 1; i < query->types.count; i++)
        PUSH(s, &arguments, declared_value(s, operand(query, i), query->loc));
    if (!type_is_reference(operand(query, 0))) {
        require_concrete(s, operand(query, 0), query->loc);
        destructor_for(s, operand(query, 0), query->loc);
    }
    query->built = direct_initialize(s, operand(query, 0), arguments, query->loc);
}

static void try_assign(Sema *s, void *data)
{
    Query *query = data;
    query->built = expr_binary(s, OPERATOR_ASSIGN, declared_value(s, operand(query, 0), query->loc),
                               declared_value(s, operand(query, 1), query->loc), query->loc);
}

static void try_convert(Sema *s, void *data)
{
    Query *query = data;
    Expr *from = declared_value(s, operand(query, 0), query->loc);
    bool are_void = from->type->kind == TYPE_VOID && operand(query, 1)->kind == TYPE_VOID;
    query->built = are_void ? from : copy_initialize(s, operand(query, 1), from);
}

static void try_destroy(Sema *s, void *data)
{
    Query *query = data;
    Type *type = operand(query, 0);
    require_complete(s, type, query->loc);
    Function *destructor = destructor_for(s, type, query->loc);
    query->built = node_leaf(s, destructor ? EXPR_CALL : EXPR_ZERO, type, query->loc);
    query->built->as.call.function = destructor;
}

static bool is_never(Sema *s, Function *function)
{
    (void)s, (void)function;
    return false;
}

static bool is_standard_layout(const Class *class, bool *has_fields)
{
    bool is_standard = !class->is_polymorphic;
    for (uint32_t i = 0; i < class->bases.count; i++)
        is_standard &= is_standard_layout(class->bases.items[i].class, has_fields);
    if (class->fields.count && *has_fields)
        return false;
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const Field *field = class->fields.items[i];
        const Class *inner = type_element(field->type)->class;
        bool inner_has_fields = false;
        is_standard &= field->decl.access == class->fields.items[0]->decl.access && !type_is_reference(field->type) &&
                       (!inner || is_standard_layout(inner, &inner_has_fields));
        *has_fields = true;
    }
    return is_standard;
}

typedef enum {
    TRAIT_SAME,
    TRAIT_CLASS,
    TRAIT_UNION,
    TRAIT_ENUM,
    TRAIT_BASE_OF,
    TRAIT_EMPTY,
    TRAIT_POLYMORPHIC,
    TRAIT_ABSTRACT,
    TRAIT_FINAL,
    TRAIT_AGGREGATE,
    TRAIT_VIRTUAL_DESTRUCTOR,
    TRAIT_COPYABLE,
    TRAIT_TRIVIAL,
    TRAIT_STANDARD_LAYOUT,
    TRAIT_POD,
    TRAIT_LITERAL,
    TRAIT_OPERATION
} TraitKind;

typedef struct {
    const char *name;
    TraitKind kind;
    uint32_t count;      /* of operands; 0 for one or more */
    Action *operation;   /* which must be well formed */
    FunctionTest *calls; /* what must hold of each function that it calls */
} Trait;

static const Trait traits[] = {
    {"__is_same", TRAIT_SAME, 2, NULL, NULL},
    {"__is_class", TRAIT_CLASS, 1, NULL, NULL},
    {"__is_union", TRAIT_UNION, 1, NULL, NULL},
    {"__is_enum", TRAIT_ENUM, 1, NULL, NULL},
    {"__is_base_of", TRAIT_BASE_OF, 2, NULL, NULL},
    {"__is_empty", TRAIT_EMPTY, 1, NULL, NULL},
    {"__is_polymorphic", TRAIT_POLYMORPHIC, 1, NULL, NULL},
    {"__is_abstract", TRAIT_ABSTRACT, 1, NULL, NULL},
    {"__is_final", TRAIT_FINAL, 1, NULL, NULL},
    {"__is_aggregate", TRAIT_AGGREGATE, 1, NULL, NULL},
    {"__has_virtual_destructor", TRAIT_VIRTUAL_DESTRUCTOR, 1, NULL, NULL},
    {"__is_trivially_copyable", TRAIT_COPYABLE, 1, NULL, NULL},
    {"__is_trivial", TRAIT_TRIVIAL, 1, NULL, NULL},
    {"__is_standard_layout", TRAIT_STANDARD_LAYOUT, 1, NULL, NULL},
    {"__is_pod", TRAIT_POD, 1, NULL, NULL},
    {"__is_literal_type", TRAIT_LITERAL, 1, NULL, NULL},
    {"__is_convertible", TRAIT_OPERATION, 2, try_convert, NULL},
    {"__is_constructible", TRAIT_OPERATION, 0, try_construct, NULL},
    {"__is_trivially_constructible", TRAIT_OPERATION, 0, try_construct, is_never},
    {"__is_nothrow_constructible", TRAIT_OPERATION, 0, try_construct, function_is_noexcept},
    {"__is_assignable", TRAIT_OPERATION, 2, try_assign, NULL},
    {"__is_trivially_assignable", TRAIT_OPERATION, 2, try_assign, is_never},
    {"__is_nothrow_assignable", TRAIT_OPERATION, 2, try_assign, function_is_noexcept},
    {"__is_destructible", TRAIT_OPERATION, 1, try_destroy, NULL},
    {"__is_trivially_destructible", TRAIT_OPERATION, 1, try_destroy, is_never},
    {"__has_trivial_destructor", TRAIT_OPERATION, 1, try_destroy, is_never},
};

static const Trait *find_trait(const Name *name)
{
    for (size_t i = 0; name->text[0] == '_' && name->text[1] == '_' && i < COUNT_OF(traits); i++)
        if (name->text[2] == traits[i].name[2] && name_is(name, traits[i].name))
            return &traits[i];
    return NULL;
}

bool is_type_trait(const Name *name)
{
    return find_trait(name) != NULL;
}

static bool class_has_trait(Sema *s, TraitKind kind, Class *class, SourceLoc loc)
{
    bool has_fields = false;
    switch (kind) {
    case TRAIT_EMPTY: return class->is_empty && !class->is_union;
    case TRAIT_POLYMORPHIC: return class->is_polymorphic;
    case TRAIT_ABSTRACT: return class->is_abstract;
    case TRAIT_FINAL: return class->is_final;
    case TRAIT_AGGREGATE: return class->is_aggregate;
    case TRAIT_VIRTUAL_DESTRUCTOR: return class_destructor(s, class, loc)->is_virtual;
    case TRAIT_COPYABLE: return !(class->nontrivial & ~SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR));
    case TRAIT_TRIVIAL:
        return !class->nontrivial &&
               (!class->has_user_constructor || class->user_declared & SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR));
    case TRAIT_STANDARD_LAYOUT: return is_standard_layout(class, &has_fields);
    case TRAIT_POD: return class_has_trait(s, TRAIT_TRIVIAL, class, loc) && is_standard_layout(class, &has_fields);
    default: return !(class->nontrivial & SPECIAL_BIT(SPECIAL_DESTRUCTOR));
    }
}

static bool operation_holds(Sema *s, const Trait *trait, Query *query)
{
    Context saved = sema_enter(s, (Deferred){s->global->scope, s->context.position});
    s->context.scope = scope_new(s, SCOPE_TEMPLATE, NULL);
    s->context.is_unevaluated = s->context.is_substituting = true;
    bool holds =
        !sema_try_soft(s, trait->operation, query) && (!trait->calls || all_calls(s, query->built, trait->calls));
    s->context = saved;
    return holds;
}

static bool trait_holds(Sema *s, const Trait *trait, Query *query)
{
    Type *type = operand(query, 0);
    switch (trait->kind) {
    case TRAIT_SAME: return type == operand(query, 1);
    case TRAIT_CLASS: return type->class && !type->class->is_union;
    case TRAIT_UNION: return type->class && type->class->is_union;
    case TRAIT_ENUM: return type->kind == TYPE_ENUM;
    case TRAIT_BASE_OF: return class_distance(s, operand(query, 1)->class, type->class) >= 0;
    case TRAIT_OPERATION: return operation_holds(s, trait, query);
    default: break;
    }
    if (type->kind == TYPE_ARRAY && trait->kind < TRAIT_COPYABLE)
        return trait->kind == TRAIT_AGGREGATE;
    Class *class = complete_class(s, query);
    return class ? class_has_trait(s, trait->kind, class, query->loc)
                 : trait->kind >= TRAIT_COPYABLE &&
                       (type_is_scalar(type_element(type)) || type_is_complex_or_vector(type_element(type)));
}

Expr *expr_trait(Sema *s, const Name *name, TemplateArgs types, SourceLoc loc)
{
    if (template_args_are_dependent(types))
        return node_dependent(s, (Dependent){DEPENDENT_OTHER, NULL, name, true, types, NULL, NULL}, OPERATOR_NONE,
                              (ExprVec){0}, loc);
    const Trait *trait = find_trait(name);
    bool are_types = trait->count ? types.count == trait->count : types.count > 0;
    for (uint32_t i = 0; i < types.count; i++)
        are_types &= types.items[i].kind == ARG_TYPE;
    if (!are_types)
        sema_fail(s, loc, "'%s' takes %u type%s", name->text, MAX(trait->count, 1), trait->count == 1 ? "" : "s");
    Query query = {types, loc, NULL};
    return node_integer(s, basic_type(s, TYPE_BOOL), trait_holds(s, trait, &query), loc);
}
