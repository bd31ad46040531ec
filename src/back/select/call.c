/* Calls and returns. An argument that is uniform in every call travels in SGPRs while they last. The others, and
 * results, travel in VGPRs or the frame, an i1 as zero or one. See mir/convention.h. */
#include "back/select/selector.h"

typedef VEC(Operand) WordVec;

static Operand outgoing_word(Selector *s, const IrInst *value, unsigned index)
{
    return value->type == IR_I1 ? sel_choose_word(s, value, operand_word(1), operand_word(0))
                                : sel_word(s, value, index);
}

static void define_incoming(Selector *s, const IrInst *value, Operand words)
{
    sel_define(s, value, value->type == IR_I1 ? sel_alu2(s, ISA_v_cmp_ne_u32, operand_word(0), words) : words);
}

static Operand argument_register(uint32_t word)
{
    return operand_vgpr(CALL_FIRST_ARGUMENT + word, 1);
}

static Operand uniform_argument_register(uint32_t word)
{
    return operand_sgpr(CALL_FIRST_UNIFORM_ARGUMENT + word, 1);
}

static bool travels_in_sgprs(const IrParam *param, uint32_t sgprs_taken)
{
    return param->is_uniform && sgprs_taken + word_count(param->value->type) <= CALL_ARGUMENT_SGPRS;
}

static uint32_t argument_frame_offset(const Selector *s, uint32_t word)
{
    return 4 * (word - s->fn->argument_vgprs);
}

/* How many of `count` words, from `word` on, travel together. */
static unsigned words_in_step(const Selector *s, uint32_t word, uint32_t count)
{
    return word < s->fn->argument_vgprs ? 1 : MIN(count - word, WIDEST_VECTOR_ACCESS);
}

/* Defines the parameters that come in SGPRs, and returns the others. */
static IrInstVec take_uniform_parameters(Selector *s)
{
    IrInstVec others = {0};
    for (uint32_t i = 0, taken = 0; i < s->ir->params.count; i++) {
        const IrParam *param = &s->ir->params.items[i];
        if (!travels_in_sgprs(param, taken)) {
            VEC_PUSH(s->scratch, &others, param->value);
            continue;
        }
        Operand own = mir_new_register(s->fn, OPERAND_SGPR, word_count(param->value->type));
        for (unsigned word = 0; word < own.width; word++)
            mir_copy(&s->out, operand_part(own, word, 1), uniform_argument_register(taken++));
        sel_define(s, param->value, own);
    }
    return others;
}

void select_parameters(Selector *s)
{
    IrInstVec params = take_uniform_parameters(s);
    uint32_t count = 0;
    for (uint32_t i = 0; i < params.count; i++)
        count += word_count(params.items[i]->type);
    Operand *words = ARENA_ARRAY(s->scratch, Operand, count);
    for (uint32_t word = 0; word < count;) {
        Operand own = mir_new_register(s->fn, OPERAND_VGPR, words_in_step(s, word, count));
        if (word < s->fn->argument_vgprs)
            mir_copy(&s->out, own, argument_register(word));
        else
            mir_note_move(s->fn, mir_frame_load(&s->out, own, argument_frame_offset(s, word)), DEBUG_CALL_FRAME,
                          own.width);
        for (unsigned i = 0; i < own.width; i++)
            words[word++] = operand_part(own, i, 1);
    }
    for (uint32_t i = 0; i < params.count; i++) {
        define_incoming(s, params.items[i], sel_gather(s, words, word_count(params.items[i]->type), OPERAND_VGPR));
        words += word_count(params.items[i]->type);
    }
    if (count > s->fn->argument_vgprs)
        mir_reserve_frame(s->fn, argument_frame_offset(s, count), 4);
}

static void sort_arguments(Selector *s, const IrInst *call, WordVec *scalar, WordVec *vector)
{
    const IrFunc *callee = ir_arg(call, 0)->op == IR_FUNC ? ir_arg(call, 0)->as.func : NULL;
    for (uint32_t i = 1; i < call->arg_count; i++) {
        bool is_scalar = callee && travels_in_sgprs(&callee->params.items[i - 1], scalar->count);
        for (unsigned part = 0; part < word_count(ir_arg(call, i)->type); part++) {
            Operand word = outgoing_word(s, ir_arg(call, i), part);
            if (is_scalar && word.kind == OPERAND_VGPR)
                word = sel_in_bank(s, word, OPERAND_SGPR);
            VEC_PUSH(s->scratch, is_scalar ? scalar : vector, word);
        }
    }
}

