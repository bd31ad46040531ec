/* Template declarations. A function or variable template's declarator is read now, with dependent types, for deduction
 * and mangling. Class templates, alias templates and all bodies are only marked, to be read for each instance. */
#include "front/parse/parser.h"

void add_template_parameter(Sema *s, TemplateParameters *parameters, TemplateParameter parameter)
{
    if (parameters->count == MAX_TEMPLATE_PARAMETERS)
        sema_fail(s, current_loc(s), "a template has at most %d parameters", MAX_TEMPLATE_PARAMETERS);
    TemplateArg value = parameter_placeholder(s, parameter.kind, parameters->count, parameter.is_pack, parameter.name);
    TemplateArg pack = {.kind = ARG_PACK, .pack = {&value, 1, 1}};
    bind_parameter(s, &parameter, parameter.is_pack ? pack : value);
    PUSH(s, parameters, parameter);
}

/* If its type expands a pack, `*types` gets the type of each value. */
static Declaration parse_value_parameter(Sema *s, const TypeVec **types)
{
    Declaration declaration = {0};
    TypeVec expanded = {0};
    Element e = element_begin(s);
    while (element_next(s, &e)) {
        s->context.greater_closes = true;
        declaration = parse_declarator(s, parse_typed_specifiers(s), DECLARATOR_EITHER);
        s->context.greater_closes = false;
        if (!type_is_reference(declaration.type))
            declaration.type = type_decayed(s->types, declaration.type);
        if (element_keep(s, &e, s->unexpanded.count != e.mark) && e.is_pack)
            PUSH(s, &expanded, declaration.type);
        if (e.is_pack && (e.is_expansion || !declaration.is_pack))
            sema_fail(s, declaration.id.loc,
                      "the type of a template parameter can expand only a pack of an enclosing template");
    }
    *types = e.is_pack ? arena_copy(s->arena, &expanded, sizeof expanded) : NULL;
    return declaration;
}

Type *parse_parameter_type(Sema *s)
{
    const TypeVec *types;
    return parse_value_parameter(s, &types).type;
}

static bool at_type_parameter(const Sema *s)
{
    TokenKind after = ahead(s, ahead(s, 1) == TOKEN_IDENTIFIER ? 2 : 1);
    return (at(s, TOKEN_KW_TYPENAME) || at(s, TOKEN_KW_CLASS)) &&
           (after == TOKEN_COMMA || after == TOKEN_GREATER || after == TOKEN_ASSIGN || after == TOKEN_ELLIPSIS);
}

/* `Concept<int> T`, whose constraint is added at once. */
static bool parse_type_constraint(Sema *s, TemplateSource *source)
{
    uint32_t start = s->context.position;
    if (!at_concept(s) || kind_at(s, after_concept(s, start)) == TOKEN_KW_AUTO)
        return false;
    add_constraint(s, source, (Constraint){start, source->parameters.count, true});
    s->context.position = after_concept(s, start);
    return true;
}

static TemplateParameter parse_template_parameter(Sema *s, TemplateSource *source)
{
    TemplateParameter parameter = {.kind = ARG_TYPE};
    if (at(s, TOKEN_KW_TEMPLATE) && after_angles(s, s->context.position + 1)) {
        TemplateSource *head = NEW(s, TemplateSource);
        advance(s);
        enter_nested(s);
        parse_template_head(s, head);
        scope_pop(s);
        leave_nested(s);
        parameter = (TemplateParameter){.kind = ARG_TEMPLATE, .head = head};
    }
    if (parse_type_constraint(s, source) || (at_type_parameter(s) && advance(s))) {
        parameter.is_pack = consume(s, TOKEN_ELLIPSIS);
        parameter.name = at(s, TOKEN_IDENTIFIER) ? advance(s)->name : NULL;
    } else {
        uint32_t position = s->context.position;
        const TypeVec *types;
        if (at_concept(s))
            sema_refuse(s, current_loc(s), "a constraint on the type of a template's value parameter is");
        Declaration declaration = parse_value_parameter(s, &types);
        parameter = (TemplateParameter){
            ARG_VALUE, declaration.id.name, declaration.is_pack, declaration.type, position, 0, types, NULL};
    }
    if (consume(s, TOKEN_ASSIGN)) {
        parameter.default_position = s->context.position;
        skip_initializer(s, true);
    }
    return parameter;
}

