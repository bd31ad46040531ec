/* Joins two accesses to shared memory that have one base register.
 *
 *     ds_load_b32 v1, v0 offset:8
 *     ds_load_b32 v2, v0 offset:264    =>    ds_load_2addr_b32 v[1:2], v0 offset0:2 offset1:66
 *
 * The two-address forms hold two 8-bit offsets, counted in elements or in units of 64 elements. */
#include "back/mir/dependence.h"
#include "back/mir/passes.h"

enum { SEARCH_DISTANCE = 48, OFFSET_COUNT = 256, STRIDE = 64 };

typedef struct {
    IsaOp single, pair, strided_pair;
    int32_t element;
} Family;

static const Family families[] = {
    {ISA_ds_load_b32, ISA_ds_load_2addr_b32, ISA_ds_load_2addr_stride64_b32, 4},
    {ISA_ds_load_b64, ISA_ds_load_2addr_b64, ISA_ds_load_2addr_stride64_b64, 8},
    {ISA_ds_store_b32, ISA_ds_store_2addr_b32, ISA_ds_store_2addr_stride64_b32, 4},
    {ISA_ds_store_b64, ISA_ds_store_2addr_b64, ISA_ds_store_2addr_stride64_b64, 8},
};

/* `shift` bytes go into the address register first. */
typedef struct {
    IsaOp op;
    int32_t shift, imm;
} Pairing;

typedef struct {
    MirBuilder out;
    Arena *scratch;
    IrAliases *aliases;
    MirInstVec old;
    Map shifted; /* the additions made so far, by base and shift */
} Pairer;

static const Family *family_of(const MirInst *inst)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i].single == inst->isa.op)
            return inst->origin->flags & IR_VOLATILE || inst->origin->as.memory.align < (uint32_t)families[i].element
                       ? NULL
                       : &families[i];
    return NULL;
}

static bool try_offsets(Pairing *pairing, IsaOp op, int32_t unit, int32_t shift, int32_t first, int32_t second)
{
    first -= shift;
    second -= shift;
    *pairing = (Pairing){op, shift, second / unit * OFFSET_COUNT + first / unit};
    return MIN(first, second) >= 0 && first % unit == 0 && second % unit == 0 &&
           MAX(first, second) / unit < OFFSET_COUNT;
}

static bool can_pair(Pairing *pairing, const Family *family, const MirInst *a, const MirInst *b)
{
    if (family_of(b) != family || !operands_equal(a->isa.src[0], b->isa.src[0]) || a->isa.imm == b->isa.imm)
        return false;
    int32_t first = a->isa.imm, second = b->isa.imm, span = OFFSET_COUNT * family->element;
    return try_offsets(pairing, family->pair, family->element, 0, first, second) ||
           try_offsets(pairing, family->strided_pair, STRIDE * family->element, 0, first, second) ||
           try_offsets(pairing, family->pair, family->element, first & -span, first, second);
}

static bool stops_search(const MirInst *inst)
{
    return mir_is_boundary(inst) || (inst->origin && inst->origin->flags & IR_VOLATILE);
}

/* Whether `moved` can pass all that lies between two places. */
static bool can_move(const Pairer *p, const MirInst *moved, uint32_t first, uint32_t second)
{
    uint32_t conflicts = isa_has(moved->isa.op, ISA_LOADS) ? ISA_STORES | ISA_ATOMIC : ISA_ACCESSES_MEMORY;
    for (uint32_t i = first + 1; i < second; i++) {
        const MirInst *other = p->old.items[i];
        if (other && isa_has(other->isa.op, conflicts) && mir_accesses_overlap(p->aliases, moved, other))
            return false;
    }
    return true;
}

static Operand shifted_base(Pairer *p, Operand base, int32_t shift)
{
    if (!shift)
        return base;
    void **slot = map_slot(p->scratch, &p->shifted, (uint64_t)base.reg << 32 | (uint32_t)shift);
    if (!*slot) {
        Operand sum = mir_new_register(p->out.fn, OPERAND_VGPR, 1);
        *slot = mir_emit(&p->out, ISA_v_add_nc_u32, sum, base, operand_word((uint32_t)shift));
    }
    return ((const MirInst *)*slot)->isa.dst[0];
}

static HsacoNote *joined_notes(const MirInst *first, const MirInst *second)
{
    for (HsacoNote *note = second->notes; note; note = note->next)
        note->offset += (uint32_t)family_of(first)->element;
    return hsaco_join_notes(first->notes, second->notes);
}

/* The later load moves up to the earlier. */
static void join_loads(Pairer *p, Pairing pairing, const MirInst *first, const MirInst *second)
{
    unsigned width = first->isa.dst[0].width;
    Operand both = mir_new_register(p->out.fn, OPERAND_VGPR, 2 * width);
    MirInst *load = mir_emit(&p->out, pairing.op, both, shifted_base(p, first->isa.src[0], pairing.shift), NO_OPERAND);
    load->isa.imm = pairing.imm;
    load->origin = first->origin;
    load->second_origin = second->origin;
    load->notes = joined_notes(first, second);
    for (unsigned i = 0; i < width; i++) {
        mir_copy(&p->out, operand_part(first->isa.dst[0], i, 1), operand_part(both, i, 1));
        mir_copy(&p->out, operand_part(second->isa.dst[0], i, 1), operand_part(both, width + i, 1));
    }
}

/* The earlier store moves down to the later. */
static void join_stores(Pairer *p, Pairing pairing, const MirInst *first, MirInst *second)
{
    second->isa.op = (uint16_t)pairing.op;
    second->isa.imm = pairing.imm;
    second->isa.src[0] = shifted_base(p, first->isa.src[0], pairing.shift);
    second->isa.src[2] = second->isa.src[1];
    second->isa.src[1] = first->isa.src[1];
    second->second_origin = first->origin;
    second->notes = joined_notes(first, second);
}

static bool pair_with_later(Pairer *p, uint32_t index)
{
    const MirInst *first = p->old.items[index];
    const Family *family = family_of(first);
    for (uint32_t i = index + 1; family && i < MIN(p->old.count, index + SEARCH_DISTANCE); i++) {
        MirInst *second = p->old.items[i];
        Pairing pairing;
        if (!second)
            continue;
        if (stops_search(second))
            return false;
        bool is_store = isa_has(first->isa.op, ISA_STORES);
        if (!can_pair(&pairing, family, first, second))
            continue;
        if (!can_move(p, is_store ? first : second, index, i))
            return false;
        p->out.loc = first->loc;
        if (is_store) {
            join_stores(p, pairing, first, second);
        } else {
            join_loads(p, pairing, first, second);
            p->old.items[i] = NULL;
        }
        return true;
    }
    return false;
}

void mir_pair_shared(MirFunc *fn, Arena *scratch)
{
    IrAliases aliases = {.fn = fn->source, .scratch = scratch};
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        MirBlock *block = fn->blocks.items[b];
        Pairer p = {{fn, &block->insts, 0}, scratch, &aliases, block->insts, {0}};
        block->insts = (MirInstVec){0};
        for (uint32_t i = 0; i < p.old.count; i++)
            if (p.old.items[i] && !pair_with_later(&p, i))
                VEC_PUSH(fn->arena, &block->insts, p.old.items[i]);
    }
}
