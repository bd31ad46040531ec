#include "random_program.h"
#include "check.h"
#include "ir_text.h"
#include "middle/ir/build.h"
#include "middle/ir/ssa.h"

enum { MOST_BLOCKS = 14, MOST_VARIABLES = 160, ARRAY_BYTES = 64, FUEL = 5 };

static const IrType value_types[] = {IR_I32, IR_I64, IR_I1, IR_F32, IR_F64, IR_I8, IR_I16, IR_I32};
enum { TYPE_COUNT = COUNT_OF(value_types) };

/* Variable 0 is fuel, which every branch backwards spends. The others take their types in turn. */
typedef struct {
    uint64_t *seed;
    IrModule *module;
    IrFunc *fn, *callee;
    IrGlobal *shared;
    IrBuilder b;
    IrBlock *blocks[MOST_BLOCKS], *trap;
    uint32_t block_count, variable_count, lane_odds;
    IrInst *at_start[MOST_BLOCKS][MOST_VARIABLES], *at_end[MOST_BLOCKS][MOST_VARIABLES], **values;
    IrInst *lane, *input, *array;
} Generator;

#define ONE_OF(g, array) ((array)[below((g), COUNT_OF(array))])

static IrInst *expression(Generator *g, IrType type, unsigned depth);

static uint32_t below(const Generator *g, size_t bound)
{
    return random_below(g->seed, (uint32_t)bound);
}

static IrType variable_type(uint32_t variable)
{
    return variable ? value_types[(variable - 1) % TYPE_COUNT] : IR_I32;
}

static IrInst *constant(Generator *g, IrType type)
{
    static const uint64_t edges[] = {0,   1,      2,          5,          24,         31,          64,
                                     255, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, UINT64_MAX};
    static const double floats[] = {0, 1, -0.5, 4, 0.1, -1e30, 3, 1e-40};
    if (ir_is_float(type))
        return ir_float(g->fn, type, ONE_OF(g, floats));
    return ir_const(g->fn, type, below(g, 3) ? ONE_OF(g, edges) : random_next(g->seed));
}

static IrInst *leaf(Generator *g, IrType type)
{
    if (type == IR_I32 && !below(g, g->lane_odds))
        return g->lane;
    if (!below(g, 5))
        return constant(g, type);
    uint32_t variable = 1 + below(g, g->variable_count - 1);
    while (variable_type(variable) != type)
        variable = 1 + variable % (g->variable_count - 1);
    return g->values[variable];
}

/* The bits of a NaN are not specified. */
static IrInst *bits_of(Generator *g, IrInst *value)
{
    if (!ir_is_float(value->type))
        return value;
    value = ir_select(&g->b, ir_compare(&g->b, IR_UNORDERED, value, value), ir_float(g->fn, value->type, 7), value);
    return ir_convert(&g->b, IR_BITCAST, ir_int_type(ir_type_bits(value->type)), value);
}

static IrInst *resize(Generator *g, IrInst *value, IrType type)
{
    IrOp op = ir_type_bits(type) < ir_type_bits(value->type) ? IR_TRUNC : below(g, 2) ? IR_SEXT : IR_ZEXT;
    return ir_convert(&g->b, op, type, value);
}

static IrInst *offset_by(Generator *g, IrInst *pointer, IrInst *bytes)
{
    IrInst *sum = ir_binary(&g->b, IR_PTRADD, pointer, resize(g, bytes, ir_int_type(ir_type_bits(pointer->type))));
    sum->flags = below(g, 2) ? IR_IN_BOUNDS : 0;
    return sum;
}

static IrInst *lane_times(Generator *g, uint64_t bytes)
{
    return ir_binary_const(&g->b, IR_MUL, g->lane, bytes);
}

/* Aligned to 8 bytes; in the input, or else in memory that is this lane's own. */
static IrInst *address(Generator *g, bool is_input, unsigned depth)
{
    IrInst *base = g->input;
    if (!is_input)
        base = below(g, 2) ? g->array : offset_by(g, ir_global_address(g->fn, g->shared), lane_times(g, ARRAY_BYTES));
    uint32_t half = (is_input ? PROGRAM_INPUT_BYTES : ARRAY_BYTES) / 2;
    if (!below(g, 4))
        base = ir_convert(&g->b, IR_SPACECAST, IR_PTR, base);
    if (below(g, 2))
        base = offset_by(g, base, ir_binary_const(&g->b, IR_AND, expression(g, IR_I32, depth), half - 8));
    return offset_by(g, base, ir_const(g->fn, IR_I32, 8 * (uint64_t)below(g, half / 8)));
}

