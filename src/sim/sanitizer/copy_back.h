/* copy_back.h - the init check of a copy from device memory to the host. */
#ifndef BARRACUDA_SIM_SANITIZER_COPY_BACK_H
#define BARRACUDA_SIM_SANITIZER_COPY_BACK_H
#include "sim/monitor.h"

struct Allocation;

/* What the rows of one copy have held. It starts as zeros. */
typedef struct {
    uint64_t size, unwritten;
    uint64_t hole_count, longest_hole, longest_start; /* a hole is a run of unwritten bytes in a row */
} CopyBack;

void copy_back_note_row(CopyBack *copy, const struct Allocation *source, uint64_t address, uint64_t size);
void copy_back_judge(Monitor *monitor, const CopyBack *copy);
#endif
