#include "host/link.h"
#include "base/file.h"
#include "host/command.h"

/* Our one library stands for all of these. */
static bool is_runtime_library(const char *name)
{
    return !strcmp(name, "cudart") || !strcmp(name, "cudart_static") || !strcmp(name, "cudadevrt") ||
           !strcmp(name, "cuda");
}

TextVec link_find_static_inputs(Arena *arena, const LinkOptions *options, TextVec objects)
{
    TextVec paths = {0};
    for (uint32_t i = 0; i < objects.count; i++)
        if (!strstr(path_name(objects.items[i]), ".so"))
            VEC_PUSH(arena, &paths, objects.items[i]);
    for (uint32_t i = 0; i < options->libraries.count; i++) {
        for (uint32_t j = 0; j < options->library_folders.count && !is_runtime_library(options->libraries.items[i]);
             j++) {
            const char *path =
                arena_printf(arena, "%s/lib%s.a", options->library_folders.items[j], options->libraries.items[i]);
            if (file_exists(path)) {
                VEC_PUSH(arena, &paths, path);
                break;
            }
        }
    }
    return paths;
}

static void add_libraries(Host *host, const LinkOptions *options, Command *command)
{
    const char *folder = host->libraries;
    bool adds_runtime = options->runtime != RUNTIME_NONE;
    command_add(command, arena_printf(host->arena, "-L%s", folder), NULL);
    for (uint32_t i = 0; i < options->library_folders.count; i++)
        command_add(command, arena_printf(host->arena, "-L%s", options->library_folders.items[i]), NULL);
    if (options->runtime == RUNTIME_SHARED)
        command_add(command, "-l:libcudart_barracuda.so.0", arena_printf(host->arena, "-Wl,-rpath,%s", folder), NULL);
    for (uint32_t i = 0; i < options->libraries.count; i++)
        if (!adds_runtime || !is_runtime_library(options->libraries.items[i]))
            command_add(command, arena_printf(host->arena, "-l%s", options->libraries.items[i]), NULL);
    if (options->runtime == RUNTIME_SHARED)
        command_add(command, "-l:libcudart_barracuda.so.0", "-lcudart", NULL);
    else if (adds_runtime)
        command_add(command, "-lcudadevrt", "-lcudart_static", NULL);
    command_add(command, "-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl", NULL);
}

const char *link_program(Host *host, const LinkOptions *options, TextVec objects, const char *output)
{
    const char *program = command_temporary(host, output, ".linked");
    Command command = command_start(host, host->compiler);
    command_add(&command, host->makes_shared_library ? "-shared" : NULL, NULL);
    command_add_all(&command, objects);
    command_add_all(&command, options->flags);
    command_add_all(&command, host->flags);
    add_libraries(host, options, &command);
    command_add(&command, "-o", program, NULL);
    return program && command_run(host, &command) ? program : NULL;
}

const char *link_archive(Host *host, TextVec objects, const char *output)
{
    const char *archive = command_temporary(host, output, ".tmp.a");
    Command command = command_start(host, "ar");
    command_add(&command, "rcs", archive, NULL);
    command_add_all(&command, objects);
    return archive && command_run(host, &command) ? archive : NULL;
}
