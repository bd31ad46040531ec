/* Special member functions: those that a class gets without asking, and what constructors and destructors do first. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/overload.h"
#include "front/sema/stmt.h"

static void declare_special(Sema *s, Class *class, Special special, bool is_deleted)
{
    bool is_assignment = special == SPECIAL_COPY_ASSIGNMENT || special == SPECIAL_MOVE_ASSIGNMENT;
    Type shape = {.kind = TYPE_FUNCTION, .target = basic_type(s, TYPE_VOID)};
    if (is_assignment)
        shape.target = type_reference(s->types, class->type, REFERENCE_LVALUE);
    Type *copied =
        type_qualified(s->types, class->type, class->needs_mutable & SPECIAL_BIT(special) ? 0 : QUALIFIER_CONST);
    if (special == SPECIAL_COPY_CONSTRUCTOR || special == SPECIAL_COPY_ASSIGNMENT)
        PUSH(s, &shape.parameters, type_reference(s->types, copied, REFERENCE_LVALUE));
    if (special == SPECIAL_MOVE_CONSTRUCTOR || special == SPECIAL_MOVE_ASSIGNMENT)
        PUSH(s, &shape.parameters, type_reference(s->types, class->type, REFERENCE_RVALUE));

    FunctionKind kind = is_assignment                   ? FUNCTION_OPERATOR
                        : special == SPECIAL_DESTRUCTOR ? FUNCTION_DESTRUCTOR
                                                        : FUNCTION_CONSTRUCTOR;
    const Name *name = is_assignment                   ? operator_name(s, OPERATOR_ASSIGN)
                       : special == SPECIAL_DESTRUCTOR ? s->destructor_name
                                                       : s->constructor_name;
    Function *function = function_implicit(s, class, name, kind, type_intern(s->types, shape));
    function->op = is_assignment ? OPERATOR_ASSIGN : OPERATOR_NONE;
    function->is_deleted = is_deleted;
    function->is_defaulted = function->source->is_defaulted_at_first = true;
    class_add_function(s, class, function, false);
    scope_bind(s, class->scope, name, &function->decl);
}

void class_declare_specials(Sema *s, Class *class)
{
    if (class->has_specials || class->progress != PROGRESS_DONE)
        return;
    class->has_specials = true;
    unsigned declared = class->user_declared;
    bool has_move = declared & (SPECIAL_BIT(SPECIAL_MOVE_CONSTRUCTOR) | SPECIAL_BIT(SPECIAL_MOVE_ASSIGNMENT));
    bool is_fixed_closure = class->closure && !(s->unit->is_cxx20 && closure_captures_nothing(class->closure));
    if (!class->has_user_constructor)
        declare_special(s, class, SPECIAL_DEFAULT_CONSTRUCTOR, is_fixed_closure);
    if (!(declared & SPECIAL_BIT(SPECIAL_COPY_CONSTRUCTOR)))
        declare_special(s, class, SPECIAL_COPY_CONSTRUCTOR, has_move);
    if (!(declared & SPECIAL_BIT(SPECIAL_COPY_ASSIGNMENT)))
        declare_special(s, class, SPECIAL_COPY_ASSIGNMENT, has_move || is_fixed_closure);
    if (!(declared & ~SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR))) {
        declare_special(s, class, SPECIAL_MOVE_CONSTRUCTOR, false);
        declare_special(s, class, SPECIAL_MOVE_ASSIGNMENT, is_fixed_closure);
    }
    if (!(declared & SPECIAL_BIT(SPECIAL_DESTRUCTOR)))
        declare_special(s, class, SPECIAL_DESTRUCTOR, false);
}

static Binding *destructor_binding(Sema *s, Class *class, SourceLoc loc)
{
    require_complete(s, class->type, loc);
    Found found = lookup_qualified(s, class->scope, s->destructor_name, LOOKUP_ANY);
    if (!found.count)
        sema_fail(s, loc, "the destructor of '%s' is declared wrongly", DECL_TEXT(s, class));
    Binding *binding = found.items[0];
    for (uint32_t i = 1;
         i < found.count && binding->decl->kind == DECL_FUNCTION && ((Function *)binding->decl)->source->is_unsatisfied;
         i++)
        binding = found.items[i];
    if (binding->decl->kind != DECL_FUNCTION)
        sema_fail_unusable(s, binding->decl, loc);
    return binding;
}

Function *class_destructor(Sema *s, Class *class, SourceLoc loc)
{
    return (Function *)destructor_binding(s, class, loc)->decl;
}

Function *destructor_for(Sema *s, Type *type, SourceLoc loc)
{
    Class *class = type_element(type)->class;
    if (!class)
        return NULL;
    require_complete(s, class->type, loc);
    if (!class->may_lack_destructor && !(class->nontrivial & SPECIAL_BIT(SPECIAL_DESTRUCTOR)))
        return NULL;
    const Binding *binding = destructor_binding(s, class, loc);
    Function *destructor = (Function *)binding->decl;
    check_access(s, binding, loc);
    require_callable(s, destructor, loc);
    return function_is_trivial(destructor) ? NULL : destructor;
}

bool function_is_trivial(const Function *function)
{
    return function->source->is_defaulted_at_first && function->special != SPECIAL_NONE &&
           !(decl_class(&function->decl)->nontrivial & SPECIAL_BIT(function->special));
}

/* A defaulted function is deleted exactly when its body would be wrong, so the body decides. */
bool function_is_deleted(Sema *s, Function *function)
{
    if (function->is_deleted || !(function->source->is_defaulted_at_first || function->source->inherited))
        return function->is_deleted;
    check_body(s, function, function->decl.loc);
    if (function->decl.problem && function->decl.problem->kind != PROBLEM_ILL_FORMED)
        sema_fail_unusable(s, &function->decl, current_loc(s));
    return function->decl.problem != NULL;
}

