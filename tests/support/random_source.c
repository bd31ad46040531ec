#include "tests/support/random_source.h"

#include "middle/ir/build.h"
#include "tests/support/check.h"

enum { VARIABLES = 10, RECENT = 8, ARRAYS = 8, MAX_NESTING = 3, SMALL_BYTES = 64, HELPERS = 2, MIDDLE = 4096 };

static const IrType variable_types[VARIABLES] = {IR_I32, IR_I32, IR_I32, IR_I32, IR_I64,
                                                 IR_I64, IR_I8,  IR_I16, IR_F32, IR_F64};

/* A large array is indexed from its middle, with indices of either sign. */
typedef struct {
    IrInst *base;
    bool is_large, is_read_only;
} Array;

typedef struct {
    uint64_t seed;
    IrModule *module;
    IrBuilder b;
    IrInst *variables[VARIABLES];
    IrInst *recent[RECENT]; /* of the current block */
    Array arrays[ARRAYS];
    uint32_t array_count, nesting, helper_count;
    IrInst *counters[MAX_NESTING + 1]; /* each holds an i32 from -40 to 40 */
    uint32_t counter_count;
    IrBlock *on_break, *on_continue;
    IrFunc *helpers[HELPERS];
} Writer;

#define PICK(w, ...) ((uint64_t[]){__VA_ARGS__})[below(w, COUNT_OF(((uint64_t[]){__VA_ARGS__})))]

static IrInst *expression(Writer *w, IrType type, unsigned depth);
static void statements(Writer *w, uint32_t count);

static uint32_t below(Writer *w, uint32_t bound)
{
    return random_below(&w->seed, bound);
}

static IrInst *flagged(IrInst *inst, uint32_t flags)
{
    inst->flags = flags;
    return inst;
}

static IrInst *word(Writer *w, int64_t value)
{
    return ir_const(w->b.fn, IR_I32, (uint64_t)value);
}

static IrBlock *new_block(Writer *w)
{
    return ir_add_block(w->b.fn, NULL);
}

static void enter(Writer *w, IrBlock *block)
{
    ir_move_block(block, NULL);
    w->b.block = block;
    memset(w->recent, 0, sizeof w->recent);
}

static IrInst *constant(Writer *w, IrType type)
{
    static const double numbers[] = {0, -0.0, 1, -1, 2, 0.25, 3, 0.1, -7.5, 1e30};
    if (ir_is_float(type))
        return ir_float(w->b.fn, type, numbers[below(w, COUNT_OF(numbers))]);
    uint64_t power = (uint64_t)1 << below(w, ir_type_bits(type)), sign = low_mask(ir_type_bits(type) - 1) + 1;
    uint64_t small = below(w, 12), any = random_next(&w->seed);
    return ir_const(
        w->b.fn, type,
        PICK(w, 0, 1, UINT64_MAX, small, small, -small, power, power - 1, -power, sign, sign - 1, any, 32, 255));
}

/* An i32 from -40 to 40. */
static IrInst *small_value(Writer *w)
{
    switch (below(w, 6)) {
    case 0: return word(w, (int)below(w, 9) - 4);
    case 1: return ir_binary_const(&w->b, IR_AND, expression(w, IR_I32, 0), 15);
    case 2: return ir_binary_const(&w->b, IR_SREM, expression(w, IR_I32, 0), 7);
    case 3: return ir_binary_const(&w->b, IR_AND, ir_build(&w->b, IR_THREAD_ID, IR_I32, 0, NULL), 31);
    default: return w->counter_count ? ir_load(&w->b, IR_I32, w->counters[below(w, w->counter_count)], 4) : word(w, 2);
    }
}

/* An i32 from -400 to 400. */
static IrInst *index_value(Writer *w)
{
    IrInst *index = small_value(w);
    if (!below(w, 3)) {
        IrInst *factor =
            below(w, 2) ? word(w, below(w, 7)) : ir_binary_const(&w->b, IR_SREM, w->b.fn->params.items[4].value, 7);
        index = flagged(ir_binary(&w->b, IR_MUL, index, factor), IR_NO_SIGNED_WRAP);
    }
    for (uint32_t terms = below(w, 4); terms; terms--) {
        IrInst *term = small_value(w);
        index = ir_binary(&w->b, below(w, 4) ? IR_ADD : IR_SUB, index, term);
        index->flags = below(w, 8) ? IR_NO_SIGNED_WRAP : 0;
    }
    return index;
}

