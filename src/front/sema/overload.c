/* Choosing among overloads: which candidates are viable, and which of them is best. */
#include "front/sema/overload.h"

#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/stmt.h"
#include "front/sema/template.h"

void call_add(Sema *s, Call *call, Found found)
{
    for (uint32_t i = 0; i < found.count; i++)
        PUSH(s, &call->found, found.items[i]);
}

Function *declared_function(Decl *decl)
{
    if (decl->kind == DECL_TEMPLATE)
        return ((Template *)decl)->pattern;
    return decl->kind == DECL_FUNCTION ? (Function *)decl : NULL;
}

static void add_inherited_constructors(Sema *s, Call *call, const Class *class)
{
    for (uint32_t i = 0; i < class->inherited_constructors.count; i++) {
        Class *base = class->inherited_constructors.items[i];
        Found found = lookup_qualified(s, base->scope, s->constructor_name, LOOKUP_ANY);
        for (uint32_t c = 0; c < found.count; c++) {
            const Function *function = declared_function(found.items[c]->decl);
            if (!function || function->special == SPECIAL_NONE ||
                (function->special == SPECIAL_DEFAULT_CONSTRUCTOR && !function->is_implicit))
                PUSH(s, &call->found, found.items[c]);
        }
        add_inherited_constructors(s, call, base);
    }
}

void call_add_constructors(Sema *s, Call *call, Class *class)
{
    call->constructs = class;
    call_add(s, call, lookup_qualified(s, class->scope, s->constructor_name, LOOKUP_ANY));
    add_inherited_constructors(s, call, class);
}

static const char *argument_text(Sema *s, const Expr *argument)
{
    if (argument->kind == EXPR_BRACED)
        return "a braced list";
    if (argument->kind == EXPR_OVERLOADS)
        return "an overloaded function";
    return arena_printf(s->arena, "'%s'", TYPE_TEXT(s, argument->type));
}

static bool reject(Sema *s, Call *call, const Decl *decl, const char *why)
{
    enum { MOST_NOTES = 12 };
    if (!call->explanation || call->explanation->notes.count >= MOST_NOTES)
        return false;
    const char *text = decl->kind == DECL_TEMPLATE ? template_text(s->arena, (const Template *)decl)
                                                   : function_text(s->arena, (const Function *)decl);
    problem_note(s, call->explanation, decl->loc, "candidate '%s': %s", text, why);
    return false;
}

static bool check_count(Sema *s, Call *call, Function *function, uint32_t given)
{
    uint32_t most = function->type->parameters.count, least = required_arguments_here(s, function);
    if (given >= least && (given <= most || function->type->is_variadic))
        return true;
    if (!call->explanation)
        return false;
    uint32_t limit = given < least ? least : most;
    const char *bound = least == most && !function->type->is_variadic ? "" : given < least ? "at least " : "at most ";
    return reject(
        s, call, &function->decl,
        arena_printf(s->arena, "it takes %s%u argument%s, not %u", bound, limit, limit == 1 ? "" : "s", given));
}

static Conversion classify_argument(Sema *s, const Call *call, uint32_t index, Expr *argument, Type *parameter)
{
    bool is_copied = !index && call->constructs && type_without_reference(parameter)->class == call->constructs;
    if (!index && (call->first_is_standard || (call->first_copies_list && is_copied)))
        return classify_conversion(s, argument, parameter, false);
    if (is_copied && call->is_direct && call->arguments.count == 1)
        return classify_direct(s, argument, parameter, DIRECT_TO_COPY);
    return classify_conversion(s, argument, parameter, true);
}

static bool check_arguments(Sema *s, Call *call, Candidate *candidate, ExprVec arguments, Conversion *conversions)
{
    const Function *function = candidate->function;
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (i >= function->type->parameters.count) {
            conversions[i].rank = RANK_ELLIPSIS;
            continue;
        }
        Type *parameter = function->type->parameters.items[i];
        conversions[i] = classify_argument(s, call, i, arguments.items[i], parameter);
        if (conversions[i].rank == RANK_NONE)
            return call->explanation &&
                   reject(s, call, &function->decl,
                          arena_printf(s->arena, "argument %u is %s, which does not convert to '%s'", i + 1,
                                       argument_text(s, arguments.items[i]), TYPE_TEXT(s, parameter)));
    }
    return true;
}

