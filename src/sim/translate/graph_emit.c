/* graph_emit.c - gives the nodes of a graph registers, and writes the loop that runs them on each chunk.
 *
 * Nodes come out in the order in which they were made. When no register is free, the value that is needed last gives
 * up its own; it goes to the stack, unless it can be read from where it came. */
#include "sim/translate/graph.h"

enum { ROW_BYTES = 4 * YMM_BYTES, NOWHERE = 0xff };

/* Each gathers one mask's bits, a byte for each chunk. */
static const Gpr mask_registers[MAX_MASK_OUTPUTS] = {RSI, RDI, R8, R9, R10, R11};

typedef struct {
    const Graph *graph;
    Assembler *as;
    Value now;
    Value holders[YMM_COUNT];
    unsigned pinned;     /* the registers of the node's sources */
    uint64_t used_slots; /* of the stack */
    unsigned mask_count;
    Place mask_places[MAX_MASK_OUTPUTS];
    struct {
        Value last_use; /* 0 if it is dead */
        uint8_t ymm, slot;
    } values[MAX_NODES];
} Emitter;

static bool is_leaf(const Node *node)
{
    return node->op == NODE_CONSTANT || node->op == NODE_ROW || node->op == NODE_WORD;
}

static bool is_output(const Node *node)
{
    return node->op == NODE_STORE_ROW || node->op == NODE_STORE_MASK;
}

static void find_last_uses(Emitter *emitter)
{
    const Graph *graph = emitter->graph;
    for (unsigned value = 0; value < graph->count; value++) {
        emitter->values[value].last_use = is_output(&graph->nodes[value]) ? (Value)value : 0;
        emitter->values[value].ymm = emitter->values[value].slot = NOWHERE;
    }
    for (unsigned user = graph->count - 1; user; user--) {
        const Value *in = graph->nodes[user].in;
        for (unsigned i = 0; emitter->values[user].last_use && i < 3 && in[i]; i++)
            if (!emitter->values[in[i]].last_use)
                emitter->values[in[i]].last_use = (Value)user;
    }
}

static Place slot_place(unsigned slot)
{
    return in_memory(RSP, NO_REGISTER, (ptrdiff_t)slot * YMM_BYTES);
}

/* Of a value that is in no register. */
static Place memory_of(Emitter *emitter, Value value)
{
    const Node *node = &emitter->graph->nodes[value];
    if (node->op != NODE_CONSTANT)
        return is_leaf(node) ? node->place : slot_place(emitter->values[value].slot);
    const uint64_t lanes[] = {node->bits, node->bits, node->bits, node->bits};
    return in_memory(CONSTANTS, NO_REGISTER, x86_constant(emitter->as, lanes, sizeof lanes));
}

static void evict(Emitter *emitter, unsigned ymm)
{
    Value value = emitter->holders[ymm];
    if (!is_leaf(&emitter->graph->nodes[value]) && emitter->values[value].slot == NOWHERE) {
        unsigned slot = trailing_zeros(~emitter->used_slots) % SPILL_SLOTS;
        emitter->as->is_full |= emitter->used_slots == UINT64_MAX;
        emitter->used_slots |= (uint64_t)1 << slot;
        emitter->values[value].slot = (uint8_t)slot;
        avx_op(emitter->as, AVX_vmovups_store, ymm, 0, slot_place(slot), 0);
    }
    emitter->values[value].ymm = NOWHERE;
    emitter->holders[ymm] = 0;
}

static unsigned take_register(Emitter *emitter)
{
    unsigned best = 0, best_score = 0;
    for (unsigned ymm = 0; ymm < YMM_COUNT; ymm++) {
        Value holder = emitter->holders[ymm];
        if (emitter->pinned >> ymm & 1)
            continue;
        if (!holder)
            return ymm;
        unsigned score = emitter->values[holder].last_use + (is_leaf(&emitter->graph->nodes[holder]) ? MAX_NODES : 0);
        if (score > best_score)
            best = ymm, best_score = score;
    }
    evict(emitter, best);
    return best;
}

static void hold(Emitter *emitter, Value value, unsigned ymm)
{
    emitter->holders[ymm] = value;
    emitter->values[value].ymm = (uint8_t)ymm;
}

static void copy_to(Emitter *emitter, Value value, unsigned ymm)
{
    unsigned source = emitter->values[value].ymm;
    if (source != NOWHERE)
        avx_op(emitter->as, AVX_vmovups, ymm, 0, in_register(source), 0);
    else
        avx_op(emitter->as, emitter->graph->nodes[value].op == NODE_WORD ? AVX_vpbroadcastd : AVX_vmovups, ymm, 0,
               memory_of(emitter, value), 0);
}

