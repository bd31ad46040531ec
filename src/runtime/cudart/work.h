/* work.h - what one call asks a stream to do. It is either submitted at once, or kept as a node of a graph. */
#ifndef BARRACUDA_CUDART_WORK_H
#define BARRACUDA_CUDART_WORK_H
#include "runtime/cudart/context.h"

typedef struct Graph Graph;
typedef struct GraphMemory GraphMemory;
typedef struct Conditional Conditional;

/* It owns its command, child and conditional, and holds a reference to its memory. */
typedef struct {
    enum cudaGraphNodeType type;
    int ordinal;      /* of the device of a kernel or a conditional */
    Command *command; /* NULL if there is nothing for a device to do */
    union {
        struct {
            const void *name;
            const HsacoKernel *code;
            unsigned shared_bytes;
        } kernel;
        Transfer transfer; /* as the program gave it */
        struct cudaHostNodeParams host;
        cudaEvent_t event;
        Graph *child;
        GraphMemory *memory;
        Conditional *conditional;
    } as;
} Work;
#endif
