/* The C++ side of textures and surfaces: channel formats by type, and the older references. Part of cuda_runtime.h. */
#ifndef __BARRACUDA_TEXTURE_HOST_H__
#define __BARRACUDA_TEXTURE_HOST_H__
#include "../../cuda_runtime_api.h"

/* What a texel of type T is made of. A type that no texture holds has no channels. */
template <class T> struct __barracuda_texel {
    enum { count = 0, bits = 0, kind = cudaChannelFormatKindNone };
};

#define __BC_TEXEL(T, Channel, channel_count, channel_kind, Normalized) \
    template <> struct __barracuda_texel<T> { \
        typedef Channel channel; \
        typedef Normalized normalized; \
        enum { count = channel_count, bits = 8 * sizeof(Channel), kind = cudaChannelFormatKind##channel_kind }; \
    };
#define __BC_TEXELS(T, stem, kind) \
    __BC_TEXEL(T, T, 1, kind, float) \
    __BC_TEXEL(stem##1, T, 1, kind, float1) \
    __BC_TEXEL(stem##2, T, 2, kind, float2) \
    __BC_TEXEL(stem##4, T, 4, kind, float4)
#if CHAR_MIN < 0
__BC_TEXEL(char, char, 1, Signed, float)
#else
__BC_TEXEL(char, char, 1, Unsigned, float)
#endif
__BC_TEXELS(signed char, char, Signed)
__BC_TEXELS(unsigned char, uchar, Unsigned)
__BC_TEXELS(short, short, Signed)
__BC_TEXELS(unsigned short, ushort, Unsigned)
__BC_TEXELS(int, int, Signed)
__BC_TEXELS(unsigned, uint, Unsigned)
__BC_TEXELS(float, float, Float)
#undef __BC_TEXELS
#undef __BC_TEXEL

static inline cudaChannelFormatDesc __barracuda_channels(int count, int bits, int kind)
{
    cudaChannelFormatDesc made = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
                                  (cudaChannelFormatKind)kind};
    return made;
}

template <class T> static inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return __barracuda_channels(__barracuda_texel<T>::count, __barracuda_texel<T>::bits, __barracuda_texel<T>::kind);
}

#define __BC_HALVES(name, count) \
    static inline cudaChannelFormatDesc name() { return __barracuda_channels(count, 16, cudaChannelFormatKindFloat); }
__BC_HALVES(cudaCreateChannelDescHalf, 1)
__BC_HALVES(cudaCreateChannelDescHalf1, 1)
__BC_HALVES(cudaCreateChannelDescHalf2, 2)
__BC_HALVES(cudaCreateChannelDescHalf4, 4)
#undef __BC_HALVES

#ifdef __CUDACC__
/* The device's copy of a reference starts as zeros. */
template <class T, int Type = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {
#ifndef __CUDA_ARCH__
    texture(int isNormalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
            cudaTextureAddressMode address = cudaAddressModeClamp, cudaChannelFormatDesc desc = cudaCreateChannelDesc<T>())
    {
        textureReference made = {0, isNormalized, filter, {address, address, address}, desc, Mode};
        *(textureReference *)this = made;
    }
#endif
};

template <class T, int Type = cudaSurfaceType1D> struct surface : surfaceReference {};
#endif

static inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &tex, const void *devPtr,
                                          const cudaChannelFormatDesc &desc, size_t size = UINT_MAX)
{
    return cudaBindTexture(offset, &tex, devPtr, &desc, size);
}

static inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &tex, const void *devPtr,
                                          size_t size = UINT_MAX)
{
    return cudaBindTexture(offset, &tex, devPtr, &tex.channelDesc, size);
}

static inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &tex, const void *devPtr,
                                            const cudaChannelFormatDesc &desc, size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &tex, devPtr, &desc, width, height, pitch);
}

static inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &tex, const void *devPtr, size_t width,
                                            size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &tex, devPtr, &tex.channelDesc, width, height, pitch);
}

static inline cudaError_t cudaBindTextureToArray(const textureReference &tex, cudaArray_const_t array,
                                                 const cudaChannelFormatDesc &desc)
{
    return cudaBindTextureToArray(&tex, array, &desc);
}

static inline cudaError_t cudaBindTextureToArray(const textureReference &tex, cudaArray_const_t array)
{
    return cudaBindTextureToArray(&tex, array, 0);
}

static inline cudaError_t cudaUnbindTexture(const textureReference &tex)
{
    return cudaUnbindTexture(&tex);
}

static inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &surf, cudaArray_const_t array,
                                                 const cudaChannelFormatDesc &desc)
{
    return cudaBindSurfaceToArray(&surf, array, &desc);
}

static inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &surf, cudaArray_const_t array)
{
    return cudaBindSurfaceToArray(&surf, array, 0);
}
#endif
