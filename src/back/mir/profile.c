/* A segment tree. Both operations climb from the leaves at the two ends of the range, and deal with the subtrees that
 * hang between those two paths. */
#include "back/mir/profile.h"

static void refresh(const Profile *profile, uint32_t node)
{
    profile->highest[node] = MAX(profile->highest[2 * node], profile->highest[2 * node + 1]) + profile->added[node];
}

static void add_below(const Profile *profile, uint32_t node, int32_t amount)
{
    profile->added[node] += amount;
    profile->highest[node] += amount;
}

Profile profile_new(Arena *arena, const int32_t *numbers, uint32_t count)
{
    uint32_t size = 1U << bit_length(count);
    Profile profile = {size, ARENA_ARRAY(arena, int32_t, 2 * size), ARENA_ARRAY(arena, int32_t, 2 * size)};
    memcpy(profile.highest + size, numbers, count * sizeof *numbers);
    for (uint32_t node = size - 1; node; node--)
        refresh(&profile, node);
    return profile;
}

void profile_add(const Profile *profile, uint32_t first, uint32_t last, int32_t amount)
{
    uint32_t left = profile->size + first, right = profile->size + last;
    add_below(profile, left, amount);
    if (left != right)
        add_below(profile, right, amount);
    for (; left / 2 != right / 2; left /= 2, right /= 2) {
        if (left % 2 == 0)
            add_below(profile, left + 1, amount);
        if (right % 2 == 1)
            add_below(profile, right - 1, amount);
        refresh(profile, left / 2);
        refresh(profile, right / 2);
    }
    while (left /= 2)
        refresh(profile, left);
}

int32_t profile_highest(const Profile *profile, uint32_t first, uint32_t last)
{
    uint32_t left = profile->size + first, right = profile->size + last;
    int32_t on_left = profile->highest[left], on_right = profile->highest[right];
    for (; left / 2 != right / 2; left /= 2, right /= 2) {
        if (left % 2 == 0)
            on_left = MAX(on_left, profile->highest[left + 1]);
        if (right % 2 == 1)
            on_right = MAX(on_right, profile->highest[right - 1]);
        on_left += profile->added[left / 2];
        on_right += profile->added[right / 2];
    }
    int32_t highest = MAX(on_left, on_right);
    while (left /= 2)
        highest += profile->added[left];
    return highest;
}
