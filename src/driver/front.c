/* front.c - running the front end, with barracuda's small headers or with the host compiler's.
 *
 * A whole program's device code must mean what its host code does, so it is read with the host compiler's macros and
 * headers. Kernels alone are first tried with the small headers, which is ten times as quick. If that ends in an error
 * or a doubt, and there is a host compiler, they are read again. */
#include "driver/front.h"
#include "base/file.h"
#include "front/lower/lower.h"
#include "host/survey.h"

#include <stdio.h>

TextVec front_macro_flags(Driver *driver)
{
    const Options *options = &driver->options;
    const struct {
        bool applies;
        const char *flag;
    } implied[] = {{true, arena_printf(driver->arena, "-D__CUDA_ARCH_LIST__=%u0", options->compute_capability)},
                   {options->is_embedded, "-D__CUDACC_RTC__"},
                   {options->is_relocatable, "-D__CUDACC_RDC__"},
                   {options->fast_math, "-D__BARRACUDA_FAST_MATH__"},
                   {options->device_debug, "-D__CUDACC_DEBUG__"},
                   {options->extended_lambda, "-D__CUDACC_EXTENDED_LAMBDA__"},
                   {options->relaxed_constexpr, "-D__CUDACC_RELAXED_CONSTEXPR__"},
                   {options->per_thread_stream, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"}};
    TextVec flags = {0};
    for (size_t i = 0; i < COUNT_OF(implied); i++)
        if (implied[i].applies)
            VEC_PUSH(driver->arena, &flags, implied[i].flag);
    for (uint32_t i = 0; i < options->macros.count; i++)
        VEC_PUSH(driver->arena, &flags, options->macros.items[i]);
    return flags;
}

/* nvcc preprocesses device code with the host's flags, so a macro that they define must reach it here too. */
static void add_host_definitions(Buffer *text, const TextVec *flags)
{
    static const char *const implied[][2] = {{"-fopenmp", "-D_OPENMP=201511"},
                                             {"-pthread", "-D_REENTRANT"},
                                             {"-ffast-math", "-D__FAST_MATH__"},
                                             {"-fno-exceptions", "-U__EXCEPTIONS"},
                                             {"-fno-exceptions", "-U__cpp_exceptions"},
                                             {"-fno-rtti", "-U__GXX_RTTI"},
                                             {"-fno-rtti", "-U__cpp_rtti"},
                                             {"-funsigned-char", "-D__CHAR_UNSIGNED__"},
                                             {"-fsigned-char", "-U__CHAR_UNSIGNED__"}};
    for (uint32_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (flag[0] == '-' && (flag[1] == 'D' || flag[1] == 'U') && (flag[2] || i + 1 < flags->count))
            pp_spell_flag(text, flag[2] ? flag : arena_printf(text->arena, "%s%s", flag, flags->items[++i]));
        for (size_t j = 0; j < COUNT_OF(implied); j++)
            if (!strcmp(flag, implied[j][0]))
                pp_spell_flag(text, implied[j][1]);
    }
}

static const char *definitions(Driver *driver)
{
    static const uint32_t standard_dates[] = {[11] = 201103, [14] = 201402, [17] = 201703, [20] = 202002};
    const Options *options = &driver->options;
    Buffer text = {.arena = driver->arena};
    buffer_printf(&text, "#define __CUDA_ARCH__ %u0\n", options->compute_capability);
    if (options->standard)
        buffer_printf(&text, "#define __cplusplus %uL\n#define __STRICT_ANSI__ 1\n#undef linux\n#undef unix\n",
                      standard_dates[options->standard]);
    add_host_definitions(&text, &options->host_flags);
    TextVec flags = front_macro_flags(driver);
    for (uint32_t i = 0; i < flags.count; i++)
        pp_spell_flag(&text, flags.items[i]);
    return buffer_text(&text);
}

bool front_is_toolkit_folder(Arena *arena, const char *folder)
{
    return file_exists(path_join(arena, folder, "cuda_runtime_api.h")) &&
           file_exists(path_join(arena, folder, "vector_types.h"));
}

static void add_folder(Driver *driver, TextVec *folders, const char *folder)
{
    if (strcmp(folder, "/usr/include") != 0 && !front_is_toolkit_folder(driver->arena, folder))
        VEC_PUSH(driver->arena, folders, folder);
}

static void add_folders(Driver *driver, PpOptions *pp)
{
    static const char *const platform_folders[] = {"/usr/local/include",
#ifdef __aarch64__
                                                   "/usr/include/aarch64-linux-gnu",
#else
                                                   "/usr/include/x86_64-linux-gnu",
#endif
                                                   "/usr/include"};
    const Options *options = &driver->options;
    for (uint32_t i = 0; i < options->include_folders.count; i++)
        add_folder(driver, &pp->include_folders, options->include_folders.items[i]);
    for (uint32_t i = 0; i < options->host_flags.count; i++)
        if (!strncmp(options->host_flags.items[i], "-I", 2) && options->host_flags.items[i][2])
            add_folder(driver, &pp->include_folders, options->host_flags.items[i] + 2);
    for (uint32_t i = 0; i < options->system_folders.count; i++)
        add_folder(driver, &pp->system_folders, options->system_folders.items[i]);
    for (size_t i = 0; i < COUNT_OF(platform_folders); i++)
        VEC_PUSH(driver->arena, &pp->system_folders, platform_folders[i]);
}

static void follow_host(Driver *driver, PpOptions *pp)
{
    const HostSurvey *survey = driver->survey;
    pp->host_macros = survey->macros;
    pp->definitions = arena_printf(driver->arena,
                                   "#define __CUDACC__ 1\n#define __CUDA_ARCH__ %u0\n"
                                   "#define CUDA_DOUBLE_MATH_FUNCTIONS 1\n#define __BARRACUDA_HOST_HEADERS__ 1\n",
                                   driver->options.compute_capability);
    pp->quote_folders = survey->quote_folders;
    pp->include_folders = survey->include_folders;
    for (uint32_t i = 0; i < survey->system_folders.count; i++)
        VEC_PUSH(driver->arena, &pp->system_folders, survey->system_folders.items[i]);
    pp->question_operators = survey->question_operators;
}

static void stand_in_for_host(Driver *driver, PpOptions *pp)
{
    static const char *operators[] = {"__has_builtin", "__has_attribute", "__has_cpp_attribute"};
    pp->definitions = definitions(driver);
    pp->question_operators = (TextVec){operators, COUNT_OF(operators), 0};
    add_folders(driver, pp);
}

/* The standard library means the same with any builtins, so it is told of ours. A program need not, so it gets the
 * host compiler's answer. */
static uint32_t answer(void *context, const PpQuestion *question)
{
    Driver *driver = context;
    uint32_t value;
    bool is_for_host = driver->survey && !question->is_in_standard;
    return is_for_host && survey_answer(driver_host(driver), driver->survey, question, &value) ? value
                                                                                               : parse_answer(question);
}

static bool find_host_headers(Driver *driver)
{
    if (!driver->survey && !driver->options.is_embedded) {
        driver->survey = survey_host(driver_host(driver));
        driver_end_stage(driver, "ask the host compiler");
    }
    return driver->survey != NULL;
}

/* CCCL needs the host's own headers. */
static bool has_real_cccl(void *context)
{
    Driver *driver = context;
    const Cccl *cccl = &driver_host(driver)->cccl;
    if (cccl->problem && !driver->diags->error_count)
        diag_error(driver->diags, 0, "%s", cccl->problem);
    driver->uses_small_cccl = !cccl->place && !cccl->problem;
    return cccl->place && find_host_headers(driver);
}

static void run_preprocessor(Driver *driver, FrontEnd *front)
{
    PpOptions options = {.library = &device_library,
                         .forced_includes = driver->options.forced_includes,
                         .memory_headers = driver->options.memory_headers,
                         .ignores_source_folder = driver->options.ignores_source_folder,
                         .expressions = driver->options.instances,
                         .expression_origin = driver->options.is_embedded ? "<name expression>" : "<--instantiate>",
                         .keeps_every_pragma = driver->options.action == ACTION_PP,
                         .answer = answer,
                         .has_real_cccl = driver->options.is_embedded ? NULL : has_real_cccl,
                         .context = driver};
    front->has_host_headers = driver->survey != NULL;
    (front->has_host_headers ? follow_host : stand_in_for_host)(driver, &options);
    front->names = (Names){.arena = driver->arena};
    front->text = preprocess(&front->names, driver->diags, &options, front->file);
    driver_end_stage(driver, "preprocess");
}

/* A reading with the small headers, whose messages wait until it is known to stand. */
typedef struct {
    Diags before;
    Buffer messages;
} Trial;

static void begin_trial(Driver *driver, Trial *trial)
{
    *trial = (Trial){*driver->diags, {.arena = driver->arena}};
    driver->diags->capture = &trial->messages;
}

/* Returns whether to read the file again, with the host's headers. */
static bool end_trial(Driver *driver, Trial *trial, const FrontEnd *front, bool is_in_doubt)
{
    Diags *diags = driver->diags;
    if (!front->has_host_headers && is_in_doubt && find_host_headers(driver)) {
        *diags = trial->before;
        return true;
    }
    diags->capture = trial->before.capture;
    if (diags->capture)
        buffer_puts(diags->capture, buffer_text(&trial->messages));
    else
        fputs(buffer_text(&trial->messages), stderr);
    return false;
}

static bool is_cxx20(const Driver *driver)
{
    return driver->survey ? driver->survey->standard_date > 201703 : driver->options.standard >= 20;
}

bool front_preprocess(Driver *driver, FrontEnd *front, const SourceFile *file, FrontHeaders headers)
{
    *front = (FrontEnd){.file = file};
    if (headers == HEADERS_OF_HOST || driver->options.host_compiler)
        find_host_headers(driver);
    Trial trial;
    begin_trial(driver, &trial);
    run_preprocessor(driver, front);
    if (end_trial(driver, &trial, front, front->text.is_in_doubt))
        run_preprocessor(driver, front);
    if (is_cxx20(driver))
        parse_refuse_modules(driver->diags, front->text.tokens.items);
    return !driver->diags->error_count;
}

static bool char_is_unsigned(const FrontEnd *front)
{
    const Name *name = names_find(&front->names, "__CHAR_UNSIGNED__", strlen("__CHAR_UNSIGNED__"));
    return name && name->macro;
}

static void run_parser(Driver *driver, FrontEnd *front, const KernelSource *kernels)
{
    ParseOptions options = {.char_is_unsigned = char_is_unsigned(front),
                            .is_cxx20 = is_cxx20(driver),
                            .has_float_n_types = driver->survey && driver->survey->gnu_version >= 13,
                            .is_relocatable = driver->options.is_relocatable,
                            .defaults_to_device = driver->options.defaults_to_device,
                            .kernel_source = kernels,
                            .request_count = driver->options.instances.count};
    front->requests = options.requests = ARENA_ARRAY(driver->arena, InstanceRequest, options.request_count);
    for (uint32_t i = 0; i < options.request_count; i++)
        options.requests[i].tokens = front->text.expressions[i];
    internal_error_context("front end", NULL);
    front->unit = parse_unit(&front->names, driver->diags, front->text.tokens, &options);
    driver_end_stage(driver, "parse and check");
}

static void list_set_aside(Driver *driver, const Unit *unit)
{
    Diags notes = *driver->diags;
    notes.hide_notes = false;
    for (uint32_t i = 0; i < unit->set_aside.count; i++) {
        const SetAside *aside = &unit->set_aside.items[i];
        const char *what = aside->name ? arena_printf(driver->arena, "'%s'", aside->name->text) : "this declaration";
        diag_note(&notes, aside->loc, "%s is set aside", what);
        diag_note(&notes, aside->reason_loc, "because of this: %s", aside->reason);
    }
}

bool front_check(Driver *driver, FrontEnd *front, const KernelSource *kernels)
{
    Trial trial;
    begin_trial(driver, &trial);
    run_parser(driver, front, kernels);
    /* Whatever the small headers lack may show as an error of any kind. */
    bool is_in_doubt = (front->unit->is_in_doubt || driver->diags->error_count) && !front->unit->is_past_limit;
    if (end_trial(driver, &trial, front, is_in_doubt) && front_preprocess(driver, front, front->file, HEADERS_OF_HOST))
        run_parser(driver, front, kernels);
    if (driver->options.list_set_aside && front->unit)
        list_set_aside(driver, front->unit);
    return !driver->diags->error_count;
}

bool front_lower(Driver *driver, const FrontEnd *front, IrModule *module)
{
    LowerOptions options = {.never_contracts = !driver->options.contract,
                            .divides_roughly = driver->options.fast_math && !driver->options.demands_precise_division,
                            .flushes_denormals = driver->options.flush_denormals,
                            .is_relocatable = driver->options.is_relocatable};
    internal_error_context("lower", NULL);
    *module = (IrModule){.arena = driver->arena, .has_line_info = driver->options.line_info};
    bool succeeded = lower_unit(front->unit, options, module);
    driver_end_stage(driver, "lowering");
    return succeeded && !driver->diags->error_count;
}
