/* lanes.h - which lane each lane reads, in the instructions that move values between them. */
#ifndef BARRACUDA_SIM_LANES_H
#define BARRACUDA_SIM_LANES_H
#include "sim/wave.h"

enum { ROW_LANES = 16, NO_LANE = WAVE_LANES };

typedef struct {
    Row from;          /* a lane, or NO_LANE */
    uint32_t readable; /* the lanes that may be read even when they are inactive */
    uint32_t zeroed;   /* those that get 0 if they have nothing to read; the others are then left unwritten */
    uint32_t enabled;  /* those that may be written at all */
    uint32_t padding[5];
} LanePattern;

LanePattern lanes_of_dpp(Dpp dpp);
/* Fills `moved` with the lanes of `source` that the pattern picks, and returns the lanes that are to be written. */
uint32_t lanes_gather(const LanePattern *pattern, uint32_t exec, const Row *source, Row *moved);

/* The rest are here so that each caller's compiler can vectorise them. */

static inline void lanes_set_rules(LanePattern *pattern, bool fetches_inactive, bool gives_zeros)
{
    pattern->readable = fetches_inactive ? UINT32_MAX : 0;
    pattern->zeroed = gives_zeros ? UINT32_MAX : 0;
    pattern->enabled = UINT32_MAX;
}

static inline void lanes_of_pull(const Wave *wave, const IsaInst *inst, LanePattern *restrict pattern)
{
    const Row *addresses = &wave->vgpr[inst->src[0].reg];
    uint32_t offset = (uint32_t)inst->imm;
    EACH_LANE(i)
        pattern->from.lane[i] = (addresses->lane[i] + offset) / 4 % WAVE_LANES;
    lanes_set_rules(pattern, false, true);
}

static inline void lanes_of_permlane(const Wave *wave, const IsaInst *inst, LanePattern *pattern)
{
    uint32_t low = (uint32_t)wave_read(wave, &inst->src[1]), high = (uint32_t)wave_read(wave, &inst->src[2]);
    unsigned other_row = inst->op == ISA_v_permlanex16_b32 ? ROW_LANES : 0;
    EACH_LANE(i)
        pattern->from.lane[i] = ((i & ROW_LANES) ^ other_row) | ((i & 8 ? high : low) >> 4 * (i & 7) & 15);
    lanes_set_rules(pattern, inst->dpp.fetch_inactive, inst->dpp.bound_control);
}

/* `control` has two bits for each lane of four. */
static inline unsigned lane_in_quad(unsigned control, unsigned lane)
{
    return (lane & ~3U) | (control >> 2 * (lane & 3) & 3);
}

static inline void lanes_of_swizzle(const IsaInst *inst, LanePattern *pattern)
{
    unsigned control = (uint16_t)inst->imm, mask = control & 31, count = control >> 5 & 31;
    if (control >= 0xc000)
        EACH_LANE(i)
            pattern->from.lane[i] = (i & mask) | ((control & 0x400 ? i - count : i + count) & ~mask & 31);
    else if (control >= 0x8000)
        EACH_LANE(i)
            pattern->from.lane[i] = lane_in_quad(control, i);
    else
        EACH_LANE(i)
            pattern->from.lane[i] = ((i & mask) | count) ^ (control >> 10 & 31);
    lanes_set_rules(pattern, false, true);
}
#endif
