/* Which instances of kernel templates host code uses.
 *
 * Every mention of a kernel template's name must be accounted for. In a host function, the local declarations are read
 * as far as they can be, and a name that might be declared by one that cannot is made unusable; so a mention either
 * resolves as the host compiler would resolve it, or is left as unresolved.
 *
 * A host function template that holds a mention is a launcher. Its own mentions must then all be accounted for in the
 * same way, and those inside it must resolve in each of its instances.
 *
 * This is only the shortcut for kernels that are compiled alone. In a whole program the host compiler decides. */
#include "front/parse/parser.h"

#include "front/pp/skim.h"
#include "front/sema/overload.h"

typedef struct {
    IndexVec mentions;
    uint32_t next; /* the first that is not behind the position */
    Problem *unknown;
    FunctionVec instances; /* of launchers */
    Map known_instances, failed;
} Scan;

static bool names_kernel_template(const Sema *s, uint32_t position)
{
    const Token *token = &s->tokens[position];
    return token->kind == TOKEN_IDENTIFIER && map_get(&s->parser->kernel_templates, token->name->id);
}

static bool names_launcher(const Sema *s, uint32_t position)
{
    const Token *token = &s->tokens[position];
    return token->kind == TOKEN_IDENTIFIER && map_get(&s->parser->launchers, token->name->id);
}

void settle_mention(Sema *s, uint32_t position)
{
    if (s->parser->kernel_templates.count && (names_kernel_template(s, position) || names_launcher(s, position)))
        *map_slot(s->arena, &s->parser->settled, position) = s;
}

static bool may_be_use(const Sema *s, uint32_t position)
{
    TokenKind before = kind_at(s, position - 1), after = kind_at(s, position + 1);
    if (!names_kernel_template(s, position) && !names_launcher(s, position))
        return false;
    if (before == TOKEN_DOT || before == TOKEN_ARROW || before == TOKEN_KW_NAMESPACE ||
        map_get(&s->parser->settled, position))
        return false;
    return after == TOKEN_LESS || (after == TOKEN_LPAREN && names_launcher(s, position)) ||
           skim_is_launch(token_at(s, position + 1)) ||
           ((after == TOKEN_COMMA || after == TOKEN_RPAREN || after == TOKEN_SEMICOLON || after == TOKEN_RBRACE ||
             after == TOKEN_COLON) &&
            before != TOKEN_IDENTIFIER && before != TOKEN_STAR && !is_simple_type_keyword(before));
}

static void find_launchers(Sema *s)
{
    Parser *parser = s->parser;
    for (uint32_t known = UINT32_MAX; known != parser->launchers.count;) {
        known = parser->launchers.count;
        for (uint32_t t = 0; t < parser->host_templates.count; t++) {
            Template *template = parser->host_templates.items[t];
            uint32_t start = template->pattern->source->body_position;
            for (uint32_t i = start; i < step_over(s, start); i++)
                if (may_be_use(s, i))
                    *map_slot(s->arena, &parser->launchers, template->decl.name->id) = template;
        }
    }
}

static IndexVec find_mentions(Sema *s, uint32_t end)
{
    IndexVec mentions = {0};
    for (uint32_t i = 1; i < end; i++) {
        if (s->tokens[i].flags & TOKEN_IN_LIBRARY)
            continue;
        if (s->tokens[i].kind == TOKEN_LBRACE && map_get(&s->parser->device_bodies, i))
            i = step_over(s, i) - 1;
        else if (may_be_use(s, i))
            PUSH(s, &mentions, i);
    }
    return mentions;
}

static bool has_mention_before(const Sema *s, Scan *scan, uint32_t end)
{
    while (scan->next < scan->mentions.count && scan->mentions.items[scan->next] < s->context.position)
        scan->next++;
    return scan->next < scan->mentions.count && scan->mentions.items[scan->next] < end;
}

typedef struct {
    Id id;
    Function *kernel;
} Launch;

