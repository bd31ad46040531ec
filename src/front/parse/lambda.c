/* Lambda expressions. A generic one's body is read only for each instance, so its captures follow from its tokens. */
#include "front/parse/parser.h"

Function *parse_lambda_declarator(Sema *s, Class *closure)
{
    Declaration declaration = {
        .is_lambda = true,
        .id = {
            .loc = closure->decl.loc, .position = s->context.position, .kind = FUNCTION_OPERATOR, .op = OPERATOR_CALL}};
    declaration.id.name = operator_name(s, OPERATOR_CALL);
    Type shape = {.kind = TYPE_FUNCTION};
    if (at(s, TOKEN_LPAREN))
        shape = parse_function_suffix(s, &declaration);
    else
        declaration.signature.scope = scope_new(s, SCOPE_PARAMETERS, NULL);
    shape.target = shape.target ? shape.target : basic_type(s, TYPE_AUTO);
    shape.this_qualifiers = declaration.specifiers.is_mutable ? 0 : QUALIFIER_CONST;
    declaration.type = checked_function(s, shape, closure->decl.loc);
    parse_trailing_constraint(s, &declaration);
    if (!at(s, TOKEN_LBRACE))
        fail_expected(s, "the lambda's body");
    declaration.body_position = s->context.position;
    skip(s);

    Function *function = function_new(s, &declaration);
    function->decl.parent = &closure->decl;
    function->has_this = function->is_inline = function->is_constexpr = true;
    function->is_extern_c = false;
    function->targets = TARGET_HOST | TARGET_DEVICE;
    return function;
}

static Decl *capture_value(Sema *s, Class *closure, CaptureKind kind, const Token *name, Initializer initializer)
{
    Type *type = basic_type(s, TYPE_AUTO);
    Variable *variable =
        variable_hidden(s, kind == CAPTURE_COPY ? type : type_reference(s->types, type, REFERENCE_LVALUE), name->loc);
    variable->decl.name = name->name;
    initialize_variable(s, variable, initializer);
    closure_capture_new(s, closure, variable);
    return &variable->decl;
}

/* `...names = values`, from after the `...`. */
static Decl *capture_pack(Sema *s, Class *closure, CaptureKind kind)
{
    const Token *name = expect(s, TOKEN_IDENTIFIER);
    Pack *pack = NEW_DECL(s, Pack, DECL_PACK, name->name, name->loc);
    pack->kind = ARG_VALUE;
    for (Element e = element_begin(s); element_next(s, &e);) {
        Initializer initializer = parse_initializer(s);
        if (element_keep(s, &e, true))
            PUSH(s, &pack->elements, capture_value(s, closure, kind, name, initializer));
    }
    return &pack->decl;
}

static void parse_capture(Sema *s, Class *closure, Scope *scope)
{
    SourceLoc loc = current_loc(s);
    if (at(s, TOKEN_KW_THIS) || at(s, TOKEN_STAR)) {
        closure_capture(s, closure, NULL, consume(s, TOKEN_STAR) ? CAPTURE_COPY : CAPTURE_REFERENCE, loc);
        expect(s, TOKEN_KW_THIS);
        return;
    }
    CaptureKind kind = consume(s, TOKEN_AMP) ? CAPTURE_REFERENCE : CAPTURE_COPY;
    if (consume(s, TOKEN_ELLIPSIS)) {
        declare_unique(s, scope, capture_pack(s, closure, kind));
        return;
    }
    if (at(s, TOKEN_IDENTIFIER) &&
        (ahead(s, 1) == TOKEN_ASSIGN || ahead(s, 1) == TOKEN_LPAREN || ahead(s, 1) == TOKEN_LBRACE)) {
        const Token *name = advance(s);
        declare_unique(s, scope, capture_value(s, closure, kind, name, parse_initializer(s)));
        return;
    }
    for (Element e = element_begin(s); element_next(s, &e);) {
        Id id = parse_id(s, ID_EXPRESSION);
        if (!element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)))
            continue;
        if (!id.decl)
            fail_undeclared(s, &id, "variable");
        Variable *variable = id.decl->kind == DECL_SHORTHAND ? ((Shorthand *)id.decl)->variable : (Variable *)id.decl;
        if (variable->decl.kind != DECL_VARIABLE ||
            (variable->storage != STORAGE_AUTOMATIC && variable->decl.parent->kind != DECL_FUNCTION))
            sema_fail(s, id.loc, "'%s' is not a local variable, so it cannot be captured", id.name->text);
        if (variable->storage == STORAGE_AUTOMATIC)
            closure_capture(s, closure, variable, kind, id.loc);
    }
}

