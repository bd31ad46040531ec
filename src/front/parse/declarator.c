/* Declarators, and the lookahead that tells them from expressions. */
#include "front/parse/parser.h"

static bool is_pointer_token(TokenKind kind)
{
    return kind == TOKEN_STAR || kind == TOKEN_AMP || kind == TOKEN_AMP_AMP;
}

/* The position after `X::*`, or 0. */
static uint32_t after_member_pointer(const Sema *s, uint32_t position)
{
    position += kind_at(s, position) == TOKEN_SCOPE;
    while (kind_at(s, position) == TOKEN_IDENTIFIER) {
        position = kind_at(s, position + 1) == TOKEN_LESS ? after_angles(s, position + 1) : position + 1;
        if (!position || kind_at(s, position++) != TOKEN_SCOPE)
            return 0;
        if (kind_at(s, position) == TOKEN_STAR)
            return position + 1;
    }
    return 0;
}

static uint32_t after_pointers(const Sema *s, uint32_t position)
{
    for (uint32_t start = position;;) {
        TokenKind kind = kind_at(s, position);
        bool is_qualifier = kind == TOKEN_KW_CONST || kind == TOKEN_KW_VOLATILE || kind == TOKEN_KW_RESTRICT;
        if (is_pointer_token(kind) || (is_qualifier && position > start))
            position++;
        else if (after_member_pointer(s, position))
            position = after_member_pointer(s, position);
        else
            return position;
    }
}

/* Whether the parentheses at `position` evidently hold parameters, and not a declarator or an expression. */
static bool holds_parameters(Sema *s, uint32_t position)
{
    uint32_t start = s->context.position, end = position + 2;
    s->context.position = position + 1;
    bool is_empty = at(s, TOKEN_RPAREN), is_type = !after_member_pointer(s, position + 1) && starts_type(s);
    if (is_type && at_name(s))
        peek_id(s, ID_EXPRESSION, &end);
    s->context.position = start;
    TokenKind after = kind_at(s, step_over(s, position));
    return (is_empty || (is_type && kind_at(s, end) != TOKEN_LPAREN && kind_at(s, end) != TOKEN_LBRACE)) &&
           after == TOKEN_RPAREN;
}

/* Whether the parentheses at `position` hold what could be a declarator. */
static bool holds_declarator(Sema *s, uint32_t position, DeclaratorMode mode)
{
    for (uint32_t depth = 0; depth < MAX_NESTING; depth++) {
        uint32_t inner = after_pointers(s, position + 1), end = step_over(s, position) - 1;
        inner += kind_at(s, inner) == TOKEN_ELLIPSIS && inner > position + 1;
        bool has_name = kind_at(s, inner) == TOKEN_IDENTIFIER && mode != DECLARATOR_ABSTRACT;
        /* After `*`, parentheses may also hold parameters, as in `int (*(long))()`. */
        bool is_nested = kind_at(s, inner) == TOKEN_LPAREN &&
                         (mode == DECLARATOR_NAMED || inner == position + 1 || !holds_parameters(s, inner));
        if (!has_name && !is_nested && (mode == DECLARATOR_NAMED || inner == position + 1))
            return false;
        uint32_t rest = has_name || is_nested ? step_over(s, inner) : inner;
        while (kind_at(s, rest) == TOKEN_LBRACKET || (kind_at(s, rest) == TOKEN_LPAREN && inner > position + 1))
            rest = step_over(s, rest);
        if (rest != end || !is_nested)
            return rest == end;
        position = inner;
    }
    return false;
}

static bool is_undeclared_name(Sema *s)
{
    uint32_t end;
    if (!at_name(s))
        return false;
    Id id = peek_id(s, ID_EXPRESSION, &end);
    TokenKind next = kind_at(s, end);
    bool is_unknown =
        (!id.decl && !id.type && !(id.is_qualified && !id.qualifier)) || (id.decl && id.decl->kind == DECL_UNREADABLE);
    return next == TOKEN_IDENTIFIER || (is_unknown && next != TOKEN_LPAREN);
}

static bool at_parameters(Sema *s);

/* At the parentheses after a type, as in `T x(U(y))`: whatever can be a declaration is one, [dcl.ambig.res]. That needs
 * the rest of the list to be parameters too, as it is not in `T x(U(y), 1)`. */
