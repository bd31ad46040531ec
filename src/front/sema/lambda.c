/* Lambdas: a closure class whose fields are added as its body mentions the enclosing function's variables. */
#include "front/sema/class.h"
#include "front/sema/layout.h"
#include "front/sema/overload.h"
#include "front/sema/stmt.h"
#include "front/sema/template.h"

Class *closure_new(Sema *s, CaptureKind by_default, SourceLoc loc)
{
    Class *class = class_new(s, NULL, loc);
    class->closure = NEW(s, Closure);
    *class->closure = (Closure){by_default, {0}, s->context.function, s->context.this_type, 0};
    class_begin(s, class);
    scope_pop(s);
    return class;
}

/* In host code, closures are counted as nvcc counts them: among those that have the same parameters. A function that
 * the device also runs has closures of its own there, whose names must differ. */
void closure_number(Sema *s, Class *class, bool is_generic)
{
    enum { BEYOND_DEVICE_CLOSURES = 1 << 20 };
    if (!s->context.is_host_code) {
        decl_number(s, &class->decl, s);
        return;
    }
    const Type *type = class->call_operator->type;
    Type shape = {TYPE_FUNCTION, .target = basic_type(s, TYPE_VOID), .parameters = type->parameters,
                  .is_variadic = type->is_variadic};
    decl_number(s, &class->decl, is_generic ? shape.target : type_intern(s->types, shape));
    const Function *function = class->closure->enclosing;
    if (function && !decl_is_lambda(&function->decl) && (function->targets & TARGET_DEVICE || function->is_constexpr))
        class->decl.discriminator |= BEYOND_DEVICE_CLOSURES;
}

static const Capture *find_capture(const Closure *closure, const Variable *variable)
{
    for (uint32_t i = 0; i < closure->captures.count; i++)
        if (closure->captures.items[i].variable == variable)
            return &closure->captures.items[i];
    return NULL;
}

Field *closure_add_field(Sema *s, Class *class, Variable *variable, Type *type)
{
    Field *field = class_add_field(s, class, variable ? variable->decl.name : NULL, type, class->decl.loc);
    PUSH(s, &class->closure->captures, ((Capture){variable, field, NULL}));
    return field;
}

static void add_capture(Sema *s, Class *class, Variable *variable, Type *type, Expr *value)
{
    closure_add_field(s, class, variable, type)->decl.loc = value->loc;
    VEC_LAST(&class->closure->captures).value = value;
}

void closure_capture(Sema *s, Class *class, Variable *variable, CaptureKind kind, SourceLoc loc)
{
    Closure *closure = class->closure;
    if (!variable && !closure->this_type)
        sema_fail(s, loc, "there is no 'this' to capture here");
    if (find_capture(closure, variable))
        return;
    sema_keep(s);
    s->context.function = closure->enclosing;
    s->context.this_type = closure->this_type;
    Expr *source = reach_local(s, closure->enclosing, variable, loc);
    Type *type = source->type;
    if (kind == CAPTURE_REFERENCE || type->kind == TYPE_FUNCTION)
        add_capture(s, class, variable, type_reference(s->types, type, REFERENCE_LVALUE), source);
    else {
        type = variable ? type_without_reference(variable->type) : type;
        add_capture(s, class, variable, type, clone_object(s, type, source));
    }
    sema_leave(s);
}

void closure_capture_new(Sema *s, Class *class, Variable *variable)
{
    variable->is_capture = true;
    variable->decl.parent = &class->decl;
    add_capture(s, class, variable, variable->type, variable->initializer);
    variable->initializer = NULL;
}

/* A lambda may read a constant without capturing it. */
static Expr *uncaptured_constant(Sema *s, const Closure *closure, Variable *variable, SourceLoc loc)
{
    if (!variable || variable->is_capture)
        return NULL;
    Expr *value = variable_constant(s, variable);
    bool may_copy = variable->is_constexpr && !type_is_reference(variable->type) && closure->by_default == CAPTURE_NONE;
    if (!value && !may_copy)
        return NULL;
    Expr *constant =
        node_unary(s, EXPR_TEMPORARY, variable->type, node_copy(s, value ? value : variable->initializer, loc));
    constant->type = variable->type;
    constant->category = LVALUE;
    return constant;
}

