/* A cycle with several entries becomes a loop: every edge to an entry goes to a new header instead, with a number that
 * says which entry it meant. Nothing is cloned.
 *
 * Only the entries' phis have to move. No other value lives across an entry, except from a block that dominates all. */
#include "ir/dominators.h"
#include "legalize/expand.h"
#include "legalize/graph.h"
#include "legalize/legalize.h"

enum { REACHED = 1, REACHES = 2, IN_CYCLE = REACHED | REACHES };

/* The target of an edge that closes a cycle without being dominated by it, or NULL. */
static IrBlock *find_side_entry(const IrDominators *dominators)
{
    for (uint32_t at = 0; at < dominators->order.count; at++) {
        IrBlock *block = dominators->order.items[at];
        for (uint32_t i = 0; i < block->preds.count; i++) {
            const IrBlock *pred = block->preds.items[i];
            if (dominators->nodes[pred->id].position > at && !ir_dominates(dominators, block, pred))
                return block;
        }
    }
    return NULL;
}

/* Follows edges forwards or backwards from `start`, among the blocks below its immediate dominator. */
static void mark_paths(const IrDominators *dominators, IrBlock *start, uint8_t *marks, uint8_t mark, Arena *scratch)
{
    const IrBlock *top = ir_immediate_dominator(dominators, start);
    IrBlockVec pending = {0};
    for (IrBlock *block = start; block; block = pending.count ? VEC_POP(&pending) : NULL) {
        const IrBlockVec *edges = mark == REACHED ? &block->succs : &block->preds;
        for (uint32_t i = 0; i < edges->count; i++) {
            IrBlock *next = edges->items[i];
            if (!(marks[next->id] & mark) && next != top && ir_dominates(dominators, top, next)) {
                marks[next->id] |= mark;
                VEC_PUSH(scratch, &pending, next);
            }
        }
    }
}

/* An entry's edges from outside the cycle and from inside. A loop that it heads already keeps its back edges. */
typedef struct {
    IrBlock *block;
    IrBlockVec preds[2];
} Entry;

typedef VEC(Entry) Entries;

static Entries find_entries(const IrDominators *dominators, IrBlock *member, Arena *scratch)
{
    uint8_t *marks = ARENA_ARRAY(scratch, uint8_t, dominators->node_count);
    Entries entries = {0};
    mark_paths(dominators, member, marks, REACHED, scratch);
    mark_paths(dominators, member, marks, REACHES, scratch);
    IR_EACH_BLOCK(block, member->func) {
        Entry entry = {.block = block};
        for (uint32_t i = 0; marks[block->id] == IN_CYCLE && i < block->preds.count; i++) {
            IrBlock *pred = block->preds.items[i];
            if (!ir_dominates(dominators, block, pred))
                VEC_PUSH(scratch, &entry.preds[marks[pred->id] == IN_CYCLE], pred);
        }
        if (entry.preds[0].count)
            VEC_PUSH(scratch, &entries, entry);
    }
    return entries;
}

/* The edges to entry `index` of `count` become edges 2 index and 2 index + 1 to the header. */
static void reroute(const Entry *entry, IrBlock *header, uint32_t index, uint32_t count, Arena *scratch)
{
    IrFunc *fn = header->func;
    IrBlock *outer = graph_gather_edges(entry->block, &entry->preds[0], scratch);
    IrBlock *inner = graph_gather_edges(entry->block, &entry->preds[1], scratch);
    uint32_t first_edge = entry->block->preds.count - 2;
    IR_EACH_PHI(phi, entry->block) {
        IrInst *carrier = ir_phi(header, phi->type, phi->loc);
        for (uint32_t i = 0; i < 2 * count; i++)
            ir_add_arg(fn, carrier, i / 2 == index ? ir_arg(phi, first_edge + i % 2) : ir_undef(fn, phi->type));
        ir_add_arg(fn, phi, carrier);
    }
    ir_add_edge(header, entry->block);
    ir_redirect_edge(outer, 0, header);
    ir_redirect_edge(inner, 0, header);
}

static void add_dispatch(const Entries *entries, Arena *scratch)
{
    const IrBlock *first = entries->items[0].block;
    IrFunc *fn = first->func;
    IrBuilder b = ir_builder_at_end(ir_add_block(fn, first->prev), first->first->loc);
    IrInst *selector = ir_phi(b.block, IR_I32, b.loc), *dispatch = ir_build(&b, IR_SWITCH, IR_VOID, 1, &selector);
    for (uint32_t i = 0; i < entries->count; i++) {
        IrInst *number = ir_const(fn, IR_I32, i);
        reroute(&entries->items[i], b.block, i, entries->count, scratch);
        ir_add_arg(fn, selector, number);
        ir_add_arg(fn, selector, number);
        if (i)
            ir_add_arg(fn, dispatch, number);
    }
}

void graph_make_reducible(IrFunc *fn, const PassContext *context)
{
    Arena round = {0};
    PassContext round_context = *context;
    round_context.scratch = &round;
    for (;; arena_reset(&round)) {
        IrDominators dominators = ir_dominators(fn, &round);
        IrBlock *member = find_side_entry(&dominators);
        if (!member)
            break;
        Entries entries = find_entries(&dominators, member, &round);
        ASSERT(entries.count > 1);
        add_dispatch(&entries, &round);
        legalize_switches(fn, &round_context);
    }
    arena_free(&round);
}
