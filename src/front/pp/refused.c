/* refused.c - naming the library that a missing header belongs to. */
#include "front/pp/refused.h"

const RefusedLibrary refused_libraries[] = {
#define REFUSED(name, prefix, host_headers, other_headers, libraries) {prefix, name, host_headers, libraries},
#define REFUSED_ADDITION REFUSED
#include "front/pp/refused.def"
    {NULL, NULL, NULL, NULL},
};

const RefusedLibrary *refused_library_named(const char *name)
{
    for (const RefusedLibrary *library = refused_libraries; library->prefix; library++) {
        for (const char *c = library->libraries; *(c += strspn(c, " ")); c += strcspn(c, " ")) {
            size_t length = strcspn(c, " ");
            if (!strncmp(name, c, length) && (!name[length] || !strcmp(name + length, "_static")))
                return library;
        }
    }
    return NULL;
}

bool refused_explain(Diags *diags, SourceLoc loc, const char *header)
{
    const RefusedLibrary *library = refused_libraries;
    while (library->prefix && strncmp(header, library->prefix, strlen(library->prefix)) != 0)
        library++;
    if (library->prefix)
        diag_note(diags, loc, "barracuda does not provide %s, which <%s> belongs to", library->name, header);
    return library->prefix != NULL;
}
