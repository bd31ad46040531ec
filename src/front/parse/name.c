/* Names, with their qualifiers and template arguments. */
#include "front/parse/parser.h"

Operator binary_operator(TokenKind kind)
{
    static const uint8_t operators[TOKEN_KIND_COUNT] = {
        [TOKEN_PLUS] = OPERATOR_PLUS,
        [TOKEN_MINUS] = OPERATOR_MINUS,
        [TOKEN_STAR] = OPERATOR_STAR,
        [TOKEN_SLASH] = OPERATOR_DIVIDE,
        [TOKEN_PERCENT] = OPERATOR_REMAINDER,
        [TOKEN_AMP] = OPERATOR_AND,
        [TOKEN_PIPE] = OPERATOR_OR,
        [TOKEN_CARET] = OPERATOR_XOR,
        [TOKEN_SHL] = OPERATOR_SHIFT_LEFT,
        [TOKEN_PLUS_ASSIGN] = OPERATOR_PLUS_ASSIGN,
        [TOKEN_MINUS_ASSIGN] = OPERATOR_MINUS_ASSIGN,
        [TOKEN_STAR_ASSIGN] = OPERATOR_STAR_ASSIGN,
        [TOKEN_SLASH_ASSIGN] = OPERATOR_DIVIDE_ASSIGN,
        [TOKEN_PERCENT_ASSIGN] = OPERATOR_REMAINDER_ASSIGN,
        [TOKEN_AMP_ASSIGN] = OPERATOR_AND_ASSIGN,
        [TOKEN_PIPE_ASSIGN] = OPERATOR_OR_ASSIGN,
        [TOKEN_CARET_ASSIGN] = OPERATOR_XOR_ASSIGN,
        [TOKEN_SHL_ASSIGN] = OPERATOR_SHIFT_LEFT_ASSIGN,
        [TOKEN_SHR_ASSIGN] = OPERATOR_SHIFT_RIGHT_ASSIGN,
        [TOKEN_ASSIGN] = OPERATOR_ASSIGN,
        [TOKEN_EQUAL_EQUAL] = OPERATOR_EQUAL,
        [TOKEN_BANG_EQUAL] = OPERATOR_NOT_EQUAL,
        [TOKEN_LESS] = OPERATOR_LESS,
        [TOKEN_GREATER] = OPERATOR_GREATER,
        [TOKEN_LESS_EQUAL] = OPERATOR_LESS_EQUAL,
        [TOKEN_GREATER_EQUAL] = OPERATOR_GREATER_EQUAL,
        [TOKEN_KW_SPACESHIP] = OPERATOR_THREE_WAY,
        [TOKEN_AMP_AMP] = OPERATOR_LOGICAL_AND,
        [TOKEN_PIPE_PIPE] = OPERATOR_LOGICAL_OR,
        [TOKEN_COMMA] = OPERATOR_COMMA,
        [TOKEN_ARROW_STAR] = OPERATOR_ARROW_STAR,
        [TOKEN_DOT_STAR] = OPERATOR_DOT_STAR,
    };
    return (Operator)operators[kind];
}

Operator parse_operator_symbol(Sema *s)
{
    Operator op = parse_binary_operator(s);
    if (op)
        return op;
    bool is_array = ahead(s, 1) == TOKEN_LBRACKET && ahead(s, 2) == TOKEN_RBRACKET;
    switch (ahead(s, 0)) {
    case TOKEN_BANG: op = OPERATOR_NOT; break;
    case TOKEN_TILDE: op = OPERATOR_COMPLEMENT; break;
    case TOKEN_PLUS_PLUS: op = OPERATOR_INCREMENT; break;
    case TOKEN_MINUS_MINUS: op = OPERATOR_DECREMENT; break;
    case TOKEN_ARROW: op = OPERATOR_ARROW; break;
    case TOKEN_LPAREN: op = OPERATOR_CALL; break;
    case TOKEN_LBRACKET: op = OPERATOR_SUBSCRIPT; break;
    case TOKEN_KW_NEW: op = is_array ? OPERATOR_NEW_ARRAY : OPERATOR_NEW; break;
    case TOKEN_KW_DELETE: op = is_array ? OPERATOR_DELETE_ARRAY : OPERATOR_DELETE; break;
    default: return OPERATOR_NONE;
    }
    skip(s);
    if (op == OPERATOR_NEW_ARRAY || op == OPERATOR_DELETE_ARRAY)
        skip(s);
    return op;
}

