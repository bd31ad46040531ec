/* include.c - finding and opening headers.
 *
 * The search path is the -I folders, the library and the system folders. A quoted name is first looked for beside the
 * file that asks for it. */
#include "base/file.h"
#include "base/work.h"
#include "front/pp/state.h"

#include <errno.h>

enum { DEEPEST_INCLUDE = 200, MOST_FILES = WORK_LIMIT(1 << 18) };

typedef struct {
    const char *path; /* NULL if there is no such header */
    uint64_t identity;
    const LibraryHeader *in_library;
    uint32_t next_folder;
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
        else if (options->library && (found.in_library = library_find_header(options->library, name)))
            found.path = name;
    }
    found.next_folder = folder;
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
    if (delimited[0] == '"' || name->text[0] == '/') {
        Found beside = look_in(pp, path_folder(pp->arena, asker->lexer.file->path), name->text);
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
    return search(pp, name, is_next).path != NULL;
}

static Header *load_from_library(Preprocessor *pp, const LibraryHeader *entry)
{
    Header *header = &pp->library[entry - pp->options->library->headers];
    if (!header->text) {
        header->text = pp->options->library->text + entry->directives;
        header->size = (uint32_t)strlen(header->text);
    }
    return header;
}

static Header *load(Preprocessor *pp, Found found)
{
    if (found.in_library)
        return load_from_library(pp, found.in_library);
    void **slot = map_slot(pp->arena, &pp->headers, found.identity);
    if (!*slot) {
        size_t size;
        const char *text = file_read_text(pp->arena, found.path, &size);
        if (!text)
            return NULL;
        *slot = arena_copy(pp->arena, &(Header){.text = text, .size = (uint32_t)size}, sizeof(Header));
        VEC_PUSH(pp->arena, &pp->dependencies, found.path);
    }
    return *slot;
}

void pp_include(Preprocessor *pp, SourceLoc loc, const char *name, bool is_next)
{
    Found found = search(pp, name, is_next);
    Header *header = found.path ? load(pp, found) : NULL;
    if (header && (header->is_once || (header->guard && header->guard->macro)))
        return;
    if (!found.path) {
        diag_error(pp->diags, loc, "cannot find header %s; name its folder with -I", name);
    } else if (!header) {
        diag_error(pp->diags, loc, "cannot read '%s': %s", found.path, strerror(errno));
    } else if (pp->files.count > DEEPEST_INCLUDE) {
        diag_error(pp->diags, loc, "#include is nested too deeply (the limit is %d)", DEEPEST_INCLUDE);
    } else if (pp->diags->sources->files.count > MOST_FILES) {
        diag_error(pp->diags, loc, "too many files are included (the limit is %d)", MOST_FILES);
    } else {
        SourceFile *file = sources_add(pp->diags->sources, found.path, header->text, header->size);
        file->is_library = found.in_library != NULL;
        pp_enter(pp, file, header, 0);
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
