/* include.c - finding and opening headers.
 *
 * The search path is the headers in memory, the -I folders, the library and the system folders. A quoted name is first
 * looked for beside the file that asks for it. When the host's headers are read, the library's stand-ins for them come
 * last of all. */
#include "base/file.h"
#include "base/work.h"
#include "front/pp/refused.h"
#include "front/pp/state.h"

#include <errno.h>

enum { DEEPEST_INCLUDE = 200, MOST_FILES = WORK_LIMIT(1 << 18) };

typedef struct {
    const char *path; /* NULL if there is no such header */
    uint64_t identity;
    const LibraryHeader *in_library;
    const char *text; /* of a header in memory */
    uint32_t next_folder;
    bool is_standard; /* a header of the host's C or C++ library */
} Found;

void pp_enter(Preprocessor *pp, const SourceFile *file, Header *header, uint16_t token_flags)
{
    OpenFile open = {.lexer = lexer_start(&pp->vocabulary, file),
                     .header = header ? header : ARENA_NEW(pp->arena, Header),
                     .token_flags = token_flags,
                     .outer_conditions = pp->conditions.count};
    VEC_PUSH(pp->arena, &pp->files, open);
}

static Found look_in(Preprocessor *pp, const char *folder, const char *name)
{
    const char *path = path_join(pp->arena, folder, name);
    uint64_t identity = !pp->options->may_read || pp->options->may_read(path) ? file_identity(path) : 0;
    return (Found){.path = identity ? path : NULL, .identity = identity};
}

static bool is_in_cccl(const char *name)
{
    return !strncmp(name, "thrust/", 7) || !strncmp(name, "cub/", 4) || !strncmp(name, "cuda/", 5) ||
           !strncmp(name, "nv/", 3);
}

static Found look_in_library(Preprocessor *pp, const char *name, bool takes_stand_in)
{
    const PpOptions *options = pp->options;
    if (options->has_real_cccl && is_in_cccl(name) && options->has_real_cccl(options->context)) {
        if (!options->host_macros)
            pp->is_in_doubt = pp->gave_up = true;
        return (Found){0};
    }
    const LibraryHeader *header = options->library ? library_find_header(options->library, name) : NULL;
    return header && (takes_stand_in || !header->is_stand_in) ? (Found){.path = name, .in_library = header}
                                                              : (Found){0};
}

static Found search_from(Preprocessor *pp, uint32_t folder, const char *name)
{
    const PpOptions *options = pp->options;
    uint32_t library_place = options->include_folders.count;
    Found found = {0};
    for (; !found.path && folder <= library_place + options->system_folders.count; folder++) {
        if (folder < library_place)
            found = look_in(pp, options->include_folders.items[folder], name);
        else if (folder > library_place)
            found = look_in(pp, options->system_folders.items[folder - library_place - 1], name);
        else
            found = look_in_library(pp, name, !options->host_macros);
    }
    if (!found.path)
        found = look_in_library(pp, name, true);
    else if (options->host_macros && folder > library_place + 1)
        found.is_standard = strstr(found.path, "/c++/") || look_in_library(pp, name, true).path;
    found.next_folder = folder;
    return found;
}

/* A file's identity is odd, so these take even ones. */
static Found look_in_memory(const Preprocessor *pp, const char *path)
{
    const MemoryHeaderVec *headers = &pp->options->memory_headers;
    for (uint32_t i = 0; i < headers->count; i++)
        if (!strcmp(headers->items[i].name, path))
            return (Found){headers->items[i].name, 2 * ((uint64_t)i + 1), .text = headers->items[i].text};
    return (Found){0};
}

static Found search_memory(Preprocessor *pp, const OpenFile *asker, const char *name, bool is_quoted)
{
    Found found = look_in_memory(pp, name);
    if (found.path || !is_quoted || !pp->options->memory_headers.count)
        return found;
    return look_in_memory(pp, path_join(pp->arena, path_folder(pp->arena, asker->lexer.file->path), name));
}

static Found search_beside(Preprocessor *pp, const OpenFile *asker, const char *name)
{
    if (pp->options->ignores_source_folder && asker->lexer.file == pp->main_file && name[0] != '/')
        return (Found){0};
    Found found = look_in(pp, path_folder(pp->arena, asker->lexer.file->path), name);
    for (uint32_t i = 0; !found.path && i < pp->options->quote_folders.count; i++)
        found = look_in(pp, pp->options->quote_folders.items[i], name);
    return found;
}

