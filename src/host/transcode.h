/* transcode.h - sources in UTF-16, which host compilers cannot read, as copies that pass for the originals.
 *
 * If the input or any header of the program's own is UTF-16, all of them are copied, with each #include pointed at a
 * copy. Every #include that spells out its header is followed, whatever condition it stands under. */
#ifndef BARRACUDA_DRIVER_TRANSCODE_H
#define BARRACUDA_DRIVER_TRANSCODE_H
#include "driver/command.h"

typedef struct {
    const char *original, *copy;
} Transcoded;

/* What to give the host compiler. */
typedef struct {
    const char *source;
    TextVec forced_includes;
    VEC(Transcoded) copies; /* empty if it can read the originals */
} HostSources;

/* Returns false after an error. */
bool transcode_for_host(Driver *driver, const char *input, HostSources *sources);
/* Names the originals in the make rule at `path`, which may be NULL. */
void transcode_restore_names(Driver *driver, const HostSources *sources, const char *path);
/* After the host compiler has failed: reports those of the `headers` that it met as UTF-16 all the same. */
void transcode_explain(Driver *driver, const char *input, TextVec headers);
#endif
