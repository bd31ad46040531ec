/* Template argument deduction and partial ordering, [temp.deduct].
 *
 * A pattern P is matched against a type A. Only the parameters in P are unknowns: those in A, which appear when two
 * templates are ordered, are compared as they are. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"
#include "front/sema/template.h"

typedef uint64_t ParameterSet;

typedef struct {
    Sema *s;
    const TemplateParameters *parameters;
    TemplateArg *values;   /* ARG_NONE until known. While a pack is being expanded, its current element */
    ParameterSet given;    /* explicitly, so not deduced */
    ParameterSet finished; /* packs that can grow no longer */
    bool is_for_result;    /* of a conversion function: then P is what becomes A, and may gain qualifiers */

    uint32_t conflict; /* 1 + the parameter that got two values */
    TemplateArg other; /* its second value */
} Deduction;

/* What P may add to A. */
enum { MATCH_EXACT = 0, MATCH_MORE_QUALIFIED = 1, MATCH_BASE = 2 };

static bool match_type(Deduction *d, Type *p, Type *a, unsigned flags);
static bool match_list(Deduction *d, TemplateArgs p, TemplateArgs a);

static ParameterSet only(uint32_t index)
{
    return index < MAX_TEMPLATE_PARAMETERS ? (ParameterSet)1 << index : 0;
}

static ParameterSet deducible_in(const Type *type);

static ParameterSet deducible_in_value(const Expr *value)
{
    return value && value->kind == EXPR_PARAMETER ? only(value->as.parameter.index) : 0;
}

static ParameterSet deducible_in_template(const Template *template)
{
    return template && template->kind == TEMPLATE_PARAMETER ? only(template->index) : 0;
}

static ParameterSet deducible_in_argument(const TemplateArg *argument)
{
    ParameterSet set =
        deducible_in(argument->type) | deducible_in_value(argument->value) | deducible_in_template(argument->template);
    for (uint32_t i = 0; i < argument->pack.count; i++)
        set |= deducible_in_argument(&argument->pack.items[i]);
    return set;
}

static bool is_opaque(const Type *type)
{
    return type->kind == TYPE_MEMBER_OF || type->kind == TYPE_DECLTYPE ||
           (type->kind == TYPE_TEMPLATE_ID && type->template->kind == TEMPLATE_ALIAS);
}

static ParameterSet deducible_in(const Type *type)
{
    if (!type || !type->is_dependent || is_opaque(type))
        return 0;
    if (type->kind == TYPE_PARAMETER)
        return only(type->index);
    ParameterSet set = deducible_in(type->target) | deducible_in(type->owner) | deducible_in_value(type->expression) |
                       deducible_in_template(type->template);
    for (uint32_t i = 0; i < type->parameters.count; i++)
        set |= deducible_in(type->parameters.items[i]);
    for (uint32_t i = 0; i < type->arguments.count; i++)
        set |= deducible_in_argument(&type->arguments.items[i]);
    return set;
}

static Deduction deduction_new(Sema *s, const TemplateParameters *parameters)
{
    return (Deduction){
        .s = s, .parameters = parameters, .values = ARENA_ARRAY(s->arena, TemplateArg, parameters->count + 1)};
}

static Deduction deduction_copy(const Deduction *d)
{
    Deduction copy = *d;
    copy.values = arena_copy(d->s->arena, d->values, (d->parameters->count + 1) * sizeof *d->values);
    return copy;
}

static bool same_value(const TemplateArg *a, const TemplateArg *b)
{
    if (a->kind == ARG_VALUE && b->kind == ARG_VALUE && a->value->kind == EXPR_INTEGER &&
        b->value->kind == EXPR_INTEGER)
        return int128_equal(a->value->as.bits, b->value->as.bits);
    return a->kind == b->kind && a->type == b->type && expr_equivalent(a->value, b->value) &&
           (a->kind != ARG_TEMPLATE || template_arg_equal(a, b));
}

static bool assign(Deduction *d, uint32_t index, TemplateArg value)
{
    if (index >= d->parameters->count)
        return true;
    value.is_expansion = false;
    if (d->values[index].kind == ARG_NONE)
        d->values[index] = value;
    if (same_value(&d->values[index], &value))
        return true;
    d->conflict = index + 1;
    d->other = value;
    return false;
}

