/* extended.h - what the host half reports of an extended lambda, from which the device half makes its closure.
 *
 * The names of the captures come from the rewriter, host/lambdas.c. Their types, and the function around the lambda,
 * come from the host compiler, in the mangled name of a kernel. */
#ifndef BARRACUDA_SEMA_EXTENDED_H
#define BARRACUDA_SEMA_EXTENDED_H
#include "front/sema/unit.h"

/* The class template of barracuda/host/prelude.h that stands for the closure in host code. */
#define EXTENDED_WRAPPER "__barracuda_lambda"
#define CAPTURED_THIS "this"
#define CAPTURED_OBJECT "*this"

typedef struct {
    SourceLoc loc;
    uint32_t ordinal, sibling_count; /* among the extended lambdas of its function */
    VEC(const char *) names; /* its captures, in the order of their fields; then what it only mentions, as in sizeof */
    uint32_t capture_count;
    const char *refusal; /* the rule of CUDA's that it breaks at `loc`, or NULL */
} HostLambda;

typedef VEC(HostLambda) HostLambdaVec;

typedef struct {
    uint64_t size, alignment;
} Room;

typedef struct {
    Type *type;       /* as the variable is declared. NULL if the device half cannot name it */
    Problem *problem; /* why not */
    Room room;
} ReportedVariable;

typedef struct {
    const HostLambda *lambda;
    Function *function;                /* the outermost around it */
    const ReportedVariable *variables; /* one for each of its names */
    Room room;
} LambdaReport;
#endif
