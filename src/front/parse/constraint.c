/* C++20's constraints, [temp.constr]. One is kept as a position, and read again with each set of arguments.
 *
 * Its `&&` and `||` are found by skimming, since an operand that is not reached must not be read at all:
 *
 *     requires Class<T> && Small<typename T::part>      // for an int, the second is never looked at */
#include "front/parse/parser.h"

/* From `start` to before `end`. In a clause, operands are primary expressions, and a declaration may follow. */
typedef struct {
    uint32_t start, end;
    bool is_clause;
} Span;

static uint32_t find_token(Sema *s, Span span, TokenKind kind)
{
    uint32_t position = s->context.position;
    for (s->context.position = span.start; s->context.position < span.end && !at(s, kind);)
        skip_term(s);
    uint32_t found = MIN(s->context.position, span.end);
    s->context.position = position;
    return found;
}

static bool holds_token(Sema *s, Span span, TokenKind kind)
{
    return find_token(s, span, kind) < span.end;
}

/* Returns the operator that divides it, or TOKEN_END for an atomic constraint, which is left in `*left`. */
static TokenKind divide(Sema *s, Span span, Span *left, Span *right)
{
    while (kind_at(s, span.start) == TOKEN_LPAREN && step_over(s, span.start) == span.end) {
        Span inner = {span.start + 1, span.end - 1, false};
        if (holds_token(s, inner, TOKEN_QUESTION) || holds_token(s, inner, TOKEN_ELLIPSIS) ||
            holds_token(s, inner, TOKEN_COMMA))
            break;
        span = inner;
    }
    uint32_t split = find_token(s, span, TOKEN_PIPE_PIPE);
    if (split == span.end)
        split = find_token(s, span, TOKEN_AMP_AMP);
    *left = (Span){span.start, split, span.is_clause};
    *right = (Span){split + 1, span.end, span.is_clause};
    return split < span.end ? kind_at(s, split) : TOKEN_END;
}

static Span clause_at(const Sema *s, uint32_t position)
{
    return (Span){position + 1, step_over(s, position), true};
}

static Span definition_of(const Sema *s, const Template *concept)
{
    uint32_t start = concept->source.declaration.position;
    return (Span){start, after_semicolon(s, start) - 1, false};
}

static Template *as_concept(Decl *decl)
{
    return decl && decl->kind == DECL_TEMPLATE && ((Template *)decl)->kind == TEMPLATE_CONCEPT ? (Template *)decl
                                                                                               : NULL;
}

bool at_concept(Sema *s)
{
    if (!s->unit->is_cxx20)
        return false;
    uint32_t position = s->context.position + at(s, TOKEN_SCOPE);
    Scope *scope = at(s, TOKEN_SCOPE) ? s->global->scope : NULL;
    for (; kind_at(s, position) == TOKEN_IDENTIFIER; position += 2) {
        const Name *name = token_at(s, position)->name;
        Found found = scope ? lookup_qualified(s, scope, name, LOOKUP_ANY) : lookup_unqualified(s, name, LOOKUP_ANY);
        Decl *decl = found.count ? found.items[0]->decl : NULL;
        if (!decl || decl->kind != DECL_NAMESPACE || kind_at(s, position + 1) != TOKEN_SCOPE)
            return as_concept(decl) != NULL;
        scope = ((Namespace *)decl)->scope;
    }
    return false;
}

uint32_t after_concept(const Sema *s, uint32_t position)
{
    while (kind_at(s, position) == TOKEN_SCOPE || kind_at(s, position + 1) == TOKEN_SCOPE)
        position++;
    position++;
    return kind_at(s, position) == TOKEN_LESS ? MAX(after_angles(s, position), position) : position;
}

/* A concept with all its arguments. */
typedef struct {
    Template *concept;
    TemplateArgs arguments;
    const TemplateArg *subject; /* what a type constraint puts before the written arguments, or NULL */
} ConceptUse;

static void parse_concept_use(Sema *s, void *data)
{
    ConceptUse *use = data;
    Id id = parse_id(s, ID_EXPRESSION);
    if (!as_concept(id.decl))
        fail_expected(s, "a concept");
    TemplateArgs given = {0};
    if (use->subject)
        PUSH(s, &given, *use->subject);
    for (uint32_t i = 0; i < id.arguments.count; i++)
        PUSH(s, &given, id.arguments.items[i]);
    use->arguments = match_arguments(s, (Template *)id.decl, given, id.loc);
    use->concept = (Template *)id.decl;
}

/* Satisfaction. */

typedef struct {
    Span span;
    bool holds;
} Atom;

static void evaluate_atom(Sema *s, void *data)
{
    Atom *atom = data;
    s->context.position = atom->span.start;
    Expr *value = atom->span.is_clause ? parse_primary(s) : parse_constraint_operand(s);
    atom->holds = constant_condition(s, value);
}

