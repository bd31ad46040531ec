/* rules.h - CUDA's rules for host code, which a C++ compiler does not know: only kernels are launched, and kernels only
 * launched; device functions and threadIdx are for the device; a device variable is written by a copy.
 *
 * Tokens cannot tell what a name means, and a false error would stop a valid program. So the host compiler is asked,
 * with a probe: the same program, in which all that belongs to the device is marked deprecated. Each warning then says
 * where a name was resolved to such a thing, and the outline says whether it may be used there.
 *
 * A probe costs a second parse. It is made only when both the tokens and the assembly text look wrong. */
#ifndef BARRACUDA_HOST_RULES_H
#define BARRACUDA_HOST_RULES_H
#include "host/assembly.h"
#include "host/outline.h"

typedef enum { BREACH_CALLED_KERNEL, BREACH_LAUNCHED_FUNCTION, BREACH_THREAD_INDEX, BREACH_WRITTEN_VARIABLE } Breach;

/* A place that breaks a rule if its name means what it seems to. */
typedef struct {
    Breach breach;
    const Token *name;
    const Token *first, *last; /* where the host compiler may place a use of it */
    bool is_confirmed;
} Suspect;

typedef struct {
    const Outline *outline;
    VEC(Suspect) suspects;
    bool needs_probe;
} Suspicions;

Suspicions rules_suspect(Diags *diags, const Outline *outline, HostEvidence evidence);
Buffer rules_write_probe(Diags *diags, const Suspicions *suspicions);
/* Reports the breaches that the host compiler's messages about the probe confirm. */
void rules_judge(Diags *diags, Suspicions *suspicions, const char *messages);
#endif
