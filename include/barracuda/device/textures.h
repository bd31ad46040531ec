/* textures.h - texture fetches and surface accesses, made of plain loads and arithmetic. */
#pragma once
#include <barracuda/common/texture_format.h>
#include <cuda_runtime.h>
#include <math.h>

/* A texel as a fetch gives it: each channel widened to 32 bits, or converted to float. */
template <int _N> struct __barracuda_sample { unsigned bits[_N]; };

/* Where to sample. The first _D coordinates are filtered; the slice picks a layer or a face. */
template <int _D> struct __barracuda_place { float at[_D]; int slice; };

/* The first _N channels of a texel, in one load, with zeros for those that it lacks. */
template <int _N> __BC_DEVICE uint4 __barracuda_load_texel(const __barracuda_image &image, const char *texel)
{
    int bytes = min(image.channel_count, _N) * image.channel_bytes;
    if (_N == 4 && bytes == 16)
        return *(const uint4 *)texel;
    if (_N >= 2 && bytes == 8) {
        uint2 pair = *(const uint2 *)texel;
        return {pair.x, pair.y, 0, 0};
    }
    if (bytes == 4)
        return {*(const unsigned *)texel, 0, 0, 0};
    return {bytes == 2 ? *(const unsigned short *)texel : (unsigned)*(const unsigned char *)texel, 0, 0, 0};
}

/* A channel of 8 or 16 bits. */
__BC_DEVICE unsigned __barracuda_widen(const __barracuda_image &image, uint4 words, int index)
{
    bool is_byte = image.channel_bytes == 1, is_signed = image.channel_kind == cudaChannelFormatKindSigned;
    int value = is_byte ? words.x >> 8 * index & 0xff : (index < 2 ? words.x : words.y) >> index % 2 * 16 & 0xffff;
    if (image.channel_kind == cudaChannelFormatKindFloat)
        return __float_as_uint(__builtin_from_half(value));
    if (is_signed)
        value = is_byte ? (signed char)value : (short)value;
    if (!image.reads_normalized)
        return value;
    float greatest = (is_byte ? 0xff : 0xffff) >> is_signed;
    return __float_as_uint(fmaxf(value / greatest, -1.0f));
}

__BC_DEVICE char *__barracuda_row(const __barracuda_image &image, int y, int z)
{
    return image.texels + (unsigned)y * image.row_pitch + (unsigned)z * image.slice_pitch;
}

/* The indexes may lie outside the image. */
template <int _N, int _D>
__BC_DEVICE __barracuda_sample<_N> __barracuda_texel_at(const __barracuda_image &image, const int (&index)[_D], int slice)
{
    int inside[3] = {0, 0, min(max(slice, 0), image.size[2] - 1)};
    bool is_border = false;
#pragma unroll
    for (int axis = 0; axis < _D; axis++) {
        int i = index[axis], last = image.size[axis] - 1, mode = image.address_mode[axis];
        int before = mode == cudaAddressModeMirror ? ~i : 0, after = last; /* what stands for an index off each end */
        if (mode == cudaAddressModeWrap)
            before = last, after = 0;
        inside[axis] = i > last ? after : min(i < 0 ? before : i, last);
        is_border |= mode == cudaAddressModeBorder && inside[axis] != i;
    }
    const char *texel = __barracuda_row(image, inside[1], inside[2]) +
                        (unsigned long long)(unsigned)inside[0] * (unsigned)(image.channel_count * image.channel_bytes);
    uint4 words = __barracuda_load_texel<_N>(image, texel);
    unsigned channels[4] = {words.x, words.y, words.z, words.w};
    if (image.channel_bytes < 4) {
#pragma unroll
        for (int i = 0; i < _N; i++)
            channels[i] = __barracuda_widen(image, words, i);
    }
    __barracuda_sample<_N> sample;
#pragma unroll
    for (int i = 0; i < _N; i++)
        sample.bits[i] = is_border ? image.border[i] : channels[i];
    return sample;
}

/* Weights have 8 fractional bits, and a tie goes up. */
__BC_DEVICE float __barracuda_weight(float fraction) { return floorf(fmaf(fraction, 256, 0.5f)) * 0x1p-8f; }

/* Turns a coordinate into the index of a texel and, if it is filtered, the weight of the next one. It is the index that
 * is mirrored, not the coordinate, so a coordinate on the edge of two texels always belongs to the one on its right. */
__BC_DEVICE int __barracuda_locate(const __barracuda_image &image, int axis, float x, bool is_filtered, float &weight)
{
    float size = image.size[axis];
    if (image.address_mode[axis] == cudaAddressModeWrap)
        x = fminf(x - floorf(x), 0x1.fffffep-1f);
    if (image.address_mode[axis] == cudaAddressModeMirror)
        x -= 2 * rintf(x * 0.5f);
    if (image.has_normalized_coordinates)
        x = __fmul_rn(x, size);
    x = fminf(fmaxf(x, -size), size + 1) - (is_filtered ? 0.5f : 0.0f);
    weight = __barracuda_weight(x - floorf(x));
    return (int)floorf(x);
}

