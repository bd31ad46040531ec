#include "front/sema/identify.h"

#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/init.h"
#include "front/sema/template.h"

typedef struct {
    Sema *s;
    const KernelIdentity *identity;
    TemplateArgs bound;       /* what a MANGLED_PARAMETER stands for */
    bool takes_whole_arrays;  /* the address of an array is not that of its first element */
    const HostLambda *lambda; /* the extended one that is being looked into, or NULL */
    const char *capture;      /* likewise, within that */
} Finder;

static Type *find_type(Finder *f, const Mangled *type);
static TemplateArgs find_arguments_for(const Finder *f, Template *template, const Mangled *instance);
static Class *find_extended_lambda(const Finder *outer, const Mangled *wrapper);

static NO_RETURN void fail_given(const Finder *f, const char *what)
{
    if (f->capture)
        sema_fail(f->s, f->lambda->loc, "this lambda cannot capture '%s', whose type involves %s", f->capture, what);
    if (f->lambda)
        sema_fail(f->s, f->lambda->loc, "this lambda is in a function whose name involves %s", what);
    sema_fail(f->s, f->identity->loc, "cannot compile an instance of '%s': it is given %s",
              mangled_name_text(f->s->arena, f->identity->name), what);
}

static NO_RETURN void fail_unnameable(const Finder *f, const Mangled *node)
{
    if (node->kind == MANGLED_LAMBDA)
        fail_given(f, "a lambda that is only for the host; define it in a function, as in [=] __device__(...), "
                      "and compile with --extended-lambda");
    if (node->kind == MANGLED_LOCAL)
        fail_given(f, "a lambda that is only for the host, or a type that is unnamed or local to a host function; "
                      "use an extended lambda, or a class that is defined at namespace scope");
    fail_given(f, "a kind of type or value that is not supported in device code");
}

static NO_RETURN void fail_absent(const Finder *f, const Mangled *name)
{
    const char *text = mangled_name_text(f->s->arena, name);
    if (!strcmp(text, mangled_name_text(f->s->arena, f->identity->name)))
        sema_fail(f->s, f->identity->loc, "kernel '%s' is defined only when __CUDA_ARCH__ is not", text);
    fail_given(f, arena_printf(f->s->arena, "'%s', which is declared only when __CUDA_ARCH__ is not defined", text));
}

/* Names. */

/* The class or enumeration that a typedef gives its only name to, or else the declaration itself. */
static Decl *seen_by_linker(Decl *decl)
{
    const Type *type = decl->kind == DECL_ALIAS ? ((Alias *)decl)->type : NULL;
    if (type && type->class && type->class->linkage_name == decl->name)
        return &type->class->decl;
    if (type && type->enumeration && type->enumeration->linkage_name == decl->name)
        return &type->enumeration->decl;
    return decl;
}

static Decl *find_scope_or_type(Finder *f, const Mangled *name);

static Scope *find_scope(Finder *f, const Mangled *name)
{
    if (!name)
        return f->s->global->scope;
    Decl *decl = find_scope_or_type(f, name);
    if (decl->kind != DECL_NAMESPACE && decl->kind != DECL_CLASS)
        fail_unnameable(f, name);
    return decl->kind == DECL_CLASS ? require_scope(f->s, ((Class *)decl)->type, f->identity->loc)
                                    : ((Namespace *)decl)->scope;
}

static void add_declared_in(Sema *s, const Scope *scope, const Name *name, DeclVec *found)
{
    for (const Binding *binding = scope_find(scope, name); binding; binding = binding->same_name) {
        Decl *decl = seen_by_linker(binding->decl);
        bool is_repeat = found->count && VEC_LAST(found) == decl;
        if (!is_repeat && (decl->parent == scope->owner || decl->kind == DECL_UNREADABLE))
            PUSH(s, found, decl);
    }
}

