/* A walk over statements, which declares names where a declaration's shape is seen and looks up all others. */
#include "front/pp/locals.h"

/* What nests deeper is taken to declare nothing. */
enum { DEEPEST_NESTING = 1024 };

typedef struct {
    Arena *arena;
    Locals found;
    const LocalBlock *block;
    VEC(Local *) visible;
    Map by_name;             /* the newest of those */
    SkimmedLambda *extended; /* the one that is being walked, or NULL */
    Map implied;             /* by Local, the last lambda that captured it */
    uint32_t depth;
} Walker;

/* Where a declaration may stand, which decides how much of one must be seen to believe it. */
typedef enum { IN_STATEMENT, IN_CONDITION, IN_PARAMETERS } Place;

static void walk_expression(Walker *w, const Token *token, const Token *end);
static const Token *walk_statement(Walker *w, const Token *token, const Token *end);

/* Names. */

const Local *locals_meaning(const Locals *locals, const Token *token)
{
    return map_get(&locals->meanings, POINTER_KEY(token));
}

typedef struct {
    const LocalBlock *block;
    uint32_t visible_count;
} BlockMark;

static BlockMark open_block(Walker *w, SkimmedLambda *lambda)
{
    BlockMark mark = {w->block, w->visible.count};
    LocalBlock block = {w->block, lambda || !w->block ? lambda : w->block->lambda};
    w->block = arena_copy(w->arena, &block, sizeof block);
    return mark;
}

static void close_block(Walker *w, BlockMark mark)
{
    while (w->visible.count > mark.visible_count) {
        Local *local = VEC_POP(&w->visible);
        *map_slot(w->arena, &w->by_name, local->name->name->id) = local->hidden;
    }
    w->block = mark.block;
}

static LocalDeclaration *declaration_new(Walker *w, const Token *start, const Token *end)
{
    LocalDeclaration declaration = {start, end, .block = w->block};
    return arena_copy(w->arena, &declaration, sizeof declaration);
}

static Local *declare(Walker *w, const Token *name, LocalKind kind, const LocalDeclaration *declaration)
{
    Local *local = ARENA_NEW(w->arena, Local);
    void **slot = map_slot(w->arena, &w->by_name, name->name->id);
    *local = (Local){name, kind, .declaration = declaration, .hidden = *slot};
    *slot = local;
    VEC_PUSH(w->arena, &w->visible, local);
    return local;
}

static bool is_variable(const Walker *w, const Token *token)
{
    const Local *local = token->kind == TOKEN_IDENTIFIER ? map_get(&w->by_name, token->name->id) : NULL;
    return local && local->kind != LOCAL_OTHER && token[1].kind != TOKEN_SCOPE;
}

static bool is_unqualified_name(const Token *token)
{
    TokenKind before = token[-1].kind;
    return token->kind == TOKEN_IDENTIFIER && before != TOKEN_DOT && before != TOKEN_SCOPE &&
           before != TOKEN_KW_TEMPLATE && before != TOKEN_KW_GOTO;
}

/* NULL if it is no local. After `->` stands a member, or else a lambda's result type. */
static const Local *look_up(Walker *w, const Token *token)
{
    Local *local = is_unqualified_name(token) ? map_get(&w->by_name, token->name->id) : NULL;
    bool must_be_type = token[1].kind == TOKEN_SCOPE || token[-1].kind == TOKEN_ARROW;
    while (local && must_be_type && local->kind != LOCAL_OTHER)
        local = local->hidden;
    if (local)
        *map_slot(w->arena, &w->found.meanings, POINTER_KEY(token)) = local;
    return local;
}

/* For tokens that are not evaluated, and so capture nothing. */
static void look_up_all(Walker *w, const Token *token, const Token *end)
{
    for (; token < end; token++)
        look_up(w, token);
}

bool lambda_lists(const SkimmedLambda *lambda, const char *name)
{
    for (uint32_t i = 0; i < lambda->captures.count; i++)
        if (name_is(lambda->captures.items[i].name->name, name))
            return true;
    return false;
}

bool lambda_can_reach(const SkimmedLambda *lambda, const Local *local)
{
    for (const SkimmedLambda *outer = lambda->block->lambda; outer && (!local || local->name < outer->start);
         outer = outer->block->lambda)
        if (!outer->by_default && !lambda_lists(outer, local ? local->name->name->text : "this"))
            return false;
    return true;
}

