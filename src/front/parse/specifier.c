/* The specifiers that begin a declaration or a type. */
#include "front/parse/parser.h"

/* The keywords of a built-in type, which may come in any order. */
typedef struct {
    TokenKind base; /* TOKEN_END if there is none */
    unsigned longs;
    bool is_short, is_signed, is_unsigned, is_present;
} Keywords;

static TypeKind keyword_type(TokenKind kind)
{
    switch (kind) {
    case TOKEN_KW_VOID: return TYPE_VOID;
    case TOKEN_KW_BOOL: return TYPE_BOOL;
    case TOKEN_KW_CHAR: return TYPE_CHAR;
    case TOKEN_KW_WCHAR_T: return TYPE_WCHAR;
    case TOKEN_KW_CHAR8_T: return TYPE_CHAR8;
    case TOKEN_KW_CHAR16_T: return TYPE_CHAR16;
    case TOKEN_KW_CHAR32_T: return TYPE_CHAR32;
    case TOKEN_KW_INT:
    case TOKEN_KW_SIGNED: return TYPE_INT;
    case TOKEN_KW_UNSIGNED: return TYPE_UINT;
    case TOKEN_KW_SHORT: return TYPE_SHORT;
    case TOKEN_KW_LONG: return TYPE_LONG;
    case TOKEN_KW_INT128: return TYPE_INT128;
    case TOKEN_KW_FLOAT16: return TYPE_HALF;
    case TOKEN_KW_FLOAT: return TYPE_FLOAT;
    case TOKEN_KW_DOUBLE: return TYPE_DOUBLE;
    default: return TYPE_UNKNOWN;
    }
}

bool is_simple_type_keyword(TokenKind kind)
{
    return keyword_type(kind) != TYPE_UNKNOWN;
}

static void add_keyword(Sema *s, Keywords *keywords)
{
    const Token *token = advance(s);
    keywords->is_present = true;
    switch (token->kind) {
    case TOKEN_KW_LONG: keywords->longs++; break;
    case TOKEN_KW_SHORT: keywords->is_short = true; break;
    case TOKEN_KW_SIGNED: keywords->is_signed = true; break;
    case TOKEN_KW_UNSIGNED: keywords->is_unsigned = true; break;
    default:
        if (keywords->base)
            sema_fail(s, token->loc, "'%s' cannot follow '%s'", token->name->text, token_kind_text(keywords->base));
        keywords->base = (TokenKind)token->kind;
    }
}

static Type *keywords_type(Sema *s, const Keywords *k, SourceLoc loc)
{
    TypeKind kind = k->base ? keyword_type(k->base) : TYPE_INT;
    bool has_sign = k->is_signed || k->is_unsigned, has_size = k->longs || k->is_short;
    bool is_valid = !(k->is_signed && k->is_unsigned);
    if (kind == TYPE_INT) {
        is_valid &= k->longs <= 2 && !(k->longs && k->is_short);
        kind = k->is_short ? TYPE_SHORT : k->longs == 2 ? TYPE_LLONG : k->longs ? TYPE_LONG : TYPE_INT;
    } else if (kind == TYPE_DOUBLE && k->longs == 1 && !k->is_short && !has_sign) {
        kind = TYPE_LONG_DOUBLE;
    } else {
        is_valid &= !has_size && (!has_sign || kind == TYPE_CHAR || kind == TYPE_INT128);
        kind = kind == TYPE_CHAR && has_sign ? TYPE_SCHAR : kind;
    }
    if (!is_valid)
        sema_fail(s, loc, "these keywords do not make a type");
    return basic_type(s, (TypeKind)(kind + k->is_unsigned));
}

static unsigned qualifier_of(TokenKind kind)
{
    return kind == TOKEN_KW_CONST      ? QUALIFIER_CONST
           : kind == TOKEN_KW_VOLATILE ? QUALIFIER_VOLATILE
           : kind == TOKEN_KW_RESTRICT ? QUALIFIER_RESTRICT
                                       : 0;
}

