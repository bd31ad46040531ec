/* The builtins that answer questions about types, such as `__is_constructible(T, int)`. <type_traits> is written with
 * them. Where compilers differ, the answers are g++'s. */
#include "front/pp/locals.h"
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/layout.h"
#include "front/sema/overload.h"
#include "front/sema/stmt.h"
#include "front/sema/template.h"

typedef struct {
    TemplateArgs types;
    Type *type; /* the first */
    SourceLoc loc;
    Expr *built; /* by the traits that try an operation */
} Query;

/* What a type is. */

static bool is_extended(const Type *type, unsigned extension)
{
    return type->class && type->class->closure && type->class->closure->extension & extension;
}

#define KIND_TRAIT(name, condition)         \
    static bool name(Sema *s, Query *query) \
    {                                       \
        const Type *type = query->type;     \
        (void)s;                            \
        return condition;                   \
    }
KIND_TRAIT(is_same, type == query->types.items[1].type)
KIND_TRAIT(is_device_lambda, is_extended(type, EXTENDED_DEVICE))
KIND_TRAIT(is_host_device_lambda, is_extended(type, EXTENDED_HOST_DEVICE))
KIND_TRAIT(is_lambda_with_stated_result, is_extended(type, EXTENDED_STATED_RESULT))
KIND_TRAIT(is_class, type->class && !type->class->is_union)
KIND_TRAIT(is_union, type->class && type->class->is_union)
KIND_TRAIT(is_enum, type->kind == TYPE_ENUM)
KIND_TRAIT(is_scoped_enum, type->kind == TYPE_ENUM && type->enumeration->is_scoped)
KIND_TRAIT(is_void, type->kind == TYPE_VOID)
KIND_TRAIT(is_integral, type_is_integer(type))
KIND_TRAIT(is_floating_point, type_is_floating(type))
KIND_TRAIT(is_arithmetic, type_is_arithmetic(type))
KIND_TRAIT(is_signed, type_is_floating(type) || (type_is_integer(type) && type->is_signed))
KIND_TRAIT(is_unsigned, type_is_integer(type) && !type->is_signed)
KIND_TRAIT(is_fundamental, type->kind <= TYPE_NULLPTR)
KIND_TRAIT(is_compound, type->kind > TYPE_NULLPTR)
KIND_TRAIT(is_scalar, type_is_scalar(type))
KIND_TRAIT(is_const, type->qualifiers &QUALIFIER_CONST)
KIND_TRAIT(is_volatile, type->qualifiers &QUALIFIER_VOLATILE)
KIND_TRAIT(is_array, type->kind == TYPE_ARRAY && (type->length || type->is_unbounded))
KIND_TRAIT(is_bounded_array, type->kind == TYPE_ARRAY && type->length)
KIND_TRAIT(is_unbounded_array, type->is_unbounded)
KIND_TRAIT(is_pointer, type->kind == TYPE_POINTER)
KIND_TRAIT(is_function, type->kind == TYPE_FUNCTION)
KIND_TRAIT(is_reference, type_is_reference(type))
KIND_TRAIT(is_lvalue_reference, type->kind == TYPE_LVALUE_REFERENCE)
KIND_TRAIT(is_rvalue_reference, type->kind == TYPE_RVALUE_REFERENCE)
KIND_TRAIT(is_member_pointer, type->kind == TYPE_MEMBER_POINTER)
KIND_TRAIT(is_method_pointer, type_is_method_pointer(type))
KIND_TRAIT(is_data_pointer, type->kind == TYPE_MEMBER_POINTER && !type_is_method_pointer(type))
KIND_TRAIT(is_object, type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION && !type_is_reference(type))

/* What a class is like. These are false of other types. */

static Class *complete_class(Sema *s, Type *type, SourceLoc loc)
{
    if (type->class)
        require_complete(s, type, loc);
    return type->class;
}

#define CLASS_TRAIT(name, condition)                               \
    static bool name(Sema *s, Query *query)                        \
    {                                                              \
        Class *class = complete_class(s, query->type, query->loc); \
        return class && (condition);                               \
    }