static bool span_holds(Sema *s, Span span)
{
    Span left, right;
    TokenKind kind = divide(s, span, &left, &right);
    if (kind != TOKEN_END)
        return span_holds(s, left) == (kind == TOKEN_PIPE_PIPE) ? kind == TOKEN_PIPE_PIPE : span_holds(s, right);
    Atom atom = {left, false};
    return !sema_try_soft(s, evaluate_atom, &atom) && atom.holds;
}

static void enter_constraints(Sema *s, const TemplateSource *source, TemplateArgs arguments, const Decl *decl)
{
    SourceLoc loc = current_loc(s);
    enter_substitution(s, source, arguments, source->declaration.position);
    s->context.is_unevaluated = true;
    sema_push_frame(s, decl, loc);
}

bool concept_holds(Sema *s, Template *concept, TemplateArgs arguments)
{
    Enumerator *answer = (Enumerator *)find_instance(concept, arguments);
    if (!answer) {
        enter_constraints(s, &concept->source, arguments, &concept->decl);
        bool holds = span_holds(s, definition_of(s, concept));
        sema_leave(s);
        answer = NEW_DECL(s, Enumerator, DECL_ENUMERATOR, concept->decl.name, concept->decl.loc);
        answer->value = node_integer(s, basic_type(s, TYPE_BOOL), holds, concept->decl.loc);
        add_instance(s, concept, arguments, &answer->decl);
    }
    return answer->value->as.integer;
}

static bool type_constraint_holds(Sema *s, uint32_t position, const TemplateArg *subject)
{
    for (uint32_t i = 0; i < subject->pack.count; i++)
        if (!type_constraint_holds(s, position, &subject->pack.items[i]))
            return false;
    ConceptUse use = {.subject = subject};
    s->context.position = position;
    return subject->kind == ARG_PACK ||
           (!sema_try_soft(s, parse_concept_use, &use) && concept_holds(s, use.concept, use.arguments));
}

static void enter_trailing(Sema *s, Deferred clause)
{
    sema_enter(s, clause);
    s->context.is_unevaluated = s->context.is_substituting = true;
    const Decl *owner = clause.scope->owner;
    s->context.this_type = owner->kind == DECL_CLASS ? ((const Class *)owner)->type : NULL;
}

bool constraints_hold(Sema *s, const Constrained *subject)
{
    const TemplateSource *source = subject->source;
    bool holds = true;
    if (source && source->constraints.count) {
        enter_constraints(s, source, subject->arguments, subject->decl);
        for (uint32_t i = 0; holds && i < source->constraints.count; i++) {
            Constraint constraint = source->constraints.items[i];
            holds = constraint.is_of_type
                        ? type_constraint_holds(s, constraint.position, &subject->arguments.items[constraint.parameter])
                        : span_holds(s, clause_at(s, constraint.position));
        }
        sema_leave(s);
    }
    if (holds && subject->trailing.scope) {
        enter_trailing(s, subject->trailing);
        holds = span_holds(s, clause_at(s, subject->trailing.position));
        sema_leave(s);
    }
    return holds;
}

/* Normal forms, [temp.constr.normal]. An atom is known by its position and by the arguments of its concept. */

static Normal *normal_new(Sema *s, Normal normal)
{
    return arena_copy(s->arena, &normal, sizeof normal);
}

static Normal *both(Sema *s, Normal *a, Normal *b)
{
    return a ? normal_new(s, (Normal){NORMAL_AND, a, b, 0}) : b;
}

static Normal *normalize_span(Sema *s, Span span, uint64_t arguments);

static Normal *normalize_atom(Sema *s, Span span, uint64_t arguments, const TemplateArg *subject)
{
    ConceptUse use = {.subject = subject};
    s->context.position = span.start;
    if (!at_concept(s) || after_concept(s, span.start) != span.end || (subject && subject->kind == ARG_PACK) ||
        sema_try_soft(s, parse_concept_use, &use))
        return normal_new(s, (Normal){.kind = NORMAL_ATOM, .identity = hash_mix(arguments, span.start)});
    enter_constraints(s, &use.concept->source, use.arguments, &use.concept->decl);
    Normal *normal = normalize_span(s, definition_of(s, use.concept), template_args_hash(use.arguments));
    sema_leave(s);
    return normal;
}

static Normal *normalize_span(Sema *s, Span span, uint64_t arguments)
{
    Span left, right;
    TokenKind kind = divide(s, span, &left, &right);
    if (kind == TOKEN_END)
        return normalize_atom(s, left, arguments, NULL);
    Normal *first = normalize_span(s, left, arguments), *second = normalize_span(s, right, arguments);
    return normal_new(s, (Normal){kind == TOKEN_AMP_AMP ? NORMAL_AND : NORMAL_OR, first, second, 0});
}

