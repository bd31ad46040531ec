/* arrays.h - CUDA arrays, which here are plain device memory with no gaps between the rows. */
#ifndef BARRACUDA_CUDART_ARRAYS_H
#define BARRACUDA_CUDART_ARRAYS_H
#include "runtime/cudart/context.h"

enum { MAX_ARRAY_SIDE = 1 << 17, MAX_LEVELS = 18 };

typedef struct {
    struct cudaPitchedPtr memory;
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent; /* as the program gave it, with 0 for an unused dimension */
    size_t texel_bytes;
    unsigned flags;
    bool is_level; /* of a mipmap, which owns it */
} Array;

typedef struct {
    cudaArray_t levels[MAX_LEVELS];
    unsigned count;
} Mipmap;

/* 0 if textures have no such format. */
size_t format_texel_bytes(struct cudaChannelFormatDesc format);
int format_channel_count(struct cudaChannelFormatDesc format);
struct cudaChannelFormatDesc format_with_channels(int count, int bits, enum cudaChannelFormatKind kind);
cudaError_t array_find(cudaArray_const_t handle, Array *array);
/* Makes a flat array that is one layer of another, and shares its texels. The second accepts NULL. */
cudaError_t array_name_layer(cudaArray_const_t handle, size_t index, cudaArray_t *layer);
void array_forget_layer(cudaArray_t layer);
cudaError_t mipmap_find(cudaMipmappedArray_const_t handle, Mipmap *mipmap);
#endif
