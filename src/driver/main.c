/* main.c - the barracuda command. */
#include "base/file.h"
#include "base/signals.h"
#include "driver/device.h"
#include "driver/doctor.h"
#include "driver/machine.h"
#include "driver/plan.h"
#include "driver/program.h"
#include "driver/query.h"
#include "driver/study.h"
#include "driver/workers.h"
#include "host/leftovers.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { SHOWN_ERRORS = 30 };
/* Under `ulimit -v` the compiler makes do with less than STACK_BYTES. */
enum { LEAST_STACK_BYTES = 32 << 20 };

typedef struct {
    char **arguments;
    sigset_t signal_mask;
    int status;
} Invocation;

static bool check_files(Driver *driver)
{
    const Options *options = &driver->options;
    if (!options->inputs.count)
        diag_error(driver->diags, 0, "no input files; --help shows the usage");
    if (options->output && options->inputs.count > 1 && !action_combines_inputs(options->action))
        diag_error(driver->diags, 0, "-o cannot name the output of %u inputs", options->inputs.count);
    uint64_t output = options->output ? file_identity(options->output) : 0;
    for (uint32_t i = 0; output && i < options->inputs.count; i++)
        if (file_identity(options->inputs.items[i]) == output && strncmp(options->output, "/dev/", 5) != 0)
            diag_error(driver->diags, 0, "the output would overwrite the input '%s'", options->inputs.items[i]);
    return !driver->diags->error_count;
}

static void run_action(Driver *driver)
{
    const Options *options = &driver->options;
    if (query_answer(driver))
        return;
    if (options->action == ACTION_LIST_PASSES) {
        study_list_passes(driver);
        return;
    }
    if (options->action == ACTION_DOCTOR) {
        doctor_run(driver);
        return;
    }
    if (options->verbose)
        plan_print_settings(driver);
    if (!check_files(driver) || !study_check_options(driver))
        return;
    if (action_makes_only_device_code(options->action))
        for (uint32_t i = 0; i < options->inputs.count && !driver->diags->error_count; i++)
            device_run_action(driver, options->inputs.items[i]);
    else
        program_run_action(driver);
}

static bool wants_colour(void)
{
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return terminal && strcmp(terminal, "dumb") != 0 && !(refusal && *refusal) && isatty(STDERR_FILENO);
}

static void *run(void *argument)
{
    Invocation *invocation = argument;
    signals_release(&invocation->signal_mask);
    Arena arena = {0};
    Sources sources = {.arena = &arena};
    Diags diags = {.sources = &sources, .use_colour = wants_colour(), .error_limit = SHOWN_ERRORS};
    Driver driver = {.arena = &arena, .diags = &diags, .program = invocation->arguments[0]};
    if (options_parse(&driver.options, &arena, &diags, invocation->arguments + 1)) {
        diags.warnings = driver.options.warnings;
        driver.options.is_relocatable |= driver.options.action == ACTION_DEVICE_LINK;
        driver.stage_start = machine_seconds();
        run_action(&driver);
        if (diags.error_count && driver.uses_small_cccl)
            diag_note(&diags, 0,
                      "barracuda has only a small part of CUB and libcu++, and no Thrust. To have NVIDIA's "
                      "own: " CCCL_INSTALL_COMMAND);
        driver_print_times(&driver);
    }
    invocation->status = diags.error_count ? EXIT_FAILURE : driver.run_status;
    arena_free(&arena);
    return NULL;
}

int main(int argc, char **argv)
{
    arena_tune_process();
    Invocation invocation = {argv, signals_hold(), EXIT_FAILURE};
    pthread_attr_t attributes;
    pthread_t thread;
    if (argc < 1 || pthread_attr_init(&attributes))
        return EXIT_FAILURE;
    leftovers_watch();
    size_t stack_bytes = STACK_BYTES;
    while (pthread_attr_setstacksize(&attributes, stack_bytes) ||
           pthread_create(&thread, &attributes, run, &invocation))
        if ((stack_bytes /= 2) < LEAST_STACK_BYTES)
            out_of_memory();
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return invocation.status;
}
