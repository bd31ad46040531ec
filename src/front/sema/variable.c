/* Variables: their storage, redeclarations and initialisers. Those outside functions are initialised on demand. */
#include "front/pp/references.h"
#include "front/sema/class.h"
#include "front/sema/consteval.h"
#include "front/sema/declare.h"
#include "front/sema/init.h"
#include "front/sema/template.h"

static Storage storage_of(Sema *s, const Specifiers *specifiers, bool is_local)
{
    if (specifiers->attributes.storage != STORAGE_AUTOMATIC)
        return specifiers->attributes.storage;
    if (is_local && !specifiers->is_static && !specifiers->is_extern)
        return STORAGE_AUTOMATIC;
    bool is_device = specifiers->attributes.targets & TARGET_DEVICE ||
                     (s->defaults_to_device && !position_is_in_library(s, s->context.position)) ||
                     (is_local && specifiers->is_static && !s->context.is_host_code);
    return is_device ? STORAGE_DEVICE : STORAGE_HOST;
}

/* Texture and surface references are device variables without saying so. */
static bool is_device_reference(const Type *type)
{
    const Decl *template = type->class && type->class->decl.template ? &type->class->decl.template->decl : NULL;
    return template && !template->parent->parent && references_are_declared_by(template->name);
}

Variable *variable_new(Sema *s, const Declaration *declaration)
{
    const Specifiers *specifiers = &declaration->specifiers;
    ScopeKind where = scope_for_declarations(s)->kind;
    bool is_local = where == SCOPE_BLOCK || where == SCOPE_PARAMETERS;
    if (specifiers->is_thread_local && is_local)
        sema_refuse(s, declaration->id.loc, "thread_local is");
    if (specifiers->attributes.targets & TARGET_KERNEL)
        sema_fail(s, declaration->id.loc, "only a function can be __global__");
    Variable *variable = NEW_DECL(s, Variable, DECL_VARIABLE, declaration->id.name, declaration->id.loc);
    variable->decl.access = declaration->access;
    variable->decl.has_fixed_type = declaration_has_fixed_type(declaration);
    variable->type = type_qualified(s->types, declaration->type, specifiers->is_constexpr ? QUALIFIER_CONST : 0);
    variable->storage = storage_of(s, specifiers, is_local);
    if (where == SCOPE_NAMESPACE && is_device_reference(variable->type))
        variable->storage = STORAGE_DEVICE;
    variable->alias_alignment = alignment_from_alias(declaration);
    variable->alignment = MAX(specifiers->attributes.alignment, variable->alias_alignment);
    variable->is_constexpr = specifiers->is_constexpr;
    variable->is_inline = specifiers->is_inline || (where == SCOPE_CLASS && specifiers->is_constexpr);
    variable->is_extern = specifiers->is_extern || (where == SCOPE_CLASS && !variable->is_inline);
    variable->is_extern_c = (s->context.is_extern_c || specifiers->is_extern_c) && where == SCOPE_NAMESPACE;
    variable->is_internal =
        where == SCOPE_NAMESPACE &&
        (specifiers->is_static || ((variable->type->qualifiers & QUALIFIERS_CV) == QUALIFIER_CONST &&
                                   !specifiers->is_extern && !specifiers->is_inline));
    variable->is_computed = specifiers->attributes.computed != 0;
    if (variable->is_computed)
        variable->source = (Deferred){s->context.scope, specifiers->attributes.computed};
    return variable;
}

Variable *variable_hidden(Sema *s, Type *type, SourceLoc loc)
{
    Variable *variable = NEW_DECL(s, Variable, DECL_VARIABLE, NULL, loc);
    variable->decl.parent = s->context.function ? &s->context.function->decl : variable->decl.parent;
    variable->type = type;
    return variable;
}

static bool same_variable_type(const Type *a, const Type *b)
{
    return a == b || (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY && a->target == b->target &&
                      (a->is_unbounded || b->is_unbounded));
}

static void merge_variable(Sema *s, Variable *variable, const Variable *later, bool has_initializer)
{
    if (!same_variable_type(variable->type, later->type) && !type_has_placeholder(later->type))
        sema_fail(s, later->decl.loc, "'%s' was declared with type '%s'", DECL_TEXT(s, variable),
                  TYPE_TEXT(s, variable->type));
    if (!variable->is_extern && !later->is_extern && !decl_class(&variable->decl))
        fail_redefinition(s, &variable->decl, later->decl.loc);
    if (variable->type->is_unbounded)
        variable->type = later->type;
    if (later->storage != STORAGE_HOST)
        variable->storage = later->storage;
    variable->alignment = MAX(variable->alignment, later->alignment);
    variable->is_constexpr |= later->is_constexpr;
    variable->is_extern &= later->is_extern && !has_initializer;
    if (!variable->initializer && variable->progress == PROGRESS_DONE)
        variable->progress = PROGRESS_NONE;
}

