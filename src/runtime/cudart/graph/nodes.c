/* nodes.c - each kind of node: adding one, reading its parameters, and changing them in a graph or an executable.
 *
 * Parameters become work just as they would for a stream, so they are checked and copied at once. */
#include "runtime/cudart/events.h"
#include "runtime/cudart/function.h"
#include "runtime/cudart/graph/conditional.h"
#include "runtime/cudart/graph/exec.h"
#include "runtime/cudart/graph/memory.h"
#include "runtime/cudart/peers.h"
#include "runtime/cudart/pools.h"
#include "runtime/cudart/streams.h"
#include "runtime/cudart/transfer.h"

#include <stdlib.h>

typedef struct {
    cudaGraphNode_t *node;
    cudaGraph_t graph;
    const cudaGraphNode_t *after;
    size_t after_count;
} Place;

/* These three take what making the work gave, and consume the work if there is any. */
static cudaError_t add(cudaError_t error, Work *work, Place place)
{
    Graph *graph = graph_find(place.graph);
    if (error)
        return error;
    if (graph && place.node)
        return graph_add_node(graph, place.after, place.after_count, work, place.node);
    work_release(work);
    return cudaErrorInvalidValue;
}

static Node *node_of_type(cudaGraphNode_t handle, enum cudaGraphNodeType type)
{
    Node *node = node_find(handle);
    return node && node->work.type == type ? node : NULL;
}

static cudaError_t set(cudaError_t error, Work *work, cudaGraphNode_t handle)
{
    if (error)
        return error;
    Node *node = node_of_type(handle, work->type);
    if (node) {
        SWAP(Work, node->work, *work);
        free((void *)node->arguments);
        node->arguments = NULL;
    }
    work_release(work);
    return node ? cudaSuccess : cudaErrorInvalidValue;
}

static cudaError_t set_in(cudaError_t error, Work *work, cudaGraphExec_t exec, cudaGraphNode_t node)
{
    return error ? error : exec_set_work(exec, node, work);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                  size_t afterCount)
{
    return add(context_check(), &(Work){.type = cudaGraphNodeTypeEmpty}, (Place){node, graph, after, afterCount});
}

static cudaError_t kernel_work(const struct cudaKernelNodeParams *params, Work *work)
{
    Function *function;
    cudaError_t error = params ? function_find(params->func, &function) : cudaErrorInvalidValue;
    if (error)
        return error;
    dim3 grid = params->gridDim, block = params->blockDim;
    BarracudaLaunch launch = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, params->sharedMemBytes};
    KernelCall call = {.each = params->kernelParams};
    error = call_read_extra(params->extra, &call);
    return error ? error : function_work(function, &launch, call, work);
}

/* The program may write through these addresses, and then set the parameters again. A command never changes, so the
 * node lends it a copy of the arguments. */
