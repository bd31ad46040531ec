// Values travel between blocks across grid barriers, in two launches of different sizes.
//! buffer cells i32 384 values 0
//! buffer failed_line i32 1 values 0
//! buffer checks i32 1 values 0
//! launch rotate grid=3,2 block=64 cells failed_line checks
//! launch rotate grid=2 block=40 cells failed_line checks
//! check cells ignore
//! check failed_line
//! check checks
#include <cooperative_groups.h>
#define EXPECT(condition) (atomicAdd(checks, 1), (condition) ? 0 : atomicMax(failed_line, __LINE__))

__global__ void rotate(int *cells, int *failed_line, int *checks)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int rank = grid.thread_rank(), size = grid.size(), value = rank;
    for (int round = 0; round < 5; round++) {
        cells[rank] = value;
        grid.sync();
        value = cells[(rank + 71) % size];
        cooperative_groups::sync(grid);
    }
    EXPECT(value == (rank + 5 * 71) % size);
}