/* Without filtering, the first corner is the answer. */
template <int _N, int _D>
__BC_DEVICE __barracuda_sample<_N> __barracuda_filter(const __barracuda_image &image, const __barracuda_place<_D> &place)
{
    int first[_D];
    float weight[_D], sum[_N] = {};
#pragma unroll
    for (int axis = 0; axis < _D; axis++)
        first[axis] = __barracuda_locate(image, axis, place.at[axis], image.is_filtered, weight[axis]);
    __barracuda_sample<_N> sample;
#pragma unroll 1
    for (int corner = 0; corner < 1 << _D; corner++) {
        int index[_D];
        float share = 1;
#pragma unroll
        for (int axis = 0; axis < _D; axis++) {
            index[axis] = first[axis] + (corner >> axis & 1);
            share *= corner >> axis & 1 ? weight[axis] : 1 - weight[axis];
        }
        sample = __barracuda_texel_at<_N, _D>(image, index, place.slice);
        if (!image.is_filtered)
            return sample;
#pragma unroll
        for (int i = 0; i < _N; i++)
            sum[i] = share == 0 ? sum[i] : fmaf(share, __uint_as_float(sample.bits[i]), sum[i]);
    }
#pragma unroll
    for (int i = 0; i < _N; i++)
        sample.bits[i] = __float_as_uint(sum[i]);
    return sample;
}

template <class _T, int _N> __BC_DEVICE _T __barracuda_result(const __barracuda_sample<_N> &sample)
{
    typedef typename __barracuda_texel<_T>::channel _Channel;
    bool is_float = (int)__barracuda_texel<_T>::kind == (int)cudaChannelFormatKindFloat;
    _Channel channels[_N];
#pragma unroll
    for (int i = 0; i < _N; i++)
        channels[i] = is_float ? (_Channel)__uint_as_float(sample.bits[i]) : (_Channel)sample.bits[i];
    _T result;
    __builtin_memcpy(&result, channels, sizeof result);
    return result;
}

/* No kernel writes an image, so the loads of one are shared between fetches and leave loops. */
__BC_DEVICE __barracuda_image __barracuda_image_of(unsigned long long object, int level = 0)
{
    return __builtin_load_invariant((const __barracuda_image *)object + level);
}

template <class _T, int _D> __BC_DEVICE _T __barracuda_fetch(cudaTextureObject_t object, __barracuda_place<_D> place)
{
    return __barracuda_result<_T>(__barracuda_filter<__barracuda_texel<_T>::count, _D>(__barracuda_image_of(object), place));
}

template <class _T, int _D>
__BC_DEVICE _T __barracuda_fetch_level(cudaTextureObject_t object, __barracuda_place<_D> place, float level)
{
    constexpr int count = __barracuda_texel<_T>::count;
    const __barracuda_image &base = __barracuda_image_of(object);
    level = fminf(fmaxf(level + base.level_bias, base.least_level), base.greatest_level);
    level = fminf(fmaxf(level, 0.0f), (float)base.last_level);
    int first = (int)(base.blends_levels ? level : level + 0.5f);
    float weight = base.blends_levels ? __barracuda_weight(level - first) : 0.0f;
    __barracuda_sample<count> sample = __barracuda_filter<count, _D>(__barracuda_image_of(object, first), place);
    if (weight != 0) {
        __barracuda_sample<count> next = __barracuda_filter<count, _D>(__barracuda_image_of(object, first + 1), place);
#pragma unroll
        for (int i = 0; i < count; i++)
            sample.bits[i] = __float_as_uint((1 - weight) * __uint_as_float(sample.bits[i]) + weight * __uint_as_float(next.bits[i]));
    }
    return __barracuda_result<_T>(sample);
}

/* The level at which the longer of two steps across the image is one texel. */
__BC_DEVICE float __barracuda_level_for(cudaTextureObject_t object, float3 dx, float3 dy)
{
    const __barracuda_image &image = __barracuda_image_of(object);
    const int *size = image.size;
    float3 x = {dx.x * size[0], dx.y * size[1], dx.z * size[2]}, y = {dy.x * size[0], dy.y * size[1], dy.z * size[2]};
    return 0.5f * __builtin_approx_log2(fmaxf(x.x * x.x + x.y * x.y + x.z * x.z, y.x * y.x + y.y * y.y + y.z * y.z));
}

