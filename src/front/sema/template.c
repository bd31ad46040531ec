/* Template parameters, and the arguments that they take. */
#include "front/sema/template.h"

#include "front/sema/declare.h"
#include "front/sema/overload.h"

TemplateArg type_argument(Type *type)
{
    return (TemplateArg){.kind = ARG_TYPE, .type = type};
}

TemplateArg parameter_placeholder(Sema *s, TemplateArgKind kind, uint32_t index, bool is_pack, const Name *name)
{
    TemplateArg argument = {.kind = kind, .is_expansion = is_pack};
    if (kind == ARG_TYPE) {
        argument.type = type_intern(s->types, (Type){.kind = TYPE_PARAMETER, .index = index, .is_pack = is_pack});
    } else if (kind == ARG_VALUE) {
        argument.value = node_leaf(s, EXPR_PARAMETER, basic_type(s, TYPE_UNKNOWN), current_loc(s));
        argument.value->is_dependent = true;
        argument.value->as.parameter.index = index;
        argument.value->as.parameter.is_pack = is_pack;
    } else {
        argument.template = NEW_DECL(s, Template, DECL_TEMPLATE, name, current_loc(s));
        argument.template->kind = TEMPLATE_PARAMETER;
        argument.template->index = index;
        argument.template->is_pack = is_pack;
    }
    return argument;
}

TemplateArgs placeholder_arguments(Sema *s, const Template *template)
{
    TemplateArgs own = {0};
    for (uint32_t i = 0; i < template->source.parameters.count; i++) {
        const TemplateParameter *parameter = &template->source.parameters.items[i];
        PUSH(s, &own, parameter_placeholder(s, parameter->kind, i, parameter->is_pack, parameter->name));
    }
    return own;
}

static Decl *argument_decl(Sema *s, const Name *name, TemplateArg value)
{
    Argument *argument = NEW_DECL(s, Argument, DECL_ARGUMENT, name, current_loc(s));
    argument->value = value;
    return &argument->decl;
}

void bind_parameter(Sema *s, const TemplateParameter *parameter, TemplateArg value)
{
    if (!parameter->name)
        return;
    s->context.scope->has_placeholders |= template_arg_is_dependent(&value);
    if (!parameter->is_pack) {
        Decl *argument = argument_decl(s, parameter->name, value);
        const Type *type = parameter->type;
        argument->has_fixed_type = type && !type->is_dependent && !type_has_placeholder(type);
        scope_bind(s, s->context.scope, parameter->name, argument);
        return;
    }
    Pack *pack = NEW_DECL(s, Pack, DECL_PACK, parameter->name, current_loc(s));
    pack->kind = parameter->kind;
    for (uint32_t i = 0; i < value.pack.count; i++)
        PUSH(s, &pack->elements, argument_decl(s, parameter->name, value.pack.items[i]));
    scope_bind(s, s->context.scope, parameter->name, &pack->decl);
}

void enter_template(Sema *s, const TemplateSource *source, TemplateArgs arguments, uint32_t position)
{
    uint32_t horizon = s->context.horizon;
    sema_enter(s, (Deferred){source->declaration.scope, position});
    s->context.horizon = horizon;
    scope_push(s, SCOPE_TEMPLATE);
    for (uint32_t i = 0; i < arguments.count && i < source->parameters.count; i++)
        bind_parameter(s, &source->parameters.items[i], arguments.items[i]);
}

void enter_substitution(Sema *s, const TemplateSource *source, TemplateArgs arguments, uint32_t position)
{
    enter_template(s, source, arguments, position);
    s->context.is_substituting = true;
}

TemplateArgs flatten_arguments(Sema *s, TemplateArgs arguments)
{
    if (!arguments.count || VEC_LAST(&arguments).kind != ARG_PACK)
        return arguments;
    TemplateArgs flat = {0}, pack = VEC_LAST(&arguments).pack;
    for (uint32_t i = 0; i + 1 < arguments.count + pack.count; i++)
        PUSH(s, &flat, i + 1 < arguments.count ? arguments.items[i] : pack.items[i + 1 - arguments.count]);
    return flat;
}

