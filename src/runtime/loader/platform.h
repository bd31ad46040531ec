/* platform.h - the devices that a program can use, real or simulated, and the address space that they share. */
#ifndef BARRACUDA_RUNTIME_PLATFORM_H
#define BARRACUDA_RUNTIME_PLATFORM_H
#include "runtime/loader/memory.h"

typedef struct {
    Backend *backend;
    Memory memory;
    unsigned forks;                          /* how many lay between the first process and the one that opened it */
    char fallback_reason[STATUS_TEXT_BYTES]; /* why it is a simulator that nobody asked for; else "" */
} Platform;

/* `processor`, which may be NULL, is what a simulator should be. */
BarracudaStatus platform_open(BarracudaDeviceKind kind, const DeviceChoice *choice, const Processor *processor,
                              Platform **platform);
/* Says so once, when a device is first used. Build tools read what a program prints that only lists the devices. */
void platform_announce_fallback(const Platform *platform);
/* Its devices have been closed. */
void platform_close(Platform *platform);
/* Whether this process is the child of a fork since then. It has neither the platform's threads nor its queues. */
bool platform_is_inherited(const Platform *platform);
void platform_name_device(const Platform *platform, unsigned ordinal, char *name, size_t size);
#endif
