/* Translated code against the interpreter: every row of isa/ alone, and then random kernels, on hostile values.
 *
 * `test_translate SEED EFFORT` hunts for longer. */
#include "sim/translate/block.h"
#include "sim/translate/quick.h"
#include "sim/vector.h"
#include "target/isa/fields.h"
#include "tests/support/check.h"
#include "tests/support/rig.h"
#include <stdlib.h>

/* Instructions name v1 to v23 and s8 to s23, and write no other register but VCC and EXEC. Addresses are in these: */
enum { OFFSET_VGPR = 24, ADDRESS_VGPR = 25, WORK_VGPR = 30, BASE_SGPR = 4, SMALL_SGPR = 6 };
enum { FIRST_SGPR = 8, SGPR_SPAN = 16, MAX_LISTED = 100 };

/* Kernels reach the memory across a boundary of 4 GB. Its end takes a copy of LDS and scratch. */
#define MEMORY_ADDRESS ((uint64_t)0x7fffff800)
enum { DATA_BYTES = 4096, MEMORY_BYTES = DATA_BYTES + 6 * 16 * WAVE_LANES };

typedef struct {
    Rig *rigs[2]; /* the first interprets */
    uint64_t memory[2][MEMORY_BYTES / 8];
    const Processor *processor;
    IsaOp ops[ISA_OP_COUNT], duals[ISA_OP_COUNT];
    unsigned op_count, dual_count, vgpr_span, listed_count;
    IsaInst listed[MAX_LISTED][2];
} Pair;

static uint64_t seed = 1;
static unsigned effort = 1;

static uint32_t below(uint32_t bound)
{
    return random_below(&seed, bound);
}

static bool one_in(uint32_t chances)
{
    return below(chances) == 0;
}

/* Values. */

/* Exponents and fractions crowd at their limits, where the special cases and the ties are. */
static uint64_t random_float(unsigned exponent_bits, unsigned fraction_bits)
{
    uint64_t top = low_mask(exponent_bits), fraction = random_next(&seed) & low_mask(fraction_bits);
    uint64_t exponents[] = {
        0, top, below(30), top - below(30), top / 2 + below(34), top / 2 - below(3), below((uint32_t)top)};
    uint64_t fractions[] = {0,
                            fraction,
                            fraction,
                            fraction >> below(fraction_bits),
                            low_mask(fraction_bits),
                            fraction & ~low_mask(below(fraction_bits))};
    uint64_t sign_and_exponent = (uint64_t)below(2) << exponent_bits | (exponents[below(COUNT_OF(exponents))] & top);
    return sign_and_exponent << fraction_bits | fractions[below(COUNT_OF(fractions))];
}

static uint32_t random_word(void)
{
    switch (below(8)) {
    case 0: return below(70) - 3;
    case 1: return (uint32_t)sign_extend(random_next(&seed), 1 + below(32));
    case 2: return (uint32_t)random_next(&seed) & (one_in(2) ? 0x0f0f0f0f : UINT32_MAX);
    case 3:
    case 4: return (uint32_t)random_float(8, 23);
    case 5: return (uint32_t)(random_float(11, 52) >> 32);
    default: return pack_halves(random_float(5, 10), random_float(5, 10));
    }
}

static uint32_t random_exec(void)
{
    uint32_t masks[] = {UINT32_MAX,
                        UINT32_MAX,
                        UINT32_MAX,
                        0,
                        (uint32_t)random_next(&seed),
                        UINT32_MAX >> below(32),
                        UINT32_MAX << below(32)};
    return masks[below(COUNT_OF(masks))];
}

/* Mostly regular and in bounds; `reach` is the size of the memory that they are meant for. */
static void make_addresses(uint32_t rows[][WAVE_LANES], uint32_t reach)
{
    static const uint32_t strides[] = {0, 0, 1, 2, 4, 4, 4, 8, 8, 16, 24};
    static const uint64_t spaces[] = {MEMORY_ADDRESS, MEMORY_ADDRESS + 1800, (uint64_t)SHARED_APERTURE << 32,
                                      (uint64_t)PRIVATE_APERTURE << 32};
    uint32_t stride = strides[below(COUNT_OF(strides))], first = below(reach / 2) & (one_in(8) ? ~0U : ~7U);
    uint32_t space = below(COUNT_OF(spaces)), stray = one_in(8) ? below(WAVE_LANES) : WAVE_LANES;
    bool is_scattered = one_in(4), is_mixed = one_in(16);
    EACH_LANE(i) {
        uint32_t offset = is_scattered ? below(reach / 16) * 8 : (first + i * stride) % (reach - 32);
        rows[OFFSET_VGPR][i] = i == stray ? reach - below(20) : offset;
        uint64_t address = spaces[is_mixed ? below(COUNT_OF(spaces)) : space] + rows[OFFSET_VGPR][i];
        rows[ADDRESS_VGPR][i] = (uint32_t)address;
        rows[ADDRESS_VGPR + 1][i] = (uint32_t)(address >> 32);
    }
}

