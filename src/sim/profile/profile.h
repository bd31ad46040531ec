/* profile.h - what the profiler counts, the model behind the counts, and its two reports. See docs/profiler.md. */
#ifndef BARRACUDA_SIM_PROFILE_PROFILE_H
#define BARRACUDA_SIM_PROFILE_PROFILE_H
#include "sim/observer.h"

enum { PROFILE_JSON_VERSION = 1 };
enum { CACHE_LINE_BYTES = 128, SECTOR_BYTES = 32, BANK_COUNT = 32, BANK_BYTES = 4 };

typedef enum {
#define COUNT(name, key) COUNT_##name,
#include "sim/profile/counts.def"
    COUNT_KINDS
} CountKind;

typedef struct {
    uint64_t of[COUNT_KINDS];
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

typedef struct Site Site;

/* All the launches of one kernel of one loaded code object. */
typedef struct KernelProfile KernelProfile;
struct KernelProfile {
    KernelProfile *next; /* in the order of their first launches */
    char *name, *symbol;
    const Processor *processor;
    uint64_t launches, blocks, waves;
    LaunchShape shape; /* the one with the lowest occupancy */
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

void profile_print_table(FILE *out, const KernelProfile *kernels);
void profile_print_json(FILE *out, const KernelProfile *kernels);
#endif