static unsigned register_of(Emitter *emitter, Value value)
{
    if (emitter->values[value].ymm == NOWHERE) {
        unsigned ymm = take_register(emitter);
        copy_to(emitter, value, ymm);
        hold(emitter, value, ymm);
    }
    emitter->pinned |= 1U << emitter->values[value].ymm;
    return emitter->values[value].ymm;
}

static Place place_of(Emitter *emitter, Value value)
{
    if (emitter->values[value].ymm == NOWHERE && emitter->graph->nodes[value].op != NODE_WORD)
        return memory_of(emitter, value);
    return in_register(register_of(emitter, value));
}

static void release_registers(Emitter *emitter, const Value *in)
{
    for (unsigned i = 0; i < 3 && in[i]; i++) {
        unsigned ymm = emitter->values[in[i]].ymm;
        if (emitter->values[in[i]].last_use == emitter->now && ymm != NOWHERE && emitter->holders[ymm] == in[i]) {
            emitter->holders[ymm] = 0;
            emitter->pinned &= ~(1U << ymm);
        }
    }
}

static void release_slots(Emitter *emitter, const Value *in)
{
    for (unsigned i = 0; i < 3 && in[i]; i++)
        if (emitter->values[in[i]].last_use == emitter->now && emitter->values[in[i]].slot != NOWHERE)
            emitter->used_slots &= ~((uint64_t)1 << emitter->values[in[i]].slot);
}

/* The register that a fused instruction adds to. */
static unsigned take_addend(Emitter *emitter, Value addend)
{
    if (emitter->values[addend].last_use == emitter->now)
        return register_of(emitter, addend);
    unsigned ymm = take_register(emitter);
    copy_to(emitter, addend, ymm);
    return ymm;
}

static void emit_operation(Emitter *emitter, const Node *node)
{
    AvxForm form = avx_form(node->op);
    Value placed = form == FORM_UNARY ? node->in[0] : node->in[1];
    unsigned first = form == FORM_UNARY ? 0 : register_of(emitter, node->in[0]);
    unsigned number = form == FORM_BLEND ? register_of(emitter, node->in[2]) : node->number;
    Place place = placed ? place_of(emitter, placed) : in_register(0);
    unsigned result = form == FORM_FUSED ? take_addend(emitter, node->in[2]) : NOWHERE;
    release_registers(emitter, node->in);
    if (result == NOWHERE)
        result = take_register(emitter);
    avx_op(emitter->as, node->op, result, first, place, number);
    hold(emitter, emitter->now, result);
}

static void emit_output(Emitter *emitter, const Node *node)
{
    Assembler *as = emitter->as;
    unsigned ymm = register_of(emitter, node->in[0]);
    if (node->op == NODE_STORE_ROW) {
        avx_op(as, AVX_vmovups_store, ymm, 0, node->place, 0);
    } else {
        Gpr gathered = mask_registers[emitter->mask_count];
        emitter->mask_places[emitter->mask_count++] = node->place;
        avx_op(as, AVX_vmovmskps, RAX, 0, in_register(ymm), 0);
        x86_number_op(as, X86_SHL_NUMBER, BITS_32, in_register(RAX), 24);
        x86_number_op(as, X86_SHR_NUMBER, BITS_32, in_register(gathered), 8);
        x86_op(as, X86_OR, BITS_32, gathered, in_register(RAX));
    }
    release_registers(emitter, node->in);
}

void graph_emit(const Graph *graph, Assembler *as)
{
    as->is_full |= graph->is_full;
    if (as->is_full)
        return;
    Emitter emitter;
    memset(&emitter, 0, offsetof(Emitter, values));
    emitter.graph = graph;
    emitter.as = as;
    find_last_uses(&emitter);

    x86_load_own_address(as, CONSTANTS, 0);
    x86_op(as, X86_XOR, BITS_32, CHUNK, in_register(CHUNK));
    const uint8_t *top = as->next;
    for (emitter.now = 1; emitter.now < graph->count; emitter.now++) {
        const Node *node = &graph->nodes[emitter.now];
        if (!emitter.values[emitter.now].last_use || is_leaf(node))
            continue;
        emitter.pinned = 0;
        (is_output(node) ? emit_output : emit_operation)(&emitter, node);
        release_slots(&emitter, node->in);
    }
    x86_number_op(as, X86_ADD_NUMBER, BITS_32, in_register(CHUNK), YMM_BYTES);
    x86_number_op(as, X86_CMP_NUMBER, BITS_32, in_register(CHUNK), ROW_BYTES);
    x86_jump(as, IF_NOT_EQUAL, top);
    for (unsigned i = 0; i < emitter.mask_count; i++)
        x86_op(as, X86_STORE, BITS_32, mask_registers[i], emitter.mask_places[i]);
}
