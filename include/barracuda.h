/* barracuda.h - loads code objects and launches their kernels, on an AMD GPU or on the simulator.
 *
 * Link with -lbarracuda; the static library also needs -lm -lpthread -ldl. Any thread may call any function.
 * No call ends the process: each returns a status, and barracuda_last_error explains it. */
#ifndef BARRACUDA_H
#define BARRACUDA_H
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct BarracudaDevice BarracudaDevice;
typedef struct BarracudaModule BarracudaModule;
typedef struct BarracudaKernel BarracudaKernel;

typedef enum {
    BARRACUDA_OK = 0,
    BARRACUDA_INVALID_ARGUMENT = 1,
    BARRACUDA_OUT_OF_MEMORY = 2,
    BARRACUDA_NO_DEVICE = 3,
    BARRACUDA_UNREADABLE_FILE = 4,
    BARRACUDA_INVALID_CODE_OBJECT = 5,
    BARRACUDA_WRONG_PROCESSOR = 6,
    BARRACUDA_NOT_FOUND = 7,
    BARRACUDA_INVALID_LAUNCH = 8,   /* a grid or block that no kernel can have */
    BARRACUDA_OUT_OF_RESOURCES = 9, /* more threads, shared memory or stack than this kernel can have */
    BARRACUDA_DRIVER_ERROR = 10,

    /* A kernel failed. The device then refuses all work, with the same status, until it is closed. */
    BARRACUDA_ILLEGAL_ADDRESS = 100,
    BARRACUDA_MISALIGNED_ADDRESS = 101,
    BARRACUDA_STACK_OVERFLOW = 102,
    BARRACUDA_ILLEGAL_INSTRUCTION = 103,
    BARRACUDA_TRAP = 104,
    BARRACUDA_ASSERTION_FAILED = 105,
    BARRACUDA_LAUNCH_FAILED = 106
} BarracudaStatus;

/* One line about the calling thread's latest failure, valid until its next one. */
const char *barracuda_last_error(void);

typedef enum {
    BARRACUDA_DEVICE_DEFAULT, /* as $BARRACUDA_DEVICE says; without it, a GPU if there is one, else the simulator */
    BARRACUDA_DEVICE_HSA,
    BARRACUDA_DEVICE_SIMULATOR
} BarracudaDeviceKind;

/* All zeros, or no options at all, gives the defaults. */
typedef struct {
    BarracudaDeviceKind kind;
    unsigned index;        /* among the GFX11 and GFX12 GPUs */
    const char *processor; /* what the simulator is; by default, whatever its first code object was built for */
} BarracudaOptions;

typedef struct {
    BarracudaDeviceKind kind;
    char name[64];
    const char *processor;
    unsigned compute_units, clock_khz;
    size_t memory_bytes, allocated_bytes;
} BarracudaDeviceInfo;

BarracudaStatus barracuda_open(const BarracudaOptions *options, BarracudaDevice **device);
/* Abandons unfinished launches, and frees the device's modules and memory. No other thread may be using it. */
void barracuda_close(BarracudaDevice *device);
BarracudaStatus barracuda_describe(BarracudaDevice *device, BarracudaDeviceInfo *info);

/* Both validate the code object first, and keep a copy of it. */
BarracudaStatus barracuda_load(BarracudaDevice *device, const void *bytes, size_t size, BarracudaModule **module);
BarracudaStatus barracuda_load_file(BarracudaDevice *device, const char *path, BarracudaModule **module);
/* Waits for the device first. */
void barracuda_unload(BarracudaModule *module);

/* A name is the mangled one or, where only one matches, the source's: "scale" or "image::scale". */
BarracudaStatus barracuda_find_kernel(BarracudaModule *module, const char *name, BarracudaKernel **kernel);
BarracudaStatus barracuda_find_variable(BarracudaModule *module, const char *name, void **address, size_t *size);
/* NULL after the last. */
BarracudaKernel *barracuda_kernel_at(BarracudaModule *module, size_t index);

typedef struct {
    const char *name;
    unsigned argument_count, max_block_threads;
    unsigned vgprs, sgprs;
    size_t shared_bytes, scratch_bytes;
} BarracudaKernelInfo;

BarracudaStatus barracuda_describe_kernel(const BarracudaKernel *kernel, BarracudaKernelInfo *info);
/* 0 if there is no such argument. */
size_t barracuda_argument_size(const BarracudaKernel *kernel, unsigned index);

/* Device memory, which the host reaches only through barracuda_copy. Aligned to 256 bytes. */
BarracudaStatus barracuda_allocate(BarracudaDevice *device, size_t size, void **address);
/* Host memory that kernels can use too. */
BarracudaStatus barracuda_allocate_host(BarracudaDevice *device, size_t size, void **address);
/* Both wait for earlier launches first. Either side of a copy may be device or host memory. */
BarracudaStatus barracuda_free(BarracudaDevice *device, void *address);
BarracudaStatus barracuda_copy(BarracudaDevice *device, void *to, const void *from, size_t size);

typedef struct {
    uint32_t grid[3];    /* in blocks */
    uint32_t block[3];   /* in threads */
    size_t shared_bytes; /* dynamic shared memory */
} BarracudaLaunch;

/* Starts the kernel after the earlier launches, and returns without waiting.
 * `arguments` holds the address of each argument; their values are copied at once. */
BarracudaStatus barracuda_launch(BarracudaKernel *kernel, const BarracudaLaunch *launch, void *const *arguments);
/* Waits for every launch so far, and prints what their kernels printed. */
BarracudaStatus barracuda_wait(BarracudaDevice *device);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
