/* program.c - NVRTC's calls. A program holds copies of its texts and, once a session has compiled them, the results. */
#include "base/file.h"
#include "driver/device.h"
#include "driver/front.h"
#include "front/sema/mangle.h"
#include "libraries/nvrtc/options.h"
#include "libraries/nvrtc/session.h"
#include "target/hsaco/armour.h"

#include <nvrtc.h>
#include <stdlib.h>

typedef struct {
    char *name, *text;
} NamedText;

typedef struct NameExpression {
    struct NameExpression *next;
    char *lowered;
    char text[];
} NameExpression;

struct _nvrtcProgram {
    NameExpression *expressions;
    bool was_compiled;
    char *log;
    Kept image, armoured;
    size_t text_count;
    NamedText texts[]; /* the source, then the headers */
};

typedef struct {
    nvrtcProgram program;
    const char *const *options;
    int option_count;
    bool has_valid_options;
} Compilation;

static char *plain_copy(Arena *arena, const char *text, size_t *size)
{
    return file_make_plain(arena_text(arena, text, strlen(text)), strlen(text), size);
}

/* Returns the source. */
static const SourceFile *give_texts(Driver *driver, nvrtcProgram program)
{
    Arena *arena = driver->arena;
    for (size_t i = 1; i < program->text_count; i++) {
        MemoryHeader header = {program->texts[i].name, plain_copy(arena, program->texts[i].text, NULL)};
        VEC_PUSH(arena, &driver->options.memory_headers, header);
    }
    for (const NameExpression *expression = program->expressions; expression; expression = expression->next)
        VEC_PUSH(arena, &driver->options.instances, expression->text);
    size_t size;
    const char *text = plain_copy(arena, program->texts[0].text, &size);
    return sources_add(driver->diags->sources, program->texts[0].name, text, (uint32_t)MIN(size, UINT32_MAX));
}

static void lower_names(const FrontEnd *front, nvrtcProgram program)
{
    const InstanceRequest *request = front->requests;
    for (NameExpression *expression = program->expressions; expression; expression = expression->next, request++) {
        const char *name = request->kernel ? mangle_function(front->unit, request->kernel)
                                           : mangle_variable(front->unit, request->variable);
        expression->lowered = session_keep(name, strlen(name)).data;
    }
}

/* A link renames what is internal, and the program has been told these names. */
static void export_lowered_names(IrModule *module, nvrtcProgram program)
{
    for (const NameExpression *expression = program->expressions; expression; expression = expression->next) {
        for (uint32_t i = 0; i < module->funcs.count; i++)
            if (module->funcs.items[i]->linkage == IR_LINK_INTERNAL &&
                !strcmp(module->funcs.items[i]->name, expression->lowered))
                module->funcs.items[i]->linkage = IR_LINK_EXTERNAL;
        for (uint32_t i = 0; i < module->globals.count; i++)
            if (module->globals.items[i]->linkage == IR_LINK_INTERNAL &&
                !strcmp(module->globals.items[i]->name, expression->lowered))
                module->globals.items[i]->linkage = IR_LINK_EXTERNAL;
    }
}

static void compile(Driver *driver, void *context)
{
    Compilation *compilation = context;
    nvrtcProgram program = compilation->program;
    compilation->has_valid_options = rtc_read_options(driver, compilation->options, compilation->option_count);
    if (!compilation->has_valid_options)
        return;
    const SourceFile *file = give_texts(driver, program);
    FrontEnd front;
    if (!front_preprocess(driver, &front, file, HEADERS_SMALL) || !front_check(driver, &front, NULL))
        return;
    lower_names(&front, program);
    IrModule module;
    Buffer image;
    if (driver->options.action == ACTION_SEMA || !front_lower(driver, &front, &module))
        return;
    export_lowered_names(&module, program);
    if (!device_make_module(driver, &module, file->path, &image))
        return;
    Buffer armoured = armour_write(driver->arena, &image);
    program->image = session_keep(image.data, image.size);
    program->armoured = session_keep(armoured.data, armoured.size);
}

static void forget_results(nvrtcProgram program)
{
    for (NameExpression *expression = program->expressions; expression; expression = expression->next) {
        free(expression->lowered);
        expression->lowered = NULL;
    }
    free(program->image.data);
    free(program->armoured.data);
    program->image = program->armoured = (Kept){0};
}

