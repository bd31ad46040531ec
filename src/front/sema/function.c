/* Declarations of functions and function templates. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"
#include "front/sema/template.h"

static bool is_allocation(Operator op)
{
    return op >= OPERATOR_NEW && op <= OPERATOR_DELETE_ARRAY;
}

/* The members of a local class run wherever the function around it does. */
static bool is_local(const Decl *decl)
{
    while (decl && decl->kind != DECL_FUNCTION)
        decl = decl->parent;
    return decl != NULL;
}

static void take_specifiers(Function *function, const Specifiers *specifiers)
{
    const Attributes *attributes = &specifiers->attributes;
    function->targets = attributes->unavailable ? TARGET_HOST | TARGET_DEVICE
                        : attributes->targets   ? attributes->targets
                                                : TARGET_HOST;
    function->is_inline = specifiers->is_inline || specifiers->is_constexpr || attributes->is_force_inline;
    function->is_force_inline = attributes->is_force_inline;
    function->is_noinline = attributes->is_noinline;
    function->is_constexpr = specifiers->is_constexpr;
    function->is_immediate = specifiers->is_immediate;
    function->is_explicit = specifiers->is_explicit;
    function->is_virtual = specifiers->is_virtual;
    function->source->launch_bounds = attributes->launch_bounds;
    function->source->unavailable = attributes->unavailable;
}

static void check_kernel(Sema *s, Function *kernel)
{
    if (kernel->targets != TARGET_KERNEL)
        sema_fail(s, kernel->decl.loc, "a __global__ function cannot also be __host__ or __device__");
    if (kernel->has_this)
        sema_fail(s, kernel->decl.loc, "a member function cannot be __global__");
    const Type *result = kernel->type->target;
    if (result->kind != TYPE_VOID && !result->is_dependent && !type_has_placeholder(result))
        sema_fail(s, kernel->decl.loc, "a __global__ function must return void");
}

/* The rule that a function's name and specifiers set for its type, if the type breaks it. */
static const char *broken_form(const Function *function, const Specifiers *specifiers)
{
    const Type *type = function->type, *result = type->target;
    bool is_constructor = function->kind == FUNCTION_CONSTRUCTOR, is_destructor = function->kind == FUNCTION_DESTRUCTOR;
    bool has_no_parameters = is_destructor || function->kind == FUNCTION_CONVERSION;
    bool needs_object = is_constructor || has_no_parameters || function->is_virtual ||
                        function->op == OPERATOR_ASSIGN || function->op == OPERATOR_ARROW;
    if (needs_object && !function->has_this && !specifiers->is_friend)
        return "must be a member function that is not static";
    if (has_no_parameters && (type->parameters.count || type->is_variadic))
        return "cannot have parameters";
    if ((is_constructor || is_destructor) && (specifiers->type || result->kind != TYPE_VOID))
        return "cannot have a result type";
    if ((is_constructor || is_destructor) && (type->this_qualifiers || type->this_reference))
        return "cannot have qualifiers";
    if (function->is_virtual && (is_constructor || !function->has_this || type_has_placeholder(result)))
        return "cannot be virtual";
    if (result->is_dependent)
        return NULL;
    if ((function->op == OPERATOR_NEW || function->op == OPERATOR_NEW_ARRAY) &&
        (result->kind != TYPE_POINTER || result->target->kind != TYPE_VOID))
        return "must return 'void *'";
    if (function->is_defaulted && function->op == OPERATOR_ASSIGN &&
        (result->kind != TYPE_LVALUE_REFERENCE || result->target->qualifiers ||
         result->target->class != decl_class(&function->decl)))
        return "must return a reference to its class, to be defaulted";
    return NULL;
}