bool would_be_constant_copy(const Function *function, const Variable *variable)
{
    for (; function && decl_is_lambda(&function->decl) && variable->decl.parent != &function->decl;
         function = decl_class(&function->decl)->closure->enclosing) {
        const Closure *closure = decl_class(&function->decl)->closure;
        const Capture *capture = find_capture(closure, variable);
        if (capture ? !type_is_reference(capture->field->type) : closure->by_default == CAPTURE_COPY)
            return function->type->this_qualifiers & QUALIFIER_CONST;
    }
    return false;
}

Expr *reach_local(Sema *s, Function *function, Variable *variable, SourceLoc loc)
{
    Class *class = function ? decl_class(&function->decl) : NULL;
    Closure *closure = class ? class->closure : NULL;
    if (variable && (!function || variable->decl.parent == &function->decl))
        return node_variable(s, variable, loc);
    if (!variable && !closure)
        return node_deref(s, node_leaf(s, EXPR_THIS, type_pointer(s->types, s->context.this_type), loc));

    if (!closure || !find_capture(closure, variable)) {
        Expr *constant = uncaptured_constant(s, closure ? closure : &(Closure){0}, variable, loc);
        if (constant)
            return constant;
        const char *name = !variable             ? "this"
                           : variable->decl.name ? variable->decl.name->text
                                                 : "a structured binding";
        if (!closure)
            sema_fail(s, loc, "'%s' belongs to another function", name);
        if (closure->extension)
            sema_fail(s, loc, "host code does not capture '%s' for this lambda; name it in the capture list", name);
        if (closure->by_default == CAPTURE_NONE || class->progress == PROGRESS_DONE)
            sema_fail(s, loc, "the lambda does not capture '%s'", name);
        closure_capture(s, class, variable, variable ? closure->by_default : CAPTURE_REFERENCE, loc);
    }
    Type *object = type_qualified(s->types, class->type, function->type->this_qualifiers);
    Expr *self = node_deref(s, node_leaf(s, EXPR_THIS, type_pointer(s->types, object), loc));
    return node_field(s, self, find_capture(closure, variable)->field);
}

void closure_capture_if_local(Sema *s, Class *class, const Decl *decl, SourceLoc loc)
{
    const Closure *closure = class->closure;
    if (decl->kind == DECL_SHORTHAND)
        decl = &((const Shorthand *)decl)->variable->decl;
    for (uint32_t i = 0; decl->kind == DECL_PACK && i < ((const Pack *)decl)->elements.count; i++)
        closure_capture_if_local(s, class, ((const Pack *)decl)->elements.items[i], loc);

    Variable *variable = decl->kind == DECL_VARIABLE ? (Variable *)decl : NULL;
    const Function *function = decl->kind == DECL_TEMPLATE ? ((const Template *)decl)->pattern : (const Function *)decl;
    bool is_member = decl->kind == DECL_FIELD || (decl_is_function(decl) && function->has_this);
    if (is_member && closure->this_type)
        closure_capture(s, class, NULL, CAPTURE_REFERENCE, loc);
    else if (variable && variable->storage == STORAGE_AUTOMATIC && !type_has_placeholder(variable->type) &&
             !variable_constant(s, variable))
        closure_capture(s, class, variable, closure->by_default, loc);
}

static void set_body(Sema *s, Function *function, Expr *result)
{
    function->parameters = function->source->signature.variables;
    function->body = stmt_new(s, STMT_BLOCK, function->decl.loc);
    PUSH(s, &function->body->statements, stmt_with(s, STMT_RETURN, result));
    function->progress = PROGRESS_DONE;
}