void parse_template_head(Sema *s, TemplateSource *source)
{
    expect(s, TOKEN_LESS);
    scope_push(s, SCOPE_TEMPLATE);
    if (!at(s, TOKEN_GREATER)) {
        do
            add_template_parameter(s, &source->parameters, parse_template_parameter(s, source));
        while (consume(s, TOKEN_COMMA));
    }
    expect(s, TOKEN_GREATER);
    if (at(s, TOKEN_KW_REQUIRES)) {
        add_constraint(s, source, (Constraint){.position = s->context.position});
        skip(s);
    }
}

static Template *template_new(Sema *s, TemplateKind kind, const Id *id, TemplateSource source, Access access)
{
    Template *template = NEW_DECL(s, Template, DECL_TEMPLATE, id->name, id->loc);
    template->decl.access = access;
    template->kind = kind;
    template->source = source;
    return template;
}

/* `using Name = type;` or `concept Name = constraint;` */
static void parse_named_tokens(Sema *s, TemplateSource source, Access access)
{
    TemplateKind kind = advance(s)->kind == TOKEN_KW_USING ? TEMPLATE_ALIAS : TEMPLATE_CONCEPT;
    const Token *name = expect(s, TOKEN_IDENTIFIER);
    s->context.position = after_attributes(s, s->context.position);
    expect(s, TOKEN_ASSIGN);
    source.declaration.position = s->context.position;
    Template *template = template_new(s, kind, &(Id){.name = name->name, .loc = name->loc}, source, access);
    while (!at(s, TOKEN_SEMICOLON) && !ends_group(ahead(s, 0)) && !at(s, TOKEN_KW_GLOBAL))
        skip(s);
    expect(s, TOKEN_SEMICOLON);
    declare_unique(s, scope_for_declarations(s), &template->decl);
}

/* The definition is read again for each instance of the outermost class template in its name. */
static void record_outer_member(Sema *s, TemplateSource source, const Id *id)
{
    const Type *owner = id->qualifier_type;
    while (owner->kind == TYPE_MEMBER_OF)
        owner = owner->owner;
    if (owner->kind != TYPE_TEMPLATE_ID || owner->template->kind != TEMPLATE_CLASS)
        sema_fail(s, id->loc, "'%s' is not a class template", TYPE_TEXT(s, owner));
    source.pattern = owner->arguments;
    source.member = id->name;
    PUSH(s, &owner->template->outer_members, source);
    s->context.position = after_declaration(s, source.declaration.position);
}

static Template *own_template(const Scope *scope, const Name *name, TemplateKind kind)
{
    const Binding *binding = scope_find(scope, name);
    while (binding && (binding->decl->kind != DECL_TEMPLATE || ((Template *)binding->decl)->kind != kind))
        binding = binding->same_name;
    return binding ? (Template *)binding->decl : NULL;
}

static void redeclare_template(Sema *s, Template *template, TemplateSource source, bool is_definition, SourceLoc loc)
{
    if (template->is_defined && is_definition && !position_is_in_library(s, template->source.declaration.position) &&
        !template->source.declaration.scope->is_templated)
        fail_redefinition(s, &template->decl, loc);
    if (source.parameters.count != template->source.parameters.count)
        sema_fail(s, loc, "'%s' was declared with %u template parameters", DECL_TEXT(s, template),
                  template->source.parameters.count);
    PUSH(s, &template->earlier, is_definition ? template->source : source);
    if (is_definition) {
        template->source = source;
        template->decl.loc = loc;
        template->is_defined = true;
    }
}

