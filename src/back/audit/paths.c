/* paths.c - decodes a function into a graph with a node for each instruction, and walks every path from one of them. */
#include "back/audit/paths.h"
#include "target/isa/codec.h"

#include <inttypes.h>

enum { LONGEST_FAR_BRANCH = 8 };

static const char *describe(const Audit *audit, const Node *node)
{
    char text[ISA_MAX_TEXT];
    isa_print(audit->input.processor->generation, node->inst, text);
    return arena_printf(audit->arena, "'%s' at 0x%" PRIx32, text, node->offset);
}

void audit_report(Audit *audit, const Node *node, const char *complaint, const Node *other)
{
    if (!audit->finding)
        audit->finding = arena_printf(audit->arena, "%s %s%s%s", describe(audit, node), complaint, other ? " " : "",
                                      other ? describe(audit, other) : "");
}

static void note_registers(Node *node, const IsaInst *inst)
{
    Footprint footprint;
    isa_footprint(inst, &footprint);
    for (unsigned i = 0; i < footprint.read_count; i++)
        register_set_add(&node->reads, footprint.reads[i]);
    for (unsigned i = 0; i < footprint.write_count; i++)
        register_set_add(&node->writes, footprint.writes[i]);
}

static Node *node_at(const Audit *audit, int64_t offset)
{
    uint32_t low = 0, high = audit->nodes.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (audit->nodes.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < audit->nodes.count && audit->nodes.items[low].offset == offset ? &audit->nodes.items[low] : NULL;
}

/* Where an s_setpc_b64 goes, if it is a far branch: one to the result of a recent s_getpc_b64 plus a constant. */
static Node *far_target(const Audit *audit, const Node *jump)
{
    uint32_t reg = jump->inst->src[0].reg;
    const IsaInst *add = NULL;
    for (ptrdiff_t back = 1; back <= MIN(jump - audit->nodes.items, LONGEST_FAR_BRANCH); back++) {
        const Node *node = jump - back;
        if (node->inst->dst[0].kind != OPERAND_SGPR || node->inst->dst[0].reg != reg)
            continue;
        if (add && node_is(node, ISA_s_getpc_b64))
            return node_at(audit, node[1].offset + sign_extend(add->src[1].bits, 32));
        if (add || !node_is(node, ISA_s_add_u32) || node->inst->src[1].kind != OPERAND_CONSTANT)
            break;
        add = node->inst;
    }
    return NULL;
}

static void link_node(Audit *audit, Node *node)
{
    if (!node_has(node, ISA_NO_FALL_THROUGH) && node != &VEC_LAST(&audit->nodes))
        node->next = node + 1;
    if (node_is(node, ISA_s_setpc_b64))
        node->target = far_target(audit, node);
    node->leaves = node_has(node, ISA_CALLS) || (node_is(node, ISA_s_setpc_b64) && !node->target);
    if (!node_has(node, ISA_BRANCHES))
        return;
    node->target = node_at(audit, node->offset + 4 + 4 * (int64_t)node->inst->imm);
    if (!node->target)
        audit_report(audit, node, "goes to no instruction of the function", NULL);
}

void audit_decode(Audit *audit)
{
    IsaDecoder *decoder = ARENA_NEW(audit->arena, IsaDecoder);
    isa_decoder_init(decoder, audit->input.processor);
    for (size_t offset = 0, size; offset < audit->input.size; offset += size) {
        Node node = {.offset = (uint32_t)offset};
        size = isa_decode(decoder, audit->input.bytes + offset, audit->input.size - offset, node.inst);
        if (!size) {
            audit->finding = arena_printf(audit->arena, "the bytes at 0x%zx are no instruction", offset);
            return;
        }
        node.info = isa_info(node.inst->op);
        node.access = audit->input.accesses ? audit->input.accesses[offset / 4] : AUDIT_UNKNOWN;
        node.wait = counter_wait_of(node.inst);
        note_registers(&node, node.inst);
        if (node.inst->is_dual)
            note_registers(&node, node.inst + 1);
        VEC_PUSH(audit->arena, &audit->nodes, node);
    }
    for (uint32_t i = 0; i < audit->nodes.count; i++)
        link_node(audit, &audit->nodes.items[i]);
}

static void go_to(Audit *audit, Node *node, int state)
{
    if (!node)
        return;
    if (node->walk != audit->walk)
        node->seen_states = 0;
    node->walk = audit->walk;
    if (node->seen_states & (audit->lower_is_worse ? low_mask((unsigned)state + 1) : (uint64_t)1 << state))
        return;
    node->seen_states |= (uint64_t)1 << state;
    VEC_PUSH(audit->arena, &audit->pending, ((Visit){node, state}));
}

void audit_walk(Audit *audit, const Node *origin, WalkStep *step, const char *complaint)
{
    audit->walk++;
    audit->pending.count = 0;
    go_to(audit, origin->next, 0);
    while (audit->pending.count && !audit->finding) {
        Visit visit = VEC_POP(&audit->pending);
        int state = step(audit, origin, visit.node, visit.state);
        if (state == WALK_FAULT)
            audit_report(audit, visit.node, complaint, origin);
        if (state < 0)
            continue;
        go_to(audit, visit.node->next, state);
        go_to(audit, visit.node->target, state);
    }
}