Function *inheriting_constructor(Sema *s, Class *class, Function *inherited)
{
    uint64_t key = hash_mix(hash_mix(0, POINTER_KEY(class)), POINTER_KEY(inherited));
    Function *function = map_get(&s->inheriting_constructors, key);
    if (function)
        return function;
    function = function_implicit(s, class, s->constructor_name, FUNCTION_CONSTRUCTOR, inherited->type);
    function->is_defaulted = true;
    function->source->inherited = inherited;
    function->decl.template = inherited->decl.template;
    function->decl.arguments = inherited->decl.arguments;
    *map_slot(s->arena, &s->inheriting_constructors, key) = function;
    return function;
}

static Expr *own_object(Sema *s)
{
    return node_deref(
        s, node_leaf(s, EXPR_THIS, type_pointer(s->types, s->context.this_type), s->context.function->decl.loc));
}

static Expr *base_of(Sema *s, Expr *object, uint32_t index)
{
    Type *type =
        type_qualified(s->types, object->type->class->bases.items[index].class->type, object->type->qualifiers);
    Expr *base = node_cast(s, CAST_TO_BASE, type, object);
    base->as.cast.base_index = index;
    base->category = object->category;
    return base;
}

static Expr *virtual_base_of(Sema *s, Expr *object, const Class *base)
{
    for (uint32_t i = 0;; i++) {
        const Base *step = &object->type->class->bases.items[i];
        if (step->class == base && step->is_virtual)
            return base_of(s, object, i);
        if (class_has_virtual_base(step->class, base))
            return virtual_base_of(s, base_of(s, object, i), base);
    }
}

/* In the order of construction. An abstract class is never the whole object, so its virtual bases are left out. */
static ExprVec constructed_bases(Sema *s, Expr *object)
{
    const Class *class = object->type->class;
    ExprVec bases = {0};
    for (uint32_t i = 0; i < class->virtual_bases.count && !class->is_abstract; i++)
        PUSH(s, &bases, virtual_base_of(s, object, class->virtual_bases.items[i]));
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (!class->bases.items[i].is_virtual)
            PUSH(s, &bases, base_of(s, object, i));
    return bases;
}

/* A base that has virtual bases is not laid out as a whole object is, so only a constructor can make it in place. */
static Expr *initialize_base(Sema *s, Class *base, const MemberInitializer *given)
{
    Expr *value = initialize(s, base->type, given->initializer, given->loc);
    if (!base->virtual_bases.count || value->kind == EXPR_CONSTRUCT)
        return value;
    return clone_object(s, base->type, to_glvalue(s, value));
}

static void emit_initialization(Sema *s, Expr *place, Expr *value, StmtVec *out)
{
    if (value->kind != EXPR_UNINITIALIZED)
        PUSH(s, out,
             stmt_with(s, STMT_EXPRESSION, node_binary(s, EXPR_INITIALIZE, basic_type(s, TYPE_VOID), place, value)));
}

static const MemberInitializer *find_written(MemberInitializers written, const Decl *target)
{
    for (uint32_t i = 0; i < written.count; i++)
        if (written.items[i].target == target)
            return &written.items[i];
    return NULL;
}

static bool is_anonymous_member(const Field *field)
{
    return field->type->class && field->type->class->is_anonymous;
}

