/* memory.c - buffers, and each GPU's page tables. The rig sees VRAM at addresses of its own, and the host not at all.
 */
#define _GNU_SOURCE /* NOLINT: for fallocate */
#include "tests/unit/runtime/rig/rig.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

/* Of the 24 GiB that run.sh gives a GPU, other processes have the rest. */
#define VRAM_FOR_US ((uint64_t)20 << 30)

enum { MAX_BUFFERS = 1 << 18, POPULATE_WRITE = 23 };
enum { VA_OP_MAP = 1, VM_PAGE_READABLE = 2, VM_PAGE_WRITEABLE = 4 };

typedef struct {
    uint64_t address, size, offset;
    char *bytes; /* NULL if the slot is free */
    uint32_t flags, next_free;
    unsigned gpu;
} Buffer;

/* A handle is an index, from 1. */
static Buffer buffers[MAX_BUFFERS];
static uint32_t buffer_count = 1, first_free;
static uint64_t next_offset = 1 << 24;

static Gpu *gpu_with_id(uint32_t id)
{
    ASSERT(id - FIRST_GPU_ID < driver.gpu_count);
    return &driver.gpus[id - FIRST_GPU_ID];
}

static void add_mapping(Gpu *gpu, Mapping mapping)
{
    ASSERT(ranges_insert(&gpu->mappings, &mapping, sizeof mapping));
    ASSERT(sim_map_at(gpu->sim, mapping.range.start, mapping.bytes, mapping.range.size, mapping.access));
}

static void remove_mapping(Gpu *gpu, uint64_t start)
{
    if (ranges_remove(&gpu->mappings, start))
        sim_withdraw(gpu->sim, start);
}

/* The addresses are being used anew, so what SVM had there is gone. */
static void drop_svm(Gpu *gpu, Range range)
{
    for (const Mapping *found; (found = ranges_touching(&gpu->mappings, range.start, range.size));) {
        Mapping old = *found;
        ASSERT(old.is_svm);
        remove_mapping(gpu, old.range.start);
        if (old.range.start < range.start)
            add_mapping(gpu, (Mapping){{old.range.start, range.start - old.range.start}, old.bytes, old.access, true});
        if (range_end(old.range) > range_end(range))
            add_mapping(gpu, (Mapping){{range_end(range), range_end(old.range) - range_end(range)},
                                       at_address(range_end(range)),
                                       old.access,
                                       true});
    }
}

static unsigned across_bus(void)
{
    return is_without("atomics") ? SIM_WITHOUT_ATOMICS : SIM_ACROSS_BUS;
}

char *gpu_reach(Gpu *gpu, uint64_t address, uint64_t size, unsigned access)
{
    char *first = NULL;
    pthread_mutex_lock(&driver.lock);
    for (uint64_t next = address; next == address || (first && next < address + size);) {
        const Mapping *mapping = ranges_find(&gpu->mappings, next);
        char *bytes = mapping && mapping->access & access ? mapping->bytes + (next - mapping->range.start) : NULL;
        first = next == address || bytes == first + (next - address) ? bytes - (next - address) : NULL;
        next = mapping ? range_end(mapping->range) : UINT64_MAX;
    }
    pthread_mutex_unlock(&driver.lock);
    return first;
}

/* Every buffer may be executed, but the simulator keeps a table for each that is. */
void gpu_allow_execution(Gpu *gpu, uint64_t address)
{
    pthread_mutex_lock(&driver.lock);
    Mapping *mapping = ranges_find(&gpu->mappings, address);
    if (mapping && !(mapping->access & SIM_EXECUTE))
        ASSERT(sim_protect(gpu->sim, mapping->range.start, mapping->access |= SIM_EXECUTE));
    pthread_mutex_unlock(&driver.lock);
}

void gpu_forget_code(Gpu *gpu)
{
    pthread_mutex_lock(&driver.lock);
    for (const Mapping *mapping = ranges_from(&gpu->mappings, 0); mapping;
         mapping = ranges_from(&gpu->mappings, range_end(mapping->range)))
        if (mapping->access & SIM_EXECUTE)
            ASSERT(sim_protect(gpu->sim, mapping->range.start, mapping->access));
    pthread_mutex_unlock(&driver.lock);
}

static bool is_users(const Buffer *buffer)
{
    return buffer->flags & BUFFER_OF_USER;
}

