/* Declarations in namespaces, classes and blocks. */
#include "front/parse/parser.h"

#include "front/sema/layout.h"

static Class *current_class(const Sema *s)
{
    const Scope *scope = scope_for_declarations(s);
    return scope->kind == SCOPE_CLASS ? (Class *)scope->owner : NULL;
}

bool at_initializer(const Sema *s)
{
    return at(s, TOKEN_ASSIGN) || at(s, TOKEN_LBRACE) || at(s, TOKEN_LPAREN);
}

Initializer parse_initializer(Sema *s)
{
    if (consume(s, TOKEN_ASSIGN))
        return (Initializer){INIT_COPY, expr_list(s, 1, parse_initializer_clause(s), NULL, NULL)};
    if (at(s, TOKEN_LBRACE))
        return (Initializer){INIT_BRACES, expr_list(s, 1, parse_braced(s), NULL, NULL)};
    if (at(s, TOKEN_LPAREN))
        return (Initializer){INIT_PARENTHESES, parse_arguments(s)};
    return (Initializer){INIT_DEFAULT, {0}};
}

Initializer parse_deferred_initializer(Sema *s)
{
    Initializer initializer = parse_initializer(s);
    if (!at(s, TOKEN_COMMA) && !at(s, TOKEN_RPAREN) && !at(s, TOKEN_SEMICOLON))
        expect(s, TOKEN_SEMICOLON);
    return initializer;
}

static Deferred skip_deferred_initializer(Sema *s)
{
    Deferred source = defer_here(s);
    if (at(s, TOKEN_ASSIGN))
        skip_initializer(s, false);
    else
        skip(s);
    return source;
}

void defer_initializer(Sema *s, Variable *variable)
{
    if (!at_initializer(s))
        return;
    variable->source = skip_deferred_initializer(s);
    variable->is_extern = false;
}

void parse_trailing_constraint(Sema *s, Declaration *declaration)
{
    if (!at(s, TOKEN_KW_REQUIRES) || !declaration->signature.scope)
        return;
    uint32_t start = s->context.position;
    skip(s);
    declaration->constraint = (Deferred){declaration->signature.scope, start};
    declaration->constraint_key = constraint_key(s, 0, start, s->context.position);
    /* Each class has a constrained friend of its own, [temp.friend]/9. */
    if (declaration->specifiers.is_friend && scope_for_declarations(s)->is_templated)
        declaration->constraint_key = hash_mix(declaration->constraint_key, POINTER_KEY(scope_for_declarations(s)));
}

void parse_function_tail(Sema *s, Declaration *declaration)
{
    parse_trailing_constraint(s, declaration);
    while (is_word(peek(s), "override") || is_word(peek(s), "final")) {
        *(is_word(advance(s), "final") ? &declaration->is_final : &declaration->is_override) = true;
        parse_attributes(s, &declaration->specifiers.attributes);
    }
    if (consume(s, TOKEN_ASSIGN)) {
        declaration->is_defaulted = consume(s, TOKEN_KW_DEFAULT);
        declaration->is_deleted = !declaration->is_defaulted && consume(s, TOKEN_KW_DELETE);
        declaration->is_pure = !declaration->is_defaulted && !declaration->is_deleted;
        if (declaration->is_pure && !consume(s, TOKEN_NUMBER))
            fail_expected(s, "'0', 'default' or 'delete'");
    } else if (at(s, TOKEN_LBRACE) || at(s, TOKEN_KW_TRY) ||
               (at(s, TOKEN_COLON) && declaration->id.kind == FUNCTION_CONSTRUCTOR)) {
        if (!declaration->signature.scope)
            fail_expected(s, "';'");
        declaration->body_position = s->context.position;
        skip_function_body(s);
    }
}

void note_function(Sema *s, Function *function, const Declaration *declaration)
{
    Parser *parser = s->parser;
    if (function->source->is_in_library && position_is_in_library(s, declaration->id.position + 1))
        return;
    *map_slot(s->arena, &parser->settled, declaration->id.position) = s;
    if (!declaration->body_position)
        return;
    if (!(function->targets & TARGET_HOST))
        *map_slot(s->arena, &parser->device_bodies, declaration->body_position) = function;
    else if (parser->kernel_templates.count && !s->context.scope->is_templated)
        PUSH(s, &parser->host_functions, function);
}

