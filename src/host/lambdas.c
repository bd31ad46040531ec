#include "host/lambdas.h"

#define EXTEND "__barracuda_extend"
#define RULES "__barracuda_lambda_rules"
enum { DEEPEST_SCOPE = 256 };

typedef struct {
    bool has_static, has_nonstatic;
} MemberKinds;

typedef struct {
    Editor *editor;
    bool checks_all; /* of the lambdas in host functions that are no templates */
    Lambdas found;
    Map members; /* MemberKinds, by the names of a class and of its member function */
} Finder;

typedef struct {
    const Skimmed *class; /* whose body this is, or NULL */
    uint32_t depth;
    bool is_templated;
} Surroundings;

/* A function that holds extended lambdas. */
typedef struct {
    Skimmed parts;
    Locals locals;
    bool has_this;
    bool may_be_unused; /* on the host, as a template may. A breach is then an error only if a kernel gets the lambda */
} Enclosing;

/* Member functions. One that is defined outside its class does not say whether it is static. */

static MemberKinds *kinds_of(Finder *f, const Token *class, const Token *member)
{
    void **slot = map_slot(f->editor->arena, &f->members, (uint64_t) class->name->id << 32 | member->name->id);
    return *slot = *slot ? *slot : ARENA_NEW(f->editor->arena, MemberKinds);
}

static void note_member(Finder *f, const Token *class, const Skimmed *function)
{
    MemberKinds *kinds = kinds_of(f, class, function->name);
    *(skim_has_specifier(function, TOKEN_KW_STATIC) ? &kinds->has_static : &kinds->has_nonstatic) = true;
}

/* If it is overloaded both ways, only a lambda that spells `this` gets it. */
static bool has_this(Finder *f, const Skimmed *function, bool is_in_class)
{
    const Token *name = function->name;
    if (is_in_class)
        return !skim_has_specifier(function, TOKEN_KW_STATIC) && !skim_has_specifier(function, TOKEN_KW_FRIEND);
    if (name[-1].kind != TOKEN_SCOPE)
        return false;
    const MemberKinds *kinds = kinds_of(f, skim_closes_angle(name - 2) ? skim_opener(name - 2) - 1 : name - 2, name);
    return token_skip(function->parameters)->kind == TOKEN_KW_CONST || (kinds->has_nonstatic && !kinds->has_static);
}

/* CUDA's rules. */

typedef struct {
    const Token *token;
    const char *rule; /* NULL if there is none */
} Breach;

static Breach check_captures(const Enclosing *enclosing, const SkimmedLambda *lambda)
{
    static const char by_reference[] = "cannot capture by reference, as the device cannot reach the host's stack";
    static const char of_pack[] = "cannot capture a parameter pack";
    if (lambda->by_default && lambda->by_default->kind == TOKEN_AMP)
        return (Breach){lambda->by_default, by_reference};
    for (uint32_t i = 0; i < lambda->captures.count; i++) {
        const WrittenCapture *capture = &lambda->captures.items[i];
        const Local *local = locals_meaning(&enclosing->locals, capture->name);
        if (capture->is_reference)
            return (Breach){capture->start, by_reference};
        if (capture->is_pack || (local && local->kind == LOCAL_PACK))
            return (Breach){capture->start, of_pack};
    }
    for (uint32_t i = 0; i < lambda->implied.count; i++)
        if (locals_meaning(&enclosing->locals, lambda->implied.items[i])->kind == LOCAL_PACK)
            return (Breach){lambda->implied.items[i], of_pack};
    for (uint32_t i = 0; i < enclosing->locals.lambdas.count; i++) {
        const Token *other = enclosing->locals.lambdas.items[i]->start;
        if (other > lambda->start && other < lambda->head)
            return (Breach){other, "cannot have a lambda in its capture list; give that one a name first"};
    }
    return (Breach){0};
}

static Breach check_lambda(const Enclosing *enclosing, const SkimmedLambda *lambda)
{
    if (skim_is_special_member(&enclosing->parts))
        return (Breach){lambda->start, "cannot be defined in a constructor or a destructor"};
    if (lambda->is_constexpr)
        return (Breach){lambda->start, "cannot be constexpr"};
    for (const SkimmedLambda *outer = lambda->block->lambda; outer; outer = outer->block->lambda)
        if (outer->is_generic)
            return (Breach){lambda->start, "cannot be defined inside a generic lambda"};
    return check_captures(enclosing, lambda);
}

