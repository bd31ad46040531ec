/* profile.h - what the profiler counts, the model behind the counts, and its reports. See docs/profiler.md. */
#ifndef BARRACUDA_SIM_PROFILE_PROFILE_H
#define BARRACUDA_SIM_PROFILE_PROFILE_H
#include "sim/coalescing.h"
#include "sim/timing/timing.h"

enum { PROFILE_JSON_VERSION = 1 };
enum { SECTOR_BYTES = 32 };

typedef enum {
#define COUNT(name, key) COUNT_##name,
#include "sim/profile/counts.def"
    COUNT_KINDS
} CountKind;

typedef struct {
    uint64_t of[COUNT_KINDS];
    uint64_t cycles[ACTIVITY_COUNT]; /* of all waves, if they are timed */
} Counts;

/* Adds what one access costs. */
void profile_count_access(Counts *counts, const MemoryAccess *access);

typedef struct {
    char *path, *text;
    uint32_t line;
    Counts counts;
} LineProfile;

typedef struct {
    BlockNeeds needs;
    Occupancy occupancy;
} LaunchShape;

typedef struct {
    const Card *card; /* NULL if no launch was timed */
    TimeSums sums;
    uint64_t longest; /* in cycles; the rest are of that launch */
    Spread spread;
    Occupancy occupancy;
} KernelTime;

typedef struct Site Site;

/* All the launches of one kernel of one loaded code object. */
typedef struct KernelProfile KernelProfile;
struct KernelProfile {
    KernelProfile *next; /* in the order of their first launches */
    char *name, *symbol;
    const Processor *processor;
    uint64_t launches, blocks, waves;
    LaunchShape shape; /* the one with the lowest occupancy */
    KernelTime time;
    bool has_line_info;

    Site *sites;
    const Image *image;
    uint64_t descriptor;

    /* Its sites are summed into these before its image goes away. */
    bool is_summed;
    Counts total;
    LineProfile *lines; /* by path, then by number */
    size_t line_count;
};

typedef struct {
    const char *key, *words, *limit;
} ResourceName;

typedef struct {
    const char *key, *words;
} ActivityName;

extern const ResourceName resource_names[RESOURCE_COUNT];
extern const ActivityName activity_names[ACTIVITY_COUNT];

typedef struct {
    const char *limit; /* "bandwidth", "latency", "ALU", "LDS" or "occupancy" */
    char reason[128];
    const char *advice;
} Verdict;

/* The kernel has been timed and summed. */
Verdict profile_verdict(const KernelProfile *kernel);
/* The cycles of that activity and all later ones. */
uint64_t profile_cycles_from(const Counts *counts, Activity first);
Activity profile_main_stall(const Counts *counts);
uint64_t profile_percent(uint64_t part, uint64_t whole);

#define TIME_WARNING "Times are modelled, and unvalidated: no GPU has checked the model."

/* `wanted` has the monitor's bits. */
void profile_print_table(FILE *out, const KernelProfile *kernels, unsigned wanted);
void profile_print_json(FILE *out, const KernelProfile *kernels, unsigned wanted);
#endif
