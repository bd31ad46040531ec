#include "driver/object.h"
#include "base/file.h"
#include "driver/back.h"
#include "driver/depend.h"
#include "driver/host.h"
#include "ir/text.h"
#include "sema/layout.h"
#include "sema/mangle.h"

#define IMAGE_SYMBOL "__barracuda_image"
/* Each is followed by an image's symbol and a newline; the first then by IR text and a zero byte. Searching for them
 * needs no knowledge of the formats of objects and archives. */
#define IR_MARKER "\177barracuda IR for "
#define LINKED_MARKER "\177barracuda linked "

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

static const char *renamed(const Names *renames, const char *name)
{
    const Name *entry = names_find(renames, name, strlen(name));
    return entry ? entry->binding : name;
}

static void rename_with(Names *renames, const char **name, const char *suffix)
{
    *name = names_get(renames, *name)->binding = arena_printf(renames->arena, "%s.%s", *name, suffix);
}

/* The host finds kernels and variables by name, so a file's own must not share a name with another file's. */
static void make_internal_names_unique(Arena *arena, IrModule *module, HostTable *table, const char *suffix)
{
    Names renames = {.arena = arena};
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (module->funcs.items[i]->linkage == IR_LINK_INTERNAL && module->funcs.items[i]->is_kernel)
            rename_with(&renames, &module->funcs.items[i]->name, suffix);
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->linkage == IR_LINK_INTERNAL && module->globals.items[i]->is_host_visible)
            rename_with(&renames, &module->globals.items[i]->name, suffix);
    for (uint32_t i = 0; i < table->instances.count; i++)
        table->instances.items[i].device_name = renamed(&renames, table->instances.items[i].device_name);
    for (uint32_t i = 0; i < table->variables.count; i++)
        table->variables.items[i].device_name = renamed(&renames, table->variables.items[i].device_name);
}

static Buffer relocatable_contents(Driver *driver, IrModule *module, const char *assembly, HostTable *table)
{
    Buffer contents = {.arena = driver->arena};
    ir_print_module(&contents, module, driver->diags->sources);
    uint64_t hash = hash_text(hash_text(0, buffer_text(&contents)), assembly);
    const char *suffix = arena_printf(driver->arena, "%016llx", (unsigned long long)hash);
    make_internal_names_unique(driver->arena, module, table, suffix);
    table->image_symbol = arena_printf(driver->arena, IMAGE_SYMBOL "_%s", suffix);

    contents.size = 0;
    buffer_printf(&contents, IR_MARKER "%s\n", table->image_symbol);
    ir_print_module(&contents, module, driver->diags->sources);
    buffer_putc(&contents, '\0');
    return contents;
}

static bool embed(Driver *driver, Buffer *assembly, const char *input, const char *suffix, const Buffer *contents)
{
    const char *path = command_temporary(driver, input, suffix);
    if (!path || !driver_write(driver, path, contents))
        return false;
    assembly_add_file(assembly, path);
    return true;
}

static const char *object_from_cuda(Driver *driver, const char *input, TextVec dependency_flags)
{
    const SourceFile *file = driver_read_source(driver, input);
    HostCode host;
    FrontEnd front;
    IrModule module;
    if (!file || !host_compile(driver, input, dependency_flags, &host) ||
        !host_check_device_half(driver, file, &host, &front) || !front_lower(driver, &front, &module))
        return NULL;
    depend_write(driver, dependency_flags, NULL, front.text.dependencies);

    HostTable table = {.instances = host.instances};
    list_variables(driver, front.unit, &table);
    Buffer contents = {0}, assembly = {.arena = driver->arena};
    bool is_relocatable = driver->options.is_relocatable;
    if (is_relocatable && (module.funcs.count || module.globals.count)) {
        contents = relocatable_contents(driver, &module, host.assembly, &table);
    } else if (table.instances.count || table.variables.count) {
        if (!back_make_image(driver, &module, &contents))
            return NULL;
        table.image_symbol = IMAGE_SYMBOL;
    }
    assembly_add_with_table(&assembly, host.assembly, &table);
    assembly_add_label(&assembly, is_relocatable ? "__barracuda_ir" : IMAGE_SYMBOL, false);
    if (contents.size && !embed(driver, &assembly, input, is_relocatable ? ".device.ir" : ".hsaco", &contents))
        return NULL;
    return host_assemble(driver, input, &assembly);
}

