/* flow.h - the basic blocks of a list of instructions, and forward data flow over them. */
#ifndef BARRACUDA_EMIT_FLOW_H
#define BARRACUDA_EMIT_FLOW_H
#include "back/emit/emit.h"

typedef struct {
    uint32_t start, end; /* in the code */
    uint32_t successors[2], successor_count;
    bool is_loop_header; /* a backward branch goes to it */
} FlowBlock;

typedef struct {
    Arena *arena;
    VEC(FlowBlock) blocks;
} Flow;

Flow flow_build(Arena *arena, const EmitFunction *function);

typedef struct {
    void *context;
    /* Works out the state at the end of the block from that at its start. */
    void (*visit)(void *context, uint32_t block);
    /* Merges the state that the last visit ended with into that at the block's start. Returns whether that changed. */
    bool (*merge)(void *context, uint32_t block);
} FlowProblem;

/* Visits every block, and again whenever its starting state changes. So a block's last visit sees the final state. */
void flow_solve(const Flow *flow, FlowProblem problem);
#endif
