/* cccl.c - finding CCCL, and showing the host compiler nothing but it.
 *
 * CCCL often shares a folder with headers that must stay hidden: NVIDIA's cuda_fp16.h in a toolkit, or another zlib.h
 * in a conda environment. The host compiler is then given a view, a folder that holds only links to CCCL's. */
#include "host/cccl.h"
#include "base/file.h"
#include "base/map.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __aarch64__
#define TARGET_HEADERS "targets/sbsa-linux/include"
#else
#define TARGET_HEADERS "targets/x86_64-linux/include"
#endif

typedef struct {
    Arena *arena;
    Cccl cccl;
    const char *partial; /* a folder that is searched anyway, and has CUB or libcu++ but no Thrust */
} Search;

static bool holds(Search *search, const char *folder, const char *file)
{
    return file_exists(path_join(search->arena, folder, file));
}

static bool holds_thrust(Search *search, const char *folder)
{
    return holds(search, folder, "thrust/version.h");
}

static bool make_folders(Arena *arena, const char *path)
{
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    return errno == ENOENT && make_folders(arena, path_folder(arena, path)) &&
           (mkdir(path, 0777) == 0 || errno == EEXIST);
}

/* A view lasts and keeps its name, because make rules and debug information name the headers in it. */
static void add_view(Search *search, const char *folder)
{
    static const char *const parts[] = {"thrust", "cub", "cuda", "nv"};
    Arena *arena = search->arena;
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!cache || !*cache)
        cache = path_join(arena, home ? home : "/", ".cache");
    char *whole_path = realpath(folder, NULL);
    const char *view = arena_printf(arena, "%s/barracuda/cccl-%016llx", cache,
                                    (unsigned long long)hash_text(0, whole_path ? whole_path : ""));
    bool is_made = whole_path && make_folders(arena, view);
    for (size_t i = 0; is_made && i < COUNT_OF(parts); i++)
        is_made = !symlink(path_join(arena, whole_path, parts[i]), path_join(arena, view, parts[i])) || errno == EEXIST;
    if (is_made)
        VEC_PUSH(arena, &search->cccl.folders, view);
    else
        search->cccl.problem = arena_printf(arena,
                                            "cannot link '%s' into '%s': %s; XDG_CACHE_HOME can name another "
                                            "folder",
                                            folder, view, strerror(errno));
    free(whole_path);
}

static bool try_headers(Search *search, const char *folder)
{
    const char *own_folder = path_join(search->arena, folder, "cccl"); /* since CUDA 13 */
    folder = holds_thrust(search, own_folder) ? own_folder : folder;
    if (!holds_thrust(search, folder))
        return false;
    search->cccl.place = folder;
    if (!strcmp(path_name(folder), "cccl"))
        VEC_PUSH(search->arena, &search->cccl.folders, folder);
    else
        add_view(search, folder);
    return true;
}

static bool try_repository(Search *search, const char *root)
{
    static const char *const parts[] = {"thrust", "cub", "libcudacxx/include"};
    if (!holds(search, root, "thrust/thrust/version.h"))
        return false;
    search->cccl.place = path_join(search->arena, root, parts[0]);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        VEC_PUSH(search->arena, &search->cccl.folders, path_join(search->arena, root, parts[i]));
    return true;
}

/* An installation's prefix, a folder of headers, or a clone of the repository. */
static bool try_root(Search *search, const char *root)
{
    return root && *root &&
           (try_headers(search, path_join(search->arena, root, "include")) ||
            try_headers(search, path_join(search->arena, root, TARGET_HEADERS)) || try_headers(search, root) ||
            try_repository(search, root));
}

/* For a folder that the host compiler searches whatever we do. */
static bool try_searched(Search *search, const char *folder)
{
    if (!search->partial && (holds(search, folder, "cub/cub.cuh") || holds(search, folder, "cuda/std/type_traits")))
        search->partial = folder;
    if (holds_thrust(search, folder))
        search->cccl.place = folder;
    return search->cccl.place != NULL;
}

/* Another toolkit's headers are left off the search path, so its CCCL needs a view. */
static bool try_users_folders(Search *search, TextVec folders)
{
    for (uint32_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        if (holds(search, folder, "cuda_runtime_api.h") ? try_headers(search, folder) : try_searched(search, folder))
            return true;
    }
    return false;
}

static bool try_machine(Search *search, const char *own_headers)
{
    return try_headers(search, own_headers) || try_root(search, getenv("CONDA_PREFIX")) ||
           try_searched(search, "/usr/local/include") || try_searched(search, "/usr/include") ||
           try_root(search, getenv("CUDA_HOME")) || try_root(search, getenv("CUDA_PATH")) ||
           try_root(search, "/usr/local/cuda") || try_root(search, "/opt/cuda");
}

Cccl cccl_find(Arena *arena, TextVec include_folders, TextVec system_folders, const char *own_headers)
{
    Search search = {.arena = arena};
    const char *named = getenv("BARRACUDA_CCCL");
    if (try_users_folders(&search, include_folders) || try_users_folders(&search, system_folders))
        return search.cccl;
    if (!named || !*named)
        try_machine(&search, own_headers);
    else if (strcmp(named, "none") != 0 && !try_root(&search, named))
        search.cccl.problem = arena_printf(arena, "BARRACUDA_CCCL is '%s', which holds no thrust/version.h", named);
    if (!search.cccl.place)
        search.cccl.place = search.partial;
    if (!search.cccl.place)
        VEC_PUSH(arena, &search.cccl.folders, path_join(arena, own_headers, CCCL_SMALL_FOLDER));
    return search.cccl;
}

const char *cccl_version(Arena *arena, const Cccl *cccl)
{
    static const char definition[] = "#define THRUST_VERSION ";
    const char *text = file_read_text(arena, path_join(arena, cccl->place, "thrust/version.h"), NULL);
    const char *line = text ? strstr(text, definition) : NULL;
    long number = line ? strtol(line + strlen(definition), NULL, 10) : 0;
    return number ? arena_printf(arena, "%ld.%ld.%ld", number / 100000, number / 100 % 1000, number % 100) : NULL;
}