unsigned parse_qualifiers(Sema *s)
{
    unsigned qualifiers = 0;
    while (qualifier_of(ahead(s, 0)))
        qualifiers |= qualifier_of((TokenKind)advance(s)->kind);
    return qualifiers;
}

/* The typedef that a variable or a field was declared with stays a part of its type, as it does with g++. */
static uint32_t alias_alignment_of(const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.variable->alias_alignment;
    return expr->kind == EXPR_FIELD ? expr->as.field->alias_alignment : 0;
}

void parse_decltype(Sema *s, Id *id)
{
    expect(s, TOKEN_KW_DECLTYPE);
    bool saved = open_bracket(s, TOKEN_LPAREN);
    Expr *expr = consume(s, TOKEN_KW_AUTO) ? NULL : parse_unevaluated(s, parse_expression);
    id->type = expr ? expr_decltype(s, expr) : basic_type(s, TYPE_DECLTYPE_AUTO);
    id->alias_alignment = expr && !type_is_reference(id->type) ? alias_alignment_of(expr) : 0;
    close_bracket(s, TOKEN_RPAREN, saved);
}

static Type *parse_typeof(Sema *s, uint32_t *alignment)
{
    advance(s);
    bool saved = open_bracket(s, TOKEN_LPAREN);
    uint32_t end, of_alias = at_name(s) ? peek_id(s, ID_EXPRESSION, &end).alias_alignment : 0;
    Type *type = try_type_id(s, true);
    Expr *expr = type ? NULL : parse_unevaluated(s, parse_expression);
    *alignment = type ? of_alias * (type->kind != TYPE_POINTER && !type_is_reference(type)) : alias_alignment_of(expr);
    close_bracket(s, TOKEN_RPAREN, saved);
    return type ? type : type_without_reference(expr_decltype(s, expr));
}

static bool at_type_transform(const Sema *s)
{
    return ahead(s, 1) == TOKEN_LPAREN && at(s, TOKEN_IDENTIFIER) && find_type_transform(peek(s)->name);
}

/* `__remove_cv(T)`, which while T is dependent is kept as if it were `T::__remove_cv`. */
static Type *parse_type_transform(Sema *s)
{
    const Token *word = advance(s);
    Id id = {.name = word->name, .loc = word->loc};
    bool saved = open_bracket(s, TOKEN_LPAREN);
    id.qualifier_type = parse_type_id(s);
    close_bracket(s, TOKEN_RPAREN, saved);
    return id.qualifier_type->is_dependent ? dependent_member_type(s, &id)
                                           : find_type_transform(id.name)(s, id.qualifier_type);
}

/* `*alignment` gets what a typedef adds to the type. */
static Type *parse_aliased_type(Sema *s, uint32_t *alignment)
{
    Id id = parse_id(s, ID_TYPE);
    *alignment = id.alias_alignment;
    if (id.type)
        return id.type;
    if (!id.name)
        fail_expected(s, "a type");
    if (id.is_qualified && !id.qualifier)
        return dependent_member_type(s, &id);
    if (!id.decl)
        fail_undeclared(s, &id, "type");
    if (id.decl->kind == DECL_UNREADABLE)
        sema_fail_unusable(s, id.decl, id.loc);
    sema_fail(s, id.loc, "'%s' is not a type", id.name->text);
}

Type *parse_type_name(Sema *s)
{
    uint32_t alignment;
    return parse_aliased_type(s, &alignment);
}

Expr *try_alias_alignment(Sema *s)
{
    uint32_t end = 0;
    uint32_t bytes = at_name(s) ? peek_id(s, ID_EXPRESSION, &end).alias_alignment : 0;
    if (!bytes || kind_at(s, end) != TOKEN_RPAREN)
        return NULL;
    Expr *alignment = node_integer(s, basic_type(s, TYPE_ULONG), bytes, current_loc(s));
    s->context.position = end;
    return alignment;
}

