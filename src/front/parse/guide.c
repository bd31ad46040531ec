/* The constructors of a class template, read as the function templates from which its arguments are deduced;
 * and for an aggregate, its bases and fields. */
#include "front/parse/parser.h"
#include "front/pp/skim.h"

typedef struct {
    Template *template;
    TemplateParameters parameters;
    Type *class; /* with its parameters, or with the arguments that bind them */
    DeclVec patterns;
    ElementPatterns *elements; /* if they are wanted */
    bool is_at_constructor, is_at_field;
} PatternReader;

/* A constructor's parameters may name the other members of its class, from which nothing is deduced. */
static void declare_member(Sema *s, Type *class, const Token *name, bool is_type)
{
    Id id = {.name = name->name, .loc = name->loc, .qualifier_type = class};
    if (scope_find(s->context.scope, id.name))
        return;
    if (!class->is_dependent) {
        Found found =
            lookup_qualified(s, require_scope(s, class, id.loc), id.name, is_type ? LOOKUP_TYPES : LOOKUP_ANY);
        for (uint32_t i = 0; i < found.count; i++)
            scope_bind(s, s->context.scope, id.name, found.items[i]->decl);
    } else if (is_type) {
        declare_alias(s, &id, dependent_member_type(s, &id), ACCESS_PUBLIC, false, 0);
    } else {
        Dependent member = {.form = DEPENDENT_NAME, .type = class, .name = id.name};
        Expr *value = node_dependent(s, member, OPERATOR_NONE, (ExprVec){0}, id.loc);
        bind_parameter(s, &(TemplateParameter){.kind = ARG_VALUE, .name = id.name},
                       (TemplateArg){.kind = ARG_VALUE, .value = value});
    }
}

/* The names in a list of enumerators or declarators, found without reading their types. */
static void declare_member_values(Sema *s, Type *class)
{
    while (!at(s, TOKEN_SEMICOLON) && !at(s, TOKEN_KW_OPERATOR) && !ends_group(ahead(s, 0))) {
        TokenKind next = ahead(s, 1);
        uint32_t end = next == TOKEN_LESS ? after_angles(s, s->context.position + 1) : 0;
        if (!at(s, TOKEN_IDENTIFIER) || !(next == TOKEN_ASSIGN || next == TOKEN_COMMA || next == TOKEN_SEMICOLON ||
                                          token_bracket_change(peek(s) + 1))) {
            s->context.position = end ? end : step_over(s, s->context.position);
            continue;
        }
        declare_member(s, class, advance(s), false);
        if (next == TOKEN_LPAREN)
            return;
        skip_initializer(s, false);
    }
}

static void declare_nested_type(Sema *s, Type *class)
{
    bool is_unscoped = consume(s, TOKEN_KW_ENUM) && !is_class_key(ahead(s, 0));
    if (!is_unscoped)
        advance(s);
    const Token *name = at(s, TOKEN_IDENTIFIER) ? advance(s) : NULL;
    if (!at(s, TOKEN_LBRACE) && !at(s, TOKEN_COLON) && !at(s, TOKEN_SEMICOLON))
        return;
    if (name)
        declare_member(s, class, name, true);
    while (is_unscoped && !at(s, TOKEN_LBRACE) && !at(s, TOKEN_SEMICOLON) && !ends_group(ahead(s, 0)))
        skip(s);
    if (is_unscoped && consume(s, TOKEN_LBRACE))
        declare_member_values(s, class);
}

static bool skip_explicit(Sema *s)
{
    bool is_there = consume(s, TOKEN_KW_EXPLICIT);
    if (is_there && at(s, TOKEN_LPAREN))
        skip(s);
    return is_there;
}

/* Passes what may stand before a constructor's name, and returns whether one follows. */
static bool skip_to_constructor(Sema *s, const Template *template)
{
    while (at_attribute(s) || at(s, TOKEN_KW_REQUIRES) || skip_explicit(s) || consume(s, TOKEN_KW_CONSTEXPR) ||
           consume(s, TOKEN_KW_INLINE) || consume(s, TOKEN_KW_CONST))
        if (at(s, TOKEN_KW_REQUIRES))
            skip(s);
        else
            parse_attributes(s, &(Attributes){0});
    return peek(s)->name == template->decl.name && ahead(s, 1) == TOKEN_LPAREN;
}

static void parse_constructor_pattern(Sema *s, PatternReader *reader)
{
    Scope *scope = s->context.scope;
    TemplateSource source = {.parameters = reader->parameters};
    source.parameters.capacity = source.parameters.count;
    if (consume(s, TOKEN_KW_TEMPLATE))
        parse_template_head(s, &source);
    skip_to_constructor(s, reader->template);
    source.declaration = (Deferred){scope, s->context.position};
    Template *pattern = function_template_new(s, parse_bare_signature(s), source);
    pattern->primary = reader->template;
    PUSH(s, &reader->patterns, &pattern->decl);
    s->context.scope = scope;
}