/* All that the name's own scope declares under it, newest first. What `using` brought there does not count. */
static DeclVec find_declarations(Finder *f, const Mangled *name)
{
    Sema *s = f->s;
    if (name->kind != MANGLED_NAME)
        fail_unnameable(f, name);
    const Scope *scope = find_scope(f, name->target);
    DeclVec found = {0};
    if (name->text && !strcmp(name->text, MANGLED_UNNAMED_NAMESPACE)) {
        for (uint32_t i = 0; i < scope->directives.count; i++) {
            const Scope *inner = scope->directives.items[i].nominated;
            if (inner->parent == scope && !inner->owner->name)
                PUSH(s, &found, inner->owner);
        }
        return found;
    }
    add_declared_in(s, scope, name->text ? names_get(s->names, name->text) : operator_name(s, name->op), &found);
    return found;
}

/* The symbol of what is extern "C" does not name its namespace. */
static Decl *find_c_name(const Scope *scope, const Name *name)
{
    Decl *found = NULL;
    for (const Binding *binding = scope->newest; binding && !found; binding = binding->previous) {
        Decl *decl = binding->decl;
        bool is_c = (decl->kind == DECL_FUNCTION && ((Function *)decl)->is_extern_c) ||
                    (decl->kind == DECL_VARIABLE && ((Variable *)decl)->is_extern_c);
        if (decl->kind == DECL_NAMESPACE && ((Namespace *)decl)->scope->parent == scope)
            found = find_c_name(((Namespace *)decl)->scope, name);
        else if (is_c && binding->name == name)
            found = decl;
    }
    return found;
}

/* The declarations of a name that are of the sort wanted. There is at least one. */
static DeclVec find_some(Finder *f, const Mangled *name, bool (*is_wanted)(const Decl *))
{
    DeclVec all = find_declarations(f, name), kept = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (is_wanted(all.items[i]))
            PUSH(f->s, &kept, all.items[i]);
    for (uint32_t i = 0; !kept.count && i < all.count; i++)
        if (all.items[i]->kind == DECL_UNREADABLE)
            sema_fail_unusable(f->s, all.items[i], f->identity->loc);
    Decl *elsewhere = NULL;
    if (!kept.count && !name->target && name->text)
        elsewhere = find_c_name(f->s->global->scope, names_get(f->s->names, name->text));
    if (elsewhere && is_wanted(elsewhere))
        PUSH(f->s, &kept, elsewhere);
    if (!kept.count)
        fail_absent(f, name);
    return kept;
}

static bool is_scope_or_type(const Decl *decl)
{
    return decl->kind == DECL_NAMESPACE || (decl_is_type(decl) && decl->kind != DECL_ALIAS);
}

static bool is_template(const Decl *decl, TemplateKind kind)
{
    return decl->kind == DECL_TEMPLATE && ((const Template *)decl)->kind == kind;
}

/* A namespace, a class, an enumeration, or a template of types. */
static Decl *find_scope_or_type(Finder *f, const Mangled *name)
{
    if (name->kind != MANGLED_INSTANCE)
        return find_some(f, name, is_scope_or_type).items[0];
    if (!name->target->target && name->target->text && !strcmp(name->target->text, EXTENDED_WRAPPER))
        return &find_extended_lambda(f, name)->decl;
    Decl *template = find_scope_or_type(f, name->target);
    if (!is_template(template, TEMPLATE_CLASS))
        fail_absent(f, name);
    TemplateArgs arguments = flatten_arguments(f->s, find_arguments_for(f, (Template *)template, name));
    Type *type = specialize_type(f->s, (Template *)template, arguments, f->identity->loc);
    if (!type->class)
        fail_unnameable(f, name);
    return &type->class->decl;
}

/* Types. */

static Type *type_declared_by(Finder *f, const Decl *decl, const Mangled *name)
{
    if (decl->kind != DECL_CLASS && decl->kind != DECL_ENUM)
        fail_absent(f, name);
    return decl->kind == DECL_CLASS ? ((const Class *)decl)->type : ((const Enum *)decl)->type;
}

static Type *find_function_type(Finder *f, const Mangled *function)
{
    Type shape = {.kind = TYPE_FUNCTION,
                  .target = find_type(f, function->target),
                  .is_variadic = function->is_variadic,
                  .is_noexcept = function->is_noexcept,
                  .this_qualifiers = function->qualifiers,
                  .this_reference = function->reference};
    for (uint32_t i = 0; i < function->items.count; i++) {
        Type *parameter = type_decayed(f->s->types, find_type(f, function->items.items[i]));
        PUSH(f->s, &shape.parameters, parameter);
    }
    return checked_function(f->s, shape, f->identity->loc);
}

