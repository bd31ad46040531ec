/* vector_step.c - adds a vector instruction to the run. It treats operands and results as ../vector.c does. */
#include "sim/translate/block.h"
#include "sim/translate/quick.h"
#include "sim/vector.h"

/* After the three sources. */
enum { VARIABLE_BIT = 3, VARIABLE_IS_IEEE, VARIABLE_SIGNS, VARIABLE_LANE_BIT };

static const TermType term_types[] = {
    [LANE_none] = TYPE_BOOL, [LANE_u16] = TYPE_U32, [LANE_i16] = TYPE_I32, [LANE_u32] = TYPE_U32,
    [LANE_i32] = TYPE_I32,   [LANE_u64] = TYPE_U64, [LANE_i64] = TYPE_I64, [LANE_f16] = TYPE_F32,
    [LANE_f32] = TYPE_F32,   [LANE_f64] = TYPE_F64};

typedef struct {
    Words result;
    Value flag;
} Outcome;

static Meaning parse(Terms *terms, const Formula *formula)
{
    const Binding bindings[] = {{"a", term_variable(terms, term_types[formula->source_types[0]], 0)},
                                {"b", term_variable(terms, term_types[formula->source_types[1]], 1)},
                                {"c", term_variable(terms, term_types[formula->source_types[2]], 2)},
                                {"bit", term_convert(terms, term_variable(terms, TYPE_BOOL, VARIABLE_BIT), TYPE_U32)},
                                {"in->is_ieee", term_variable(terms, TYPE_BOOL, VARIABLE_IS_IEEE)},
                                {"in->signs", term_variable(terms, TYPE_U32, VARIABLE_SIGNS)},
                                {"in->varies", term_constant(terms, TYPE_BOOL, false)},
                                {"lane_bits[i]", term_variable(terms, TYPE_U32, VARIABLE_LANE_BIT)},
                                {NULL, UNKNOWN}};
    TermId result = term_parse(terms, formula->result, bindings);
    if (formula->result_type == LANE_f16 && terms->items[result].type == TYPE_F64)
        result = UNKNOWN; /* the host would round it twice */
    return (Meaning){true, term_convert(terms, result, term_types[formula->result_type]),
                     term_convert(terms, term_parse(terms, formula->flag, bindings), TYPE_BOOL)};
}

static const Meaning *meaning_of(Block *block, const IsaInst *inst, const Formula *formula)
{
    Meaning *meaning = &block->meanings[inst->op][inst->clamp];
    if (!meaning->is_parsed)
        *meaning = parse(&block->terms, formula);
    return meaning;
}

static bool can_translate(Block *block, const IsaInst *inst, const Formula *formula)
{
    const Meaning *meaning = meaning_of(block, inst, formula);
    unsigned width = result_float_width(isa_info(inst->op));
    if (width && (mode_field(block->wave, MODE_ROUND_SHIFT, width) || (width == 64 && (inst->omod || inst->clamp))))
        return false;
    return meaning->result && meaning->flag && isa_has(inst->op, ISA_READS_EXEC);
}

static Words flush_denormals(Graph *graph, Words words, unsigned width)
{
    Value *top = width == 64 ? &words.high : &words.low;
    if (width == 32 && graph->nodes[*top].is_flushed)
        return words;
    Value is_tiny = graph_op_with(graph, AVX_vpcmpeqd, graph_op_with(graph, AVX_vpand, *top, exponent_bits(width)), 0);
    *top = graph_op(graph, AVX_vpand, *top,
                    graph_not(graph, graph_op_with(graph, AVX_vpsrlvd, is_tiny, width == 16 ? 17 : 1)));
    graph->nodes[*top].is_flushed |= width == 32;
    if (width == 64)
        words.low = graph_op(graph, AVX_vpandn, is_tiny, words.low);
    return words;
}

static Value pack(Graph *graph, Value low, Value high)
{
    return graph_op(graph, AVX_vpor, graph_op_with(graph, AVX_vpand, low, 0xffff),
                    graph_op_with(graph, AVX_vpsllvd, high, 16));
}

static Value select_packed(Graph *graph, Value word, unsigned modifiers, Part part, bool has_signs)
{
    Value low = graph_op_with(graph, AVX_vpsrlvd, word, modifiers & MODIFIER_HIGH_HALF ? 16 : 0);
    Value high = graph_op_with(graph, AVX_vpsrlvd, word, modifiers & MODIFIER_HIGH_FROM_LOW ? 0 : 16);
    low = graph_op_with(graph, AVX_vpxor, low, has_signs && modifiers & MODIFIER_NEG ? 0x8000 : 0);
    high = graph_op_with(graph, AVX_vpxor, high, has_signs && modifiers & MODIFIER_NEG_HIGH ? 0x8000 : 0);
    if (part != WHOLE)
        return part == LOW_OF_PACKED ? low : high;
    return modifiers ? pack(graph, low, high) : word;
}