static IrInst *load(Generator *g, IrType type, unsigned depth)
{
    bool is_input = below(g, 2);
    IrInst *value = ir_load(&g->b, type, address(g, is_input, depth), MIN(4U << below(g, 2), ir_type_bytes(type)));
    value->flags = is_input && below(g, 2) ? IR_INVARIANT : 0;
    return value;
}

static IrInst *condition(Generator *g, unsigned depth)
{
    static const IrOp logic[] = {IR_AND, IR_OR, IR_XOR};
    IrType type = ONE_OF(g, value_types);
    IrInst *x = expression(g, type, depth), *y = expression(g, type, depth);
    if (type == IR_I1)
        return ir_binary(&g->b, ONE_OF(g, logic), x, y);
    if (ir_is_float(type))
        return ir_compare(&g->b, 1 + below(g, 14), x, y);
    uint32_t predicate = 1 + below(g, 6);
    bool has_order = predicate != IR_EQUAL && predicate != IR_NOT_EQUAL;
    return ir_compare(&g->b, predicate | (has_order && below(g, 2) ? IR_SIGNED : 0), x, y);
}

static IrInst *float_expression(Generator *g, IrType type, unsigned depth)
{
    static const IrOp unary[] = {IR_FNEG, IR_FNEG, IR_FABS, IR_FLOOR, IR_CEIL, IR_FTRUNC, IR_RINT, IR_FSQRT};
    static const IrOp binary[] = {IR_FADD, IR_FSUB, IR_FMUL, IR_FDIV, IR_FMIN, IR_FMAX};
    uint32_t kind = below(g, 8);
    if (kind == 0) {
        IrOp op = below(g, 2) ? IR_STOF : IR_UTOF;
        return ir_convert(&g->b, op, type, expression(g, below(g, 4) ? IR_I32 : IR_I64, depth));
    }
    if (kind == 1)
        return ir_convert(&g->b, IR_FCONVERT, type, expression(g, type == IR_F32 ? IR_F64 : IR_F32, depth));
    IrInst *x = expression(g, type, depth);
    if (kind < 4)
        return ir_unary(&g->b, ONE_OF(g, unary), x);
    IrInst *y = expression(g, type, depth);
    if (kind == 4)
        return ir_ternary(&g->b, IR_FMA, x, y, expression(g, type, depth));
    if (kind == 5)
        return ir_binary(&g->b, IR_COPYSIGN, x, ir_convert(&g->b, IR_BITCAST, type, bits_of(g, y)));
    return ir_binary(&g->b, ONE_OF(g, binary), x, y);
}

static IrInst *word_expression(Generator *g, unsigned depth)
{
    static const IrOp unary[] = {IR_POPCOUNT, IR_CLZ, IR_CTZ, IR_BITREVERSE, IR_FIRST_LANE};
    uint32_t kind = below(g, 5);
    if (kind == 0)
        return ir_convert(&g->b, IR_BALLOT, IR_I32, expression(g, IR_I1, depth));
    IrInst *x = expression(g, IR_I32, depth);
    if (kind < 3)
        return ir_unary(&g->b, ONE_OF(g, unary), x);
    IrInst *y = expression(g, IR_I32, depth), *z = expression(g, IR_I32, depth);
    return kind == 3 ? ir_ternary(&g->b, IR_FUNNEL, x, y, z)
                     : ir_ternary(&g->b, IR_PERMUTE, x, y, ir_binary_const(&g->b, IR_AND, z, 0x07070707));
}

static IrInst *integer_expression(Generator *g, IrType type, unsigned depth)
{
    static const IrOp ops[] = {IR_ADD,  IR_ADD,  IR_ADD,  IR_SUB,  IR_MUL,    IR_MUL,   IR_AND,  IR_AND,
                               IR_OR,   IR_OR,   IR_XOR,  IR_XOR,  IR_SHL,    IR_SHL,   IR_LSHR, IR_ASHR,
                               IR_SMIN, IR_SMAX, IR_UMIN, IR_UMAX, IR_UMULHI, IR_SMULHI};
    uint32_t kind = below(g, 12);
    if (kind < 2)
        return resize(g, bits_of(g, expression(g, ONE_OF(g, value_types), depth)), type);
    if (kind == 2)
        return load(g, type, depth);
    if (kind == 3 && type == IR_I32)
        return word_expression(g, depth);
    if (kind == 4 && type == IR_I32) {
        IrOp op = below(g, 2) ? IR_FTOS : IR_FTOU;
        return ir_convert(&g->b, op, type, expression(g, below(g, 2) ? IR_F32 : IR_F64, depth));
    }
    IrOp op = ONE_OF(g, ops);
    IrInst *x = expression(g, type, depth);
    if (op == IR_SHL || op == IR_LSHR || op == IR_ASHR)
        return below(g, 3) ? ir_binary_const(&g->b, op, x, below(g, 70))
                           : ir_binary(&g->b, op, x, expression(g, IR_I32, depth));
    return ir_binary(&g->b, op, x, expression(g, type, depth));
}

