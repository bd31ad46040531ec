/* The semi-NCA algorithm (Georgiadis, 2005), under a virtual root so that the reversed graph may have many exits. */
#include "middle/ir/dominators.h"

/* Vertices are numbered in the order that the search finds them; number 0 is the virtual root. */
typedef struct {
    IrBlock *block;
    uint32_t parent, edges_left;
    uint32_t ancestor, semi, least_semi, dominator;
} Vertex;

typedef struct {
    Arena *arena;
    bool is_reversed;
    uint32_t *number; /* by block id; 0 until found */
    Vertex *vertices;
    uint32_t count;
    IrBlockVec postorder;
    IndexVec path;
} Search;

static const IrBlockVec *edges(const IrBlock *block, bool backwards)
{
    return backwards ? &block->preds : &block->succs;
}

static Search start_search(const IrFunc *fn, Arena *arena, bool is_reversed)
{
    Search search = {arena, is_reversed, ARENA_ARRAY(arena, uint32_t, fn->block_ids),
                     ARENA_ARRAY(arena, Vertex, fn->block_ids + 1), .count = 1};
    VEC_RESERVE(arena, &search.postorder, fn->block_ids);
    return search;
}

static uint32_t add_vertex(Search *search, IrBlock *block, uint32_t parent)
{
    uint32_t number = search->number[block->id] = search->count++;
    search->vertices[number] = (Vertex){block, parent, edges(block, search->is_reversed)->count, .ancestor = parent};
    return number;
}

static void search_from(Search *search, IrBlock *root)
{
    for (uint32_t at = search->number[root->id] ? 0 : add_vertex(search, root, 0); at;) {
        Vertex *vertex = &search->vertices[at];
        if (vertex->edges_left) {
            IrBlock *next = edges(vertex->block, search->is_reversed)->items[--vertex->edges_left];
            if (!search->number[next->id])
                at = add_vertex(search, next, at);
        } else {
            VEC_PUSH(search->arena, &search->postorder, vertex->block);
            at = vertex->parent;
        }
    }
}

static IrBlockVec reversed(IrBlockVec blocks)
{
    for (uint32_t i = 0; i < blocks.count / 2; i++)
        SWAP(IrBlock *, blocks.items[i], blocks.items[blocks.count - 1 - i]);
    return blocks;
}

IrBlockVec ir_block_order(const IrFunc *fn, Arena *arena)
{
    Search search = start_search(fn, arena, false);
    search_from(&search, fn->first);
    return reversed(search.postorder);
}

/* The least semidominator among `from` and its ancestors that are numbered above `limit`. Compresses the path. */
static uint32_t least_semi_above(Search *search, uint32_t from, uint32_t limit)
{
    Vertex *vertices = search->vertices;
    for (uint32_t at = from; vertices[at].ancestor > limit; at = vertices[at].ancestor)
        VEC_PUSH(search->arena, &search->path, at);
    while (search->path.count) {
        Vertex *vertex = &vertices[VEC_POP(&search->path)];
        vertex->least_semi = MIN(vertex->least_semi, vertices[vertex->ancestor].least_semi);
        vertex->ancestor = vertices[vertex->ancestor].ancestor;
    }
    return vertices[from].least_semi;
}

static void find_dominators(Search *search)
{
    Vertex *vertices = search->vertices;
    for (uint32_t at = search->count - 1; at; at--) {
        const IrBlockVec *sources = edges(vertices[at].block, !search->is_reversed);
        uint32_t semi = vertices[at].parent;
        for (uint32_t i = 0; i < sources->count; i++) {
            uint32_t source = search->number[sources->items[i]->id];
            uint32_t candidate = source > at ? least_semi_above(search, source, at) : source;
            if (source)
                semi = MIN(semi, candidate);
        }
        vertices[at].semi = vertices[at].least_semi = semi;
    }
    for (uint32_t at = 1; at < search->count; at++) {
        uint32_t dominator = vertices[at].parent;
        while (dominator > vertices[at].semi)
            dominator = vertices[dominator].dominator;
        vertices[at].dominator = dominator;
    }
}

static IrDominators build_tree(const IrFunc *fn, Search *search)
{
    find_dominators(search);
    IrDominators tree = {reversed(search->postorder), .nodes = ARENA_ARRAY(search->arena, IrDomNode, fn->block_ids),
                         .node_count = fn->block_ids};
    uint32_t count = tree.order.count, *size = ARENA_ARRAY(search->arena, uint32_t, search->count), roots_end = 0;
    for (uint32_t at = count; at; at--)
        size[search->vertices[at].dominator] += ++size[at];
    VEC_RESERVE(search->arena, &tree.preorder, count);
    tree.preorder.count = count;
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *block = tree.order.items[i];
        uint32_t number = search->number[block->id];
        IrBlock *parent = search->vertices[search->vertices[number].dominator].block;
        /* A node's `leave` grows as its children take their places. */
        uint32_t *end = parent ? &tree.nodes[parent->id].leave : &roots_end;
        tree.nodes[block->id] = (IrDomNode){parent, i, *end, *end + 1, parent ? tree.nodes[parent->id].depth + 1 : 0};
        tree.preorder.items[*end] = block;
        *end += size[number];
    }
    return tree;
}

IrDominators ir_dominators(const IrFunc *fn, Arena *arena)
{
    Search search = start_search(fn, arena, false);
    search_from(&search, fn->first);
    return build_tree(fn, &search);
}

IrDominators ir_post_dominators(const IrFunc *fn, Arena *arena)
{
    IrBlockVec order = ir_block_order(fn, arena);
    Search search = start_search(fn, arena, true);
    for (uint32_t i = order.count; i--;)
        if (!order.items[i]->succs.count)
            search_from(&search, order.items[i]);
    for (uint32_t i = order.count; i--;)
        search_from(&search, order.items[i]);
    return build_tree(fn, &search);
}

IrBlock *ir_common_dominator(const IrDominators *tree, IrBlock *a, const IrBlock *b)
{
    while (a && !ir_dominates(tree, a, b))
        a = ir_immediate_dominator(tree, a);
    return a;
}