static void resolve_by_arguments(Sema *s, void *data)
{
    Launch *launch = data;
    bool is_call = at(s, TOKEN_LPAREN);
    const Token *arguments = is_call ? peek(s) : skim_launch_arguments(peek(s));
    if (!arguments)
        fail_expected(s, "a launch");
    s->context.position = (uint32_t)(arguments - s->tokens);
    Call call = {.loc = launch->id.loc, .id = &launch->id};
    s->context.is_unevaluated = true;
    call.arguments = parse_arguments(s);
    call_add(s, &call, launch->id.found);
    if (is_call && !launch->id.is_qualified)
        lookup_by_arguments(s, launch->id.name, call.arguments, &call.found);
    launch->kernel = call_require(s, &call, launch->id.name->text).function;
}

static bool gives_every_argument(const Id *id)
{
    const Template *template = (Template *)id->decl;
    return id->found.count == 1 && id->decl->kind == DECL_TEMPLATE &&
           template->source.parameters.count == id->arguments.count && !VEC_LAST(&template->source.parameters).is_pack;
}

/* Only the host compiler knows the names of the types that a host function defines. */
static bool has_local_type(TemplateArgs arguments)
{
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Type *type = arguments.items[i].type;
        while (type && type->target)
            type = type->target;
        const Decl *decl = !type ? NULL : type->class ? &type->class->decl : (Decl *)type->enumeration;
        if (has_local_type(arguments.items[i].pack) || (decl && has_local_type(decl->arguments)))
            return true;
        for (; decl; decl = decl->parent)
            if (decl->kind == DECL_FUNCTION)
                return true;
    }
    return false;
}

static void add_launcher_instance(Sema *s, Scan *scan, Function *instance)
{
    enum { MOST_INSTANCES = 4096 };
    if (map_get(&scan->known_instances, POINTER_KEY(instance)))
        return;
    if (scan->instances.count == MOST_INSTANCES)
        problem_raise(s, scan->unknown);
    attach_template_body(s, instance, instance->decl.loc);
    *map_slot(s->arena, &scan->known_instances, POINTER_KEY(instance)) = instance;
    if (instance->source->body_position)
        PUSH(s, &scan->instances, instance);
}

/* One in a pack expansion stands for many, and is left to the host compiler. */
static void resolve_mention(Sema *s, void *data)
{
    Scan *scan = data;
    uint32_t position = scan->mentions.items[scan->next], start = position;
    while (kind_at(s, start - 1) == TOKEN_SCOPE)
        start -= kind_at(s, start - 2) == TOKEN_IDENTIFIER ? 2 : 1;
    s->context.position = start;
    uint32_t pack_count = s->unexpanded.count;
    Launch launch = {parse_id(s, ID_EXPRESSION), NULL};
    const Id *id = &launch.id;
    if (!id->decl || id->decl->kind == DECL_UNREADABLE || s->unexpanded.count > pack_count)
        return;
    bool is_launch = at(s, TOKEN_LPAREN) || skim_is_launch(peek(s));
    if (decl_is_function(id->decl)) {
        if (is_launch && !gives_every_argument(id))
            resolve_by_arguments(s, &launch);
        else if (id->has_arguments)
            launch.kernel = select_overload(s, &(Overloads){.id = *id}, NULL);
        if (!launch.kernel || s->unexpanded.count > pack_count || has_local_type(launch.kernel->decl.arguments))
            return;
    }
    Function *function = launch.kernel;
    bool is_new = function && function->decl.template && function->decl.template->is_defined &&
                  !function->source->is_instantiated_elsewhere && !function->source->is_specialization;
    if (is_new && function->targets == TARGET_KERNEL)
        add_root_function(s, function, id->loc);
    else if (is_new && function->targets == TARGET_HOST)
        add_launcher_instance(s, scan, function);
    settle_mention(s, position);
}

static bool hides_constant_if(const Sema *s, uint32_t end)
{
    for (uint32_t i = s->context.position; i < end; i++)
        if (kind_at(s, i) == TOKEN_KW_IF && kind_at(s, i + 1) == TOKEN_KW_CONSTEXPR)
            return true;
    return false;
}