Function *function_new(Sema *s, const Declaration *declaration)
{
    const Specifiers *specifiers = &declaration->specifiers;
    Scope *scope = scope_for_declarations(s);
    bool is_member = scope->kind == SCOPE_CLASS && !specifiers->is_friend;
    Function *function = NEW_DECL(s, Function, DECL_FUNCTION, declaration->id.name, declaration->id.loc);
    function->decl.access = is_member ? declaration->access : ACCESS_PUBLIC;
    function->decl.parent = is_member ? scope->owner : scope_namespace(scope)->owner;
    function->type = type_with_noexcept(s, declaration->type, false);
    function->declared_result = declaration->type->target;
    function->kind = declaration->id.kind;
    function->op = declaration->id.op;
    function->special = SPECIAL_NONE;
    function->has_this = is_member && !specifiers->is_static && !is_allocation(function->op);
    function->is_internal = !is_member && specifiers->is_static;
    function->is_extern_c =
        (s->context.is_extern_c || specifiers->is_extern_c) && !is_member && !s->context.scope->is_templated;
    function->is_noexcept = declaration->signature.is_noexcept || declaration->type->is_noexcept;
    function->is_pure = declaration->is_pure;
    function->is_final = declaration->is_final;
    function->is_deleted = declaration->is_deleted;
    function->is_defaulted = declaration->is_defaulted;
    function->source = NEW(s, FunctionSource);
    function->source->signature = declaration->signature;
    function->source->body_position = declaration->body_position;
    function->source->is_in_library = position_is_in_library(s, declaration->id.position + 1);
    function->source->is_in_standard = s->tokens[declaration->id.position].flags & TOKEN_IN_STANDARD;
    function->source->constraint = declaration->constraint;
    function->source->constraint_key = declaration->constraint_key;
    function->source->required_at_first = required_arguments(function);
    take_specifiers(function, specifiers);
    function->is_inline |= declaration->body_position && scope->kind == SCOPE_CLASS && !declaration->id.is_qualified;
    if (!specifiers->attributes.targets && s->defaults_to_device && !function->source->is_in_library)
        function->targets = TARGET_DEVICE;
    if (!specifiers->attributes.targets && is_local(function->decl.parent))
        function->targets = TARGET_HOST | TARGET_DEVICE;
    if (function->is_defaulted && !declaration->id.is_qualified) {
        function->source->is_defaulted_at_first = function->is_constexpr = function->is_inline = true;
        function->targets = TARGET_HOST | TARGET_DEVICE;
    }
    if (function->targets & TARGET_KERNEL)
        check_kernel(s, function);
    const char *fault = broken_form(function, specifiers);
    if (fault)
        sema_fail(s, function->decl.loc, "'%s' %s", DECL_TEXT(s, function), fault);
    return function;
}

Function *function_implicit(Sema *s, Class *class, const Name *name, FunctionKind kind, Type *type)
{
    Function *function = NEW_DECL(s, Function, DECL_FUNCTION, name, class->decl.loc);
    function->decl.parent = &class->decl;
    function->type = type;
    function->declared_result = type->target;
    function->kind = kind;
    function->special = SPECIAL_NONE;
    function->targets = TARGET_HOST | TARGET_DEVICE;
    function->has_this = function->is_implicit = function->is_inline = function->is_constexpr = true;
    function->source = NEW(s, FunctionSource);
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        Variable *parameter = variable_hidden(s, type->parameters.items[i], class->decl.loc);
        parameter->decl.parent = &function->decl;
        parameter->is_parameter = true;
        parameter->index = i;
        PUSH(s, &function->source->signature.variables, parameter);
    }
    return function;
}

static bool is_defined(const Function *function)
{
    return function->source->body_position || function->is_defaulted || function->is_deleted;
}

static DeferredVec merged_defaults(DeferredVec earlier, DeferredVec later)
{
    for (uint32_t i = 0; i < MIN(earlier.count, later.count); i++)
        if (!later.items[i].scope)
            later.items[i] = earlier.items[i];
    return later.count ? later : earlier;
}

