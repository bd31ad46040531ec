/* Instances of templates, each made by reading its template's tokens with the parameters bound. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/template.h"

typedef struct Instance {
    TemplateArgs arguments;
    Decl *decl;
    struct Instance *same_hash;
} Instance;

Decl *find_instance(const Template *template, TemplateArgs arguments)
{
    const Instance *instance = map_get(&template->instances, template_args_hash(arguments));
    while (instance && !template_args_equal(instance->arguments, arguments))
        instance = instance->same_hash;
    return instance ? instance->decl : NULL;
}

void add_instance(Sema *s, Template *template, TemplateArgs arguments, Decl *decl)
{
    sema_check_limit(s, current_loc(s), ++s->instance_count, MAX_INSTANCES, "templates have too many instances");
    decl->template = template;
    decl->arguments = arguments;
    decl->parent = template->decl.parent;
    decl->access = template->decl.access;
    void **slot = map_slot(s->arena, &template->instances, template_args_hash(arguments));
    Instance *instance = NEW(s, Instance);
    *instance = (Instance){arguments, decl, *slot};
    *slot = instance;
}

static Type *dependent_instance(Sema *s, Template *template, TemplateArgs arguments)
{
    return type_intern(s->types, (Type){.kind = TYPE_TEMPLATE_ID, .template = template, .arguments = arguments});
}

static Type *specialize_alias(Sema *s, Template *template, TemplateArgs arguments, SourceLoc loc)
{
    for (uint32_t i = 0; i < arguments.count; i++)
        if (arguments.items[i].is_expansion)
            return dependent_instance(s, template, arguments);
    const Alias *known = (Alias *)find_instance(template, arguments);
    if (known)
        return known->type;
    require_satisfied(s, template, arguments, loc);
    bool is_substituting = s->context.is_substituting;
    enter_template(s, &template->source, arguments, template->source.declaration.position);
    s->context.is_substituting = is_substituting;
    sema_push_frame(s, &template->decl, loc);
    Alias *alias = NEW_DECL(s, Alias, DECL_ALIAS, template->decl.name, loc);
    alias->type = s->grammar->type_id(s);
    sema_leave(s);
    add_instance(s, template, arguments, &alias->decl);
    return alias->type;
}

Type *specialize_type(Sema *s, Template *template, TemplateArgs given, SourceLoc loc)
{
    if (template->kind == TEMPLATE_PARAMETER)
        return dependent_instance(s, template, given);
    TemplateArgs arguments = match_arguments(s, template, given, loc);
    if (template->kind == TEMPLATE_ALIAS)
        return specialize_alias(s, template, arguments, loc);
    if (template_args_are_dependent(arguments))
        return dependent_instance(s, template, arguments);
    Class *class = (Class *)find_instance(template, arguments);
    if (!class && template->source.constraints.count) {
        require_satisfied(s, template, arguments, loc);
        class = (Class *)find_instance(template, arguments);
    }
    if (!class) {
        class = class_new(s, template->decl.name, template->decl.loc);
        add_instance(s, template, arguments, &class->decl);
    }
    return class->type;
}

/* A template or partial specialisation, with the values of its own parameters. */
typedef struct {
    Template *template;
    TemplateArgs arguments;
} Choice;

typedef struct {
    Choice choice;
    TemplateArgs wanted;
    SourceLoc loc;
    bool fits;
} PartialMatch;

/* Deduction passes over what it cannot deduce from, so the pattern is read again to check it. */
static void verify_partial(Sema *s, void *data)
{
    PartialMatch *match = data;
    Template *partial = match->choice.template;
    TemplateArgs complete = {0};
    for (uint32_t i = 0; i < match->choice.arguments.count; i++) {
        TemplateArg argument = complete_argument(s, partial, complete, match->choice.arguments.items[i], match->loc);
        PUSH(s, &complete, argument);
    }
    require_satisfied(s, partial, complete, match->loc);
    enter_substitution(s, &partial->source, complete, partial->source.name_position + 1);
    TemplateArgs written = match_arguments(s, partial->primary, s->grammar->template_arguments(s), match->loc);
    sema_leave(s);
    match->choice.arguments = complete;
    match->fits = template_args_equal(written, match->wanted);
}