static Type *find_array_type(Finder *f, const Mangled *array)
{
    Sema *s = f->s;
    SourceLoc loc = f->identity->loc;
    Expr *length = array->is_unbounded ? NULL : node_integer(s, basic_type(s, TYPE_ULONG), array->number, loc);
    return checked_array(s, find_type(f, array->target), length, loc);
}

static Type *find_type(Finder *f, const Mangled *type)
{
    Sema *s = f->s;
    SourceLoc loc = f->identity->loc;
    switch (type->kind) {
    case MANGLED_NAME:
    case MANGLED_INSTANCE: return type_declared_by(f, find_scope_or_type(f, type), type);
    case MANGLED_SCALAR: return basic_type(s, type->scalar);
    case MANGLED_QUALIFIED: return type_qualified(s->types, find_type(f, type->target), type->qualifiers);
    case MANGLED_POINTER: return checked_pointer(s, find_type(f, type->target), loc);
    case MANGLED_REFERENCE: return checked_reference(s, find_type(f, type->target), type->reference, loc);
    case MANGLED_ARRAY: return find_array_type(f, type);
    case MANGLED_VECTOR:
        return type_intern(s->types, (Type){TYPE_VECTOR, .target = find_type(f, type->target), .length = type->number});
    case MANGLED_COMPLEX:
        return type_intern(s->types, (Type){TYPE_COMPLEX, .target = find_type(f, type->target), .length = 2});
    case MANGLED_FUNCTION: return find_function_type(f, type);
    case MANGLED_MEMBER_POINTER: {
        Type *owner = find_type(f, type->owner);
        return checked_member_pointer(s, owner, find_type(f, type->target), loc);
    }
    case MANGLED_PARAMETER:
        if (type->number < f->bound.count && f->bound.items[type->number].kind == ARG_TYPE)
            return f->bound.items[type->number].type;
        break;
    default: break;
    }
    fail_unnameable(f, type);
}

/* Something that may fail without ending the search. */
typedef struct {
    Finder finder;
    const Mangled *node;
    Template *template;
    TemplateArgs arguments;
    Type *type;
    Function *function;
    Variable *variable;
} Attempt;

static void attempt_type(Sema *s, void *data)
{
    Attempt *attempt = data;
    (void)s;
    attempt->type = find_type(&attempt->finder, attempt->node);
}

/* NULL if it is one that we cannot name. */
static Type *try_type(const Finder *f, const Mangled *type)
{
    Attempt attempt = {*f, .node = type};
    return sema_try(f->s, attempt_type, &attempt) ? NULL : attempt.type;
}

/* Functions. */

static void attempt_instance(Sema *s, void *data)
{
    Attempt *attempt = data;
    TemplateArgs arguments = find_arguments_for(&attempt->finder, attempt->template, attempt->node);
    attempt->function = specialize_function(s, attempt->template, arguments, attempt->finder.identity->loc);
}

/* The functions that the name could mean, among these overloads. There is at least one. */
static FunctionVec find_candidates(Finder *f, const Mangled *name, DeclVec overloads)
{
    FunctionVec candidates = {0};
    Problem *first = NULL;
    for (uint32_t i = 0; i < overloads.count; i++) {
        Template *template = is_template(overloads.items[i], TEMPLATE_FUNCTION) ? (Template *)overloads.items[i] : NULL;
        if (overloads.items[i]->kind == DECL_FUNCTION && name->kind != MANGLED_INSTANCE)
            PUSH(f->s, &candidates, (Function *)overloads.items[i]);
        if (!template || name->kind != MANGLED_INSTANCE || template->source.parameters.count != name->items.count)
            continue;
        Attempt attempt = {*f, name, .template = template};
        Problem *problem = sema_try(f->s, attempt_instance, &attempt);
        if (!problem)
            PUSH(f->s, &candidates, attempt.function);
        else if (!first)
            first = problem;
    }
    if (!candidates.count && first)
        problem_raise(f->s, first);
    if (!candidates.count)
        fail_absent(f, name);
    return candidates;
}

