#include "host/transcode.h"
#include "base/file.h"
#include "base/map.h"
#include "host/depend.h"

#include <stdlib.h>

typedef struct File File;

typedef struct {
    uint32_t offset; /* of the word `include` */
    const File *header;
} Redirection;

struct File {
    const char *path, *text, *copy;
    VEC(Redirection) redirections;
};

typedef struct {
    Host *host;
    VEC(File *) files;
    Map by_identity;
    bool has_utf16;
} FileSet;

static File *file_at(FileSet *set, const char *path)
{
    Arena *arena = set->host->arena;
    void **slot = map_slot(arena, &set->by_identity, file_identity(path));
    const char *text = *slot ? NULL : file_read_text(arena, path, NULL);
    if (text) {
        File *file = *slot = arena_copy(arena, &(File){.path = path, .text = text}, sizeof(File));
        VEC_PUSH(arena, &set->files, file);
        set->has_utf16 |= file_is_utf16(path);
    }
    return *slot;
}

static InclusionVec list_inclusions(Host *host, Language language, Diags *silent, const File *input)
{
    Buffer definitions = {.arena = host->arena};
    buffer_puts(&definitions, "#undef __CUDA_ARCH__\n");
    buffer_puts(&definitions, language == LANGUAGE_C ? "#undef __cplusplus\n" : "");
    buffer_puts(&definitions, language == LANGUAGE_CUDA ? "" : "#undef __CUDACC__\n");
    for (uint32_t i = 0; i < host->macros.count; i++)
        pp_spell_flag(&definitions, host->macros.items[i]);
    PpOptions options = {.library = &device_library,
                         .definitions = buffer_text(&definitions),
                         .forced_includes = host->forced_includes,
                         .lists_inclusions = true};
    for (uint32_t i = 0; i < host->include_folders.count; i++)
        if (strncmp(host->include_folders.items[i], "/usr/", strlen("/usr/")) != 0)
            VEC_PUSH(host->arena, &options.include_folders, host->include_folders.items[i]);
    const SourceFile *file = sources_add(silent->sources, input->path, input->text, (uint32_t)strlen(input->text));
    return preprocess(&(Names){.arena = host->arena}, silent, &options, file).inclusions;
}

static int compare_redirections(const void *left, const void *right)
{
    const Redirection *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool write_copy(Host *host, File *file)
{
    Buffer text = {.arena = host->arena};
    buffer_puts(&text, "#line 1 \"");
    for (const char *c = file->path; *c; c++)
        buffer_printf(&text, strchr("\"\\\n", *c) ? "\\%03o" : "%c", *c);
    buffer_puts(&text, "\"\n");
    if (file->redirections.count)
        qsort(file->redirections.items, file->redirections.count, sizeof(Redirection), compare_redirections);
    const char *rest = file->text;
    for (uint32_t i = 0; i < file->redirections.count; i++) {
        const Redirection *redirection = &file->redirections.items[i];
        const char *word = file->text + redirection->offset;
        if (word < rest) {
            if (redirection->header == redirection[-1].header)
                continue;
            diag_error(host->diags, 0, "one #include in '%s' names several files; save the program's files as UTF-8",
                       file->path);
            return false;
        }
        buffer_printf(&text, "%.*sinclude \"%s\" ", (int)(word - rest), rest, path_name(redirection->header->copy));
        /* A comment that starts on this line may go on beyond it. */
        const char *line = arena_text(host->arena, word, strcspn(word, "\n")), *comment = strstr(line, "/*");
        rest = word + (comment ? (size_t)(comment - line) : strlen(line));
    }
    buffer_puts(&text, rest);
    return io_write(host->diags, file->copy, &text);
}

bool transcode_for_host(Host *host, Language language, HostSources *sources)
{
    FileSet set = {.host = host};
    const File *input = file_exists(sources->source) ? file_at(&set, sources->source) : NULL;
    if (!input)
        return true;
    Sources read = {.arena = host->arena};
    Diags silent = {.sources = &read, .held = ARENA_NEW(host->arena, HeldDiags)};
    InclusionVec inclusions = list_inclusions(host, language, &silent, input);
    VEC(File *) forced = {0};
    for (uint32_t i = 0; i < inclusions.count; i++) {
        const SourceFile *asker = sources_file(&read, inclusions.items[i].loc);
        File *header = file_at(&set, inclusions.items[i].path);
        File *includer = file_exists(asker->path) ? file_at(&set, asker->path) : NULL;
        if (header && includer)
            VEC_PUSH(host->arena, &includer->redirections,
                     ((Redirection){inclusions.items[i].loc - asker->start, header}));
        else if (header)
            VEC_PUSH(host->arena, &forced, header);
    }
    if (!set.has_utf16)
        return true;
    for (uint32_t i = 0; i < set.files.count; i++) {
        File *file = set.files.items[i];
        file->copy = command_temporary(host, file->path, ".utf8");
        if (!file->copy)
            return false;
        VEC_PUSH(host->arena, &sources->copies, ((Transcoded){file->path, file->copy}));
    }
    for (uint32_t i = 0; i < set.files.count; i++)
        if (!write_copy(host, set.files.items[i]))
            return false;

    sources->source = input->copy;
    sources->forced_includes = (TextVec){0};
    for (uint32_t i = 0, next = 0; i < host->forced_includes.count; i++) {
        const char *name = host->forced_includes.items[i];
        bool was_read = next < forced.count && !strcmp(path_name(forced.items[next]->path), path_name(name));
        VEC_PUSH(host->arena, &sources->forced_includes, was_read ? forced.items[next++]->copy : name);
    }
    return true;
}

void transcode_restore_names(Host *host, const HostSources *sources, const char *path)
{
    const char *rule = path && sources->copies.count ? file_read(host->arena, path, NULL) : NULL;
    if (!rule)
        return;
    for (uint32_t i = 0; i < sources->copies.count; i++)
        rule = depend_rename(host->arena, rule, sources->copies.items[i].copy, sources->copies.items[i].original);
    io_write(host->diags, path, &(Buffer){.data = (char *)rule, .size = strlen(rule)});
}
