/* pass_table.h - passes.def as data: the passes, the steps that run them, and the rules of their order. */
#ifndef BARRACUDA_DRIVER_PASS_TABLE_H
#define BARRACUDA_DRIVER_PASS_TABLE_H
#include "back/emit/pass.h"
#include "back/mir/passes.h"
#include "explain/phase.h"
#include "middle/ir/pass.h"

/* passes.def explains these. A step that is ON_REQUEST only marks where an INNER pass is listed. */
typedef enum { ALWAYS, OPTIMISING, CLEANING_UP, VERIFYING, ON_REQUEST } When;

typedef struct {
    const char *name, *summary;
    When when; /* of the row that defines it */
    /* One of these four is set, except in lowering, which the front end runs. */
    ModulePass *on_module;
    FunctionPass *on_function;
    MachinePass *on_machine_ir;
    EmitPass *on_code;
    OperandKind allocates; /* the bank, or OPERAND_NONE */
} Pass;

/* One run of a pass. A pass may have several. */
typedef struct {
    const Pass *pass;
    When when;
    Phase phase;
} Step;
typedef VEC(Step) StepVec;

/* From lowering to encoding. It is an internal error if they break a rule. */
StepVec pass_steps(Arena *arena);
/* NULL, or a description of the first rule of passes.def that these steps break. */
const char *pass_broken_rule(Arena *arena, const StepVec *steps);
/* The first step of the pass with this name, or NULL. */
const Step *pass_first_step(const StepVec *steps, const char *name);
/* It is an internal error if passes.def lacks the function. */
const Pass *pass_with_function(FunctionPass *function);

static inline bool pass_is_optional(const Pass *pass)
{
    return pass->when != ALWAYS && pass->when != VERIFYING;
}
#endif
