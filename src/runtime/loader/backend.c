/* backend.c - what every backend needs. */
#include "runtime/loader/backend.h"

#include "target/hsaco/bundle.h"

#include <signal.h>
#include <time.h>

DeviceChoice choice_of_all(void)
{
    DeviceChoice choice = {.count = MAX_DEVICES};
    for (unsigned i = 0; i < MAX_DEVICES; i++)
        choice.indices[i] = i;
    return choice;
}

unsigned choice_count_present(const DeviceChoice *choice, unsigned present_count)
{
    DeviceSet named = 0;
    unsigned count = 0;
    while (count < choice->count && choice->indices[count] < present_count && !set_has(named, choice->indices[count]))
        named |= 1U << choice->indices[count++];
    return count;
}

BarracudaStatus backend_check_processor(const Hsaco *object, const Processor *device)
{
    if (runs_on(object->processor, device))
        return BARRACUDA_OK;
    return FAIL(BARRACUDA_WRONG_PROCESSOR, "the code is for %s, but the device is %s: compile with --offload-arch=%s",
                object->processor->name, device->name, device->name);
}

bool backend_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    bool has_started = !pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return has_started;
}

double backend_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

Fence *fence_retain(Fence *fence)
{
    if (fence)
        __atomic_add_fetch(&fence->references, 1, __ATOMIC_RELAXED);
    return fence;
}

void fence_release(Fence *fence)
{
    if (fence && !__atomic_sub_fetch(&fence->references, 1, __ATOMIC_ACQ_REL))
        fence->backend->calls->free_fence(fence);
}
