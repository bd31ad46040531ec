/* A switch becomes a balanced tree of comparisons over the runs of values that share a target. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/known.h"

#include <stdlib.h>

/* Up to this many runs are tested one after another. */
enum { MAX_CHAIN = 3 };

typedef struct {
    uint64_t first, last;
    IrBlock *target;
} Run;

typedef struct {
    IrBlock *origin, *fallback;
    IrInst *value;
    SourceLoc loc;
} Switch;

static int compare_runs(const void *a, const void *b)
{
    uint64_t x = ((const Run *)a)->first, y = ((const Run *)b)->first;
    return (x > y) - (x < y);
}

/* Sorted, and without the values that go to the default or cannot occur. */
static uint32_t find_runs(const IrInst *inst, IrKnown known, Run *runs)
{
    IrBlock **targets = inst->block->succs.items;
    uint32_t cases = 0, count = 0;
    for (uint32_t i = 1; i < inst->arg_count; i++) {
        uint64_t value = ir_arg(inst, i)->as.bits;
        if (targets[i] != targets[0] && value >= known.min && value <= known.max)
            runs[cases++] = (Run){value, value, targets[i]};
    }
    qsort(runs, cases, sizeof *runs, compare_runs);
    for (uint32_t i = 0; i < cases; i++) {
        if (count && runs[count - 1].target == runs[i].target && runs[count - 1].last + 1 == runs[i].first)
            runs[count - 1].last++;
        else
            runs[count++] = runs[i];
    }
    return count;
}

/* For an edge that has just been added. The switch's own edges are still there; the tree's blocks have no phis. */
static void copy_phi_arguments(const Switch *s, IrBlock *target)
{
    IR_EACH_PHI(phi, target)
        ir_add_arg(target->func, phi, ir_arg(phi, ir_pred_index(target, s->origin)));
}

static IrInst *is_in_run(IrBuilder *b, IrInst *value, Run run, uint64_t min, uint64_t max)
{
    if (run.first == run.last)
        return expand_compare_const(b, IR_EQUAL, value, run.first);
    if (run.first == min)
        return expand_compare_const(b, IR_LESS, value, run.last + 1);
    if (run.last == max)
        return expand_compare_const(b, IR_GREATER, value, run.first - 1);
    return expand_compare_const(b, IR_LESS, ir_binary_const(b, IR_SUB, value, run.first), run.last - run.first + 1);
}

/* The block that picks among `runs` for a value between `min` and `max`. New blocks follow `after`. */
static IrBlock *build_tree(const Switch *s, IrBlock *after, const Run *runs, uint32_t count, uint64_t min, uint64_t max)
{
    if (!count)
        return s->fallback;
    if (runs->first == min && runs->last == max)
        return runs->target;
    IrBuilder b = ir_builder_at_end(ir_add_block(after->func, after), s->loc);
    IrBlock *if_true, *if_false;
    IrInst *condition;
    if (count > MAX_CHAIN) {
        uint32_t half = count / 2;
        condition = expand_compare_const(&b, IR_LESS, s->value, runs[half].first);
        if_false = build_tree(s, b.block, runs + half, count - half, runs[half].first, max);
        if_true = build_tree(s, b.block, runs, half, min, runs[half].first - 1);
    } else {
        condition = is_in_run(&b, s->value, *runs, min, max);
        if_true = runs->target;
        if_false = build_tree(s, b.block, runs + 1, count - 1, runs->first == min ? runs->last + 1 : min, max);
    }
    ir_branch(&b, condition, if_true, if_false);
    copy_phi_arguments(s, if_true);
    copy_phi_arguments(s, if_false);
    return b.block;
}

static void expand_switch(IrInst *inst, IrKnown known, Arena *scratch)
{
    IrBlock *block = inst->block;
    Switch s = {block, block->succs.items[0], ir_arg(inst, 0), inst->loc};
    Run *runs = ARENA_ARRAY(scratch, Run, inst->arg_count);
    uint32_t old_edges = block->succs.count, count = find_runs(inst, known, runs);
    IrBlock *root = build_tree(&s, block, runs, count, known.min, known.max);
    IrBuilder b = ir_builder_at_end(block, inst->loc);
    ir_remove(inst);
    ir_jump(&b, root);
    copy_phi_arguments(&s, root);
    while (old_edges--)
        ir_remove_edge(block, old_edges);
}

bool legalize_switches(IrFunc *fn, const PassContext *context)
{
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    bool changed = false;
    IR_EACH_BLOCK(block, fn) {
        if (block->last->op == IR_SWITCH) {
            expand_switch(block->last, ir_known(&facts, ir_arg(block->last, 0)), context->scratch);
            changed = true;
        }
    }
    return changed;
}
