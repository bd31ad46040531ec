/* Types that an initialiser decides: `auto`, `decltype(auto)`, and class templates named without arguments. */
#include "sema/class.h"
#include "sema/declare.h"
#include "sema/overload.h"
#include "sema/template.h"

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

static Type *deduce_from_constructors(Sema *s, Template *template, ExprVec arguments, SourceLoc loc)
{
    DeclVec patterns = s->grammar->constructor_patterns(s, template);
    uint32_t count = template->source.parameters.count;
    Template *best = NULL;
    Guess chosen = {template, {ARENA_ARRAY(s->arena, TemplateArg, count + 1), count, count}, loc, NULL};
    if (!arguments.count)
        sema_try_soft(s, complete_guess, &chosen);
    for (uint32_t i = 0; i < patterns.count; i++) {
        Template *pattern = (Template *)patterns.items[i];
        Guess guess = {template, {0}, loc, NULL};
        if (!deduce_leading(s, pattern, arguments, count, &guess.deduced) || sema_try_soft(s, complete_guess, &guess))
            continue;
        if (best && guess.type != chosen.type && !template_is_more_specialized(s, pattern, best, arguments.count)) {
            if (!template_is_more_specialized(s, best, pattern, arguments.count))
                sema_fail(s, loc, "the arguments could make either '%s' or '%s'", TYPE_TEXT(s, chosen.type),
                          TYPE_TEXT(s, guess.type));
            continue;
        }
        best = pattern;
        chosen = guess;
    }
    return chosen.type;
}

/* [over.match.class.deduct], in three rounds: a copy, the deduction guides, and the constructors. */
static Type *deduce_class(Sema *s, Template *template, ExprVec arguments, SourceLoc loc)
{
    const Class *copied = arguments.count == 1 ? arguments.items[0]->type->class : NULL;
    if (copied && copied->decl.template == template)
        return copied->type;
    Call call = {.loc = loc, .arguments = arguments};
    for (uint32_t i = 0; i < template->guides.count; i++) {
        Binding *binding = NEW(s, Binding);
        *binding = (Binding){.name = template->decl.name, .decl = template->guides.items[i], .scope = s->global->scope};
        PUSH(s, &call.found, binding);
    }
    Candidate guide;
    if (call_resolve(s, &call, &guide) == RESOLVED)
        return guide.function->type->target;
    return deduce_from_constructors(s, template, arguments, loc);
}

Type *deduce_placeholder(Sema *s, Type *declared, Initializer initializer, SourceLoc loc)
{
    ExprVec arguments = initializer.arguments;
    bool is_class = declared->kind == TYPE_DEDUCED;
    if (arguments.count == 1 && arguments.items[0]->kind == EXPR_BRACED &&
        (initializer.style == INIT_BRACES || is_class))
        arguments = expr_operands(arguments.items[0]);
    if (is_class) {
        Type *type = deduce_class(s, declared->template, arguments, loc);
        if (!type && arguments.items != initializer.arguments.items)
            type = deduce_class(s, declared->template, initializer.arguments, loc);
        if (!type)
            sema_fail(s, loc, "the template arguments of '%s' cannot be deduced here",
                      DECL_TEXT(s, declared->template));
        return type_qualified(s->types, type, declared->qualifiers);
    }
    const Type *innermost = declared;
    while (innermost->target)
        innermost = innermost->target;
    if (innermost->kind == TYPE_DEDUCED)
        sema_fail(s, loc, "'%s' is a template, and needs arguments", DECL_TEXT(s, innermost->template));
    if (arguments.count != 1)
        sema_fail(s, loc, "'%s' needs exactly one initialiser to deduce its type from", TYPE_TEXT(s, declared));
    return deduce_auto(s, declared, arguments.items[0]);
}