/* Row 0 has the SGPRs, and then VCC and EXEC. */
static void make_inputs(Pair *pair, uint32_t reach)
{
    uint32_t(*rows)[WAVE_LANES] = pair->rigs[0]->rows, pool[64];
    for (size_t i = 0; i < COUNT_OF(pool); i++)
        pool[i] = random_word();
    for (unsigned row = 0; row < OFFSET_VGPR; row++) {
        uint32_t variety = one_in(8) ? 3 : COUNT_OF(pool);
        EACH_LANE(i)
            rows[row][i] = pool[below(variety)];
    }
    for (size_t i = 0; i < MEMORY_BYTES / 8; i++)
        pair->memory[0][i] =
            i < 32 ? (uint64_t)pool[below(4)] << 32 | pool[below(4)] : pair->memory[0][i % 31] + (i & 0x180);
    rows[0][SGPR_SPAN + 1] = random_exec();
    make_addresses(rows, reach);
    memcpy(pair->rigs[1]->rows, rows, sizeof pair->rigs[1]->rows);
    memcpy(pair->memory[1], pair->memory[0], MEMORY_BYTES);
}

/* Instructions. */

static Operand random_operand(const Pair *pair, IsaOp op, IsaType type, bool is_result)
{
    static const uint32_t specials[] = {SGPR_VCC, SGPR_VCC, SGPR_VCC, SGPR_VCC, SGPR_NULL, SGPR_EXEC, SGPR_SCC};
    unsigned width = isa_type(type)->width[pair->processor->generation];
    IsaPlace place = isa_type(type)->place;
    IsaUnit unit = isa_info(op)->unit;
    if (!width)
        return NO_OPERAND;
    if (place != PLACE_SCALAR && place != PLACE_LITERAL && unit != UNIT_SALU && unit != UNIT_SMEM && !one_in(4))
        return operand_vgpr(1 + below(MIN(width > 2 ? OFFSET_VGPR : pair->vgpr_span, OFFSET_VGPR - width)), width);
    if (!is_result && one_in(2)) {
        uint64_t bits;
        if (one_in(2) ||
            !constant_from_code(type, one_in(2) ? SOURCE_FIRST_FLOAT + below(9) : SOURCE_ZERO + below(81), &bits))
            bits = constant_from_literal(type, random_word());
        return operand_constant(bits, width);
    }
    if (width == 1 && one_in(3))
        return S(specials[below(COUNT_OF(specials))]);
    return operand_sgpr(FIRST_SGPR + (width > 2 ? 0 : below(4 / width) * width), width);
}

static void add_modifiers(IsaInst *inst)
{
    for (unsigned i = 0; i < isa_info(inst->op)->src_count; i++)
        inst->src[i].modifiers = one_in(2) ? (uint8_t)(below(64) & random_next(&seed)) : 0;
    inst->dst[0].modifiers = one_in(4) ? MODIFIER_HIGH_HALF : 0;
    inst->clamp = one_in(3);
    inst->omod = (uint8_t)(one_in(4) ? below(4) : 0);
    if (one_in(8))
        inst->dpp = (Dpp){.kind = DPP_8, .control = below(1 << 24)};
    else if (one_in(8))
        inst->dpp = (Dpp){DPP_16, below(0x170), below(2), 0, (uint8_t)below(16), (uint8_t)(15 - below(2) * below(16))};
    inst->dpp.bound_control |= one_in(8);
    inst->dpp.fetch_inactive = one_in(4);
}