/* Makes unusable whatever the tokens up to `end` might declare, at any depth, and resolves the mentions among them. */
static void scan_tokens(Sema *s, Scan *scan, uint32_t end)
{
    sema_keep(s);
    if (has_mention_before(s, scan, end) && !hides_constant_if(s, end)) {
        scope_push(s, SCOPE_BLOCK);
        uint32_t last = scan->next;
        while (last + 1 < scan->mentions.count && scan->mentions.items[last + 1] < end)
            last++;
        for (uint32_t i = s->context.position; i < scan->mentions.items[last]; i++) {
            bool is_lambda = kind_at(s, i) == TOKEN_LPAREN && kind_at(s, i - 1) == TOKEN_RBRACKET;
            if (kind_at(s, i) == TOKEN_LBRACE || is_lambda ||
                (kind_at(s, i) == TOKEN_LPAREN && kind_at(s, i - 1) == TOKEN_KW_FOR))
                set_aside_locals(s, i + 1, step_over(s, i) - 1, scan->unknown);
        }
        for (; scan->next <= last; scan->next++) {
            sema_keep(s);
            uint32_t pack_count = s->unexpanded.count;
            sema_try(s, resolve_mention, scan);
            s->unexpanded.count = pack_count;
            sema_leave(s);
        }
    }
    sema_leave(s);
    s->context.position = end;
}

static void read_declaration(Sema *s, void *data)
{
    StmtVec unused = {0};
    (void)data;
    if (starts_declaration(s))
        parse_declaration(s, ACCESS_PUBLIC, &unused);
}

static bool has_lambda(const Sema *s, uint32_t end)
{
    for (uint32_t i = s->context.position; i < end; i++)
        if (kind_at(s, i) == TOKEN_LBRACKET && (kind_at(s, i - 1) == TOKEN_ASSIGN ||
                                                kind_at(s, i - 1) == TOKEN_LPAREN || kind_at(s, i - 1) == TOKEN_COMMA))
            return true;
    return false;
}

static void scan_simple(Sema *s, Scan *scan, uint32_t end)
{
    uint32_t start = s->context.position;
    bool is_read = !has_mention_before(s, scan, end) && !has_lambda(s, end) && !sema_try(s, read_declaration, NULL);
    bool was_declaration = s->context.position != start;
    s->context.position = start;
    scan_tokens(s, scan, end);
    bool is_unknown_type = !was_declaration && kind_at(s, start) == TOKEN_IDENTIFIER;
    if (!is_read || is_unknown_type)
        set_aside_locals(s, start, end, scan->unknown);
}

static void scan_statement(Sema *s, Scan *scan);

static void scan_head(Sema *s, Scan *scan)
{
    uint32_t end = step_over(s, s->context.position) - 1;
    for (advance(s); s->context.position < end;)
        scan_simple(s, scan, MAX(MIN(after_statement(s, s->context.position), end), s->context.position + 1));
    s->context.position = end + 1;
}

static void read_constant_condition(Sema *s, void *holds)
{
    expect(s, TOKEN_LPAREN);
    *(bool *)holds = constant_condition(s, parse_unevaluated(s, parse_expression));
    expect(s, TOKEN_RPAREN);
}

static void scan_branch(Sema *s, Scan *scan, bool is_taken)
{
    uint32_t end = after_statement(s, s->context.position);
    while (is_taken && has_mention_before(s, scan, end))
        scan_statement(s, scan);
    for (; !is_taken && has_mention_before(s, scan, end); scan->next++)
        settle_mention(s, scan->mentions.items[scan->next]);
    s->context.position = end;
}

/* In a template, what `if constexpr` discards is not instantiated. */
static void scan_constant_if(Sema *s, Scan *scan, uint32_t end)
{
    bool holds = false;
    s->context.position += 2;
    if (!sema_try(s, read_constant_condition, &holds)) {
        scan_branch(s, scan, holds);
        if (consume(s, TOKEN_KW_ELSE))
            scan_branch(s, scan, !holds);
    }
    s->context.position = end;
}

static bool at_constant_if(const Sema *s)
{
    return at(s, TOKEN_KW_IF) && ahead(s, 1) == TOKEN_KW_CONSTEXPR && s->context.scope->is_templated;
}