/* Of `size` bytes, aligned to `align`. */
static IrInst *address(Writer *w, uint32_t size, uint32_t align, bool is_written)
{
    const Array *array = &w->arrays[below(w, w->array_count)];
    if (is_written && array->is_read_only)
        return address(w, size, align, true);
    IrInst *index = word(w, below(w, (SMALL_BYTES - size) / align + 1));
    if (array->is_large && below(w, 4))
        index = index_value(w);
    else if (!below(w, 12) && size == align)
        index = ir_binary_const(&w->b, IR_AND, small_value(w), SMALL_BYTES / align - 1);
    IrInst *offset =
        flagged(ir_binary_const(&w->b, IR_MUL, ir_convert(&w->b, IR_SEXT, IR_I64, index), align), IR_NO_SIGNED_WRAP);
    IrInst *pointer = flagged(ir_binary(&w->b, IR_PTRADD, array->base, offset), IR_IN_BOUNDS);
    if (below(w, 24))
        return pointer;
    IrInst *other = address(w, size, align, is_written);
    return ir_select(&w->b, expression(w, IR_I1, 1), pointer, other);
}

static IrType any_integer(Writer *w)
{
    return (IrType)PICK(w, IR_I32, IR_I32, IR_I32, IR_I64, IR_I64, IR_I16, IR_I8);
}

static IrInst *leaf(Writer *w, IrType type)
{
    IrInst *recent = w->recent[below(w, RECENT)];
    uint32_t variable = below(w, VARIABLES);
    if (recent && recent->type == type)
        return recent;
    if (!below(w, 12) || type == IR_I1)
        return constant(w, type);
    while (variable_types[variable] != type)
        variable = below(w, VARIABLES);
    return ir_load(&w->b, type, w->variables[variable], ir_type_bytes(type));
}

static IrInst *operand(Writer *w, IrType type, unsigned depth)
{
    return below(w, 5) < 2 ? constant(w, type) : expression(w, type, depth);
}

static IrInst *comparison(Writer *w, IrInst *x, IrInst *y)
{
    uint32_t orders = 1 + below(w, 6), extra = ir_is_float(x->type) ? IR_UNORDERED : IR_SIGNED;
    return ir_compare(&w->b, orders != IR_EQUAL && orders != IR_NOT_EQUAL && below(w, 2) ? orders | extra : orders, x,
                      y);
}

static IrInst *condition(Writer *w, unsigned depth)
{
    IrType type = below(w, 8) ? any_integer(w) : below(w, 2) ? IR_F32 : IR_F64;
    if (below(w, 4)) {
        IrInst *x = below(w, 4) ? expression(w, type, depth) : small_value(w);
        return comparison(w, x, operand(w, x->type, 0));
    }
    IrInst *x = expression(w, IR_I1, depth + 1), *y = operand(w, IR_I1, depth + 1);
    if (x->op == IR_ICMP && below(w, 2))
        y = comparison(w, ir_arg(x, 0), below(w, 2) ? ir_arg(x, 1) : operand(w, ir_arg(x, 0)->type, 0));
    return ir_binary(&w->b, (IrOp)PICK(w, IR_AND, IR_OR, IR_XOR), x, y);
}

static IrInst *resized(Writer *w, IrType type, IrInst *x)
{
    return ir_convert(&w->b, x->type > type ? IR_TRUNC : below(w, 2) ? IR_ZEXT : IR_SEXT, type, x);
}

static IrInst *rotation(Writer *w, IrInst *x)
{
    IrInst *count = operand(w, IR_I32, 0), *high = ir_binary(&w->b, IR_SHL, x, count);
    IrInst *low = below(w, 2) ? x : leaf(w, x->type);
    low = ir_binary(&w->b, IR_LSHR, low, ir_binary(&w->b, IR_SUB, word(w, 32), count));
    return ir_binary(&w->b, below(w, 3) ? IR_OR : IR_XOR, high, low);
}

