/* Declarations that cannot be read. Most are host code, so their errors wait until device code needs what they declare,
 * which has to be guessed from their shape. One that might have changed a choice makes that choice an error:
 *
 *     __device__ int f(unknown_t);    // set aside
 *     __device__ int f(int);
 *     f(1);                           // fine: nothing could fit better
 *     f(1L);                          // an error: unknown_t may be long */
#include "front/parse/parser.h"

typedef struct {
    VEC(const Name *) names;
    bool is_function, is_qualified, has_arguments;
    bool has_kernel, has_device, has_host, is_constexpr, is_virtual;
    bool declares_no_field, is_template, is_instantiation, is_friend, is_guide;
    uint32_t parameters; /* the position of a function's */
} Shape;

static void note_keyword(Shape *shape, const Token *token)
{
    switch (token->kind) {
    case TOKEN_KW_GLOBAL: shape->has_kernel = true; break;
    case TOKEN_KW_DEVICE:
    case TOKEN_KW_CONSTANT:
    case TOKEN_KW_SHARED:
    case TOKEN_KW_MANAGED: shape->has_device = true; break;
    case TOKEN_KW_HOST: shape->has_host = true; break;
    case TOKEN_KW_CONSTEXPR: shape->is_constexpr = true; break;
    case TOKEN_KW_VIRTUAL: shape->is_virtual = true; break;
    case TOKEN_KW_TEMPLATE: shape->is_template = shape->declares_no_field = true; break;
    case TOKEN_KW_FRIEND: shape->is_friend = shape->declares_no_field = true; break;
    case TOKEN_KW_STATIC:
    case TOKEN_KW_TYPEDEF:
    case TOKEN_KW_USING:
    case TOKEN_KW_STATIC_ASSERT: shape->declares_no_field = true; break;
    default: shape->is_virtual |= is_word(token, "override"); break;
    }
}

static bool ends_declarator(TokenKind kind)
{
    return kind == TOKEN_LPAREN || kind == TOKEN_ASSIGN || kind == TOKEN_SEMICOLON || kind == TOKEN_COMMA ||
           kind == TOKEN_LBRACKET || kind == TOKEN_LBRACE || kind == TOKEN_COLON;
}

static bool holds_pointer_declarator(const Sema *s, uint32_t position)
{
    return kind_at(s, position) == TOKEN_LPAREN &&
           (kind_at(s, position + 1) == TOKEN_STAR || kind_at(s, position + 1) == TOKEN_AMP);
}

static void guess_operator(Sema *s, Shape *shape, uint32_t position)
{
    s->context.position = position + 1;
    Operator op = parse_operator_symbol(s);
    PUSH(s, &shape->names, op ? operator_name(s, op) : s->conversion_name);
    shape->is_function = true;
    shape->parameters = s->context.position;
    shape->is_qualified = kind_at(s, position - 1) == TOKEN_SCOPE;
}

/* Returns where to go on. */
static uint32_t guess_name(Sema *s, Shape *shape, uint32_t position, bool is_first)
{
    uint32_t angles = kind_at(s, position + 1) == TOKEN_LESS ? after_angles(s, position + 1) : 0;
    uint32_t next = after_attributes(s, angles ? angles : position + 1);
    TokenKind before = is_first ? TOKEN_SEMICOLON : kind_at(s, position - 1);
    next += is_word(token_at(s, next), "final");
    if (!ends_declarator(kind_at(s, next)) || holds_pointer_declarator(s, next))
        return next;
    PUSH(s, &shape->names, before == TOKEN_TILDE ? s->destructor_name : token_at(s, position)->name);
    shape->is_function = kind_at(s, next) == TOKEN_LPAREN && shape->names.count == 1;
    shape->is_qualified = before == TOKEN_SCOPE || (before == TOKEN_TILDE && kind_at(s, position - 2) == TOKEN_SCOPE);
    shape->has_arguments = angles != 0;
    shape->parameters = next;
    shape->is_guide = shape->is_function && kind_at(s, step_over(s, next)) == TOKEN_ARROW &&
                      token_at(s, step_over(s, next) + 1)->name == token_at(s, position)->name;
    return next;
}

