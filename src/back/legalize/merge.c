/* Neighbouring loads, and neighbouring stores, become wide accesses.
 *
 * A walk through each block gathers groups of accesses with one base that can all move together: loads up to the first
 * of them, stores down to the last. A group closes when something gets in the way, and is then cut into runs.
 * Loads and stores take separate walks, because each kind's moves are only safe while the other stands still.
 *
 *     a = p[0];  b = p[1];    =>    w = the 8 bytes at p;  a = low half of w;  b = high half of w;
 */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/alias.h"
#include "middle/ir/known.h"
#include "middle/ir/uniformity.h"

#include <stdlib.h>

/* Beyond these a group closes early, which keeps the walk linear. */
enum { MAX_GROUPS = 16, MAX_MEMBERS = 256, MAX_WRITES_CROSSED = 32 };
enum { MAX_VECTOR_BYTES = 16, MAX_SCALAR_BYTES = 64 };

typedef struct {
    IrInst *access;
    int64_t offset;
    uint32_t size, position;
} Member;

typedef struct {
    uint32_t flags;
    IrLocation span;
    uint32_t first_write; /* the first of the block's writes that a new load would cross */
    VEC(Member) members;
    uint32_t align; /* of the address at `aligned_offset` */
    int64_t aligned_offset;
    bool is_scalar, may_become_scalar;
} Group;

typedef struct {
    IrFunc *fn;
    const PassContext *context;
    IrOp op; /* load or store */
    IrAliases aliases;
    IrFacts facts;
    VEC(Group *) open;
    VEC(Group *) closed;
    IrInstVec writes;
} Merger;

/* Gathering groups. */

static void close_group(Merger *m, uint32_t index)
{
    Group *group = m->open.items[index];
    VEC_REMOVE(&m->open, index);
    if (group->members.count > 1)
        VEC_PUSH(m->context->scratch, &m->closed, group);
}

static bool is_in_the_way_of_stores(Merger *m, const Group *group, const IrLocation *location)
{
    if (location->base != group->span.base)
        return ir_may_alias(&m->aliases, location, &group->span);
    for (uint32_t i = 0; i < group->members.count; i++) {
        IrLocation stored = group->span;
        stored.offset = group->members.items[i].offset;
        stored.size = group->members.items[i].size;
        if (ir_may_alias(&m->aliases, location, &stored))
            return true;
    }
    return false;
}

static bool can_join(Merger *m, const Group *group, const IrInst *access, const IrLocation *location)
{
    if (group->members.count == MAX_MEMBERS)
        return false;
    if (access->op == IR_STORE || access->flags & IR_INVARIANT)
        return true;
    if (m->writes.count - group->first_write > MAX_WRITES_CROSSED)
        return false;
    for (uint32_t i = group->first_write; i < m->writes.count; i++)
        if (ir_may_write(&m->aliases, m->writes.items[i], location))
            return false;
    return true;
}

static Group *group_for(Merger *m, const IrInst *access, const IrLocation *location)
{
    uint32_t flags = access->flags & (IR_INVARIANT | IR_AHEAD);
    for (uint32_t i = m->open.count; i--;) {
        Group *group = m->open.items[i];
        if (group->flags != flags || group->span.base != location->base)
            continue;
        if (can_join(m, group, access, location))
            return group;
        close_group(m, i);
    }
    if (m->open.count == MAX_GROUPS)
        close_group(m, 0);
    Group *group = ARENA_NEW(m->context->scratch, Group);
    *group = (Group){flags, ir_anywhere_near(*location), .first_write = m->writes.count};
    VEC_PUSH(m->context->scratch, &m->open, group);
    return group;
}