static bool is_mentioned(MemberInitializers written, const Field *field)
{
    for (uint32_t i = 0; is_anonymous_member(field) && i < field->type->class->fields.count; i++)
        if (is_mentioned(written, field->type->class->fields.items[i]))
            return true;
    return find_written(written, &field->decl) != NULL;
}

static void emit_fields(Sema *s, Expr *object, MemberInitializers written, StmtVec *out)
{
    const Class *class = object->type->class;
    SourceLoc loc = s->context.function->decl.loc;
    bool has_mentioned = false;
    for (uint32_t i = 0; class->is_union && i < class->fields.count; i++)
        has_mentioned |= is_mentioned(written, class->fields.items[i]);
    for (uint32_t i = 0; i < class->fields.count; i++) {
        Field *field = class->fields.items[i];
        const MemberInitializer *given = find_written(written, &field->decl);
        Expr *place = node_field(s, object, field);
        if (given)
            emit_initialization(s, place, initialize(s, field->type, given->initializer, given->loc), out);
        else if (has_mentioned && !is_mentioned(written, field))
            continue;
        else if (is_anonymous_member(field))
            emit_fields(s, place, written, out);
        else if (field->default_source.scope)
            emit_initialization(s, place, default_member_value(s, field), out);
        else if (!class->is_union && !field->type->is_unbounded)
            emit_initialization(s, place, default_initialize(s, field->type, loc), out);
    }
}

static void emit_vtable(Sema *s, Class *class, StmtVec *out)
{
    if (!class_is_dynamic(class))
        return;
    PUSH(s, out, stmt_new(s, STMT_SET_VTABLE, s->context.function->decl.loc));
    declare_deallocator(s, class, s->context.function->decl.loc);
}

static Expr *forwarded_parameter(Sema *s, Variable *parameter)
{
    Expr *place = node_variable(s, parameter, parameter->decl.loc);
    return parameter->type->kind == TYPE_LVALUE_REFERENCE ? place : node_xvalue(s, place);
}

static Expr *call_inherited(Sema *s, const Function *function, Class *base)
{
    Function *inherited = function->source->inherited;
    ExprVec arguments = {0};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Type *type = inherited->type->parameters.items[i];
        Expr *argument = forwarded_parameter(s, function->parameters.items[i]);
        /* The base's constructor gets the very object that the caller made. */
        if (!type->class || !type->class->is_passed_by_address)
            argument = pass_argument(s, type, argument);
        PUSH(s, &arguments, argument);
    }
    Expr *call = node_list(s, EXPR_CONSTRUCT, base->type, arguments, function->decl.loc);
    call->as.call.function =
        decl_class(&inherited->decl) == base ? inherited : inheriting_constructor(s, base, inherited);
    return call;
}

void emit_member_initializers(Sema *s, MemberInitializers written, StmtVec *out)
{
    const Function *function = s->context.function;
    Expr *object = own_object(s);
    Class *class = object->type->class;
    require_complete(s, class->type, function->decl.loc);
    const MemberInitializer *delegation = find_written(written, &class->decl);
    if (delegation) {
        emit_initialization(s, object, initialize_base(s, class, delegation), out);
        return;
    }
    ExprVec bases = constructed_bases(s, object);
    for (uint32_t i = 0; i < bases.count; i++) {
        Class *base = bases.items[i]->type->class;
        const MemberInitializer *given = find_written(written, &base->decl);
        const Function *inherited = function->source->inherited;
        Expr *value = given ? initialize_base(s, base, given) : NULL;
        if (!value && inherited && class_distance(s, base, decl_class(&inherited->decl)) >= 0)
            value = call_inherited(s, function, base);
        emit_initialization(s, bases.items[i], value ? value : default_initialize(s, base->type, function->decl.loc),
                            out);
    }
    emit_vtable(s, class, out);
    emit_fields(s, object, written, out);
}

static void emit_deferred_destructor(Sema *s, Expr *place, StmtVec *out)
{
    Function *destructor = destructor_for(s, place->type, place->loc);
    if (!destructor)
        return;
    Expr *destroy = node_unary(s, EXPR_DESTROY, basic_type(s, TYPE_VOID), place);
    destroy->as.function = destructor;
    PUSH(s, out, stmt_with(s, STMT_DEFER, destroy));
}

void emit_member_destructors(Sema *s, StmtVec *out)
{
    Expr *object = own_object(s);
    Class *class = object->type->class;
    require_complete(s, class->type, object->loc);
    emit_vtable(s, class, out);
    ExprVec bases = constructed_bases(s, object);
    for (uint32_t i = 0; i < bases.count; i++)
        emit_deferred_destructor(s, bases.items[i], out);
    for (uint32_t i = 0; i < class->fields.count && !class->is_union; i++) {
        Field *field = class->fields.items[i];
        if (!type_is_reference(field->type) && !(is_anonymous_member(field) && field->type->class->is_union))
            emit_deferred_destructor(s, node_field(s, object, field), out);
    }
}

