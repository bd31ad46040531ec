/* half.h - compiles the host half of a CUDA file, in steps, so that the device half can be read in between:
 *
 *     half_begin       the host compiler starts to preprocess
 *     half_rewrite     its text becomes plain C++, which it starts to compile
 *     half_finish      its assembly text is read, and CUDA's rules are checked
 *
 * A step that succeeds must be followed by the next, or by half_abandon. */
#ifndef BARRACUDA_HOST_HALF_H
#define BARRACUDA_HOST_HALF_H
#include "host/assembly.h"
#include "host/compiler.h"
#include "host/outline.h"

typedef struct {
    Host *host;
    bool wants_only_instances; /* so no code is kept, and no rule is checked */
    Translation preprocessing;
    HostText text;
    Rewritten rewritten;
    Outline outline;
    Command compilation;
    const char *plain_path, *assembly_path;
    const char *messages; /* the compiler's, for the caller to show */
    int status;           /* likewise, to judge */
    HostAssembly assembly;
} HostHalf;

/* `half` is zero but for its first two fields. */
bool half_begin(HostHalf *half, const char *input, TextVec dependency_flags);
bool half_rewrite(HostHalf *half);
/* If the host compiler fails, this returns false and leaves the reporting to half_report. */
bool half_finish(HostHalf *half);
/* Shows what the host compiler said, and reports its failure. */
void half_report(HostHalf *half);
/* Whether it failed with messages about the code that we wrote, which mean nothing to the user. */
bool half_blames_stub(const HostHalf *half);
void half_abandon(HostHalf *half);
#endif
