/* link.c - the linker's command line.
 *
 * As under nvcc, the objects come first, then -Xlinker's flags, then the libraries, all in one group that is searched
 * until nothing more is found. Build files often name NVIDIA's folder, so ours is searched before any other, and
 * nothing of CUDA's is taken from theirs. */
#include "host/link.h"
#include "base/file.h"
#include "front/pp/refused.h"

#define SHARED_RUNTIME "-l:libcudart_barracuda.so.0"

/* Our one library stands for all of these. */
static bool is_runtime_library(const char *name)
{
    return !strcmp(name, "cudart") || !strcmp(name, "cudart_static") || !strcmp(name, "cudadevrt") ||
           !strcmp(name, "cuda");
}

static bool is_toolkit_folder(Arena *arena, const char *folder)
{
    return file_exists(path_join(arena, folder, "libcudart.so")) ||
           file_exists(path_join(arena, folder, "libcudart_static.a")) ||
           file_exists(path_join(arena, folder, "libcuda.so"));
}

/* The user's own library of that name and extension, or NULL. */
static const char *find_library(Arena *arena, const LinkOptions *options, const char *name, const char *extension)
{
    bool is_of_cuda = is_runtime_library(name) || refused_library_named(name);
    for (uint32_t i = 0; i < options->library_folders.count; i++) {
        const char *folder = options->library_folders.items[i];
        const char *path = arena_printf(arena, "%s/lib%s%s", folder, name, extension);
        if (file_exists(path) && !(is_of_cuda && is_toolkit_folder(arena, folder)))
            return path;
    }
    return NULL;
}

TextVec link_find_static_inputs(Arena *arena, const LinkOptions *options, TextVec objects)
{
    TextVec paths = {0};
    for (uint32_t i = 0; i < objects.count; i++)
        if (!strstr(path_name(objects.items[i]), ".so"))
            VEC_PUSH(arena, &paths, objects.items[i]);
    for (uint32_t i = 0; i < options->libraries.count; i++) {
        const char *path = find_library(arena, options, options->libraries.items[i], ".a");
        if (path)
            VEC_PUSH(arena, &paths, path);
    }
    return paths;
}

/* "cublas" for /usr/local/cuda/lib64/libcublas.so.12; NULL unless it is one of CUDA's, in a toolkit's folder. */
static const char *toolkit_library_name(Host *host, const char *path)
{
    const char *file = path_name(path);
    if (strncmp(file, "lib", 3) != 0 || !is_toolkit_folder(host->arena, path_folder(host->arena, path)))
        return NULL;
    const char *name = arena_text(host->arena, file + 3, strcspn(file + 3, "."));
    bool is_ours = file_exists(arena_printf(host->arena, "%s/lib%s.a", host->libraries, name));
    return is_ours || refused_library_named(name) ? name : NULL;
}

/* What to say for a library, or NULL. One that we lack is left out, unless the user has their own. */
static const char *library_argument(Host *host, const LinkOptions *options, const char *name)
{
    /* The driver API's linker is all that the runtime lacks. */
    if (is_runtime_library(name) && options->runtime != RUNTIME_NONE)
        return strcmp(name, "cuda") ? NULL : "-l:libnvrtc.a";
    if (!refused_library_named(name))
        return arena_printf(host->arena, "-l%s", name);
    const char *shared = find_library(host->arena, options, name, ".so");
    return shared ? shared : find_library(host->arena, options, name, ".a");
}

static void add_libraries(Host *host, const LinkOptions *options, Command *command)
{
    for (uint32_t i = 0; i < options->library_folders.count; i++)
        command_add(command, arena_printf(host->arena, "-L%s", options->library_folders.items[i]), NULL);
    /* Our other libraries would bring the static runtime along, if the shared one came after them. */
    if (options->runtime == RUNTIME_SHARED)
        command_add(command, SHARED_RUNTIME, arena_printf(host->arena, "-Wl,-rpath,%s", host->libraries), NULL);
    for (uint32_t i = 0; i < options->libraries.count; i++)
        command_add(command, library_argument(host, options, options->libraries.items[i]), NULL);
    /* CMake learns from these names which runtime is the default. */
    if (options->runtime == RUNTIME_SHARED)
        command_add(command, SHARED_RUNTIME, "-lcudart", NULL);
    else if (options->runtime == RUNTIME_STATIC)
        command_add(command, "-lcudadevrt", "-lcudart_static", NULL);
    command_add(command, "-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl", NULL);
}

/* Only GNU ld allows one group inside another. */
static bool starts_group(TextVec flags)
{
    for (uint32_t i = 0; i < flags.count; i++)
        if (strstr(flags.items[i], "-start-group") || strstr(flags.items[i], "-("))
            return true;
    return false;
}

Command link_program_command(Host *host, const LinkOptions *options, TextVec objects, const char *output)
{
    bool makes_group = !starts_group(options->flags) && !starts_group(host->flags);
    Command command = command_start(host, host->compiler);
    command_add(&command, arena_printf(host->arena, "-L%s", host->libraries), NULL);
    command_add(&command, host->makes_shared_library ? "-shared" : NULL, NULL);
    command_add(&command, makes_group ? "-Wl,--start-group" : NULL, NULL);
    for (uint32_t i = 0; i < objects.count; i++) {
        const char *name = toolkit_library_name(host, objects.items[i]);
        command_add(&command, name ? library_argument(host, options, name) : objects.items[i], NULL);
    }
    command_add_all(&command, options->flags);
    command_add_all(&command, host->flags);
    add_libraries(host, options, &command);
    command_add(&command, makes_group ? "-Wl,--end-group" : NULL, NULL);
    command_add(&command, "-o", output, NULL);
    return command;
}

Command link_archive_command(Host *host, const LinkOptions *options, TextVec objects, const char *output)
{
    Command command = command_start(host, options->archiver ? options->archiver : "ar");
    command_add(&command, "rcs", output, NULL);
    command_add_all(&command, objects);
    return command;
}

static void explain_missing_libraries(Host *host, const LinkOptions *options)
{
    for (uint32_t i = 0; i < options->libraries.count; i++) {
        const char *name = options->libraries.items[i];
        const RefusedLibrary *library = refused_library_named(name);
        if (library && !library_argument(host, options, name))
            diag_note(host->diags, 0, "barracuda does not provide %s, which -l%s names", library->name, name);
    }
}

const char *link_program(Host *host, const LinkOptions *options, TextVec objects, const char *output)
{
    const char *program = command_temporary(host, output, ".linked");
    if (!program)
        return NULL;
    Command command = link_program_command(host, options, objects, program);
    if (command_run(host, &command))
        return program;
    explain_missing_libraries(host, options);
    return NULL;
}

const char *link_archive(Host *host, const LinkOptions *options, TextVec objects, const char *output)
{
    const char *archive = command_temporary(host, output, ".tmp.a");
    if (!archive)
        return NULL;
    Command command = link_archive_command(host, options, objects, archive);
    return command_run(host, &command) ? archive : NULL;
}
