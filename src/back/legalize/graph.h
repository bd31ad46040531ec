/* graph.h - the steps of legalize_graph, in their order. Each needs what those before it have done. */
#ifndef BARRACUDA_LEGALIZE_GRAPH_H
#define BARRACUDA_LEGALIZE_GRAPH_H
#include "middle/ir/pass.h"

/* Gives each cycle with several entries a header that dispatches to them. Every block must be reachable. */
void graph_make_reducible(IrFunc *fn, const PassContext *context);
/* Joins straight runs of blocks, and bypasses empty ones. */
void graph_tidy(IrFunc *fn, Arena *scratch);
/* Sorts and renumbers the blocks of a graph whose loops have their form. */
void graph_order(IrFunc *fn, Arena *scratch);

/* Sends the edges from `preds` to `block` through a new block, which it returns. Each pred has just one such edge. */
IrBlock *graph_gather_edges(IrBlock *block, const IrBlockVec *preds, Arena *scratch);
/* Turns a branch with a constant condition or equal targets into a jump. Returns whether it was one. */
bool graph_fold_branch(IrBlock *block);
#endif
