/* children.c - runs the grids that kernels launch, after their parents have ended.
 *
 * The grids that wait are a stack. When a parent ends, its tail launches go on top and its other children on those,
 * each kind with the first launch uppermost. So a grid's descendants are all complete before its next sibling starts:
 *
 *     A launches B, tail T, C.  B launches D.        they run as  A B D C T
 *
 * Only one parent of a family runs at a time, so the family needs one nursery. */
#include "runtime/loader/device.h"

#include <stdlib.h>

typedef struct __barracuda_nursery Header;
typedef struct __barracuda_child Child;

enum { ARGUMENT_BYTES_PER_LAUNCH = 256, MAX_BATCH = 256 };

typedef struct Nursery {
    unsigned number; /* from 1 */
    bool is_taken;
    Block header, children, arguments, errors;
} Nursery;

/* A launch from the host, and its descendants. */
typedef struct {
    BarracudaDevice *device;
    Nursery *nursery;
    DeviceAnswers answers;
    size_t limit;
    Command **waiting;
    size_t waiting_count;
} Family;

BarracudaStatus children_table(BarracudaDevice *device, char **address)
{
    Block block = {.kind = MEMORY_DEVICE,
                   .owner = OWNER_RUNTIME,
                   .device = device->ordinal,
                   .size = MAX_NURSERIES * sizeof(Header *)};
    BarracudaStatus status = BARRACUDA_OK;
    pthread_mutex_lock(&device->lock);
    if (!device->children.table && !(status = memory_add(device->memory, &block, (Label){0})))
        device->children.table = block.device_address;
    *address = device->children.table;
    pthread_mutex_unlock(&device->lock);
    return status;
}

void children_close(Children *children)
{
    for (unsigned i = 0; i < MAX_NURSERIES; i++)
        free(children->nurseries[i]);
}

static BarracudaStatus fill_handle(const BarracudaKernel *kernel, char *variable)
{
    const HsacoKernel *code = kernel->code;
    struct __barracuda_kernel_handle handle = {.descriptor = kernel->descriptor,
                                               .max_threads = kernel_max_block_threads(kernel),
                                               .registers = code->vgprs,
                                               .shared_bytes = code->descriptor.lds_bytes,
                                               .local_bytes = code->descriptor.scratch_bytes};
    for (uint32_t i = 0; i < code->explicit_count; i++)
        handle.argument_bytes = code->arguments[i].offset + code->arguments[i].size;
    for (uint32_t i = 0; i < COUNT_OF(handle.resident_blocks); i++)
        handle.resident_blocks[i] = (unsigned char)kernel_resident_blocks(kernel, i * WAVE_LANES + 1, 0);
    return memory_copy(kernel->module->device->memory, variable, &handle, sizeof handle);
}

static BarracudaKernel *kernel_after(BarracudaModule *module, const char *prefix, const char *name)
{
    return strncmp(name, prefix, strlen(prefix)) != 0 ? NULL : module_kernel(module, name + strlen(prefix));
}

BarracudaStatus children_connect(BarracudaModule *module, const char *name, char *variable)
{
    BarracudaKernel *parent = kernel_after(module, __BC_PARENT_PREFIX, name);
    const BarracudaKernel *child = kernel_after(module, __BC_HANDLE_PREFIX, name);
    if (parent)
        parent->is_parent = true;
    return child ? fill_handle(child, variable) : BARRACUDA_OK;
}

/* NULL without memory. */
static Nursery *take_nursery(BarracudaDevice *device)
{
    Nursery *taken = NULL;
    pthread_mutex_lock(&device->lock);
    for (unsigned i = 0; i < MAX_NURSERIES && !taken; i++) {
        Nursery **nursery = &device->children.nurseries[i];
        if (!*nursery)
            *nursery = calloc(1, sizeof **nursery);
        if (*nursery && !(*nursery)->is_taken) {
            taken = *nursery;
            taken->number = i + 1;
            taken->is_taken = true;
        }
    }
    pthread_mutex_unlock(&device->lock);
    return taken;
}