static void add_address(IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    inst->imm = one_in(2) ? 0 : (int32_t)below(4) * 8 - 8 * one_in(4);
    if (isa_has(inst->op, ISA_TWO_OFFSETS))
        inst->imm = (int32_t)(below(2) << 8 | below(2));
    if (info->unit == UNIT_SMEM) {
        inst->src[0] = S2(BASE_SGPR);
        inst->src[1] = one_in(2) ? S(SMALL_SGPR) : NO_OPERAND;
        inst->imm = (int32_t)below(one_in(8) ? MEMORY_BYTES : 64);
    } else if (info->format == FORMAT_DS) {
        inst->src[0] = V(OFFSET_VGPR);
    } else if (info->format == FORMAT_SCRATCH) {
        inst->src[0] = one_in(4) ? NO_OPERAND : V(OFFSET_VGPR);
        inst->src[2] = one_in(4) ? S(SMALL_SGPR) : NO_OPERAND;
    } else {
        bool has_base = info->format == FORMAT_GLOBAL && !one_in(3);
        inst->src[0] = has_base ? V(OFFSET_VGPR) : V2(ADDRESS_VGPR);
        inst->src[2] = has_base ? S2(BASE_SGPR) : NO_OPERAND;
    }
    if (info->unit == UNIT_VMEM && isa_has(inst->op, ISA_ATOMIC) && one_in(3))
        inst->dst[0] = NO_OPERAND;
}

/* It may well break a rule. */
static IsaInst random_instruction(const Pair *pair, IsaOp op, bool has_modifiers)
{
    const IsaInfo *info = isa_info(op);
    IsaInst inst = {.op = (uint16_t)op};
    for (unsigned i = 0; i < info->dst_count; i++)
        inst.dst[i] = random_operand(pair, op, info->dst[i], true);
    for (unsigned i = 0; i < info->src_count; i++)
        inst.src[i] = random_operand(pair, op, info->src[i], false);
    if (isa_has(op, ISA_ACCESSES_MEMORY))
        add_address(&inst);
    else if (info->unit == UNIT_LDS || info->format == FORMAT_SOPK)
        inst.imm = (int32_t)below(isa_has(op, ISA_SIGNED_IMMEDIATE) ? 0x10000 : 0xe000) -
                   (isa_has(op, ISA_SIGNED_IMMEDIATE) ? 0x8000 : 0);
    inst.is_vop3 = info->unit == UNIT_VALU && info->format != FORMAT_VOP3P && !isa_has(op, ISA_SHORT_ONLY);
    if (has_modifiers)
        add_modifiers(&inst);
    if (isa_has(op, ISA_TIED))
        inst.src[info->src_count - 1] = inst.dst[0];
    if (op == ISA_v_swap_b32)
        inst.dst[1] = inst.src[0];
    return inst;
}

static void emit(Pair *pair, const IsaInst inst[2])
{
    Rig *rig = pair->rigs[0];
    rig->words += isa_encode(pair->processor->generation, inst, rig->code + rig->words);
    memcpy(pair->listed[pair->listed_count++], inst, sizeof pair->listed[0]);
}

static bool emit_random(Pair *pair, IsaOp op, bool wants_modifiers)
{
    for (unsigned attempt = 0; attempt < 5000; attempt++) {
        IsaInst inst[2] = {
            random_instruction(pair, op, wants_modifiers && attempt < 300 && isa_info(op)->unit == UNIT_VALU)};
        if (!isa_broken_rule(pair->processor, inst)) {
            emit(pair, inst);
            return true;
        }
    }
    return false;
}

static void emit_random_dual(Pair *pair)
{
    IsaInst inst[2];
    do {
        for (unsigned half = 0; half < 2; half++) {
            inst[half] = random_instruction(pair, pair->duals[below(pair->dual_count)], false);
            inst[half].is_vop3 = false;
        }
        inst->is_dual = true;
    } while (isa_broken_rule(pair->processor, inst));
    emit(pair, inst);
}

/* Kernels. */

