/* rig.h - assembles a few instructions into a kernel and runs it on the simulator.
 *
 * s[0:1] points to `rows`. Between rig_begin_with_rows and rig_run_with_rows, vN holds rows[N] for N from 1 to 30. */
#ifndef BARRACUDA_TESTS_RIG_H
#define BARRACUDA_TESTS_RIG_H
#include "sim/monitor.h"
#include "target/hsaco/abi.h"
#include "target/isa/isa.h"

enum { RIG_ROWS = 31, RIG_WORDS = 1024 };

typedef struct {
    const Processor *processor;
    Sim *sim;
    KernelDescriptor *descriptor;
    uint32_t *code;
    unsigned words;
    SimDispatch dispatch;
    SimFault fault;
    uint32_t rows[RIG_ROWS][WAVE_LANES];
} Rig;

#define S(reg) operand_sgpr(reg, 1)
#define S2(reg) operand_sgpr(reg, 2)
#define V(reg) operand_vgpr(reg, 1)
#define V2(reg) operand_vgpr(reg, 2)
#define K(bits) operand_constant(bits, 1)
#define NO_OPERAND ((Operand){0})
/* Vector arithmetic takes its long form where it has one. */
#define EMIT(rig, name, ...) rig_emit(rig, (IsaInst){.op = ISA_##name, __VA_ARGS__})
#define ALU(rig, name, result, ...) EMIT(rig, name, .dst = {result}, .src = {__VA_ARGS__})

/* One wave with 32 VGPRs and all ids; the workgroup's start at s2 on GFX11. Change `descriptor` and `dispatch` at will.
 */
Rig *rig_create(const char *processor, unsigned threads);
Rig *rig_create_monitored(const char *processor, unsigned threads, Monitor *monitor);
void rig_destroy(Rig *rig);
void rig_emit(Rig *rig, IsaInst inst);
void rig_emit_dual(Rig *rig, IsaInst x, IsaInst y);
void rig_branch_back(Rig *rig, IsaOp op, unsigned word);
void rig_barrier(Rig *rig);
/* Ends the kernel and maps it. The next instruction starts a new one. */
void rig_load(Rig *rig);
SimStatus rig_run(Rig *rig);

void rig_begin_with_rows(Rig *rig);
SimStatus rig_run_with_rows(Rig *rig);
#endif
