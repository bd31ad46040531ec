#include "driver/object.h"
#include "base/file.h"
#include "driver/back.h"
#include "driver/halves.h"
#include "front/sema/layout.h"
#include "front/sema/mangle.h"
#include "host/depend.h"
#include "host/relocatable.h"

#include <stdlib.h>

#define IMAGE_SYMBOL "__barracuda_image"

/* The host marks the name of a static variable with an L, and nvcc's device code does not. */
static const char *internal_symbol(Arena *arena, const char *mangled, const Name *name)
{
    const char *part = arena_printf(arena, "%u%s", name->length, name->text), *last = NULL;
    if (!strcmp(mangled, name->text))
        return arena_printf(arena, "_ZL%s", part);
    for (const char *c = mangled; (c = strstr(c, part)); c++)
        last = c;
    return last ? arena_printf(arena, "%.*sL%s", (int)(last - mangled), mangled, last) : mangled;
}

static void list_variables(Driver *driver, Unit *unit, HostTable *table)
{
    for (uint32_t i = 0; i < unit->variables.count; i++) {
        const Variable *variable = unit->variables.items[i];
        const char *name = mangle_variable(unit, variable);
        HostVariable row = {.host_symbol = name, .device_name = name, .is_local = !driver->options.is_relocatable};
        if (variable->storage == STORAGE_MANAGED)
            row.managed_size = layout_size(variable->type);
        VEC_PUSH(driver->arena, &table->variables, row);
        row.host_symbol = internal_symbol(driver->arena, name, variable->decl.name);
        if (row.host_symbol != name)
            VEC_PUSH(driver->arena, &table->variables, row);
    }
}

/* What each symbol of a module is called after the device link. */
typedef struct {
    const RelocatableUnit *unit;
    Names names;
    Map linked; /* by Name.id */
} Renaming;

static void link_name(Renaming *renaming, const char *name, IrLinkage linkage)
{
    Arena *arena = renaming->names.arena;
    *map_slot(arena, &renaming->linked, names_get(&renaming->names, name)->id) =
        (void *)relocatable_name(arena, renaming->unit, name, linkage);
}

static const char *linked_name(Renaming *renaming, const char *name)
{
    const char *linked = map_get(&renaming->linked, names_get(&renaming->names, name)->id);
    return linked ? linked : name;
}

static void add_relocatable(Driver *driver, Buffer *assembly, const IrModule *module, HostTable *table,
                            const char *input)
{
    RelocatableUnit unit = relocatable_export(driver_host(driver), module, input);
    Renaming renaming = {&unit, .names = {.arena = driver->arena}};
    for (uint32_t i = 0; i < module->funcs.count; i++)
        link_name(&renaming, module->funcs.items[i]->name, module->funcs.items[i]->linkage);
    for (uint32_t i = 0; i < module->globals.count; i++)
        link_name(&renaming, module->globals.items[i]->name, module->globals.items[i]->linkage);
    for (uint32_t i = 0; i < table->instances.count; i++)
        table->instances.items[i].device_name = linked_name(&renaming, table->instances.items[i].device_name);
    for (uint32_t i = 0; i < table->variables.count; i++)
        table->variables.items[i].device_name = linked_name(&renaming, table->variables.items[i].device_name);
    table->image_symbol = unit.image_symbol;
    relocatable_embed(assembly, &unit);
}

static bool add_image(Driver *driver, Buffer *assembly, const Buffer *image, const char *input)
{
    const char *path = command_temporary(driver_host(driver), input, ".hsaco");
    if (!path || !driver_write(driver, path, image))
        return false;
    assembly_add_label(assembly, IMAGE_SYMBOL, false);
    assembly_add_file(assembly, path);
    return true;
}

/* The optimiser folds what it reads from a const variable. That must not hide a copy that the host makes to it. */
static void leave_to_host(Driver *driver, const HostHalf *half, Unit *unit, IrModule *module)
{
    Names written = {.arena = driver->arena};
    for (uint32_t i = 0; i < unit->variables.count; i++) {
        const Variable *variable = unit->variables.items[i];
        bool is_shared = driver->options.is_relocatable && !variable->is_internal;
        if (is_shared || outline_may_take_address(&half->outline, variable->decl.name->text))
            names_get(&written, mangle_variable(unit, variable));
    }
    for (uint32_t i = 0; written.count && i < module->globals.count; i++) {
        IrGlobal *global = module->globals.items[i];
        global->is_immutable &= !names_find(&written, global->name, strlen(global->name));
    }
}

