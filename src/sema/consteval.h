/* consteval.h - evaluates checked expressions at compile time. It reports nothing itself. */
#ifndef BARRACUDA_SEMA_CONSTEVAL_H
#define BARRACUDA_SEMA_CONSTEVAL_H
#include "sema/unit.h"

/* Why something is not a constant. */
typedef struct {
    SourceLoc loc;
    const char *reason;
} NotConstant;

/* The value of a scalar prvalue, as a literal of its type: EXPR_INTEGER, EXPR_FLOAT, EXPR_MEMBER_POINTER, EXPR_ZERO for
 * a null pointer, or EXPR_ADDRESS of an EXPR_FUNCTION or a static EXPR_VARIABLE. Otherwise NULL, with `why` filled. */
Expr *consteval_scalar(Unit *unit, const Expr *expr, NotConstant *why);
/* Whether a variable's initialiser is a constant expression. */
bool consteval_variable(Unit *unit, Variable *variable, NotConstant *why);
#endif
