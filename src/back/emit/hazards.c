/* hazards.c - separates the ALU instructions that the hardware fails to keep apart. docs/isa.md lists the cases.
 *
 * What might still be in flight is carried along every path, so a cure goes only where one of them needs it. */
#include "back/emit/flow.h"
#include "back/emit/pass.h"
#include "target/isa/counters.h"
#include "target/isa/registers.h"

enum { TRANSCENDENTAL_WINDOW = 6 };

typedef struct {
    RegisterSet registers;
    unsigned valus_left; /* until they are safe to read */
} SlowResult;

/* One bit for each SGPR below null: the hazard spares M0 and EXEC. */
typedef struct {
    uint64_t words[2];
} SgprSet;

typedef struct {
    SlowResult transcendental[2]; /* the newest, and the one before */
    RegisterSet matrix_result;    /* if the last VALU was a WMMA */
    bool follows_cmpx;
    SgprSet read_by_valu; /* ever, and in whole pairs */
    SgprSet salu_written, valu_written;
} InFlight;

typedef struct {
    uint16_t waited_fields; /* of s_waitcnt_depctr */
    bool needs_valu;
} Cure;

typedef struct {
    Emitter *emitter;
    Flow flow;
    InFlight *at_start; /* of each block */
    InFlight now;
    Cure *before; /* each instruction */
} Hazards;

static const SgprSet no_sgprs = {{0, 0}}, all_sgprs = {{UINT64_MAX, UINT64_MAX}};
static const SgprSet vcc = {{0, (uint64_t)3 << (SGPR_VCC - 64)}};

static SgprSet either(SgprSet a, SgprSet b)
{
    return (SgprSet){{a.words[0] | b.words[0], a.words[1] | b.words[1]}};
}

static SgprSet both(SgprSet a, SgprSet b)
{
    return (SgprSet){{a.words[0] & b.words[0], a.words[1] & b.words[1]}};
}

static SgprSet without(SgprSet a, SgprSet b)
{
    return (SgprSet){{a.words[0] & ~b.words[0], a.words[1] & ~b.words[1]}};
}

static bool has_any(SgprSet set)
{
    return set.words[0] || set.words[1];
}

static SgprSet whole_pairs(SgprSet set)
{
    for (unsigned i = 0; i < 2; i++)
        set.words[i] = ((set.words[i] | set.words[i] >> 1) & 0x5555555555555555) * 3;
    return set;
}

static SgprSet with_ranges(SgprSet set, const RegisterRange *ranges, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (ranges[i].first < SGPR_NULL)
            set.words[ranges[i].first / 64] |= low_mask(ranges[i].count) << ranges[i].first % 64;
    return set;
}

static void settle(InFlight *now, unsigned fields)
{
    if (fields & DEPCTR_VA_VDST)
        memset(now->transcendental, 0, sizeof now->transcendental);
    if (fields & DEPCTR_SA_SDST)
        now->salu_written = no_sgprs;
    if (fields & DEPCTR_VA_SDST)
        now->valu_written = both(now->valu_written, vcc);
    if (fields & DEPCTR_VA_VCC)
        now->valu_written = without(now->valu_written, vcc);
}

static unsigned fields_for_valu_writes(SgprSet written)
{
    return (has_any(both(written, vcc)) ? DEPCTR_VA_VCC : 0) | (has_any(without(written, vcc)) ? DEPCTR_VA_SDST : 0);
}

