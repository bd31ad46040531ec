/* expand.c - turns pseudo-instructions into real ones, and carries out the memory model.
 *
 * Kernels run in WGP mode, where a block spans two L0 caches. So even a fence of block scope must wait for global
 * accesses and invalidate. Those waits are left as EMIT_DRAIN, for the pass that knows what is outstanding. */
#include "back/emit/flow.h"
#include "back/emit/pass.h"
#include "target/isa/counters.h"

enum { ALL_COUNTERS = (1 << COUNTER_COUNT) - 1 };
enum {
    TRAP_ABORT = 2,
    MESSAGE_INTERRUPT = 1,
    MESSAGE_GET_DOORBELL = 128,
    DOORBELL_MASK = 0x3ff,
    QUEUE_ABORT = 0x400,
    HALT_FATALLY = 5
};

static bool is_gfx12(const Emitter *emitter)
{
    return emitter->processor->generation == GFX12;
}

static uint8_t gfx12_scope_bits(EmitScope scope)
{
    static const uint8_t scopes[] = {CACHE_SCOPE_CU, CACHE_SCOPE_SE, CACHE_SCOPE_DEVICE, CACHE_SCOPE_SYSTEM};
    return (uint8_t)(scopes[scope] << CACHE_SCOPE_SHIFT);
}

static void drain(Emitter *emitter, SourceLoc loc, int counters)
{
    rewrite_keep(emitter, &(EmitInst){.kind = EMIT_DRAIN, .isa.imm = counters, .loc = loc});
}

static void invalidate(Emitter *emitter, SourceLoc loc, EmitScope scope)
{
    if (is_gfx12(emitter)) {
        rewrite_add(emitter, loc, (IsaInst){.op = ISA_global_inv, .cache = gfx12_scope_bits(scope)});
        return;
    }
    if (scope == EMIT_SCOPE_DEVICE || scope == EMIT_SCOPE_SYSTEM)
        rewrite_add(emitter, loc, (IsaInst){.op = ISA_buffer_gl1_inv});
    rewrite_add(emitter, loc, (IsaInst){.op = ISA_buffer_gl0_inv});
}

static void expand_fence(Emitter *emitter, const EmitInst *fence)
{
    if (fence->notes)
        rewrite_keep(emitter, fence);
    if (fence->scope == EMIT_SCOPE_WAVE)
        return;
    if (is_gfx12(emitter) && fence->scope == EMIT_SCOPE_SYSTEM && fence->order != EMIT_ACQUIRE)
        rewrite_add(emitter, fence->loc, (IsaInst){.op = ISA_global_wb, .cache = gfx12_scope_bits(fence->scope)});
    drain(emitter, fence->loc, ALL_COUNTERS);
    if (fence->order != EMIT_RELEASE)
        invalidate(emitter, fence->loc, fence->scope);
}

static void expand_barrier(Emitter *emitter, const EmitInst *barrier, bool invalidates)
{
    SourceLoc loc = barrier->loc;
    drain(emitter, loc, ALL_COUNTERS);
    if (is_gfx12(emitter)) {
        IsaInst signal = {.op = ISA_s_barrier_signal, .src = {operand_constant(UINT32_MAX, 1)}};
        rewrite_add(emitter, loc, signal)->notes = barrier->notes;
        rewrite_add(emitter, loc, with_immediate(ISA_s_barrier_wait, UINT16_MAX));
    } else {
        rewrite_add(emitter, loc, (IsaInst){.op = ISA_s_barrier})->notes = barrier->notes;
    }
    if (invalidates)
        invalidate(emitter, loc, EMIT_SCOPE_BLOCK);
}

static bool may_access_global_memory(const EmitInst *inst)
{
    IsaFormat format = isa_info(inst->isa.op)->format;
    return emit_has(inst, ISA_ACCESSES_MEMORY) && (format == FORMAT_GLOBAL || format == FORMAT_FLAT);
}

static uint8_t gfx11_cache_bits(const EmitInst *inst)
{
    bool is_load = emit_has(inst, ISA_LOADS);
    if (emit_has(inst, ISA_ATOMIC))
        return 0;
    switch (inst->access) {
    case EMIT_VOLATILE: return CACHE_DLC | (is_load ? CACHE_GLC : 0);
    case EMIT_ATOMIC: return is_load && inst->scope != EMIT_SCOPE_WAVE ? CACHE_GLC : 0;
    default: return 0;
    }
}

static uint8_t gfx12_cache_bits(const EmitInst *inst)
{
    if (inst->access == EMIT_ATOMIC || emit_has(inst, ISA_ATOMIC))
        return gfx12_scope_bits(inst->access == EMIT_ATOMIC ? inst->scope : EMIT_SCOPE_DEVICE);
    return inst->access == EMIT_VOLATILE ? gfx12_scope_bits(EMIT_SCOPE_SYSTEM) : 0;
}

static void expand_global_access(Emitter *emitter, const EmitInst *inst)
{
    rewrite_keep(emitter, inst)->isa.cache = is_gfx12(emitter) ? gfx12_cache_bits(inst) : gfx11_cache_bits(inst);
    if (inst->access == EMIT_VOLATILE)
        drain(emitter, inst->loc, 1 << (inst->isa.dst[0].kind == OPERAND_NONE ? COUNTER_STORE : COUNTER_LOAD));
}

