/* rewrite.h - turns a CUDA file, as the host compiler preprocessed it, into plain C++.
 *
 * A launch becomes a call, a kernel's body becomes a stub that launches it, and the bodies of device functions go.
 * Nothing is parsed: the shape of the tokens around CUDA's qualifiers is enough. The stubs use
 * barracuda/host/prelude.h. */
#ifndef BARRACUDA_HOST_REWRITE_H
#define BARRACUDA_HOST_REWRITE_H
#include "base/diag.h"
#include "front/pp/library.h"

/* One definition of a kernel or kernel template. */
typedef struct {
    const char *name;      /* qualified, from the global namespace */
    const char *arguments; /* of an explicit specialisation, as written; else "" */
    SourceLoc loc;
    bool is_known_by_name; /* it is no template, and no other kernel in any namespace has its name */
} HostKernel;

typedef VEC(HostKernel) HostKernelVec;

typedef struct {
    Buffer text;
    HostKernelVec kernels;
} HostHalf;

HostHalf host_rewrite(Arena *arena, Diags *diags, const Library *library, const SourceFile *file);
#endif
