/* The operands that hold IR values, and moves between the banks. */
#include "back/select/selector.h"

typedef struct Memo Memo;
struct Memo {
    Memo *next;
    const MirBlock *block;
    Recipe recipe;
    Operand from, result;
    uint64_t detail;
};

Operand *sel_remembered(Selector *s, Recipe recipe, Operand from, uint64_t detail)
{
    uint64_t key = hash_mix(hash_mix(hash_mix(recipe, from.reg), from.bits), detail);
    void **chain = map_slot(s->scratch, &s->recipes, key);
    for (Memo *memo = *chain; memo && memo->block == s->block; memo = memo->next)
        if (memo->recipe == recipe && memo->detail == detail && operands_equal(memo->from, from))
            return &memo->result;
    Memo *memo = ARENA_NEW(s->scratch, Memo);
    *memo = (Memo){*chain, s->block, recipe, from, NO_OPERAND, detail};
    *chain = memo;
    return &memo->result;
}

static Operand word_of(Operand whole, unsigned index)
{
    if (whole.kind == OPERAND_CONSTANT)
        return operand_word((uint32_t)(index < 2 ? whole.bits >> 32 * index : 0));
    return operand_part(whole, index, 1);
}

static Operand symbol_address(Selector *s, const IrInst *value)
{
    Operand *address = sel_remembered(s, RECIPE_ADDRESS, NO_OPERAND, value->id);
    if (!address->kind) {
        MirInst *inst = mir_pseudo(&s->out, MIR_ADDRESS);
        bool is_function = value->op == IR_FUNC;
        inst->isa.dst[0] = *address = mir_new_register(s->fn, OPERAND_SGPR, 2);
        inst->symbol =
            layout_symbol(s->layout, is_function ? NULL : value->as.global, is_function ? value->as.func : NULL);
    }
    return *address;
}

Operand sel_word(Selector *s, const IrInst *value, unsigned index)
{
    if (value->op == IR_CONST)
        return word_of(operand_constant(value->type == IR_I1 ? -value->as.bits : value->as.bits, 2), index);
    if (value->op == IR_UNDEF)
        return operand_word(0);
    if (value->op == IR_GLOBAL && value->type == IR_PTR_SHARED) {
        const IrGlobal *global = value->as.global;
        return global->is_declaration ? s->inputs.dynamic_shared
                                      : operand_word(s->layout->shared_offsets[global->index]);
    }
    if (value->op == IR_GLOBAL || value->op == IR_FUNC)
        return operand_part(symbol_address(s, value), index, 1);
    return s->words[value->id][index];
}

void sel_move(Selector *s, Operand to, Operand from)
{
    if (to.kind == OPERAND_SGPR && from.kind == OPERAND_VGPR)
        mir_emit(&s->out, ISA_v_readfirstlane_b32, to, from, NO_OPERAND);
    else
        mir_copy(&s->out, to, from);
}

/* Neighbours by chance do not count: runs that overlap could chain into more registers than there are. */
static bool follows(const Selector *s, Operand previous, Operand word)
{
    return word.reg == previous.reg + 1 && (!mir_is_virtual(word) || mir_continues_run(s->fn, word));
}

static bool is_run(const Selector *s, const Operand *words, unsigned count, OperandKind bank)
{
    for (unsigned i = 0; i < count; i++)
        if (words[i].kind != bank || (bank != OPERAND_CONSTANT && i && !follows(s, words[i - 1], words[i])))
            return false;
    return bank == OPERAND_CONSTANT || words[0].reg % mir_alignment(operand_part(words[0], 0, count)) == 0;
}

static Operand copy_to_run(Selector *s, const Operand *words, unsigned count, OperandKind bank)
{
    Operand run = mir_new_register(s->fn, bank, count);
    for (unsigned i = 0; i < count; i++)
        sel_move(s, operand_part(run, i, 1), words[i]);
    return run;
}