/* A template's signature is mangled as it was declared. A part of it that we cannot work out fits anything. */
static bool fits_signature(const Finder *f, const Function *function, const Mangled *signature)
{
    const Type *type = function->type;
    const Type *declared = function->decl.template ? function->decl.template->pattern->type : type;
    if (declared->parameters.count != signature->items.count || type->is_variadic != signature->is_variadic ||
        type->this_qualifiers != signature->qualifiers || type->this_reference != signature->reference)
        return false;
    Finder inside = {f->s, f->identity, .bound = function->decl.arguments};
    for (uint32_t i = 0; i < signature->items.count && type->parameters.count == signature->items.count; i++) {
        Type *wanted = try_type(&inside, signature->items.items[i]);
        if (wanted ? type_decayed(f->s->types, wanted) != type->parameters.items[i]
                   : !declared->parameters.items[i]->is_dependent)
            return false;
    }
    return true;
}

static bool is_at_least_as_special(Sema *s, const Function *a, const Function *b)
{
    return a == b || (a->decl.template && b->decl.template &&
                      template_is_more_specialized(s, a->decl.template, b->decl.template, UINT32_MAX));
}

/* Of functions with one type and the same arguments, C++ takes the address of the most specialised. */
static Function *choose(Finder *f, const Mangled *name, FunctionVec fitting)
{
    for (uint32_t i = 0; i < fitting.count; i++) {
        uint32_t beaten = 0;
        while (beaten < fitting.count && is_at_least_as_special(f->s, fitting.items[i], fitting.items[beaten]))
            beaten++;
        if (beaten == fitting.count)
            return fitting.items[i];
    }
    if (!fitting.count)
        fail_absent(f, name);
    sema_fail(f->s, f->identity->loc, "cannot tell which overload of '%s' host code means; give each a name of its own",
              mangled_name_text(f->s->arena, name));
}

static const Mangled *without_arguments(const Mangled *name)
{
    return name->kind == MANGLED_INSTANCE ? name->target : name;
}

static Function *find_function(Finder *f, const Mangled *entity, DeclVec overloads)
{
    FunctionVec candidates = find_candidates(f, entity->target, overloads), fitting = {0};
    for (uint32_t i = 0; i < candidates.count; i++) {
        Function *function = candidates.items[i];
        bool has_plain_name = function->is_extern_c || name_is(function->decl.name, "main");
        if (entity->signature ? fits_signature(f, function, entity->signature) : has_plain_name)
            PUSH(f->s, &fitting, function);
    }
    return choose(f, entity->target, fitting);
}

/* Values. */

static bool is_entity(const Decl *decl)
{
    return decl_is_function(decl) || decl->kind == DECL_VARIABLE || decl->kind == DECL_FIELD ||
           is_template(decl, TEMPLATE_VARIABLE);
}

static Decl *find_entity(Finder *f, const Mangled *entity)
{
    if (entity->kind != MANGLED_ENTITY)
        fail_unnameable(f, entity);
    DeclVec found = find_some(f, without_arguments(entity->target), is_entity);
    Decl *first = found.items[0];
    if (decl_is_function(first))
        return &find_function(f, entity, found)->decl;
    if (first->kind != DECL_TEMPLATE)
        return first;
    TemplateArgs arguments = flatten_arguments(f->s, find_arguments_for(f, (Template *)first, entity->target));
    return &specialize_variable(f->s, (Template *)first, arguments, f->identity->loc)->decl;
}

static Expr *find_reference(Finder *f, const Mangled *entity, bool takes_address)
{
    Sema *s = f->s;
    SourceLoc loc = f->identity->loc;
    Decl *decl = find_entity(f, entity);
    if (decl->kind == DECL_FIELD || (decl->kind == DECL_FUNCTION && ((Function *)decl)->has_this))
        return expr_member_pointer(s, decl, loc);
    if (decl->kind == DECL_FUNCTION)
        require_result_type(s, (Function *)decl, loc);
    else
        require_variable_type(s, (Variable *)decl, loc);
    Expr *place =
        decl->kind == DECL_FUNCTION ? node_function(s, (Function *)decl, loc) : node_variable(s, (Variable *)decl, loc);
    if (!takes_address)
        return place;
    return place->type->kind == TYPE_ARRAY && !f->takes_whole_arrays ? to_prvalue(s, place) : node_address(s, place);
}

