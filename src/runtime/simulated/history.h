/* history.h - which of the latest launches and copies a stream, an event or the host is sure to come after.
 *
 * This follows what the program asked for and not what happened, so it is the same on every run. The exception is a
 * host function, which may wait for anything that the host does. */
#ifndef BARRACUDA_RUNTIME_HISTORY_H
#define BARRACUDA_RUNTIME_HISTORY_H
#include "sim/progress.h"
#include "sim/sim.h"

/* A zeroed one comes after no task. */
typedef struct {
    uint64_t newest;  /* a task's serial; those above it are unknown */
    uint64_t unknown; /* bit i is for the task newest - i */
} History;

static inline uint64_t history_unknown_at(History history, uint64_t serial)
{
    uint64_t distance = serial - history.newest;
    return distance >= TASK_WINDOW ? UINT64_MAX : history.unknown << distance | low_mask((unsigned)distance);
}

static inline void history_join(History *history, History other)
{
    uint64_t newest = MAX(history->newest, other.newest);
    *history = (History){newest, history_unknown_at(*history, newest) & history_unknown_at(other, newest)};
}

/* For `TaskOrder.overtaken`, of a task that started when the host had come after `released`. */
static inline uint64_t history_overtakers(History released, uint64_t serial)
{
    return ~history_unknown_at(released, serial + TASK_WINDOW - 1);
}

/* What the race check observes of a simulator's queues. Each of those has a History too, as has each fence. */
typedef struct {
    History host;
    uint64_t serial; /* of the latest launch or transfer */
    bool is_on;      /* from when there is a second queue, or a graph */
} Ordering;

/* Gives a launch or a transfer its place after what its queue, or the host, comes after. */
static inline TaskOrder ordering_add(Ordering *ordering, History *queue)
{
    if (!ordering->is_on)
        return (TaskOrder){0};
    history_join(queue, ordering->host);
    uint64_t serial = ++ordering->serial, unknown = history_unknown_at(*queue, serial);
    *queue = (History){serial, unknown & ~(uint64_t)1};
    return (TaskOrder){.serial = serial,
                       .follows = ~unknown,
                       .starts_afresh = history_unknown_at(ordering->host, serial) == 1,
                       .queued_at = host_nanoseconds()};
}
#endif
