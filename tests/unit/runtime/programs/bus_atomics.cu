// Every atomic must work on every kind of memory, also where it lies across PCIe, which carries only three of them.
#include "expect.h"
#include <cstring>

struct Cells {
    float sum;
    int difference, least, most;
    unsigned all, any, odd, up, down, tickets;
    unsigned long long most_wide;
};

constexpr int threads = 96;
static const Cells initial = {0, 1000, 1000, -1, ~0u, 0, 0, 0, 0, 0, 0};
__managed__ Cells managed_variable;

__global__ void update(Cells *cells)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&cells->sum, (float)i);
    atomicSub(&cells->difference, 2);
    atomicMin(&cells->least, i + 3);
    atomicMax_block(&cells->most, blockIdx.x ? -1 : i);
    atomicAnd(&cells->all, ~(1u << i % 16));
    atomicOr(&cells->any, 1u << i % 8);
    atomicXor(&cells->odd, i + 1);
    atomicAdd(&cells->tickets, atomicInc(&cells->up, 1000));
    atomicDec(&cells->down, 99);
    atomicMax(&cells->most_wide, (unsigned long long)i << 40);
}

__global__ void update_variable()
{
    atomicAdd(&managed_variable.sum, 0.5f);
}

static void check(Cells *cells)
{
    Cells got;
    OK(cudaMemcpy(cells, &initial, sizeof initial, cudaMemcpyDefault));
    update<<<2, threads / 2>>>(cells);
    OK(cudaDeviceSynchronize());
    OK(cudaMemcpy(&got, cells, sizeof got, cudaMemcpyDefault));
    EXPECT(got.sum == threads * (threads - 1) / 2 && got.difference == 1000 - 2 * threads);
    EXPECT(got.least == 3 && got.most == threads / 2 - 1 && got.most_wide == (threads - 1ULL) << 40);
    EXPECT(got.all == 0xffff0000 && got.any == 0xff && got.odd == threads);
    EXPECT(got.up == threads && got.down == 100 - threads && got.tickets == threads * (threads - 1) / 2);
}

static void check_each_kind()
{
    static Cells own;
    Cells *cells;
    OK(cudaMallocHost(&cells, sizeof *cells)); // before the first launch loads the module
    check(cells);
    OK(cudaFreeHost(cells));
    OK(cudaMalloc(&cells, sizeof *cells));
    check(cells);
    OK(cudaMallocManaged(&cells, 5 << 20));
    check(cells + 100000);
    OK(cudaFree(cells));
    OK(cudaHostRegister(&own, sizeof own, cudaHostRegisterMapped));
    OK(cudaHostGetDevicePointer((void **)&cells, &own, 0));
    check(cells);
    OK(cudaHostUnregister(&own));
}

int main()
{
    update_variable<<<1, 4>>>();
    OK(cudaDeviceSynchronize());
    EXPECT(managed_variable.sum == 2);
    check_each_kind();
    OK(cudaDeviceReset());
    check_each_kind();

    int is_peer = 0, count;
    OK(cudaGetDeviceCount(&count));
    if (count > 1)
        OK(cudaDeviceCanAccessPeer(&is_peer, 1, 0));
    if (is_peer) {
        Cells *cells;
        OK(cudaMalloc(&cells, sizeof *cells));
        OK(cudaSetDevice(1));
        OK(cudaDeviceEnablePeerAccess(0, 0));
        check(cells);
    }
    return failures;
}
