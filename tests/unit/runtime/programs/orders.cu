// Random work must respect every order that was asked for: in graphs that are built or captured, and in more streams
// than a GPU has queues. Each piece of work checks that what it comes after has run, and then says that it has.
#include "expect.h"
#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

constexpr int piece_count = 60, stream_count = 12;
static std::mt19937 generator(1);

struct Piece {
    int *runs; // how often each piece has run; the last counts those that ran too early
    int number, after_count, after[3];
};

__host__ __device__ void run(const Piece &piece)
{
    for (int i = 0; i < piece.after_count; i++)
        if (piece.runs[piece.after[i]] <= piece.runs[piece.number])
            piece.runs[piece_count]++;
    piece.runs[piece.number]++;
}

__global__ void run_on_device(Piece piece)
{
    run(piece);
}

static void run_on_host(void *piece)
{
    run(*static_cast<Piece *>(piece));
}

static std::vector<Piece> random_pieces()
{
    std::vector<Piece> pieces;
    int *runs = managed<int>(piece_count + 1);
    std::fill_n(runs, piece_count + 1, 0);
    for (int i = 0; i < piece_count; i++) {
        Piece piece = {runs, i, 0, {}};
        for (int earlier = i; earlier > 0 && piece.after_count < 3 && generator() % 4;)
            piece.after[piece.after_count++] = earlier = generator() % earlier;
        pieces.push_back(piece);
    }
    return pieces;
}

static void expect_runs(const std::vector<Piece> &pieces, int count)
{
    const int *runs = pieces[0].runs;
    EXPECT(std::count(runs, runs + piece_count, count) == piece_count && runs[piece_count] == 0);
}

// Launches of one executable take turns, whatever their streams.
static void launch_thrice(cudaGraph_t graph, const std::vector<Piece> &pieces, const cudaStream_t *streams)
{
    cudaGraphExec_t exec;
    OK(cudaGraphInstantiate(&exec, graph));
    OK(cudaGraphDestroy(graph));
    for (int i = 0; i < 3; i++)
        OK(cudaGraphLaunch(exec, streams[i]));
    OK(cudaGraphExecDestroy(exec));
    OK(cudaStreamSynchronize(streams[2]));
    expect_runs(pieces, 3);
}

// The nodes are added in no useful order, and the edges afterwards.
static cudaGraph_t build(std::vector<Piece> &pieces)
{
    cudaGraph_t graph;
    cudaGraphNode_t nodes[piece_count];
    int order[piece_count];
    std::iota(order, order + piece_count, 0);
    std::shuffle(order, order + piece_count, generator);
    OK(cudaGraphCreate(&graph, 0));
    for (int i : order) {
        void *arguments[] = {&pieces[i]};
        cudaKernelNodeParams launch = {(void *)run_on_device, dim3(1), dim3(1), 0, arguments, nullptr};
        cudaHostNodeParams call = {run_on_host, &pieces[i]};
        OK(generator() % 8 ? cudaGraphAddKernelNode(&nodes[i], graph, nullptr, 0, &launch)
                           : cudaGraphAddHostNode(&nodes[i], graph, nullptr, 0, &call));
    }
    for (const Piece &piece : pieces)
        for (int i = 0; i < piece.after_count; i++)
            OK(cudaGraphAddDependencies(graph, &nodes[piece.after[i]], &nodes[piece.number], 1));
    return graph;
}

// Everything comes after the first stream's earlier work, and before its later work. Stream i is on device i, modulo
// their number.
static void spread(std::vector<Piece> &pieces, const cudaStream_t *streams, int device_count)
{
    cudaEvent_t start, done[piece_count];
    OK(cudaEventCreate(&start));
    OK(cudaEventRecord(start, streams[0]));
    for (Piece &piece : pieces) {
        int chosen = generator() % stream_count;
        cudaStream_t stream = streams[chosen];
        OK(cudaSetDevice(chosen % device_count));
        OK(cudaStreamWaitEvent(stream, start));
        for (int i = 0; i < piece.after_count; i++)
            OK(cudaStreamWaitEvent(stream, done[piece.after[i]]));
        if (generator() % 8)
            run_on_device<<<1, 1, 0, stream>>>(piece);
        else
            OK(cudaLaunchHostFunc(stream, run_on_host, &piece));
        OK(cudaEventCreateWithFlags(&done[piece.number], cudaEventDisableTiming));
        OK(cudaEventRecord(done[piece.number], stream));
    }
    OK(cudaSetDevice(0));
    for (cudaEvent_t event : done) {
        OK(cudaStreamWaitEvent(streams[0], event));
        OK(cudaEventDestroy(event));
    }
}

int main()
{
    int device_count;
    cudaStream_t streams[stream_count];
    OK(cudaGetDeviceCount(&device_count));
    for (int i = stream_count; i--;) {
        OK(cudaSetDevice(i % device_count));
        OK(cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking));
    }
    for (int round = 0; round < 4; round++) {
        std::vector<Piece> direct = random_pieces(), built = random_pieces(), captured = random_pieces();
        spread(direct, streams, device_count);
        OK(cudaStreamSynchronize(streams[0]));
        expect_runs(direct, 1);
        launch_thrice(build(built), built, streams);
        cudaGraph_t graph;
        OK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
        spread(captured, streams, device_count);
        OK(cudaStreamEndCapture(streams[0], &graph));
        launch_thrice(graph, captured, streams);
    }
    OK(cudaGetLastError());
    return failures;
}