static Shape guess_shape(Sema *s, uint32_t start, uint32_t end)
{
    Shape shape = {.is_instantiation = kind_at(s, start) == TOKEN_KW_TEMPLATE && kind_at(s, start + 1) != TOKEN_LESS};
    for (uint32_t i = start; i < end; i = step_over(s, i))
        note_keyword(&shape, token_at(s, i));
    bool is_skipping = false;
    for (uint32_t i = after_attributes(s, start); i < end && !shape.is_function; i = after_attributes(s, i)) {
        TokenKind kind = kind_at(s, i);
        uint32_t angles = kind_at(s, i + 1) == TOKEN_LESS ? after_angles(s, i + 1) : 0;
        if (kind == TOKEN_IDENTIFIER && !is_skipping) {
            i = guess_name(s, &shape, i, i == start);
            continue;
        }
        if (kind == TOKEN_KW_OPERATOR && !is_skipping)
            guess_operator(s, &shape, i);
        else if (!is_skipping && holds_pointer_declarator(s, i) && kind_at(s, i + 2) == TOKEN_IDENTIFIER)
            PUSH(s, &shape.names, token_at(s, i + 2)->name);
        is_skipping =
            kind == TOKEN_ASSIGN || kind == TOKEN_COLON || (is_skipping && kind != TOKEN_COMMA && kind != TOKEN_LBRACE);
        i = angles ? angles : step_over(s, i);
    }
    return shape;
}

static bool is_for_host(const Shape *shape)
{
    return shape->is_function && !shape->has_device && !shape->is_constexpr;
}

/* Its qualifier may be just what could not be read, so it counts against every template of its name. */
static void set_aside_specialization(Sema *s, const Shape *shape, Problem *problem)
{
    const Name *name = shape->names.items[0];
    if (!is_for_host(shape))
        *map_slot(s->arena, &s->unreadable_specializations, name->id) = unreadable_new(s, name, problem, false);
}

static void set_aside_guide(Sema *s, const Name *name, Problem *problem)
{
    const Binding *binding = scope_find(s->context.scope, name);
    if (binding && binding->decl->kind == DECL_TEMPLATE)
        ((Template *)binding->decl)->unreadable_guide = unreadable_new(s, name, problem, false);
}

/* Whether a constructor or an assignment might be the one that copies or moves, which decides how the class is passed.
 */
static bool may_copy(const Sema *s, const Class *class, const Shape *shape)
{
    uint32_t first = shape->parameters + 1;
    while (kind_at(s, first) == TOKEN_KW_CONST || kind_at(s, first) == TOKEN_KW_VOLATILE)
        first++;
    return !shape->is_template && token_at(s, first)->name == class->decl.name;
}

static bool has_virtual_named(const Class *class, const Name *name)
{
    for (uint32_t i = 0; i < class->virtuals.count; i++)
        if (class->virtuals.items[i]->decl.name == name)
            return true;
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (has_virtual_named(class->bases.items[i].class, name))
            return true;
    return false;
}

static void set_aside_member(Sema *s, Class *class, Shape *shape, Problem *problem)
{
    const Name **name = shape->names.count ? &shape->names.items[0] : NULL;
    bool is_data = !shape->declares_no_field && !shape->is_function;
    if (shape->is_function && !shape->is_friend && name && *name == class->decl.name) {
        *name = s->constructor_name;
        class->has_user_constructor = true;
        class->is_aggregate = false;
    }
    bool copies = name && (*name == s->constructor_name || *name == operator_name(s, OPERATOR_ASSIGN));
    bool is_special = (copies && may_copy(s, class, shape)) || (name && *name == s->destructor_name);
    /* Without it, a virtual call would quietly reach the function that it overrides. */
    shape->is_virtual |= shape->has_device && !shape->is_template && name && has_virtual_named(class, *name);
    if ((is_data || is_special || shape->is_virtual || problem->kind == PROBLEM_ASSERTION) && !class->decl.problem)
        class->decl.problem = problem;
}

static void bind_names(Sema *s, const Shape *shape, Problem *problem, bool is_using)
{
    Scope *scope = s->context.scope;
    for (uint32_t i = 0; i < shape->names.count; i++) {
        const Name *name = shape->names.items[i];
        Decl *unreadable = unreadable_new(s, name, problem, is_for_host(shape));
        if (shape->is_qualified && !is_using)
            *map_slot(s->arena, &s->set_aside, name->id) = problem;
        else if (shape->is_friend && scope->kind == SCOPE_CLASS)
            scope_bind(s, scope_namespace(scope), name, unreadable)->friend_of = (Class *)scope->owner;
        else
            scope_bind(s, scope, name, unreadable);
    }
}

static bool holds_kernel(const Sema *s, uint32_t start, uint32_t end)
{
    while (start < end && kind_at(s, start) != TOKEN_KW_GLOBAL)
        start++;
    return start < end;
}

