#include "host/link.h"
#include "base/file.h"
#include "driver/machine.h"
#include "host/object.h"
#include "host/translate.h"

#include <stdio.h>
#include <stdlib.h>

static const char *installed(Driver *driver, const char *folder)
{
    return path_join(driver->arena, machine_root(driver->arena, driver->program), folder);
}

void program_print_settings(Driver *driver)
{
    const char *library_flag = arena_printf(driver->arena, "-L%s", installed(driver, "lib"));
    const char *quote = strpbrk(library_flag, " \t") ? "\"" : "";
    fprintf(stderr, "#$ TOP=%s\n#$ PATH=%s\n#$ INCLUDES=\"-I%s\"\n#$ LIBRARIES=%s%s%s\n#$ DEVICE=-arch compute_%u",
            machine_root(driver->arena, driver->program), getenv("PATH") ? getenv("PATH") : "",
            installed(driver, "include"), quote, library_flag, quote, driver->options.compute_capability);
    for (uint32_t i = 0; i < driver->options.processors.count; i++)
        fprintf(stderr, " --%s", driver->options.processors.items[i]->name);
    fputc('\n', stderr);
}

static const char *output_or(const Driver *driver, const char *otherwise)
{
    return driver->options.output ? driver->options.output : otherwise;
}

static bool is_source(const Driver *driver, const char *input)
{
    return *driver_language_of(driver, input);
}

static bool check_inputs(Driver *driver)
{
    const Options *options = &driver->options;
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        const char *input = options->inputs.items[i], *extension = path_extension(input);
        bool is_linkable = !strcmp(extension, ".o") || !strcmp(extension, ".a") || !strcmp(extension, ".obj") ||
                           strstr(path_name(input), ".so");
        if (!file_exists(input))
            diag_error(driver->diags, 0, "there is no file '%s'", input);
        else if (!strcmp(driver_language_of(driver, input), "ir"))
            diag_error(driver->diags, 0, "'%s' has only device code; use --amdgpu-bin", input);
        else if (!is_source(driver, input) && !is_linkable)
            diag_error(driver->diags, 0, "cannot tell what '%s' is; name its language with -x", input);
        else if (!is_source(driver, input) && options->action >= ACTION_PREPROCESS && options->action <= ACTION_OBJECT)
            diag_warning(driver->diags, 0, "'%s' is not used, since nothing is linked", input);
    }
    return !driver->diags->error_count;
}

/* ccache compares the output of -E, so it must change whenever the device code does. */
static void preprocess_cuda(Driver *driver, const char *input)
{
    const char *path = host_translate(driver, input, "cu", "-E", driver->options.dependency_flags);
    const SourceFile *host = path ? driver_read_source(driver, path) : NULL;
    const SourceFile *file = host ? driver_read_source(driver, input) : NULL;
    FrontEnd front;
    if (!file || !front_preprocess(driver, &front, file, HEADERS_OF_HOST))
        return;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < front.text.tokens.count; i++)
        hash = hash_text(hash, front.text.tokens.items[i].name->text);
    for (uint32_t i = 0; i < driver->options.processors.count; i++)
        hash = hash_text(hash, driver->options.processors.items[i]->name);
    Buffer text = {.arena = driver->arena};
    buffer_printf(&text, "%s#pragma barracuda device_code %016llx\n", host->text, (unsigned long long)hash);
    /* It also learns from line markers which files to watch, and only device code may include some. */
    for (uint32_t i = 0; i < front.text.dependencies.count; i++)
        buffer_printf(&text, "# 1 \"%s\"\n", front.text.dependencies.items[i]);
    driver_write(driver, output_or(driver, "-"), &text);
}

static void preprocess_input(Driver *driver, const char *input)
{
    const char *language = driver_language_of(driver, input);
    if (driver->options.action == ACTION_PREPROCESS && !strcmp(language, "cu")) {
        preprocess_cuda(driver, input);
        return;
    }
    const char *text = host_translate(driver, input, language, "-E", driver->options.dependency_flags);
    if (text && file_exists(text))
        command_publish(driver, text, output_or(driver, "-"));
}

static void compile_input(Driver *driver, const char *input)
{
    const char *output = output_or(driver, arena_printf(driver->arena, "%s.o", path_stem(driver->arena, input)));
    const char *object = object_from_source(driver, input, output);
    if (object)
        command_publish(driver, object, output);
}

/* The inputs in order, with each source replaced by its object. */
static bool compile_all(Driver *driver, const char *target, TextVec *objects)
{
    for (uint32_t i = 0; i < driver->options.inputs.count; i++) {
        const char *input = driver->options.inputs.items[i];
        const char *object = is_source(driver, input) ? object_from_source(driver, input, target) : input;
        if (!object)
            return false;
        VEC_PUSH(driver->arena, objects, object);
    }
    return true;
}

