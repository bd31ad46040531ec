/* Liveness of the scalar registers, as a backward flow over sets of 128 bits. */
#include "back/emit/scalars.h"

#include "back/emit/flow.h"
#include "back/emit/pass.h"

static Scalars scalars_in(const RegisterRange *ranges, unsigned count)
{
    Scalars set = {{0}};
    for (const RegisterRange *range = ranges; range < ranges + count; range++) {
        unsigned first = range->first == SGPR_SCC ? SGPR_NULL : range->first;
        for (unsigned reg = first; reg < MIN(first + range->count, 128); reg++)
            set.words[reg / 64] |= (uint64_t)1 << reg % 64;
    }
    return set;
}

ScalarUse scalar_use(const EmitInst *inst)
{
    Footprint footprint;
    if (inst->kind != EMIT_INST)
        return (ScalarUse){{{0}}, {{0}}};
    if (emit_has(inst, ISA_CALLS) || inst->isa.op == ISA_s_setpc_b64)
        return (ScalarUse){{{UINT64_MAX, UINT64_MAX}}, {{0}}};
    isa_footprint(&inst->isa, &footprint);
    return (ScalarUse){scalars_in(footprint.reads, footprint.read_count),
                       scalars_in(footprint.writes, footprint.write_count)};
}

static Scalars live_before(Scalars after, ScalarUse use)
{
    for (unsigned i = 0; i < 2; i++)
        after.words[i] = (after.words[i] & ~use.writes.words[i]) | use.reads.words[i];
    return after;
}

Scalars *scalars_live_after(Arena *arena, const EmitFunction *function)
{
    const EmitCode *code = &function->code;
    Flow flow = flow_build(arena, function);
    ScalarUse *uses = ARENA_ARRAY(arena, ScalarUse, code->count);
    Scalars *after = ARENA_ARRAY(arena, Scalars, code->count),
            *at_start = ARENA_ARRAY(arena, Scalars, flow.blocks.count);
    for (uint32_t i = 0; i < code->count; i++)
        uses[i] = scalar_use(&code->items[i]);
    for (bool is_settled = false; !is_settled;) {
        is_settled = true;
        for (uint32_t index = flow.blocks.count; index--;) {
            const FlowBlock *block = &flow.blocks.items[index];
            Scalars live = {{0}};
            for (uint32_t i = 0; i < block->successor_count; i++)
                live = live_before(live, (ScalarUse){.reads = at_start[block->successors[i]]});
            for (uint32_t i = block->end; i-- > block->start;)
                live = live_before(after[i] = live, uses[i]);
            is_settled &= !block->is_loop_header || !memcmp(&live, &at_start[index], sizeof live);
            at_start[index] = live;
        }
    }
    return after;
}