void add_friend_function(Sema *s, Class *class, const Id *id, Decl *friend)
{
    if (friend)
        PUSH(s, &class->friends, friend);
    else
        PUSH(s, &class->friend_names, id->name);
    settle_mention(s, id->position);
}

/* The plain function that a qualified declaration repeats, or NULL. */
static Decl *named_overload(const Declaration *declaration)
{
    for (uint32_t i = 0; i < declaration->id.found.count && !declaration->id.has_arguments; i++) {
        Decl *decl = declaration->id.found.items[i]->decl;
        if (decl->kind == DECL_FUNCTION && same_parameters(((Function *)decl)->type, declaration->type))
            return decl;
    }
    return NULL;
}

static void declare_parsed_function(Sema *s, Declaration *declaration, Class *class)
{
    const Id *id = &declaration->id;
    parse_function_tail(s, declaration);
    if (declaration->specifiers.is_friend) {
        if (!class)
            sema_fail(s, id->loc, "only a class has friends");
        if (id->is_qualified || id->has_arguments) {
            add_friend_function(s, class, id, named_overload(declaration));
            return;
        }
    }
    if (declaration->body_position && s->context.scope->kind == SCOPE_BLOCK)
        sema_fail(s, id->loc, "a function cannot be defined inside another");
    if (id->kind >= FUNCTION_CONSTRUCTOR && !current_class(s))
        sema_fail(s, id->loc, "a function needs a result type");
    Function *function = declare_function(s, declaration);
    if (declaration->specifiers.is_friend)
        add_friend_function(s, class, id, &function->decl);
    note_function(s, function, declaration);
    if (class && declaration->is_defaulted && id->op == OPERATOR_THREE_WAY && !id->is_qualified)
        PUSH(s, &s->parser->orderings, arena_copy(s->arena, declaration, sizeof *declaration));
}

/* [class.compare.default]/4: a defaulted `<=>` brings a defaulted `==`, unless the class declares one. */
void declare_implied_equality(Sema *s, Class *class, uint32_t earlier)
{
    const Name *name = operator_name(s, OPERATOR_EQUAL);
    bool is_declared = scope_find(class->scope, name) != NULL;
    for (uint32_t i = 0; i < class->friends.count; i++)
        is_declared |= class->friends.items[i]->name == name;
    while (s->parser->orderings.count > earlier) {
        Declaration *declaration = VEC_POP(&s->parser->orderings);
        if (is_declared)
            continue;
        declaration->id.name = name;
        declaration->id.op = OPERATOR_EQUAL;
        declaration->type = type_with_result(s, declaration->type, basic_type(s, TYPE_BOOL));
        for (uint32_t i = 0, count = declaration->signature.variables.count; i < count; i++) {
            Variable **parameters = declaration->signature.variables.items;
            parameters = i ? parameters : arena_copy(s->arena, parameters, count * sizeof *parameters);
            parameters[i] = arena_copy(s->arena, parameters[i], sizeof(Variable));
            declaration->signature.variables.items = parameters;
        }
        Function *function = declare_function(s, declaration);
        if (declaration->specifiers.is_friend)
            PUSH(s, &class->friends, &function->decl);
    }
}