static bool match_value(Deduction *d, const Expr *p, Expr *a)
{
    TemplateArg pattern = {.kind = ARG_VALUE, .value = (Expr *)p}, value = {.kind = ARG_VALUE, .value = a};
    if (p->kind == EXPR_PARAMETER)
        return assign(d, p->as.parameter.index, value);
    return p->is_dependent || (!type_is_integer(type_underlying(p->type)) && !a->is_dependent) ||
           same_value(&pattern, &value);
}

static bool match_template(Deduction *d, const Template *p, Template *a)
{
    if (p->kind == TEMPLATE_PARAMETER)
        return assign(d, p->index, (TemplateArg){.kind = ARG_TEMPLATE, .template = a});
    return p == a;
}

/* `template <int N>` deduces nothing from a `std::array<T, N>`, whose length is a size_t, [temp.deduct.type]/18. */
static bool has_parameter_type(const Deduction *d, const Expr *p, const Expr *a)
{
    if (p->kind != EXPR_PARAMETER || p->as.parameter.index >= d->parameters->count ||
        d->given & only(p->as.parameter.index))
        return true;
    const Type *declared = d->parameters->items[p->as.parameter.index].type;
    return a->is_dependent || !declared || declared->is_dependent || !type_is_integer(type_underlying(declared)) ||
           declared->unqualified == a->type;
}

static bool match_argument(Deduction *d, const TemplateArg *p, const TemplateArg *a)
{
    if (p->kind != a->kind)
        return false;
    if (p->kind == ARG_TYPE)
        return match_type(d, p->type, a->type, MATCH_EXACT);
    if (p->kind == ARG_TEMPLATE)
        return match_template(d, p->template, a->template);
    return has_parameter_type(d, p->value, a->value) && match_value(d, p->value, a->value);
}

/* While a pattern is matched against each of several things, its packs collect one element each time. */
typedef struct {
    ParameterSet packs;
    TemplateArg *before, *collected;
    uint32_t count;
} Expanding;

static void load_elements(Deduction *d, const Expanding *e)
{
    for (uint32_t i = 0; i < d->parameters->count; i++)
        if (e->packs & only(i))
            d->values[i] = e->count < e->before[i].pack.count ? e->before[i].pack.items[e->count] : (TemplateArg){0};
}

static Expanding expanding_begin(Deduction *d, ParameterSet mentioned)
{
    Expanding e = {0, deduction_copy(d).values, ARENA_ARRAY(d->s->arena, TemplateArg, d->parameters->count + 1), 0};
    for (uint32_t i = 0; i < d->parameters->count; i++)
        e.packs |= d->parameters->items[i].is_pack ? mentioned & only(i) : 0;
    load_elements(d, &e);
    return e;
}

static bool expanding_step(Deduction *d, Expanding *e)
{
    for (uint32_t i = 0; i < d->parameters->count; i++) {
        if (!(e->packs & only(i)))
            continue;
        if (d->values[i].kind == ARG_NONE)
            return false;
        PUSH(d->s, &e->collected[i].pack, d->values[i]);
    }
    e->count++;
    load_elements(d, e);
    return true;
}

static bool expanding_end(Deduction *d, const Expanding *e)
{
    for (uint32_t i = 0; i < d->parameters->count; i++) {
        if (!(e->packs & only(i)))
            continue;
        uint32_t known = e->before[i].pack.count;
        if (e->count < known || (e->count > known && d->finished & only(i)))
            return false;
        d->values[i] = (TemplateArg){.kind = ARG_PACK, .pack = e->collected[i].pack};
    }
    d->finished |= e->packs;
    return true;
}

static bool match_list(Deduction *d, TemplateArgs p, TemplateArgs a)
{
    p = flatten_arguments(d->s, p);
    a = flatten_arguments(d->s, a);
    for (uint32_t i = 0; i < p.count; i++) {
        if (!p.items[i].is_expansion) {
            if (i >= a.count || a.items[i].is_expansion || !match_argument(d, &p.items[i], &a.items[i]))
                return false;
            continue;
        }
        if (i + 1 < p.count)
            return true;
        Expanding e = expanding_begin(d, deducible_in_argument(&p.items[i]));
        for (uint32_t j = i; j < a.count; j++)
            if (!match_argument(d, &p.items[i], &a.items[j]) || !expanding_step(d, &e))
                return false;
        return expanding_end(d, &e);
    }
    return a.count == p.count;
}

