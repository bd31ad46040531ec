#include "front/sema/tree.h"

static bool parameters_equal(TypeVec a, TypeVec b)
{
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof(Type *)));
}

static bool templates_equal(const Template *a, const Template *b)
{
    return a == b || (a && b && a->kind == TEMPLATE_PARAMETER && b->kind == TEMPLATE_PARAMETER && a->index == b->index);
}

static uint64_t template_hash(const Template *template)
{
    return template && template->kind == TEMPLATE_PARAMETER ? template->index : POINTER_KEY(template);
}

static bool same_shape(const Type *a, const Type *b)
{
    return a->kind == b->kind && a->qualifiers == b->qualifiers && a->target == b->target && a->owner == b->owner &&
           a->class == b->class && a->enumeration == b->enumeration && a->length == b->length && a->index == b->index &&
           a->is_unbounded == b->is_unbounded && a->is_variadic == b->is_variadic && a->is_pack == b->is_pack &&
           a->has_arguments == b->has_arguments && a->is_noexcept == b->is_noexcept && a->name == b->name &&
           a->this_qualifiers == b->this_qualifiers && a->this_reference == b->this_reference &&
           templates_equal(a->template, b->template) && parameters_equal(a->parameters, b->parameters) &&
           template_args_equal(a->arguments, b->arguments) && expr_equivalent(a->expression, b->expression);
}

static uint64_t shape_hash(const Type *shape)
{
    uint64_t hash = hash_mix((uint64_t)shape->kind << 8 | shape->qualifiers, shape->length + shape->index);
    hash = hash_mix(hash, POINTER_KEY(shape->target) ^ POINTER_KEY(shape->class) ^ POINTER_KEY(shape->enumeration));
    hash = hash_mix(hash, POINTER_KEY(shape->owner) ^ POINTER_KEY(shape->name) ^ template_hash(shape->template));
    for (uint32_t i = 0; i < shape->parameters.count; i++)
        hash = hash_mix(hash, POINTER_KEY(shape->parameters.items[i]));
    return hash_mix(hash, template_args_hash(shape->arguments));
}

static bool shape_is_dependent(const Type *shape)
{
    for (uint32_t i = 0; i < shape->parameters.count; i++)
        if (shape->parameters.items[i]->is_dependent)
            return true;
    return (shape->kind >= TYPE_PARAMETER && shape->kind <= TYPE_EXPANSION) || shape->expression ||
           (shape->target && shape->target->is_dependent) || (shape->owner && shape->owner->is_dependent);
}

static uint64_t argument_parts(TemplateArgs arguments)
{
    uint64_t parts = 0;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const TemplateArg *argument = &arguments.items[i];
        parts += argument->kind == ARG_TYPE   ? argument->type->parts
                 : argument->kind == ARG_PACK ? argument_parts(argument->pack)
                                              : 1;
    }
    return parts;
}

static uint32_t shape_parts(const Type *shape)
{
    uint64_t parts = 1 + argument_parts(shape->arguments);
    parts += (uint64_t)(shape->target ? shape->target->parts : 0) + (shape->owner ? shape->owner->parts : 0);
    for (uint32_t i = 0; i < shape->parameters.count; i++)
        parts += shape->parameters.items[i]->parts;
    return (uint32_t)MIN(parts, UINT32_MAX);
}

static Type *intern(Types *types, const Type *shape)
{
    void **slot = map_slot(types->arena, &types->interned, shape_hash(shape));
    for (Type *type = *slot; type; type = type->same_hash)
        if (same_shape(type, shape))
            return type;

    Type *type = arena_copy(types->arena, shape, sizeof *shape);
    type->same_hash = *slot;
    *slot = type;
    type->depth = type->target ? type->target->depth + 1 : 0;
    type->parts = shape_parts(type);
    type->is_dependent = shape_is_dependent(type);
    if (!type->qualifiers)
        type->unqualified = type;
    return type;
}

Type *type_intern(Types *types, Type shape)
{
    shape.qualifiers = 0;
    if (shape.kind == TYPE_ARRAY && shape.target->qualifiers) {
        Type plain = shape;
        plain.target = shape.target->unqualified;
        shape.unqualified = intern(types, &plain);
        shape.qualifiers = shape.target->qualifiers;
    }
    return intern(types, &shape);
}

void types_init(Types *types, Arena *arena, bool char_is_signed)
{
    *types = (Types){.arena = arena};
    for (TypeKind kind = TYPE_VOID; kind <= TYPE_UNKNOWN; kind++) {
        bool is_signed = kind == TYPE_SCHAR || kind == TYPE_SHORT || kind == TYPE_INT || kind == TYPE_LONG ||
                         kind == TYPE_LLONG || kind == TYPE_INT128 || (kind == TYPE_CHAR && char_is_signed) ||
                         (kind == TYPE_WCHAR && WCHAR_MIN != 0);
        types->basic[kind] = type_intern(types, (Type){.kind = kind, .is_signed = is_signed});
    }
}

Type *type_pointer(Types *types, Type *target)
{
    return type_intern(types, (Type){.kind = TYPE_POINTER, .target = target});
}

Type *type_reference(Types *types, Type *target, ReferenceKind kind)
{
    bool is_lvalue = kind == REFERENCE_LVALUE || target->kind == TYPE_LVALUE_REFERENCE;
    return type_intern(types, (Type){.kind = is_lvalue ? TYPE_LVALUE_REFERENCE : TYPE_RVALUE_REFERENCE,
                                     .target = type_without_reference(target)});
}

