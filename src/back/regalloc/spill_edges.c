/* Decides which words are in registers as a block starts, and makes its predecessors agree. See spiller.h.
 *
 * What an edge needs goes at the end of the block that it leaves. A store there is harmless to the other successor,
 * but a reload might not fit. So a join takes what it finds, and only a loop, where it matters most, makes demands. */
#include "back/regalloc/spiller.h"

#include <stdlib.h>

/* In points: a word that some paths lack is reloaded on those only if the join needs it this soon. */
enum { SOON = 256 };

static uint32_t start_of(const Spiller *s, const MirBlock *block)
{
    return s->demand->bundles->liveness.block_starts[block->index];
}

static int by_word(const void *left, const void *right)
{
    const Held *a = left, *b = right;
    return (a->word > b->word) - (a->word < b->word);
}

/* Neighbours in the list that are neighbours in a bundle load together. */
static void reload_missing(Spiller *s, HeldVec *entry)
{
    const Word *words = s->demand->words;
    qsort(entry->items, entry->count, sizeof(Held), by_word);
    for (uint32_t i = 0, count; i < entry->count; i += count) {
        uint32_t first = entry->items[i].word;
        for (count = 1; i + count < entry->count; count++)
            if (entry->items[i + count].word != first + count || words[first + count].bundle != words[first].bundle)
                break;
        spill_reload(s, first, count);
    }
}

/* Brings the end of the current block into line with `entry`, which is how `to` starts. */
static void conform(Spiller *s, const MirBlock *to, HeldVec *entry)
{
    uint32_t mark = ++s->last_mark, missing = 0;
    for (uint32_t i = 0; i < entry->count; i++) {
        Held *held = spill_find(s, entry->items[i].word);
        s->words[entry->items[i].word].mark = mark;
        missing += !held;
        if (held)
            held->next_use = 0;
    }
    for (uint32_t i = 0; i < s->held.count; i++) {
        const Held *held = &s->held.items[i];
        if (held->is_dirty && s->words[held->word].mark != mark &&
            demand_is_live(s->demand, held->word, start_of(s, to)))
            spill_store(s, held->word);
    }
    if (missing) {
        spill_make_room(s, missing, spill_capacity(s, s->point));
        reload_missing(s, entry);
    }
    for (Held *wanted = entry->items; wanted && wanted < entry->items + entry->count; wanted++) {
        Held *held = spill_find(s, wanted->word);
        held->next_use = 0;
        wanted->stay = stay_unite(s, wanted->stay, held->stay);
        if (!wanted->is_dirty)
            spill_store(s, wanted->word);
    }
}

/* Joins. */

/* The words that any predecessor holds for the block. It counts the holders of each. */
static HeldVec gather_candidates(Spiller *s, const MirBlock *block)
{
    HeldVec candidates = {0};
    uint32_t first_mark = s->last_mark + 1; /* later marks are positions in the list */
    for (uint32_t p = 0; p < block->preds.count; p++) {
        const HeldVec *held = &s->blocks[block->preds.items[p]->index].at_exit;
        VEC_RESERVE(s->arena, &candidates, held->count);
        for (uint32_t i = 0; i < held->count; i++) {
            WordState *word = &s->words[held->items[i].word];
            if (word->mark < first_mark) {
                if (!demand_is_live(s->demand, held->items[i].word, start_of(s, block)))
                    continue;
                VEC_PUSH(s->arena, &candidates, ((Held){.word = held->items[i].word}));
                word->mark = ++s->last_mark;
                word->holders = word->branching_holders = 0;
            }
            candidates.items[word->mark - first_mark].is_dirty |= held->items[i].is_dirty;
            word->holders++;
            word->branching_holders += block->preds.items[p]->succs.count > 1;
        }
    }
    return candidates;
}

static bool is_needed_soon(const Spiller *s, const MirBlock *block, uint32_t word)
{
    uint32_t start = start_of(s, block);
    return demand_next_use(s->demand, word, s->demand->loop_of[block->index], start, s->words[word].carried) <
           start + SOON;
}

static HeldVec choose_join_entry(Spiller *s, const MirBlock *block)
{
    HeldVec entry = gather_candidates(s, block);
    uint32_t branching = 0, common = 0, kept = 0, capacity = spill_capacity(s, start_of(s, block));
    for (uint32_t p = 0; p < block->preds.count; p++)
        branching += block->preds.items[p]->succs.count > 1;
    for (uint32_t i = 0; i < entry.count; i++)
        common += s->words[entry.items[i].word].holders == block->preds.count;
    for (uint32_t i = 0, room = capacity - MIN(common, capacity); i < entry.count; i++) {
        const WordState *word = &s->words[entry.items[i].word];
        if (word->holders < block->preds.count) {
            if (!room || word->branching_holders < branching || !is_needed_soon(s, block, entry.items[i].word))
                continue;
            room--;
        }
        entry.items[kept++] = entry.items[i];
    }
    entry.count = kept;
    for (uint32_t p = 0; p < block->preds.count; p++) {
        MirBlock *pred = block->preds.items[p];
        BlockState *state = &s->blocks[pred->index];
        spill_move_to(s, pred, state->at_exit);
        s->point = start_of(s, pred) + 2 * state->body_count;
        s->out.loc = VEC_LAST(&state->old)->loc;
        conform(s, block, &entry);
        state->at_exit = s->held;
    }
    return entry;
}