/* [over.match.ref]. As in g++, a result by value does not count, and a template's may be of either category. */
static bool is_bound_directly(Sema *s, const Expr *result, const Type *reference, bool is_template)
{
    if (result->category == PRVALUE || reference_distance(s, result->type, reference->target) < 0)
        return false;
    return is_template || result->category == LVALUE || reference->kind == TYPE_RVALUE_REFERENCE;
}

static bool check_result(Sema *s, Call *call, Candidate *candidate)
{
    Function *function = candidate->function;
    require_result_type(s, function, call->loc);
    Expr *result = node_placeholder(s, function->type->target, call->loc);
    candidate->result = classify_conversion(s, result, call->converts_to, false);
    Type *to = call->converts_to;
    if (candidate->result.rank == RANK_NONE || (function->is_explicit && candidate->result.rank != RANK_EXACT) ||
        (type_is_reference(to) && !is_bound_directly(s, result, to, function->decl.template)))
        return reject(s, call, &function->decl, "its result has another type");
    return true;
}

static Function *candidate_function(Sema *s, Call *call, Decl *decl, ExprVec arguments)
{
    if (decl->kind == DECL_FUNCTION) {
        bool has_arguments = call->id && call->id->has_arguments;
        return !has_arguments || reject(s, call, decl, "it is not a template") ? (Function *)decl : NULL;
    }
    Template *template = (Template *)decl;
    const char *why = "its template arguments cannot be deduced";
    Type *wanted = call->converts_to ? call->converts_to : call->id ? call->id->named_type : NULL;
    Function *function =
        template->pattern->kind == FUNCTION_CONVERSION && wanted
            ? deduce_conversion(s, template, wanted, call->loc)
            : deduce_call(s, template, call->id, arguments, call->loc, call->explanation ? &why : NULL);
    if (!function)
        reject(s, call, decl, why);
    return function;
}

/* A constructor template never copies its own class by value, and an inherited one never copies at all. */
static bool is_improper_copy(Sema *s, const Call *call, const Candidate *candidate)
{
    const Type *type = candidate->function->type;
    if (candidate->function->kind != FUNCTION_CONSTRUCTOR || call->arguments.count != 1 || !type->parameters.count)
        return false;
    Type *first = type->parameters.items[0];
    if (!candidate->is_inherited)
        return first->class == call->constructs;
    Class *class = type_without_reference(first)->class;
    return class && class_distance(s, call->constructs, class) >= 0 &&
           class_distance(s, class, decl_class(&candidate->function->decl)) >= 0;
}

static bool is_for_host(const Function *function)
{
    return function->targets == TARGET_HOST && !function->is_constexpr;
}

/* Where device code would call it, a program whose best overload is for the host is wrong anyway. */
static bool may_choose_host_function(const Sema *s)
{
    return s->context.is_unevaluated || s->context.is_substituting || s->context.is_host_code;
}

static bool takes_opaque_class(const Sema *s, const Function *function)
{
    for (uint32_t i = 0; i < function->type->parameters.count; i++) {
        const Class *class = type_without_reference(function->type->parameters.items[i])->class;
        if (class && class_is_opaque(s, class))
            return true;
    }
    return false;
}