CLASS_TRAIT(is_empty, class->is_empty && !class->is_union)
CLASS_TRAIT(is_polymorphic, class->is_polymorphic)
CLASS_TRAIT(is_abstract, class->is_abstract)
CLASS_TRAIT(is_final, class->is_final)
CLASS_TRAIT(is_aggregate_class, class->is_aggregate)
CLASS_TRAIT(has_virtual_destructor, class_destructor(s, class, query->loc)->is_virtual)

static bool is_aggregate(Sema *s, Query *query)
{
    return query->type->kind == TYPE_ARRAY || is_aggregate_class(s, query);
}

static bool is_base_of(Sema *s, Query *query)
{
    Class *base = query->type->class, *derived = query->types.items[1].type->class;
    return base && !base->is_union && class_distance(s, derived, base) >= 0;
}

/* How an object is made, copied and laid out. These are true of scalars, and ask an array about its elements. */

static bool is_like_scalar(const Type *type)
{
    return type_is_scalar(type) || type_is_complex_or_vector(type);
}

#define OBJECT_TRAIT(name, condition)                          \
    static bool name(Sema *s, Query *query)                    \
    {                                                          \
        Type *element = type_element(query->type);             \
        Class *class = complete_class(s, element, query->loc); \
        return class ? (condition) : is_like_scalar(element);  \
    }

static bool is_trivial_in(const Class *class, Special special)
{
    return !(class->nontrivial & SPECIAL_BIT(special));
}

/* Whether it declares one, or gets one, that is trivial and that each of its parts has too. It may be deleted. */
static bool has_trivial_default(const Class *class)
{
    bool is_trivial = is_trivial_in(class, SPECIAL_DEFAULT_CONSTRUCTOR) && !class->closure &&
                      (!class->has_user_constructor || class->user_declared & SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR));
    for (uint32_t i = 0; i < class->bases.count; i++)
        is_trivial = is_trivial && has_trivial_default(class->bases.items[i].class);
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const Class *inner = type_element(class->fields.items[i]->type)->class;
        is_trivial = is_trivial && (!inner || has_trivial_default(inner));
    }
    return is_trivial;
}

static bool copies_trivially(Sema *s, const Class *class)
{
    /* Only its body shows whether a defaulted copy calls a template. */
    for (uint32_t i = 0; i < class->specials.count; i++)
        if (class->specials.items[i]->special != SPECIAL_DEFAULT_CONSTRUCTOR &&
            is_trivial_in(class, class->specials.items[i]->special))
            function_is_deleted(s, class->specials.items[i]);
    return !(class->nontrivial & ~SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR));
}

/* The class, or the base of it, that declares its fields; NULL if it has none. */
static const Class *field_owner(const Class *class)
{
    const Class *owner = class->fields.count ? class : NULL;
    for (uint32_t i = 0; !owner && i < class->bases.count; i++)
        owner = field_owner(class->bases.items[i].class);
    return owner;
}

static bool has_base_of_type(const Class *class, const Class *other)
{
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (class->bases.items[i].class == other || has_base_of_type(class->bases.items[i].class, other))
            return true;
    return false;
}

/* [class]/7 */
static bool has_standard_layout(const Class *class)
{
    uint32_t owners = class->fields.count > 0;
    bool is_standard = !class_is_dynamic(class);
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Class *base = class->bases.items[i].class;
        owners += field_owner(base) != NULL;
        is_standard = is_standard && has_standard_layout(base) && !layout_base_offset(class, i);
    }
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const Field *field = class->fields.items[i];
        const Class *inner = type_element(field->type)->class;
        is_standard = is_standard && field->decl.access == class->fields.items[0]->decl.access &&
                      !type_is_reference(field->type) && (!inner || has_standard_layout(inner));
    }
    const Class *first = class->fields.count ? class->fields.items[0]->type->class : NULL;
    return is_standard && owners <= 1 && !(first && has_base_of_type(class, first));
}

