#include "host/compiler.h"
#include "base/file.h"
#include "front/pp/refused.h"
#include "host/depend.h"
#include "host/transcode.h"

Command host_compile_command(Host *host, Language language)
{
    Command command = command_start(host, host->compiler);
    if (host->standard && language != LANGUAGE_C)
        command_add(&command, arena_printf(host->arena, "-std=c++%u", host->standard), NULL);
    else if (language == LANGUAGE_CUDA)
        command_add(&command, "-std=gnu++17", NULL);
    command_add(&command, host->optimisation, NULL);
    if (host->diags->warnings == WARNINGS_HIDDEN)
        command_add(&command, "-w", NULL);
    if (host->makes_shared_library)
        command_add(&command, "-fPIC", NULL);
    command_add_all(&command, host->flags);
    return command;
}

static void add_each(Command *command, const char *flag, TextVec operands)
{
    for (uint32_t i = 0; i < operands.count; i++)
        command_add(command, flag, operands.items[i], NULL);
}

Command host_preprocessor_command(Host *host, Language language)
{
    Command command = host_compile_command(host, language);
    command_add_all(&command, host->macros);
    add_each(&command, "-I", host->include_folders);
    add_each(&command, "-isystem", host->cccl.folders);
    command_add(&command, "-isystem", host->headers, NULL);
    add_each(&command, "-isystem", host->system_folders);
    return command;
}

void host_keep_messages(Host *host, Command *command, const char *input)
{
    command->log = command_temporary(host, input, ".log");
    if (host->diags->use_colour)
        command_add(command, "-fdiagnostics-color=always", NULL);
}

/* If a system header defined the qualifiers, the preprocessor would break a line at each, and shift its columns. */
static void add_cuda_preamble(Command *command)
{
    for (int kind = TOKEN_KW_GLOBAL; kind < TOKEN_KIND_COUNT; kind++)
        if (kind != TOKEN_KW_ALIGN && kind != TOKEN_KW_NOINLINE)
            command_add(command, arena_printf(command->arena, "-D%s=%s", token_kind_text(kind), token_kind_text(kind)),
                        NULL);
    command_add(command, "-D__CUDACC__", "-include", "barracuda/host/prelude.h", NULL);
}

static Command source_command(Host *host, Language language, const HostSources *sources)
{
    Command command = host_preprocessor_command(host, language);
    if (language == LANGUAGE_CUDA)
        add_cuda_preamble(&command);
    add_each(&command, "-include", sources->forced_includes);
    /* For any #include that our preprocessor skipped and the host compiler does not. */
    if (sources->copies.count)
        command_add(&command, "-iquote", path_folder(host->arena, sources->copies.items[0].original), NULL);
    command_add(&command, "-x", language == LANGUAGE_C ? "c" : "c++", sources->source, NULL);
    return command;
}

/* -MG lets the host compiler go on past the headers that it cannot find, and list them. */
static void explain_missing_headers(Host *host, const HostSources *sources)
{
    const char *path = command_temporary(host, sources->source, ".missing.d");
    Command command = source_command(host, LANGUAGE_CUDA, sources);
    command_add(&command, "-M", "-MG", "-o", path, NULL);
    command.log = command_temporary(host, sources->source, ".log");
    const char *rule = command_status(host, &command) >= 0 ? file_read_text(host->arena, path, NULL) : NULL;
    command_messages(&command);
    while (rule && (rule = strchr(rule, ' '))) {
        rule++;
        if (refused_explain(host->diags, 0, arena_text(host->arena, rule, strcspn(rule, " \n"))))
            return;
    }
}

static void launch(Host *host, Translation *translation, const HostSources *sources)
{
    Command *command = &translation->command;
    *command = source_command(host, translation->language, sources);
    /* The preprocessor's warnings are needed even if they are not shown. */
    for (uint32_t i = 0; translation->phase != PHASE_TO_OBJECT && i < command->words.count; i++) {
        if (!strcmp(command->words.items[i], "-w")) {
            VEC_REMOVE(&command->words, i--);
            translation->is_quiet = true;
        }
    }
    command_add(command, translation->is_quiet ? "-Wno-error" : NULL, NULL);
    command_add(command, translation->wraps_lambdas ? "-D__BARRACUDA_WRAPS_LAMBDAS__" : NULL, NULL);
    command_add_all(command, translation->dependency_flags);
    command_add(command, translation->phase == PHASE_TO_OBJECT ? "-c" : "-E", "-o", translation->output, NULL);
    host_keep_messages(host, command, translation->input);
    command_launch(host, command);
}

static HostSources original_sources(const Host *host, const Translation *translation)
{
    return (HostSources){.source = translation->input, .forced_includes = host->forced_includes};
}

bool host_begin(Host *host, Translation *translation)
{
    const char *suffix = translation->language == LANGUAGE_CUDA ? ".cuda.ii" : ".out";
    translation->output =
        command_temporary(host, translation->input, translation->phase == PHASE_TO_OBJECT ? ".tmp.o" : suffix);
    HostSources sources = original_sources(host, translation);
    if (translation->output)
        launch(host, translation, &sources);
    return translation->output != NULL;
}

/* A compiler that meets UTF-16 fails, or warns of its zero bytes. */
static bool may_have_met_utf16(int status, const char *messages)
{
    return status > 0 || strstr(messages, "null character") || strstr(messages, "<U+0000>");
}

const char *host_finish(Host *host, Translation *translation)
{
    Command *command = &translation->command;
    int status = command_wait(host, command);
    const char *messages = command_messages(command);
    HostSources sources = original_sources(host, translation);
    if (may_have_met_utf16(status, messages) && !transcode_for_host(host, translation->language, &sources))
        return NULL;
    if (sources.copies.count) {
        launch(host, translation, &sources);
        status = command_wait(host, command);
        messages = command_messages(command);
    }
    io_show_messages(host->diags, translation->is_quiet && !status ? "" : messages);
    if (status == 1 && translation->language == LANGUAGE_CUDA)
        explain_missing_headers(host, &sources);
    if (!command_judge(host, command, status))
        return NULL;
    const char *rule = depend_path(translation->dependency_flags);
    transcode_restore_names(host, &sources, !rule && translation->phase == PHASE_TO_RULE ? translation->output : rule);
    return translation->output;
}

const char *host_translate(Host *host, Translation translation)
{
    return host_begin(host, &translation) ? host_finish(host, &translation) : NULL;
}

const char *host_assemble(Host *host, const char *input, const Buffer *assembly)
{
    const char *text = command_temporary(host, input, ".s"), *object = command_temporary(host, input, ".tmp.o");
    Command command = command_start(host, host->compiler);
    /* The assembler must know the instruction set that the compiler wrote for. */
    for (uint32_t i = 0; i < host->flags.count; i++) {
        const char *flag = host->flags.items[i];
        if (!strncmp(flag, "-march=", 7) || !strncmp(flag, "-mcpu=", 6) || !strncmp(flag, "-Wa,", 4))
            command_add(&command, flag, NULL);
    }
    command_add(&command, "-c", text, "-o", object, NULL);
    return text && io_write(host->diags, text, assembly) && command_run(host, &command) ? object : NULL;
}
