/* text.h - what the files that read the text of PTX share. */
#ifndef BARRACUDA_PTX_TEXT_H
#define BARRACUDA_PTX_TEXT_H
#include "front/ptx/ptx.h"

/* text.c. These skip spaces and comments first. */
char ptx_peek(Ptx *p);
bool ptx_accept(Ptx *p, char c);
void ptx_expect(Ptx *p, char c);
/* A name, with any modifiers that follow it. */
const char *ptx_scan_word(Ptx *p);
/* Translates all that is left. */
void ptx_scan_statements(Ptx *p);

/* constant.c */
bool ptx_is_at_constant(Ptx *p);
/* An i64, an f64, or the f32 of a literal such as 0f3f800000. */
IrInst *ptx_scan_constant(Ptx *p);
int64_t ptx_scan_integer(Ptx *p);

/* directive.c. `label` is the one just before it, or NULL. */
void ptx_scan_directive(Ptx *p, const char *label);

/* scope.c */
void ptx_open_scope(Ptx *p);
void ptx_close_scope(Ptx *p);
void ptx_declare(Ptx *p, const char *name, PtxOperand meaning);
void ptx_declare_targets(Ptx *p, const char *name, IrBlockVec targets);
/* The register or variable of that name, or NULL. */
const PtxOperand *ptx_find(const Ptx *p, const char *name);
void ptx_place_label(Ptx *p, const char *name);
#endif