static bool has_constexpr_constructor(Sema *s, Class *class)
{
    Found found = lookup_qualified(s, class->scope, s->constructor_name, LOOKUP_ANY);
    for (uint32_t i = 0; i < found.count; i++) {
        const Decl *decl = found.items[i]->decl;
        const Function *function =
            decl->kind == DECL_TEMPLATE ? ((const Template *)decl)->pattern : (const Function *)decl;
        if (decl_is_function(decl) && function->is_constexpr && !function->is_deleted &&
            function->special != SPECIAL_COPY_CONSTRUCTOR && function->special != SPECIAL_MOVE_CONSTRUCTOR)
            return true;
    }
    return false;
}

/* [basic.types]/10 */
static bool is_literal_class(Sema *s, Class *class)
{
    bool is_literal = is_trivial_in(class, SPECIAL_DESTRUCTOR) && !class->virtual_bases.count &&
                      (class->is_aggregate || class->closure || has_constexpr_constructor(s, class));
    for (uint32_t i = 0; i < class->bases.count; i++)
        is_literal = is_literal && is_literal_class(s, class->bases.items[i].class);
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const Type *element = type_element(class->fields.items[i]->type);
        is_literal = is_literal && !(element->qualifiers & QUALIFIER_VOLATILE) &&
                     (!element->class || is_literal_class(s, element->class));
    }
    return is_literal;
}

/* How many of its bits hold a value that no other bits stand for too. */
static uint64_t unique_bits(Type *type)
{
    const Class *class = type->class;
    if (type->kind == TYPE_ARRAY)
        return type->length * unique_bits(type->target);
    if (!class)
        return type_is_floating(type) || type->kind == TYPE_NULLPTR || type->kind == TYPE_COMPLEX
                   ? 0
                   : 8 * layout_size(type);
    uint64_t sum = 0, least = class->fields.count ? UINT64_MAX : 0;
    for (uint32_t i = 0; i < class->bases.count; i++)
        sum += unique_bits(class->bases.items[i].class->type);
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const Field *field = class->fields.items[i];
        uint64_t bits = field->is_bit_field ? field->bit_width * (field->decl.name != NULL) : unique_bits(field->type);
        sum += bits;
        least = MIN(least, bits);
    }
    return class->is_union ? least : sum;
}

OBJECT_TRAIT(is_trivially_copyable, copies_trivially(s, class))
OBJECT_TRAIT(is_trivial, copies_trivially(s, class) && has_trivial_default(class))
OBJECT_TRAIT(is_standard_layout, has_standard_layout(class))
OBJECT_TRAIT(is_pod, copies_trivially(s, class) && has_trivial_default(class) && has_standard_layout(class))
OBJECT_TRAIT(is_literal_object, is_literal_class(s, class))
OBJECT_TRAIT(has_trivial_constructor, has_trivial_default(class))
OBJECT_TRAIT(has_trivial_copy, is_trivial_in(class, SPECIAL_COPY_CONSTRUCTOR))
OBJECT_TRAIT(has_trivial_assignment, is_trivial_in(class, SPECIAL_COPY_ASSIGNMENT))
OBJECT_TRAIT(ends_trivially, is_trivial_in(class, SPECIAL_DESTRUCTOR))

static bool is_literal_type(Sema *s, Query *query)
{
    return query->type->kind == TYPE_VOID || type_is_reference(query->type) || is_literal_object(s, query);
}

static bool has_trivial_destructor(Sema *s, Query *query)
{
    return type_is_reference(query->type) || ends_trivially(s, query);
}

static bool has_unique_representations(Sema *s, Query *query)
{
    Type *element = type_element(query->type);
    return is_trivially_copyable(s, query) && unique_bits(element) == 8 * layout_size(element);
}

/* What can be done. Each of these builds an operation, which fails if it is ill-formed. */

/* As std::declval gives. */
static Expr *value_of(Sema *s, Type *type, SourceLoc loc)
{
    return node_placeholder(s, type->kind == TYPE_VOID ? type : checked_reference(s, type, REFERENCE_RVALUE, loc), loc);
}

