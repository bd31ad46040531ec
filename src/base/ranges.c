/* ranges.c - a treap: a search tree by address that is also a heap by a hash of the address, which keeps it shallow.
 *
 * A change first makes its own copy of each shared node that it will touch. That may fail, but leaves the same map. */
#include "base/ranges.h"

#include <stdlib.h>

typedef struct RangeNode {
    struct RangeNode *child[2]; /* the lower addresses, and the higher */
    uint32_t parents, item_bytes;
    Range item[];
} Node;

static uint64_t priority(const Node *node)
{
    uint64_t mixed = node->item->start * 0x9e3779b97f4a7c15;
    return (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
}

static Node *share(Node *node)
{
    if (node)
        node->parents++;
    return node;
}

static void release(Node *node)
{
    if (!node || --node->parents)
        return;
    release(node->child[0]);
    release(node->child[1]);
    free(node);
}

static Node *new_node(const void *item, size_t item_bytes)
{
    Node *node = malloc(sizeof *node + item_bytes);
    if (!node)
        return NULL;
    node->child[0] = node->child[1] = NULL;
    node->parents = 1;
    node->item_bytes = (uint32_t)item_bytes;
    memcpy(node->item, item, item_bytes);
    return node;
}

static bool own(Node **link)
{
    Node *shared = *link, *copy = shared->parents == 1 ? shared : new_node(shared->item, shared->item_bytes);
    if (copy && copy != shared) {
        copy->child[0] = share(shared->child[0]);
        copy->child[1] = share(shared->child[1]);
        shared->parents--;
        *link = copy;
    }
    return copy != NULL;
}

/* Owns the nodes down to the one that starts here, and gives its link, which may be empty. NULL without memory. */
static Node **own_path(Node **link, uint64_t start)
{
    for (; *link; link = &(*link)->child[start > (*link)->item->start]) {
        if (!own(link))
            return NULL;
        if ((*link)->item->start == start)
            break;
    }
    return link;
}

/* Adds a leaf, and turns it upwards while it outranks its parent. */
static void attach(Node **link, Node *leaf)
{
    Node *parent = *link;
    if (!parent) {
        *link = leaf;
        return;
    }
    bool side = leaf->item->start > parent->item->start;
    attach(&parent->child[side], leaf);
    if (parent->child[side] == leaf && priority(leaf) > priority(parent)) {
        parent->child[side] = leaf->child[!side];
        leaf->child[!side] = parent;
        *link = leaf;
    }
}

static Node *merge(Node *low, Node *high)
{
    if (!low || !high)
        return low ? low : high;
    if (priority(low) > priority(high)) {
        low->child[1] = merge(low->child[1], high);
        return low;
    }
    high->child[0] = merge(low, high->child[0]);
    return high;
}

bool ranges_insert(Ranges *ranges, const void *item, size_t item_bytes)
{
    const Range *range = item;
    if (range_end(*range) <= range->start || ranges_touching(ranges, range->start, range->size))
        return false;
    Node *leaf = own_path(&ranges->root, range->start) ? new_node(item, item_bytes) : NULL;
    if (leaf)
        attach(&ranges->root, leaf);
    return leaf != NULL;
}

bool ranges_remove(Ranges *ranges, uint64_t start)
{
    Node **link = own_path(&ranges->root, start), *node = link ? *link : NULL;
    if (!node || !own_path(&node->child[0], start) || !own_path(&node->child[1], start))
        return false;
    *link = merge(node->child[0], node->child[1]);
    free(node);
    return true;
}

Ranges ranges_share(const Ranges *ranges)
{
    return (Ranges){share(ranges->root)};
}

void ranges_clear(Ranges *ranges)
{
    release(ranges->root);
    ranges->root = NULL;
}

void *ranges_find(const Ranges *ranges, uint64_t address)
{
    Node *node = ranges->root;
    while (node && address - node->item->start >= node->item->size)
        node = node->child[address > node->item->start];
    return node ? node->item : NULL;
}

void *ranges_from(const Ranges *ranges, uint64_t address)
{
    Range *found = NULL;
    for (Node *node = ranges->root; node;) {
        bool is_passed = range_end(*node->item) <= address;
        found = is_passed ? found : node->item;
        node = node->child[is_passed];
    }
    return found;
}

void *ranges_touching(const Ranges *ranges, uint64_t address, uint64_t size)
{
    Range *next = ranges_from(ranges, address);
    return next && (next->start <= address || next->start - address < size) ? next : NULL;
}
