/* trace.h - what the waves of one block did, for replay.c to do again.
 *
 * A trace has a bounded size. It is cut into windows of instructions, and when a wave has too many, every wave of the
 * block drops each second one. So a long wave leaves windows 0, 4, 8 and 12, say, from all parts of its life. */
#ifndef BARRACUDA_SIM_TIMING_TRACE_H
#define BARRACUDA_SIM_TIMING_TRACE_H
#include "sim/timing/cost.h"

enum { WINDOW_EVENTS = 1024, MAX_EVENT_LINES = 2 * WAVE_LANES };

/* A line is an address over CACHE_LINE_BYTES or, with this bit, stands for arguments or a wave's own memory. Those
 * never leave the caches. */
#define PRIVATE_LINE ((uint64_t)1 << 62)

/* One instruction of one wave. */
typedef struct {
    Cost *cost;
    uint32_t first_line; /* in WaveTrace.lines */
    uint16_t turns;      /* at the banks of shared memory */
    uint8_t line_count;
    bool pauses;
} Event;

typedef struct {
    Event *events;
    uint64_t *lines;
    uint32_t event_count, event_capacity, line_count, line_capacity;
    uint64_t instructions;
    bool is_recording; /* the latest instruction has an event */
} WaveTrace;

typedef struct {
    uint64_t number; /* in the grid */
    /* The issue cycles, lines and turns of all its instructions, recorded or not: a rough measure, to compare blocks.
     */
    uint64_t work;
    uint64_t stride; /* every so many windows, one is kept */
    uint32_t most_windows, wave_count;
    WaveTrace waves[];
} BlockTrace;

/* These give NULL or false without memory. */
BlockTrace *trace_create(uint64_t number, uint32_t wave_count, uint32_t most_windows);
bool trace_instruction(BlockTrace *block, WaveTrace *wave, Cost *cost);
/* These add to the wave's latest instruction. */
bool trace_lines(BlockTrace *block, WaveTrace *wave, const uint64_t *lines, unsigned count);
void trace_turns(BlockTrace *block, WaveTrace *wave, unsigned turns);
void trace_pause(WaveTrace *wave);

/* The part of its work that its events hold. */
uint64_t trace_recorded_work(const BlockTrace *block);
void trace_destroy(BlockTrace *block);
#endif
