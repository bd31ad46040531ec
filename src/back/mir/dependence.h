/* dependence.h - which instructions in a stretch of one block must wait for which, and for how long.
 *
 * A node is one instruction, or several that pass SCC along and so must stay together. A copy within a bank is no
 * node: it will probably vanish, so its result counts as the same value as its source. */
#ifndef BARRACUDA_AMDGPU_DEPENDENCE_H
#define BARRACUDA_AMDGPU_DEPENDENCE_H
#include "back/mir/liveness.h"
#include "middle/ir/alias.h"

enum { BANK_SCALAR, BANK_VECTOR, BANK_COUNT };

/* Nodes, values and links are numbered from 1, so that 0 can mean none. Edges lead to higher numbers. */
typedef struct {
    uint32_t node, next;
    uint32_t latency; /* of an edge: the cycles from the start of one node to that of the other */
} DepLink;

typedef struct {
    uint32_t first, count; /* among the block's instructions */
    uint32_t issue, latency;
    uint32_t successors; /* a list of links, the latest first */
    uint32_t predecessor_count;
    uint32_t first_read, read_count; /* in `reads`: the values that it takes from outside itself */
    uint8_t results[BANK_COUNT];     /* the dwords that it leaves for others */
    uint8_t unit;                    /* IsaUnit */
    bool has_live_out;
} DepNode;

/* One dword. */
typedef struct {
    uint32_t writer;
    uint32_t readers, reader_count; /* a list of links, the latest first */
    uint8_t bank;
    bool is_live_out;
} DepValue;

/* By mir_slot. */
typedef struct {
    uint32_t graph, value; /* the second is valid if the first is the current one */
    MirInst *copy;         /* that must run before the register is used, and has no node */
} DepRegister;

typedef struct {
    MirFunc *fn;
    Arena *arena;
    IrAliases aliases;
    Liveness liveness[BANK_COUNT];
    DepRegister *registers;
    uint32_t *writes_left; /* by mir_slot */
    uint32_t serial;
    /* The current graph. */
    VEC(DepNode) nodes;
    VEC(DepValue) values;
    VEC(DepLink) links;
    IndexVec reads, slots;   /* the second are those of the registers that it uses */
    IndexVec ordered, loads; /* the accesses that keep their order; the loads since the last of those */
    MirInstVec copies;
    MirInst *const *insts;
} DepGraph;

DepGraph dependence_start(MirFunc *fn, Arena *arena);
/* Makes the graph that of the block's instructions from `first` up to `end`. Neither end may part a node. Stretches
 * must be taken in order. */
void dependence_build(DepGraph *graph, const MirBlock *block, uint32_t first, uint32_t end);
/* Call this for each instruction between the stretches. */
void dependence_skip(DepGraph *graph, MirInst *inst);
/* The end of the node that starts with instruction `first`. */
uint32_t dependence_node_end(const MirBlock *block, uint32_t first);
/* Whether two loads, stores or atomics may touch the same bytes. */
bool mir_accesses_overlap(IrAliases *aliases, const MirInst *a, const MirInst *b);
#endif
