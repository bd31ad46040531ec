/* estimate.c - a launch lasts as long as the longest of four things:
 *
 *   - a workgroup processor's share of the blocks, at the pace of the sample;
 *   - its heaviest block, run alone;
 *   - moving its bytes to and from memory;
 *   - the atomics on its most wanted line. */
#include "sim/timing/estimate.h"

#include "sim/coalescing.h"

/* The windows of all the sampled waves together, and again of all the others. */
enum { WINDOW_BUDGET = 4096, FEWEST_WINDOWS = 2, MOST_WINDOWS = 1024 };

/* A block is replayed alone if it has this much more work than the average. */
#define HEAVY 1.1
/* The launch is called uneven if that block takes this much longer than an even share of them all. */
#define UNEVEN 2.0

static uint64_t blocks_per_wgp(const Evidence *evidence)
{
    return (evidence->block_count - 1) / evidence->card->wgps + 1;
}

void evidence_plan(Evidence *evidence, const Launch *launch)
{
    evidence->card = card_for(launch->processor);
    evidence->block_count = launch->group_count;
    evidence->waves_per_block = launch->waves_per_group;
    evidence->resident_blocks = MAX(1, processor_occupancy(launch->processor, launch_needs(launch)).blocks);
    evidence->sampled_count = (uint32_t)MIN(blocks_per_wgp(evidence), SAMPLED_ROUNDS * evidence->resident_blocks);
}

/* The block's place in the sample, or -1. The grid is cut into equal parts, and each gives one block. Which one varies,
 * or they might all lie in one column. */
static int place_in_sample(const Evidence *evidence, uint64_t number)
{
    uint64_t blocks = evidence->block_count, parts = evidence->sampled_count;
    uint64_t part = ((number + 1) * parts - 1) / blocks;
    uint64_t first = part * blocks / parts, end = (part + 1) * blocks / parts;
    return part < parts && end > first && number == first + scramble(part) % (end - first) ? (int)part : -1;
}

BlockTrace *evidence_start_block(const Evidence *evidence, uint64_t number, uint32_t wave_count)
{
    uint64_t rivals = place_in_sample(evidence, number) < 0 ? evidence->block_count : evidence->sampled_count;
    uint64_t windows = WINDOW_BUDGET / rivals / evidence->waves_per_block;
    return trace_create(number, wave_count, (uint32_t)MAX(FEWEST_WINDOWS, MIN(windows, MOST_WINDOWS)));
}

static void discard(const Evidence *evidence, BlockTrace *block)
{
    if (block && place_in_sample(evidence, block->number) < 0)
        trace_destroy(block);
}

static void keep_if_heaviest(const Evidence *evidence, Census *census, BlockTrace *block)
{
    const BlockTrace *held = census->heaviest;
    if (block && (!held || block->work > held->work || (block->work == held->work && block->number < held->number)))
        SWAP(BlockTrace *, block, census->heaviest);
    discard(evidence, block);
}

void evidence_end_block(Evidence *evidence, Census *census, BlockTrace *block)
{
    int place = place_in_sample(evidence, block->number);
    if (place >= 0)
        evidence->sampled[place] = block;
    census->work += block->work;
    keep_if_heaviest(evidence, census, block);
}

/* Empties `part`. */
static bool merge(NumberMap *whole, NumberMap *part, bool holds_bits)
{
    if (whole->count < part->count)
        SWAP(NumberMap, *whole, *part);
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < part->capacity; i++) {
        NumberSlot slot = part->slots[i];
        uint64_t *value = slot.value ? number_map_at(whole, slot.key) : NULL;
        if (value)
            *value = holds_bits ? *value | slot.value : *value + slot.value;
        has_memory = value || !slot.value;
    }
    number_map_free(part);
    return has_memory;
}

bool evidence_add_census(Evidence *evidence, Census *census)
{
    Census *whole = &evidence->census;
    whole->work += census->work;
    whole->float_operations += census->float_operations;
    whole->operations += census->operations;
    keep_if_heaviest(evidence, whole, census->heaviest);
    bool has_memory = merge(&whole->read, &census->read, true);
    has_memory &= merge(&whole->written, &census->written, true);
    return merge(&whole->atomics, &census->atomics, false) && has_memory;
}

void evidence_free(Evidence *evidence)
{
    discard(evidence, evidence->census.heaviest);
    for (uint32_t i = 0; i < evidence->sampled_count; i++)
        trace_destroy(evidence->sampled[i]);
    number_map_free(&evidence->census.read);
    number_map_free(&evidence->census.written);
    number_map_free(&evidence->census.atomics);
}