static IrInst *integer_operation(Writer *w, IrType type, unsigned depth)
{
    uint32_t kind = below(w, 20);
    if (kind < 3)
        return resized(w, type, expression(w, below(w, 4) ? any_integer(w) : IR_I1, depth));
    if (kind == 3)
        return resized(w, type, index_value(w));
    if (kind == 4 && type >= IR_I32)
        return ir_convert(&w->b, below(w, 2) ? IR_FTOS : IR_FTOU, type,
                          expression(w, below(w, 2) ? IR_F32 : IR_F64, depth));
    if (kind == 5)
        return ir_load(&w->b, type, address(w, ir_type_bytes(type), ir_type_bytes(type), false), ir_type_bytes(type));
    IrInst *x = expression(w, type, depth), *y = operand(w, type, depth);
    if (kind == 6)
        return rotation(w, x);
    if (kind == 18 && type == IR_I64) {
        IrInst *p = address(w, 4, 4, false), *q = ir_binary(&w->b, IR_PTRADD, p, expression(w, type, depth));
        p = ir_convert(&w->b, IR_BITCAST, type, ir_binary(&w->b, IR_PTRADD, p, y));
        return ir_binary(&w->b, IR_SUB, p, ir_convert(&w->b, IR_BITCAST, type, q));
    }
    if (kind == 19)
        return ir_binary(&w->b, IR_MUL, resized(w, type, index_value(w)), below(w, 2) ? x : y);
    if (kind < 10) {
        IrInst *count = below(w, 4) ? word(w, (int64_t)PICK(w, 1, 2, 3, 8, 16, 31, 32)) : expression(w, IR_I32, depth);
        return ir_binary(&w->b, (IrOp)PICK(w, IR_SHL, IR_LSHR, IR_ASHR), x, count);
    }
    if (kind < 12) {
        y = y->op == IR_CONST && y->as.bits ? y : ir_binary_const(&w->b, IR_OR, y, 1);
        return ir_binary(&w->b, (IrOp)PICK(w, IR_SDIV, IR_UDIV, IR_SREM, IR_UREM), x, y);
    }
    IrOp op = (IrOp)PICK(w, IR_ADD, IR_ADD, IR_ADD, IR_SUB, IR_SUB, IR_MUL, IR_AND, IR_AND, IR_OR, IR_XOR, IR_SMIN,
                         IR_SMAX, IR_UMIN, IR_UMAX);
    return below(w, 6) ? ir_binary(&w->b, op, x, y) : ir_binary(&w->b, op, y, x);
}

static IrInst *float_operation(Writer *w, IrType type, unsigned depth)
{
    uint32_t kind = below(w, 8);
    if (kind == 0)
        return ir_convert(&w->b, below(w, 2) ? IR_STOF : IR_UTOF, type,
                          expression(w, below(w, 2) ? IR_I32 : IR_I64, depth));
    if (kind < 3)
        return ir_convert(&w->b, IR_FCONVERT, type, expression(w, type == IR_F32 ? IR_F64 : IR_F32, depth));
    IrInst *x = expression(w, type, depth), *y = operand(w, type, depth);
    if (kind == 3)
        return ir_unary(&w->b, (IrOp)PICK(w, IR_FNEG, IR_FNEG, IR_FABS, IR_FSQRT, IR_FLOOR), x);
    return ir_binary(&w->b, (IrOp)PICK(w, IR_FADD, IR_FSUB, IR_FMUL, IR_FDIV, IR_FMIN), x, y);
}

/* Often in the shape of a minimum or an absolute value. */
static IrInst *choice(Writer *w, IrType type, unsigned depth)
{
    IrInst *x = operand(w, type, depth), *y = operand(w, type, depth), *bound = below(w, 2) ? y : constant(w, type);
    if (!ir_is_float(type) && type != IR_I1 && !below(w, 4))
        y = ir_binary(&w->b, IR_SUB, ir_const(w->b.fn, type, 0), x);
    IrInst *test = below(w, 2) && type != IR_I1 ? comparison(w, x, bound) : expression(w, IR_I1, depth + 1);
    return below(w, 2) ? ir_select(&w->b, test, x, y) : ir_select(&w->b, test, y, x);
}

static IrInst *expression(Writer *w, IrType type, unsigned depth)
{
    IrInst *value = !depth || (type != IR_I1 && !below(w, 5)) ? leaf(w, type)
                    : !below(w, 12)                           ? choice(w, type, depth - 1)
                    : type == IR_I1                           ? condition(w, depth - 1)
                    : ir_is_float(type)                       ? float_operation(w, type, depth - 1)
                                                              : integer_operation(w, type, depth - 1);
    return w->recent[below(w, RECENT)] = value;
}

static void store(Writer *w, IrInst *to, IrInst *value)
{
    if (ir_is_float(value->type))
        value = ir_select(&w->b, ir_compare(&w->b, IR_EQUAL, value, value), value, ir_float(w->b.fn, value->type, 5));
    ir_store(&w->b, to, value, ir_type_bytes(value->type));
}

