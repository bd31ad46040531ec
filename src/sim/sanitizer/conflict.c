/* conflict.c - judges two accesses that nothing orders, and words the report if they race. */
#include "sim/sanitizer/checks.h"
#include "sim/trial.h"

#include <inttypes.h>

typedef enum {
    VERDICT_NONE,
    VERDICT_RACE,
    VERDICT_SCOPE,
    VERDICT_LOCKSTEP,
    VERDICT_SAME_VALUE,
    VERDICT_BESIDE_ATOMIC
} Verdict;

static void stored_piece(const Touch *touch, unsigned lane, const Conflict *conflict, uint8_t *piece)
{
    uint8_t data[MAX_STORED_BYTES];
    memory_stored(touch->wave, touch->step, touch->site->part, lane, data);
    memcpy(piece, data + (conflict->address - touch->bases[lane]), conflict->size);
}

/* If the earlier write is by a lower lane of this same instruction, it has not reached memory yet. */
bool conflict_writes_same_value(const Touch *touch, const Conflict *conflict, Cell now)
{
    uint8_t mine[MAX_STORED_BYTES], theirs[MAX_STORED_BYTES];
    unsigned other = cell_lane(conflict->earlier);
    bool is_pending = (conflict->earlier ^ now) >> CELL_WAVE_SHIFT == 0 && (conflict->earlier ^ now) % MAX_SITES == 0 &&
                      other < conflict->lane && touch->lanes >> other & 1 &&
                      conflict->address - touch_address(touch, other) < touch->site->size;
    stored_piece(touch, conflict->lane, conflict, mine);
    if (is_pending)
        stored_piece(touch, other, conflict, theirs);
    return !memcmp(mine, is_pending ? theirs : touch_bytes(touch, conflict->address), conflict->size);
}

static Strength earlier_strength(const Conflict *conflict)
{
    return conflict->plane == PLANE_WRITE ? STRENGTH_PLAIN : (Strength)(conflict->earlier >> CELL_STRENGTH_SHIFT & 3);
}

static AccessKind earlier_kind(const Conflict *conflict)
{
    if (conflict->plane == PLANE_READ || conflict->plane == PLANE_OTHER_READ)
        return ACCESS_READ;
    return earlier_strength(conflict) >= STRENGTH_BLOCK_ATOMIC ? ACCESS_ATOMIC : ACCESS_WRITE;
}

static uint32_t block_of(const Touch *touch, Cell cell)
{
    return (uint32_t)(cell >> touch->checks->launch->order.block_shift);
}

bool conflict_is_in_block(const Touch *touch, Cell cell)
{
    return block_of(touch, cell) == touch->checks->block->order.number;
}

static bool is_in_same_wave(const Touch *touch, Cell cell)
{
    return conflict_is_in_block(touch, cell) && cell_wave(cell) == touch->wave->index;
}

/* `volatile` does not make `*count += 1` atomic: several lanes write back what they have read on one line. */
static bool loses_updates(const Touch *touch, const Conflict *conflict, const Site *site)
{
    return site && site->frame && sites_share_line(site, touch->site) && touch->strength == STRENGTH_VOLATILE &&
           touch->kind == ACCESS_WRITE && earlier_kind(conflict) == ACCESS_READ && touch_is_uniform(touch) &&
           count_ones(touch->lanes) > 1;
}

static Verdict judge_strong(const Touch *touch, const Conflict *conflict)
{
    Strength earlier = earlier_strength(conflict);
    if (!conflict_is_in_block(touch, conflict->earlier))
        return earlier == STRENGTH_BLOCK_ATOMIC || touch->strength == STRENGTH_BLOCK_ATOMIC ? VERDICT_SCOPE
                                                                                            : VERDICT_NONE;
    bool passes_data = touch->space == SPACE_SHARED && earlier == STRENGTH_VOLATILE &&
                       touch->strength == STRENGTH_VOLATILE && earlier_kind(conflict) != touch->kind;
    return passes_data && is_in_same_wave(touch, conflict->earlier) ? VERDICT_LOCKSTEP : VERDICT_NONE;
}

/* An atomic update of a byte or a half starts by reading the whole word, and ignores the rest of it. */
static bool may_be_neighbours(const Site *word, AccessKind kind, const Site *part)
{
    return word && part && word->is_word_round && kind == ACCESS_READ && part->size < sizeof(uint32_t);
}

static Verdict judge(const Touch *touch, const Conflict *conflict, const Site *site, Cell now)
{
    if (may_be_neighbours(touch->site, touch->kind, site) ||
        may_be_neighbours(site, earlier_kind(conflict), touch->site))
        return VERDICT_NONE;
    Strength earlier = earlier_strength(conflict);
    if (earlier != STRENGTH_PLAIN && touch->strength != STRENGTH_PLAIN)
        return loses_updates(touch, conflict, site) ? VERDICT_RACE : judge_strong(touch, conflict);
    if (conflict->plane >= PLANE_UPDATE &&
        order_has_observed(touch->checks->block, touch_address(touch, conflict->lane)))
        return VERDICT_NONE;
    if (touch->kind == ACCESS_READ ? earlier >= STRENGTH_BLOCK_ATOMIC
                                   : touch->strength >= STRENGTH_BLOCK_ATOMIC && earlier_kind(conflict) == ACCESS_READ)
        return VERDICT_BESIDE_ATOMIC;
    /* Threads that all write one value, and then read it, read their own. */
    if (touch->kind == ACCESS_READ && conflict->plane == PLANE_WRITE && conflict->earlier & CELL_AGREED)
        return is_in_same_wave(touch, conflict->earlier) ? VERDICT_SAME_VALUE : VERDICT_RACE;
    bool agrees = touch->kind == ACCESS_WRITE && touch->strength == STRENGTH_PLAIN && now & CELL_AGREED;
    return agrees ? VERDICT_SAME_VALUE : VERDICT_RACE;
}

