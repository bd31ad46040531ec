/* paths.h - which nodes of a flattened graph depend on which. They run in one stream, so the race check must be told.
 *
 * With edges from A to B and from A to C, the order is A B C. C follows A, two places back, and not B. */
#ifndef BARRACUDA_CUDART_PATHS_H
#define BARRACUDA_CUDART_PATHS_H
#include "runtime/cudart/list.h"

/* A zeroed one follows nothing. */
typedef struct {
    size_t place;     /* in the order, from 1 */
    uint64_t follows; /* bit i: a path leads here from the node i places back */
} Paths;

void paths_join(Paths *paths, Paths other);
/* For the commands of these nodes, what `Submission.unlinked` holds. It is from malloc; NULL without memory. */
uint64_t *paths_unlinked(const List *nodes);
#endif