static void bulk_write(Writer *w, IrOp op, IrInst *to, IrInst *source, uint32_t size, uint32_t align)
{
    IrInst *args[] = {to, source, ir_const(w->b.fn, IR_I64, size)};
    ir_build(&w->b, op, IR_VOID, 3, args)->as.memory.align = align;
}

static void copy_or_fill(Writer *w)
{
    uint32_t align = (uint32_t)PICK(w, 1, 2, 4, 8), size = align * (1 + below(w, 4));
    IrInst *to = address(w, size, align, true), *source = address(w, size, align, false),
           *between = ir_alloca(&w->b, size, align);
    if (below(w, 4))
        bulk_write(w, IR_MEMCPY, between, source, size, align);
    else
        bulk_write(w, IR_MEMSET, between, operand(w, IR_I8, 1), size, align);
    bulk_write(w, IR_MEMCPY, to, between, size, align);
}

static void branch_on_condition(Writer *w, IrBlock *if_true, IrBlock *if_false)
{
    while (!below(w, 3)) {
        IrBlock *next = new_block(w);
        bool is_and = below(w, 2);
        ir_branch(&w->b, expression(w, IR_I1, 2), is_and ? next : if_true, is_and ? if_false : next);
        enter(w, next);
    }
    ir_branch(&w->b, expression(w, IR_I1, 2), if_true, if_false);
}

static void side(Writer *w, IrBlock *block, IrBlock *join)
{
    enter(w, block);
    w->nesting++;
    statements(w, below(w, 3));
    w->nesting--;
    ir_jump(&w->b, !w->on_break || below(w, 4) ? join : below(w, 2) ? w->on_break : w->on_continue);
}

static void if_statement(Writer *w)
{
    IrBlock *first = new_block(w), *second = new_block(w), *join = new_block(w);
    if (below(w, 6)) {
        branch_on_condition(w, first, second);
    } else {
        ir_build(&w->b, IR_SWITCH, IR_VOID, 3, (IrInst *[]){small_value(w), word(w, 2), word(w, 0)});
        ir_add_edge(w->b.block, first);
        ir_add_edge(w->b.block, second);
        ir_add_edge(w->b.block, below(w, 2) ? join : second);
    }
    side(w, first, join);
    side(w, second, join);
    enter(w, join);
}

/* The counter runs near zero or next to where it would wrap; the body sees how far it is from that origin. */
static void loop_statement(Writer *w)
{
    IrBuilder *b = &w->b;
    IrType type = below(w, 4) ? IR_I32 : IR_I64;
    bool falls = !below(w, 3), is_signed = below(w, 3);
    uint64_t lowest = is_signed ? ~low_mask(ir_type_bits(type) - 1) : 0;
    uint64_t origin = is_signed && below(w, 4) ? 0 : falls ? lowest + 24 : ~lowest - 24;
    IrInst *ends[2], *counter = ir_alloca(b, 8, 8), *seen = ir_alloca(b, 4, 4);
    for (uint32_t i = 0; i < 2; i++) {
        IrInst *end = below(w, 2) ? word(w, (i != falls) * (int64_t)below(w, 17))
                                  : ir_binary_const(b, IR_SREM, leaf(w, IR_I32), 19);
        ends[i] = flagged(ir_binary_const(b, IR_ADD, ir_convert(b, IR_SEXT, type, end), origin),
                          is_signed ? IR_NO_SIGNED_WRAP : 0);
    }
    IrInst *step = ir_const(b->fn, type, 1 + below(w, 3));
    if (!below(w, 3))
        step = ir_binary(b, IR_ADD, ir_binary_const(b, IR_AND, leaf(w, type), 3), step);
    IrBlock *header = new_block(w), *body = new_block(w), *latch = new_block(w), *exit = new_block(w);
    IrBlock *outer_break = w->on_break, *outer_continue = w->on_continue;
    header->unroll = (uint32_t)PICK(w, 0, 0, 0, 0, IR_UNROLL_NEVER, 2, 3, 4, IR_UNROLL_FULL);
    store(w, counter, ends[0]);
    ir_jump(b, header);
    enter(w, header);
    uint32_t predicate = (falls ? IR_GREATER : IR_LESS) | (is_signed ? IR_SIGNED : 0) | (below(w, 3) ? 0 : IR_EQUAL);
    IrInst *now = ir_load(b, type, counter, 4);
    ir_branch(b, ir_compare(b, predicate, now, ends[1]), body, exit);
    enter(w, body);
    store(w, seen, ir_convert(b, IR_TRUNC, IR_I32, ir_binary_const(b, IR_SUB, now, origin)));
    w->counters[w->counter_count++] = seen;
    w->on_break = exit;
    w->on_continue = latch;
    w->nesting++;
    statements(w, 1 + below(w, 3));
    w->nesting--;
    w->counter_count--;
    w->on_break = outer_break;
    w->on_continue = outer_continue;
    ir_jump(b, latch);
    enter(w, latch);
    store(w, counter,
          flagged(ir_binary(b, falls ? IR_SUB : IR_ADD, now, step), is_signed && below(w, 4) ? IR_NO_SIGNED_WRAP : 0));
    ir_jump(b, header);
    enter(w, exit);
}

