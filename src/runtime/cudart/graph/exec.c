/* exec.c - making, changing and launching executable graphs. */
#include "runtime/cudart/graph/exec.h"

#include "runtime/cudart/events.h"
#include "runtime/cudart/graph/capture.h"
#include "runtime/cudart/graph/conditional.h"
#include "runtime/cudart/graph/memory.h"
#include "runtime/cudart/handles.h"
#include "runtime/cudart/streams.h"

#include <stdlib.h>

typedef struct {
    unsigned long long flags;
    pthread_mutex_t lock; /* guards the rest */
    Graph *graph;
    List order;
    List inner;         /* the nodes in the bodies of conditional nodes */
    List batch;         /* commands that have yet to be submitted */
    Fence *last_launch; /* its end. Launches take turns, even from different streams. */
    uint64_t removals;  /* of the memory, when the copies were last checked */
} Exec;

static void mark_instantiated(const Graph *graph, bool is_instantiated)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Work *work = &node_at(&graph->nodes, i)->work;
        if (work->type == cudaGraphNodeTypeMemAlloc)
            __atomic_store_n(&work->as.memory->is_instantiated, is_instantiated, __ATOMIC_RELAXED);
    }
}

static bool is_instantiated(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Work *work = &node_at(&graph->nodes, i)->work;
        if (work->type == cudaGraphNodeTypeMemAlloc &&
            __atomic_load_n(&work->as.memory->is_instantiated, __ATOMIC_RELAXED))
            return true;
    }
    return false;
}

/* Its memory may go with the graph, so a launch that uses any must have ended. */
static void drop_graph(Exec *exec)
{
    if (!exec->graph)
        return;
    if (exec->last_launch && graph_has_memory_nodes(exec->graph))
        exec->last_launch->backend->calls->wait(exec->last_launch);
    mark_instantiated(exec->graph, false);
    graph_destroy(exec->graph);
    list_free(&exec->order);
    list_free(&exec->inner);
}

static void destroy_exec(void *object)
{
    Exec *exec = object;
    drop_graph(exec);
    fence_release(exec->last_launch);
    list_free(&exec->batch);
    pthread_mutex_destroy(&exec->lock);
    free(exec);
}

static const HandleKind exec_kind = {destroy_exec};

/* Takes the executable's lock, unless it fails. */
static cudaError_t lock_exec(cudaGraphExec_t handle, Exec **exec)
{
    cudaError_t error = context_check();
    if (error || !(*exec = handle_object(&exec_kind, handle)))
        return error ? error : cudaErrorInvalidValue;
    pthread_mutex_lock(&(*exec)->lock);
    return cudaSuccess;
}

static cudaError_t unlock_exec(Exec *exec, cudaError_t error)
{
    pthread_mutex_unlock(&exec->lock);
    return error;
}

/* The program goes on knowing the nodes by the handles of the graph that it instantiated. */
static void inherit_names(const Graph *heir, const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *old = node_at(&graph->nodes, i);
        Node *node = node_at(&heir->nodes, i);
        node->original = old->original;
        node->is_disabled = old->is_disabled;
        for (size_t j = 0; work_graph(&node->work, j); j++)
            inherit_names(work_graph(&node->work, j), work_graph(&old->work, j));
    }
}

static cudaError_t list_nodes(const Graph *graph, List *order, List *inner)
{
    cudaError_t error = graph_flatten(graph, order);
    return error ? error : conditional_list_inner(order, inner);
}