static void parse_field(Sema *s, Class *class, Declaration *declaration)
{
    int64_t width = consume(s, TOKEN_COLON) ? constant_integer(s, parse_conditional(s)) : -1;
    parse_attributes(s, &declaration->specifiers.attributes);
    SourceLoc loc = declaration->id.loc;
    Field *field = class_add_field(s, class, declaration->id.name, declaration->type, loc);
    field->decl.access = declaration->access;
    field->decl.has_fixed_type = declaration_has_fixed_type(declaration);
    field->alignment = declaration->specifiers.attributes.alignment;
    field->alias_alignment = alignment_from_alias(declaration);
    field->is_packed = declaration->specifiers.attributes.is_packed;
    field->may_overlap = declaration->specifiers.attributes.has_no_unique_address;
    field->is_mutable = declaration->specifiers.is_mutable;
    if (declaration->specifiers.attributes.storage)
        sema_fail(s, loc, "a field cannot have a memory space of its own");
    if (width != -1 || !field->decl.name) {
        if (!type_is_integer(type_underlying(field->type)) || width < 0 ||
            (uint64_t)width > 8 * layout_size(field->type) || (!width && field->decl.name))
            sema_fail(s, loc, "a bit-field of type '%s' cannot have this width", TYPE_TEXT(s, field->type));
        field->is_bit_field = true;
        field->bit_width = (uint32_t)width;
    }
    if (field->decl.name)
        declare_unique(s, class->scope, &field->decl);
    if (at(s, TOKEN_ASSIGN) || at(s, TOKEN_LBRACE))
        field->default_source = skip_deferred_initializer(s);
}

static bool at_bindings(const Sema *s, const Specifiers *specifiers)
{
    bool is_reference = at(s, TOKEN_AMP) || at(s, TOKEN_AMP_AMP);
    return specifiers->type && specifiers->type->kind == TYPE_AUTO && ahead(s, is_reference) == TOKEN_LBRACKET;
}

static Variable *parse_bindings(Sema *s, const Specifiers *specifiers, NameTokens *names)
{
    Variable *whole = variable_hidden(s, parse_pointers(s, specifiers->type), current_loc(s));
    expect(s, TOKEN_LBRACKET);
    do {
        const Token *name = expect(s, TOKEN_IDENTIFIER);
        PUSH(s, names, name);
    } while (consume(s, TOKEN_COMMA));
    expect(s, TOKEN_RBRACKET);
    return whole;
}

Variable *parse_local_head(Sema *s, NameTokens *names)
{
    Specifiers specifiers = parse_typed_specifiers(s);
    if (at_bindings(s, &specifiers))
        return parse_bindings(s, &specifiers, names);
    Declaration declaration = parse_declarator(s, specifiers, DECLARATOR_NAMED);
    return declare_variable(s, &declaration, true);
}

void finish_local(Sema *s, Variable *variable, Initializer initializer, NameTokens names, StmtVec *out)
{
    Expr *first = initializer.arguments.count == 1 ? initializer.arguments.items[0] : NULL;
    if (names.count && first && first->type->kind == TYPE_ARRAY && !type_is_reference(variable->type)) {
        variable->type = type_qualified(s->types, first->type, variable->type->qualifiers);
        variable->initializer = clone_object(s, variable->type, first);
        variable->progress = PROGRESS_DONE;
    } else if (variable->decl.parent->kind == DECL_FUNCTION) {
        initialize_variable(s, variable, initializer);
    }
    if (variable->decl.parent->kind == DECL_FUNCTION)
        emit_variable(s, variable, out);
    if (names.count)
        declare_bindings(s, variable, names, out);
}

/* Returns the alignment that a typedef must carry, because its type does not. */
static uint32_t align_alias(Sema *s, const Declaration *declaration)
{
    Type *type = declaration->type;
    uint32_t alignment = declaration->specifiers.attributes.alignment;
    if (!alignment || type->is_dependent)
        return alignment_from_alias(declaration);
    require_complete(s, type, declaration->id.loc);
    if (alignment < layout_alignment(type))
        sema_refuse(s, declaration->id.loc, "a typedef that is less aligned than its type is");
    bool is_new_class = declaration->specifiers.defines_type && type->class &&
                        (!type->class->decl.name || type->class->decl.name == declaration->id.name);
    if (is_new_class && layout_size(type) % alignment == 0) {
        type->class->alignment = alignment;
        layout_class(s->unit, type->class);
    }
    return alignment > layout_alignment(type) ? alignment : 0;
}

static void declare_parsed_alias(Sema *s, const Declaration *declaration)
{
    Type *type = declaration->type;
    if (declaration->id.is_qualified || declaration->id.kind != FUNCTION_ORDINARY || type_has_placeholder(type))
        sema_fail(s, declaration->id.loc, "a typedef needs a plain name and a type");
    Alias *alias = declare_alias(s, &declaration->id, type, declaration->access, declaration->specifiers.defines_type,
                                 align_alias(s, declaration));
    if (alias)
        alias->decl.has_fixed_type = declaration_has_fixed_type(declaration) && !declaration->specifiers.defines_type;
}

