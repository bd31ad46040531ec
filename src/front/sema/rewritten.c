/* C++20's rewritten comparisons, [over.match.oper]: `a != b` may call `operator==`, and `a < b` may call `operator<=>`,
 * each with its operands either way round. */
#include "front/sema/rival.h"

static Operator primary_operator(Operator op)
{
    return op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL ? OPERATOR_EQUAL : OPERATOR_THREE_WAY;
}

static Call primary_call(Sema *s, Operator op, const Call *written, Rewriting rewriting)
{
    Expr *const *operands = written->arguments.items;
    bool is_reversed = rewriting == REWRITING_REVERSED;
    return operator_call(
        s, &(Operation){primary_operator(op), operands[is_reversed], operands[!is_reversed], false, written->loc});
}

static void add_rewritten(Sema *s, Operator op, Call *written, Rewriting rewriting)
{
    Call call = primary_call(s, op, written, rewriting);
    call_find_viable(s, &call);
    for (uint32_t i = 0; i < call.viable.count; i++) {
        Candidate candidate = call.viable.items[i];
        candidate.rewriting = rewriting;
        if (rewriting == REWRITING_REVERSED) {
            Conversion first = candidate.conversions[1];
            candidate.conversions[1] = candidate.conversions[2];
            candidate.conversions[2] = first;
        }
        PUSH(s, &written->viable, candidate);
    }
}

Resolution resolve_comparison(Sema *s, Operator op, Call *call, Candidate *best)
{
    Candidate as_written;
    Resolution plain = call_resolve(s, call, &as_written);
    if (primary_operator(op) != op)
        add_rewritten(s, op, call, REWRITING_IN_ORDER);
    add_rewritten(s, op, call, REWRITING_REVERSED);
    Resolution resolution = call_choose(s, call, best);
    /* Compilers keep older code valid, in which an `==` that is not symmetrical would be a rival to itself. */
    if (resolution == RESOLVED_AMBIGUOUS && plain == RESOLVED) {
        *best = as_written;
        return RESOLVED;
    }
    return resolution;
}

Expr *build_rewritten(Sema *s, Operator op, const Call *written, const Candidate *chosen)
{
    Call call = primary_call(s, op, written, chosen->rewriting);
    Expr *result = build_call(s, &call, chosen), *zero = literal_zero(s, call.loc);
    if (primary_operator(op) == OPERATOR_THREE_WAY)
        return chosen->rewriting == REWRITING_REVERSED ? expr_binary(s, op, zero, result, call.loc)
                                                       : expr_binary(s, op, result, zero, call.loc);
    if (result->type->kind != TYPE_BOOL)
        sema_fail(s, call.loc, "an 'operator==' that is called in this way must return 'bool'");
    return op == OPERATOR_EQUAL ? result : expr_unary(s, OPERATOR_NOT, result, call.loc);
}
