/* estimate.h - chooses the blocks to replay, gathers what the others add, and scales the replay up to the launch. */
#ifndef BARRACUDA_SIM_TIMING_ESTIMATE_H
#define BARRACUDA_SIM_TIMING_ESTIMATE_H
#include "sim/timing/replay.h"

/* The sample fills the workgroup processor this many times over, so that its start and its end weigh little. */
enum { SAMPLED_ROUNDS = 8, MAX_SAMPLED_BLOCKS = SAMPLED_ROUNDS * MAX_WAVES_PER_WGP };

/* What is known of every block. Each host thread has one, and their sum does not depend on which ran what. */
typedef struct {
    uint64_t work, float_operations, operations;
    NumberMap read, written; /* a bit for each line, 64 to a key */
    NumberMap atomics;       /* for each line, the turns that atomics take there */
    BlockTrace *heaviest;    /* the first of those with the most work; unless it is sampled, it belongs to this */
} Census;

typedef struct {
    const Card *card;
    uint64_t block_count;
    uint32_t waves_per_block, resident_blocks, sampled_count;
    BlockTrace *sampled[MAX_SAMPLED_BLOCKS];
    Census census;
} Evidence;

/* The evidence is zeroed. */
void evidence_plan(Evidence *evidence, const Launch *launch);
/* A trace for this block, with the room that its part in the estimate deserves. NULL without memory. */
BlockTrace *evidence_start_block(const Evidence *evidence, uint64_t number, uint32_t wave_count);
/* Takes the trace. Several threads may call it at once, each with its own census. */
void evidence_end_block(Evidence *evidence, Census *census, BlockTrace *block);
/* Empties the census. These two give false without memory. */
bool evidence_add_census(Evidence *evidence, Census *census);
bool evidence_estimate(const Evidence *evidence, Estimate *estimate);
void evidence_free(Evidence *evidence);
#endif