static void use_name(Walker *w, const Token *token)
{
    const Local *local = look_up(w, token);
    SkimmedLambda *lambda = w->extended;
    if (!lambda || !lambda->by_default)
        return;
    lambda->names_this |= token->kind == TOKEN_KW_THIS;
    lambda->names_nonlocal |=
        !local && (token->kind == TOKEN_KW_OPERATOR || is_unqualified_name(token)) && token[-1].kind != TOKEN_ARROW;
    if (!local || local->kind == LOCAL_OTHER || local->name > lambda->start)
        return;
    void **captor = map_slot(w->arena, &w->implied, POINTER_KEY(local));
    if (*captor != lambda && !lambda_lists(lambda, token->name->text) && lambda_can_reach(lambda, local))
        VEC_PUSH(w->arena, &lambda->implied, token);
    *captor = lambda;
}

/* Declarations. */

/* The first such token outside brackets, or `end`. */
static const Token *find(const Token *token, const Token *end, TokenKind kind)
{
    while (token < end && token->kind != kind)
        token = token_skip(token);
    return MIN(token, end);
}

/* The same for a comma, which may also stand among template arguments. */
static const Token *find_comma(const Walker *w, const Token *token, const Token *end)
{
    while (token < end && token->kind != TOKEN_COMMA)
        token = is_variable(w, token) ? token + 1 : skim_step(token);
    return MIN(token, end);
}

static const Token *skip_qualified_name(const Token *token)
{
    token += token->kind == TOKEN_SCOPE;
    while (token->kind == TOKEN_IDENTIFIER) {
        token = skim_step(token);
        if (token->kind != TOKEN_SCOPE || token[1].kind == TOKEN_STAR)
            break;
        token += token[1].kind == TOKEN_KW_TEMPLATE ? 2 : 1;
    }
    return token;
}

typedef struct {
    bool has_type, is_const, is_constexpr;
    bool has_keyword;   /* so this is no expression, unless it converts as `int(x)` does */
    bool is_not_object; /* or not an automatic one */
} Specified;

/* From `struct`, `class`, `union` or `enum`. */
static const Token *walk_class(Walker *w, const Token *key, const LocalDeclaration *declaration)
{
    bool is_scoped = key[1].kind == TOKEN_KW_CLASS || key[1].kind == TOKEN_KW_STRUCT;
    const Token *name = skim_attributes(key + 1 + is_scoped), *next = skip_qualified_name(name);
    next += next->kind == TOKEN_IDENTIFIER && name_is(next->name, "final");
    if (next->kind != TOKEN_COLON && next->kind != TOKEN_LBRACE)
        return next;
    if (name->kind == TOKEN_IDENTIFIER)
        declare(w, name, LOCAL_OTHER, declaration);
    const Token *body = find(next, declaration->end, TOKEN_LBRACE), *end = MIN(token_skip(body), declaration->end);
    for (const Token *token = body + 1; key->kind == TOKEN_KW_ENUM && !is_scoped && token < end;
         token = find_comma(w, token, end - 1) + 1)
        if (token->kind == TOKEN_IDENTIFIER)
            declare(w, token, LOCAL_OTHER, declaration);
    return end;
}

/* Returns the token itself if it is no specifier. */
static const Token *walk_specifier(Walker *w, const Token *token, const LocalDeclaration *declaration,
                                   Specified *so_far)
{
    switch (token->kind) {
    case TOKEN_KW_CONSTEXPR: so_far->is_constexpr = so_far->is_const = true; return token + 1;
    case TOKEN_KW_CONST: so_far->is_const = true; return token + 1;
    case TOKEN_KW_TYPEDEF:
    case TOKEN_KW_STATIC:
    case TOKEN_KW_EXTERN:
    case TOKEN_KW_THREAD_LOCAL: so_far->is_not_object = true; return token + 1;
    case TOKEN_KW_VOLATILE:
    case TOKEN_KW_REGISTER:
    case TOKEN_KW_TYPENAME:
    case TOKEN_KW_COMPLEX:
    case TOKEN_KW_RESTRICT:
    case TOKEN_KW_DEVICE:
    case TOKEN_KW_SHARED:
    case TOKEN_KW_GRID_CONSTANT: return token + 1;
    case TOKEN_KW_STRUCT:
    case TOKEN_KW_CLASS:
    case TOKEN_KW_UNION:
    case TOKEN_KW_ENUM: so_far->has_type = true; return walk_class(w, token, declaration);
    case TOKEN_KW_DECLTYPE:
    case TOKEN_KW_TYPEOF:
        so_far->has_type = true;
        token = token_skip(token + 1);
        return token->kind == TOKEN_SCOPE ? skip_qualified_name(token) : token;
    default: so_far->has_type |= skim_names_type(token->kind); return token + skim_names_type(token->kind);
    }
}

