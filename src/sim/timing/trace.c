/* trace.c - appends to a trace, and thins it out. */
#include "sim/timing/trace.h"

#include <stdlib.h>

BlockTrace *trace_create(uint64_t number, uint32_t wave_count, uint32_t most_windows)
{
    BlockTrace *block = calloc(1, sizeof *block + wave_count * sizeof(WaveTrace));
    if (block)
        *block = (BlockTrace){.number = number, .stride = 1, .most_windows = most_windows, .wave_count = wave_count};
    return block;
}

void trace_destroy(BlockTrace *block)
{
    for (uint32_t i = 0; block && i < block->wave_count; i++) {
        free(block->waves[i].events);
        free(block->waves[i].lines);
    }
    free(block);
}

static void drop_odd_windows(WaveTrace *wave)
{
    uint32_t count = wave->event_count;
    wave->event_count = wave->line_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Event event = wave->events[i];
        if (i / WINDOW_EVENTS % 2)
            continue;
        for (unsigned line = 0; line < event.line_count; line++)
            wave->lines[wave->line_count + line] = wave->lines[event.first_line + line];
        event.first_line = wave->line_count;
        wave->line_count += event.line_count;
        wave->events[wave->event_count++] = event;
    }
}

static bool keeps_next(const BlockTrace *block, const WaveTrace *wave)
{
    return !(wave->instructions / WINDOW_EVENTS & (block->stride - 1));
}

/* Doubles an array's room. */
static void *grow(void *items, uint32_t *capacity, size_t item_bytes)
{
    uint32_t doubled = MAX(MAX_EVENT_LINES, 2 * *capacity);
    void *larger = realloc(items, doubled * item_bytes);
    if (larger)
        *capacity = doubled;
    return larger;
}

bool trace_instruction(BlockTrace *block, WaveTrace *wave, Cost *cost)
{
    if (wave->event_count == block->most_windows * WINDOW_EVENTS && keeps_next(block, wave)) {
        for (uint32_t i = 0; i < block->wave_count; i++)
            drop_odd_windows(&block->waves[i]);
        block->stride *= 2;
    }
    wave->is_recording = keeps_next(block, wave);
    wave->instructions++;
    block->work += cost->issue_cycles;
    if (!wave->is_recording)
        return true;
    if (wave->event_count == wave->event_capacity) {
        Event *events = grow(wave->events, &wave->event_capacity, sizeof *events);
        if (!events)
            return wave->is_recording = false;
        wave->events = events;
    }
    wave->events[wave->event_count++] = (Event){cost, wave->line_count, .pauses = cost->pause && !cost->is_branch};
    return true;
}

bool trace_lines(BlockTrace *block, WaveTrace *wave, const uint64_t *lines, unsigned count)
{
    block->work += count;
    if (!wave->is_recording)
        return true;
    if (wave->line_count + count > wave->line_capacity) {
        uint64_t *larger = grow(wave->lines, &wave->line_capacity, sizeof *lines);
        if (!larger)
            return false;
        wave->lines = larger;
    }
    memcpy(wave->lines + wave->line_count, lines, count * sizeof *lines);
    wave->line_count += count;
    wave->events[wave->event_count - 1].line_count += (uint8_t)count;
    return true;
}

void trace_turns(BlockTrace *block, WaveTrace *wave, unsigned turns)
{
    block->work += turns;
    if (wave->is_recording)
        wave->events[wave->event_count - 1].turns += (uint16_t)turns;
}

void trace_pause(WaveTrace *wave)
{
    if (wave->is_recording)
        wave->events[wave->event_count - 1].pauses = true;
}

uint64_t trace_recorded_work(const BlockTrace *block)
{
    uint64_t work = 0;
    for (const WaveTrace *wave = block->waves; wave < block->waves + block->wave_count; wave++)
        for (uint32_t i = 0; i < wave->event_count; i++)
            work += wave->events[i].cost->issue_cycles + wave->events[i].line_count + wave->events[i].turns;
    return work;
}