static void begin_kernel(Pair *pair)
{
    static const uint32_t denormal_modes[] = {15, 15, 15, 15, 12, 0, 5, 10};
    Rig *rig = pair->rigs[0];
    uint32_t mode =
        denormal_modes[below(COUNT_OF(denormal_modes))] << MODE_DENORMAL_SHIFT | (one_in(16) ? below(16) : 0);
    rig->descriptor->rsrc1 =
        (rig->descriptor->rsrc1 & ~(MODE_FLOAT_MASK << RSRC1_MODE_SHIFT)) | mode << RSRC1_MODE_SHIFT;
    if (pair->processor->generation == GFX11)
        rig->descriptor->rsrc1 ^= (one_in(2) ? RSRC1_GFX11_IEEE_MODE : 0) | (one_in(2) ? RSRC1_GFX11_DX10_CLAMP : 0);
    pair->listed_count = 0;
    ALU(rig, v_mov_b32, V(WORK_VGPR), K(0));
    ALU(rig, v_lshlrev_b32, V(WORK_VGPR + 1), K(2), V(0));
    for (int row = 1; row <= ADDRESS_VGPR + 1; row++)
        EMIT(rig, global_load_b32, .dst = {V(row)}, .src = {V(WORK_VGPR + 1), NO_OPERAND, S2(0)},
             .imm = row * (int)sizeof(Row));
    ALU(rig, s_mov_b32, S(BASE_SGPR), K((uint32_t)MEMORY_ADDRESS));
    ALU(rig, s_mov_b32, S(BASE_SGPR + 1), K(MEMORY_ADDRESS >> 32));
    ALU(rig, s_mov_b32, S(SMALL_SGPR), K(8));
    EMIT(rig, s_load_b512, .dst = {operand_sgpr(FIRST_SGPR, SGPR_SPAN)}, .src = {S2(0)});
    EMIT(rig, s_load_b64, .dst = {S2(2)}, .src = {S2(0)}, .imm = 4 * SGPR_SPAN);
    ALU(rig, s_mov_b32, S(SGPR_VCC), S(2));
    ALU(rig, s_bitcmp0_b32, NO_OPERAND, S(2), K(0));
    ALU(rig, s_mov_b32, S(SGPR_EXEC), S(3));
}

/* Stores all that the instructions can have changed. */
static void end_kernel(Pair *pair)
{
    Rig *rig = pair->rigs[0];
    const uint32_t scalars[] = {FIRST_SGPR,      FIRST_SGPR + 1, FIRST_SGPR + 2, FIRST_SGPR + 3, FIRST_SGPR + 7,
                                FIRST_SGPR + 15, SGPR_VCC,       SGPR_SCC,       SGPR_EXEC};
    const Operand copy = operand_vgpr(OFFSET_VGPR, 4);
    for (unsigned i = 0; i < COUNT_OF(scalars); i++)
        ALU(rig, v_writelane_b32, V(WORK_VGPR), S(scalars[i]), K(i), V(WORK_VGPR));
    ALU(rig, s_mov_b32, S(SGPR_EXEC), K(UINT32_MAX));
    for (int row = 0; row < OFFSET_VGPR; row++)
        EMIT(rig, global_store_b32, .src = {V(WORK_VGPR + 1), V(row ? row : WORK_VGPR), S2(0)},
             .imm = row * (int)sizeof(Row));
    ALU(rig, v_lshlrev_b32, V(1), K(4), V(0));
    ALU(rig, v_add_nc_u32, V(2), K(DATA_BYTES), V(1));
    for (int part = 0; part < 6; part++) {
        if (part < 4)
            EMIT(rig, scratch_load_b128, .dst = {copy}, .imm = 16 * part);
        else
            EMIT(rig, ds_load_b128, .dst = {copy}, .src = {V(1)}, .imm = 512 * (part - 4));
        EMIT(rig, global_store_b128, .src = {V(2), copy, S2(BASE_SGPR)}, .imm = 512 * part);
    }
    Rig *twin = pair->rigs[1];
    *twin->descriptor = *rig->descriptor;
    memcpy(twin->code, rig->code, sizeof(uint32_t) * (twin->words = rig->words));
    rig_load(rig);
    rig_load(twin);
}

static void show_kernel(const Pair *pair)
{
    printf("%s, descriptor 0x%08x:\n", pair->processor->name, (unsigned)pair->rigs[0]->descriptor->rsrc1);
    for (unsigned i = 0; i < pair->listed_count; i++) {
        char text[ISA_MAX_TEXT];
        isa_print(pair->processor->generation, pair->listed[i], text);
        printf("    %s\n", text);
    }
}

