/* Which of two declarations is the more constrained, [temp.constr.order]. One is at least as constrained as another if
 * its constraints imply the other's, whatever each atom's value. */
#include "front/sema/declare.h"
#include "front/sema/template.h"

enum { MAX_ALTERNATIVES = 1 << 16 };

typedef struct List List;
struct List {
    const Normal *first;
    const List *rest;
};

static bool follows_from(const Normal *goal, const List *atoms)
{
    if (goal->kind == NORMAL_AND)
        return follows_from(goal->left, atoms) && follows_from(goal->right, atoms);
    if (goal->kind == NORMAL_OR)
        return follows_from(goal->left, atoms) || follows_from(goal->right, atoms);
    while (atoms && atoms->first->identity != goal->identity)
        atoms = atoms->rest;
    return atoms != NULL;
}

typedef struct {
    Sema *s;
    const Normal *goal;
    uint32_t alternatives;
} Proof;

/* Takes `known` apart into atoms. Each `||` in it makes two cases, and the goal must follow in both. */
static bool implies(Proof *proof, const List *known, const List *atoms)
{
    if (!known)
        return follows_from(proof->goal, atoms);
    const Normal *normal = known->first;
    if (normal->kind == NORMAL_ATOM)
        return implies(proof, known->rest, &(List){normal, atoms});
    List right = {normal->right, known->rest};
    if (normal->kind == NORMAL_AND)
        return implies(proof, &(List){normal->left, &right}, atoms);
    sema_check_limit(proof->s, current_loc(proof->s), ++proof->alternatives, MAX_ALTERNATIVES,
                     "these constraints have too many alternatives to compare");
    return follows_from(proof->goal, atoms) ||
           (implies(proof, &(List){normal->left, known->rest}, atoms) && implies(proof, &right, atoms));
}

static bool subsumes(Sema *s, const Normal *a, const Normal *b)
{
    return implies(&(Proof){s, b, 0}, &(List){a, NULL}, NULL);
}

static bool has_constraints(const Constrained *subject)
{
    return subject->trailing.scope || (subject->source && subject->source->constraints.count);
}

bool is_more_constrained(Sema *s, Constrained a, Constrained b)
{
    if (!has_constraints(&a) || !has_constraints(&b))
        return has_constraints(&a);
    const Normal *first = s->grammar->normal_form(s, &a), *second = s->grammar->normal_form(s, &b);
    return subsumes(s, first, second) && !subsumes(s, second, first);
}

/* The first declaration has them in the scope that they were written for. */
Constrained constrained_template(const Template *template, TemplateArgs arguments)
{
    const TemplateSource *source = template->earlier.count ? &template->earlier.items[0] : &template->source;
    return (Constrained){&template->decl, source, arguments, {0}};
}

Constrained constrained_function(const Function *function)
{
    Constrained subject = {.decl = &function->decl};
    if (function->decl.template)
        subject = constrained_template(function->decl.template, function->decl.arguments);
    subject.trailing = function->source->constraint;
    return subject;
}

void require_satisfied(Sema *s, const Template *template, TemplateArgs arguments, SourceLoc loc)
{
    Constrained subject = constrained_template(template, arguments);
    if (has_constraints(&subject) && !template_args_are_dependent(arguments) &&
        !s->grammar->constraints_hold(s, &subject))
        sema_fail(s, loc, "these arguments do not meet the constraints of '%s'", DECL_TEXT(s, template));
}

bool function_is_satisfied(Sema *s, Function *function)
{
    FunctionSource *source = function->source;
    if (source->constraint.scope && !source->is_satisfied && !source->is_unsatisfied) {
        source->is_satisfied =
            s->grammar->constraints_hold(s, &(Constrained){&function->decl, NULL, {0}, source->constraint});
        source->is_unsatisfied = !source->is_satisfied;
    }
    return !source->is_unsatisfied;
}
