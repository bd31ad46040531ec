/* mir_text.h - reads machine IR as mir_print writes it, so that tests can hand one pass exactly what they mean. */
#ifndef BARRACUDA_TESTS_MIR_TEXT_H
#define BARRACUDA_TESTS_MIR_TEXT_H
#include "back/mir/mir.h"

/* Fills in `fn`, which needs its arena, processor and source, and for calls `callees`, whose first they all get. Lines
 * that start with a semicolon are skipped. Returns NULL, or what is wrong with the text. */
const char *mir_parse(MirFunc *fn, const char *text);
#endif