static void expand_address(Emitter *emitter, const EmitInst *address)
{
    uint32_t low = address->isa.dst[0].reg;
    Operand high = operand_sgpr(low + 1, 1);
    rewrite_add(emitter, address->loc, (IsaInst){.op = ISA_s_getpc_b64, .dst = {operand_sgpr(low, 2)}});
    if (is_gfx12(emitter)) /* its s_getpc_b64 extends the 48 bits with zeros */
        rewrite_add(emitter, address->loc, (IsaInst){.op = ISA_s_sext_i32_i16, .dst = {high}, .src = {high}});
    for (uint32_t half = 0; half < 2; half++) {
        EmitInst *add = rewrite_add(
            emitter, address->loc, scalar_update(half ? ISA_s_addc_u32 : ISA_s_add_u32, low + half, FIXUP_PLACEHOLDER));
        add->fixup = half ? FIXUP_SYMBOL_HIGH : FIXUP_SYMBOL_LOW;
        add->symbol = address->symbol;
        add->addend = address->addend;
    }
}

/* Where s_trap may do nothing, the wave then asks its queue to abort, and halts. */
static void expand_trap(Emitter *emitter, SourceLoc loc)
{
    rewrite_add(emitter, loc, with_immediate(ISA_s_trap, TRAP_ABORT));
    if (!(emitter->processor->traits & ERRATUM_TRAP2)) {
        rewrite_add(emitter, loc, (IsaInst){.op = ISA_s_endpgm});
        return;
    }
    uint32_t halt = emitter->function->label_count++;
    rewrite_add(emitter, loc,
                (IsaInst){.op = ISA_s_sendmsg_rtn_b32, .imm = MESSAGE_GET_DOORBELL, .dst = {operand_sgpr(0, 1)}});
    rewrite_add(emitter, loc, scalar_update(ISA_s_and_b32, 0, DOORBELL_MASK));
    rewrite_add(emitter, loc, scalar_update(ISA_s_or_b32, 0, QUEUE_ABORT))->isa.dst[0].reg = SGPR_M0;
    rewrite_add(emitter, loc, with_immediate(ISA_s_sendmsg, MESSAGE_INTERRUPT));
    rewrite_add_label(emitter, halt);
    rewrite_add(emitter, loc, with_immediate(ISA_s_sethalt, HALT_FATALLY));
    rewrite_add(emitter, loc, (IsaInst){.op = ISA_s_branch})->label = halt;
}

/* Whether the instruction can change global memory, or learn that another block has. */
static bool brings_news(const EmitInst *inst)
{
    if (inst->kind == EMIT_FENCE)
        return inst->scope != EMIT_SCOPE_WAVE;
    bool is_ordinary_load = emit_has(inst, ISA_LOADS) && (inst->access == EMIT_PLAIN || inst->access == EMIT_INVARIANT);
    return emit_has(inst, ISA_CALLS) || (may_access_global_memory(inst) && !is_ordinary_load);
}

typedef struct {
    const EmitCode *code;
    Flow flow;
    bool *has_news_at_start;
    bool has_news, reaches_barrier;
} News;

static void carry_news(void *context, uint32_t index)
{
    News *news = context;
    const FlowBlock *block = &news->flow.blocks.items[index];
    news->has_news = news->has_news_at_start[index];
    for (uint32_t i = block->start; i < block->end; i++) {
        const EmitInst *inst = &news->code->items[i];
        news->has_news |= brings_news(inst);
        news->reaches_barrier |= news->has_news && (inst->kind == EMIT_BARRIER || emit_has(inst, ISA_CALLS));
    }
}

static bool merge_news(void *context, uint32_t block)
{
    News *news = context;
    bool is_new = news->has_news && !news->has_news_at_start[block];
    news->has_news_at_start[block] |= news->has_news;
    return is_new;
}

/* If no wave can have touched global memory in that way before any barrier, no cache can be stale after one. */
static bool barriers_must_invalidate(const Emitter *emitter)
{
    News news = {.code = &emitter->function->code, .flow = flow_build(emitter->scratch, emitter->function)};
    news.has_news_at_start = ARENA_ARRAY(emitter->scratch, bool, news.flow.blocks.count);
    flow_solve(&news.flow, (FlowProblem){&news, carry_news, merge_news});
    return news.reaches_barrier || !emitter->function->is_kernel;
}

void emit_expand(Emitter *emitter)
{
    const EmitCode *code = &emitter->function->code;
    bool has_barrier = false, has_noted_fence = false;
    for (uint32_t i = 0; i < code->count; i++) {
        has_barrier |= code->items[i].kind == EMIT_BARRIER;
        has_noted_fence |= code->items[i].kind == EMIT_FENCE && code->items[i].notes;
    }
    bool invalidates = has_barrier && barriers_must_invalidate(emitter);
    VEC_RESERVE(emitter->scratch, &emitter->rewritten, code->count + code->count / 2);
    for (uint32_t i = 0; i < code->count; i++) {
        const EmitInst *inst = &code->items[i];
        if (inst->kind == EMIT_FENCE)
            expand_fence(emitter, inst);
        else if (inst->kind == EMIT_BARRIER)
            expand_barrier(emitter, inst, invalidates);
        else if (inst->kind == EMIT_ADDRESS)
            expand_address(emitter, inst);
        else if (inst->kind == EMIT_TRAP)
            expand_trap(emitter, inst->loc);
        else if (may_access_global_memory(inst))
            expand_global_access(emitter, inst);
        else
            rewrite_keep(emitter, inst)->isa.is_dual = false;
    }
    rewrite_finish(emitter);
    if (has_noted_fence)
        emit_attach_notes(emitter);
}