static ExprVec other_values(Sema *s, const Query *query)
{
    ExprVec values = {0};
    for (uint32_t i = 1; i < query->types.count; i++)
        PUSH(s, &values, value_of(s, query->types.items[i].type, query->loc));
    return values;
}

/* Its destructor is a part of the operation. */
static Expr *as_variable(Sema *s, Type *type, Expr *value)
{
    if (type_is_reference(type))
        return value;
    require_concrete(s, type, value->loc);
    return to_glvalue(s, value);
}

static void try_construct(Sema *s, void *data)
{
    Query *query = data;
    if (!type_is_reference(query->type))
        require_complete(s, query->type, query->loc);
    query->built = as_variable(s, query->type, direct_initialize(s, query->type, other_values(s, query), query->loc));
}

static void try_assign(Sema *s, void *data)
{
    Query *query = data;
    query->built = expr_binary(s, OPERATOR_ASSIGN, value_of(s, query->type, query->loc),
                               value_of(s, query->types.items[1].type, query->loc), query->loc);
}

static void try_convert(Sema *s, void *data)
{
    Query *query = data;
    Expr *from = value_of(s, query->type, query->loc);
    Type *to = query->types.items[1].type;
    bool are_void = from->type->kind == TYPE_VOID && to->kind == TYPE_VOID;
    query->built = are_void ? from : as_variable(s, to, copy_initialize(s, to, from));
}

static void try_destroy(Sema *s, void *data)
{
    Query *query = data;
    query->built = as_variable(s, query->type, node_placeholder(s, query->type, query->loc));
}

/* Access is checked as from a place that has nothing to do with the types. */
static bool succeeds(Sema *s, Action *operation, Query *query)
{
    uint32_t horizon = s->context.horizon;
    sema_enter(s, (Deferred){s->global->scope, s->context.position});
    s->context.horizon = horizon;
    s->context.scope = scope_new(s, SCOPE_TEMPLATE, NULL);
    s->context.is_unevaluated = s->context.is_substituting = true;
    s->has_dropped_candidate |= s->has_abridged_class;
    bool is_well_formed = !sema_try_soft(s, operation, query);
    sema_leave(s);
    return is_well_formed;
}

#define OPERATION_TRAITS(name, operation)                                         \
    static bool is_##name(Sema *s, Query *query)                                  \
    {                                                                             \
        return succeeds(s, operation, query);                                     \
    }                                                                             \
    static bool is_nothrow_##name(Sema *s, Query *query)                          \
    {                                                                             \
        return succeeds(s, operation, query) && !expr_may_throw(s, query->built); \
    }
OPERATION_TRAITS(constructible, try_construct)
OPERATION_TRAITS(assignable, try_assign)
OPERATION_TRAITS(convertible, try_convert)
OPERATION_TRAITS(destructible, try_destroy)

#define TRIVIAL_TRAIT(name, operation)                                            \
    static bool is_trivially_##name(Sema *s, Query *query)                        \
    {                                                                             \
        return succeeds(s, operation, query) && !expr_runs_code(s, query->built); \
    }
TRIVIAL_TRAIT(constructible, try_construct)
TRIVIAL_TRAIT(assignable, try_assign)
TRIVIAL_TRAIT(destructible, try_destroy)

typedef struct {
    const char *name;
    uint32_t count; /* of operands; 0 for one or more */
    bool (*holds)(Sema *s, Query *query);
} Trait;

static const Trait traits[] = {
#define TRAIT(name, count, function) {"__" #name, count, function},
#include "front/sema/traits.def"
#undef TRAIT
};

static const Trait *find_trait(const Name *name)
{
    if (strncmp(name->text, "__is_", 5) != 0 && strncmp(name->text, "__has_", 6) != 0 &&
        strncmp(name->text, "__nv_is_", 8) != 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        if (name_is(name, traits[i].name))
            return &traits[i];
    return NULL;
}

bool is_type_trait(const Name *name)
{
    return find_trait(name) != NULL;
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
    Query query = {types, types.items[0].type, loc, NULL};
    return node_integer(s, basic_type(s, TYPE_BOOL), trait->holds(s, &query), loc);
}
