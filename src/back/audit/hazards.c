/* hazards.c - the hazards and errata of docs/isa.md that show in the code alone. */
#include "back/audit/paths.h"
#include "target/isa/counters.h"

enum { MAX_CLAUSE = 32, MESSAGE_DEALLOCATE_VGPRS = 3, TRAP_ABORT = 2, LAST_UNSAFE_VALU = 5 };

static bool is_valu(const Node *node)
{
    return node->info->unit == UNIT_VALU;
}

static bool waits_for(const Node *node, int32_t field)
{
    return node_is(node, ISA_s_waitcnt_depctr) && !(node->inst->imm & field);
}

/* Follows a transcendental's result. The state counts the VALUs since in its upper bits, and its lowest bit says
 * whether one of them was a transcendental too. */
static int step_transcendental(const Audit *audit, const Node *origin, const Node *node, int state)
{
    (void)audit;
    bool is_vector_memory =
        (node->info->unit == UNIT_VMEM && node_has(node, ISA_ACCESSES_MEMORY)) || node->info->unit == UNIT_LDS;
    if (is_vector_memory || waits_for(node, DEPCTR_VA_VDST))
        return WALK_SAFE;
    if (!is_valu(node))
        return node->leaves ? WALK_FAULT : state;
    if (register_set_meets(&node->reads, registers_of(origin->inst->dst[0])))
        return WALK_FAULT;
    bool is_slow = node_has(node, ISA_TRANSCENDENTAL);
    return state / 2 == LAST_UNSAFE_VALU || (is_slow && state % 2) ? WALK_SAFE : state + 2 + is_slow;
}

static int step_cmpx(const Audit *audit, const Node *origin, const Node *node, int state)
{
    (void)audit, (void)origin;
    if (node_is(node, ISA_v_permlane16_b32) || node_is(node, ISA_v_permlanex16_b32))
        return WALK_FAULT;
    return is_valu(node) && !node_is(node, ISA_v_nop) ? WALK_SAFE : state;
}

static int step_matrix(const Audit *audit, const Node *origin, const Node *node, int state)
{
    Operand result = origin->inst->dst[0];
    (void)audit;
    if (node->info->cost == COST_MATRIX &&
        (operands_overlap(result, node->inst->src[0]) || operands_overlap(result, node->inst->src[1])))
        return WALK_FAULT;
    return is_valu(node) ? WALK_SAFE : state;
}

static uint64_t pairs_in(const RegisterSet *set)
{
    uint64_t pairs = 0;
    for (unsigned pair = 0; pair < SGPR_NULL / 2; pair++)
        pairs |= (uint64_t)((set->words[pair / 32] >> pair % 32 * 2 & 3) != 0) << pair;
    return pairs;
}

void audit_mark_pairs(Audit *audit)
{
    for (uint32_t i = audit->nodes.count; i--;) {
        Node *node = &audit->nodes.items[i];
        bool is_unknown = node->leaves || (i == 0 && !audit->input.is_kernel);
        uint64_t read_by_valu = is_valu(node) ? pairs_in(&node->reads) : 0;
        node->marked_pairs = is_unknown ? low_mask(SGPR_NULL / 2) : read_by_valu;
        VEC_PUSH(audit->arena, &audit->pending, ((Visit){node, 0}));
    }
    while (audit->pending.count) {
        const Node *node = VEC_POP(&audit->pending).node;
        Node *successors[] = {node->target, node->next};
        for (size_t i = 0; i < COUNT_OF(successors); i++) {
            if (!successors[i] || !(node->marked_pairs & ~successors[i]->marked_pairs))
                continue;
            successors[i]->marked_pairs |= node->marked_pairs;
            VEC_PUSH(audit->arena, &audit->pending, ((Visit){successors[i], 0}));
        }
    }
}

/* Whether `set` holds a marked SGPR that `origin` writes. */
static bool meets_marked_write(const Node *origin, const RegisterSet *set)
{
    RegisterSet common = {{origin->writes.words[0] & set->words[0], origin->writes.words[1] & set->words[1]}};
    return (common.words[0] || common.words[1]) && pairs_in(&common) & origin->marked_pairs;
}

/* Whether `node` overwrites all the SGPRs that `origin` wrote. The walk can then stop, since `node` has a walk of
 * its own. */
static bool writes_the_same(const Node *origin, const Node *node)
{
    return node->info->unit == origin->info->unit && !(origin->writes.words[0] & ~node->writes.words[0]) &&
           !(origin->writes.words[1] & ~node->writes.words[1]);
}

static int step_salu_write(const Audit *audit, const Node *origin, const Node *node, int state)
{
    (void)audit;
    if (waits_for(node, DEPCTR_SA_SDST) || node->info->unit == UNIT_SMEM)
        return WALK_SAFE;
    if (node->leaves)
        return WALK_FAULT;
    if ((is_valu(node) || node->info->unit == UNIT_SALU) && meets_marked_write(origin, &node->reads))
        return WALK_FAULT;
    return writes_the_same(origin, node) ? WALK_SAFE : state;
}

