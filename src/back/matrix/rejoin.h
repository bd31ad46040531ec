/* rejoin.h - makes one phi of two that carry the halves of a word, so that a tile of halves stays a tile of words. */
#ifndef BARRACUDA_MATRIX_REJOIN_H
#define BARRACUDA_MATRIX_REJOIN_H
#include "middle/ir/ir.h"

/* It leaves dead code behind. */
void rejoin_halves(IrFunc *fn);
/* Whether the word is the first of two i16 values, with the second above it. */
bool joins_halves(const IrInst *word, IrInst **low, IrInst **high);
#endif
