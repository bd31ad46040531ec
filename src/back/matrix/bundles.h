/* bundles.h - the tiles of sums that are worth computing in AMD's layout: the results of products, and what is done to
 * each of their elements on the way to another product, or to a sum of several. */
#ifndef BARRACUDA_MATRIX_BUNDLES_H
#define BARRACUDA_MATRIX_BUNDLES_H
#include "back/matrix/products.h"
#include "back/matrix/whole.h"

typedef struct Bundle Bundle;
typedef VEC(Bundle *) BundleVec;

/* Instructions of one block, in NVIDIA's layout, that do the same to each word of a tile. */
struct Bundle {
    Tile tile;
    const Product *product; /* if they are its results */
    BundleVec users;
    bool is_wanted;
    /* For expand.c. */
    Tile twin;      /* the same tile in AMD's layout; empty until it is made */
    IrInst *marker; /* follows the twin, unless that is made of phis */
};

typedef struct {
    Arena *scratch;
    const Wholeness *wholeness;
    uint32_t value_count;
    Bundle **owners; /* by id of a word, or of a product's `mma` */
    BundleVec all;   /* the products' come first, in their order */
} Bundles;

/* Unless it `follows` the results, it finds only those. */
Bundles bundles_find(const IrFunc *fn, const Wholeness *wholeness, const ProductVec *products, bool follows,
                     Arena *scratch);
/* The bundle that is exactly this tile, or NULL. */
Bundle *bundle_of(const Bundles *bundles, const Tile *tile);
/* Leaves its instructions in NVIDIA's layout. */
void bundle_dissolve(Bundles *bundles, Bundle *bundle);

static inline bool same_tile(const Tile *x, const Tile *y)
{
    return x->form == y->form && x->count == y->count && x->interleaves == y->interleaves &&
           !memcmp(x->words, y->words, x->count * sizeof(IrInst *));
}
#endif