static bool is_header(const Spiller *s, const MirBlock *block)
{
    const Loop *loop = s->demand->loop_of[block->index];
    return loop && loop->header == block->index;
}

HeldVec spill_choose_entry(Spiller *s, const MirBlock *block)
{
    if (!is_header(s, block))
        return choose_join_entry(s, block);
    BlockState *state = &s->blocks[block->index];
    HeldVec copy = {0};
    state->has_entry = true;
    for (uint32_t i = 0; i < state->at_entry.count; i++)
        VEC_PUSH(s->arena, &copy, state->at_entry.items[i]);
    return copy;
}

/* Loops. */

/* The words that the loop reads and that are live as it starts, in the order of their first use. It marks them. */
static IndexVec words_read_in(Spiller *s, const Loop *loop)
{
    const Demand *d = s->demand;
    IndexVec words = {0};
    uint32_t mark = ++s->last_mark;
    for (uint32_t b = loop->header, point = loop->start; point < loop->end; b++) {
        for (uint32_t i = 0; i < s->blocks[b].old.count; i++, point += 2) {
            MirInst *inst = s->blocks[b].old.items[i];
            MIR_EACH_SRC(src, inst) {
                for (unsigned n = 0; demand_tracks(d, *src) && n < src->width; n++) {
                    uint32_t word = d->word_of[src->reg + n];
                    if (s->words[word].mark == mark || !demand_is_live(d, word, loop->start) ||
                        demand_is_idle(d, inst, point))
                        continue;
                    s->words[word].mark = mark;
                    s->words[word].carried &= ~loop_bit(loop);
                    VEC_PUSH(s->arena, &words, word);
                }
            }
        }
    }
    return words;
}

/* A word that the loop only reads is stored before it, if the loop might otherwise do so in every iteration. */
static void keep_in_loop(Spiller *s, const Loop *loop, uint32_t word, bool may_evict)
{
    const Held *held = spill_find(s, word);
    bool is_dirty = demand_is_written_in(s->demand, word, loop) || (held && held->is_dirty && !may_evict);
    s->words[word].carried |= loop_bit(loop);
    VEC_PUSH(s->arena, &s->blocks[loop->header].at_entry, ((Held){.word = word, .is_dirty = is_dirty}));
}

/* As many words stay in registers as leave room for the loop's most crowded point. First come those that it writes,
 * which would need a store as well as a load; then those that it reads; then those that only pass through. */
static void choose_loop_entry(Spiller *s, const Loop *loop, bool may_reload)
{
    const HeldVec *entry = &s->blocks[loop->header].at_entry;
    IndexVec read = words_read_in(s, loop);
    int32_t live = (int32_t)s->demand->pressure[loop->start], spare = loop->least_room - (int32_t)s->slack;
    uint32_t budget = MIN((uint32_t)MAX(live + MIN(spare, 0), 0), spill_capacity(s, loop->start));
    for (int wants_written = 1; wants_written >= 0; wants_written--)
        for (uint32_t i = 0; i < read.count && entry->count < budget; i++)
            if (demand_is_written_in(s->demand, read.items[i], loop) == wants_written &&
                (may_reload || spill_find(s, read.items[i])))
                keep_in_loop(s, loop, read.items[i], spare < 0);
    for (uint32_t i = 0; i < s->held.count && entry->count < budget; i++) {
        uint32_t word = s->held.items[i].word;
        if (s->words[word].mark != s->last_mark && demand_is_live(s->demand, word, loop->start))
            keep_in_loop(s, loop, word, spare < 0);
    }
}

void spill_prepare_loops(Spiller *s)
{
    bool is_first = true;
    for (uint32_t i = 0; i < s->block->succs.count; i++) {
        const MirBlock *header = s->block->succs.items[i];
        BlockState *state = &s->blocks[header->index];
        if (!is_header(s, header))
            continue;
        if (!state->has_entry)
            choose_loop_entry(s, s->demand->loop_of[header->index], is_first);
        state->has_entry = true;
        conform(s, header, &state->at_entry);
        is_first = false;
    }
}
