/* Wraps the functions of file.h, and turns their failures into diagnostics. */
#include "base/io.h"
#include "base/file.h"

#include <errno.h>
#include <stdio.h>

const SourceFile *io_read_source(Diags *diags, const char *path)
{
    size_t size;
    const char *text = file_read_text(diags->sources->arena, strcmp(path, "-") ? path : "/dev/stdin", &size);
    if (!text)
        diag_error(diags, 0, "cannot read '%s': %s", path, strerror(errno));
    else if (memchr(text, 0, size))
        diag_error(diags, 0, "'%s' holds a zero byte; source must be UTF-8 or ASCII text", path);
    else
        return sources_add(diags->sources, path, text, (uint32_t)size);
    return NULL;
}

bool io_write(Diags *diags, const char *path, const Buffer *contents)
{
    if (file_write(diags->sources->arena, path, contents->data, contents->size))
        return true;
    diag_error(diags, 0, "cannot write '%s': %s", path, strerror(errno));
    return false;
}

void io_show_messages(Diags *diags, const char *text)
{
    if (diags->capture)
        buffer_puts(diags->capture, text);
    else
        fputs(text, stderr);
}
