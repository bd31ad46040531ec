/* The faults that take the host's help. */
#include "scenarios.cuh"
#include <time.h>

enum { COUNT = 64, BYTES = COUNT * sizeof(int) };

static int *device_ints()
{
    int *values;
    cudaMalloc(&values, BYTES);
    return values;
}

static int *device_zeros()
{
    int *values = device_ints();
    cudaMemset(values, 0, BYTES);
    return values;
}

__global__ void fill(int *values) { values[threadIdx.x] = threadIdx.x; }

// run freed
__global__ void use_freed(int *values) { values[threadIdx.x] = 1; } // error: use of freed memory
static void freed()
{
    int *old = device_ints();
    cudaFree(old);
    int *values = device_ints();
    use_freed<<<1, COUNT>>>(is_fixed ? values : old);
    cudaFree(values);
}

// run after_many_frees
__global__ void use_lately_freed(int *values) { values[threadIdx.x] = 1; } // error: use of freed memory
static void after_many_frees()
{
    int *values = device_ints(), *old = nullptr;
    for (int i = 0; i < 1100; i++)
        cudaFree(old = device_ints());
    use_lately_freed<<<1, COUNT>>>(is_fixed ? values : old);
    cudaFree(values);
}

// run host_pointer
__global__ void use_host(int *values) { values[threadIdx.x] = 1; } // error: host pointer
static void host_pointer()
{
    static int values[COUNT];
    if (is_fixed)
        cudaHostRegister(values, BYTES, 0);
    use_host<<<1, COUNT>>>(values);
    cudaHostUnregister(values);
}

// run managed_variable
__managed__ int counts[COUNT];
__global__ void use_managed() { counts[threadIdx.x] = 1; } // error: out-of-bounds write
static void managed_variable() { use_managed<<<1, COUNT + !is_fixed>>>(); }

// run never_copied
__global__ void add_one(int *values) { values[threadIdx.x] += 1; } // error: uninitialised read
static void never_copied()
{
    int zeros[COUNT] = {}, *values = device_ints();
    cudaMemcpy(values, zeros, is_fixed ? BYTES : BYTES - 1, cudaMemcpyHostToDevice);
    add_one<<<1, COUNT>>>(values);
    cudaFree(values);
}

// run structs_never_copied
struct Padded { char tag; int value; };
__global__ void copy_structs(Padded *to, const Padded *from) { to[threadIdx.x] = from[threadIdx.x]; } // error: uninitialised read
__global__ void make_structs(Padded *to) { to[threadIdx.x].tag = to[threadIdx.x].value = 1; }
static void structs_never_copied()
{
    Padded *from = (Padded *)device_ints(), *to = (Padded *)device_ints();
    if (is_fixed)
        make_structs<<<1, COUNT / 2>>>(from);
    copy_structs<<<1, COUNT / 2>>>(to, from);
    cudaFree(from);
    cudaFree(to);
}

// run copy_of_a_hole
__global__ void add_two(int *values) { values[threadIdx.x] += 2; } // error: uninitialised read
static void copy_of_a_hole()
{
    int *first = device_ints(), *second = device_zeros();
    fill<<<1, is_fixed ? COUNT : COUNT - 1>>>(first);
    cudaMemcpy(second, first, BYTES, cudaMemcpyDeviceToDevice);
    add_two<<<1, COUNT - 1>>>(second);
    add_two<<<1, 1>>>(second + COUNT - 1);
    cudaFree(first);
    cudaFree(second);
}

// run between_rows
__global__ void add_three(int *values) { values[threadIdx.x] += 3; } // error: uninitialised read
static void between_rows()
{
    int *values = device_ints();
    cudaMemset2D(values, BYTES / 2, 0, BYTES / 2 - !is_fixed, 2);
    add_three<<<1, COUNT / 2>>>(values);
    cudaFree(values);
}

// run managed
__global__ void count_up(int *total) { atomicAdd(total, 1); } // error: uninitialised read
static void managed()
{
    int *total;
    cudaMallocManaged(&total, sizeof *total);
    if (is_fixed)
        *total = 0;
    count_up<<<1, COUNT>>>(total);
    cudaFree(total);
}

