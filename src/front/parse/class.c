/* Class and enumeration specifiers. */
#include "front/parse/parser.h"

uint32_t class_head_end(const Sema *s, uint32_t position)
{
    for (;;) {
        TokenKind kind = kind_at(s, position);
        uint32_t angles = kind == TOKEN_LESS ? after_angles(s, position) : 0;
        if (kind == TOKEN_COLON || kind == TOKEN_LBRACE || kind == TOKEN_SEMICOLON || ends_group(kind))
            return position;
        position = angles ? angles : step_over(s, position);
    }
}

static bool parse_access(Sema *s, Access *access)
{
    TokenKind kind = ahead(s, 0);
    if (kind != TOKEN_KW_PUBLIC && kind != TOKEN_KW_PROTECTED && kind != TOKEN_KW_PRIVATE)
        return false;
    advance(s);
    *access = kind == TOKEN_KW_PUBLIC ? ACCESS_PUBLIC : kind == TOKEN_KW_PROTECTED ? ACCESS_PROTECTED : ACCESS_PRIVATE;
    return true;
}

typedef struct {
    Class *class;
    Access access;
} ClassReader;

static void parse_bases(Sema *s, void *data)
{
    const ClassReader *reader = data;
    do {
        for (Element e = element_begin(s); element_next(s, &e);) {
            Base base = {.access = reader->access};
            s->context.position = after_attributes(s, s->context.position);
            while (parse_access(s, &base.access) || at(s, TOKEN_KW_VIRTUAL))
                base.is_virtual |= consume(s, TOKEN_KW_VIRTUAL);
            SourceLoc loc = current_loc(s);
            unsigned outer = mentions_begin(s);
            Type *type = parse_type_name(s);
            base.is_dependent = mentions_end(s, outer) & MENTIONS_DEPENDENT_TYPE;
            if (!element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)))
                continue;
            if (type->kind != TYPE_CLASS)
                sema_fail(s, loc, "'%s' is not a class, so it cannot be a base", TYPE_TEXT(s, type));
            base.class = type->class;
            class_add_base(s, reader->class, base, loc);
        }
    } while (consume(s, TOKEN_COMMA));
    if (!at(s, TOKEN_LBRACE))
        fail_expected(s, "'{'");
}

static void parse_member(Sema *s, void *data)
{
    ClassReader *reader = data;
    const Binding *before = reader->class->scope->newest;
    if (parse_access(s, &reader->access)) {
        expect(s, TOKEN_COLON);
        return;
    }
    parse_declaration(s, reader->access, NULL);
    /* Nested types are declared before anyone knows whose members they are. */
    for (Binding *binding = reader->class->scope->newest; binding != before; binding = binding->previous)
        if (binding->decl->kind == DECL_CLASS || binding->decl->kind == DECL_ENUM ||
            binding->decl->kind == DECL_ENUMERATOR)
            binding->access = reader->access;
}

static void parse_members(Sema *s, ClassReader *reader)
{
    uint32_t end = step_over(s, s->context.position), orderings = s->parser->orderings.count;
    expect(s, TOKEN_LBRACE);
    while (s->context.position + 1 < end && !at(s, TOKEN_END)) {
        uint32_t start = s->context.position;
        Problem *problem = sema_try(s, parse_member, reader);
        if (problem)
            set_aside(s, start, problem);
    }
    if (s->parser->orderings.count > orderings)
        declare_implied_equality(s, reader->class, orderings);
    s->context.position = end;
}

/* GNU attributes just after the closing brace belong to the type; CUDA's memory spaces, to what is declared. */
static void parse_type_attributes(Sema *s, Attributes *attributes)
{
    uint32_t end = after_attributes(s, s->context.position);
    if (end == s->context.position)
        return;
    parse_attributes(s, attributes);
    s->context.position = end;
}

