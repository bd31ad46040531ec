/* order.c - happens-before within a launch.
 *
 * Barriers and meetings of a warp's lanes only move a time forward. Fences need vector clocks: a fence puts all that
 * its wave has done and knows into the block's fenced clocks; an atomic or volatile write passes those on to its
 * address; and an atomic or volatile read of that address learns them. A wave fences and learns as a whole, as the
 * hardware does.
 *
 * When every block learns from every other, as through a table with a lock for each bucket, the clocks cost quadratic
 * time. The launch then turns coarse: any such read learns all that has been fenced. That can only hide races.
 *
 * A block's clocks are its own until it goes public. In a trial, only one block at a time is public. */
#include "sim/sanitizer/checks.h"
#include "sim/trial.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MIN_TIME_BITS = 4, MAX_TIME_BITS = 31, FREE_WORK = 1 << 18, WORK_PER_EVENT = 64 };

static void give_up(const Launch *launch)
{
    Finding finding = {.check = "race", .kind = "launch too large to check", .is_warning = true};
    findings_report(launch->monitor, &finding,
                    "A launch has so many blocks, and synchronises so often, that some of its races may be missed.");
}

void order_start_launch(Launch *launch, LaunchChecks *checks)
{
    int time_bits = MIN(64 - CELL_TIME_SHIFT - (int)bit_length(launch->group_count - 1), MAX_TIME_BITS);
    if (time_bits < MIN_TIME_BITS) {
        give_up(launch);
        checks->wanted &= ~(unsigned)MONITOR_RACE;
        return;
    }
    checks->order.block_shift = CELL_TIME_SHIFT + (unsigned)time_bits;
    checks->order.last_time = (uint32_t)low_mask((unsigned)time_bits);
    checks->order.clock_height = clock_height(launch->group_count);
}

void order_end_launch(LaunchChecks *checks)
{
    table_clear(&checks->order.channels, clock_release);
    clock_release(checks->order.fenced);
    clock_release(checks->order.finished_reads);
}

void order_start_block(const Workgroup *group, BlockChecks *block)
{
    const uint32_t *counts = group->launch->group_counts;
    block->order.number = (group->id[2] * counts[1] + group->id[1]) * counts[0] + group->id[0];
    block->order.now = block->order.settled = 1;
}

void order_end_block(const Workgroup *group, BlockChecks *block)
{
    for (uint32_t i = 0; i < group->wave_count; i++) {
        WaveChecks *checks = checks_of(&group->waves[i]);
        clock_release(checks->order.known);
        free(checks->order.met);
    }
    clock_release(block->order.known);
    clock_release(block->order.fenced_for_block);
    clock_release(block->order.fenced_for_device);
    table_clear(&block->order.channels, clock_release);
    table_clear(&block->order.observed, NULL);
}

/* Returns the new time. A block that runs out of it records no more accesses. */
static uint32_t tick(const Wave *wave)
{
    const WaveChecks *checks = checks_of(wave);
    BlockChecks *block = checks->block;
    block->order.now += !block->order.is_out_of_time;
    if (!block->order.is_out_of_time && block->order.now == checks->launch->order.last_time) {
        block->order.is_out_of_time = true;
        give_up(wave->launch);
    }
    return block->order.now;
}

static void require(const Wave *wave, bool has_succeeded)
{
    if (!has_succeeded)
        wording_out_of_memory(wave->launch->monitor, wave->launch);
}

static void join(const Wave *wave, Clock **clock, Clock *other)
{
    const WaveChecks *checks = checks_of(wave);
    uint64_t own_work = 0;
    require(wave, clock_join(clock, other, checks->block->order.is_public ? &checks->launch->order.work : &own_work));
}

bool order_go_public(const Wave *wave)
{
    const WaveChecks *checks = checks_of(wave);
    BlockChecks *block = checks->block;
    if (!block->order.is_public && trial_await_turn(wave->group)) {
        block->order.is_public = true;
        join(wave, &checks->launch->order.fenced, block->order.fenced_for_block);
    }
    return block->order.is_public;
}

void order_catch_up(Wave *wave)
{
    const Workgroup *group = wave->group;
    BlockChecks *block = checks_of(wave)->block;
    if (block->order.barriers == group->opened_barriers)
        return;
    block->order.barriers = group->opened_barriers;
    block->order.settled = tick(wave);
    for (uint32_t i = 0; block->order.has_learned && i < group->wave_count; i++) {
        WaveChecks *checks = checks_of(&group->waves[i]);
        join(wave, &block->order.known, checks->order.known);
        clock_release(checks->order.known);
        checks->order.known = NULL;
    }
}

void order_meet(Wave *wave, uint32_t lanes)
{
    WaveChecks *checks = checks_of(wave);
    if (lanes == checks->lanes) {
        checks->order.settled = tick(wave);
        return;
    }
    Row pooled = {{0}}, *met = checks->order.met;
    if (!met)
        met = checks->order.met = calloc(WAVE_LANES, sizeof *met);
    require(wave, met != NULL);
    if (!met)
        return;
    EACH_BIT(lane, lanes)
        EACH_LANE(i)
            pooled.lane[i] = MAX(pooled.lane[i], met[lane].lane[i]);
    uint32_t now = tick(wave);
    EACH_BIT(lane, lanes)
        pooled.lane[lane] = now;
    EACH_BIT(lane, lanes)
        met[lane] = pooled;
}

/* Called for each event that may join clocks. */
static bool is_coarse(LaunchChecks *launch)
{
    launch->order.allowed_work += WORK_PER_EVENT;
    launch->order.is_coarse |= launch->order.work > FREE_WORK + launch->order.allowed_work;
    return launch->order.is_coarse;
}