Type *type_array(Types *types, Type *element, uint64_t length)
{
    return type_intern(types, (Type){.kind = TYPE_ARRAY, .target = element, .length = length});
}

Type *type_unbounded_array(Types *types, Type *element)
{
    return type_intern(types, (Type){.kind = TYPE_ARRAY, .target = element, .is_unbounded = true});
}

Type *type_qualified(Types *types, Type *type, unsigned qualifiers)
{
    if (!(qualifiers & ~type->qualifiers) || type_is_reference(type) || type->kind == TYPE_FUNCTION)
        return type;
    Type shape = *type;
    if (type->kind == TYPE_ARRAY) {
        shape.target = type_qualified(types, type->target, qualifiers);
        return type_intern(types, shape);
    }
    shape.qualifiers |= qualifiers;
    return intern(types, &shape);
}

Type *type_decayed(Types *types, Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type_pointer(types, type->target);
    return type->kind == TYPE_FUNCTION ? type_pointer(types, type) : type->unqualified;
}

Type *type_element(Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    return type;
}

const Type *type_underlying(const Type *type)
{
    return type->kind == TYPE_ENUM ? type->enumeration->underlying : type;
}

unsigned type_scalar_size(TypeKind kind)
{
    static const uint8_t sizes[] = {
#define SCALAR(name, spelling, code, bytes) bytes,
#include "front/sema/scalars.def"
#undef SCALAR
    };
    ASSERT(kind < COUNT_OF(sizes));
    return sizes[kind];
}

const char *operator_spelling(Operator op)
{
    static const char *const spellings[] = {
        "",
#define OPERATOR(name, spelling, binary_code, unary_code) spelling,
#include "front/sema/operators.def"
#undef OPERATOR
    };
    return spellings[op];
}

bool template_arg_is_dependent(const TemplateArg *argument)
{
    switch (argument->kind) {
    case ARG_TYPE: return argument->type->is_dependent;
    case ARG_VALUE: return argument->value->is_dependent;
    case ARG_TEMPLATE: return argument->template->kind == TEMPLATE_PARAMETER;
    case ARG_PACK: return template_args_are_dependent(argument->pack);
    default: return false;
    }
}

bool template_args_are_dependent(TemplateArgs arguments)
{
    for (uint32_t i = 0; i < arguments.count; i++)
        if (template_arg_is_dependent(&arguments.items[i]))
            return true;
    return false;
}

bool template_arg_equal(const TemplateArg *a, const TemplateArg *b)
{
    return a->kind == b->kind && a->is_expansion == b->is_expansion && a->type == b->type &&
           templates_equal(a->template, b->template) && expr_equivalent(a->value, b->value) &&
           template_args_equal(a->pack, b->pack);
}

bool template_args_equal(TemplateArgs a, TemplateArgs b)
{
    if (a.count != b.count)
        return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (!template_arg_equal(&a.items[i], &b.items[i]))
            return false;
    return true;
}

uint64_t template_args_hash(TemplateArgs arguments)
{
    uint64_t hash = arguments.count;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const TemplateArg *argument = &arguments.items[i];
        hash = hash_mix(hash, POINTER_KEY(argument->type) ^ template_hash(argument->template));
        if (argument->value && argument->value->kind == EXPR_INTEGER)
            hash = hash_mix(hash, argument->value->as.integer);
        if (argument->value && expr_is_class_argument(argument->value))
            hash = hash_mix(hash, POINTER_KEY(argument->value->as.variable));
        if (argument->pack.count)
            hash = hash_mix(hash, template_args_hash(argument->pack));
    }
    return hash;
}

static bool dependents_equal(const Dependent *a, const Dependent *b)
{
    return a->form == b->form && a->type == b->type && a->name == b->name &&
           template_args_equal(a->arguments, b->arguments);
}

static bool payloads_equal(const Expr *a, const Expr *b)
{
    switch (a->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOAT: return int128_equal(a->as.bits, b->as.bits);
    case EXPR_MEMBER_POINTER: return a->as.member == b->as.member;
    case EXPR_FUNCTION: return a->as.function == b->as.function;
    case EXPR_CALL: return a->as.call.function == b->as.call.function;
    case EXPR_FIELD: return a->as.field == b->as.field;
    case EXPR_AGGREGATE: return !a->type->class || a->as.field == b->as.field;
    case EXPR_PARAMETER: return a->as.parameter.index == b->as.parameter.index;
    case EXPR_DEPENDENT: return dependents_equal(a->as.dependent, b->as.dependent);
    case EXPR_VARIABLE:
        if (a->as.variable->is_parameter && b->as.variable->is_parameter)
            return a->as.variable->index == b->as.variable->index;
        return a->as.variable == b->as.variable;
    default: return true;
    }
}

bool expr_equivalent(const Expr *a, const Expr *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->kind != b->kind || a->op != b->op || a->operand_count != b->operand_count || !payloads_equal(a, b))
        return false;
    if (a->type != b->type && a->kind != EXPR_PARAMETER)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++) {
        const Expr *x = a->operands[i], *y = b->operands[i];
        bool is_as_written = a->kind == EXPR_DEPENDENT && (x->as_written || y->as_written);
        if (!(is_as_written ? expr_equivalent(x->as_written, y->as_written) : expr_equivalent(x, y)))
            return false;
    }
    return true;
}
