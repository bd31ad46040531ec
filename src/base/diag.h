/* diag.h - errors, warnings and notes, as `file:line:column: error: text` with the line and a caret. */
#ifndef BARRACUDA_BASE_DIAG_H
#define BARRACUDA_BASE_DIAG_H
#include "base/buffer.h"
#include "base/source.h"

typedef enum { DIAG_NOTE, DIAG_WARNING, DIAG_ERROR } DiagLevel;

typedef struct {
    Sources *sources;
    Buffer *capture; /* takes the text in place of stderr, if set */
    uint32_t error_count;
} Diags;

void diag_report(Diags *diags, DiagLevel level, SourceLoc loc, const char *format, ...) PRINTF_LIKE(4, 5);
#define diag_error(diags, ...) diag_report((diags), DIAG_ERROR, __VA_ARGS__)
#define diag_warning(diags, ...) diag_report((diags), DIAG_WARNING, __VA_ARGS__)
#define diag_note(diags, ...) diag_report((diags), DIAG_NOTE, __VA_ARGS__)
#endif
