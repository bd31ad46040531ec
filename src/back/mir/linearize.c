/* Turns divergent branches into changes of EXEC, the mask of the lanes that are running.
 *
 *     if (c) A; else B;        waiting = EXEC & ~c;  EXEC &= c;  A
 *     C                  =>    done = EXEC;  EXEC = waiting;     B
 *                              EXEC |= done;                     C
 *
 * This is partial linearisation (Moll and Hack, 2018): the wave walks the blocks in order, and lanes that branch
 * ahead wait in a mask until it reaches their block. A block at which no lane can be waiting is entered by a plain
 * scalar branch, so uniform control flow stays as it is. A block whose mask is empty is skipped, unless it is short
 * and harmless. */
#include "back/mir/passes.h"
#include "base/index_set.h"

/* Skipping a block costs about as much as running this many instructions. */
enum { LONGEST_UNSKIPPED_BLOCK = 6 };

/* How a block learns which lanes have been waiting for it. */
typedef enum {
    RESUME_NEVER,      /* none ever wait */
    RESUME_ANY,        /* it only ends the kernel */
    RESUME_ALL,        /* every lane of its anchor comes here */
    RESUME_OTHER_SIDE, /* the lanes of its anchor that did not take the anchor's earlier branch */
    RESUME_COLLECTED   /* lanes add themselves to a mask as they start to wait */
} Resume;

typedef struct Node Node;
struct Node {
    MirBlock *body, *entry; /* the second sets EXEC for the first */
    MirBlock *targets[2];   /* where lanes go; of two, the first is for a true condition */
    MirInst *exit;
    IndexVec ahead; /* the later blocks at which lanes may wait while this one runs, in order */
    Resume resume;
    Operand collected, saved_exec;
    bool must_save;         /* it writes `saved_exec`; otherwise an earlier block has, or none needs to */
    bool must_keep_mask;    /* the other side of its branch reads that too */
    MirBlockVec collectors; /* the blocks anchored here that collect lanes */
    Node *twin;             /* a dominator that runs with just the same lanes, or NULL */
    Node *outer_twin;       /* the same, but outside its loop */
};

typedef struct {
    MirFunc *fn;
    Arena *scratch;
    Node *nodes;
    uint32_t count;
    const uint32_t *reads; /* by mir_slot */
    bool has_changed;
    MirBlock *current;
    MirBuilder out;
} Linearizer;

static Node *node_of(const Linearizer *l, const MirBlock *body)
{
    return &l->nodes[body->index];
}

static bool is_divergent(const Node *node)
{
    return node->exit->kind == MIR_BRANCH && node->exit->isa.src[0].kind;
}

/* Which of a branch's two targets the wave reaches first. */
static unsigned earlier_side(const Node *node)
{
    return node->targets[1]->index < node->targets[0]->index;
}

/* Whether lanes bound for `target` can go there at once, when others wait at `ahead`. */
static bool is_next(const IndexVec *ahead, const MirBlock *target)
{
    return !ahead->count || target->index < ahead->items[0];
}

static void note_ahead(Linearizer *l, uint32_t block, uint32_t waiting_at)
{
    l->has_changed |= index_set_add_above(l->scratch, &l->nodes[block].ahead, &waiting_at, 1, block);
}

static void flow(Linearizer *l, const IndexVec *ahead, uint32_t to)
{
    l->has_changed |= index_set_add_above(l->scratch, &l->nodes[to].ahead, ahead->items, ahead->count, to);
}

/* The block that the wave resumes when lanes wait at `ahead` and at `target`. */
static uint32_t first_waiting(const IndexVec *ahead, const MirBlock *target)
{
    return is_next(ahead, target) ? target->index : ahead->items[0];
}

static void flow_waiting(Linearizer *l, const IndexVec *ahead, const MirBlock *target)
{
    flow(l, ahead, first_waiting(ahead, target));
    note_ahead(l, first_waiting(ahead, target), target->index);
}

static void note_waiting(const Linearizer *l, const MirBlock *target)
{
    node_of(l, target)->resume = RESUME_COLLECTED;
}