static Class *parse_captures(Sema *s, Scope *scope)
{
    SourceLoc loc = current_loc(s);
    bool saved = open_bracket(s, TOKEN_LBRACKET);
    CaptureKind by_default = CAPTURE_NONE;
    if (at(s, TOKEN_ASSIGN) || (at(s, TOKEN_AMP) && ahead(s, 1) != TOKEN_IDENTIFIER && ahead(s, 1) != TOKEN_ELLIPSIS))
        by_default = advance(s)->kind == TOKEN_ASSIGN ? CAPTURE_COPY : CAPTURE_REFERENCE;
    Class *closure = closure_new(s, by_default, loc);
    if (by_default != CAPTURE_NONE ? consume(s, TOKEN_COMMA) : !at(s, TOKEN_RBRACKET)) {
        do
            parse_capture(s, closure, scope);
        while (consume(s, TOKEN_COMMA));
    }
    close_bracket(s, TOKEN_RBRACKET, saved);
    return closure;
}

/* What the token may name, or NULL if it is no name that stands alone. */
static Decl *mentioned(Sema *s, uint32_t position)
{
    TokenKind before = kind_at(s, position - 1);
    if (kind_at(s, position) != TOKEN_IDENTIFIER || before == TOKEN_DOT || before == TOKEN_ARROW ||
        before == TOKEN_SCOPE)
        return NULL;
    Found found = lookup_unqualified(s, token_at(s, position)->name, LOOKUP_ANY);
    return found.count ? found.items[0]->decl : NULL;
}

/* The position after the simple type that is written at `position`, or 0. */
static uint32_t after_simple_type(Sema *s, uint32_t position)
{
    TokenKind kind = kind_at(s, position), before = kind_at(s, position - 1);
    if (before == TOKEN_KW_NEW)
        return 0;
    if (kind == TOKEN_KW_DECLTYPE)
        return step_over(s, position + 1);
    if (kind == TOKEN_KW_AUTO || is_simple_type_keyword(kind) ||
        (kind == TOKEN_IDENTIFIER && kind_at(s, position + 1) == TOKEN_IDENTIFIER))
        return position + 1;
    const Decl *decl = mentioned(s, position);
    if (!decl || !decl_is_type(decl))
        return 0;
    return kind_at(s, position + 1) == TOKEN_LESS ? after_angles(s, position + 1) : position + 1;
}

static bool hide_name(Sema *s, uint32_t position)
{
    const Token *token = token_at(s, position);
    if (token->kind == TOKEN_IDENTIFIER)
        scope_bind(s, s->context.scope, token->name,
                   &NEW_DECL(s, Enumerator, DECL_ENUMERATOR, token->name, token->loc)->decl);
    return token->kind == TOKEN_IDENTIFIER;
}

/* If something is evidently declared at `position`, it hides the enclosing function's variable of that name.
 * `*next_comma` keeps where another declarator may follow. */
