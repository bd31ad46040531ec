/* unit.h - a checked translation unit: what the front end hands to lowering. */
#ifndef BARRACUDA_SEMA_UNIT_H
#define BARRACUDA_SEMA_UNIT_H
#include "base/diag.h"
#include "front/sema/tree.h"

typedef struct Sema Sema;

/* A use of a kernel template in host code whose instance only the host compiler can tell. */
typedef struct {
    Template *template;
    SourceLoc loc;
} UnresolvedUse;

/* A declaration that could not be read. */
typedef struct {
    const Name *name; /* the first that it seems to declare, or NULL */
    SourceLoc loc, reason_loc;
    const char *reason;
} SetAside;

typedef struct {
    Arena *arena;
    Diags *diags;
    Types types;
    bool is_cxx20;
    FunctionVec kernels;   /* every defined kernel and instance, in order, each with its body */
    FunctionVec functions; /* every other device function whose body was checked */
    VariableVec variables; /* the __device__, __managed__ and __constant__ variables defined at namespace scope */
    VEC(UnresolvedUse) unresolved;
    bool has_guessed_instances; /* host code was read with a macro that the host compiler lacks */
    VEC(SetAside) set_aside;
    bool is_past_limit;
    bool is_in_doubt; /* the host's own headers might have led to another choice than our small ones did */
    Sema *sema;
} Unit;

/* A function's body, checked now if it has not been. NULL if it has none, if it is being checked, or if it has an
 * error, which is then reported. A constructor's body begins with its base and member initialisers, and a destructor's
 * defers the destruction of members and bases. A virtual function without TARGET_DEVICE is never called. */
const Stmt *unit_body(Unit *unit, Function *function);

/* What initialises a variable, checked now if it has not been. NULL for parameters, for extern and __shared__
 * variables, and after an error. That of a static variable is EXPR_ZERO if none was written, and must be constant. */
const Expr *unit_initializer(Unit *unit, Variable *variable);

/* Text for messages and dumps, such as `const Stack<int, 4> *`, `ns::Stack<int, 4>::pop` and `float f(int)`. */
const char *type_text(Arena *arena, const Type *type);
const char *decl_text(Arena *arena, const Decl *decl);
const char *function_text(Arena *arena, const Function *function);
/* A function template, and a type from its declaration. */
const char *template_text(Arena *arena, const Template *template);
const char *pattern_text(Arena *arena, const Type *type, const Template *template);
#endif