static bool declares_parameter(Sema *s)
{
    if (!holds_declarator(s, s->context.position, DECLARATOR_EITHER) && !at_parameters(s))
        return false;
    do
        skip(s);
    while (at(s, TOKEN_LPAREN) || at(s, TOKEN_LBRACKET) || at(s, TOKEN_KW_NOEXCEPT) || at(s, TOKEN_KW_CONST));
    return at(s, TOKEN_RPAREN) || at(s, TOKEN_ASSIGN) || at(s, TOKEN_ELLIPSIS) ||
           (at(s, TOKEN_COMMA) && at_parameters(s));
}

/* At `(`: whether parameters follow, rather than an initialiser's arguments. */
static bool at_parameters(Sema *s)
{
    uint32_t start = s->context.position++, unexpanded = s->unexpanded.count;
    bool is_parameters = at(s, TOKEN_RPAREN) || at(s, TOKEN_ELLIPSIS) || at(s, TOKEN_KW_REGISTER) || at_attribute(s) ||
                         is_undeclared_name(s);
    if (!is_parameters && starts_type(s)) {
        uint32_t end = s->context.position + 1;
        if (at_name(s))
            peek_id(s, ID_EXPRESSION, &end);
        else if (consume(s, TOKEN_KW_TYPENAME))
            peek_id(s, ID_TYPE, &end);
        s->context.position = end;
        enter_nested(s);
        is_parameters = !at(s, TOKEN_LBRACE) && (!at(s, TOKEN_LPAREN) || declares_parameter(s));
        leave_nested(s);
    }
    s->context.position = start;
    s->unexpanded.count = unexpanded;
    return is_parameters;
}

/* After a type's name: whether it is being called, as in `T(x)` or `T{x}`, to make a value. */
static bool at_construction(Sema *s, bool may_be_function)
{
    if (!at(s, TOKEN_LPAREN))
        return at(s, TOKEN_LBRACE);
    if (holds_declarator(s, s->context.position, DECLARATOR_ABSTRACT))
        return false;
    TokenKind after = kind_at(s, step_over(s, s->context.position));
    TokenKind next = kind_at(s, step_over(s, s->context.position) + 1);
    bool may_end_type =
        after == TOKEN_COMMA || after == TOKEN_GREATER || after == TOKEN_RPAREN || after == TOKEN_ELLIPSIS ||
        after == TOKEN_KW_CONST || after == TOKEN_KW_VOLATILE || after == TOKEN_KW_NOEXCEPT ||
        (is_pointer_token(after) && (next == TOKEN_GREATER || next == TOKEN_COMMA || next == TOKEN_KW_NOEXCEPT));
    return !(may_be_function && may_end_type && at_parameters(s));
}

Type *parse_pointers(Sema *s, Type *type)
{
    for (Attributes ignored = {0};; parse_attributes(s, &ignored)) {
        SourceLoc loc = current_loc(s);
        if (consume(s, TOKEN_STAR)) {
            type = checked_pointer(s, type, loc);
        } else if (at(s, TOKEN_AMP) || at(s, TOKEN_AMP_AMP)) {
            type = checked_reference(s, type, advance(s)->kind == TOKEN_AMP ? REFERENCE_LVALUE : REFERENCE_RVALUE, loc);
        } else if (after_member_pointer(s, s->context.position)) {
            Type *owner = parse_id(s, ID_TYPE).qualifier_type;
            expect(s, TOKEN_STAR);
            type = checked_member_pointer(s, owner, type, loc);
        } else {
            return type;
        }
        type = type_qualified(s->types, type, parse_qualifiers(s));
        /* Those just before the name are the declaration's. */
        if (at_attribute(s) && !is_pointer_token(kind_at(s, after_attributes(s, s->context.position))))
            return type;
    }
}

Type *parse_array_suffixes(Sema *s, Type *element)
{
    if (!at(s, TOKEN_LBRACKET) || ahead(s, 1) == TOKEN_LBRACKET)
        return element;
    SourceLoc loc = current_loc(s);
    enter_nested(s);
    bool saved = open_bracket(s, TOKEN_LBRACKET);
    parse_qualifiers(s);
    Expr *length = at(s, TOKEN_RBRACKET) ? NULL : parse_unevaluated(s, parse_assignment);
    close_bracket(s, TOKEN_RBRACKET, saved);
    Type *type = checked_array(s, parse_array_suffixes(s, element), length, loc);
    leave_nested(s);
    return type;
}