// run copy_from_pinned
__global__ void add_four(int *values) { values[threadIdx.x] += 4; } // error: uninitialised read
static void copy_from_pinned()
{
    int *pinned, *values = device_ints();
    cudaMallocHost(&pinned, BYTES);
    memset(pinned, 0, is_fixed ? BYTES : COUNT);
    cudaMemcpy(values, pinned, BYTES, cudaMemcpyHostToDevice);
    add_four<<<1, COUNT>>>(values);
    cudaFree(values);
    cudaFreeHost(pinned);
}

// run bit_fields
struct Cell { unsigned kind : 4, age : 28; };
__global__ void set_kind(Cell *cells) { cells[threadIdx.x].kind = 3; }
__global__ void grow_older(Cell *cells) { cells[threadIdx.x].age++; } // error: uninitialised read
__global__ void set_age(Cell *cells) { cells[threadIdx.x].age = threadIdx.x; }
static void bit_fields()
{
    Cell *cells = (Cell *)device_ints();
    if (is_fixed) {
        set_kind<<<1, COUNT>>>(cells);
        set_age<<<1, COUNT>>>(cells);
    }
    grow_older<<<1, COUNT>>>(cells);
    cudaFree(cells);
}

/* The rest have two streams, or a graph. */
static cudaStream_t one, two;

static void start_streams(unsigned flags)
{
    cudaStreamCreateWithFlags(&one, flags);
    cudaStreamCreateWithFlags(&two, flags);
}

// run two_streams
__global__ void produce(int *values) { values[threadIdx.x] = 1; } // error: race between streams
__global__ void consume(int *to, const int *from) { to[threadIdx.x] = from[COUNT - 1 - threadIdx.x]; } // error: race between streams
static void two_streams()
{
    int *first = device_zeros(), *second = device_zeros();
    cudaEvent_t event;
    cudaEventCreate(&event);
    start_streams(cudaStreamDefault);
    produce<<<1, COUNT, 0, one>>>(first);
    cudaEventRecord(event, one);
    if (is_fixed)
        cudaStreamWaitEvent(two, event);
    consume<<<1, COUNT, 0, two>>>(second, first);
    cudaFree(first);
    cudaFree(second);
}

// run copy_beside_a_kernel
__global__ void produce_late(int *values) { values[2 * threadIdx.x] = 1; } // error: race between streams
static void copy_beside_a_kernel()
{
    int host[COUNT], *values = device_zeros();
    start_streams(is_fixed ? cudaStreamDefault : cudaStreamNonBlocking);
    produce_late<<<1, COUNT / 2, 0, one>>>(values);
    cudaMemcpy(host, values, BYTES, cudaMemcpyDeviceToHost);
    cudaFree(values);
}

// run ways_to_order_streams
static void ways_to_order_streams()
{
    int *values = device_zeros();
    cudaEvent_t event;
    cudaEventCreate(&event);
    start_streams(cudaStreamDefault);
    for (int round = 0; round < 30; round++) {
        fill<<<1, COUNT, 0, one>>>(values);
        cudaEventRecord(event, one);
        switch (round % 6) {
        case 0: cudaStreamSynchronize(one); break;
        case 1: cudaEventSynchronize(event); break;
        case 2: while (cudaEventQuery(event)) {} break;
        case 3: while (cudaStreamQuery(one)) {} break;
        case 4: fill<<<1, COUNT>>>(values); break;
        default: cudaDeviceSynchronize();
        }
        cudaMemsetAsync(values, 0, BYTES, two);
        cudaStreamSynchronize(two);
    }
    fill<<<1, COUNT / 2, 0, one>>>(values);
    fill<<<1, COUNT / 2, 0, two>>>(values + COUNT / 2);
    cudaFree(values);
}

// run kernels_that_wait
__global__ void await(volatile int *flag, int *values)
{
    while (!*flag) {}
    __threadfence();
    values[threadIdx.x] += 1;
}

