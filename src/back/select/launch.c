/* What a launch gives a kernel, and how that reaches the functions that it calls. */
#include "back/select/selector.h"

enum {
    KERNARG_POINTER_SGPRS = 2,
    INIT16_SGPRS = 16,
    THREAD_ID_BITS = 10,
    GFX12_BLOCK_X = SGPR_TTMP0 + 9,
    GFX12_BLOCK_YZ = SGPR_TTMP0 + 7,
    HIDDEN_BYTES_READ = HIDDEN_DYNAMIC_LDS_SIZE + 8,
    WIDEST_LOADED_GAP = 7 /* unused dwords that are worth loading to save an instruction */
};

typedef struct {
    uint32_t thread_axes, block_axes; /* a bit for each */
    bool *words;                      /* of the arguments */
    uint32_t word_count;
    bool reads_hidden;
} Needs;

static uint32_t hidden_offset_of(const Selector *s, const IrInst *inst)
{
    uint32_t axis = inst->as.index;
    switch (inst->op) {
    case IR_COOPERATIVE: return s->inputs.hidden_offset + HIDDEN_GRID_SYNC;
    case IR_SHARED_BYTES: return s->inputs.hidden_offset + HIDDEN_DYNAMIC_LDS_SIZE;
    case IR_GRID_DIM: return s->inputs.hidden_offset + HIDDEN_BLOCK_COUNT + 4 * axis;
    default: return s->inputs.hidden_offset + HIDDEN_GROUP_SIZE + 2 * axis;
    }
}

static Needs find_needs(const Selector *s)
{
    Needs needs = {.thread_axes = 1, .block_axes = 1, .word_count = (s->inputs.hidden_offset + HIDDEN_BYTES_READ) / 4};
    needs.words = ARENA_ARRAY(s->scratch, bool, needs.word_count);
    if (s->layout->callees_read_launch && (s->fn->has_calls || !s->ir->is_kernel)) {
        needs.thread_axes = needs.block_axes = (1 << AXES) - 1;
        needs.reads_hidden = true;
    }
    IR_EACH_BLOCK(block, s->ir) {
        IR_EACH_INST(inst, block) {
            if (inst->op == IR_THREAD_ID)
                needs.thread_axes |= 1U << inst->as.index;
            else if (inst->op == IR_BLOCK_ID)
                needs.block_axes |= 1U << inst->as.index;
            else if (inst->op == IR_BLOCK_DIM || inst->op == IR_GRID_DIM || inst->op == IR_COOPERATIVE ||
                     inst->op == IR_SHARED_BYTES)
                needs.words[hidden_offset_of(s, inst) / 4] = needs.reads_hidden = true;
        }
    }
    for (uint32_t i = 0; s->ir->is_kernel && i < s->ir->params.count; i++) {
        const IrParam *param = &s->ir->params.items[i];
        for (uint32_t byte = 0; param->value->uses && !param->is_aggregate && byte < param->size; byte++)
            needs.words[(s->inputs.param_offsets[i] + byte) / 4] = true;
    }
    return needs;
}

static void lay_out_arguments(Selector *s, HsacoKernelInput *kernel)
{
    uint32_t count = s->ir->params.count, end = 0;
    HsacoArgument *arguments = ARENA_ARRAY(s->layout->arena, HsacoArgument, count);
    s->inputs.param_offsets = ARENA_ARRAY(s->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrParam *param = &s->ir->params.items[i];
        uint32_t offset = s->inputs.param_offsets[i] = (uint32_t)align_up(end, param->align);
        bool is_buffer = param->value->type == IR_PTR_GLOBAL;
        arguments[i] = (HsacoArgument){offset, param->size, is_buffer ? ARGUMENT_GLOBAL_BUFFER : ARGUMENT_BY_VALUE};
        end = offset + param->size;
    }
    kernel->arguments = arguments;
    kernel->argument_count = count;
    s->inputs.hidden_offset = hsaco_hidden_offset(kernel);
}

static Operand take(Selector *s, Operand physical)
{
    Operand own = mir_new_register(s->fn, physical.kind, physical.width);
    for (unsigned i = 0; i < physical.width; i++)
        mir_copy(&s->out, operand_part(own, i, 1), operand_part(physical, i, 1));
    return own;
}

static void take_kernel_inputs(Selector *s, const Needs *needs, HsacoKernelInput *kernel)
{
    Inputs *inputs = &s->inputs;
    kernel->has_hidden_block = needs->reads_hidden;
    kernel->workgroup_ids = needs->block_axes;
    kernel->workitem_dimensions = inputs->thread_dimensions = bit_length(needs->thread_axes);
    kernel->user_sgprs = s->fn->processor->traits & ERRATUM_INIT16 ? INIT16_SGPRS - count_ones(needs->block_axes)
                                                                   : KERNARG_POINTER_SGPRS;
    inputs->arguments = take(s, operand_sgpr(0, KERNARG_POINTER_SGPRS));
    inputs->thread_ids = take(s, operand_vgpr(0, 1));
    inputs->dynamic_shared = operand_word(s->layout->shared_bytes);
    if (s->fn->processor->generation == GFX12) {
        Operand packed = operand_sgpr(GFX12_BLOCK_YZ, 1);
        inputs->block_ids[0] = operand_sgpr(GFX12_BLOCK_X, 1);
        inputs->block_ids[1] = needs->block_axes & 4 ? sel_word_field(s, packed, 0, 16, false) : packed;
        inputs->block_ids[2] = sel_word_field(s, packed, 16, 16, false);
        return;
    }
    for (uint32_t axis = 0, reg = kernel->user_sgprs; axis < AXES; axis++)
        if (needs->block_axes >> axis & 1)
            inputs->block_ids[axis] = take(s, operand_sgpr(reg++, 1));
}

