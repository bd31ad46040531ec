/* sim.c - the machine: its memory map, and the dispatches that are running on it.
 *
 * A dispatch reads a frozen copy of the map, so kernels take no lock. Dispatches share a copy until the map changes. */
#include "sim/monitor.h"
#include "sim/wave.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Regions regions;
    size_t users;
} Snapshot;

typedef struct Running {
    Launch launch;
    struct Running *next;
} Running;

struct Sim {
    IsaDecoder decoder;
    unsigned threads;
    Monitor *monitor;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t dispatch_ended;
    Regions regions;
    Snapshot *current; /* NULL after a change */
    Running *running;
};

Sim *sim_create(const Processor *processor, unsigned threads)
{
    Sim *sim = calloc(1, sizeof *sim);
    if (!sim || pthread_mutex_init(&sim->lock, NULL)) {
        free(sim);
        return NULL;
    }
    if (pthread_cond_init(&sim->dispatch_ended, NULL)) {
        pthread_mutex_destroy(&sim->lock);
        free(sim);
        return NULL;
    }
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    sim->threads = threads ? threads : (unsigned)MAX(cores, 1);
    isa_decoder_init(&sim->decoder, processor);
    return sim;
}

void sim_attach(Sim *sim, Monitor *monitor)
{
    sim->monitor = monitor;
}

static Snapshot *take_snapshot(Sim *sim)
{
    if (!sim->current) {
        Snapshot *fresh = malloc(sizeof *fresh);
        if (!fresh || !regions_copy(&fresh->regions, &sim->regions)) {
            free(fresh);
            return NULL;
        }
        fresh->users = 1;
        sim->current = fresh;
    }
    sim->current->users++;
    return sim->current;
}

static void release_snapshot(Snapshot *snapshot)
{
    if (snapshot && !--snapshot->users) {
        free(snapshot->regions.items);
        free(snapshot);
    }
}

static void forget_snapshot(Sim *sim)
{
    release_snapshot(sim->current);
    sim->current = NULL;
}

void sim_destroy(Sim *sim)
{
    if (!sim)
        return;
    forget_snapshot(sim);
    for (size_t i = 0; i < sim->regions.count; i++)
        code_destroy(sim->regions.items[i].code);
    free(sim->regions.items);
    pthread_cond_destroy(&sim->dispatch_ended);
    pthread_mutex_destroy(&sim->lock);
    free(sim);
}

bool sim_map(Sim *sim, void *base, size_t size, unsigned access)
{
    Region region = {base, size, access, access & SIM_EXECUTE ? code_create(&sim->decoder, base, size) : NULL};
    if (access & SIM_EXECUTE && !region.code)
        return false;
    pthread_mutex_lock(&sim->lock);
    bool is_mapped = regions_insert(&sim->regions, region);
    forget_snapshot(sim);
    pthread_mutex_unlock(&sim->lock);
    if (!is_mapped)
        code_destroy(region.code);
    return is_mapped;
}

static bool is_in_reach(const Sim *sim, const void *base)
{
    for (const Running *running = sim->running; running; running = running->next)
        if (regions_find(running->launch.regions, (uintptr_t)base))
            return true;
    return false;
}

bool sim_unmap(Sim *sim, void *base)
{
    pthread_mutex_lock(&sim->lock);
    const Region *region = regions_find(&sim->regions, (uintptr_t)base);
    bool is_found = region && region->base == base;
    if (is_found) {
        Code *code = region->code;
        regions_remove(&sim->regions, region);
        forget_snapshot(sim);
        while (is_in_reach(sim, base))
            pthread_cond_wait(&sim->dispatch_ended, &sim->lock);
        code_destroy(code);
    }
    pthread_mutex_unlock(&sim->lock);
    return is_found;
}

static void unlist(Sim *sim, const Running *running)
{
    Running **link = &sim->running;
    while (*link != running)
        link = &(*link)->next;
    *link = running->next;
}

SimStatus sim_run(Sim *sim, const SimDispatch *dispatch, SimFault *fault)
{
    return sim_run_in_order(sim, dispatch, (TaskOrder){0}, fault);
}

SimStatus sim_run_in_order(Sim *sim, const SimDispatch *dispatch, TaskOrder order, SimFault *fault)
{
    Running running = {.launch = {.processor = sim->decoder.processor,
                                  .monitor = sim->monitor,
                                  .order = order,
                                  .dispatch = *dispatch,
                                  .fault = fault}};
    *fault = (SimFault){0};
    pthread_mutex_lock(&sim->lock);
    Snapshot *snapshot = take_snapshot(sim);
    if (snapshot) {
        running.launch.regions = &snapshot->regions;
        running.next = sim->running;
        sim->running = &running;
    }
    pthread_mutex_unlock(&sim->lock);
    if (!snapshot) {
        launch_fail(&running.launch, SIM_OUT_OF_MEMORY, "the host is out of memory");
        return SIM_OUT_OF_MEMORY;
    }

    SimStatus status = launch_run(&running.launch, sim->threads);

    pthread_mutex_lock(&sim->lock);
    unlist(sim, &running);
    release_snapshot(snapshot);
    pthread_cond_broadcast(&sim->dispatch_ended);
    pthread_mutex_unlock(&sim->lock);
    return status;
}

void sim_cancel(Sim *sim)
{
    pthread_mutex_lock(&sim->lock);
    for (Running *running = sim->running; running; running = running->next)
        launch_fail(&running->launch, SIM_CANCELLED, "the dispatch was cancelled");
    pthread_mutex_unlock(&sim->lock);
}
