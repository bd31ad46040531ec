/* Building a class from its bases and members, and asking whether it is complete. */
#include "front/sema/class.h"

#include "front/sema/declare.h"
#include "front/sema/subobject.h"
#include "front/sema/template.h"

enum {
    CONSTRUCTOR_BITS = 1 << SPECIAL_DEFAULT_CONSTRUCTOR | 1 << SPECIAL_COPY_CONSTRUCTOR | 1 << SPECIAL_MOVE_CONSTRUCTOR,
    ASSIGNMENT_BITS = 1 << SPECIAL_COPY_ASSIGNMENT | 1 << SPECIAL_MOVE_ASSIGNMENT,
    BY_ADDRESS_BITS = 1 << SPECIAL_COPY_CONSTRUCTOR | 1 << SPECIAL_MOVE_CONSTRUCTOR | 1 << SPECIAL_DESTRUCTOR
};

Class *class_new(Sema *s, const Name *name, SourceLoc loc)
{
    Class *class = NEW_DECL(s, Class, DECL_CLASS, name, loc);
    class->type = type_intern(s->types, (Type){.kind = TYPE_CLASS, .class = class});
    return class;
}

void class_begin(Sema *s, Class *class)
{
    class->progress = PROGRESS_STARTED;
    class->is_aggregate = class->is_pod_for_layout = class->is_empty = true;
    class->scope = s->context.scope = scope_new(s, SCOPE_CLASS, &class->decl);
    if (class->decl.name)
        scope_bind(s, class->scope, class->decl.name, &class->decl)->access = ACCESS_PUBLIC;
}

static void contain(Sema *s, Class *class, const Class *part, SourceLoc loc)
{
    class->may_lack_destructor |= part->may_lack_destructor;
    class->depth = MAX(class->depth, part->depth + 1);
    sema_check_limit(s, loc, class->depth, MAX_NESTING, "the class has too many levels of bases and fields");
    class->part_count += part->part_count + part->fields.count + 1;
    sema_check_limit(s, loc, class->part_count, MAX_CLASS_PARTS, "the class holds too many bases and fields");
}

bool class_has_virtual_base(const Class *class, const Class *base)
{
    for (uint32_t i = 0; i < class->virtual_bases.count; i++)
        if (class->virtual_bases.items[i] == base)
            return true;
    return false;
}

bool class_initializes(const Class *class, const Class *part)
{
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (class->bases.items[i].class == part)
            return true;
    return class == part || class_has_virtual_base(class, part);
}

bool class_dominates(Sema *s, const Class *class, const Class *other)
{
    for (uint32_t i = 0; i < class->virtual_bases.count; i++)
        if (class_distance(s, class->virtual_bases.items[i], other) >= 0)
            return true;
    return false;
}

static void add_virtual_base(Sema *s, Class *class, Class *base)
{
    if (!class_has_virtual_base(class, base))
        PUSH(s, &class->virtual_bases, base);
}

void class_add_base(Sema *s, Class *class, Base base, SourceLoc loc)
{
    if (base.class->progress != PROGRESS_DONE || !base.class->decl.problem)
        require_complete(s, base.class->type, loc);
    if (base.class->is_final || base.class->is_union || class->is_union)
        sema_fail(s, loc, "'%s' cannot be a base of '%s'", DECL_TEXT(s, base.class), DECL_TEXT(s, class));
    contain(s, class, base.class, loc);
    class->base_count += base.class->base_count + 1;
    sema_check_limit(s, loc, class->base_count, MAX_BASES, "the class has too many direct and indirect bases");
    PUSH(s, &class->bases, base);
    for (uint32_t i = 0; i < base.class->virtual_bases.count; i++)
        add_virtual_base(s, class, base.class->virtual_bases.items[i]);
    if (base.is_virtual)
        add_virtual_base(s, class, base.class);
    class->has_unreadable_base |= base.class->has_unreadable_base;
    if (base.class->decl.problem && !class->decl.problem)
        class->decl.problem = base.class->decl.problem;
    class->nontrivial |= base.class->nontrivial;
    class->needs_mutable |= base.class->needs_mutable;
    class->is_polymorphic |= base.class->is_polymorphic;
    class->is_empty &= base.class->is_empty;
    class->is_aggregate &= base.access == ACCESS_PUBLIC;
    class->is_pod_for_layout = false;
}

