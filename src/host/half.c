#include "host/half.h"
#include "host/prune.h"
#include "host/rules.h"

bool half_begin(HostHalf *half, const char *input, TextVec dependency_flags)
{
    half->preprocessing = (Translation){input, LANGUAGE_CUDA, PHASE_TO_TEXT, .dependency_flags = dependency_flags,
                                        .wraps_lambdas = half->wants_only_instances};
    return host_begin(half->host, &half->preprocessing);
}

void half_abandon(HostHalf *half)
{
    command_abandon(&half->preprocessing.command);
    command_abandon(&half->compilation);
}

static void launch_compiler(HostHalf *half, const char *extra_flag)
{
    Command *command = &half->compilation;
    *command = host_compile_command(half->host, LANGUAGE_CUDA);
    /* What only device code uses now looks unused, and its pragmas are strange to the host. */
    command_add(command, "-Wno-unused-parameter", "-Wno-unused-function", "-Wno-unused-variable",
                "-Wno-unknown-pragmas", "-fno-lto", half->wants_only_instances ? "-O0" : NULL, NULL);
    command_add(command, "-S", half->plain_path, "-o", half->assembly_path, extra_flag, NULL);
    host_keep_messages(half->host, command, half->preprocessing.input);
    command_launch(half->host, command);
}

static bool write_plain(HostHalf *half, bool prunes)
{
    Diags *diags = half->host->diags;
    uint32_t earlier_errors = diags->error_count;
    Editor editor = editor_open(diags, &half->text);
    half->rewritten = host_rewrite(&editor, NULL);
    if (prunes)
        prune_library(&editor);
    Buffer plain = editor_finish(&editor);
    return diags->error_count == earlier_errors && io_write(diags, half->plain_path, &plain);
}

bool half_rewrite(HostHalf *half)
{
    Host *host = half->host;
    const char *input = half->preprocessing.input, *preprocessed = host_finish(host, &half->preprocessing);
    const SourceFile *file = preprocessed ? io_read_source(host->diags, preprocessed) : NULL;
    if (!file)
        return false;
    half->text = host_text_read(host->arena, host->diags, file);
    if (!half->wants_only_instances)
        half->outline = outline_read(host->diags, &half->text);
    half->plain_path = command_temporary(host, input, ".host.ii");
    half->assembly_path = command_temporary(host, input, ".host.s");
    if (host->diags->error_count || !write_plain(half, true))
        return false;
    launch_compiler(half, NULL);
    return true;
}

static void await_compiler(HostHalf *half)
{
    half->status = command_wait(half->host, &half->compilation);
    half->messages = command_messages(&half->compilation);
}

/* nvcc accepts `Shape Shape;` in a class, and spells it out for g++, which calls that a change of meaning. The rewriter
 * does so too, but only where it is sure what the name means. */
static bool only_changes_meaning(Arena *arena, const char *messages)
{
    bool has_error = false;
    for (const char *error = messages; (error = strstr(error, "error: ")); error++) {
        if (!strstr(arena_text(arena, error, strcspn(error, "\n")), "changes meaning of"))
            return false;
        has_error = true;
    }
    return has_error;
}

static void check_rules(HostHalf *half)
{
    Host *host = half->host;
    Suspicions suspicions = rules_suspect(host->diags, &half->outline, half->assembly.evidence);
    if (!suspicions.needs_probe)
        return;
    Buffer probe = rules_write_probe(host->diags, &suspicions);
    const char *path = command_temporary(host, half->preprocessing.input, ".probe.ii");
    if (!io_write(host->diags, path, &probe))
        return;
    /* The user's flags may silence the warnings, or stop at the first. */
    Command full = host_compile_command(host, LANGUAGE_CUDA), command = {.arena = host->arena};
    for (uint32_t i = 0; i < full.words.count; i++) {
        const char *word = full.words.items[i];
        if (strcmp(word, "-w") != 0 && strncmp(word, "-W", 2) != 0 && strncmp(word, "-fdiagnostics", 13) != 0)
            command_add(&command, word, NULL);
    }
    command_add(&command, "-fsyntax-only", "-fpermissive", path, NULL);
    command.log = command_temporary(host, half->preprocessing.input, ".probe.log");
    command_status(host, &command);
    rules_judge(host->diags, &suspicions, command_messages(&command));
}

bool half_finish(HostHalf *half)
{
    Host *host = half->host;
    await_compiler(half);
    /* The messages should come from the library as the user knows it, with all its candidates and suggestions. */
    if (half->status > 0 && !only_changes_meaning(host->arena, half->messages) && write_plain(half, false)) {
        launch_compiler(half, NULL);
        await_compiler(half);
    }
    if (half->status > 0 && only_changes_meaning(host->arena, half->messages)) {
        launch_compiler(half, "-fpermissive");
        await_compiler(half);
        half->messages = half->status ? half->messages : "";
    }
    const SourceFile *file = half->status ? NULL : io_read_source(host->diags, half->assembly_path);
    if (!file)
        return false;
    half->assembly = assembly_read(host->arena, host->diags, file->text, half->rewritten);
    if (!half->wants_only_instances)
        check_rules(half);
    return !host->diags->error_count;
}

void half_report(HostHalf *half)
{
    io_show_messages(half->host->diags, half->messages ? half->messages : "");
    command_judge(half->host, &half->compilation, half->status);
}

bool half_blames_stub(const HostHalf *half)
{
    return half->status > 0 && strstr(half->messages, "__barracuda");
}