static void visit_access(Merger *m, IrInst *access, uint32_t position)
{
    IrLocation location = ir_accessed_location(&m->aliases, access);
    for (uint32_t i = m->op == IR_STORE && !(access->flags & IR_INVARIANT) ? m->open.count : 0; i--;)
        if (is_in_the_way_of_stores(m, m->open.items[i], &location))
            close_group(m, i);
    if (access->op == m->op && location.size <= 8 && location.offset > INT32_MIN && location.offset < INT32_MAX) {
        Group *group = group_for(m, access, &location);
        Member member = {access, location.offset, (uint32_t)location.size, position};
        VEC_PUSH(m->context->scratch, &group->members, member);
    }
    if (access->op == IR_STORE)
        VEC_PUSH(m->context->scratch, &m->writes, access);
}

/* Nothing moves past a call, a barrier, an atomic or a volatile access. */
static void gather_groups(Merger *m, const IrBlock *block)
{
    uint32_t position = 0;
    IR_EACH_INST(inst, block) {
        if ((inst->op == IR_LOAD || inst->op == IR_STORE) && !(inst->flags & IR_VOLATILE)) {
            visit_access(m, inst, position++);
        } else if (ir_has_side_effect(inst)) {
            while (m->open.count)
                close_group(m, m->open.count - 1);
            m->writes.count = 0;
        }
    }
}

/* Cutting a group into runs. */

typedef struct {
    const Member *members;
    uint32_t count, bytes, align;
} Run;

static int compare_members(const void *a, const void *b)
{
    const Member *x = a, *y = b;
    if (x->offset != y->offset)
        return x->offset < y->offset ? -1 : 1;
    return (x->position > y->position) - (x->position < y->position);
}

static void find_alignment(Merger *m, Group *group)
{
    group->align = (uint32_t)1 << MIN(ir_low_zeros(&m->facts, group->span.base), 4);
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Member *member = &group->members.items[i];
        if (member->access->as.memory.align > group->align) {
            group->align = member->access->as.memory.align;
            group->aligned_offset = member->offset;
        }
    }
}

static bool run_fits(const Merger *m, const Group *group, Run run, uint32_t unused_bytes)
{
    IrType space = group->span.base->type;
    if (run.bytes == 12 && group->may_become_scalar && m->context->processor->generation == GFX11)
        return false;
    if (group->is_scalar && run.align >= 4)
        return expand_type_of_size(run.bytes) != IR_VOID && unused_bytes <= run.bytes / 2;
    if (ir_type_bits(space) == 32 && run.align < MIN(run.bytes, 4))
        return false;
    return !unused_bytes && expand_access_fits(space, run.bytes, run.align);
}

/* The longest run that starts with `members`. Only a scalar load may read the gaps between them. */
static Run longest_run(const Merger *m, const Group *group, const Member *members, uint32_t count)
{
    uint32_t align = expand_align_at(group->align, (uint64_t)(members->offset - group->aligned_offset)),
             unused_bytes = 0;
    Run best = {members, 1, members->size, align}, run = best;
    while (run.count < count) {
        const Member *next = &members[run.count];
        int64_t start = next->offset - members->offset, end = start + next->size;
        if (end > MAX_SCALAR_BYTES || start % MIN(next->size, 4))
            break;
        unused_bytes += (uint32_t)MAX(start - run.bytes, 0);
        run.bytes = MAX(run.bytes, (uint32_t)end);
        run.count++;
        if (run_fits(m, group, run, unused_bytes))
            best = run;
    }
    return best;
}

/* Rewriting a run. */

static IrInst *as_type(IrBuilder *b, IrType type, IrInst *value)
{
    return value->op == IR_CONST ? ir_const(b->fn, type, value->as.bits) : ir_convert(b, IR_BITCAST, type, value);
}

static IrInst *part_of(IrBuilder *b, IrInst *whole, IrType type, uint32_t offset)
{
    if (ir_type_bits(type) == ir_type_bits(whole->type))
        return as_type(b, type, whole);
    if (ir_type_bits(type) >= 32)
        return ir_extract(b, type, whole, offset / 4);
    IrInst *word = ir_type_bits(whole->type) > 32 ? ir_extract(b, IR_I32, whole, offset / 4)
                                                  : ir_convert(b, IR_ZEXT, IR_I32, whole);
    return ir_convert(b, IR_TRUNC, type,
                      offset % 4 ? ir_binary_const(b, IR_LSHR, word, (uint64_t)offset % 4 * 8) : word);
}

