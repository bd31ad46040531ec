/* scan.h - the tokens of IR text, for its parser alone. An error is reported, and then jumps to `failure`. */
#ifndef BARRACUDA_IR_SCAN_H
#define BARRACUDA_IR_SCAN_H
#include "base/diag.h"
#include "base/names.h"

#include <setjmp.h>

typedef struct {
    const SourceFile *file;
    const char *next; /* never at a blank or a comment */
    Diags *diags;
    Names names;
    jmp_buf failure;
} IrScanner;

SourceLoc ir_scan_loc(const IrScanner *s);
NO_RETURN void ir_scan_fail(IrScanner *s, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4);
NO_RETURN void ir_scan_expected(IrScanner *s, const char *what);

/* Steps over a word or punctuation, if it is next. */
bool ir_scan_accept(IrScanner *s, const char *token);
void ir_scan_expect(IrScanner *s, const char *token);
/* Steps over any word of a table that ends with NULL and returns its index, or else returns -1. */
int ir_scan_accept_any(IrScanner *s, const char *const *words);
uint32_t ir_scan_expect_any(IrScanner *s, const char *const *words, const char *what);

void ir_scan_blank_lines(IrScanner *s);
bool ir_scan_at_line_end(const IrScanner *s);
void ir_scan_line_end(IrScanner *s);

/* A bare or a quoted name. */
Name *ir_scan_name(IrScanner *s, const char *what);
Name *ir_scan_string(IrScanner *s);
uint64_t ir_scan_unsigned(IrScanner *s, uint64_t limit);
/* An integer that fits in `bits` bits, either as a signed or as an unsigned one. */
uint64_t ir_scan_integer(IrScanner *s, unsigned bits);
/* The bits of a float, written in decimal or as those bits in hexadecimal. */
uint64_t ir_scan_float(IrScanner *s, unsigned bits);
/* A string of hexadecimal digit pairs, as the start of `size` bytes. */
uint8_t *ir_scan_bytes(IrScanner *s, Arena *arena, uint64_t size);
#endif
