/* Every #include between folders of src/ is one that edges.txt allows, and those allow no cycle. */
#include "base/file.h"
#include "base/vec.h"
#include "tests/support/check.h"

#include <dirent.h>

#define EDGES "tests/product/layout/edges.txt"

typedef struct {
    const char *name;
    VEC(const char *) allowed;
} Folder;

static Arena arena;
static VEC(Folder) folders;
static unsigned crossings;

/* The deepest row that holds the path, which is relative to src/. NULL if none does. */
static const Folder *folder_of(const char *path)
{
    const Folder *best = NULL;
    for (const Folder *folder = folders.items; folder < folders.items + folders.count; folder++) {
        size_t length = strlen(folder->name);
        if (!strncmp(path, folder->name, length) && path[length] == '/' && (!best || length > strlen(best->name)))
            best = folder;
    }
    return best;
}

static bool may_include(const Folder *from, const Folder *to)
{
    for (uint32_t i = 0; i < from->allowed.count; i++)
        if (!strcmp(from->allowed.items[i], to->name))
            return true;
    return from == to || !strcmp(to->name, "base");
}

static bool has_row(const char *name)
{
    const Folder *folder = folder_of(arena_printf(&arena, "%s/", name));
    return folder && !strcmp(folder->name, name);
}

static void each_row_names_only_earlier_ones(void)
{
    char *text = file_read(&arena, EDGES, NULL), *lines, *words;
    if (!CHECK(text))
        return;
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        if (*line == '#')
            continue;
        Folder folder = {.name = strtok_r(line, ": ", &words)};
        for (const char *name; (name = strtok_r(NULL, ": ", &words));) {
            CHECK_MSG(has_row(name), "%s names %s, which has no row above it", folder.name, name);
            VEC_PUSH(&arena, &folder.allowed, name);
        }
        VEC_PUSH(&arena, &folders, folder);
    }
}

static void check_file(const char *path, const char *text)
{
    static const char directive[] = "#include \"";
    const Folder *from = folder_of(path + strlen("src/"));
    if (!strstr(text, directive) || !CHECK_MSG(from, "%s is in no folder of " EDGES, path))
        return;
    while ((text = strstr(text, directive))) {
        text += strlen(directive);
        const char *header = arena_text(&arena, text, strcspn(text, "\""));
        CHECK_MSG(!strstr(header, "../") && strncmp(header, "src/", 4) != 0, "%s must name %s from src/", path, header);
        /* Anything else is a public header, a table of isa/, or a file beside this one. */
        const Folder *to = folder_of(header);
        crossings += to && to != from;
        CHECK_MSG(!to || may_include(from, to), "%s includes %s, which " EDGES " does not allow", path, header);
    }
}

static void check_tree(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder) {
        const char *text = file_read(&arena, path, NULL);
        if (CHECK_MSG(text, "cannot read %s", path))
            check_file(path, text);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            check_tree(path_join(&arena, path, entry->d_name));
    closedir(folder);
}

static void the_source_keeps_to_the_rows(void)
{
    check_tree("src");
    CHECK(crossings > 100);
}

static void an_edge_against_the_stages_is_refused(void)
{
    const Folder *ir = folder_of("middle/ir/ir.c"), *simplify = folder_of("middle/opt/simplify/float.c");
    CHECK(ir && simplify && may_include(simplify, ir) && !may_include(ir, simplify));
}

int main(void)
{
    RUN(each_row_names_only_earlier_ones);
    RUN(the_source_keeps_to_the_rows);
    RUN(an_edge_against_the_stages_is_refused);
    arena_free(&arena);
    return check_status();
}
