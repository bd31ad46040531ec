/* lambdas.h - rewrites each extended lambda so that its type tells the device half all about it:
 *
 *     [=] __device__(int i) { out[i] = n; }
 *     __barracuda_extend<NUMBER, KIND, __barracuda_object<decltype(out), ...>, __barracuda_object<decltype(n), ...>>(
 *         [out, n](int i) { ... })
 *
 * The captures are spelt out, so the closure holds just those, in that order. The new names are those of
 * barracuda/host/prelude.h, which declares them only under --extended-lambda or for kernels alone. Otherwise nothing is
 * done. */
#ifndef BARRACUDA_HOST_LAMBDAS_H
#define BARRACUDA_HOST_LAMBDAS_H
#include "front/pp/locals.h"
#include "front/sema/extended.h"
#include "host/editor.h"

typedef struct {
    HostLambdaVec by_number;
    Map by_qualifier; /* the SkimmedLambda of each `__device__` that extends one, by its place */
} Lambdas;

/* Also reports what CUDA does not allow an extended lambda. The bodies are left to the caller. */
Lambdas lambdas_rewrite(Editor *editor);
#endif
