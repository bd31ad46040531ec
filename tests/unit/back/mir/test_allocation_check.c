/* The checker of register allocation must accept the allocator's work, and reject it once damaged. On the same
 * random kernels, machine IR must read back from its text. */
#include "back/call_graph.h"
#include "back/mir/passes.h"
#include "back/regalloc/check_allocation.h"
#include "tests/support/check.h"
#include "tests/support/legal.h"
#include "tests/support/mir_text.h"
#include "tests/support/random_program.h"

static Arena arena, scratch;

typedef enum { WRONG_SOURCE, WRONG_RESULT, WRONG_SLOT, DAMAGE_COUNT } Damage;

static MirFunc selected_kernel(uint64_t seed)
{
    const IrModule *module = legal_module(&arena, random_program(&arena, &seed), "gfx1100", true);
    Sources sources = {.arena = &arena};
    Diags diags = {.sources = &sources};
    Layout *layout = ARENA_NEW(&arena, Layout);
    MirFunc fn = {
        .arena = &arena,
        .processor = processor_named("gfx1100"),
        .source = VEC_LAST(&module->funcs),
        .layout = layout,
        .kernel = ARENA_NEW(&arena, HsacoKernelInput),
        .vgpr_limit = 16,
        .argument_vgprs = CALL_FEW_ARGUMENT_VGPRS,
    };
    CHECK(layout_module(layout, module, &(HsacoInput){0}, &diags) && layout_shared(layout, fn.source, &arena, &diags));
    fn.callees = call_graph_build(layout, &arena).clobbers;
    mir_select(&fn, &scratch);
    mir_remove_dead(&fn, &scratch);
    return fn;
}

static bool apply(Damage damage, MirInstVec *insts, uint32_t index)
{
    MirInst *inst = insts->items[index];
    bool is_reload = inst->kind == MIR_RELOAD && insts->items[index + 1]->kind == MIR_MACHINE;
    if (damage == WRONG_SOURCE && inst->isa.op == ISA_global_store_b32)
        inst->isa.src[1].reg += 100;
    else if (damage == WRONG_RESULT && inst->isa.op == ISA_v_mul_lo_u32)
        inst->isa.dst[0].reg += 100;
    else if (damage == WRONG_SLOT && is_reload && operands_equal(inst->isa.dst[0], insts->items[index + 1]->isa.src[1]))
        inst->isa.imm ^= 1;
    else
        return false;
    return true;
}

static bool apply_once(Damage damage, const MirFunc *fn)
{
    for (uint32_t b = 0; b < fn->blocks.count; b++)
        for (uint32_t i = 0; i + 1 < fn->blocks.items[b]->insts.count; i++)
            if (apply(damage, &fn->blocks.items[b]->insts, i))
                return true;
    return false;
}

static void damage_is_found(void)
{
    uint32_t applied[DAMAGE_COUNT] = {0}, found[DAMAGE_COUNT] = {0};
    for (uint64_t seed = 0; seed < 150; seed++) {
        Damage damage = (Damage)(seed % DAMAGE_COUNT);
        MirFunc fn = selected_kernel(seed);
        mir_lower_phis(&fn, &scratch);
        const AllocationRecord *record = mir_record_operands(&fn, &arena);
        mir_allocate_vgprs(&fn, &scratch);
        CHECK(!mir_check_allocation(&fn, OPERAND_VGPR, record, &arena));
        if (apply_once(damage, &fn)) {
            applied[damage]++;
            found[damage] += mir_check_allocation(&fn, OPERAND_VGPR, record, &arena) != NULL;
        }
        arena_reset(&arena);
    }
    for (Damage damage = 0; damage < DAMAGE_COUNT; damage++)
        CHECK_MSG(applied[damage] >= 5 && found[damage] == applied[damage], "damage %d: %u of %u found", damage,
                  found[damage], applied[damage]);
}

static const char *text_of(const MirFunc *fn)
{
    Buffer text = {.arena = &arena};
    mir_print(&text, fn);
    return buffer_text(&text);
}

static void check_reads_back(const MirFunc *fn)
{
    MirFunc read = {.arena = &arena, .processor = fn->processor, .source = fn->source};
    const char *fault = mir_parse(&read, text_of(fn));
    CHECK_MSG(!fault, "%s", fault);
    CHECK_TEXT(fault ? "" : text_of(&read), text_of(fn));
}

static void text_reads_back(void)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        MirFunc fn = selected_kernel(seed);
        check_reads_back(&fn);
        mir_lower_phis(&fn, &scratch);
        mir_allocate_vgprs(&fn, &scratch);
        check_reads_back(&fn);
        arena_reset(&arena);
    }
}

int main(void)
{
    RUN(damage_is_found);
    RUN(text_reads_back);
    arena_free(&arena);
    arena_free(&scratch);
    return check_status();
}
