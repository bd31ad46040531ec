/* transcode.h - sources in UTF-16, which host compilers cannot read, as copies that pass for the originals.
 *
 * Our preprocessor reads the input as host code, and records which file each #include brings in. If any is UTF-16, all
 * the program's own files are copied, with each of those #includes pointed at a copy. */
#ifndef BARRACUDA_HOST_TRANSCODE_H
#define BARRACUDA_HOST_TRANSCODE_H
#include "host/command.h"

typedef struct {
    const char *original, *copy;
} Transcoded;

/* What to give the host compiler. */
typedef struct {
    const char *source;
    TextVec forced_includes;
    VEC(Transcoded) copies; /* empty if it can read the originals */
} HostSources;

/* `sources` start as the originals, and stay so unless one is UTF-16. Returns false after an error. */
bool transcode_for_host(Host *host, Language language, HostSources *sources);
/* Names the originals in the make rule at `path`, which may be NULL. */
void transcode_restore_names(Host *host, const HostSources *sources, const char *path);
#endif
