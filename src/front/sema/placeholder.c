/* Types that an initialiser decides: `auto`, `decltype(auto)`, and class templates named without arguments. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"
#include "front/sema/template.h"

bool type_has_placeholder(const Type *type)
{
    while (type->target)
        type = type->target;
    return type->kind == TYPE_AUTO || type->kind == TYPE_DECLTYPE_AUTO || type->kind == TYPE_DEDUCED;
}

static Type *replace_placeholder(Sema *s, const Type *type, Type *with)
{
    if (!type->target)
        return type_qualified(s->types, with, type->qualifiers);
    Type shape = *type;
    shape.target = replace_placeholder(s, type->target, with);
    if (type_is_reference(type))
        return checked_reference(
            s, shape.target, type->kind == TYPE_LVALUE_REFERENCE ? REFERENCE_LVALUE : REFERENCE_RVALUE, current_loc(s));
    return type_qualified(s->types, type_intern(s->types, shape), type->qualifiers);
}

static Type *list_of(Sema *s, Type *element, SourceLoc loc)
{
    Decl *list = lookup_standard(s, "initializer_list");
    if (!list || list->kind != DECL_TEMPLATE)
        sema_fail(s, loc, "a braced list has a type only after #include <initializer_list>");
    TemplateArgs arguments = {0};
    PUSH(s, &arguments, type_argument(element));
    return specialize_type(s, (Template *)list, arguments, loc);
}

static Type *deduce_auto(Sema *s, Type *declared, Expr *value)
{
    if (declared->kind == TYPE_DECLTYPE_AUTO)
        return expr_decltype(s, value);
    if (value->kind != EXPR_BRACED)
        require_typed(s, value);
    Type *unknown = parameter_placeholder(s, ARG_TYPE, 0, false, NULL).type;
    bool is_list = value->kind == EXPR_BRACED;
    Type *deduced =
        deduce_one(s, replace_placeholder(s, declared, is_list ? list_of(s, unknown, value->loc) : unknown), value);
    if (!deduced)
        sema_fail(s, value->loc, "'%s' cannot be deduced from %s", TYPE_TEXT(s, declared),
                  is_list ? "this list" : arena_printf(s->arena, "'%s'", TYPE_TEXT(s, value->type)));
    return replace_placeholder(s, declared, is_list ? list_of(s, deduced, value->loc) : deduced);
}

typedef struct {
    Template *template;
    TemplateArgs deduced;
    SourceLoc loc;
    Type *type;
} Guess;

static void complete_guess(Sema *s, void *data)
{
    Guess *guess = data;
    TemplateArgs arguments = {0};
    for (uint32_t i = 0; i < guess->deduced.count; i++) {
        TemplateArg argument = complete_argument(s, guess->template, arguments, guess->deduced.items[i], guess->loc);
        PUSH(s, &arguments, argument);
    }
    guess->type = specialize_type(s, guess->template, flatten_arguments(s, arguments), guess->loc);
}

/* A deduction guide or a constructor that fits the arguments. */
typedef struct {
    Type *type;
    Template *pattern; /* NULL for a guide that is no template */
    const Conversion *conversions;
    int precedence; /* among equals: a guide, then a plain constructor, then a constructor template */
} Guide;

typedef VEC(Guide) Guides;

static bool fits(Sema *s, Decl *decl, ExprVec arguments, SourceLoc loc, Candidate *candidate)
{
    Binding *binding = NEW(s, Binding);
    *binding = (Binding){.name = decl->name, .decl = decl, .scope = s->global->scope};
    Call call = {.loc = loc, .arguments = arguments};
    PUSH(s, &call.found, binding);
    return call_resolve(s, &call, candidate) == RESOLVED;
}

/* `T &&` is no forwarding reference if T is one of the class's `count` parameters. */
static bool forwards_class_parameter(const Template *pattern, uint32_t count, ExprVec arguments)
{
    const TypeVec *parameters = &pattern->pattern->type->parameters;
    for (uint32_t i = 0; i < MIN(parameters->count, arguments.count); i++) {
        const Type *type = parameters->items[i];
        if (type->kind == TYPE_RVALUE_REFERENCE && type->target->kind == TYPE_PARAMETER &&
            type->target->index < count && arguments.items[i]->category == LVALUE)
            return true;
    }
    return false;
}

/* Deduces the class's arguments, then reads the constructor again with them, to see how well it fits. */
static void add_constructor_guide(Sema *s, Template *pattern, ExprVec arguments, SourceLoc loc, Guides *guides)
{
    Guess guess = {pattern->primary, {0}, loc, NULL};
    uint32_t count = pattern->primary->source.parameters.count;
    if (forwards_class_parameter(pattern, count, arguments) ||
        !deduce_leading(s, pattern, arguments, count, &guess.deduced) || sema_try_soft(s, complete_guess, &guess) ||
        !guess.type->class)
        return;
    DeclVec bound = s->grammar->constructor_patterns(s, pattern->primary, guess.type->class->decl.arguments);
    for (uint32_t i = 0; i < bound.count; i++) {
        Candidate candidate;
        if (((Template *)bound.items[i])->source.declaration.position == pattern->source.declaration.position &&
            fits(s, bound.items[i], arguments, loc, &candidate))
            PUSH(s, guides,
                 ((Guide){guess.type, pattern, candidate.conversions, pattern->source.parameters.count == count}));
    }
}