/* A part may be copied by a template, which no declaration of the class gives away. */
static Expr *noted(Sema *s, Expr *copy)
{
    const Function *function = s->context.function;
    if (expr_runs_code(s, copy))
        decl_class(&function->decl)->nontrivial |= (uint8_t)SPECIAL_BIT(function->special);
    return copy;
}

static void emit_copy(Sema *s, Expr *place, Expr *source, StmtVec *out)
{
    emit_initialization(s, place, noted(s, clone_object(s, place->type, source)), out);
}

static void emit_assignment(Sema *s, Expr *place, Expr *source, StmtVec *out)
{
    SourceLoc loc = place->loc;
    if (place->type->kind == TYPE_ARRAY) {
        Expr *index, *length = node_integer(s, basic_type(s, TYPE_ULONG), place->type->length, loc);
        Stmt *loop = emit_index_loop(s, length, &index, out);
        emit_assignment(s, expr_binary(s, OPERATOR_SUBSCRIPT, place, index, loc),
                        expr_binary(s, OPERATOR_SUBSCRIPT, source, index, loc), &loop->body->statements);
        return;
    }
    Expr *assignment = noted(s, expr_binary(s, OPERATOR_ASSIGN, place, source, loc));
    PUSH(s, out, stmt_with(s, STMT_EXPRESSION, to_discarded(s, assignment)));
}

static void emit_memberwise(Sema *s, const Function *function, StmtVec *out)
{
    Expr *object = own_object(s), *source = forwarded_parameter(s, function->parameters.items[0]);
    Class *class = object->type->class;
    bool constructs = function->kind == FUNCTION_CONSTRUCTOR;
    void (*emit)(Sema *, Expr *, Expr *, StmtVec *) = constructs ? emit_copy : emit_assignment;
    if (class->is_union)
        emit_initialization(s, object, node_unary(s, EXPR_LOAD, object->type, source), out);
    if (constructs) {
        ExprVec bases = constructed_bases(s, object), sources = constructed_bases(s, source);
        for (uint32_t i = 0; i < bases.count; i++)
            emit_copy(s, bases.items[i], sources.items[i], out);
        emit_vtable(s, class, out);
    }
    for (uint32_t i = 0; i < class->bases.count && !constructs; i++)
        emit_assignment(s, base_of(s, object, i), base_of(s, source, i), out);
    for (uint32_t i = 0; i < class->fields.count && !class->is_union; i++) {
        Field *field = class->fields.items[i];
        if (type_is_reference(field->type) && !constructs)
            sema_fail(s, field->decl.loc, "the reference '%s' cannot be assigned", DECL_TEXT(s, field));
        if (field->type->kind == TYPE_RVALUE_REFERENCE && function->special == SPECIAL_COPY_CONSTRUCTOR)
            sema_fail(s, field->decl.loc, "the rvalue reference '%s' cannot be copied", DECL_TEXT(s, field));
        if (type_is_reference(field->type))
            emit_initialization(s, node_field(s, object, field), node_field(s, source, field), out);
        else if (!field->type->is_unbounded && (field->decl.name || !field->is_bit_field))
            emit(s, node_field(s, object, field), node_field(s, source, field), out);
    }
    if (!constructs)
        PUSH(s, out, stmt_with(s, STMT_RETURN, object));
}

void synthesize_body(Sema *s, Function *function)
{
    Stmt *body = stmt_new(s, STMT_BLOCK, function->decl.loc);
    if (function->special != SPECIAL_NONE || function->source->inherited)
        check_not_deleted(s, function);
    if (function->kind == FUNCTION_DESTRUCTOR)
        emit_member_destructors(s, &body->statements);
    else if (function->special == SPECIAL_DEFAULT_CONSTRUCTOR || function->source->inherited)
        emit_member_initializers(s, (MemberInitializers){0}, &body->statements);
    else if (decl_class(&function->decl) && function == decl_class(&function->decl)->deallocator)
        emit_deallocator(s, own_object(s), &body->statements);
    else if (function->special != SPECIAL_NONE)
        emit_memberwise(s, function, &body->statements);
    else if (function->op >= OPERATOR_EQUAL && function->op <= OPERATOR_THREE_WAY && s->unit->is_cxx20)
        emit_comparison(s, function, &body->statements);
    else
        sema_fail(s, function->decl.loc, "only a special member function can be defaulted");
    function->body = body;
}