static Variable *parameter_new(Sema *s, const Declaration *declaration, uint32_t index)
{
    Variable *parameter = NEW_DECL(s, Variable, DECL_VARIABLE, declaration->id.name, declaration->id.loc);
    Type *type = declaration->type;
    if (type_has_placeholder(type))
        sema_fail(s, parameter->decl.loc, "a parameter cannot have the deduced type '%s'", TYPE_TEXT(s, type));
    parameter->type = type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION ? type_decayed(s->types, type) : type;
    parameter->alignment = parameter->alias_alignment = parameter->type == type ? alignment_from_alias(declaration) : 0;
    parameter->decl.has_fixed_type = declaration_has_fixed_type(declaration);
    parameter->is_parameter = true;
    parameter->index = index;
    parameter->progress = PROGRESS_DONE;
    return parameter;
}

static void parse_default_argument(Sema *s, Signature *signature)
{
    while (signature->defaults.count + 1 < signature->variables.count)
        PUSH(s, &signature->defaults, ((Deferred){0}));
    PUSH(s, &signature->defaults, defer_here(s));
    skip_initializer(s, false);
}

static void parse_parameter(Sema *s, Type *shape, Signature *signature)
{
    Pack *pack = NULL;
    Id id = {0};
    Element e = element_begin(s);
    while (element_next(s, &e)) {
        SourceLoc loc = current_loc(s);
        Declaration declaration = parse_declarator(s, parse_typed_specifiers(s), DECLARATOR_EITHER);
        declaration.id.loc = declaration.id.name ? declaration.id.loc : loc;
        id = declaration.id;
        /* `int...` is `int, ...` */
        bool is_variadic =
            declaration.is_pack && e.stage != ELEMENT_REPEATING && s->unexpanded.count == e.mark && !e.outer;
        shape->is_variadic |= is_variadic;
        if (declaration.is_pack && !is_variadic && !pack) {
            pack = NEW_DECL(s, Pack, DECL_PACK, id.name, id.loc);
            pack->kind = ARG_VALUE;
        }
        if (!element_keep(s, &e, declaration.is_pack && !is_variadic))
            continue;
        Variable *parameter = parameter_new(s, &declaration, signature->variables.count);
        Type *type = parameter->type->unqualified;
        parameter->is_pack = e.is_expansion;
        PUSH(s, &signature->variables, parameter);
        PUSH(s, &shape->parameters,
             e.is_expansion ? type_intern(s->types, (Type){.kind = TYPE_EXPANSION, .target = type}) : type);
        if (pack)
            PUSH(s, &pack->elements, &parameter->decl);
    }
    if (id.name) {
        settle_mention(s, id.position);
        declare_unique(s, signature->scope, pack ? &pack->decl : &VEC_LAST(&signature->variables)->decl);
    }
    if (at(s, TOKEN_ASSIGN) && !pack)
        parse_default_argument(s, signature);
}

static void parse_parameters(Sema *s, Type *shape, Signature *signature)
{
    bool saved = open_bracket(s, TOKEN_LPAREN);
    if (at(s, TOKEN_KW_VOID) && ahead(s, 1) == TOKEN_RPAREN)
        advance(s);
    while (!at(s, TOKEN_RPAREN) && !shape->is_variadic) {
        if (consume(s, TOKEN_ELLIPSIS))
            shape->is_variadic = true;
        else
            parse_parameter(s, shape, signature);
        if (!at(s, TOKEN_ELLIPSIS) && !consume(s, TOKEN_COMMA))
            break;
        if (at(s, TOKEN_RPAREN))
            fail_expected(s, "a parameter");
    }
    close_bracket(s, TOKEN_RPAREN, saved);
    signature->scope->is_closed = true;
}

Scope *parse_parameter_scope(Sema *s)
{
    Signature signature = {.scope = scope_push(s, SCOPE_PARAMETERS)};
    parse_parameters(s, &(Type){.kind = TYPE_FUNCTION}, &signature);
    scope_pop(s);
    return signature.scope;
}

static void parse_exception_specification(Sema *s, Signature *signature)
{
    if (consume(s, TOKEN_KW_THROW)) {
        signature->is_noexcept = ahead(s, 1) == TOKEN_RPAREN;
        skip(s);
    } else if (consume(s, TOKEN_KW_NOEXCEPT)) {
        signature->is_noexcept = true;
        if (at(s, TOKEN_LPAREN)) {
            signature->noexcept_condition = defer_here(s);
            skip(s);
        }
    }
}

