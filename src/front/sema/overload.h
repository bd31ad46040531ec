/* overload.h - overload resolution, [over.match]. */
#ifndef BARRACUDA_SEMA_OVERLOAD_H
#define BARRACUDA_SEMA_OVERLOAD_H
#include "front/sema/init.h"

/* How a C++20 comparison reaches a function other than its own. */
typedef enum { REWRITING_NONE, REWRITING_IN_ORDER, REWRITING_REVERSED } Rewriting;

typedef struct {
    Binding *binding;
    Function *function;
    Conversion *conversions; /* of the object, then of each argument */
    Conversion result;       /* of a conversion function's result */
    bool is_inherited;
    Rewriting rewriting;
} Candidate;

typedef struct {
    SourceLoc loc;
    Expr *object;
    ExprVec arguments;
    const Id *id;      /* for its template arguments; may be NULL */
    Type *converts_to; /* when conversion functions are candidates: what is wanted of arguments[0] */
    Class *constructs;
    bool is_direct;         /* `T(x)`: a copy of a T may take it from an explicit conversion function */
    bool is_operator;       /* a member function takes its object from the arguments */
    bool skips_explicit;    /* copy-initialisation */
    bool first_is_standard; /* no user-defined conversion of the first argument */
    bool first_copies_list; /* likewise, but only for a parameter of the class being constructed */

    Found found;
    VEC(Candidate) viable;
    Problem *explanation; /* takes a note on each candidate, if set */
} Call;

typedef enum { RESOLVED, RESOLVED_NONE, RESOLVED_AMBIGUOUS } Resolution;

void call_add(Sema *s, Call *call, Found found);
void call_add_constructors(Sema *s, Call *call, Class *class);
/* The function, or the pattern of a function template; NULL for anything else. */
Function *declared_function(Decl *decl);
/* Fails if one of these could not be read, since it might have been the best. */
void check_unreadable(Sema *s, Found found, SourceLoc loc);
/* A using-declaration does not bring in what the class itself declares with the same parameters. */
bool is_hidden_by_member(const Binding *binding);
/* Finds the best of call->found, in two steps. */
Resolution call_resolve(Sema *s, Call *call, Candidate *best);
void call_find_viable(Sema *s, Call *call);
Resolution call_choose(Sema *s, Call *call, Candidate *best);
/* The best, or an error that lists the candidates. `what` names them. */
Candidate call_require(Sema *s, Call *call, const char *what);
NO_RETURN void call_fail_ambiguous(Sema *s, const Call *call, const Candidate *best, const char *what);
/* Adds a note on why each candidate failed. */
void call_explain(Sema *s, Call *call, Problem *problem);

/* The function among these that has this type, or with no type the only one; else NULL. */
Function *select_overload(Sema *s, const Overloads *overloads, Type *function_type);

/* user_conversion.c */
typedef struct {
    Call call;
    Candidate best;
} UserConversion;

/* Its own and those of its bases that they do not hide. */
Found conversion_functions(Sema *s, const Class *class);
/* The constructor or conversion function that turns `from` into `to`, which is no base of it, nor a reference to one.
 */
Resolution find_user_conversion(Sema *s, Expr *from, Type *to, Directness directness, UserConversion *found);
/* Whether a conversion function gives something to which the reference can be bound directly. */
bool converts_to_place(Sema *s, Expr *from, Type *reference);
/* The results of the conversion functions that need no target to deduce them from. */
TypeVec offered_types(Sema *s, const Expr *object, bool counts_explicit);
/* An object of a class as the one wanted type that it converts to, [conv]/5. Anything else stays as it is. */
typedef bool TypeTest(const Type *type);
Expr *to_offered(Sema *s, Expr *object, TypeTest *is_wanted);

/* call.c: the call of a candidate, with its arguments converted. */
Expr *build_call(Sema *s, const Call *call, const Candidate *chosen);
Expr *build_construction(Sema *s, Type *type, const Call *call, const Candidate *chosen);
Expr *build_direct_call(Sema *s, Function *function, Expr *object, ExprVec arguments, SourceLoc loc);
Expr *pass_argument(Sema *s, Type *parameter, Expr *argument);
Expr *pass_variadic(Sema *s, Expr *argument);
/* Fails if it is deleted, and deduces its result type if need be. */
void require_callable(Sema *s, Function *function, SourceLoc loc);
#endif
