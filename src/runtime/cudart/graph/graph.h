/* graph.h - nodes of work, each with the nodes that it comes after. As in CUDA, one thread at a time may use a graph.
 */
#ifndef BARRACUDA_CUDART_GRAPH_H
#define BARRACUDA_CUDART_GRAPH_H
#include "runtime/cudart/graph/paths.h"
#include "runtime/cudart/work.h"

typedef struct {
    Graph *graph;
    size_t index;                     /* among its graph's nodes */
    cudaGraphNode_t handle, original; /* the second is what it is a copy of, or NULL */
    Work work;
    List after;
    void **arguments; /* of a kernel, once the program has asked for them */
    Paths paths;      /* by the latest flattening; of a child graph, those to its end */
    bool is_disabled; /* in an executable graph */
    bool is_marked;   /* by the latest walk */
} Node;

struct Graph {
    cudaGraph_t handle;
    List nodes;           /* in the order of their making */
    bool is_the_programs; /* otherwise it belongs to a node, a capture or an executable graph */
};

void work_release(Work *work);
/* On failure, the copy needs no release. */
cudaError_t work_copy(Work *copy, const Work *work);
/* The graphs that it owns, in turn: a child, or a conditional's bodies. NULL past the last. */
Graph *work_graph(const Work *work, size_t index);

/* Both give NULL without memory. */
Graph *graph_create(void);
Graph *graph_copy(const Graph *graph);
/* Accepts NULL. */
void graph_destroy(Graph *graph);
/* From now on the program destroys the graph, or else a reset of the context does. */
cudaGraph_t graph_hand_over(Graph *graph, const Context *context);

/* These give NULL for a handle that is not one, or not of that graph. */
Graph *graph_find(cudaGraph_t handle);
Node *node_find(cudaGraphNode_t handle);
Node *graph_node(const Graph *graph, cudaGraphNode_t handle);
/* The node of this graph or its children that is a copy of `original`, or NULL. */
Node *graph_copy_of(const Graph *graph, cudaGraphNode_t original);

/* Consumes the work. */
cudaError_t graph_add_node(Graph *graph, const cudaGraphNode_t *after, size_t count, Work *work,
                           cudaGraphNode_t *handle);
bool graph_has_memory_nodes(const Graph *graph);
/* Marks the nodes with these handles and all that they come after, and no others. */
void graph_mark_earlier(const Graph *graph, const List *handles);
/* Adds the nodes to `order`, each after those that it depends on, and with a child's in its place. Fails on a cycle. */
cudaError_t graph_flatten(const Graph *graph, List *order);

static inline Node *node_at(const List *nodes, size_t index)
{
    return nodes->items[index];
}
#endif