static void take_callee_inputs(Selector *s)
{
    Inputs *inputs = &s->inputs;
    inputs->return_address = take(s, operand_sgpr(CALL_RETURN_ADDRESS, 2));
    inputs->arguments = take(s, operand_sgpr(CALL_HIDDEN_POINTER, 2));
    inputs->thread_ids = take(s, operand_vgpr(CALL_THREAD_IDS, 1));
    inputs->thread_dimensions = AXES;
    inputs->dynamic_shared = take(s, operand_sgpr(CALL_DYNAMIC_SHARED, 1));
    for (uint32_t axis = 0; axis < AXES; axis++)
        inputs->block_ids[axis] = take(s, operand_sgpr(CALL_BLOCK_IDS + axis, 1));
}

static Operand argument_address(Selector *s, uint32_t offset)
{
    Operand words[2], base[2] = {operand_part(s->inputs.arguments, 0, 1), operand_part(s->inputs.arguments, 1, 1)};
    sel_add_wide(s, base, (Operand[]){operand_word(offset), operand_word(0)}, words);
    return sel_gather(s, words, 2, OPERAND_SGPR);
}

void sel_pass_launch_values(Selector *s)
{
    Operand hidden = argument_address(s, s->inputs.hidden_offset);
    for (unsigned i = 0; i < 2; i++)
        mir_copy(&s->out, operand_sgpr(CALL_HIDDEN_POINTER + i, 1), operand_part(hidden, i, 1));
    for (unsigned axis = 0; axis < AXES; axis++)
        mir_copy(&s->out, operand_sgpr(CALL_BLOCK_IDS + axis, 1), s->inputs.block_ids[axis]);
    mir_copy(&s->out, operand_sgpr(CALL_DYNAMIC_SHARED, 1), s->inputs.dynamic_shared);
    mir_copy(&s->out, operand_vgpr(CALL_THREAD_IDS, 1), s->inputs.thread_ids);
}

/* Loads start at even dwords where they can, so that pointers land in aligned pairs. None goes past `end`. */
static void load_arguments(Selector *s, const Needs *needs, uint32_t end)
{
    s->inputs.argument_words = ARENA_ARRAY(s->scratch, Operand, needs->word_count + MOST_WORDS);
    for (uint32_t first = 0; first < needs->word_count; first++) {
        if (!needs->words[first] || s->inputs.argument_words[first].kind)
            continue;
        uint32_t last = first;
        for (uint32_t word = first;
             word < MIN(first + MOST_WORDS, needs->word_count) && word <= last + WIDEST_LOADED_GAP + 1; word++)
            last = needs->words[word] ? word : last;
        uint32_t start = last > first ? first & ~1U : first, count = last - start + 1,
                 rounded = 1U << bit_length(count - 1);
        IsaOp op =
            sel_scalar_load_op(s, rounded - count <= WIDEST_LOADED_GAP && start + rounded <= end ? rounded : count);
        Operand loaded =
            mir_new_register(s->fn, OPERAND_SGPR, isa_type(isa_info(op)->dst[0])->width[s->fn->processor->generation]);
        MirInst *load = mir_emit(&s->out, op, loaded, s->inputs.arguments, NO_OPERAND);
        load->isa.imm = (int32_t)(4 * start);
        load->is_read_only = true;
        for (unsigned i = 0; i < loaded.width; i++)
            s->inputs.argument_words[start + i] = operand_part(loaded, i, 1);
    }
}

static void define_kernel_parameter(Selector *s, const IrParam *param, uint32_t offset)
{
    const Operand *words = &s->inputs.argument_words[offset / 4];
    if (param->is_aggregate) {
        sel_define(s, param->value, argument_address(s, offset));
    } else if (param->size >= 4) {
        sel_define_words(s, param->value, words);
    } else if (param->value->type == IR_I1) {
        sel_define(s, param->value, sel_word_field(s, *words, offset % 4 * 8, 1, true));
    } else {
        sel_define(s, param->value, sel_word_op(s, IR_LSHR, *words, operand_word(offset % 4 * 8)));
    }
}

void select_entry(Selector *s, HsacoKernelInput *kernel)
{
    if (s->ir->is_kernel)
        lay_out_arguments(s, kernel);
    Needs needs = find_needs(s);
    if (!s->ir->is_kernel) {
        take_callee_inputs(s);
        select_parameters(s);
        load_arguments(s, &needs, HIDDEN_BYTES / 4);
        return;
    }
    take_kernel_inputs(s, &needs, kernel);
    load_arguments(s, &needs, (hsaco_kernarg_bytes(kernel) + 3) / 4);
    for (uint32_t i = 0; i < s->ir->params.count; i++)
        if (s->ir->params.items[i].value->uses)
            define_kernel_parameter(s, &s->ir->params.items[i], s->inputs.param_offsets[i]);
}

static Operand launch_value(Selector *s, const IrInst *inst)
{
    uint32_t axis = inst->as.index;
    if (inst->op == IR_BLOCK_ID)
        return s->inputs.block_ids[axis];
    if (inst->op == IR_THREAD_ID) {
        /* The fields above the last enabled one are zero. */
        unsigned offset = THREAD_ID_BITS * axis,
                 bits = axis + 1 == s->inputs.thread_dimensions ? 32 - offset : THREAD_ID_BITS;
        return sel_word_field(s, s->inputs.thread_ids, offset, bits, false);
    }
    uint32_t offset = hidden_offset_of(s, inst);
    Operand word = s->inputs.argument_words[offset / 4];
    return inst->op == IR_BLOCK_DIM ? sel_word_field(s, word, offset % 4 * 8, 16, false) : word;
}

void select_launch_value(Selector *s, const IrInst *inst)
{
    sel_define(s, inst, launch_value(s, inst));
}
