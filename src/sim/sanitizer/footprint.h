/* footprint.h - the bytes that a launch or a copy has used, and how. streams.c compares them. */
#ifndef BARRACUDA_SIM_SANITIZER_FOOTPRINT_H
#define BARRACUDA_SIM_SANITIZER_FOOTPRINT_H
#include "sim/sanitizer/shadow.h"
#include "sim/sanitizer/table.h"

/* An update is an atomic or volatile write, and a poll is such a read. */
typedef enum { USE_READ, USE_WRITE, USE_UPDATE, USE_POLL, USE_COUNT } Use;

enum { SECTOR_BYTES = 16 };

/* One use of one page. */
typedef struct {
    uint64_t bits[PAGE_BYTES / 64];
    uint16_t sites[PAGE_BYTES / SECTOR_BYTES]; /* of those that used each sector, the last in the code */
    uint8_t *values;                           /* that were written, unless the task wrote too much to keep */
} Print;

/* A zeroed one is empty. */
typedef struct {
    Table prints[USE_COUNT]; /* by page, from 1 */
} Footprint;

/* Some bytes to add to a footprint. */
typedef struct {
    Use use;
    uint64_t address, size;
    const Site *site;      /* NULL for a copy */
    const uint8_t *values; /* of a write; otherwise NULL */
} Mark;

/* These two fail without memory. The second leaves `part` empty. */
bool footprint_mark(Footprint *footprint, const Sites *sites, Mark mark);
bool footprint_merge(Footprint *footprint, const Sites *sites, Footprint *part);
void footprint_clear(Footprint *footprint);
#endif
