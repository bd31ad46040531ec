/* sim.c - the machine: its memory map, and the dispatches that are running on it.
 *
 * A dispatch reads a frozen copy of the map, so kernels take no lock. */
#include "sim/monitor.h"
#include "sim/translator.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Code that runs less often would not repay its translation. */
enum { COLD_RUNS = 32 };

typedef struct Running {
    Launch launch;
    Regions regions;
    struct Running *next;
} Running;

/* Code that is no longer mapped, but that a running dispatch may be in. */
typedef struct Retired {
    struct Retired *next;
    Code *code;
} Retired;

struct Sim {
    IsaDecoder decoder;
    unsigned threads;
    Monitor *monitor;
    Pool *pool;
    Translator *translator;
    SimTranslation translation;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t dispatch_ended;
    Regions regions;
    Running *running;
    Retired *retired;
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
    if (!(sim->pool = pool_create())) {
        sim_destroy(sim);
        return NULL;
    }
    sim->translator = translator_create();
    sim->translation = SIM_TRANSLATE_HOT;
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    sim->threads = threads ? threads : (unsigned)MAX(cores, 1);
    isa_decoder_init(&sim->decoder, processor);
    return sim;
}

void sim_attach(Sim *sim, Monitor *monitor)
{
    sim->monitor = monitor;
}

void sim_set_translation(Sim *sim, SimTranslation translation)
{
    sim->translation = translation;
}

void sim_set_processor(Sim *sim, const Processor *processor)
{
    isa_decoder_init(&sim->decoder, processor);
}

static void free_retired(Sim *sim)
{
    for (Retired *retired; !sim->running && (retired = sim->retired); free(retired)) {
        sim->retired = retired->next;
        code_destroy(retired->code);
    }
}

void sim_destroy(Sim *sim)
{
    if (!sim)
        return;
    for (const Region *region = ranges_from(&sim->regions, 0); region;
         region = ranges_from(&sim->regions, range_end(region->range)))
        code_destroy(region->code);
    ranges_clear(&sim->regions);
    translator_destroy(sim->translator);
    pool_destroy(sim->pool);
    pthread_cond_destroy(&sim->dispatch_ended);
    pthread_mutex_destroy(&sim->lock);
    free(sim);
}

/* The lock is held. */
static bool insert(Sim *sim, Region region)
{
    if (region.access & SIM_EXECUTE &&
        !(region.code = code_create(&sim->decoder, region.range.start, region.bytes, region.range.size)))
        return false;
    if (ranges_insert(&sim->regions, &region, sizeof region))
        return true;
    code_destroy(region.code);
    return false;
}

bool sim_map_at(Sim *sim, uint64_t address, void *bytes, size_t size, unsigned access)
{
    pthread_mutex_lock(&sim->lock);
    bool is_mapped = insert(sim, (Region){{address, size}, bytes, access, NULL});
    pthread_mutex_unlock(&sim->lock);
    return is_mapped;
}

bool sim_map(Sim *sim, void *base, size_t size, unsigned access)
{
    return sim_map_at(sim, (uintptr_t)base, base, size, access);
}

static bool is_in_reach(const Sim *sim, uint64_t address)
{
    for (const Running *running = sim->running; running; running = running->next)
        if (regions_find(&running->regions, address))
            return true;
    return false;
}

bool sim_unmap(Sim *sim, void *base)
{
    pthread_mutex_lock(&sim->lock);
    const Region *region = regions_find(&sim->regions, (uintptr_t)base);
    Code *code = region ? region->code : NULL;
    bool is_removed = ranges_remove(&sim->regions, (uintptr_t)base);
    while (is_removed && is_in_reach(sim, (uintptr_t)base))
        pthread_cond_wait(&sim->dispatch_ended, &sim->lock);
    pthread_mutex_unlock(&sim->lock);
    if (is_removed)
        code_destroy(code);
    return is_removed;
}

/* The lock is held. `old` gets what the region was. */
static bool withdraw(Sim *sim, uint64_t address, Region *old)
{
    const Region *region = regions_find(&sim->regions, address);
    if (!region)
        return false;
    *old = *region;
    Retired *retired = old->code ? malloc(sizeof *retired) : NULL;
    if ((old->code && !retired) || !ranges_remove(&sim->regions, address)) {
        free(retired);
        return false;
    }
    if (retired) {
        *retired = (Retired){sim->retired, old->code};
        sim->retired = retired;
        free_retired(sim);
    }
    return true;
}

bool sim_protect(Sim *sim, uint64_t address, unsigned access)
{
    Region old;
    pthread_mutex_lock(&sim->lock);
    bool is_changed = withdraw(sim, address, &old) && insert(sim, (Region){old.range, old.bytes, access, NULL});
    pthread_mutex_unlock(&sim->lock);
    return is_changed;
}

bool sim_withdraw(Sim *sim, uint64_t address)
{
    Region old;
    pthread_mutex_lock(&sim->lock);
    bool is_removed = withdraw(sim, address, &old);
    pthread_mutex_unlock(&sim->lock);
    return is_removed;
}

bool sim_can_reach(Sim *sim, uint64_t address)
{
    pthread_mutex_lock(&sim->lock);
    bool can_reach = is_in_reach(sim, address);
    pthread_mutex_unlock(&sim->lock);
    return can_reach;
}

static void unlist(Sim *sim, const Running *running)
{
    Running **link = &sim->running;
    while (*link != running)
        link = &(*link)->next;
    *link = running->next;
}

SimStatus sim_run(Sim *sim, const SimDispatch *dispatch, TaskOrder order, SimFault *fault)
{
    bool translates = sim->translation != SIM_TRANSLATE_NEVER && !sim->monitor;
    Running running = {.launch = {.processor = sim->decoder.processor,
                                  .monitor = sim->monitor,
                                  .translator = translates ? sim->translator : NULL,
                                  .cold_runs = sim->translation == SIM_TRANSLATE_HOT ? COLD_RUNS : 0,
                                  .pool = sim->pool,
                                  .threads = sim->threads,
                                  .order = order,
                                  .dispatch = *dispatch,
                                  .fault = fault}};
    *fault = (SimFault){0};
    pthread_mutex_lock(&sim->lock);
    running.regions = ranges_share(&sim->regions);
    running.launch.regions = &running.regions;
    running.next = sim->running;
    sim->running = &running;
    pthread_mutex_unlock(&sim->lock);

    SimStatus status = launch_run(&running.launch);

    pthread_mutex_lock(&sim->lock);
    unlist(sim, &running);
    ranges_clear(&running.regions);
    free_retired(sim);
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
