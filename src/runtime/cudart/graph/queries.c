/* queries.c - what a program can ask about a graph's shape. */
#include "runtime/cudart/graph/graph.h"

/* An answer that is a list. Without an array, the program learns its length. With one, it gets as much as fits, and
 * NULL in the rest. */
typedef struct {
    cudaGraphNode_t *nodes;
    size_t room, length;
} Answer;

static void add(Answer *answer, const Node *node)
{
    if (answer->nodes && answer->length < answer->room)
        answer->nodes[answer->length] = node->handle;
    answer->length++;
}

static cudaError_t conclude(const Answer *answer, size_t *count)
{
    for (size_t i = answer->length; answer->nodes && i < answer->room; i++)
        answer->nodes[i] = NULL;
    *count = answer->nodes ? MIN(answer->length, answer->room) : answer->length;
    return cudaSuccess;
}

static bool is_any(const Node *node, const Node *other)
{
    (void)node;
    (void)other;
    return true;
}

static bool is_root(const Node *node, const Node *other)
{
    (void)other;
    return !node->after.count;
}

static bool comes_after(const Node *node, const Node *other)
{
    return list_has(&node->after, other);
}

static cudaError_t select_from(const List *all, bool (*is_wanted)(const Node *, const Node *), const Node *other,
                               cudaGraphNode_t *nodes, size_t *count)
{
    if (!all || !count)
        return cudaErrorInvalidValue;
    Answer answer = {nodes, nodes ? *count : 0, 0};
    for (size_t i = 0; i < all->count; i++)
        if (is_wanted(node_at(all, i), other))
            add(&answer, node_at(all, i));
    return conclude(&answer, count);
}

static const List *nodes_of(cudaGraph_t handle)
{
    const Graph *graph = graph_find(handle);
    return graph ? &graph->nodes : NULL;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return select_from(nodes_of(graph), is_any, NULL, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return select_from(nodes_of(graph), is_root, NULL, nodes, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count)
{
    const Node *found = node_find(node);
    return select_from(found ? &found->after : NULL, is_any, NULL, nodes, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count)
{
    const Node *found = node_find(node);
    return select_from(found ? &found->graph->nodes : NULL, comes_after, found, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count)
{
    const List *nodes = nodes_of(graph);
    if (!nodes || !count || !from != !to)
        return cudaErrorInvalidValue;
    Answer earlier = {from, from ? *count : 0, 0}, later = {to, earlier.room, 0};
    for (size_t i = 0; i < nodes->count; i++) {
        const Node *node = node_at(nodes, i);
        for (size_t j = 0; j < node->after.count; j++) {
            add(&earlier, node_at(&node->after, j));
            add(&later, node);
        }
    }
    conclude(&earlier, count);
    return conclude(&later, count);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    const Node *found = node_find(node);
    if (!found || !type)
        return cudaErrorInvalidValue;
    *type = found->work.type;
    return cudaSuccess;
}

static void print_label(FILE *file, const Work *work)
{
    static const char *const names[cudaGraphNodeTypeCount] = {[cudaGraphNodeTypeMemcpy] = "copy",
                                                              [cudaGraphNodeTypeMemset] = "fill",
                                                              [cudaGraphNodeTypeHost] = "host function",
                                                              [cudaGraphNodeTypeGraph] = "child graph",
                                                              [cudaGraphNodeTypeEmpty] = "empty",
                                                              [cudaGraphNodeTypeWaitEvent] = "wait for event",
                                                              [cudaGraphNodeTypeEventRecord] = "record event",
                                                              [cudaGraphNodeTypeMemAlloc] = "allocate",
                                                              [cudaGraphNodeTypeMemFree] = "free",
                                                              [cudaGraphNodeTypeConditional] = "conditional"};
    for (const char *at = work->type == cudaGraphNodeTypeKernel ? work->as.kernel.code->name : names[work->type]; *at;
         at++)
        fprintf(file, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
}

/* The flags ask for details that are not printed, so they are refused. */
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags)
{
    const List *nodes = nodes_of(graph);
    if (!nodes || !path || flags)
        return nodes && path ? cudaErrorNotSupported : cudaErrorInvalidValue;
    FILE *file = fopen(path, "we");
    if (!file)
        return cudaErrorOperatingSystem;
    fputs("digraph {\n", file);
    for (size_t i = 0; i < nodes->count; i++) {
        const Node *node = node_at(nodes, i);
        fprintf(file, "    %zu [label=\"", i);
        print_label(file, &node->work);
        fputs("\"];\n", file);
        for (size_t j = 0; j < node->after.count; j++)
            fprintf(file, "    %zu -> %zu;\n", node_at(&node->after, j)->index, i);
    }
    fputs("}\n", file);
    return fclose(file) ? cudaErrorOperatingSystem : cudaSuccess;
}