void merge_function(Sema *s, Function *function, const Function *later)
{
    FunctionSource *source = function->source;
    DeferredVec defaults = merged_defaults(source->signature.defaults, later->source->signature.defaults);
    if (is_defined(later)) {
        source->signature = later->source->signature;
        source->body_position = later->source->body_position;
        source->is_in_library = later->source->is_in_library;
        source->is_in_standard = later->source->is_in_standard;
        source->unavailable = later->source->unavailable;
        function->decl.loc = later->decl.loc;
        function->is_defaulted = later->is_defaulted;
        function->is_deleted = later->is_deleted;
    }
    source->signature.defaults = defaults;
    if (later->source->launch_bounds.scope)
        source->launch_bounds = later->source->launch_bounds;
    if (later->targets != TARGET_HOST)
        function->targets = function->targets == TARGET_HOST ? later->targets : function->targets | later->targets;
    function->is_inline |= later->is_inline;
    function->is_force_inline |= later->is_force_inline;
    function->is_noinline |= later->is_noinline;
    function->is_constexpr |= later->is_constexpr;
    if (function->targets & TARGET_KERNEL)
        check_kernel(s, function);
}

static bool same_function(const Function *a, const Function *b)
{
    return same_parameters(a->type, b->type) && a->source->constraint_key == b->source->constraint_key &&
           (a->kind != FUNCTION_CONVERSION || a->declared_result == b->declared_result);
}

static Scope *home_scope(Sema *s, const Declaration *declaration, const Function *function)
{
    if (declaration->id.qualifier)
        return declaration->id.qualifier;
    return decl_class(&function->decl) ? decl_class(&function->decl)->scope : scope_namespace(s->context.scope);
}

static Binding *find_declaration(const Scope *scope, const Function *function)
{
    Binding *binding = scope_find(scope, function->decl.name);
    while (binding && !(binding->decl->kind == DECL_FUNCTION && same_function((Function *)binding->decl, function) &&
                        (binding->decl->parent == scope->owner || ((Function *)binding->decl)->is_extern_c)))
        binding = binding->same_name;
    return binding;
}

static NO_RETURN void fail_unmatched(Sema *s, const Function *function)
{
    sema_fail(s, function->decl.loc, "'%s' matches no earlier declaration", function_text(s->arena, function));
}

void add_root_function(Sema *s, Function *function, SourceLoc loc)
{
    if (function->source->root_loc)
        return;
    PUSH(s, &s->roots, &function->decl);
    function->source->root_loc = loc;
}

static void note_definition(Sema *s, Function *function, const Declaration *declaration)
{
    if (!declaration->body_position || s->context.scope->is_templated || function->source->is_in_library)
        return;
    bool is_in_main_file = s->tokens[declaration->id.position].flags & TOKEN_IN_MAIN_FILE;
    bool is_exported =
        s->is_relocatable && function->targets & TARGET_DEVICE && !function->is_inline && !function->is_internal;
    if (function->targets == TARGET_KERNEL || (function->targets == TARGET_DEVICE && is_in_main_file) || is_exported)
        add_root_function(s, function, declaration->id.loc);
}

/* The program's own definition of a library function takes its place, unless it is for the host alone. */
static bool may_redefine(Sema *s, const Function *earlier, const Function *later)
{
    if (!is_defined(earlier) || !is_defined(later))
        return true;
    if (s->context.is_replaying_member)
        return false;
    if (earlier->source->is_in_standard && later->source->is_in_library)
        return true;
    if (earlier->source->is_in_library)
        return later->targets != TARGET_HOST || later->is_constexpr;
    if (decl_class(&earlier->decl) && earlier->source->signature.scope &&
        earlier->source->signature.scope->is_templated && earlier->progress == PROGRESS_NONE)
        return true;
    if (s->context.scope->is_templated)
        return false;
    fail_redefinition(s, &earlier->decl, later->decl.loc);
}

static void bind_function(Sema *s, const Declaration *declaration, Scope *scope, Decl *decl)
{
    Binding *binding = scope_bind(s, scope, decl->name, decl);
    if (declaration->body_position)
        binding->position = declaration->body_position;
    if (declaration->specifiers.is_friend)
        binding->friend_of = (Class *)scope_for_declarations(s)->owner;
}

