/* Removes the machine instructions whose results nothing reads, such as a shift that selection folded into its user.
 *
 * Definitions precede their uses in wave order, so one backward sweep with use counts finds them all. It would miss
 * the operands of a dead phi, but the optimiser has removed those already. */
#include "back/mir/passes.h"

static void drop_uses(uint32_t *uses, MirInst *inst)
{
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

static void sweep_block(uint32_t *uses, MirInstVec *insts)
{
    bool is_scc_used = false;
    uint32_t first_kept = insts->count;
    for (uint32_t i = insts->count; i-- > 0;) {
        MirInst *inst = insts->items[i];
        if (is_result_used(uses, inst) || (is_scc_used && mir_writes_scc(inst)) || mir_has_side_effect(inst)) {
            is_scc_used = mir_reads_scc(inst) || (is_scc_used && !mir_writes_scc(inst));
            insts->items[--first_kept] = inst;
        } else {
            drop_uses(uses, inst);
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
        sweep_block(uses, &fn->blocks.items[b]->insts);
}