static void hide_declared(Sema *s, uint32_t position, uint32_t *next_comma)
{
    uint32_t name = position == *next_comma ? position + 1 : after_simple_type(s, position);
    if (!name)
        return;
    while (kind_at(s, name) == TOKEN_STAR || kind_at(s, name) == TOKEN_AMP || kind_at(s, name) == TOKEN_AMP_AMP ||
           kind_at(s, name) == TOKEN_KW_CONST)
        name++;
    /* `int (*f)()` and `int (&a)[2]` declare, while `int(*p)` converts. */
    TokenKind inside = kind_at(s, name + 1), after = kind_at(s, step_over(s, name));
    if (kind_at(s, name) == TOKEN_LPAREN && (inside == TOKEN_STAR || inside == TOKEN_AMP) &&
        (after == TOKEN_LPAREN || after == TOKEN_LBRACKET || after == TOKEN_ASSIGN)) {
        hide_name(s, step_over(s, name) - 2);
    } else if (kind_at(s, position) == TOKEN_KW_AUTO && kind_at(s, name) == TOKEN_LBRACKET) {
        for (name++; !ends_group(kind_at(s, name)); name++)
            hide_name(s, name);
    } else if (!after_simple_type(s, name) && kind_at(s, name + 1) != TOKEN_SCOPE && hide_name(s, name)) {
        sema_keep(s);
        s->context.position = name;
        skip_initializer(s, false);
        *next_comma = at(s, TOKEN_COMMA) ? s->context.position : 0;
        sema_leave(s);
    }
}

/* The end of the scope that begins at `position`, or 0. */
static uint32_t scope_end(Sema *s, uint32_t position)
{
    switch (kind_at(s, position)) {
    case TOKEN_KW_FOR:
    case TOKEN_KW_IF:
    case TOKEN_KW_SWITCH: return after_statement(s, position);
    case TOKEN_LBRACE: return step_over(s, position);
    case TOKEN_LPAREN: {
        TokenKind before = kind_at(s, position - 1);
        if (before == TOKEN_KW_FOR || before == TOKEN_KW_IF || before == TOKEN_KW_SWITCH ||
            before == TOKEN_KW_CONSTEXPR)
            return 0;
        uint32_t end = step_over(s, position);
        return kind_at(s, end) == TOKEN_LBRACE ? step_over(s, end) : end;
    }
    default: return 0;
    }
}

static bool at_unevaluated_operand(const Sema *s, uint32_t position)
{
    TokenKind before = kind_at(s, position - 1);
    return (kind_at(s, position) == TOKEN_LPAREN || kind_at(s, position) == TOKEN_IDENTIFIER) &&
           (before == TOKEN_KW_SIZEOF || before == TOKEN_KW_ALIGNOF || before == TOKEN_KW_DECLTYPE ||
            before == TOKEN_KW_TYPEOF || before == TOKEN_KW_NOEXCEPT);
}

/* Captures what the tokens from `start` to `end` name, in a scope of their own. `outer` holds the lambda's parameters.
 */
static void capture_between(Sema *s, Class *closure, const Scope *outer, uint32_t start, uint32_t end)
{
    enter_nested(s);
    scope_push(s, SCOPE_BLOCK);
    for (uint32_t i = start, next_comma = 0; i < end;) {
        uint32_t inner_end = i > start ? MIN(scope_end(s, i), end) : 0;
        if (at_unevaluated_operand(s, i)) {
            i = step_over(s, i);
        } else if (inner_end > i) {
            capture_between(s, closure, outer, i, inner_end);
            i = inner_end;
        } else {
            const Decl *decl = mentioned(s, i);
            if (decl && decl->parent != &closure->decl && !scope_find(outer, decl->name))
                closure_capture_if_local(s, closure, decl, token_at(s, i)->loc);
            else if (kind_at(s, i) == TOKEN_KW_THIS && s->context.this_type)
                closure_capture(s, closure, NULL, CAPTURE_REFERENCE, token_at(s, i)->loc);
            hide_declared(s, i++, &next_comma);
        }
    }
    scope_pop(s);
    leave_nested(s);
}

static void capture_mentioned(Sema *s, Class *closure, const Function *pattern)
{
    if (closure->closure->by_default == CAPTURE_NONE)
        return;
    Scope *scope = s->context.scope;
    uint32_t start = pattern->source->body_position;
    s->context.scope = pattern->source->signature.scope;
    capture_between(s, closure, s->context.scope, start, step_over(s, start));
    s->context.scope = scope;
}