/* Makes the block at least so large. Its contents may be lost. */
static BarracudaStatus reserve(BarracudaDevice *device, Block *block, size_t size)
{
    if (block->size >= size)
        return BARRACUDA_OK;
    if (block->size)
        memory_remove(device->memory, block->device_address, 1 << MEMORY_DEVICE);
    *block = (Block){.kind = MEMORY_DEVICE, .owner = OWNER_RUNTIME, .device = device->ordinal, .size = size};
    BarracudaStatus status = memory_add(device->memory, block, (Label){0});
    block->size = status ? 0 : block->size;
    return status;
}

static BarracudaStatus open_family(Family *family)
{
    BarracudaDevice *device = family->device;
    const Children *children = &device->children;
    Nursery *nursery = family->nursery;
    memset(&family->answers, -1, sizeof family->answers);
    size_t asked = children->answer ? children->answer(children->owner, &family->answers) : 0;
    family->limit = MAX(asked, MIN_PENDING_LAUNCHES);
    if (!(family->waiting = (Command **)malloc(family->limit * sizeof(Command *))))
        return FAIL_NO_MEMORY();
    BarracudaStatus status = reserve(device, &nursery->header, sizeof(Header));
    if (status || (status = reserve(device, &nursery->children, family->limit * sizeof(Child))) ||
        (status = reserve(device, &nursery->arguments, family->limit * ARGUMENT_BYTES_PER_LAUNCH)))
        return status;
    return memory_copy(device->memory, children->table + (nursery->number - 1) * sizeof(Header *),
                       (const void *)&nursery->header.device_address, sizeof(Header *));
}

static void close_family(Family *family)
{
    while (family->waiting_count)
        command_release(family->waiting[--family->waiting_count]);
    free((void *)family->waiting);
    pthread_mutex_lock(&family->device->lock);
    family->nursery->is_taken = false;
    pthread_mutex_unlock(&family->device->lock);
}

static BarracudaStatus clear_errors(const Family *family, size_t bytes)
{
    Backend *backend = family->device->backend;
    Transfer fill = linear_transfer(family->nursery->errors.device_address, NULL, bytes);
    fill.pattern_bytes = 1;
    BarracudaStatus status = memory_resolve(family->device->memory, family->device->ordinal, &fill);
    return status ? status : backend->calls->transfer(backend, NULL, &fill);
}

static size_t error_bytes(const Command *parent)
{
    const uint32_t *grid = parent->as.dispatch.grid;
    return saturating_add_product((size_t)grid[0] * grid[1], grid[2] * sizeof(unsigned short), 0);
}

/* Empties the nursery, and tells the parent's launch of it. Between parents, every error is zero. */
static BarracudaStatus lend_nursery(const Family *family, Command *parent)
{
    Nursery *nursery = family->nursery;
    size_t bytes = error_bytes(parent);
    bool is_large_enough = nursery->errors.size >= bytes;
    BarracudaStatus status = reserve(family->device, &nursery->errors, bytes);
    if (status || (!is_large_enough && (status = clear_errors(family, bytes))))
        return status;
    Header header = {.child_capacity = family->limit - family->waiting_count,
                     .argument_capacity = family->limit * ARGUMENT_BYTES_PER_LAUNCH,
                     .children = (Child *)(void *)nursery->children.device_address,
                     .arguments = nursery->arguments.device_address,
                     .errors = (unsigned short *)(void *)nursery->errors.device_address,
                     .answers = family->answers};
    kernel_set_nursery(parent->steering.subject, parent, nursery->number);
    parent->steering.steer = NULL;
    return memory_copy(family->device->memory, nursery->header.device_address, &header, sizeof header);
}

