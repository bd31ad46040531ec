/* random.h - what cuRAND's generators have in common. */
#pragma once
#include <math.h>
#include <vector_types.h>

#define __BC_RANDOM static __host__ __device__ inline

/* Normal values come in pairs. A state's last fields keep the second, and a flag for what kind of value that is. */
enum __KeptValue { __kept_nothing, __kept_normal, __kept_log_normal };
#define __BC_KEPT_VALUES \
    int boxmuller_flag, boxmuller_flag_double; \
    float boxmuller_extra; \
    double boxmuller_extra_double;