/* The largest coordinate chooses the face, and the other two the place on it. */
__BC_DEVICE __barracuda_place<2> __barracuda_on_cube(cudaTextureObject_t object, float x, float y, float z, int layer)
{
    const __barracuda_image &image = __barracuda_image_of(object);
    int axis = fabsf(x) > fabsf(y) && fabsf(x) > fabsf(z) ? 0 : fabsf(y) > fabsf(z) ? 1 : 2;
    float major = axis == 0 ? x : axis == 1 ? y : z, sign = major < 0 ? -1.0f : 1.0f;
    float s = axis == 0 ? -sign * z : axis == 1 ? x : sign * x, t = axis == 1 ? sign * z : -y;
    float half_size = image.has_normalized_coordinates ? 0.5f : 0.5f * image.size[0];
    int face = 6 * min(max(layer, 0), image.size[2] / 6 - 1) + 2 * axis + (major < 0);
    return {{(s / fabsf(major) + 1) * half_size, (t / fabsf(major) + 1) * half_size}, face};
}

template <class _T> __BC_DEVICE _T __barracuda_fetch_linear(cudaTextureObject_t object, int x)
{
    const int index[1] = {x};
    return __barracuda_result<_T>(__barracuda_texel_at<__barracuda_texel<_T>::count, 1>(__barracuda_image_of(object), index, 0));
}

/* One channel of the four texels that a filter would blend, anticlockwise from the lower left. */
template <class _T> __BC_DEVICE _T __barracuda_gather(cudaTextureObject_t object, float x, float y, int channel)
{
    const __barracuda_image &image = __barracuda_image_of(object);
    float across, down;
    int i = __barracuda_locate(image, 0, x, true, across), j = __barracuda_locate(image, 1, y, true, down);
    i += across == 1, j += down == 1; /* a weight that rounds up to 1 is a weight of 0, one texel on */
    __barracuda_sample<4> gathered;
#pragma unroll
    for (int corner = 0; corner < 4; corner++) {
        const int index[2] = {i + (corner == 1 || corner == 2), j + (corner < 2)};
        __barracuda_sample<4> texel = __barracuda_texel_at<4, 2>(image, index, 0);
        gathered.bits[corner] = channel == 0 ? texel.bits[0] : channel == 1 ? texel.bits[1] : channel == 2 ? texel.bits[2] : texel.bits[3];
    }
    return __barracuda_result<_T>(gathered);
}

template <class _T, cudaTextureReadMode _Mode> struct __barracuda_read_as { typedef _T type; };
template <class _T> struct __barracuda_read_as<_T, cudaReadModeNormalizedFloat> { typedef typename __barracuda_texel<_T>::normalized type; };

/* Each fetch comes in three forms: for an object, the same with the result through a pointer, and for a reference. */
#define __BC_FETCH(name, Type, parameters, ...) \
    template <class _T> __BC_DEVICE _T name(cudaTextureObject_t object, __BC_LIST parameters) { return __VA_ARGS__; } \
    template <class _T> __BC_DEVICE void name(_T *result, cudaTextureObject_t object, __BC_LIST parameters) { *result = __VA_ARGS__; } \
    template <class _Texel, cudaTextureReadMode _Mode> \
    __BC_DEVICE typename __barracuda_read_as<_Texel, _Mode>::type name(const texture<_Texel, Type, _Mode> &reference, __BC_LIST parameters) \
    { \
        typedef typename __barracuda_read_as<_Texel, _Mode>::type _T; \
        cudaTextureObject_t object = reference.__barracuda_reference; \
        return __VA_ARGS__; \
    }
