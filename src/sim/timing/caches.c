/* caches.c - a cache holds a line until as many others have come in as it has room for. There are no sets, so no figure
 * depends on where the host happened to put an allocation.
 *
 * The other workgroup processors are not replayed, but they share the outer caches. The launch's footprint tells how
 * much: if they all together would ask for each line four times, then each pays for a quarter of its way from memory.
 */
#include "sim/timing/caches.h"

#include "sim/coalescing.h"

#include <stdlib.h>

enum { LINES_PER_MEBIBYTE = (1 << 20) / CACHE_LINE_BYTES };
enum { USE_READ = 1, USE_WRITTEN = 2 };

struct LineState {
    uint64_t last_use[LEVEL_COUNT]; /* the level's count of fills at the time; 0 for never */
    double arrival;
    uint8_t uses; /* anywhere in the sample */
    bool is_dirty, was_written;
};

/* Numbers the lines of one wave. Once they have states, adds up the sample's own footprint. */
static bool survey(Caches *caches, const WaveTrace *wave, uint64_t *footprint)
{
    for (uint32_t i = 0; i < wave->event_count; i++) {
        const Event *event = &wave->events[i];
        unsigned uses = event->cost->reads * USE_READ | event->cost->writes * USE_WRITTEN;
        for (uint32_t at = event->first_line; at < event->first_line + event->line_count; at++) {
            uint64_t *number = number_map_at(&caches->numbers, wave->lines[at]);
            if (!number)
                return false;
            if (!*number)
                *number = caches->numbers.count;
            if (caches->lines && !(wave->lines[at] & PRIVATE_LINE)) {
                *footprint += count_ones(uses & ~caches->lines[*number - 1].uses);
                caches->lines[*number - 1].uses |= (uint8_t)uses;
            }
        }
    }
    return true;
}

static bool survey_all(Caches *caches, const Sample *sample, uint64_t *footprint)
{
    for (uint32_t block = 0; block < sample->block_count; block++)
        for (uint32_t wave = 0; wave < sample->blocks[block]->wave_count; wave++)
            if (!survey(caches, &sample->blocks[block]->waves[wave], footprint))
                return false;
    return true;
}

bool caches_open(Caches *caches, const Sample *sample)
{
    const Card *card = sample->card;
    uint64_t footprint = 0, l2_lines = (uint64_t)card->l2_mebibytes * LINES_PER_MEBIBYTE;
    uint64_t last_lines = l2_lines + (uint64_t)card->infinity_mebibytes * LINES_PER_MEBIBYTE;
    *caches = (Caches){.has_infinity = card->infinity_mebibytes != 0,
                       .overflows_l2 = sample->footprint > l2_lines,
                       .memory_cycles = CACHE_LINE_BYTES * sample->wgps / card_bytes_per_cycle(card)};
    if (!survey_all(caches, sample, &footprint) ||
        !(caches->lines = calloc(caches->numbers.count + 1, sizeof *caches->lines)) ||
        !survey_all(caches, sample, &footprint))
        return false;
    caches->own_share = MIN(1, (double)sample->footprint * sample->part_of_launch / (double)MAX(footprint, 1));
    double rivals = MAX(1, sample->wgps * caches->own_share);
    for (unsigned cu = 0; cu < CUS_PER_WGP; cu++)
        caches->capacity[LEVEL_L0 + cu] = L0_BYTES / CACHE_LINE_BYTES;
    caches->capacity[LEVEL_SCALAR] = SCALAR_CACHE_BYTES / CACHE_LINE_BYTES;
    caches->capacity[LEVEL_L2] = (uint64_t)((double)l2_lines / rivals);
    caches->capacity[LEVEL_LAST] = (uint64_t)((double)last_lines / rivals);
    return true;
}

void caches_close(Caches *caches)
{
    number_map_free(&caches->numbers);
    free(caches->lines);
}

/* Afterwards the line is there in any case. */
static bool hits(Caches *caches, unsigned level, LineState *line)
{
    bool is_there = line->last_use[level] && caches->fills[level] - line->last_use[level] < caches->capacity[level];
    caches->fills[level] += !is_there;
    line->last_use[level] = caches->fills[level];
    return is_there;
}

static double use_infinity(Caches *caches, uint64_t now, double lines)
{
    return pipe_serve(&caches->infinity, now, lines * caches->memory_cycles / INFINITY_SPEEDUP);
}

static double use_memory(Caches *caches, uint64_t now, bool is_repeated)
{
    caches->repeated_lines += is_repeated * caches->own_share;
    return pipe_serve(&caches->memory, now, caches->own_share * caches->memory_cycles);
}

/* When a line that the card's caches may not hold arrives. */
static double fetch(Caches *caches, uint64_t now, bool is_repeated)
{
    double served = use_memory(caches, now, is_repeated), cached_latency = L2_LATENCY;
    if (caches->has_infinity && caches->overflows_l2) {
        double passed = use_infinity(caches, now, 1);
        served = MAX(served, passed);
        cached_latency = INFINITY_LATENCY;
    }
    return served + cached_latency + caches->own_share * (MEMORY_LATENCY - cached_latency);
}

/* When the L2 cache can answer. It takes a write at once, but no faster than memory will take it later. */
static double use_outer_caches(Caches *caches, uint64_t now, const Cost *cost, LineState *line)
{
    bool was_used = line->last_use[LEVEL_LAST] != 0;
    bool is_near = hits(caches, LEVEL_L2, line), is_cached = hits(caches, LEVEL_LAST, line) || is_near;
    double done = 0;
    if (!is_cached && cost->reads)
        done = fetch(caches, now, was_used);
    else if (is_cached && !is_near && caches->has_infinity)
        done = use_infinity(caches, now, 1) + (cost->reads ? INFINITY_LATENCY : L2_LATENCY);
    line->is_dirty &= is_cached;
    if (cost->writes && !line->is_dirty) {
        double taken = use_memory(caches, now, line->was_written) + L2_LATENCY;
        done = MAX(done, taken);
        line->is_dirty = line->was_written = true;
    }
    return done;
}

static double access_line(Caches *caches, unsigned first_level, uint64_t now, const Cost *cost, uint64_t address)
{
    LineState *line = &caches->lines[*number_map_at(&caches->numbers, address) - 1];
    if (!cost->skips_l0 && hits(caches, first_level, line))
        return line->arrival;
    double done = pipe_serve(&caches->l2, now, (double)CACHE_LINE_BYTES / L2_BYTES_PER_CYCLE) + L2_LATENCY;
    double outer = address & PRIVATE_LINE ? 0 : use_outer_caches(caches, now, cost, line);
    done = MAX(done, outer);
    if (cost->reads)
        done = line->arrival = MAX(done, line->arrival);
    return done;
}

uint64_t caches_access(Caches *caches, unsigned cu, uint64_t now, const Event *event, const uint64_t *lines)
{
    const Cost *cost = event->cost;
    double done = (double)(now + cost->latency);
    if (!cost->is_scalar_load)
        done = pipe_serve(&caches->l0[cu], now, MAX(event->line_count, cost->l0_cycles)) + L0_LATENCY;
    for (unsigned i = 0; i < event->line_count; i++) {
        double arrival = access_line(caches, cost->is_scalar_load ? LEVEL_SCALAR : LEVEL_L0 + cu, now, cost, lines[i]);
        done = MAX(done, arrival);
    }
    return (uint64_t)done;
}