static bool check_candidate(Sema *s, Call *call, Binding *binding, Candidate *candidate)
{
    const Function *declared = declared_function(binding->decl);
    bool skips_explicit = call->skips_explicit || (call->converts_to && declared->kind == FUNCTION_CONSTRUCTOR);
    if (declared->is_explicit && skips_explicit)
        return reject(s, call, binding->decl, "it is explicit");
    if (is_for_host(declared) && !may_choose_host_function(s) && takes_opaque_class(s, declared))
        return reject(s, call, binding->decl, "it is a host function");

    Expr *object = call->object;
    ExprVec arguments = call->arguments;
    bool is_conversion = call->converts_to && declared->kind == FUNCTION_CONVERSION;
    bool takes_object = (call->is_operator && binding->scope->kind == SCOPE_CLASS) || is_conversion;
    if (takes_object) {
        object = arguments.items[0];
        arguments = (ExprVec){arguments.items + 1, arguments.count - 1, 0};
    }
    Function *function = candidate_function(s, call, binding->decl, arguments);
    if (!function || !check_count(s, call, function, arguments.count))
        return false;
    if (function->is_explicit && skips_explicit) /* by a condition on its template arguments */
        return reject(s, call, binding->decl, "it is explicit");
    if (!function_is_satisfied(s, function))
        return reject(s, call, binding->decl, "its constraints are not met");

    *candidate = (Candidate){.binding = binding, .function = function};
    candidate->conversions = ARENA_ARRAY(s->arena, Conversion, call->arguments.count + 1);
    candidate->is_inherited = function->kind == FUNCTION_CONSTRUCTOR && decl_class(&function->decl) != call->constructs;
    if (is_improper_copy(s, call, candidate))
        return false;
    Conversion *conversions = candidate->conversions + takes_object;
    if (object && function->has_this && function->kind != FUNCTION_CONSTRUCTOR &&
        function->kind != FUNCTION_DESTRUCTOR) {
        Class *class = is_conversion ? object->type->class : (Class *)binding->scope->owner;
        conversions[0] = classify_object(s, object, class, function->type);
        if (conversions[0].rank == RANK_NONE)
            return call->explanation &&
                   reject(s, call, &function->decl,
                          arena_printf(s->arena, "it cannot be called on %s", argument_text(s, object)));
        if (function->source->converter)
            conversions[0] = (Conversion){.rank = RANK_USER, .via = function->source->converter};
    }
    if (!check_arguments(s, call, candidate, arguments, conversions + 1) ||
        (is_conversion && !check_result(s, call, candidate)))
        return false;
    /* A defaulted move that comes out deleted gives way to the copy. */
    bool is_move = function->special == SPECIAL_MOVE_CONSTRUCTOR || function->special == SPECIAL_MOVE_ASSIGNMENT;
    return !(is_move && function->is_defaulted && function_is_deleted(s, function));
}

static bool is_own(const Function *function)
{
    return function->is_implicit || (!function->source->is_in_standard && !function->source->is_in_library);
}

/* Of two that are otherwise equal: a function that device code can call, the program's own, and then barracuda's, which
 * is written for the device, before that of the host's library. */
static int preference(const Function *function)
{
    int origin = function->source->is_in_standard ? 0 : 2 - function->source->is_in_library;
    return (is_for_host(function) ? 0 : 3) + origin;
}

/* A copy of what a conversion function returns is no copy at all, so g++ and nvcc prefer it (CWG 2327). */
static bool is_made_in_place(const Call *call, const Candidate *candidate)
{
    Special special = candidate->function->special;
    if (!call->is_direct || (special != SPECIAL_COPY_CONSTRUCTOR && special != SPECIAL_MOVE_CONSTRUCTOR))
        return false;
    const Function *via = candidate->conversions[1].via;
    return via && via->kind == FUNCTION_CONVERSION && via->type->target->class == call->constructs;
}

/* Such a copy competes as the conversion function itself would. */
static Conversion own_conversion(Sema *s, const Call *call, const Candidate *candidate)
{
    const Expr *argument = call->arguments.items[0];
    if (!is_made_in_place(call, candidate))
        return candidate->conversions[1];
    return classify_object(s, argument, argument->type->class, candidate->conversions[1].via->type);
}

static bool take_same_types(const Call *call, const Function *a, const Function *b)
{
    uint32_t count = MIN(call->arguments.count, MIN(a->type->parameters.count, b->type->parameters.count));
    for (uint32_t i = 0; i < count; i++)
        if (a->type->parameters.items[i] != b->type->parameters.items[i])
            return false;
    return true;
}

