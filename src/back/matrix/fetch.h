/* fetch.h - gets a tile in AMD's layout at no cost, by repeating the loads that it came from at other addresses. */
#ifndef BARRACUDA_MATRIX_FETCH_H
#define BARRACUDA_MATRIX_FETCH_H
#include "back/matrix/address.h"
#include "back/matrix/sweep.h"

typedef struct {
    Generation generation;
    Maker *maker;
    const Wholeness *wholeness;
    Sweep *sweep;
    Addresses addresses;
    bool *is_repeated;       /* by id of a load */
    uint32_t loads_for_sums; /* that it has made so far */
} Fetcher;

/* Whether the words are loads, uniform values, or the same few operations on those. */
bool fetch_is_possible(Fetcher *f, const Tile *tile);
/* Whether a factor would be fetched word by word, since nothing says that those of a slice are neighbours. */
bool fetch_is_scattered(Fetcher *f, const Tile *tile);
Tile fetch_tile(Fetcher *f, const Tile *tile);
/* Rewrites the other addresses that use a tile_lane, which the optimiser could neither share nor move out of loops. */
void fetch_tidy_addresses(Fetcher *f);

/* The arguments that the words have in one position. */
Tile tile_of_args(const Tile *tile, uint32_t index);
/* The operation of all the words, with only the promises that all of them make. */
IrInst tile_common_operation(const Tile *tile);

static inline bool same_operation(const IrInst *x, const IrInst *y)
{
    return x->op == y->op && x->type == y->type && x->as.bits == y->as.bits && x->arg_count == y->arg_count;
}
#endif
