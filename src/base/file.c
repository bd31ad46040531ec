/* Reading files, replacing them all at once, and taking paths apart. */
#include "base/file.h"
#include "base/map.h"
#include "base/signals.h"
#include "base/unicode.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_STEP_BYTES = 1 << 16, LARGEST_FILE_BYTES = 1 << 30 };

static bool read_all(int descriptor, Buffer *contents)
{
    struct stat status;
    if (fstat(descriptor, &status))
        return false;
    bool size_is_known = S_ISREG(status.st_mode) && status.st_size;
    size_t step = size_is_known ? (size_t)status.st_size : PIPE_STEP_BYTES;
    while (contents->size + step < LARGEST_FILE_BYTES) {
        size_t size = contents->size;
        ssize_t count = read(descriptor, buffer_extend(contents, step + 1), step);
        contents->size = size + (count > 0 ? (size_t)count : 0);
        if (count < 0 && errno != EINTR)
            return false;
        if (!count || (size_is_known && contents->size == step))
            return true;
    }
    errno = EFBIG;
    return false;
}

char *file_read(Arena *arena, const char *path, size_t *size)
{
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return NULL;
    Buffer contents = {.arena = arena};
    bool succeeded = read_all(descriptor, &contents);
    int reason = errno;
    close(descriptor);
    errno = reason;
    if (size)
        *size = contents.size;
    return succeeded ? contents.data : NULL;
}

char *file_make_plain(char *text, size_t length, size_t *size)
{
    char *end = text + length;
    if (!strncmp(text, "\xef\xbb\xbf", 3))
        text += 3;
    char *to = memchr(text, '\r', (size_t)(end - text));
    if (to) {
        for (const char *from = to; from < end; from++)
            if (*from != '\r')
                *to++ = *from;
            else if (from[1] != '\n')
                *to++ = '\n';
        *(end = to) = '\0';
    }
    if (size)
        *size = (size_t)(end - text);
    return text;
}

char *file_read_text(Arena *arena, const char *path, size_t *size)
{
    size_t length;
    char *text = file_read(arena, path, &length);
    if (!text)
        return NULL;
    if (utf16_is_likely(text, length)) {
        Buffer decoded = {.arena = arena};
        utf16_decode(&decoded, text, length);
        text = arena_text(arena, decoded.data, length = decoded.size);
    }
    return file_make_plain(text, length, size);
}

bool file_is_utf16(const char *path)
{
    char start[4];
    struct stat status;
    int descriptor = !stat(path, &status) && S_ISREG(status.st_mode) ? open(path, O_RDONLY) : -1;
    if (descriptor < 0)
        return false;
    ssize_t count = read(descriptor, start, sizeof start);
    close(descriptor);
    return count > 0 && utf16_is_likely(start, (size_t)count);
}

static bool write_all(int descriptor, const char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, data + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool write_to(const char *path, const void *data, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (descriptor < 0)
        return false;
    bool written = write_all(descriptor, data, size);
    return !close(descriptor) && written;
}

/* Renaming onto a symbolic link would replace the link rather than its target. */
static const char *follow_link(Arena *arena, const char *path)
{
    struct stat status;
    char *target = !lstat(path, &status) && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    if (target)
        path = arena_text(arena, target, strlen(target));
    free(target);
    return path;
}

bool file_write(Arena *arena, const char *path, const void *data, size_t size)
{
    if (!strcmp(path, "-"))
        return !fflush(stdout) && write_all(STDOUT_FILENO, data, size);
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode))
        return write_to(path, data, size);

    path = follow_link(arena, path);
    const char *temporary = arena_printf(arena, "%s/.barracuda-%ld.tmp", path_folder(arena, path), (long)getpid());
    sigset_t before = signals_hold();
    bool written = write_to(temporary, data, size) && !rename(temporary, path);
    int reason = errno;
    if (!written)
        unlink(temporary);
    signals_release(&before);
    errno = reason;
    return written;
}

uint64_t file_identity(const char *path)
{
    struct stat status;
    if (stat(path, &status) || S_ISDIR(status.st_mode))
        return 0;
    return hash_mix(hash_mix(1, status.st_dev), status.st_ino) | 1;
}

bool file_exists(const char *path)
{
    return file_identity(path) != 0;
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? arena_text(arena, path, MAX((size_t)(slash - path), 1)) : ".";
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *path_stem(Arena *arena, const char *path)
{
    const char *name = path_name(path);
    return arena_text(arena, name, (size_t)(path_extension(name) - name));
}

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    if (path[0] == '/' || !folder[0] || !strcmp(folder, "."))
        return path;
    return arena_printf(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}