static Variable *earlier_variable(Sema *s, const Declaration *declaration, Scope *scope)
{
    const Id *id = &declaration->id;
    const Binding *binding = id->is_qualified && id->found.count ? id->found.items[0] : scope_find(scope, id->name);
    if (binding && binding->decl->kind == DECL_VARIABLE &&
        (id->is_qualified || !position_is_in_library(s, binding->position)))
        return (Variable *)binding->decl;
    if (id->is_qualified)
        fail_undeclared(s, id, "variable");
    return NULL;
}

/* `extern` in a function declares something of the enclosing namespace. */
static Variable *declare_local_extern(Sema *s, const Declaration *declaration, Variable *variable)
{
    Scope *outer = scope_namespace(s->context.scope);
    Variable *earlier = variable->storage == STORAGE_SHARED ? NULL : earlier_variable(s, declaration, outer);
    variable->decl.parent = outer->owner;
    variable = earlier ? earlier : variable;
    scope_bind(s, s->context.scope, variable->decl.name, &variable->decl);
    return variable;
}

Variable *declare_variable(Sema *s, const Declaration *declaration, bool has_initializer)
{
    Scope *scope = scope_for_declarations(s);
    Variable *variable = variable_new(s, declaration);
    if (variable->type->kind == TYPE_VOID)
        sema_fail(s, variable->decl.loc, "a variable cannot have type 'void'");
    if (variable->storage == STORAGE_SHARED && has_initializer)
        sema_fail(s, variable->decl.loc, "a __shared__ variable cannot have an initialiser");
    if (scope->kind == SCOPE_BLOCK && variable->is_extern)
        return declare_local_extern(s, declaration, variable);
    if (scope->kind == SCOPE_BLOCK && variable->storage != STORAGE_AUTOMATIC)
        decl_number(s, &variable->decl, variable->decl.name);

    bool may_repeat = scope->kind == SCOPE_NAMESPACE || declaration->id.is_qualified;
    Variable *earlier = may_repeat ? earlier_variable(s, declaration, scope) : NULL;
    if (earlier) {
        variable->is_extern = declaration->specifiers.is_extern;
        merge_variable(s, earlier, variable, has_initializer);
        variable = earlier;
    } else {
        variable->is_extern &= !has_initializer;
        declare_unique(s, scope, &variable->decl);
    }
    bool is_exported = variable->storage > STORAGE_HOST && variable->storage != STORAGE_SHARED && !variable->is_extern;
    if (is_exported && scope->kind == SCOPE_NAMESPACE && !position_is_in_library(s, s->context.position))
        PUSH(s, &s->roots, &variable->decl);
    return variable;
}

static bool does_nothing(Sema *s, const Expr *expr);

static bool statement_does_nothing(Sema *s, const Stmt *stmt)
{
    for (uint32_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++)
        if (!statement_does_nothing(s, stmt->statements.items[i]))
            return false;
    return stmt->kind == STMT_BLOCK || (stmt->kind == STMT_EXPRESSION && stmt->expression->kind == EXPR_INITIALIZE &&
                                        does_nothing(s, stmt->expression->operands[1]));
}

/* CUDA lets a static variable have a constructor that is not constexpr, as long as it is empty. */
static bool does_nothing(Sema *s, const Expr *expr)
{
    if (expr->kind == EXPR_AGGREGATE && expr->type->kind == TYPE_ARRAY && !expr->operand_count)
        return expr->as.filler && does_nothing(s, expr->as.filler);
    if (expr->kind != EXPR_CONSTRUCT || expr->operand_count)
        return expr->kind == EXPR_UNINITIALIZED;
    check_body(s, expr->as.call.function, expr->loc);
    return expr->as.call.function->body && statement_does_nothing(s, expr->as.call.function->body);
}

