#include "tests/support/rig.h"
#include "target/isa/codec.h"
#include "tests/support/check.h"
#include <stdlib.h>

enum { IMAGE_BYTES = HSACO_ENTRY_ALIGNMENT + 4 * RIG_WORDS, OFFSET_VGPR = 31, ROW_BYTES = 4 * WAVE_LANES };

Rig *rig_create(const char *processor, unsigned threads)
{
    return rig_create_monitored(processor, threads, NULL);
}

Rig *rig_create_monitored(const char *processor, unsigned threads, Monitor *monitor)
{
    Rig *rig = calloc(1, sizeof *rig);
    void *image = NULL;
    if (!rig || posix_memalign(&image, HSACO_ENTRY_ALIGNMENT, IMAGE_BYTES))
        out_of_memory();
    memset(image, 0xff, IMAGE_BYTES);
    rig->processor = processor_named(processor);
    rig->sim = sim_create(rig->processor, threads);
    if (monitor)
        sim_attach(rig->sim, monitor);
    rig->code = (uint32_t *)image + HSACO_ENTRY_ALIGNMENT / 4;
    rig->descriptor = image;
    *rig->descriptor = (KernelDescriptor){.entry_distance = HSACO_ENTRY_ALIGNMENT,
                                          .rsrc1 = rig->processor->generation == GFX11 ? 0xe0af0003 : 0xe00f0003,
                                          .rsrc2 = 0x1385,
                                          .properties = 0x0408};
    rig->dispatch = (SimDispatch){(uintptr_t)image, (uintptr_t)rig->rows, {32, 1, 1}, {32, 1, 1}, 1024, 64};
    CHECK(sim_map(rig->sim, rig->rows, sizeof rig->rows, SIM_READ | SIM_WRITE));
    return rig;
}

void rig_destroy(Rig *rig)
{
    sim_destroy(rig->sim);
    free(rig->descriptor);
    free(rig);
}

static void encode(Rig *rig, const IsaInst *inst)
{
    const char *rule = isa_broken_rule(rig->processor, inst);
    ASSERT(rig->words + ISA_MAX_WORDS <= RIG_WORDS);
    if (CHECK_MSG(!rule, "%s: %s", isa_info(inst->op)->name, rule))
        rig->words += isa_encode(rig->processor->generation, inst, rig->code + rig->words);
}

void rig_emit(Rig *rig, IsaInst inst)
{
    const IsaInfo *info = isa_info(inst.op);
    inst.is_vop3 = info->unit == UNIT_VALU && info->format != FORMAT_VOP3P && !isa_has(inst.op, ISA_SHORT_ONLY);
    encode(rig, &inst);
}

void rig_emit_dual(Rig *rig, IsaInst x, IsaInst y)
{
    x.is_dual = true;
    encode(rig, (IsaInst[]){x, y});
}

void rig_branch_back(Rig *rig, IsaOp op, unsigned word)
{
    rig_emit(rig, (IsaInst){.op = op, .imm = (int32_t)word - (int32_t)rig->words - 1});
}

void rig_barrier(Rig *rig)
{
    if (rig->processor->generation == GFX11) {
        EMIT(rig, s_barrier, .imm = 0);
    } else {
        EMIT(rig, s_barrier_signal, .src = {K(UINT32_MAX)});
        EMIT(rig, s_barrier_wait, .imm = UINT16_MAX);
    }
}

void rig_load(Rig *rig)
{
    EMIT(rig, s_endpgm, .imm = 0);
    rig->words = 0;
    sim_unmap(rig->sim, rig->descriptor);
    CHECK(sim_map(rig->sim, rig->descriptor, IMAGE_BYTES, SIM_READ | SIM_EXECUTE));
}

SimStatus rig_run(Rig *rig)
{
    rig_load(rig);
    return sim_run(rig->sim, &rig->dispatch, (TaskOrder){0}, &rig->fault);
}

void rig_begin_with_rows(Rig *rig)
{
    ALU(rig, v_lshlrev_b32, V(OFFSET_VGPR), K(2), V(0));
    for (int row = 1; row < RIG_ROWS; row++)
        EMIT(rig, global_load_b32, .dst = {V(row)}, .src = {V(OFFSET_VGPR), NO_OPERAND, S2(0)}, .imm = row * ROW_BYTES);
}

SimStatus rig_run_with_rows(Rig *rig)
{
    ALU(rig, s_mov_b32, S(SGPR_EXEC), K(UINT32_MAX));
    for (int row = 1; row < RIG_ROWS; row++)
        EMIT(rig, global_store_b32, .src = {V(OFFSET_VGPR), V(row), S2(0)}, .imm = row * ROW_BYTES);
    return rig_run(rig);
}