static TemplateArgs parameters_as_arguments(Sema *s, const Type *function)
{
    TemplateArgs list = {0};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Type *type = function->parameters.items[i];
        TemplateArg argument = type_argument(type->kind == TYPE_EXPANSION ? type->target : type);
        argument.is_expansion = type->kind == TYPE_EXPANSION;
        PUSH(s, &list, argument);
    }
    return list;
}

/* A template template parameter may take fewer arguments than its argument, if the rest have defaults. */
static TemplateArgs without_defaults(const Type *p, const Template *template, TemplateArgs a)
{
    if (p->template->kind != TEMPLATE_PARAMETER || (p->arguments.count && VEC_LAST(&p->arguments).is_expansion))
        return a;
    while (a.count > p->arguments.count && a.count <= template->source.parameters.count &&
           template->source.parameters.items[a.count - 1].default_position)
        a.count--;
    return a;
}

static bool match_instance(Deduction *d, const Type *p, const Type *a)
{
    Template *template = a->class ? a->class->decl.template : a->kind == TYPE_TEMPLATE_ID ? a->template : NULL;
    return template && match_template(d, p->template, template) &&
           match_list(d, p->arguments,
                      without_defaults(p, template, a->class ? a->class->decl.arguments : a->arguments));
}

/* Returns how many of a class and its bases fit, not looking above one that does. */
static uint32_t match_nearest(const Deduction *d, const Type *p, Class *class, Deduction *result, Class **last)
{
    if (class == *last)
        return 0;
    Deduction trial = deduction_copy(d);
    if (match_instance(&trial, p, class->type)) {
        *result = trial;
        *last = class;
        return 1;
    }
    uint32_t count = 0;
    class_is_complete(d->s, class, current_loc(d->s));
    for (uint32_t i = 0; i < class->bases.count; i++)
        count += match_nearest(d, p, class->bases.items[i].class, result, last);
    return count;
}

static bool match_array(Deduction *d, const Type *p, const Type *a, unsigned flags)
{
    if (p->is_unbounded != a->is_unbounded || !match_type(d, p->target, a->target, flags & MATCH_MORE_QUALIFIED))
        return false;
    if (!p->expression)
        return !a->expression && p->length == a->length;
    Expr *length =
        a->expression ? a->expression : node_integer(d->s, basic_type(d->s, TYPE_ULONG), a->length, current_loc(d->s));
    return match_value(d, p->expression, length);
}

static bool match_function(Deduction *d, const Type *p, const Type *a)
{
    return p->is_variadic == a->is_variadic && p->this_qualifiers == a->this_qualifiers &&
           p->this_reference == a->this_reference &&
           (type_has_placeholder(p->target) || match_type(d, p->target, a->target, MATCH_EXACT)) &&
           match_list(d, parameters_as_arguments(d->s, p), parameters_as_arguments(d->s, a));
}

static bool match_noexcept(Deduction *d, const Type *p, const Type *a, unsigned flags)
{
    if (!p->expression)
        return p->is_noexcept ? a->is_noexcept : flags & MATCH_MORE_QUALIFIED || (!a->is_noexcept && !a->expression);
    Expr *value = node_integer(d->s, basic_type(d->s, TYPE_BOOL), a->is_noexcept, current_loc(d->s));
    return match_value(d, p->expression, a->expression ? a->expression : value);
}