static Expr *find_number(Finder *f, const Mangled *number)
{
    Type *type = find_type(f, number->target)->unqualified;
    if (type_is_integer(type_underlying(type))) {
        bool is_negative = type_underlying(type)->is_signed && (int64_t)number->number < 0;
        if (type_scalar_size(type_underlying(type)->kind) > 8 && number->high_bits != 0 - (uint64_t)is_negative)
            fail_given(f, "an integer of more than 64 bits, which is not supported");
        return node_integer(f->s, type, number->number, f->identity->loc);
    }
    if (type_is_floating(type)) {
        Expr *real = node_leaf(f->s, EXPR_FLOAT, type, f->identity->loc);
        real->as.bits = (Int128){number->number, number->high_bits};
        return real;
    }
    if (!type_is_scalar(type) || number->number)
        fail_unnameable(f, number);
    return node_leaf(f->s, EXPR_ZERO, type, f->identity->loc);
}

static Expr *find_value(Finder *f, const Mangled *value);
static Expr *find_braced(Finder *f, Type *type, const Mangled *braced);

/* The value of a base, a field or an element: the next of the items, if that is for it. g++ has none for what is empty.
 */
static Expr *find_part(Finder *f, Type *type, const Mangled *braced, uint32_t *used)
{
    const Mangled *item = *used < braced->items.count ? braced->items.items[*used] : NULL;
    item = item && item->kind == MANGLED_DESIGNATED ? item->target : item;
    bool is_braced = item && item->kind == MANGLED_BRACED;
    if (!item ||
        (type->class && type->class->is_empty && !(is_braced && try_type(f, item->owner) == type->unqualified)))
        return node_leaf(f->s, EXPR_ZERO, type->unqualified, f->identity->loc);
    ++*used;
    return is_braced ? find_braced(f, type->unqualified, item) : copy_initialize(f->s, type, find_value(f, item));
}

static Field *held_member(Finder *f, const Class *class, const Mangled *braced)
{
    const Mangled *item = braced->items.count ? braced->items.items[0] : NULL;
    for (uint32_t i = 0; i < class->fields.count; i++) {
        const Name *name = class->fields.items[i]->decl.name;
        if (!item || item->kind != MANGLED_DESIGNATED || (name && name_is(name, item->text)))
            return class->fields.items[i];
    }
    if (item)
        fail_unnameable(f, braced);
    return NULL;
}

/* The parts are given as they are, whatever constructors the class has. */
static Expr *find_braced(Finder *f, Type *type, const Mangled *braced)
{
    Sema *s = f->s;
    require_complete(s, type, f->identity->loc);
    const Class *class = type->class;
    if (!class && type->kind != TYPE_ARRAY)
        fail_unnameable(f, braced);
    Field *held = class && class->is_union ? held_member(f, class, braced) : NULL;
    ExprVec parts = {0};
    uint32_t used = 0;
    for (uint32_t i = 0; class && i < class->bases.count; i++)
        PUSH(s, &parts, find_part(f, class->bases.items[i].class->type, braced, &used));
    for (uint32_t i = 0; class && i < class->fields.count; i++) {
        const Field *field = class->fields.items[i];
        if (!class->is_union || field == held)
            PUSH(s, &parts, field->is_bit_field && !field->decl.name ? NULL : find_part(f, field->type, braced, &used));
    }
    while (!class && parts.count < MIN(type->length, braced->items.count))
        PUSH(s, &parts, find_part(f, type->target, braced, &used));
    if (used < braced->items.count)
        fail_unnameable(f, braced);
    Expr *whole = node_list(s, EXPR_AGGREGATE, type, parts, f->identity->loc);
    if (class)
        whole->as.field = held;
    else
        whole->as.filler = node_leaf(s, EXPR_ZERO, type->target, f->identity->loc);
    return whole;
}