/* Where the first of a run's loads is, or the last of its stores. */
static IrBuilder builder_for(Run run, bool is_store)
{
    const Member *chosen = run.members;
    for (uint32_t i = 1; i < run.count; i++)
        if ((run.members[i].position > chosen->position) == is_store)
            chosen = &run.members[i];
    return ir_builder_before(chosen->access);
}

/* The base is read off a member now, since merging other loads may have replaced it. */
static IrInst *address_of(IrBuilder *b, const Member *member)
{
    int64_t offset = 0;
    IrInst *old = ir_arg(member->access, 0), *base = ir_strip_offsets(old, &offset),
           *address = expand_offset(b, base, offset);
    for (; old != base; old = ir_arg(old, 0))
        if (!(old->flags & IR_IN_BOUNDS) && address != base)
            address->flags = 0;
    return address;
}

static void record_parts(IrInst *whole, Run run)
{
    const IrFunc *fn = whole->block->func;
    if (!fn->module->has_line_info)
        return;
    IrDetail *detail = ARENA_NEW(fn->arena, IrDetail);
    for (const Member *member = run.members; member < run.members + run.count; member++) {
        const IrInst *access = member->access;
        IrPart part = {access->loc, (IrPurpose)access->purpose, (uint32_t)(member->offset - run.members->offset),
                       member->size, access->as.memory.align};
        VEC_PUSH(fn->arena, &detail->parts, part);
    }
    ir_set_detail(whole, detail);
}

static void raise_alignment(Run run)
{
    IrInst *access = run.members->access;
    record_parts(access, run);
    access->as.memory.align = MAX(access->as.memory.align, run.align);
}

static void merge_loads(const Group *group, Run run)
{
    IrBuilder b = builder_for(run, false);
    IrInst *whole = ir_load(&b, expand_type_of_size(run.bytes), address_of(&b, run.members), run.align);
    whole->flags = group->flags;
    record_parts(whole, run);
    for (uint32_t i = 0; i < run.count; i++) {
        IrInst *load = run.members[i].access;
        b = ir_builder_before(load);
        ir_replace(load, part_of(&b, whole, load->type, (uint32_t)(run.members[i].offset - run.members->offset)));
    }
}

/* Adds a narrow value to a word that may be NULL so far. */
static IrInst *insert_bytes(IrBuilder *b, IrInst *word, IrInst *value, uint32_t shift)
{
    if (value->op == IR_CONST) {
        value = ir_const(b->fn, IR_I32, value->as.bits << shift);
        if (word && word->op == IR_CONST)
            return ir_const(b->fn, IR_I32, word->as.bits | value->as.bits);
    } else {
        value = ir_convert(b, IR_ZEXT, IR_I32, value);
        value = shift ? ir_binary_const(b, IR_SHL, value, shift) : value;
    }
    return word ? ir_binary(b, IR_OR, word, value) : value;
}

/* The value whose consecutive parts these all are, or NULL. */
static IrInst *common_whole(IrInst *const *parts, uint32_t count, uint32_t bytes)
{
    for (uint32_t i = 0, word = 0; i < count; word += ir_type_bytes(parts[i++]->type) / 4)
        if (parts[i]->op != IR_EXTRACT || parts[i]->as.index != word || ir_arg(parts[i], 0) != ir_arg(parts[0], 0))
            return NULL;
    return ir_type_bytes(ir_arg(parts[0], 0)->type) == bytes ? ir_arg(parts[0], 0) : NULL;
}