#define __BC_FETCHES(name, dimensions, parameters, ...) \
    __BC_FETCH(tex##name, cudaTextureType##name, parameters, __barracuda_fetch<_T, dimensions>(object, __VA_ARGS__)) \
    __BC_FETCH(tex##name##Lod, cudaTextureType##name, (__BC_LIST parameters, float level), \
               __barracuda_fetch_level<_T, dimensions>(object, __VA_ARGS__, level))
#define __BC_GRADIENT(name, dimensions, parameters, Gradient, widen, ...) \
    __BC_FETCHES(name, dimensions, parameters, __VA_ARGS__) \
    __BC_FETCH(tex##name##Grad, cudaTextureType##name, (__BC_LIST parameters, Gradient dPdx, Gradient dPdy), \
               __barracuda_fetch_level<_T, dimensions>(object, __VA_ARGS__, __barracuda_level_for(object, widen(dPdx), widen(dPdy))))
#define __BC_WIDEN1(d) {d, 0, 0}
#define __BC_WIDEN2(d) {d.x, d.y, 0}
#define __BC_WIDEN3(d) {d.x, d.y, d.z}

__BC_FETCH(tex1Dfetch, cudaTextureType1D, (int x), __barracuda_fetch_linear<_T>(object, x))
__BC_GRADIENT(1D, 1, (float x), float, __BC_WIDEN1, {{x}, 0})
__BC_GRADIENT(2D, 2, (float x, float y), float2, __BC_WIDEN2, {{x, y}, 0})
__BC_GRADIENT(3D, 3, (float x, float y, float z), float4, __BC_WIDEN3, {{x, y, z}, 0})
__BC_GRADIENT(1DLayered, 1, (float x, int layer), float, __BC_WIDEN1, {{x}, layer})
__BC_GRADIENT(2DLayered, 2, (float x, float y, int layer), float2, __BC_WIDEN2, {{x, y}, layer})
__BC_FETCHES(Cubemap, 2, (float x, float y, float z), __barracuda_on_cube(object, x, y, z, 0))
__BC_FETCHES(CubemapLayered, 2, (float x, float y, float z, int layer), __barracuda_on_cube(object, x, y, z, layer))

template <class _T> __BC_DEVICE _T tex2Dgather(cudaTextureObject_t object, float x, float y, int channel = 0)
{
    return __barracuda_gather<_T>(object, x, y, channel);
}

template <class _T> __BC_DEVICE void tex2Dgather(_T *result, cudaTextureObject_t object, float x, float y, int channel = 0)
{
    *result = __barracuda_gather<_T>(object, x, y, channel);
}

/* Surfaces count x in bytes. Gives null where the access is to be dropped. */
__BC_DEVICE char *__barracuda_surface_bytes(cudaSurfaceObject_t object, int x, int y, int z, int bytes, cudaSurfaceBoundaryMode mode)
{
    const __barracuda_image &image = __barracuda_image_of(object);
    int last_x = image.size[0] * image.channel_count * image.channel_bytes - bytes;
    int inside_x = max(min(x, last_x), 0), inside_y = min(max(y, 0), image.size[1] - 1), inside_z = min(max(z, 0), image.size[2] - 1);
    bool is_outside = inside_x != x || inside_y != y || inside_z != z;
    if (last_x < 0 || (is_outside && mode == cudaBoundaryModeTrap))
        __builtin_trap();
    return is_outside && mode == cudaBoundaryModeZero ? nullptr : __barracuda_row(image, inside_y, inside_z) + inside_x;
}
template <class _T>
__BC_DEVICE _T *__barracuda_surface_at(cudaSurfaceObject_t object, int x, int y, int z, cudaSurfaceBoundaryMode mode)
{
    return (_T *)__barracuda_surface_bytes(object, x, y, z, sizeof(_T), mode);
}

__BC_DEVICE cudaSurfaceObject_t __barracuda_surface(cudaSurfaceObject_t object) { return object; }
__BC_DEVICE cudaSurfaceObject_t __barracuda_surface(const surfaceReference &reference) { return reference.__barracuda_reference; }

#define __BC_ACCESS(name, Surface, parameters, ...) \
    template <class _T> \
    __BC_DEVICE _T surf##name##read(Surface from, __BC_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) \
    { \
        const _T *texel = __barracuda_surface_at<_T>(__barracuda_surface(from), __VA_ARGS__, mode); \
        return texel ? *texel : _T(); \
    } \
    template <class _T> \
    __BC_DEVICE void surf##name##read(_T *result, Surface from, __BC_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) \
    { \
        const _T *texel = __barracuda_surface_at<_T>(__barracuda_surface(from), __VA_ARGS__, mode); \
        *result = texel ? *texel : _T(); \
    } \
    template <class _T> \
    __BC_DEVICE void surf##name##write(_T value, Surface to, __BC_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) \
    { \
        if (_T *texel = __barracuda_surface_at<_T>(__barracuda_surface(to), __VA_ARGS__, mode)) \
            *texel = value; \
    }
#define __BC_ACCESSES(name, parameters, ...) \
    __BC_ACCESS(name, cudaSurfaceObject_t, parameters, __VA_ARGS__) \
    __BC_ACCESS(name, const surfaceReference &, parameters, __VA_ARGS__)

__BC_ACCESSES(1D, (int x), x, 0, 0)
__BC_ACCESSES(2D, (int x, int y), x, y, 0)
__BC_ACCESSES(3D, (int x, int y, int z), x, y, z)
__BC_ACCESSES(1DLayered, (int x, int layer), x, 0, layer)
__BC_ACCESSES(2DLayered, (int x, int y, int layer), x, y, layer)
__BC_ACCESSES(Cubemap, (int x, int y, int face), x, y, face)
__BC_ACCESSES(CubemapLayered, (int x, int y, int layerFace), x, y, layerFace)

#undef __BC_FETCH
#undef __BC_FETCHES
#undef __BC_GRADIENT
#undef __BC_WIDEN1
#undef __BC_WIDEN2
#undef __BC_WIDEN3
#undef __BC_ACCESS
#undef __BC_ACCESSES
