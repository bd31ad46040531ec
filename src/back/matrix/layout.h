/* layout.h - which lane holds which element of a 16 by 16 tile, for NVIDIA's `mma` and for AMD's WMMA.
 *
 * NVIDIA's lane 4 quad + place holds parts of the lines `quad` and `quad + 8` of a factor: rows of A, or columns of B.
 * It has one word in each slice of four along the inner dimension. Of the sums it holds the same two rows, in the
 * columns 2 place + 0, 1, 8 and 9.
 *
 * AMD's lanes r and r + 16 hold one line of each factor, and one column of the sums. Any numbering of the lines gives
 * the same product, so we take the one that makes the sums cheapest to convert. Two bits of the lane's id then change
 * places with two bits of the register's number:
 *
 *                 lane, from bit 0            register
 *     NVIDIA      c1 c2 r0 r1 r2              c0 r3 c3         bits of the row and the column
 *     AMD         c1 c2 c0 c3 r2              r0 r1 r3
 */
#ifndef BARRACUDA_MATRIX_LAYOUT_H
#define BARRACUDA_MATRIX_LAYOUT_H
#include "back/matrix/maker.h"

enum { QUAD = 4, MOST_TILE_WORDS = 8 };

typedef enum {
    FORM_SUMS,      /* 8 words, as above */
    FORM_HALF_SUMS, /* 4 words, each of two neighbouring columns */
    FORM_A,         /* for each slice, a word of the first eight lines and one of the rest */
    FORM_B
} Form;

/* A lane's share of a tile. Words may repeat, where a smaller product was padded. */
typedef struct {
    Form form;
    uint32_t count;
    IrInst *words[MOST_TILE_WORDS];
    bool interleaves; /* AMD's layout is to take the words of two slices in turn; both factors must agree on that */
} Tile;

/* Where one of AMD's words comes from: for each lane, which of NVIDIA's words, in which lane. */
typedef struct {
    LaneTable picks, sources;
} Route;

/* How many words AMD's layout has for a tile that is in NVIDIA's. */
uint32_t layout_word_count(Generation generation, const Tile *tile);
/* Of any form but FORM_HALF_SUMS, whose words are taken apart. */
Route layout_route(Generation generation, const Tile *tile, uint32_t word);

/* These two move the words between lanes, and need all 32. The second takes only sums. */
Tile layout_to_amd(Maker *m, Generation generation, Tile tile);
Tile layout_to_nvidia(Maker *m, Generation generation, Tile tile);
/* Lets a bit of the lane's id change places with the one that chooses a half of the word. */
IrInst *layout_swap_halves(Maker *m, IrInst *word, unsigned lane_bit);
#endif
