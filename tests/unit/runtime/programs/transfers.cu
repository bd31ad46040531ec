// Random copies and fills between every kind of memory, against a model. The sizes cross those at which a GPU's copy
// changes its way: carried in the command, by a kernel, by a copy engine, and through several stages.
#include "expect.h"
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

constexpr size_t room = 14 << 20;
static std::mt19937 generator(1);

struct Buffer {
    unsigned char *bytes;
    bool is_pageable;
    std::vector<unsigned char> model;
};

static size_t below(size_t limit)
{
    return generator() % limit;
}

static Buffer filled(void *bytes, bool is_pageable)
{
    Buffer buffer = {static_cast<unsigned char *>(bytes), is_pageable, std::vector<unsigned char>(room)};
    unsigned state = generator();
    for (size_t i = 0; i < room; i += sizeof state)
        memcpy(&buffer.model[i], &(state = state * 1664525 + 1013904223), sizeof state);
    OK(cudaMemcpy(bytes, buffer.model.data(), room, cudaMemcpyDefault));
    return buffer;
}

static void change(Buffer &to, const Buffer &from, size_t width, size_t height, cudaStream_t stream)
{
    size_t to_pitch = width + below(3) * below(40), from_pitch = width + below(3) * below(40);
    size_t to_start = below(room - height * to_pitch), from_start = below(room - height * from_pitch);
    bool fills = !to.is_pageable && width * height < 1 << 20 && below(3) == 0, is_now = below(2);
    unsigned char *target = to.bytes + to_start, *source = from.bytes + from_start;
    int value = int(below(256));
    if (fills)
        OK(is_now ? cudaMemset2D(target, to_pitch, value, width, height)
                  : cudaMemset2DAsync(target, to_pitch, value, width, height, stream));
    else
        OK(is_now ? cudaMemcpy2D(target, to_pitch, source, from_pitch, width, height, cudaMemcpyDefault)
                  : cudaMemcpy2DAsync(target, to_pitch, source, from_pitch, width, height, cudaMemcpyDefault, stream));
    for (size_t y = 0; y < height; y++) {
        if (fills)
            memset(&to.model[to_start + y * to_pitch], value, width);
        else
            memcpy(&to.model[to_start + y * to_pitch], &from.model[from_start + y * from_pitch], width);
    }
}

// The graph's copy passes through the host while the engine holds a later copy that waits for it.
static void a_graph_copies_pageable_memory(Buffer &device, Buffer &pinned, const Buffer &pageable, cudaStream_t stream)
{
    const size_t size = 1 << 20;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMemcpyAsync(device.bytes, pageable.bytes, size, cudaMemcpyDefault, stream));
    OK(cudaMemcpyAsync(device.bytes + size, pinned.bytes, size, cudaMemcpyDefault, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&exec, graph));
    OK(cudaGraphLaunch(exec, stream));
    memcpy(&device.model[0], &pageable.model[0], size);
    memcpy(&device.model[size], &pinned.model[0], size);
}

int main()
{
    void *device, *other_device, *pinned, *registered = malloc(room);
    int device_count;
    cudaStream_t stream;
    OK(cudaGetDeviceCount(&device_count));
    OK(cudaSetDevice(device_count - 1));
    OK(cudaMalloc(&other_device, room));
    OK(cudaSetDevice(0));
    OK(cudaMalloc(&device, room));
    OK(cudaMallocHost(&pinned, room));
    OK(cudaHostRegister(registered, room, cudaHostRegisterDefault));
    OK(cudaStreamCreate(&stream));
    Buffer buffers[] = {filled(device, false),     filled(pinned, false),       filled(malloc(room), true),
                        filled(registered, false), filled(other_device, false), filled(managed<char>(room), false)};
    const size_t shapes[][2] = {{1, 1}, {31, 1}, {17, 300}, {65536, 1}, {65537, 1}, {5000, 3}};
    for (Buffer &to : buffers)
        for (const Buffer &from : buffers)
            for (const size_t *shape : shapes)
                if (&to != &from)
                    change(to, from, shape[0], shape[1], stream);
    change(buffers[0], buffers[2], 13 << 20, 1, stream);
    change(buffers[2], buffers[0], 4000, 1100, stream);
    a_graph_copies_pageable_memory(buffers[0], buffers[1], buffers[2], stream);
    std::vector<unsigned char> result(room);
    for (const Buffer &buffer : buffers) {
        OK(cudaMemcpy(result.data(), buffer.bytes, room, cudaMemcpyDefault));
        EXPECT(result == buffer.model);
    }
    return failures;
}
