/* shadow.h - who has accessed each piece of memory during a launch.
 *
 * A page has a cell for each piece, in each of five planes. A plane is made when it is first needed, and the pieces are
 * as large as the accesses so far allow, so an array of floats that is only written costs twice its size. */
#ifndef BARRACUDA_SIM_SANITIZER_SHADOW_H
#define BARRACUDA_SIM_SANITIZER_SHADOW_H
#include "sim/sanitizer/sites.h"

/* One thread's access, or 0. From the top: block, time, wave, lane, Strength, site. The launch's size decides how the
 * block and the time share their bits. */
typedef uint64_t Cell;
enum {
    CELL_STRENGTH_SHIFT = SITE_BITS,
    CELL_LANE_SHIFT = CELL_STRENGTH_SHIFT + 2,
    CELL_WAVE_SHIFT = CELL_LANE_SHIFT + 5,
    CELL_TIME_SHIFT = CELL_WAVE_SHIFT + 5
};

/* The last plain write; two reads; and two atomic or volatile writes. Accesses of the last two sorts do not conflict
 * with each other, so there may be many. Two that are far apart are kept: almost any third thread races with one of
 * them. */
typedef enum { PLANE_WRITE, PLANE_READ, PLANE_OTHER_READ, PLANE_UPDATE, PLANE_OTHER_UPDATE, PLANE_COUNT } Plane;

enum { PAGE_BITS = 12, PAGE_BYTES = 1 << PAGE_BITS, MAX_PIECE_BITS = 4 };

/* A zeroed one is empty. */
typedef struct {
    Cell *planes[PLANE_COUNT];
    unsigned splits; /* how many times its pieces have been halved */
} Page;

/* These two fail without memory. */
bool page_split(Page *page, unsigned piece_bits);
bool page_add_plane(Page *page, Plane plane);
void page_clear(Page *page);

static inline unsigned page_piece_bits(const Page *page)
{
    return MAX_PIECE_BITS - page->splits;
}

static inline unsigned cell_lane(Cell cell)
{
    return cell >> CELL_LANE_SHIFT & 31;
}

static inline unsigned cell_wave(Cell cell)
{
    return cell >> CELL_WAVE_SHIFT & 31;
}
#endif