static uint64_t count_lines(const NumberMap *lines)
{
    uint64_t count = 0;
    for (size_t i = 0; i < lines->capacity; i++)
        count += count_ones(lines->slots[i].value);
    return count;
}

static uint64_t largest_value(const NumberMap *map)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < map->capacity; i++)
        largest = MAX(largest, map->slots[i].value);
    return largest;
}

/* Some blocks, and the work that they stand for: in the launch, and on one workgroup processor. */
typedef struct {
    BlockTrace *const *blocks;
    uint32_t count;
    double launch_work, wgp_work;
} Delegation;

static bool replay_scaled(Sample sample, Delegation delegation, Estimate *estimate, Replayed *result)
{
    uint64_t recorded = 0;
    for (uint32_t i = 0; i < delegation.count; i++)
        recorded += trace_recorded_work(delegation.blocks[i]);
    if (!recorded)
        return true;
    sample.blocks = delegation.blocks;
    sample.block_count = delegation.count;
    sample.part_of_launch = (double)recorded / (double)estimate->sums.work;
    sample.charge_scale = delegation.launch_work / (double)recorded;
    estimate->sums.replayed_work += recorded;
    if (!replay(&sample, result, &estimate->charges))
        return false;
    double scale = delegation.wgp_work / (double)recorded;
    result->cycles *= scale;
    result->repeated_lines *= sample.charge_scale;
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
        result->busy_cycles[resource] *= scale;
    return true;
}

static bool replay_blocks(const Evidence *evidence, Sample sample, Estimate *estimate, Replayed *longer)
{
    const Census *census = &evidence->census;
    double work = (double)census->work, blocks = (double)evidence->block_count, most = (double)census->heaviest->work;
    bool is_heavy = most > HEAVY * work / blocks;
    Replayed alone = {0}, shared = {0};
    sample.wgps = MIN(evidence->card->wgps, work / most);
    if (is_heavy && !replay_scaled(sample, (Delegation){&census->heaviest, 1, most, most}, estimate, &alone))
        return false;

    BlockTrace *others[MAX_SAMPLED_BLOCKS];
    Delegation rest = {others, 0, work - is_heavy * most, 0};
    rest.wgp_work = rest.launch_work / (blocks - is_heavy) * (double)blocks_per_wgp(evidence);
    for (uint32_t i = 0; i < evidence->sampled_count; i++)
        if (evidence->sampled[i] && !(is_heavy && evidence->sampled[i] == census->heaviest))
            others[rest.count++] = evidence->sampled[i];
    if (!is_heavy || rest.count) {
        sample.wgps = blocks / (double)blocks_per_wgp(evidence);
        if (!replay_scaled(sample, rest, estimate, &shared))
            return false;
    }
    estimate->spread.is_uneven = most > UNEVEN * work / blocks && alone.cycles > UNEVEN * shared.cycles;
    *longer = alone.cycles > shared.cycles ? alone : shared;
    longer->repeated_lines = alone.repeated_lines + shared.repeated_lines;
    return true;
}

bool evidence_estimate(const Evidence *evidence, Estimate *estimate)
{
    const Census *census = &evidence->census;
    const Card *card = evidence->card;
    uint32_t resident = (uint32_t)MIN(blocks_per_wgp(evidence), evidence->resident_blocks);
    TimeSums *sums = &estimate->sums;
    *sums = (TimeSums){.float_operations = census->float_operations, .operations = census->operations};
    sums->work = census->work;
    estimate->spread = (Spread){(uint32_t)MIN(evidence->block_count, card->wgps), resident * evidence->waves_per_block,
                                .lacks_blocks = resident < evidence->resident_blocks};
    Sample sample = {.card = card,
                     .resident_blocks = evidence->resident_blocks,
                     .footprint = count_lines(&census->read) + count_lines(&census->written)};
    Replayed replayed;
    if (!replay_blocks(evidence, sample, estimate, &replayed))
        return false;
    sums->memory_bytes = (sample.footprint + (uint64_t)replayed.repeated_lines) * CACHE_LINE_BYTES;
    replayed.busy_cycles[RESOURCE_MEMORY] = (double)sums->memory_bytes / card_bytes_per_cycle(card);
    replayed.busy_cycles[RESOURCE_ATOMICS] = (double)(largest_value(&census->atomics) * ATOMIC_CYCLES);
    sums->cycles = (uint64_t)replayed.cycles;
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++) {
        sums->busy_cycles[resource] = (uint64_t)replayed.busy_cycles[resource];
        sums->cycles = MAX(sums->cycles, sums->busy_cycles[resource]);
    }
    return true;
}