static bool has_all(const char *const *texts, int count)
{
    for (int i = 0; i < count; i++)
        if (!texts || !texts[i])
            return false;
    return count >= 0;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options)
{
    if (!prog)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!has_all(options, numOptions))
        return NVRTC_ERROR_INVALID_INPUT;
    forget_results(prog);
    free(prog->log);
    Compilation compilation = {prog, options, numOptions, false};
    SessionOutcome outcome = session_run(compile, &compilation, &prog->log);
    prog->was_compiled = outcome == SESSION_SUCCESS;
    if (prog->was_compiled)
        return NVRTC_SUCCESS;
    forget_results(prog);
    if (outcome == SESSION_ERRORS)
        return compilation.has_valid_options ? NVRTC_ERROR_COMPILATION : NVRTC_ERROR_INVALID_OPTION;
    return outcome == SESSION_OUT_OF_MEMORY ? NVRTC_ERROR_OUT_OF_MEMORY : NVRTC_ERROR_INTERNAL_ERROR;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name, int numHeaders,
                               const char *const *headers, const char *const *includeNames)
{
    if (!prog)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!src || !has_all(headers, numHeaders) || !has_all(includeNames, numHeaders))
        return NVRTC_ERROR_INVALID_INPUT;
    size_t count = (size_t)numHeaders + 1;
    nvrtcProgram program = calloc(1, sizeof *program + count * sizeof(NamedText));
    if (!program)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    program->text_count = count;
    program->texts[0] = (NamedText){strdup(name && *name ? name : "default_program"), strdup(src)};
    for (int i = 0; i < numHeaders; i++)
        program->texts[i + 1] = (NamedText){strdup(includeNames[i]), strdup(headers[i])};
    for (size_t i = 0; i < count; i++) {
        if (!program->texts[i].name || !program->texts[i].text) {
            nvrtcDestroyProgram(&program);
            return NVRTC_ERROR_OUT_OF_MEMORY;
        }
    }
    *prog = program;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog)
{
    if (!prog || !*prog)
        return NVRTC_ERROR_INVALID_PROGRAM;
    nvrtcProgram program = *prog;
    forget_results(program);
    for (NameExpression *next; program->expressions; program->expressions = next) {
        next = program->expressions->next;
        free(program->expressions);
    }
    for (size_t i = 0; i < program->text_count; i++) {
        free(program->texts[i].name);
        free(program->texts[i].text);
    }
    free(program->log);
    free(program);
    *prog = NULL;
    return NVRTC_SUCCESS;
}

/* The link that leads to the expression, or else the last one. */
static NameExpression **link_to(nvrtcProgram program, const char *text)
{
    NameExpression **link = &program->expressions;
    while (*link && strcmp((*link)->text, text) != 0)
        link = &(*link)->next;
    return link;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram prog, const char *name_expression)
{
    if (!prog)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!name_expression)
        return NVRTC_ERROR_INVALID_INPUT;
    if (prog->was_compiled)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    NameExpression **link = link_to(prog, name_expression);
    size_t size = strlen(name_expression) + 1;
    if (!*link && !(*link = calloc(1, sizeof **link + size)))
        return NVRTC_ERROR_OUT_OF_MEMORY;
    memcpy((*link)->text, name_expression, size);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram prog, const char *name_expression, const char **lowered_name)
{
    if (!prog)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!name_expression || !lowered_name)
        return NVRTC_ERROR_INVALID_INPUT;
    if (!prog->was_compiled)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    const NameExpression *expression = *link_to(prog, name_expression);
    if (!expression)
        return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *lowered_name = expression->lowered;
    return NVRTC_SUCCESS;
}

typedef enum { RESULT_LOG, RESULT_PTX, RESULT_CUBIN } ResultKind;

/* The size of a text counts its terminator. */
static Kept result_of(nvrtcProgram program, ResultKind kind)
{
    if (kind == RESULT_CUBIN)
        return program->image;
    char *text = kind == RESULT_LOG ? program->log : program->armoured.data;
    return text ? (Kept){text, strlen(text) + 1} : (Kept){"", 1};
}

static nvrtcResult get_size(nvrtcProgram program, ResultKind kind, size_t *size)
{
    if (!program || !size)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    *size = result_of(program, kind).size;
    return NVRTC_SUCCESS;
}

static nvrtcResult get_bytes(nvrtcProgram program, ResultKind kind, char *bytes)
{
    if (!program || !bytes)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    Kept result = result_of(program, kind);
    if (result.size)
        memcpy(bytes, result.data, result.size);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *size)
{
    return get_size(prog, RESULT_LOG, size);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log)
{
    return get_bytes(prog, RESULT_LOG, log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t *size)
{
    return get_size(prog, RESULT_PTX, size);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char *ptx)
{
    return get_bytes(prog, RESULT_PTX, ptx);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *size)
{
    return get_size(prog, RESULT_CUBIN, size);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin)
{
    return get_bytes(prog, RESULT_CUBIN, cubin);
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = CUDA_VERSION_MAJOR;
    *minor = CUDA_VERSION_MINOR;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    *count = RTC_ARCHITECTURE_COUNT;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures)
{
    if (!architectures)
        return NVRTC_ERROR_INVALID_INPUT;
    memcpy(architectures, rtc_architectures, sizeof rtc_architectures);
    return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result)
{
#define NAMED(result) [result] = #result
    static const char *const names[] = {NAMED(NVRTC_SUCCESS),
                                        NAMED(NVRTC_ERROR_OUT_OF_MEMORY),
                                        NAMED(NVRTC_ERROR_PROGRAM_CREATION_FAILURE),
                                        NAMED(NVRTC_ERROR_INVALID_INPUT),
                                        NAMED(NVRTC_ERROR_INVALID_PROGRAM),
                                        NAMED(NVRTC_ERROR_INVALID_OPTION),
                                        NAMED(NVRTC_ERROR_COMPILATION),
                                        NAMED(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE),
                                        NAMED(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION),
                                        NAMED(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION),
                                        NAMED(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID),
                                        NAMED(NVRTC_ERROR_INTERNAL_ERROR),
                                        NAMED(NVRTC_ERROR_TIME_FILE_WRITE_FAILED)};
#undef NAMED
    return (unsigned)result < COUNT_OF(names) ? names[result] : "NVRTC_ERROR unknown";
}