void parse_class_definition(Sema *s, Class *class)
{
    Scope *outer = s->context.scope;
    sema_keep(s);
    ClassReader reader = {class, at(s, TOKEN_KW_CLASS) ? ACCESS_PRIVATE : ACCESS_PUBLIC};
    Attributes attributes = {0};
    enter_nested(s);
    class->defined_at = outer->is_templated || s->context.detours ? 0 : s->parser->declaration_start;
    class->pack = pack_limit_at(s, s->context.position);
    class->is_union = advance(s)->kind == TOKEN_KW_UNION;
    parse_attributes(s, &attributes);
    s->context.position = class_head_end(s, s->context.position);
    class->is_final = is_word(peek(s) - 1, "final");
    s->context.greater_closes = s->context.is_extern_c = s->context.is_substituting = s->context.is_replaying_member =
        false;
    s->context.argument_depth = 0;
    s->context.this_type = NULL;
    class_begin(s, class);
    if (consume(s, TOKEN_COLON)) {
        Problem *problem = sema_try(s, parse_bases, &reader);
        class->has_unreadable_base |= problem != NULL;
        class->decl.problem = class->decl.problem ? class->decl.problem : problem;
        while (!at(s, TOKEN_LBRACE) && !ends_group(ahead(s, 0)) && !at(s, TOKEN_SEMICOLON))
            skip(s);
    }
    parse_members(s, &reader);
    s->context.scope = outer;
    parse_type_attributes(s, &attributes);
    class->alignment = attributes.alignment;
    class->is_packed = attributes.is_packed;
    class_finish(s, class);
    sema_leave_here(s);
}

static bool at_definition(const Sema *s)
{
    uint32_t next = s->context.position + is_word(peek(s), "final");
    return kind_at(s, next) == TOKEN_LBRACE || kind_at(s, next) == TOKEN_COLON;
}

static Decl *own_tag(const Sema *s, const Scope *scope, const Name *name, DeclKind kind)
{
    const Binding *binding = scope_find(scope, name);
    while (binding && (binding->decl->kind != kind || binding->decl->parent != scope->owner))
        binding = binding->same_name;
    bool is_shadowed = binding && position_is_in_library(s, binding->position) &&
                       !position_is_in_library(s, s->context.position) && at_definition(s);
    return binding && !is_shadowed ? binding->decl : NULL;
}

static Class *declare_class(Sema *s, Scope *scope, const Name *name, SourceLoc loc)
{
    Class *class = class_new(s, name, loc);
    class->decl.parent = scope->owner;
    if (scope->owner->kind != DECL_NAMESPACE)
        decl_number(s, &class->decl, name);
    if (name)
        scope_bind(s, scope, name, &class->decl);
    return class;
}

/* `struct X` finds X, or else declares it in the nearest namespace or block. */
static Type *elaborated_class(Sema *s, const Id *id)
{
    if (id->type)
        return id->type;
    if (id->is_qualified && !id->qualifier)
        return dependent_member_type(s, id);
    Found found = id->qualifier ? lookup_qualified(s, id->qualifier, id->name, LOOKUP_TYPES)
                                : lookup_unqualified(s, id->name, LOOKUP_TYPES);
    Decl *decl = found.count ? found.items[0]->decl : NULL;
    if (decl && decl->kind == DECL_CLASS)
        return ((Class *)decl)->type;
    if (decl && decl->kind == DECL_ALIAS)
        return ((Alias *)decl)->type;
    if (decl && decl->kind == DECL_ARGUMENT && ((Argument *)decl)->value.type)
        return ((Argument *)decl)->value.type;
    if (decl && decl->kind == DECL_UNREADABLE)
        sema_fail_unusable(s, decl, id->loc);
    if (decl)
        sema_fail(s, id->loc, "'%s' is not a class", id->name->text);
    if (id->is_qualified)
        fail_undeclared(s, id, "class");
    Scope *scope = s->context.scope;
    while (scope->kind != SCOPE_NAMESPACE && scope->kind != SCOPE_BLOCK)
        scope = scope->parent;
    /* These tokens may be read late, when the class that they declared has been defined. */
    Binding *later = scope_find(scope, id->name);
    if (later && later->decl->kind == DECL_CLASS)
        return ((Class *)later->decl)->type;
    return declare_class(s, scope, id->name, id->loc)->type;
}

