/* io.h - reading sources and writing results. A failure is reported as an error, and gives NULL or false. */
#ifndef BARRACUDA_BASE_IO_H
#define BARRACUDA_BASE_IO_H
#include "base/diag.h"

/* "-" is standard input. */
const SourceFile *io_read_source(Diags *diags, const char *path);
/* All or nothing. "-" is standard output. */
bool io_write(Diags *diags, const char *path, const Buffer *contents);
/* Shows messages that were kept back, where the diagnostics go. */
void io_show_messages(Diags *diags, const char *text);
#endif
