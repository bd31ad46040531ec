// Each way for a GPU to fail must end in an error, and the process must be able to exit. The argument names the way.
#include "../programs/expect.h"
#include "controls.h"
#include <cassert>
#include <cstring>

__global__ void store(int *target)
{
    printf("storing\n");
    assert(target != (int *)8);
    *target = 1;
}

// Nothing that is queued may run, or keep the reset waiting.
static void queue_more(int *device, cudaStream_t stream)
{
    static int pageable[1 << 18];
    int *pinned = nullptr;
    cudaMallocHost(&pinned, sizeof pageable);
    cudaMemcpyAsync(pinned, device, sizeof pageable, cudaMemcpyDeviceToHost, stream);
    cudaLaunchHostFunc(
        stream, [](void *) { failures++; }, nullptr);
}

int main(int, char **arguments)
{
    bool is_reset = !strcmp(arguments[1], "reset"), is_final = is_reset || !strcmp(arguments[1], "page");
    cudaError_t expected = is_final ? cudaErrorIllegalAddress : cudaErrorAssert;
    if (is_reset)
        expected = cudaErrorLaunchFailure;
    int *device, value = 0;
    OK(cudaMalloc(&device, 1 << 20));
    store<<<1, 1>>>(device);
    OK(cudaDeviceSynchronize());
    rig_hold(true);
    if (!strcmp(arguments[1], "cooperative")) {
        void *target = (int *)8, *parameters[] = {&target};
        OK(cudaLaunchCooperativeKernel((void *)store, 1, 1, parameters));
    } else {
        store<<<1, 1>>>(is_final ? (int *)0x123450000 : (int *)8);
    }
    queue_more(device, 0);
    if (is_reset)
        rig_reset_gpu();
    rig_hold(false);
    EXPECT(cudaDeviceSynchronize() == expected);
    EXPECT(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost) == expected);
    OK(cudaDeviceReset());
    EXPECT(cudaMalloc(&device, 1 << 20) == (is_final ? expected : cudaSuccess));
    store<<<1, 1>>>(device);
    static int whole[1 << 18];
    EXPECT(cudaMemcpy(whole, device, sizeof whole, cudaMemcpyDeviceToHost) == (is_final ? expected : cudaSuccess));
    EXPECT(whole[0] == !is_final);
    return failures;
}