/* GFX12: once a VALU has read an SGPR pair, later writes to it are not interlocked, but for a VALU's against a SALU. */
static unsigned step_sgpr_reread(InFlight *now, const EmitInst *inst, bool is_valu)
{
    SgprSet reads = no_sgprs, writes = no_sgprs;
    for (unsigned half = 0; half < emit_span(inst); half++) {
        Footprint footprint;
        isa_footprint(&inst[half].isa, &footprint);
        reads = with_ranges(reads, footprint.reads, footprint.read_count);
        writes = with_ranges(writes, footprint.writes, footprint.write_count);
    }
    bool leaves = inst->isa.op == ISA_s_swappc_b64 || inst->isa.op == ISA_s_setpc_b64;
    SgprSet needed = leaves ? all_sgprs : reads;
    unsigned fields = has_any(both(needed, now->salu_written)) ? DEPCTR_SA_SDST : 0;
    if (is_valu || leaves)
        fields |= fields_for_valu_writes(both(needed, now->valu_written));
    settle(now, fields);
    if (is_valu) {
        now->read_by_valu = either(now->read_by_valu, whole_pairs(reads));
        now->valu_written = either(now->valu_written, both(writes, now->read_by_valu));
    } else if (leaves) {
        now->read_by_valu = all_sgprs;
        now->salu_written = writes;
    } else if (!emit_has(inst, ISA_BRANCHES)) {
        settle(now, fields_for_valu_writes(both(reads, now->valu_written)));
        now->salu_written = either(now->salu_written, both(writes, now->read_by_valu));
    }
    return fields;
}

static bool reads_any(const EmitInst *inst, const RegisterSet *registers, unsigned sources)
{
    for (unsigned half = 0; half < emit_span(inst); half++)
        for (unsigned i = 0; i < MIN(sources, isa_info(inst[half].isa.op)->src_count); i++)
            if (register_set_meets(registers, registers_of(inst[half].isa.src[i])))
                return true;
    return false;
}

/* gfx110x: a VALU soon after a transcendental does not wait for its result. */
static unsigned step_transcendental_use(InFlight *now, const EmitInst *inst)
{
    unsigned fields = 0;
    for (SlowResult *slow = now->transcendental; slow < now->transcendental + 2; slow++) {
        if (!slow->valus_left)
            continue;
        if (reads_any(inst, &slow->registers, COUNT_OF(inst->isa.src)))
            fields = DEPCTR_VA_VDST;
        if (--slow->valus_left == 0)
            *slow = (SlowResult){0};
    }
    settle(now, fields);
    if (emit_has(inst, ISA_TRANSCENDENTAL)) {
        now->transcendental[1] = now->transcendental[0];
        now->transcendental[0] = (SlowResult){.valus_left = TRANSCENDENTAL_WINDOW};
        register_set_add(&now->transcendental[0].registers, registers_of(inst->isa.dst[0]));
    }
    return fields;
}

/* Two kinds of neighbours need any VALU between them. Returns whether this is the second of such a pair. */
static bool step_neighbours(InFlight *now, const EmitInst *inst)
{
    IsaOp op = inst->isa.op;
    bool is_matrix = isa_info(op)->cost == COST_MATRIX;
    bool needs_valu = is_matrix ? reads_any(inst, &now->matrix_result, 2)
                                : now->follows_cmpx && (op == ISA_v_permlane16_b32 || op == ISA_v_permlanex16_b32);
    now->follows_cmpx = isa_has(op, ISA_WRITES_EXEC) ||
                        (isa_info(op)->format == FORMAT_VOPC && inst->isa.dst[0].reg == SGPR_EXEC) ||
                        (op == ISA_v_nop && now->follows_cmpx);
    now->matrix_result = (RegisterSet){0};
    if (is_matrix)
        register_set_add(&now->matrix_result, registers_of(inst->isa.dst[0]));
    return needs_valu;
}

/* The other function may begin or end with anything. */
static void assume_any_neighbour(InFlight *now)
{
    now->follows_cmpx = true;
    register_set_add(&now->matrix_result, (RegisterRange){FIRST_VGPR_NUMBER, MAX_VGPRS});
}

static Cure step(InFlight *now, const Processor *processor, const EmitInst *inst)
{
    IsaUnit unit = isa_info(inst->isa.op)->unit;
    unsigned fields = 0;
    bool needs_valu = unit == UNIT_VALU && step_neighbours(now, inst);
    if (unit == UNIT_SMEM)
        settle(now, DEPCTR_SA_SDST | DEPCTR_VA_SDST | DEPCTR_VA_VCC);
    else if (unit == UNIT_LDS || unit == UNIT_VMEM)
        settle(now, emit_has(inst, ISA_ACCESSES_MEMORY | ISA_CROSS_LANE) ? DEPCTR_VA_VDST : 0);
    else if (processor->generation == GFX12)
        fields = step_sgpr_reread(now, inst, unit == UNIT_VALU);
    else if (unit == UNIT_VALU && processor->traits & ERRATUM_TRANS_USE)
        fields = step_transcendental_use(now, inst);
    if (inst->isa.op == ISA_s_swappc_b64 || inst->isa.op == ISA_s_setpc_b64) {
        fields |= now->transcendental[0].valus_left || now->transcendental[1].valus_left ? DEPCTR_VA_VDST : 0;
        settle(now, DEPCTR_VA_VDST);
        assume_any_neighbour(now);
    }
    return (Cure){(uint16_t)fields, needs_valu};
}