const Normal *normalize_constraints(Sema *s, const Constrained *subject)
{
    const TemplateSource *source = subject->source;
    Normal *all = NULL;
    if (source && source->constraints.count) {
        enter_constraints(s, source, subject->arguments, subject->decl);
        for (uint32_t i = 0; i < source->constraints.count; i++) {
            uint32_t position = source->constraints.items[i].position;
            const TemplateArg *type = &subject->arguments.items[source->constraints.items[i].parameter];
            all = both(s, all,
                       source->constraints.items[i].is_of_type
                           ? normalize_atom(s, (Span){position, after_concept(s, position), false}, 0, type)
                           : normalize_span(s, clause_at(s, position), 0));
        }
        sema_leave(s);
    }
    if (subject->trailing.scope) {
        enter_trailing(s, subject->trailing);
        all = both(s, all, normalize_span(s, clause_at(s, subject->trailing.position), 0));
        sema_leave(s);
    }
    return all;
}

/* Declarations. */

/* Two declarations may give a parameter two names. */
static uint64_t parameter_key(const Decl *parameter)
{
    const Pack *pack = parameter->kind == DECL_PACK ? (const Pack *)parameter : NULL;
    parameter = pack && pack->elements.count ? pack->elements.items[0] : parameter;
    return parameter->kind == DECL_ARGUMENT ? template_args_hash((TemplateArgs){&((Argument *)parameter)->value, 1, 1})
                                            : 0;
}

uint64_t constraint_key(Sema *s, uint64_t key, uint32_t start, uint32_t end)
{
    for (uint32_t i = start; i < end; i++) {
        const Name *name = token_at(s, i)->name;
        uint64_t word = name->id;
        for (const Scope *scope = s->context.scope; scope; scope = scope->parent) {
            const Binding *binding = scope->kind == SCOPE_TEMPLATE ? scope_find(scope, name) : NULL;
            if (binding && word == name->id)
                word = parameter_key(binding->decl);
        }
        key = hash_mix(key, word);
    }
    return key;
}

void add_constraint(Sema *s, TemplateSource *source, Constraint constraint)
{
    uint32_t start = constraint.position, end = constraint.is_of_type ? after_concept(s, start) : step_over(s, start);
    PUSH(s, &source->constraints, constraint);
    source->constraint_key = constraint_key(s, hash_mix(source->constraint_key, constraint.parameter), start, end);
}

/* Requires-expressions, [expr.prim.req]. */

static void parse_compound_requirement(Sema *s)
{
    SourceLoc loc = expect(s, TOKEN_LBRACE)->loc;
    Expr *value = parse_expression(s);
    expect(s, TOKEN_RBRACE);
    to_discarded(s, value); /* which needs a temporary's destructor */
    if (consume(s, TOKEN_KW_NOEXCEPT) && expr_may_throw(s, value))
        sema_fail(s, loc, "this may throw");
    if (!consume(s, TOKEN_ARROW))
        return;
    TemplateArg type = type_argument(expr_reference_type(s, value));
    ConceptUse use = {.subject = &type};
    parse_concept_use(s, &use);
    if (!concept_holds(s, use.concept, use.arguments))
        sema_fail(s, loc, "'%s' is not '%s'", TYPE_TEXT(s, type.type), DECL_TEXT(s, use.concept));
}

static void parse_requirement(Sema *s)
{
    uint32_t end = after_semicolon(s, s->context.position) - 1;
    if (at(s, TOKEN_KW_REQUIRES)) {
        if (!span_holds(s, (Span){s->context.position + 1, end, false}))
            sema_fail(s, current_loc(s), "this constraint does not hold");
        s->context.position = end;
    } else if (at(s, TOKEN_LBRACE)) {
        parse_compound_requirement(s);
    } else if (at(s, TOKEN_KW_TYPENAME) && kind_at(s, end - 1) != TOKEN_RPAREN && kind_at(s, end - 1) != TOKEN_RBRACE) {
        parse_type_id(s);
    } else {
        to_discarded(s, parse_expression(s));
    }
    expect(s, TOKEN_SEMICOLON);
}

static void parse_requirement_list(Sema *s, void *data)
{
    (void)data;
    if (at(s, TOKEN_LPAREN))
        s->context.scope = parse_parameter_scope(s);
    expect(s, TOKEN_LBRACE);
    while (!at(s, TOKEN_RBRACE))
        parse_requirement(s);
}

Expr *parse_requirements(Sema *s)
{
    SourceLoc loc = current_loc(s);
    uint32_t end = step_over(s, s->context.position);
    bool is_dependent = s->context.scope->has_placeholders || mentions_unexpanded_pack(s, end), holds = false;
    if (!is_dependent) {
        sema_keep(s);
        advance(s);
        s->context.is_unevaluated = s->context.is_substituting = true;
        s->context.greater_closes = false;
        holds = !sema_try_soft(s, parse_requirement_list, NULL);
        sema_leave(s);
    }
    s->context.position = end;
    s->context.mentions |= MENTIONS_DEPENDENT_VALUE;
    if (is_dependent)
        return node_dependent(s, (Dependent){.form = DEPENDENT_OTHER}, OPERATOR_NONE, (ExprVec){0}, loc);
    return node_integer(s, basic_type(s, TYPE_BOOL), holds, loc);
}