/* A lambda with no `...` of its own that mentions a pack is part of an outer expansion. In one, `scope` binds the
 * pack's name to the current element. Returns the lambda's end if that expansion has not begun, and else 0. */
static uint32_t bind_outer_packs(Sema *s, Scope *scope)
{
    uint32_t end = s->context.position, unexpanded = s->unexpanded.count;
    while (kind_at(s, end) != TOKEN_LBRACE && !ends_group(kind_at(s, end)))
        end = step_over(s, end);
    end = step_over(s, end);
    for (uint32_t i = s->context.position; i < end; i++)
        if (kind_at(s, i) == TOKEN_ELLIPSIS && !(kind_at(s, i - 1) == TOKEN_KW_SIZEOF))
            return 0;
    for (uint32_t i = s->context.position; i < end; i++) {
        Decl *decl = mentioned(s, i);
        if (decl && decl->kind == DECL_PACK && kind_at(s, i - 2) != TOKEN_ELLIPSIS && !scope_find(scope, decl->name))
            scope_bind(s, scope, decl->name, pack_element(s, decl));
    }
    return s->unexpanded.count > unexpanded ? end : 0;
}

bool mentions_unexpanded_pack(Sema *s, uint32_t end)
{
    uint32_t unexpanded = s->unexpanded.count;
    if (!s->context.scope->has_packs)
        return false;
    for (uint32_t i = s->context.position; i < end; i++)
        if (kind_at(s, i) == TOKEN_ELLIPSIS && kind_at(s, i - 1) != TOKEN_KW_SIZEOF)
            return false;
    for (uint32_t i = s->context.position; i < end; i++)
        if (kind_at(s, i - 2) != TOKEN_ELLIPSIS)
            pack_element(s, mentioned(s, i));
    return s->unexpanded.count > unexpanded;
}

bool parse_lambda_head(Sema *s, Class *closure, Scope *scope)
{
    Scope *outer = s->context.scope;
    Attributes attributes = {0};
    parse_attributes(s, &attributes);
    s->context.scope = scope;
    TemplateSource source = {.declaration.scope = scope};
    if (s->unit->is_cxx20 && at(s, TOKEN_LESS))
        parse_template_head(s, &source);
    parse_attributes(s, &attributes);
    source.declaration.position = s->context.position;
    if (at(s, TOKEN_LPAREN))
        invent_parameters(s, &source, s->context.position);
    Function *function = closure->call_operator = parse_lambda_declarator(s, closure);
    s->context.scope = outer;

    bool is_generic = source.parameters.count > 0;
    Decl *member = is_generic ? &function_template_new(s, function, source)->decl : &function->decl;
    scope_bind(s, closure->scope, member->name, member);
    closure_number(s, closure, is_generic);
    return is_generic;
}

Expr *parse_lambda(Sema *s)
{
    Scope *outer = s->context.scope, *scope = scope_new(s, SCOPE_BLOCK, NULL);
    uint32_t end = outer->has_packs ? bind_outer_packs(s, scope) : 0;
    if (end) {
        s->context.position = end;
        return node_dependent(s, (Dependent){.form = DEPENDENT_OTHER}, OPERATOR_NONE, (ExprVec){0}, current_loc(s));
    }
    Class *closure = parse_captures(s, scope);
    bool is_generic = parse_lambda_head(s, closure, scope);
    Function *function = closure->call_operator;
    if (is_generic)
        capture_mentioned(s, closure, function);
    else
        check_body(s, function, closure->decl.loc);
    if (function->decl.problem)
        problem_raise_as(s, function->decl.problem, PROBLEM_BEYOND);
    s->context.mentions |= outer->is_templated ? MENTIONS_DEPENDENT_TYPE : 0;
    return closure_finish(s, closure);
}
