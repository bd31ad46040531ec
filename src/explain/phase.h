/* phase.h - the five parts of the pipeline, which head the lists of --list-passes and --explain. */
#ifndef BARRACUDA_EXPLAIN_PHASE_H
#define BARRACUDA_EXPLAIN_PHASE_H

/* page/unit.js knows these numbers. */
typedef enum { PHASE_LOWER, PHASE_OPTIMISE, PHASE_LEGALIZE, PHASE_MACHINE, PHASE_EMIT, PHASE_COUNT } Phase;

static inline const char *phase_title(Phase phase)
{
    static const char *const titles[PHASE_COUNT] = {[PHASE_LOWER] = "Front end",
                                                    [PHASE_OPTIMISE] = "Optimiser",
                                                    [PHASE_LEGALIZE] = "Legalisation",
                                                    [PHASE_MACHINE] = "Machine IR",
                                                    [PHASE_EMIT] = "Emission"};
    return titles[phase];
}
#endif
