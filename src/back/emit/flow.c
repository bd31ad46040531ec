/* flow.c - cuts a list of instructions into basic blocks, and visits them until a forward data-flow problem settles. */
#include "back/emit/flow.h"
#include "back/emit/pass.h"

static bool stops_flow(const EmitInst *inst)
{
    return inst->kind == EMIT_TRAP || emit_has(inst, ISA_NO_FALL_THROUGH);
}

static void link_blocks(Flow *flow, const EmitCode *code, const uint32_t *after_block_of_label)
{
    for (uint32_t index = 0; index < flow->blocks.count; index++) {
        FlowBlock *block = &flow->blocks.items[index];
        const EmitInst *last = &code->items[block->end - 1];
        if (!stops_flow(last) && index + 1 < flow->blocks.count)
            block->successors[block->successor_count++] = index + 1;
        if (!emit_has(last, ISA_BRANCHES))
            continue;
        ASSERT(after_block_of_label[last->label]);
        uint32_t target = after_block_of_label[last->label] - 1;
        block->successors[block->successor_count++] = target;
        flow->blocks.items[target].is_loop_header |= target <= index;
    }
}

Flow flow_build(Arena *arena, const EmitFunction *function)
{
    Flow flow = {.arena = arena};
    const EmitCode *code = &function->code;
    uint32_t *after_block_of_label = ARENA_ARRAY(arena, uint32_t, function->label_count);
    bool has_ended = true;
    for (uint32_t i = 0; i < code->count; i++) {
        const EmitInst *inst = &code->items[i];
        ASSERT((inst->kind != EMIT_LABEL && !emit_has(inst, ISA_BRANCHES)) || inst->label < function->label_count);
        if (has_ended || (inst->kind == EMIT_LABEL && inst[-1].kind != EMIT_LABEL))
            VEC_PUSH(arena, &flow.blocks, (FlowBlock){.start = i});
        if (inst->kind == EMIT_LABEL)
            after_block_of_label[inst->label] = flow.blocks.count;
        VEC_LAST(&flow.blocks).end = i + 1;
        has_ended = stops_flow(inst) || emit_has(inst, ISA_BRANCHES);
    }
    link_blocks(&flow, code, after_block_of_label);
    return flow;
}

void flow_solve(const Flow *flow, FlowProblem problem)
{
    bool *is_settled = ARENA_ARRAY(flow->arena, bool, flow->blocks.count);
    /* When a back edge changes a header's state, the walk returns there at once. So a loop settles before its exits
     * are visited. */
    for (uint32_t index = 0, next; index < flow->blocks.count; index = next) {
        next = index + 1;
        if (is_settled[index])
            continue;
        is_settled[index] = true;
        problem.visit(problem.context, index);
        const FlowBlock *block = &flow->blocks.items[index];
        for (uint32_t i = 0; i < block->successor_count; i++) {
            uint32_t successor = block->successors[i];
            if (problem.merge(problem.context, successor)) {
                is_settled[successor] = false;
                next = MIN(next, successor);
            }
        }
    }
}
