/* pair.c - joins two vector instructions into a dual issue, which takes the time of one.
 *
 * Each instruction looks a short way ahead for a partner. Either it sinks to the partner or the partner rises to it,
 * whichever the instructions between them allow. Nothing rises above a memory instruction, since it might bring a
 * wait along and so delay that access.
 *
 *     v_mul_f32 v0, v1, v2
 *     v_add_f32 v3, v4, v5    =>    v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v3, v4, v5
 */
#include "back/emit/pass.h"
#include "target/isa/codec.h"
#include "target/isa/registers.h"

enum { WINDOW = 16 };

/* What some instructions read and write. */
typedef struct {
    RegisterSet reads, writes;
} Touched;

static void touch(Touched *touched, const Footprint *footprint)
{
    for (unsigned i = 0; i < footprint->read_count; i++)
        register_set_add(&touched->reads, footprint->reads[i]);
    for (unsigned i = 0; i < footprint->write_count; i++)
        register_set_add(&touched->writes, footprint->writes[i]);
}

static bool can_cross(const Footprint *footprint, const Touched *touched)
{
    for (unsigned i = 0; i < footprint->read_count; i++)
        if (register_set_meets(&touched->writes, footprint->reads[i]))
            return false;
    for (unsigned i = 0; i < footprint->write_count; i++)
        if (register_set_meets(&touched->writes, footprint->writes[i]) ||
            register_set_meets(&touched->reads, footprint->writes[i]))
            return false;
    return true;
}

static bool can_be_half(const EmitInst *inst)
{
    return inst->kind == EMIT_INST && isa_info(inst->isa.op)->has_dual && !inst->isa.is_vop3 &&
           inst->isa.dpp.kind == DPP_NONE;
}

static bool stops_motion(const EmitInst *inst)
{
    return inst->kind != EMIT_INST || emit_has(inst, ISA_BRANCHES | ISA_NO_FALL_THROUGH | ISA_SIDE_EFFECT) ||
           (inst->isa.op == ISA_s_nop && inst->notes);
}

static bool reads_result_of(const IsaInst *reader, const IsaInst *writer)
{
    for (unsigned i = 0; i < isa_info(reader->op)->src_count; i++)
        if (operands_overlap(reader->src[i], writer->dst[0]))
            return true;
    return false;
}

static bool swap_sources(IsaInst *inst)
{
    IsaOp swapped = isa_swapped(inst->op);
    if (!isa_info(swapped)->has_dual || inst->src[0].kind != OPERAND_VGPR)
        return false;
    inst->op = (uint16_t)swapped;
    SWAP(Operand, inst->src[0], inst->src[1]);
    return true;
}

/* Swapping the sources of one half may clear a clash of register banks. Swapping those of both changes nothing. */
static bool try_halves(const Processor *processor, const IsaInst *x, const IsaInst *y, IsaInst pair[2])
{
    if (processor->generation == GFX12 && reads_result_of(y, x))
        return false;
    for (unsigned attempt = 0; attempt < 3; attempt++) {
        pair[0] = *x;
        pair[1] = *y;
        pair[0].is_dual = true;
        if ((!attempt || swap_sources(&pair[attempt - 1])) && !isa_broken_rule(processor, pair))
            return true;
    }
    return false;
}

/* Makes `joined` the dual issue that does the work of `first` and then `second`, if there is one. */
static bool try_join(const Processor *processor, const EmitInst *first, const EmitInst *second, EmitInst joined[2])
{
    IsaInst pair[2];
    if (!((first->isa.dst[0].reg ^ second->isa.dst[0].reg) & 1) || reads_result_of(&second->isa, &first->isa))
        return false;
    bool is_in_order = try_halves(processor, &first->isa, &second->isa, pair);
    if (!is_in_order && !try_halves(processor, &second->isa, &first->isa, pair))
        return false;
    joined[0] = *(is_in_order ? first : second);
    joined[1] = *(is_in_order ? second : first);
    joined[0].isa = pair[0];
    joined[1].isa = pair[1];
    joined[0].notes = hsaco_join_notes(first->notes, second->notes);
    joined[1].notes = NULL;
    return true;
}

/* Replaces window[0] and window[distance] by `joined`, placed before or after all that lies between. */
static void place(EmitInst *window, uint32_t distance, const EmitInst joined[2], bool rises)
{
    memmove(window + (rises ? 2 : 0), window + 1, (distance - 1) * sizeof *window);
    memcpy(window + (rises ? 0 : distance - 1), joined, 2 * sizeof *joined);
}

static bool find_partner(const Processor *processor, EmitInst *window, uint32_t length)
{
    Touched between = {0};
    Footprint own, other;
    bool can_sink = true, has_memory_between = false;
    isa_footprint(&window->isa, &own);
    for (uint32_t distance = 1; distance < length && !stops_motion(&window[distance]); distance++) {
        const EmitInst *candidate = &window[distance];
        EmitInst joined[2];
        isa_footprint(&candidate->isa, &other);
        if (can_be_half(candidate) && !candidate->isa.is_dual && !candidate[-1].isa.is_dual) {
            bool can_rise = !has_memory_between && can_cross(&other, &between);
            if ((can_sink || can_rise) && try_join(processor, window, candidate, joined)) {
                place(window, distance, joined, !can_sink);
                return true;
            }
        }
        touch(&between, &other);
        can_sink = can_sink && can_cross(&own, &between);
        has_memory_between |= emit_has(candidate, ISA_ACCESSES_MEMORY);
        if (!can_sink && has_memory_between)
            break;
    }
    return false;
}

void emit_pair(Emitter *emitter)
{
    EmitCode *code = &emitter->function->code;
    for (uint32_t i = 0; i < code->count;) {
        EmitInst *inst = &code->items[i];
        /* After a success this place holds another instruction. */
        if (inst->isa.is_dual || !can_be_half(inst) ||
            !find_partner(emitter->processor, inst, MIN(WINDOW, code->count - i)))
            i += emit_span(inst);
    }
}