static void add_own_accesses(const Wave *wave, Clock **clock, uint32_t now)
{
    const BlockChecks *block = checks_of(wave)->block;
    unsigned height = checks_of(wave)->launch->order.clock_height;
    require(wave, clock_advance(clock, height, block->order.number, wave->index, now) &&
                      clock_advance(clock, height, block->order.number, CLOCK_EVERY_WAVE, block->order.settled));
}

void order_fence(Wave *wave, DebugScope scope)
{
    WaveChecks *checks = checks_of(wave);
    Clock **fenced = &checks->block->order.fenced_for_block;
    uint32_t now = tick(wave);
    if (checks->block->order.is_public) {
        add_own_accesses(wave, &checks->launch->order.fenced, now);
        if (is_coarse(checks->launch))
            return;
    }
    join(wave, fenced, checks->block->order.known);
    join(wave, fenced, checks->order.known);
    add_own_accesses(wave, fenced, now);
    if (scope != DEBUG_SCOPE_BLOCK)
        join(wave, &checks->block->order.fenced_for_device, *fenced);
}

static void learn(const Touch *touch, const Table *channels, uint64_t key)
{
    Clock *clock = table_find(channels, key);
    if (!clock || clock == touch->checks->block->order.known)
        return;
    touch->checks->block->order.has_learned = true;
    join(touch->wave, &touch->checks->order.known, clock);
}

static void learn_everything(const Touch *touch)
{
    BlockChecks *block = touch->checks->block;
    Clock *everything = clock_retain(touch->checks->launch->order.fenced);
    clock_release(block->order.known);
    block->order.known = everything;
    block->order.has_learned = true;
}

static void pass_on(const Touch *touch, Table *channels, uint64_t key, Clock *fenced)
{
    void **slot = table_slot(channels, key);
    require(touch->wave, slot != NULL);
    if (!slot)
        return;
    Clock *clock = *slot;
    join(touch->wave, &clock, fenced);
    *slot = clock;
}

/* No global address is as low as a shared one. */
static uint64_t key_for(uint64_t address)
{
    return address / 4 + 1;
}

bool order_has_observed(const BlockChecks *block, uint64_t address)
{
    return table_find(&block->order.observed, key_for(address));
}

/* Only one counter for the whole wave is worth remembering. */
static void observe(const Touch *touch)
{
    void **slot = table_slot(&touch->checks->block->order.observed, key_for(touch->start));
    require(touch->wave, slot != NULL);
    if (slot)
        *slot = touch->checks;
}

static void use_channels(const Touch *touch)
{
    BlockChecks *block = touch->checks->block;
    Table *wide = &touch->checks->launch->order.channels, *narrow = &block->order.channels;
    bool is_wide = touch->space == SPACE_GLOBAL && touch->strength != STRENGTH_BLOCK_ATOMIC;
    bool learns = touch_has_result(touch) && (narrow->count || (is_wide && wide->count));
    Clock *for_device = touch->kind != ACCESS_READ && is_wide ? block->order.fenced_for_device : NULL;
    Clock *for_block = touch->kind != ACCESS_READ ? block->order.fenced_for_block : NULL;
    if (!learns && !for_block)
        return;
    uint64_t previous = 0;
    EACH_BIT(lane, touch->lanes) {
        uint64_t key = key_for(touch_address(touch, lane));
        if (key == previous)
            continue;
        previous = key;
        if (learns)
            learn(touch, narrow, key);
        if (learns && is_wide)
            learn(touch, wide, key);
        if (for_device)
            pass_on(touch, wide, key, for_device);
        if (for_block != for_device)
            pass_on(touch, narrow, key, for_block);
    }
}

/* A read that a barrier has passed has its value, so a flag needs no fence to say that the place may be written again.
 * Compaction in place relies on that. Any block that has polled a flag is taken to have heard. */
static void follow_finished_reads(const Touch *touch)
{
    BlockChecks *block = touch->checks->block;
    LaunchChecks *launch = touch->checks->launch;
    block->order.has_polled |= touch_has_result(touch);
    if (touch->kind == ACCESS_WRITE || touch->site->is_exchange)
        require(touch->wave, clock_advance(&launch->order.finished_reads, launch->order.clock_height,
                                           block->order.number, CLOCK_EVERY_WAVE, block->order.settled));
}

void order_communicate(const Touch *touch)
{
    if (touch->space == SPACE_GLOBAL && touch->checks->block->order.is_public)
        follow_finished_reads(touch);
    if (touch_has_result(touch) && touch_is_uniform(touch))
        observe(touch);
    if (!touch->checks->block->order.is_public || !is_coarse(touch->checks->launch))
        use_channels(touch);
    else if (touch_has_result(touch))
        learn_everything(touch);
}

bool order_is_known(const WaveChecks *checks, Plane plane, Cell earlier, Cell now)
{
    unsigned shift = checks->launch->order.block_shift, height = checks->launch->order.clock_height;
    uint32_t block = (uint32_t)(earlier >> shift);
    uint32_t time = (uint32_t)(earlier >> CELL_TIME_SHIFT) & checks->launch->order.last_time;
    if (block == now >> shift && cell_wave(earlier) == cell_wave(now) && checks->order.met &&
        time < checks->order.met[cell_lane(now)].lane[cell_lane(earlier)])
        return true;
    if (checks->block->order.has_polled && (plane == PLANE_READ || plane == PLANE_OTHER_READ) &&
        time < clock_time(checks->launch->order.finished_reads, height, block, CLOCK_EVERY_WAVE))
        return true;
    return checks->block->order.has_learned &&
           (time < clock_time(checks->block->order.known, height, block, cell_wave(earlier)) ||
            time < clock_time(checks->order.known, height, block, cell_wave(earlier)));
}