static bool is_better_choice(Sema *s, const Choice *a, const Choice *b)
{
    if (pattern_is_more_specialized(s, &a->template->source, &b->template->source))
        return true;
    return s->unit->is_cxx20 && !pattern_is_more_specialized(s, &b->template->source, &a->template->source) &&
           is_more_constrained(s, constrained_template(a->template, a->arguments),
                               constrained_template(b->template, b->arguments));
}

void check_specializations_are_read(Sema *s, const Decl *decl, SourceLoc loc)
{
    const Decl *unreadable = decl->name ? map_get(&s->unreadable_specializations, decl->name->id) : NULL;
    if (unreadable)
        sema_fail_unusable(s, unreadable, loc);
}

static Choice choose_specialization(Sema *s, Template *primary, TemplateArgs arguments, SourceLoc loc)
{
    check_specializations_are_read(s, &primary->decl, loc);
    VEC(Choice) fitting = {0};
    Choice best = {primary, arguments};
    for (uint32_t i = 0; i < primary->partials.count; i++) {
        PartialMatch match = {{primary->partials.items[i], {0}}, arguments, loc, false};
        if (!deduce_pattern(s, &match.choice.template->source, arguments, &match.choice.arguments) ||
            sema_try_soft(s, verify_partial, &match) || !match.fits)
            continue;
        if (!fitting.count || is_better_choice(s, &match.choice, &best))
            best = match.choice;
        PUSH(s, &fitting, match.choice);
    }
    for (uint32_t i = 0; i < fitting.count; i++) {
        const Template *rival = fitting.items[i].template;
        if (rival == best.template || is_better_choice(s, &best, &fitting.items[i]))
            continue;
        Problem *problem =
            problem_new(s, loc, "more than one partial specialisation of '%s' fits", DECL_TEXT(s, primary));
        problem_note(s, problem, best.template->decl.loc, "this one does");
        problem_note(s, problem, rival->decl.loc, "and so does this one");
        problem_raise(s, problem);
    }
    return best;
}

typedef struct {
    Class *class;
    SourceLoc loc;
} ClassRequest;

static void define_class(Sema *s, void *data)
{
    const ClassRequest *request = data;
    Class *class = request->class;
    Template *primary = class->decl.template;
    sema_keep(s);
    sema_push_frame(s, &class->decl, request->loc);
    if (class->source.scope) {
        check_specializations_are_read(s, &class->decl, request->loc);
        sema_enter(s, class->source);
        s->grammar->class_definition(s, class);
        sema_leave(s);
    } else if (primary) {
        if (!primary->is_defined)
            replay_outer_definitions(s, &primary->decl);
        Choice choice = choose_specialization(s, primary, class->decl.arguments, request->loc);
        if (choice.template->is_defined && class->progress == PROGRESS_NONE) {
            class->chosen = choice.template;
            class->chosen_arguments = choice.arguments;
            class->decl.loc = choice.template->decl.loc;
            enter_template(s, &choice.template->source, choice.arguments, choice.template->source.declaration.position);
            s->has_abridged_class |=
                position_is_in_library(s, s->context.position) && is_standard_wrapper(&class->decl);
            s->grammar->class_definition(s, class);
            sema_leave(s);
        }
    } else {
        replay_outer_definitions(s, &class->decl);
    }
    sema_leave(s);
}

void instantiate_class(Sema *s, Class *class, SourceLoc loc)
{
    if (class->is_specialization || (!class->decl.template && !decl_class(&class->decl)))
        return;
    ClassRequest request = {class, loc};
    Problem *problem = sema_try(s, define_class, &request);
    if (problem) {
        class->decl.problem = problem;
        class->progress = PROGRESS_FAILED;
    }
}

Variable *specialize_variable(Sema *s, Template *template, TemplateArgs given, SourceLoc loc)
{
    TemplateArgs arguments = match_arguments(s, template, given, loc);
    Decl *variable = find_instance(template, arguments);
    if (variable)
        return (Variable *)variable;
    require_satisfied(s, template, arguments, loc);
    Choice choice = choose_specialization(s, template, arguments, loc);
    enter_template(s, &choice.template->source, choice.arguments, choice.template->source.declaration.position);
    sema_push_frame(s, &template->decl, loc);
    variable = s->grammar->instance(s, template);
    sema_leave(s);
    add_instance(s, template, arguments, variable);
    return (Variable *)variable;
}