Type parse_function_suffix(Sema *s, Declaration *declaration)
{
    Type shape = {.kind = TYPE_FUNCTION};
    Specifiers *specifiers = &declaration->specifiers;
    const Scope *outer = scope_for_declarations(s);
    Type *this_type = s->context.this_type;
    Signature signature = {.scope = scope_push(s, SCOPE_PARAMETERS)};
    parse_parameters(s, &shape, &signature);

    shape.this_qualifiers = parse_qualifiers(s) & QUALIFIERS_CV;
    if (at(s, TOKEN_AMP) || at(s, TOKEN_AMP_AMP))
        shape.this_reference = advance(s)->kind == TOKEN_AMP ? REFERENCE_LVALUE : REFERENCE_RVALUE;
    while (declaration->is_lambda && (at(s, TOKEN_KW_MUTABLE) || at(s, TOKEN_KW_CONSTEXPR) || at_attribute(s))) {
        specifiers->is_mutable |= consume(s, TOKEN_KW_MUTABLE);
        consume(s, TOKEN_KW_CONSTEXPR);
        parse_attributes(s, &specifiers->attributes);
    }
    parse_exception_specification(s, &signature);
    parse_attributes(s, &specifiers->attributes);
    if (consume(s, TOKEN_ARROW)) {
        if (outer->kind == SCOPE_CLASS && !specifiers->is_friend && !declaration->is_lambda)
            s->context.this_type = type_qualified(s->types, ((Class *)outer->owner)->type, shape.this_qualifiers);
        shape.target = parse_type_id(s);
        s->context.this_type = this_type;
    }
    scope_pop(s);
    declaration->signature = signature;
    return shape;
}

/* A function's condition is read when it matters, but a type needs it at once. */
static Type *with_exception_specification(Sema *s, const Type *function, const Signature *signature)
{
    Type shape = *function;
    shape.is_noexcept = signature->is_noexcept;
    if (signature->noexcept_condition.scope) {
        sema_keep(s);
        s->context.position = signature->noexcept_condition.position;
        s->context.scope = signature->noexcept_condition.scope;
        open_bracket(s, TOKEN_LPAREN);
        Expr *condition = parse_unevaluated(s, parse_conditional);
        expect(s, TOKEN_RPAREN);
        sema_leave(s);
        shape.expression = condition->is_dependent ? condition : NULL;
        shape.is_noexcept = !condition->is_dependent && constant_condition(s, condition);
    }
    return type_intern(s->types, shape);
}

/* At `(`: whether what follows the parentheses could follow no initialiser. */
static bool precedes_function_tail(const Sema *s)
{
    TokenKind after = kind_at(s, step_over(s, s->context.position));
    return after == TOKEN_LBRACE || after == TOKEN_KW_CONST || after == TOKEN_KW_NOEXCEPT || after == TOKEN_ARROW ||
           after == TOKEN_KW_REQUIRES;
}

typedef enum { SUFFIX_OF_TYPE, SUFFIX_OF_FUNCTION, SUFFIX_OR_INITIALIZER } SuffixRole;

static Type *parse_suffixes(Sema *s, Type *type, Declaration *declaration, SuffixRole role)
{
    if (!at(s, TOKEN_LPAREN) || (role == SUFFIX_OR_INITIALIZER && !precedes_function_tail(s) && !at_parameters(s)))
        return parse_array_suffixes(s, type);
    SourceLoc loc = current_loc(s);
    Type shape = parse_function_suffix(s, declaration);
    shape.target = shape.target ? shape.target : type;
    type = checked_function(s, shape, loc);
    return role == SUFFIX_OF_TYPE ? with_exception_specification(s, type, &declaration->signature) : type;
}

static bool at_declarator_id(const Sema *s)
{
    return at(s, TOKEN_IDENTIFIER) || at(s, TOKEN_SCOPE) || at(s, TOKEN_KW_OPERATOR) || at(s, TOKEN_TILDE);
}

static bool at_nested_declarator(Sema *s, DeclaratorMode mode)
{
    if (!at(s, TOKEN_LPAREN))
        return false;
    if (mode == DECLARATOR_NAMED || after_pointers(s, s->context.position + 1) > s->context.position + 1)
        return true;
    if (!holds_declarator(s, s->context.position, mode))
        return false;
    s->context.position++;
    bool is_type = starts_type(s);
    s->context.position--;
    return !is_type;
}

