/* assembly.h - the host compiler's assembly text: which kernel instances it asks for, and the device code added to it.
 *
 * Each stub leaves the spelling of a __barracuda_description (barracuda/host/prelude.h) among the strings. Stubs' own
 * symbols would not do, since a compiler drops those that nothing reaches, and mangles some differently from nvcc. */
#ifndef BARRACUDA_HOST_ASSEMBLY_H
#define BARRACUDA_HOST_ASSEMBLY_H
#include "host/rewrite.h"

typedef struct {
    const char *description; /* by which the stub finds its row of the table */
    const HostKernel *kernel;
    const char *expression; /* C++ that names the instance; NULL if the kernel is known by its name */
    IndexVec parameter_sizes;
    const char *device_name; /* for the caller to set */
} HostInstance;

typedef VEC(HostInstance) HostInstanceVec;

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

/* Sorted by description. */
HostInstanceVec assembly_find_instances(Arena *arena, Diags *diags, const char *text, HostKernelVec kernels);
/* Adds `text`, and the table that registers its kernels and variables. */
void assembly_add_with_table(Buffer *out, const char *text, const HostTable *table);
/* Adds a label, which is visible to the other objects of a program if `is_shared`, in read-only data. */
void assembly_add_label(Buffer *out, const char *symbol, bool is_shared);
/* Adds the bytes of a file after the labels. */
void assembly_add_file(Buffer *out, const char *path);
#endif
