/* Walks over the bundle's life, narrowing the set of places that have been free since it last moved. When none is
 * left, it takes one that was, and moves. That makes the fewest moves. See split.h. */
#include "back/regalloc/split.h"

typedef struct {
    Bundles *bundles;
    Bundle *bundle;
    const RegisterMap *map;
    const BankSet *reserved;
    Arena *arena;
    uint32_t home;
} Splitter;

static uint16_t live_words_at(const Splitter *s, uint32_t point)
{
    return s->bundles->live_words[point];
}

static void note_live_words(const Splitter *s)
{
    uint16_t *live_words = s->bundles->live_words;
    memset(live_words + s->bundle->start, 0, (s->bundle->end + 1 - s->bundle->start) * sizeof *live_words);
    for (uint32_t word = 0; word < s->bundle->width; word++) {
        const LiveRange *range = &s->bundle->words[word];
        for (const Segment *segment = range->items; segment < range->items + range->count; segment++)
            for (uint32_t point = segment->start; point <= segment->end; point++)
                live_words[point] |= (uint16_t)(1U << word);
    }
}

/* Adds the first registers that the bundle cannot have at this point. */
static void exclude(const Splitter *s, uint32_t point, BankSet *excluded)
{
    BankSet taken = *s->reserved;
    register_map_collect(s->map, &(LiveRange){&(Segment){point, point, 0}, 1, 1}, &taken);
    for (unsigned words = live_words_at(s, point); words; words >>= 1, bank_set_shift_down(&taken))
        if (words & 1)
            bank_set_unite(excluded, &taken);
}

static bool is_full(const BankSet *set)
{
    return bank_set_next_free(set, 0) == MAX_VGPRS;
}

static BankSet all_but(uint32_t reg)
{
    BankSet set;
    memset(&set, 0xff, sizeof set);
    bank_set_remove(&set, reg);
    return set;
}

/* The bundle lies at `place` from `first` to `last`, and gets there by a move if `is_moved`. */
static void settle(const Splitter *s, uint32_t first, uint32_t last, uint32_t place, bool is_moved)
{
    BundleMove move = {s->bundle, first / 2, place, is_moved ? live_words_at(s, first) : 0};
    VEC_PUSH(s->arena, &s->bundles->moves, move);
    for (uint32_t word = 0; word < s->bundle->width; word++) {
        for (uint32_t point = first; point <= last; point++) {
            Segment segment = {point, point, 0};
            while (point <= last && live_words_at(s, point) >> word & 1)
                segment.end = point++;
            if (point > segment.start)
                register_map_take(s->map, &(LiveRange){&segment, 1, 1}, place + word);
        }
    }
}

/* Places it for a stretch of one block in which it is always live. A move comes just before an instruction, and needs
 * both places at the point where that reads. */
static bool place_stretch(const Splitter *s, uint32_t first, uint32_t last, bool starts_at_home, bool ends_at_home)
{
    for (bool is_moved = false;; is_moved = true) {
        BankSet excluded = starts_at_home && !is_moved ? all_but(s->home) : (BankSet){{0}}, at_move = excluded;
        uint32_t point = first, move_at = 0;
        for (; point <= last; point++) {
            exclude(s, point, &excluded);
            if (is_full(&excluded) || (point == last && ends_at_home && bank_set_has(&excluded, s->home)))
                break;
            if (point % 2 == 0 && (point > first || !is_moved)) {
                at_move = excluded;
                move_at = point + 1;
            }
        }
        if (point > last) {
            settle(s, first, last, ends_at_home ? s->home : bank_set_next_free(&excluded, 0), is_moved);
            return true;
        }
        if (!move_at)
            return false;
        settle(s, first, move_at - 1, bank_set_next_free(&at_move, 0), is_moved);
        first = move_at - 1;
    }
}

static bool place_in_block(const Splitter *s, uint32_t block_start, uint32_t block_end)
{
    for (uint32_t point = MAX(block_start, s->bundle->start), end = MIN(block_end, s->bundle->end + 1); point < end;
         point++) {
        uint32_t first = point;
        while (point < end && live_words_at(s, point))
            point++;
        if (point > first && !place_stretch(s, first, point - 1, first == block_start, point == block_end))
            return false;
    }
    return true;
}

/* It must also be free where the block's last instruction reads, since the last move comes before that. */
static uint32_t find_home(const Splitter *s, const uint32_t *block_start)
{
    BankSet excluded = {{0}};
    for (; *block_start <= s->bundle->end; block_start++) {
        const uint32_t edges[] = {block_start[0], block_start[1] - 2, block_start[1] - 1};
        for (size_t i = 0; i < COUNT_OF(edges); i++)
            if (edges[i] >= s->bundle->start && edges[i] <= s->bundle->end)
                exclude(s, edges[i], &excluded);
    }
    return bank_set_next_free(&excluded, 0);
}

bool split_bundle(Bundles *bundles, Bundle *bundle, const RegisterMap *map, const BankSet *reserved, Arena *arena)
{
    Splitter s = {bundles, bundle, map, reserved, arena, 0};
    if (!bundles->live_words)
        bundles->live_words = ARENA_ARRAY(arena, uint16_t, bundles->liveness.point_count);
    note_live_words(&s);
    const uint32_t *block_start = bundles->liveness.block_starts;
    while (block_start[1] <= bundle->start)
        block_start++;
    s.home = find_home(&s, block_start);
    for (; s.home < MAX_VGPRS && *block_start <= bundle->end; block_start++)
        if (!place_in_block(&s, block_start[0], block_start[1]))
            return false;
    bundle->assigned = (int32_t)s.home;
    return s.home < MAX_VGPRS;
}