/* A constant needs no captures, and through them a lambda could not read `i` in `constexpr int k = i`, where i is an
 * integral_constant. Returns false, without moving, if the constant is not a number. */
static bool parse_constant_local(Sema *s, Variable *variable, StmtVec *out)
{
    uint32_t start = s->context.position;
    sema_keep(s);
    s->context.is_unevaluated = true;
    Initializer initializer = parse_initializer(s);
    sema_leave_here(s);
    Type *type = variable->type;
    if (!type_is_arithmetic(type_underlying(
            type_has_placeholder(type) ? deduce_placeholder(s, type, initializer, variable->decl.loc) : type))) {
        s->context.position = start;
        return false;
    }
    finish_local(s, variable, initializer, (NameTokens){0}, out);
    variable->initializer = variable->folded ? variable->folded : variable->initializer;
    return true;
}

static void parse_local_initializer(Sema *s, Variable *variable, StmtVec *out)
{
    const Class *class = s->context.function ? decl_class(&s->context.function->decl) : NULL;
    if (variable->is_constexpr && class && class->closure && parse_constant_local(s, variable, out))
        return;
    unsigned outer = mentions_begin(s);
    Initializer initializer = parse_initializer(s);
    if (type_has_placeholder(variable->type))
        variable->decl.has_fixed_type = !(s->context.mentions & MENTIONS_DEPENDENT_TYPE);
    finish_local(s, variable, initializer, (NameTokens){0}, out);
    mentions_end(s, outer);
}

static void declare_parsed_variable(Sema *s, Declaration *declaration, StmtVec *out)
{
    settle_mention(s, declaration->id.position);
    Variable *variable = declare_variable(s, declaration, at_initializer(s));
    if (out)
        parse_local_initializer(s, variable, out);
    else
        defer_initializer(s, variable);
}

/* Returns whether it was a function with a body, which needs no semicolon. */
static bool parse_one_declarator(Sema *s, const Specifiers *specifiers, Access access, StmtVec *out)
{
    Scope *scope = s->context.scope;
    Class *class = current_class(s);
    Declaration declaration = {.specifiers = *specifiers, .type = specifiers->type, .id.loc = current_loc(s)};
    if (!class || !at(s, TOKEN_COLON) || !specifiers->type)
        declaration = parse_declarator(s, *specifiers, DECLARATOR_NAMED);
    declaration.access = access;
    if (is_outer_member(&declaration))
        sema_fail(s, declaration.id.loc, "a member of a template needs 'template <...>' before it");
    if (specifiers->is_typedef)
        declare_parsed_alias(s, &declaration);
    else if (declaration.type->kind == TYPE_FUNCTION)
        declare_parsed_function(s, &declaration, class);
    else if (declaration.id.kind != FUNCTION_ORDINARY)
        fail_expected(s, "'('");
    else if (class && !specifiers->is_static)
        parse_field(s, class, &declaration);
    else
        declare_parsed_variable(s, &declaration, out);
    s->context.scope = scope;
    return declaration.body_position != 0;
}

static void declare_anonymous(Sema *s, const Specifiers *specifiers, Access access, StmtVec *out)
{
    Class *class = current_class(s), *anonymous = specifiers->type->class;
    SourceLoc loc = anonymous->decl.loc;
    if (class) {
        Field *field = class_add_field(s, class, NULL, specifiers->type, loc);
        field->decl.access = access;
        field->alignment = specifiers->attributes.alignment;
        class_inject_members(s, anonymous, &field->decl, class->scope);
        return;
    }
    Declaration declaration = {.specifiers = *specifiers, .type = specifiers->type, .id.loc = loc};
    declaration.id.name = anonymous->fields.count ? anonymous->fields.items[0]->decl.name : NULL;
    Variable *variable = variable_new(s, &declaration);
    class_inject_members(s, anonymous, &variable->decl, s->context.scope);
    if (out)
        finish_local(s, variable, (Initializer){INIT_DEFAULT, {0}}, (NameTokens){0}, out);
}

