// The driver API's arrays, copies of boxes, textures and surfaces.
#include "expect.h"

#include <cstring>
#include <cuda.h>

#define DONE(call) EXPECT((call) == CUDA_SUCCESS)

__global__ void fetch(float *out, CUtexObject fractions, CUtexObject integers, CUtexObject linear, CUsurfObject surface)
{
    out[0] = tex3D<float2>(fractions, 1.5f, 2.5f, 1.5f).y * 255;
    out[1] = tex3D<uchar2>(integers, 1.25f, 0.5f, 0.25f).x;
    out[2] = tex1Dfetch<int>(linear, 2);
    surf3Dwrite(make_uchar2(200, 201), surface, 2, 1, 1);
}

static void test_volume()
{
    unsigned char texels[2][3][8], row[2][4] = {};
    for (size_t i = 0; i < sizeof texels; i++)
        (&texels[0][0][0])[i] = i;
    CUDA_ARRAY3D_DESCRIPTOR shape = {4, 3, 2, CU_AD_FORMAT_UNSIGNED_INT8, 2, CUDA_ARRAY3D_SURFACE_LDST}, found = {};
    CUarray array;
    DONE(cuArray3DCreate(&array, &shape));
    DONE(cuArray3DGetDescriptor(&found, array));
    EXPECT(found.Depth == 2 && found.Format == shape.Format && found.NumChannels == 2 && found.Flags == shape.Flags);
    CUDA_MEMCPY3D in = {}, out = {};
    in.srcMemoryType = out.dstMemoryType = CU_MEMORYTYPE_HOST;
    in.dstMemoryType = out.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    in.dstArray = out.srcArray = array;
    in.srcHost = texels;
    in.srcPitch = in.WidthInBytes = 8;
    in.srcHeight = in.Height = 3;
    in.Depth = 2;
    DONE(cuMemcpy3D(&in));

    int *numbers = managed<int>(4);
    numbers[2] = -77;
    CUDA_RESOURCE_DESC volume = {}, line = {};
    CUDA_TEXTURE_DESC plain = {}, wrapped = {};
    CUtexObject textures[3];
    CUsurfObject surface;
    volume.res.array.hArray = array;
    line.resType = CU_RESOURCE_TYPE_LINEAR;
    line.res.linear = {(CUdeviceptr)numbers, CU_AD_FORMAT_SIGNED_INT32, 1, 16};
    wrapped.flags = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES;
    DONE(cuTexObjectCreate(&textures[0], &volume, &plain, nullptr));
    DONE(cuTexObjectCreate(&textures[1], &volume, &wrapped, nullptr));
    DONE(cuTexObjectCreate(&textures[2], &line, &plain, nullptr));
    DONE(cuSurfObjectCreate(&surface, &volume));
    float *fetched = managed<float>(3);
    fetch<<<1, 1>>>(fetched, textures[0], textures[1], textures[2], surface);
    out.dstHost = row;
    out.srcXInBytes = out.Height = 2;
    out.srcY = out.srcZ = out.Depth = 1;
    out.dstPitch = out.WidthInBytes = 4;
    DONE(cuMemcpy3D(&out));
    EXPECT(fabsf(fetched[0] - texels[1][2][3]) < 0.01f && fetched[1] == texels[0][1][2] && fetched[2] == -77);
    EXPECT(row[0][0] == 200 && row[0][1] == 201 && row[0][2] == texels[1][1][4] && !memcmp(row[1], &texels[1][2][2], 4));
    out.srcY = 2;
    EXPECT(cuMemcpy3D(&out) == CUDA_ERROR_INVALID_VALUE);
    DONE(cuTexObjectDestroy(textures[0]));
    DONE(cuSurfObjectDestroy(surface));
    DONE(cuArrayDestroy(array));
    EXPECT(cuArrayDestroy(array) == CUDA_ERROR_INVALID_HANDLE);
}

static void test_levels()
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {9, 0, 0, CU_AD_FORMAT_FLOAT, 1, 0};
    CUDA_ARRAY_DESCRIPTOR found = {};
    CUmipmappedArray mipmap;
    CUarray level, unused;
    float given[3] = {1, 2, 3}, taken[2] = {};
    DONE(cuMipmappedArrayCreate(&mipmap, &shape, 3));
    DONE(cuMipmappedArrayGetLevel(&level, mipmap, 1));
    DONE(cuArrayGetDescriptor(&found, level));
    EXPECT(found.Width == 4 && found.Height == 0 && found.Format == CU_AD_FORMAT_FLOAT);
    DONE(cuMemcpyHtoA(level, 4, given, sizeof given));
    DONE(cuMemcpyAtoH(taken, level, 8, sizeof taken));
    EXPECT(taken[0] == 2 && taken[1] == 3 && cuMemcpyHtoA(level, 8, given, sizeof given) == CUDA_ERROR_INVALID_VALUE);
    DONE(cuMipmappedArrayDestroy(mipmap));
    found.NumChannels = 3;
    EXPECT(cuArrayCreate(&unused, &found) == CUDA_ERROR_INVALID_VALUE);
}

int main()
{
    OK(cudaFree(nullptr));
    DONE(cuInit(0));
    test_volume();
    test_levels();
    return failures;
}
