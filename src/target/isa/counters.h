/* counters.h - the immediates of the wait instructions. */
#ifndef BARRACUDA_ISA_COUNTERS_H
#define BARRACUDA_ISA_COUNTERS_H
#include "target/isa/isa.h"

/* GFX12's counters. GFX11 has one, lgkmcnt, for the last two. */
typedef enum { COUNTER_LOAD, COUNTER_STORE, COUNTER_LDS, COUNTER_SCALAR, COUNTER_COUNT } Counter;
enum { COUNTER_MAX = 63, COUNTER_NO_WAIT = 255 };

/* How many operations a wait leaves outstanding on each counter. */
typedef struct {
    uint8_t limit[COUNTER_COUNT];
} CounterWait;

#define COUNTER_WAIT_NONE ((CounterWait){{COUNTER_NO_WAIT, COUNTER_NO_WAIT, COUNTER_NO_WAIT, COUNTER_NO_WAIT}})

/* COUNTER_WAIT_NONE for an instruction that is no such wait. */
CounterWait counter_wait_of(const IsaInst *inst);
/* The fewest instructions that make the wait. Returns their number. */
unsigned counter_wait_instructions(Generation generation, CounterWait wait, IsaInst insts[COUNTER_COUNT]);

/* Fields of s_waitcnt_depctr. It waits for those that are zero. */
enum {
    DEPCTR_SA_SDST = 0x0001, /* SALU writes of SGPRs */
    DEPCTR_VA_VCC = 0x0002,  /* VALU writes of VCC */
    DEPCTR_VA_SDST = 0x0e00, /* VALU writes of other SGPRs */
    DEPCTR_VA_VDST = 0xf000, /* VALU writes of VGPRs */
    DEPCTR_NO_WAIT = 0xffff
};
#endif