/* Makes a copy of the graph the executable's. If that has one already, the two have the same shape. */
static cudaError_t adopt_copy(Exec *exec, const Graph *graph)
{
    Graph *copy = graph_copy(graph);
    List order = {NULL, 0, 0}, inner = {NULL, 0, 0};
    cudaError_t error = copy ? list_nodes(copy, &order, &inner) : cudaErrorMemoryAllocation;
    if (error) {
        list_free(&order);
        list_free(&inner);
        graph_destroy(copy);
        return error;
    }
    if (exec->graph)
        inherit_names(copy, exec->graph);
    drop_graph(exec);
    mark_instantiated(copy, true);
    exec->graph = copy;
    exec->order = order;
    exec->inner = inner;
    exec->removals = 0;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    Context *context;
    const Graph *found = graph_find(graph);
    unsigned long long known_flags = cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
    cudaError_t error = exec && found && !(flags & ~known_flags) ? context_enter(&context) : cudaErrorInvalidValue;
    if (error || is_instantiated(found))
        return error ? error : cudaErrorNotSupported;
    Exec *created = calloc(1, sizeof *created);
    if (!created)
        return cudaErrorMemoryAllocation;
    created->flags = flags;
    pthread_mutex_init(&created->lock, NULL);
    if ((error = adopt_copy(created, found))) {
        destroy_exec(created);
        return error;
    }
    *exec = handle_create(&exec_kind, created, context);
    return *exec ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec)
{
    cudaError_t error = context_check();
    return error || handle_destroy(&exec_kind, exec) ? error : cudaErrorInvalidValue;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags)
{
    Exec *found;
    cudaError_t error = flags ? lock_exec(exec, &found) : cudaErrorInvalidValue;
    if (error)
        return error;
    *flags = found->flags;
    return unlock_exec(found, cudaSuccess);
}

/* Nodes are paired in the order of their making, and so are their edges. */
static cudaGraphExecUpdateResultInfo compare(const Graph *old, const Graph *graph)
{
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateErrorTopologyChanged, NULL, NULL};
    if (old->nodes.count != graph->nodes.count)
        return info;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *before = node_at(&old->nodes, i), *node = node_at(&graph->nodes, i);
        info = (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorTopologyChanged, node->handle, NULL};
        if (before->after.count != node->after.count)
            return info;
        for (size_t j = 0; j < node->after.count; j++) {
            info.errorFromNode = node_at(&node->after, j)->handle;
            if (node_at(&before->after, j)->index != node_at(&node->after, j)->index)
                return info;
        }
        if (before->work.type != node->work.type)
            return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorNodeTypeChanged, node->handle, NULL};
        for (size_t j = 0; work_graph(&before->work, j) || work_graph(&node->work, j); j++) {
            if (!work_graph(&before->work, j) || !work_graph(&node->work, j))
                return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorParametersChanged, node->handle, NULL};
            if ((info = compare(work_graph(&before->work, j), work_graph(&node->work, j))).result)
                return info;
        }
    }
    return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateSuccess, NULL, NULL};
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *info)
{
    Exec *found;
    const Graph *wanted = graph_find(graph);
    if (!info)
        return cudaErrorInvalidValue;
    *info = (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateError, NULL, NULL};
    cudaError_t error = wanted ? lock_exec(exec, &found) : cudaErrorInvalidValue;
    if (error)
        return error;
    *info = compare(found->graph, wanted);
    if (info->result)
        return unlock_exec(found, cudaErrorGraphExecUpdateFailure);
    if ((error = adopt_copy(found, wanted)))
        info->result = cudaGraphExecUpdateError;
    return unlock_exec(found, error);
}

/* The order has the nodes of the old child, so it is made again. */
static cudaError_t replace_child(Exec *exec, Node *node, Work *work)
{
    List order = {NULL, 0, 0}, inner = {NULL, 0, 0};
    if (compare(node->work.as.child, work->as.child).result)
        return cudaErrorInvalidValue;
    inherit_names(work->as.child, node->work.as.child);
    SWAP(Work, node->work, *work);
    cudaError_t error = list_nodes(exec->graph, &order, &inner);
    if (error) {
        SWAP(Work, node->work, *work);
    } else {
        SWAP(List, exec->order, order);
        SWAP(List, exec->inner, inner);
    }
    list_free(&order);
    list_free(&inner);
    return error;
}

