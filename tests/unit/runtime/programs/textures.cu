// Texture fetches against a reference that follows the definitions in CUDA's programming guide.
#include "expect.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

constexpr int SIZE[3] = {5, 4, 3}, TEXELS = 60, PLACES = 256;
constexpr float BORDER = 77;

__global__ void sample(cudaTextureObject_t texture, int dimensions, const float3 *places, float *out)
{
    float3 p = places[threadIdx.x];
    out[threadIdx.x] = dimensions == 1   ? tex1D<float>(texture, p.x)
                       : dimensions == 2 ? tex2D<float>(texture, p.x, p.y)
                                         : tex3D<float>(texture, p.x, p.y, p.z);
}

static float value_at(int index)
{
    return (float)(index * 37 % 61);
}

// -1 for the border.
static int addressed(int i, int size, cudaTextureAddressMode mode)
{
    int folded = (i % (2 * size) + 2 * size) % (2 * size);
    if (mode == cudaAddressModeWrap)
        return folded % size;
    if (mode == cudaAddressModeMirror)
        return folded < size ? folded : 2 * size - 1 - folded;
    return mode == cudaAddressModeBorder && (i < 0 || i >= size) ? -1 : std::min(std::max(i, 0), size - 1);
}

static double reference(const cudaTextureDesc &how, int axis, const float *place, int index = 0)
{
    if (axis < 0)
        return value_at(index);
    bool is_linear = how.filterMode == cudaFilterModeLinear;
    cudaTextureAddressMode mode = how.addressMode[axis];
    if (!how.normalizedCoords && mode != cudaAddressModeBorder)
        mode = cudaAddressModeClamp;
    double x = place[axis] * (how.normalizedCoords ? SIZE[axis] : 1) - (is_linear ? 0.5 : 0);
    auto at = [&](int step) {
        int i = addressed((int)std::floor(x) + step, SIZE[axis], mode);
        return i < 0 ? BORDER : reference(how, axis - 1, place, index * SIZE[axis] + i);
    };
    double weight = is_linear ? x - std::floor(x) : 0;
    return (1 - weight) * at(0) + weight * at(1);
}

static cudaArray_t make_array(cudaChannelFormatDesc format, cudaExtent extent, const void *texels, unsigned flags = 0)
{
    cudaArray_t array = nullptr;
    cudaMemcpy3DParms copy = {};
    size_t bytes = (format.x + format.y + format.z + format.w) / 8;
    OK(cudaMalloc3DArray(&array, &format, extent, flags));
    copy.extent = make_cudaExtent(extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1));
    copy.srcPtr = make_cudaPitchedPtr((void *)texels, extent.width * bytes, extent.width, copy.extent.height);
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    return array;
}

static cudaResourceDesc resource_of(cudaArray_t array)
{
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    return resource;
}

static cudaTextureObject_t make_texture(cudaResourceDesc resource, cudaTextureDesc how = {})
{
    cudaTextureObject_t texture = 0;
    OK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    return texture;
}

static std::vector<float> float_texels(int count)
{
    std::vector<float> texels;
    for (int i = 0; i < count; i++)
        texels.push_back(value_at(i));
    return texels;
}

// Odd multiples of 1/64 never lie on a texel's edge, and give weights that 8 bits hold.
static void every_mode_in_every_dimension()
{
    std::mt19937 random(1);
    float3 *places = managed<float3>(PLACES);
    float *out = managed<float>(PLACES);
    for (int setting = 0; setting < 3 * 4 * 2 * 2; setting++) {
        int dimensions = setting % 3 + 1;
        cudaTextureDesc how = {};
        for (int axis = 0; axis < 3; axis++)
            how.addressMode[axis] = (cudaTextureAddressMode)((setting / 3 + axis) % 4);
        how.filterMode = (cudaTextureFilterMode)(setting / 12 % 2);
        how.normalizedCoords = setting / 24;
        how.borderColor[0] = BORDER;
        for (int i = 0; i < 3 * PLACES; i++)
            ((float *)places)[i] = ((int)(random() % 320) * 2 - (how.normalizedCoords ? 319 : 159)) / 64.0f;
        cudaExtent extent = make_cudaExtent(SIZE[0], dimensions > 1 ? SIZE[1] : 0, dimensions > 2 ? SIZE[2] : 0);
        cudaArray_t array = make_array(cudaCreateChannelDesc<float>(), extent, float_texels(TEXELS).data());
        cudaTextureObject_t texture = make_texture(resource_of(array), how);
        sample<<<1, PLACES>>>(texture, dimensions, places, out);
        OK(cudaDestroyTextureObject(texture));
        OK(cudaFreeArray(array));
        int wrong = 0;
        for (int i = 0; i < PLACES; i++)
            wrong += !(std::fabs(out[i] - reference(how, dimensions - 1, &places[i].x)) < 1e-4);
        EXPECT(wrong == 0);
    }
}