/* How far apart the two threads are. What orders the farther ones orders the nearer ones too. */
typedef enum { APART_IN_WARP, APART_IN_BLOCK, APART_IN_GRID } Distance;

static Distance distance_to(const Touch *touch, Cell earlier)
{
    if (is_in_same_wave(touch, earlier))
        return APART_IN_WARP;
    return conflict_is_in_block(touch, earlier) ? APART_IN_BLOCK : APART_IN_GRID;
}

static const char *advice_for(Verdict verdict, Distance distance)
{
    static const char *const cures[] = {
        [APART_IN_WARP] =
            "They are in one warp, but its threads need not run in step, and no __syncwarp() comes between.",
        [APART_IN_BLOCK] = "No __syncthreads() comes between the two, and they are not both atomic.",
        [APART_IN_GRID] =
            "Blocks run in any order. Use atomic functions, a second launch, or __threadfence() and a flag."};
    switch (verdict) {
    case VERDICT_SCOPE: return "An atomic function whose name ends in _block is atomic only within its block.";
    case VERDICT_SAME_VALUE: return "The writes store one value, so their order does not change the result.";
    case VERDICT_BESIDE_ATOMIC: return "The read gets the value from before the update, or from after it.";
    default: return cures[distance];
    }
}

/* No barrier can be put inside `*count += 1`. */
static const char *advice_for_one_line(const Touch *touch, const Site *earlier, Verdict verdict)
{
    if (verdict != VERDICT_RACE || !earlier || !earlier->frame || !sites_share_line(earlier, touch->site))
        return "";
    return "\n  Both are on one line. If threads update one place, use an atomic function such as atomicAdd.\n"
           "  If each reads another's place, read into a variable, synchronise, and then write.";
}

static void name_earlier(const Touch *touch, const Conflict *conflict, char text[NAME_BYTES])
{
    const uint32_t *counts = touch->wave->launch->group_counts, *size = touch->wave->launch->dispatch.block;
    uint32_t block = block_of(touch, conflict->earlier);
    uint32_t thread = cell_wave(conflict->earlier) * WAVE_LANES + cell_lane(conflict->earlier);
    snprintf(
        text, NAME_BYTES, "the other %s, by block (%u,%u,%u), thread (%u,%u,%u)",
        wording_access(earlier_kind(conflict), touch->site->has_lines ? earlier_strength(conflict) : STRENGTH_PLAIN),
        block % counts[0], block / counts[0] % counts[1], block / counts[0] / counts[1], thread % size[0],
        thread / size[0] % size[1], thread / size[0] / size[1]);
}

void conflict_judge(const Touch *touch, const Conflict *conflict, Cell now)
{
    static const char *const kinds[] = {[VERDICT_SCOPE] = "atomic of too narrow a scope",
                                        [VERDICT_LOCKSTEP] = "warp relies on lockstep",
                                        [VERDICT_SAME_VALUE] = "race to write one value",
                                        [VERDICT_BESIDE_ATOMIC] = "plain read beside atomics"};
    const LaunchChecks *launch = touch->checks->launch;
    const Site *site = launch->sanitizer->sites.numbered[conflict->earlier % MAX_SITES];
    Verdict verdict = judge(touch, conflict, site, now);
    Distance distance = distance_to(touch, conflict->earlier);
    if (verdict && distance == APART_IN_GRID && trial_give_up(touch->wave->launch))
        return;
    bool is_meant = touch->site->frame && touch->site->frame->is_library && touch->kind == ACCESS_WRITE;
    if (!verdict || (verdict >= VERDICT_SAME_VALUE && (is_meant || !(launch->wanted & MONITOR_BENIGN))))
        return;
    const char *race = touch->space == SPACE_SHARED ? "race in shared memory" : "race in global memory";
    Monitor *monitor = touch->wave->launch->monitor;
    Finding finding = wording_finding(touch, verdict >= VERDICT_SAME_VALUE ? "benign" : "race",
                                      verdict == VERDICT_RACE ? race : kinds[verdict], 1U << conflict->lane);
    finding.is_warning = verdict >= VERDICT_LOCKSTEP;
    finding.rank = verdict == VERDICT_RACE ? distance : 0;
    finding.other_pc = site ? site->pc : 0;
    finding.other_frame = site ? site->frame : NULL;
    if (findings_fold(monitor, &finding))
        return;
    char other[NAME_BYTES];
    name_earlier(touch, conflict, other);
    finding.other = other;
    Extent extent = wording_extent(touch, touch->allocation, conflict->address);
    findings_report(monitor, &finding, "This %s races with another thread, at offset %" PRIu64 " of\n  %s.\n  %s%s",
                    wording_touch(touch), conflict->address - extent.start, extent.name, advice_for(verdict, distance),
                    advice_for_one_line(touch, site, verdict));
}