/* Rewriting. */

typedef struct {
    Editor *editor;
    HostLambda record;
    Buffer arguments; /* of the template that wraps it */
} Wrapping;

/* `operand` is an expression whose declared type is the capture's. */
static void report_capture(Wrapping *w, const char *name, const char *operand)
{
    VEC_PUSH(w->editor->arena, &w->record.names, name);
    buffer_printf(&w->arguments, ", ::__barracuda_object<decltype(%s), alignof(decltype(%s))> ", operand, operand);
}

static const char *copy_of(const Editor *editor, const char *value)
{
    return arena_printf(editor->arena, "::__barracuda_copy(%s)", value);
}

static void spell_default(Wrapping *w, const Enclosing *enclosing, const SkimmedLambda *lambda)
{
    Editor *editor = w->editor;
    Buffer list = {.arena = editor->arena};
    for (uint32_t i = 0; i < lambda->implied.count; i++) {
        const char *name = lambda->implied.items[i]->name->text;
        bool is_binding = locals_meaning(&enclosing->locals, lambda->implied.items[i])->kind == LOCAL_BINDING;
        buffer_printf(&list, "%s%s%s%s", i ? ", " : "", name, is_binding ? " = " : "", is_binding ? name : "");
        report_capture(w, name, is_binding ? copy_of(editor, name) : name);
    }
    /* Any name that is not local may be a member's, and a pointer that is never used does no harm. */
    bool may_need_this = lambda->names_this || (enclosing->has_this && lambda->names_nonlocal);
    if (may_need_this && !lambda_lists(lambda, "this") && lambda_can_reach(lambda, NULL)) {
        buffer_puts(&list, list.size ? ", this" : "this");
        report_capture(w, CAPTURED_THIS, "this");
    }
    editor_erase(editor, lambda->by_default, lambda->by_default + 1 + (!list.size && lambda->captures.count));
    editor_insert_before(editor, lambda->by_default, buffer_text(&list));
}

static void report_written(Wrapping *w, const WrittenCapture *capture)
{
    const char *name = capture->start->kind == TOKEN_STAR ? CAPTURED_OBJECT : capture->name->name->text;
    if (!capture->value) {
        report_capture(w, name, name);
        return;
    }
    const Token *end = capture->end - (capture->value->kind != TOKEN_ASSIGN);
    report_capture(w, name, copy_of(w->editor, editor_spell(w->editor, capture->value + 1, end)));
}

static bool is_reported(const Wrapping *w, const Name *name)
{
    for (uint32_t i = 0; i < w->record.names.count; i++)
        if (name_is(name, w->record.names.items[i]))
            return true;
    return false;
}

/* The device half also needs the type of a variable that is not captured, as in `sizeof x`. */
static void report_mentioned(Wrapping *w, const Enclosing *enclosing, const SkimmedLambda *lambda)
{
    for (const Token *token = lambda->body; token < lambda->end; token++) {
        const Local *local = locals_meaning(&enclosing->locals, token);
        if (!local || local->kind > LOCAL_BINDING || local->name > lambda->start || is_reported(w, token->name))
            continue;
        VEC_PUSH(w->editor->arena, &w->record.names, token->name->text);
        buffer_printf(&w->arguments, ", ::__barracuda_object<decltype(%s), 0, 0> ", token->name->text);
    }
}

static void report_variables(Wrapping *w, const Enclosing *enclosing, const SkimmedLambda *lambda)
{
    if (lambda->by_default)
        spell_default(w, enclosing, lambda);
    for (uint32_t i = 0; i < lambda->captures.count; i++)
        report_written(w, &lambda->captures.items[i]);
    w->record.capture_count = w->record.names.count;
    report_mentioned(w, enclosing, lambda);
}

