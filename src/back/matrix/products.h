/* products.h - pairs of 16 by 8 products, each of which becomes one of 16 by 16. */
#ifndef BARRACUDA_MATRIX_PRODUCTS_H
#define BARRACUDA_MATRIX_PRODUCTS_H
#include "back/matrix/layout.h"
#include "back/matrix/sweep.h"

typedef struct Product Product;
struct Product {
    IrInst *halves[2]; /* the left and the right columns; one `mma` twice, if it found no partner */
    Tile a, b, addend, result;
    Product *next_related; /* in the block, among those that factors link it with */
    uint32_t index;        /* in the list */
};
typedef VEC(Product *) ProductVec;

/* Gives each word of the result one extract, through which all its uses go. Call it before sweep_new. */
void products_name_results(IrInst *mma);
/* Adds the block's products to the list. The halves of each end up next to each other. */
void products_find(Sweep *sweep, IrBlock *block, bool pairs, ProductVec *products);
#endif