static uint64_t vram_of(const Buffer *buffer)
{
    return buffer->flags & BUFFER_IN_VRAM ? buffer->size : 0;
}

/* The thunk has chosen the address. For the program's own memory, the offset brings the host's address in. */
static int allocate(BufferRequest *request)
{
    Gpu *gpu = gpu_with_id(request->gpu_id);
    Buffer buffer = {request->va_addr, align_up(request->size, PAGE_BYTES), next_offset, .flags = request->flags,
                     .gpu = request->gpu_id - FIRST_GPU_ID};
    if (vram_of(&buffer) > VRAM_FOR_US - gpu->vram_bytes || (!first_free && buffer_count == MAX_BUFFERS))
        return ENOMEM;
    if (is_users(&buffer)) {
        bool is_pinning = request->mmap_offset != request->va_addr;
        buffer.bytes = at_address(request->mmap_offset);
        if (is_pinning && buffer.flags & BUFFER_WRITABLE && madvise(buffer.bytes, buffer.size, POPULATE_WRITE) &&
            errno != EINVAL)
            return EFAULT;
        if (is_pinning && !(buffer.flags & BUFFER_COHERENT))
            tally(RIG_INCOHERENT_PINS);
    } else {
        buffer.bytes = mmap(NULL, buffer.size, PROT_READ | PROT_WRITE, MAP_SHARED, driver.file, (off_t)buffer.offset);
        ASSERT(buffer.bytes != MAP_FAILED);
        request->mmap_offset = buffer.offset;
        next_offset += buffer.size;
    }
    gpu->vram_bytes += vram_of(&buffer);
    request->handle = first_free ? first_free : buffer_count++;
    first_free = buffers[first_free].next_free;
    buffers[request->handle] = buffer;
    return 0;
}

static void unmap_buffer(Gpu *gpu, const Buffer *buffer)
{
    const Mapping *mapping = ranges_find(&gpu->mappings, buffer->address);
    if (mapping && mapping->bytes == buffer->bytes)
        remove_mapping(gpu, buffer->address);
}

/* A kernel that is still running keeps our view of the buffer, which then holds zeros. */
static int release(uint64_t handle)
{
    Buffer *buffer = &buffers[handle];
    bool is_in_reach = false;
    for (Gpu *gpu = driver.gpus; gpu < driver.gpus + driver.gpu_count; gpu++) {
        unmap_buffer(gpu, buffer);
        is_in_reach |= sim_can_reach(gpu->sim, buffer->address);
    }
    if (!is_users(buffer))
        fallocate(driver.file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)buffer->offset, (off_t)buffer->size);
    if (!is_users(buffer) && !is_in_reach)
        munmap(buffer->bytes, buffer->size);
    driver.gpus[buffer->gpu].vram_bytes -= vram_of(buffer);
    *buffer = (Buffer){.next_free = first_free};
    first_free = (uint32_t)handle;
    return 0;
}

static void map_buffer(Gpu *gpu, const Buffer *buffer)
{
    bool is_remote = vram_of(buffer) ? gpu != &driver.gpus[buffer->gpu] : buffer->flags & BUFFER_COHERENT;
    unsigned access = SIM_READ | (buffer->flags & BUFFER_WRITABLE ? SIM_WRITE : 0);
    Range range = {buffer->address, buffer->size};
    const Mapping *existing = ranges_find(&gpu->mappings, buffer->address);
    if (existing && existing->bytes == buffer->bytes && !existing->is_svm)
        return;
    drop_svm(gpu, range);
    add_mapping(gpu, (Mapping){range, buffer->bytes, access | (is_remote ? across_bus() : 0), false});
    if (vram_of(buffer))
        mprotect(at_address(buffer->address), buffer->size, PROT_NONE);
}

static int for_each_gpu(MapRequest *request, void (*change)(Gpu *, const Buffer *))
{
    for (; request->done_count < request->count; request->done_count++)
        change(gpu_with_id(request->gpu_ids[request->done_count]), &buffers[request->handle]);
    return 0;
}

static void map_in_place(Gpu *gpu, Range range)
{
    for (uint64_t next = range.start; next < range_end(range);) {
        const Mapping *mapped = ranges_touching(&gpu->mappings, next, range_end(range) - next);
        uint64_t gap_end = mapped ? MAX(mapped->range.start, next) : range_end(range);
        unsigned access = SIM_READ | SIM_WRITE | SIM_JOINS_NEXT | across_bus();
        uint64_t after = mapped ? range_end(mapped->range) : gap_end;
        if (gap_end > next)
            add_mapping(gpu, (Mapping){{next, gap_end - next}, at_address(next), access, true});
        next = after;
    }
}

