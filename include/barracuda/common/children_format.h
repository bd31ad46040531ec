/* How a kernel asks the host for child grids. The compiler, the loader and kernels all compile this file.
 *
 * The loader lends each running parent a nursery, which its threads fill with launches. The variable
 * __barracuda_nurseries points to a table of them, and a hidden argument of the parent says which is its own. */
#ifndef BARRACUDA_CHILDREN_FORMAT_H
#define BARRACUDA_CHILDREN_FORMAT_H

#define __BC_NURSERIES_NAME "__barracuda_nurseries"
/* Each of these, followed by a kernel's name, is a variable's. The first is the kernel's handle. The second exists if
 * the kernel may use a nursery. */
#define __BC_HANDLE_PREFIX "__barracuda_kernel."
#define __BC_PARENT_PREFIX "__barracuda_parent."

/* To device code, the address of a kernel is the address of this. The loader fills it in. */
struct __barracuda_kernel_handle {
    unsigned long long descriptor;
    unsigned max_threads, registers, shared_bytes, local_bytes, argument_bytes;
    unsigned char resident_blocks[32]; /* by a block's warps less one, if it has no dynamic shared memory */
};

struct __barracuda_child {
    unsigned long long descriptor, arguments_offset;
    unsigned grid[3], block[3], shared_bytes, is_tail;
};

/* What the runtime's queries answer. Both arrays are indexed by CUDA's numbers, and have -1 for what is unknown. */
struct __barracuda_device_answers {
    long long limits[8];
    int attributes[160];
    int ordinal, device_count, cache_config;
};

struct __barracuda_nursery {
    /* Kernels change these. The first two also count what did not fit. */
    unsigned long long child_count, argument_bytes;
    unsigned has_errors, handle_count;

    unsigned long long child_capacity, argument_capacity;
    struct __barracuda_child *children;
    char *arguments;
    unsigned short *errors; /* the last error of each thread of the grid */
    struct __barracuda_device_answers answers;
};
#endif
