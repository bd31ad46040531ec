/* Loading code objects, and finding what they define. */
#include "runtime/loader/device.h"

#include "target/hsaco/armour.h"
#include "target/hsaco/bundle.h"
#include "target/hsaco/bus_map.h"

#include <errno.h>
#include <stdlib.h>

/* clock() multiplies a counter of fixed rate by this, to keep in step with the clock rate that the device reports. */
static BarracudaStatus set_cycles_per_tick(BarracudaDevice *device, char *variable)
{
    enum { TICK_KHZ = 100000 };
    uint32_t cycles = MAX((device_facts(device)->clock_khz + TICK_KHZ / 2) / TICK_KHZ, 1);
    return memory_copy(device->memory, variable, &cycles, sizeof cycles);
}

/* PTX's %nsmid, which agrees with the device's multiProcessorCount. */
static BarracudaStatus set_multiprocessors(BarracudaDevice *device, char *variable)
{
    uint32_t count = wgp_count(device_facts(device));
    return memory_copy(device->memory, variable, &count, sizeof count);
}

/* The device library finds those figures, its printf buffer, heap and nurseries through variables of these names.
 * Atomics find the map of the bus likewise, save on the simulator, which has no bus. */
static BarracudaStatus connect_library(BarracudaModule *module, const char *name, char *variable)
{
    BarracudaDevice *device = module->device;
    char *address;
    BarracudaStatus status;
    if (!strcmp(name, "__barracuda_cycles_per_tick"))
        return set_cycles_per_tick(device, variable);
    if (!strcmp(name, "__barracuda_multiprocessors"))
        return set_multiprocessors(device, variable);
    if (!strcmp(name, "__barracuda_output"))
        status = output_address(&device->output, &address);
    else if (!strcmp(name, "__barracuda_heap"))
        status = device_heap(device, &address);
    else if (!strcmp(name, __BC_NURSERIES_NAME))
        status = children_table(device, &address);
    else if (!strcmp(name, BUS_MAP_VARIABLE) && device->backend->kind == BARRACUDA_DEVICE_HSA)
        status = memory_open_bus_map(device->memory, device->ordinal, &address);
    else
        return children_connect(module, name, variable);
    return status ? status : memory_copy(device->memory, variable, (const void *)&address, sizeof address);
}

static BarracudaStatus add_variable(BarracudaModule *module, uint32_t index)
{
    BarracudaDevice *device = module->device;
    const HsacoDefinition *definition = &module->object.definitions[index];
    uint64_t address;
    BarracudaStatus status = device->backend->calls->locate(device->backend, module->image, definition, &address);
    if (status)
        return status;
    Block block = {.kind = MEMORY_VARIABLE,
                   .device = device->ordinal,
                   .size = definition->size,
                   .device_address = pointer_to(address)};
    Region alias;
    if (block.size && !memory_find(device->memory, block.device_address, block.size, &alias))
        status = memory_add(device->memory, &block, (Label){0});
    module->addresses[index] = address;
    return status ? status : connect_library(module, definition->name, block.device_address);
}

static BarracudaStatus add_kernel(BarracudaModule *module, uint32_t index)
{
    Backend *backend = module->device->backend;
    const HsacoKernel *code = &module->object.kernels[index];
    size_t size = strlen(code->name) + sizeof ".kd";
    char *name = malloc(size);
    if (!name)
        return FAIL_NO_MEMORY();
    snprintf(name, size, "%s.kd", code->name);
    HsacoDefinition descriptor = {name, code->descriptor_address, sizeof(KernelDescriptor), false, true};
    module->kernels[index] = (BarracudaKernel){.module = module, .code = code};
    BarracudaStatus status =
        backend->calls->locate(backend, module->image, &descriptor, &module->kernels[index].descriptor);
    free(name);
    return status;
}

