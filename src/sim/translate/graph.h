/* graph.h - a computation on eight lanes, as a graph of the host's vector instructions.
 *
 * A wave's 32 lanes make four such chunks, and graph_emit writes a loop over them. Making a node first tries to avoid
 * it: constants are folded, and an equal node is used again. Only what leads to an output is emitted. So a 64-bit sum
 * can be built in full, and costs one instruction if only its low word is wanted. */
#ifndef BARRACUDA_SIM_TRANSLATE_GRAPH_H
#define BARRACUDA_SIM_TRANSLATE_GRAPH_H
#include "sim/translate/x86.h"

/* While the loop runs, these hold the chunk's offset in a row of 32 words, and the start of the code. */
#define CHUNK RCX
#define CONSTANTS RDX

enum { MAX_NODES = 4096, NODE_BUCKETS = 256, MAX_MASK_OUTPUTS = 6 };
/* The loop keeps values that lack a register at the bottom of the stack frame, which is aligned for them. */
enum { SPILL_SLOTS = 64, SPILL_BYTES = SPILL_SLOTS * YMM_BYTES };

/* An index into the nodes; 0 is none. */
typedef uint16_t Value;

typedef enum {
    NODE_CONSTANT = AVX_OP_COUNT, /* the same 64 bits four times */
    NODE_ROW,                     /* the chunk's part of 32 words in memory */
    NODE_WORD,                    /* one word in memory, in every lane */
    NODE_STORE_ROW,
    NODE_STORE_MASK /* a word with a bit for each of the 32 lanes */
} NodeKind;

typedef struct {
    uint8_t op; /* an AvxOp or a NodeKind */
    uint8_t number;
    Value in[3];
    uint64_t bits;
    Place place;
    Value same_bucket;
    bool is_mask;    /* each lane is all ones or all zeros */
    bool is_flushed; /* no lane is a denormal f32 */
} Node;

typedef struct {
    unsigned count;
    unsigned operations; /* the nodes that compute */
    bool is_full;        /* and its values are wrong; emitting it fills the assembler too */
    Value buckets[NODE_BUCKETS];
    Node nodes[MAX_NODES];
} Graph;

void graph_clear(Graph *graph);
Value graph_constant(Graph *graph, uint32_t word);
bool graph_is_constant(const Graph *graph, Value value, uint32_t *word);
Value graph_row(Graph *graph, Gpr base, ptrdiff_t offset);
Value graph_word(Graph *graph, Place place);
/* Makes the word that was to be read at one place be read at another. Returns whether there was one. */
bool graph_move_word(Graph *graph, Place from, Place to);

/* Sources that the instruction lacks are 0. */
Value graph_op(Graph *graph, AvxOp op, Value a, Value b);
Value graph_numbered_op(Graph *graph, AvxOp op, Value a, Value b, unsigned number);
Value graph_fused(Graph *graph, AvxOp op, Value a, Value b, Value c);
Value graph_select(Graph *graph, Value mask, Value if_set, Value if_clear);
Value graph_not(Graph *graph, Value value);

static inline Value graph_op_with(Graph *graph, AvxOp op, Value a, uint32_t word)
{
    return graph_op(graph, op, a, graph_constant(graph, word));
}

/* Selectors of vshufps that take the first or second word of each 64 bits. */
enum { LOW_WORDS = 0x88, HIGH_WORDS = 0xdd };

/* Outputs come after all other nodes. A value that is itself a row must be copied first, since rows change. */
Value graph_copy_if_row(Graph *graph, Value value);
void graph_store_row(Graph *graph, Gpr base, ptrdiff_t offset, Value value);
void graph_store_mask(Graph *graph, Place place, Value mask);

/* The loop changes all the registers that a call may. */
void graph_emit(const Graph *graph, Assembler *as);
#endif
