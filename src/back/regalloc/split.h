/* split.h - places a bundle that finds no registers which are free for all its life, by moving it when it must.
 *
 *     v0-v7   =====wide=====  x x x x x x x        x has room at every point, but in no one register. A move takes
 *     v8      x x x x x x x x ======y======        one cycle, where a spill would take hundreds.
 *
 * It moves only within blocks, and is in one place, its home, at every edge. So edges need no copies. */
#ifndef BARRACUDA_AMDGPU_SPLIT_H
#define BARRACUDA_AMDGPU_SPLIT_H
#include "back/regalloc/bundle.h"
#include "back/regalloc/register_map.h"

/* For VGPRs. Takes the registers in `map`, and adds to the bundles' moves. Returns false if there is no way. */
bool split_bundle(Bundles *bundles, Bundle *bundle, const RegisterMap *map, const BankSet *reserved, Arena *arena);
#endif
