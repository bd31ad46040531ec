/* address.h - the address that another lane has, in a form that keeps neighbours together and shuffles out of loops. */
#ifndef BARRACUDA_MATRIX_ADDRESS_H
#define BARRACUDA_MATRIX_ADDRESS_H
#include "back/matrix/layout.h"
#include "back/matrix/whole.h"
#include "middle/ir/known.h"

typedef struct Formula Formula;

typedef struct {
    Maker *maker;
    const Wholeness *wholeness;
    IrFacts facts;
    bool *is_tiled;             /* by id: it is computed from a tile_lane */
    const Formula **formulas;   /* by id */
    Map sums;                   /* by id of an address */
    uint32_t *hoisted_shuffles; /* by loop */
} Addresses;

/* Turns a tile_lane into a lane_id if it cannot follow it. It takes only the addresses that the function has by now. */
Addresses addresses_new(Maker *maker, const Wholeness *wholeness);
/* Whether another lane's address can be had only by asking that lane. */
bool address_needs_shuffle(Addresses *a, IrInst *access);
/* Whether the lanes of each quad read the four words of 16 aligned bytes. */
bool address_fills_slice(Addresses *a, IrInst *access);
/* Whether each two neighbouring quads read the two halves of the same aligned words. */
bool address_splits_words(Addresses *a, IrInst *access);
/* The address that the route leads to, among those of these accesses. */
IrInst *address_along(Addresses *a, IrInst *const *accesses, uint32_t count, const Route *route);
#endif
