/* replay.c - the wave that is ready soonest always issues next. It takes its port when that is free, and notes when its
 * results will be there: in its scoreboard for arithmetic, and on its counters for memory. From those follows when its
 * next instruction is ready, so cycles in which nothing happens cost no time here. */
#include "sim/timing/replay.h"

#include <stdlib.h>

enum { RING_LENGTH = COUNTER_MAX + 1, WIDEST_OPERAND = 16 };

/* The latest accesses that a counter has counted. */
typedef struct {
    struct {
        uint64_t done;
        Cost *cost;
    } ring[RING_LENGTH];
    uint64_t count, last_done;
} Accesses;

typedef struct Block Block;

typedef struct {
    Block *block;
    const WaveTrace *trace;
    uint32_t next; /* event */
    unsigned simd;
    uint64_t now;
    bool has_signalled;
    Cost *parked_at; /* the barrier that it waits at, or NULL */
    Accesses accesses[COUNTER_COUNT];
    uint64_t ready_at[REGISTER_NUMBERS + WIDEST_OPERAND];
} Runner;

/* A place for a block. */
struct Block {
    Runner *runners;
    uint32_t wave_count, live, arrived;
    uint64_t opened_at, ended_at;
};

typedef struct {
    Pipe ports[PORT_COUNT], transcendental;
    unsigned waves;
} Simd;

typedef struct {
    const Sample *sample;
    Charge **charges;
    uint32_t started_blocks;
    uint64_t ended_at;
    Caches caches;
    Simd simds[SIMDS_PER_WGP];
    Pipe banks[CUS_PER_WGP];
    Block blocks[MAX_WAVES_PER_WGP];
    Runner *runners;
    uint64_t heap[MAX_WAVES_PER_WGP]; /* of the runners that can issue: each is its time, then its index */
    unsigned heap_count;
} Wgp;

/* The queue. */

static void enqueue(Wgp *wgp, const Runner *runner)
{
    uint64_t key = runner->now * MAX_WAVES_PER_WGP + (uint64_t)(runner - wgp->runners);
    unsigned at = wgp->heap_count++;
    for (; at && wgp->heap[(at - 1) / 2] > key; at = (at - 1) / 2)
        wgp->heap[at] = wgp->heap[(at - 1) / 2];
    wgp->heap[at] = key;
}