/* Partial ordering, and then constraints. `compared` is how many parameters take part. */
static Fit compare_specificity(Sema *s, const Function *a, const Function *b, uint32_t compared)
{
    Template *first = a->decl.template, *second = b->decl.template;
    if (!first != !second)
        return first ? FIT_WORSE : FIT_BETTER;
    if (first && template_is_more_specialized(s, first, second, compared))
        return FIT_BETTER;
    if (first && template_is_more_specialized(s, second, first, compared))
        return FIT_WORSE;
    if (!s->unit->is_cxx20 ||
        !same_parameters(first ? first->pattern->type : a->type, first ? second->pattern->type : b->type))
        return FIT_SAME;
    if (is_more_constrained(s, constrained_function(a), constrained_function(b)))
        return FIT_BETTER;
    return is_more_constrained(s, constrained_function(b), constrained_function(a)) ? FIT_WORSE : FIT_SAME;
}

static bool is_better(Sema *s, const Call *call, const Candidate *a, const Candidate *b)
{
    Fit fit = compare_fits(s, a->conversions, b->conversions, call->arguments.count + 1);
    if (is_made_in_place(call, a) != is_made_in_place(call, b)) {
        Conversion first = own_conversion(s, call, a), second = own_conversion(s, call, b);
        Fit own = compare_fits(s, &first, &second, 1);
        fit = own == FIT_SAME ? fit : own;
    }
    if (fit == FIT_SAME)
        fit = compare_fits(s, &a->result, &b->result, 1);
    uint32_t compared = a->function->kind == FUNCTION_CONVERSION ? UINT32_MAX : call->arguments.count;
    /* Templates whose parameters are in opposite orders are not compared by them. */
    if ((a->rewriting == REWRITING_REVERSED) != (b->rewriting == REWRITING_REVERSED))
        compared = 0;
    if (fit == FIT_SAME)
        fit = compare_specificity(s, a->function, b->function, compared);
    if (fit != FIT_SAME)
        return fit == FIT_BETTER;
    if (a->rewriting != b->rewriting)
        return a->rewriting < b->rewriting;
    if (is_made_in_place(call, a) != is_made_in_place(call, b))
        return is_made_in_place(call, b);
    if ((a->is_inherited || b->is_inherited) && take_same_types(call, a->function, b->function))
        return class_distance(s, decl_class(&a->function->decl), decl_class(&b->function->decl)) > 0;
    bool are_own = is_own(a->function) && is_own(b->function);
    return (!are_own || take_same_types(call, a->function, b->function)) &&
           preference(a->function) > preference(b->function);
}

/* Whether no function could fit better: it is no template, and takes each argument just as it is. */
static bool is_perfect(const Call *call, const Candidate *candidate)
{
    for (uint32_t i = 0; i <= call->arguments.count; i++) {
        const Conversion *conversion = &candidate->conversions[i];
        const Expr *argument = i ? call->arguments.items[i - 1] : call->object;
        if (conversion->rank != RANK_EXACT || conversion->adds_qualifiers)
            return false;
        if (conversion->reference && argument &&
            (conversion->target != argument->type ||
             (!conversion->ignores_category &&
              (conversion->reference == REFERENCE_LVALUE) != (argument->category == LVALUE))))
            return false;
    }
    return !candidate->function->decl.template;
}

void check_unreadable(Sema *s, Found found, SourceLoc loc)
{
    for (uint32_t i = 0; i < found.count; i++) {
        const Decl *decl = found.items[i]->decl;
        if (decl->kind == DECL_UNREADABLE && (!((const Unreadable *)decl)->is_for_host || may_choose_host_function(s)))
            sema_fail_unusable(s, decl, loc);
    }
}

static bool is_known(const Call *call, const Function *function)
{
    for (uint32_t i = 0; i < call->viable.count; i++)
        if (call->viable.items[i].function == function)
            return true;
    return false;
}