Field *class_add_field(Sema *s, Class *class, const Name *name, Type *type, SourceLoc loc)
{
    if (!type_is_reference(type))
        require_concrete(s, type->is_unbounded ? type->target : type, loc);
    if (type_element(type)->kind == TYPE_CLASS)
        contain(s, class, type_element(type)->class, loc);
    Field *field = NEW_DECL(s, Field, DECL_FIELD, name, loc);
    field->decl.parent = &class->decl;
    field->type = type;
    field->index = class->fields.count;
    PUSH(s, &class->fields, field);
    return field;
}

static Special special_kind(const Class *class, const Function *function)
{
    const TypeVec *parameters = &function->type->parameters;
    bool is_constructor = function->kind == FUNCTION_CONSTRUCTOR;
    if (function->kind == FUNCTION_DESTRUCTOR)
        return SPECIAL_DESTRUCTOR;
    if (is_constructor && !required_arguments(function))
        return SPECIAL_DEFAULT_CONSTRUCTOR;
    if ((!is_constructor && function->op != OPERATOR_ASSIGN) || !parameters->count ||
        required_arguments(function) > 1 || type_without_reference(parameters->items[0])->class != class)
        return SPECIAL_NONE;
    if (parameters->items[0]->kind == TYPE_RVALUE_REFERENCE)
        return is_constructor ? SPECIAL_MOVE_CONSTRUCTOR : SPECIAL_MOVE_ASSIGNMENT;
    return is_constructor ? SPECIAL_COPY_CONSTRUCTOR : SPECIAL_COPY_ASSIGNMENT;
}

static bool would_override(const Function *function, const Function *other)
{
    return function->decl.name == other->decl.name && same_parameters(function->type, other->type) &&
           (function->kind != FUNCTION_CONVERSION || function->type == other->type);
}

/* [class.virtual]/8. Nothing can be said of a class that could not be read. */
static bool is_covariant(Sema *s, const Type *result, const Type *expected)
{
    if (result->kind != expected->kind || (result->kind != TYPE_POINTER && !type_is_reference(result)))
        return false;
    Class *derived = result->target->class, *base = expected->target->class;
    return derived && base && (derived->decl.problem || class_distance(s, derived, base) >= 0);
}

static void find_overridden(Sema *s, Function *function, const Class *class)
{
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Class *base = class->bases.items[i].class;
        Function *overridden = NULL;
        for (uint32_t v = 0; v < base->virtuals.count && !overridden; v++)
            overridden = would_override(function, base->virtuals.items[v]) ? base->virtuals.items[v] : NULL;
        if (overridden && overridden->is_final)
            sema_fail(s, function->decl.loc, "'%s' is final, so it cannot be overridden", DECL_TEXT(s, overridden));
        const Type *result = function->type->target, *expected = overridden ? overridden->type->target : result;
        if (result->unqualified != expected->unqualified && !is_covariant(s, result, expected))
            sema_fail(s, function->decl.loc, "this overrides '%s', so it must return '%s'", DECL_TEXT(s, overridden),
                      TYPE_TEXT(s, expected));
        if (overridden)
            PUSH(s, &function->overrides, overridden);
        else if (base->is_polymorphic)
            find_overridden(s, function, base);
    }
}

void class_add_function(Sema *s, Class *class, Function *function, bool is_template)
{
    bool is_provided = !function->is_defaulted && !function->is_deleted;
    if (function->kind == FUNCTION_CONSTRUCTOR && !function->is_implicit) {
        class->has_user_constructor = true;
        class->is_aggregate &= !s->unit->is_cxx20 && !is_provided && !function->is_explicit;
    }
    if (is_template)
        return;
    function->special = special_kind(class, function);
    if (function->special != SPECIAL_NONE && !function->is_implicit) {
        class->user_declared |= (uint8_t)SPECIAL_BIT(function->special);
        class->may_lack_destructor |= function->kind == FUNCTION_DESTRUCTOR;
        PUSH(s, &class->specials, function);
        const Type *source = function->type->parameters.count ? function->type->parameters.items[0] : NULL;
        if (source && (!type_is_reference(source) || source->target->qualifiers & QUALIFIER_CONST))
            class->takes_const |= (uint8_t)SPECIAL_BIT(function->special);
    }
    if (function->has_this && function->kind != FUNCTION_CONSTRUCTOR)
        find_overridden(s, function, class);
    function->is_virtual |= function->overrides.count > 0;
    if (!function->is_virtual)
        return;
    PUSH(s, &class->virtuals, function);
    class->is_polymorphic = true;
    class->nontrivial |= (uint8_t)(function->kind == FUNCTION_DESTRUCTOR ? SPECIAL_BIT(SPECIAL_DESTRUCTOR) : 0);
}