Type *parse_simple_type(Sema *s)
{
    if (is_simple_type_keyword(ahead(s, 0))) {
        Keywords keywords = {0};
        SourceLoc loc = current_loc(s);
        while (is_simple_type_keyword(ahead(s, 0)))
            add_keyword(s, &keywords);
        return keywords_type(s, &keywords, loc);
    }
    uint32_t alignment;
    if (at(s, TOKEN_KW_TYPEOF))
        return parse_typeof(s, &alignment);
    consume(s, TOKEN_KW_TYPENAME);
    return at_type_transform(s) ? parse_type_transform(s) : parse_type_name(s);
}

bool starts_type(Sema *s)
{
    switch (ahead(s, 0)) {
    case TOKEN_KW_CONST:
    case TOKEN_KW_VOLATILE:
    case TOKEN_KW_RESTRICT:
    case TOKEN_KW_AUTO:
    case TOKEN_KW_TYPENAME:
    case TOKEN_KW_TYPEOF:
    case TOKEN_KW_COMPLEX:
    case TOKEN_KW_STRUCT:
    case TOKEN_KW_CLASS:
    case TOKEN_KW_UNION:
    case TOKEN_KW_ENUM: return true;
    default: break;
    }
    if (!at_name(s))
        return is_simple_type_keyword(ahead(s, 0));
    uint32_t end;
    if (ahead(s, 1) == TOKEN_LPAREN && is_type_trait(peek(s)->name))
        return false;
    if (at_concept(s)) {
        TokenKind next = kind_at(s, after_concept(s, s->context.position));
        return next == TOKEN_KW_AUTO || next == TOKEN_KW_DECLTYPE;
    }
    return at_type_transform(s) || peek_id(s, ID_EXPRESSION, &end).type;
}

/* Whether the name here is the one being declared, which has no type before it. */
static bool at_special_member(Sema *s)
{
    if (at_type_transform(s))
        return false;
    uint32_t end;
    Id id = peek_id(s, ID_TYPE, &end);
    if (id.kind != FUNCTION_ORDINARY)
        return true;
    const Scope *scope = scope_for_declarations(s);
    TokenKind inside = kind_at(s, end + 1);
    return scope->kind == SCOPE_CLASS && !id.is_qualified && id.type == ((Class *)scope->owner)->type &&
           id.name == scope->owner->name && kind_at(s, end) == TOKEN_LPAREN && inside != TOKEN_STAR &&
           inside != TOKEN_AMP;
}

static bool *flag_of(Specifiers *specifiers, TokenKind kind)
{
    switch (kind) {
    case TOKEN_KW_TYPEDEF: return &specifiers->is_typedef;
    case TOKEN_KW_STATIC: return &specifiers->is_static;
    case TOKEN_KW_EXTERN: return &specifiers->is_extern;
    case TOKEN_KW_INLINE: return &specifiers->is_inline;
    case TOKEN_KW_CONSTEXPR: return &specifiers->is_constexpr;
    case TOKEN_KW_VIRTUAL: return &specifiers->is_virtual;
    case TOKEN_KW_EXPLICIT: return &specifiers->is_explicit;
    case TOKEN_KW_FRIEND: return &specifiers->is_friend;
    case TOKEN_KW_MUTABLE: return &specifiers->is_mutable;
    case TOKEN_KW_THREAD_LOCAL: return &specifiers->is_thread_local;
    default: return NULL;
    }
}

/* While it is dependent the function counts as not explicit, and each instance says for itself. */
static bool parse_explicit_condition(Sema *s)
{
    bool saved = open_bracket(s, TOKEN_LPAREN);
    Expr *condition = parse_unevaluated(s, parse_conditional);
    close_bracket(s, TOKEN_RPAREN, saved);
    return !condition->is_dependent && constant_condition(s, condition);
}

/* Moves past the concept of `Concept auto`. A parameter's is checked with its template. Any other could only make a
 * program ill-formed, and the host compiler sees to that. */