static void scan_compound(Sema *s, Scan *scan, uint32_t end)
{
    scope_push(s, SCOPE_BLOCK);
    enter_nested(s);
    bool is_block = consume(s, TOKEN_LBRACE);
    while (has_mention_before(s, scan, end)) {
        TokenKind kind = ahead(s, 0);
        if (at_constant_if(s)) {
            scan_constant_if(s, scan, after_statement(s, s->context.position));
        } else if (!is_block &&
                   (is_statement_keyword(kind) || kind == TOKEN_KW_ELSE || kind == TOKEN_KW_CATCH ||
                    kind == TOKEN_KW_CONSTEXPR) &&
                   kind != TOKEN_KW_RETURN) {
            advance(s);
            if (kind != TOKEN_KW_ELSE && kind != TOKEN_KW_DO && at(s, TOKEN_LPAREN))
                scan_head(s, scan);
        } else {
            scan_statement(s, scan);
        }
    }
    leave_nested(s);
    scope_pop(s);
    s->context.position = end;
}

static void scan_statement(Sema *s, Scan *scan)
{
    uint32_t start = s->context.position;
    TokenKind kind = ahead(s, 0);
    if (kind == TOKEN_KW_CASE || kind == TOKEN_KW_DEFAULT || (kind == TOKEN_IDENTIFIER && ahead(s, 1) == TOKEN_COLON)) {
        while (!ends_group(ahead(s, 0)) && advance(s)->kind != TOKEN_COLON)
            continue;
        return;
    }
    uint32_t end = kind == TOKEN_PRAGMA_UNROLL ? step_over(s, start) : MAX(after_statement(s, start), start + 1);
    if (kind == TOKEN_KW_RETURN || kind == TOKEN_PRAGMA_UNROLL)
        scan_tokens(s, scan, end);
    else if (kind == TOKEN_LBRACE || is_statement_keyword(kind))
        scan_compound(s, scan, end);
    else
        scan_simple(s, scan, end);
}

typedef struct {
    Scan *scan;
    Function *function;
} HostBody;

static void scan_function(Sema *s, void *data)
{
    const HostBody *body = data;
    Function *function = body->function;
    const FunctionSource *source = function->source;
    sema_enter(s, (Deferred){source->signature.scope, source->body_position});
    s->context.scope = scope_new(s, SCOPE_BLOCK, &function->decl);
    s->context.function = function;
    s->context.is_host_code = true;
    if (function->has_this)
        s->context.this_type =
            type_qualified(s->types, decl_class(&function->decl)->type, function->type->this_qualifiers);
    for (uint32_t i = 0; i < source->signature.variables.count; i++)
        source->signature.variables.items[i]->decl.parent = &function->decl;
    body->scan->next = 0;
    if (at(s, TOKEN_LBRACE))
        scan_statement(s, body->scan);
    sema_leave(s);
}

static void read_instantiated_launcher(Sema *s, void *scan)
{
    SourceLoc loc;
    Function *function = parse_instantiated_function(s, &loc);
    if (function && function->targets == TARGET_HOST && !function->source->is_specialization)
        add_launcher_instance(s, scan, function);
}

/* An instantiation that cannot be followed counts as a use that only the host compiler understands. */
static void scan_instantiation(Sema *s, Scan *scan, Deferred where)
{
    sema_enter(s, where);
    uint32_t end = after_declaration(s, where.position);
    scan->next = 0;
    if (has_mention_before(s, scan, end) && sema_try(s, read_instantiated_launcher, scan))
        *map_slot(s->arena, &s->parser->settled, scan->mentions.items[scan->next]) = NULL;
    sema_leave(s);
}

/* Sets whether the mentions in a launcher's body are settled. Any that was not before has failed, if `is_after`. */
static void reset_body(Sema *s, Scan *scan, uint32_t start, bool is_after)
{
    for (uint32_t i = 0; i < scan->mentions.count; i++) {
        uint32_t position = scan->mentions.items[i];
        if (position < start || position >= step_over(s, start))
            continue;
        void **settled = map_slot(s->arena, &s->parser->settled, position);
        if (is_after && !*settled)
            *map_slot(s->arena, &scan->failed, position) = s;
        *settled = is_after ? s : NULL;
    }
}

static bool is_in_launcher(const Sema *s, uint32_t position)
{
    for (uint32_t t = 0; t < s->parser->host_templates.count; t++) {
        uint32_t start = s->parser->host_templates.items[t]->pattern->source->body_position;
        if (position > start && position < step_over(s, start))
            return true;
    }
    return false;
}

static bool is_unresolved(const Sema *s, const Scan *scan, uint32_t position)
{
    return is_in_launcher(s, position) ? map_get(&scan->failed, position) != NULL
                                       : !map_get(&s->parser->settled, position);
}

