/* backend.c - opening the simulator, and loading code into it. */
#include "runtime/simulated/simulator.h"

#include "runtime/simulated/monitoring.h"
#include "sim/sanitizer/host.h"

#include <stdlib.h>
#include <unistd.h>

enum { IMAGE_ALIGNMENT = 4096, NOMINAL_CLOCK_KHZ = 1000000, MAX_THREADS = 1024 };

/* Programs divide by these, so they are those of a Radeon RX 7900 XTX. */
enum { NOMINAL_MEMORY_CLOCK_KHZ = 1250000, NOMINAL_BUS_BITS = 384, NOMINAL_L2_BYTES = 6 << 20 };

static const Processor *processor_of(Backend *backend, unsigned device)
{
    (void)device;
    return __atomic_load_n(&((Simulator *)backend)->processor, __ATOMIC_RELAXED);
}

static size_t available_bytes(Backend *backend, unsigned device)
{
    (void)backend;
    (void)device;
    return SIZE_MAX;
}

static void settle(Simulator *simulator, const Processor *processor)
{
    pthread_mutex_lock(&simulator->memory_lock);
    for (unsigned i = 0; !simulator->is_settled && i < simulator->backend.device_count; i++) {
        sim_set_processor(simulator->devices[i].sim, processor);
        __atomic_store_n(&simulator->processor, processor, __ATOMIC_RELAXED);
    }
    simulator->is_settled = true;
    pthread_mutex_unlock(&simulator->memory_lock);
}

static void unload(Backend *backend, void *handle)
{
    Simulator *simulator = (Simulator *)backend;
    SimImage *image = handle, **link = &simulator->images;
    pthread_mutex_lock(&simulator->memory_lock);
    while (*link != image)
        link = &(*link)->next;
    *link = image->next;
    pthread_mutex_unlock(&simulator->memory_lock);
    if (simulator->monitor)
        monitor_remove_image(simulator->monitor, (uintptr_t)image->base);
    for (uint32_t i = 0; i < image->mapped_count; i++)
        if (image->object->segments[i].size)
            sim_unmap(simulator->devices[image->device].sim, image->base + image->object->segments[i].address);
    free(image);
}

static bool map_segment(Sim *sim, const SimImage *image, uint32_t index)
{
    const Hsaco *object = image->object;
    const HsacoSegment *segment = &object->segments[index];
    unsigned access = SIM_READ | (segment->is_writable ? SIM_WRITE : 0);
    /* A wide scalar load may read past the last variable. */
    uint64_t end = segment->address + segment->size + (segment->is_executable ? 0 : KERNARG_PADDING);
    if (segment->is_executable)
        access = SIM_READ | SIM_EXECUTE;
    if (index + 1 < object->segment_count)
        end = MIN(end, segment[1].address);
    return !segment->size || sim_map(sim, image->base + segment->address, end - segment->address, access);
}

static BarracudaStatus load(Backend *backend, unsigned device, const Hsaco *object, void **handle)
{
    Simulator *simulator = (Simulator *)backend;
    settle(simulator, object->processor);
    BarracudaStatus status = backend_check_processor(object, processor_of(backend, device));
    if (status)
        return status;
    size_t size = sizeof(SimImage) + IMAGE_ALIGNMENT + object->image_size + KERNARG_PADDING;
    SimImage *image = size <= backend->facts[device].memory_bytes ? calloc(1, size) : NULL;
    if (!image)
        return FAIL_NO_MEMORY();
    pthread_mutex_lock(&simulator->memory_lock);
    *image = (SimImage){simulator->images, object, device, aligned_pointer(image + 1, IMAGE_ALIGNMENT), 0};
    simulator->images = image;
    pthread_mutex_unlock(&simulator->memory_lock);
    hsaco_load_image(object, (uint8_t *)image->base, (uintptr_t)image->base);
    while (image->mapped_count < object->segment_count &&
           map_segment(simulator->devices[device].sim, image, image->mapped_count))
        image->mapped_count++;
    if (image->mapped_count < object->segment_count ||
        (simulator->monitor && !monitor_add_image(simulator->monitor, object, (uintptr_t)image->base))) {
        unload(backend, image);
        return FAIL_NO_MEMORY();
    }
    *handle = image;
    return BARRACUDA_OK;
}