static void parse_simple_declaration(Sema *s, Access access, StmtVec *out)
{
    Specifiers specifiers = parse_specifiers(s);
    if (consume(s, TOKEN_SEMICOLON)) {
        Class *class = specifiers.type ? specifiers.type->class : NULL;
        if (class && specifiers.is_friend && current_class(s))
            PUSH(s, &current_class(s)->friends, &class->decl);
        else if (class && specifiers.defines_type && !class->decl.name && !specifiers.is_typedef)
            declare_anonymous(s, &specifiers, access, out);
        return;
    }
    if (!specifiers.type && !at_name(s) && !at(s, TOKEN_TILDE) && !at(s, TOKEN_KW_OPERATOR))
        fail_expected(s, "a declaration");
    if (out && at_bindings(s, &specifiers)) {
        NameTokens names = {0};
        Variable *whole = parse_bindings(s, &specifiers, &names);
        finish_local(s, whole, parse_initializer(s), names, out);
    } else {
        do {
            if (parse_one_declarator(s, &specifiers, access, out))
                return;
        } while (consume(s, TOKEN_COMMA));
    }
    expect(s, TOKEN_SEMICOLON);
}

static Namespace *parse_namespace_name(Sema *s)
{
    Id id = parse_id(s, ID_TYPE);
    if (!id.decl)
        fail_undeclared(s, &id, "namespace");
    if (id.decl->kind == DECL_UNREADABLE)
        sema_fail_unusable(s, id.decl, id.loc);
    if (id.decl->kind != DECL_NAMESPACE)
        sema_fail(s, id.loc, "'%s' is not a namespace", id.name->text);
    return (Namespace *)id.decl;
}

static void parse_using(Sema *s, Access access)
{
    expect(s, TOKEN_KW_USING);
    if (consume(s, TOKEN_KW_NAMESPACE)) {
        scope_nominate(s, s->context.scope, parse_namespace_name(s)->scope);
    } else if (consume(s, TOKEN_KW_ENUM)) {
        SourceLoc loc = current_loc(s);
        declare_enumerators_here(s, parse_type_name(s), access, loc);
    } else if (at(s, TOKEN_IDENTIFIER) && kind_at(s, after_attributes(s, s->context.position + 1)) == TOKEN_ASSIGN) {
        Declaration declaration = {.id = parse_id(s, ID_DECLARATOR), .access = access};
        parse_attributes(s, &declaration.specifiers.attributes);
        expect(s, TOKEN_ASSIGN);
        Specifiers specifiers = parse_typed_specifiers(s);
        Declaration abstract = parse_declarator(s, specifiers, DECLARATOR_ABSTRACT);
        specifiers.attributes = declaration.specifiers.attributes;
        declaration.specifiers = specifiers;
        declaration.type = abstract.type;
        declaration.mentions = abstract.mentions;
        declare_parsed_alias(s, &declaration);
    } else {
        do {
            for (Element e = element_begin(s); element_next(s, &e);) {
                consume(s, TOKEN_KW_TYPENAME);
                Id id = parse_id(s, ID_USING);
                if (!id.name)
                    fail_expected(s, "a name");
                settle_mention(s, id.position);
                if (element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)))
                    declare_using(s, &id, access);
            }
        } while (consume(s, TOKEN_COMMA));
    }
    expect(s, TOKEN_SEMICOLON);
}

static void parse_static_assert(Sema *s)
{
    SourceLoc loc = advance(s)->loc;
    bool saved = open_bracket(s, TOKEN_LPAREN);
    bool holds = constant_condition(s, parse_unevaluated(s, parse_conditional));
    const char *message = consume(s, TOKEN_COMMA) ? parse_string_text(s) : NULL;
    close_bracket(s, TOKEN_RPAREN, saved);
    if (!holds) {
        Problem *problem =
            problem_new(s, loc, "static assertion failed%s%s", message ? ": " : "", message ? message : "");
        problem_raise_as(s, problem, PROBLEM_ASSERTION);
    }
    expect(s, TOKEN_SEMICOLON);
}

