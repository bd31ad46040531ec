/* access.c - turns what a memory instruction touches into what the program's threads do, and shows that to the checks.
 */
#include "sim/sanitizer/checks.h"

/* Nothing in the machine code marks a volatile access to shared memory. So without lines any read may be one, and so
 * may a write to a single address, which is how a flag is set. */
static void guess_at_flag(Touch *touch)
{
    if (touch->kind == ACCESS_WRITE && !touch_is_uniform(touch))
        return;
    touch->strength = MAX(touch->strength, STRENGTH_VOLATILE);
    if (touch->kind == ACCESS_WRITE)
        order_fence(touch->wave, DEBUG_SCOPE_BLOCK);
}

static void record(const Touch *touch)
{
    race_check(touch);
    if (touch->allocation && touch->allocation->kind != ALLOCATION_HEAP && touch->wave->launch->order.serial)
        tasks_note_access(touch);
}

/* A scalar load is the read of every active lane, though the simulator shows only the first. */
static void record_for_all_lanes(Touch touch)
{
    uint64_t bases[WAVE_LANES];
    EACH_LANE(i)
        bases[i] = touch.bases[trailing_zeros(touch.lanes)];
    touch.bases = bases;
    touch.lanes = wave_exec(touch.wave);
    record(&touch);
}

/* The atomics of bytes and halves are built from a compare-and-swap of the word around them. So that counts as an
 * update of only the smallest part that it changes, and as a read if it changes none. */
static void record_swapped_parts(Touch touch)
{
    static const struct {
        uint32_t bits, offset, size;
    } parts[] = {{0, 0, 4},          {0xff, 0, 1},   {0xff00, 1, 1},     {0xff0000, 2, 1},
                 {0xff000000, 3, 1}, {0xffff, 0, 2}, {0xffff0000, 2, 2}, {UINT32_MAX, 0, 4}};
    const Touch word = touch;
    uint32_t left = word.lanes;
    for (size_t i = 0; left && i < COUNT_OF(parts); i++) {
        uint32_t lanes = 0;
        EACH_BIT(lane, left)
            lanes |= (uint32_t) !(memory_swapped_bits(word.wave, word.step, lane) & ~parts[i].bits) << lane;
        if (!lanes)
            continue;
        Site site = *word.site;
        site.offset += parts[i].offset;
        site.size = parts[i].size;
        touch.site = &site;
        touch.kind = parts[i].bits ? word.kind : ACCESS_READ;
        bounds_measure(&touch, touch.lanes = lanes);
        record(&touch);
        left &= ~lanes;
    }
}

static void check_races(Touch *touch, bool is_scalar)
{
    order_catch_up(touch->wave);
    if (!touch->site->has_lines && touch->space == SPACE_SHARED)
        guess_at_flag(touch);
    if (touch->strength != STRENGTH_PLAIN)
        order_communicate(touch);
    if (is_scalar && wave_exec(touch->wave))
        record_for_all_lanes(*touch);
    else if (touch->site->is_word_round && touch->kind == ACCESS_ATOMIC)
        record_swapped_parts(*touch);
    else
        record(touch);
}

static void check_touch(Touch *touch, bool is_scalar)
{
    const LaunchChecks *launch = touch->checks->launch;
    if (touch->space == SPACE_LOCAL || (touch->space == SPACE_GLOBAL && !isolation_admit(touch)))
        return;
    if (touch->checks->spin.pc)
        spin_note_access(touch);
    if (touch->allocation && touch->allocation->kind == ALLOCATION_RUNTIME)
        return;
    if (launch->wanted & MONITOR_INIT)
        init_check(touch);
    if (launch->wanted & MONITOR_RACE)
        check_races(touch, is_scalar);
    if (launch->tried && touch->allocation && touch->kind != ACCESS_READ)
        undo_save(touch);
}

void access_check(Wave *wave, const Step *step, const Instruction *instruction, MemoryAccess *access)
{
    uint32_t skipped = 0;
    for (const Site *site = instruction->sites; site < instruction->sites + instruction->site_count; site++) {
        if (site->part != access->part)
            continue;
        Touch touch = {.wave = wave,
                       .checks = checks_of(wave),
                       .step = step,
                       .site = site,
                       .space = access->space,
                       .kind = access->kind,
                       .strength = site->strength,
                       .bases = access->address};
        for (uint32_t lanes = access->lanes; bounds_take(&touch, &lanes, &skipped);)
            check_touch(&touch, access->is_scalar);
    }
    access->lanes &= ~skipped;
}