static IrInst *expression(Generator *g, IrType type, unsigned depth)
{
    if (!depth || !below(g, 5))
        return leaf(g, type);
    if (!below(g, 8)) {
        IrInst *test = expression(g, IR_I1, depth - 1), *if_true = expression(g, type, depth - 1);
        return ir_select(&g->b, test, if_true, expression(g, type, depth - 1));
    }
    if (type == IR_I1)
        return condition(g, depth - 1);
    return (ir_is_float(type) ? float_expression : integer_expression)(g, type, depth - 1);
}

static IrInst *call(Generator *g)
{
    IrInst *args[MOST_VARIABLES] = {ir_func_address(g->fn, g->callee), g->input};
    for (uint32_t i = 1; i < g->callee->params.count; i++)
        args[1 + i] = expression(g, g->callee->params.items[i].value->type, 1);
    return ir_build(&g->b, IR_CALL, g->callee->result, 1 + g->callee->params.count, args);
}

static void statement(Generator *g)
{
    uint32_t variable = 1 + below(g, g->variable_count - 1);
    IrType type = variable_type(variable);
    if (type != IR_I1 && !below(g, 4)) {
        IrInst *value = bits_of(g, expression(g, type, 2));
        ir_store(&g->b, address(g, false, 1), value, MIN(4U << below(g, 2), ir_type_bytes(type)));
    } else {
        g->values[variable] = g->callee && g->callee->result == type ? call(g) : expression(g, type, 1 + below(g, 3));
    }
}

static void finish(Generator *g)
{
    if (!g->fn->is_kernel) {
        IrInst *sum = ir_const(g->fn, IR_I64, 0);
        for (uint32_t i = 0; i < g->variable_count; i++)
            sum = ir_binary(&g->b, IR_ADD, sum, resize(g, bits_of(g, g->values[i]), IR_I64));
        sum = ir_convert(&g->b, ir_is_float(g->fn->result) ? IR_STOF : IR_TRUNC, g->fn->result, sum);
        ir_build(&g->b, IR_RETURN, IR_VOID, 1, &sum);
        return;
    }
    IrInst *row = offset_by(g, g->fn->params.items[0].value, lane_times(g, PROGRAM_OUTPUT_BYTES_PER_LANE));
    for (uint32_t i = 0; i < g->variable_count; i++) {
        IrInst *value = g->values[i]->type == IR_I1 ? resize(g, g->values[i], IR_I32) : bits_of(g, g->values[i]);
        ir_store(&g->b, ir_binary_const(&g->b, IR_PTRADD, row, 8 * (uint64_t)i), value, 8);
    }
    ir_build(&g->b, IR_RETURN, IR_VOID, 0, NULL);
}

static IrBlock *later_block(const Generator *g, uint32_t from, uint32_t reach)
{
    return g->blocks[from + 1 + below(g, MIN(g->block_count - from - 1, reach))];
}

/* A dead end that several blocks share, and that no lane takes. */
static void branch_past_trap(Generator *g, IrBlock *next)
{
    if (!g->trap) {
        IrBuilder trap = ir_builder_at_end(g->trap = ir_add_block(g->fn, NULL), 0);
        ir_build(&trap, IR_TRAP, IR_VOID, 0, NULL);
    }
    IrInst *spent = ir_binary(&g->b, IR_ADD, g->values[0], g->lane);
    ir_branch(&g->b, ir_compare(&g->b, IR_EQUAL, spent, ir_const(g->fn, IR_I32, 12345)), g->trap, next);
}

static void end_block(Generator *g, uint32_t index)
{
    uint32_t kind = below(g, 10);
    if (index + 1 == g->block_count) {
        finish(g);
    } else if (kind < 2) {
        ir_jump(&g->b, later_block(g, index, 3));
    } else if (kind == 9) {
        branch_past_trap(g, later_block(g, index, 1));
    } else {
        IrInst *test = expression(g, IR_I1, 2);
        IrBlock *near = later_block(g, index, 1), *far = later_block(g, index, MOST_BLOCKS);
        if (index && kind < 5) {
            g->values[0] = ir_binary_const(&g->b, IR_ADD, g->values[0], 1);
            IrInst *has_fuel = ir_compare(&g->b, IR_LESS, g->values[0], ir_const(g->fn, IR_I32, FUEL));
            test = below(g, 3) ? ir_binary(&g->b, IR_AND, test, has_fuel) : has_fuel;
            far = g->blocks[1 + below(g, index)];
        }
        if (below(g, 2))
            ir_branch(&g->b, test, far, near);
        else
            ir_branch(&g->b, ir_binary_const(&g->b, IR_XOR, test, 1), near, far);
    }
}

