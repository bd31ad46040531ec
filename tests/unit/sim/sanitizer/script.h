/* Shared by test_races.c and script.cu. */
enum { BLOCKS = 2, THREADS = 40, STEPS = 8, MEMORY_BYTES = 4352 };
enum { NONE_MEET, WARP_MEETS, BLOCK_MEETS, HALF_WARPS_MEET };
enum { READS, WRITES, UPDATES };

typedef struct {
    int meeting, kind, size, is_shared;
    int offsets[BLOCKS * THREADS]; /* negative for a thread that does nothing */
} Act;