void class_inject_members(Sema *s, Class *anonymous, Decl *holder, Scope *scope)
{
    anonymous->is_anonymous = true;
    anonymous->holder = holder;
    for (const Binding *binding = anonymous->scope->newest; binding; binding = binding->previous)
        if (binding->decl->kind == DECL_FIELD)
            scope_bind(s, scope, binding->name, binding->decl)->access = holder->access;
}

static void note_field(Class *class, const Field *field)
{
    const Class *inner = type_element(field->type)->class;
    if (inner) {
        class->nontrivial |= inner->nontrivial;
        class->needs_mutable |= inner->needs_mutable;
        class->is_pod_for_layout &= inner->is_pod_for_layout;
    }
    if (field->default_source.scope)
        class->nontrivial |= SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR);
    class->is_aggregate &= field->decl.access == ACCESS_PUBLIC;
    class->is_pod_for_layout &= !type_is_reference(field->type) && !field->default_source.scope && !field->may_overlap;
    class->is_empty &= field_takes_no_room(field) || (field->is_bit_field && !field->bit_width);
}

/* A class that declares a copy or a destructor, and no move, is moved by copying. */
static void let_copies_stand_for_moves(Class *class)
{
    if (!(class->user_declared & ~SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR)))
        return;
    unsigned copies =
        class->nontrivial & (SPECIAL_BIT(SPECIAL_COPY_CONSTRUCTOR) | SPECIAL_BIT(SPECIAL_COPY_ASSIGNMENT));
    class->nontrivial |= (uint8_t)(copies << 1 & ~class->user_declared);
}

/* One that nothing in the whole object overrides. */
static void find_pure_virtual(Class *class, Subobject part)
{
    for (uint32_t i = 0; i < part.class->bases.count; i++)
        if (part.class->bases.items[i].class->pure_virtual)
            find_pure_virtual(class, subobject_base(part, i));
    for (uint32_t i = 0; i < part.class->virtuals.count && !class->pure_virtual; i++) {
        Overrider own = {part.class->virtuals.items[i], part};
        if (own.function->is_pure && final_overrider(subobject_whole(class), own).function == own.function)
            class->pure_virtual = own.function;
    }
}

/* [special]/6: of those with one signature, only the most constrained that is satisfied counts. */
static void note_special(Sema *s, Class *class, Function *function)
{
    bool is_eligible = function_is_satisfied(s, function);
    for (uint32_t i = 0; is_eligible && i < class->specials.count; i++) {
        Function *rival = class->specials.items[i];
        is_eligible = rival == function || !rival->source->constraint.scope || rival->special != function->special ||
                      !same_parameters(rival->type, function->type) || !function_is_satisfied(s, rival) ||
                      !is_more_constrained(s, constrained_function(rival), constrained_function(function));
    }
    function->source->is_unsatisfied = !is_eligible;
    if (is_eligible && !function->source->is_defaulted_at_first && !function->is_deleted)
        class->nontrivial |= (uint8_t)SPECIAL_BIT(function->special);
}

void class_finish(Sema *s, Class *class)
{
    for (uint32_t i = 0; i < class->specials.count; i++)
        note_special(s, class, class->specials.items[i]);
    for (uint32_t i = 0; i < class->fields.count; i++)
        note_field(class, class->fields.items[i]);
    class->progress = PROGRESS_DONE;
    class->needs_mutable = (uint8_t)((class->needs_mutable | class->user_declared) & ~class->takes_const);
    if (class_is_dynamic(class)) {
        class->nontrivial |= CONSTRUCTOR_BITS | ASSIGNMENT_BITS;
        class->is_aggregate = class->is_empty = false;
        class_declare_specials(s, class);
    }
    let_copies_stand_for_moves(class);
    class->is_aggregate &= !class->inherited_constructors.count && !class->closure;
    class->is_pod_for_layout &=
        class->is_aggregate &&
        !(class->nontrivial & (SPECIAL_BIT(SPECIAL_COPY_ASSIGNMENT) | SPECIAL_BIT(SPECIAL_DESTRUCTOR)));
    class->is_passed_by_address = class->nontrivial & BY_ADDRESS_BITS;
    if (class->decl.problem)
        return;
    layout_class(s->unit, class);
    if (class->is_polymorphic)
        find_pure_virtual(class, subobject_whole(class));
    class->is_abstract = class->pure_virtual != NULL;
}