/* Returns how many argument registers it filled. They are filled last, to keep them free until then. */
static uint32_t pass_in_vgprs(Selector *s, const WordVec *words)
{
    for (uint32_t word = s->fn->argument_vgprs; word < words->count; word += WIDEST_VECTOR_ACCESS) {
        Operand step = sel_gather(s, words->items + word, words_in_step(s, word, words->count), OPERAND_VGPR);
        MirInst *store = mir_frame_store(&s->out, step, argument_frame_offset(s, word));
        mir_note_move(s->fn, store, DEBUG_CALL_FRAME, step.width)->is_outgoing = true;
    }
    for (uint32_t word = 0; word < MIN(words->count, s->fn->argument_vgprs); word++)
        mir_copy(&s->out, argument_register(word), words->items[word]);
    return MIN(words->count, s->fn->argument_vgprs);
}

static Operand register_range(OperandKind bank, uint32_t first, uint32_t end)
{
    return first < end ? (Operand){.kind = (uint8_t)bank, .width = (uint8_t)(end - first), .reg = first} : NO_OPERAND;
}

void select_call(Selector *s, const IrInst *inst)
{
    Operand callee = sel_sgprs(s, ir_arg(inst, 0));
    WordVec scalar = {0}, vector = {0};
    sort_arguments(s, inst, &scalar, &vector);
    uint32_t vgprs = pass_in_vgprs(s, &vector);
    bool passes_launch = s->layout->callees_read_launch;
    if (passes_launch)
        sel_pass_launch_values(s);
    for (uint32_t word = 0; word < scalar.count; word++)
        mir_copy(&s->out, uniform_argument_register(word), scalar.items[word]);

    MirInst *call = mir_pseudo(&s->out, MIR_CALL);
    call->clobbers = &s->fn->callees[layout_callee(s->layout, inst)];
    call->isa.dst[0] = operand_sgpr(CALL_RETURN_ADDRESS, 2);
    call->isa.src[0] = callee;
    call->isa.src[1] =
        register_range(OPERAND_VGPR, passes_launch ? 0 : CALL_FIRST_ARGUMENT, CALL_FIRST_ARGUMENT + vgprs);
    call->isa.src[2] = register_range(OPERAND_SGPR, passes_launch ? 0 : CALL_FIRST_UNIFORM_ARGUMENT,
                                      CALL_FIRST_UNIFORM_ARGUMENT + scalar.count);
    /* Forget the values that were kept for reuse: to keep one across the call may mean saving a register. */
    s->recipes = (Map){0};
    if (!inst->uses)
        return;
    call->isa.dst[1] = operand_vgpr(0, word_count(inst->type));
    Operand result = mir_new_register(s->fn, OPERAND_VGPR, word_count(inst->type));
    for (unsigned i = 0; i < result.width; i++)
        mir_copy(&s->out, operand_part(result, i, 1), operand_vgpr(i, 1));
    define_incoming(s, inst, result);
}

void select_return(Selector *s, const IrInst *inst)
{
    unsigned count = inst->arg_count ? word_count(ir_arg(inst, 0)->type) : 0;
    for (unsigned i = 0; i < count; i++)
        mir_copy(&s->out, operand_vgpr(i, 1), outgoing_word(s, ir_arg(inst, 0), i));
    /* Anywhere else, restoring the callee-saved registers might overwrite it. */
    Operand address = s->ir->is_kernel ? NO_OPERAND : operand_sgpr(CALL_RETURN_ADDRESS, 2);
    for (unsigned i = 0; i < address.width; i++)
        mir_copy(&s->out, operand_part(address, i, 1), operand_part(s->inputs.return_address, i, 1));
    MirInst *exit = mir_pseudo(&s->out, MIR_RETURN);
    exit->isa.src[0] = address;
    exit->isa.src[1] = count ? operand_vgpr(0, count) : NO_OPERAND;
}
