/* graph.h - the steps of legalize_graph, in their order. Each needs what those before it have done. */
#ifndef BARRACUDA_LEGALIZE_GRAPH_H
#define BARRACUDA_LEGALIZE_GRAPH_H
#include "middle/ir/pass.h"

/* Gives each cycle with several entries a header that dispatches to them. Every block must be reachable. */
void graph_make_reducible(IrFunc *fn, const PassContext *context);
/* Sorts and renumbers the blocks of a graph whose loops have their form. */
void graph_order(IrFunc *fn, Arena *scratch);

/* Sends the edges from `preds` to `block` through a new block, which it returns. Each pred has just one such edge. */
IrBlock *graph_gather_edges(IrBlock *block, const IrBlockVec *preds, Arena *scratch);
#endif
