/* What looks across the lanes of a wave. */
#include "back/select/selector.h"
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

static Operand move_with_dpp(Selector *s, Operand value, uint32_t control)
{
    MirInst *move = sel_alu_inst(s, ISA_v_mov_b32, value, NO_OPERAND, NO_OPERAND);
    move->isa.dpp =
        (Dpp){.kind = DPP_16, .control = control & 0x1ff, .bound_control = 1, .row_mask = 15, .bank_mask = 15};
    return move->isa.dst[0];
}

static Operand permute_rows(Selector *s, IsaOp op, Operand value, const uint32_t *sources)
{
    Operand low = sel_in_bank(s, operand_word(pack_selectors(sources, 8, 4)), OPERAND_SGPR);
    Operand high = operand_word(pack_selectors(sources + 8, 8, 4)), result = mir_new_register(s->fn, OPERAND_VGPR, 1);
    mir_pseudo(&s->out, MIR_UNDEF)->isa.dst[0] = result;
    MirInst *permutation = mir_emit(&s->out, op, result, value, low);
    permutation->isa.src[2] = high;
    permutation->isa.src[3] = result;
    permutation->isa.dpp.bound_control = 1;
    return result;
}

/* A fixed pattern within or between the two rows needs no trip through LDS. */
static Operand try_fixed_pattern(Selector *s, Operand value, const uint32_t *sources)
{
    bool is_butterfly = true, is_broadcast = true;
    for (uint32_t lane = 0; lane < ROW_LANES; lane++) {
        is_butterfly &= sources[lane] == (lane ^ sources[0]);
        is_broadcast &= sources[lane] == sources[0];
    }
    if (repeats(sources, QUAD_LANES, 0))
        return move_with_dpp(s, value, pack_selectors(sources, QUAD_LANES, 2));
    if (repeats(sources, ROW_LANES, 0) && (is_butterfly || is_broadcast))
        return move_with_dpp(s, value, (is_butterfly ? DPP_ROW_XMASK : DPP_ROW_SHARE) + sources[0]);
    if (repeats(sources, ROW_LANES, 0))
        return permute_rows(s, ISA_v_permlane16_b32, value, sources);
    return repeats(sources, ROW_LANES, ROW_LANES) ? permute_rows(s, ISA_v_permlanex16_b32, value, sources) : NO_OPERAND;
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