static bool same_signature(Decl *a, Decl *b)
{
    const Function *first = declared_function(a), *second = declared_function(b);
    bool compares_results = a->kind == DECL_TEMPLATE || first->kind == FUNCTION_CONVERSION;
    Type seen = *first->type;
    if (!first->has_this || !second->has_this)
        seen.this_qualifiers = second->type->this_qualifiers, seen.this_reference = second->type->this_reference;
    return same_parameters(&seen, second->type) && (!compares_results || first->type->target == second->type->target) &&
           (a->kind != DECL_TEMPLATE ||
            same_template_parameters(&((Template *)a)->source.parameters, &((Template *)b)->source.parameters));
}

bool is_hidden_by_member(const Binding *binding)
{
    const Function *function = decl_is_function(binding->decl) ? declared_function(binding->decl) : NULL;
    if (!function || binding->scope->kind != SCOPE_CLASS || function->decl.parent == binding->scope->owner)
        return false;
    for (const Binding *other = scope_find(binding->scope, binding->name); other; other = other->same_name)
        if (other->decl->parent == binding->scope->owner && other->decl->kind == binding->decl->kind &&
            same_signature(other->decl, binding->decl))
            return true;
    return false;
}

void call_find_viable(Sema *s, Call *call)
{
    call->viable.count = 0;
    for (uint32_t i = 0; i < call->found.count; i++) {
        Binding *binding = call->found.items[i];
        Candidate candidate;
        if (decl_is_function(binding->decl) && !is_hidden_by_member(binding) &&
            check_candidate(s, call, binding, &candidate) && !is_known(call, candidate.function))
            PUSH(s, &call->viable, candidate);
    }
}

static bool needs_explicit_constructor(const Call *call, const Candidate *candidate)
{
    for (uint32_t i = 1; i <= call->arguments.count; i++)
        if (candidate->conversions[i].is_explicit)
            return true;
    return false;
}

/* To g++, such a candidate makes `T x({1, 2})` ambiguous. To nvcc it does not, and code for the device relies on that.
 */
static bool drop_explicit_conversions(Sema *s, Call *call)
{
    uint32_t count = call->viable.count;
    for (uint32_t i = count; !s->context.is_substituting && !call->is_operator && i--;)
        if (call->viable.count > 1 && needs_explicit_constructor(call, &call->viable.items[i]))
            VEC_REMOVE(&call->viable, i);
    return call->viable.count < count;
}

Resolution call_choose(Sema *s, Call *call, Candidate *best)
{
    Candidate *leader = call->viable.count ? call->viable.items : NULL;
    for (uint32_t i = 1; i < call->viable.count; i++)
        if (is_better(s, call, &call->viable.items[i], leader))
            leader = &call->viable.items[i];
    if (!leader || !is_perfect(call, leader))
        check_unreadable(s, call->found, call->loc);
    if (!leader)
        return RESOLVED_NONE;
    *best = *leader;
    for (uint32_t i = 0; i < call->viable.count; i++)
        if (&call->viable.items[i] != leader && !is_better(s, call, leader, &call->viable.items[i]))
            return drop_explicit_conversions(s, call) ? call_choose(s, call, best) : RESOLVED_AMBIGUOUS;
    return RESOLVED;
}

Resolution call_resolve(Sema *s, Call *call, Candidate *best)
{
    call_find_viable(s, call);
    return call_choose(s, call, best);
}

void call_explain(Sema *s, Call *call, Problem *problem)
{
    Candidate best;
    if (s->context.is_substituting)
        return;
    call->explanation = problem;
    call_resolve(s, call, &best);
    call->explanation = NULL;
    for (uint32_t i = 0; i < call->found.count; i++) {
        const Problem *cause = call->found.items[i]->decl->problem;
        if (call->found.items[i]->decl->kind == DECL_UNREADABLE)
            problem_note(s, problem, cause->loc, "a candidate could not be read: %s", cause->text);
    }
}

