/* bundle.h - sets of virtual registers that are allocated as one run of physical registers.
 *
 * The dwords of a wide operand start in one bundle. Coalescing then merges the bundles on the two sides of a copy
 * wherever their values never differ while both are live, which is also how phis leave SSA form. */
#ifndef BARRACUDA_AMDGPU_BUNDLE_H
#define BARRACUDA_AMDGPU_BUNDLE_H
#include "back/mir/liveness.h"

enum { NO_REGISTER = -1 };

/* A dual issue is lost if one of a bundle's registers and `other` agree in the bits of `bank_mask`. */
typedef struct {
    uint32_t offset, other, bank_mask;
    float weight;
} Rival;

typedef struct Bundle Bundle;
struct Bundle {
    Bundle *parent;         /* what it was merged into, */
    uint32_t parent_offset; /* and where in that it starts */
    uint32_t width;
    LiveRange *words;
    uint32_t alignment, residue; /* its first register is `residue` modulo `alignment` */
    uint32_t start, end;         /* its first and last live points */
    float weight;                /* how often it is expected to be read or written */
    bool is_temporary;           /* made by spilling, so spilling it again would gain nothing */
    bool is_lane_mask;           /* written by a vector instruction, whose short form wants VCC */
    int32_t hint, assigned;      /* its first register, or NO_REGISTER */
    VEC(Rival) rivals;
    uint32_t slot; /* where it lives if it is spilled, in dwords */
};

typedef struct {
    Bundle *bundle;
    uint32_t offset;
} BundlePlace;

typedef struct {
    Liveness liveness;
    BundlePlace *places; /* by virtual register; see bundle_place */
    VEC(Bundle *) list;  /* those not merged into another */
} Bundles;

/* Registers from `first_temporary` on are those that spilling made. */
Bundles mir_coalesce(const MirFunc *fn, OperandKind bank, uint32_t first_temporary, Arena *arena);
BundlePlace bundle_place(const Bundles *bundles, uint32_t reg);

/* Keeps the bundles that have no register in memory, with short-lived registers at each access. */
void mir_spill(MirFunc *fn, const Bundles *bundles, Arena *scratch);
#endif
