/* rival.h - the built-in operators, as candidates in overload resolution. */
#ifndef BARRACUDA_SEMA_RIVAL_H
#define BARRACUDA_SEMA_RIVAL_H
#include "front/sema/overload.h"

/* An operator with its operands. A postfix one has a second operand, 0, as its function does.
 * OPERATOR_NONE stands for `?:`, with its two results. */
typedef struct {
    Operator op;
    Expr *a, *b;
    bool is_postfix;
    SourceLoc loc;
} Operation;

typedef struct {
    Type *parameters[2]; /* the second is NULL for one operand */
    Conversion conversions[2];
} Rival;

typedef VEC(Rival) Rivals;

static inline bool operator_is_compound_assignment(Operator op)
{
    return op >= OPERATOR_PLUS_ASSIGN && op <= OPERATOR_SHIFT_RIGHT_ASSIGN;
}

/* `+` for `+=` */
static inline Operator operator_without_assignment(Operator op)
{
    return (Operator)(op - OPERATOR_PLUS_ASSIGN + OPERATOR_PLUS);
}

static inline bool operator_changes(Operator op)
{
    return operator_is_compound_assignment(op) || op == OPERATOR_INCREMENT || op == OPERATOR_DECREMENT;
}

static inline bool operator_compares(Operator op)
{
    return op >= OPERATOR_EQUAL && op <= OPERATOR_THREE_WAY;
}

static inline bool operator_is_logical(Operator op)
{
    return op == OPERATOR_NOT || op == OPERATOR_LOGICAL_AND || op == OPERATOR_LOGICAL_OR;
}

/* Those that are viable. There are none for `=`, `,`, `.*` and the `&` that takes an address: do not ask. */
Rivals find_rivals(Sema *s, const Operation *o);
/* NULL if there is none, or none that is better than all the others. */
const Rival *best_rival(Sema *s, Rivals rivals);
/* How it fits, compared with one of the program's operators. */
Fit compare_rival(Sema *s, const Rival *rival, const Candidate *candidate);

/* operator.c: the program's own operators that it finds, as a call that is yet to be resolved. */
Call operator_call(Sema *s, const Operation *o);

/* rewritten.c: C++20's comparisons, which may call another operator than their own. */
Resolution resolve_comparison(Sema *s, Operator op, Call *call, Candidate *best);
Expr *build_rewritten(Sema *s, Operator op, const Call *written, const Candidate *chosen);
#endif
