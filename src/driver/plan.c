/* plan.c - the settings and steps of a run, as lines that start with "#$", like nvcc's. */
#include "driver/plan.h"
#include "base/file.h"
#include "driver/machine.h"
#include "driver/program.h"
#include "host/compiler.h"

#include <stdio.h>
#include <stdlib.h>

void plan_print_settings(Driver *driver)
{
    const char *toolkit = machine_toolkit(driver->arena, driver->program), *libraries = driver_host(driver)->libraries;
    const char *quote = strpbrk(libraries, " \t") ? "\"" : "", *path = getenv("PATH");
    fprintf(stderr, "#$ _HERE_=%s/bin\n#$ TOP=%s\n#$ PATH=%s\n", toolkit, toolkit, path ? path : "");
    fprintf(stderr, "#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES=%s-L%s%s\n", toolkit, quote, libraries, quote);
    fprintf(stderr, "#$ DEVICE=-arch compute_%u", driver->options.compute_capability);
    for (uint32_t i = 0; i < driver->options.processors.count; i++)
        fprintf(stderr, " --%s", driver->options.processors.items[i]->name);
    fputc('\n', stderr);
}

/* The later commands for a CUDA file work on text that barracuda writes, so only the first is shown. */
static void print_compilation(Driver *driver, const char *input, Language language, const char *object)
{
    Action action = driver->options.action;
    bool makes_object = action == ACTION_OBJECT || action_combines_inputs(action);
    if (!action_makes_only_device_code(action)) {
        Command command = host_preprocessor_command(driver_host(driver), language);
        command_add(&command, "-x", language == LANGUAGE_C ? "c" : "c++", input, NULL);
        if (makes_object && language != LANGUAGE_CUDA)
            command_add(&command, "-c", "-o", object, NULL);
        else
            command_add(&command, "-E", NULL);
        command_print(&command);
    }
    if (language == LANGUAGE_CUDA || language == LANGUAGE_IR)
        fprintf(stderr, "#$ -- barracuda compiles %s%s%s\n", input, makes_object ? " to " : "",
                makes_object ? object : "");
}

void plan_print_steps(Driver *driver)
{
    const Options *options = &driver->options;
    TextVec objects = {0};
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        const char *input = options->inputs.items[i], *object = input;
        Language language = driver_language_of(driver, input);
        if (language != LANGUAGE_NONE) {
            object = program_object_name(driver, input);
            print_compilation(driver, input, language, object);
        }
        VEC_PUSH(driver->arena, &objects, object);
    }
    if (options->action != ACTION_LINK && options->action != ACTION_ARCHIVE)
        return;
    Command command = (options->action == ACTION_LINK ? link_program_command : link_archive_command)(
        driver_host(driver), &options->link, objects, program_output_name(driver));
    command_print(&command);
}