static void list_unresolved(Sema *s, const Scan *scan)
{
    bool has_unknown_instances = false;
    for (uint32_t i = 0; i < scan->mentions.count; i++)
        has_unknown_instances |=
            names_launcher(s, scan->mentions.items[i]) && is_unresolved(s, scan, scan->mentions.items[i]);
    for (uint32_t i = 0; i < scan->mentions.count; i++) {
        uint32_t position = scan->mentions.items[i];
        Template *template = map_get(&s->parser->kernel_templates, s->tokens[position].name->id);
        if (template && template->is_defined &&
            (is_unresolved(s, scan, position) || (has_unknown_instances && is_in_launcher(s, position))))
            PUSH(s, &s->unit->unresolved, ((UnresolvedUse){template, s->tokens[position].loc}));
    }
}

/* Where a token is written, or where the macro is used that gives it. */
static SourceLoc written_at(const Sema *s, uint32_t position)
{
    SourceLoc loc = s->tokens[position].loc;
    for (const SourceExpansion *expansion; (expansion = sources_expansion(s->unit->diags->sources, loc));)
        loc = expansion->use;
    return loc;
}

/* The host compiler may see the body of a device function if it gives a constant or decides a type. */
static IndexVec find_hidden_bodies(Sema *s, uint32_t end)
{
    IndexVec bounds = {0};
    for (uint32_t i = 1; i < end; i++) {
        const Function *function = s->tokens[i].kind == TOKEN_LBRACE ? map_get(&s->parser->device_bodies, i) : NULL;
        if (!function || function->is_constexpr || type_has_placeholder(function->declared_result))
            continue;
        PUSH(s, &bounds, written_at(s, i));
        i = step_over(s, i) - 1;
        PUSH(s, &bounds, written_at(s, i));
    }
    return bounds;
}

static bool is_within(IndexVec bounds, SourceLoc loc)
{
    for (uint32_t i = 0; i < bounds.count; i += 2)
        if (bounds.items[i] < loc && loc < bounds.items[i + 1])
            return true;
    return false;
}

/* We read host code with __CUDA_ARCH__ defined, so wherever that is tested the host compiler may read other code. */
static bool host_may_read_otherwise(Sema *s, uint32_t end)
{
    const Sources *sources = s->unit->diags->sources;
    IndexVec hidden = {0};
    for (uint32_t i = 0; i < sources->files.count; i++) {
        const SourceFile *file = sources->files.items[i];
        for (const char *c = file->text; !file->is_library && *file->path != '<' && (c = strstr(c, "__CUDA_ARCH__"));
             c++) {
            hidden = hidden.count ? hidden : find_hidden_bodies(s, end);
            if (!is_within(hidden, file->start + (SourceLoc)(c - file->text)))
                return true;
        }
    }
    return false;
}

static bool has_launch_text(const Sources *sources)
{
    for (uint32_t i = 0; i < sources->files.count; i++)
        if (!sources->files.items[i]->is_library && strstr(sources->files.items[i]->text, "<<<"))
            return true;
    return false;
}

void resolve_launches(Sema *s)
{
    Parser *parser = s->parser;
    if (!parser->kernel_templates.count)
        return;
    find_launchers(s);
    Scan scan = {.mentions = find_mentions(s, s->context.position)};
    s->unit->has_guessed_instances = (scan.mentions.count || has_launch_text(s->unit->diags->sources)) &&
                                     host_may_read_otherwise(s, s->context.position);
    scan.unknown = problem_new(s, current_loc(s), "this is known only to the host compiler");
    for (uint32_t i = 0; i < parser->host_functions.count && scan.mentions.count; i++)
        sema_try(s, scan_function, &(HostBody){&scan, parser->host_functions.items[i]});
    for (uint32_t i = 0; i < parser->instantiations.count; i++)
        scan_instantiation(s, &scan, parser->instantiations.items[i]);
    for (uint32_t i = 0; i < scan.instances.count; i++) {
        Function *instance = scan.instances.items[i];
        reset_body(s, &scan, instance->source->body_position, false);
        sema_try(s, scan_function, &(HostBody){&scan, instance});
        reset_body(s, &scan, instance->source->body_position, true);
    }
    list_unresolved(s, &scan);
}