static void redeclare(Sema *s, const Declaration *declaration, Binding *earlier, const Function *later)
{
    Function *function = (Function *)earlier->decl;
    if (function->declared_result != later->declared_result && !function->source->is_in_library &&
        !later->source->is_in_library) {
        Problem *problem =
            problem_new(s, later->decl.loc, "'%s' was declared with another result type", DECL_TEXT(s, function));
        problem_note(s, problem, function->decl.loc, "as '%s'", function_text(s->arena, function));
        problem_raise(s, problem);
    }
    if (function->source->is_in_library && later->targets == TARGET_HOST && !later->is_constexpr &&
        !later->source->is_in_library)
        return;
    if (may_redefine(s, function, later)) {
        function->type = function->progress ? function->type : later->type;
        function->declared_result = later->declared_result;
        merge_function(s, function, later);
    }
    if (earlier->friend_of && !declaration->id.is_qualified)
        bind_function(s, declaration, earlier->scope, earlier->decl);
}

Function *declare_function(Sema *s, const Declaration *declaration)
{
    Function *function = function_new(s, declaration);
    Scope *scope = home_scope(s, declaration, function);
    Binding *earlier = find_declaration(scope, function);
    if (earlier && scope->kind == SCOPE_CLASS && !declaration->id.is_qualified)
        fail_redefinition(s, earlier->decl, function->decl.loc);
    if (earlier) {
        redeclare(s, declaration, earlier, function);
        function = (Function *)earlier->decl;
    } else if (declaration->id.is_qualified) {
        fail_unmatched(s, function);
    } else {
        if (scope->kind == SCOPE_CLASS)
            class_add_function(s, (Class *)scope->owner, function, false);
        if (declaration->is_override && !function->overrides.count && !scope->owner->problem)
            sema_fail(s, function->decl.loc, "'%s' overrides nothing", function_text(s->arena, function));
        bind_function(s, declaration, scope, &function->decl);
    }
    if (s->context.scope->kind == SCOPE_BLOCK)
        scope_bind(s, s->context.scope, function->decl.name, &function->decl);
    note_definition(s, function, declaration);
    return function;
}

bool same_template_parameters(const TemplateParameters *a, const TemplateParameters *b)
{
    if (a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->items[i].kind != b->items[i].kind || a->items[i].is_pack != b->items[i].is_pack ||
            a->items[i].type != b->items[i].type)
            return false;
    return true;
}

static Binding *find_template_declaration(const Scope *scope, const Function *pattern, const TemplateSource *source)
{
    for (Binding *binding = scope_find(scope, pattern->decl.name); binding; binding = binding->same_name) {
        const Template *template = (Template *)binding->decl;
        if (binding->decl->kind == DECL_TEMPLATE && template->kind == TEMPLATE_FUNCTION &&
            template->decl.parent == scope->owner && template->pattern->type == pattern->type &&
            template->source.constraint_key == source->constraint_key &&
            template->pattern->source->constraint_key == pattern->source->constraint_key &&
            same_template_parameters(&template->source.parameters, &source->parameters))
            return binding;
    }
    return NULL;
}

Template *function_template_new(Sema *s, Function *pattern, TemplateSource source)
{
    Template *template = NEW_DECL(s, Template, DECL_TEMPLATE, pattern->decl.name, pattern->decl.loc);
    template->decl = pattern->decl;
    template->decl.kind = DECL_TEMPLATE;
    template->kind = TEMPLATE_FUNCTION;
    template->pattern = pattern;
    template->source = source;
    template->is_defined = is_defined(pattern);
    return template;
}

Template *declare_function_template(Sema *s, const Declaration *declaration, TemplateSource source)
{
    Function *pattern = function_new(s, declaration);
    if (pattern->is_virtual || pattern->is_defaulted || pattern->kind == FUNCTION_DESTRUCTOR)
        sema_fail(s, pattern->decl.loc, "a template cannot be virtual, defaulted or a destructor");
    Scope *scope = home_scope(s, declaration, pattern);
    Binding *earlier = find_template_declaration(scope, pattern, &source);
    if (!earlier && declaration->id.is_qualified)
        fail_unmatched(s, pattern);
    if (!earlier) {
        Template *template = function_template_new(s, pattern, source);
        if (scope->kind == SCOPE_CLASS)
            class_add_function(s, (Class *)scope->owner, pattern, true);
        bind_function(s, declaration, scope, &template->decl);
        return template;
    }
    Template *template = (Template *)earlier->decl;
    if (earlier->friend_of && !declaration->id.is_qualified)
        bind_function(s, declaration, scope, &template->decl);
    bool is_replaceable = template->pattern->source->is_in_library || template->source.declaration.scope->is_templated;
    if (template->is_defined && is_defined(pattern) && !is_replaceable && !source.declaration.scope->is_templated)
        fail_redefinition(s, &template->decl, pattern->decl.loc);
    if (template->is_defined && (!is_defined(pattern) || source.declaration.scope->is_templated ||
                                 (pattern->targets == TARGET_HOST && !pattern->is_constexpr)))
        return template;
    merge_function(s, template->pattern, pattern);
    PUSH(s, &template->earlier, template->source);
    template->source = source;
    template->is_defined = is_defined(pattern);
    return template;
}

