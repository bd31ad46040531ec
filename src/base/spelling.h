/* spelling.h - which of some names a misspelt one most likely means. */
#ifndef BARRACUDA_BASE_SPELLING_H
#define BARRACUDA_BASE_SPELLING_H
#include "base/base.h"

typedef struct {
    const char *wanted, *best; /* the second is NULL while none is close */
    size_t distance;
} SpellingSearch;

SpellingSearch spelling_search(const char *wanted);
void spelling_consider(SpellingSearch *search, const char *name);
#endif
