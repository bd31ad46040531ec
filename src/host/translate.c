#include "host/translate.h"
#include "base/file.h"
#include "driver/machine.h"
#include "front/sema/layout.h"
#include "front/sema/mangle.h"
#include "host/depend.h"
#include "host/refused.h"
#include "host/transcode.h"

static void add_folders(Command *command, const char *flag, TextVec folders)
{
    for (uint32_t i = 0; i < folders.count; i++)
        if (!front_is_toolkit_folder(command->arena, folders.items[i]))
            command_add(command, flag, folders.items[i], NULL);
}

static Command start_with_code_flags(Driver *driver, const char *language)
{
    const Options *options = &driver->options;
    Command command = command_start(driver, command_host_compiler(driver));
    if (options->standard && strcmp(language, "c") != 0)
        command_add(&command, arena_printf(driver->arena, "-std=c++%u", options->standard), NULL);
    else if (!strcmp(language, "cu"))
        command_add(&command, "-std=gnu++17", NULL);
    command_add(&command, options->host_optimisation, NULL);
    if (options->warnings == WARNINGS_HIDDEN)
        command_add(&command, "-w", NULL);
    if (options->shared)
        command_add(&command, "-fPIC", NULL);
    command_add_all(&command, options->host_flags);
    return command;
}

/* If a system header defined the qualifiers, the preprocessor would break a line at each, and shift its columns. */
static void add_cuda_preamble(Command *command)
{
    for (int kind = TOKEN_KW_GLOBAL; kind < TOKEN_KIND_COUNT; kind++)
        if (kind != TOKEN_KW_ALIGN && kind != TOKEN_KW_NOINLINE)
            command_add(command, arena_printf(command->arena, "-D%s=%s", token_kind_text(kind), token_kind_text(kind)),
                        NULL);
    command_add(command, "-D__CUDACC__", "-include", "barracuda/host/prelude.h", NULL);
}

Command host_preprocessor_command(Driver *driver, const char *language)
{
    const Options *options = &driver->options;
    const char *headers = path_join(driver->arena, machine_root(driver->arena, driver->program), "include");
    Command command = start_with_code_flags(driver, language);
    command_add(&command, "-D__BARRACUDA__", "-D__NVCC__", "-D__CUDACC_VER_BUILD__=0",
                arena_printf(driver->arena, "-D__CUDACC_VER_MAJOR__=%d", CUDA_VERSION_MAJOR),
                arena_printf(driver->arena, "-D__CUDACC_VER_MINOR__=%d", CUDA_VERSION_MINOR),
                arena_printf(driver->arena, "-D__CUDA_API_VER_MAJOR__=%d", CUDA_VERSION_MAJOR),
                arena_printf(driver->arena, "-D__CUDA_API_VER_MINOR__=%d", CUDA_VERSION_MINOR), NULL);
    command_add_all(&command, front_macro_flags(driver));
    add_folders(&command, "-I", options->include_folders);
    command_add(&command, "-isystem", headers, NULL);
    add_folders(&command, "-isystem", options->system_folders);
    return command;
}

static Command host_command(Driver *driver, const char *language, const HostSources *sources)
{
    bool is_cuda = !strcmp(language, "cu");
    Command command = host_preprocessor_command(driver, language);
    if (is_cuda)
        add_cuda_preamble(&command);
    for (uint32_t i = 0; i < sources->forced_includes.count; i++)
        command_add(&command, "-include", sources->forced_includes.items[i], NULL);
    /* For the headers that macros name, which are looked for beside a copy in vain. */
    if (sources->copies.count)
        command_add(&command, "-iquote", path_folder(driver->arena, sources->copies.items[0].original), NULL);
    command_add(&command, "-x", is_cuda ? "c++" : language, sources->source, NULL);
    return command;
}

/* -MG lets the host compiler go on past the headers that it cannot find, and list them. Its messages would be repeats.
 */
static void explain_missing_headers(Driver *driver, const HostSources *sources)
{
    const char *path = command_temporary(driver, sources->source, ".missing.d");
    Command command = command_start(driver, "sh");
    command_add(&command, "-c", "exec \"$@\" 2>/dev/null", "sh", NULL);
    command_add_all(&command, host_command(driver, "cu", sources).words);
    command_add(&command, "-M", "-MG", "-o", path, NULL);
    size_t size;
    const char *rule = command_status(driver, &command) >= 0 ? file_read_text(driver->arena, path, &size) : NULL;
    if (rule)
        refused_explain_rule(driver, rule);
}

const char *host_translate(Driver *driver, const char *input, const char *language, const char *phase,
                           TextVec extra_flags)
{
    bool is_cuda = !strcmp(language, "cu"), is_text = !strcmp(phase, "-E");
    const char *output = command_temporary(driver, input, !is_text ? ".tmp.o" : is_cuda ? ".cuda.ii" : ".out");
    HostSources sources;
    if (!output || !transcode_for_host(driver, input, &sources))
        return NULL;
    Command command = host_command(driver, language, &sources);
    command_add_all(&command, extra_flags);
    command_add(&command, phase, "-o", output, NULL);
    int status = command_status(driver, &command);
    if (status == 1 && is_cuda)
        explain_missing_headers(driver, &sources);
    if (!command_judge(driver, &command, status))
        return NULL;
    const char *rule = depend_path(extra_flags);
    transcode_restore_names(driver, &sources, !rule && driver->options.action == ACTION_DEPENDENCIES ? output : rule);
    return output;
}

