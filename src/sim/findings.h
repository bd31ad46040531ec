/* findings.h - what the checks have found: folds repeats, and prints each finding once, when its launch ends.
 *
 * Findings are the same if they are of one kind and at the same places in the source. The monitor's lock is held.
 * A finding in a trial is not recorded, but ends the trial; see trial.h. */
#ifndef BARRACUDA_SIM_FINDINGS_H
#define BARRACUDA_SIM_FINDINGS_H
#include "sim/observer.h"

typedef struct {
    const char *check; /* the word in BARRACUDA_CHECK */
    const char *kind;  /* a literal: a few words, for the heading */
    bool is_warning;   /* then it does not change the exit status */
    const Wave *wave;  /* NULL for what the host did */
    unsigned lane;
    bool is_elsewhere;                     /* the wave may not be in the function that holds `pc` */
    uint64_t pc, other_pc;                 /* the second may be 0 */
    const DebugFrame *frame, *other_frame; /* if they differ from those of the instructions */
    const char *other;                     /* what happened at other_pc, such as "the load was issued here" */
    const char *subject;                   /* stands for the places, in a finding that has none */
    unsigned rank;  /* a repeat of a higher rank has the better text, which is the one that is shown */
    uint64_t count; /* how many times it happened; 0 means once */
} Finding;

/* Counts a finding. If it is new, the formatted text becomes the sentence under its heading. */
void findings_report(Monitor *monitor, const Finding *finding, const char *format, ...) PRINTF_LIKE(3, 4);
/* For a text that is slow to make: counts a repeat and returns true, or does nothing and returns false. */
bool findings_fold(Monitor *monitor, const Finding *finding);

Findings *findings_create(void);
void findings_destroy(Findings *findings);
/* After code is unloaded, since other code may come at its addresses. */
void findings_forget_addresses(Findings *findings);
/* Makes the summary say what -lineinfo would add. */
void findings_ask_for_lines(Findings *findings);
void findings_flush(Monitor *monitor);
void findings_summarize(Monitor *monitor);
size_t findings_errors(const Findings *findings);
#endif
