/* graph.c - makes the nodes of a graph, where it cannot do without them. */
#include "sim/translate/graph.h"

void graph_clear(Graph *graph)
{
    graph->count = 1;
    graph->operations = 0;
    graph->is_full = false;
    memset(graph->buckets, 0, sizeof graph->buckets);
}

static bool is_same_place(Place a, Place b)
{
    return a.base == b.base && a.offset == b.offset;
}

static Value *bucket_of(Graph *graph, const Node *node)
{
    uint64_t mixed = (uint64_t)node->in[0] << 8 ^ (uint64_t)node->in[1] << 20 ^ node->op ^ node->bits ^
                     (uint64_t)node->place.offset << 16;
    return &graph->buckets[(mixed * 0x9e3779b97f4a7c15 >> 40) % NODE_BUCKETS];
}

static Value find(Graph *graph, const Node *node)
{
    for (Value value = *bucket_of(graph, node); value; value = graph->nodes[value].same_bucket) {
        const Node *old = &graph->nodes[value];
        if (old->op == node->op && old->number == node->number && !memcmp(old->in, node->in, sizeof old->in) &&
            old->bits == node->bits && is_same_place(old->place, node->place))
            return value;
    }
    return 0;
}

static Value add(Graph *graph, Node node)
{
    Value value = find(graph, &node), *bucket = bucket_of(graph, &node);
    if (value)
        return value;
    graph->is_full = graph->count == MAX_NODES;
    if (graph->is_full)
        return 1;
    node.same_bucket = *bucket;
    graph->operations += node.op < AVX_OP_COUNT;
    graph->nodes[graph->count] = node;
    return *bucket = (Value)graph->count++;
}

static Value pair_constant(Graph *graph, uint32_t low, uint32_t high)
{
    uint64_t bits = (uint64_t)high << 32 | low;
    return add(graph, (Node){.op = NODE_CONSTANT, .bits = bits, .is_mask = bits == 0 || bits == UINT64_MAX});
}

Value graph_constant(Graph *graph, uint32_t word)
{
    return pair_constant(graph, word, word);
}

bool graph_is_constant(const Graph *graph, Value value, uint32_t *word)
{
    const Node *node = &graph->nodes[value];
    *word = (uint32_t)node->bits;
    return node->op == NODE_CONSTANT && node->bits >> 32 == *word;
}

static bool is(const Graph *graph, Value value, uint32_t wanted)
{
    uint32_t word;
    return graph_is_constant(graph, value, &word) && word == wanted;
}

Value graph_row(Graph *graph, Gpr base, ptrdiff_t offset)
{
    return add(graph, (Node){.op = NODE_ROW, .place = in_memory(base, CHUNK, offset)});
}

Value graph_word(Graph *graph, Place place)
{
    return add(graph, (Node){.op = NODE_WORD, .place = place});
}

bool graph_move_word(Graph *graph, Place from, Place to)
{
    Value value = find(graph, &(Node){.op = NODE_WORD, .place = from});
    if (value)
        graph->nodes[value].place = to;
    return value != 0;
}

/* What the instruction gives for constants, if that is worth knowing. */
static bool fold(AvxOp op, uint32_t a, uint32_t b, uint32_t *result)
{
    switch (op) {
    case AVX_vpaddd: *result = a + b; break;
    case AVX_vpsubd: *result = a - b; break;
    case AVX_vpmulld: *result = a * b; break;
    case AVX_vpand: *result = a & b; break;
    case AVX_vpor: *result = a | b; break;
    case AVX_vpxor: *result = a ^ b; break;
    case AVX_vpminsd: *result = (uint32_t)MIN((int32_t)a, (int32_t)b); break;
    case AVX_vpmaxsd: *result = (uint32_t)MAX((int32_t)a, (int32_t)b); break;
    case AVX_vpcmpeqd: *result = -(uint32_t)(a == b); break;
    case AVX_vpcmpgtd: *result = -(uint32_t)((int32_t)a > (int32_t)b); break;
    case AVX_vpsllvd: *result = b < 32 ? a << b : 0; break;
    case AVX_vpsrlvd: *result = b < 32 ? a >> b : 0; break;
    case AVX_vpsravd: *result = (uint32_t)((int32_t)a >> MIN(b, 31)); break;
    default: return false;
    }
    return true;
}

