/* lanes.c - whatever moves values between lanes: DPP, permutes, and reads and writes of one lane. */
#include "sim/wave.h"

enum { ROW_LANES = 16, NO_LANE = WAVE_LANES };

static unsigned dpp16_source(unsigned control, unsigned lane)
{
    unsigned row = lane & ROW_LANES, place = lane % ROW_LANES, count = control % ROW_LANES;
    if (control < DPP_ROW_SHL)
        return (lane & ~3U) | (control >> 2 * (lane & 3) & 3);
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

/* A lane whose source is absent or inactive gets 0 under bound control, and is otherwise left unwritten. */
static uint32_t gather(Dpp dpp, uint32_t exec, const uint8_t from[WAVE_LANES], const Row *source, Row *moved)
{
    uint32_t readable = dpp.fetch_inactive ? UINT32_MAX : exec, written = 0;
    EACH_LANE(i) {
        bool is_valid = from[i] != NO_LANE && readable >> from[i] & 1;
        moved->lane[i] = is_valid ? source->lane[from[i]] : 0;
        written |= (uint32_t)(is_valid || dpp.bound_control) << i;
    }
    return written & exec;
}

uint32_t lanes_apply_dpp(Dpp dpp, uint32_t exec, const Row *source, Row *moved)
{
    uint8_t from[WAVE_LANES];
    if (dpp.kind == DPP_8) {
        EACH_LANE(i)
            from[i] = (uint8_t)((i & ~7U) | (dpp.control >> 3 * (i & 7) & 7));
        dpp.bound_control = true;
        return gather(dpp, exec, from, source, moved);
    }
    uint32_t enabled = 0;
    EACH_LANE(i) {
        from[i] = (uint8_t)dpp16_source(dpp.control, i);
        enabled |= (uint32_t)(dpp.row_mask >> i / ROW_LANES & dpp.bank_mask >> i / 4 % 4 & 1) << i;
    }
    return gather(dpp, exec, from, source, moved) & enabled;
}

static Flow write_gathered(Wave *wave, const IsaInst *inst, Dpp rules, const uint8_t *from, const Operand *source)
{
    Row moved;
    uint32_t written = gather(rules, wave_exec(wave), from, &wave->vgpr[source->reg], &moved);
    row_merge(&wave->vgpr[inst->dst[0].reg], &moved, written);
    return FLOW_NEXT;
}

static Flow run_permlane(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    uint64_t selectors = wave_read(wave, &inst->src[2]) << 32 | wave_read(wave, &inst->src[1]);
    unsigned other_row = inst->op == ISA_v_permlanex16_b32 ? ROW_LANES : 0;
    uint8_t from[WAVE_LANES];
    EACH_LANE(i)
        from[i] = (uint8_t)(((i & ROW_LANES) ^ other_row) | (selectors >> 4 * (i % ROW_LANES) & 15));
    return write_gathered(wave, inst, inst->dpp, from, &inst->src[0]);
}

static unsigned swizzle_source(unsigned pattern, unsigned lane)
{
    unsigned mask = pattern & 31, count = pattern >> 5 & 31;
    if (pattern >= 0xc000)
        return (lane & mask) | ((pattern & 0x400 ? lane - count : lane + count) & ~mask & 31);
    if (pattern >= 0x8000)
        return dpp16_source(pattern & 0xff, lane);
    return ((lane & mask) | count) ^ (pattern >> 10 & 31);
}

static Flow run_swizzle(Wave *wave, const Step *step)
{
    uint8_t from[WAVE_LANES];
    EACH_LANE(i)
        from[i] = (uint8_t)swizzle_source((uint16_t)step->inst->imm, i);
    return write_gathered(wave, step->inst, (Dpp){.bound_control = true}, from, &step->inst->src[0]);
}

static uint8_t addressed_lane(const Wave *wave, const IsaInst *inst, unsigned lane)
{
    return (wave->vgpr[inst->src[0].reg].lane[lane] + (uint32_t)inst->imm) / 4 % WAVE_LANES;
}

static Flow run_pull(Wave *wave, const Step *step)
{
    uint8_t from[WAVE_LANES];
    EACH_LANE(i)
        from[i] = addressed_lane(wave, step->inst, i);
    return write_gathered(wave, step->inst, (Dpp){.bound_control = true}, from, &step->inst->src[1]);
}

static Flow run_push(Wave *wave, const Step *step)
{
    uint8_t from[WAVE_LANES];
    memset(from, NO_LANE, sizeof from);
    EACH_LANE(i)
        if (wave_exec(wave) >> i & 1)
            from[addressed_lane(wave, step->inst, i)] = (uint8_t)i;
    return write_gathered(wave, step->inst, (Dpp){.bound_control = true}, from, &step->inst->src[1]);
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