static void declare_partial(Sema *s, Template *primary, const Id *id, TemplateSource source, bool is_definition)
{
    source.pattern = match_arguments(s, primary, id->arguments, id->loc);
    source.name_position = id->position;
    if (!template_args_are_dependent(source.pattern) && !source.parameters.count)
        sema_fail(s, id->loc, "this specialisation uses none of its parameters");
    for (uint32_t i = 0; i < primary->partials.count; i++) {
        Template *earlier = primary->partials.items[i];
        if (!earlier->is_defined && same_pattern(&earlier->source, &source)) {
            redeclare_template(s, earlier, source, is_definition, id->loc);
            return;
        }
    }
    Template *partial = template_new(s, primary->kind, id, source, primary->decl.access);
    partial->primary = primary;
    partial->is_defined = is_definition;
    PUSH(s, &primary->partials, partial);
}

static Template *specialized_template(Sema *s, const Id *id)
{
    Decl *decl = id->decl;
    Template *primary = !decl ? NULL : decl->kind == DECL_TEMPLATE ? (Template *)decl : decl->template;
    if (!primary || primary->kind == TEMPLATE_FUNCTION || primary->kind == TEMPLATE_ALIAS)
        sema_fail(s, id->loc, "'%s' is not a class or variable template", id->name->text);
    return primary;
}

static Template *declare_template(Sema *s, TemplateKind kind, const Id *id, TemplateSource source, Access access,
                                  bool is_definition)
{
    if (id->has_arguments) {
        declare_partial(s, specialized_template(s, id), id, source, is_definition);
        return NULL;
    }
    Scope *scope = id->qualifier ? id->qualifier : scope_for_declarations(s);
    Template *template = own_template(scope, id->name, kind);
    if (template) {
        redeclare_template(s, template, source, is_definition, id->loc);
    } else if (id->is_qualified) {
        fail_undeclared(s, id, "template");
    } else {
        template = template_new(s, kind, id, source, access);
        template->is_defined = is_definition;
        declare_unique(s, scope, &template->decl);
    }
    return template;
}

static void befriend_class_template(Sema *s, const Id *id, TemplateSource source)
{
    Scope *scope = scope_for_declarations(s);
    if (scope->kind != SCOPE_CLASS)
        sema_fail(s, id->loc, "only a class has friends");
    Found found = id->is_qualified ? id->found : lookup_unqualified(s, id->name, LOOKUP_TYPES);
    Decl *friend = found.count ? found.items[0]->decl : NULL;
    if (!friend) {
        s->context.scope = source.declaration.scope = scope_namespace(scope);
        friend =
            &declare_template(s, TEMPLATE_CLASS, &(Id){.name = id->name, .loc = id->loc}, source, ACCESS_PUBLIC, false)
                 ->decl;
    }
    PUSH(s, &((Class *)scope->owner)->friends, friend->template ? &friend->template->decl : friend);
}

/* Returns false, without moving, if the class key only begins a function's or a variable's type. */
static bool parse_class_template(Sema *s, TemplateSource source, TemplateSource outermost, Access access)
{
    uint32_t start = s->context.position;
    bool is_friend = consume(s, TOKEN_KW_FRIEND);
    if (!is_class_key((TokenKind)advance(s)->kind)) {
        s->context.position = start;
        return false;
    }
    while (at_attribute(s))
        s->context.position = MAX(after_attributes(s, s->context.position), s->context.position + 1);
    Id id = parse_id(s, ID_DECLARATOR);
    bool is_definition = at(s, TOKEN_LBRACE) || at(s, TOKEN_COLON) || is_word(peek(s), "final");
    if (!id.name || (!is_definition && !at(s, TOKEN_SEMICOLON))) {
        s->context.position = start;
        return false;
    }
    if (id.is_qualified && !id.qualifier && !is_friend) {
        record_outer_member(s, outermost, &id);
        return true;
    }
    if (id.qualifier && !is_friend) {
        s->context.scope = source.declaration.scope;
        scope_reenter(s, id.qualifier);
        source.declaration.scope = s->context.scope;
    }
    if (is_friend)
        befriend_class_template(s, &id, source);
    else
        declare_template(s, TEMPLATE_CLASS, &id, source, access, is_definition);
    while (!at(s, TOKEN_SEMICOLON) && !ends_group(ahead(s, 0)) &&
           (peek(s)[-1].kind != TOKEN_RBRACE || at_attribute(s) || at(s, TOKEN_GREATER) || at(s, TOKEN_COMMA)))
        s->context.position = MAX(after_attributes(s, s->context.position), step_over(s, s->context.position));
    expect(s, TOKEN_SEMICOLON);
    return true;
}