static bool match_type(Deduction *d, Type *p, Type *a, unsigned flags)
{
    unsigned p_qualifiers = p->qualifiers & QUALIFIERS_CV, a_qualifiers = a->qualifiers & QUALIFIERS_CV;
    bool is_loose = flags & MATCH_MORE_QUALIFIED;
    if (is_opaque(p))
        return true;
    if (!p->is_dependent)
        return is_loose
                   ? types_are_similar(p, a->is_noexcept && !p->is_noexcept ? type_with_noexcept(d->s, a, false) : a)
                   : p == a;
    /* What is given explicitly is put in, and not deduced. */
    Type *given = p->kind == TYPE_PARAMETER && d->given & only(p->index) ? d->values[p->index].type : NULL;
    if (given && (is_loose ? types_are_similar(given, a) : type_qualified(d->s->types, given, p->qualifiers) == a))
        return true;
    if (p->kind == TYPE_PARAMETER)
        return (is_loose || !(p->qualifiers & ~a->qualifiers)) &&
               assign(d, p->index, type_argument(type_without_qualifiers(d->s, a, p->qualifiers)));
    if (p->kind != TYPE_ARRAY &&
        (is_loose ? a_qualifiers & ~p_qualifiers && !d->is_for_result : a_qualifiers != p_qualifiers))
        return false;
    if (p->kind == TYPE_TEMPLATE_ID) {
        Deduction result = *d;
        if (!(flags & MATCH_BASE) || !a->class)
            return match_instance(d, p, a);
        if (match_nearest(d, p, a->class, &result, &(Class *){NULL}) != 1)
            return false;
        *d = result;
        return true;
    }
    if (p->kind != a->kind)
        return false;
    /* A function cannot be const, so `const T *` does not fit a pointer to one. */
    if ((p->kind == TYPE_POINTER || p->kind == TYPE_MEMBER_POINTER) && p->target->qualifiers &&
        a->target->kind == TYPE_FUNCTION)
        return false;
    switch (p->kind) {
    case TYPE_ARRAY: return match_array(d, p, a, flags);
    case TYPE_FUNCTION: return match_function(d, p, a) && match_noexcept(d, p, a, flags);
    case TYPE_MEMBER_POINTER:
        return match_type(d, p->owner, a->owner, MATCH_EXACT) &&
               match_type(d, p->target, a->target, flags & MATCH_MORE_QUALIFIED);
    default:
        return match_type(d, p->target, a->target,
                          p->target->kind == TYPE_POINTER ? flags & MATCH_MORE_QUALIFIED : flags);
    }
}

static bool match_expression(Deduction *d, Type *parameter, Expr *argument);

static bool match_braced(Deduction *d, const Type *p, const Expr *list)
{
    bool is_list = p->kind == TYPE_TEMPLATE_ID && is_standard_template(&p->template->decl, "initializer_list");
    if ((!is_list && p->kind != TYPE_ARRAY) || !list->operand_count)
        return true;
    for (uint32_t i = 0; i < list->operand_count; i++)
        if (!match_expression(d, is_list ? p->arguments.items[0].type : p->target, list->operands[i]))
            return false;
    return is_list || !p->expression ||
           match_value(d, p->expression,
                       node_integer(d->s, basic_type(d->s, TYPE_ULONG), list->operand_count, list->loc));
}

static bool match_overloads(Deduction *d, Type *parameter, const Expr *argument)
{
    const Found *found = &argument->as.overloads->id.found;
    Deduction result = *d;
    uint32_t fitting = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        Function *function = (Function *)found->items[i]->decl;
        if (function->decl.kind != DECL_FUNCTION)
            return true;
        Deduction trial = deduction_copy(d);
        Expr *value = function->has_this ? expr_member_pointer(d->s, &function->decl, argument->loc)
                                         : node_function(d->s, function, argument->loc);
        if (match_expression(&trial, parameter, argument->op == OPERATOR_AND ? to_prvalue(d->s, value) : value)) {
            result = trial;
            fitting++;
        }
    }
    if (fitting == 1)
        *d = result;
    return true;
}

/* [temp.deduct.call] */
static bool match_expression(Deduction *d, Type *parameter, Expr *argument)
{
    Type *p = type_without_reference(parameter), *a = argument->type;
    ParameterSet unknown = deducible_in(p) & ~d->given;
    if (!unknown)
        return true;
    if (argument->kind == EXPR_BRACED)
        return match_braced(d, p, argument);
    if (argument->kind == EXPR_OVERLOADS)
        return match_overloads(d, parameter, argument);
    if (!type_is_reference(parameter))
        return match_type(d, p->unqualified, type_decayed(d->s->types, a), MATCH_MORE_QUALIFIED | MATCH_BASE);
    if (parameter->kind == TYPE_RVALUE_REFERENCE && p->kind == TYPE_PARAMETER && !p->qualifiers &&
        argument->category == LVALUE)
        a = type_reference(d->s->types, a, REFERENCE_LVALUE);
    return match_type(d, p, a, MATCH_MORE_QUALIFIED | MATCH_BASE);
}

static bool is_given_element(const Deduction *d, const Expanding *e)
{
    for (uint32_t i = 0; i < d->parameters->count; i++)
        if (e->packs & only(i) && (e->count >= e->before[i].pack.count || d->finished & only(i)))
            return false;
    return e->packs != 0;
}

