/* paths.c - see paths.h. Nodes that are 64 or more places apart count as linked. */
#include "runtime/cudart/graph/graph.h"

#include <stdlib.h>

enum { REACH = 64 };

static uint64_t follows_from(Paths paths, size_t place)
{
    return place - paths.place < REACH ? paths.follows << (place - paths.place) : 0;
}

void paths_join(Paths *paths, Paths other)
{
    size_t place = MAX(paths->place, other.place);
    *paths = (Paths){place, follows_from(*paths, place) | follows_from(other, place)};
}

uint64_t *paths_unlinked(const List *nodes)
{
    uint64_t *unlinked = calloc(nodes->count + 1, sizeof *unlinked);
    for (size_t i = 0; unlinked && i < nodes->count; i++) {
        Paths own = node_at(nodes, i)->paths;
        unsigned distance = 0;
        for (size_t j = i; j-- && own.place - node_at(nodes, j)->paths.place < REACH;) {
            const Node *earlier = node_at(nodes, j);
            if (earlier->work.command->kind != COMMAND_CALL)
                unlinked[i] |= (~own.follows >> (own.place - earlier->paths.place) & 1) << ++distance;
        }
    }
    return unlinked;
}
