#include "driver/driver.h"
#include "base/file.h"
#include "driver/front.h"
#include "driver/machine.h"
#include "host/command.h"

#include <stdio.h>

void driver_end_stage(Driver *driver, const char *name)
{
    if (!driver->options.time_passes)
        return;
    uint32_t i = 0;
    while (i < driver->times.count && strcmp(driver->times.items[i].name, name) != 0)
        i++;
    if (i == driver->times.count)
        VEC_PUSH(driver->arena, &driver->times, ((StageTime){name, 0}));
    double now = machine_seconds();
    driver->times.items[i].seconds += now - driver->stage_start;
    driver->stage_start = now;
}

void driver_print_times(const Driver *driver)
{
    double total = 0;
    for (uint32_t i = 0; i < driver->times.count; i++) {
        fprintf(stderr, "%10.3f ms  %s\n", 1000 * driver->times.items[i].seconds, driver->times.items[i].name);
        total += driver->times.items[i].seconds;
    }
    if (driver->times.count)
        fprintf(stderr, "%10.3f ms  total\n", 1000 * total);
}

Language driver_language_of(const Driver *driver, const char *path)
{
    static const struct {
        const char *extension;
        Language language;
    } known[] = {{".o", LANGUAGE_NONE},  {".a", LANGUAGE_NONE}, {".so", LANGUAGE_NONE}, {".cu", LANGUAGE_CUDA},
                 {".cpp", LANGUAGE_CXX}, {".cc", LANGUAGE_CXX}, {".cxx", LANGUAGE_CXX}, {".C", LANGUAGE_CXX},
                 {".c", LANGUAGE_C},     {".ir", LANGUAGE_IR}};
    Language forced = driver->options.language;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (!strcmp(path_extension(path), known[i].extension))
            return forced && known[i].language ? forced : known[i].language;
    return strstr(path_name(path), ".so.") ? LANGUAGE_NONE : forced;
}

static TextVec without_toolkits(Arena *arena, TextVec folders)
{
    TextVec kept = {0};
    for (uint32_t i = 0; i < folders.count; i++)
        if (!front_is_toolkit_folder(arena, folders.items[i]))
            VEC_PUSH(arena, &kept, folders.items[i]);
    return kept;
}

static TextVec host_macros(Driver *driver)
{
    Arena *arena = driver->arena;
    Command macros = {.arena = arena};
    command_add(&macros, "-D__BARRACUDA__", "-D__NVCC__", "-D__CUDACC_VER_BUILD__=0",
                arena_printf(arena, "-D__CUDACC_VER_MAJOR__=%d", CUDA_VERSION_MAJOR),
                arena_printf(arena, "-D__CUDACC_VER_MINOR__=%d", CUDA_VERSION_MINOR),
                arena_printf(arena, "-D__CUDA_API_VER_MAJOR__=%d", CUDA_VERSION_MAJOR),
                arena_printf(arena, "-D__CUDA_API_VER_MINOR__=%d", CUDA_VERSION_MINOR), NULL);
    command_add_all(&macros, front_macro_flags(driver));
    return macros.words;
}

Host *driver_host(Driver *driver)
{
    if (driver->host)
        return driver->host;
    Arena *arena = driver->arena;
    const Options *options = &driver->options;
    const char *root = machine_root(arena, driver->program);
    Host host = {.arena = arena,
                 .diags = driver->diags,
                 .compiler = command_find_compiler(arena, options->host_compiler),
                 .headers = path_join(arena, root, "include"),
                 .libraries = path_join(arena, machine_toolkit(arena, driver->program), "lib64"),
                 .standard = options->standard,
                 .optimisation = options->host_optimisation,
                 .flags = options->host_flags,
                 .macros = host_macros(driver),
                 .include_folders = without_toolkits(arena, options->include_folders),
                 .system_folders = without_toolkits(arena, options->system_folders),
                 .forced_includes = options->forced_includes,
                 .makes_shared_library = options->shared,
                 .shows_commands = options->verbose};
    host.cccl = cccl_find(arena, options->include_folders, options->system_folders, host.headers);
    if (options->keep)
        host.temporary_folder = options->keep_folder ? options->keep_folder : ".";
    return driver->host = arena_copy(arena, &host, sizeof host);
}