static const Token *walk_specifiers(Walker *w, const LocalDeclaration *declaration, Specified *specified)
{
    const Token *token = declaration->start;
    while ((token = skim_attributes(token)) < declaration->end) {
        const Token *next = walk_specifier(w, token, declaration, specified);
        specified->has_keyword |= next > token;
        if (next == token && !specified->has_type) {
            next = skip_qualified_name(token);
            specified->has_type = next > token;
        }
        if (next == token)
            break;
        token = next;
    }
    return token;
}

static const Token *skip_pointers(const Token *token)
{
    for (;; token++) {
        token = skim_attributes(token);
        const Token *owner_end = skip_qualified_name(token);
        if (owner_end->kind == TOKEN_SCOPE && owner_end[1].kind == TOKEN_STAR)
            token = owner_end + 1;
        TokenKind kind = token->kind;
        if (kind != TOKEN_STAR && kind != TOKEN_AMP && kind != TOKEN_AMP_AMP && kind != TOKEN_KW_CONST &&
            kind != TOKEN_KW_VOLATILE && kind != TOKEN_KW_RESTRICT && kind != TOKEN_ELLIPSIS)
            return token;
    }
}

/* `T (*p)[2]` declares p, but `f(*p)[2]` does not, and nor does `int(x) + 1`. */
static const Token *find_name_in_parentheses(const Walker *w, const Token *opener, bool is_sure)
{
    const Token *name = skip_pointers(opener + 1);
    TokenKind after = token_skip(opener)->kind;
    if (name->kind != TOKEN_IDENTIFIER)
        return NULL;
    if (name == opener + 1)
        return is_sure && (after == TOKEN_ASSIGN || after == TOKEN_SEMICOLON) && !is_variable(w, name) ? name : NULL;
    return (after == TOKEN_LPAREN || after == TOKEN_LBRACKET) && (is_sure || !is_variable(w, name)) ? name : NULL;
}

/* The name that a declarator declares, or the `[` of a structured binding's names. NULL if it is no declarator. */
static const Token *find_declared(const Walker *w, const Token *token, const Token *end, Place place, bool is_sure)
{
    const Token *name = skip_pointers(token), *next = skim_attributes(name + (name < end));
    if (name >= end)
        return NULL;
    if (name->kind == TOKEN_LPAREN)
        return place == IN_CONDITION ? NULL : find_name_in_parentheses(w, name, is_sure);
    if (name->kind == TOKEN_LBRACKET)
        return is_sure && place != IN_PARAMETERS ? name : NULL;
    bool has_value = next < end && (next->kind == TOKEN_ASSIGN || next->kind == TOKEN_LBRACE);
    bool may_end = next >= end || next->kind == TOKEN_LPAREN || next->kind == TOKEN_LBRACKET;
    return name->kind == TOKEN_IDENTIFIER && (has_value || (may_end && place != IN_CONDITION)) ? name : NULL;
}

/* As in `int f();` and `int f(float);`. */
static bool declares_function(const Token *name)
{
    return name[1].kind == TOKEN_LPAREN &&
           (name[2].kind == TOKEN_RPAREN || name[2].kind == TOKEN_KW_CONST ||
            (skim_names_type(name[2].kind) && name[3].kind != TOKEN_LPAREN && name[3].kind != TOKEN_LBRACE));
}

/* `name` is what find_declared gave for the declarator from `start`. Returns the token after it. */
static const Token *declare_declarator(Walker *w, const Token *start, const Token *name,
                                       const LocalDeclaration *declaration, Specified specified)
{
    if (name->kind == TOKEN_LBRACKET) {
        const Token *end = token_skip(name);
        for (; name < end; name++)
            if (name->kind == TOKEN_IDENTIFIER)
                declare(w, name, specified.is_not_object ? LOCAL_OTHER : LOCAL_BINDING, declaration);
        return end;
    }
    LocalKind kind = name[-1].kind == TOKEN_ELLIPSIS ? LOCAL_PACK : LOCAL_VARIABLE;
    if (specified.is_not_object || (!declaration->is_parameter && declares_function(name)))
        kind = LOCAL_OTHER;
    declare(w, name, kind, declaration)->is_const = specified.is_constexpr || (specified.is_const && name == start);
    return name + 1;
}

