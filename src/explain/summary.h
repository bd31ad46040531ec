/* summary.h - what each phase and pass does, in words for a student. */
#ifndef BARRACUDA_EXPLAIN_SUMMARY_H
#define BARRACUDA_EXPLAIN_SUMMARY_H

typedef enum { PHASE_LOWER, PHASE_OPTIMISE, PHASE_LEGALIZE, PHASE_MACHINE, PHASE_EMIT, PHASE_COUNT } Phase;

const char *phase_title(Phase phase);
/* Two sentences. It is an internal error if summaries.def lacks the pass. */
const char *pass_summary(const char *pass);
#endif
