/* registry.c - entries are sorted by their keys when one is next looked for. */
#include "runtime/cudart/registry.h"

#include "barracuda/registration.h"
#include "runtime/cudart/capability.h"
#include "target/hsaco/bundle.h"

#include <stdlib.h>

typedef enum { ENTRY_KERNEL, ENTRY_VARIABLE, ENTRY_MANAGED } EntryKind;

typedef struct Image {
    struct Image *next;
    const void *bytes;
    BarracudaModule *modules[MAX_DEVICES];
    int capability; /* 0 if it has not said */
    bool has_references;
} Image;

typedef struct {
    EntryKind kind;
    const void *key; /* the stub, the shadow or the managed variable */
    const char *name;
    size_t size, order;
    Image *image;
    Function *functions; /* one for each device, once the kernel has been used */
} Entry;

static struct {
    pthread_mutex_t lock;
    Image *images; /* the newest first */
    Entry **entries;
    size_t count, capacity, next_order;
    bool is_sorted, is_pinned;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Image **link_to_image(const void *bytes)
{
    Image **link = &registry.images;
    while (*link && (*link)->bytes != bytes)
        link = &(*link)->next;
    return link;
}

static Image *image_for(const void *bytes)
{
    Image *image = *link_to_image(bytes);
    if (!image && (image = malloc(sizeof *image))) {
        *image = (Image){.next = registry.images, .bytes = bytes};
        registry.images = image;
    }
    return image;
}

static bool make_room(void)
{
    if (registry.count < registry.capacity)
        return true;
    size_t capacity = 2 * registry.capacity + 16;
    Entry **entries = (Entry **)realloc((void *)registry.entries, capacity * sizeof(Entry *));
    if (entries) {
        registry.entries = entries;
        registry.capacity = capacity;
    }
    return entries != NULL;
}

/* Without memory the entry is left out, and its first use reports the error. */
static void add(const void *image, EntryKind kind, const void *key, const char *name, size_t size)
{
    pthread_mutex_lock(&registry.lock);
    Image *home = image_for(image);
    Entry *entry = home && make_room() ? malloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (Entry){
            .kind = kind, .key = key, .name = name, .size = size, .order = registry.next_order++, .image = home};
        registry.entries[registry.count++] = entry;
        registry.is_sorted = false;
        if (kind == ENTRY_MANAGED)
            __atomic_store_n(&registry.is_pinned, false, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&registry.lock);
}

void __barracudaRegisterKernel(const void *image, const void *stub, const char *name)
{
    add(image, ENTRY_KERNEL, stub, name, 0);
}

void __barracudaRegisterVariable(const void *image, const void *shadow, const char *name)
{
    add(image, ENTRY_VARIABLE, shadow, name, 0);
}

void __barracudaRegisterManaged(const void *image, void *variable, const char *name, size_t size)
{
    add(image, ENTRY_MANAGED, variable, name, size);
}

void __barracudaRegisterCapability(const void *image, int capability)
{
    pthread_mutex_lock(&registry.lock);
    Image *home = image_for(image);
    if (home)
        home->capability = MAX(home->capability, capability);
    pthread_mutex_unlock(&registry.lock);
    capability_note_program(capability);
}

static void free_entry(Entry *entry)
{
    free(entry->functions);
    free(entry);
}

/* The module stays on the device. This may run as the process exits, when ROCr is gone and kernels are unfinished. */
void __barracudaUnregister(const void *image)
{
    if (context_is_inherited())
        return; /* a thread that the fork left behind may hold the lock */
    pthread_mutex_lock(&registry.lock);
    Image **link = link_to_image(image), *gone = *link;
    size_t kept = 0;
    for (size_t i = 0; i < registry.count; i++) {
        if (registry.entries[i]->image == gone)
            free_entry(registry.entries[i]);
        else
            registry.entries[kept++] = registry.entries[i];
    }
    registry.count = kept;
    if (gone)
        *link = gone->next;
    free(gone);
    pthread_mutex_unlock(&registry.lock);
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right;
    if (a->key != b->key)
        return (uintptr_t)a->key < (uintptr_t)b->key ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static Entry *find(const void *key)
{
    size_t low = 0, high = registry.count;
    if (!registry.is_sorted && registry.count)
        qsort((void *)registry.entries, registry.count, sizeof(Entry *), compare_entries);
    registry.is_sorted = true;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)registry.entries[middle]->key < (uintptr_t)key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < registry.count && registry.entries[low]->key == key ? registry.entries[low] : NULL;
}

bool registry_has(const void *stub_or_shadow)
{
    pthread_mutex_lock(&registry.lock);
    bool is_there = find(stub_or_shadow) != NULL;
    pthread_mutex_unlock(&registry.lock);
    return is_there;
}

bool registry_note_reference(const void *shadow)
{
    pthread_mutex_lock(&registry.lock);
    const Entry *entry = find(shadow);
    bool is_variable = entry && entry->kind != ENTRY_KERNEL;
    if (is_variable)
        __atomic_store_n(&entry->image->has_references, true, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&registry.lock);
    return is_variable;
}

static char *managed_address(Memory *memory, const Entry *entry)
{
    Region region;
    return memory_find(memory, entry->key, 1, &region) ? region_device_address(&region, entry->key) : NULL;
}

/* A variable that no kernel uses may be absent from the module. */
static BarracudaStatus aim_at_managed(BarracudaModule *module, const Entry *entry)
{
    void *pointer;
    if (barracuda_find_variable(module, entry->name, &pointer, NULL))
        return BARRACUDA_OK;
    char *address = managed_address(module->device->memory, entry);
    return memory_copy(module->device->memory, pointer, (const void *)&address, sizeof address);
}

static BarracudaStatus load(Context *context, Image *image)
{
    BarracudaModule **module = &image->modules[context->ordinal];
    if (*module)
        return BARRACUDA_OK;
    BarracudaStatus status = barracuda_load(context->device, image->bytes, bundle_size(image->bytes), module);
    for (size_t i = 0; i < registry.count && !status; i++)
        if (registry.entries[i]->image == image && registry.entries[i]->kind == ENTRY_MANAGED)
            status = aim_at_managed(*module, registry.entries[i]);
    return status;
}

static cudaError_t find_function(Context *context, const void *stub, Function **function)
{
    Entry *entry = find(stub);
    if (!entry || entry->kind != ENTRY_KERNEL)
        return cudaErrorInvalidDeviceFunction;
    if (!entry->functions && !(entry->functions = calloc(MAX_DEVICES, sizeof(Function))))
        return cudaErrorMemoryAllocation;
    *function = &entry->functions[context->ordinal];
    if ((*function)->kernel)
        return cudaSuccess;
    cudaError_t error = error_from(load(context, entry->image));
    const BarracudaKernel *kernel = error ? NULL : module_kernel(entry->image->modules[context->ordinal], entry->name);
    if (kernel)
        **function = function_for(kernel, entry->key, &entry->image->has_references, entry->image->capability);
    return error || kernel ? error : cudaErrorInvalidDeviceFunction;
}

cudaError_t registry_function(Context *context, const void *stub, Function **function)
{
    pthread_mutex_lock(&registry.lock);
    cudaError_t error = find_function(context, stub, function);
    pthread_mutex_unlock(&registry.lock);
    return error;
}

static cudaError_t find_variable(Context *context, const void *shadow, char **address, size_t *size)
{
    const Entry *entry = find(shadow);
    void *found;
    if (!entry || entry->kind == ENTRY_KERNEL)
        return cudaErrorInvalidSymbol;
    if (entry->kind == ENTRY_MANAGED) {
        *address = managed_address(context->memory, entry);
        *size = entry->size;
        return cudaSuccess;
    }
    cudaError_t error = error_from(load(context, entry->image));
    if (error || barracuda_find_variable(entry->image->modules[context->ordinal], entry->name, &found, size))
        return error ? error : cudaErrorInvalidSymbol;
    *address = found;
    return cudaSuccess;
}

cudaError_t registry_variable(Context *context, const void *shadow, char **address, size_t *size)
{
    pthread_mutex_lock(&registry.lock);
    cudaError_t error = find_variable(context, shadow, address, size);
    pthread_mutex_unlock(&registry.lock);
    return error;
}

const Processor *registry_first_processor(void)
{
    const Processor *processor = NULL;
    pthread_mutex_lock(&registry.lock);
    for (const Image *image = registry.images; image; image = image->next)
        if (!image->next)
            processor = bundle_first_processor((BundleMember){image->bytes, bundle_size(image->bytes)});
    pthread_mutex_unlock(&registry.lock);
    return processor;
}

BarracudaStatus registry_pin_managed(Platform *platform)
{
    BarracudaStatus status = BARRACUDA_OK;
    if (__atomic_load_n(&registry.is_pinned, __ATOMIC_ACQUIRE))
        return status;
    pthread_mutex_lock(&registry.lock);
    for (size_t i = 0; i < registry.count && !status; i++) {
        const Entry *entry = registry.entries[i];
        Block block = {.kind = MEMORY_REGISTERED, .size = entry->size, .host_address = (char *)entry->key};
        Region pinned;
        if (entry->kind == ENTRY_MANAGED && block.size &&
            !memory_find(&platform->memory, entry->key, block.size, &pinned))
            status = memory_add(&platform->memory, &block, (Label){REGION_MANAGED_VARIABLE, platform, NULL});
    }
    __atomic_store_n(&registry.is_pinned, !status, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&registry.lock);
    return status;
}

void registry_forget_device(int ordinal)
{
    pthread_mutex_lock(&registry.lock);
    for (Image *image = registry.images; image; image = image->next)
        image->modules[ordinal] = NULL;
    for (size_t i = 0; i < registry.count; i++)
        if (registry.entries[i]->functions)
            registry.entries[i]->functions[ordinal].kernel = NULL;
    pthread_mutex_unlock(&registry.lock);
}

void registry_forget_platform(void)
{
    __atomic_store_n(&registry.is_pinned, false, __ATOMIC_RELAXED);
}

void registry_close(void)
{
    while (registry.images)
        __barracudaUnregister(registry.images->bytes);
    free((void *)registry.entries);
    registry.entries = NULL;
    registry.capacity = 0;
}