static const char *parameter_text(Sema *s, const Template *template, uint32_t index)
{
    const Name *name = template->source.parameters.items[index].name;
    if (name)
        return arena_printf(s->arena, "parameter '%s' of '%s'", name->text, DECL_TEXT(s, template));
    return arena_printf(s->arena, "parameter %u of '%s'", index + 1, DECL_TEXT(s, template));
}

static TemplateArg default_template_argument(Sema *s, Template *template, TemplateArgs earlier, SourceLoc loc)
{
    for (uint32_t i = 0; i <= template->earlier.count; i++) {
        const TemplateSource *source = i ? &template->earlier.items[i - 1] : &template->source;
        uint32_t position =
            earlier.count < source->parameters.count ? source->parameters.items[earlier.count].default_position : 0;
        if (!position)
            continue;
        enter_substitution(s, source, earlier, position);
        sema_push_frame(s, &template->decl, loc);
        TemplateArg argument = s->grammar->template_argument(s);
        sema_leave(s);
        return argument;
    }
    sema_fail(s, loc, "nothing gives a value to the template %s", parameter_text(s, template, earlier.count));
}

static Type *value_parameter_type(Sema *s, const Template *template, TemplateArgs earlier)
{
    const TemplateParameter *parameter = &template->source.parameters.items[earlier.count];
    if (!parameter->type->is_dependent || template_args_are_dependent(earlier))
        return parameter->type;
    enter_substitution(s, &template->source, earlier, parameter->type_position);
    Type *type = s->grammar->parameter_type(s);
    sema_leave(s);
    return type;
}

/* An argument may not narrow, [temp.arg.nontype]. Outside substitution that is let pass, as in braces. */
static void require_same_integer(Sema *s, Expr *converted, Expr *given)
{
    bool keeps_sign =
        converted->type->is_signed == type_underlying(given->type)->is_signed || (int64_t)converted->as.integer >= 0;
    if (converted->as.integer != given->as.integer || !keeps_sign)
        sema_fail(s, given->loc, "this value does not fit in '%s'", TYPE_TEXT(s, converted->type));
}

static Expr *convert_value(Sema *s, Type *type, Expr *value)
{
    if (value->is_dependent || type->is_dependent)
        return !value->is_dependent && type_is_integer(value->type) ? constant_value(s, value) : value;
    if (type_has_placeholder(type))
        type = deduce_placeholder(s, type, (Initializer){INIT_COPY, expr_list(s, 1, value, NULL, NULL)}, value->loc);
    if (type_is_reference(type)) {
        Expr *address = constant_value(s, node_address(s, copy_initialize(s, type, value)));
        if (address->kind == EXPR_ADDRESS)
            return address->operands[0];
    }
    if (s->unit->is_cxx20 && type->class)
        return class_argument(s, type, value);
    bool is_exact = value->type->unqualified == type->unqualified || !type_is_arithmetic(value->type);
    if (s->unit->is_cxx20 && type_is_floating(type) && (is_exact || !s->context.is_substituting))
        return constant_value(s, copy_initialize(s, type->unqualified, value));
    if (!type_is_scalar(type) || type_is_floating(type) || type_is_floating(value->type))
        sema_fail(s, value->loc, "a template argument cannot have type '%s'",
                  TYPE_TEXT(s, type_is_floating(value->type) ? value->type : type));
    TypeKind given = type_decayed(s->types, value->type)->kind;
    if (s->context.is_substituting && type->kind == TYPE_BOOL &&
        (given == TYPE_POINTER || given == TYPE_MEMBER_POINTER))
        sema_fail(s, value->loc, "a template argument does not narrow '%s' to 'bool'", TYPE_TEXT(s, value->type));
    Expr *converted = constant_value(s, copy_initialize(s, type, value));
    if (s->context.is_substituting && type_is_integer(type) && type_is_integer(type_underlying(value->type)))
        require_same_integer(s, converted, constant_value(s, value));
    return converted;
}

static bool has_default(const Template *template, uint32_t index)
{
    for (uint32_t i = 0; i < template->earlier.count; i++)
        if (index < template->earlier.items[i].parameters.count &&
            template->earlier.items[i].parameters.items[index].default_position)
            return true;
    return template->source.parameters.items[index].default_position;
}

