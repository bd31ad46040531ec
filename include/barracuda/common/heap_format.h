/* The heap of device malloc. The loader stores its address in the variable __barracuda_heap, and zeroes all but the
 * capacity. Blocks follow the header. Both sides compile this file. */
#ifndef BARRACUDA_HEAP_FORMAT_H
#define BARRACUDA_HEAP_FORMAT_H

struct __barracuda_heap_header {
    unsigned long long capacity, used; /* in units of 16 bytes */
    /* For each size class: the first free block in the low half, and a count of changes in the high half. */
    unsigned long long free_lists[128];
};
#endif