static IrInst *join_values(IrBuilder *b, Run run)
{
    IrInst *parts[MAX_VECTOR_BYTES / 4] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < run.count; i++) {
        IrInst *value = ir_arg(run.members[i].access, 1);
        uint32_t byte = (uint32_t)(run.members[i].offset - run.members->offset) % 4;
        count += !byte;
        parts[count - 1] = run.members[i].size < 4 ? insert_bytes(b, parts[count - 1], value, byte * 8) : value;
    }
    IrType type = expand_type_of_size(run.bytes);
    if (count == 1)
        return ir_convert(b, IR_TRUNC, type, parts[0]);
    IrInst *whole = common_whole(parts, count, run.bytes);
    return whole ? whole : ir_build(b, IR_PACK, type, count, parts);
}

static void merge_stores(Run run)
{
    IrBuilder b = builder_for(run, true);
    IrInst *value = join_values(&b, run);
    record_parts(ir_store(&b, address_of(&b, run.members), value, run.align), run);
    for (uint32_t i = 0; i < run.count; i++)
        ir_remove(run.members[i].access);
}

static void merge_group(const Merger *m, Group *group)
{
    qsort(group->members.items, group->members.count, sizeof(Member), compare_members);
    for (uint32_t at = 0; at < group->members.count;) {
        Run run = longest_run(m, group, group->members.items + at, group->members.count - at);
        if (run.count == 1)
            raise_alignment(run);
        else if (m->op == IR_LOAD)
            merge_loads(group, run);
        else
            merge_stores(run);
        at += run.count;
    }
}

/* Nothing outside the compiler fixes where shared variables and locals lie, so they may be aligned for wide accesses.
 */
static void raise_alignments(const IrFunc *fn)
{
    for (uint32_t i = 0; i < fn->constants.count; i++) {
        const IrInst *address = fn->constants.items[i];
        if (address->op != IR_GLOBAL || address->type != IR_PTR_SHARED || !address->uses)
            continue;
        IrGlobal *variable = address->as.global;
        bool is_large = variable->is_declaration || variable->size >= 4 * (uint64_t)MAX_VECTOR_BYTES;
        variable->align = MAX(variable->align, expand_align_at(MAX_VECTOR_BYTES, is_large ? 0 : variable->size));
    }
    IR_EACH_INST(inst, fn->first)
        if (inst->op == IR_ALLOCA && inst->as.slot.size >= 4)
            inst->as.slot.align = MAX(inst->as.slot.align, 4);
}

/* Whether the scalar unit can load from the group's base depends on where the address is worked out, which may change.
 */
static void find_scalar_groups(const Merger *m)
{
    bool is_analysed = false;
    for (uint32_t i = 0; i < m->closed.count; i++) {
        Group *group = m->closed.items[i];
        const IrInst *load = group->members.items[0].access;
        if (!legal_is_unchanging(load))
            continue;
        if (!is_analysed)
            ir_find_divergence(m->fn, m->context->scratch);
        is_analysed = true;
        group->is_scalar = !(load->flags & IR_DIVERGENT);
        group->may_become_scalar = !(group->span.base->flags & IR_DIVERGENT);
    }
}

static bool merge_all(IrFunc *fn, const PassContext *context, IrOp op)
{
    Merger m = {
        fn, context, op, {.fn = fn, .scratch = context->scratch}, .facts = {.fn = fn, .scratch = context->scratch}};
    IR_EACH_BLOCK(block, fn)
        gather_groups(&m, block);
    if (!m.closed.count)
        return false;
    raise_alignments(fn);
    if (op == IR_LOAD)
        find_scalar_groups(&m);
    for (uint32_t i = 0; i < m.closed.count; i++)
        find_alignment(&m, m.closed.items[i]);
    for (uint32_t i = 0; i < m.closed.count; i++)
        merge_group(&m, m.closed.items[i]);
    expand_sweep(fn);
    return true;
}

bool legalize_merge_accesses(IrFunc *fn, const PassContext *context)
{
    if (!context->optimise)
        return false;
    bool changed = merge_all(fn, context, IR_LOAD);
    return merge_all(fn, context, IR_STORE) || changed;
}