static void flow_from(Linearizer *l, const Node *node)
{
    const IndexVec *ahead = &node->ahead;
    if (node->resume != RESUME_NEVER && ahead->count)
        flow(l, ahead, ahead->items[0]);
    for (unsigned side = 0; side < 2 && node->targets[side]; side++) {
        flow_waiting(l, ahead, node->targets[side]);
        if (!is_next(ahead, node->targets[side]))
            note_waiting(l, node->targets[side]);
    }
    if (is_divergent(node)) {
        const MirBlock *earlier = node->targets[earlier_side(node)], *later = node->targets[!earlier_side(node)];
        note_ahead(l, first_waiting(ahead, earlier), later->index);
        note_waiting(l, later);
    }
}

static void find_waiting(Linearizer *l)
{
    do {
        l->has_changed = false;
        for (uint32_t i = 0; i < l->count; i++)
            flow_from(l, &l->nodes[i]);
    } while (l->has_changed);
}

static uint32_t farthest_target(const Node *node)
{
    uint32_t farthest = 0;
    for (unsigned side = 0; side < 2 && node->targets[side]; side++)
        farthest = MAX(farthest, node->targets[side]->index);
    return farthest;
}

static bool has_one_entry(const MirBlock *block)
{
    return block->preds.count - (block->latch != NULL) == 1;
}

static Resume cheapest_resume(const Linearizer *l, const Node *node, bool gets_all_lanes)
{
    const MirBlock *body = node->body;
    if (l->fn->source->is_kernel && node->exit->kind == MIR_RETURN && body->insts.count == 1)
        return RESUME_ANY;
    if (gets_all_lanes)
        return RESUME_ALL;
    const Node *source = node_of(l, body->anchor);
    if (has_one_entry(body) && is_divergent(source) && source->targets[!earlier_side(source)] == body)
        return RESUME_OTHER_SIDE;
    return RESUME_COLLECTED;
}

static void choose_resume(Linearizer *l, Node *node, bool gets_all_lanes)
{
    Node *anchor = node_of(l, node->body->anchor);
    node->resume = cheapest_resume(l, node, gets_all_lanes);
    node->entry = ARENA_NEW(l->fn->arena, MirBlock);
    anchor->must_save |= node->resume == RESUME_ALL || node->resume == RESUME_OTHER_SIDE;
    anchor->must_keep_mask |= node->resume == RESUME_OTHER_SIDE;
    if (node->resume == RESUME_COLLECTED) {
        node->collected = mir_new_register(l->fn, OPERAND_SGPR, 1);
        VEC_PUSH(l->scratch, &anchor->collectors, node->body);
    }
}

static void choose_resumes(Linearizer *l)
{
    IndexVec bypassing = {0}; /* its last is the latest block with an edge past the current one */
    VEC_PUSH(l->scratch, &bypassing, 0);
    for (uint32_t i = 1; i < l->count; i++) {
        Node *node = &l->nodes[i], *anchor = node_of(l, node->body->anchor);
        while (bypassing.count && farthest_target(&l->nodes[VEC_LAST(&bypassing)]) <= i)
            bypassing.count--;
        bool gets_all_lanes = !bypassing.count || VEC_LAST(&bypassing) < anchor->body->index;
        bool follows_anchor = has_one_entry(node->body) && node->body->preds.items[0] == anchor->body;
        if (gets_all_lanes || (follows_anchor && !is_divergent(anchor)))
            node->twin = anchor;
        if (node->resume != RESUME_NEVER)
            choose_resume(l, node, gets_all_lanes);
        VEC_PUSH(l->scratch, &bypassing, i);
    }
}

/* A header has a twin only if every iteration has the same lanes. */
static void find_loops_that_lose_lanes(const Linearizer *l)
{
    const MirBlock **first_twins = ARENA_ARRAY(l->scratch, const MirBlock *, l->count); /* within the loop */
    for (uint32_t i = 0; i < l->count; i++) {
        const Node *node = &l->nodes[i];
        first_twins[i] = node->twin && !node->body->latch ? first_twins[node->twin->body->index] : node->body;
        for (unsigned side = 0; side < 2 && node->targets[side]; side++)
            for (const MirBlock *loop = node->body->loop; !mir_loop_contains(loop, node->targets[side]);
                 loop = loop->anchor->loop)
                if (is_divergent(node) || first_twins[i] != loop)
                    node_of(l, loop)->twin = NULL;
    }
}