/* A declaration, or else an expression. */
static void walk_simple(Walker *w, const Token *start, const Token *end, Place place)
{
    start += start < end && start->kind == TOKEN_KW_EXTENSION;
    if (place != IN_PARAMETERS && is_variable(w, start)) {
        walk_expression(w, start, end);
        return;
    }
    LocalDeclaration *declaration = declaration_new(w, start, end);
    Specified specified = {0};
    const Token *token = walk_specifiers(w, declaration, &specified);
    declaration->is_constexpr = specified.is_constexpr;
    declaration->is_parameter = place == IN_PARAMETERS;
    bool is_sure = specified.has_keyword || place == IN_PARAMETERS;
    bool declares_only_type = is_sure && token >= end;
    if (!specified.has_type ||
        (!declares_only_type && !find_declared(w, token, find_comma(w, token, end), place, is_sure))) {
        walk_expression(w, start, end);
        return;
    }
    look_up_all(w, start, MIN(token, end));
    for (const Token *comma; token < end; token = comma + 1) {
        comma = find_comma(w, token, end);
        const Token *name = find_declared(w, token, comma, place, true), *rest = token;
        if (name) {
            look_up_all(w, token, name);
            rest = declare_declarator(w, token, name, declaration, specified);
        }
        walk_expression(w, rest, comma);
    }
}

/* From `using` or `namespace`. */
static void walk_using(Walker *w, const Token *start, const Token *end)
{
    const LocalDeclaration *declaration = declaration_new(w, start, end);
    look_up_all(w, start, end);
    if (start[1].kind == TOKEN_IDENTIFIER && skim_attributes(start + 2)->kind == TOKEN_ASSIGN) {
        declare(w, start + 1, LOCAL_OTHER, declaration);
        return;
    }
    VEC_PUSH(w->arena, &w->found.imports, declaration);
    if (start[1].kind != TOKEN_KW_NAMESPACE && end[-1].kind == TOKEN_IDENTIFIER)
        declare(w, end - 1, LOCAL_OTHER, declaration);
}

static void walk_parameters(Walker *w, const Token *opener)
{
    const Token *end = token_skip(opener) - 1;
    for (const Token *token = opener + 1, *comma; token < end; token = comma + 1) {
        comma = find_comma(w, token, end);
        walk_simple(w, token, comma, IN_PARAMETERS);
    }
}

/* Lambdas. */

/* Fills in what the tokens between the captures and the body say. Returns false if no lambda starts at its `[`. */
static bool read_lambda_head(SkimmedLambda *lambda, const Token *end)
{
    const Token *start = lambda->start;
    if (start[-1].kind == TOKEN_IDENTIFIER || start[-1].kind == TOKEN_RBRACKET || skim_closes_angle(start - 1) ||
        skim_names_type(start[-1].kind) || start[1].kind == TOKEN_LBRACKET)
        return false;
    const Token *token = lambda->head = token_skip(start);
    lambda->is_generic = token->kind == TOKEN_LESS;
    for (token = skim_angles(token); token < end && token->kind != TOKEN_LBRACE; token = skim_step(token)) {
        TokenKind kind = token->kind;
        if (kind == TOKEN_SEMICOLON || kind == TOKEN_COMMA || kind == TOKEN_ASSIGN || token_bracket_change(token) < 0)
            return false;
        lambda->qualifier = kind == TOKEN_KW_DEVICE ? token : lambda->qualifier;
        lambda->result = kind == TOKEN_ARROW ? token : lambda->result;
        lambda->is_constexpr |= kind == TOKEN_KW_CONSTEXPR;
    }
    lambda->body = token;
    lambda->end = token_skip(token);
    return token < end;
}

static void walk_captures(Walker *w, SkimmedLambda *lambda)
{
    const Token *token = lambda->start + 1, *end = lambda->head - 1;
    if ((token->kind == TOKEN_ASSIGN || token->kind == TOKEN_AMP) &&
        (token + 1 == end || token[1].kind == TOKEN_COMMA)) {
        lambda->by_default = token;
        token += 2;
    }
    while (token < end) {
        WrittenCapture capture = {token, find_comma(w, token, end), .is_reference = token->kind == TOKEN_AMP};
        capture.name = MIN(skip_pointers(token), capture.end);
        capture.is_pack = capture.name[-1].kind == TOKEN_ELLIPSIS || capture.end[-1].kind == TOKEN_ELLIPSIS;
        capture.value =
            capture.name + 1 < capture.end && capture.name[1].kind != TOKEN_ELLIPSIS ? capture.name + 1 : NULL;
        walk_expression(w, capture.value ? capture.value : capture.name, capture.end);
        VEC_PUSH(w->arena, &lambda->captures, capture);
        token = capture.end + 1;
    }
}

