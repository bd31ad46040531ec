/* monitor.c - makes a monitor from the observers that are asked for, and keeps its lock and its images. */
#include "sim/findings.h"
#include "sim/hooks.h"

#include <stdlib.h>

static const struct {
    const char *word;
    unsigned bits;
} check_words[] = {{"mem", MONITOR_MEM},   {"race", MONITOR_RACE},     {"init", MONITOR_INIT},
                   {"sync", MONITOR_SYNC}, {"isa", MONITOR_ISA},       {"benign", MONITOR_RACE | MONITOR_BENIGN},
                   {"api", MONITOR_API},   {"all", MONITOR_ALL_CHECKS}};

static const struct {
    const Observer *observer;
    unsigned bits;
} known[MAX_OBSERVERS] = {
#define OBSERVER(name, bits) {&name##_observer, bits},
#include "sim/observers.def"
    {NULL, 0}};

const char *monitor_parse_checks(const char *list, unsigned *wanted)
{
    while (*list) {
        size_t length = strcspn(list, ",");
        unsigned bits = 0;
        for (size_t i = 0; i < COUNT_OF(check_words); i++)
            if (strlen(check_words[i].word) == length && !strncmp(check_words[i].word, list, length))
                bits = check_words[i].bits;
        if (!bits)
            return list;
        *wanted |= bits;
        list += length + (list[length] == ',');
    }
    return NULL;
}

void monitor_lock(Monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
    for (uint64_t ticket = monitor->tickets++; ticket != monitor->turn;)
        pthread_cond_wait(&monitor->turn_changed, &monitor->mutex);
    pthread_mutex_unlock(&monitor->mutex);
}

void monitor_unlock(Monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
    if (++monitor->turn != monitor->tickets)
        pthread_cond_broadcast(&monitor->turn_changed);
    pthread_mutex_unlock(&monitor->mutex);
}

static void reserve(StateLayout *layout, size_t id, size_t bytes)
{
    layout->offset[id] = layout->size;
    layout->size += align_up(bytes, STATE_ALIGNMENT);
}

static void choose_observers(Monitor *monitor)
{
    monitor->allows_trials = monitor->wanted & MONITOR_SANITIZER; /* it alone can undo one */
    for (size_t id = 0, count = 0; known[id].observer; id++) {
        const Observer *observer = known[id].observer;
        if (!(known[id].bits & monitor->wanted))
            continue;
        monitor->observers[count++] = observer;
        monitor->is_concurrent &= observer->is_concurrent;
        monitor->allows_trials &= observer->joins_trials;
        reserve(&monitor->of_monitor, id, observer->monitor_bytes);
        reserve(&monitor->of_launch, id, observer->launch_bytes);
        reserve(&monitor->of_thread, id, observer->thread_bytes);
        reserve(&monitor->of_group, id, observer->group_bytes);
        reserve(&monitor->of_wave, id, observer->wave_bytes);
        reserve(&monitor->of_step, id, observer->step_bytes);
    }
}

Monitor *monitor_create(unsigned wanted, FILE *out)
{
    Monitor *monitor = malloc(sizeof *monitor);
    if (!monitor)
        return NULL;
    *monitor = (Monitor){.wanted = wanted, .out = out, .findings = findings_create(), .is_concurrent = true};
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->turn_changed, NULL);
    choose_observers(monitor);
    monitor->state = calloc(1, monitor->of_monitor.size + 1);
    bool is_open = monitor->state && monitor->findings;
    for (const Observer *const *observer = monitor->observers; is_open && *observer; observer++)
        is_open = !(*observer)->open || (*observer)->open(monitor);
    if (is_open)
        return monitor;
    monitor_destroy(monitor);
    return NULL;
}

void monitor_profile_as_json(Monitor *monitor, FILE *json)
{
    monitor->profile_json = json;
}

void monitor_destroy(Monitor *monitor)
{
    if (!monitor)
        return;
    while (monitor->images)
        monitor_remove_image(monitor, monitor->images->base);
    for (const Observer *const *observer = monitor->observers; monitor->state && *observer; observer++)
        if ((*observer)->close)
            (*observer)->close(monitor);
    findings_destroy(monitor->findings);
    pthread_cond_destroy(&monitor->turn_changed);
    pthread_mutex_destroy(&monitor->mutex);
    free(monitor->state);
    free(monitor);
}

bool monitor_add_image(Monitor *monitor, const Hsaco *object, uint64_t base)
{
    Image *image = malloc(sizeof *image);
    if (!image)
        return false;
    *image = (Image){.object = object, .base = base};
    const char *refusal = debug_read(&image->debug, object);
    if (refusal)
        fprintf(monitor->out, "barracuda: warning: a code object's source lines cannot be used: %s\n", refusal);
    monitor_lock(monitor);
    image->next = monitor->images;
    monitor->images = image;
    bool is_added = true;
    for (const Observer *const *observer = monitor->observers; is_added && *observer; observer++)
        is_added = !(*observer)->add_image || (*observer)->add_image(monitor, image);
    monitor_unlock(monitor);
    return is_added;
}

void monitor_remove_image(Monitor *monitor, uint64_t base)
{
    monitor_lock(monitor);
    Image **link = &monitor->images;
    while (*link && (*link)->base != base)
        link = &(*link)->next;
    Image *image = *link;
    if (image) {
        for (const Observer *const *observer = monitor->observers; *observer; observer++)
            if ((*observer)->remove_image)
                (*observer)->remove_image(monitor, image);
        findings_forget_addresses(monitor->findings);
        *link = image->next;
        debug_free(&image->debug);
        free(image);
    }
    monitor_unlock(monitor);
}

const Image *monitor_image_at(const Monitor *monitor, uint64_t address)
{
    const Image *image = monitor->images;
    while (image && address - image->base >= image->object->image_size)
        image = image->next;
    return image;
}

const HsacoKernel *monitor_kernel_at(const Monitor *monitor, uint64_t descriptor)
{
    const Image *image = monitor_image_at(monitor, descriptor);
    for (uint32_t i = 0; image && i < image->object->kernel_count; i++)
        if (image->base + image->object->kernels[i].descriptor_address == descriptor)
            return &image->object->kernels[i];
    return NULL;
}

void monitor_finish(Monitor *monitor)
{
    monitor_lock(monitor);
    if (!monitor->is_finished) {
        monitor->is_finished = true;
        for (const Observer *const *observer = monitor->observers; *observer; observer++)
            if ((*observer)->finish)
                (*observer)->finish(monitor);
        findings_summarize(monitor);
    }
    monitor_unlock(monitor);
}

size_t monitor_errors(Monitor *monitor)
{
    monitor_lock(monitor);
    size_t errors = findings_errors(monitor->findings);
    monitor_unlock(monitor);
    return errors;
}
