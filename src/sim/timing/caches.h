/* caches.h - the way from one workgroup processor to memory: how long each request takes, and what it keeps busy. */
#ifndef BARRACUDA_SIM_TIMING_CACHES_H
#define BARRACUDA_SIM_TIMING_CACHES_H
#include "sim/timing/number_map.h"
#include "sim/timing/trace.h"

/* Some blocks of a launch, which one workgroup processor is to run, and what goes on around it. */
typedef struct {
    const Card *card;
    BlockTrace *const *blocks;
    uint32_t block_count, resident_blocks;
    double wgps;           /* how many share the memory's bandwidth */
    double part_of_launch; /* the recorded work of these blocks, over the launch's work */
    uint64_t footprint;    /* the lines that the launch reads, plus those that it writes */
    double charge_scale;   /* how many cycles of the launch's waves each of theirs stands for */
} Sample;

/* Serves requests in their order. */
typedef struct {
    double free_at, busy;
} Pipe;

/* Returns when it is done with this one. */
static inline double pipe_serve(Pipe *pipe, uint64_t now, double cycles)
{
    pipe->busy += cycles;
    return pipe->free_at = MAX(pipe->free_at, (double)now) + cycles;
}

typedef enum { LEVEL_L0, LEVEL_SCALAR = LEVEL_L0 + CUS_PER_WGP, LEVEL_L2, LEVEL_LAST, LEVEL_COUNT } Level;

typedef struct LineState LineState;

typedef struct {
    NumberMap numbers; /* from a line to its place in `lines`, plus one */
    LineState *lines;
    uint64_t fills[LEVEL_COUNT], capacity[LEVEL_COUNT]; /* in lines */
    Pipe l0[CUS_PER_WGP], l2, infinity, memory;
    bool has_infinity, overflows_l2;
    double memory_cycles; /* for a line */
    /* Of the lines that are new to this workgroup processor, the share that no other has brought to the card's caches.
     */
    double own_share;
    double repeated_lines; /* that memory moves again, because they did not stay */
} Caches;

/* False without memory. They must be closed even then. */
bool caches_open(Caches *caches, const Sample *sample);
void caches_close(Caches *caches);
/* Returns the cycle in which the event's access of these lines is complete. */
uint64_t caches_access(Caches *caches, unsigned cu, uint64_t now, const Event *event, const uint64_t *lines);
#endif
