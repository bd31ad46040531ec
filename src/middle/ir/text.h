/* text.h - the IR as text, which docs/ir.md describes. Printing what was parsed gives the same text again. */
#ifndef BARRACUDA_IR_TEXT_H
#define BARRACUDA_IR_TEXT_H
#include "base/diag.h"
#include "middle/ir/ir.h"

/* Objects with relocatable device code embed this text, so raise the version whenever its meaning changes. Each
 * version so far only adds to the one before, so one parser reads them all. */
enum { IR_TEXT_VERSION = 2 };

/* Values and blocks are numbered in list order, whatever their ids. Given `sources`, which may be NULL, the text also
 * records the file and line that everything came from, and for a module with line information all else that it needs.
 */
void ir_print_module(Buffer *out, const IrModule *module, Sources *sources);
void ir_print_func(Buffer *out, const IrFunc *fn, Sources *sources);
/* One instruction of a block, numbered as in ir_print_func, without a newline. It takes as long as the whole function.
 */
void ir_print_inst(Buffer *out, const IrInst *inst);

/* Parts of a function, without newlines, and with numbers of the caller's choice for its values and blocks. */
typedef struct {
    const IrFunc *fn;
    uint32_t *values, *blocks; /* by id */
} IrNumbering;
void ir_print_signature(Buffer *out, const IrFunc *fn);
void ir_print_numbered_label(Buffer *out, const IrNumbering *numbering, const IrBlock *block);
void ir_print_numbered_inst(Buffer *out, const IrNumbering *numbering, const IrInst *inst);
void ir_print_numbered_value(Buffer *out, const IrNumbering *numbering, const IrInst *value);

/* Fills an empty module from a file of diags->sources, or reports the first error and returns false.
 * This checks the syntax and that every name is defined; ir_verify_module checks the rest. */
bool ir_parse(IrModule *module, const SourceFile *file, Diags *diags);

/* The words of the text. Each table ends with NULL, and is indexed by its enum, or for flags by the bit's number. */
extern const char *const ir_type_names[], *const ir_flag_names[], *const ir_atomic_names[], *const ir_scope_names[];
extern const char *const ir_linkage_names[], *const ir_inlining_names[], *const ir_purpose_names[];
extern const char *const ir_icmp_names[], *const ir_fcmp_names[], *const ir_order_names[];

/* Whether a name may hold this character without being quoted. */
bool ir_is_name_character(char c);
#endif