static void walk_signature(Walker *w, SkimmedLambda *lambda)
{
    const Token *parameters = skim_angles(lambda->head);
    while ((parameters = skim_attributes(parameters))->kind == TOKEN_KW_DEVICE || parameters->kind == TOKEN_KW_HOST)
        parameters++;
    if (parameters->kind != TOKEN_LPAREN) {
        look_up_all(w, lambda->head, lambda->body);
        return;
    }
    const Token *end = token_skip(parameters);
    lambda->is_generic |= find(parameters + 1, end, TOKEN_KW_AUTO) < end;
    look_up_all(w, lambda->head, parameters);
    walk_parameters(w, parameters);
    look_up_all(w, end, lambda->body);
}

/* nvcc tells host code the result of a __device__ lambda only if it is written without the help of the parameters. */
static unsigned extension_of(const Walker *w, const SkimmedLambda *lambda)
{
    if (find(lambda->head, lambda->body, TOKEN_KW_HOST) < lambda->body)
        return EXTENDED_HOST_DEVICE;
    bool is_stated = lambda->result != NULL;
    for (const Token *token = lambda->result; is_stated && token < lambda->body; token++) {
        const Local *local = locals_meaning(&w->found, token);
        is_stated = token->kind != TOKEN_KW_AUTO && !(local && local->name > lambda->head);
    }
    return EXTENDED_DEVICE | (is_stated ? EXTENDED_STATED_RESULT : 0);
}

static const Token *walk_lambda(Walker *w, SkimmedLambda *lambda)
{
    walk_captures(w, lambda);
    if (!w->extended)
        VEC_PUSH(w->arena, &w->found.lambdas, lambda);
    BlockMark mark = open_block(w, lambda);
    for (uint32_t i = 0; i < lambda->captures.count; i++) {
        const WrittenCapture *capture = &lambda->captures.items[i];
        if (capture->value && capture->name->kind == TOKEN_IDENTIFIER)
            declare(w, capture->name, capture->is_pack ? LOCAL_PACK : LOCAL_VARIABLE,
                    declaration_new(w, capture->start, capture->end));
    }
    walk_signature(w, lambda);
    if (lambda->qualifier && !w->extended) {
        lambda->extension = extension_of(w, lambda);
        VEC_PUSH(w->arena, &w->found.extended, lambda);
        w->extended = lambda;
    }
    walk_statement(w, lambda->body, lambda->end);
    w->extended = lambda->extension ? NULL : w->extended;
    close_block(w, mark);
    return lambda->end;
}

/* Expressions and statements. */

static bool holds_statements(const Token *brace)
{
    const Token *end = token_skip(brace);
    return find(brace + 1, end, TOKEN_SEMICOLON) < end;
}

static void walk_expression(Walker *w, const Token *token, const Token *end)
{
    w->depth++;
    while (token < end) {
        const Token *operand_end = skim_unevaluated(token);
        SkimmedLambda lambda = {token, .block = w->block};
        if (operand_end > token) {
            look_up_all(w, token, operand_end);
            token = operand_end;
        } else if (token->kind == TOKEN_LBRACKET && w->depth < DEEPEST_NESTING && read_lambda_head(&lambda, end)) {
            token = walk_lambda(w, arena_copy(w->arena, &lambda, sizeof lambda));
        } else if (token->kind == TOKEN_LBRACE && token[-1].kind == TOKEN_LPAREN && holds_statements(token)) {
            token = walk_statement(w, token, end);
        } else {
            use_name(w, token++);
        }
    }
    w->depth--;
}

/* The parentheses after `if`, `switch`, `while` or `for`. Returns the token after them. */
static const Token *walk_head(Walker *w, const Token *keyword, const Token *limit)
{
    const Token *opener = find(keyword, limit, TOKEN_LPAREN), *end = token_skip(opener) - 1, *token = opener + 1;
    if (opener == limit)
        return limit;
    const Token *semicolon = find(token, end, TOKEN_SEMICOLON);
    if (semicolon < end) {
        token = walk_statement(w, token, end);
        semicolon = find(token, end, TOKEN_SEMICOLON);
    }
    if (keyword->kind == TOKEN_KW_FOR && semicolon == end) {
        const Token *colon = find(token, end, TOKEN_COLON);
        walk_expression(w, colon, end);
        walk_simple(w, token, colon, IN_STATEMENT);
    } else {
        walk_simple(w, token, semicolon, IN_CONDITION);
        walk_expression(w, semicolon, end);
    }
    return end + 1;
}

