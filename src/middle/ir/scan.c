#include "middle/ir/scan.h"
#include "middle/ir/text.h"

#include <inttypes.h>
#include <stdlib.h>

SourceLoc ir_scan_loc(const IrScanner *s)
{
    return s->file->start + (SourceLoc)(s->next - s->file->text);
}

void ir_scan_fail(IrScanner *s, SourceLoc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(s->diags, DIAG_ERROR, loc, format, arguments);
    va_end(arguments);
    longjmp(s->failure, 1);
}

void ir_scan_expected(IrScanner *s, const char *what)
{
    ir_scan_fail(s, ir_scan_loc(s), "expected %s", what);
}

static void advance_to(IrScanner *s, const char *next)
{
    next += strspn(next, " \t\r");
    s->next = *next == ';' ? next + strcspn(next, "\n") : next;
}

bool ir_scan_accept(IrScanner *s, const char *token)
{
    const char *end = s->next;
    for (; *token; token++, end++)
        if (*end != *token)
            return false;
    if (end == s->next || (ir_is_name_character(end[-1]) && ir_is_name_character(*end)))
        return false;
    advance_to(s, end);
    return true;
}

void ir_scan_expect(IrScanner *s, const char *token)
{
    if (!ir_scan_accept(s, token))
        ir_scan_fail(s, ir_scan_loc(s), "expected '%s'", token);
}

int ir_scan_accept_any(IrScanner *s, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (ir_scan_accept(s, words[i]))
            return i;
    return -1;
}

uint32_t ir_scan_expect_any(IrScanner *s, const char *const *words, const char *what)
{
    int index = ir_scan_accept_any(s, words);
    if (index < 0)
        ir_scan_expected(s, what);
    return (uint32_t)index;
}

void ir_scan_blank_lines(IrScanner *s)
{
    advance_to(s, s->next);
    while (*s->next == '\n')
        advance_to(s, s->next + 1);
}

bool ir_scan_at_line_end(const IrScanner *s)
{
    return *s->next == '\n' || !*s->next;
}

void ir_scan_line_end(IrScanner *s)
{
    if (!ir_scan_at_line_end(s))
        ir_scan_expected(s, "the end of the line");
    ir_scan_blank_lines(s);
}

/* 16 for anything but a hexadecimal digit. */
static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    return (c | 32) >= 'a' && (c | 32) <= 'f' ? (unsigned)((c | 32) - 'a' + 10) : 16;
}

static uint8_t scan_digit_pair(IrScanner *s)
{
    if (digit_value(s->next[0]) > 15 || digit_value(s->next[1]) > 15)
        ir_scan_expected(s, "two hexadecimal digits");
    s->next += 2;
    return (uint8_t)(digit_value(s->next[-2]) << 4 | digit_value(s->next[-1]));
}

static void open_string(IrScanner *s)
{
    if (*s->next != '"')
        ir_scan_expected(s, "a string");
    s->next++;
}

Name *ir_scan_string(IrScanner *s)
{
    Buffer text = {.arena = s->names.arena};
    for (open_string(s); *s->next != '"';) {
        if (ir_scan_at_line_end(s))
            ir_scan_expected(s, "'\"'");
        char c = *s->next++;
        buffer_putc(&text, c == '\\' ? (char)scan_digit_pair(s) : c);
    }
    advance_to(s, s->next + 1);
    return names_get(&s->names, buffer_text(&text));
}

Name *ir_scan_name(IrScanner *s, const char *what)
{
    const char *start = s->next, *end = start;
    if (*start == '"')
        return ir_scan_string(s);
    while (ir_is_name_character(*end))
        end++;
    if (end == start)
        ir_scan_expected(s, what);
    advance_to(s, end);
    return names_intern(&s->names, start, (size_t)(end - start));
}

uint64_t ir_scan_unsigned(IrScanner *s, uint64_t limit)
{
    unsigned base = strncmp(s->next, "0x", 2) ? 10 : 16;
    const char *start = s->next + (base == 16 ? 2 : 0), *end = start;
    uint64_t value = 0;
    for (unsigned digit; (digit = digit_value(*end)) < base; end++) {
        if (digit > limit || value > (limit - digit) / base)
            ir_scan_fail(s, ir_scan_loc(s), "this number may be at most %" PRIu64, limit);
        value = value * base + digit;
    }
    if (end == start || ir_is_name_character(*end))
        ir_scan_expected(s, "an integer");
    advance_to(s, end);
    return value;
}

uint64_t ir_scan_integer(IrScanner *s, unsigned bits)
{
    return ir_scan_accept(s, "-") ? -ir_scan_unsigned(s, low_mask(bits) / 2 + 1) : ir_scan_unsigned(s, low_mask(bits));
}

uint64_t ir_scan_float(IrScanner *s, unsigned bits)
{
    if (!strncmp(s->next, "0x", 2))
        return ir_scan_unsigned(s, low_mask(bits));
    char *end;
    uint64_t value = bits == 32 ? float_to_bits(strtof(s->next, &end)) : double_to_bits(strtod(s->next, &end));
    if (ir_scan_at_line_end(s) || end == s->next || ir_is_name_character(*end))
        ir_scan_expected(s, "a floating-point number");
    advance_to(s, end);
    return value;
}

uint8_t *ir_scan_bytes(IrScanner *s, Arena *arena, uint64_t size)
{
    uint8_t *bytes = arena_alloc(arena, size);
    open_string(s);
    for (uint64_t i = 0; *s->next != '"'; i++) {
        if (i == size)
            ir_scan_fail(s, ir_scan_loc(s), "the variable has only %" PRIu64 " bytes", size);
        bytes[i] = scan_digit_pair(s);
    }
    advance_to(s, s->next + 1);
    return bytes;
}
