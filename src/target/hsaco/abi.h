/* abi.h - what a kernel and its launcher agree on: the descriptor, the arguments and the dispatch packet. */
#ifndef BARRACUDA_HSACO_ABI_H
#define BARRACUDA_HSACO_ABI_H
#include "base/base.h"

enum { HSACO_DESCRIPTOR_ALIGNMENT = 64, HSACO_ENTRY_ALIGNMENT = 256 };

/* In the output of -cubin, -fatbin and -ptx: four bytes that hold 86 if it was built for sm_86. */
#define CAPABILITY_VARIABLE "__barracuda_capability"

/* The 64 bytes that the hardware reads to start a kernel. */
typedef struct {
    uint32_t lds_bytes, scratch_bytes, kernarg_bytes;
    uint32_t reserved_after_sizes;
    int64_t entry_distance; /* from this descriptor */
    uint32_t reserved_after_entry[5];
    uint32_t rsrc3, rsrc1, rsrc2;
    uint16_t properties, kernarg_preload;
    uint32_t reserved_at_end;
} KernelDescriptor;

enum {
    KD_DISPATCH_POINTER = 1 << 1,
    KD_QUEUE_POINTER = 1 << 2,
    KD_KERNARG_POINTER = 1 << 3,
    KD_DISPATCH_ID = 1 << 4,
    KD_SCRATCH_SIZE = 1 << 6,
    KD_WAVE32 = 1 << 10,
    KD_DYNAMIC_STACK = 1 << 11
};

enum {
    RSRC1_VGPR_MASK = 63,
    RSRC1_VGPR_UNIT = 8,
    RSRC1_MODE_SHIFT = 12, /* eight bits: rounding for f32 and f16/f64, then denormals for each */
    RSRC1_KEEP_F32_DENORMALS = 3 << 16,
    RSRC1_KEEP_F16_F64_DENORMALS = 3 << 18,
    RSRC1_GFX11_DX10_CLAMP = 1 << 21,
    RSRC1_GFX11_IEEE_MODE = 1 << 23,
    RSRC1_WGP_MODE = 1 << 29,
    RSRC1_ORDERED_MEMORY = 1 << 30
};
#define RSRC1_FORWARD_PROGRESS 0x80000000U

enum {
    RSRC2_SCRATCH = 1 << 0,
    RSRC2_USER_SGPR_SHIFT = 1,    /* five bits */
    RSRC2_WORKGROUP_ID_SHIFT = 7, /* a bit each for X, Y and Z */
    RSRC2_WORKGROUP_INFO = 1 << 10,
    RSRC2_WORKITEM_ID_SHIFT = 11, /* two bits: 0 for X, 1 for XY, 2 for XYZ */
    RSRC3_PREFETCH_SHIFT = 4
};

/* Offsets in the block of hidden arguments, which follows the others at the next multiple of 8. */
enum {
    HIDDEN_BLOCK_COUNT = 0, /* u32 for each of X, Y and Z */
    HIDDEN_GROUP_SIZE = 12, /* u16 for each */
    HIDDEN_GRID_DIMS = 64,
    HIDDEN_GRID_SYNC = 88, /* bit 0: the launch is cooperative. Above it: the number of a parent's nursery, or 0 */
    HIDDEN_DYNAMIC_LDS_SIZE = 120,
    HIDDEN_BYTES = 256
};

typedef enum {
    ARGUMENT_BY_VALUE,
    ARGUMENT_GLOBAL_BUFFER,
    ARGUMENT_BLOCK_COUNT_X, /* the hidden kinds start here */
    ARGUMENT_BLOCK_COUNT_Y,
    ARGUMENT_BLOCK_COUNT_Z,
    ARGUMENT_GROUP_SIZE_X,
    ARGUMENT_GROUP_SIZE_Y,
    ARGUMENT_GROUP_SIZE_Z,
    ARGUMENT_GRID_DIMS,
    ARGUMENT_GRID_SYNC,
    ARGUMENT_DYNAMIC_LDS_SIZE,
    ARGUMENT_OTHER_HIDDEN /* the launcher leaves it zero */
} ArgumentKind;

typedef struct {
    uint32_t offset, size;
    ArgumentKind kind;
} HsacoArgument;

/* An AQL kernel dispatch packet, 64 bytes. */
typedef struct {
    uint16_t header, dimensions;
    uint16_t group_size[3], reserved_after_group;
    uint32_t grid_size[3]; /* in work-items */
    uint32_t scratch_bytes, lds_bytes;
    uint64_t descriptor, kernarg;
    uint64_t reserved_after_kernarg;
    uint64_t completion_signal;
} DispatchPacket;
#endif
