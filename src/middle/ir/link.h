/* link.h - merges the modules of separately compiled files into one.
 *
 * Symbols that are not internal meet by name: a definition takes the place of declarations, an external definition that
 * of inline ones, and the first inline one that of the others. An internal symbol whose name is taken gets another.
 * What stays undefined is an error only if a kernel can reach it, which the back end reports at the use. */
#ifndef BARRACUDA_IR_LINK_H
#define BARRACUDA_IR_LINK_H
#include "base/diag.h"
#include "middle/ir/ir.h"

typedef struct {
    IrModule *module;
    const char *origin; /* the object file, for diagnostics */
    bool is_optional;   /* from an archive, so its definitions give way to others */
} IrLinkInput;

/* Moves everything into the empty `linked`, which shares the inputs' arena. Returns false after reporting two external
 * definitions of one name, or symbols of one name and different types. */
bool ir_link(IrModule *linked, const IrLinkInput *inputs, uint32_t count, Diags *diags);
#endif
