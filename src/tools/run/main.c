/* barracuda-run: launches one kernel from the shell. */
#include "barracuda.h"
#include "base/file.h"
#include "base/vec.h"
#include "tools/run/argument.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: barracuda-run FILE.hsaco                      list the kernels\n"
    "       barracuda-run FILE.hsaco KERNEL [OPTION]... [ARGUMENT]...\n"
    "\n"
    "Launches the kernel, then prints each buffer that it changed, after the argument's number.\n"
    "\n"
    "  --grid X[,Y[,Z]]      blocks in the grid (default 1)\n"
    "  --block X[,Y[,Z]]     threads in a block (default 1)\n"
    "  --shared BYTES        dynamic shared memory\n"
    "  --set NAME=ARGUMENT   first copy these bytes to a __device__ or __constant__ variable\n"
    "  --save N=FILE         write the bytes of argument N, counted from 1, instead of printing them\n"
    "\n"
    "Arguments, where the type is i8, i16, i32, i64, u8, u16, u32, u64, f16, f32 or f64:\n"
    "  i32:5                 a value\n"
    "  i32:5+f32:0.5         a structure\n"
    "  f32x256               a buffer of 256 zeros\n"
    "  f32x256:1,2,3         a buffer in which these values repeat\n"
    "  f32@FILE              a buffer with the bytes of a file\n"
    "\n"
    "BARRACUDA_DEVICE=auto|hsa|sim chooses the device. BARRACUDA_CHECK=all looks for faults in the kernel.\n";

typedef struct {
    Argument argument;
    void *address; /* on the device */
    const char *save_path;
} Parameter;

typedef struct {
    const char *name, *value;
} Assignment;
typedef VEC(Assignment) Assignments;

typedef struct {
    Arena arena;
    const char *path, *kernel_name;
    BarracudaLaunch launch;
    VEC(Parameter) parameters;
    Assignments sets, saves;
    BarracudaDevice *device;
    BarracudaModule *module;
} Run;

static void print_error(const char *format, ...) PRINTF_LIKE(1, 2);
static void print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("barracuda-run: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

#define REFUSE(...) (print_error(__VA_ARGS__), false)

static bool succeeds(BarracudaStatus status)
{
    return !status || REFUSE("%s", barracuda_last_error());
}

static bool read_count(const char *text, uint64_t *count)
{
    return element_read(&text, (ElementType){'u', 4}, count) && !*text;
}

static bool read_argument(Run *run, const char *text, Argument *argument)
{
    const char *error = argument_parse(&run->arena, text, argument);
    return !error || REFUSE("'%s': %s", text, error);
}

static bool read_assignment(Run *run, const char *text, Assignments *list)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return false;
    Assignment assignment = {arena_text(&run->arena, text, (size_t)(equals - text)), equals + 1};
    VEC_PUSH(&run->arena, list, assignment);
    return true;
}

static bool read_option(Run *run, const char *option, const char *value)
{
    uint64_t count = 0;
    bool is_valid;
    if (!strcmp(option, "--grid") || !strcmp(option, "--block")) {
        is_valid = read_dimensions(value, !strcmp(option, "--grid") ? run->launch.grid : run->launch.block);
    } else if (!strcmp(option, "--shared")) {
        is_valid = read_count(value, &count);
        run->launch.shared_bytes = count;
    } else if (!strcmp(option, "--set") || !strcmp(option, "--save")) {
        is_valid = read_assignment(run, value, !strcmp(option, "--set") ? &run->sets : &run->saves);
    } else {
        return REFUSE("unknown option '%s'; try --help", option);
    }
    return is_valid || REFUSE("'%s' is not a valid value for %s", value, option);
}

static bool read_operand(Run *run, const char *word)
{
    Parameter parameter = {.address = NULL};
    if (!run->kernel_name) {
        *(run->path ? &run->kernel_name : &run->path) = word;
        return true;
    }
    if (!read_argument(run, word, &parameter.argument))
        return false;
    VEC_PUSH(&run->arena, &run->parameters, parameter);
    return true;
}

static bool read_command_line(Run *run, char **words)
{
    for (; *words; words++) {
        const char *word = *words, *equals = strchr(word, '=');
        bool is_read;
        if (word[0] != '-')
            is_read = read_operand(run, word);
        else if (equals)
            is_read = read_option(run, arena_text(&run->arena, word, (size_t)(equals - word)), equals + 1);
        else
            is_read = read_option(run, word, words[1] ? *++words : "");
        if (!is_read)
            return false;
    }
    for (uint32_t i = 0; i < run->saves.count; i++) {
        uint64_t number;
        if (!read_count(run->saves.items[i].name, &number) || !number || number > run->parameters.count ||
            !run->parameters.items[number - 1].argument.is_buffer)
            return REFUSE("--save: argument %s is not a buffer", run->saves.items[i].name);
        run->parameters.items[number - 1].save_path = run->saves.items[i].value;
    }
    return run->path || REFUSE("no code object is given; try --help");
}