static bool is_better_guide(Sema *s, const Guide *a, const Guide *b, uint32_t count)
{
    Fit fit = compare_fits(s, a->conversions + 1, b->conversions + 1, count);
    if (fit != FIT_SAME)
        return fit == FIT_BETTER;
    if (!a->pattern || !b->pattern)
        return !a->pattern && b->pattern;
    if (template_is_more_specialized(s, a->pattern, b->pattern, count))
        return true;
    return !template_is_more_specialized(s, b->pattern, a->pattern, count) && a->precedence > b->precedence;
}

static Type *best_guide(Sema *s, Guides guides, uint32_t count, SourceLoc loc)
{
    const Guide *best = guides.count ? guides.items : NULL;
    for (uint32_t i = 1; i < guides.count; i++)
        if (is_better_guide(s, &guides.items[i], best, count))
            best = &guides.items[i];
    for (uint32_t i = 0; i < guides.count; i++)
        if (guides.items[i].type != best->type && !is_better_guide(s, best, &guides.items[i], count))
            sema_fail(s, loc, "the arguments could make either '%s' or '%s'", TYPE_TEXT(s, best->type),
                      TYPE_TEXT(s, guides.items[i].type));
    return best ? best->type : NULL;
}

/* Only such a guide is as specialised as a copy. */
static bool takes_instance(const Function *guide, const Template *template)
{
    const Function *declared = guide->decl.template ? guide->decl.template->pattern : guide;
    const Type *first =
        declared->type->parameters.count ? type_without_reference(declared->type->parameters.items[0]) : NULL;
    return first && (first->template == template || (first->class && first->class->decl.template == template));
}

static Type *copied_instance(const Template *template, ExprVec arguments)
{
    const Class *class = arguments.count == 1 ? arguments.items[0]->type->class : NULL;
    return class && class->decl.template == template ? class->type : NULL;
}

/* [over.match.class.deduct]. With `is_whole_list`, only what takes a std::initializer_list is tried. */
static Type *deduce_class(Sema *s, Template *template, ExprVec arguments, bool is_whole_list, SourceLoc loc)
{
    if (template->unreadable_guide)
        sema_fail_unusable(s, template->unreadable_guide, loc);
    Type *copied = copied_instance(template, arguments);
    Guides guides = {0};
    for (uint32_t i = 0; i < template->guides.count; i++) {
        Candidate guide;
        if ((!is_whole_list || takes_initializer_list(template->guides.items[i])) &&
            fits(s, template->guides.items[i], arguments, loc, &guide) &&
            (!copied || takes_instance(guide.function, template)))
            PUSH(s, &guides,
                 ((Guide){guide.function->type->target, guide.function->decl.template, guide.conversions, 2}));
    }
    DeclVec patterns = copied ? (DeclVec){0} : s->grammar->constructor_patterns(s, template, (TemplateArgs){0});
    if (template->unreadable_constructor && !copied && !guides.count && !is_whole_list)
        sema_fail_unusable(s, template->unreadable_constructor, loc);
    for (uint32_t i = 0; i < patterns.count; i++)
        if (!is_whole_list || takes_initializer_list(patterns.items[i]))
            add_constructor_guide(s, (Template *)patterns.items[i], arguments, loc, &guides);

    uint32_t count = template->source.parameters.count;
    Guess unguided = {template, {ARENA_ARRAY(s->arena, TemplateArg, count + 1), count, count}, loc, copied};
    if (!guides.count && !arguments.count)
        sema_try_soft(s, complete_guess, &unguided);
    return guides.count ? best_guide(s, guides, arguments.count, loc) : unguided.type;
}

/* [over.match.class.deduct]/1: what the next argument initialises, as a parameter. An array may take several. */
static void add_element(Sema *s, Type *type, ExprVec arguments, TypeVec *parameters)
{
    if (parameters->count >= arguments.count)
        return;
    ExprKind given = arguments.items[parameters->count]->kind;
    if (type->kind != TYPE_ARRAY) {
        PUSH(s, parameters, type->unqualified);
    } else if (given == EXPR_BRACED) {
        PUSH(s, parameters, type_reference(s->types, type, REFERENCE_RVALUE));
    } else if (given == EXPR_STRING) {
        PUSH(s, parameters,
             type_reference(s->types, type_qualified(s->types, type, QUALIFIER_CONST), REFERENCE_LVALUE));
    } else {
        for (uint64_t i = 0; i < MIN(type->length, arguments.count); i++)
            add_element(s, type->target, arguments, parameters);
    }
}