static bool commutes(AvxOp op)
{
    return op == AVX_vpaddd || op == AVX_vpmulld || op == AVX_vpand || op == AVX_vpor || op == AVX_vpxor ||
           op == AVX_vpcmpeqd;
}

/* The value that this one is the complement of, or 0. */
static Value complemented(const Graph *graph, Value value)
{
    const Node *node = &graph->nodes[value];
    return node->op == AVX_vpxor && is(graph, node->in[1], UINT32_MAX) ? node->in[0] : 0;
}

/* The mask that is set where this value is 1, if it is known to be 0 or 1; otherwise 0. */
static Value mask_behind(const Graph *graph, Value value)
{
    const Node *node = &graph->nodes[value];
    return node->op == AVX_vpsrld && node->number == 31 && graph->nodes[node->in[0]].is_mask ? node->in[0] : 0;
}

static Value shift_by_constant(Graph *graph, AvxOp op, Value a, uint32_t count)
{
    if (!count)
        return a;
    if (op == AVX_vpsravd)
        return graph->nodes[a].is_mask ? a : graph_numbered_op(graph, AVX_vpsrad, a, 0, MIN(count, 31));
    if (count >= 32)
        return graph_constant(graph, 0);
    return graph_numbered_op(graph, op == AVX_vpsllvd ? AVX_vpslld : AVX_vpsrld, a, 0, count);
}

/* These three return 0 if they know nothing simpler. */
static Value simplify_with_constant(Graph *graph, AvxOp op, Value a, Value b, uint32_t word)
{
    const Node *node = &graph->nodes[a];
    switch (op) {
    case AVX_vpaddd:
    case AVX_vpsubd: return word ? 0 : a;
    case AVX_vpmulld: return word ? 0 : b;
    case AVX_vpand:
        if (word == UINT32_MAX || (node->op == AVX_vpsrld && !(UINT32_MAX >> node->number & ~word)) ||
            (word == 0xffff && node->op == AVX_vpmovzxwd) || (node->op == AVX_vpand && node->in[1] == b))
            return a;
        return word ? 0 : b;
    case AVX_vpor:
        if (word == UINT32_MAX)
            return b;
        return word ? 0 : a;
    case AVX_vpxor:
        if (node->op == AVX_vpxor && node->in[1] == b)
            return node->in[0];
        return word ? 0 : a;
    case AVX_vpcmpeqd: return !word && mask_behind(graph, a) ? graph_not(graph, mask_behind(graph, a)) : 0;
    case AVX_vpsllvd:
    case AVX_vpsrlvd:
    case AVX_vpsravd: return shift_by_constant(graph, op, a, word);
    default: return 0;
    }
}

static Value simplify_one_way(Graph *graph, AvxOp op, Value a, Value b)
{
    if (op == AVX_vpand && complemented(graph, b))
        return graph_op(graph, AVX_vpandn, complemented(graph, b), a);
    if (op == AVX_vpaddd && mask_behind(graph, b))
        return graph_op(graph, AVX_vpsubd, a, mask_behind(graph, b));
    if (op == AVX_vpsubd && mask_behind(graph, b))
        return graph_op(graph, AVX_vpaddd, a, mask_behind(graph, b));
    if (a == b && (op == AVX_vpand || op == AVX_vpor))
        return a;
    if (a == b && (op == AVX_vpcmpeqd || op == AVX_vpcmpgtd))
        return graph_constant(graph, op == AVX_vpcmpeqd ? UINT32_MAX : 0);
    if (is(graph, a, 0) && (op == AVX_vpsllvd || op == AVX_vpsrlvd))
        return a;
    return 0;
}

