// Reading and changing the parameters of each kind of node, in a graph and in an executable, and listing nodes.
#include "expect.h"
#include <algorithm>
#include <array>

#define REFUSED(call) EXPECT((call) == cudaErrorInvalidValue)

__device__ int symbol;

__global__ void append(int *number, int digit)
{
    *number = *number * 10 + digit;
}

static void count_up(void *counter)
{
    ++*static_cast<int *>(counter);
}

static int *number, *host;

static cudaGraph_t appending(int digit)
{
    cudaGraph_t graph;
    cudaGraphNode_t node;
    void *arguments[] = {&number, &digit};
    cudaKernelNodeParams launch = {(void *)append, dim3(1), dim3(1), 0, arguments, nullptr};
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
    return graph;
}

static bool leaves(cudaGraphExec_t exec, std::array<int, 4> expected)
{
    OK(cudaGraphLaunch(exec, 0));
    OK(cudaDeviceSynchronize());
    return std::equal(expected.begin(), expected.end(), host);
}

static cudaGraph_t graph;
static cudaGraphExec_t exec;
static cudaGraphNode_t fill, child, stored, copy, call, record;
static cudaEvent_t event;

static void builds_a_chain()
{
    cudaMemsetParams filling = {number, 0, 7, 4, 1, 1};
    cudaHostNodeParams calling = {count_up, host + 2};
    OK(cudaEventCreate(&event));
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling));
    OK(cudaGraphAddChildGraphNode(&child, graph, &fill, 1, appending(1)));
    OK(cudaGraphAddMemcpyNodeToSymbol(&stored, graph, &child, 1, symbol, number, 4, 0, cudaMemcpyDeviceToDevice));
    OK(cudaGraphAddMemcpyNode1D(&copy, graph, &stored, 1, host, number, 4, cudaMemcpyDeviceToHost));
    OK(cudaGraphAddHostNode(&call, graph, &copy, 1, &calling));
    OK(cudaGraphAddEventRecordNode(&record, graph, &call, 1, event));
    OK(cudaGraphInstantiate(&exec, graph));
    EXPECT(leaves(exec, {71, 0, 1, 0}));
}

static void reads_parameters()
{
    cudaMemsetParams filling;
    cudaMemcpy3DParms copying;
    cudaHostNodeParams calling;
    cudaEvent_t same_event;
    cudaGraphNode_t nodes[8];
    size_t count = 8;
    OK(cudaGraphMemsetNodeGetParams(fill, &filling));
    EXPECT(filling.value == 7 && filling.elementSize == 4 && filling.width == 1 && filling.height == 1);
    OK(cudaGraphMemcpyNodeGetParams(copy, &copying));
    EXPECT(copying.dstPtr.ptr == host && copying.srcPtr.ptr == number && copying.extent.width == 4);
    OK(cudaGraphEventRecordNodeGetEvent(record, &same_event));
    EXPECT(same_event == event);
    REFUSED(cudaGraphHostNodeGetParams(fill, &calling));
    OK(cudaGraphGetNodes(graph, nodes, &count));
    EXPECT(count == 6 && nodes[0] == fill && nodes[5] == record && !nodes[6]);
}

static void changes_the_executable()
{
    cudaMemsetParams filling = {number, 0, 3, 4, 1, 1};
    cudaHostNodeParams calling = {count_up, host + 3};
    cudaEvent_t other_event;
    int value = 0;
    OK(cudaEventCreate(&other_event));
    OK(cudaGraphExecMemsetNodeSetParams(exec, fill, &filling));
    OK(cudaGraphExecChildGraphNodeSetParams(exec, child, appending(5)));
    OK(cudaGraphExecMemcpyNodeSetParams1D(exec, copy, host + 1, number, 4, cudaMemcpyDeviceToHost));
    OK(cudaGraphExecHostNodeSetParams(exec, call, &calling));
    OK(cudaGraphExecEventRecordNodeSetEvent(exec, record, other_event));
    REFUSED(cudaGraphExecMemsetNodeSetParams(exec, call, &filling));
    REFUSED(cudaGraphNodeSetEnabled(exec, call, 0));
    EXPECT(leaves(exec, {71, 35, 1, 1}));
    OK(cudaMemcpyFromSymbol(&value, symbol, 4));
    EXPECT(value == 35);
}

static void an_update_keeps_a_node_off()
{
    unsigned is_enabled = 9;
    cudaGraphExecUpdateResultInfo info;
    OK(cudaGraphNodeSetEnabled(exec, fill, 0));
    OK(cudaGraphExecUpdate(exec, graph, &info));
    OK(cudaGraphNodeGetEnabled(exec, fill, &is_enabled));
    EXPECT(!is_enabled && leaves(exec, {351, 35, 2, 1}));
}

static void refuses_bad_nodes()
{
    cudaMemsetParams odd = {number, 0, 7, 3, 1, 1};
    cudaGraphNode_t node, twice[] = {fill, fill};
    REFUSED(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &odd));
    REFUSED(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, host, number, 1 << 20, cudaMemcpyDeviceToHost));
    REFUSED(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, number));
    REFUSED(cudaGraphAddEmptyNode(&node, graph, twice, 2));
    REFUSED(cudaGraphAddEmptyNode(&node, appending(1), &fill, 1));
}

int main()
{
    OK(cudaMalloc(&number, 4));
    OK(cudaMallocHost(&host, 16));
    std::fill(host, host + 4, 0);
    builds_a_chain();
    reads_parameters();
    changes_the_executable();
    an_update_keeps_a_node_off();
    refuses_bad_nodes();
    return failures;
}