static BarracudaStatus fill_module(BarracudaModule *module, BundleMember bytes)
{
    Backend *backend = module->device->backend;
    Hsaco *object = &module->object;
    const char *error = bundle_choose(bytes, device_processor(module->device), &bytes);
    if (error || (error = hsaco_read(object, bytes.bytes, bytes.size)))
        return FAIL(error == hsaco_out_of_memory ? BARRACUDA_OUT_OF_MEMORY : BARRACUDA_INVALID_CODE_OBJECT, "%s",
                    error);
    module->kernels = calloc(object->kernel_count + 1, sizeof *module->kernels);
    module->addresses = calloc(object->definition_count + 1, sizeof *module->addresses);
    if (!module->kernels || !module->addresses)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = backend->calls->load(backend, module->device->ordinal, object, &module->image);
    for (uint32_t i = 0; i < object->kernel_count && !status; i++)
        status = add_kernel(module, i);
    for (uint32_t i = 0; i < object->definition_count && !status; i++) {
        const HsacoDefinition *definition = &object->definitions[i];
        if (definition->is_exported && !definition->is_function && !hsaco_is_descriptor(definition))
            status = add_variable(module, i);
    }
    return status;
}

void module_destroy(BarracudaModule *module)
{
    BarracudaDevice *device = module->device;
    for (uint32_t i = 0; module->addresses && i < module->object.definition_count; i++) {
        Region region;
        char *address = pointer_to(module->addresses[i]);
        if (address && memory_find(device->memory, address, 1, &region))
            memory_remove(device->memory, region.block.device_address, 1 << MEMORY_VARIABLE);
    }
    if (module->image)
        device->backend->calls->unload(device->backend, module->image);
    hsaco_free(&module->object);
    free(module->addresses);
    free(module->kernels);
    free(module);
}

static BarracudaStatus fill_from_bytes_or_text(BarracudaModule *module, const void *bytes, size_t size)
{
    if (!armour_is_present(bytes, size))
        return fill_module(module, (BundleMember){bytes, size});
    unsigned char *image = malloc(size / 2);
    if (!image)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = fill_module(module, (BundleMember){image, armour_read(bytes, size, image)});
    free(image);
    return status;
}

BarracudaStatus barracuda_load(BarracudaDevice *device, const void *bytes, size_t size, BarracudaModule **module)
{
    if (!device || !bytes || !module)
        return FAIL_NULL();
    *module = NULL;
    BarracudaModule *loaded = calloc(1, sizeof *loaded);
    if (!loaded)
        return FAIL_NO_MEMORY();
    loaded->device = device;
    BarracudaStatus status = device_status(device);
    if (status || (status = fill_from_bytes_or_text(loaded, bytes, size))) {
        module_destroy(loaded);
        return status;
    }
    pthread_mutex_lock(&device->lock);
    loaded->next = device->modules;
    *module = device->modules = loaded;
    pthread_mutex_unlock(&device->lock);
    return BARRACUDA_OK;
}

static BarracudaStatus read_all(FILE *file, char **bytes, size_t *size)
{
    for (size_t capacity = 1 << 16; capacity <= INT32_MAX; capacity *= 2) {
        char *larger = realloc(*bytes, capacity);
        if (!larger)
            return FAIL_NO_MEMORY();
        *bytes = larger;
        *size += fread(larger + *size, 1, capacity - *size, file);
        if (ferror(file))
            return FAIL(BARRACUDA_UNREADABLE_FILE, "%s", strerror(errno));
        if (*size < capacity)
            return BARRACUDA_OK;
    }
    return FAIL(BARRACUDA_INVALID_CODE_OBJECT, "too large for a code object");
}

BarracudaStatus barracuda_load_file(BarracudaDevice *device, const char *path, BarracudaModule **module)
{
    if (!device || !path || !module)
        return FAIL_NULL();
    *module = NULL;
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL(BARRACUDA_UNREADABLE_FILE, "%s: %s", path, strerror(errno));
    char *bytes = NULL, reason[STATUS_TEXT_BYTES];
    size_t size = 0;
    BarracudaStatus status = read_all(file, &bytes, &size);
    fclose(file);
    if (!status)
        status = barracuda_load(device, bytes, size, module);
    free(bytes);
    snprintf(reason, sizeof reason, "%s", barracuda_last_error());
    return status ? FAIL(status, "%s: %s", path, reason) : BARRACUDA_OK;
}