cudaError_t exec_set_work(cudaGraphExec_t exec, cudaGraphNode_t node, Work *work)
{
    Exec *found;
    cudaError_t error = lock_exec(exec, &found);
    if (!error) {
        Node *copy = graph_copy_of(found->graph, node);
        if (!copy || copy->work.type != work->type)
            error = cudaErrorInvalidValue;
        else if (work->type == cudaGraphNodeTypeGraph)
            error = replace_child(found, copy, work);
        else
            SWAP(Work, copy->work, *work);
        pthread_mutex_unlock(&found->lock);
    }
    work_release(work);
    return error;
}

/* Finds a node that can be switched off, and takes the executable's lock unless it fails. */
static cudaError_t lock_switch(cudaGraphExec_t handle, cudaGraphNode_t node, Exec **exec, Node **copy)
{
    cudaError_t error = lock_exec(handle, exec);
    if (error)
        return error;
    *copy = graph_copy_of((*exec)->graph, node);
    enum cudaGraphNodeType type = *copy ? (*copy)->work.type : cudaGraphNodeTypeEmpty;
    if (type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy || type == cudaGraphNodeTypeMemset)
        return cudaSuccess;
    return unlock_exec(*exec, cudaErrorInvalidValue);
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned isEnabled)
{
    Exec *found;
    Node *copy;
    cudaError_t error = lock_switch(exec, node, &found, &copy);
    if (error)
        return error;
    copy->is_disabled = !isEnabled;
    found->removals = 0;
    return unlock_exec(found, cudaSuccess);
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *isEnabled)
{
    Exec *found;
    Node *copy;
    cudaError_t error = isEnabled ? lock_switch(exec, node, &found, &copy) : cudaErrorInvalidValue;
    if (error)
        return error;
    *isEnabled = !copy->is_disabled;
    return unlock_exec(found, cudaSuccess);
}

/* A copy's memory may have been freed since the node was made. On the simulator, running it could crash the process. */
static cudaError_t check_memory(const Context *context, const Transfer *checked)
{
    Transfer again = *checked;
    again.to.must_be_known = checked->to.kind != MEMORY_PAGEABLE;
    again.from.must_be_known = checked->from.kind != MEMORY_PAGEABLE;
    BarracudaStatus status = memory_resolve(context->memory, (unsigned)context->ordinal, &again);
    return status || again.to.host != checked->to.host || again.from.host != checked->from.host ? cudaErrorInvalidValue
                                                                                                : cudaSuccess;
}

static cudaError_t check_launch(Exec *exec, const Context *context)
{
    uint64_t removals = __atomic_load_n(&context->memory->removals, __ATOMIC_RELAXED);
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; i < exec->order.count + exec->inner.count && !error; i++) {
        const Node *node =
            i < exec->order.count ? node_at(&exec->order, i) : node_at(&exec->inner, i - exec->order.count);
        const Command *command = node->is_disabled ? NULL : node->work.command;
        if (node->work.type == cudaGraphNodeTypeConditional && node->work.ordinal != context->ordinal)
            error = cudaErrorNotSupported;
        else if (node->work.type == cudaGraphNodeTypeMemAlloc &&
                 !(exec->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) &&
                 __atomic_load_n(&node->work.as.memory->is_live, __ATOMIC_RELAXED))
            error = cudaErrorInvalidValue;
        else if (command && command->kind == COMMAND_TRANSFER && removals != exec->removals)
            error = check_memory(context, &command->as.transfer);
    }
    if (!error)
        exec->removals = removals;
    return error;
}

/* A launch under way. Commands gather in the batch, and go to the stream together when a fence must come between. */
typedef struct {
    CudaStream *stream;
    List *batch;
    Fence *wait; /* for the batch */
    List nodes;  /* of the batch, while the device is being checked */
} Run;

