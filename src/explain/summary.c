#include "explain/summary.h"
#include "base/base.h"

const char *phase_title(Phase phase)
{
    static const char *const titles[PHASE_COUNT] = {[PHASE_LOWER] = "Front end",
                                                    [PHASE_OPTIMISE] = "Optimiser",
                                                    [PHASE_LEGALIZE] = "Legalisation",
                                                    [PHASE_MACHINE] = "Machine IR",
                                                    [PHASE_EMIT] = "Emission"};
    return titles[phase];
}

const char *pass_summary(const char *pass)
{
    static const char *const summaries[][2] = {
#define SUMMARY(name, text) {(name), (text)},
#include "explain/summaries.def"
#undef SUMMARY
    };
    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        if (!strcmp(summaries[i][0], pass))
            return summaries[i][1];
    internal_error("pass '%s' has no row in src/explain/summaries.def", pass);
}
