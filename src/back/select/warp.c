/* What looks across the lanes of a wave. */
#include "back/select/patterns.h"
#include "middle/ir/fold.h"

enum { ROW_LANES = 16, QUAD_LANES = 4, DEEPEST_LANE_FORMULA = 5 };

/* What `value` is in one lane, if constants and the lane's id decide that. */
static bool evaluate_in_lane(const IrInst *value, uint32_t lane, unsigned depth, uint64_t *result)
{
    uint64_t args[3] = {0};
    if (value->op == IR_CONST || value->op == IR_LANE_ID) {
        *result = value->op == IR_CONST ? value->as.bits : lane;
        return true;
    }
    if (!depth || !ir_op_is(value, OP_PURE) || value->arg_count > COUNT_OF(args))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!evaluate_in_lane(ir_arg(value, i), lane, depth - 1, &args[i]))
            return false;
    return ir_evaluate(value, args, result);
}

static bool is_lanes_below(const IrInst *formula)
{
    uint64_t mask;
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++)
        if (!evaluate_in_lane(formula, lane, DEEPEST_LANE_FORMULA, &mask) || (uint32_t)mask != low_mask(lane))
            return false;
    return true;
}

Operand sel_count_bits(Selector *s, const IrInst *value, Operand addend)
{
    for (uint32_t side = 0; side < 2 && value->op == IR_AND && sel_can_look_through(s, value); side++)
        if (is_lanes_below(ir_arg(value, side)))
            return sel_alu2(s, ISA_v_mbcnt_lo_u32_b32, sel_word(s, ir_arg(value, !side), 0), addend);
    return sel_alu2(s, ISA_v_bcnt_u32_b32, sel_word(s, value, 0), addend);
}

static bool find_sources(const IrInst *formula, uint32_t sources[WAVE_LANES])
{
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
        uint64_t source;
        if (!evaluate_in_lane(formula, lane, DEEPEST_LANE_FORMULA, &source))
            return false;
        sources[lane] = source % WAVE_LANES;
    }
    return true;
}

/* Whether each group of lanes reads like the first group does, from the group `distance` lanes away. */
static bool repeats(const uint32_t *sources, uint32_t group, uint32_t distance)
{
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++)
        if (sources[lane] != (((lane - lane % group) ^ distance) | sources[lane % group] % group))
            return false;
    return true;
}

/* The low `bits` of each lane's source, the first lane's lowest. */
static uint32_t pack_selectors(const uint32_t *sources, uint32_t count, unsigned bits)
{
    uint32_t packed = 0;
    for (uint32_t lane = 0; lane < count; lane++)
        packed |= (uint32_t)(sources[lane] & low_mask(bits)) << bits * lane;
    return packed;
}

/* Returns whether an instruction can read its first source from these lanes, and how. */
static bool find_dpp(const uint32_t *sources, Dpp *dpp)
{
    bool is_butterfly = true, is_broadcast = true;
    for (uint32_t lane = 0; lane < ROW_LANES; lane++) {
        is_butterfly &= sources[lane] == (lane ^ sources[0]);
        is_broadcast &= sources[lane] == sources[0];
    }
    bool is_in_quads = repeats(sources, QUAD_LANES, 0);
    uint32_t in_rows = (is_butterfly ? DPP_ROW_XMASK : DPP_ROW_SHARE) + sources[0];
    uint32_t control = is_in_quads ? pack_selectors(sources, QUAD_LANES, 2) : in_rows;
    *dpp = (Dpp){.kind = DPP_16, .control = control & 0x1ff, .bound_control = 1, .row_mask = 15, .bank_mask = 15};
    return is_in_quads || (repeats(sources, ROW_LANES, 0) && (is_butterfly || is_broadcast));
}

static Operand emit_with_dpp(Selector *s, IsaOp op, Dpp dpp, Operand moved, Operand other)
{
    MirInst *inst = sel_alu_inst(s, op, moved, other, NO_OPERAND);
    inst->isa.dpp = dpp;
    return inst->isa.dst[0];
}

Operand sel_try_with_shuffle(Selector *s, IsaOp op, const IrInst *inst)
{
    for (uint32_t side = 0; side < 2 && ir_op_is(inst, OP_COMMUTES) && isa_info(op)->format == FORMAT_VOP2; side++) {
        const IrInst *shuffle = ir_arg(inst, side);
        uint32_t sources[WAVE_LANES];
        Dpp dpp;
        if (sel_can_absorb(s, shuffle, IR_BITCAST))
            shuffle = ir_arg(shuffle, 0);
        if (!sel_can_absorb(s, shuffle, IR_SHUFFLE) || is_uniform(shuffle))
            continue;
        Operand moved = sel_word(s, ir_arg(shuffle, 0), 0), other = sel_word(s, ir_arg(inst, !side), 0);
        if (moved.kind == OPERAND_VGPR && other.kind == OPERAND_VGPR && find_sources(ir_arg(shuffle, 1), sources) &&
            find_dpp(sources, &dpp))
            return emit_with_dpp(s, op, dpp, moved, other);
    }
    return NO_OPERAND;
}