static Value apply_modifiers(Graph *graph, Value top, Modification modification)
{
    top = graph_op_with(graph, AVX_vpsrlvd, top, modification.shift);
    return graph_op_with(graph, AVX_vpxor, graph_op_with(graph, AVX_vpand, top, ~modification.cleared),
                         modification.flipped);
}

static Words as_lane_type(Graph *graph, Words words, LaneType type)
{
    if (type == LANE_u16)
        words.low = graph_op_with(graph, AVX_vpand, words.low, 0xffff);
    else if (type == LANE_i16)
        words.low = graph_op_with(graph, AVX_vpsravd, graph_op_with(graph, AVX_vpsllvd, words.low, 16), 16);
    else if (type == LANE_f16)
        words.low = lanewise_from_half(graph, words.low);
    return words;
}

static bool is_moved(const IsaInst *inst, unsigned index)
{
    return index == 0 && inst->dpp.kind && inst->src[0].kind == OPERAND_VGPR;
}

static Words fetch(Block *block, const IsaInst *inst, unsigned index, Part part)
{
    Graph *graph = &block->graph;
    Operand source = inst->src[index];
    Words words = {is_moved(inst, index) ? graph_row(graph, RSP, offsetof(Frame, moved)) : run_read(block, source, 0),
                   source.width == 2 ? run_read(block, source, 1) : 0};
    IsaType type = isa_source_type(inst, index);
    unsigned width = float_width(type);
    Value *top = words.high ? &words.high : &words.low;
    if (is_packed(type))
        *top = select_packed(graph, *top, source.modifiers, part, width || part == WHOLE);
    else if (source.modifiers)
        *top = apply_modifiers(graph, *top, modification_of(inst, index));
    if (flushes_source(block->wave, inst->op, width))
        words = flush_denormals(graph, words, width);
    return as_lane_type(graph, words, source.modifiers & MODIFIER_F16 ? LANE_f16 : LANE_none);
}

static Value modify_result(Block *block, const IsaInst *inst, Value value)
{
    enum { CMP_UNORDERED = 3 };
    Graph *graph = &block->graph;
    value = graph_op_with(graph, AVX_vmulps, value, float_to_bits(output_factor(inst)));
    if (!inst->clamp)
        return value;
    Value clamped = graph_op_with(graph, AVX_vminps, graph_op_with(graph, AVX_vmaxps, value, 0), float_to_bits(1));
    if (clamps_nan(block->wave))
        return clamped;
    return graph_select(graph, graph_numbered_op(graph, AVX_vcmpps, value, value, CMP_UNORDERED), value, clamped);
}

static Words finish_float(Block *block, const IsaInst *inst, unsigned width, Words words)
{
    Graph *graph = &block->graph;
    if ((inst->omod || inst->clamp) && width == 16)
        words.low = lanewise_to_half(graph, modify_result(block, inst, lanewise_from_half(graph, words.low)));
    else if (inst->omod || inst->clamp)
        words.low = modify_result(block, inst, words.low);
    return flushes_result(block->wave, width) ? flush_denormals(graph, words, width) : words;
}

static void set_variables(Block *block, const IsaInst *inst, const Formula *formula, Part part)
{
    Graph *graph = &block->graph;
    const IsaInfo *info = isa_info(inst->op);
    Words *variables = block->lanewise.variables;
    for (unsigned index = 0; index < info->src_count; index++) {
        if (info->src[index] == ISA_MASK)
            variables[VARIABLE_BIT].low = run_read_mask(block, inst->src[index]);
        else if (index < VARIABLE_BIT)
            variables[index] = as_lane_type(graph, fetch(block, inst, index, part), formula->source_types[index]);
    }
    variables[VARIABLE_IS_IEEE].low = graph_constant(graph, block->wave->mode & MODE_IEEE ? UINT32_MAX : 0);
    variables[VARIABLE_SIGNS].low = graph_constant(graph, formula_signs(inst));
    variables[VARIABLE_LANE_BIT].low =
        graph_row(graph, CONSTANTS, x86_constant(&block->as, lane_bits, sizeof lane_bits));
}