static bool lend_arguments(Node *node)
{
    const HsacoKernel *code = node->work.as.kernel.code;
    const Command *command = node->work.command;
    size_t list_bytes = align_up((code->explicit_count + 1) * sizeof(void *), 2 * sizeof(void *));
    if (node->arguments || !(node->arguments = (void **)calloc(1, list_bytes + command->data_bytes)))
        return node->arguments != NULL;
    char *values = memcpy((char *)node->arguments + list_bytes, command->data, command->data_bytes);
    for (uint32_t i = 0; i < code->explicit_count; i++)
        node->arguments[i] = values + code->arguments[i].offset;
    return true;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *params)
{
    Node *found = node_of_type(node, cudaGraphNodeTypeKernel);
    if (!found || !params)
        return cudaErrorInvalidValue;
    if (!lend_arguments(found))
        return cudaErrorMemoryAllocation;
    const uint32_t *grid = found->work.command->as.dispatch.grid, *block = found->work.command->as.dispatch.block;
    *params = (struct cudaKernelNodeParams){(void *)found->work.as.kernel.name,
                                            {grid[0] / block[0], grid[1] / block[1], grid[2] / block[2]},
                                            {block[0], block[1], block[2]},
                                            found->work.as.kernel.shared_bytes,
                                            found->arguments,
                                            NULL};
    return cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                   size_t afterCount, const struct cudaKernelNodeParams *params)
{
    Work work;
    return add(kernel_work(params, &work), &work, (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const struct cudaKernelNodeParams *params)
{
    Work work;
    return set(kernel_work(params, &work), &work, node);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *params)
{
    Work work;
    return set_in(kernel_work(params, &work), &work, exec, node);
}

static struct cudaPitchedPtr pitched(const TransferSide *side, const Transfer *box)
{
    size_t rows = side->slice_pitch && side->row_pitch ? side->slice_pitch / side->row_pitch : box->height;
    return (struct cudaPitchedPtr){side->address, side->row_pitch, box->width, rows};
}

/* The values of cudaMemcpyKind have a bit for each side that is the device. */
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *params)
{
    const Node *found = node_of_type(node, cudaGraphNodeTypeMemcpy);
    if (!found || !params)
        return cudaErrorInvalidValue;
    const Transfer *box = &found->work.as.transfer;
    int kind =
        (box->to.must_be_known ? cudaMemcpyHostToDevice : 0) | (box->from.must_be_known ? cudaMemcpyDeviceToHost : 0);
    *params = (struct cudaMemcpy3DParms){.srcPtr = pitched(&box->from, box),
                                         .dstPtr = pitched(&box->to, box),
                                         .extent = {box->width, box->height, box->depth},
                                         .kind = kind ? (enum cudaMemcpyKind)kind : cudaMemcpyDefault};
    return cudaSuccess;
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                   size_t afterCount, const struct cudaMemcpy3DParms *params)
{
    Work work;
    return add(transfer_copy_box(params, INTO(&work)), &work, (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const struct cudaMemcpy3DParms *params)
{
    Work work;
    return set(transfer_copy_box(params, INTO(&work)), &work, node);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *params)
{
    Work work;
    return set_in(transfer_copy_box(params, INTO(&work)), &work, exec, node);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                     size_t afterCount, void *dst, const void *src, size_t count,
                                     enum cudaMemcpyKind kind)
{
    Work work;
    return add(transfer_copy(linear_transfer(dst, src, count), kind, INTO(&work)), &work,
               (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src, size_t count,
                                           enum cudaMemcpyKind kind)
{
    Work work;
    return set(transfer_copy(linear_transfer(dst, src, count), kind, INTO(&work)), &work, node);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *dst, const void *src,
                                               size_t count, enum cudaMemcpyKind kind)
{
    Work work;
    return set_in(transfer_copy(linear_transfer(dst, src, count), kind, INTO(&work)), &work, exec, node);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                           size_t afterCount, const void *symbol, const void *src, size_t count,
                                           size_t offset, enum cudaMemcpyKind kind)
{
    Work work;
    return add(transfer_to_symbol(symbol, src, count, offset, kind, INTO(&work)), &work,
               (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                             size_t afterCount, void *dst, const void *symbol, size_t count,
                                             size_t offset, enum cudaMemcpyKind kind)
{
    Work work;
    return add(transfer_from_symbol(dst, symbol, count, offset, kind, INTO(&work)), &work,
               (Place){node, graph, after, afterCount});
}

static cudaError_t fill_work(const struct cudaMemsetParams *params, Work *work)
{
    if (!params || !is_power_of_two(params->elementSize) || params->elementSize > sizeof params->value)
        return cudaErrorInvalidValue;
    size_t width = saturating_add_product(params->width, params->elementSize, 0);
    Transfer box =
        rectangle_transfer(params->dst, params->height > 1 ? params->pitch : width, NULL, 0, width, params->height);
    return transfer_fill(box, params->value, params->elementSize, INTO(work));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *params)
{
    const Node *found = node_of_type(node, cudaGraphNodeTypeMemset);
    if (!found || !params)
        return cudaErrorInvalidValue;
    const Transfer *box = &found->work.as.transfer;
    *params = (struct cudaMemsetParams){
        box->to.address, box->to.row_pitch, box->pattern, box->pattern_bytes, box->width / box->pattern_bytes,
        box->height};
    return cudaSuccess;
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                   size_t afterCount, const struct cudaMemsetParams *params)
{
    Work work;
    return add(fill_work(params, &work), &work, (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const struct cudaMemsetParams *params)
{
    Work work;
    return set(fill_work(params, &work), &work, node);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *params)
{
    Work work;
    return set_in(fill_work(params, &work), &work, exec, node);
}

static cudaError_t host_work(const struct cudaHostNodeParams *params, Work *work)
{
    return params ? host_function_work(params->fn, params->userData, work) : cudaErrorInvalidValue;
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *params)
{
    const Node *found = node_of_type(node, cudaGraphNodeTypeHost);
    if (!found || !params)
        return cudaErrorInvalidValue;
    *params = found->work.as.host;
    return cudaSuccess;
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                 size_t afterCount, const struct cudaHostNodeParams *params)
{
    Work work;
    return add(host_work(params, &work), &work, (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const struct cudaHostNodeParams *params)
{
    Work work;
    return set(host_work(params, &work), &work, node);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *params)
{
    Work work;
    return set_in(host_work(params, &work), &work, exec, node);
}

static cudaError_t get_event(cudaGraphNode_t node, enum cudaGraphNodeType type, cudaEvent_t *event)
{
    const Node *found = node_of_type(node, type);
    if (!found || !event)
        return cudaErrorInvalidValue;
    *event = found->work.as.event;
    return cudaSuccess;
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return get_event(node, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                        size_t afterCount, cudaEvent_t event)
{
    Work work;
    return add(event_work(cudaGraphNodeTypeEventRecord, event, &work), &work, (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    Work work;
    return set(event_work(cudaGraphNodeTypeEventRecord, event, &work), &work, node);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node, cudaEvent_t event)
{
    Work work;
    return set_in(event_work(cudaGraphNodeTypeEventRecord, event, &work), &work, exec, node);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return get_event(node, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                      size_t afterCount, cudaEvent_t event)
{
    Work work;
    return add(event_work(cudaGraphNodeTypeWaitEvent, event, &work), &work, (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    Work work;
    return set(event_work(cudaGraphNodeTypeWaitEvent, event, &work), &work, node);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node, cudaEvent_t event)
{
    Work work;
    return set_in(event_work(cudaGraphNodeTypeWaitEvent, event, &work), &work, exec, node);
}

static cudaError_t child_work(cudaGraph_t child, Work *work)
{
    Work borrowed = {.type = cudaGraphNodeTypeGraph, .as.child = graph_find(child)};
    if (!borrowed.as.child)
        return cudaErrorInvalidValue;
    return graph_has_memory_nodes(borrowed.as.child) ? cudaErrorNotSupported : work_copy(work, &borrowed);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child)
{
    const Node *found = node_of_type(node, cudaGraphNodeTypeGraph);
    if (!found || !child)
        return cudaErrorInvalidValue;
    *child = found->work.as.child->handle;
    return cudaSuccess;
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                       size_t afterCount, cudaGraph_t child)
{
    Work work;
    return add(child_work(child, &work), &work, (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, cudaGraph_t child)
{
    Work work;
    return set_in(child_work(child, &work), &work, exec, node);
}

static cudaError_t allocation_work(struct cudaMemAllocNodeParams *params, Work *work)
{
    Context *context;
    bool is_valid = params && params->bytesize && (params->accessDescs || !params->accessDescCount);
    cudaError_t error = is_valid ? pool_context_for(&params->poolProps, &context) : cudaErrorInvalidValue;
    for (size_t i = 0; !error && i < params->accessDescCount; i++)
        error = peers_grant(context, params->accessDescs[i].location.id);
    if (!error && !(error = graph_memory_allocate(context, params->bytesize, work)))
        params->dptr = work->as.memory->address;
    return error;
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, struct cudaMemAllocNodeParams *params)
{
    const Node *found = node_of_type(node, cudaGraphNodeTypeMemAlloc);
    if (!found || !params)
        return cudaErrorInvalidValue;
    const GraphMemory *memory = found->work.as.memory;
    *params = (struct cudaMemAllocNodeParams){
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location = {cudaMemLocationTypeDevice, memory->context->ordinal}},
        .bytesize = memory->size,
        .dptr = memory->address};
    return cudaSuccess;
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *dptr)
{
    const Node *found = node_of_type(node, cudaGraphNodeTypeMemFree);
    if (!found || !dptr)
        return cudaErrorInvalidValue;
    *(void **)dptr = found->work.as.memory->address;
    return cudaSuccess;
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                     size_t afterCount, struct cudaMemAllocNodeParams *params)
{
    Work work;
    return add(allocation_work(params, &work), &work, (Place){node, graph, after, afterCount});
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                    size_t afterCount, void *dptr)
{
    Work work;
    return add(graph_memory_free_work(dptr, &work), &work, (Place){node, graph, after, afterCount});
}

static cudaError_t any_work(struct cudaGraphNodeParams *params, Work *work)
{
    *work = (Work){.type = cudaGraphNodeTypeEmpty};
    switch (params->type) {
    case cudaGraphNodeTypeEmpty: return context_check();
    case cudaGraphNodeTypeKernel: return kernel_work(&params->kernel, work);
    case cudaGraphNodeTypeMemcpy: return transfer_copy_box(&params->memcpy.copyParams, INTO(work));
    case cudaGraphNodeTypeMemset: return fill_work(&params->memset, work);
    case cudaGraphNodeTypeHost: return host_work(&params->host, work);
    case cudaGraphNodeTypeGraph: return child_work(params->graph.graph, work);
    case cudaGraphNodeTypeWaitEvent: return event_work(params->type, params->eventWait.event, work);
    case cudaGraphNodeTypeEventRecord: return event_work(params->type, params->eventRecord.event, work);
    case cudaGraphNodeTypeMemAlloc: return allocation_work(&params->alloc, work);
    case cudaGraphNodeTypeMemFree: return graph_memory_free_work(params->free.dptr, work);
    case cudaGraphNodeTypeConditional: return conditional_work(&params->conditional, work);
    default: return cudaErrorInvalidValue;
    }
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t afterCount,
                             struct cudaGraphNodeParams *params)
{
    Work work;
    return add(params ? any_work(params, &work) : cudaErrorInvalidValue, &work,
               (Place){node, graph, after, afterCount});
}