static void parse_braced_declarations(Sema *s)
{
    expect(s, TOKEN_LBRACE);
    enter_nested(s);
    parse_namespace_body(s);
    leave_nested(s);
    consume(s, TOKEN_RBRACE);
}

static void parse_namespace(Sema *s)
{
    Scope *outer = s->context.scope;
    bool is_inline = consume(s, TOKEN_KW_INLINE);
    SourceLoc loc = expect(s, TOKEN_KW_NAMESPACE)->loc;
    s->context.position = after_attributes(s, s->context.position);
    if (at(s, TOKEN_IDENTIFIER) && ahead(s, 1) == TOKEN_ASSIGN) {
        const Name *name = advance(s)->name;
        advance(s);
        Namespace *target = parse_namespace_name(s);
        scope_bind(s, outer, name, &target->decl);
        expect(s, TOKEN_SEMICOLON);
        return;
    }
    if (outer->kind != SCOPE_NAMESPACE)
        sema_fail(s, loc, "a namespace cannot be defined here");
    do {
        is_inline |= consume(s, TOKEN_KW_INLINE);
        const Name *name = at(s, TOKEN_IDENTIFIER) ? advance(s)->name : NULL;
        s->context.scope = declare_namespace(s, name, is_inline, loc)->scope;
        is_inline = false;
    } while (consume(s, TOKEN_SCOPE));
    s->context.position = after_attributes(s, s->context.position);
    parse_braced_declarations(s);
    s->context.scope = outer;
}

static void parse_linkage(Sema *s)
{
    bool was_extern_c = s->context.is_extern_c;
    s->context.is_extern_c = name_is(token_at(s, s->context.position + 1)->name, "\"C\"");
    if (ahead(s, 2) == TOKEN_LBRACE) {
        s->context.position += 2;
        parse_braced_declarations(s);
    } else if (ahead(s, 2) == TOKEN_KW_TEMPLATE) {
        s->context.position += 2;
        parse_template_declaration(s, ACCESS_PUBLIC);
    } else {
        parse_simple_declaration(s, ACCESS_PUBLIC, NULL);
    }
    s->context.is_extern_c = was_extern_c;
}

void parse_declaration(Sema *s, Access access, StmtVec *out)
{
    TokenKind kind = ahead(s, 0), next = ahead(s, 1);
    if (kind == TOKEN_SEMICOLON || kind == TOKEN_KW_EXTENSION || kind == TOKEN_PRAGMA_PACK ||
        kind == TOKEN_PRAGMA_UNROLL)
        skip(s);
    else if (kind == TOKEN_KW_USING)
        parse_using(s, access);
    else if (kind == TOKEN_KW_STATIC_ASSERT)
        parse_static_assert(s);
    else if (kind == TOKEN_KW_NAMESPACE || (kind == TOKEN_KW_INLINE && next == TOKEN_KW_NAMESPACE))
        parse_namespace(s);
    else if (kind == TOKEN_KW_TEMPLATE || (kind == TOKEN_KW_EXTERN && next == TOKEN_KW_TEMPLATE))
        parse_template_declaration(s, access);
    else if (kind == TOKEN_KW_EXTERN && next == TOKEN_STRING && s->context.scope->kind == SCOPE_NAMESPACE)
        parse_linkage(s);
    else if (!out && find_abbreviated_parameters(s))
        parse_abbreviated_template(s, access, find_abbreviated_parameters(s));
    else if (!parse_deduction_guide(s, (TemplateSource){0}))
        parse_simple_declaration(s, access, out);
}

static void parse_outer_declaration(Sema *s, void *data)
{
    (void)data;
    parse_declaration(s, ACCESS_PUBLIC, NULL);
}

void parse_namespace_body(Sema *s)
{
    while (!at(s, TOKEN_END) && !(at(s, TOKEN_RBRACE) && s->context.nesting)) {
        uint32_t start = s->parser->declaration_start = s->context.position;
        Problem *problem = sema_try(s, parse_outer_declaration, NULL);
        if (problem)
            set_aside(s, start, problem);
    }
}