static void parse_operator_name(Sema *s, Id *id, IdMode mode)
{
    expect(s, TOKEN_KW_OPERATOR);
    id->op = parse_operator_symbol(s);
    if (id->op) {
        id->kind = FUNCTION_OPERATOR;
        id->name = operator_name(s, id->op);
    } else if (at(s, TOKEN_STRING)) {
        const char *suffix = strrchr(advance(s)->name->text, '"') + 1;
        id->kind = FUNCTION_LITERAL_OPERATOR;
        id->name = literal_operator_name(s, *suffix ? suffix : advance(s)->name->text);
    } else {
        Scope *scope = s->context.scope;
        if (id->qualifier && !s->context.function && mode != ID_USING)
            scope_reenter(s, id->qualifier);
        id->kind = FUNCTION_CONVERSION;
        id->name = s->conversion_name;
        id->named_type = parse_pointers(s, parse_typed_specifiers(s).type);
        s->context.scope = scope;
    }
}

static void parse_destructor_name(Sema *s, Id *id)
{
    expect(s, TOKEN_TILDE);
    id->kind = FUNCTION_DESTRUCTOR;
    id->name = s->destructor_name;
    if (consume(s, TOKEN_KW_DECLTYPE)) {
        skip(s);
        return;
    }
    expect(s, TOKEN_IDENTIFIER);
    if (at(s, TOKEN_LESS) && after_angles(s, s->context.position))
        s->context.position = after_angles(s, s->context.position);
}

TemplateArg parse_template_argument(Sema *s)
{
    bool greater_closes = s->context.greater_closes;
    s->context.greater_closes = true;
    enter_nested(s);
    Type *type = try_type_id(s, true);
    TemplateArg argument = type_argument(type);
    if (!type)
        argument =
            (TemplateArg){.kind = ARG_VALUE, .value = at(s, TOKEN_LBRACE) ? parse_braced(s) : parse_conditional(s)};
    else if (type->kind == TYPE_DEDUCED)
        argument = (TemplateArg){.kind = ARG_TEMPLATE, .template = type->template};
    else if (type_has_placeholder(type))
        fail_expected(s, "a type that is not deduced");
    leave_nested(s);
    s->context.greater_closes = greater_closes;
    return argument;
}

/* `__integer_pack(3)...` is `0, 1, 2`. */
static void parse_integer_pack(Sema *s, TemplateArgs *arguments)
{
    SourceLoc loc = advance(s)->loc;
    ExprVec operands = parse_arguments(s);
    expect(s, TOKEN_ELLIPSIS);
    if (any_is_dependent(operands)) {
        Expr *pattern =
            node_dependent(s, (Dependent){.form = DEPENDENT_OTHER, .name = names_get(s->names, "__integer_pack")},
                           OPERATOR_NONE, operands, loc);
        PUSH(s, arguments, ((TemplateArg){.kind = ARG_VALUE, .is_expansion = true, .value = pattern}));
        return;
    }
    int64_t count = operands.count == 1 ? constant_integer(s, operands.items[0]) : -1;
    if (count < 0)
        sema_fail(s, loc, "'__integer_pack' takes one count, which is not negative");
    sema_check_limit(s, loc, (uint32_t)MIN(count, UINT32_MAX), MAX_TEMPLATE_ARGUMENTS, "too many template arguments");
    for (int64_t i = 0; i < count; i++)
        PUSH(s, arguments,
             ((TemplateArg){.kind = ARG_VALUE, .value = node_integer(s, operands.items[0]->type, (uint64_t)i, loc)}));
}