/* Returns 0, or 1 + the argument that does not fit. */
static uint32_t match_call(Deduction *d, const Type *function, ExprVec arguments)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Type *p = function->parameters.items[i];
        if (p->kind != TYPE_EXPANSION) {
            if (next < arguments.count && !match_expression(d, p, arguments.items[next]))
                return next + 1;
            next++;
        } else if (i + 1 == function->parameters.count) {
            Expanding e = expanding_begin(d, deducible_in(p->target));
            for (; next < arguments.count; next++)
                if ((!is_given_element(d, &e) && !match_expression(d, p->target, arguments.items[next])) ||
                    !expanding_step(d, &e))
                    return next + 1;
            if (!expanding_end(d, &e))
                return arguments.count + 1;
        }
    }
    return 0;
}

typedef struct {
    Deduction deduction;
    Template *template;
    SourceLoc loc;
    Function *function;
} Completion;

static bool take_explicit(Deduction *d, const Id *id)
{
    TemplateArgs given = id ? id->arguments : (TemplateArgs){0};
    uint32_t used = 0;
    for (uint32_t i = 0; i < d->parameters->count && used < given.count; i++) {
        const TemplateParameter *parameter = &d->parameters->items[i];
        if (!parameter->is_pack) {
            d->values[i] = given.items[used++];
            d->given |= only(i);
            if (d->values[i].kind == ARG_VALUE && parameter->kind == ARG_VALUE && !type_is_reference(parameter->type) &&
                parameter->type->kind != TYPE_DECLTYPE_AUTO &&
                type_is_integer(type_underlying(d->values[i].value->type)))
                d->values[i].value = to_prvalue(d->s, d->values[i].value);
            continue;
        }
        d->values[i].kind = ARG_PACK;
        for (; used < given.count; used++)
            PUSH(d->s, &d->values[i].pack, given.items[used]);
    }
    return used == given.count;
}

static void complete_function(Sema *s, void *data)
{
    Completion *completion = data;
    const Deduction *d = &completion->deduction;
    TemplateArgs arguments = {0};
    sema_keep(s);
    s->context.is_substituting = true;
    for (uint32_t i = 0; i < d->parameters->count; i++) {
        TemplateArg argument = complete_argument(s, completion->template, arguments, d->values[i], completion->loc);
        PUSH(s, &arguments, argument);
    }
    sema_leave(s);
    completion->function = specialize_function(s, completion->template, arguments, completion->loc);
}

/* In `template <class T, T value>`, the value gives T if nothing else has. */
static void deduce_types_of_values(Deduction *d)
{
    ParameterSet unknown = 0;
    for (uint32_t i = 0; i < d->parameters->count; i++) {
        const TemplateArg *value = &d->values[i];
        Type *type = d->parameters->items[i].type;
        unknown |= value->kind == ARG_NONE ? only(i) : 0;
        if (value->kind == ARG_PACK && value->pack.count)
            value = value->pack.items;
        if (value->kind == ARG_VALUE && !(d->given & only(i)) && !value->value->is_dependent &&
            deducible_in(type) & unknown)
            match_type(d, type_without_reference(type),
                       type_is_reference(type) ? value->value->type : value->value->type->unqualified, MATCH_EXACT);
    }
}

static Function *complete(Deduction *d, Template *template, SourceLoc loc, const char **why)
{
    deduce_types_of_values(d);
    Completion completion = {*d, template, loc, NULL};
    const Problem *problem = sema_try_soft(d->s, complete_function, &completion);
    if (problem && why)
        *why = problem->text;
    return completion.function;
}

static const char *mismatch_text(const Deduction *d, const Template *template, ExprVec arguments, uint32_t index)
{
    Sema *s = d->s;
    const TypeVec *parameters = &template->pattern->type->parameters;
    if (d->conflict && d->other.kind == ARG_TYPE && d->values[d->conflict - 1].kind == ARG_TYPE)
        return arena_printf(
            s->arena, "'%s' would be both '%s' and '%s'",
            pattern_text(s->arena, parameter_placeholder(s, ARG_TYPE, d->conflict - 1, false, NULL).type, template),
            TYPE_TEXT(s, d->values[d->conflict - 1].type), TYPE_TEXT(s, d->other.type));
    if (index >= arguments.count)
        return "its parameter packs would differ in length";
    return arena_printf(s->arena, "argument %u is '%s', which does not fit '%s'", index + 1,
                        TYPE_TEXT(s, arguments.items[index]->type),
                        pattern_text(s->arena, parameters->items[MIN(index, parameters->count - 1)], template));
}