/* Returns the type that stands before the name: a constructor and its like have none written. */
static Type *parse_declarator_id(Sema *s, Declaration *declaration, Type *type, DeclaratorMode mode)
{
    Id *id = &declaration->id;
    *id = parse_id(s, ID_DECLARATOR);
    if (!id->name)
        fail_expected(s, "a name");
    if (mode != DECLARATOR_NAMED && (id->is_qualified || id->has_arguments || id->kind != FUNCTION_ORDINARY))
        sema_fail(s, id->loc, "a parameter needs a plain name");
    if (id->is_qualified && s->context.scope->kind == SCOPE_BLOCK)
        sema_fail(s, id->loc, "a local declaration cannot have a qualified name");
    if (id->qualifier && !declaration->specifiers.is_friend)
        scope_reenter(s, id->qualifier);
    if (declaration->specifiers.type)
        return type;
    if (id->kind == FUNCTION_ORDINARY) {
        *id = (Id){.loc = id->loc, .position = id->position, .kind = FUNCTION_CONSTRUCTOR, .name = s->constructor_name};
    } else if (id->kind != FUNCTION_CONSTRUCTOR && id->kind != FUNCTION_DESTRUCTOR && id->kind != FUNCTION_CONVERSION) {
        sema_fail(s, id->loc, "'%s' needs a result type", id->name->text);
    }
    return id->kind == FUNCTION_CONVERSION ? id->named_type : type;
}

/* Whether parentheses after a declarator could hold the arguments of an initialiser. */
static bool may_take_initializer(Sema *s, const Declaration *declaration, DeclaratorMode mode)
{
    return mode == DECLARATOR_NAMED && declaration->id.kind == FUNCTION_ORDINARY &&
           !declaration->specifiers.is_typedef &&
           (scope_for_declarations(s)->kind != SCOPE_CLASS || declaration->id.is_qualified);
}

static void parse_declarator_part(Sema *s, Declaration *declaration, Type *type, DeclaratorMode mode)
{
    enter_nested(s);
    type = parse_pointers(s, type);
    parse_attributes(s, &declaration->specifiers.attributes);
    declaration->is_pack |= mode == DECLARATOR_EITHER && consume(s, TOKEN_ELLIPSIS);
    SuffixRole role =
        mode != DECLARATOR_NAMED || declaration->specifiers.is_typedef ? SUFFIX_OF_TYPE : SUFFIX_OF_FUNCTION;
    if (at_nested_declarator(s, mode)) {
        /* What follows the parentheses applies to the type first. */
        uint32_t inner = s->context.position + 1;
        skip(s);
        bool is_pointer = after_pointers(s, inner) > inner;
        if (!at(s, TOKEN_LPAREN) || !may_take_initializer(s, declaration, mode) || precedes_function_tail(s) ||
            at_parameters(s))
            type = parse_suffixes(s, type, declaration, is_pointer ? SUFFIX_OF_TYPE : role);
        uint32_t end = s->context.position;
        s->context.position = inner;
        parse_declarator_part(s, declaration, type, mode);
        if (!is_outer_member(declaration))
            expect(s, TOKEN_RPAREN);
        s->context.position = end;
    } else {
        if (mode != DECLARATOR_ABSTRACT && at_declarator_id(s))
            type = parse_declarator_id(s, declaration, type, mode);
        else if (mode == DECLARATOR_NAMED)
            fail_expected(s, "a name");
        parse_attributes(s, &declaration->specifiers.attributes);
        bool may_be_variable = type->kind != TYPE_VOID && may_take_initializer(s, declaration, mode);
        declaration->type = is_outer_member(declaration)
                                ? type
                                : parse_suffixes(s, type, declaration, may_be_variable ? SUFFIX_OR_INITIALIZER : role);
    }
    leave_nested(s);
}

Declaration parse_declarator(Sema *s, Specifiers specifiers, DeclaratorMode mode)
{
    Declaration declaration = {.specifiers = specifiers, .id.loc = current_loc(s)};
    unsigned outer = mentions_begin(s);
    parse_declarator_part(s, &declaration, specifiers.type ? specifiers.type : basic_type(s, TYPE_VOID), mode);
    declaration.mentions = mentions_end(s, outer);
    s->context.mentions |= declaration.mentions ? MENTIONS_DEPENDENT_TYPE : 0;
    sema_check_limit(s, declaration.id.loc, declaration.type->parts, MAX_TYPE_PARTS, "the type has too many parts");
    if (mode == DECLARATOR_NAMED && consume(s, TOKEN_KW_ASM))
        skip(s);
    parse_attributes(s, &declaration.specifiers.attributes);
    declaration.type = apply_type_attributes(s, declaration.type, &declaration.specifiers.attributes);
    declaration.specifiers.attributes.may_change_type = false;
    return declaration;
}