template <class T> __global__ void fetch(cudaTextureObject_t texture, int index, T *out)
{
    *out = tex1Dfetch<T>(texture, index);
}

template <class Result, class T>
static Result fetched(T texel, int index, cudaTextureReadMode mode, cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    cudaTextureDesc how = {};
    T *texels = managed<T>(2);
    Result *out = managed<Result>(1);
    texels[1] = texel;
    resource.res.linear = {texels, format, 2 * sizeof(T)};
    how.readMode = mode;
    fetch<<<1, 1>>>(make_texture(resource, how), index, out);
    OK(cudaDeviceSynchronize());
    return *out;
}

static void every_format()
{
    const cudaTextureReadMode plain = cudaReadModeElementType, normalized = cudaReadModeNormalizedFloat;
    EXPECT(fetched<char4>(make_char4(-1, 2, -128, 4), 1, plain).z == -128);
    EXPECT(fetched<int>((short)-300, 1, plain) == -300);
    EXPECT(fetched<ushort2>(make_ushort2(1, 65535), 1, plain).y == 65535);
    EXPECT(fetched<uint4>(make_uint4(1, 2, 3, 0xfffffffe), 1, plain).w == 0xfffffffe);
    EXPECT(fetched<float2>(make_float2(1, 2.5f), 1, plain).y == 2.5f);
    EXPECT(fetched<float>(3.0f, 2, plain) == 0 && fetched<float>(3.0f, -1, plain) == 0);
    EXPECT(fetched<float4>(make_uchar4(0, 51, 255, 0), 1, normalized).y == 0.2f);
    EXPECT(fetched<float>((signed char)-128, 1, normalized) == -1 && fetched<float>((short)32767, 1, normalized) == 1);
    EXPECT(fetched<float>((unsigned short)0xc100, 1, plain, cudaCreateChannelDescHalf()) == -2.5f);
}

struct Others {
    cudaTextureObject_t layers, cube, mipmap, pitched;
};

__global__ void fetch_others(Others t, float *out)
{
    out[0] = tex2DLayered<float>(t.layers, 1, 2, 1);
    out[1] = tex2DLayered<float>(t.layers, 1, 2, 9);
    out[2] = texCubemap<float>(t.cube, 1, -0.5f, 0.5f);
    out[3] = texCubemap<float>(t.cube, 0.5f, -1, 0.5f);
    out[4] = texCubemap<float>(t.cube, 0.5f, 0.5f, -1);
    out[5] = tex2DLod<float>(t.mipmap, 0.5f, 0.5f, 1.25f);
    out[6] = tex2DGrad<float>(t.mipmap, 0.5f, 0.5f, make_float2(0.5f, 0), make_float2(0, 0.25f));
    tex2D(&out[7], t.pitched, 1.5f, 1.5f);
    *(float4 *)&out[8] = tex2Dgather<float4>(t.pitched, 1, 1);
}

static cudaTextureObject_t mipmap_of_constants()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    cudaTextureDesc how = {};
    OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, make_cudaExtent(4, 4, 0), 99));
    for (int i = 0; i < 3; i++) {
        cudaArray_t level = nullptr;
        std::vector<float> texels(16 >> 2 * i, 100.0f * i);
        OK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
        OK(cudaMemcpyToArray(level, 0, 0, texels.data(), texels.size() * 4, cudaMemcpyHostToDevice));
    }
    how.normalizedCoords = 1;
    how.mipmapFilterMode = cudaFilterModeLinear;
    how.maxMipmapLevelClamp = 9;
    return make_texture(resource, how);
}