static int set_svm(const SvmRequest *request)
{
    if (request->is_query || is_without("svm"))
        return EINVAL;
    for (const SvmAttribute *set = request->attributes; set < request->attributes + request->count; set++) {
        if (set->type == SVM_ACCESS || set->type == SVM_ACCESS_IN_PLACE)
            map_in_place(gpu_with_id(set->value), (Range){request->start, align_up(request->size, PAGE_BYTES)});
        else if (set->type == SVM_PREFETCH)
            tally(RIG_MIGRATIONS);
        else if (set->type == SVM_CLEAR_FLAGS && set->value & SVM_FLAG_COHERENT)
            tally(RIG_INCOHERENT_PINS);
    }
    return 0;
}

/* Virtual memory goes through libdrm, by way of a file that stands for a buffer. Ours holds the buffer's handle. */
typedef struct {
    Gpu *gpu;
    const Buffer *buffer;
} Imported;

int memory_ioctl(unsigned number, void *argument)
{
    AvailableRequest *question = argument;
    ExportRequest *export = argument;
    switch (number) {
    case KFD_ALLOC_MEMORY_OF_GPU: return allocate(argument);
    case KFD_FREE_MEMORY_OF_GPU: return release(*(uint64_t *)argument);
    case KFD_MAP_MEMORY_TO_GPU: return for_each_gpu(argument, map_buffer);
    case KFD_UNMAP_MEMORY_FROM_GPU: return for_each_gpu(argument, unmap_buffer);
    case KFD_SVM: return set_svm(argument);
    case KFD_AVAILABLE_MEMORY: question->available = VRAM_FOR_US - gpu_with_id(question->gpu_id)->vram_bytes; return 0;
    case KFD_EXPORT_DMABUF: export->file = eventfd((unsigned)export->handle, EFD_CLOEXEC); return 0;
    default: return ENOTTY;
    }
}

/* NOLINTBEGIN(readability-identifier-naming) */
EXPORTED int amdgpu_bo_import(const int *device, int type, uint32_t file, Imported **result)
{
    eventfd_t handle;
    (void)type;
    *result = malloc(sizeof **result);
    ASSERT(*result && !eventfd_read((int)file, &handle));
    **result = (Imported){&driver.gpus[gpu_of_file(*device)], &buffers[handle]};
    return 0;
}

EXPORTED int amdgpu_bo_free(Imported *imported)
{
    free(imported);
    return 0;
}

/* These two lead to where the host could map the buffer, which it never asks to. */
EXPORTED int amdgpu_bo_export(const Imported *imported, int type, uint32_t *handle)
{
    (void)type;
    *handle = (uint32_t)(imported->buffer - buffers);
    return 0;
}

EXPORTED int drmCommandWriteRead(int file, unsigned long command, void *data, unsigned long size)
{
    (void)file;
    (void)command;
    memset(data, 0, size);
    return 0;
}

/* Neighbours must be neighbours to the rig too, so here it uses the GPU's own addresses, which the host has reserved.
 */
EXPORTED int amdgpu_bo_va_op(const Imported *imported, uint64_t offset, uint64_t size, uint64_t address, uint64_t flags,
                             uint32_t operation)
{
    Gpu *gpu = imported->gpu;
    unsigned access =
        (flags & VM_PAGE_READABLE ? SIM_READ : 0) | (flags & VM_PAGE_WRITEABLE ? SIM_WRITE : 0) | SIM_JOINS_NEXT;
    pthread_mutex_lock(&driver.lock);
    if (operation == VA_OP_MAP) {
        char *bytes = mmap(at_address(address), size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, driver.file,
                           (off_t)(imported->buffer->offset + offset));
        drop_svm(gpu, (Range){address, size});
        add_mapping(gpu, (Mapping){{address, size},
                                   bytes,
                                   access | (gpu == &driver.gpus[imported->buffer->gpu] ? 0 : across_bus()),
                                   false});
    } else {
        remove_mapping(gpu, address);
    }
    pthread_mutex_unlock(&driver.lock);
    return 0;
}
/* NOLINTEND(readability-identifier-naming) */