static Operand permute_rows(Selector *s, IsaOp op, Operand value, const uint32_t *sources)
{
    Operand low = operand_word(pack_selectors(sources, 8, 4)), high = operand_word(pack_selectors(sources + 8, 8, 4));
    Operand result = mir_new_register(s->fn, OPERAND_VGPR, 1);
    if (!sel_sources_fit(op, value, low, high))
        low = sel_in_bank(s, low, OPERAND_SGPR);
    mir_pseudo(&s->out, MIR_UNDEF)->isa.dst[0] = result;
    MirInst *permutation = mir_emit(&s->out, op, result, value, low);
    permutation->isa.src[2] = high;
    permutation->isa.src[3] = result;
    permutation->isa.dpp.bound_control = 1;
    return result;
}

/* One instruction reads within the rows and one across them, each in the same way for both rows. A pattern that needs
 * both, like a shift of the whole warp, then chooses between their results. */
static Operand try_row_permutations(Selector *s, Operand value, const uint32_t *sources)
{
    uint32_t places[2][ROW_LANES] = {{0}}, crossing = 0, moving = 0;
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
        bool crosses = (sources[lane] ^ lane) & ROW_LANES;
        uint32_t *place = &places[crosses][lane % ROW_LANES];
        bool is_set = lane >= ROW_LANES && (crossing >> (lane - ROW_LANES) & 1) == crosses;
        if (is_set && *place != sources[lane] % ROW_LANES)
            return NO_OPERAND;
        *place = sources[lane] % ROW_LANES;
        crossing |= (uint32_t)crosses << lane;
        moving |= (uint32_t)(sources[lane] != lane) << lane;
    }
    Operand within = moving & ~crossing ? permute_rows(s, ISA_v_permlane16_b32, value, places[0]) : value;
    if (!crossing)
        return within;
    Operand across = permute_rows(s, ISA_v_permlanex16_b32, value, places[1]);
    return crossing == UINT32_MAX ? across : sel_alu3(s, ISA_v_cndmask_b32, within, across, operand_word(crossing));
}

/* A fixed pattern needs no trip through LDS. */
static Operand try_fixed_pattern(Selector *s, Operand value, const uint32_t *sources)
{
    Dpp dpp;
    return find_dpp(sources, &dpp) ? emit_with_dpp(s, ISA_v_mov_b32, dpp, value, NO_OPERAND)
                                   : try_row_permutations(s, value, sources);
}

static Operand shuffle(Selector *s, const IrInst *inst)
{
    const IrInst *lane = ir_arg(inst, 1);
    if (sel_is_in_sgprs(s, ir_arg(inst, 0))) {
        sel_note_exchange(s, inst, NULL, NULL);
        return sel_word(s, ir_arg(inst, 0), 0);
    }
    Operand value = sel_vgpr_words(s, ir_arg(inst, 0), 0, 1);
    if (is_uniform(lane)) {
        Operand index = lane->op == IR_CONST ? operand_word(lane->as.bits % WAVE_LANES) : sel_sgprs(s, lane);
        MirInst *read = sel_alu_inst(s, ISA_v_readlane_b32, value, index, NO_OPERAND);
        sel_note_exchange(s, inst, read, NULL);
        return read->isa.dst[0];
    }
    uint32_t sources[WAVE_LANES];
    Operand moved = find_sources(lane, sources) ? try_fixed_pattern(s, value, sources) : NO_OPERAND;
    if (moved.kind) {
        sel_note_exchange(s, inst, NULL, sources);
        return moved;
    }
    Operand address = sel_in_bank(s, sel_word_op(s, IR_SHL, sel_word(s, lane, 0), operand_word(2)), OPERAND_VGPR);
    MirInst *permute = mir_emit(&s->out, ISA_ds_bpermute_b32, mir_new_register(s->fn, OPERAND_VGPR, 1), address, value);
    sel_note_exchange(s, inst, permute, NULL);
    return permute->isa.dst[0];
}

static void select_first_lane(Selector *s, const IrInst *inst)
{
    Operand words[MOST_WORDS] = {{0}};
    ASSERT(inst->type != IR_I1);
    for (unsigned i = 0; i < word_count(inst->type); i++) {
        words[i] = sel_word(s, ir_arg(inst, 0), i);
        if (words[i].kind == OPERAND_VGPR)
            words[i] = sel_in_bank(s, words[i], OPERAND_SGPR);
    }
    sel_define_words(s, inst, words);
}

void select_warp_operation(Selector *s, const IrInst *inst)
{
    switch (inst->op) {
    case IR_LANE_ID:
        sel_define(s, inst, sel_alu2(s, ISA_v_mbcnt_lo_u32_b32, operand_word(UINT32_MAX), operand_word(0)));
        break;
    case IR_BALLOT:
        sel_define(s, inst, sel_alu2(s, ISA_s_and_b32, sel_word(s, ir_arg(inst, 0), 0), operand_exec()));
        sel_note_exchange(s, inst, NULL, NULL);
        break;
    case IR_SHUFFLE: sel_define(s, inst, shuffle(s, inst)); break;
    default: select_first_lane(s, inst);
    }
}
