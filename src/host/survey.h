/* survey.h - what the host compiler predefines and where it finds headers, so that device code is read as it would
 * read it. */
#ifndef BARRACUDA_HOST_SURVEY_H
#define BARRACUDA_HOST_SURVEY_H
#include "base/map.h"
#include "host/host.h"

typedef struct HostSurvey {
    const char *macros;                                     /* as directives; those of -D are among them */
    TextVec quote_folders, include_folders, system_folders; /* our own headers stand between the last two */
    TextVec question_operators;                             /* which of __has_builtin and its kin it has */
    long standard_date;                                     /* __cplusplus */
    long gnu_version;                                       /* __GNUC__ */
    Map answers;                                            /* to the questions asked so far, by their text */
} HostSurvey;

/* Runs the host compiler with the user's flags. NULL, with no message, if that fails. */
HostSurvey *survey_host(Host *host);
/* What the host compiler answers. Returns false if it does not. */
bool survey_answer(Host *host, HostSurvey *survey, const PpQuestion *question, uint32_t *answer);
#endif
