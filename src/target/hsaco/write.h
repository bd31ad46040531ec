/* write.h - makes a code object from machine code and a plain description of it.
 *
 * The writer lays out the file, builds the descriptors and the metadata, pads the end of the code for the
 * instruction prefetcher, and resolves every reference. Equal input gives equal bytes. */
#ifndef BARRACUDA_HSACO_WRITE_H
#define BARRACUDA_HSACO_WRITE_H
#include "base/buffer.h"
#include "base/vec.h"
#include "target/hsaco/abi.h"
#include "target/isa/processor.h"

/* A function, which may be a kernel's, or a variable: an index into that list of the HsacoInput. */
typedef struct {
    enum { HSACO_FUNCTION, HSACO_DATA } kind;
    uint32_t index;
} HsacoSymbol;

typedef struct {
    const char *name;
    uint32_t offset, size; /* in the text; a kernel's offset is a multiple of HSACO_ENTRY_ALIGNMENT */
} HsacoFunction;

typedef struct {
    uint32_t function;
    const HsacoArgument *arguments; /* by value or global buffer, in order of offset */
    uint32_t argument_count;
    bool has_hidden_block;
    uint32_t lds_bytes;     /* static; dynamic shared memory starts here */
    uint32_t scratch_bytes; /* for each work-item */
    bool has_dynamic_stack;
    bool flushes_f32_denormals;
    uint32_t vgprs, sgprs, spilled_vgprs, spilled_sgprs;
    uint32_t max_block_threads;
    uint32_t user_sgprs;          /* padding included; s[0:1] is always the kernarg pointer */
    uint32_t workgroup_ids;       /* bit 0 for X, 1 for Y, 2 for Z */
    uint32_t workitem_dimensions; /* 1 for X, 2 for XY, 3 for XYZ */
} HsacoKernelInput;

/* Eight bytes of a variable that hold the address of `target` plus `addend` once loaded. */
typedef struct {
    uint64_t offset;
    HsacoSymbol target;
    int64_t addend;
} HsacoPointer;

typedef struct {
    const char *name;
    const uint8_t *bytes; /* NULL for zeros */
    uint64_t size;
    uint32_t alignment;
    bool is_writable, is_exported;
    const HsacoPointer *pointers;
    uint32_t pointer_count;
} HsacoData;

/* The literal at `offset` in the text becomes one half of `target + addend - pc`; `pc` is an offset in the text too. */
typedef struct {
    uint32_t offset, pc;
    bool is_high;
    HsacoSymbol target;
    int64_t addend;
} HsacoFixup;

typedef struct HsacoDebug HsacoDebug;

typedef struct {
    const Processor *processor;
    HsacoDebug *debug; /* NULL without line information */
    Buffer text;
    VEC(HsacoFunction) functions;
    VEC(HsacoKernelInput) kernels;
    VEC(HsacoData) data;
    VEC(HsacoFixup) fixups;
} HsacoInput;

/* Where the hidden block starts if the kernel has one, and the size of all its arguments. */
uint32_t hsaco_hidden_offset(const HsacoKernelInput *kernel);
uint32_t hsaco_kernarg_bytes(const HsacoKernelInput *kernel);
/* Complete but for entry_distance. */
KernelDescriptor hsaco_descriptor(const HsacoInput *input, const HsacoKernelInput *kernel);

Buffer hsaco_write(Arena *arena, const HsacoInput *input);
#endif
