#include "host/transcode.h"
#include "base/file.h"
#include "base/map.h"
#include "driver/front.h"
#include "host/depend.h"

#include <sys/stat.h>

typedef struct File File;

typedef struct {
    const char *start, *end; /* of the header's name, with its delimiters */
    const File *header;
} Include;

struct File {
    const char *path, *text, *copy;
    VEC(Include) includes;
};

typedef struct {
    Driver *driver;
    VEC(File *) files;
    Map by_identity;
    bool has_utf16;
} Survey;

/* NULL unless it is a regular file: a pipe could be read only once. */
static File *add_file(Survey *survey, const char *path)
{
    Arena *arena = survey->driver->arena;
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return NULL;
    void **slot = map_slot(arena, &survey->by_identity, file_identity(path));
    const char *text = *slot ? NULL : file_read_text(arena, path, NULL);
    if (text) {
        File *file = *slot = arena_copy(arena, &(File){.path = path, .text = text}, sizeof(File));
        VEC_PUSH(arena, &survey->files, file);
        survey->has_utf16 |= file_is_utf16(path);
    }
    return *slot;
}

/* `beside` is NULL for a name in angle brackets. */
static File *find_header(Survey *survey, const char *beside, const char *name)
{
    Arena *arena = survey->driver->arena;
    const TextVec *folders = &survey->driver->options.include_folders;
    File *found = beside ? add_file(survey, path_join(arena, beside, name)) : NULL;
    for (uint32_t i = 0; !found && i < folders->count; i++)
        if (strncmp(folders->items[i], "/usr/", 5) != 0 && !front_is_toolkit_folder(arena, folders->items[i]))
            found = add_file(survey, path_join(arena, folders->items[i], name));
    return found;
}

static void follow_includes(Survey *survey, File *file)
{
    Arena *arena = survey->driver->arena, scratch = {0};
    Sources sources = {.arena = &scratch};
    Buffer ignored = {.arena = &scratch};
    Diags silent = {.sources = &sources, .capture = &ignored};
    const SourceFile *source = sources_add(&sources, file->path, file->text, (uint32_t)strlen(file->text));
    const Token *token = pp_tokenize(&(Names){.arena = &scratch}, &silent, source).items;
    for (; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_HASH || !(token->flags & TOKEN_STARTS_LINE) || !name_is(token[1].name, "include"))
            continue;
        const char *start = file->text + (token[2].loc - source->start);
        if (*start != '"' && *start != '<')
            continue;
        size_t length = strcspn(start + 1, *start == '<' ? ">\n" : "\"\n");
        if (!start[length + 1] || start[length + 1] == '\n' ||
            (file->includes.count && start < VEC_LAST(&file->includes).end))
            continue;
        const File *header = find_header(survey, *start == '"' ? path_folder(arena, file->path) : NULL,
                                         arena_text(arena, start + 1, length));
        if (header)
            VEC_PUSH(arena, &file->includes, ((Include){start, start + length + 2, header}));
    }
    arena_free(&scratch);
}

static Survey survey_files(Driver *driver, const char *input)
{
    Survey survey = {.driver = driver};
    add_file(&survey, input);
    for (uint32_t i = 0; i < driver->options.forced_includes.count; i++)
        find_header(&survey, ".", driver->options.forced_includes.items[i]);
    for (uint32_t i = 0; i < survey.files.count; i++)
        follow_includes(&survey, survey.files.items[i]);
    return survey;
}

static bool write_copy(Driver *driver, const File *file)
{
    Buffer text = {.arena = driver->arena};
    buffer_puts(&text, "#line 1 \"");
    for (const char *c = file->path; *c; c++)
        buffer_printf(&text, strchr("\"\\\n", *c) ? "\\%03o" : "%c", *c);
    buffer_puts(&text, "\"\n");
    const char *rest = file->text;
    for (uint32_t i = 0; i < file->includes.count; i++) {
        const Include *include = &file->includes.items[i];
        buffer_printf(&text, "%.*s\"%s\"", (int)(include->start - rest), rest, path_name(include->header->copy));
        rest = include->end;
    }
    buffer_puts(&text, rest);
    return driver_write(driver, file->copy, &text);
}

bool transcode_for_host(Driver *driver, const char *input, HostSources *sources)
{
    const TextVec *forced = &driver->options.forced_includes;
    *sources = (HostSources){.source = input, .forced_includes = *forced};
    Survey survey = survey_files(driver, input);
    if (!survey.has_utf16)
        return true;
    for (uint32_t i = 0; i < survey.files.count; i++) {
        File *file = survey.files.items[i];
        file->copy = command_temporary(driver, file->path, ".utf8");
        if (!file->copy)
            return false;
        VEC_PUSH(driver->arena, &sources->copies, ((Transcoded){file->path, file->copy}));
    }
    for (uint32_t i = 0; i < survey.files.count; i++)
        if (!write_copy(driver, survey.files.items[i]))
            return false;

    const File *file = add_file(&survey, input);
    sources->source = file ? file->copy : input;
    sources->forced_includes = (TextVec){0};
    for (uint32_t i = 0; i < forced->count; i++) {
        file = find_header(&survey, ".", forced->items[i]);
        VEC_PUSH(driver->arena, &sources->forced_includes, file ? file->copy : forced->items[i]);
    }
    return true;
}

void transcode_restore_names(Driver *driver, const HostSources *sources, const char *path)
{
    const char *rule = path && sources->copies.count ? file_read(driver->arena, path, NULL) : NULL;
    if (!rule)
        return;
    for (uint32_t i = 0; i < sources->copies.count; i++)
        rule = depend_rename(driver->arena, rule, sources->copies.items[i].copy, sources->copies.items[i].original);
    driver_write(driver, path, &(Buffer){.data = (char *)rule, .size = strlen(rule)});
}

void transcode_explain(Driver *driver, const char *input, TextVec headers)
{
    Survey survey = survey_files(driver, input);
    for (uint32_t i = 0; i < headers.count; i++)
        if (file_is_utf16(headers.items[i]) && !map_get(&survey.by_identity, file_identity(headers.items[i])))
            diag_error(driver->diags, 0, "'%s' is UTF-16, which the host compiler cannot read; save it as UTF-8",
                       headers.items[i]);
}