static void parse_outer_enumeration(Sema *s, TemplateSource outermost)
{
    SourceLoc loc = expect(s, TOKEN_KW_ENUM)->loc;
    if (!consume(s, TOKEN_KW_CLASS) && !consume(s, TOKEN_KW_STRUCT))
        sema_refuse(s, loc, "defining an unscoped enumeration outside its class template is");
    Id id = parse_id(s, ID_DECLARATOR);
    if (!id.is_qualified || id.qualifier)
        sema_fail(s, loc, "an enumeration cannot be a template");
    record_outer_member(s, outermost, &id);
}

static bool at_deduction_guide(const Sema *s)
{
    uint32_t position = s->context.position;
    while (kind_at(s, position) == TOKEN_KW_EXPLICIT || kind_at(s, position) == TOKEN_KW_HOST ||
           kind_at(s, position) == TOKEN_KW_DEVICE)
        position++;
    return kind_at(s, position) == TOKEN_IDENTIFIER && kind_at(s, position + 1) == TOKEN_LPAREN &&
           kind_at(s, step_over(s, position + 1)) == TOKEN_ARROW && scope_for_declarations(s)->kind == SCOPE_NAMESPACE;
}

/* From the name of a constructor or a deduction guide. */
Function *parse_bare_signature(Sema *s)
{
    while (!at(s, TOKEN_IDENTIFIER) && !at(s, TOKEN_END))
        advance(s);
    Declaration declaration = {.id = {.name = peek(s)->name, .loc = current_loc(s), .position = s->context.position}};
    advance(s);
    Type shape = parse_function_suffix(s, &declaration);
    shape.target = shape.target ? shape.target : basic_type(s, TYPE_VOID);
    declaration.type = checked_function(s, shape, declaration.id.loc);
    parse_trailing_constraint(s, &declaration);
    return function_new(s, &declaration);
}

bool parse_deduction_guide(Sema *s, TemplateSource source)
{
    if (!at_deduction_guide(s))
        return false;
    Function *guide = parse_bare_signature(s);
    expect(s, TOKEN_SEMICOLON);
    Template *template = own_template(scope_for_declarations(s), guide->decl.name, TEMPLATE_CLASS);
    if (!template)
        sema_fail(s, guide->decl.loc, "'%s' is not a class template of this namespace", guide->decl.name->text);
    Decl *decl = source.parameters.count ? &function_template_new(s, guide, source)->decl : &guide->decl;
    PUSH(s, &template->guides, decl);
    return true;
}

/* A trailing clause that does not can be checked before the function's type is made, as g++ does (CWG 2369). */
static bool names_a_parameter(const Sema *s, Deferred clause)
{
    for (uint32_t i = clause.position; i < step_over(s, clause.position); i++)
        if (kind_at(s, i) == TOKEN_KW_THIS || scope_find(clause.scope, token_at(s, i)->name))
            return true;
    return false;
}

static void declare_templated_function(Sema *s, Declaration *declaration, TemplateSource source, const Scope *home)
{
    const Id *id = &declaration->id;
    parse_function_tail(s, declaration);
    if (!declaration->body_position)
        expect(s, TOKEN_SEMICOLON);
    bool is_friend = declaration->specifiers.is_friend && home->kind == SCOPE_CLASS;
    if (is_friend && id->is_qualified) {
        add_friend_function(s, (Class *)home->owner, id, NULL);
        return;
    }
    if (id->has_arguments)
        sema_fail(s, id->loc, "a function template cannot be partially specialised");
    if (declaration->constraint.scope && !names_a_parameter(s, declaration->constraint))
        add_constraint(s, &source, (Constraint){.position = declaration->constraint.position});
    if (is_friend && home->is_templated && source.constraints.count && declaration->body_position)
        source.constraint_key = hash_mix(source.constraint_key, POINTER_KEY(home));
    Template *template = declare_function_template(s, declaration, source);
    if (is_friend)
        add_friend_function(s, (Class *)home->owner, id, &template->decl);
    if (template->pattern->targets == TARGET_KERNEL)
        *map_slot(s->arena, &s->parser->kernel_templates, id->name->id) = template;
    bool is_free = home->kind == SCOPE_NAMESPACE && !decl_class(&template->decl) && id->kind == FUNCTION_ORDINARY;
    if (template->pattern->targets == TARGET_HOST && is_free && declaration->body_position &&
        s->parser->kernel_templates.count)
        PUSH(s, &s->parser->host_templates, template);
    note_function(s, template->pattern, declaration);
}

