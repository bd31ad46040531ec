// Reading and changing the parameters of each kind of node, in a graph and in an executable, and listing nodes.
#include <cstdio>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#define FACT(claim) printf("%s: %s\n", #claim, (claim) ? "yes" : "no")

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

static void run(cudaGraphExec_t exec)
{
    cudaGraphLaunch(exec, 0);
    cudaDeviceSynchronize();
    printf("host: %d %d %d %d\n", host[0], host[1], host[2], host[3]);
}

int main()
{
    cudaMalloc(&number, 4);
    cudaMallocHost(&host, 16);
    host[0] = host[1] = host[2] = host[3] = 0;
    cudaEvent_t event, other_event, same_event;
    cudaEventCreate(&event);
    cudaEventCreate(&other_event);

    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphNode_t fill, child, stored, copy, call, record, nodes[8];
    cudaMemsetParams filling = {number, 0, 7, 4, 1, 1};
    cudaHostNodeParams calling = {count_up, host + 2};
    cudaGraphCreate(&graph, 0);
    SHOW(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling));
    SHOW(cudaGraphAddChildGraphNode(&child, graph, &fill, 1, appending(1)));
    SHOW(cudaGraphAddMemcpyNodeToSymbol(&stored, graph, &child, 1, symbol, number, 4, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaGraphAddMemcpyNode1D(&copy, graph, &stored, 1, host, number, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaGraphAddHostNode(&call, graph, &copy, 1, &calling));
    SHOW(cudaGraphAddEventRecordNode(&record, graph, &call, 1, event));
    SHOW(cudaGraphInstantiate(&exec, graph));
    run(exec);

    puts("-- reading");
    cudaMemcpy3DParms copying;
    size_t count = 8;
    filling = {};
    SHOW(cudaGraphMemsetNodeGetParams(fill, &filling));
    printf("value %u, element %u, width %zu, height %zu\n", filling.value, filling.elementSize, filling.width,
           filling.height);
    SHOW(cudaGraphMemcpyNodeGetParams(copy, &copying));
    FACT(copying.dstPtr.ptr == host && copying.srcPtr.ptr == number && copying.extent.width == 4);
    SHOW(cudaGraphEventRecordNodeGetEvent(record, &same_event));
    FACT(same_event == event);
    SHOW(cudaGraphHostNodeGetParams(fill, &calling));
    SHOW(cudaGraphGetNodes(graph, nodes, &count));
    FACT(count == 6 && nodes[0] == fill && nodes[5] == record && !nodes[6]);
    count = 2;
    SHOW(cudaGraphGetNodes(graph, nodes, &count));
    FACT(count == 2);

    puts("-- changing the executable");
    filling.value = 3;
    calling.userData = host + 3;
    SHOW(cudaGraphExecMemsetNodeSetParams(exec, fill, &filling));
    SHOW(cudaGraphExecChildGraphNodeSetParams(exec, child, appending(5)));
    SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, copy, host + 1, number, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaGraphExecHostNodeSetParams(exec, call, &calling));
    SHOW(cudaGraphExecEventRecordNodeSetEvent(exec, record, other_event));
    SHOW(cudaGraphExecMemsetNodeSetParams(exec, call, &filling));
    SHOW(cudaGraphNodeSetEnabled(exec, call, 0));
    run(exec);
    cudaMemcpyFromSymbol(host, symbol, 4);
    printf("symbol: %d\n", *host);

    puts("-- an update keeps a node switched off");
    unsigned is_enabled = 9;
    cudaGraphExecUpdateResultInfo info;
    SHOW(cudaGraphNodeSetEnabled(exec, fill, 0));
    SHOW(cudaGraphExecUpdate(exec, graph, &info));
    SHOW(cudaGraphNodeGetEnabled(exec, fill, &is_enabled));
    printf("enabled: %u\n", is_enabled);
    run(exec);

    puts("-- bad nodes");
    filling.elementSize = 3;
    SHOW(cudaGraphAddMemsetNode(nodes, graph, nullptr, 0, &filling));
    SHOW(cudaGraphAddMemcpyNode1D(nodes, graph, nullptr, 0, host, number, 1 << 20, cudaMemcpyDeviceToHost));
    SHOW(cudaGraphAddMemFreeNode(nodes, graph, nullptr, 0, number));
    nodes[0] = nodes[1] = fill;
    SHOW(cudaGraphAddEmptyNode(nodes + 2, graph, nodes, 2));
    SHOW(cudaGraphAddEmptyNode(nodes + 2, appending(1), nodes, 1));
}
