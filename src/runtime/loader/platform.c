/* platform.c - choosing between the GPUs and the simulator. */
#include "runtime/loader/platform.h"

#include <stdio.h>
#include <stdlib.h>

static pthread_once_t fork_counting = PTHREAD_ONCE_INIT;
static unsigned forks;

static void count_fork(void)
{
    forks++;
}

static void start_counting_forks(void)
{
    pthread_atfork(NULL, NULL, count_fork);
}

void platform_announce_fallback(const Platform *platform)
{
    static bool has_announced;
    if (*platform->fallback_reason && !__atomic_exchange_n(&has_announced, true, __ATOMIC_RELAXED))
        fprintf(stderr, "barracuda: running on the simulator (BARRACUDA_DEVICE=sim hides this): %s\n",
                platform->fallback_reason);
}

static BarracudaStatus kind_from_environment(BarracudaDeviceKind *kind)
{
    const char *name = getenv("BARRACUDA_DEVICE");
    if (!name || !*name || !strcmp(name, "auto"))
        return BARRACUDA_OK;
    if (strcmp(name, "hsa") != 0 && strcmp(name, "sim") != 0)
        return FAIL(BARRACUDA_NO_DEVICE, "BARRACUDA_DEVICE is '%s', but must be auto, hsa or sim", name);
    *kind = name[0] == 'h' ? BARRACUDA_DEVICE_HSA : BARRACUDA_DEVICE_SIMULATOR;
    return BARRACUDA_OK;
}

/* A GPU that is there but cannot be used is an error, since its owner would not expect a simulation. */
static BarracudaStatus open_backend(BarracudaDeviceKind kind, const DeviceChoice *choice, const Processor *processor,
                                    Platform *platform)
{
    Backend **backend = &platform->backend;
    const char *variable;
    BarracudaStatus status = kind ? BARRACUDA_OK : kind_from_environment(&kind);
    if (status || (status = simulator_needed_by(&variable)))
        return status;
    if (variable && kind == BARRACUDA_DEVICE_HSA)
        return FAIL(BARRACUDA_NO_DEVICE, "%s works only on the simulator, but a GPU was asked for", variable);
    if (variable && kind != BARRACUDA_DEVICE_SIMULATOR) {
        snprintf(platform->fallback_reason, sizeof platform->fallback_reason, "%s works only there", variable);
    } else if (kind != BARRACUDA_DEVICE_SIMULATOR) {
        bool has_gpu;
        status = hsa_backend_open(choice, backend, &has_gpu);
        if (status != BARRACUDA_NO_DEVICE || kind == BARRACUDA_DEVICE_HSA || has_gpu)
            return status;
        snprintf(platform->fallback_reason, sizeof platform->fallback_reason, "%s", barracuda_last_error());
    }
    return simulator_open(choice, processor, backend);
}

BarracudaStatus platform_open(BarracudaDeviceKind kind, const DeviceChoice *choice, const Processor *processor,
                              Platform **platform)
{
    Platform *opened = calloc(1, sizeof *opened);
    if (!opened)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = open_backend(kind, choice, processor, opened);
    if (status) {
        free(opened);
        return status;
    }
    pthread_once(&fork_counting, start_counting_forks);
    opened->forks = forks;
    memory_open(&opened->memory, opened->backend);
    *platform = opened;
    return BARRACUDA_OK;
}

void platform_close(Platform *platform)
{
    memory_close(&platform->memory);
    platform->backend->calls->close(platform->backend);
    free(platform);
}

bool platform_is_inherited(const Platform *platform)
{
    return platform->forks != forks;
}

void platform_name_device(const Platform *platform, unsigned ordinal, char *name, size_t size)
{
    Backend *backend = platform->backend;
    const char *processor = backend->calls->processor(backend, ordinal)->name;
    if (backend->kind == BARRACUDA_DEVICE_SIMULATOR)
        snprintf(name, size, "barracuda simulator (%s)", processor);
    else
        snprintf(name, size, "%s", backend->facts[ordinal].name[0] ? backend->facts[ordinal].name : processor);
}
