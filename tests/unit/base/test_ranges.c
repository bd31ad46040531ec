/* The map of ranges against a plain array, with frozen copies that must not see later changes. */
#include "base/ranges.h"
#include "tests/support/check.h"

enum { ADDRESSES = 200, COPIES = 4 };

typedef struct {
    Ranges ranges;
    Range holder[ADDRESSES + 8]; /* of each address; empty where there is none */
} Pair;

static void check_agrees(const Pair *pair)
{
    Range next = {0, 0};
    for (uint64_t address = COUNT_OF(pair->holder); address--;) {
        const Range *found = ranges_find(&pair->ranges, address), *from = ranges_from(&pair->ranges, address);
        next = pair->holder[address].size ? pair->holder[address] : next;
        CHECK_EQ(found ? range_end(*found) : 0, range_end(pair->holder[address]));
        CHECK_EQ(from ? range_end(*from) : 0, range_end(next));
    }
}

static void change(Pair *pair, uint64_t *seed)
{
    Range range = {random_below(seed, ADDRESSES), random_below(seed, 5)}, held = pair->holder[range.start];
    bool is_free = range.size > 0;
    for (uint64_t i = range.start; i < range_end(range); i++)
        is_free = is_free && !pair->holder[i].size;
    CHECK_EQ(ranges_insert(&pair->ranges, &range, sizeof range), is_free);
    for (uint64_t i = range.start; is_free && i < range_end(range); i++)
        pair->holder[i] = range;
    if (is_free)
        return;
    bool is_start = held.size && held.start == range.start;
    CHECK_EQ(ranges_remove(&pair->ranges, range.start), is_start);
    if (is_start)
        memset(&pair->holder[held.start], 0, held.size * sizeof held);
}

static void maps_that_share_nodes_change_apart(void)
{
    static Pair pairs[COPIES];
    uint64_t seed = 1;
    for (int round = 0; round < 4000; round++) {
        Pair *pair = &pairs[random_below(&seed, COPIES)], *other = &pairs[random_below(&seed, COPIES)];
        change(pair, &seed);
        if (round % 16 == 0 && other != pair) {
            ranges_clear(&other->ranges);
            *other = *pair;
            other->ranges = ranges_share(&pair->ranges);
        }
        check_agrees(other);
    }
    for (int i = 0; i < COPIES; i++)
        ranges_clear(&pairs[i].ranges);
}

int main(void)
{
    RUN(maps_that_share_nodes_change_apart);
    return check_status();
}
