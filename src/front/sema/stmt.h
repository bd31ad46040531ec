/* stmt.h - the statements that stand for other statements, and lambdas. */
#ifndef BARRACUDA_SEMA_STMT_H
#define BARRACUDA_SEMA_STMT_H
#include "front/sema/declare.h"
#include "front/sema/expr.h"

typedef VEC(const Token *) NameTokens;

/* What a range-based for loop is made of. */
typedef struct {
    Expr *condition, *step, *element;
} Range;

/* stmt.c. These add the hidden variables that they need to `out`. */
Range check_range(Sema *s, Expr *range, StmtVec *out);
void declare_bindings(Sema *s, Variable *whole, NameTokens names, StmtVec *out);
/* `value` may be NULL. */
Stmt *check_return(Sema *s, Expr *value, SourceLoc loc);
/* A hidden local of type `declared`, which may hold `auto`. */
Variable *emit_hidden(Sema *s, Type *declared, Expr *value, StmtVec *out);
/* for (index = 0; index < count; index++), with an empty block for a body. `*index` reads the counter. */
Stmt *emit_index_loop(Sema *s, Expr *count, Expr **index, StmtVec *out);

/* jump.c: fails if a goto or a case leads into the life of an object that has a destructor. */
void check_jumps(Sema *s, const Stmt *body);

typedef enum { CAPTURE_NONE, CAPTURE_COPY, CAPTURE_REFERENCE } CaptureKind;

typedef struct {
    Variable *variable; /* NULL for `this` */
    Field *field;
    Expr *value; /* initialises the field, in the enclosing function */
} Capture;

struct Closure {
    CaptureKind by_default;
    VEC(Capture) captures;
    Function *enclosing;
    Type *this_type;    /* of the enclosing function */
    unsigned extension; /* the bits of pp/locals.h, if host code makes it; its captures then have no values */
};

/* lambda.c */
Class *closure_new(Sema *s, CaptureKind by_default, SourceLoc loc);
/* Gives it its place among the closures of its function, once it has a call operator. */
void closure_number(Sema *s, Class *class, bool is_generic);
/* The field for a variable, or with NULL for the enclosing object. */
Field *closure_add_field(Sema *s, Class *class, Variable *variable, Type *type);
/* With no variable, these capture `this` (by reference) or `*this`. */
void closure_capture(Sema *s, Class *class, Variable *variable, CaptureKind kind, SourceLoc loc);
void closure_capture_new(Sema *s, Class *class, Variable *variable);
/* Captures what a generic lambda's body may turn out to need, in the way that its default says. */
void closure_capture_if_local(Sema *s, Class *class, const Decl *decl, SourceLoc loc);
bool closure_captures_nothing(const Closure *closure);
/* Completes the class, and gives the value of the lambda expression. */
Expr *closure_finish(Sema *s, Class *class);
void closure_finish_extended(Sema *s, Class *class);
/* A generic lambda gets its conversion to a pointer to a function once `to` asks for one. */
void closure_offer_conversion(Sema *s, Class *class, const Type *to, SourceLoc loc);
/* Whether a use of an enclosing function's local would reach a lambda's const copy of it, [expr.prim.lambda.capture].
 */
bool would_be_constant_copy(const Function *function, const Variable *variable);
/* A local variable, or with NULL the enclosing object, as `function` reaches it. */
Expr *reach_local(Sema *s, Function *function, Variable *variable, SourceLoc loc);
#endif