static cudaError_t flush(Run *run, Fence **signal)
{
    uint64_t *unlinked = run->nodes.count == run->batch->count && run->nodes.count ? paths_unlinked(&run->nodes) : NULL;
    Submission submission = {run->wait, (Command *const *)run->batch->items, run->batch->count, signal, unlinked};
    BarracudaStatus status = stream_submit(run->stream->stream, submission);
    free(unlinked);
    list_free(&run->nodes);
    fence_release(run->wait);
    run->wait = NULL;
    run->batch->count = 0;
    return error_from(status);
}

static cudaError_t run_elsewhere(Run *run, const Work *kernel)
{
    Context *other;
    Fence *ready;
    cudaError_t error = context_open_ordinal(kernel->ordinal, &other);
    if (error || (error = flush(run, &ready)))
        return error;
    error = error_from(stream_submit(other->guest_stream, (Submission){ready, &kernel->command, 1, &run->wait, NULL}));
    fence_release(ready);
    return error;
}

static cudaError_t add_to_batch(Run *run, Node *node)
{
    bool is_checked = run->stream->context->device->backend->checks_memory;
    bool is_added = list_add(run->batch, node->work.command) && (!is_checked || list_add(&run->nodes, node));
    return is_added ? cudaSuccess : cudaErrorMemoryAllocation;
}

/* The batch holds no references, so it goes at once. */
static cudaError_t run_conditional(Run *run, const Conditional *conditional)
{
    Command *command;
    cudaError_t error = conditional_command(conditional, &command);
    if (error)
        return error;
    error = list_add(run->batch, command) ? flush(run, NULL) : cudaErrorMemoryAllocation;
    command_release(command);
    return error;
}

static cudaError_t run_node(Run *run, Node *node)
{
    const Work *work = &node->work;
    Fence *fence;
    cudaError_t error;
    switch (work->type) {
    case cudaGraphNodeTypeEventRecord:
        error = flush(run, &fence);
        return error ? error : event_set_fence(work->as.event, fence);
    case cudaGraphNodeTypeWaitEvent:
        error = flush(run, NULL);
        return error ? error : event_get_fence(work->as.event, &run->wait);
    case cudaGraphNodeTypeConditional: return run_conditional(run, work->as.conditional);
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
        graph_memory_set_live(work->as.memory, work->type == cudaGraphNodeTypeMemAlloc);
        return cudaSuccess;
    default:
        if (work->type == cudaGraphNodeTypeKernel && work->ordinal != run->stream->context->ordinal)
            return run_elsewhere(run, work);
        return work->command ? add_to_batch(run, node) : cudaSuccess;
    }
}

static cudaError_t launch(Exec *exec, CudaStream *stream)
{
    cudaError_t error = check_launch(exec, stream->context);
    if (error)
        return error;
    Run run = {stream, &exec->batch, exec->last_launch, {NULL, 0, 0}};
    exec->last_launch = NULL;
    if (!(error = conditional_list_resets(&exec->order, run.batch)))
        error = conditional_list_resets(&exec->inner, run.batch);
    for (size_t i = 0; i < exec->order.count && !error; i++)
        if (!node_at(&exec->order, i)->is_disabled)
            error = run_node(&run, node_at(&exec->order, i));
    cudaError_t last_error = flush(&run, &exec->last_launch);
    return error ? error : last_error;
}

/* CUDA does not let a capture take in a launch. */
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
{
    CudaStream *found;
    Exec *launched;
    cudaError_t error = stream_enter(stream, &found);
    if (error || stream_is_captured(found))
        return error ? error : capture_refuse(found);
    error = lock_exec(exec, &launched);
    return error ? error : unlock_exec(launched, launch(launched, found));
}

/* There is nothing to send ahead. */
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
{
    CudaStream *found;
    cudaError_t error = stream_enter(stream, &found);
    return error || handle_object(&exec_kind, exec) ? error : cudaErrorInvalidValue;
}
