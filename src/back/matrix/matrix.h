/* matrix.h - turn `mma`, which is in NVIDIA's layout, into `matrix`, which is one WMMA instruction in AMD's.
 *
 * Both spread a tile over the lanes of a wave, but differently. Converting each operand and result would cost more than
 * the product, so values stay in AMD's layout for as long as the program cannot tell:
 *
 *     for (...) {                              for (...) {
 *         a = p[lane], b = ..., c = ...;           A = p[another lane], B = ...;     loads fetch AMD's layout
 *         x = mma(a, b, x);                        X = matrix(A, B, X);              two 16 by 8 products are one
 *         y = mma(a, c, y);              =>        X = X * SCALE;                    so is work on each element
 *         x = x * scale, y = y * scale;        }
 *     }                                        x, y = convert(X);
 *
 * The files, from the bottom up: maker.c makes instructions; layout.c knows the two layouts; whole.c finds where all 32
 * lanes run; sweep.c reorders a block; address.c and fetch.c repeat a load in another lane; products.c pairs products;
 * bundles.c follows their results; rejoin.c mends tiles of halves; and expand.c puts it all together. */
#ifndef BARRACUDA_MATRIX_MATRIX_H
#define BARRACUDA_MATRIX_MATRIX_H
#include "middle/ir/pass.h"

/* Needs and keeps the graph of legalize.h, after take-turns. Leaves no `mma` and no `tile_lane`. */
FunctionPass matrix_expand;
#endif