__global__ void announce(int *flag, int *values)
{
    values[threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    atomicExch(flag, 1);
}

static void kernels_that_wait()
{
    int *values = device_zeros(), *flag = device_zeros(), *host_flag;
    cudaMallocHost(&host_flag, sizeof *host_flag);
    *host_flag = 0;
    start_streams(cudaStreamDefault);
    await<<<1, COUNT, 0, one>>>(flag, values);
    await<<<1, 1, 0, two>>>(host_flag, flag + 1);
    announce<<<1, COUNT, 0, two>>>(flag, values);
    struct timespec pause = {0, 30000000};
    nanosleep(&pause, nullptr);
    __atomic_store_n(host_flag, 1, __ATOMIC_RELEASE);
    cudaFree(values);
    cudaFree(flag);
    cudaFreeHost(host_flag);
}

// run same_values
__global__ void set_all(int *values, int last) { values[threadIdx.x] = threadIdx.x < COUNT - 1 ? 0x05050505 : last; } // error: race between streams
static void same_values()
{
    int *values = device_ints();
    start_streams(cudaStreamDefault);
    set_all<<<1, COUNT, 0, one>>>(values, is_fixed ? 0x05050505 : 0x06050505);
    cudaMemsetAsync(values + 1, 5, BYTES - sizeof(int), two);
    cudaFree(values);
}

// run same_table
__constant__ int table[COUNT];
__global__ void look_up(int *values) { values[threadIdx.x] = table[threadIdx.x]; } // error: race between streams
static void same_table()
{
    int host[COUNT] = {1, 2, 3}, *values = device_ints();
    start_streams(cudaStreamDefault);
    for (int half = 0; half < 2; half++) {
        host[5] += !is_fixed;
        cudaMemcpyToSymbolAsync(table, host, BYTES, 0, cudaMemcpyHostToDevice, half ? one : two);
        look_up<<<1, COUNT / 2, 0, half ? one : two>>>(values + half * COUNT / 2);
    }
    cudaFree(values);
}

// run host_polls
__global__ void produce_when_told(int *values, volatile int *flags)
{
    while (!flags[0]) {}
    values[threadIdx.x] = 2; // error: race between streams
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0)
        flags[1] = 1;
}
__global__ void double_all(int *values) { values[threadIdx.x] *= 2; } // error: race between streams
static void host_polls()
{
    int *values = device_zeros(), *flags, *one_word = device_zeros();
    cudaMallocHost(&flags, 3 * sizeof *flags);
    flags[0] = is_fixed, flags[1] = 0, flags[2] = 1;
    start_streams(cudaStreamDefault);
    produce_when_told<<<1, COUNT, 0, one>>>(values, flags);
    while (is_fixed && !__atomic_load_n(&flags[1], __ATOMIC_ACQUIRE)) {}
    double_all<<<1, COUNT, 0, two>>>(values);
    __atomic_store_n(&flags[0], 1, __ATOMIC_RELEASE);
    cudaMemcpyAsync(&flags[2], one_word, sizeof(int), cudaMemcpyDeviceToHost, two);
    while (__atomic_load_n(&flags[2], __ATOMIC_ACQUIRE)) {}
    fill<<<1, COUNT, 0, one>>>(values);
    cudaDeviceReset();
}

// run held_by_a_host_function
__global__ void after_the_gate(int *values) { values[threadIdx.x] = 4; } // error: race between streams
static void held_by_a_host_function()
{
    static bool is_open;
    int host[COUNT], *values = device_zeros();
    start_streams(cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    if (is_fixed)
        cudaLaunchHostFunc(one, [](void *) { while (!__atomic_load_n(&is_open, __ATOMIC_ACQUIRE)) {} }, nullptr);
    after_the_gate<<<1, COUNT, 0, one>>>(values);
    cudaMemcpy(host, values, BYTES, cudaMemcpyDeviceToHost);
    __atomic_store_n(&is_open, true, __ATOMIC_RELEASE);
    cudaFree(values);
}

static cudaGraphNode_t add_kernel(cudaGraph_t graph, cudaGraphNode_t *after, int count, void (*kernel)(int *), int *values)
{
    cudaGraphNode_t node;
    void *arguments[] = {&values};
    cudaKernelNodeParams parameters = {(void *)kernel, 1, COUNT, 0, arguments};
    cudaGraphAddKernelNode(&node, graph, after, count, &parameters);
    return node;
}

static void launch_twice(cudaGraph_t graph)
{
    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, 0);
    cudaGraphLaunch(exec, 0);
    cudaDeviceReset();
}

