/* device.h - the loader's objects, for the APIs that are built on it. */
#ifndef BARRACUDA_RUNTIME_DEVICE_H
#define BARRACUDA_RUNTIME_DEVICE_H
#include "runtime/loader/children.h"
#include "runtime/loader/output.h"
#include "runtime/loader/platform.h"
#include "runtime/loader/stream.h"

enum { DEFAULT_STACK_BYTES = 4096 };
enum { DEFAULT_HEAP_BYTES = 8 << 20 };

struct BarracudaDevice {
    Platform *platform;
    Backend *backend; /* these two are the platform's */
    Memory *memory;
    unsigned ordinal;
    Output output;
    Streams streams;
    pthread_mutex_t lock; /* guards what follows */
    BarracudaModule *modules;
    uint32_t stack_bytes; /* added for a kernel whose calls have no known depth */
    size_t heap_bytes;
    char *heap; /* of device malloc; made when a module first needs it */
    Children children;
};

struct BarracudaKernel {
    BarracudaModule *module;
    const HsacoKernel *code;
    uint64_t descriptor;
    bool is_parent; /* it may launch kernels */
};

struct BarracudaModule {
    BarracudaDevice *device;
    BarracudaModule *next;
    Hsaco object;
    void *image;
    BarracudaKernel *kernels; /* one for each of the object's */
    uint64_t *addresses;      /* of each of the object's definitions that is a variable; else 0 */
};

BarracudaStatus device_open(Platform *platform, unsigned ordinal, BarracudaDevice **device);
/* Abandons its work, and frees its modules and the blocks that it asked for, save those labelled with the platform. */
void device_close(BarracudaDevice *device);
/* Why the device takes no more work, if it does not. */
BarracudaStatus device_status(BarracudaDevice *device);
const DeviceFacts *device_facts(const BarracudaDevice *device);
const Processor *device_processor(BarracudaDevice *device);
uint32_t device_stack_bytes(BarracudaDevice *device);
BarracudaStatus device_set_stack_bytes(BarracudaDevice *device, size_t bytes);
size_t device_heap_bytes(BarracudaDevice *device);
/* Fails once the heap exists. */
BarracudaStatus device_set_heap_bytes(BarracudaDevice *device, size_t bytes);
BarracudaStatus device_heap(BarracudaDevice *device, char **address);

/* Frees a module that no kernel is using and that is in no list. */
void module_destroy(BarracudaModule *module);
/* The kernel with exactly this name, or NULL. */
BarracudaKernel *module_kernel(BarracudaModule *module, const char *name);

/* The arguments are given one by one or, if `each` is NULL, already laid out in `size` bytes. */
typedef struct {
    void *const *each;
    const void *packed;
    size_t size;
    bool is_cooperative;
} KernelCall;

/* Checks a launch, and makes its command. */
BarracudaStatus kernel_command(const BarracudaKernel *kernel, const BarracudaLaunch *launch, KernelCall call,
                               Command **command);
/* Tells a parent's launch, which is not shared yet, the number of its nursery. */
void kernel_set_nursery(const BarracudaKernel *kernel, Command *launch, unsigned number);
/* The largest block that the kernel allows and whose registers fit on the device. */
uint32_t kernel_max_block_threads(const BarracudaKernel *kernel);
/* How many blocks a WGP holds at once. */
uint32_t kernel_resident_blocks(const BarracudaKernel *kernel, uint32_t block_threads, size_t dynamic_shared_bytes);
/* Whether all the blocks of a launch can run together. */
bool kernel_fits_at_once(const BarracudaKernel *kernel, const BarracudaLaunch *launch);

/* A WGP, which is two compute units, plays the part of CUDA's multiprocessor. */
static inline unsigned wgp_count(const DeviceFacts *facts)
{
    return MAX(facts->compute_units / 2, 1);
}
#endif
