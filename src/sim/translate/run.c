/* run.c - the wave's registers as the run sees them, and the stores that end it. See block.h. */
#include "sim/translate/block.h"

/* The host overlaps the four turns of a short loop, which hides the latency of a chain of instructions. */
enum { RUN_OPERATIONS = 128, RUN_VGPRS = 12 };

void run_begin(Block *block)
{
    graph_clear(&block->graph);
    memset(&block->results, 0, sizeof block->results);
}

static ptrdiff_t vgpr_offset(unsigned reg)
{
    return (ptrdiff_t)(reg * sizeof(Row));
}

Value run_lanes_of(Block *block, Value word)
{
    Graph *graph = &block->graph;
    Value bits = graph_row(graph, CONSTANTS, x86_constant(&block->as, lane_bits, sizeof lane_bits));
    return graph_op(graph, AVX_vpcmpeqd, graph_op(graph, AVX_vpand, word, bits), bits);
}

/* Inactive lanes hold anything while the run lasts. Only here do VGPRs keep theirs, and masks lose theirs. */
static void store_results(Block *block)
{
    Graph *graph = &block->graph;
    Results *results = &block->results;
    Value active = wave_exec(block->wave) == UINT32_MAX ? graph_constant(graph, UINT32_MAX)
                                                        : run_lanes_of(block, graph_word(graph, sgpr_place(SGPR_EXEC)));
    struct {
        Operand reg;
        Value value;
    } stores[RUN_VGPRS + 2 + MAX_MASK_OUTPUTS], *end = stores;
    for (unsigned reg = 0; reg < MAX_VGPRS; reg++) {
        if (!results->vgprs[reg] || !block_needs(block, block->now, end->reg = operand_vgpr(reg, 1)))
            continue;
        Value merged = graph_select(graph, active, results->vgprs[reg], graph_row(graph, VGPRS, vgpr_offset(reg)));
        end++->value = graph_copy_if_row(graph, merged);
    }
    for (unsigned reg = 0; results->mask_count && reg < SGPR_DISCARD; reg++)
        if (results->masks[reg] && block_needs(block, block->now, end->reg = operand_sgpr(reg, 1)))
            end++->value = graph_op(graph, AVX_vpand, results->masks[reg], active);
    for (ptrdiff_t i = 0; i < end - stores; i++) {
        if (stores[i].reg.kind == OPERAND_VGPR)
            graph_store_row(graph, VGPRS, vgpr_offset(stores[i].reg.reg), stores[i].value);
        else
            graph_store_mask(graph, sgpr_place(stores[i].reg.reg), stores[i].value);
    }
    if (end != stores || graph->is_full)
        graph_emit(graph, &block->as);
}

void run_end(Block *block)
{
    if (block->results.vgpr_count || block->results.mask_count)
        store_results(block);
    if (block->graph.count > 1)
        run_begin(block);
}

void run_make_room(Block *block)
{
    const Results *results = &block->results;
    if (block->graph.operations > RUN_OPERATIONS || results->vgpr_count >= RUN_VGPRS ||
        results->mask_count == MAX_MASK_OUTPUTS)
        run_end(block);
}

void run_settle(Block *block, Operand source)
{
    for (unsigned i = 0; source.kind == OPERAND_SGPR && i < source.width; i++)
        if (block->results.masks[source.reg + i])
            run_end(block);
}

static void save_word(Block *block, unsigned reg)
{
    Results *results = &block->results;
    if (results->saved_count == MAX_SAVED_WORDS)
        run_end(block);
    Place saved = frame_place(offsetof(Frame, saved_words) + results->saved_count * sizeof(uint32_t));
    if (!graph_move_word(&block->graph, sgpr_place(reg), saved))
        return;
    results->saved_count++;
    x86_op(&block->as, X86_MOV, BITS_32, RAX, sgpr_place(reg));
    x86_op(&block->as, X86_STORE, BITS_32, RAX, saved);
}

void run_yield(Block *block, Operand result)
{
    for (unsigned reg = result.reg; result.kind == OPERAND_SGPR && reg < result.reg + result.width; reg++) {
        if (reg == SGPR_EXEC)
            run_end(block);
        save_word(block, reg);
        block->results.mask_count -= block->results.masks[reg] != 0;
        block->results.masks[reg] = 0;
        block->sgprs[reg].is_known = false;
    }
}

Value run_read(Block *block, Operand source, unsigned word)
{
    Graph *graph = &block->graph;
    unsigned reg = source.reg + word;
    if (source.kind == OPERAND_VGPR)
        return block->results.vgprs[reg] ? block->results.vgprs[reg] : graph_row(graph, VGPRS, vgpr_offset(reg));
    if (source.kind != OPERAND_SGPR)
        return graph_constant(graph, (uint32_t)(source.bits >> 32 * word));
    return block->sgprs[reg].is_known ? graph_constant(graph, block->sgprs[reg].word)
                                      : graph_word(graph, sgpr_place(reg));
}

Value run_read_mask(Block *block, Operand source)
{
    if (source.kind == OPERAND_SGPR && block->results.masks[source.reg])
        return block->results.masks[source.reg];
    return run_lanes_of(block, run_read(block, source, 0));
}

void run_write(Block *block, Operand result, unsigned word, Value value)
{
    Results *results = &block->results;
    unsigned reg = result.reg + word;
    if (result.kind == OPERAND_VGPR) {
        results->vgpr_count += !results->vgprs[reg];
        results->vgprs[reg] = value;
    } else if (result.kind == OPERAND_SGPR && reg < SGPR_DISCARD) {
        results->mask_count += !results->masks[reg];
        results->masks[reg] = value;
        block->sgprs[reg].is_known = false;
    }
}
