/* Faults of the host's code, which have no line. A scenario's comment gives its exit status and what it is told. */
#include "scenarios.cuh"
#include <thread>

enum { COUNT = 1000, BYTES = COUNT * sizeof(int) };

static int host[2 * COUNT];

static int *device_ints()
{
    int *values;
    cudaMalloc(&values, BYTES);
    return values;
}

__global__ void fill(int *values)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < COUNT)
        values[i] = i;
}

static int *filled_ints()
{
    int *values = device_ints();
    fill<<<4, 256>>>(values);
    return values;
}

// run reads_device_memory 139 error: host access to device memory|offset 12 of|allocation 1 (4000 bytes
static void reads_device_memory()
{
    int *values = filled_ints();
    cudaMemcpy(host, values, BYTES, cudaMemcpyDeviceToHost);
    printf("%d\n", (is_fixed ? host : values)[3]);
    cudaFree(values);
}

// run writes_device_memory 139 error: host access to device memory|offset 0 of
static void writes_device_memory()
{
    int *values;
    is_fixed ? cudaMallocManaged(&values, BYTES) : cudaMallocAsync(&values, BYTES, 0);
    std::thread([=] { *(volatile int *)values = 1; }).join();
    cudaFree(values);
}

// run fills_in_a_device_struct 139 error: host access to device memory|offset 8 of
static void fills_in_a_device_struct()
{
    struct Vector { long size; int *values; } *vector, copy = {};
    cudaMalloc(&vector, sizeof *vector);
    cudaMalloc(is_fixed ? &copy.values : &vector->values, BYTES);
    cudaMemcpy(vector, &copy, sizeof copy, cudaMemcpyHostToDevice);
    cudaDeviceReset();
}

// run block_too_large 1 error: failed launch|launch of kernel fill.|cudaErrorInvalidConfiguration|of (2048,1,1) threads
static void block_too_large()
{
    int *values = device_ints();
    fill<<<1, 2048>>>(values);
    cudaDeviceSynchronize();
    if (is_fixed && cudaGetLastError())
        fill<<<4, 256>>>(values);
    cudaFree(values);
}

// run no_blocks 1 error: failed launch|kernel fill: 2 times in all|(0,1,1) blocks|error: copy of unwritten memory|reads 4000 bytes
static void no_blocks()
{
    int *values = device_ints();
    fill<<<is_fixed ? 1 : COUNT / 1024, 1024>>>(values);
    fill<<<is_fixed ? 1 : COUNT / 1024, 1024>>>(values);
    cudaMemcpy(host, values, BYTES, cudaMemcpyDeviceToHost);
    cudaFree(values);
}

// run asks_the_wrong_call 1 error: failed launch|1048576 bytes of dynamic shared
static void asks_the_wrong_call()
{
    int *values = device_ints();
    fill<<<4, 256, 1 << 20>>>(values);
    puts(cudaGetErrorString(is_fixed ? cudaPeekAtLastError() : cudaDeviceSynchronize()));
    cudaDeviceReset();
}

// run asks_in_another_thread 1 error: failed launch
static void asks_in_another_thread()
{
    std::thread([] { fill<<<0, 1>>>(nullptr); is_fixed && cudaGetLastError(); }).join();
    cudaGetLastError();
}

// run copy_too_long 0 warning: failed call|call of cudaMemcpy.|8000 bytes at|run past the end
static void copy_too_long()
{
    int *values = filled_ints();
    cudaError_t error = cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(values);
    if (is_fixed)
        puts(cudaGetErrorName(error));
}

// run swapped_arguments 0 warning: failed call|call of cudaMemcpyAsync|call of cudaMemset|call of cudaFree|0 errors and 3
static void swapped_arguments()
{
    int *values = device_ints();
    cudaMemcpyAsync(is_fixed ? values : host, is_fixed ? host : values, BYTES, cudaMemcpyHostToDevice);
    cudaMemset(is_fixed ? values : host, 0, BYTES);
    cudaFree(values);
    cudaFree(is_fixed ? nullptr : values);
}

// run copies_the_wrong_buffer 1 error: copy of unwritten memory|allocation 2 (
static void copies_the_wrong_buffer()
{
    int *values = filled_ints(), *other = device_ints(), *pinned;
    cudaMallocHost(&pinned, BYTES);
    // No report: the host only gets back what it left blank.
    int *timed = device_ints();
    cudaMemcpy(timed, pinned, BYTES, cudaMemcpyHostToDevice);
    cudaMemcpy(host, timed, BYTES, cudaMemcpyDeviceToHost);
    cudaMemcpy2DAsync(pinned, 40, is_fixed ? values : other, 400, 40, 10, cudaMemcpyDeviceToHost);
    cudaDeviceReset();
}

// run grid_rounded_down 0 warning: copy of partly unwritten memory|928 of the 4000 bytes|at offset 3072
static void grid_rounded_down()
{
    int *values = device_ints();
    fill<<<(COUNT + (is_fixed ? 255 : 0)) / 256, 256>>>(values);
    cudaMemcpy(host, values, BYTES, cudaMemcpyDeviceToHost);
    cudaFree(values);
}

// run last_element_missed 0 warning: copy of partly unwritten memory|the 4 at offset 3996
struct Padded { char tag; double value; };
__global__ void make_structs(Padded *items) { items[threadIdx.x].value = items[threadIdx.x].tag = 1; }
static void last_element_missed()
{
    int *values = device_ints(), *items = device_ints();
    make_structs<<<1, 100>>>((Padded *)items);
    cudaMemcpy(host, items, sizeof(Padded), cudaMemcpyDeviceToHost);
    cudaMemcpy(host, items, 100 * sizeof(Padded), cudaMemcpyDeviceToHost);
    fill<<<1, COUNT - !is_fixed>>>(values);
    cudaMemcpy(host, values, BYTES, cudaMemcpyDeviceToHost);
    cudaDeviceReset();
}

/* More than can be hidden from the host. */
static void many_allocations()
{
    int *values = nullptr;
    for (int i = 0; i < 9000; i++)
        values = device_ints();
    fill<<<4, 256>>>(values);
    cudaMemcpy(host, values, BYTES, cudaMemcpyDeviceToHost);
    cudaDeviceReset();
    exit(host[COUNT - 1] != COUNT - 1);
}

static void crashes_by_itself()
{
    cudaFree(filled_ints());
    *(volatile char *)"constant" = 0;
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        SCENARIO(reads_device_memory), SCENARIO(writes_device_memory), SCENARIO(fills_in_a_device_struct),
        SCENARIO(block_too_large), SCENARIO(no_blocks), SCENARIO(asks_the_wrong_call), SCENARIO(asks_in_another_thread),
        SCENARIO(copy_too_long), SCENARIO(swapped_arguments), SCENARIO(copies_the_wrong_buffer),
        SCENARIO(grid_rounded_down), SCENARIO(last_element_missed), SCENARIO(many_allocations), SCENARIO(crashes_by_itself)};
    return run_scenario(argc, argv, scenarios);
}
