/* explain.h - records one compile, and writes it as a page of HTML that needs nothing else.
 *
 * The driver shows it each function after each pass. It changes nothing that the compiler's output depends on. */
#ifndef BARRACUDA_EXPLAIN_EXPLAIN_H
#define BARRACUDA_EXPLAIN_EXPLAIN_H
#include "back/emit/emit.h"
#include "back/mir/mir.h"
#include "explain/phase.h"
#include "front/pp/token.h"
#include "front/sema/unit.h"

typedef struct Explainer Explainer;

/* A pass's turn at one function. */
typedef struct {
    const char *pass, *summary;
    Phase phase;
    bool ran;           /* false if it was left out */
    const char *within; /* if another pass ran it: the outermost such pass */
    bool is_unfinished; /* it is about to run another pass, and will go on afterwards */
} Turn;

typedef struct {
    const Token *tokens; /* these two are NULL if the input was IR */
    Unit *unit;
    const EmitModule *code;
    const Buffer *object; /* as hsaco_write made it from `code` */
} Compiled;

/* Before any pass. Everything is kept in the module's arena. */
Explainer *explain_begin(IrModule *module, Sources *sources, const SourceFile *input);
void explain_ir(Explainer *explainer, Turn turn, const IrFunc *fn);
void explain_before_allocation(Explainer *explainer, const MirFunc *fn, OperandKind bank);
void explain_machine_ir(Explainer *explainer, Turn turn, const MirFunc *fn);
void explain_code(Explainer *explainer, Turn turn, const EmitModule *module, uint32_t function);
void explain_write(Explainer *explainer, const Compiled *compiled, Buffer *page);
#endif
