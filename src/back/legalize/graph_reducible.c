/* A cycle with several entries becomes a loop: the edges that enter it, and those that go back to an entry, lead to a
 * new header instead, with a number that says which entry they meant. Nothing is cloned.
 *
 * Only the entries' phis have to move. No other value lives across an entry, except from a block that dominates all.
 *
 *     if (c) goto B;              entry = c ? 1 : 0;
 *     A: ...                =>    H: if (entry == 1) goto B;
 *     B: ... goto A;              A: ...
 *                                 B: ... entry = 0; goto H;
 */
#include "back/legalize/expand.h"
#include "back/legalize/graph.h"
#include "back/legalize/legalize.h"
#include "middle/ir/dominators.h"

enum { REACHED = 1, REACHES = 2, IN_CYCLE = REACHED | REACHES };

/* Whether the edge closes a cycle whose blocks its target does not all dominate. */
static bool is_side_edge(const IrDominators *dominators, const IrBlock *from, const IrBlock *to)
{
    return dominators->nodes[from->id].position > dominators->nodes[to->id].position &&
           !ir_dominates(dominators, to, from);
}

static IrBlock *find_side_entry(const IrDominators *dominators)
{
    for (uint32_t at = 0; at < dominators->order.count; at++) {
        IrBlock *block = dominators->order.items[at];
        for (uint32_t i = 0; i < block->preds.count; i++)
            if (is_side_edge(dominators, block->preds.items[i], block))
                return block;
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

/* An entry's edges from outside the cycle, and its backward ones from inside. A loop that it heads already keeps its
 * back edges. */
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
            bool is_inside = marks[pred->id] == IN_CYCLE;
            if (!is_inside || is_side_edge(dominators, pred, block))
                VEC_PUSH(scratch, &entry.preds[is_inside], pred);
        }
        if (entry.preds[0].count)
            VEC_PUSH(scratch, &entries, entry);
    }
    return entries;
}

/* The header's phis carry values on to an entry's. Only one entry is meant at a time, so all share them. */
typedef struct {
    IrBlock *block;
    IrInst *selector;
    IrInstVec carriers[IR_TYPE_COUNT];
} Header;

static IrInst *find_carrier(Header *header, const IrInst *phi, uint32_t index, Arena *scratch)
{
    IrInstVec *carriers = &header->carriers[phi->type];
    if (index == carriers->count) {
        IrInst *carrier = ir_phi(header->block, phi->type, phi->loc);
        while (carrier->arg_count < header->block->preds.count)
            ir_add_arg(header->block->func, carrier, ir_undef(header->block->func, phi->type));
        VEC_PUSH(scratch, carriers, carrier);
    }
    return carriers->items[index];
}

/* The entry's last edge is the one from the header. */
static void reroute(Header *header, IrBlock *entry, const IrBlockVec *preds, IrInst *number, Arena *scratch)
{
    IrFunc *fn = entry->func;
    IrBlock *gate = graph_gather_edges(entry, preds, scratch);
    uint32_t taken[IR_TYPE_COUNT] = {0}, edge = header->block->preds.count;
    IrInstVec values = {0};
    IR_EACH_PHI(phi, entry)
        VEC_PUSH(scratch, &values, ir_arg(phi, phi->arg_count - 1));
    ir_redirect_edge(gate, 0, header->block);
    IR_EACH_PHI(phi, header->block)
        ir_add_arg(fn, phi, phi == header->selector ? number : ir_undef(fn, phi->type));
    IrInst **value = values.items;
    IR_EACH_PHI(phi, entry) {
        IrInst *carrier = find_carrier(header, phi, taken[phi->type]++, scratch);
        ir_set_arg(carrier, edge, *value++);
        ir_set_arg(phi, phi->arg_count - 1, carrier);
    }
}

static void add_dispatch(const Entries *entries, Arena *scratch)
{
    const IrBlock *first = entries->items[0].block;
    IrFunc *fn = first->func;
    IrBuilder b = ir_builder_at_end(ir_add_block(fn, first->prev), first->first->loc);
    Header header = {b.block, .selector = ir_phi(b.block, IR_I32, b.loc)};
    IrInst *dispatch = ir_build(&b, IR_SWITCH, IR_VOID, 1, &header.selector);
    for (uint32_t i = 0; i < entries->count; i++) {
        const Entry *entry = &entries->items[i];
        IrInst *number = ir_const(fn, IR_I32, i);
        if (i)
            ir_add_arg(fn, dispatch, number);
        ir_add_edge(b.block, entry->block);
        IR_EACH_PHI(phi, entry->block)
            ir_add_arg(fn, phi, ir_undef(fn, phi->type));
        for (size_t side = 0; side < COUNT_OF(entry->preds); side++)
            if (entry->preds[side].count)
                reroute(&header, entry->block, &entry->preds[side], number, scratch);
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
        pass_run(&round_context, legalize_switches, fn);
    }
    arena_free(&round);
}
