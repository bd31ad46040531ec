/* refused.h - the libraries of the CUDA toolkit that barracuda does not provide. */
#ifndef BARRACUDA_PP_REFUSED_H
#define BARRACUDA_PP_REFUSED_H
#include "base/diag.h"

/* A row of refused.def, which explains these. */
typedef struct {
    const char *prefix, *name;
    const char *host_headers, *libraries; /* with spaces between */
} RefusedLibrary;

/* The last row is all NULL. */
extern const RefusedLibrary refused_libraries[];

/* The row for a name that follows -l, with or without "_static"; or NULL. */
const RefusedLibrary *refused_library_named(const char *name);
/* If a header that is missing belongs to one of them, says so in a note and returns true. */
bool refused_explain(Diags *diags, SourceLoc loc, const char *header);
#endif
