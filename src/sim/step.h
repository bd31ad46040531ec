/* step.h - an instruction made ready to run, and the families that give instructions their meaning. */
#ifndef BARRACUDA_SIM_STEP_H
#define BARRACUDA_SIM_STEP_H
#include "sim/regions.h"
#include "target/isa/codec.h"

typedef struct Wave Wave;
typedef struct Step Step;
typedef struct Formula Formula;
typedef struct StepHooks StepHooks;
typedef struct Translator Translator; /* these three are translator.h's */
typedef struct Translation Translation;
typedef struct Pages Pages;

/* What a wave does after an instruction. */
typedef enum {
    FLOW_NEXT,
    FLOW_BRANCH, /* by the instruction's distance */
    FLOW_JUMP,   /* to Wave.jump_address */
    FLOW_YIELD,  /* go on after other waves have run, and once any barrier that it awaits has opened */
    FLOW_END,
    FLOW_FAULT
} Flow;

typedef Flow Handler(Wave *wave, const Step *step);

/* FAMILY_TIMING has the hints and the waits for loads. They need no code on an x86-64, which keeps its accesses in
 * order. */
typedef enum {
    FAMILY_VECTOR,
    FAMILY_SCALAR,
    FAMILY_MEMORY,
    FAMILY_CONTROL,
    FAMILY_LANES,
    FAMILY_MATRIX,
    FAMILY_TIMING,
    FAMILY_FENCE
} Family;

/* Once a step is shared, only the three links and `heat` change, atomically. */
struct Step {
    Handler *run;
    Step *next, *target;
    const Translation *translation; /* of the block that starts here */
    uint32_t heat;                  /* how often it has been interpreted */
    Family family;
    uint32_t vgpr_end;         /* one past the highest VGPR that it names */
    uint32_t size;             /* in bytes */
    const Formula *formula[2]; /* of vector arithmetic */
    IsaInst inst[2];           /* the second is the Y half of a dual issue */
    uint64_t pc;
    Code *code;
    StepHooks *hooks; /* under a monitor */
    Step *older;      /* decoded just before this one */
};

/* Each sets `run`, and returns true, if the instruction is of its family. */
bool scalar_prepare(Step *step);
bool control_prepare(Step *step);
bool vector_prepare(Step *step);
bool lanes_prepare(Step *step);
bool matrix_prepare(Step *step);
bool memory_prepare(Step *step);

/* A conditional branch is taken if an SGPR is zero, or if it is not. */
typedef struct {
    bool is_conditional, wants_zero;
    uint8_t sgpr;
} BranchTest;
BranchTest control_branch_test(IsaOp op);

static inline uint64_t step_branch_target(const Step *step)
{
    return step->pc + step->size + (uint64_t)(4 * sign_extend((uint32_t)step->inst->imm, 16));
}

/* What each lane moves at each of its addresses; 0 for an instruction that touches no memory. */
unsigned memory_bytes(const Step *step);
bool memory_is_exchange(const Step *step);
bool memory_is_compare_and_swap(const Step *step);
/* Whether it is an atomic, of which any number leave the same in memory in any order. */
bool memory_commutes(const Step *step);
/* The bits in which one lane of a 32-bit compare-and-swap means to change its word. */
uint32_t memory_swapped_bits(const Wave *wave, const Step *step, unsigned lane);
/* What one lane of a store is about to write at its first or second address. */
enum { MAX_STORED_BYTES = 16 };
void memory_stored(const Wave *wave, const Step *step, unsigned part, unsigned lane, uint8_t data[MAX_STORED_BYTES]);

/* Completes a step whose `inst` is decoded. False if the simulator gives it no meaning. */
bool step_prepare(Step *step);

/* The steps of one executable region, decoded when first reached and shared by all threads. */
Code *code_create(const IsaDecoder *decoder, uint64_t address, const uint8_t *bytes, size_t size);
void code_destroy(Code *code);
/* NULL, after a fault of the wave, if the region has no instruction at `pc`. */
Step *code_step_at(Code *code, Wave *wave, uint64_t pc);
/* The step that follows in memory, or NULL, with no fault. Not under a monitor. */
Step *code_step_after(const Step *step);
/* The list of the region's executable memory. */
Pages **code_pages(Code *code);
#endif
