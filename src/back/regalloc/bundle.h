/* bundle.h - sets of virtual registers that are allocated as one run of physical registers.
 *
 * The dwords of a wide operand start in one bundle. Coalescing then merges the bundles on the two sides of a copy
 * wherever their values never differ while both are live. So a phi and its arguments usually end as one bundle. */
#ifndef BARRACUDA_AMDGPU_BUNDLE_H
#define BARRACUDA_AMDGPU_BUNDLE_H
#include "back/mir/liveness.h"

enum { NO_REGISTER = -1, WIDEST_BUNDLE = WIDEST_OPERAND };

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
    bool is_lane_mask;           /* written by a vector instruction, whose short form wants VCC */
    int32_t hint, assigned;      /* its first register, or NO_REGISTER */
    VEC(Rival) rivals;
};

typedef struct {
    Bundle *bundle;
    uint32_t offset;
} BundlePlace;

/* From an instruction on, a bundle that is split lies at another place. */
typedef struct {
    Bundle *bundle;
    uint32_t inst, place;
    uint16_t words; /* a bit for each that must be copied there first */
} BundleMove;

typedef struct {
    Liveness liveness;
    BundlePlace *places; /* by virtual register; see bundle_place */
    VEC(Bundle *) list;  /* those not merged into another */
    /* For split.c. */
    VEC(BundleMove) moves;
    uint16_t *live_words; /* by point */
} Bundles;

Bundles mir_coalesce(const MirFunc *fn, OperandKind bank, Arena *arena);
BundlePlace bundle_place(const Bundles *bundles, uint32_t reg);

/* Gives each bundle a run of registers that is free for all its life and not `reserved`, or else splits it.
 * `pressure` is the most that are live at once. Returns false if a bundle finds no room. */
bool mir_colour(const MirFunc *fn, Bundles *bundles, const BankSet *reserved, uint32_t pressure, Arena *arena);
#endif