Type *parse_type_id(Sema *s)
{
    return parse_declarator(s, parse_typed_specifiers(s), DECLARATOR_ABSTRACT).type;
}

Type *try_type_id(Sema *s, bool may_be_function)
{
    if (!starts_type(s))
        return NULL;
    uint32_t start = s->context.position, unexpanded = s->unexpanded.count, end = 0;
    /* Deciding from the name alone keeps it peeked, so that `A<B<1>{}>{}` is read once. */
    if (at_name(s) && ahead(s, 1) != TOKEN_LPAREN)
        peek_id(s, ID_EXPRESSION, &end);
    if (end) {
        s->context.position = end;
        bool is_value = at_construction(s, may_be_function);
        s->context.position = start;
        if (is_value)
            return NULL;
    }
    Specifiers specifiers = parse_typed_specifiers(s);
    if (s->context.position == end || !at_construction(s, may_be_function))
        return parse_declarator(s, specifiers, DECLARATOR_ABSTRACT).type;
    s->context.position = start;
    s->unexpanded.count = unexpanded;
    return NULL;
}

/* Whether declarators, with their initialisers, stand from `position` up to a semicolon. */
static bool at_declarator_list(Sema *s, uint32_t position)
{
    for (;; position++) {
        position = after_pointers(s, position);
        if (kind_at(s, position) == TOKEN_LPAREN ? !holds_declarator(s, position, DECLARATOR_NAMED)
                                                 : kind_at(s, position) != TOKEN_IDENTIFIER)
            return false;
        do
            position = step_over(s, position);
        while (kind_at(s, position) == TOKEN_LBRACKET);
        if (kind_at(s, position) == TOKEN_ASSIGN)
            return true;
        if (kind_at(s, position) == TOKEN_LPAREN || kind_at(s, position) == TOKEN_LBRACE)
            position = step_over(s, position);
        if (kind_at(s, position) != TOKEN_COMMA)
            return kind_at(s, position) == TOKEN_SEMICOLON;
    }
}

bool starts_declaration(Sema *s)
{
    switch (ahead(s, 0)) {
    case TOKEN_KW_STATIC:
    case TOKEN_KW_EXTERN:
    case TOKEN_KW_TYPEDEF:
    case TOKEN_KW_CONSTEXPR:
    case TOKEN_KW_REGISTER:
    case TOKEN_KW_INLINE:
    case TOKEN_KW_THREAD_LOCAL:
    case TOKEN_KW_USING:
    case TOKEN_KW_NAMESPACE:
    case TOKEN_KW_STATIC_ASSERT: return true;
    case TOKEN_KW_EXTENSION: return ahead(s, 1) != TOKEN_LPAREN;
    default: break;
    }
    if (at_attribute(s) || (at(s, TOKEN_IDENTIFIER) && ahead(s, 1) == TOKEN_IDENTIFIER))
        return true;
    if (!starts_type(s))
        return false;
    uint32_t start = s->context.position, end = start + 1;
    if (at_name(s))
        peek_id(s, ID_EXPRESSION, &end);
    else if (consume(s, TOKEN_KW_TYPENAME))
        peek_id(s, ID_TYPE, &end);
    else if (!is_simple_type_keyword(ahead(s, 0)))
        return true;
    s->context.position = start;
    if (kind_at(s, end) != TOKEN_LPAREN)
        return kind_at(s, end) != TOKEN_LBRACE;
    if (!holds_declarator(s, end, DECLARATOR_NAMED))
        return false;
    bool is_pointer = after_pointers(s, end + 1) > end + 1;
    TokenKind after = kind_at(s, step_over(s, end));
    return after == TOKEN_ASSIGN || after == TOKEN_SEMICOLON || after == TOKEN_LBRACKET || after == TOKEN_LBRACE ||
           (is_pointer && (after == TOKEN_LPAREN || after == TOKEN_COMMA)) || at_declarator_list(s, end);
}