static bool has_right_count(const Function *pattern, uint32_t count)
{
    const Type *type = pattern->type;
    for (uint32_t i = 0; i < type->parameters.count; i++)
        if (type->parameters.items[i]->kind == TYPE_EXPANSION)
            return true;
    return count >= required_arguments(pattern) && (count <= type->parameters.count || type->is_variadic);
}

Function *deduce_call(Sema *s, Template *template, const Id *id, ExprVec arguments, SourceLoc loc, const char **why)
{
    Deduction d = deduction_new(s, &template->source.parameters);
    const char *unused;
    if (!has_right_count(template->pattern, arguments.count)) {
        *(why ? why : &unused) = "it takes a different number of arguments";
        return NULL;
    }
    if (!take_explicit(&d, id)) {
        *(why ? why : &unused) = "it takes fewer template arguments";
        return NULL;
    }
    uint32_t misfit = match_call(&d, template->pattern->type, arguments);
    if (misfit && why)
        *why = mismatch_text(&d, template, arguments, misfit - 1);
    return misfit ? NULL : complete(&d, template, loc, why);
}

Function *deduce_from_type(Sema *s, Template *template, const Id *id, Type *type, SourceLoc loc)
{
    Deduction d = deduction_new(s, &template->source.parameters);
    if (!take_explicit(&d, id))
        return NULL;
    Type *p = template->pattern->type;
    if (type && deducible_in(p) & ~d.given && !match_function(&d, p, type))
        return NULL;
    return complete(&d, template, loc, NULL);
}

Function *deduce_conversion(Sema *s, Template *template, Type *to, SourceLoc loc)
{
    Deduction d = deduction_new(s, &template->source.parameters);
    d.is_for_result = true;
    Type *result = template->pattern->type->target, *a = type_without_reference(to);
    if (!match_type(&d, type_without_reference(result), type_is_reference(result) ? a : a->unqualified,
                    MATCH_MORE_QUALIFIED))
        return NULL;
    return complete(&d, template, loc, NULL);
}

bool deduce_leading(Sema *s, Template *template, ExprVec arguments, uint32_t count, TemplateArgs *deduced)
{
    Deduction d = deduction_new(s, &template->source.parameters);
    if (!has_right_count(template->pattern, arguments.count) || match_call(&d, template->pattern->type, arguments))
        return false;
    *deduced = (TemplateArgs){d.values, count, count};
    return true;
}

bool deduce_by_signature(Sema *s, const Template *template, Type *signature, ExprVec arguments, TemplateArgs *deduced)
{
    Deduction d = deduction_new(s, &template->source.parameters);
    *deduced = (TemplateArgs){d.values, d.parameters->count, d.parameters->count};
    return !match_call(&d, signature, arguments);
}

Type *deduce_one(Sema *s, Type *pattern, Expr *argument)
{
    TemplateParameter parameter = {.kind = ARG_TYPE};
    TemplateParameters parameters = {&parameter, 1, 1};
    Deduction d = deduction_new(s, &parameters);
    return match_expression(&d, pattern, argument) ? d.values[0].type : NULL;
}

bool deduce_pattern(Sema *s, const TemplateSource *source, TemplateArgs arguments, TemplateArgs *deduced)
{
    Deduction d = deduction_new(s, &source->parameters);
    if (!match_list(&d, source->pattern, arguments))
        return false;
    deduce_types_of_values(&d);
    *deduced = (TemplateArgs){d.values, source->parameters.count, source->parameters.count};
    return true;
}

static bool pattern_covers(Sema *s, const TemplateSource *general, const TemplateSource *special)
{
    Deduction d = deduction_new(s, &general->parameters);

    return match_list(&d, general->pattern, special->pattern);
}

bool pattern_is_more_specialized(Sema *s, const TemplateSource *a, const TemplateSource *b)
{
    return pattern_covers(s, b, a) && !pattern_covers(s, a, b);
}