static BarracudaStatus locate(Backend *backend, void *image, const HsacoDefinition *definition, uint64_t *address)
{
    (void)backend;
    *address = (uintptr_t)((SimImage *)image)->base + definition->address;
    return BARRACUDA_OK;
}

static void close_simulator(Backend *backend)
{
    Simulator *simulator = (Simulator *)backend;
    simulator_end_workers(simulator);
    simulator_collect(simulator);
    for (unsigned i = 0; i < backend->device_count; i++)
        sim_destroy(simulator->devices[i].sim);
    monitoring_close(simulator->monitor);
    pthread_cond_destroy(&simulator->work_finished);
    pthread_cond_destroy(&simulator->work_arrived);
    pthread_mutex_destroy(&simulator->lock);
    pthread_mutex_destroy(&simulator->memory_lock);
    free(simulator);
}

static void hold_failure(Backend *backend, const char *call, uint64_t descriptor, const char *text)
{
    sanitizer_hold_failure(((Simulator *)backend)->monitor, call, descriptor, text);
}

static void settle_failure(Backend *backend, bool is_ignored)
{
    sanitizer_settle_failure(((Simulator *)backend)->monitor, is_ignored);
}

static const BackendCalls calls = {.close = close_simulator,
                                   .processor = processor_of,
                                   .available_bytes = available_bytes,
                                   .allocate = simulator_allocate,
                                   .release = simulator_release,
                                   .permit = simulator_permit,
                                   .reserve = simulator_reserve,
                                   .unreserve = simulator_unreserve,
                                   .create_physical = simulator_create_physical,
                                   .destroy_physical = simulator_destroy_physical,
                                   .load = load,
                                   .unload = unload,
                                   .locate = locate,
                                   .open_queue = simulator_open_queue,
                                   .close_queue = simulator_close_queue,
                                   .submit = simulator_submit,
                                   .transfer = simulator_transfer,
                                   .is_passed = simulator_is_passed,
                                   .wait = simulator_wait,
                                   .time_of = simulator_time_of,
                                   .free_fence = simulator_free_fence,
                                   .failure = simulator_failure,
                                   .stop = simulator_stop,
                                   .hold_failure = hold_failure,
                                   .settle_failure = settle_failure};

/* What the environment asks for. */
typedef struct {
    unsigned monitored, device_count, threads;
    SimTranslation translation;
} Settings;

/* An unset or empty variable leaves `number` as it is. */
static BarracudaStatus read_number(const char *variable, unsigned highest, unsigned *number)
{
    const char *setting = getenv(variable);
    char *end;
    if (!setting || !*setting)
        return BARRACUDA_OK;
    unsigned long value = strtoul(setting, &end, 10);
    if (*end || !value || value > highest)
        return FAIL(BARRACUDA_NO_DEVICE, "%s is '%s', but must be a number from 1 to %u", variable, setting, highest);
    *number = (unsigned)value;
    return BARRACUDA_OK;
}

static BarracudaStatus read_translation(SimTranslation *translation)
{
    static const char *const words[] = {
        [SIM_TRANSLATE_NEVER] = "never", [SIM_TRANSLATE_HOT] = "hot", [SIM_TRANSLATE_ALWAYS] = "always"};
    const char *setting = getenv("BARRACUDA_SIM_TRANSLATE");
    for (unsigned i = 0; i < COUNT_OF(words); i++) {
        *translation = (SimTranslation)i;
        if (!strcmp(setting && *setting ? setting : "hot", words[i]))
            return BARRACUDA_OK;
    }
    return FAIL(BARRACUDA_NO_DEVICE, "BARRACUDA_SIM_TRANSLATE is '%s', but must be never, hot or always", setting);
}

