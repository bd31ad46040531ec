/* program.c - nvcc's phases: preprocessing, objects, linking and running. */
#include "driver/program.h"
#include "base/file.h"
#include "driver/front.h"
#include "driver/machine.h"
#include "driver/object.h"
#include "host/compiler.h"

#include <stdlib.h>
#include <unistd.h>

static const char *output_or(const Driver *driver, const char *otherwise)
{
    return driver->options.output ? driver->options.output : otherwise;
}

const char *program_object_name(const Driver *driver, const char *input)
{
    const char *name = arena_printf(driver->arena, "%s.o", path_stem(driver->arena, input));
    bool is_output = driver->options.action == ACTION_OBJECT && driver->options.output;
    return is_output ? driver->options.output : options_default_path(&driver->options, driver->arena, name);
}

const char *program_output_name(const Driver *driver)
{
    const char *name = "a.out";
    if (driver->options.action == ACTION_ARCHIVE)
        name = "a.a";
    if (driver->options.action == ACTION_DEVICE_LINK)
        name = "a_dlink.o";
    return output_or(driver, options_default_path(&driver->options, driver->arena, name));
}

static bool is_linkable(const char *input)
{
    const char *extension = path_extension(input);
    return !strcmp(extension, ".o") || !strcmp(extension, ".a") || !strcmp(extension, ".obj") ||
           strstr(path_name(input), ".so");
}

static bool is_source(const Driver *driver, const char *input)
{
    return driver_language_of(driver, input) != LANGUAGE_NONE;
}

static bool check_inputs(Driver *driver)
{
    const Options *options = &driver->options;
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        const char *input = options->inputs.items[i];
        if (!file_exists(input))
            diag_error(driver->diags, 0, "there is no file '%s'", input);
        else if (driver_language_of(driver, input) == LANGUAGE_IR)
            diag_error(driver->diags, 0, "'%s' has only device code; use --amdgpu-bin", input);
        else if (!is_source(driver, input) && !is_linkable(input))
            diag_error(driver->diags, 0, "cannot tell what '%s' is; name its language with -x", input);
        else if (!is_source(driver, input) && !action_combines_inputs(options->action))
            diag_warning(driver->diags, 0, "'%s' is not used, since nothing is linked", input);
    }
    return !driver->diags->error_count;
}

static const char *preprocess_on_host(Driver *driver, const char *input)
{
    HostPhase phase = driver->options.action == ACTION_DEPENDENCIES ? PHASE_TO_RULE : PHASE_TO_TEXT;
    Translation translation = {input, driver_language_of(driver, input), phase,
                               .dependency_flags = driver->options.dependency_flags};
    if (phase == PHASE_TO_RULE && driver->options.output_folder &&
        !options_lists(&translation.dependency_flags, "-MT")) {
        Command flags = {.arena = driver->arena};
        command_add_all(&flags, translation.dependency_flags);
        command_add(&flags, "-MQ", program_object_name(driver, input), NULL);
        translation.dependency_flags = flags.words;
    }
    const char *path = host_translate(driver_host(driver), translation);
    driver_end_stage(driver, "host compiler");
    return path;
}

/* ccache compares the output of -E, so it must change whenever the device code does. */
static void preprocess_cuda(Driver *driver, const char *input)
{
    const char *path = preprocess_on_host(driver, input);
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
    if (driver->options.has_unseen_processors)
        buffer_printf(&text, "# 1 \"%s\"\n", object_unseen_processor_mark(driver));
    driver_write(driver, output_or(driver, "-"), &text);
}

static void preprocess_input(Driver *driver, const char *input)
{
    if (driver->options.action == ACTION_PREPROCESS && driver_language_of(driver, input) == LANGUAGE_CUDA) {
        preprocess_cuda(driver, input);
        return;
    }
    const char *text = preprocess_on_host(driver, input);
    if (text && file_exists(text))
        command_publish(driver_host(driver), text, output_or(driver, "-"));
}

static void compile_input(Driver *driver, const char *input)
{
    const char *output = program_object_name(driver, input);
    const char *object = object_from_source(driver, input, output);
    if (object)
        command_publish(driver_host(driver), object, output);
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

static const char *link_objects(Driver *driver, TextVec objects, const char *output)
{
    const Options *options = &driver->options;
    if (options->action == ACTION_ARCHIVE)
        return link_archive(driver_host(driver), &options->link, objects, output);
    bool is_all = options->action == ACTION_DEVICE_LINK;
    if (is_all || !options->skips_device_link) {
        const char *device_code =
            object_from_device_link(driver, link_find_static_inputs(driver->arena, &options->link, objects), is_all);
        if (!device_code || is_all)
            return device_code;
        if (*device_code)
            VEC_PUSH(driver->arena, &objects, device_code);
    }
    return link_program(driver_host(driver), &options->link, objects, output);
}

static void run_program(Driver *driver, const char *path)
{
    Command command =
        command_start(driver_host(driver), path[0] == '/' ? path : arena_printf(driver->arena, "./%s", path));
    command_add_all(&command, driver->options.run_arguments);
    driver->run_status = command_status(driver_host(driver), &command);
}

static void combine_inputs(Driver *driver)
{
    const char *output = program_output_name(driver);
    TextVec objects = {0};
    const char *result = compile_all(driver, output, &objects) ? link_objects(driver, objects, output) : NULL;
    driver_end_stage(driver, "host compiler");
    if (result && command_publish(driver_host(driver), result, output) && driver->options.run)
        run_program(driver, output);
}

/* -run also takes a finished program. nvcc hands its name to a shell, so Meson puts quotes around it. */
static const char *finished_program(const Driver *driver)
{
    const Options *options = &driver->options;
    if (!options->run || options->inputs.count != 1)
        return NULL;
    const char *path = options->inputs.items[0];
    size_t length = strlen(path);
    if (length > 2 && path[0] == '"' && path[length - 1] == '"')
        path = arena_text(driver->arena, path + 1, length - 2);
    return !is_source(driver, path) && !is_linkable(path) && !access(path, X_OK) ? path : NULL;
}

void program_run_action(Driver *driver)
{
    const Options *options = &driver->options;
    const char *finished = finished_program(driver);
    if (finished) {
        run_program(driver, finished);
        return;
    }
    if (!check_inputs(driver))
        return;
    if (action_combines_inputs(options->action)) {
        combine_inputs(driver);
        return;
    }
    for (uint32_t i = 0; i < options->inputs.count && !driver->diags->error_count; i++)
        if (is_source(driver, options->inputs.items[i]))
            (options->action == ACTION_OBJECT ? compile_input : preprocess_input)(driver, options->inputs.items[i]);
}