static void parse_templated(Sema *s, TemplateSource source, TemplateSource outermost, Access access)
{
    const Scope *home = scope_for_declarations(s);
    if (at(s, TOKEN_KW_USING) || at(s, TOKEN_KW_CONCEPT)) {
        parse_named_tokens(s, source, access);
        return;
    }
    if (at(s, TOKEN_KW_ENUM) && (ahead(s, 1) == TOKEN_KW_CLASS || ahead(s, 1) == TOKEN_KW_STRUCT ||
                                 kind_at(s, class_head_end(s, s->context.position)) == TOKEN_COLON)) {
        parse_outer_enumeration(s, outermost);
        return;
    }
    if (parse_class_template(s, source, outermost, access) || parse_deduction_guide(s, source))
        return;
    Declaration declaration = parse_declarator(s, parse_specifiers(s), DECLARATOR_NAMED);
    declaration.access = access;
    if (is_outer_member(&declaration) && declaration.specifiers.is_friend && home->kind == SCOPE_CLASS) {
        add_friend_function(s, (Class *)home->owner, &declaration.id, NULL);
        s->context.position = after_declaration(s, source.declaration.position);
    } else if (is_outer_member(&declaration)) {
        record_outer_member(s, outermost, &declaration.id);
    } else if (declaration.type->kind == TYPE_FUNCTION) {
        declare_templated_function(s, &declaration, source, home);
    } else {
        bool is_definition = at_initializer(s) || (home->kind != SCOPE_CLASS && !declaration.specifiers.is_extern);
        declare_template(s, TEMPLATE_VARIABLE, &declaration.id, source, access, is_definition);
        if (at_initializer(s))
            skip_initializer(s, false);
        expect(s, TOKEN_SEMICOLON);
    }
}

static Declaration parse_instance_name(Sema *s)
{
    Declaration declaration = parse_declarator(s, parse_specifiers(s), DECLARATOR_NAMED);
    Id *id = &declaration.id;
    if (!id->found.count && !id->is_qualified)
        id->found = lookup_unqualified(s, id->name, LOOKUP_ANY);
    if (!id->found.count)
        fail_undeclared(s, id, "template");
    return declaration;
}

static void parse_variable_specialization(Sema *s, Declaration *declaration)
{
    const Id *id = &declaration->id;
    Variable *variable;
    if (id->has_arguments) {
        Template *template = specialized_template(s, id);
        variable = variable_new(s, declaration);
        add_instance(s, template, match_arguments(s, template, id->arguments, id->loc), &variable->decl);
    } else {
        variable = declare_variable(s, declaration, at_initializer(s));
    }
    defer_initializer(s, variable);
    expect(s, TOKEN_SEMICOLON);
}

static bool at_class_declaration(const Sema *s)
{
    if (!is_class_key(ahead(s, 0)))
        return false;
    uint32_t end = class_head_end(s, s->context.position);
    return kind_at(s, end - 1) == TOKEN_GREATER || kind_at(s, end - 1) == TOKEN_IDENTIFIER;
}

static void parse_explicit_specialization(Sema *s, Access access)
{
    if (at(s, TOKEN_KW_TEMPLATE) || at_class_declaration(s)) {
        parse_declaration(s, access, NULL);
        return;
    }
    Declaration declaration = parse_instance_name(s);
    if (declaration.type->kind != TYPE_FUNCTION) {
        parse_variable_specialization(s, &declaration);
        return;
    }
    parse_function_tail(s, &declaration);
    if (!declaration.body_position)
        expect(s, TOKEN_SEMICOLON);
    note_function(s, declare_function_specialization(s, &declaration), &declaration);
}

