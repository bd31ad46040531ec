/* profile.h - a row of numbers, in which adding to a range and finding the largest in one take logarithmic time.
 * The scheduler keeps the register pressure at each place in one. Ranges include both ends. */
#ifndef BARRACUDA_AMDGPU_PROFILE_H
#define BARRACUDA_AMDGPU_PROFILE_H
#include "base/arena.h"

/* A binary tree in arrays: the children of n are 2n and 2n + 1, and the leaves start at `size`. */
typedef struct {
    uint32_t size;
    int32_t *added;   /* to all below a node */
    int32_t *highest; /* below a node, leaving out what its ancestors add */
} Profile;

Profile profile_new(Arena *arena, const int32_t *numbers, uint32_t count);
void profile_add(const Profile *profile, uint32_t first, uint32_t last, int32_t amount);
int32_t profile_highest(const Profile *profile, uint32_t first, uint32_t last);
#endif