/* Our one library stands for all of these. */
static bool is_runtime_library(const char *name)
{
    return !strcmp(name, "cudart") || !strcmp(name, "cudart_static") || !strcmp(name, "cudadevrt") ||
           !strcmp(name, "cuda");
}

static const char *link_device_code(Driver *driver, TextVec objects, bool is_required)
{
    const Options *options = &driver->options;
    TextVec paths = {0};
    for (uint32_t i = 0; i < objects.count; i++)
        if (!strstr(path_name(objects.items[i]), ".so"))
            VEC_PUSH(driver->arena, &paths, objects.items[i]);
    for (uint32_t i = 0; i < options->libraries.count; i++) {
        for (uint32_t j = 0; j < options->library_folders.count && !is_runtime_library(options->libraries.items[i]);
             j++) {
            const char *path = arena_printf(driver->arena, "%s/lib%s.a", options->library_folders.items[j],
                                            options->libraries.items[i]);
            if (file_exists(path)) {
                VEC_PUSH(driver->arena, &paths, path);
                break;
            }
        }
    }
    return object_from_device_link(driver, paths, is_required);
}

static void add_libraries(Driver *driver, Command *command)
{
    const Options *options = &driver->options;
    const char *folder = installed(driver, "lib");
    bool adds_runtime = strcmp(options->runtime, "none") != 0;
    command_add(command, arena_printf(driver->arena, "-L%s", folder), NULL);
    for (uint32_t i = 0; i < options->library_folders.count; i++)
        command_add(command, arena_printf(driver->arena, "-L%s", options->library_folders.items[i]), NULL);
    for (uint32_t i = 0; i < options->libraries.count; i++)
        if (!adds_runtime || !is_runtime_library(options->libraries.items[i]))
            command_add(command, arena_printf(driver->arena, "-l%s", options->libraries.items[i]), NULL);
    if (!strcmp(options->runtime, "shared"))
        command_add(command, "-lcudart", arena_printf(driver->arena, "-Wl,-rpath,%s", folder), NULL);
    else if (adds_runtime)
        command_add(command, "-lcudadevrt", "-lcudart_static", NULL);
    command_add(command, "-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl", NULL);
}

static const char *link_program(Driver *driver, TextVec objects, const char *output)
{
    const Options *options = &driver->options;
    const char *device_code = link_device_code(driver, objects, false);
    const char *program = device_code ? command_temporary(driver, output, ".linked") : NULL;
    Command command = command_start(driver, command_host_compiler(driver));
    command_add(&command, options->shared ? "-shared" : NULL, NULL);
    command_add_all(&command, options->link_flags);
    command_add_all(&command, objects);
    command_add(&command, program && *device_code ? device_code : NULL, NULL);
    command_add_all(&command, options->host_flags);
    add_libraries(driver, &command);
    command_add(&command, "-o", program, NULL);
    return program && command_run(driver, &command) ? program : NULL;
}

static const char *make_archive(Driver *driver, TextVec objects, const char *output)
{
    const char *archive = command_temporary(driver, output, ".tmp.a");
    Command command = command_start(driver, "ar");
    command_add(&command, "rcs", archive, NULL);
    command_add_all(&command, objects);
    return archive && command_run(driver, &command) ? archive : NULL;
}

static void combine_inputs(Driver *driver)
{
    Action action = driver->options.action;
    const char *by_default = action == ACTION_LINK ? "a.out" : action == ACTION_ARCHIVE ? "a.a" : "a_dlink.o";
    const char *output = output_or(driver, by_default), *result;
    TextVec objects = {0};
    driver->options.is_relocatable |= action == ACTION_DEVICE_LINK;
    if (!compile_all(driver, output, &objects))
        return;
    if (action == ACTION_DEVICE_LINK)
        result = link_device_code(driver, objects, true);
    else
        result = (action == ACTION_ARCHIVE ? make_archive : link_program)(driver, objects, output);
    if (result && command_publish(driver, result, output) && driver->options.run) {
        Command command =
            command_start(driver, output[0] == '/' ? output : arena_printf(driver->arena, "./%s", output));
        driver->run_status = command_status(driver, &command);
    }
}

void program_run_action(Driver *driver)
{
    const Options *options = &driver->options;
    if (!check_inputs(driver))
        return;
    if (options->action < ACTION_PREPROCESS || options->action > ACTION_OBJECT) {
        combine_inputs(driver);
        return;
    }
    for (uint32_t i = 0; i < options->inputs.count && !driver->diags->error_count; i++)
        if (is_source(driver, options->inputs.items[i]))
            (options->action == ACTION_OBJECT ? compile_input : preprocess_input)(driver, options->inputs.items[i]);
}