bool class_is_opaque(const Sema *s, const Class *class)
{
    const Template *template = class->decl.template;
    return template && !template->is_defined && !template->partials.count && !class->is_specialization &&
           position_is_in_library(s, template->source.declaration.position) && is_in_namespace_std(&class->decl);
}

/* Whether the program has defined it by this point, even if we have read further. */
static bool is_defined_yet(Sema *s, Class *class, SourceLoc loc)
{
    if (class->progress == PROGRESS_NONE && class_is_opaque(s, class))
        problem_raise_as(s, problem_new(s, loc, "'std::%s' is not available in device code", class->decl.name->text),
                         PROBLEM_UNKNOWN_NAME);
    if (class->progress == PROGRESS_NONE)
        instantiate_class(s, class, loc);
    if (class->progress == PROGRESS_FAILED)
        sema_fail_unusable(s, &class->decl, loc);
    return class->progress != PROGRESS_NONE && class->defined_at <= s->context.horizon;
}

bool class_is_complete(Sema *s, Class *class, SourceLoc loc)
{
    return is_defined_yet(s, class, loc) && class->progress == PROGRESS_DONE;
}

static NO_RETURN void fail_incomplete(Sema *s, const Type *type, SourceLoc loc)
{
    static const char *const states[] = {[PROGRESS_NONE] = "it is declared here, but not defined",
                                         [PROGRESS_STARTED] = "its definition has not ended yet",
                                         [PROGRESS_DONE] = "it is defined later"};
    Problem *problem = problem_new(s, loc, "'%s' is an incomplete type", TYPE_TEXT(s, type));
    const Class *class = type->class;
    const Problem *cause = class && class->decl.name ? map_get(&s->set_aside, class->decl.name->id) : NULL;
    if (cause)
        problem_note(s, problem, cause->loc, "a definition could not be read: %s", cause->text);
    else if (class)
        problem_note(s, problem, class->decl.loc, "%s", states[class->progress]);
    problem_raise_as(s, problem, cause ? PROBLEM_UNSUPPORTED : PROBLEM_ILL_FORMED);
}

void require_complete(Sema *s, Type *type, SourceLoc loc)
{
    Type *element = type_element(type);
    if (element->is_dependent)
        sema_fail(s, loc, "a parameter pack must be expanded with '...'");
    if (type->is_unbounded || element->kind == TYPE_VOID || element->kind == TYPE_FUNCTION ||
        type_has_placeholder(element) || element->kind == TYPE_UNKNOWN ||
        (element->class && !class_is_complete(s, element->class, loc)))
        fail_incomplete(s, type->is_unbounded ? type : element, loc);
    const Decl *decl = element->class         ? &element->class->decl
                       : element->enumeration ? &element->enumeration->decl
                                              : NULL;
    if (decl && decl->problem)
        sema_fail_unusable(s, decl, loc);
}

void require_concrete(Sema *s, Type *type, SourceLoc loc)
{
    require_complete(s, type->is_unbounded ? type->target : type, loc);
    const Class *class = type_element(type)->class;
    if (!class || !class->is_abstract)
        return;
    Problem *problem = problem_new(s, loc, "there can be no object of the abstract class '%s'", DECL_TEXT(s, class));
    const Function *pure = class->pure_virtual;
    problem_note(s, problem, pure->decl.loc, "'%s' is pure virtual", function_text(s->arena, pure));
    problem_raise(s, problem);
}

Scope *require_scope(Sema *s, Type *type, SourceLoc loc)
{
    if (type->kind == TYPE_ENUM) {
        if (!type->enumeration->is_defined)
            replay_outer_definitions(s, &type->enumeration->decl);
        return type->enumeration->scope;
    }
    if (type->kind != TYPE_CLASS)
        sema_fail(s, loc, "'%s' is not a class, so it has no members", TYPE_TEXT(s, type));
    if (!is_defined_yet(s, type->class, loc))
        fail_incomplete(s, type, loc);
    return type->class->scope;
}

int class_distance(Sema *s, Class *derived, const Class *base)
{
    if (!derived || !base)
        return -1;
    if (derived == base)
        return 0;
    if (!is_defined_yet(s, derived, current_loc(s)))
        return -1;
    for (uint32_t i = 0; i < derived->bases.count; i++) {
        int distance = class_distance(s, derived->bases.items[i].class, base);
        if (distance >= 0)
            return distance + 1;
    }
    if (derived->has_unreadable_base)
        sema_fail_unusable(s, &derived->decl, current_loc(s));
    return -1;
}