static void set_aside_shape(Sema *s, void *data)
{
    Problem *problem = data;
    uint32_t start = s->context.position, end = after_declaration(s, start);
    Shape shape = guess_shape(s, start, end);
    s->context.position = start;
    Scope *scope = s->context.scope;
    bool is_written_for_device = shape.has_device && !shape.has_host && !shape.is_template && !scope->is_templated &&
                                 s->tokens[start].flags & TOKEN_IN_MAIN_FILE;
    bool is_false =
        problem->kind == PROBLEM_ASSERTION && !problem->frame && kind_at(s, start) == TOKEN_KW_STATIC_ASSERT;
    if (holds_kernel(s, start, end) || is_written_for_device || is_false)
        sema_report(s, problem);
    if (scope->kind == SCOPE_CLASS)
        set_aside_member(s, (Class *)scope->owner, &shape, problem);
    PUSH(s, &s->unit->set_aside,
         ((SetAside){shape.names.count ? shape.names.items[0] : NULL, s->tokens[start].loc, problem->loc,
                     problem->text}));
    /* A namespace that the small headers lack may hold better overloads. */
    bool is_directive = kind_at(s, start + 1) == TOKEN_KW_NAMESPACE;
    s->unit->is_in_doubt |= is_directive;
    if (shape.is_instantiation || !shape.names.count || is_directive || (shape.is_friend && !shape.is_function))
        return;
    bool is_explicit = shape.is_template && kind_at(s, start + 2) == TOKEN_GREATER;
    if (shape.is_guide)
        set_aside_guide(s, shape.names.items[0], problem);
    else if (shape.is_template && !shape.is_friend && (shape.has_arguments || is_explicit))
        set_aside_specialization(s, &shape, problem);
    else
        bind_names(s, &shape, problem, kind_at(s, start) == TOKEN_KW_USING);
}

void set_aside(Sema *s, uint32_t start, Problem *problem)
{
    s->context.position = start;
    Problem *other = sema_try(s, set_aside_shape, problem);
    if (other)
        sema_report(s, problem);
    s->context.position = MAX(after_declaration(s, start), start + 1);
}

void check_no_kernel_is_lost(Sema *s)
{
    for (uint32_t i = 0; i < s->context.position && !s->errors.count; i++)
        if (s->tokens[i].kind == TOKEN_KW_GLOBAL && !map_get(&s->parser->read_kernels, i) &&
            kind_at(s, after_declaration(s, i) - 1) == TOKEN_RBRACE)
            sema_report(
                s, problem_new(s, s->tokens[i].loc,
                               "a kernel cannot be defined inside another declaration; is a ';' missing before it?"));
}

static bool may_precede_declarator(TokenKind kind)
{
    return kind == TOKEN_IDENTIFIER || kind == TOKEN_GREATER || kind == TOKEN_STAR || kind == TOKEN_AMP ||
           kind == TOKEN_AMP_AMP || kind == TOKEN_KW_AUTO || kind == TOKEN_KW_CONST || kind == TOKEN_KW_RESTRICT ||
           kind == TOKEN_KW_USING || is_simple_type_keyword(kind);
}

static void spoil_local(Sema *s, const Name *name, Problem *problem)
{
    Binding *binding = scope_find(s->context.scope, name);
    Variable *variable = binding && binding->decl->kind == DECL_VARIABLE ? (Variable *)binding->decl : NULL;
    if (!binding)
        scope_bind(s, s->context.scope, name, unreadable_new(s, name, problem, false));
    else if (variable && !variable->initializer && !variable->is_parameter &&
             (type_has_placeholder(variable->type) || variable->type->is_unbounded ||
              variable->type->qualifiers & QUALIFIER_CONST))
        variable->decl.problem = problem;
}

void set_aside_locals(Sema *s, uint32_t start, uint32_t end, Problem *problem)
{
    uint32_t position = s->context.position;
    bool is_declaration = false, is_skipping = false;
    s->context.position = start;
    for (uint32_t i = start + 1; i < end; i = step_over(s, i)) {
        TokenKind kind = kind_at(s, i), before = kind_at(s, i - 1);
        if (kind == TOKEN_LBRACKET && (before == TOKEN_KW_AUTO || before == TOKEN_AMP || before == TOKEN_AMP_AMP) &&
            !is_skipping)
            for (uint32_t n = i + 1; kind_at(s, n) == TOKEN_IDENTIFIER; n += 2)
                spoil_local(s, token_at(s, n)->name, problem);
        bool is_named =
            kind == TOKEN_IDENTIFIER && !is_skipping && (ends_declarator(kind_at(s, i + 1)) || i + 1 == end);
        if (is_named && (may_precede_declarator(before) || (is_declaration && before == TOKEN_COMMA))) {
            is_declaration = true;
            spoil_local(s, token_at(s, i)->name, problem);
        }
        bool is_assignment = kind >= TOKEN_ASSIGN && kind <= TOKEN_SHR_ASSIGN;
        is_skipping = is_assignment || (is_skipping && kind != TOKEN_COMMA && kind != TOKEN_SEMICOLON);
    }
    s->context.position = position;
}
