/* Removes the machine instructions whose results nothing reads, such as a shift that selection folded into its user.
 *
 * Definitions precede their uses in wave order, so one backward sweep with use counts finds them all. It misses
 * what only a dead phi reads round a loop, but the optimiser has removed nearly all of those. */
#include "back/mir/passes.h"

static void drop_uses(uint32_t *uses, const MirBlock *block, MirInst *inst)
{
    for (uint32_t edge = 0; inst->kind == MIR_PHI && edge < block->preds.count; edge++)
        if (mir_is_virtual(inst->incoming[edge]))
            uses[mir_slot(inst->incoming[edge], 0)]--;
    MIR_EACH_SRC(src, inst)
        for (unsigned word = 0; mir_is_virtual(*src) && word < src->width; word++)
            uses[mir_slot(*src, word)]--;
}

static bool is_result_used(const uint32_t *uses, MirInst *inst)
{
    MIR_EACH_DST(dst, inst)
        for (unsigned word = 0; mir_is_virtual(*dst) && word < dst->width; word++)
            if (uses[mir_slot(*dst, word)])
                return true;
    return false;
}

static void sweep_block(uint32_t *uses, MirBlock *block)
{
    MirInstVec *insts = &block->insts;
    bool is_scc_used = false;
    uint32_t first_kept = insts->count;
    for (uint32_t i = insts->count; i-- > 0;) {
        MirInst *inst = insts->items[i];
        if (is_result_used(uses, inst) || (is_scc_used && mir_writes_scc(inst)) ||
            (inst->kind != MIR_PHI && mir_has_side_effect(inst))) {
            is_scc_used = mir_reads_scc(inst) || (is_scc_used && !mir_writes_scc(inst));
            insts->items[--first_kept] = inst;
        } else {
            drop_uses(uses, block, inst);
        }
    }
    insts->items += first_kept;
    insts->count -= first_kept;
    insts->capacity -= first_kept;
}

void mir_remove_dead(MirFunc *fn, Arena *scratch)
{
    uint32_t *uses = mir_count_reads(fn, scratch);
    for (uint32_t b = fn->blocks.count; b-- > 0;)
        sweep_block(uses, fn->blocks.items[b]);
}