static bool list_kernels(const Run *run)
{
    BarracudaKernel *kernel;
    BarracudaKernelInfo info;
    for (size_t i = 0; (kernel = barracuda_kernel_at(run->module, i)); i++) {
        if (!succeeds(barracuda_describe_kernel(kernel, &info)))
            return false;
        printf("%s: arguments of", info.name);
        for (unsigned j = 0; j < info.argument_count; j++)
            printf("%s %zu", j ? "," : "", barracuda_argument_size(kernel, j));
        printf("%s bytes; at most %u threads; %u VGPRs; %zu bytes of shared memory, %zu of scratch\n",
               info.argument_count ? "" : " 0", info.max_block_threads, info.vgprs, info.shared_bytes,
               info.scratch_bytes);
    }
    return true;
}

static bool set_variable(Run *run, Assignment assignment)
{
    Argument value;
    void *address;
    size_t size;
    if (!read_argument(run, assignment.value, &value) ||
        !succeeds(barracuda_find_variable(run->module, assignment.name, &address, &size)))
        return false;
    if (value.bytes.size > size)
        return REFUSE("variable %s holds %zu bytes, not %zu", assignment.name, size, value.bytes.size);
    return succeeds(barracuda_copy(run->device, address, value.bytes.data, value.bytes.size));
}

/* Gives the address of the value that the kernel receives. */
static bool place_parameter(Run *run, const BarracudaKernel *kernel, uint32_t index, void **value)
{
    Parameter *parameter = &run->parameters.items[index];
    const Buffer *bytes = &parameter->argument.bytes;
    bool is_buffer = parameter->argument.is_buffer;
    size_t size = is_buffer ? sizeof parameter->address : bytes->size, wanted = barracuda_argument_size(kernel, index);
    if (size != wanted)
        return REFUSE("argument %u of %s takes %zu bytes, not %zu", index + 1, run->kernel_name, wanted, size);
    *value = is_buffer ? (void *)&parameter->address : bytes->data;
    return !is_buffer || (succeeds(barracuda_allocate(run->device, bytes->size, &parameter->address)) &&
                          succeeds(barracuda_copy(run->device, parameter->address, bytes->data, bytes->size)));
}

static bool report_buffer(Run *run, uint32_t index)
{
    const Parameter *parameter = &run->parameters.items[index];
    const Argument *before = &parameter->argument;
    size_t size = before->bytes.size;
    char *after = arena_alloc(&run->arena, size);
    if (!succeeds(barracuda_copy(run->device, after, parameter->address, size)))
        return false;
    if (parameter->save_path)
        return file_write(&run->arena, parameter->save_path, after, size) ||
               REFUSE("%s: %s", parameter->save_path, strerror(errno));
    if (!memcmp(after, before->bytes.data, size))
        return true;
    Buffer line = {.arena = &run->arena};
    for (size_t i = 0; i < size / before->type.size; i++) {
        buffer_putc(&line, ' ');
        element_print(&line, before->type, element_at(after, before->type, i));
    }
    printf("%u:%s\n", index + 1, buffer_text(&line));
    return true;
}

static bool launch(Run *run)
{
    BarracudaKernel *kernel;
    BarracudaKernelInfo info;
    uint32_t count = run->parameters.count;
    if (!succeeds(barracuda_find_kernel(run->module, run->kernel_name, &kernel)) ||
        !succeeds(barracuda_describe_kernel(kernel, &info)))
        return false;
    if (info.argument_count != count)
        return REFUSE("%s takes %u arguments, not %u", run->kernel_name, info.argument_count, count);
    void **values = ARENA_ARRAY(&run->arena, void *, count + 1);
    bool is_well = true;
    for (uint32_t i = 0; i < run->sets.count && is_well; i++)
        is_well = set_variable(run, run->sets.items[i]);
    for (uint32_t i = 0; i < count && is_well; i++)
        is_well = place_parameter(run, kernel, i, &values[i]);
    is_well =
        is_well && succeeds(barracuda_launch(kernel, &run->launch, values)) && succeeds(barracuda_wait(run->device));
    for (uint32_t i = 0; i < count && is_well; i++)
        is_well = !run->parameters.items[i].argument.is_buffer || report_buffer(run, i);
    return is_well;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "--help") || !strcmp(argv[i], "-h"))
            return fputs(usage, stdout) < 0;
    Run run = {.launch = {{1, 1, 1}, {1, 1, 1}, 0}};
    bool is_well = read_command_line(&run, argv + 1) && succeeds(barracuda_open(NULL, &run.device)) &&
                   succeeds(barracuda_load_file(run.device, run.path, &run.module)) &&
                   (run.kernel_name ? launch(&run) : list_kernels(&run));
    if (is_well && (fflush(stdout) || ferror(stdout)))
        is_well = REFUSE("standard output: %s", strerror(errno));
    barracuda_close(run.device);
    arena_free(&run.arena);
    return is_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
