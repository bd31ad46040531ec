/* memory.h - what a graph's allocation node allocates. The block exists from when the node is made until the last
 * graph that names it is gone and it has been freed; running the node only marks it as live. */
#ifndef BARRACUDA_CUDART_GRAPH_MEMORY_H
#define BARRACUDA_CUDART_GRAPH_MEMORY_H
#include "runtime/cudart/work.h"

struct GraphMemory {
    Context *context;
    char *address;
    size_t size;
    /* These three are atomic. Being live counts as a reference. */
    unsigned references;
    bool is_live;
    bool is_instantiated; /* an executable graph has its allocation node */
};

/* These make the work of the two kinds of node. */
cudaError_t graph_memory_allocate(Context *context, size_t size, Work *work);
cudaError_t graph_memory_free_work(const void *address, Work *work);

void graph_memory_retain(GraphMemory *memory);
void graph_memory_release(GraphMemory *memory);
/* The caller holds a reference. */
void graph_memory_set_live(GraphMemory *memory, bool is_live);
/* Frees live memory outside any graph: in the order of the stream or, without one, after the host has waited. */
cudaError_t graph_memory_free(GraphMemory *memory, CudaStream *stream);
#endif