static Found search(Preprocessor *pp, const char *delimited, bool is_next)
{
    const Name *name = names_intern(pp->names, delimited + 1, strlen(delimited) - 2);
    const OpenFile *asker = &VEC_LAST(&pp->files);
    /* The library keeps to its own headers, whatever the program's folders hold. */
    if (asker->lexer.file->is_library)
        return search_from(pp, pp->options->include_folders.count, name->text);
    if (is_next)
        return search_from(pp, asker->next_folder, name->text);
    Found in_memory = search_memory(pp, asker, name->text, delimited[0] == '"');
    if (in_memory.path)
        return in_memory;
    if (delimited[0] == '"' || name->text[0] == '/') {
        Found beside = search_beside(pp, asker, name->text);
        if (beside.path)
            return beside;
    }
    void **remembered = map_slot(pp->arena, &pp->found, name->id);
    if (!*remembered) {
        Found found = search_from(pp, 0, name->text);
        *remembered = arena_copy(pp->arena, &found, sizeof found);
    }
    return *(Found *)*remembered;
}

bool pp_has_include(Preprocessor *pp, const char *name, bool is_next)
{
    Found found = search(pp, name, is_next);
    bool is_stand_in = found.in_library && found.in_library->is_stand_in;
    pp->is_in_doubt |= !found.path || is_stand_in;
    return found.path && !(is_stand_in && pp->options->host_macros);
}

static Header *load_from_library(Preprocessor *pp, const LibraryHeader *entry)
{
    Header *header = &pp->library[entry - pp->options->library->headers];
    if (!header->text) {
        header->text = pp->options->library->text + entry->directives;
        header->size = (uint32_t)strlen(header->text);
        VEC_PUSH(pp->arena, &pp->unplaced, header);
    }
    return header;
}

static Header *load(Preprocessor *pp, Found found)
{
    if (found.in_library)
        return load_from_library(pp, found.in_library);
    void **slot = map_slot(pp->arena, &pp->headers, found.identity);
    if (!*slot) {
        size_t size = found.text ? strlen(found.text) : 0;
        const char *text = found.text ? found.text : file_read_text(pp->arena, found.path, &size);
        if (!text)
            return NULL;
        *slot = arena_copy(pp->arena, &(Header){.text = text, .size = (uint32_t)size}, sizeof(Header));
        if (!found.is_standard)
            VEC_PUSH(pp->arena, &pp->dependencies, found.path);
    }
    return *slot;
}

void pp_include(Preprocessor *pp, SourceLoc loc, const char *name, bool is_next)
{
    Found found = search(pp, name, is_next);
    found.is_standard |= !found.in_library && VEC_LAST(&pp->files).token_flags & TOKEN_IN_STANDARD;
    Header *header = found.path ? load(pp, found) : NULL;
    if (pp->options->lists_inclusions && header && !found.in_library)
        VEC_PUSH(pp->arena, &pp->inclusions, ((Inclusion){loc, found.path}));
    if (pp->options->lists_inclusions && !header)
        return;
    if (header && (header->is_once || (header->guard && header->guard->macro)))
        return;
    if (!found.path) {
        pp->is_in_doubt = true;
        diag_error(pp->diags, loc, "cannot find header %s; name its folder with -I", name);
        refused_explain(pp->diags, loc, arena_text(pp->arena, name + 1, strlen(name) - 2));
    } else if (!header) {
        diag_error(pp->diags, loc, "cannot read '%s': %s", found.path, strerror(errno));
    } else if (pp->files.count > DEEPEST_INCLUDE) {
        diag_error(pp->diags, loc, "#include is nested too deeply (the limit is %d)", DEEPEST_INCLUDE);
    } else if (pp->diags->sources->files.count > MOST_FILES) {
        diag_error(pp->diags, loc, "too many files are included (the limit is %d)", MOST_FILES);
    } else {
        SourceFile *file = sources_add(pp->diags->sources, found.path, header->text, header->size);
        file->is_library = found.in_library != NULL;
        pp_enter(pp, file, header, found.is_standard ? TOKEN_IN_STANDARD : 0);
        VEC_LAST(&pp->files).next_folder = found.next_folder;
        return;
    }
    pp->gave_up = true;
}

const char *pp_header_name(Preprocessor *pp, SourceLoc loc, TokenVec tokens)
{
    if (tokens.count && tokens.items[0].kind != TOKEN_LESS)
        tokens = pp_expand_all(pp, tokens);
    Buffer name = {.arena = &pp->scratch};
    for (uint32_t i = 0; i < tokens.count; i++) {
        if (i && tokens.items[i].flags & TOKEN_AFTER_SPACE)
            buffer_putc(&name, ' ');
        buffer_puts(&name, tokens.items[i].name->text);
    }
    const char *text = buffer_text(&name);
    if (name.size > 2 && (text[0] == '"' || text[0] == '<') && text[name.size - 1] == (text[0] == '<' ? '>' : '"'))
        return text;
    if (!tokens.count || !pp_reject_lookalike(pp, tokens.items))
        diag_error(pp->diags, loc, "expected a header name, as \"file\" or <file>");
    return NULL;
}