static bool have_same_rows(const Rig *want, const Rig *got)
{
    for (unsigned row = 0; row < RIG_ROWS; row++)
        EACH_LANE(i)
            if (got->rows[row][i] != want->rows[row][i])
                return CHECK_MSG(false, "row %u, lane %u is 0x%08x, not 0x%08x", row, i, (unsigned)got->rows[row][i],
                                 (unsigned)want->rows[row][i]);
    return true;
}

/* Returns how many of the runs met no fault. */
static unsigned compare(Pair *pair, unsigned runs)
{
    static const uint32_t reaches[] = {64, 64, 1024, DATA_BYTES};
    unsigned finished = 0;
    end_kernel(pair);
    while (runs--) {
        Rig *want = pair->rigs[0], *got = pair->rigs[1];
        make_inputs(pair, reaches[below(COUNT_OF(reaches))]);
        SimStatus status = sim_run(want->sim, &want->dispatch, (TaskOrder){0}, &want->fault);
        finished += status == SIM_OK;
        if (!CHECK_EQ(sim_run(got->sim, &got->dispatch, (TaskOrder){0}, &got->fault), status) ||
            !CHECK_TEXT(got->fault.text, want->fault.text) ||
            !CHECK(!status || got->fault.pc - (uintptr_t)got->code == want->fault.pc - (uintptr_t)want->code) ||
            !have_same_rows(want, got) || !CHECK(!memcmp(pair->memory[0], pair->memory[1], MEMORY_BYTES))) {
            show_kernel(pair);
            break;
        }
    }
    return finished;
}

static Family family_of(IsaOp op)
{
    Step step = {.inst = {{.op = (uint16_t)op}}};
    return step_prepare(&step) ? step.family : FAMILY_CONTROL;
}

static void on_each_generation(void (*test)(Pair *pair))
{
    for (unsigned is_gfx12 = 0; is_gfx12 < 2; is_gfx12++) {
        static Pair pair;
        pair.op_count = pair.dual_count = 0;
        for (unsigned i = 0; i < 2; i++) {
            pair.rigs[i] = rig_create(is_gfx12 ? "gfx1200" : "gfx1100", 1);
            sim_set_translation(pair.rigs[i]->sim, i ? SIM_TRANSLATE_ALWAYS : SIM_TRANSLATE_NEVER);
            CHECK(sim_map_at(pair.rigs[i]->sim, MEMORY_ADDRESS, pair.memory[i], MEMORY_BYTES, SIM_READ | SIM_WRITE));
        }
        pair.processor = pair.rigs[0]->processor;
        for (unsigned op = 1; op < ISA_OP_COUNT; op++) {
            if (!isa_exists(op, pair.processor) || family_of(op) == FAMILY_CONTROL || family_of(op) >= FAMILY_TIMING)
                continue;
            pair.ops[pair.op_count++] = op;
            if (isa_info(op)->has_dual)
                pair.duals[pair.dual_count++] = op;
        }
        test(&pair);
        rig_destroy(pair.rigs[0]);
        rig_destroy(pair.rigs[1]);
    }
}

static void check_each_instruction(Pair *pair)
{
    pair->vgpr_span = 20;
    for (const IsaOp *op = pair->ops; op < pair->ops + pair->op_count; op++) {
        unsigned finished = 0, samples = effort * (family_of(*op) == FAMILY_MATRIX ? 32 : 4);
        for (unsigned sample = 0; sample < samples || (!finished && sample < 100); sample++) {
            begin_kernel(pair);
            CHECK_MSG(emit_random(pair, *op, sample % 2), "%s is hardly ever legal", isa_info(*op)->name);
            finished += compare(pair, 6);
        }
        CHECK_MSG(finished, "%s always faults", isa_info(*op)->name);
    }
}

static void each_instruction_does_what_the_interpreter_does(void)
{
    on_each_generation(check_each_instruction);
}

