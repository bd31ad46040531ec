/* block.h - the translation of one block: the steps up to a branch, a barrier or a change of EXEC.
 *
 * Vector arithmetic is not written out at once. It gathers in a graph, the *run*, whose values pass from instruction
 * to instruction in the host's registers. The run becomes a loop when it is long, or when a step needs its results.
 * Scalar steps that do not need them are written meanwhile, and so go first:
 *
 *   v_mul_f32 v1, s2, v0         s3 = 5
 *   s_mov_b32 s3, 5              for each eight lanes: v2 = (s2 * v0) + 5
 *   v_add_nc_u32 v2, s3, v1      call the handler of the store
 *   global_store_b32 ...
 *
 * Any other step becomes a call: of a handler from quick.h if there is one, and otherwise of the interpreter's. */
#ifndef BARRACUDA_SIM_TRANSLATE_BLOCK_H
#define BARRACUDA_SIM_TRANSLATE_BLOCK_H
#include "sim/translate/lanewise.h"
#include "sim/wave.h"

/* These hold the Wave and its VGPRs throughout. */
#define WAVE RBX
#define VGPRS RBP

enum { MAX_BLOCK_STEPS = 512, MAX_SAVED_WORDS = 32 };

/* The stack frame of translated code. */
typedef struct {
    uint8_t spills[SPILL_BYTES];
    Row moved;                             /* a source, after DPP */
    uint32_t saved_words[MAX_SAVED_WORDS]; /* SGPRs that the run reads, but that have changed since */
    uint32_t moved_lanes;                  /* those that DPP lets the instruction write */
} Frame;

/* An instruction's expressions, once they are parsed. */
typedef struct {
    bool is_parsed;
    TermId result, flag;
} Meaning;

/* What the run has computed and not yet stored. */
typedef struct {
    Value vgprs[MAX_VGPRS];  /* or 0 */
    Value masks[SGPR_CODES]; /* or 0 */
    unsigned vgpr_count, mask_count, saved_count;
} Results;

typedef struct {
    /* These last from block to block. */
    Terms terms;
    Meaning meanings[ISA_OP_COUNT][2]; /* without and with clamp */
    Lanewise lanewise;

    const Wave *wave; /* one that has the translation's key */
    Step *steps[MAX_BLOCK_STEPS];
    unsigned count, now;
    Assembler as;
    Graph graph;
    Results results;
    struct {
        bool is_known;
        uint32_t word;
    } sgprs[SGPR_CODES];
} Block;

static inline Place sgpr_place(unsigned reg)
{
    return in_memory(WAVE, NO_REGISTER, (ptrdiff_t)(offsetof(Wave, sgpr) + reg * sizeof(uint32_t)));
}

static inline Place frame_place(size_t offset)
{
    return in_memory(RSP, NO_REGISTER, (ptrdiff_t)offset);
}

/* block.c. Finds the steps, and writes a function of the Wave to `as`. Returns the function's address. */
const uint8_t *block_translate(Block *block, Step *first, unsigned step_limit);
/* Whether anything reads the register, from step `from` on, before it is written again. */
bool block_needs(const Block *block, unsigned from, Operand reg);

/* run.c */
void run_begin(Block *block);
/* Writes its loop, and begins another. */
void run_end(Block *block);
/* Ends it, unless one more instruction is sure to fit. */
void run_make_room(Block *block);
/* Ends it if it computes this operand, which is then wanted as a number. */
void run_settle(Block *block, Operand source);
/* Lets code that goes before the run write these SGPRs. */
void run_yield(Block *block, Operand result);
Value run_read(Block *block, Operand source, unsigned word);
Value run_read_mask(Block *block, Operand source);
Value run_lanes_of(Block *block, Value word);
void run_write(Block *block, Operand result, unsigned word, Value value);

/* vector_step.c and scalar_step.c. Each returns false if the step is left to its handler. */
bool vector_step_translate(Block *block, const Step *step);
bool scalar_step_translate(Block *block, const Step *step);
#endif