static void wrap(Finder *f, const Enclosing *enclosing, uint32_t ordinal)
{
    Editor *editor = f->editor;
    SkimmedLambda *lambda = enclosing->locals.extended.items[ordinal];
    Wrapping w = {editor,
                  {lambda->start->loc, ordinal, .sibling_count = enclosing->locals.extended.count},
                  {.arena = editor->arena}};
    Breach breach = check_lambda(enclosing, lambda);
    if (breach.rule) {
        w.record.loc = breach.token->loc;
        w.record.refusal = arena_printf(editor->arena, "an extended lambda %s", breach.rule);
        if (f->checks_all && !enclosing->may_be_unused)
            diag_error(editor->diags, w.record.loc, "%s", w.record.refusal);
    } else {
        report_variables(&w, enclosing, lambda);
    }
    editor_insert_before(editor, lambda->start,
                         arena_printf(editor->arena, " (::" EXTEND "<%u, %u%s>(", f->found.by_number.count,
                                      lambda->extension, buffer_text(&w.arguments)));
    editor_insert_after(editor, lambda->end - 1, "))");
    VEC_PUSH(editor->arena, &f->found.by_number, w.record);
    *map_slot(editor->arena, &f->found.by_qualifier, lambda->qualifier->loc) = lambda;
}

static bool mentions_device(const Skimmed *function)
{
    for (const Token *token = function->body; token < function->end; token++)
        if (token->kind == TOKEN_KW_DEVICE)
            return true;
    return false;
}

static void rewrite_function(Finder *f, const Skimmed *function, Surroundings around)
{
    bool runs_on_device =
        skim_has_specifier(function, TOKEN_KW_DEVICE) || skim_has_specifier(function, TOKEN_KW_GLOBAL);
    if ((runs_on_device && !skim_has_specifier(function, TOKEN_KW_HOST)) || !mentions_device(function))
        return;
    Enclosing enclosing = {*function, locals_read(f->editor->arena, function->parameters, function->body),
                           has_this(f, function, around.class != NULL),
                           runs_on_device || around.is_templated || function->start->kind == TOKEN_KW_TEMPLATE};
    for (uint32_t i = 0; i < enclosing.locals.extended.count; i++)
        wrap(f, &enclosing, i);
}

/* Whether what seem to be a function's parameters are part of the requires-clause before it. */
static bool is_in_constraint(const Skimmed *function)
{
    if (!function->parameters || (function->name && function->name->kind == TOKEN_KW_OPERATOR))
        return false;
    const Token *before = function->parameters - 1;
    return skim_is_requires(before) || before->kind == TOKEN_AMP_AMP || before->kind == TOKEN_PIPE_PIPE;
}

static Skimmed skim_constrained(const Token *start)
{
    Skimmed found = skim_declaration(start);
    while (is_in_constraint(&found)) {
        const Token *next = token_skip(found.parameters);
        found = skim_declaration(next->kind == TOKEN_LBRACE ? token_skip(next) : next);
    }
    found.start = start;
    return found;
}

/* Up to a closing bracket. */
static void rewrite_scope(Finder *f, const Token *token, Surroundings around)
{
    while ((token = skim_access_labels(token))->kind != TOKEN_END && token_bracket_change(token) >= 0) {
        Skimmed declaration = skim_constrained(token);
        Surroundings inside = {declaration.kind == SKIMMED_CLASS ? &declaration : NULL, around.depth + 1,
                               around.is_templated || token->kind == TOKEN_KW_TEMPLATE};
        bool is_standard = token->flags & declaration.end[-1].flags & HOST_TOKEN_IS_STANDARD;
        if ((inside.class || declaration.kind == SKIMMED_NAMESPACE) && !is_standard && around.depth < DEEPEST_SCOPE)
            rewrite_scope(f, declaration.body + 1, inside);
        if (declaration.kind == SKIMMED_FUNCTION && declaration.name && around.class && around.class->name)
            note_member(f, around.class->name, &declaration);
        if (declaration.kind == SKIMMED_FUNCTION && declaration.name && declaration.body)
            rewrite_function(f, &declaration, around);
        token = declaration.end;
    }
}

/* Far quicker than finding the functions. */
static bool may_have_lambda(const HostText *text)
{
    for (const Token *token = text->tokens; token->kind != TOKEN_END; token++)
        if ((token->kind == TOKEN_KW_DEVICE || token->kind == TOKEN_KW_HOST) &&
            (token[1].kind == TOKEN_LPAREN || token[-1].kind == TOKEN_RBRACKET))
            return true;
    return false;
}

Lambdas lambdas_rewrite(Editor *editor)
{
    Finder f = {editor, .checks_all = names_find(editor->source->names, RULES, strlen(RULES)) != NULL};
    if (names_find(editor->source->names, EXTEND, strlen(EXTEND)) && may_have_lambda(editor->source))
        rewrite_scope(&f, editor->source->tokens, (Surroundings){0});
    return f.found;
}
