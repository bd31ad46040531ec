/* refused.h - the libraries of the CUDA toolkit that barracuda does not provide. */
#ifndef BARRACUDA_PP_REFUSED_H
#define BARRACUDA_PP_REFUSED_H
#include "base/diag.h"

typedef struct {
    const char *prefix; /* of its headers' names. The first row that fits counts */
    const char *name;
    /* Those of its headers that only host code needs, with spaces between. They are empty to device code, so that the
     * kernels beside the calls still compile. */
    const char *host_headers;
} RefusedLibrary;

/* The last row is all NULL. */
extern const RefusedLibrary refused_libraries[];

/* If a header that is missing belongs to one of them, says so in a note and returns true. */
bool refused_explain(Diags *diags, SourceLoc loc, const char *header);
#endif
