/* The profiler's model of memory and of occupancy, on accesses that are made up. */
#include "sim/profile/profile.h"
#include "tests/support/check.h"

static Counts cost(MemorySpace space, AccessKind kind, unsigned bytes, uint64_t first, uint64_t stride, uint32_t lanes)
{
    MemoryAccess access = {.space = space, .kind = kind, .bytes = bytes, .lanes = lanes};
    Counts counts = {.of = {0}};
    EACH_LANE(lane)
        access.address[lane] = first + lane * stride;
    profile_count_access(&counts, &access);
    return counts;
}

static uint64_t conflicts(AccessKind kind, unsigned bytes, uint64_t stride, uint32_t lanes)
{
    return cost(SPACE_SHARED, kind, bytes, 0, stride, lanes).of[COUNT_BANK_CONFLICTS];
}

static void banks(void)
{
    CHECK_EQ(conflicts(ACCESS_READ, 4, 0, UINT32_MAX), 0);     /* one word, broadcast */
    CHECK_EQ(conflicts(ACCESS_WRITE, 1, 1, UINT32_MAX), 0);    /* four lanes share each word */
    CHECK_EQ(conflicts(ACCESS_ATOMIC, 4, 0, UINT32_MAX), 31);  /* one word, in turns */
    CHECK_EQ(conflicts(ACCESS_READ, 4, 16, UINT32_MAX), 3);    /* 8 banks, with 4 words each */
    CHECK_EQ(conflicts(ACCESS_READ, 4, 128, 0x8001), 1);       /* idle lanes do not count */
    CHECK_EQ(conflicts(ACCESS_READ, 8, 8, UINT32_MAX), 0);     /* each 16 lanes just fill the banks */
    CHECK_EQ(conflicts(ACCESS_READ, 16, 16, UINT32_MAX), 0);   /* and here each 8 */
    CHECK_EQ(conflicts(ACCESS_READ, 8, 16, UINT32_MAX), 2);    /* 2 groups of 2 turns */
    CHECK_EQ(conflicts(ACCESS_READ, 16, 128, UINT32_MAX), 28); /* 4 groups of 8 turns */
    CHECK_EQ(conflicts(ACCESS_READ, 16, 128, 0x01010101), 0);  /* one lane in each group */
}

static void a_shifted_row_takes_one_more_of_each(void)
{
    Counts counts = cost(SPACE_GLOBAL, ACCESS_READ, 4, 4096 + 4, 4, UINT32_MAX);
    CHECK_EQ(counts.of[COUNT_GLOBAL_TRANSACTIONS], 2);
    CHECK_EQ(counts.of[COUNT_GLOBAL_SECTORS], 5);
    CHECK_EQ(counts.of[COUNT_GLOBAL_BYTES], 128);
}

enum { SPAN = 2048 };

static uint64_t marked_units(const bool *is_marked, unsigned unit)
{
    uint64_t count = 0;
    for (unsigned start = 0; start < SPAN; start += unit)
        count += memchr(is_marked + start, true, unit) != NULL;
    return count;
}

static void global_counts_equal_those_of_marking_each_byte(void)
{
    uint64_t seed = 7;
    for (int trial = 0; trial < 500; trial++) {
        MemoryAccess access = {.bytes = 1u << random_below(&seed, 5), .lanes = (uint32_t)random_next(&seed) | 1};
        bool is_marked[SPAN] = {false};
        Counts counts = {.of = {0}};
        EACH_LANE(lane) {
            access.address[lane] = random_below(&seed, trial % 2 ? SPAN - 16 : 100);
            memset(is_marked + access.address[lane], true, access.lanes >> lane & 1 ? access.bytes : 0);
        }
        profile_count_access(&counts, &access);
        CHECK_EQ(counts.of[COUNT_GLOBAL_TRANSACTIONS], marked_units(is_marked, CACHE_LINE_BYTES));
        CHECK_EQ(counts.of[COUNT_GLOBAL_SECTORS], marked_units(is_marked, SECTOR_BYTES));
        CHECK_EQ(counts.of[COUNT_GLOBAL_BYTES], marked_units(is_marked, 1));
    }
}

static void occupancy(void)
{
    static const struct {
        const char *processor;
        BlockNeeds needs;
        uint32_t waves;
        const char *limit;
    } cases[] = {
        {"gfx1100", {256, 96, 0, false}, 64, ""},
        {"gfx1100", {256, 97, 0, false}, 48, "registers"},      /* 1536 / 120 is 12 on each of 4 SIMDs */
        {"gfx1102", {256, 96, 0, false}, 40, "registers"},      /* 1024 / 96 is 10 */
        {"gfx1100", {1024, 120, 0, false}, 32, "registers"},    /* the 48 hold one block of 32 */
        {"gfx1200", {768, 8, 0, false}, 48, "block size"},      /* two blocks of 24 */
        {"gfx1200", {32, 8, 2049, false}, 42, "shared memory"}, /* 128 KiB / 3 KiB */
        {"gfx1200", {32, 8, 40000, true}, 2, "shared memory"},  /* one in each half, where a whole would hold 3 */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Occupancy found = processor_occupancy(processor_named(cases[i].processor), cases[i].needs);
        CHECK_EQ(found.waves, cases[i].waves);
        CHECK_TEXT(found.limit ? found.limit : "", cases[i].limit);
    }
}

int main(void)
{
    RUN(banks);
    RUN(a_shifted_row_takes_one_more_of_each);
    RUN(global_counts_equal_those_of_marking_each_byte);
    RUN(occupancy);
    return check_status();
}