static const char *arguments_text(Sema *s, ExprVec arguments)
{
    enum { MOST_SHOWN = 32 };
    Buffer text = {.arena = s->arena};
    for (uint32_t i = 0; i < MIN(arguments.count, MOST_SHOWN); i++) {
        const Expr *argument = arguments.items[i];
        buffer_printf(&text, "%s%s", i ? ", " : "",
                      argument->kind == EXPR_BRACED      ? "{...}"
                      : argument->kind == EXPR_OVERLOADS ? argument->as.overloads->id.name->text
                                                         : TYPE_TEXT(s, argument->type));
    }
    if (arguments.count > MOST_SHOWN)
        buffer_printf(&text, ", and %u more", arguments.count - MOST_SHOWN);
    return buffer_text(&text);
}

void call_fail_ambiguous(Sema *s, const Call *call, const Candidate *best, const char *what)
{
    Problem *problem =
        problem_new(s, call->loc, "the call '%s(%s)' is ambiguous", what, arguments_text(s, call->arguments));
    for (uint32_t i = 0; i < call->viable.count; i++) {
        const Candidate *rival = &call->viable.items[i];
        if (rival->function == best->function || !is_better(s, call, best, rival))
            problem_note(s, problem, rival->function->decl.loc, "candidate '%s'",
                         function_text(s->arena, rival->function));
    }
    problem_raise(s, problem);
}

Candidate call_require(Sema *s, Call *call, const char *what)
{
    Candidate best;
    Resolution resolution = call_resolve(s, call, &best);
    if (resolution == RESOLVED)
        return best;
    if (call->found.count == 1 && call->found.items[0]->decl->kind == DECL_UNREADABLE)
        sema_fail_unusable(s, call->found.items[0]->decl, call->loc);
    what = what ? what : DECL_TEXT(s, call->constructs);
    if (resolution == RESOLVED_AMBIGUOUS)
        call_fail_ambiguous(s, call, &best, what);
    Problem *problem =
        problem_new(s, call->loc, "no matching %s for '%s(%s)'", call->constructs ? "constructor" : "function", what,
                    arguments_text(s, call->arguments));
    call_explain(s, call, problem);
    problem_raise(s, problem);
}

static bool is_preferred(Sema *s, const Function *a, const Function *b)
{
    Fit fit = compare_specificity(s, a, b, UINT32_MAX);
    return fit == FIT_SAME ? preference(a) > preference(b) : fit == FIT_BETTER;
}

/* [over.over] */
Function *select_overload(Sema *s, const Overloads *overloads, Type *function_type)
{
    const Id *id = &overloads->id;
    bool needs_noexcept = function_type && function_type->is_noexcept;
    if (needs_noexcept)
        function_type = type_with_noexcept(s, function_type, false);
    FunctionVec matches = {0};
    Function *best = NULL;
    for (uint32_t i = 0; i < id->found.count; i++) {
        Decl *decl = id->found.items[i]->decl;
        Function *function = decl->kind == DECL_FUNCTION && !id->has_arguments ? (Function *)decl : NULL;
        if (decl->kind == DECL_TEMPLATE) {
            if (!function_type && !id->has_arguments)
                return NULL;
            function = deduce_from_type(s, (Template *)decl, id, function_type, id->loc);
        }
        if (function && function_type && function->declared_result != function_type->target)
            require_result_type(s, function, id->loc);
        if (!function || (function_type && function->type != function_type &&
                          type_with_result(s, function->type, function->declared_result) != function_type))
            continue;
        if ((needs_noexcept && !function_is_noexcept(s, function)) || !function_is_satisfied(s, function))
            continue;
        PUSH(s, &matches, function);
        if (!best || is_preferred(s, function, best))
            best = function;
    }
    if (!function_type || !best || best->decl.template)
        check_unreadable(s, id->found, id->loc);
    for (uint32_t i = 0; i < matches.count; i++)
        if (matches.items[i] != best && !(function_type && is_preferred(s, best, matches.items[i])))
            return NULL;
    return best;
}