/* Twins save EXEC only once, and outside a loop if they can. */
static void share_saved_masks(const Linearizer *l)
{
    for (Node *node = l->nodes; node < l->nodes + l->count; node++) {
        if (node->twin) {
            node->outer_twin = node->body->latch && !node->twin->outer_twin ? node->twin : node->twin->outer_twin;
            node->saved_exec = node->twin->saved_exec;
        }
        if (!node->must_save)
            continue;
        node->must_save = false;
        if (node->saved_exec.kind)
            continue;
        Node *saver = node->outer_twin ? node->outer_twin : node;
        if (!saver->saved_exec.kind) {
            saver->saved_exec = mir_new_register(l->fn, OPERAND_SGPR, 1);
            saver->must_save = true;
        }
        node->saved_exec = saver->saved_exec;
    }
}

static void start_block(Linearizer *l, MirBlock *block, uint32_t loop_depth)
{
    block->loop_depth = loop_depth;
    VEC_PUSH(l->fn->arena, &l->fn->blocks, block);
    l->current = block;
    l->out.insts = &block->insts;
}

static void branch(Linearizer *l, IsaOp op, MirBlock *target)
{
    mir_emit(&l->out, op, NO_OPERAND, NO_OPERAND, NO_OPERAND)->target = target;
    mir_add_edge(l->fn, l->current, target);
}

/* The lanes of `lanes` that take one side of a divergent branch. */
static void select_side(Linearizer *l, Operand dst, Operand lanes, const Node *node, unsigned side)
{
    mir_emit(&l->out, side ? ISA_s_and_not1_b32 : ISA_s_and_b32, dst, lanes, node->exit->isa.src[0]);
}

static void collect(Linearizer *l, const Node *target, Operand lanes)
{
    mir_emit(&l->out, ISA_s_or_b32, target->collected, target->collected, lanes);
}

static bool starts_collection(const Node *node, const MirBlock *target)
{
    return is_divergent(node) && target->anchor == node->body &&
           (target == node->targets[0] || target == node->targets[1]) &&
           (target == node->targets[!earlier_side(node)] || !is_next(&node->ahead, target));
}

static void make_side_wait(Linearizer *l, const Node *node, unsigned side)
{
    const Node *target = node_of(l, node->targets[side]);
    if (target->resume != RESUME_COLLECTED)
        return;
    bool is_first = starts_collection(node, target->body);
    Operand lanes = is_first ? target->collected : mir_new_register(l->fn, OPERAND_SGPR, 1);
    select_side(l, lanes, operand_exec(), node, side);
    if (!is_first)
        collect(l, target, lanes);
}

/* Where the wave goes when all its running lanes are bound for `target`. */
static MirBlock *destination(const Linearizer *l, const Node *node, MirBlock *target)
{
    return is_next(&node->ahead, target) ? target : l->nodes[node->ahead.items[0]].entry;
}

static bool must_collect(const Linearizer *l, const Node *node, const MirBlock *target)
{
    return !is_next(&node->ahead, target) && node_of(l, target)->resume == RESUME_COLLECTED;
}

static void emit_jump(Linearizer *l, const Node *node, MirBlock *target)
{
    if (must_collect(l, node, target))
        collect(l, node_of(l, target), operand_exec());
    branch(l, ISA_s_branch, destination(l, node, target));
}

