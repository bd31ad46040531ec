// Events after their capture, captures that meet, launches and pageable copies inside one, and a capture's own shape.
#include <cstdio>
#include <thread>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

__global__ void append(int *number, int digit)
{
    *number = *number * 10 + digit;
}

static void describe(const char *what, cudaGraph_t graph)
{
    size_t nodes = 0, roots = 0;
    cudaGraphGetNodes(graph, nullptr, &nodes);
    cudaGraphGetRootNodes(graph, nullptr, &roots);
    printf("%s: %zu nodes, %zu roots\n", what, nodes, roots);
}

int main()
{
    int *number, *pooled, pageable = 1, result = 0;
    float elapsed;
    cudaStream_t first, second, apart;
    cudaEvent_t fork, join, unrecorded;
    cudaGraph_t graph, other;
    cudaGraphExec_t exec;
    cudaStreamCaptureStatus state;
    cudaMalloc(&number, 8);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    cudaEventCreate(&unrecorded);

    puts("-- a fork and a join, with pageable memory at both ends");
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    SHOW(cudaMemcpyAsync(number, &pageable, 4, cudaMemcpyHostToDevice, first));
    SHOW(cudaMemsetAsync(number, 0, 0, first));
    SHOW(cudaStreamWaitEvent(first, unrecorded));
    cudaEventRecord(fork, first);
    cudaStreamWaitEvent(second, fork);
    append<<<1, 1, 0, second>>>(number, 2);
    append<<<1, 1, 0, first>>>(number + 1, 9);
    cudaEventRecord(join, second);
    cudaStreamWaitEvent(first, join);
    SHOW(cudaMemcpyAsync(&result, number, 4, cudaMemcpyDeviceToHost, first));
    SHOW(cudaStreamIsCapturing(0, &state));
    SHOW(cudaStreamEndCapture(first, &graph));
    describe("captured", graph);
    cudaGraphInstantiate(&exec, graph);
    pageable = 4;
    SHOW(cudaGraphLaunch(exec, first));
    SHOW(cudaStreamSynchronize(first));
    printf("result: %d\n", result);

    puts("-- an event whose capture has ended");
    SHOW(cudaEventQuery(join));
    SHOW(cudaEventSynchronize(join));
    SHOW(cudaStreamWaitEvent(apart, join));
    SHOW(cudaEventElapsedTime(&elapsed, fork, join));
    SHOW(cudaEventRecord(join, apart));
    SHOW(cudaEventSynchronize(join));
    SHOW(cudaEventRecordWithFlags(join, apart, cudaEventRecordExternal));
    SHOW(cudaStreamWaitEvent(apart, join, cudaEventWaitExternal));

    puts("-- a launch of a graph inside a capture");
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    SHOW(cudaGraphLaunch(exec, first));
    SHOW(cudaStreamEndCapture(first, &other));

    puts("-- ending in the wrong stream");
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, first);
    cudaStreamWaitEvent(second, fork);
    SHOW(cudaStreamEndCapture(second, &other));
    SHOW(cudaStreamEndCapture(first, &other));

    puts("-- two captures that meet");
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaStreamBeginCapture(second, cudaStreamCaptureModeGlobal);
    append<<<1, 1, 0, first>>>(number, 1);
    cudaEventRecord(fork, first);
    SHOW(cudaStreamWaitEvent(second, fork));
    SHOW(cudaStreamEndCapture(second, &other));
    SHOW(cudaStreamEndCapture(first, &other));

    puts("-- a non-blocking stream leaves the legacy stream free");
    cudaMallocAsync(&pooled, 4, apart);
    cudaStreamBeginCapture(apart, cudaStreamCaptureModeRelaxed);
    SHOW(cudaMemcpy(&result, number, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaStreamSynchronize(first));
    SHOW(cudaFreeAsync(pooled, apart));
    SHOW(cudaStreamEndCapture(apart, &other));

    puts("-- a thread may relax for a while");
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaThreadExchangeStreamCaptureMode(&mode);
    SHOW(cudaMalloc(&pooled, 4));
    cudaThreadExchangeStreamCaptureMode(&mode);
    SHOW(cudaStreamEndCapture(first, &other));
    describe("nothing", other);

    puts("-- ending in the wrong thread");
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    std::thread([&] { SHOW(cudaStreamEndCapture(first, &other)); }).join();
    cudaStreamIsCapturing(first, &state);
    printf("state: %d\n", state);
}
