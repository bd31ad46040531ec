/* system.c - the calls of libc and libdrm through which ROCr meets the driver. */
#define _GNU_SOURCE /* NOLINT: for RTLD_NEXT and memfd_create */
#include "tests/unit/runtime/rig/rig.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define RENDER_NODE "/dev/dri/renderD"
#define FILE_BYTES ((off_t)1 << 44)

enum { PATH_BYTES = 1024, MAX_FILES = 1024, AMDGPU_FAMILY_GC_11 = 145 };

Driver driver = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .file = -1};

static pthread_once_t starting = PTHREAD_ONCE_INIT;
static unsigned long counts[RIG_COUNT_KINDS];
static int kfd = -1;
static unsigned char gpus_of_files[MAX_FILES];

void tally(RigCount what)
{
    __atomic_add_fetch(&counts[what], 1, __ATOMIC_RELAXED);
}

void rig_add_count(RigCount what)
{
    tally(what);
}

unsigned long rig_take_count(RigCount what)
{
    return __atomic_exchange_n(&counts[what], 0, __ATOMIC_RELAXED);
}

bool is_without(const char *feature)
{
    const char *missing = getenv("RIG_WITHOUT");
    return missing && strstr(missing, feature);
}

uint64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void *at_address(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT: the driver's interface has addresses as numbers */
}

unsigned gpu_of_file(int file)
{
    return gpus_of_files[file % MAX_FILES];
}

/* RIG_PROCESSORS names what each GPU really is. The file starts with their doorbells. */
static void start(void)
{
    char names[256], *rest;
    snprintf(names, sizeof names, "%s", getenv("RIG_PROCESSORS"));
    for (const char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        driver.gpus[driver.gpu_count++].sim =
            sim_create(processor_named(name) ? processor_named(name) : processor_at(0), 0);
    driver.file = memfd_create("rig", MFD_CLOEXEC);
    ASSERT(driver.file >= 0 && !ftruncate(driver.file, FILE_BYTES));
    driver.doorbells =
        mmap(NULL, (size_t)MAX_GPUS * DOORBELL_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, driver.file, 0);
}

static int open_device(unsigned gpu)
{
    pthread_once(&starting, start);
    int file = fcntl(driver.file, F_DUPFD_CLOEXEC, 0);
    gpus_of_files[file % MAX_FILES] = (unsigned char)gpu;
    return file;
}

static const char *redirected(const char *path, char room[PATH_BYTES])
{
    static const char *const roots[] = {"/sys/devices/virtual/kfd/kfd/topology", "/sys/class/kfd/kfd/topology"};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        if (!strncmp(path, roots[i], strlen(roots[i]))) {
            snprintf(room, PATH_BYTES, "%s%s", getenv("RIG_TOPOLOGY"), path + strlen(roots[i]));
            return room;
        }
    }
    return path;
}

/* Points `function`, a pointer to a function, at the one that we stand before. */
static void find_next(const char *name, void *function)
{
    void *next = dlsym(RTLD_NEXT, name);
    memcpy(function, (const void *)&next, sizeof next);
}

static bool is_render_node(const char *path)
{
    return !strncmp(path, RENDER_NODE, strlen(RENDER_NODE));
}

static int refuse(int error)
{
    errno = error;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming) */
EXPORTED FILE *fopen(const char *path, const char *mode)
{
    char room[PATH_BYTES];
    FILE *(*next)(const char *, const char *);
    find_next("fopen", (void *)&next);
    return next(redirected(path, room), mode);
}

EXPORTED FILE *fopen64(const char *path, const char *mode)
{
    return fopen(path, mode);
}

EXPORTED DIR *opendir(const char *path)
{
    char room[PATH_BYTES];
    DIR *(*next)(const char *);
    find_next("opendir", (void *)&next);
    return next(redirected(path, room));
}

EXPORTED int access(const char *path, int mode)
{
    if (is_render_node(path) && is_without("render"))
        return refuse(EACCES);
    return is_render_node(path) || !strcmp(path, "/dev/kfd") ? 0 : faccessat(AT_FDCWD, path, mode, 0);
}