static Outcome compute_part(Block *block, const IsaInst *inst, const Formula *formula, Part part)
{
    Graph *graph = &block->graph;
    const Meaning *meaning = meaning_of(block, inst, formula);
    set_variables(block, inst, formula, part);
    lanewise_begin(&block->lanewise);
    Words result = lanewise_compute(&block->lanewise, meaning->result);
    if (formula->result_type == LANE_f16)
        result.low = lanewise_to_half(graph, result.low);
    else if (formula->result_type == LANE_u16 || formula->result_type == LANE_i16)
        result = as_lane_type(graph, result, LANE_u16);
    unsigned width = result_float_width(isa_info(inst->op));
    if (width)
        result = finish_float(block, inst, width, result);
    return (Outcome){result, lanewise_compute(&block->lanewise, meaning->flag).low};
}

static Outcome compute(Block *block, const IsaInst *inst, const Formula *formula)
{
    Graph *graph = &block->graph;
    bool has_parts = is_packed(isa_info(inst->op)->dst[0]);
    Outcome outcome = compute_part(block, inst, formula, has_parts ? LOW_OF_PACKED : WHOLE);
    Value *low = &outcome.result.low;
    if (has_parts) {
        *low = pack(graph, *low, compute_part(block, inst, formula, HIGH_OF_PACKED).result.low);
    } else if (has_half_result(inst)) {
        Value old = run_read(block, inst->dst[0], 0);
        *low = writes_high_half(inst) ? pack(graph, old, *low)
                                      : graph_op(graph, AVX_vpor, graph_op_with(graph, AVX_vpand, *low, 0xffff),
                                                 graph_op_with(graph, AVX_vpand, old, 0xffff0000));
    }
    if (is_moved(inst, 0)) {
        Value lanes = run_lanes_of(block, graph_word(graph, frame_place(offsetof(Frame, moved_lanes))));
        outcome.flag = graph_op(graph, AVX_vpand, outcome.flag, lanes);
        if (inst->dst[0].kind == OPERAND_VGPR)
            *low = graph_select(graph, lanes, *low, run_read(block, inst->dst[0], 0));
    }
    return outcome;
}

static void commit(Block *block, const IsaInst *inst, Outcome outcome)
{
    Operand result = inst->dst[0];
    if (result.kind != OPERAND_VGPR) {
        run_write(block, result.kind == OPERAND_SGPR ? result : operand_sgpr(SGPR_EXEC, 1), 0, outcome.flag);
        return;
    }
    run_write(block, result, 0, outcome.result.low);
    if (result.width == 2)
        run_write(block, result, 1, outcome.result.high);
    run_write(block, inst->dst[1], 0, outcome.flag);
}

/* DPP crosses chunks, so it is done before the run. */
static void move_source(Block *block, const IsaInst *inst)
{
    Assembler *as = &block->as;
    LanePattern pattern = lanes_of_dpp(inst->dpp);
    run_end(block);
    x86_load_own_address(as, RDI, x86_constant(as, &pattern, sizeof pattern));
    x86_op(as, X86_MOV, BITS_32, RSI, sgpr_place(SGPR_EXEC));
    x86_op(as, X86_LEA, BITS_64, RDX, in_memory(VGPRS, NO_REGISTER, (ptrdiff_t)(inst->src[0].reg * sizeof(Row))));
    x86_op(as, X86_LEA, BITS_64, RCX, frame_place(offsetof(Frame, moved)));
    x86_call(as, (uintptr_t)quick_gather);
    x86_op(as, X86_STORE, BITS_32, RAX, frame_place(offsetof(Frame, moved_lanes)));
}

bool vector_step_translate(Block *block, const Step *step)
{
    unsigned count = 1U + step->inst->is_dual;
    Outcome outcomes[2];
    for (unsigned i = 0; i < count; i++)
        if (!can_translate(block, &step->inst[i], step->formula[i]))
            return false;
    run_make_room(block);
    for (const IsaInst *inst = step->inst; inst < step->inst + count; inst++)
        for (unsigned index = 0; index < isa_info(inst->op)->src_count; index++)
            if (isa_info(inst->op)->src[index] != ISA_MASK)
                run_settle(block, inst->src[index]);
    if (is_moved(step->inst, 0))
        move_source(block, step->inst);
    for (unsigned i = 0; i < count; i++)
        outcomes[i] = compute(block, &step->inst[i], step->formula[i]);
    while (count--)
        commit(block, &step->inst[count], outcomes[count]);
    return true;
}
