// Texture and surface objects in inline PTX.
#include "../recorded/show.h"

#define FETCH(row, text, ...) \
    asm volatile(text : "=r"(out[4 * row]), "=r"(out[4 * row + 1]), "=r"(out[4 * row + 2]), "=r"(out[4 * row + 3]) : __VA_ARGS__)
#define RESULTS " {%0, %1, %2, %3}, "

__global__ void fetches(cudaTextureObject_t line, cudaTextureObject_t plane, cudaTextureObject_t layers, cudaTextureObject_t volume)
{
    FETCH(0, "tex.1d.v4.s32.s32" RESULTS "[%4, {%5}];", "l"(line), "r"(3));
    FETCH(1, "tex.2d.v4.u32.f32" RESULTS "[%4, {%5, %6}];", "l"(plane), "f"(2.5f), "f"(1.5f));
    FETCH(2, "tex.2d.v4.u32.s32" RESULTS "[%4, {1, 3}];", "l"(plane));
    FETCH(3, "tex.level.2d.v4.u32.f32" RESULTS "[%4, {%5, %5}], %6;", "l"(plane), "f"(9.0f), "f"(0.0f));
    FETCH(4, "tex.grad.2d.v4.u32.f32" RESULTS "[%4, {%5, %5}], {%5, %5}, {%5, %5};", "l"(plane), "f"(0.5f));
    FETCH(5, "tld4.g.2d.v4.u32.f32" RESULTS "[%4, {%5, %5}];", "l"(plane), "f"(1.25f));
    FETCH(6, "tex.a2d.v4.u32.f32" RESULTS "[%4, {2, %5, %6, %6}];", "l"(layers), "f"(1.5f), "f"(0.5f));
    FETCH(7, "tex.base.3d.v4.u32.f32" RESULTS "[%4, {%5, %6, %5, %5}];", "l"(volume), "f"(1.5f), "f"(3.5f));
    FETCH(8, "txq.width.b32 %0, [%4]; txq.height.b32 %1, [%4]; txq.depth.b32 %2, [%4]; txq.width.b32 %3, [%5];", "l"(volume), "l"(plane));
}

__global__ void accesses(cudaSurfaceObject_t plane, cudaSurfaceObject_t layers, cudaSurfaceObject_t volume)
{
    asm volatile("sust.b.2d.v2.b32.trap [%0, {24, 2}], {-1, -2}; sust.b.2d.b8.zero [%0, {17, 2}], {%1};"
                 "sust.b.2d.b32.zero [%0, {64, 2}], {-4};" ::"l"(plane), "h"((unsigned short)0x55) : "memory");
    FETCH(0, "suld.b.2d.v4.b32.trap" RESULTS "[%4, {16, 2}];", "l"(plane));
    FETCH(1, "suld.b.2d.cg.v2.b32.clamp {%0, %1}, [%4, {800, -1}]; suld.b.2d.v2.b32.zero {%2, %3}, [%4, {0, 4}];", "l"(plane));
    FETCH(2, "suld.b.a2d.v4.b32.trap" RESULTS "[%4, {1, 32, 3, 0}];", "l"(layers));
    FETCH(3, "suld.b.3d.v4.b32.trap" RESULTS "[%4, {48, 1, 2, 0}];", "l"(volume));
    FETCH(4, "suq.width.b32 %0, [%4]; suq.height.b32 %1, [%4]; suq.depth.b32 %2, [%4]; suq.array_size.b32 %3, [%5];", "l"(volume), "l"(layers));
}

int main()
{
    unsigned values[4 * 4 * 3 * 4];
    for (unsigned i = 0; i < sizeof values / sizeof *values; i++)
        values[i] = i;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<uint4>();
    cudaTextureDesc sampling = {};
    for (auto &mode : sampling.addressMode)
        mode = cudaAddressModeClamp;
    cudaTextureObject_t line, textures[3];
    cudaSurfaceObject_t surfaces[3];

    cudaResourceDesc linear = {cudaResourceTypeLinear};
    cudaMalloc(&linear.res.linear.devPtr, sizeof values);
    cudaMemcpy(linear.res.linear.devPtr, values, sizeof values, cudaMemcpyHostToDevice);
    linear.res.linear.desc = cudaCreateChannelDesc<int4>();
    linear.res.linear.sizeInBytes = sizeof values;
    cudaCreateTextureObject(&line, &linear, &sampling, nullptr);

    for (int i = 0; i < 3; i++) {
        cudaResourceDesc resource = {cudaResourceTypeArray};
        cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(4, 4, i ? 3 : 0),
                          cudaArraySurfaceLoadStore | (i == 1 ? cudaArrayLayered : 0));
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = make_cudaPitchedPtr(values, 4 * sizeof(uint4), 4, 4);
        copy.dstArray = resource.res.array.array;
        copy.extent = make_cudaExtent(4, 4, i ? 3 : 1);
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
        cudaCreateTextureObject(&textures[i], &resource, &sampling, nullptr);
        cudaCreateSurfaceObject(&surfaces[i], &resource);
    }
    fetches<<<1, 1>>>(line, textures[0], textures[1], textures[2]), show("textures", 36);
    accesses<<<1, 1>>>(surfaces[0], surfaces[1], surfaces[2]), show("surfaces", 20);
}
