/* monitoring.c - reads the environment, and keeps the monitors that must speak when the process exits or crashes. */
#define _GNU_SOURCE /* NOLINT: for on_exit and dladdr */
#include "runtime/simulated/monitoring.h"

#include "runtime/loader/command.h"
#include "sim/profile/setting.h"
#include "sim/sanitizer/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { POLL_NANOSECONDS = 1000000, MAX_POLLS = 60000 };

typedef struct Open {
    struct Open *next;
    Monitor *monitor;
    bool (*is_idle)(void *);
    void *data;
} Open;

/* The exit status belongs to the process, so this does too. */
static struct {
    pthread_mutex_t lock;
    Open *open;
    pid_t owner; /* a child of a fork has neither the threads nor the errors */
    bool has_errors, awaits_kernels, explains_crashes;
    struct sigaction on_crash; /* the program's own */
    FILE *profile_json;        /* every device adds its line */
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The file is made now, so that a long simulation does not run in vain. */
static BarracudaStatus open_profile(ProfileSetting setting)
{
    pthread_mutex_lock(&process.lock);
    if (!process.profile_json)
        process.profile_json = profile_create_file(setting);
    int error = process.profile_json ? 0 : errno;
    pthread_mutex_unlock(&process.lock);
    if (error)
        return FAIL(BARRACUDA_NO_DEVICE, "BARRACUDA_PROFILE names '%s', which cannot be written: %s", setting.path,
                    strerror(error));
    return BARRACUDA_OK;
}

static BarracudaStatus profile_wanted(unsigned *wanted, const char **variable)
{
    const char *text = getenv("BARRACUDA_PROFILE");
    ProfileSetting setting = profile_setting(text);
    if (!setting.is_valid)
        return FAIL(BARRACUDA_NO_DEVICE, "BARRACUDA_PROFILE is '%s', but must be " PROFILE_SETTINGS, text);
    if (setting.wanted && !*wanted)
        *variable = "BARRACUDA_PROFILE";
    *wanted |= setting.wanted;
    return setting.path ? open_profile(setting) : BARRACUDA_OK;
}

BarracudaStatus monitoring_wanted(unsigned *wanted, const char **variable)
{
    const char *checks = getenv("BARRACUDA_CHECK");
    *wanted = 0;
    *variable = "BARRACUDA_CHECK";
    const char *unknown = checks ? monitor_parse_checks(checks, wanted) : NULL;
    if (unknown)
        return FAIL(BARRACUDA_NO_DEVICE,
                    "BARRACUDA_CHECK names '%.*s', but the checks are mem, race, init, sync, api, isa, all and benign",
                    (int)strcspn(unknown, ","), unknown);
    return profile_wanted(wanted, variable);
}

/* A program that returns without waiting for its kernels should still hear of their faults. */
static void await_kernels(void)
{
    if (process.owner != getpid() || command_is_calling())
        return;
    pthread_mutex_lock(&process.lock);
    unsigned polls = 0;
    for (const Open *open = process.open; open; open = open->next)
        while (!open->is_idle(open->data) && ++polls < MAX_POLLS)
            nanosleep(&(struct timespec){0, POLL_NANOSECONDS}, NULL);
    pthread_mutex_unlock(&process.lock);
    if (polls >= MAX_POLLS)
        fputs("barracuda: warning: the program ended while its kernels were still running\n", stderr);
}

/* The last word comes at exit, so a shared library that holds this code must outlive a dlclose. */
static void stay_loaded(void)
{
    Dl_info library;
    if (dladdr(&process, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* The host's code has touched an address that it may not. This thread is at the faulting instruction, outside the
 * runtime, so it may take locks and print. Afterwards the fault comes again, and goes where it would have gone. */
static void explain_crash(int number, siginfo_t *info, void *unused)
{
    (void)unused;
    sigaction(number, &process.on_crash, NULL);
    if (info->si_code <= 0) /* it was sent, and will not come again */
        raise(number);
    if (info->si_code != SEGV_ACCERR || process.owner != getpid() || pthread_mutex_trylock(&process.lock))
        return;
    for (const Open *open = process.open; open; open = open->next)
        if (sanitizer_is_on(open->monitor) && sanitizer_explain_crash(open->monitor, info->si_addr))
            fflush(stdout);
    pthread_mutex_unlock(&process.lock);
}

Monitor *monitoring_open(unsigned wanted, bool (*is_idle)(void *), void *data)
{
    Open *open = malloc(sizeof *open);
    Monitor *monitor = open ? monitor_create(wanted, stderr) : NULL;
    if (!monitor) {
        free(open);
        return NULL;
    }
    stay_loaded();
    pthread_mutex_lock(&process.lock);
    *open = (Open){process.open, monitor, is_idle, data};
    process.open = open;
    if (profile_setting(getenv("BARRACUDA_PROFILE")).path)
        monitor_profile_as_json(monitor, process.profile_json);
    process.owner = getpid();
    if (!process.awaits_kernels)
        process.awaits_kernels = !atexit(await_kernels);
    struct sigaction action = {.sa_sigaction = explain_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (wanted & MONITOR_MEM && !process.explains_crashes)
        process.explains_crashes = !sigaction(SIGSEGV, &action, &process.on_crash);
    pthread_mutex_unlock(&process.lock);
    return monitor;
}

static void finish(Monitor *monitor)
{
    monitor_finish(monitor);
    process.has_errors |= monitor_errors(monitor) != 0;
}

void monitoring_close(Monitor *monitor)
{
    if (!monitor)
        return;
    pthread_mutex_lock(&process.lock);
    Open **link = &process.open;
    while ((*link)->monitor != monitor)
        link = &(*link)->next;
    Open *open = *link;
    *link = open->next;
    finish(monitor);
    pthread_mutex_unlock(&process.lock);
    monitor_destroy(monitor);
    free(open);
}

static void conclude(int status, void *unused)
{
    (void)unused;
    fflush(NULL);
    pthread_mutex_lock(&process.lock);
    for (Open *open = process.open; open; open = open->next)
        finish(open->monitor);
    if (process.has_errors && !(status & 0xff))
        _exit(EXIT_FAILURE);
    pthread_mutex_unlock(&process.lock);
}

/* Runs after the program's exit handlers and destructors, which may still free memory and launch kernels. With glibc, a
 * handler that is added now runs after those of the shared libraries too, and learns the program's own status. */
__attribute__((destructor)) static void at_exit(void)
{
    if (process.owner != getpid())
        return;
#ifdef __GLIBC__
    if (!on_exit(conclude, NULL))
        return;
#endif
    conclude(EXIT_SUCCESS, NULL);
}
