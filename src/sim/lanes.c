/* lanes.c - whatever moves values between lanes: DPP, permutes, and reads and writes of one lane. */
#include "sim/lanes.h"

static unsigned dpp16_source(unsigned control, unsigned lane)
{
    unsigned row = lane & ROW_LANES, place = lane % ROW_LANES, count = control % ROW_LANES;
    if (control < DPP_ROW_SHL)
        return lane_in_quad(control, lane);
    if (control == DPP_ROW_MIRROR || control == DPP_ROW_HALF_MIRROR)
        return lane ^ (control == DPP_ROW_MIRROR ? 15 : 7);
    switch (control - count) {
    case DPP_ROW_SHL: return place + count < ROW_LANES ? lane + count : NO_LANE;
    case DPP_ROW_SHR: return place >= count ? lane - count : NO_LANE;
    case DPP_ROW_ROR: return row | (place - count) % ROW_LANES;
    case DPP_ROW_SHARE: return row | count;
    case DPP_ROW_XMASK: return lane ^ count;
    default: return NO_LANE;
    }
}

LanePattern lanes_of_dpp(Dpp dpp)
{
    LanePattern pattern = {.enabled = 0};
    lanes_set_rules(&pattern, dpp.fetch_inactive, dpp.bound_control || dpp.kind == DPP_8);
    EACH_LANE(i) {
        if (dpp.kind == DPP_8) {
            pattern.from.lane[i] = (i & ~7U) | (dpp.control >> 3 * (i & 7) & 7);
            continue;
        }
        pattern.from.lane[i] = dpp16_source(dpp.control, i);
        if (!(dpp.row_mask >> i / ROW_LANES & dpp.bank_mask >> i / 4 % 4 & 1))
            pattern.enabled &= ~lane_bits[i];
    }
    return pattern;
}

uint32_t lanes_gather(const LanePattern *pattern, uint32_t exec, const Row *source, Row *moved)
{
    uint32_t readable = exec | pattern->readable, written = pattern->zeroed;
    EACH_LANE(i) {
        uint32_t from = pattern->from.lane[i];
        bool is_valid = from != NO_LANE && readable >> from & 1;
        moved->lane[i] = is_valid ? source->lane[from] : 0;
        written |= is_valid ? lane_bits[i] : 0;
    }
    return written & pattern->enabled & exec;
}

static Flow write_gathered(Wave *wave, const IsaInst *inst, const LanePattern *pattern, const Operand *source)
{
    Row moved;
    uint32_t written = lanes_gather(pattern, wave_exec(wave), &wave->vgpr[source->reg], &moved);
    row_merge(&wave->vgpr[inst->dst[0].reg], &moved, written);
    return FLOW_NEXT;
}

static Flow run_permlane(Wave *wave, const Step *step)
{
    LanePattern pattern;
    lanes_of_permlane(wave, step->inst, &pattern);
    return write_gathered(wave, step->inst, &pattern, &step->inst->src[0]);
}

static Flow run_swizzle(Wave *wave, const Step *step)
{
    LanePattern pattern;
    lanes_of_swizzle(step->inst, &pattern);
    return write_gathered(wave, step->inst, &pattern, &step->inst->src[0]);
}

static Flow run_pull(Wave *wave, const Step *step)
{
    LanePattern pattern;
    lanes_of_pull(wave, step->inst, &pattern);
    return write_gathered(wave, step->inst, &pattern, &step->inst->src[1]);
}

/* A pull the other way round. */
static Flow run_push(Wave *wave, const Step *step)
{
    LanePattern pattern;
    lanes_of_pull(wave, step->inst, &pattern);
    Row to = pattern.from;
    row_fill(&pattern.from, NO_LANE);
    EACH_LANE(i)
        if (wave_exec(wave) >> i & 1)
            pattern.from.lane[to.lane[i]] = i;
    return write_gathered(wave, step->inst, &pattern, &step->inst->src[1]);
}

static Flow run_read_lane(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    uint64_t lane = inst->op == ISA_v_readlane_b32 ? wave_read(wave, &inst->src[1]) : trailing_zeros(wave_exec(wave));
    wave_write(wave, &inst->dst[0], wave->vgpr[inst->src[0].reg].lane[lane % WAVE_LANES]);
    return FLOW_NEXT;
}

static Flow run_write_lane(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    uint64_t lane = wave_read(wave, &inst->src[1]) % WAVE_LANES;
    wave->vgpr[inst->dst[0].reg].lane[lane] = (uint32_t)wave_read(wave, &inst->src[0]);
    return FLOW_NEXT;
}

static Flow run_swap(Wave *wave, const Step *step)
{
    Row *first = &wave->vgpr[step->inst->dst[0].reg], *second = &wave->vgpr[step->inst->dst[1].reg];
    Row old_first = *first, old_second = *second;
    row_merge(first, &old_second, wave_exec(wave));
    row_merge(second, &old_first, wave_exec(wave));
    return FLOW_NEXT;
}

bool lanes_prepare(Step *step)
{
    enum { FIRST_FFT_SWIZZLE = 0xe000 };
    switch (step->inst->op) {
    case ISA_v_permlane16_b32:
    case ISA_v_permlanex16_b32: step->run = run_permlane; return true;
    case ISA_ds_swizzle_b32: step->run = run_swizzle; return (uint16_t)step->inst->imm < FIRST_FFT_SWIZZLE;
    case ISA_ds_bpermute_b32: step->run = run_pull; return true;
    case ISA_ds_permute_b32: step->run = run_push; return true;
    case ISA_v_readlane_b32:
    case ISA_v_readfirstlane_b32: step->run = run_read_lane; return true;
    case ISA_v_writelane_b32: step->run = run_write_lane; return true;
    case ISA_v_swap_b32: step->run = run_swap; return true;
    default: return false;
    }
}