bool host_compile(Driver *driver, const char *input, TextVec extra_flags, HostCode *code)
{
    const char *preprocessed = host_translate(driver, input, "cu", "-E", extra_flags);
    const SourceFile *file = preprocessed ? driver_read_source(driver, preprocessed) : NULL;
    if (!file)
        return false;
    HostHalf half = host_rewrite(driver->arena, driver->diags, &device_library, file);
    const char *plain = command_temporary(driver, input, ".host.ii"),
               *assembly = command_temporary(driver, input, ".host.s");
    if (driver->diags->error_count || !driver_write(driver, plain, &half.text))
        return false;
    driver_end_stage(driver, "rewrite host code");

    /* What only device code uses now looks unused, and its pragmas are strange to the host. */
    Command command = start_with_code_flags(driver, "cu");
    command_add(&command, "-Wno-unused-parameter", "-Wno-unused-function", "-Wno-unused-variable",
                "-Wno-unknown-pragmas", "-fno-lto", "-S", plain, "-o", assembly, NULL);
    file = command_run(driver, &command) ? driver_read_source(driver, assembly) : NULL;
    if (!file)
        return false;
    *code = (HostCode){file->text, assembly_find_instances(driver->arena, driver->diags, file->text, half.kernels)};
    return !driver->diags->error_count;
}

static void check_parameters(Driver *driver, const HostInstance *instance, const Function *kernel)
{
    const TypeVec *types = &kernel->type->parameters;
    const char *name = decl_text(driver->arena, &kernel->decl);
    if (types->count != instance->parameter_sizes.count) {
        diag_error(driver->diags, kernel->decl.loc, "'%s' has %u parameters in host code, but %u in device code", name,
                   instance->parameter_sizes.count, types->count);
        return;
    }
    for (uint32_t i = 0; i < types->count; i++)
        if (layout_size(types->items[i]) != instance->parameter_sizes.items[i])
            diag_error(driver->diags, kernel->decl.loc,
                       "parameter %u of '%s', a '%s', has %u bytes in host code, but %llu in device code", i + 1, name,
                       type_text(driver->arena, types->items[i]), instance->parameter_sizes.items[i],
                       (unsigned long long)layout_size(types->items[i]));
}

/* From the id of a name to the kernel of that name that is no template. */
static Map index_kernels(Arena *arena, const Unit *unit)
{
    Map kernels = {0};
    for (uint32_t i = 0; i < unit->kernels.count; i++)
        if (!unit->kernels.items[i]->decl.template)
            *map_slot(arena, &kernels, unit->kernels.items[i]->decl.name->id) = unit->kernels.items[i];
    return kernels;
}

bool host_check_device_half(Driver *driver, HostCode *code, FrontEnd *front)
{
    TextVec expressions = {0};
    for (uint32_t i = 0; i < code->instances.count; i++)
        if (code->instances.items[i].expression)
            VEC_PUSH(driver->arena, &expressions, code->instances.items[i].expression);
    if (!front_check(driver, front, expressions))
        return false;

    Map by_name = index_kernels(driver->arena, front->unit);
    const InstanceRequest *request = front->requests;
    for (uint32_t i = 0; i < code->instances.count; i++) {
        HostInstance *instance = &code->instances.items[i];
        const Name *name = names_get(&front->names, strrchr(instance->kernel->name, ':') + 1);
        const Function *kernel = instance->expression ? request++->kernel : map_get(&by_name, name->id);
        if (!kernel) {
            diag_error(driver->diags, instance->kernel->loc, "kernel '%s' is defined only when __CUDA_ARCH__ is not",
                       name->text);
            continue;
        }
        check_parameters(driver, instance, kernel);
        instance->device_name = mangle_function(front->unit, kernel);
    }
    return !driver->diags->error_count;
}

const char *host_assemble(Driver *driver, const char *input, const Buffer *assembly)
{
    const char *text = command_temporary(driver, input, ".s"), *object = command_temporary(driver, input, ".tmp.o");
    Command command = command_start(driver, command_host_compiler(driver));
    /* The assembler must know the instruction set that the compiler wrote for. */
    for (uint32_t i = 0; i < driver->options.host_flags.count; i++) {
        const char *flag = driver->options.host_flags.items[i];
        if (!strncmp(flag, "-march=", 7) || !strncmp(flag, "-mcpu=", 6) || !strncmp(flag, "-Wa,", 4))
            command_add(&command, flag, NULL);
    }
    command_add(&command, "-c", text, "-o", object, NULL);
    return text && driver_write(driver, text, assembly) && command_run(driver, &command) ? object : NULL;
}