static void start_function(Generator *g)
{
    g->lane = ir_build(&g->b, below(g, 2) ? IR_LANE_ID : IR_THREAD_ID, IR_I32, 0, NULL);
    g->input = g->fn->params.items[g->fn->is_kernel].value;
    if (!below(g, 4)) /* so that the rest of the frame is far away */
        ir_alloca(&g->b, 5000, 4);
    g->array = ir_alloca(&g->b, ARRAY_BYTES, 8);
    IrInst *own_shared = offset_by(g, ir_global_address(g->fn, g->shared), lane_times(g, ARRAY_BYTES));
    for (uint64_t offset = 0; offset < ARRAY_BYTES; offset += 8) {
        ir_store(&g->b, ir_binary_const(&g->b, IR_PTRADD, g->array, offset), constant(g, IR_I64), 8);
        if (g->fn->is_kernel)
            ir_store(&g->b, ir_binary_const(&g->b, IR_PTRADD, own_shared, offset), constant(g, IR_I64), 8);
    }
    g->values[0] = ir_const(g->fn, IR_I32, 0);
    for (uint32_t i = 1; i < g->variable_count; i++) {
        IrInst *param = bits_of(g, g->fn->params.items[2 + (i - 1) % (g->fn->params.count - 2)].value);
        IrInst *bits = ir_binary_const(&g->b, IR_MUL, resize(g, param, IR_I32), random_next(g->seed) | 1);
        g->values[i] = ir_is_float(variable_type(i)) ? ir_convert(&g->b, IR_STOF, variable_type(i), bits)
                                                     : resize(g, bits, variable_type(i));
    }
}

static void connect_phis(Generator *g)
{
    for (uint32_t at = 1; at < g->block_count; at++)
        for (uint32_t i = 0; i < g->variable_count; i++)
            for (uint32_t edge = 0; edge < g->blocks[at]->preds.count; edge++)
                ir_add_arg(g->fn, g->at_start[at][i], g->at_end[g->blocks[at]->preds.items[edge]->id][i]);
    ir_remove_unreachable_blocks(g->fn, g->module->arena);
    for (int round = 0; round < 3; round++)
        IR_EACH_BLOCK(block, g->fn)
            IR_EACH_PHI(phi, block)
                if (ir_phi_only_value(phi))
                    ir_replace(phi, ir_phi_only_value(phi));
}

static void fill_function(Generator *g)
{
    g->trap = NULL;
    g->block_count = 1 + below(g, MOST_BLOCKS);
    g->variable_count = 1 + TYPE_COUNT + below(g, below(g, 3) ? TYPE_COUNT : MOST_VARIABLES - TYPE_COUNT);
    g->lane_odds = 2 + below(g, 12);
    for (uint32_t i = 0; i < g->block_count; i++)
        g->blocks[i] = ir_add_block(g->fn, NULL);
    for (uint32_t index = 0; index < g->block_count; index++) {
        g->b = ir_builder_at_end(g->blocks[index], 0);
        g->values = g->at_end[index];
        if (!index)
            start_function(g);
        for (uint32_t i = 0; index && i < g->variable_count; i++)
            g->values[i] = g->at_start[index][i] = ir_phi(g->b.block, variable_type(i), 0);
        for (uint32_t count = below(g, 5); count--;)
            statement(g);
        end_block(g, index);
    }
    connect_phis(g);
}

const char *random_program(Arena *arena, uint64_t *seed)
{
    static const char *const callee_names[] = {"inner", "outer"};
    IrModule module = {.arena = arena};
    Generator *g = ARENA_NEW(arena, Generator);
    g->seed = seed;
    g->module = &module;
    g->shared = ir_add_global(&module, "shared", IR_PTR_SHARED);
    g->shared->size = (uint64_t)PROGRAM_LANES * ARRAY_BYTES;
    g->shared->align = 16;
    for (uint32_t callees = below(g, 4) ? 0 : 1 + below(g, COUNT_OF(callee_names)); callees--; g->callee = g->fn) {
        g->fn = ir_add_func(&module, callee_names[callees], ONE_OF(g, value_types));
        ir_add_param(g->fn, IR_PTR_GLOBAL);
        for (uint32_t count = 2 + below(g, 16); count--;)
            ir_add_param(g->fn, ONE_OF(g, value_types));
        fill_function(g);
    }
    g->fn = ir_add_func(&module, "k", IR_VOID);
    g->fn->is_kernel = true;
    ir_add_param(g->fn, IR_PTR_GLOBAL);
    ir_add_param(g->fn, IR_PTR_GLOBAL);
    ir_add_param(g->fn, IR_I32);
    ir_add_param(g->fn, IR_I64);
    fill_function(g);
    return module_to_text(arena, &module);
}