static Class *class_to_define(Sema *s, const Id *id)
{
    Scope *scope = scope_for_declarations(s);
    if (!id->is_qualified && !id->has_arguments) {
        Class *earlier = id->name ? (Class *)own_tag(s, scope, id->name, DECL_CLASS) : NULL;
        return earlier ? earlier : declare_class(s, scope, id->name, id->loc);
    }
    if (!id->type || !id->type->class)
        fail_undeclared(s, id, "class");
    id->type->class->is_specialization |= id->has_arguments;
    return id->type->class;
}

/* A member class of a template is defined only when it is needed. */
static bool defer_definition(Sema *s, Class *class, uint32_t start)
{
    uint32_t body = s->context.position;
    while (kind_at(s, body) != TOKEN_LBRACE && !ends_group(kind_at(s, body)))
        body = step_over(s, body);
    uint32_t end = step_over(s, body);
    if (s->context.scope->kind != SCOPE_CLASS || !s->context.scope->is_templated || !class->decl.name ||
        kind_at(s, end) != TOKEN_SEMICOLON)
        return false;
    class->source = (Deferred){s->context.scope, start};
    class->is_specialization = false;
    class->is_union = kind_at(s, start) == TOKEN_KW_UNION;
    s->context.position = end;
    return true;
}

Type *parse_class_specifier(Sema *s, Specifiers *specifiers)
{
    uint32_t start = s->context.position;
    Id id = {.loc = current_loc(s)};
    bool is_union = advance(s)->kind == TOKEN_KW_UNION;
    while (at_attribute(s))
        s->context.position = MAX(after_attributes(s, s->context.position), s->context.position + 1);
    if (at_name(s))
        id = parse_id(s, ID_DECLARATOR);
    else if (!at_definition(s))
        fail_expected(s, "a name or '{'");
    bool is_declared = at_definition(s) || (at(s, TOKEN_SEMICOLON) && !specifiers->is_friend &&
                                            !specifiers->is_typedef && kind_at(s, start - 1) != TOKEN_ASSIGN);
    if (!is_declared)
        return elaborated_class(s, &id);

    Class *class = class_to_define(s, &id);
    class->is_union = is_union;
    if (!at_definition(s))
        return class->type;
    if (class->progress != PROGRESS_NONE)
        fail_redefinition(s, &class->decl, id.loc);
    specifiers->defines_type = true;
    class->decl.loc = id.loc;
    if (defer_definition(s, class, start))
        return class->type;
    Scope *scope = s->context.scope;
    if (id.qualifier)
        scope_reenter(s, id.qualifier);
    s->context.position = start;
    parse_class_definition(s, class);
    s->context.scope = scope;
    return class->type;
}

static void parse_enumerators(Sema *s, void *data)
{
    Enum *enumeration = data;
    s->context.scope = enumeration->scope;
    expect(s, TOKEN_LBRACE);
    s->context.greater_closes = false;
    while (!at(s, TOKEN_RBRACE)) {
        const Token *name = expect(s, TOKEN_IDENTIFIER);
        s->context.position = after_attributes(s, s->context.position);
        Expr *value = consume(s, TOKEN_ASSIGN) ? parse_unevaluated(s, parse_conditional) : NULL;
        enum_add(s, enumeration, name->name, value, name->loc);
        if (!consume(s, TOKEN_COMMA) && !at(s, TOKEN_RBRACE))
            fail_expected(s, "',' or '}'");
    }
}

