/* call_graph.h - the order in which to compile the callable functions, and what a call to each may overwrite. */
#ifndef BARRACUDA_AMDGPU_CALL_GRAPH_H
#define BARRACUDA_AMDGPU_CALL_GRAPH_H
#include "back/mir/convention.h"
#include "back/mir/layout.h"

/* Its nodes are the functions' symbols, and one more that stands for a call through a pointer. */
typedef struct {
    const Layout *layout;
    IndexVec order;       /* the callable functions, each after its callees as far as recursion allows */
    bool *keeps_standard; /* by node: it is recursive, or something recursive calls it */
    bool *is_pointed_to;
    uint32_t pointed_to_left; /* how many of those are not compiled yet */
    Clobbers *clobbers;       /* by node: the standard's, until the real ones are known */
} CallGraph;

CallGraph call_graph_build(const Layout *layout, Arena *arena);
/* Call this as each function of `order` is compiled. */
void call_graph_publish(CallGraph *graph, uint32_t symbol, const Clobbers *clobbers);
#endif
