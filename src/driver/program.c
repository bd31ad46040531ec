#include "driver/program.h"
#include "base/file.h"
#include "driver/front.h"
#include "driver/machine.h"
#include "driver/object.h"
#include "host/compiler.h"
#include "host/link.h"

#include <stdio.h>
#include <stdlib.h>

void program_print_settings(Driver *driver)
{
    const char *library_flag = arena_printf(driver->arena, "-L%s", driver_host(driver)->libraries);
    const char *quote = strpbrk(library_flag, " \t") ? "\"" : "";
    const char *toolkit = machine_toolkit(driver->arena, driver->program);
    fprintf(stderr,
            "#$ TOP=%s\n#$ PATH=%s\n#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES=%s%s%s\n#$ DEVICE=-arch compute_%u",
            toolkit, getenv("PATH") ? getenv("PATH") : "", toolkit, quote, library_flag, quote,
            driver->options.compute_capability);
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
    return driver_language_of(driver, input) != LANGUAGE_NONE;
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
        else if (driver_language_of(driver, input) == LANGUAGE_IR)
            diag_error(driver->diags, 0, "'%s' has only device code; use --amdgpu-bin", input);
        else if (!is_source(driver, input) && !is_linkable)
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
    const char *output = output_or(driver, arena_printf(driver->arena, "%s.o", path_stem(driver->arena, input)));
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
        return link_archive(driver_host(driver), objects, output);
    LinkOptions link = {options->link_flags, options->library_folders, options->libraries, options->runtime};
    bool is_all = options->action == ACTION_DEVICE_LINK;
    const char *device_code =
        object_from_device_link(driver, link_find_static_inputs(driver->arena, &link, objects), is_all);
    if (!device_code || is_all)
        return device_code;
    if (*device_code)
        VEC_PUSH(driver->arena, &objects, device_code);
    return link_program(driver_host(driver), &link, objects, output);
}

static const char *default_output(Action action)
{
    switch (action) {
    case ACTION_ARCHIVE: return "a.a";
    case ACTION_DEVICE_LINK: return "a_dlink.o";
    default: return "a.out";
    }
}

static void combine_inputs(Driver *driver)
{
    const char *output = output_or(driver, default_output(driver->options.action));
    TextVec objects = {0};
    const char *result = compile_all(driver, output, &objects) ? link_objects(driver, objects, output) : NULL;
    driver_end_stage(driver, "host compiler");
    if (result && command_publish(driver_host(driver), result, output) && driver->options.run) {
        Command command =
            command_start(driver_host(driver), output[0] == '/' ? output : arena_printf(driver->arena, "./%s", output));
        driver->run_status = command_status(driver_host(driver), &command);
    }
}

void program_run_action(Driver *driver)
{
    const Options *options = &driver->options;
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