/* The enumerators before the one that failed keep their values. */
static void set_aside_enumerators(Sema *s, Enum *enumeration, uint32_t start, Problem *problem)
{
    Scope *scope = enumeration->is_scoped ? enumeration->scope : enumeration->scope->parent;
    for (uint32_t i = start + 1; !ends_group(kind_at(s, i)); i = step_over(s, i)) {
        const Token *token = token_at(s, i);
        if (token->kind == TOKEN_IDENTIFIER && (i == start + 1 || token[-1].kind == TOKEN_COMMA) &&
            !scope_find(enumeration->scope, token->name))
            scope_bind(s, scope, token->name, unreadable_new(s, token->name, problem, false));
    }
    enumeration->decl.problem = enumeration->is_fixed ? NULL : problem;
}

static void pack_enumeration(Sema *s, Enum *enumeration)
{
    bool is_signed = enumeration->underlying->is_signed;
    unsigned bits = 0;
    for (const Binding *binding = enumeration->scope->newest; binding; binding = binding->previous) {
        uint64_t value = ((Enumerator *)binding->decl)->value->as.integer;
        bits = MAX(bits, bit_length(is_signed && (int64_t)value < 0 ? ~value : value) + is_signed);
    }
    if (bits <= 16)
        enumeration->underlying = basic_type(s, (TypeKind)((bits <= 8 ? TYPE_SCHAR : TYPE_SHORT) + !is_signed));
}

static void parse_enum_body(Sema *s, Enum *enumeration, Attributes *attributes)
{
    if (enumeration->is_defined)
        fail_redefinition(s, &enumeration->decl, current_loc(s));
    sema_keep(s);
    Problem *problem = sema_try(s, parse_enumerators, enumeration);
    sema_leave(s);
    enum_finish(s, enumeration);
    if (problem && s->context.function)
        problem_raise(s, problem);
    if (problem)
        set_aside_enumerators(s, enumeration, s->context.position, problem);
    skip(s);
    parse_type_attributes(s, attributes);
    if (attributes->is_packed && !enumeration->is_fixed && !problem)
        pack_enumeration(s, enumeration);
}

Type *parse_enum_specifier(Sema *s, Specifiers *specifiers)
{
    Id id = {.loc = advance(s)->loc};
    bool is_scoped = consume(s, TOKEN_KW_CLASS) || consume(s, TOKEN_KW_STRUCT);
    Attributes attributes = {0};
    parse_attributes(s, &attributes);
    uint32_t name_position = s->context.position;
    if (at_name(s))
        id = parse_id(s, ID_DECLARATOR);
    bool has_base = at(s, TOKEN_COLON) && ahead(s, 1) != TOKEN_NUMBER;
    if (!has_base && !at(s, TOKEN_LBRACE) && !(is_scoped && at(s, TOKEN_SEMICOLON))) {
        s->context.position = name_position;
        Found found = id.name && !id.is_qualified ? lookup_unqualified(s, id.name, LOOKUP_TYPES) : (Found){0};
        if (!found.count || found.items[0]->decl->kind != DECL_ENUM)
            return parse_type_name(s);
        advance(s);
        return ((Enum *)found.items[0]->decl)->type;
    }
    Type *underlying = has_base && consume(s, TOKEN_COLON) ? parse_typed_specifiers(s).type : NULL;
    Scope *scope = id.qualifier ? id.qualifier : scope_for_declarations(s);
    Enum *enumeration = id.name ? (Enum *)own_tag(s, scope, id.name, DECL_ENUM) : NULL;
    if (!enumeration) {
        enumeration = enum_new(s, id.name, underlying, is_scoped, id.loc);
        if (scope->owner->kind != DECL_NAMESPACE)
            decl_number(s, &enumeration->decl, id.name);
        if (id.name)
            scope_bind(s, scope, id.name, &enumeration->decl);
    }
    specifiers->defines_type = at(s, TOKEN_LBRACE);
    if (specifiers->defines_type)
        parse_enum_body(s, enumeration, &attributes);
    return enumeration->type;
}
