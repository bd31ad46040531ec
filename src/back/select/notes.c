/* What debug information says beside the lines: see hsaco/debug.h.
 *
 * Notes ride on instructions and blocks that exist anyway, so that the later passes see the same code as without them.
 * The exception is a mask that is no constant, for which a pseudo-instruction keeps a register alive. */
#include "back/select/selector.h"
#include "middle/ir/dominators.h"

/* Variables. */

static void describe(Selector *s, const void *object, HsacoVariable variable)
{
    Arena *arena = s->fn->debug->arena;
    HsacoVariable *kept = arena_copy(arena, &variable, sizeof variable);
    VEC_PUSH(arena, &s->fn->variables, kept);
    *map_slot(s->scratch, &s->described, POINTER_KEY(object)) = kept;
}

void sel_describe_shared(Selector *s)
{
    for (uint32_t i = 0; s->fn->debug && i < s->layout->shared.count; i++) {
        const IrGlobal *global = s->layout->shared.items[i];
        HsacoVariable variable = {global->source_name, DEBUG_SHARED, s->layout->shared_offsets[global->index],
                                  global->size, global->loc};
        if (global->is_declaration)
            variable = (HsacoVariable){global->source_name, DEBUG_DYNAMIC_SHARED, .loc = global->loc};
        describe(s, global, variable);
    }
}

void sel_describe_slot(Selector *s, const IrInst *slot)
{
    const IrDetail *detail = ir_detail(slot);
    if (s->fn->debug)
        describe(s, slot,
                 (HsacoVariable){arena_printf(s->fn->debug->arena, "%s", detail ? detail->name : ""), DEBUG_LOCAL,
                                 s->frame_offsets[slot->id], slot->as.slot.size, slot->loc});
}

static const HsacoVariable *variable_of(Selector *s, const IrInst *access)
{
    const IrInst *object = ir_accessed_location(&s->aliases, access).object;
    if (!object || object->op != IR_GLOBAL)
        return map_get(&s->described, POINTER_KEY(object));
    if (object->type == IR_PTR_SHARED)
        return map_get(&s->described, POINTER_KEY(object->as.global));
    return s->fn->debug->data[s->layout->data_symbols[object->as.global->index]];
}

/* Accesses. */

static DebugScope scope_of(const IrInst *inst)
{
    static const DebugScope scopes[] = {[IR_SCOPE_BLOCK] = DEBUG_SCOPE_BLOCK,
                                        [IR_SCOPE_DEVICE] = DEBUG_SCOPE_DEVICE,
                                        [IR_SCOPE_SYSTEM] = DEBUG_SCOPE_SYSTEM};
    return inst->op == IR_ATOMIC || inst->op == IR_FENCE ? scopes[inst->as.memory.scope] : DEBUG_SCOPE_SYSTEM;
}

/* The device library spells its atomic loads and stores as volatile ones. */
static DebugKind kind_of(const Selector *s, const IrInst *access, const IrPart *part)
{
    if (access->op == IR_ATOMIC || part->purpose == IR_FOR_ATOMIC)
        return DEBUG_ATOMIC;
    if (access->flags & IR_VOLATILE)
        return sources_in_library(s->fn->debug->sources, part->loc) ? DEBUG_ATOMIC : DEBUG_VOLATILE;
    switch (part->purpose) {
    case IR_FOR_COPY: return DEBUG_COPY;
    case IR_FOR_GUESS: return DEBUG_SPECULATIVE;
    default: return DEBUG_PLAIN;
    }
}

static uint32_t alignment_at(uint32_t alignment, uint32_t distance)
{
    return (uint32_t)1 << trailing_zeros(MAX(alignment, 1) | distance);
}

/* As the fields of a float4 do: the pieces of one access in the source become one note again. */
static bool continues(const HsacoNote *note, const HsacoNote *next)
{
    return note->loc == next->loc && note->kind == next->kind && note->offset + note->size == next->offset &&
           alignment_at(note->alignment, note->size) >= next->alignment;
}

void sel_note_access(Selector *s, MirInst *inst, const IrInst *origin, uint32_t start, uint32_t bytes)
{
    if (!s->fn->debug)
        return;
    const IrDetail *detail = ir_detail(origin);
    IrPart whole = {origin->loc, (IrPurpose)origin->purpose, 0,
                    ir_type_bytes((origin->op == IR_STORE ? ir_arg(origin, 1) : origin)->type),
                    origin->as.memory.align};
    HsacoNote *last = NULL;
    for (uint32_t i = 0; i < (detail ? detail->parts.count : 1); i++) {
        const IrPart *part = detail ? &detail->parts.items[i] : &whole;
        uint32_t first = MAX(part->offset, start), end = MIN(part->offset + part->size, start + bytes);
        if (first >= end)
            continue;
        HsacoNote note = {.kind = kind_of(s, origin, part),
                          .scope = scope_of(origin),
                          .loc = part->loc,
                          .offset = first - start,
                          .size = end - first,
                          .alignment = alignment_at(part->align, first - part->offset),
                          .variable = variable_of(s, origin)};
        if (last && continues(last, &note))
            last->size += note.size;
        else
            last = mir_add_note(s->fn, &inst->notes, note);
    }
}