const char *object_from_source(Driver *driver, const char *input, const char *target)
{
    const char *language = driver_language_of(driver, input);
    TextVec dependency_flags = depend_flags(driver, target);
    if (!strcmp(language, "cu"))
        return object_from_cuda(driver, input, dependency_flags);
    const char *object = command_temporary(driver, input, ".tmp.o");
    Command command = host_command(driver, language);
    command_add_all(&command, dependency_flags);
    command_add(&command, "-c", input, "-o", object, NULL);
    return object && command_run(driver, &command) ? object : NULL;
}

typedef struct {
    Name *symbol;
    const char *path, *text;
} EmbeddedIr;

typedef struct {
    Names symbols; /* a Name's binding is set once a device link covers it */
    VEC(EmbeddedIr) modules;
} DeviceInputs;

static void find_device_code(Driver *driver, DeviceInputs *inputs, const char *path)
{
    size_t size = 0;
    const char *bytes = file_read(driver->arena, path, &size);
    for (const char *c = bytes; c && (c = memchr(c, IR_MARKER[0], size - (size_t)(c - bytes))); c++) {
        bool is_ir = !strncmp(c, IR_MARKER, strlen(IR_MARKER));
        if (!is_ir && strncmp(c, LINKED_MARKER, strlen(LINKED_MARKER)) != 0)
            continue;
        const char *symbol = c + strlen(is_ir ? IR_MARKER : LINKED_MARKER);
        size_t length = strcspn(symbol, "\n");
        EmbeddedIr found = {names_intern(&inputs->symbols, symbol, length), path, symbol + length};
        if (is_ir)
            VEC_PUSH(driver->arena, &inputs->modules, found);
        else
            found.symbol->binding = inputs;
    }
}

static bool link_module(Driver *driver, IrModule *program, const EmbeddedIr *embedded)
{
    IrModule module = {.arena = driver->arena};
    const char *text = embedded->text + (embedded->text[0] == '\n');
    const SourceFile *file = sources_add(driver->diags->sources, embedded->path, text, (uint32_t)strlen(text));
    if (program->funcs.count || program->globals.count) {
        diag_error(driver->diags, 0, "this build cannot link the device code of several files");
        return false;
    }
    (void)module;
    return back_read_ir(driver, file, program);
}

const char *object_from_device_link(Driver *driver, TextVec paths, bool is_required)
{
    DeviceInputs inputs = {.symbols.arena = driver->arena};
    for (uint32_t i = 0; i < paths.count; i++)
        find_device_code(driver, &inputs, paths.items[i]);

    IrModule program = {.arena = driver->arena};
    Buffer assembly = {.arena = driver->arena}, covered = {.arena = driver->arena}, image;
    for (uint32_t i = 0; i < inputs.modules.count; i++) {
        Name *symbol = inputs.modules.items[i].symbol;
        if (symbol->binding)
            continue;
        symbol->binding = &inputs;
        if (!link_module(driver, &program, &inputs.modules.items[i]))
            return NULL;
        assembly_add_label(&assembly, symbol->text, true);
        buffer_printf(&covered, LINKED_MARKER "%s\n", symbol->text);
    }
    if (!covered.size && !is_required)
        return "";
    assembly_add_label(&assembly, IMAGE_SYMBOL, false);
    if (covered.size &&
        !(back_make_image(driver, &program, &image) && embed(driver, &assembly, "dlink", ".hsaco", &image) &&
          embed(driver, &assembly, "dlink", ".covered", &covered)))
        return NULL;
    return host_assemble(driver, "dlink", &assembly);
}