static Expr *find_value(Finder *f, const Mangled *value)
{
    if (value->kind == MANGLED_BRACED)
        return find_braced(f, find_type(f, value->owner)->unqualified, value);
    if (value->kind == MANGLED_NUMBER)
        return find_number(f, value);
    if (value->kind == MANGLED_ADDRESS)
        return find_reference(f, value->target, true);
    if (value->kind != MANGLED_CAST)
        return find_reference(f, value, false);
    Type *type = find_type(f, value->owner);
    return expr_cast(f->s, CAST_STYLE_C, type, find_value(f, value->target), f->identity->loc);
}

static TemplateArg find_argument(Finder *f, const Mangled *argument)
{
    switch (argument->kind) {
    case MANGLED_PACK: {
        TemplateArg pack = {.kind = ARG_PACK};
        for (uint32_t i = 0; i < argument->items.count; i++) {
            TemplateArg element = find_argument(f, argument->items.items[i]);
            PUSH(f->s, &pack.pack, element);
        }
        return pack;
    }
    case MANGLED_NUMBER:
    case MANGLED_ENTITY:
    case MANGLED_ADDRESS:
    case MANGLED_BRACED:
    case MANGLED_CAST: return (TemplateArg){.kind = ARG_VALUE, .value = find_value(f, argument)};
    case MANGLED_NAME: {
        Decl *decl = find_scope_or_type(f, argument);
        if (decl->kind == DECL_TEMPLATE)
            return (TemplateArg){.kind = ARG_TEMPLATE, .template = (Template *)decl};
        return type_argument(type_declared_by(f, decl, argument));
    }
    default: return type_argument(find_type(f, argument));
    }
}

static void attempt_argument(Sema *s, void *data)
{
    Attempt *attempt = data;
    TemplateArg given = find_argument(&attempt->finder, attempt->node);
    given = complete_argument(s, attempt->template, attempt->arguments, given, attempt->finder.identity->loc);
    PUSH(s, &attempt->arguments, given);
}

/* Each converted to its parameter's type. `array` and `&array` are mangled alike, so both are tried. */
static TemplateArgs find_arguments_for(const Finder *f, Template *template, const Mangled *instance)
{
    const TemplateParameters *parameters = &template->source.parameters;
    Attempt attempt = {*f, .template = template};
    for (uint32_t i = 0; i < instance->items.count; i++) {
        attempt.node = instance->items.items[i];
        if (i >= parameters->count || parameters->items[i].is_pack != (attempt.node->kind == MANGLED_PACK))
            fail_absent(f, instance);
        attempt.finder.takes_whole_arrays = false;
        Problem *problem = sema_try(f->s, attempt_argument, &attempt);
        attempt.finder.takes_whole_arrays = true;
        if (problem && (attempt.node->kind != MANGLED_ADDRESS || sema_try(f->s, attempt_argument, &attempt)))
            problem_raise(f->s, problem);
    }
    return attempt.arguments;
}

/* Extended lambdas. */

/* As barracuda/host/prelude.h has them: the wrapper's template arguments, and those of a closure or a capture. */
enum { WRAPPER_NUMBER, WRAPPER_KIND, WRAPPER_CLOSURE, WRAPPER_CALL, WRAPPER_CAPTURES, WRAPPER_COUNT };
enum { OBJECT_TYPE, OBJECT_ALIGNMENT, OBJECT_SIZE, OBJECT_COUNT };

static const Mangled **require_arguments(const Finder *f, const Mangled *instance, uint32_t count)
{
    if (instance->items.count != count)
        fail_unnameable(f, instance);
    return instance->items.items;
}

static ReportedVariable find_capture(Finder f, const Mangled *capture, const char *name)
{
    f.capture = name;
    const Mangled **parts = require_arguments(&f, capture, OBJECT_COUNT);
    Attempt attempt = {f, .node = parts[OBJECT_TYPE]};
    Problem *problem = sema_try(f.s, attempt_type, &attempt);
    return (ReportedVariable){attempt.type, problem, {parts[OBJECT_SIZE]->number, parts[OBJECT_ALIGNMENT]->number}};
}