static Runner *dequeue(Wgp *wgp)
{
    uint64_t *heap = wgp->heap, first = heap[0], last = heap[--wgp->heap_count];
    unsigned at = 0;
    for (unsigned child; (child = 2 * at + 1) < wgp->heap_count; at = child) {
        child += child + 1 < wgp->heap_count && heap[child + 1] < heap[child];
        if (last < heap[child])
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return &wgp->runners[first % MAX_WAVES_PER_WGP];
}

/* Waiting. */

static void spend_until(Wgp *wgp, Runner *runner, uint64_t time, Activity activity, Cost *culprit)
{
    if (time <= runner->now)
        return;
    Charge *charge = &culprit->charge;
    if (!charge->is_listed) {
        charge->is_listed = true;
        charge->next = *wgp->charges;
        *wgp->charges = charge;
    }
    charge->cycles[activity] += (double)(time - runner->now) * wgp->sample->charge_scale;
    runner->now = time;
}

static void await_counter(Wgp *wgp, Runner *runner, Counter counter, unsigned outstanding)
{
    const Accesses *accesses = &runner->accesses[counter];
    if (outstanding > COUNTER_MAX || accesses->count <= outstanding)
        return;
    size_t at = (accesses->count - outstanding - 1) % RING_LENGTH;
    spend_until(wgp, runner, accesses->ring[at].done, counter == COUNTER_LDS ? ACTIVITY_LDS : ACTIVITY_MEMORY,
                accesses->ring[at].cost);
}

static void await_operands(Wgp *wgp, Runner *runner, Cost *cost)
{
    for (unsigned counter = 0; (cost->is_wait || cost->counters) && counter < COUNTER_COUNT; counter++) {
        bool needs_room = cost->counters >> counter & 1;
        await_counter(wgp, runner, (Counter)counter, needs_room ? COUNTER_MAX - 1 : cost->wait.limit[counter]);
    }
    uint64_t ready = 0;
    for (const Footprint *half = cost->registers; half < cost->registers + 2; half++)
        for (const RegisterRange *read = half->reads; read < half->reads + half->read_count; read++)
            for (unsigned i = 0; i < read->count; i++)
                ready = MAX(ready, runner->ready_at[read->first + i]);
    spend_until(wgp, runner, ready, ACTIVITY_ALU, cost);
}

/* Queues the wave for its next instruction, or for its end. */
static void go_on(Wgp *wgp, Runner *runner)
{
    if (runner->next < runner->trace->event_count)
        await_operands(wgp, runner, runner->trace->events[runner->next].cost);
    enqueue(wgp, runner);
}

/* Blocks and their barriers. */

static void start_block(Wgp *wgp, Block *block)
{
    const BlockTrace *trace = wgp->sample->blocks[wgp->started_blocks++];
    block->live = block->wave_count = trace->wave_count;
    for (uint32_t i = 0; i < trace->wave_count; i++) {
        static const unsigned order[SIMDS_PER_WGP] = {0, 2, 1, 3}; /* both CUs get work first */
        Runner *runner = &block->runners[i];
        runner->simd = 0;
        for (unsigned k = 1; k < SIMDS_PER_WGP; k++)
            if (wgp->simds[order[k]].waves < wgp->simds[runner->simd].waves)
                runner->simd = order[k];
        wgp->simds[runner->simd].waves++;
        /* What the scoreboard and the counters still hold of an earlier wave lies in the past. */
        runner->block = block;
        runner->trace = &trace->waves[i];
        runner->next = 0;
        runner->now = block->ended_at;
        go_on(wgp, runner);
    }
}

static void open_barrier_if_full(Wgp *wgp, Block *block, uint64_t now)
{
    if (!block->arrived || block->arrived < block->live)
        return;
    block->arrived = 0;
    block->opened_at = now + BARRIER_LATENCY;
    for (Runner *runner = block->runners; runner < block->runners + block->wave_count; runner++) {
        runner->has_signalled = false;
        if (!runner->parked_at)
            continue;
        spend_until(wgp, runner, block->opened_at, ACTIVITY_BARRIER, runner->parked_at);
        runner->parked_at = NULL;
        go_on(wgp, runner);
    }
}

/* Returns whether the wave may go on. A thinned trace can lack either half of a barrier. */
static bool pass_barrier(Wgp *wgp, Runner *runner, Cost *cost)
{
    Block *block = runner->block;
    if (cost->signals_barrier && !runner->has_signalled) {
        runner->has_signalled = true;
        block->arrived++;
        open_barrier_if_full(wgp, block, runner->now);
    }
    if (cost->awaits_barrier && runner->has_signalled)
        runner->parked_at = cost;
    else if (cost->awaits_barrier)
        spend_until(wgp, runner, block->opened_at, ACTIVITY_BARRIER, cost);
    return !runner->parked_at;
}

static void end_wave(Wgp *wgp, Runner *runner)
{
    Block *block = runner->block;
    wgp->simds[runner->simd].waves--;
    wgp->ended_at = block->ended_at = runner->now;
    block->live--;
    block->arrived -= runner->has_signalled;
    runner->has_signalled = false;
    open_barrier_if_full(wgp, block, runner->now);
    if (!block->live && wgp->started_blocks < wgp->sample->block_count)
        start_block(wgp, block);
}

/* Issuing. */

/* Each counter's accesses complete in their order. */
static void count_access(Accesses *accesses, uint64_t done, Cost *cost)
{
    size_t at = accesses->count++ % RING_LENGTH;
    accesses->ring[at].done = accesses->last_done = MAX(done, accesses->last_done);
    accesses->ring[at].cost = cost;
}

static void start_access(Wgp *wgp, Runner *runner, const Event *event)
{
    Cost *cost = event->cost;
    unsigned cu = runner->simd / (SIMDS_PER_WGP / CUS_PER_WGP);
    uint64_t shared_done = runner->now, global_done = runner->now;
    if (cost->port == PORT_LDS || event->turns)
        shared_done = (uint64_t)pipe_serve(&wgp->banks[cu], runner->now, MAX(event->turns, 1)) + LDS_LATENCY;
    if (event->line_count)
        global_done = caches_access(&wgp->caches, cu, runner->now, event, runner->trace->lines + event->first_line);
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        if (cost->counters >> counter & 1)
            count_access(&runner->accesses[counter], counter == COUNTER_LDS ? shared_done : global_done, cost);
}

static void note_results(Runner *runner, const Cost *cost)
{
    for (const Footprint *half = cost->registers; half < cost->registers + 2; half++)
        for (const RegisterRange *written = half->writes; written < half->writes + half->write_count; written++)
            for (unsigned i = 0; i < written->count; i++)
                runner->ready_at[written->first + i] = runner->now + cost->latency;
}

static void take_unit(Wgp *wgp, Runner *runner, Pipe *unit, unsigned cycles, Cost *cost)
{
    static const Activity waits[PORT_COUNT] = {[PORT_SALU] = ACTIVITY_ALU,
                                               [PORT_VALU] = ACTIVITY_ALU,
                                               [PORT_LDS] = ACTIVITY_LDS,
                                               [PORT_MEMORY] = ACTIVITY_MEMORY};
    spend_until(wgp, runner, (uint64_t)pipe_serve(unit, runner->now, cycles) - cycles, waits[cost->port], cost);
}

static void issue(Wgp *wgp, Runner *runner, const Event *event)
{
    Cost *cost = event->cost;
    Simd *simd = &wgp->simds[runner->simd];
    take_unit(wgp, runner, &simd->ports[cost->port], cost->issue_cycles, cost);
    if (cost->transcendental_cycles)
        take_unit(wgp, runner, &simd->transcendental, cost->transcendental_cycles, cost);
    if (cost->counters)
        start_access(wgp, runner, event);
    else
        note_results(runner, cost);
    uint64_t start = runner->now;
    spend_until(wgp, runner, start + 1, ACTIVITY_ISSUE, cost);
    if (event->pauses)
        spend_until(wgp, runner, start + cost->pause, ACTIVITY_BRANCH, cost);
}

static void take_turn(Wgp *wgp, Runner *runner)
{
    if (runner->next == runner->trace->event_count) {
        end_wave(wgp, runner);
        return;
    }
    const Event *event = &runner->trace->events[runner->next++];
    if (event->cost->port != PORT_NONE)
        issue(wgp, runner, event);
    if (pass_barrier(wgp, runner, event->cost))
        go_on(wgp, runner);
}

static void note_busy(Replayed *result, Resource resource, const Pipe *pipe)
{
    result->busy_cycles[resource] = MAX(result->busy_cycles[resource], pipe->busy);
    result->cycles = MAX(result->cycles, pipe->free_at);
}

static void sum_up(const Wgp *wgp, Replayed *result)
{
    *result = (Replayed){.cycles = (double)wgp->ended_at, .repeated_lines = wgp->caches.repeated_lines};
    for (const Simd *simd = wgp->simds; simd < wgp->simds + SIMDS_PER_WGP; simd++) {
        note_busy(result, RESOURCE_VALU, &simd->ports[PORT_VALU]);
        note_busy(result, RESOURCE_VALU, &simd->transcendental);
        note_busy(result, RESOURCE_SALU, &simd->ports[PORT_SALU]);
    }
    for (unsigned cu = 0; cu < CUS_PER_WGP; cu++) {
        note_busy(result, RESOURCE_LDS, &wgp->banks[cu]);
        note_busy(result, RESOURCE_L0, &wgp->caches.l0[cu]);
    }
    note_busy(result, RESOURCE_L2, &wgp->caches.l2);
    note_busy(result, RESOURCE_INFINITY, &wgp->caches.infinity);
}

bool replay(const Sample *sample, Replayed *result, Charge **charges)
{
    uint32_t places = MIN(sample->block_count, sample->resident_blocks), waves = 1;
    for (uint32_t i = 0; i < sample->block_count; i++)
        waves = MAX(waves, sample->blocks[i]->wave_count);
    Wgp wgp = {.sample = sample, .charges = charges, .runners = calloc((size_t)places * waves, sizeof(Runner))};
    bool has_memory = wgp.runners && caches_open(&wgp.caches, sample);
    for (uint32_t i = 0; has_memory && i < places; i++) {
        wgp.blocks[i].runners = wgp.runners + (size_t)i * waves;
        start_block(&wgp, &wgp.blocks[i]);
    }
    while (wgp.heap_count)
        take_turn(&wgp, dequeue(&wgp));
    sum_up(&wgp, result);
    caches_close(&wgp.caches);
    free(wgp.runners);
    return has_memory;
}