static const Token *walk_substatement(Walker *w, const Token *token, const Token *end)
{
    BlockMark mark = open_block(w, NULL);
    token = walk_statement(w, token, end);
    close_block(w, mark);
    return token;
}

/* A chain of `else if` is a loop here, as it may be long. */
static const Token *walk_if(Walker *w, const Token *token, const Token *end)
{
    do {
        open_block(w, NULL);
        token = walk_substatement(w, walk_head(w, token, end), end);
        if (token >= end || token->kind != TOKEN_KW_ELSE)
            return token;
    } while ((++token)->kind == TOKEN_KW_IF);
    return walk_substatement(w, token, end);
}

/* A statement with a scope of its own, which has been opened. */
static const Token *walk_compound(Walker *w, const Token *token, const Token *end)
{
    switch (token->kind) {
    case TOKEN_KW_IF: return walk_if(w, token, end);
    case TOKEN_KW_DO: return walk_statement(w, walk_substatement(w, token + 1, end), end);
    case TOKEN_KW_TRY:
        for (token = walk_statement(w, token + 1, end); token + 1 < end && token->kind == TOKEN_KW_CATCH;) {
            BlockMark mark = open_block(w, NULL);
            const Token *body = token_skip(token + 1);
            walk_simple(w, token + 2, body - 1, IN_STATEMENT);
            token = walk_statement(w, body, end);
            close_block(w, mark);
        }
        return token;
    case TOKEN_LBRACE:
        end = MIN(token_skip(token), end);
        for (token++; token + 1 < end;)
            token = walk_statement(w, token, end - 1);
        return end;
    default: return walk_substatement(w, walk_head(w, token, end), end);
    }
}

/* Past labels, `#pragma unroll` and `[[likely]]`. */
static const Token *walk_prefixes(Walker *w, const Token *token, const Token *end)
{
    while (token < end) {
        TokenKind kind = token->kind;
        const Token *last;
        if (kind == TOKEN_PRAGMA_UNROLL || kind == TOKEN_PRAGMA_PACK)
            last = find(token, end, TOKEN_PRAGMA_END);
        else if (kind == TOKEN_KW_CASE || kind == TOKEN_KW_DEFAULT ||
                 (kind == TOKEN_IDENTIFIER && token[1].kind == TOKEN_COLON))
            last = find(token, end, TOKEN_COLON);
        else if (kind == TOKEN_LBRACKET && token[1].kind == TOKEN_LBRACKET)
            last = token_skip(token) - 1;
        else
            return token;
        look_up_all(w, token, last);
        token = last + 1;
    }
    return end;
}

/* Returns the token after it, which is never before the next, nor past `end`. */
static const Token *walk_statement(Walker *w, const Token *token, const Token *end)
{
    if ((token = walk_prefixes(w, token, end)) >= end || w->depth >= DEEPEST_NESTING)
        return end;
    TokenKind kind = token->kind;
    if (kind == TOKEN_LBRACE || kind == TOKEN_KW_IF || kind == TOKEN_KW_FOR || kind == TOKEN_KW_WHILE ||
        kind == TOKEN_KW_SWITCH || kind == TOKEN_KW_DO || kind == TOKEN_KW_TRY) {
        BlockMark mark = open_block(w, NULL);
        w->depth++;
        token = walk_compound(w, token, end);
        w->depth--;
        close_block(w, mark);
        return MIN(token, end);
    }
    const Token *semicolon = find(token, end, TOKEN_SEMICOLON);
    if (kind == TOKEN_KW_RETURN && token + 1 < semicolon && w->block->lambda)
        w->block->lambda->returns_value = true;
    if (kind == TOKEN_KW_USING || kind == TOKEN_KW_NAMESPACE)
        walk_using(w, token, semicolon);
    else if (kind == TOKEN_KW_STATIC_ASSERT)
        look_up_all(w, token, semicolon);
    else
        walk_simple(w, token, semicolon, IN_STATEMENT);
    return MIN(semicolon + 1, end);
}

Locals locals_read(Arena *arena, const Token *parameters, const Token *body)
{
    Walker w = {.arena = arena};
    open_block(&w, NULL);
    if (parameters)
        walk_parameters(&w, parameters);
    walk_statement(&w, body, token_skip(body));
    return w.found;
}
