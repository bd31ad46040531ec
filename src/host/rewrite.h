/* rewrite.h - turns a CUDA file, as the host compiler preprocessed it, into plain C++.
 *
 *     k<<<grid, block>>>(x)            (__launch_configuration(grid, block) ? (void)0 : (void)k(x))
 *     __global__ void k(int) { ... }   a stub, as stub.h shows
 *     __device__ int f() { ... }       int f() { __barracuda_on_host(); }
 *     [=] __device__(int i) { ... }    a lambda in a wrapper, as lambdas.h shows
 *
 * Nothing is parsed: the shape of the tokens around CUDA's qualifiers is enough. The new names are those of
 * barracuda/host/prelude.h. */
#ifndef BARRACUDA_HOST_REWRITE_H
#define BARRACUDA_HOST_REWRITE_H
#include "front/sema/extended.h"
#include "host/editor.h"

/* What the body of a device function calls in its place. */
#define REWRITE_TRAP "__barracuda_on_host"

/* What the numbers in the new text stand for. */
typedef struct {
    IndexVec kernels; /* where each kernel or kernel template is defined */
    HostLambdaVec lambdas;
    bool has_kernel_templates;
} Rewritten;

/* Unless it is NULL, `mark_intrinsic` gives an attribute for each of the device's intrinsics that is declared. */
Rewritten host_rewrite(Editor *editor, const char *(*mark_intrinsic)(Arena *, const Name *));

/* The first token of the postfix expression that ends before the `<<<` of a launch. */
const Token *launch_callee(const Token *opener);
/* The first of the `>` that close a launch's configuration, given the `(` of its arguments. The rewritten call stands
 * there. */
const Token *launch_closer(const Token *arguments);
/* The function or lambda that a qualifier belongs to, given the start of the declaration that it stands in. The body
 * is NULL unless it defines one. */
Skimmed qualified_function(const Token *start, const Token *qualifier);
#endif