/* A lambda that captures nothing converts to a pointer to a function that calls it. */
static void add_pointer_conversion(Sema *s, Class *class, Function *call)
{
    SourceLoc loc = class->decl.loc;
    Type shape = *call->type;
    shape.this_qualifiers = 0;
    Function *invoker =
        function_implicit(s, class, names_get(s->names, "_FUN"), FUNCTION_ORDINARY, type_intern(s->types, shape));
    invoker->has_this = false;
    invoker->is_noexcept = function_is_noexcept(s, call);
    ExprVec arguments =
        expr_list(s, 1, node_address(s, to_glvalue(s, node_leaf(s, EXPR_UNINITIALIZED, class->type, loc))), NULL, NULL);
    for (uint32_t i = 0; i < shape.parameters.count; i++) {
        Expr *parameter = node_variable(s, invoker->source->signature.variables.items[i], loc);
        const Type *type = shape.parameters.items[i];
        bool is_place = type_is_reference(type) || (type->class && type->class->is_passed_by_address);
        PUSH(s, &arguments, is_place ? parameter : node_unary(s, EXPR_LOAD, parameter->type, parameter));
    }
    Expr *forwarded = node_list(s, EXPR_CALL, shape.target, arguments, loc);
    forwarded->as.call.function = call;
    set_body(s, invoker, forwarded);

    Type converter = {.kind = TYPE_FUNCTION,
                      .target = type_pointer(s->types, function_type_in_full(s, invoker)),
                      .this_qualifiers = QUALIFIER_CONST};
    Function *conversion =
        function_implicit(s, class, s->conversion_name, FUNCTION_CONVERSION, type_intern(s->types, converter));
    conversion->is_noexcept = true;
    set_body(s, conversion, to_prvalue(s, node_function(s, invoker, loc)));
    scope_bind(s, class->scope, s->conversion_name, &conversion->decl);
}

bool closure_captures_nothing(const Closure *closure)
{
    return closure->by_default == CAPTURE_NONE && !closure->captures.count;
}

void closure_offer_conversion(Sema *s, Class *class, const Type *to, SourceLoc loc)
{
    if (to->kind != TYPE_POINTER || to->target->kind != TYPE_FUNCTION || !closure_captures_nothing(class->closure) ||
        !class->call_operator->type->is_dependent)
        return;
    Type shape = *to->target;
    shape.this_qualifiers = class->call_operator->type->this_qualifiers;
    Overloads overloads = {
        .id = {.loc = loc, .found = lookup_qualified(s, class->scope, operator_name(s, OPERATOR_CALL), LOOKUP_ANY)}};
    Function *call = select_overload(s, &overloads, type_intern(s->types, shape));
    if (!call)
        return;
    for (const Binding *known = scope_find(class->scope, s->conversion_name); known; known = known->same_name)
        if (same_parameters(((Function *)known->decl)->type->target->target, to->target))
            return;
    add_pointer_conversion(s, class, call);
}

Expr *closure_finish(Sema *s, Class *class)
{
    const Closure *closure = class->closure;
    class_finish(s, class);
    if (closure_captures_nothing(closure) && class->call_operator->body)
        add_pointer_conversion(s, class, class->call_operator);
    ExprVec values = {0};
    for (uint32_t i = 0; i < closure->captures.count; i++)
        PUSH(s, &values, closure->captures.items[i].value);
    return node_list(s, EXPR_AGGREGATE, class->type, values, class->decl.loc);
}

/* The wrapper in host code lets nothing use the padding at its end. */
void closure_finish_extended(Sema *s, Class *class)
{
    class_finish(s, class);
    class->is_pod_for_layout = true;
    layout_class(s->unit, class);
    if (class->fields.count || class->call_operator->type->is_dependent)
        return;
    check_body(s, class->call_operator, class->decl.loc);
    if (class->call_operator->body)
        add_pointer_conversion(s, class, class->call_operator);
}
