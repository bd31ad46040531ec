/* lanewise.h - turns a term into the nodes of a graph that compute it in every lane. */
#ifndef BARRACUDA_SIM_TRANSLATE_LANEWISE_H
#define BARRACUDA_SIM_TRANSLATE_LANEWISE_H
#include "sim/translate/graph.h"
#include "sim/translate/term.h"

/* A value of 64 bits has both words, as it has two VGPRs. A bool is a mask in the low word. */
typedef struct {
    Value low, high;
} Words;

enum { MAX_VARIABLES = 8 };

/* A zeroed one is ready, once it has its graph and terms. */
typedef struct {
    Graph *graph;
    const Terms *terms;
    Words variables[MAX_VARIABLES];
    uint64_t round;
    struct {
        uint64_t round;
        Words words;
    } known[MAX_TERMS + 1];
} Lanewise;

/* Forgets the terms that it has computed, since the variables are about to change. */
void lanewise_begin(Lanewise *lanewise);
Words lanewise_compute(Lanewise *lanewise, TermId id);

/* An f16 is in the low half of a word. */
Value lanewise_from_half(Graph *graph, Value word);
Value lanewise_to_half(Graph *graph, Value value);
#endif