static const BarracudaKernel *kernel_at(BarracudaDevice *device, uint64_t descriptor)
{
    const BarracudaKernel *found = NULL;
    pthread_mutex_lock(&device->lock);
    for (const BarracudaModule *module = device->modules; module && !found; module = module->next)
        for (uint32_t i = 0; i < module->object.kernel_count && !found; i++)
            found = module->kernels[i].descriptor == descriptor ? &module->kernels[i] : NULL;
    pthread_mutex_unlock(&device->lock);
    return found;
}

/* A kernel may have written anything in the nursery, so the launch is checked as the host's would be. */
static BarracudaStatus push_child(Family *family, const Child *child, const char *arguments, size_t argument_bytes)
{
    const BarracudaKernel *kernel = kernel_at(family->device, child->descriptor);
    if (!kernel || child->arguments_offset > argument_bytes)
        return FAIL(BARRACUDA_LAUNCH_FAILED, "a kernel launched something that is not a kernel");
    BarracudaLaunch launch = {.shared_bytes = child->shared_bytes};
    memcpy(launch.grid, child->grid, sizeof launch.grid);
    memcpy(launch.block, child->block, sizeof launch.block);
    KernelCall call = {.packed = arguments + child->arguments_offset, .size = argument_bytes - child->arguments_offset};
    BarracudaStatus status = kernel_command(kernel, &launch, call, &family->waiting[family->waiting_count]);
    family->waiting_count += !status;
    return status;
}

static BarracudaStatus push_children(Family *family, size_t count, size_t argument_bytes)
{
    Memory *memory = family->device->memory;
    Child *children = malloc(count * sizeof(Child) + argument_bytes);
    if (!children)
        return FAIL_NO_MEMORY();
    char *arguments = (char *)(children + count);
    BarracudaStatus status =
        memory_copy(memory, children, family->nursery->children.device_address, count * sizeof(Child));
    if (!status)
        status = memory_copy(memory, arguments, family->nursery->arguments.device_address, argument_bytes);
    for (int is_tail = 1; is_tail >= 0; is_tail--)
        for (size_t i = count; i-- && !status;)
            if ((children[i].is_tail != 0) == is_tail)
                status = push_child(family, &children[i], arguments, argument_bytes);
    free(children);
    return status;
}

static BarracudaStatus collect_children(Family *family, const Command *parent)
{
    Header header;
    BarracudaStatus status =
        memory_copy(family->device->memory, &header, family->nursery->header.device_address, sizeof header);
    if (status || (header.has_errors && (status = clear_errors(family, error_bytes(parent)))))
        return status;
    size_t count = MIN(header.child_count, family->limit - family->waiting_count);
    size_t argument_bytes = MIN(header.argument_bytes, family->limit * ARGUMENT_BYTES_PER_LAUNCH);
    return count ? push_children(family, count, argument_bytes) : BARRACUDA_OK;
}

/* Runs the grids at the top of the stack, as far as the first parent. */
static BarracudaStatus run_batch(Family *family, Runner *runner)
{
    Command *batch[MAX_BATCH], *parent = NULL;
    size_t count = 0;
    while (family->waiting_count && count < MAX_BATCH && !parent) {
        Command *launch = batch[count++] = family->waiting[--family->waiting_count];
        parent = launch->steering.steer ? launch : NULL;
    }
    BarracudaStatus status = parent ? lend_nursery(family, parent) : BARRACUDA_OK;
    if (!status)
        status = runner->run(runner, batch, count);
    if (!status && parent)
        status = collect_children(family, parent);
    while (count)
        command_release(batch[--count]);
    return status;
}

BarracudaStatus children_steer(const Command *launch, Runner *runner)
{
    const BarracudaKernel *kernel = launch->steering.subject;
    Family family = {.device = kernel->module->device, .nursery = take_nursery(kernel->module->device)};
    if (!family.nursery)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = open_family(&family);
    if (!status) {
        family.waiting[0] = command_copy(launch);
        status = family.waiting[0] ? BARRACUDA_OK : FAIL_NO_MEMORY();
        family.waiting_count = !status;
    }
    while (!status && family.waiting_count)
        status = run_batch(&family, runner);
    close_family(&family);
    return status;
}
