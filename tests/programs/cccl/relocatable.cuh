// Under -rdc=true, Thrust and CUB work from the host, and CUB launches its kernels from a kernel too.
#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

enum { COUNT = 10000, ROOM = 400000 };

__global__ void add_up(const int *values, int *results, char *room)
{
    size_t bytes = ROOM;
    results[0] = cub::DeviceReduce::Sum(room, bytes, values, results + 1, (int)COUNT);
}

int main()
{
    thrust::device_vector<int> values(COUNT), results(2, -1);
    thrust::device_vector<char> room(ROOM);
    thrust::sequence(values.rbegin(), values.rend());
    thrust::sort(values.begin(), values.end());
    add_up<<<1, 1>>>(values.data().get(), results.data().get(), room.data().get());
    return values[17] != 17 || results[0] != cudaSuccess || results[1] != COUNT * (COUNT - 1) / 2;
}