/* The types by which a template is ordered against its rival: a member operator's object counts as a parameter. */
static TemplateArgs ordering_types(Sema *s, const Function *pattern, const Function *rival, bool compares_results)
{
    TemplateArgs list = {0}, parameters = parameters_as_arguments(s, pattern->type);
    if (compares_results) {
        PUSH(s, &list, type_argument(pattern->type->target));
    } else if (pattern->kind == FUNCTION_OPERATOR && pattern->has_this && !rival->has_this) {
        Type *object = type_qualified(s->types, decl_class(&pattern->decl)->type, pattern->type->this_qualifiers);
        ReferenceKind kind = pattern->type->this_reference ? pattern->type->this_reference : REFERENCE_LVALUE;
        PUSH(s, &list, type_argument(type_reference(s->types, object, kind)));
    }
    for (uint32_t i = 0; i < parameters.count; i++)
        PUSH(s, &list, parameters.items[i]);
    return list;
}

static bool is_pack_at(TemplateArgs list, uint32_t index)
{
    return index < list.count && list.items[index].is_expansion;
}

/* The first `count` types, without references and qualifiers. */
static TemplateArgs compared_types(Sema *s, TemplateArgs list, uint32_t count)
{
    TemplateArgs compared = {0};
    for (uint32_t i = 0; i < MIN(list.count, count); i++) {
        PUSH(s, &compared, list.items[i]);
        compared.items[i].type = type_without_reference(list.items[i].type)->unqualified;
    }
    return compared;
}

/* The parameters in a type, including those that it cannot deduce. */
static ParameterSet mentioned_in(const Type *type)
{
    if (!type || !type->is_dependent)
        return 0;
    ParameterSet set = deducible_in(type) | mentioned_in(type->target) | mentioned_in(type->owner);
    for (uint32_t i = 0; i < type->arguments.count; i++)
        set |= deducible_in_argument(&type->arguments.items[i]) | mentioned_in(type->arguments.items[i].type);
    return set;
}

static bool template_covers(Sema *s, const Template *general, TemplateArgs p, TemplateArgs a)
{
    Deduction d = deduction_new(s, &general->source.parameters);

    TemplateArgs compared = {0};
    for (uint32_t i = 0; i < a.count; i++)
        PUSH(s, &compared,
             i < p.count && !p.items[i].type->is_dependent && !a.items[i].type->is_dependent ? p.items[i] : a.items[i]);
    if (!match_list(&d, p, compared))
        return false;
    /* [temp.deduct.partial]/12: a parameter may stay without a value only if the types do not use it. */
    ParameterSet used = 0;
    for (uint32_t i = 0; i < p.count; i++)
        used |= mentioned_in(p.items[i].type);
    for (uint32_t i = 0; i < d.parameters->count; i++)
        if (used & only(i) && d.values[i].kind == ARG_NONE)
            return false;
    return true;
}

/* Between references to the same type, an lvalue one is the more specialised, and then the more qualified. */
static int compare_references(const Type *a, const Type *b)
{
    if (!type_is_reference(a) || !type_is_reference(b))
        return 0;
    if (a->kind != b->kind)
        return a->kind == TYPE_LVALUE_REFERENCE ? 1 : -1;
    unsigned first = a->target->qualifiers, second = b->target->qualifiers;
    return ((first & ~second) != 0) - ((second & ~first) != 0);
}

bool template_is_more_specialized(Sema *s, Template *a, Template *b, uint32_t argument_count)
{
    TemplateArgs a_written = ordering_types(s, a->pattern, b->pattern, argument_count == UINT32_MAX);
    TemplateArgs b_written = ordering_types(s, b->pattern, a->pattern, argument_count == UINT32_MAX);
    TemplateArgs a_types = compared_types(s, a_written, argument_count);
    TemplateArgs b_types = compared_types(s, b_written, argument_count);
    if (!template_covers(s, b, b_types, a_types))
        return false;
    bool wins = !template_covers(s, a, a_types, b_types);
    uint32_t count = MIN(a_types.count, b_types.count);
    for (uint32_t i = 0; i < count; i++) {
        int order = compare_references(a_written.items[i].type, b_written.items[i].type);
        TemplateArgs a_one = {a_types.items + i, 1, 1}, b_one = {b_types.items + i, 1, 1};
        if (order < 0 && (a_one.items->type->is_dependent || b_one.items->type->is_dependent) &&
            template_covers(s, a, a_one, b_one))
            return false;
        wins |= order > 0;
    }
    /* Of two that are alike so far, one that goes on with a pack is the more general. */
    return wins || (is_pack_at(b_written, count) && !is_pack_at(a_written, count));
}
