/* diag.h - errors, warnings and notes, as `file:line:column: error: text` with the line and a caret. */
#ifndef BARRACUDA_BASE_DIAG_H
#define BARRACUDA_BASE_DIAG_H
#include "base/buffer.h"
#include "base/source.h"

typedef enum { DIAG_NOTE, DIAG_WARNING, DIAG_ERROR } DiagLevel;
typedef enum { WARNINGS_SHOWN, WARNINGS_HIDDEN, WARNINGS_ARE_ERRORS } WarningPolicy;

typedef struct {
    DiagLevel level;
    SourceLoc loc;
    const char *text;
} Diagnostic;

/* Diagnostics held back for the caller to read. A zeroed one is empty. */
typedef struct {
    VEC(Diagnostic) list;
} HeldDiags;

typedef struct {
    Sources *sources;
    Buffer *capture; /* takes the text in place of stderr, if set */
    uint32_t error_count;
    WarningPolicy warnings;
    bool use_colour;
    uint32_t error_limit; /* later errors are counted but not shown; 0 shows all */
    HeldDiags *held;      /* takes every diagnostic, neither shown nor counted, if set */
    bool hide_notes;      /* because what they belong to was hidden */
} Diags;

void diag_report(Diags *diags, DiagLevel level, SourceLoc loc, const char *format, ...) PRINTF_LIKE(4, 5);
void diag_vreport(Diags *diags, DiagLevel level, SourceLoc loc, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);
#define diag_error(diags, ...) diag_report((diags), DIAG_ERROR, __VA_ARGS__)
#define diag_warning(diags, ...) diag_report((diags), DIAG_WARNING, __VA_ARGS__)
#define diag_note(diags, ...) diag_report((diags), DIAG_NOTE, __VA_ARGS__)

/* Sends what follows to `held`, or shows it again if that is NULL. Returns the value to restore afterwards. */
HeldDiags *diag_hold(Diags *diags, HeldDiags *held);
/* Reports what was held back. */
void diag_release(Diags *diags, const HeldDiags *held);
#endif
