/* graph.c - the shape of a graph: making, copying, linking and walking it. */
#include "runtime/cudart/graph/graph.h"

#include "runtime/cudart/graph/conditional.h"
#include "runtime/cudart/graph/memory.h"
#include "runtime/cudart/handles.h"

#include <stdlib.h>

/* A node is part of its graph. */
static const HandleKind node_kind = {handle_keep_object};

static bool has_memory(const Work *work)
{
    return work->type == cudaGraphNodeTypeMemAlloc || work->type == cudaGraphNodeTypeMemFree;
}

void work_release(Work *work)
{
    command_release(work->command);
    if (work->type == cudaGraphNodeTypeGraph)
        graph_destroy(work->as.child);
    else if (work->type == cudaGraphNodeTypeConditional)
        conditional_destroy(work->as.conditional);
    else if (has_memory(work))
        graph_memory_release(work->as.memory);
}

cudaError_t work_copy(Work *copy, const Work *work)
{
    *copy = *work;
    if (work->type == cudaGraphNodeTypeGraph && !(copy->as.child = graph_copy(work->as.child)))
        return cudaErrorMemoryAllocation;
    if (work->type == cudaGraphNodeTypeConditional && !(copy->as.conditional = conditional_copy(work->as.conditional)))
        return cudaErrorMemoryAllocation;
    if (has_memory(work))
        graph_memory_retain(work->as.memory);
    command_retain(work->command);
    return cudaSuccess;
}

Graph *work_graph(const Work *work, size_t index)
{
    if (work->type == cudaGraphNodeTypeConditional)
        return conditional_body(work->as.conditional, index);
    return work->type == cudaGraphNodeTypeGraph && !index ? work->as.child : NULL;
}

static void free_node(Node *node)
{
    handle_destroy(&node_kind, node->handle);
    work_release(&node->work);
    list_free(&node->after);
    free((void *)node->arguments);
    free(node);
}

static void free_graph(void *object)
{
    Graph *graph = object;
    for (size_t i = 0; i < graph->nodes.count; i++)
        free_node(node_at(&graph->nodes, i));
    list_free(&graph->nodes);
    free(graph);
}

static const HandleKind graph_kind = {free_graph};

Graph *graph_create(void)
{
    Graph *graph = calloc(1, sizeof *graph);
    cudaGraph_t handle = graph ? handle_create(&graph_kind, graph, NULL) : NULL;
    if (!handle)
        return NULL;
    graph->handle = handle;
    return graph;
}

void graph_destroy(Graph *graph)
{
    if (graph)
        handle_destroy(&graph_kind, graph->handle);
}

cudaGraph_t graph_hand_over(Graph *graph, const Context *context)
{
    graph->is_the_programs = true;
    handle_set_owner(&graph_kind, graph->handle, context);
    return graph->handle;
}

Graph *graph_find(cudaGraph_t handle)
{
    return handle_object(&graph_kind, handle);
}

Node *node_find(cudaGraphNode_t handle)
{
    return handle_object(&node_kind, handle);
}

Node *graph_node(const Graph *graph, cudaGraphNode_t handle)
{
    Node *node = node_find(handle);
    return node && node->graph == graph ? node : NULL;
}

/* Consumes the work. NULL without memory. */
static Node *add_unlinked(Graph *graph, Work *work)
{
    Node *node = malloc(sizeof *node);
    if (!node) {
        work_release(work);
        return NULL;
    }
    *node = (Node){.graph = graph, .index = graph->nodes.count, .work = *work};
    if ((node->handle = handle_create(&node_kind, node, NULL)) && list_add(&graph->nodes, node))
        return node;
    free_node(node);
    return NULL;
}