void barracuda_unload(BarracudaModule *module)
{
    if (!module)
        return;
    BarracudaDevice *device = module->device;
    if (streams_wait(device))
        return; /* its kernels may be running, so it stays until the device closes */
    pthread_mutex_lock(&device->lock);
    BarracudaModule **link = &device->modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    pthread_mutex_unlock(&device->lock);
    module_destroy(module);
}

/* Whether an Itanium symbol is that of `name`, written as in the source but without template arguments. */
static bool is_mangling_of(const char *symbol, const char *name)
{
    static const char unnamed_namespace[] = "_GLOBAL__N";
    if (strncmp(symbol, "_Z", 2) != 0)
        return false;
    bool is_nested = symbol[2] == 'N', needs_separator = false;
    const char *at = symbol + 2 + is_nested;
    do {
        char *identifier;
        at += *at == 'L';
        if (*at < '1' || *at > '9')
            break;
        size_t length = strtoul(at, &identifier, 10);
        if (strnlen(identifier, length) < length)
            return false;
        at = identifier + length;
        if (!strncmp(identifier, unnamed_namespace, sizeof unnamed_namespace - 1))
            continue;
        if (needs_separator && strncmp(name, "::", 2) != 0)
            return false;
        name += needs_separator ? 2 : 0;
        if (strncmp(identifier, name, length) != 0)
            return false;
        name += length;
        needs_separator = true;
    } while (is_nested);
    return needs_separator && !*name;
}

typedef struct {
    const char *name, *first, *second;
    uint32_t index;
} Search;

static void consider(Search *search, const char *symbol, uint32_t index)
{
    if (!is_mangling_of(symbol, search->name))
        return;
    search->second = search->first;
    search->first = symbol;
    search->index = index;
}

static BarracudaStatus conclude(const Search *search, const char *what)
{
    if (!search->first)
        return FAIL(BARRACUDA_NOT_FOUND, "the code object has no %s named '%s'", what, search->name);
    if (search->second)
        return FAIL(BARRACUDA_NOT_FOUND, "more than one %s is named '%s': give a mangled name, such as %s or %s", what,
                    search->name, search->second, search->first);
    return BARRACUDA_OK;
}

BarracudaKernel *module_kernel(BarracudaModule *module, const char *name)
{
    for (uint32_t i = 0; i < module->object.kernel_count; i++)
        if (!strcmp(module->object.kernels[i].name, name))
            return &module->kernels[i];
    return NULL;
}

BarracudaStatus barracuda_find_kernel(BarracudaModule *module, const char *name, BarracudaKernel **kernel)
{
    if (!module || !name || !kernel)
        return FAIL_NULL();
    *kernel = module_kernel(module, name);
    if (*kernel)
        return BARRACUDA_OK;
    Search search = {.name = name};
    for (uint32_t i = 0; i < module->object.kernel_count; i++)
        consider(&search, module->object.kernels[i].name, i);
    BarracudaStatus status = conclude(&search, "kernel");
    *kernel = status ? NULL : &module->kernels[search.index];
    return status;
}

BarracudaStatus barracuda_find_variable(BarracudaModule *module, const char *name, void **address, size_t *size)
{
    if (!module || !name)
        return FAIL_NULL();
    const Hsaco *object = &module->object;
    const HsacoDefinition *found = hsaco_find_object(object, name);
    if (!found || hsaco_is_descriptor(found)) {
        Search search = {.name = name};
        for (uint32_t i = 0; i < object->definition_count; i++)
            if (module->addresses[i])
                consider(&search, object->definitions[i].name, i);
        BarracudaStatus status = conclude(&search, "variable");
        if (status)
            return status;
        found = &object->definitions[search.index];
    }
    if (address)
        *address = pointer_to(module->addresses[found - object->definitions]);
    if (size)
        *size = found->size;
    return BARRACUDA_OK;
}

BarracudaKernel *barracuda_kernel_at(BarracudaModule *module, size_t index)
{
    return module && index < module->object.kernel_count ? &module->kernels[index] : NULL;
}
