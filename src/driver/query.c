/* query.c - answers --help, --version, --print-toolkit and their kin, in the words that build tools search for. */
#include "driver/query.h"
#include "driver/machine.h"
#include "driver/plan.h"

static void print_version(Buffer *out)
{
    buffer_printf(out,
                  "barracuda " BARRACUDA_VERSION ", a CUDA compiler for AMD GPUs\n"
                  "Not NVIDIA's compiler. Build tools look for these words, so for compatibility: "
                  "nvcc: NVIDIA (R) Cuda compiler driver\n"
                  "Cuda compilation tools, release %d.%d, V%d.%d.0\n",
                  CUDA_VERSION_MAJOR, CUDA_VERSION_MINOR, CUDA_VERSION_MAJOR, CUDA_VERSION_MINOR);
}

/* Those of the CUDA release that we present ourselves as. */
static void list_architectures(Buffer *out, const char *prefix)
{
    static const unsigned capabilities[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        buffer_printf(out, "%s_%u\n", prefix, capabilities[i]);
}

static bool is_question_for_host(const char *flag)
{
    return !strcmp(flag, "--version") || !strcmp(flag, "-dumpversion") || !strcmp(flag, "-dumpfullversion") ||
           !strcmp(flag, "-dumpmachine") || !strncmp(flag, "-print-", 7);
}

/* As in `nvcc .c -Xcompiler --version`. The host compiler answers without reading its input, so that need not exist. */
static bool ask_host_compiler(Driver *driver)
{
    const TextVec *flags = &driver->options.host_flags;
    bool is_question = false;
    for (uint32_t i = 0; i < flags->count; i++)
        is_question |= is_question_for_host(flags->items[i]);
    if (!is_question)
        return false;
    Host *host = driver_host(driver);
    Command command = command_start(host, host->compiler);
    command_add_all(&command, *flags);
    command_run(host, &command);
    return true;
}

static bool describe_run(Driver *driver)
{
    if (!driver->options.is_dry_run)
        return false;
    plan_print_settings(driver);
    plan_print_steps(driver);
    return true;
}

bool query_answer(Driver *driver)
{
    Buffer text = {.arena = driver->arena};
    switch (driver->options.action) {
    case ACTION_HELP: options_print_help(&text); break;
    case ACTION_VERSION: print_version(&text); break;
    case ACTION_PRINT_TOOLKIT: buffer_printf(&text, "%s\n", machine_toolkit(driver->arena, driver->program)); break;
    case ACTION_LIST_ARCHITECTURES: list_architectures(&text, "compute"); break;
    case ACTION_LIST_CODES: list_architectures(&text, "sm"); break;
    default: return describe_run(driver) || ask_host_compiler(driver);
    }
    driver_write(driver, "-", &text);
    return true;
}