TemplateArgs parse_argument_list(Sema *s, TokenKind closer)
{
    TemplateArgs arguments = {0};
    if (at(s, closer))
        return arguments;
    do {
        if (is_word(peek(s), "__integer_pack")) {
            parse_integer_pack(s, &arguments);
            continue;
        }
        for (Element e = element_begin(s); element_next(s, &e);) {
            TemplateArg argument = parse_template_argument(s);
            if (!element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)))
                continue;
            argument.is_expansion = e.is_expansion;
            PUSH(s, &arguments, argument);
        }
    } while (consume(s, TOKEN_COMMA));
    return arguments;
}

TemplateArgs parse_template_arguments(Sema *s)
{
    expect(s, TOKEN_LESS);
    bool is_unevaluated = s->context.is_unevaluated;
    s->context.is_unevaluated = true;
    s->context.argument_depth++;
    unsigned outer = mentions_begin(s);
    TemplateArgs arguments = parse_argument_list(s, TOKEN_GREATER);
    if (mentions_end(s, outer))
        s->context.mentions |= MENTIONS_DEPENDENT_TYPE;
    s->context.argument_depth--;
    s->context.is_unevaluated = is_unevaluated;
    expect(s, TOKEN_GREATER);
    return arguments;
}

Type *dependent_member_type(Sema *s, const Id *id)
{
    return type_intern(s->types, (Type){.kind = TYPE_MEMBER_OF,
                                        .owner = id->qualifier_type->unqualified,
                                        .name = id->name,
                                        .has_arguments = id->has_arguments,
                                        .arguments = id->arguments});
}

static bool is_dependent(const Id *id)
{
    return id->is_qualified && !id->qualifier;
}

static Template *named_template(Decl *decl)
{
    switch (decl->kind) {
    case DECL_TEMPLATE: return (Template *)decl;
    case DECL_CLASS: return decl->template;
    case DECL_ARGUMENT: return ((Argument *)decl)->value.template;
    default: return NULL;
    }
}

static bool takes_arguments(Sema *s, const Id *id, IdMode mode)
{
    if (is_dependent(id))
        return mode == ID_TYPE || mode == ID_DECLARATOR;
    if (!id->decl) {
        uint32_t end = after_angles(s, s->context.position);
        return end && kind_at(s, end) == TOKEN_LPAREN && !id->is_qualified && mode == ID_EXPRESSION;
    }
    for (uint32_t i = 0; i < id->found.count; i++)
        if (named_template(i ? id->found.items[i]->decl : id->decl))
            return true;
    if (id->decl->kind == DECL_UNREADABLE)
        sema_fail_unusable(s, id->decl, id->loc);
    return false;
}

static Type *named_type(Sema *s, const Id *id)
{
    Decl *decl = id->decl;
    if (!decl || !decl_is_type(decl))
        return NULL;
    if (s->context.function || (s->context.is_substituting && id->qualifier))
        check_access_in(s, id->found.items[0], id->qualifier_type, id->loc);
    if (id->has_arguments)
        return specialize_type(s, named_template(decl), id->arguments, id->loc);
    switch (decl->kind) {
    case DECL_CLASS: return ((Class *)decl)->type;
    case DECL_ENUM: return ((Enum *)decl)->type;
    case DECL_ALIAS: return ((Alias *)decl)->type;
    default: break;
    }
    if (decl->kind == DECL_ARGUMENT && ((Argument *)decl)->value.kind == ARG_TYPE)
        return ((Argument *)decl)->value.type;
    for (const Scope *scope = s->context.scope; scope && !id->is_qualified; scope = scope->parent)
        if (scope->guided &&
            decl == &(scope->guided->class ? scope->guided->class->decl.template : scope->guided->template)->decl)
            return scope->guided;
    return type_intern(s->types, (Type){.kind = TYPE_DEDUCED, .template = named_template(decl)});
}

/* [temp.dep]. Where that is not known, the name counts as dependent, so that a call with it sees later overloads. */
static unsigned dependence_of(const Sema *s, const Binding *binding)
{
    const Scope *scope = binding->scope;
    const Decl *decl = binding->decl;
    if (!scope->is_templated || (scope->kind == SCOPE_CLASS && !scope_encloses(scope, s->context.scope)))
        return 0;
    if (!decl->has_fixed_type)
        return MENTIONS_DEPENDENT_TYPE;
    return decl->kind == DECL_ALIAS ? 0 : MENTIONS_DEPENDENT_VALUE;
}