static IrInst *generic(Writer *w, IrInst *pointer)
{
    return ir_convert(&w->b, IR_SPACECAST, IR_PTR, pointer);
}

static void call(Writer *w)
{
    IrInst *args[7] = {ir_func_address(w->b.fn, w->helpers[below(w, w->helper_count)]), w->arrays[0].base,
                       w->arrays[1].base};
    args[3] = w->arrays[2 + below(w, w->array_count - 2)].base;
    args[4] = generic(w, w->variables[below(w, 4)]);
    args[5] = operand(w, IR_I32, 1);
    args[6] = operand(w, IR_I64, 1);
    IrInst *result = ir_build(&w->b, IR_CALL, IR_I32, 7, args);
    store(w, w->variables[below(w, 4)], result);
}

static void guarded_loads(Writer *w)
{
    IrInst *test = expression(w, IR_I1, 1);
    bool stores = below(w, 2);
    for (uint32_t count = 1 + below(w, 3); count; count--) {
        IrBlock *side = new_block(w), *join = new_block(w);
        IrInst *variable = w->variables[below(w, 4)];
        test = below(w, 2) ? test : expression(w, IR_I1, 1);
        ir_branch(&w->b, test, side, join);
        enter(w, side);
        IrType type = below(w, 4) ? IR_I32 : IR_I8;
        IrInst *value = resized(w, IR_I32, ir_load(&w->b, type, address(w, 4, 4, false), ir_type_bytes(type)));
        if (!below(w, 3))
            value = ir_binary(&w->b, IR_SUB, value, ir_load(&w->b, IR_I32, address(w, 4, 4, false), 4));
        store(w, variable, below(w, 2) ? value : ir_binary(&w->b, IR_XOR, value, expression(w, IR_I32, 1)));
        if (stores)
            store(w, address(w, 4, 4, true), value);
        ir_jump(&w->b, join);
        enter(w, join);
        IrInst *to = below(w, 2) ? address(w, 4, 4, true) : variable;
        store(w, to, ir_load(&w->b, IR_I32, variable, 4));
    }
}

static void statement(Writer *w)
{
    uint32_t kind = below(w, w->nesting < MAX_NESTING ? 20 : 13), variable = below(w, VARIABLES);
    IrType type = variable_types[variable];
    uint32_t size = ir_type_bytes(type);
    if (kind >= 17) {
        loop_statement(w);
    } else if (kind >= 13) {
        if_statement(w);
    } else if (kind == 12 && w->helper_count && w->nesting < 2) {
        call(w);
    } else if (kind == 5) {
        guarded_loads(w);
    } else if (kind == 11) {
        copy_or_fill(w);
    } else if (kind >= 8) {
        IrInst *to = address(w, size, size, true), *value = expression(w, type, 2);
        store(w, to,
              ir_is_int(type) && below(w, 2) ? ir_binary(&w->b, IR_ADD, ir_load(&w->b, type, to, size), value) : value);
    } else if (kind >= 6 && ir_is_int(type)) {
        IrInst *value = ir_load(&w->b, type, address(w, size, size, false), size);
        store(w, w->variables[variable],
              ir_binary(&w->b, IR_ADD, ir_load(&w->b, type, w->variables[variable], size), value));
    } else {
        store(w, w->variables[variable], operand(w, type, 1 + below(w, 4)));
    }
}

static void statements(Writer *w, uint32_t count)
{
    while (count--)
        statement(w);
}

static void add_array(Writer *w, IrInst *base, bool is_large, bool is_read_only)
{
    w->arrays[w->array_count++] = (Array){generic(w, base), is_large, is_read_only};
}

static IrInst *param(const Writer *w, uint32_t index)
{
    return w->b.fn->params.items[index].value;
}