/* Where threads that went round a block are sure to show themselves. */

/* A branch that has no place in the source only sorts lanes that have taken turns. */
static bool does_something(const IrBlock *block)
{
    IR_EACH_INST(inst, block)
        if ((inst->op == IR_BRANCH && inst->loc) || (inst != block->last && ir_has_side_effect(inst)))
            return true;
    return false;
}

/* For each block, the last one that follows it on every path and does something. That must lie outside its loops,
 * or a thread that has done its last trip would count as having gone round. */
static MirBlock **find_rejoin_points(const Selector *s)
{
    const MirBlockVec *blocks = &s->fn->blocks;
    IrDominators tree = ir_post_dominators(s->ir, s->scratch);
    MirBlock **points = ARENA_ARRAY(s->scratch, MirBlock *, blocks->count);
    bool *is_busy = ARENA_ARRAY(s->scratch, bool, blocks->count);
    IR_EACH_BLOCK(block, s->ir)
        is_busy[block->id] = does_something(block);
    for (uint32_t i = 0; i < tree.preorder.count; i++) {
        const IrBlock *block = tree.preorder.items[i], *after = ir_immediate_dominator(&tree, block);
        if (after)
            points[block->id] = points[after->id] || !is_busy[after->id] ? points[after->id] : blocks->items[after->id];
    }
    const MirBlock *outermost = NULL;
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (!outermost || !mir_loop_contains(outermost, blocks->items[i]))
            outermost = blocks->items[i]->loop;
        if (outermost && points[i] && mir_loop_contains(outermost, points[i]))
            points[i] = NULL;
    }
    return points;
}

/* The point comes later in wave order, so its note is the first that it gets. */
static uint32_t rejoin_number(Selector *s)
{
    if (!s->rejoin_points)
        s->rejoin_points = find_rejoin_points(s);
    MirBlock *point = s->rejoin_points[s->block->index];
    if (!point || point->index <= s->block->index)
        return 0;
    if (!point->notes)
        mir_add_note(s->fn, &point->notes, (HsacoNote){.kind = DEBUG_REJOIN, .rejoin = ++s->fn->debug->rejoin_count});
    return point->notes->rejoin;
}

/* Events. */

static HsacoNote event_for(Selector *s, DebugKind kind, const IrInst *origin, Operand mask)
{
    HsacoNote note = {.kind = kind, .loc = origin->loc};
    if (kind == DEBUG_FENCE)
        note.scope = scope_of(origin);
    else
        note.rejoin = rejoin_number(s);
    if (mask.kind == OPERAND_CONSTANT)
        note.mask = (DebugValue){DEBUG_IN_NUMBER, (uint32_t)mask.bits, NULL};
    return note;
}

static DebugKind event_kind(IrOp ordering)
{
    switch (ordering) {
    case IR_FENCE: return DEBUG_FENCE;
    case IR_BARRIER: return DEBUG_BARRIER;
    default: return DEBUG_WARP_SYNC;
    }
}

void sel_note_ordering(Selector *s, MirInst *inst, const IrInst *origin, Operand mask)
{
    DebugKind kind = event_kind(origin->op);
    if (!s->fn->debug)
        return;
    mir_add_note(s->fn, &inst->notes, event_for(s, kind, origin, mask));
    if (operand_is_register(mask))
        inst->isa.src[0] = mask;
}

static DebugValue table_of(const Selector *s, const uint32_t *sources)
{
    uint8_t *table = ARENA_ARRAY(s->fn->debug->arena, uint8_t, WAVE_LANES);
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++)
        table[lane] = (uint8_t)sources[lane];
    return (DebugValue){DEBUG_IN_TABLE, 0, table};
}

void sel_note_exchange(Selector *s, const IrInst *origin, MirInst *reader, const uint32_t *sources)
{
    if (!s->fn->debug || !ir_named_lanes(origin))
        return;
    Operand mask = sel_word(s, ir_named_lanes(origin), 0);
    HsacoNote note = event_for(s, origin->op == IR_BALLOT ? DEBUG_VOTE : DEBUG_SHUFFLE, origin, mask);
    bool is_permute = reader && reader->isa.op == ISA_ds_bpermute_b32;
    if (sources)
        note.source = table_of(s, sources);
    else if (is_permute)
        note.source.holder = DEBUG_IN_VGPR_BY_4;
    if (operand_is_register(mask)) {
        MirInst *holder = mir_pseudo(&s->out, MIR_ORDER);
        holder->isa.src[0] = mask;
        holder->isa.src[1] = reader ? reader->isa.src[!is_permute] : NO_OPERAND;
        mir_add_note(s->fn, &holder->notes, note);
    } else if (reader) {
        mir_add_note(s->fn, &reader->notes, note);
    } else {
        s->last_event = mir_add_note(s->fn, s->last_event ? &s->last_event : &s->block->notes, note);
    }
}
