/* conditional.h - nodes that run a graph if, or while, a value on the device says so. */
#ifndef BARRACUDA_CUDART_CONDITIONAL_H
#define BARRACUDA_CUDART_CONDITIONAL_H
#include "runtime/cudart/graph/graph.h"

/* Makes the node's bodies, and tells the program of them through `params`. */
cudaError_t conditional_work(struct cudaConditionalNodeParams *params, Work *work);
/* NULL without memory. */
Conditional *conditional_copy(const Conditional *conditional);
void conditional_destroy(Conditional *conditional);
/* NULL past the last. */
Graph *conditional_body(const Conditional *conditional, size_t index);

/* Adds the nodes of the bodies in `order`, at any depth, to `inner`. Fails if one cannot be in a body. */
cudaError_t conditional_list_inner(const List *order, List *inner);
/* Adds to `batch` what gives the conditions of these nodes their defaults. It takes no references. */
cudaError_t conditional_list_resets(const List *nodes, List *batch);
/* Makes a command that does what the node would now. */
cudaError_t conditional_command(const Conditional *conditional, Command **command);
#endif
