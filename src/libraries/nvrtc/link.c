/* link.c - the driver API's cuLink calls: the device link of -dlink, while the program runs.
 *
 * Relocatable code carries its IR, whether it comes from NVRTC, from -ptx or -cubin, or in an object or an archive. The
 * link merges that IR and compiles it. Finished code has none, so it can only be the sole input, and is the result. */
#include "base/file.h"
#include "driver/back.h"
#include "driver/machine.h"
#include "host/relocatable.h"
#include "libraries/nvrtc/options.h"
#include "libraries/nvrtc/session.h"
#include "target/hsaco/armour.h"
#include "target/hsaco/bundle.h"

#include <cuda.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Input {
    struct Input *next;
    Kept name, bytes;
    bool is_library, is_finished, is_relocatable;
} Input;

/* The program's buffer, and the place among its option values that tells how much is filled. */
typedef struct {
    char *text;
    size_t capacity, filled;
    void **size_value;
} Log;

struct CUlinkState_st {
    Input *inputs;
    Kept image;
    Log info_log, error_log;
    void **time_value;
    float milliseconds;
    unsigned max_registers;
    bool is_unoptimised, has_line_info;
};

static bool read_options(CUlinkState state, unsigned count, const CUjit_option *options, void **values)
{
    if (count && (!options || !values))
        return false;
    for (unsigned i = 0; i < count; i++) {
        unsigned number = (unsigned)(uintptr_t)values[i];
        Log *log = options[i] < CU_JIT_ERROR_LOG_BUFFER ? &state->info_log : &state->error_log;
        switch (options[i]) {
        case CU_JIT_INFO_LOG_BUFFER:
        case CU_JIT_ERROR_LOG_BUFFER: log->text = values[i]; break;
        case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
        case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES: *log = (Log){log->text, number, 0, &values[i]}; break;
        case CU_JIT_WALL_TIME: state->time_value = &values[i]; break;
        case CU_JIT_MAX_REGISTERS: state->max_registers = number; break;
        case CU_JIT_OPTIMIZATION_LEVEL: state->is_unoptimised = !number; break;
        case CU_JIT_GENERATE_DEBUG_INFO:
        case CU_JIT_GENERATE_LINE_INFO: state->has_line_info |= number != 0; break;
        default:
            if ((unsigned)options[i] >= CU_JIT_NUM_OPTIONS)
                return false;
        }
    }
    return true;
}

static void add_to_log(Log *log, const char *text)
{
    if (!log->text || !log->capacity)
        return;
    snprintf(log->text + log->filled, log->capacity - log->filled, "%s", text);
    log->filled += strlen(log->text + log->filled);
    *log->size_value = (void *)(uintptr_t)log->filled;
}

/* `failure` is the result if the work reports an error. */
static CUresult run(CUlinkState state, SessionWork *work, void *context, const CUresult *failure)
{
    char *messages;
    double start = machine_seconds();
    SessionOutcome outcome = session_run(work, context, &messages);
    add_to_log(&state->info_log, messages && !outcome ? messages : "");
    add_to_log(&state->error_log, messages && outcome ? messages : "");
    free(messages);
    state->milliseconds += (float)(1000 * (machine_seconds() - start));
    if (state->time_value)
        memcpy((void *)state->time_value, &state->milliseconds, sizeof state->milliseconds);
    const CUresult results[] = {[SESSION_SUCCESS] = CUDA_SUCCESS,
                                [SESSION_ERRORS] = *failure,
                                [SESSION_OUT_OF_MEMORY] = CUDA_ERROR_OUT_OF_MEMORY,
                                [SESSION_INTERNAL_ERROR] = CUDA_ERROR_UNKNOWN};
    return results[outcome];
}

