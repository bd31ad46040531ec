/* host.h - the host's compiler, and what the command line says to it. docs/host.md tells how the parts fit.
 *
 * In this folder, a function that returns false or NULL has reported why. */
#ifndef BARRACUDA_HOST_HOST_H
#define BARRACUDA_HOST_HOST_H
#include "base/io.h"
#include "host/cccl.h"

typedef enum {
    LANGUAGE_NONE, /* an object, a library or anything else */
    LANGUAGE_CUDA,
    LANGUAGE_CXX,
    LANGUAGE_C,
    LANGUAGE_IR
} Language;

typedef enum { RUNTIME_STATIC, RUNTIME_SHARED, RUNTIME_NONE } RuntimeLinkage;

typedef struct {
    Arena *arena;
    Diags *diags;
    const char *compiler;
    const char *headers, *libraries; /* our own folders */

    uint32_t standard;        /* 17 for C++17; 0 unless given */
    const char *optimisation; /* such as "-O2", or NULL */
    TextVec flags;            /* for every run of the compiler */
    TextVec macros;           /* as -D and -U flags */
    TextVec include_folders, system_folders, forced_includes;
    Cccl cccl;
    bool makes_shared_library, shows_commands;

    const char *temporary_folder; /* that of --keep; else NULL until one is needed */
    TextVec temporaries;
} Host;
#endif
