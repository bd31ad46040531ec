/* watcher.c - a library in ROCr's place that passes every call on to it, for what the driver cannot see.
 *
 * It counts each ring of a doorbell, where a queue's thread would take two for one. And the call whose number
 * RIG_FAILING_CALL gives fails instead, counting from hsa_init. */
#include "runtime/hsa/api.h"
#include "tests/unit/runtime/rig/controls.h"

#include <dlfcn.h>
#include <hsa/amd_hsa_signal.h>
#include <stdlib.h>

/* Every function takes at most this many arguments, and each is an integer or an address. */
#define WORDS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h
typedef uint64_t Word;
typedef Word Function(WORDS);

static long call_count;

/* Whoever asks for these could do nothing about a failure. */
static bool may_fail(const char *name)
{
    static const char *const endings[] = {"destroy",       "free",          "unlock",     "shut_down",
                                          "status_string", "event_handler", "_scacquire", "_screlease"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (strstr(name, endings[i]))
            return false;
    return true;
}

static Word pass_on(const char *name, WORDS)
{
    const char *failing = getenv("RIG_FAILING_CALL");
    void *address = dlsym(dlopen(getenv("RIG_ROCR"), RTLD_NOW), name);
    Function *function;
    memcpy((void *)&function, (const void *)&address, sizeof address);
    if (!strcmp(name, "hsa_init"))
        call_count = 0;
    if (failing && may_fail(name) && ++call_count == strtol(failing, NULL, 10)) {
        unsetenv("RIG_FAILING_CALL");
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    if (!strcmp(name, "hsa_signal_store_screlease") &&
        ((amd_signal_t *)a)->kind == AMD_SIGNAL_KIND_DOORBELL) /* NOLINT: an address */
        rig_add_count(RIG_DOORBELLS);
    return function(a, b, c, d, e, f, g, h);
}

#define HSA_FUNCTION(Result, name, ...)                       \
    Word watched_##name(WORDS) __asm__("hsa_" #name);         \
    Word watched_##name(WORDS)                                \
    {                                                         \
        return pass_on("hsa_" #name, a, b, c, d, e, f, g, h); \
    }
#include "runtime/hsa/functions.def"