EXPORTED int drmOpenRender(int minor)
{
    return is_without("render") ? refuse(EACCES) : open_device((unsigned)(minor - FIRST_RENDER_MINOR));
}

EXPORTED int open(const char *path, int flags, ...)
{
    char room[PATH_BYTES];
    va_list arguments;
    va_start(arguments, flags);
    int mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(arguments, int) : 0;
    va_end(arguments);
    if (!strcmp(path, "/dev/kfd"))
        return kfd = open_device(0);
    if (is_render_node(path))
        return drmOpenRender((int)strtol(path + strlen(RENDER_NODE), NULL, 10));
    return openat(AT_FDCWD, redirected(path, room), flags, mode);
}

EXPORTED int drmClose(int file)
{
    return close(file);
}

/* A device's handle points to a file of its own. */
EXPORTED int amdgpu_device_initialize(int file, uint32_t *major, uint32_t *minor, int **device)
{
    *major = 3;
    *minor = 57;
    *device = malloc(sizeof **device);
    ASSERT(*device);
    **device = open_device(gpu_of_file(file));
    return 0;
}

EXPORTED int amdgpu_device_get_fd(const int *device)
{
    return *device;
}

/* ROCr goes on using a handle that the thunk has given up, since libdrm counts references. */
EXPORTED int amdgpu_device_deinitialize(const int *device)
{
    (void)device;
    return 0;
}

EXPORTED const char *amdgpu_get_marketing_name(const int *device)
{
    (void)device;
    return "Radeon of the rig";
}

/* Of its many fields, only the fourth, the family, is read. */
EXPORTED int amdgpu_query_gpu_info(const int *device, uint32_t *info)
{
    (void)device;
    memcpy(info, (uint32_t[6]){[3] = AMDGPU_FAMILY_GC_11}, 6 * sizeof *info);
    return 0;
}

static void give_apertures(AperturesRequest *request)
{
    const uint64_t lds = (uint64_t)1 << 48, scratch = (uint64_t)2 << 48;
    Apertures *apertures = request->apertures;
    request->count = driver.gpu_count;
    for (unsigned i = 0; apertures && i < driver.gpu_count; i++)
        apertures[i] = (Apertures){
            {lds, lds + UINT32_MAX}, {scratch, scratch + UINT32_MAX}, {1 << 16, low_mask(47)}, FIRST_GPU_ID + i};
}

static int general_ioctl(unsigned number, void *argument)
{
    uint64_t now = nanoseconds();
    switch (number) {
    case KFD_GET_VERSION: memcpy(argument, (uint32_t[]){1, 16}, 2 * sizeof(uint32_t)); return 0;
    case KFD_GET_PROCESS_APERTURES_NEW: give_apertures(argument); return 0;
    case KFD_GET_CLOCK_COUNTERS:
        memcpy(argument, (uint64_t[]){now, now, now, 1000000000}, 4 * sizeof now); /* three clocks, and their rate */
        return 0;
    case KFD_SET_XNACK_MODE:
        if (*(int32_t *)argument > 0)
            return EPERM;
        *(int32_t *)argument = 0;
        return 0;
    case KFD_ACQUIRE_VM:
    case KFD_SET_MEMORY_POLICY:
    case KFD_SET_SCRATCH_BACKING_VA:
    case KFD_SET_TRAP_HANDLER:
    case KFD_GET_TILE_CONFIG:
    case KFD_RUNTIME_ENABLE: return 0;
    default: return ENOTTY;
    }
}

/* Only a request's number counts, since the size of some varies. */
EXPORTED int ioctl(int file, unsigned long request, ...)
{
    static int (*const parts[])(unsigned, void *) = {general_ioctl, memory_ioctl, events_ioctl, queues_ioctl};
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (file != kfd || _IOC_TYPE(request) != 'K')
        return (int)syscall(SYS_ioctl, file, request, argument);
    int error = ENOTTY;
    tally(RIG_IOCTLS);
    pthread_mutex_lock(&driver.lock);
    for (size_t i = 0; i < COUNT_OF(parts) && error == ENOTTY; i++)
        error = parts[i](_IOC_NR(request), argument);
    pthread_mutex_unlock(&driver.lock);
    return error ? refuse(error) : 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming) */
