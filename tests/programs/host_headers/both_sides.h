// A program defines `probe`, which gives a list of numbers. It must give the same on the host and on the device.
#include <cstdio>
#define BOTH __host__ __device__

struct Values {
    long long items[128];
    int count;
    BOTH void add()
    {
    }
    template <class T, class... Rest> BOTH void add(T first, Rest... rest)
    {
        items[count++] = (long long)first, add(rest...);
    }
};

// `one` is 1, but the compiler does not know it.
BOTH void probe(Values &values, int one);

__global__ void on_device(Values *values, int one)
{
    probe(*values, one);
}

int main(int argc, char **)
{
    Values host = {}, *device;
    cudaMallocManaged(&device, sizeof *device);
    *device = host;
    probe(host, argc);
    on_device<<<1, 1>>>(device, argc);
    bool is_same = cudaDeviceSynchronize() == cudaSuccess && device->count == host.count;
    for (int i = 0; i < host.count; i++) {
        if (device->items[i] != host.items[i])
            printf("value %d is %lld on the host, but %lld on the device\n", i, host.items[i], device->items[i]);
        is_same &= device->items[i] == host.items[i];
    }
    if (is_same)
        printf("%d values agree\n", host.count);
    return !is_same;
}