static void look_up(Sema *s, Id *id, Class *object)
{
    LookupMode mode = at(s, TOKEN_SCOPE) ? LOOKUP_TYPES : LOOKUP_ANY;
    Scope *scope = id->is_qualified ? id->qualifier : object ? object->scope : NULL;
    id->found = scope ? lookup_qualified(s, scope, id->name, mode) : (Found){0};
    bool may_be_outside = !object || at(s, TOKEN_SCOPE) || at(s, TOKEN_LESS);
    if (!id->found.count && !id->is_qualified && may_be_outside) {
        id->found = lookup_unqualified(s, id->name, mode);
        if (object && id->found.count && !decl_is_type(id->found.items[0]->decl) && mode != LOOKUP_TYPES)
            id->found.count = 0;
    }
    if (id->kind == FUNCTION_CONVERSION) {
        Found same_type = {0};
        for (uint32_t i = 0; i < id->found.count; i++)
            if (id->found.items[i]->decl->kind != DECL_FUNCTION ||
                ((Function *)id->found.items[i]->decl)->declared_result == id->named_type)
                PUSH(s, &same_type, id->found.items[i]);
        id->found = same_type;
    }
    id->decl = id->found.count ? pack_element(s, id->found.items[0]->decl) : NULL;
    if (id->decl && !id->is_qualified && s->context.scope->is_templated)
        s->context.mentions |= dependence_of(s, id->found.items[0]);
}

static void enter_type(Sema *s, Id *id, Type *type)
{
    if (type->kind == TYPE_DEDUCED)
        sema_fail(s, id->loc, "'%s' is a template, and needs arguments", DECL_TEXT(s, type->template));
    /* `X::*` looks for nothing in X, which may be incomplete. */
    bool has_scope = !type->is_dependent && !at(s, TOKEN_STAR);
    *id = (Id){
        .is_qualified = true, .qualifier_type = type, .qualifier = has_scope ? require_scope(s, type, id->loc) : NULL};
}

static void enter_qualifier(Sema *s, Id *id)
{
    if (is_dependent(id))
        enter_type(s, id, dependent_member_type(s, id));
    else if (id->type)
        enter_type(s, id, id->type);
    else if (!id->decl)
        fail_undeclared(s, id, "namespace or class");
    else if (id->decl->kind == DECL_UNREADABLE)
        sema_fail_unusable(s, id->decl, id->loc);
    else if (id->decl->kind == DECL_NAMESPACE)
        *id = (Id){.is_qualified = true, .qualifier = ((Namespace *)id->decl)->scope};
    else
        sema_fail(s, id->loc, "'%s' is not a class or a namespace", id->name->text);
}

/* [class.qual]/2. In `using Base::Base`, the qualifier may be a typedef. */
static bool names_constructor(const Sema *s, const Id *id, IdMode mode, const Name *qualifier_name)
{
    if (!id->qualifier_type || id->qualifier_type->kind == TYPE_ENUM || at(s, TOKEN_SCOPE))
        return false;
    bool is_class_name = id->qualifier_type->class && id->qualifier_type->class->decl.name == id->name;
    bool repeats_qualifier = id->name == qualifier_name;
    if (mode == ID_USING)
        return is_class_name || repeats_qualifier;
    return at(s, TOKEN_LPAREN) && (is_class_name || (repeats_qualifier && is_dependent(id) && mode != ID_EXPRESSION));
}

