/* The heap of device malloc, in units of 16 bytes. Both sides compile this file.
 *
 *     header | `capacity` units for blocks | gaps | a bit for each unit
 *
 * The loader zeroes all but the capacity and the blocks, and stores the address in the variable __barracuda_heap. */
#ifndef BARRACUDA_HEAP_FORMAT_H
#define BARRACUDA_HEAP_FORMAT_H

struct __barracuda_heap_header {
    unsigned long long capacity;
    unsigned long long used;          /* the units from here on have never been given out; it may pass the capacity */
    unsigned long long reserved[128]; /* code built by release 0.1.0 keeps the blocks that it frees here */
};

/* What has been given back. The bits follow in words of 64, and are set for the units that are free again. */
struct __barracuda_heap_gaps {
    unsigned long long free_units; /* never fewer than the bits that are set */
    unsigned long long wanted;     /* the units of all live blocks, and of the requests under way */
    unsigned long long draws;      /* counts up, to choose places at random */
};
#endif