static void layers_cubes_mipmaps_and_pitches()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    std::vector<float> texels = float_texels(TEXELS);
    cudaResourceDesc pitched = {cudaResourceTypePitch2D};
    float *rows = managed<float>(TEXELS), *out = managed<float>(12);
    std::copy(texels.begin(), texels.end(), rows);
    pitched.res.pitch2D = {rows, format, 3, 2, 32};
    Others textures = {make_texture(resource_of(make_array(format, make_cudaExtent(5, 4, 3), rows, cudaArrayLayered))),
                       make_texture(resource_of(make_array(format, make_cudaExtent(2, 2, 6), rows, cudaArrayCubemap))),
                       mipmap_of_constants(), make_texture(pitched)};
    fetch_others<<<1, 1>>>(textures, out);
    OK(cudaDeviceSynchronize());
    EXPECT(out[0] == value_at(31) && out[1] == value_at(51));
    EXPECT(out[2] == value_at(0 * 4 + 2) && out[3] == value_at(3 * 4 + 1) && out[4] == value_at(5 * 4 + 0));
    EXPECT(out[5] == 125 && out[6] == 100 && out[7] == value_at(9));
    EXPECT(out[8] == value_at(8) && out[9] == value_at(9) && out[10] == value_at(1) && out[11] == value_at(0));
}

texture<uchar2, 2, cudaReadModeNormalizedFloat> picture;
static texture<int> numbers;
surface<void, 2> canvas;

__global__ void use_references(float *out)
{
    out[0] = tex2D(picture, 1.0f, 0.5f).y;
    out[1] = tex1Dfetch(numbers, 2);
    surf2Dwrite(make_uchar2(0, 0), canvas, 2, 0);
}

static void references()
{
    const uchar2 texels[] = {{0, 0}, {0, 255}};
    int *values = managed<int>(3);
    float *out = managed<float>(4);
    cudaArray_t array = make_array(cudaCreateChannelDesc<uchar2>(), make_cudaExtent(2, 1, 0), texels);
    values[2] = 42;
    OK(cudaBindTextureToArray(picture, array));
    OK(cudaBindSurfaceToArray(canvas, array));
    OK(cudaBindTexture(nullptr, numbers, values));
    use_references<<<1, 1>>>(out);
    OK(cudaMemcpy2DToArray(array, 0, 0, texels, 4, 4, 1, cudaMemcpyHostToDevice));
    picture.filterMode = cudaFilterModeLinear;
    use_references<<<1, 1>>>(out + 2);
    OK(cudaUnbindTexture(numbers));
    EXPECT(out[0] == 1 && out[1] == 42 && out[2] == 0.5f);
}

__global__ void flip(cudaSurfaceObject_t from, cudaSurfaceObject_t to, int *edges)
{
    int x = threadIdx.x, y = threadIdx.y;
    surf2Dwrite(surf2Dread<int>(from, 4 * x, y), to, 4 * (2 - x), 1 - y);
    surf2Dwrite(-1, to, 4 * x, 2, cudaBoundaryModeZero);
    edges[0] = surf2Dread<int>(from, 400, 0, cudaBoundaryModeClamp);
    surf2Dread(&edges[1], from, 0, -1, cudaBoundaryModeZero);
}

static void surfaces_and_errors()
{
    int texels[6] = {1, 2, 3, 4, 5, 6}, *edges = managed<int>(2);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>(), three = cudaCreateChannelDesc<float3>();
    cudaResourceDesc from = resource_of(make_array(format, make_cudaExtent(3, 2, 0), texels, cudaArraySurfaceLoadStore));
    cudaResourceDesc to = resource_of(make_array(format, make_cudaExtent(3, 2, 0), texels, cudaArraySurfaceLoadStore));
    cudaSurfaceObject_t source = 0, target = 0;
    OK(cudaCreateSurfaceObject(&source, &from));
    OK(cudaCreateSurfaceObject(&target, &to));
    flip<<<1, dim3(3, 2)>>>(source, target, edges);
    OK(cudaMemcpy2DFromArray(texels, 12, to.res.array.array, 0, 0, 12, 2, cudaMemcpyDeviceToHost));
    EXPECT(texels[0] == 6 && texels[4] == 2 && edges[0] == 3 && edges[1] == 0);

    cudaArray_t array;
    cudaTextureObject_t texture;
    cudaTextureDesc filtered = {};
    filtered.filterMode = cudaFilterModeLinear;
    EXPECT(cudaMallocArray(&array, &three, 1) == cudaErrorInvalidChannelDescriptor);
    EXPECT(cudaCreateTextureObject(&texture, &from, &filtered, nullptr) == cudaErrorInvalidFilterSetting);
    EXPECT(cudaMemcpy2DToArray(to.res.array.array, 4, 0, texels, 12, 12, 1, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
    EXPECT(cudaDestroyTextureObject(source) == cudaErrorInvalidValue);
    flip<<<1, 4>>>(source, target, edges);
    EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
}

int main()
{
    every_mode_in_every_dimension();
    every_format();
    layers_cubes_mipmaps_and_pitches();
    references();
    surfaces_and_errors();
    return failures;
}