void initialize_variable(Sema *s, Variable *variable, Initializer initializer)
{
    SourceLoc loc = variable->decl.loc;
    if (variable->is_extern) {
        variable->progress = PROGRESS_DONE;
        return;
    }
    if (type_has_placeholder(variable->type))
        variable->type = deduce_placeholder(s, variable->type, initializer, loc);
    if (!type_is_reference(variable->type))
        require_concrete(s, variable->type, loc);
    if (variable->storage == STORAGE_SHARED) {
        require_complete(s, variable->type, loc);
        variable->progress = PROGRESS_DONE;
        return;
    }
    if (initializer.style == INIT_DEFAULT && variable->type->qualifiers & QUALIFIER_CONST &&
        !type_element(variable->type)->class && variable->storage <= STORAGE_HOST)
        sema_fail(s, loc, "'%s' is const, so it must be initialised", DECL_TEXT(s, variable));
    Expr *value = initialize(s, variable->type, initializer, loc);
    if (variable->type->is_unbounded)
        variable->type = type_array(s->types, variable->type->target, value->type->length);
    if (variable->storage != STORAGE_AUTOMATIC && does_nothing(s, value))
        value = node_leaf(s, EXPR_ZERO, variable->type, loc);
    extend_temporaries(value);
    variable->initializer = value;
    variable->progress = PROGRESS_DONE;
}

void require_constant_initializer(Sema *s, Variable *variable)
{
    NotConstant why = {0};
    if (!variable->initializer || variable->initializer->kind == EXPR_ZERO || variable_constant(s, variable) ||
        consteval_variable(s->unit, variable, &why))
        return;
    const char *kind = variable->is_constexpr              ? "is constexpr"
                       : variable->storage == STORAGE_HOST ? "is used in device code"
                                                           : "is static";
    fail_not_constant(
        s, variable->decl.loc,
        arena_printf(s->arena, "'%s' %s, so its initialiser must be constant", DECL_TEXT(s, variable), kind), &why);
}

void emit_variable(Sema *s, Variable *variable, StmtVec *out)
{
    if (variable->is_constexpr || variable->storage != STORAGE_AUTOMATIC)
        require_constant_initializer(s, variable);
    if (variable->storage != STORAGE_AUTOMATIC)
        return;
    Stmt *declaration = stmt_new(s, STMT_DECLARE, variable->decl.loc);
    declaration->as.variable = variable;
    PUSH(s, out, declaration);
    Function *destructor = destructor_for(s, variable->type, variable->decl.loc);
    if (!destructor)
        return;
    Expr *destroy =
        node_unary(s, EXPR_DESTROY, basic_type(s, TYPE_VOID), node_variable(s, variable, variable->decl.loc));
    destroy->as.function = destructor;
    PUSH(s, out, stmt_with(s, STMT_DEFER, destroy));
}

typedef struct {
    Variable *variable;
    SourceLoc loc;
} VariableRequest;

static void read_initializer(Sema *s, void *data)
{
    const VariableRequest *request = data;
    Variable *variable = request->variable;
    if (decl_class(&variable->decl) && decl_class(&variable->decl)->scope->is_templated)
        check_specializations_are_read(s, &variable->decl, request->loc);
    if (!variable->source.scope) {
        initialize_variable(s, variable, (Initializer){INIT_DEFAULT, {0}});
        return;
    }
    sema_enter(s, variable->source);
    if (variable->source.scope->is_templated)
        sema_push_frame(s, &variable->decl, request->loc);
    initialize_variable(s, variable, s->grammar->initializer(s));
    sema_leave(s);
}

bool check_initializer(Sema *s, Variable *variable, SourceLoc loc)
{
    bool is_put_off = variable->storage != STORAGE_AUTOMATIC && variable->decl.parent->kind != DECL_FUNCTION &&
                      !variable->is_computed;
    if (variable->progress == PROGRESS_NONE && is_put_off) {
        if (variable->is_extern)
            replay_outer_definitions(s, &variable->decl);
        if (variable->is_extern)
            return true;
        VariableRequest request = {variable, loc};
        variable->progress = PROGRESS_STARTED;
        variable->decl.problem = sema_try(s, read_initializer, &request);
        variable->progress = variable->decl.problem ? PROGRESS_FAILED : PROGRESS_DONE;
    }
    return variable->progress == PROGRESS_DONE;
}

void require_variable_type(Sema *s, Variable *variable, SourceLoc loc)
{
    bool is_open = type_has_placeholder(variable->type);
    if (is_open || (variable->type->is_unbounded && variable->storage != STORAGE_SHARED))
        check_initializer(s, variable, loc);
    if (variable->decl.problem && (is_open || variable->type->is_unbounded || variable->storage == STORAGE_AUTOMATIC))
        sema_fail_unusable(s, &variable->decl, loc);
    if (is_open && type_has_placeholder(variable->type))
        sema_fail(s, loc, "'%s' is used before its type is deduced", DECL_TEXT(s, variable));
}

const Expr *unit_initializer(Unit *unit, Variable *variable)
{
    Sema *s = unit->sema;
    if (variable->is_computed)
        return NULL;
    check_initializer(s, variable, variable->decl.loc);
    return variable->initializer;
}
