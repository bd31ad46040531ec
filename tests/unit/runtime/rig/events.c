/* events.c - what ROCr's threads sleep on: interrupts, page faults and resets. */
#include "tests/unit/runtime/rig/rig.h"

#include <errno.h>
#include <time.h>

/* A signal's event needs a page, or ROCr gives it no mailbox. */
enum { MAX_EVENTS = 4096, EVENT_PAGE_OFFSET = 1 << 21 };

typedef struct {
    bool is_used, is_set;
    uint32_t type;
    uint64_t age; /* how often it has been set, plus one */
    PageFault fault;
} Event;

static Event events[MAX_EVENTS];

static void set(Event *event)
{
    event->is_set = true;
    event->age++;
    pthread_cond_broadcast(&driver.changed);
}

void raise_interrupt(uint32_t event)
{
    tally(RIG_INTERRUPTS);
    pthread_mutex_lock(&driver.lock);
    set(&events[event]);
    pthread_mutex_unlock(&driver.lock);
}

/* The driver evicts all the process's queues, later ones too. */
static void raise_fatal(uint32_t type, const Gpu *gpu, uint64_t address)
{
    __atomic_store_n(&driver.is_evicted, true, __ATOMIC_RELEASE);
    pthread_mutex_lock(&driver.lock);
    for (Event *event = events; event < events + MAX_EVENTS; event++) {
        if (event->is_used && event->type == type) {
            event->fault =
                (PageFault){.is_absent = 1, .address = address, .gpu_id = FIRST_GPU_ID + (uint32_t)(gpu - driver.gpus)};
            set(event);
        }
    }
    for (unsigned i = 0; i < driver.gpu_count; i++)
        sim_cancel(driver.gpus[i].sim);
    pthread_mutex_unlock(&driver.lock);
}

void raise_page_fault(const Gpu *gpu, uint64_t address)
{
    raise_fatal(EVENT_MEMORY, gpu, address);
}

void rig_reset_gpu(void)
{
    raise_fatal(EVENT_HW_EXCEPTION, driver.gpus, 0);
}

static int create(EventRequest *request)
{
    uint32_t id = 1;
    while (id < MAX_EVENTS && events[id].is_used)
        id++;
    if (id == MAX_EVENTS)
        return ENOMEM;
    events[id] = (Event){.is_used = true, .type = request->type, .age = 1};
    request->id = request->slot = request->trigger_data = id;
    request->page_offset = request->type == EVENT_SIGNAL ? EVENT_PAGE_OFFSET : 0;
    return 0;
}

static bool take(WaitedEvent *waited)
{
    Event *event = &events[waited->id];
    uint64_t seen_age = waited->as.seen_age;
    bool has_aged = event->type == EVENT_SIGNAL && seen_age && seen_age != event->age;
    if (has_aged)
        waited->as.seen_age = event->age;
    if (!event->is_set)
        return has_aged;
    event->is_set = false;
    if (event->type == EVENT_MEMORY)
        waited->as.fault = event->fault;
    if (event->type == EVENT_HW_EXCEPTION) {
        waited->as.reset.gpu_id = event->fault.gpu_id;
        waited->as.reset.has_lost_memory = true; /* ROCr reports no other kind of reset */
    }
    return true;
}

static int wait_for_any(WaitRequest *request)
{
    WaitedEvent *waited = request->events;
    struct timespec end;
    bool has_any = false;
    clock_gettime(CLOCK_REALTIME, &end);
    uint64_t later = (uint64_t)end.tv_nsec + (uint64_t)request->milliseconds * 1000000;
    end = (struct timespec){end.tv_sec + (time_t)(later / 1000000000), (long)(later % 1000000000)};
    do
        for (uint32_t i = 0; i < request->count; i++)
            has_any |= take(&waited[i]);
    while (!has_any && !pthread_cond_timedwait(&driver.changed, &driver.lock, &end));
    request->has_timed_out = !has_any;
    return 0;
}

/* The requests on one event start with its id. */
int events_ioctl(unsigned number, void *argument)
{
    const uint32_t *id = argument;
    switch (number) {
    case KFD_CREATE_EVENT: return create(argument);
    case KFD_WAIT_EVENTS: return wait_for_any(argument);
    case KFD_DESTROY_EVENT: events[*id].is_used = false; return 0;
    case KFD_SET_EVENT: set(&events[*id]); return 0;
    case KFD_RESET_EVENT: events[*id].is_set = false; return 0;
    default: return ENOTTY;
    }
}