Graph *graph_copy(const Graph *graph)
{
    Graph *copy = graph_create();
    bool is_whole = copy != NULL;
    for (size_t i = 0; i < graph->nodes.count && is_whole; i++) {
        Work work;
        is_whole = !work_copy(&work, &node_at(&graph->nodes, i)->work) && add_unlinked(copy, &work);
    }
    for (size_t i = 0; i < graph->nodes.count && is_whole; i++) {
        const Node *original = node_at(&graph->nodes, i);
        Node *node = node_at(&copy->nodes, i);
        node->original = original->handle;
        for (size_t j = 0; j < original->after.count && is_whole; j++)
            is_whole = list_add(&node->after, copy->nodes.items[node_at(&original->after, j)->index]);
    }
    if (is_whole)
        return copy;
    graph_destroy(copy);
    return NULL;
}

static cudaError_t link_nodes(Node *from, Node *to)
{
    if (!from || !to || from == to || list_has(&to->after, from))
        return cudaErrorInvalidValue;
    return list_add(&to->after, from) ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t graph_add_node(Graph *graph, const cudaGraphNode_t *after, size_t count, Work *work,
                           cudaGraphNode_t *handle)
{
    Node *node = add_unlinked(graph, work);
    if (!node)
        return cudaErrorMemoryAllocation;
    cudaError_t error = after || !count ? cudaSuccess : cudaErrorInvalidValue;
    for (size_t i = 0; i < count && !error; i++)
        error = link_nodes(graph_node(graph, after[i]), node);
    if (error) {
        graph->nodes.count--;
        free_node(node);
    } else {
        *handle = node->handle;
    }
    return error;
}

bool graph_has_memory_nodes(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (has_memory(&node_at(&graph->nodes, i)->work))
            return true;
    return false;
}

static void unmark(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        node_at(&graph->nodes, i)->is_marked = false;
}

/* Nodes mostly depend on older ones, and then one pass from the newest finds all. */
void graph_mark_earlier(const Graph *graph, const List *handles)
{
    unmark(graph);
    for (size_t i = 0; i < handles->count; i++) {
        Node *node = graph_node(graph, handles->items[i]);
        if (node)
            node->is_marked = true;
    }
    for (bool has_missed = true; has_missed;) {
        has_missed = false;
        for (size_t i = graph->nodes.count; i--;) {
            const Node *node = node_at(&graph->nodes, i);
            for (size_t j = 0; node->is_marked && j < node->after.count; j++) {
                Node *earlier = node_at(&node->after, j);
                has_missed |= !earlier->is_marked && earlier->index > i;
                earlier->is_marked = true;
            }
        }
    }
}

/* A node that waits for its place, and how many of those that it comes after have theirs. */
typedef struct {
    Node *node;
    size_t placed_count;
} Waiting;

static cudaError_t flatten(const Graph *graph, List *order, Paths *paths);

/* All that the node comes after have their places. `start` leads to its graph. */
static cudaError_t append(Node *node, List *order, Paths start)
{
    node->is_marked = true;
    node->paths = start;
    for (size_t i = 0; i < node->after.count; i++)
        paths_join(&node->paths, node_at(&node->after, i)->paths);
    if (node->work.type == cudaGraphNodeTypeGraph)
        return flatten(node->work.as.child, order, &node->paths);
    paths_join(&node->paths, (Paths){order->count + 1, 1});
    return list_add(order, node) ? cudaSuccess : cudaErrorMemoryAllocation;
}

/* A chain of waiting nodes that is longer than the graph has gone round a cycle. */
static cudaError_t place(Node *last, Waiting *chain, List *order, Paths start)
{
    cudaError_t error = cudaSuccess;
    chain[0] = (Waiting){last, 0};
    for (size_t length = 1; length && !error;) {
        Waiting *top = &chain[length - 1];
        if (top->placed_count < top->node->after.count) {
            Node *earlier = node_at(&top->node->after, top->placed_count++);
            if (!earlier->is_marked && length == last->graph->nodes.count)
                return cudaErrorInvalidValue;
            if (!earlier->is_marked)
                chain[length++] = (Waiting){earlier, 0};
            continue;
        }
        length--;
        error = append(top->node, order, start);
    }
    return error;
}

/* `paths` come as those to its start, and leave as those to its end. */
static cudaError_t flatten(const Graph *graph, List *order, Paths *paths)
{
    Waiting *chain = malloc((graph->nodes.count + 1) * sizeof *chain);
    cudaError_t error = chain ? cudaSuccess : cudaErrorMemoryAllocation;
    unmark(graph);
    for (size_t i = 0; i < graph->nodes.count && !error; i++)
        if (!node_at(&graph->nodes, i)->is_marked)
            error = place(node_at(&graph->nodes, i), chain, order, *paths);
    for (size_t i = 0; i < graph->nodes.count; i++)
        paths_join(paths, node_at(&graph->nodes, i)->paths);
    free(chain);
    return error;
}

cudaError_t graph_flatten(const Graph *graph, List *order)
{
    return flatten(graph, order, &(Paths){0, 0});
}

/* Without an original, the graph is empty. */
static cudaError_t create_for_program(cudaGraph_t *handle, const Graph *original)
{
    Context *context;
    cudaError_t error = handle ? context_enter(&context) : cudaErrorInvalidValue;
    if (error)
        return error;
    Graph *graph = original ? graph_copy(original) : graph_create();
    if (graph)
        *handle = graph_hand_over(graph, context);
    return graph ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    return flags ? cudaErrorInvalidValue : create_for_program(graph, NULL);
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original)
{
    const Graph *graph = graph_find(original);
    if (!graph)
        return cudaErrorInvalidValue;
    return graph_has_memory_nodes(graph) ? cudaErrorNotSupported : create_for_program(clone, graph);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    Graph *found = graph_find(graph);
    if (!found || !found->is_the_programs)
        return cudaErrorInvalidValue;
    graph_destroy(found);
    return cudaSuccess;
}

Node *graph_copy_of(const Graph *graph, cudaGraphNode_t original)
{
    const Node *known = node_find(original);
    Node *likely = known && known->index < graph->nodes.count ? node_at(&graph->nodes, known->index) : NULL;
    if (likely && likely->original == original)
        return likely;
    for (size_t i = 0; original && i < graph->nodes.count; i++) {
        Node *node = node_at(&graph->nodes, i), *found = node->original == original ? node : NULL;
        for (size_t j = 0; !found && work_graph(&node->work, j); j++)
            found = graph_copy_of(work_graph(&node->work, j), original);
        if (found)
            return found;
    }
    return NULL;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original, cudaGraph_t clone)
{
    const Graph *graph = graph_find(clone);
    const Node *copy = graph && node ? graph_copy_of(graph, original) : NULL;
    if (copy)
        *node = copy->handle;
    return copy ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
    Node *doomed = node_find(node);
    if (!doomed || graph_has_memory_nodes(doomed->graph))
        return doomed ? cudaErrorNotSupported : cudaErrorInvalidValue;
    List *nodes = &doomed->graph->nodes;
    list_remove(nodes, doomed);
    for (size_t i = 0; i < nodes->count; i++) {
        node_at(nodes, i)->index = i;
        list_remove(&node_at(nodes, i)->after, doomed);
    }
    free_node(doomed);
    return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                     size_t count)
{
    const Graph *found = graph_find(graph);
    cudaError_t error = found && (!count || (from && to)) ? cudaSuccess : cudaErrorInvalidValue;
    for (size_t i = 0; i < count && !error; i++)
        error = link_nodes(graph_node(found, from[i]), graph_node(found, to[i]));
    return error;
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                        size_t count)
{
    const Graph *found = graph_find(graph);
    if (!found || (count && (!from || !to)))
        return cudaErrorInvalidValue;
    for (size_t i = 0; i < count; i++) {
        Node *later = graph_node(found, to[i]);
        if (!later || !list_remove(&later->after, graph_node(found, from[i])))
            return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}
