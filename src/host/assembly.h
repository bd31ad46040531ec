/* assembly.h - the host compiler's assembly text: what it says about the program, and the device code added to it. */
#ifndef BARRACUDA_HOST_ASSEMBLY_H
#define BARRACUDA_HOST_ASSEMBLY_H
#include "front/sema/agree.h"
#include "front/sema/identify.h"
#include "host/rewrite.h"

/* A kernel, or an instance of a kernel template, that the host compiler made a stub for. */
typedef struct {
    const char *stub; /* its symbol */
    KernelIdentity identity;
    IndexVec sizes, alignments; /* of its parameters */
    const char *device_name;    /* for the caller to set */
} HostInstance;

typedef VEC(HostInstance) HostInstanceVec;

/* Signs that host code may break one of CUDA's rules. They cost nothing to see, and rules.h looks closer. */
typedef struct {
    bool calls_device_function; /* from a function that is not one itself */
    bool reads_thread_index;
    bool has_unpaired_launch; /* a function has more calls of stubs than configurations, or fewer */
} HostEvidence;

typedef struct {
    const char *text;
    HostInstanceVec instances; /* sorted by stub */
    HostLayoutRules rules;
    HostEvidence evidence;
} HostAssembly;

HostAssembly assembly_read(Arena *arena, Diags *diags, const char *text, Rewritten rewritten);

typedef struct {
    const char *host_symbol, *device_name;
    uint64_t managed_size; /* 0 unless it is __managed__ */
    bool is_local;         /* other files may define their own of this name */
} HostVariable;

typedef struct {
    HostInstanceVec instances;
    VEC(HostVariable) variables; /* those that the host has no symbol for are left out */
    const char *image_symbol;    /* NULL if there is no device code */
} HostTable;

/* Adds `text`, and the table that registers its kernels and variables. */
void assembly_add_with_table(Buffer *out, const char *text, const HostTable *table);
/* Adds a label, which is visible to the other objects of a program if `is_shared`, in read-only data. */
void assembly_add_label(Buffer *out, const char *symbol, bool is_shared);
/* Adds the bytes of a file after the labels. */
void assembly_add_file(Buffer *out, const char *path);
#endif
