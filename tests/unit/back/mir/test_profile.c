/* A profile must agree with a plain array. */
#include "back/mir/profile.h"
#include "tests/support/check.h"

static void agrees_with_an_array(void)
{
    Arena arena = {0};
    uint64_t seed = 1;
    for (uint32_t count = 1; count <= 70; count++) {
        int32_t *numbers = ARENA_ARRAY(&arena, int32_t, count);
        for (uint32_t i = 0; i < count; i++)
            numbers[i] = (int32_t)random_below(&seed, 20);
        Profile profile = profile_new(&arena, numbers, count);
        for (int step = 0; step < 200; step++) {
            uint32_t first = random_below(&seed, count), last = first + random_below(&seed, count - first);
            int32_t amount = (int32_t)random_below(&seed, 9) - 4, highest = INT32_MIN;
            for (uint32_t i = first; i <= last; i++) {
                highest = MAX(highest, numbers[i]);
                numbers[i] += amount;
            }
            CHECK_EQ(profile_highest(&profile, first, last), highest);
            profile_add(&profile, first, last, amount);
        }
    }
    arena_free(&arena);
}

int main(void)
{
    RUN(agrees_with_an_array);
    return check_status();
}