Function *parse_instantiated_function(Sema *s, SourceLoc *loc)
{
    Declaration declaration = parse_instance_name(s);
    Function *function = declaration.type->kind == TYPE_FUNCTION ? find_declared_instance(s, &declaration) : NULL;
    expect(s, TOKEN_SEMICOLON);
    settle_mention(s, declaration.id.position);
    *loc = declaration.id.loc;
    return function;
}

/* Only kernels, and what other files may call, need instances that nothing here uses. */
static void parse_explicit_instantiation(Sema *s)
{
    if (s->context.scope->kind == SCOPE_CLASS)
        sema_fail(s, current_loc(s), "an explicit instantiation cannot stand in a class");
    bool is_extern = consume(s, TOKEN_KW_EXTERN);
    expect(s, TOKEN_KW_TEMPLATE);
    uint32_t end = after_declaration(s, s->context.position);
    bool is_wanted = s->is_relocatable && !at_class_declaration(s);
    for (uint32_t i = s->context.position; i < end; i = step_over(s, i))
        is_wanted |=
            kind_at(s, i) == TOKEN_KW_GLOBAL ||
            (kind_at(s, i) == TOKEN_IDENTIFIER && map_get(&s->parser->kernel_templates, token_at(s, i)->name->id));
    if (!is_extern && !at_class_declaration(s))
        PUSH(s, &s->parser->instantiations, ((Deferred){s->context.scope, s->context.position}));
    if (is_wanted) {
        SourceLoc loc;
        Function *function = parse_instantiated_function(s, &loc);
        if (function && is_extern)
            function->source->is_instantiated_elsewhere = true;
        else if (function && function->targets != TARGET_HOST)
            add_root_function(s, function, loc);
    }
    s->context.position = end;
}

void parse_template_declaration(Sema *s, Access access)
{
    Scope *outer = s->context.scope;
    if (outer->kind == SCOPE_BLOCK && !outer->guided)
        sema_fail(s, current_loc(s), "a template cannot be declared inside a function");
    enter_nested(s);
    if (at(s, TOKEN_KW_EXTERN) || ahead(s, 1) != TOKEN_LESS) {
        parse_explicit_instantiation(s);
    } else if (ahead(s, 2) == TOKEN_GREATER) {
        s->context.position += 3;
        parse_explicit_specialization(s, access);
    } else {
        TemplateSource outermost = {0}, source;
        do {
            source = (TemplateSource){.declaration.scope = s->context.scope};
            advance(s);
            parse_template_head(s, &source);
            source.declaration.position = s->context.position;
            outermost = outermost.declaration.scope ? outermost : source;
        } while (at(s, TOKEN_KW_TEMPLATE));
        if (find_abbreviated_parameters(s))
            invent_parameters(s, &source, find_abbreviated_parameters(s));
        parse_templated(s, source, outermost, access);
    }
    leave_nested(s);
    s->context.scope = outer;
}

void parse_abbreviated_template(Sema *s, Access access, uint32_t position)
{
    TemplateSource source = {.declaration = defer_here(s)};
    invent_parameters(s, &source, position);
    parse_templated(s, source, source, access);
    s->context.scope = source.declaration.scope;
}

Decl *parse_instance(Sema *s, Template *template)
{
    Class *class = decl_class(&template->decl);
    if (class && class->closure)
        return &parse_lambda_declarator(s, class)->decl;
    if (at_deduction_guide(s) || (template->kind == TEMPLATE_FUNCTION && template->primary))
        return &parse_bare_signature(s)->decl;
    Declaration declaration = parse_declarator(s, parse_specifiers(s), DECLARATOR_NAMED);
    if ((declaration.type->kind == TYPE_FUNCTION) != (template->kind == TEMPLATE_FUNCTION))
        sema_fail(s, declaration.id.loc, "'%s' cannot have type '%s'", DECL_TEXT(s, template),
                  TYPE_TEXT(s, declaration.type));
    if (template->kind == TEMPLATE_FUNCTION) {
        parse_function_tail(s, &declaration);
        return &function_new(s, &declaration)->decl;
    }
    Variable *variable = variable_new(s, &declaration);
    defer_initializer(s, variable);
    return &variable->decl;
}