static const char *assemble(Driver *driver, const char *input, const Buffer *assembly)
{
    const char *object = host_assemble(driver_host(driver), input, assembly);
    driver_end_stage(driver, "host compiler");
    return object;
}

const char *object_unseen_processor_mark(Driver *driver)
{
    return path_join(driver->arena, driver_host(driver)->headers, "barracuda/host/unnamed_processor.h");
}

typedef struct {
    Driver *driver;
    HostHalf half;
    FrontEnd front;
    IrModule module;
    Buffer image; /* unless the code is relocatable */
} CudaFile;

static bool make_device_code(void *context)
{
    CudaFile *cuda = context;
    Driver *driver = cuda->driver;
    Unit *unit = cuda->front.unit;
    if (!front_lower(driver, &cuda->front, &cuda->module))
        return false;
    leave_to_host(driver, &cuda->half, unit, &cuda->module);
    bool needs_image = !driver->options.is_relocatable && (unit->kernels.count || unit->variables.count);
    return !needs_image || back_make_image(driver, &cuda->module, &cuda->image);
}

static const char *object_from_cuda(Driver *driver, const char *input, TextVec dependency_flags)
{
    const SourceFile *file = driver_read_source(driver, input);
    CudaFile cuda = {driver, .half.host = driver_host(driver)};
    if (!file ||
        !halves_compile(driver, file, dependency_flags, &cuda.half, &cuda.front, &(DeviceJob){make_device_code, &cuda}))
        return NULL;
    /* ccache sets this for its compiler. In its "depend mode" it reads the rule, and never runs -E. */
    if (driver->options.has_unseen_processors && getenv("CCACHE_DISABLE"))
        VEC_PUSH(driver->arena, &cuda.front.text.dependencies, object_unseen_processor_mark(driver));
    depend_write(driver->diags, dependency_flags, NULL, cuda.front.text.dependencies);

    HostTable table = {.instances = cuda.half.assembly.instances};
    list_variables(driver, cuda.front.unit, &table);
    Buffer device_code = {.arena = driver->arena}, assembly = {.arena = driver->arena};
    if (driver->options.is_relocatable && (cuda.module.funcs.count || cuda.module.globals.count)) {
        add_relocatable(driver, &device_code, &cuda.module, &table, input);
    } else if (table.instances.count || table.variables.count) {
        if (!add_image(driver, &device_code, &cuda.image, input))
            return NULL;
        table.image_symbol = IMAGE_SYMBOL;
    }
    assembly_add_with_table(&assembly, cuda.half.assembly.text, &table);
    buffer_append(&assembly, device_code.data, device_code.size);
    return assemble(driver, input, &assembly);
}

const char *object_from_source(Driver *driver, const char *input, const char *target)
{
    Language language = driver_language_of(driver, input);
    TextVec dependency_flags = depend_flags(driver->arena, driver->options.dependency_flags, target);
    if (language == LANGUAGE_CUDA)
        return object_from_cuda(driver, input, dependency_flags);
    const char *object = host_translate(
        driver_host(driver), (Translation){input, language, PHASE_TO_OBJECT, .dependency_flags = dependency_flags});
    driver_end_stage(driver, "host compiler");
    return object;
}

const char *object_from_device_link(Driver *driver, TextVec paths, bool is_required)
{
    RelocatableUnits units = {0};
    for (uint32_t i = 0; i < paths.count; i++)
        if (!relocatable_collect(driver_host(driver), paths.items[i], &units))
            return NULL;
    if (!units.count && !is_required)
        return "";
    Buffer assembly = {.arena = driver->arena};
    buffer_puts(&assembly, "\t.section .note.GNU-stack,\"\",%progbits\n");
    for (uint32_t i = 0; i < units.count; i++)
        assembly_add_label(&assembly, units.items[i].image_symbol, true);
    IrModule module = {.arena = driver->arena};
    if (units.count && !relocatable_link(driver_host(driver), units, &module))
        return NULL;
    driver_end_stage(driver, "link");
    Buffer image;
    if (units.count && !(back_make_image(driver, &module, &image) && add_image(driver, &assembly, &image, "dlink")))
        return NULL;
    return assemble(driver, "dlink", &assembly);
}