static Type *deduce_aggregate(Sema *s, Template *template, ExprVec arguments, const Name **designators, SourceLoc loc)
{
    if (!arguments.count || template->guides.count ||
        s->grammar->constructor_patterns(s, template, (TemplateArgs){0}).count)
        return NULL;
    ElementPatterns elements = s->grammar->element_patterns(s, template);
    Type shape = {.kind = TYPE_FUNCTION, .target = basic_type(s, TYPE_VOID)};
    for (uint32_t i = 0; i < elements.count; i++) {
        const Name *wanted =
            designators && shape.parameters.count < arguments.count ? designators[shape.parameters.count] : NULL;
        bool is_empty_pack = elements.items[i].type->kind == TYPE_EXPANSION && i + 1 < elements.count;
        if ((!wanted || wanted == elements.items[i].name) && !is_empty_pack)
            add_element(s, elements.items[i].type, arguments, &shape.parameters);
    }
    if (shape.parameters.count < arguments.count &&
        !(shape.parameters.count && VEC_LAST(&shape.parameters)->kind == TYPE_EXPANSION))
        sema_refuse(s, loc, "deducing the template arguments of an aggregate without all its braces is");
    Guess guess = {template, {0}, loc, NULL};
    if (deduce_by_signature(s, template, type_intern(s->types, shape), arguments, &guess.deduced))
        sema_try_soft(s, complete_guess, &guess);
    return guess.type;
}

static Type *deduce_instance(Sema *s, Template *template, Initializer initializer, SourceLoc loc);

/* Deduces for the class that the alias names. If the alias can name the result, its own guides would have given it. */
static Type *deduce_alias(Sema *s, Template *alias, Initializer initializer, SourceLoc loc)
{
    TemplateArg pattern = type_argument(specialize_type(s, alias, placeholder_arguments(s, alias), loc));
    if (pattern.type->kind != TYPE_TEMPLATE_ID)
        return pattern.type->class ? pattern.type : NULL;
    TemplateArg found = type_argument(deduce_instance(s, pattern.type->template, initializer, loc));
    TemplateSource source = {.parameters = alias->source.parameters, .pattern = {&pattern, 1, 1}};
    Guess guess = {alias, {0}, loc, NULL};
    if (found.type && deduce_pattern(s, &source, (TemplateArgs){&found, 1, 1}, &guess.deduced))
        sema_try_soft(s, complete_guess, &guess);
    if (!found.type || guess.type != found.type)
        sema_refuse(s, loc, "deducing an alias's arguments from values of other types than it names is");
    return found.type;
}

/* NULL if the arguments cannot be deduced. */
static Type *deduce_instance(Sema *s, Template *template, Initializer initializer, SourceLoc loc)
{
    if (template->kind == TEMPLATE_ALIAS && s->unit->is_cxx20)
        return deduce_alias(s, template, initializer, loc);
    ExprVec written = initializer.arguments;
    bool is_list = written.count == 1 && written.items[0]->kind == EXPR_BRACED && initializer.style != INIT_PARENTHESES;
    ExprVec arguments = is_list ? expr_operands(written.items[0]) : written;
    Type *type =
        is_list && !copied_instance(template, arguments) ? deduce_class(s, template, written, true, loc) : NULL;
    if (!type)
        type = deduce_class(s, template, arguments, false, loc);
    if (!type && s->unit->is_cxx20 && (is_list || initializer.style == INIT_PARENTHESES))
        type = deduce_aggregate(s, template, arguments, is_list ? written.items[0]->as.designators : NULL, loc);
    return type;
}

Type *deduce_placeholder(Sema *s, Type *declared, Initializer initializer, SourceLoc loc)
{
    if (declared->kind == TYPE_DEDUCED) {
        Type *type = deduce_instance(s, declared->template, initializer, loc);
        if (!type)
            sema_fail(s, loc, "the template arguments of '%s' cannot be deduced here",
                      DECL_TEXT(s, declared->template));
        return type_qualified(s->types, type, declared->qualifiers);
    }
    ExprVec arguments = initializer.arguments;
    if (arguments.count == 1 && arguments.items[0]->kind == EXPR_BRACED && initializer.style == INIT_BRACES)
        arguments = expr_operands(arguments.items[0]);
    const Type *innermost = declared;
    while (innermost->target)
        innermost = innermost->target;
    if (innermost->kind == TYPE_DEDUCED)
        sema_fail(s, loc, "'%s' is a template, and needs arguments", DECL_TEXT(s, innermost->template));
    if (arguments.count != 1)
        sema_fail(s, loc, "'%s' needs exactly one initialiser to deduce its type from", TYPE_TEXT(s, declared));
    return deduce_auto(s, declared, arguments.items[0]);
}
