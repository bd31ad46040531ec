/* exec.h - an executable graph: a private copy of a graph, with its nodes in one order that respects the edges.
 *
 * A launch gives that list to one stream, so branches do not run side by side. A queued launch holds the commands that
 * it was given, so later changes leave it alone. */
#ifndef BARRACUDA_CUDART_GRAPH_EXEC_H
#define BARRACUDA_CUDART_GRAPH_EXEC_H
#include "runtime/cudart/graph/graph.h"

/* Gives the copy of `node` other work of the same type, which it consumes. */
cudaError_t exec_set_work(cudaGraphExec_t exec, cudaGraphNode_t node, Work *work);
#endif
