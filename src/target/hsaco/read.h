/* read.h - reads a code object of version 5 or 6, ours or another compiler's.
 *
 * Any bytes may be given. A file that is accepted is safe to hand to the HSA loader, which trusts its input, and
 * every offset below lies inside the image. The reader takes its memory from malloc and never ends the process. */
#ifndef BARRACUDA_HSACO_READ_H
#define BARRACUDA_HSACO_READ_H
#include "target/hsaco/abi.h"
#include "target/isa/processor.h"

/* Every `address` is an offset in the loaded image. */
typedef struct {
    char *name;
    uint64_t descriptor_address, entry_address;
    KernelDescriptor descriptor;
    HsacoArgument *arguments; /* the explicit ones, then the hidden ones */
    uint32_t argument_count, explicit_count;
    uint32_t vgprs, sgprs, max_block_threads;
} HsacoKernel;

typedef struct {
    const char *name;
    uint64_t address, size;
    bool is_function, is_exported;
} HsacoDefinition;

typedef struct {
    uint64_t address, size, file_offset, file_size;
    bool is_writable, is_executable;
} HsacoSegment;

/* Once loaded, the eight bytes at `address` hold the image's base plus `target`. */
typedef struct {
    uint64_t address, target;
} HsacoRelocation;

typedef struct {
    uint8_t *file; /* a copy of its own */
    size_t file_size;
    const Processor *processor;
    uint64_t image_size;
    HsacoSegment *segments;
    HsacoKernel *kernels;
    HsacoDefinition *definitions; /* functions and objects, sorted by name */
    HsacoRelocation *relocations;
    uint32_t segment_count, kernel_count, definition_count, relocation_count;
} Hsaco;

/* Returns NULL, or why the bytes are refused (hsaco_out_of_memory among the reasons), with nothing to free. */
const char *hsaco_read(Hsaco *object, const void *bytes, size_t size);
extern const char hsaco_out_of_memory[];
void hsaco_free(Hsaco *object);

/* The length of the file that starts at `bytes`, by its own headers, which are trusted; 0 if it is no ELF file. */
size_t hsaco_file_size(const void *bytes);
/* The exported object of this name, or NULL. */
const HsacoDefinition *hsaco_find_object(const Hsaco *object, const char *name);
/* The bytes of the first section of this name, inside `file`, or NULL. */
const uint8_t *hsaco_find_section(const Hsaco *object, const char *name, uint64_t *size);
bool hsaco_is_descriptor(const HsacoDefinition *definition);
/* Fills `image_size` zeroed bytes at `image` with what a kernel should see at the address `base`. */
void hsaco_load_image(const Hsaco *object, uint8_t *image, uint64_t base);
#endif
