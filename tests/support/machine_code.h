/* machine_code.h - small functions written instruction by instruction, for the tests of the last passes. */
#ifndef BARRACUDA_TESTS_MACHINE_CODE_H
#define BARRACUDA_TESTS_MACHINE_CODE_H
#include "back/emit/emit.h"
#include "driver/options.h"
#include "sim/monitor.h"

#define V(reg) operand_vgpr((reg), 1)
#define S(reg) operand_sgpr((reg), 1)
#define K(bits) operand_constant((uint32_t)(bits), 1)
#define VCC S(SGPR_VCC)
#define NO_OPERAND ((Operand){0})
/* The results, then the sources. Widths and a tied source come from the row. */
#define CODE(module, op, ...) code_add((module), ISA_##op, (Operand[6]){__VA_ARGS__})

/* A module with one empty kernel, which gets a pointer as its argument. */
EmitModule *code_begin(Arena *arena, const char *processor);
/* Those of the newest module. At first it verifies, and does not optimise. */
Options *code_options(void);
void code_begin_function(EmitModule *module, const char *name);
/* These add to the newest function. The result is valid until the next call. */
EmitInst *code_add(EmitModule *module, IsaOp op, const Operand operands[6]);
EmitInst *code_add_pseudo(EmitModule *module, EmitKind kind);
void code_add_label(EmitModule *module, uint32_t label);
void code_add_branch(EmitModule *module, IsaOp op, uint32_t label);

/* Runs the passes of emission. */
void code_encode(EmitModule *module);
/* The same, and returns its first function as one line, with "; " between the instructions. */
const char *code_finish(EmitModule *module);
/* Runs the kernel of an encoded module as one simulated wave, with `memory` as its argument. False if it faults. */
bool code_run(const EmitModule *module, void *memory, size_t size);

typedef struct {
    void *memory;
    size_t size;
    uint64_t arguments[8];
    uint32_t threads;
    Monitor *monitor; /* or NULL */
} CodeLaunch;
bool code_launch(const EmitModule *module, CodeLaunch launch);
#endif
