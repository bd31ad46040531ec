/* Prints a diagnostic: its place, the line with a caret under it, and the macros that led there. */
#include "base/diag.h"

#include <stdio.h>

enum { SHOWN_LINE_WIDTH = 200, SHOWN_MACROS = 4 };

static void set_colour(const Diags *diags, Buffer *out, const char *code)
{
    if (diags->use_colour)
        buffer_printf(out, "\033[%sm", code);
}

static bool is_continuation_byte(char c)
{
    return (c & 0xc0) == 0x80;
}

/* Of a very long line, only the part around the caret. */
static void print_excerpt(const Diags *diags, Buffer *out, SourcePosition at)
{
    const char *caret = at.line_text + at.column - 1;
    const char *start = at.column > SHOWN_LINE_WIDTH ? caret - SHOWN_LINE_WIDTH / 2 : at.line_text;
    for (const char *c = start; *c && *c != '\n' && (c < start + SHOWN_LINE_WIDTH || is_continuation_byte(*c)); c++)
        buffer_append(out, (unsigned char)*c < ' ' && *c != '\t' ? " " : c, 1);
    buffer_putc(out, '\n');
    for (const char *c = start; c < caret; c++)
        if (!is_continuation_byte(*c))
            buffer_putc(out, *c == '\t' ? '\t' : ' ');
    set_colour(diags, out, "1;32");
    buffer_putc(out, '^');
    set_colour(diags, out, "0");
    buffer_putc(out, '\n');
}

static void print_one(const Diags *diags, Buffer *out, Diagnostic diagnostic)
{
    static const struct {
        const char *label, *colour;
    } styles[] = {
        [DIAG_NOTE] = {"note", "1;36"}, [DIAG_WARNING] = {"warning", "1;35"}, [DIAG_ERROR] = {"error", "1;31"}};
    SourcePosition at = sources_position(diags->sources, diagnostic.loc);
    set_colour(diags, out, "1");
    if (at.file)
        buffer_printf(out, "%s:%u:%u: ", at.path, at.line, at.column);
    else
        buffer_puts(out, "barracuda: ");
    set_colour(diags, out, styles[diagnostic.level].colour);
    buffer_printf(out, "%s: ", styles[diagnostic.level].label);
    set_colour(diags, out, "0");
    buffer_printf(out, "%s\n", diagnostic.text);
    if (at.file)
        print_excerpt(diags, out, at);
}

/* Innermost first. The library's own macros are no help to the reader. */
static void print_macro_notes(const Diags *diags, Buffer *out, SourceLoc loc)
{
    const SourceExpansion *expansion = sources_expansion(diags->sources, loc);
    for (int shown = 0; expansion && shown < SHOWN_MACROS; shown++) {
        if (!sources_in_library(diags->sources, expansion->spelling)) {
            const char *text = arena_printf(diags->sources->arena, "expanded from macro '%s'", expansion->macro);
            print_one(diags, out, (Diagnostic){DIAG_NOTE, expansion->spelling, text});
        }
        expansion = sources_expansion(diags->sources, expansion->use);
    }
}

static void show(Diags *diags, Diagnostic diagnostic)
{
    if (diagnostic.level == DIAG_WARNING && diags->warnings == WARNINGS_ARE_ERRORS)
        diagnostic.level = DIAG_ERROR;
    diags->error_count += diagnostic.level == DIAG_ERROR;
    bool past_limit = diags->error_limit && diags->error_count > diags->error_limit;
    if (diagnostic.level != DIAG_NOTE)
        diags->hide_notes = past_limit || (diagnostic.level == DIAG_WARNING && diags->warnings == WARNINGS_HIDDEN);

    Buffer own = {.arena = diags->sources->arena}, *out = diags->capture ? diags->capture : &own;
    if (!diags->hide_notes) {
        print_one(diags, out, diagnostic);
        if (diagnostic.level != DIAG_NOTE)
            print_macro_notes(diags, out, diagnostic.loc);
    } else if (past_limit && diagnostic.level == DIAG_ERROR && diags->error_count == diags->error_limit + 1) {
        print_one(diags, out, (Diagnostic){DIAG_NOTE, 0, "there are more errors, which are not shown"});
    }
    if (own.size)
        fputs(buffer_text(&own), stderr);
}

static void deliver(Diags *diags, Diagnostic diagnostic)
{
    if (!diags->held) {
        show(diags, diagnostic);
        return;
    }
    VEC_PUSH(diags->sources->arena, &diags->held->list, diagnostic);
}

void diag_vreport(Diags *diags, DiagLevel level, SourceLoc loc, const char *format, va_list arguments)
{
    Buffer text = {.arena = diags->sources->arena};
    buffer_vprintf(&text, format, arguments);
    deliver(diags, (Diagnostic){level, loc, buffer_text(&text)});
}

void diag_report(Diags *diags, DiagLevel level, SourceLoc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(diags, level, loc, format, arguments);
    va_end(arguments);
}

HeldDiags *diag_hold(Diags *diags, HeldDiags *held)
{
    HeldDiags *previous = diags->held;
    diags->held = held;
    return previous;
}

void diag_release(Diags *diags, const HeldDiags *held)
{
    for (uint32_t i = 0; i < held->list.count; i++)
        deliver(diags, held->list.items[i]);
}