static BarracudaStatus read_settings(Settings *settings)
{
    const char *variable;
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    *settings = (Settings){.device_count = 1, .threads = (unsigned)MAX(cores, 1)};
    BarracudaStatus status = monitoring_wanted(&settings->monitored, &variable);
    if (status || (status = read_number("BARRACUDA_SIM_DEVICES", MAX_DEVICES, &settings->device_count)) ||
        (status = read_number("BARRACUDA_SIM_THREADS", MAX_THREADS, &settings->threads)))
        return status;
    return read_translation(&settings->translation);
}

/* A thread stands for a WGP. The devices share half of the host's memory. */
static DeviceFacts facts_of(unsigned index, const Settings *settings, DeviceSet peers)
{
    DeviceFacts facts = {.uuid = "barracuda sim ",
                         .compute_units = 2 * settings->threads,
                         .clock_khz = NOMINAL_CLOCK_KHZ,
                         .memory_clock_khz = NOMINAL_MEMORY_CLOCK_KHZ,
                         .bus_bits = NOMINAL_BUS_BITS,
                         .l2_bytes = NOMINAL_L2_BYTES,
                         .pci_bus = index + 1,
                         .memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) / 2 / settings->device_count *
                                         (size_t)sysconf(_SC_PAGESIZE),
                         .peers = peers,
                         .has_bus_atomics = true};
    facts.uuid[sizeof facts.uuid - 1] = (char)index;
    return facts;
}

static bool start(Simulator *simulator, const Settings *settings)
{
    if (settings->monitored &&
        !(simulator->monitor = monitoring_open(settings->monitored, simulator_is_idle, simulator)))
        return false;
    simulator->backend.checks_memory = sanitizer_is_on(simulator->monitor);
    for (unsigned i = 0; i < simulator->backend.device_count; i++) {
        if (!(simulator->devices[i].sim = sim_create(simulator->processor, settings->threads)))
            return false;
        sim_set_translation(simulator->devices[i].sim, settings->translation);
        sim_attach(simulator->devices[i].sim, simulator->monitor);
    }
    return simulator_start_workers(simulator);
}

BarracudaStatus simulator_needed_by(const char **variable)
{
    unsigned monitored;
    BarracudaStatus status = monitoring_wanted(&monitored, variable);
    if (!monitored)
        *variable = NULL;
    return status;
}

BarracudaStatus simulator_open(const DeviceChoice *choice, const Processor *processor, Backend **backend)
{
    Settings settings;
    BarracudaStatus status = read_settings(&settings);
    if (status)
        return status;
    unsigned count = choice_count_present(choice, settings.device_count);
    if (!count)
        return FAIL(BARRACUDA_NO_DEVICE, "the simulator has no device %u; BARRACUDA_SIM_DEVICES says how many it has",
                    choice->indices[0]);
    Simulator *simulator = calloc(1, sizeof *simulator);
    if (!simulator)
        return FAIL_NO_MEMORY();
    simulator->backend = (Backend){.calls = &calls,
                                   .kind = BARRACUDA_DEVICE_SIMULATOR,
                                   .device_count = count,
                                   .maps_memory = true,
                                   .keeps_host_addresses = true};
    for (unsigned i = 0; i < count; i++)
        simulator->backend.facts[i] = facts_of(choice->indices[i], &settings, (DeviceSet)low_mask(count) ^ 1U << i);
    simulator->processor = processor ? processor : processor_at(0);
    simulator->is_settled = processor != NULL;
    pthread_mutex_init(&simulator->memory_lock, NULL);
    pthread_mutex_init(&simulator->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&simulator->work_arrived, &steady);
    pthread_condattr_destroy(&steady);
    pthread_cond_init(&simulator->work_finished, NULL);
    if (!start(simulator, &settings)) {
        close_simulator(&simulator->backend);
        return FAIL_NO_MEMORY();
    }
    *backend = &simulator->backend;
    return BARRACUDA_OK;
}