Operand sel_in_bank(Selector *s, Operand operand, OperandKind bank)
{
    if (operand.kind == bank)
        return operand;
    Operand *copy = sel_remembered(s, bank == OPERAND_SGPR ? RECIPE_COPY_TO_SGPR : RECIPE_COPY_TO_VGPR, operand, 0);
    if (!copy->kind) {
        Operand words[MOST_WORDS];
        for (unsigned i = 0; i < operand.width; i++)
            words[i] = word_of(operand, i);
        *copy = copy_to_run(s, words, operand.width, bank);
    }
    Operand result = *copy;
    result.modifiers = operand.modifiers;
    return result;
}

Operand sel_gather(Selector *s, const Operand *words, unsigned count, OperandKind bank)
{
    Operand whole = NO_OPERAND;
    if (count <= 2 && is_run(s, words, count, OPERAND_CONSTANT))
        whole = operand_constant(words[0].bits | (count == 2 ? words[1].bits << 32 : 0), count);
    else if (operand_is_register(words[0]) && is_run(s, words, count, words[0].kind))
        whole = operand_part(words[0], 0, count);
    if (whole.kind)
        return bank ? sel_in_bank(s, whole, bank) : whole;
    for (unsigned i = 0; !bank && i < count; i++)
        if (words[i].kind == OPERAND_VGPR)
            bank = OPERAND_VGPR;
    return copy_to_run(s, words, count, bank ? bank : OPERAND_SGPR);
}

static Operand gather_words(Selector *s, const IrInst *value, unsigned first, unsigned count, OperandKind bank)
{
    Operand words[MOST_WORDS] = {{0}};
    for (unsigned i = 0; i < count; i++)
        words[i] = sel_word(s, value, first + i);
    return sel_gather(s, words, count, bank);
}

Operand sel_whole(Selector *s, const IrInst *value)
{
    return gather_words(s, value, 0, word_count(value->type), OPERAND_NONE);
}

Operand sel_sgprs(Selector *s, const IrInst *value)
{
    ASSERT(is_uniform(value) || value->type == IR_I1);
    return gather_words(s, value, 0, word_count(value->type), OPERAND_SGPR);
}

Operand sel_vgpr_words(Selector *s, const IrInst *value, unsigned first, unsigned count)
{
    return gather_words(s, value, first, count, OPERAND_VGPR);
}

void sel_define_words(Selector *s, const IrInst *value, const Operand *words)
{
    unsigned count = word_count(value->type);
    Operand *own = s->words[value->id] = arena_copy(s->scratch, words, count * sizeof *words);
    /* This makes whatever computed the high word dead. */
    if (value->type == IR_I64 && ir_fits_unsigned(&s->facts, value, 32))
        own[1] = operand_word(0);
    /* Lanes take a divergent value with them when they leave a loop, which they cannot do with an SGPR. */
    for (unsigned i = 0; !is_uniform(value) && value->type != IR_I1 && s->block->loop && i < count; i++)
        if (own[i].kind == OPERAND_SGPR)
            own[i] = sel_in_bank(s, own[i], OPERAND_VGPR);
}

void sel_define(Selector *s, const IrInst *value, Operand whole)
{
    Operand words[MOST_WORDS] = {{0}};
    for (unsigned i = 0; i < word_count(value->type); i++)
        words[i] = word_of(whole, i);
    sel_define_words(s, value, words);
}

bool sel_is_in_sgprs(const Selector *s, const IrInst *value)
{
    const Operand *words = s->words[value->id];
    for (unsigned i = 0; words && i < word_count(value->type); i++)
        if (words[i].kind == OPERAND_VGPR)
            return false;
    return is_uniform(value);
}

bool sel_is_scalar(const Selector *s, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!sel_is_in_sgprs(s, ir_arg(inst, i)))
            return false;
    return is_uniform(inst);
}

bool sel_can_look_through(const Selector *s, const IrInst *inst)
{
    return inst->block && mir_loop_contains(s->fn->blocks.items[inst->block->id]->loop, s->block);
}

bool sel_can_absorb(const Selector *s, const IrInst *inst, IrOp op)
{
    return inst->op == op && inst->block->id == s->block->index && ir_has_one_use(inst);
}