static Function *substitute_function(Sema *s, Template *template, TemplateArgs arguments, SourceLoc loc)
{
    enter_substitution(s, &template->source, arguments, template->source.declaration.position);
    sema_push_frame(s, &template->decl, loc);
    Function *function = (Function *)s->grammar->instance(s, template);
    sema_leave(s);
    return function;
}

/* What any declaration of the template said is in its pattern. */
static void inherit_from_pattern(Function *function, const Function *pattern)
{
    function->targets = pattern->targets;
    function->has_this = pattern->has_this;
    function->is_internal = pattern->is_internal;
    function->is_explicit |= pattern->is_explicit;
    function->is_inline |= pattern->is_inline;
    function->is_force_inline |= pattern->is_force_inline;
    function->is_noinline |= pattern->is_noinline;
}

/* Default arguments and launch bounds may stand on an earlier declaration only. */
static void inherit_from_earlier(Sema *s, Template *template, Function *function, SourceLoc loc)
{
    const FunctionSource *pattern = template->pattern->source;
    if (!template->earlier.count || (!pattern->signature.defaults.count && !pattern->launch_bounds.scope))
        return;
    Template first = *template;
    first.source = template->earlier.items[0];
    Function *earlier = substitute_function(s, &first, function->decl.arguments, loc);
    earlier->source->body_position = 0;
    merge_function(s, function, earlier);
}

Function *specialize_function(Sema *s, Template *template, TemplateArgs arguments, SourceLoc loc)
{
    Function *function = (Function *)find_instance(template, arguments);
    if (function)
        return function;
    require_satisfied(s, template, arguments, loc);
    function = substitute_function(s, template, arguments, loc);
    Function *meanwhile = (Function *)find_instance(template, arguments);
    if (meanwhile)
        return meanwhile;
    add_instance(s, template, arguments, &function->decl);
    inherit_from_earlier(s, template, function, loc);
    inherit_from_pattern(function, template->pattern);
    return function;
}

void attach_template_body(Sema *s, Function *function, SourceLoc loc)
{
    Template *template = function->decl.template;
    if (!template->is_defined)
        replay_outer_definitions(s, &template->decl);
    if (function->source->body_position || !template->is_defined)
        return;
    merge_function(s, function, substitute_function(s, template, function->decl.arguments, loc));
    inherit_from_pattern(function, template->pattern);
}

bool same_pattern(const TemplateSource *a, const TemplateSource *b)
{
    return template_args_equal(a->pattern, b->pattern) && a->constraint_key == b->constraint_key;
}

/* Out-of-line members name the template that they belong to by repeating its pattern. */
static bool belongs_to(const TemplateSource *member, const Template *chosen)
{
    if (chosen->primary)
        return same_pattern(member, &chosen->source);
    for (uint32_t i = 0; i < chosen->partials.count; i++)
        if (same_pattern(member, &chosen->partials.items[i]->source))
            return false;
    return true;
}

typedef struct {
    const Class *class;
    const TemplateSource *source;
} Replay;

static void replay_definition(Sema *s, void *data)
{
    const Replay *replay = data;
    enter_template(s, replay->source, replay->class->chosen_arguments, replay->source->declaration.position);
    s->context.is_replaying_member = true;
    s->grammar->declaration(s);
    sema_leave(s);
}

static void replay_for_class(Sema *s, Class *class, const Name *name)
{
    if (decl_class(&class->decl))
        replay_for_class(s, decl_class(&class->decl), name);
    Template *primary = class->chosen ? class->decl.template : NULL;
    for (uint32_t i = 0; primary && i < primary->outer_members.count; i++) {
        TemplateSource source = primary->outer_members.items[i];
        if (source.member != name || !belongs_to(&source, class->chosen))
            continue;
        void **done = map_slot(s->arena, &primary->replayed, hash_mix(hash_mix(0, POINTER_KEY(class)), i));
        if (*done)
            continue;
        *done = class;
        Replay replay = {class, &source};
        Problem *problem = sema_try(s, replay_definition, &replay);
        if (problem)
            *map_slot(s->arena, &s->set_aside, name->id) = problem;
    }
}

void replay_outer_definitions(Sema *s, Decl *member)
{
    if (decl_class(member) && member->name)
        replay_for_class(s, decl_class(member), member->name);
}
