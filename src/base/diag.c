#include "base/diag.h"

#include <stdio.h>

void diag_report(Diags *diags, DiagLevel level, SourceLoc loc, const char *format, ...)
{
    static const char *const labels[] = {[DIAG_NOTE] = "note", [DIAG_WARNING] = "warning", [DIAG_ERROR] = "error"};
    Buffer own = {.arena = diags->sources->arena}, *out = diags->capture ? diags->capture : &own;
    SourcePosition at = sources_position(diags->sources, loc);
    if (at.file)
        buffer_printf(out, "%s:%u:%u: %s: ", at.path, at.line, at.column, labels[level]);
    else
        buffer_printf(out, "barracuda: %s: ", labels[level]);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
    buffer_putc(out, '\n');
    if (at.file)
        buffer_printf(out, "%.*s\n%*s\n", (int)strcspn(at.line_text, "\n"), at.line_text, (int)at.column, "^");
    diags->error_count += level == DIAG_ERROR;
    fputs(buffer_text(&own), stderr);
}