static void emit_uniform_branch(Linearizer *l, const Node *node)
{
    unsigned taken = node->targets[0]->index == node->body->index + 1 || must_collect(l, node, node->targets[0]);
    MirBlock *target = node->targets[taken];
    MirBlock *detour = must_collect(l, node, target) ? ARENA_NEW(l->fn->arena, MirBlock) : NULL;
    branch(l, taken ? ISA_s_cbranch_scc0 : ISA_s_cbranch_scc1, detour ? detour : destination(l, node, target));
    if (must_collect(l, node, node->targets[!taken])) {
        MirBlock *rest = ARENA_NEW(l->fn->arena, MirBlock);
        branch(l, ISA_s_branch, rest);
        start_block(l, rest, node->body->loop_depth);
    }
    emit_jump(l, node, node->targets[!taken]);
    if (detour) {
        start_block(l, detour, node->body->loop_depth);
        emit_jump(l, node, target);
    }
}

/* Whether a block that runs with no lanes has no effect, and then leads to `next` anyway. */
static bool is_cheaper_than_skipping(const Linearizer *l, const Node *node, const MirBlock *next)
{
    const MirInstVec *insts = &node->body->insts;
    if (node->exit->kind != MIR_JUMP || node->body->latch || destination(l, node, node->targets[0]) != next ||
        insts->count > LONGEST_UNSKIPPED_BLOCK + 1)
        return false;
    for (uint32_t i = 0; i + 1 < insts->count; i++) {
        const MirInst *inst = insts->items[i];
        if (mir_is_boundary(inst) || inst->kind == MIR_ADDRESS || mir_uses_memory_unit(inst))
            return false;
        if (isa_issue_cycles(inst->isa.op) > 1 || (inst->kind == MIR_COPY && inst->isa.dst[0].kind == OPERAND_SGPR))
            return false;
    }
    return true;
}

static void emit_entry(Linearizer *l, const Node *node)
{
    const Node *anchor = node_of(l, node->body->anchor);
    start_block(l, node->entry, node->body->loop_depth);
    if (node->resume == RESUME_ALL)
        mir_copy(&l->out, operand_exec(), anchor->saved_exec);
    else if (node->resume == RESUME_OTHER_SIDE)
        select_side(l, operand_exec(), anchor->saved_exec, anchor, !earlier_side(anchor));
    else if (node->resume == RESUME_COLLECTED)
        mir_copy(&l->out, operand_exec(), node->collected);
    MirBlock *next = node->ahead.count ? l->nodes[node->ahead.items[0]].entry : NULL;
    if (node->resume >= RESUME_OTHER_SIDE && next && !is_cheaper_than_skipping(l, node, next))
        branch(l, ISA_s_cbranch_execz, next);
    branch(l, ISA_s_branch, node->body);
}

static bool only_sets_sgpr(const MirInst *inst)
{
    return (inst->kind == MIR_COPY || inst->kind == MIR_UNDEF) && inst->isa.dst[0].kind == OPERAND_SGPR;
}

/* If the branch alone reads its mask, and the comparison came last, the comparison can write EXEC itself. */
static bool compare_into_exec(const Linearizer *l, const Node *node)
{
    Operand mask = node->exit->isa.src[0];
    const MirInstVec *insts = &node->body->insts;
    uint32_t at = insts->count;
    while (at && only_sets_sgpr(insts->items[at - 1]))
        at--;
    IsaInst *compare = at ? &insts->items[at - 1]->isa : NULL;
    if (!compare || !operands_equal(compare->dst[0], mask) || l->reads[mir_slot(mask, 0)] != 1 ||
        !isa_writing_exec(compare->op))
        return false;
    compare->op = (uint16_t)isa_writing_exec(compare->op);
    compare->dst[0] = NO_OPERAND;
    return true;
}

static void emit_divergent_branch(Linearizer *l, const Node *node)
{
    unsigned side = earlier_side(node);
    MirBlock *earlier = node->targets[side];
    MirBlock *waiting = l->nodes[first_waiting(&node->ahead, node->targets[!side])].entry;
    make_side_wait(l, node, !side);
    if (!is_next(&node->ahead, earlier)) {
        if (node->must_save)
            mir_copy(&l->out, node->saved_exec, operand_exec());
        make_side_wait(l, node, side);
        branch(l, ISA_s_branch, waiting);
        return;
    }
    if (node->must_save)
        mir_emit(&l->out, side ? ISA_s_and_not0_saveexec_b32 : ISA_s_and_saveexec_b32, node->saved_exec,
                 node->exit->isa.src[0], NO_OPERAND);
    else if (side || node->must_keep_mask || !compare_into_exec(l, node))
        select_side(l, operand_exec(), operand_exec(), node, side);
    if (earlier->index <= node->body->index) {
        branch(l, ISA_s_cbranch_execnz, earlier);
        branch(l, ISA_s_branch, waiting);
        return;
    }
    if (!is_cheaper_than_skipping(l, node_of(l, earlier), waiting))
        branch(l, ISA_s_cbranch_execz, waiting);
    branch(l, ISA_s_branch, earlier);
}

