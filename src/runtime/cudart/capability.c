/* capability.c - the highest capability of any code that the process has held. */
#include "runtime/cudart/capability.h"
#include "base/base.h"

enum { USUAL = 80, WITH_OUR_SHARED_MEMORY = 75 };

static int highest; /* atomic */

void capability_note_program(int capability)
{
    int seen = __atomic_load_n(&highest, __ATOMIC_RELAXED);
    while (seen < capability &&
           !__atomic_compare_exchange_n(&highest, &seen, capability, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

void capability_note_module(int capability)
{
    if (capability > WITH_OUR_SHARED_MEMORY)
        capability_note_program(capability);
}

int capability_reported(void)
{
    int seen = __atomic_load_n(&highest, __ATOMIC_RELAXED);
    return seen == WITH_OUR_SHARED_MEMORY ? seen : MAX(seen, USUAL);
}