/* Half are of a few kinds that pass masks and SGPRs about, since their order is what a run changes. */
static void emit_random_steps(Pair *pair, unsigned count)
{
    static const IsaOp common[] = {
        ISA_s_mov_b32,     ISA_s_mov_b32,       ISA_s_and_b32,       ISA_s_add_u32,
        ISA_s_cselect_b32, ISA_v_mov_b32,       ISA_v_cndmask_b32,   ISA_v_cmp_lt_u32,
        ISA_v_add_co_u32,  ISA_v_add_co_ci_u32, ISA_v_fma_f64,       ISA_v_xor_b32,
        ISA_v_add_nc_u32,  ISA_v_pk_add_f16,    ISA_v_div_scale_f32, ISA_global_atomic_add_u32};
    while (count--) {
        IsaOp op = one_in(2) ? common[below(COUNT_OF(common))] : pair->ops[below(pair->op_count)];
        if (one_in(10))
            emit_random_dual(pair);
        else if (!isa_has(op, ISA_ACCESSES_MEMORY | ISA_WRITES_EXEC) || one_in(3))
            emit_random(pair, op, one_in(4));
    }
}

/* A loop, which may outlast a turn, and then a part that a branch may skip. */
static void check_random_kernels(Pair *pair)
{
    static const IsaOp branches[] = {ISA_s_cbranch_scc0,  ISA_s_cbranch_scc1,   ISA_s_cbranch_vccz, ISA_s_cbranch_vccnz,
                                     ISA_s_cbranch_execz, ISA_s_cbranch_execnz, ISA_s_branch};
    Rig *rig = pair->rigs[0];
    unsigned finished = 0, kernels = 400 * effort;
    for (unsigned kernel = 0; kernel < kernels; kernel++) {
        pair->vgpr_span = one_in(2) ? 4 : 22;
        begin_kernel(pair);
        ALU(rig, s_mov_b32, S(2), K(one_in(32) ? 70 : below(3)));
        unsigned top = rig->words;
        emit_random_steps(pair, 1 + below(60));
        ALU(rig, s_sub_u32, S(2), S(2), K(1));
        rig_branch_back(rig, ISA_s_cbranch_scc0, top);
        emit_random_steps(pair, below(10));
        uint32_t *branch = &rig->code[rig->words];
        rig_emit(rig, (IsaInst){.op = branches[below(COUNT_OF(branches))]});
        emit_random_steps(pair, below(10));
        *branch |= (uint32_t)(&rig->code[rig->words] - branch - 1);
        finished += compare(pair, 4);
    }
    CHECK_MSG(finished > kernels && finished < 4 * kernels, "%u runs met no fault", finished);
}

static void random_kernels_do_what_the_interpreter_does(void)
{
    on_each_generation(check_random_kernels);
}

static bool is_left_to_interpreter(const char *name)
{
    static const char *const parts[] = {"v_sin_",     "v_cos_",  "v_exp_f16", "v_log_f16", "v_rsq_f16",
                                        "v_sqrt_f16", "_preop_", "_rtz_",     "v_cl",      "v_ctz_"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

/* A formula that the translator cannot read is still right, so only this would notice that it had become slow. */
static void nearly_every_vector_formula_is_translated(void)
{
    static Block block;
    static uint8_t buffer[1 << 16];
    Launch launch = {.processor = processor_named("gfx1200")};
    Wave wave = {.launch = &launch, .mode = MODE_FLOAT_DEFAULT};
    block.wave = &wave;
    block.lanewise.graph = &block.graph;
    block.lanewise.terms = &block.terms;
    block.as = (Assembler){
        buffer, buffer + sizeof buffer, buffer + sizeof buffer, buffer + sizeof buffer, buffer + sizeof buffer, false};
    for (unsigned op = 1; op < ISA_OP_COUNT; op++) {
        const IsaInfo *info = isa_info(op);
        Step step = {.inst = {{.op = (uint16_t)op, .dst = {V(0)}}}};
        for (unsigned i = 0; i < info->src_count; i++)
            step.inst->src[i] = operand_vgpr(2 * i, isa_type(info->src[i])->width[GFX12]);
        run_begin(&block);
        if (step_prepare(&step) && step.family == FAMILY_VECTOR && isa_has(op, ISA_READS_EXEC))
            CHECK_MSG(vector_step_translate(&block, &step) != is_left_to_interpreter(info->name), "%s", info->name);
    }
    CHECK(block.terms.count < MAX_TERMS / 2);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        seed = strtoull(argv[1], NULL, 10);
        effort = (unsigned)strtoul(argv[2], NULL, 10);
    }
    RUN(nearly_every_vector_formula_is_translated);
    if (quick_is_possible()) {
        RUN(each_instruction_does_what_the_interpreter_does);
        RUN(random_kernels_do_what_the_interpreter_does);
    }
    return check_status();
}