/* The path to the last kernel goes through a child graph, a host node and an empty one. */
// run missing_edge
__global__ void first_node(int *values) { values[threadIdx.x] = 3; } // error: race between graph nodes
__global__ void last_node(int *values) { values[threadIdx.x]++; } // error: race between graph nodes
static void missing_edge()
{
    int *values = device_zeros();
    cudaGraph_t graph, child;
    cudaGraphNode_t nodes[4];
    cudaHostNodeParams call = {[](void *) {}, nullptr};
    cudaGraphCreate(&graph, 0);
    cudaGraphCreate(&child, 0);
    add_kernel(child, nullptr, 0, fill, device_ints());
    add_kernel(child, nullptr, 0, first_node, values);
    cudaGraphAddChildGraphNode(&nodes[0], graph, nullptr, 0, child);
    cudaGraphAddHostNode(&nodes[1], graph, &nodes[0], 1, &call);
    nodes[3] = add_kernel(graph, nullptr, 0, fill, device_ints());
    cudaGraphAddEmptyNode(&nodes[2], graph, &nodes[1], is_fixed);
    add_kernel(graph, &nodes[2], 2, last_node, values);
    launch_twice(graph);
}

// run captured_branches
__global__ void in_branch(int *values) { values[threadIdx.x] += 5; } // error: race between graph nodes
static void captured_branches()
{
    int *values = device_zeros();
    cudaGraph_t graph;
    cudaEvent_t fork, join;
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    start_streams(cudaStreamDefault);
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    fill<<<1, COUNT, 0, one>>>(values);
    cudaEventRecord(fork, one);
    cudaStreamWaitEvent(two, fork);
    in_branch<<<1, COUNT / 2 + !is_fixed, 0, one>>>(values);
    in_branch<<<1, COUNT / 2, 0, two>>>(values + COUNT / 2);
    cudaEventRecord(join, two);
    cudaStreamWaitEvent(one, join);
    double_all<<<1, COUNT, 0, one>>>(values);
    cudaStreamEndCapture(one, &graph);
    launch_twice(graph);
}

/* These are for test_program_faults.sh to look at more closely. */

static void leaks()
{
    for (int i = 0; i < 5; i++)
        fill<<<1, COUNT>>>(device_ints());
}

static struct Owner {
    int *values;
    ~Owner()
    {
        if (values && !cudaFree(values))
            printf("destructor\n");
    }
} owner;

static void leaves_without_waiting()
{
    atexit([] { printf("handler\n"); });
    owner.values = device_ints();
    for (int i = 0; i < 3; i++)
        fill<<<1, COUNT + 2>>>(owner.values);
    printf("main\n");
}

static void resets()
{
    fill<<<1, COUNT + 1>>>(device_ints());
    cudaDeviceReset();
}

static void has_a_status()
{
    resets();
    exit(7);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        SCENARIO(freed), SCENARIO(after_many_frees), SCENARIO(host_pointer), SCENARIO(managed_variable),
        SCENARIO(never_copied),
        SCENARIO(structs_never_copied), SCENARIO(copy_of_a_hole), SCENARIO(between_rows), SCENARIO(managed),
        SCENARIO(copy_from_pinned), SCENARIO(two_streams), SCENARIO(copy_beside_a_kernel), SCENARIO(ways_to_order_streams),
        SCENARIO(kernels_that_wait), SCENARIO(bit_fields), SCENARIO(same_values), SCENARIO(same_table), SCENARIO(host_polls),
        SCENARIO(held_by_a_host_function), SCENARIO(missing_edge), SCENARIO(captured_branches),
        SCENARIO(leaks), SCENARIO(leaves_without_waiting), SCENARIO(resets), SCENARIO(has_a_status)};
    return run_scenario(argc, argv, scenarios);
}