static void emit_body(Linearizer *l, const Node *node)
{
    start_block(l, node->body, node->body->loop_depth);
    if (!node->targets[0])
        return;
    node->body->insts.count--;
    for (uint32_t i = 0; i < node->collectors.count; i++)
        if (!starts_collection(node, node->collectors.items[i]))
            mir_copy(&l->out, node_of(l, node->collectors.items[i])->collected, operand_word(0));
    if (is_divergent(node)) {
        emit_divergent_branch(l, node);
        return;
    }
    if (node->must_save)
        mir_copy(&l->out, node->saved_exec, operand_exec());
    if (node->exit->kind == MIR_BRANCH)
        emit_uniform_branch(l, node);
    else
        emit_jump(l, node, node->targets[0]);
}

/* Gives the registers that the return reads a definition on every path, for the sake of liveness. The return is the
 * last block, so dead ends such as traps may lie between it and its dominators. The linear graph then has a path
 * that skips those dominators, though the wave never takes it. */
static void start_what_the_return_reads(const Linearizer *l)
{
    const Node *last = &l->nodes[l->count - 1];
    if (!last->entry || farthest_target(last - 1) == l->count - 1)
        return;
    MirInstVec starts = {0}, *entry = &l->nodes[0].body->insts;
    MirBuilder out = {l->fn, &starts, 0};
    const MirBlock *readers[] = {last->entry, last->body};
    for (size_t b = 0; b < COUNT_OF(readers); b++)
        for (uint32_t i = 0; i < readers[b]->insts.count; i++)
            MIR_EACH_SRC(src, readers[b]->insts.items[i])
                for (unsigned word = 0; src->kind == OPERAND_SGPR && mir_is_virtual(*src) && word < src->width; word++)
                    mir_pseudo(&out, MIR_UNDEF)->isa.dst[0] = operand_part(*src, word, 1);
    for (uint32_t i = 0; i < entry->count; i++)
        VEC_PUSH(l->fn->arena, &starts, entry->items[i]);
    *entry = starts;
}

void mir_linearize(MirFunc *fn, Arena *scratch)
{
    Linearizer l = {fn,
                    scratch,
                    ARENA_ARRAY(scratch, Node, fn->blocks.count),
                    fn->blocks.count,
                    mir_count_reads(fn, scratch),
                    .out.fn = fn};
    for (uint32_t i = 0; i < l.count; i++) {
        MirBlock *body = fn->blocks.items[i];
        l.nodes[i] = (Node){.body = body, .exit = VEC_LAST(&body->insts)};
        for (uint32_t side = 0; side < body->succs.count; side++)
            l.nodes[i].targets[side] = body->succs.items[side];
    }
    find_waiting(&l);
    choose_resumes(&l);
    find_loops_that_lose_lanes(&l);
    share_saved_masks(&l);

    fn->blocks.count = 0;
    for (uint32_t i = 0; i < l.count; i++)
        l.nodes[i].body->preds.count = l.nodes[i].body->succs.count = 0;
    for (uint32_t i = 0; i < l.count; i++) {
        l.out.loc = l.nodes[i].body->insts.items[0]->loc;
        if (l.nodes[i].entry)
            emit_entry(&l, &l.nodes[i]);
        l.out.loc = l.nodes[i].exit->loc;
        emit_body(&l, &l.nodes[i]);
    }
    start_what_the_return_reads(&l);
    for (uint32_t i = 0; i < fn->blocks.count; i++)
        fn->blocks.items[i]->index = i;
}
