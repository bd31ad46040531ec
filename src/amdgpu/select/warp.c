/* What looks across the lanes of a wave. */
#include "amdgpu/select/selector.h"

enum { ROW_LANES = 16 };

/* Each lane takes the value of the lane whose id differs in the bits of `distance`, without going through LDS. */
static Operand butterfly(Selector *s, Operand value, uint32_t distance)
{
    if (distance % ROW_LANES) {
        MirInst *move = sel_alu_inst(s, ISA_v_mov_b32, value, NO_OPERAND, NO_OPERAND);
        move->isa.dpp = (Dpp){.kind = DPP_16,
                              .control = DPP_ROW_XMASK + distance % ROW_LANES,
                              .bound_control = 1,
                              .row_mask = 15,
                              .bank_mask = 15};
        return move->isa.dst[0];
    }
    return value;
}

static Operand shuffle(Selector *s, const IrInst *inst)
{
    const IrInst *lane = ir_arg(inst, 1);
    if (sel_is_in_sgprs(s, ir_arg(inst, 0)))
        return sel_word(s, ir_arg(inst, 0), 0);
    Operand value = sel_vgpr_words(s, ir_arg(inst, 0), 0, 1);
    if (is_uniform(lane)) {
        Operand index = lane->op == IR_CONST ? operand_word(lane->as.bits % WAVE_LANES) : sel_sgprs(s, lane);
        return sel_alu2(s, ISA_v_readlane_b32, value, index);
    }
    if (lane->op == IR_XOR && ir_arg(lane, 0)->op == IR_LANE_ID && ir_arg(lane, 1)->op == IR_CONST &&
        ir_arg(lane, 1)->as.bits < ROW_LANES)
        return butterfly(s, value, (uint32_t)ir_arg(lane, 1)->as.bits);
    Operand address = sel_in_bank(s, sel_word_op(s, IR_SHL, sel_word(s, lane, 0), operand_word(2)), OPERAND_VGPR);
    return mir_emit(&s->out, ISA_ds_bpermute_b32, mir_new_register(s->fn, OPERAND_VGPR, 1), address, value)->isa.dst[0];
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
        break;
    case IR_SHUFFLE: sel_define(s, inst, shuffle(s, inst)); break;
    default: select_first_lane(s, inst);
    }
}