static void parse_component(Sema *s, Id *id, IdMode mode, Class *object, const Name *qualifier_name)
{
    bool is_template = (id->is_qualified || object) && consume(s, TOKEN_KW_TEMPLATE);
    id->loc = current_loc(s);
    id->position = s->context.position;
    if (at(s, TOKEN_KW_OPERATOR))
        parse_operator_name(s, id, mode);
    else if (at(s, TOKEN_TILDE))
        parse_destructor_name(s, id);
    else
        id->name = expect(s, TOKEN_IDENTIFIER)->name;
    if (names_constructor(s, id, mode, qualifier_name)) {
        id->kind = FUNCTION_CONSTRUCTOR;
        id->name = s->constructor_name;
    }
    if (mode == ID_DECLARATOR && !id->is_qualified && !at(s, TOKEN_SCOPE) && !at(s, TOKEN_LESS))
        return;
    look_up(s, id, object);
    /* `a::f` declares `a::b::f`, if b is an inline namespace. */
    if (mode == ID_DECLARATOR && id->qualifier && id->qualifier->kind == SCOPE_NAMESPACE && id->found.count &&
        !scope_find(id->qualifier, id->name))
        id->qualifier = id->found.items[0]->scope;
    if (at(s, TOKEN_LESS) && (takes_arguments(s, id, mode) || (is_template && is_dependent(id)))) {
        id->has_arguments = true;
        id->arguments = parse_template_arguments(s);
    } else if (is_template && at(s, TOKEN_LESS)) {
        if (!id->decl && id->qualifier)
            fail_undeclared(s, id, "template");
        sema_fail(s, id->loc, "'%s' is not a member template", id->name->text);
    }
    id->type = named_type(s, id);
    id->alias_alignment = id->decl && id->decl->kind == DECL_ALIAS ? ((Alias *)id->decl)->alignment : 0;
}

static bool continues_name(const Sema *s)
{
    TokenKind next = ahead(s, 1);
    return at(s, TOKEN_SCOPE) && next != TOKEN_KW_NEW && next != TOKEN_KW_DELETE;
}

static Id parse_name(Sema *s, IdMode mode, Class *object)
{
    Id id = {.loc = current_loc(s)};
    if (consume(s, TOKEN_SCOPE)) {
        id = (Id){.is_qualified = true, .qualifier = s->global->scope};
    } else if (at(s, TOKEN_KW_DECLTYPE)) {
        parse_decltype(s, &id);
        if (!consume(s, TOKEN_SCOPE))
            return id;
        enter_type(s, &id, id.type);
    }
    for (const Name *qualifier_name = NULL; !(id.is_qualified && at(s, TOKEN_STAR));) {
        parse_component(s, &id, mode, object, qualifier_name);
        bool may_qualify = id.kind == FUNCTION_ORDINARY && !(id.has_arguments && id.decl && !id.type);
        if (!may_qualify || !continues_name(s))
            break;
        advance(s);
        qualifier_name = id.name;
        enter_qualifier(s, &id);
    }
    return id;
}

bool at_name(const Sema *s)
{
    return at(s, TOKEN_IDENTIFIER) || at(s, TOKEN_KW_DECLTYPE) || continues_name(s);
}

static bool was_peeked(const Sema *s, IdMode mode)
{
    const Parser *parser = s->parser;
    return parser->peeked.end && parser->peeked.start == s->context.position &&
           parser->peeked.scope == s->context.scope && (mode == ID_EXPRESSION || mode == ID_TYPE);
}

Id parse_id(Sema *s, IdMode mode)
{
    Parser *parser = s->parser;
    if (!was_peeked(s, mode))
        return parse_name(s, mode, NULL);
    s->context.position = parser->peeked.end;
    s->context.mentions |= parser->peeked.mentions;
    parser->peeked.end = 0;
    return parser->peeked.id;
}

Id parse_member_id(Sema *s, Class *object)
{
    return parse_name(s, ID_EXPRESSION, object);
}

Id peek_id(Sema *s, IdMode mode, uint32_t *end)
{
    Parser *parser = s->parser;
    uint32_t start = s->context.position, unexpanded = s->unexpanded.count;
    unsigned outer = mentions_begin(s);
    Id id = parse_id(s, mode);
    parser->peeked.mentions = s->context.mentions;
    s->context.mentions = outer;
    *end = s->context.position;
    parser->peeked.start = s->context.position = start;
    parser->peeked.scope = s->context.scope;
    parser->peeked.id = id;
    parser->peeked.end = s->unexpanded.count == unexpanded && !is_dependent(&id) && (id.decl || id.type) ? *end : 0;
    s->unexpanded.count = unexpanded;
    return id;
}