/* Doubles are split into words after each operation, and joined again before the next. */
static Value simplify_joining(Graph *graph, AvxOp op, Value a, Value b)
{
    const Node *low = &graph->nodes[a], *high = &graph->nodes[b];
    uint32_t low_word, high_word;
    if (graph_is_constant(graph, a, &low_word) && graph_is_constant(graph, b, &high_word))
        return pair_constant(graph, low_word, high_word);
    bool were_split = low->op == AVX_vshufps && high->op == AVX_vshufps && low->number == LOW_WORDS &&
                      high->number == HIGH_WORDS && !memcmp(low->in, high->in, sizeof low->in);
    return were_split ? low->in[op == AVX_vunpckhps] : 0;
}

Value graph_op(Graph *graph, AvxOp op, Value a, Value b)
{
    uint32_t first, second, result;
    Value simpler = 0;
    if (commutes(op) && graph_is_constant(graph, a, &first))
        SWAP(Value, a, b);
    if (op == AVX_vunpcklps || op == AVX_vunpckhps) {
        simpler = simplify_joining(graph, op, a, b);
    } else if (graph_is_constant(graph, b, &second)) {
        if (graph_is_constant(graph, a, &first) && fold(op, first, second, &result))
            return graph_constant(graph, result);
        simpler = simplify_with_constant(graph, op, a, b, second);
    } else if (b && !(simpler = simplify_one_way(graph, op, a, b)) && commutes(op)) {
        simpler = simplify_one_way(graph, op, b, a);
    }
    return simpler ? simpler : graph_numbered_op(graph, op, a, b, 0);
}

static bool gives_mask(const Graph *graph, AvxOp op, Value a, Value b, unsigned number)
{
    switch (op) {
    case AVX_vpcmpeqd:
    case AVX_vpcmpgtd:
    case AVX_vcmpps:
    case AVX_vcmppd: return true;
    case AVX_vpsrad: return number == 31;
    case AVX_vpand:
    case AVX_vpandn:
    case AVX_vpor:
    case AVX_vpxor:
    case AVX_vshufps: return graph->nodes[a].is_mask && graph->nodes[b].is_mask;
    default: return false;
    }
}

Value graph_numbered_op(Graph *graph, AvxOp op, Value a, Value b, unsigned number)
{
    return add(graph, (Node){(uint8_t)op, (uint8_t)number, {a, b}, .is_mask = gives_mask(graph, op, a, b, number)});
}

Value graph_fused(Graph *graph, AvxOp op, Value a, Value b, Value c)
{
    return add(graph, (Node){.op = (uint8_t)op, .in = {a, b, c}});
}

Value graph_not(Graph *graph, Value value)
{
    return graph_op_with(graph, AVX_vpxor, value, UINT32_MAX);
}

Value graph_select(Graph *graph, Value mask, Value if_set, Value if_clear)
{
    uint32_t word;
    if (graph_is_constant(graph, mask, &word) || if_set == if_clear)
        return word ? if_set : if_clear;
    if (complemented(graph, mask))
        return graph_select(graph, complemented(graph, mask), if_clear, if_set);
    if (is(graph, if_clear, 0))
        return graph_op(graph, AVX_vpand, mask, if_set);
    if (is(graph, if_set, 0))
        return graph_op(graph, AVX_vpandn, mask, if_clear);
    if (is(graph, if_set, UINT32_MAX))
        return graph_op(graph, AVX_vpor, mask, if_clear);
    bool is_mask = graph->nodes[if_set].is_mask && graph->nodes[if_clear].is_mask;
    return add(graph, (Node){.op = AVX_vpblendvb, .in = {if_clear, if_set, mask}, .is_mask = is_mask});
}

Value graph_copy_if_row(Graph *graph, Value value)
{
    return graph->nodes[value].op == NODE_ROW ? graph_numbered_op(graph, AVX_vmovups, value, 0, 0) : value;
}

void graph_store_row(Graph *graph, Gpr base, ptrdiff_t offset, Value value)
{
    add(graph, (Node){.op = NODE_STORE_ROW, .in = {value}, .place = in_memory(base, CHUNK, offset)});
}

void graph_store_mask(Graph *graph, Place place, Value mask)
{
    add(graph, (Node){.op = NODE_STORE_MASK, .in = {mask}, .place = place});
}