static bool skip_concept_of_auto(Sema *s)
{
    if (!at_concept(s))
        return false;
    uint32_t end = after_concept(s, s->context.position);
    bool has_auto = kind_at(s, end) == TOKEN_KW_AUTO || kind_at(s, end) == TOKEN_KW_DECLTYPE;
    s->context.position = has_auto ? end : s->context.position;
    return has_auto;
}

/* A type that is not made of keywords, or NULL. */
static Type *parse_named_type(Sema *s, Specifiers *specifiers)
{
    skip_concept_of_auto(s);
    switch (ahead(s, 0)) {
    case TOKEN_KW_STRUCT:
    case TOKEN_KW_CLASS:
    case TOKEN_KW_UNION: return parse_class_specifier(s, specifiers);
    case TOKEN_KW_ENUM: return parse_enum_specifier(s, specifiers);
    case TOKEN_KW_TYPENAME:
        advance(s);
        return at_type_transform(s) ? parse_type_transform(s) : parse_aliased_type(s, &specifiers->alias_alignment);
    case TOKEN_KW_TYPEOF: return parse_typeof(s, &specifiers->alias_alignment);
    case TOKEN_KW_AUTO: {
        Type *invented = invented_parameter(s);
        advance(s);
        return invented ? invented : basic_type(s, TYPE_AUTO);
    }
    default:
        if (!at_name(s) || at_special_member(s))
            return NULL;
        return at_type_transform(s) ? parse_type_transform(s) : parse_aliased_type(s, &specifiers->alias_alignment);
    }
}

Specifiers parse_specifiers(Sema *s)
{
    Specifiers specifiers = {.attributes.may_change_type = true};
    Keywords keywords = {0};
    bool is_complex = false;
    SourceLoc loc = current_loc(s);
    unsigned qualifiers = 0, outer = mentions_begin(s);
    for (;;) {
        TokenKind kind = ahead(s, 0);
        bool *flag = flag_of(&specifiers, kind);
        if (is_simple_type_keyword(kind) && !specifiers.type) {
            add_keyword(s, &keywords);
        } else if (flag || kind == TOKEN_KW_REGISTER) {
            specifiers.is_immediate |= name_is(advance(s)->name, "consteval");
            if (flag)
                *flag = kind != TOKEN_KW_EXPLICIT || !s->unit->is_cxx20 || !at(s, TOKEN_LPAREN) ||
                        parse_explicit_condition(s);
            if (kind == TOKEN_KW_EXTERN && at(s, TOKEN_STRING))
                specifiers.is_extern_c = name_is(advance(s)->name, "\"C\"");
        } else if (qualifier_of(kind)) {
            qualifiers |= parse_qualifiers(s);
        } else if (at_attribute(s)) {
            parse_attributes(s, &specifiers.attributes);
        } else if (consume(s, TOKEN_KW_COMPLEX)) {
            is_complex = true;
        } else {
            Type *type = specifiers.type || keywords.is_present ? NULL : parse_named_type(s, &specifiers);
            if (!type)
                break;
            specifiers.type = type;
        }
    }
    specifiers.mentions = mentions_end(s, outer);
    if (keywords.is_present)
        specifiers.type = keywords_type(s, &keywords, loc);
    if (is_complex)
        specifiers.type = complex_type(s, specifiers.type ? specifiers.type : basic_type(s, TYPE_DOUBLE), loc);
    if (specifiers.type)
        specifiers.type = apply_type_attributes(s, specifiers.type, &specifiers.attributes);
    if (specifiers.type)
        specifiers.type = type_qualified(
            s->types, specifiers.type, specifiers.type->kind == TYPE_POINTER ? qualifiers : qualifiers & QUALIFIERS_CV);
    return specifiers;
}

Specifiers parse_typed_specifiers(Sema *s)
{
    Specifiers specifiers = parse_specifiers(s);
    if (!specifiers.type)
        fail_expected(s, "a type");
    return specifiers;
}
