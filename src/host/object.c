#include "host/object.h"
#include "base/file.h"
#include "driver/back.h"
#include "front/sema/layout.h"
#include "front/sema/mangle.h"
#include "host/depend.h"
#include "host/relocatable.h"
#include "host/transcode.h"
#include "host/translate.h"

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

static void link_name(Names *names, const RelocatableUnit *unit, const char *name, IrLinkage linkage)
{
    names_get(names, name)->binding = names_get(names, relocatable_name(names->arena, unit, name, linkage));
}

static const char *linked_name(Names *names, const char *name)
{
    const Name *linked = names_get(names, name)->binding;
    return linked ? linked->text : name;
}

static void add_relocatable(Driver *driver, Buffer *assembly, const IrModule *module, HostTable *table,
                            const char *input)
{
    RelocatableUnit unit = relocatable_export(driver, module, input);
    Names names = {.arena = driver->arena};
    for (uint32_t i = 0; i < module->funcs.count; i++)
        link_name(&names, &unit, module->funcs.items[i]->name, module->funcs.items[i]->linkage);
    for (uint32_t i = 0; i < module->globals.count; i++)
        link_name(&names, &unit, module->globals.items[i]->name, module->globals.items[i]->linkage);
    for (uint32_t i = 0; i < table->instances.count; i++)
        table->instances.items[i].device_name = linked_name(&names, table->instances.items[i].device_name);
    for (uint32_t i = 0; i < table->variables.count; i++)
        table->variables.items[i].device_name = linked_name(&names, table->variables.items[i].device_name);
    table->image_symbol = unit.image_symbol;
    relocatable_embed(assembly, &unit);
}

static bool add_image(Driver *driver, Buffer *assembly, IrModule *module, const char *input)
{
    Buffer image;
    const char *path = command_temporary(driver, input, ".hsaco");
    if (!path || !back_make_image(driver, module, &image) || !driver_write(driver, path, &image))
        return false;
    assembly_add_label(assembly, IMAGE_SYMBOL, false);
    assembly_add_file(assembly, path);
    return true;
}

static const char *object_from_cuda(Driver *driver, const char *input, TextVec dependency_flags)
{
    const SourceFile *file = driver_read_source(driver, input);
    HostCode host;
    FrontEnd front;
    IrModule module;
    if (!file || !front_preprocess(driver, &front, file, HEADERS_OF_HOST))
        return NULL;
    if (!host_compile(driver, input, dependency_flags, &host)) {
        transcode_explain(driver, input, front.text.dependencies);
        return NULL;
    }
    if (!host_check_device_half(driver, &host, &front) || !front_lower(driver, &front, &module))
        return NULL;
    depend_write(driver, dependency_flags, NULL, front.text.dependencies);

    HostTable table = {.instances = host.instances};
    list_variables(driver, front.unit, &table);
    Buffer device_code = {.arena = driver->arena}, assembly = {.arena = driver->arena};
    if (driver->options.is_relocatable && (module.funcs.count || module.globals.count)) {
        add_relocatable(driver, &device_code, &module, &table, input);
    } else if (table.instances.count || table.variables.count) {
        if (!add_image(driver, &device_code, &module, input))
            return NULL;
        table.image_symbol = IMAGE_SYMBOL;
    }
    assembly_add_with_table(&assembly, host.assembly, &table);
    buffer_append(&assembly, device_code.data, device_code.size);
    return host_assemble(driver, input, &assembly);
}

const char *object_from_source(Driver *driver, const char *input, const char *target)
{
    const char *language = driver_language_of(driver, input);
    TextVec dependency_flags = depend_flags(driver, target);
    if (!strcmp(language, "cu"))
        return object_from_cuda(driver, input, dependency_flags);
    return host_translate(driver, input, language, "-c", dependency_flags);
}

const char *object_from_device_link(Driver *driver, TextVec paths, bool is_required)
{
    RelocatableUnits units = {0};
    for (uint32_t i = 0; i < paths.count; i++)
        if (!relocatable_collect(driver, paths.items[i], &units))
            return NULL;
    if (!units.count && !is_required)
        return "";
    Buffer assembly = {.arena = driver->arena};
    buffer_puts(&assembly, "\t.section .note.GNU-stack,\"\",%progbits\n");
    for (uint32_t i = 0; i < units.count; i++)
        assembly_add_label(&assembly, units.items[i].image_symbol, true);
    IrModule module = {.arena = driver->arena};
    if (units.count && !(relocatable_link(driver, units, &module) && add_image(driver, &assembly, &module, "dlink")))
        return NULL;
    return host_assemble(driver, "dlink", &assembly);
}