static void begin(Writer *w, IrFunc *fn, const IrType *params)
{
    for (uint32_t i = 0; i < 6; i++)
        ir_add_param(fn, params[i]);
    w->b = (IrBuilder){.fn = fn};
    w->array_count = 0;
    enter(w, new_block(w));
}

/* Ends by storing every variable, at a place of the function's own. */
static void write_body(Writer *w, uint32_t count)
{
    for (uint32_t i = 0; i < VARIABLES; i++) {
        IrType type = variable_types[i];
        IrInst *value =
            ir_is_float(type) ? ir_convert(&w->b, IR_STOF, type, param(w, 4))
            : i < 2 ? ir_load(&w->b, type, ir_binary_const(&w->b, IR_PTRADD, w->arrays[1].base, 4 * (uint64_t)i), 4)
                    : resized(w, type, param(w, 4 + i % 2));
        w->variables[i] = ir_alloca(&w->b, ir_type_bytes(type), ir_type_bytes(type));
        store(w, w->variables[i], below(w, 6) ? value : constant(w, type));
    }
    statements(w, count);
    for (uint32_t i = 0; i < VARIABLES; i++) {
        IrInst *to = ir_binary_const(&w->b, IR_PTRADD, w->arrays[0].base,
                                     3600 + 8 * ((uint64_t)w->helper_count * VARIABLES + i));
        store(w, to, ir_load(&w->b, variable_types[i], w->variables[i], ir_type_bytes(variable_types[i])));
    }
}

static void write_helper(Writer *w)
{
    IrFunc *fn = ir_add_func(w->module, w->helper_count ? "second" : "first", IR_I32);
    fn->inlining = below(w, 6) ? IR_INLINE_AUTO : IR_INLINE_NEVER;
    begin(w, fn, (IrType[]){IR_PTR, IR_PTR, IR_PTR, IR_PTR, IR_I32, IR_I64});
    for (uint32_t i = 0; i < 3; i++)
        add_array(w, param(w, i), i < 2, i == 2);
    write_body(w, 2);
    store(w, param(w, 3), expression(w, IR_I32, 2));
    ir_build(&w->b, IR_RETURN, IR_VOID, 1, (IrInst *[]){expression(w, IR_I32, 1)});
    w->helpers[w->helper_count++] = fn;
}

static IrInst *new_variable(Writer *w, const char *name, IrType space)
{
    IrGlobal *global = ir_add_global(w->module, name, space);
    uint8_t *bytes = arena_alloc(w->module->arena, SMALL_BYTES);
    for (uint32_t i = 0; i < SMALL_BYTES; i++)
        bytes[i] = (uint8_t)below(w, 256);
    global->size = SMALL_BYTES;
    global->align = 8;
    global->is_immutable = space == IR_PTR_CONSTANT;
    global->bytes = global->is_immutable ? bytes : NULL;
    return ir_global_address(w->b.fn, global);
}

static void write_kernel(Writer *w)
{
    IrFunc *fn = ir_add_func(w->module, "k", IR_VOID);
    fn->is_kernel = true;
    begin(w, fn, (IrType[]){IR_PTR_GLOBAL, IR_PTR_GLOBAL, IR_PTR_GLOBAL, IR_PTR_CONSTANT, IR_I32, IR_I64});
    fn->params.items[2].is_restrict = fn->params.items[3].is_aggregate = true;
    fn->params.items[3].size = SOURCE_AGGREGATE_BYTES;
    for (uint32_t i = 0; i < 3; i++)
        add_array(w, ir_binary_const(&w->b, IR_PTRADD, param(w, i), MIDDLE), true, i == 2 && below(w, 2));
    IrInst *sources[] = {param(w, 3), new_variable(w, "table", IR_PTR_CONSTANT), param(w, 0)};
    for (uint32_t i = 0; i < 4; i++) {
        IrInst *array = i ? ir_alloca(&w->b, SMALL_BYTES, 8) : new_variable(w, "tile", IR_PTR_SHARED);
        bulk_write(w, IR_MEMCPY, array, sources[below(w, 3)], SMALL_BYTES, 8);
        add_array(w, array, false, i == 1);
    }
    write_body(w, 2 + below(w, 8));
    ir_build(&w->b, IR_RETURN, IR_VOID, 0, NULL);
}

IrModule *random_source(Arena *arena, uint64_t seed)
{
    Writer w = {.seed = seed, .module = ARENA_NEW(arena, IrModule)};
    w.module->arena = arena;
    for (uint32_t count = below(&w, HELPERS + 1); count; count--)
        write_helper(&w);
    write_kernel(&w);
    return w.module;
}
