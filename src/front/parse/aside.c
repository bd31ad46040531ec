/* Declarations that cannot be read. Most are host code, so their errors wait until device code needs what they
 * declare, which has to be guessed from their shape. */
#include "front/parse/parser.h"

typedef struct {
    VEC(const Name *) names;
    bool is_function, is_qualified, has_arguments;
    bool has_kernel, has_device, has_host, is_constexpr, is_virtual;
    bool declares_no_field, is_template, is_instantiation;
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
    case TOKEN_KW_STATIC:
    case TOKEN_KW_TYPEDEF:
    case TOKEN_KW_USING:
    case TOKEN_KW_FRIEND:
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

/* Whether the unknown name before `position` computes a type, as a trait does, rather than being one. */
static bool is_trait(const Sema *s, uint32_t position)
{
    while (kind_at(s, position) == TOKEN_IDENTIFIER || kind_at(s, position) == TOKEN_SCOPE)
        position++;
    uint32_t end = kind_at(s, position) == TOKEN_LESS ? after_angles(s, position) : 0;
    const Name *name = token_at(s, position - 1)->name;
    return end && (kind_at(s, end) == TOKEN_SCOPE || (name->length > 2 && name->text[name->length - 2] == '_'));
}

/* A type that only a host header declares cannot be what device code passes. */
static bool has_foreign_type(const Sema *s, const Problem *problem, const Shape *shape)
{
    return problem->is_unknown_name && !is_trait(s, problem->position) &&
           ((problem->is_in_parameter && !problem->argument_depth) ||
            (shape->has_arguments && problem->argument_depth == 1));
}

static void set_aside_specialization(Sema *s, const Shape *shape, Problem *problem)
{
    if (has_foreign_type(s, problem, shape) || (shape->is_function && !shape->has_device && !shape->is_constexpr))
        return;
    Found found = lookup_unqualified(s, shape->names.items[0], LOOKUP_ANY);
    for (uint32_t i = 0; i < found.count; i++)
        if (found.items[i]->decl->kind == DECL_TEMPLATE)
            ((Template *)found.items[i]->decl)->unreadable_specialization =
                unreadable_new(s, shape->names.items[0], problem, true);
    if (!found.count)
        *map_slot(s->arena, &s->set_aside, shape->names.items[0]->id) = problem;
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
    if (shape->is_function && name && *name == class->decl.name) {
        *name = s->constructor_name;
        class->has_user_constructor = true;
        class->is_aggregate = false;
    }
    if (name && *name == s->destructor_name)
        class->user_declared |= SPECIAL_BIT(SPECIAL_DESTRUCTOR);
    /* Without it, a virtual call would quietly reach the function that it overrides. */
    shape->is_virtual |= shape->has_device && !shape->is_template && name && has_virtual_named(class, *name);
    if ((is_data || shape->is_virtual || problem->is_assertion) && !class->decl.problem)
        class->decl.problem = problem;
}

static void bind_names(Sema *s, const Shape *shape, Problem *problem, bool is_using)
{
    bool may_be_device_overload =
        (shape->has_device || shape->is_constexpr) && shape->is_function && !has_foreign_type(s, problem, shape);
    for (uint32_t i = 0; i < shape->names.count; i++) {
        const Name *name = shape->names.items[i];
        if (shape->is_qualified && !is_using)
            *map_slot(s->arena, &s->set_aside, name->id) = problem;
        else
            scope_bind(s, s->context.scope, name, unreadable_new(s, name, problem, may_be_device_overload));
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
    bool is_false = problem->is_assertion && !problem->frame && kind_at(s, start) == TOKEN_KW_STATIC_ASSERT;
    if (holds_kernel(s, start, end) || is_written_for_device || is_false)
        sema_report(s, problem);
    if (scope->kind == SCOPE_CLASS)
        set_aside_member(s, (Class *)scope->owner, &shape, problem);
    bool is_explicit = shape.is_template && kind_at(s, start + 2) == TOKEN_GREATER;
    if (shape.is_instantiation || !shape.names.count || kind_at(s, start + 1) == TOKEN_KW_NAMESPACE ||
        kind_at(s, start) == TOKEN_KW_FRIEND)
        return;
    if (shape.is_template && (shape.has_arguments || is_explicit))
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
        scope_bind(s, s->context.scope, name, unreadable_new(s, name, problem, true));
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
