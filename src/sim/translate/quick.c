/* quick.c - chooses a step's quick handler, on the hosts that have them. */
#include "sim/translate/chunks.h"

#ifdef HAS_CHUNKS
/* Every processor that has these three has F16C too. */
bool quick_is_possible(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

Handler *quick_handler(const Step *step)
{
    switch (step->family) {
    case FAMILY_MEMORY:
        return isa_has(step->inst->op, ISA_ATOMIC) ? quick_atomic_handler(step) : quick_memory_handler(step);
    case FAMILY_LANES: return quick_lanes_handler(step);
    case FAMILY_MATRIX: return quick_matrix_handler(step);
    default: return NULL;
    }
}
#else
bool quick_is_possible(void)
{
    return false;
}

Handler *quick_handler(const Step *step)
{
    return step->run;
}

uint32_t quick_gather(const LanePattern *pattern, uint32_t exec, const Row *source, Row *moved)
{
    return lanes_gather(pattern, exec, source, moved);
}
#endif