/* Past any lambdas that the closure is nested in. */
static Function *find_enclosing_function(Finder *f, const Mangled *closure)
{
    const Mangled *entity = closure->owner;
    while (entity && entity->kind == MANGLED_ENTITY && entity->target->kind == MANGLED_LOCAL)
        entity = entity->target->owner;
    Decl *decl = entity ? find_entity(f, entity) : NULL;
    if (!decl || decl->kind != DECL_FUNCTION)
        fail_unnameable(f, closure);
    return (Function *)decl;
}

static Class *find_extended_lambda(const Finder *outer, const Mangled *wrapper)
{
    const Mangled **parts = require_arguments(outer, wrapper, WRAPPER_COUNT);
    const HostLambdaVec *lambdas = &outer->identity->lambdas;
    if (parts[WRAPPER_NUMBER]->number >= lambdas->count)
        fail_unnameable(outer, wrapper);
    Finder f = {outer->s, outer->identity, .lambda = &lambdas->items[parts[WRAPPER_NUMBER]->number]};
    if (f.lambda->refusal)
        sema_fail(f.s, f.lambda->loc, "%s", f.lambda->refusal);
    uint32_t count = f.lambda->names.count;
    const Mangled **closure = require_arguments(&f, parts[WRAPPER_CLOSURE], OBJECT_COUNT);
    const Mangled **captures = require_arguments(&f, parts[WRAPPER_CAPTURES], count);
    ReportedVariable *variables = ARENA_ARRAY(f.s->arena, ReportedVariable, count);
    for (uint32_t i = 0; i < count; i++)
        variables[i] = find_capture(f, captures[i], f.lambda->names.items[i]);
    LambdaReport report = {f.lambda,
                           find_enclosing_function(&f, closure[OBJECT_TYPE]),
                           variables,
                           {closure[OBJECT_SIZE]->number, closure[OBJECT_ALIGNMENT]->number}};
    return f.s->grammar->extended_closure(f.s, &report);
}

/* Kernels. */

static bool is_kernel(const Decl *decl)
{
    if (!decl_is_function(decl))
        return false;
    const Function *function = decl->kind == DECL_FUNCTION ? (const Function *)decl : ((const Template *)decl)->pattern;
    return function->targets == TARGET_KERNEL;
}

/* With no rival, the types need not be the same, as long as they are laid out alike. */
static void attempt_kernel(Sema *s, void *data)
{
    Attempt *attempt = data;
    Finder *f = &attempt->finder;
    const Mangled *name = f->identity->name;
    FunctionVec candidates = find_candidates(f, name, find_some(f, without_arguments(name), is_kernel)), fitting = {0};
    const Type *wanted = candidates.count > 1 ? find_type(f, f->identity->type)->target : NULL;
    for (uint32_t i = 0; i < candidates.count; i++)
        if (!wanted || same_parameters(candidates.items[i]->type, wanted))
            PUSH(s, &fitting, candidates.items[i]);
    attempt->function = choose(f, name, fitting);
}

Function *identify_kernel(Unit *unit, const KernelIdentity *identity)
{
    Attempt attempt = {.finder = {.s = unit->sema, .identity = identity}};
    return sema_try(unit->sema, attempt_kernel, &attempt) ? NULL : attempt.function;
}

Function *identify_and_compile(Unit *unit, const KernelIdentity *identity)
{
    Attempt attempt = {.finder = {.s = unit->sema, .identity = identity}};
    Problem *problem = sema_try(unit->sema, attempt_kernel, &attempt);
    if (problem) {
        sema_report(unit->sema, problem);
        return NULL;
    }
    add_root_function(unit->sema, attempt.function, attempt.function->decl.loc);
    return attempt.function;
}

static void attempt_variable(Sema *s, void *data)
{
    Attempt *attempt = data;
    Decl *decl = find_entity(&attempt->finder, &(Mangled){MANGLED_ENTITY, .target = attempt->finder.identity->name});
    if (decl->kind != DECL_VARIABLE)
        return;
    require_variable_type(s, (Variable *)decl, decl->loc);
    attempt->variable = (Variable *)decl;
}

Variable *identify_variable(Unit *unit, const Mangled *name)
{
    Attempt attempt = {.finder = {.s = unit->sema, .identity = &(KernelIdentity){.name = name}}};
    sema_try(unit->sema, attempt_variable, &attempt);
    return attempt.variable;
}
