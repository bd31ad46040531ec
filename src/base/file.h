/* file.h - whole files and paths. A function that fails leaves the reason in errno. */
#ifndef BARRACUDA_BASE_FILE_H
#define BARRACUDA_BASE_FILE_H
#include "base/arena.h"

/* The contents, terminated, or NULL. `size` may be NULL. */
char *file_read(Arena *arena, const char *path, size_t *size);
/* The same with UTF-16 turned into UTF-8, without a byte-order mark, and with every line ending as "\n". */
char *file_read_text(Arena *arena, const char *path, size_t *size);
/* Does the last two in place, to a terminated text from elsewhere, and returns its new start. */
char *file_make_plain(char *text, size_t length, size_t *size);
bool file_is_utf16(const char *path);
/* All or nothing: after a failure, an older file of that name is as it was. "-" is standard output. */
bool file_write(Arena *arena, const char *path, const void *data, size_t size);

/* Whether there is something other than a folder at `path`. */
bool file_exists(const char *path);
/* Equal for two paths to one file; 0 where file_exists is false. */
uint64_t file_identity(const char *path);

/* Of "a/b.cu", these give "a", "b.cu", ".cu" and "b". A missing folder is "." and a missing extension "". */
const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_extension(const char *path);
const char *path_stem(Arena *arena, const char *path);
const char *path_join(Arena *arena, const char *folder, const char *path);
#endif