static int step_valu_write(const Audit *audit, const Node *origin, const Node *node, int state)
{
    (void)audit;
    const uint64_t vcc_pair = (uint64_t)1 << SGPR_VCC / 2;
    bool is_vcc = register_set_meets(&origin->writes, (RegisterRange){SGPR_VCC, 2});
    if (waits_for(node, is_vcc ? DEPCTR_VA_VCC : DEPCTR_VA_SDST) || node->info->unit == UNIT_SMEM)
        return WALK_SAFE;
    if (node->leaves)
        return WALK_FAULT;
    /* A SALU that reads a marked register waits for all such writes of its kind. */
    if (node->info->unit == UNIT_SALU && pairs_in(&node->reads) & node->marked_pairs & (is_vcc ? vcc_pair : ~vcc_pair))
        return WALK_SAFE;
    if (is_valu(node) && meets_marked_write(origin, &node->reads))
        return WALK_FAULT;
    return writes_the_same(origin, node) ? WALK_SAFE : state;
}

static void check_multiply_add(Audit *audit, const Node *node)
{
    const IsaInst *inst = node->inst;
    if (operands_overlap(inst->dst[0], inst->src[0]) || operands_overlap(inst->dst[0], inst->src[1]) ||
        operands_overlap(inst->dst[0], inst->src[2]))
        audit_report(audit, node, "overwrites one of its sources", NULL);
}

static unsigned clause_class(const Node *node)
{
    IsaFormat format = node->info->format == FORMAT_SCRATCH ? FORMAT_GLOBAL : node->info->format;
    return format == FORMAT_DS || !node_has(node, ISA_ACCESSES_MEMORY)
               ? 0
               : (node->info->properties & ISA_ACCESSES_MEMORY) | format;
}

static void check_clause(Audit *audit, const Node *clause)
{
    int32_t length = (clause->inst->imm & 63) + 1;
    if (length > MAX_CLAUSE)
        audit_report(audit, clause, "is too long", NULL);
    const Node *member = clause->next;
    for (; length && member && clause_class(member) && clause_class(member) == clause_class(clause->next); length--)
        member = member->next;
    if (length)
        audit_report(audit, clause, "covers instructions that are not of one kind", NULL);
}

/* GFX12's s_getpc_b64 needs its sign extended, unless the result only serves a far branch. */
static int step_program_counter(const Audit *audit, const Node *origin, const Node *node, int state)
{
    RegisterRange high = {(uint16_t)(origin->inst->dst[0].reg + 1), 1};
    (void)audit;
    if (!register_set_meets(&node->reads, high))
        return register_set_meets(&node->writes, high) ? WALK_SAFE : state;
    if (node_is(node, ISA_s_sext_i32_i16) || node_is(node, ISA_s_setpc_b64))
        return WALK_SAFE;
    return node_is(node, ISA_s_addc_u32) ? state : WALK_FAULT;
}

static void check_gfx12(Audit *audit, const Node *node)
{
    bool is_alu = is_valu(node) || node->info->unit == UNIT_SALU;
    if (is_alu && meets_marked_write(node, &node->writes))
        audit_walk(audit, node, is_valu(node) ? step_valu_write : step_salu_write, "needs an s_wait_alu after");
    if (node_is(node, ISA_s_getpc_b64))
        audit_walk(audit, node, step_program_counter, "needs the sign extended after");
    if (node->info->cost == COST_SCALAR_TRANS && register_set_meets(&node->writes, (RegisterRange){SGPR_VCC, 2}))
        audit_report(audit, node, "must not write VCC", NULL);
}

void audit_hazards(Audit *audit, const Node *node)
{
    uint32_t traits = audit->input.processor->traits;
    if (traits & ERRATUM_TRANS_USE && node_has(node, ISA_TRANSCENDENTAL))
        audit_walk(audit, node, step_transcendental, "comes too soon after");
    if (traits & ERRATUM_MAD_FORWARD && (node_is(node, ISA_v_mad_u64_u32) || node_is(node, ISA_v_mad_i64_i32)))
        check_multiply_add(audit, node);
    if (traits & ERRATUM_TRAP2 && node_is(node, ISA_s_trap) && node->inst->imm == TRAP_ABORT &&
        !node_is(node->next, ISA_s_sendmsg_rtn_b32))
        audit_report(audit, node, "may fall through", NULL);
    if (node->info->format == FORMAT_VOPC && register_set_meets(&node->writes, (RegisterRange){SGPR_EXEC, 1}))
        audit_walk(audit, node, step_cmpx, "needs a VALU between it and");
    if (node->info->cost == COST_MATRIX)
        audit_walk(audit, node, step_matrix, "needs a VALU between it and");
    if (node_is(node, ISA_s_clause))
        check_clause(audit, node);
    if (node_is(node, ISA_s_sendmsg) && node->inst->imm == MESSAGE_DEALLOCATE_VGPRS &&
        !(node->offset && node_is(node - 1, ISA_s_nop)))
        audit_report(audit, node, "needs an s_nop before it", NULL);
    /* The code does not show whether the sum carries out of bit 1, so we never use this form. */
    if (audit->input.processor->generation == GFX11 && node->info->format == FORMAT_SCRATCH &&
        node->inst->src[0].kind == OPERAND_VGPR && node->inst->src[2].kind == OPERAND_SGPR)
        audit_report(audit, node, "adds two address registers", NULL);
    if (audit->input.processor->generation == GFX12)
        check_gfx12(audit, node);
}