/* [temp.arg.template]/3: whether `given` takes whatever a template with the parameters `wanted` does. */
static bool takes_same_arguments(const Template *given, const TemplateParameters *wanted)
{
    const TemplateParameters *own = &given->source.parameters;
    uint32_t next = 0;
    for (uint32_t i = 0; i < own->count; i++) {
        if (next == wanted->count)
            return own->items[i].is_pack || has_default(given, i);
        do {
            if (own->items[i].kind != wanted->items[next].kind &&
                !(wanted->items[next].is_pack && has_default(given, i)))
                return false;
            next += !wanted->items[next].is_pack;
        } while (own->items[i].is_pack && next < wanted->count && !wanted->items[next].is_pack);
    }
    return next == wanted->count || wanted->items[next].is_pack;
}

static TemplateArg convert_argument(Sema *s, const Template *template, uint32_t index, Type *value_type,
                                    TemplateArg given, SourceLoc loc)
{
    static const char *const kinds[] = {"", "a type", "a value", "a template", ""};
    TemplateArgKind wanted = template->source.parameters.items[index].kind;
    if (wanted == ARG_TEMPLATE && given.kind == ARG_TYPE && given.type->class && given.type->class->decl.template)
        return (TemplateArg){.kind = ARG_TEMPLATE, .template = given.type->class->decl.template};
    if (wanted == ARG_TEMPLATE && given.kind == ARG_VALUE && given.value->is_dependent)
        return given;
    if (given.kind != wanted)
        sema_fail(s, loc, "the template %s takes %s, not %s", parameter_text(s, template, index), kinds[wanted],
                  kinds[given.kind]);
    if (wanted == ARG_VALUE)
        given.value = convert_value(s, value_type, given.value);
    const TemplateSource *head = template->source.parameters.items[index].head;
    if (head && given.template->kind != TEMPLATE_PARAMETER && !takes_same_arguments(given.template, &head->parameters))
        sema_fail(s, loc, "'%s' takes other arguments than the template %s does", DECL_TEXT(s, given.template),
                  parameter_text(s, template, index));
    return given;
}

TemplateArg complete_argument(Sema *s, Template *template, TemplateArgs earlier, TemplateArg given, SourceLoc loc)
{
    const TemplateParameter *parameter = &template->source.parameters.items[earlier.count];
    if (given.kind == ARG_NONE && !parameter->is_pack)
        given = default_template_argument(s, template, earlier, loc);
    Type *value_type =
        parameter->kind == ARG_VALUE && !parameter->types ? value_parameter_type(s, template, earlier) : NULL;
    if (!parameter->is_pack)
        return convert_argument(s, template, earlier.count, value_type, given, loc);
    TemplateArg pack = {.kind = ARG_PACK};
    if (parameter->types && parameter->types->count != given.pack.count) {
        if (template_args_are_dependent(given.pack))
            return given;
        sema_fail(s, loc, "the template %s takes %u values, not %u", parameter_text(s, template, earlier.count),
                  parameter->types->count, given.pack.count);
    }
    for (uint32_t i = 0; i < given.pack.count; i++) {
        value_type = parameter->types ? parameter->types->items[i] : value_type;
        TemplateArg element = convert_argument(s, template, earlier.count, value_type, given.pack.items[i], loc);
        PUSH(s, &pack.pack, element);
    }
    return pack;
}

TemplateArgs match_arguments(Sema *s, Template *template, TemplateArgs given, SourceLoc loc)
{
    sema_check_limit(s, loc, given.count, MAX_TEMPLATE_ARGUMENTS, "too many template arguments");
    const TemplateParameters *parameters = &template->source.parameters;
    TemplateArgs matched = {0};
    VEC_RESERVE(s->arena, &matched, parameters->count);
    uint32_t used = 0;
    for (uint32_t i = 0; i < parameters->count; i++) {
        TemplateArg next = {0};
        if (parameters->items[i].is_pack) {
            next.kind = ARG_PACK;
            for (; used < given.count; used++)
                PUSH(s, &next.pack, given.items[used]);
        } else if (used < given.count) {
            next = given.items[used++];
        }
        if (next.is_expansion)
            return given;
        next = complete_argument(s, template, matched, next, loc);
        PUSH(s, &matched, next);
    }
    if (used < given.count && !given.items[used].is_expansion)
        sema_fail(s, loc, "'%s' takes %u template argument%s, not %u", DECL_TEXT(s, template), used,
                  used == 1 ? "" : "s", given.count);
    return matched;
}