CUresult cuLinkCreate(unsigned numOptions, CUjit_option *options, void **optionValues, CUlinkState *state)
{
    struct CUlinkState_st made = {0};
    if (!state || !read_options(&made, numOptions, options, optionValues))
        return CUDA_ERROR_INVALID_VALUE;
    if (!(*state = malloc(sizeof made)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    **state = made;
    return CUDA_SUCCESS;
}

typedef struct {
    CUjitInputType type;
    const char *name, *data; /* without data, the name is that of a file */
    size_t size;
    Input *input;
    CUresult failure;
} Addition;

static void read_input(Driver *driver, void *context)
{
    Addition *addition = context;
    Input *input = addition->input;
    size_t size = addition->size;
    char *bytes = addition->data ? arena_text(driver->arena, addition->data, size)
                                 : file_read(driver->arena, addition->name, &size);
    if (!bytes) {
        addition->failure = CUDA_ERROR_FILE_NOT_FOUND;
        diag_error(driver->diags, 0, "cannot read '%s': %s", addition->name, strerror(errno));
        return;
    }
    if (armour_is_present(bytes, size)) {
        unsigned char *image = arena_alloc(driver->arena, size / 2 + 1);
        size = armour_read(bytes, size, image);
        bytes = (char *)image;
    }
    RelocatableUnits units = {0};
    if (!relocatable_find(driver->host, addition->name, bytes, size, &units))
        return;
    input->is_library = addition->type == CU_JIT_INPUT_LIBRARY && !strncmp(bytes, "!<arch>\n", 8);
    input->is_finished = bundle_first_processor((BundleMember){bytes, size}) && addition->type < CU_JIT_INPUT_OBJECT;
    input->is_relocatable = units.count > 0;
    if (!input->is_library && !input->is_finished && !input->is_relocatable)
        diag_error(driver->diags, 0, "'%s' is neither a module nor relocatable device code from barracuda",
                   addition->name);
    input->name = session_keep(addition->name, strlen(addition->name));
    input->bytes = session_keep(bytes, size);
}

static void free_input(Input *input)
{
    free(input->name.data);
    free(input->bytes.data);
    free(input);
}

/* All is compiled at the end, so an input's options count for the whole link. */
static CUresult add(CUlinkState state, Addition addition, unsigned count, const CUjit_option *options, void **values)
{
    if (!state)
        return CUDA_ERROR_INVALID_HANDLE;
    struct CUlinkState_st asked = *state;
    if ((unsigned)addition.type >= CU_JIT_NUM_INPUT_TYPES || !read_options(&asked, count, options, values))
        return CUDA_ERROR_INVALID_VALUE;
    state->max_registers = asked.max_registers;
    state->is_unoptimised = asked.is_unoptimised;
    state->has_line_info = asked.has_line_info;
    if (!(addition.input = calloc(1, sizeof *addition.input)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    addition.failure = addition.type == CU_JIT_INPUT_PTX ? CUDA_ERROR_INVALID_PTX : CUDA_ERROR_INVALID_IMAGE;
    CUresult result = run(state, read_input, &addition, &addition.failure);
    if (result) {
        free_input(addition.input);
        return result;
    }
    Input **link = &state->inputs;
    while (*link)
        link = &(*link)->next;
    *link = addition.input;
    return CUDA_SUCCESS;
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t size, const char *name,
                       unsigned numOptions, CUjit_option *options, void **optionValues)
{
    Addition addition = {type, name ? name : "an input", data, .size = size};
    return data && size ? add(state, addition, numOptions, options, optionValues) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char *path, unsigned numOptions,
                       CUjit_option *options, void **optionValues)
{
    return path ? add(state, (Addition){type, .name = path}, numOptions, options, optionValues)
                : CUDA_ERROR_INVALID_VALUE;
}

/* The only input that is no library, if it needs nothing more. */
static const Input *finished_input(CUlinkState state)
{
    const Input *found = NULL;
    for (const Input *input = state->inputs; input; input = input->next) {
        if (input->is_library)
            continue;
        if (found || !input->is_finished)
            return NULL;
        found = input;
    }
    return found;
}

static bool collect_units(Driver *driver, CUlinkState state, RelocatableUnits *units)
{
    for (const Input *input = state->inputs; input; input = input->next) {
        if (!input->is_library && !input->is_relocatable)
            diag_error(driver->diags, 0, "'%s' cannot be linked with other code; compile it with -rdc=true",
                       input->name.data);
        relocatable_find(driver->host, input->name.data, input->bytes.data, input->bytes.size, units);
    }
    return !driver->diags->error_count;
}

static void link_inputs(Driver *driver, void *context)
{
    CUlinkState state = context;
    const Input *finished = finished_input(state);
    if (finished) {
        state->image = session_keep(finished->bytes.data, finished->bytes.size);
        return;
    }
    const char *words[] = {"-rdc=true", arena_printf(driver->arena, "-maxrregcount=%u", state->max_registers)};
    RelocatableUnits units = {0};
    if (!rtc_read_options(driver, words, COUNT_OF(words)) || !collect_units(driver, state, &units))
        return;
    driver->options.optimise = !state->is_unoptimised;
    driver->options.line_info = state->has_line_info;
    IrModule module = {.arena = driver->arena};
    Buffer image;
    if (relocatable_link(driver->host, units, &module) && back_make_image(driver, &module, &image))
        state->image = session_keep(image.data, image.size);
}

CUresult cuLinkComplete(CUlinkState state, void **image, size_t *size)
{
    if (!state || !image)
        return state ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_INVALID_HANDLE;
    free(state->image.data);
    state->image = (Kept){0};
    CUresult result = run(state, link_inputs, state, &(CUresult){CUDA_ERROR_UNKNOWN});
    if (result)
        return result;
    *image = state->image.data;
    if (size)
        *size = state->image.size;
    return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState state)
{
    if (!state)
        return CUDA_ERROR_INVALID_HANDLE;
    for (Input *next; state->inputs; state->inputs = next) {
        next = state->inputs->next;
        free_input(state->inputs);
    }
    free(state->image.data);
    free(state);
    return CUDA_SUCCESS;
}