static void read_base_patterns(Sema *s, ElementPatterns *elements)
{
    do {
        for (Element e = element_begin(s); element_next(s, &e);) {
            consume(s, TOKEN_KW_PUBLIC);
            Type *type = parse_type_name(s);
            if (!element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)))
                continue;
            if (e.is_expansion)
                type = type_intern(s->types, (Type){.kind = TYPE_EXPANSION, .target = type});
            PUSH(s, elements, ((ElementPattern){NULL, type}));
        }
    } while (consume(s, TOKEN_COMMA));
}

static void read_field_patterns(Sema *s, PatternReader *reader)
{
    if (at(s, TOKEN_KW_USING) || at(s, TOKEN_KW_STATIC_ASSERT) || at(s, TOKEN_SEMICOLON))
        return;
    reader->is_at_field = skim_declaration(peek(s)).kind != SKIMMED_FUNCTION;
    Specifiers specifiers = parse_typed_specifiers(s);
    while (!specifiers.is_static && !specifiers.is_friend) {
        Declaration field = parse_declarator(s, specifiers, DECLARATOR_EITHER);
        if (field.type->kind == TYPE_FUNCTION)
            return;
        if (field.id.name)
            PUSH(s, reader->elements, ((ElementPattern){field.id.name, field.type}));
        skip_initializer(s, false);
        if (!consume(s, TOKEN_COMMA))
            return;
    }
}

static void read_member_for_patterns(Sema *s, void *data)
{
    PatternReader *reader = data;
    uint32_t start = s->context.position;
    uint32_t after_head = at(s, TOKEN_KW_TEMPLATE) ? after_angles(s, start + 1) : 0;
    bool is_template = after_head != 0;
    s->context.position = is_template ? after_head : start;
    reader->is_at_constructor = skip_to_constructor(s, reader->template);
    bool is_alias = at(s, TOKEN_KW_TYPEDEF) || (at(s, TOKEN_KW_USING) && ahead(s, 2) != TOKEN_SCOPE &&
                                                ahead(s, 1) == TOKEN_IDENTIFIER && ahead(s, 2) != TOKEN_LESS);
    /* These are declared afresh, since they can be without the class. */
    bool is_copied = is_alias || (is_template && is_class_key(ahead(s, 0)));
    if (reader->is_at_constructor || is_copied)
        s->context.position = start;
    if (reader->is_at_constructor)
        parse_constructor_pattern(s, reader);
    else if (is_copied)
        parse_declaration(s, ACCESS_PUBLIC, NULL);
    else if (is_template && reader->class->is_dependent)
        return;
    else if (is_class_key(ahead(s, 0)) || at(s, TOKEN_KW_ENUM))
        declare_nested_type(s, reader->class);
    else if (at(s, TOKEN_KW_STATIC))
        declare_member_values(s, reader->class);
    else if (reader->elements)
        read_field_patterns(s, reader);
}

static DeclVec read_patterns(Sema *s, Template *template, TemplateArgs arguments, ElementPatterns *elements)
{
    PatternReader reader = {.template = template, .elements = elements};
    if (!template->is_defined || template->kind != TEMPLATE_CLASS)
        return reader.patterns;
    enter_template(s, &template->source, arguments, template->source.declaration.position);
    for (uint32_t i = arguments.count; i < template->source.parameters.count; i++)
        add_template_parameter(s, &reader.parameters, template->source.parameters.items[i]);
    reader.class = specialize_type(
        s, template, arguments.count ? flatten_arguments(s, arguments) : placeholder_arguments(s, template),
        template->decl.loc);
    scope_push(s, SCOPE_BLOCK);
    s->context.scope->guided = reader.class;
    s->context.position = class_head_end(s, s->context.position);
    if (elements && consume(s, TOKEN_COLON))
        read_base_patterns(s, elements);
    while (!at(s, TOKEN_LBRACE) && !ends_group(ahead(s, 0)))
        skip(s);
    for (advance(s); !ends_group(ahead(s, 0));) {
        uint32_t start = s->context.position;
        bool is_label = ahead(s, 1) == TOKEN_COLON;
        reader.is_at_constructor = reader.is_at_field = false;
        Problem *problem = is_label ? NULL : sema_try(s, read_member_for_patterns, &reader);
        if (problem && reader.is_at_field)
            problem_raise_as(s, problem, PROBLEM_UNSUPPORTED);
        if (problem && reader.is_at_constructor && !arguments.count)
            template->unreadable_constructor = unreadable_new(s, template->decl.name, problem, false);
        s->context.position = is_label ? start + 2 : after_declaration(s, start);
    }
    sema_leave(s);
    return reader.patterns;
}

DeclVec parse_constructor_patterns(Sema *s, Template *template, TemplateArgs arguments)
{
    return read_patterns(s, template, arguments, NULL);
}

ElementPatterns parse_element_patterns(Sema *s, Template *template)
{
    ElementPatterns elements = {0};
    read_patterns(s, template, (TemplateArgs){0}, &elements);
    return elements;
}
