/* time.h - <time.h> and <ctime>. */
#pragma once
#include <barracuda/device/c_library.h>
#include <sys/types.h>

#define CLOCKS_PER_SEC ((clock_t)1000000)
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4

time_t time(time_t *);
namespace std { using ::clock_t; using ::time_t; using ::clock; using ::time; }