Function *find_declared_instance(Sema *s, const Declaration *declaration)
{
    Overloads overloads = {.id = declaration->id};
    Found templates = {0};
    Function *member = NULL;
    for (uint32_t i = 0; i < overloads.id.found.count; i++) {
        Binding *binding = overloads.id.found.items[i];
        if (binding->decl->kind == DECL_TEMPLATE && decl_is_function(binding->decl))
            PUSH(s, &templates, binding);
        else if (binding->decl->kind == DECL_FUNCTION && decl_class(binding->decl) && !overloads.id.has_arguments &&
                 same_parameters(((Function *)binding->decl)->type, declaration->type))
            member = (Function *)binding->decl;
        else if (binding->decl->kind == DECL_UNREADABLE && overloads.id.found.count == 1)
            sema_fail_unusable(s, binding->decl, declaration->id.loc);
    }
    overloads.id.found = templates;
    Function *function = member ? member : select_overload(s, &overloads, declaration->type);
    if (!function)
        sema_fail(s, declaration->id.loc, "no template '%s' has an instance of type '%s'", declaration->id.name->text,
                  TYPE_TEXT(s, declaration->type));
    return function;
}

Function *declare_function_specialization(Sema *s, const Declaration *declaration)
{
    Function *function = find_declared_instance(s, declaration);
    Function *later = function_new(s, declaration);
    if (function->source->is_specialization && is_defined(function) && is_defined(later))
        fail_redefinition(s, &function->decl, later->decl.loc);
    if (function->progress != PROGRESS_NONE && !function->source->is_specialization)
        sema_fail(s, later->decl.loc, "'%s' is specialised after it was used", DECL_TEXT(s, function));
    if (!function->source->is_specialization) {
        function->source->body_position = 0;
        function->source->launch_bounds = (Deferred){0};
        function->is_deleted = function->is_constexpr = false;
        function->targets = declaration->specifiers.attributes.targets ? later->targets : function->targets;
    }
    function->source->is_specialization = true;
    merge_function(s, function, later);
    note_definition(s, function, declaration);
    return function;
}

uint32_t required_arguments(const Function *function)
{
    const DeferredVec *defaults = &function->source->signature.defaults;
    uint32_t count = function->type->parameters.count;
    while (count && count <= defaults->count && defaults->items[count - 1].scope)
        count--;
    return count;
}

uint32_t required_arguments_here(const Sema *s, const Function *function)
{
    const FunctionSource *source = function->source;
    uint32_t count = required_arguments(function);
    while (count < source->required_at_first && source->signature.defaults.items[count].position > call_horizon(s))
        count++;
    return count;
}

Expr *default_argument(Sema *s, Function *function, uint32_t index, SourceLoc loc)
{
    bool is_unevaluated = s->context.is_unevaluated;
    SourceLoc call_site = s->context.call_site ? s->context.call_site : loc;
    const Function *caller = s->context.call_site ? s->context.caller : s->context.function;
    sema_enter(s, function->source->signature.defaults.items[index]);
    s->context.call_site = call_site;
    s->context.caller = caller;
    if (s->context.nesting > MAX_NESTING)
        sema_fail(s, loc, "a default argument of '%s' needs itself", DECL_TEXT(s, function));
    s->context.is_unevaluated = is_unevaluated;
    Expr *value = s->grammar->initializer(s).arguments.items[0];
    sema_leave(s);
    return value;
}
