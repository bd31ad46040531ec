/* identify.h - finds the kernel that a mangled name stands for, and instantiates it if it is a template's.
 *
 * A mangled name spells each scope and each template argument's type, so nothing is looked up by the rules of C++, and
 * no `using` or overload elsewhere in the file can change the answer. */
#ifndef BARRACUDA_SEMA_IDENTIFY_H
#define BARRACUDA_SEMA_IDENTIFY_H
#include "front/sema/demangle.h"
#include "front/sema/extended.h"

/* A kernel as the host compiler knows it. */
typedef struct {
    const Mangled *name;
    const Mangled *type;   /* a pointer to its function type, which tells overloads apart */
    SourceLoc loc;         /* of its definition */
    HostLambdaVec lambdas; /* by the numbers that its name may hold */
} KernelIdentity;

/* Once the unit's declarations have been read. The kernel joins those that are checked and compiled. If there is none,
 * this returns NULL, and the reason is among the unit's errors. */
Function *identify_and_compile(Unit *unit, const KernelIdentity *identity);
/* The same, but it only looks, and keeps quiet. */
Function *identify_kernel(Unit *unit, const KernelIdentity *identity);
/* NULL if the unit has no such variable. */
Variable *identify_variable(Unit *unit, const Mangled *name);
#endif