static void visit_block(void *context, uint32_t index)
{
    Hazards *hazards = context;
    const FlowBlock *block = &hazards->flow.blocks.items[index];
    const EmitInst *code = hazards->emitter->function->code.items;
    hazards->now = hazards->at_start[index];
    for (uint32_t i = block->start; i < block->end; i += emit_span(&code[i]))
        if (code[i].kind == EMIT_INST)
            hazards->before[i] = step(&hazards->now, hazards->emitter->processor, &code[i]);
}

static bool unite_sgprs(SgprSet *set, SgprSet other)
{
    bool grows = has_any(without(other, *set));
    *set = either(*set, other);
    return grows;
}

static bool merge_into_block(void *context, uint32_t index)
{
    Hazards *hazards = context;
    InFlight *start = &hazards->at_start[index];
    const InFlight *now = &hazards->now;
    bool grows = now->follows_cmpx && !start->follows_cmpx;
    start->follows_cmpx |= now->follows_cmpx;
    for (unsigned i = 0; i < 2; i++) {
        SlowResult *slow = &start->transcendental[i];
        grows |= register_set_unite(&slow->registers, &now->transcendental[i].registers);
        grows |= now->transcendental[i].valus_left > slow->valus_left;
        slow->valus_left = MAX(slow->valus_left, now->transcendental[i].valus_left);
    }
    grows |= register_set_unite(&start->matrix_result, &now->matrix_result);
    grows |= unite_sgprs(&start->read_by_valu, now->read_by_valu);
    grows |= unite_sgprs(&start->salu_written, now->salu_written);
    grows |= unite_sgprs(&start->valu_written, now->valu_written);
    return grows;
}

static void add_cure(Emitter *emitter, const EmitInst *inst, Cure cure)
{
    Operand first = inst->isa.src[0];
    if (cure.waited_fields)
        rewrite_add(emitter, inst->loc, with_immediate(ISA_s_waitcnt_depctr, DEPCTR_NO_WAIT ^ cure.waited_fields));
    if (cure.needs_valu && isa_info(inst->isa.op)->cost == COST_MATRIX)
        rewrite_add(emitter, inst->loc, (IsaInst){.op = ISA_v_nop});
    else if (cure.needs_valu) /* before a v_permlane, a v_nop is not known to be enough */
        rewrite_add(emitter, inst->loc, (IsaInst){.op = ISA_v_mov_b32, .dst = {first}, .src = {first}});
}

void emit_hazards(Emitter *emitter)
{
    const EmitCode *code = &emitter->function->code;
    Hazards hazards = {emitter, .flow = flow_build(emitter->scratch, emitter->function)};
    hazards.at_start = ARENA_ARRAY(emitter->scratch, InFlight, hazards.flow.blocks.count + 1);
    hazards.before = ARENA_ARRAY(emitter->scratch, Cure, code->count);
    if (!emitter->function->is_kernel) {
        /* The call wrote the return address, in a register that only the caller knows. */
        hazards.at_start[0].read_by_valu = hazards.at_start[0].salu_written = all_sgprs;
        assume_any_neighbour(&hazards.at_start[0]);
    }
    flow_solve(&hazards.flow, (FlowProblem){&hazards, visit_block, merge_into_block});
    for (uint32_t i = 0; i < code->count; i++) {
        add_cure(emitter, &code->items[i], hazards.before[i]);
        rewrite_keep(emitter, &code->items[i]);
    }
    rewrite_finish(emitter);
}
