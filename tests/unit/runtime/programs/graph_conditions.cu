// Conditional nodes: each kind, nested, captured and changed; and the one call that adds any node.
#include "expect.h"

__global__ void set(cudaGraphConditionalHandle handle, const int *value) { cudaGraphSetConditional(handle, *value); }
__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }

__global__ void count_down(cudaGraphConditionalHandle handle, int *left) { cudaGraphSetConditional(handle, --*left > 0); }

template <class... Arguments>
static cudaGraphNode_t add_kernel(cudaGraph_t graph, cudaGraphNode_t after, void (*kernel)(Arguments...), Arguments... values)
{
    void *addresses[] = {&values...};
    cudaGraphNode_t node = nullptr;
    cudaGraphNodeParams params = {cudaGraphNodeTypeKernel};
    params.kernel = {(void *)kernel, 1, 1, 0, addresses};
    OK(cudaGraphAddNode(&node, graph, &after, after != nullptr, &params));
    return node;
}

static cudaGraph_t *add_conditional(cudaGraph_t graph, cudaGraphNode_t *last, cudaConditionalNodeParams conditional)
{
    cudaGraphNode_t after = *last;
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional = conditional;
    OK(cudaGraphAddNode(last, graph, &after, nullptr, after != nullptr, &params));
    return params.conditional.phGraph_out;
}

// `expected` is for each of the values 0 to 3.
static void test_choice(cudaGraphConditionalNodeType type, unsigned size, const int (&expected)[4])
{
    int *numbers = managed<int>(2);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphConditionalHandle handle;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphConditionalHandleCreate(&handle, graph));
    cudaGraphNode_t last = add_kernel(graph, nullptr, set, handle, (const int *)numbers);
    cudaGraph_t *bodies = add_conditional(graph, &last, {handle, type, size});
    for (unsigned i = 0; i < size; i++)
        add_kernel(bodies[i], nullptr, append, numbers + 1, (int)i + 1);
    add_kernel(graph, last, append, numbers + 1, 9);
    OK(cudaGraphInstantiate(&exec, graph));
    OK(cudaGraphDestroy(graph));
    for (int value = 0; value < 4; value++) {
        numbers[0] = value;
        numbers[1] = 0;
        OK(cudaGraphLaunch(exec, 0));
        OK(cudaDeviceSynchronize());
        EXPECT(numbers[1] == expected[value]);
    }
}

// do { append 1; if (left) append 2; copy; } while (--left > 0), whose first part is captured.
static void test_loop()
{
    int *numbers = managed<int>(3), *left = numbers, *result = numbers + 1;
    cudaStream_t stream;
    cudaGraph_t graph, captured;
    cudaGraphExec_t exec;
    cudaGraphConditionalHandle again, inner;
    cudaGraphNode_t loop = nullptr, last;
    size_t one = 1;
    OK(cudaStreamCreate(&stream));
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault));
    OK(cudaGraphConditionalHandleCreate(&inner, graph));
    cudaGraph_t body = *add_conditional(graph, &loop, {again, cudaGraphCondTypeWhile, 1});
    OK(cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, stream>>>(result, 1);
    OK(cudaStreamEndCapture(stream, &captured));
    EXPECT(captured == body && cudaGraphDestroy(body) == cudaErrorInvalidValue);
    OK(cudaGraphGetNodes(body, &last, &one));
    last = add_kernel(body, last, set, inner, (const int *)left);
    cudaGraphNode_t two = add_kernel(*add_conditional(body, &last, {inner, cudaGraphCondTypeIf, 1}), nullptr, append, result, 2);
    OK(cudaStreamBeginCaptureToGraph(stream, body, &last, nullptr, 1, cudaStreamCaptureModeGlobal));
    OK(cudaMemcpyAsync(numbers + 2, result, sizeof *result, cudaMemcpyDefault, stream));
    count_down<<<1, 1, 0, stream>>>(again, left);
    OK(cudaStreamEndCapture(stream, nullptr));
    OK(cudaGraphInstantiate(&exec, graph));

    // The second launch finds no rounds left, and the node is switched off while both may be under way.
    *left = 3;
    *result = 0;
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphNodeSetEnabled(exec, two, 0));
    OK(cudaStreamSynchronize(stream));
    EXPECT(*result == 1212121 && numbers[2] == 1212121);
    *left = 2;
    *result = 0;
    cudaGraphExecUpdateResultInfo info;
    OK(cudaGraphExecUpdate(exec, graph, &info));
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphExecDestroy(exec));
    OK(cudaStreamSynchronize(stream));
    EXPECT(*result == 11);

    cudaGraphNodeParams host = {cudaGraphNodeTypeHost}, invented = {cudaGraphNodeTypeConditional};
    host.host.fn = [](void *) {};
    invented.conditional = {(cudaGraphConditionalHandle)numbers, cudaGraphCondTypeIf, 1};
    EXPECT(cudaGraphAddNode(&last, graph, nullptr, 0, &invented) == cudaErrorInvalidValue);
    OK(cudaGraphAddNode(&last, body, nullptr, 0, &host));
    EXPECT(cudaGraphInstantiate(&exec, graph) == cudaErrorInvalidValue);
}

int main()
{
    test_choice(cudaGraphCondTypeIf, 1, {9, 19, 19, 19});
    test_choice(cudaGraphCondTypeIf, 2, {29, 19, 19, 19});
    test_choice(cudaGraphCondTypeSwitch, 3, {19, 29, 39, 9});
    test_loop();
    return failures;
}
