/* __int128, which lives in memory and is computed as two words of 64 bits. */
#include "front/lower/emitter.h"

typedef struct {
    IrInst *low, *high;
} Wide;

static IrInst *binary(Emitter *e, IrOp op, IrInst *x, IrInst *y)
{
    return emit_binary(e, op, x, y, 0);
}

static IrInst *compare(Emitter *e, uint32_t predicate, IrInst *x, IrInst *y)
{
    return emit_folded(ir_compare(&e->b, predicate, x, y));
}

static IrInst *as_word(Emitter *e, IrInst *x)
{
    return emit_resize(e, x, IR_I64, false);
}

static Wide load_wide(Emitter *e, Place place)
{
    Place second = place_offset(e, place, sizeof(uint64_t));
    IrInst *low = ir_load(&e->b, IR_I64, place.address, place.align);
    return (Wide){low, ir_load(&e->b, IR_I64, second.address, second.align)};
}

static void store_wide(Emitter *e, Place place, Wide x)
{
    Place second = place_offset(e, place, sizeof(uint64_t));
    ir_store(&e->b, place.address, x.low, place.align);
    ir_store(&e->b, second.address, x.high, second.align);
}

static Wide choose(Emitter *e, IrInst *condition, Wide x, Wide y)
{
    IrInst *low = ir_select(&e->b, condition, x.low, y.low);
    return (Wide){low, ir_select(&e->b, condition, x.high, y.high)};
}

static Wide each_word(Emitter *e, IrOp op, Wide x, Wide y)
{
    IrInst *low = binary(e, op, x.low, y.low);
    return (Wide){low, binary(e, op, x.high, y.high)};
}

static Wide add_or_subtract(Emitter *e, IrOp op, Wide x, Wide y)
{
    Wide sum = each_word(e, op, x, y);
    IrInst *carry = op == IR_ADD ? compare(e, IR_LESS, sum.low, x.low) : compare(e, IR_LESS, x.low, y.low);
    return (Wide){sum.low, binary(e, op, sum.high, as_word(e, carry))};
}

/* All ones for a negative value, else zero. */
static IrInst *sign_of(Emitter *e, IrInst *word, bool is_signed)
{
    return is_signed ? emit_binary_const(e, IR_ASHR, word, 63) : emit_const(e, IR_I64, 0);
}

static Wide negate_if(Emitter *e, IrInst *sign, Wide x)
{
    return add_or_subtract(e, IR_SUB, each_word(e, IR_XOR, x, (Wide){sign, sign}), (Wide){sign, sign});
}

static Wide multiply(Emitter *e, Wide x, Wide y)
{
    Wide crossed = each_word(e, IR_MUL, x, (Wide){y.high, y.low});
    IrInst *high = binary(e, IR_ADD, crossed.low, crossed.high);
    high = binary(e, IR_ADD, binary(e, IR_UMULHI, x.low, y.low), high);
    return (Wide){binary(e, IR_MUL, x.low, y.low), high};
}

/* The IR takes a count modulo 64, so the bits that cross are shifted by one and then by the rest. */
static Wide shift(Emitter *e, IrOp op, Wide x, IrInst *count)
{
    bool is_left = op == IR_SHL;
    IrOp along = is_left ? IR_SHL : IR_LSHR, back = is_left ? IR_LSHR : IR_SHL;
    IrInst *leading = is_left ? x.low : x.high, *trailing = is_left ? x.high : x.low;
    IrInst *crossing = emit_binary_const(e, back, leading, 1), *moved = binary(e, op, leading, count);
    crossing = binary(e, back, crossing, emit_binary_const(e, IR_XOR, count, 63));
    IrInst *joined = binary(e, IR_OR, binary(e, along, trailing, count), crossing),
           *fill = sign_of(e, x.high, op == IR_ASHR);
    IrInst *is_far = compare(e, IR_GREATER, count, emit_const(e, IR_I32, 63));
    IrInst *moved_far = emit_clamped_shift(e, op, leading, emit_binary_const(e, IR_SUB, count, 64));
    return is_left ? choose(e, is_far, (Wide){fill, moved_far}, (Wide){moved, joined})
                   : choose(e, is_far, (Wide){moved_far, fill}, (Wide){joined, moved});
}

static IrInst *compare_wide(Emitter *e, uint32_t predicate, Wide x, Wide y)
{
    IrInst *by_low = compare(e, predicate & ~IR_SIGNED, x.low, y.low), *by_high = compare(e, predicate, x.high, y.high);
    return ir_select(&e->b, compare(e, IR_EQUAL, x.high, y.high), by_low, by_high);
}

typedef struct {
    Place quotient, remainder;
    Wide divisor;
} Division;

/* One bit of the dividend moves into the remainder, and one bit of the quotient takes its place. */
static void division_step(Emitter *e, IrInst *index, const void *context)
{
    const Division *division = context;
    (void)index;
    Wide quotient = load_wide(e, division->quotient), remainder = load_wide(e, division->remainder);
    IrInst *overflows = emit_is_nonzero(e, sign_of(e, remainder.high, true));
    remainder = add_or_subtract(e, IR_ADD, remainder, remainder);
    remainder.low = binary(e, IR_OR, remainder.low, emit_binary_const(e, IR_LSHR, quotient.high, 63));
    IrInst *fits = binary(e, IR_OR, compare_wide(e, IR_GREATER | IR_EQUAL, remainder, division->divisor), overflows);
    store_wide(e, division->remainder,
               choose(e, fits, add_or_subtract(e, IR_SUB, remainder, division->divisor), remainder));
    quotient = add_or_subtract(e, IR_ADD, quotient, quotient);
    quotient.low = binary(e, IR_OR, quotient.low, as_word(e, fits));
    store_wide(e, division->quotient, quotient);
}

static Wide divide(Emitter *e, const Expr *expr, Wide x, Wide y)
{
    IrInst *x_sign = sign_of(e, x.high, expr->type->is_signed), *y_sign = sign_of(e, y.high, expr->type->is_signed);
    Division division = {.quotient = new_place(e, expr->type)};
    division.remainder = new_place(e, expr->type);
    division.divisor = negate_if(e, y_sign, y);
    store_wide(e, division.quotient, negate_if(e, x_sign, x));
    emit_zero(e, division.remainder, expr->type, 1);
    emit_counted_loop(e, 0, 128, division_step, &division);
    if (expr->op == OPERATOR_REMAINDER)
        return negate_if(e, x_sign, load_wide(e, division.remainder));
    IrInst *sign = binary(e, IR_XOR, x_sign, y_sign);
    return negate_if(e, sign, load_wide(e, division.quotient));
}

static Wide lower_wide(Emitter *e, const Expr *expr);

static Wide lower_binary(Emitter *e, const Expr *expr)
{
    Wide x = lower_wide(e, expr->operands[0]);
    if (expr->op == OPERATOR_SHIFT_LEFT || expr->op == OPERATOR_SHIFT_RIGHT) {
        IrOp op = expr->op == OPERATOR_SHIFT_LEFT ? IR_SHL : expr->type->is_signed ? IR_ASHR : IR_LSHR;
        return shift(e, op, x, emit_resize(e, lower_value(e, expr->operands[1]), IR_I32, false));
    }
    Wide y = lower_wide(e, expr->operands[1]);
    switch (expr->op) {
    case OPERATOR_PLUS: return add_or_subtract(e, IR_ADD, x, y);
    case OPERATOR_MINUS: return add_or_subtract(e, IR_SUB, x, y);
    case OPERATOR_STAR: return multiply(e, x, y);
    case OPERATOR_AND: return each_word(e, IR_AND, x, y);
    case OPERATOR_OR: return each_word(e, IR_OR, x, y);
    case OPERATOR_XOR: return each_word(e, IR_XOR, x, y);
    default: return divide(e, expr, x, y);
    }
}

static Wide from_scalar(Emitter *e, IrInst *x, bool is_signed)
{
    if (ir_is_int(x->type)) {
        x = emit_resize(e, x, IR_I64, is_signed);
        return (Wide){x, sign_of(e, x, is_signed)};
    }
    x = emit_convert(e, IR_FCONVERT, IR_F64, x);
    IrInst *size = ir_unary(&e->b, IR_FABS, x);
    IrInst *high = ir_unary(&e->b, IR_FLOOR, ir_binary_const(&e->b, IR_LDEXP, size, (uint64_t)-64));
    IrInst *low = binary(e, IR_FSUB, size, ir_binary_const(&e->b, IR_LDEXP, high, 64));
    low = emit_convert(e, IR_FTOU, IR_I64, low);
    high = emit_convert(e, IR_FTOU, IR_I64, high);
    return negate_if(e, sign_of(e, emit_convert(e, IR_BITCAST, IR_I64, x), true), (Wide){low, high});
}

/* The top 64 bits are converted, with the lowest set if any bit below them is. */
static IrInst *to_float(Emitter *e, Wide x, bool is_signed, IrType type)
{
    IrInst *sign = sign_of(e, x.high, is_signed);
    x = negate_if(e, sign, x);
    IrInst *zeros = emit_bit_count(e, IR_CLZ, x.high);
    x = shift(e, IR_SHL, x, zeros);
    IrInst *top = emit_convert(e, IR_UTOF, type, binary(e, IR_OR, x.high, as_word(e, emit_is_nonzero(e, x.low))));
    IrInst *size = ir_binary(&e->b, IR_LDEXP, top, binary(e, IR_SUB, emit_const(e, IR_I32, 64), zeros));
    IrInst *is_negative = emit_is_nonzero(e, sign);
    return ir_select(&e->b, is_negative, ir_unary(&e->b, IR_FNEG, size), size);
}

static bool is_computed(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER || expr->kind == EXPR_CAST || expr->kind == EXPR_UNARY ||
           expr->kind == EXPR_BINARY;
}

static Wide lower_wide(Emitter *e, const Expr *expr)
{
    if (!is_computed(expr))
        return load_wide(e, lower_to_new_place(e, expr));
    if (expr->kind == EXPR_INTEGER)
        return (Wide){emit_const(e, IR_I64, expr->as.bits.low), emit_const(e, IR_I64, expr->as.bits.high)};
    if (expr->kind == EXPR_BINARY)
        return lower_binary(e, expr);
    const Expr *operand = expr->operands[0];
    if (!type_is_int128(operand->type))
        return from_scalar(e, lower_value(e, operand), is_signed(operand->type));
    Wide x = lower_wide(e, operand);
    if (expr->kind == EXPR_CAST)
        return x;
    IrInst *ones = emit_const(e, IR_I64, UINT64_MAX);
    return expr->op == OPERATOR_MINUS ? negate_if(e, ones, x) : each_word(e, IR_XOR, x, (Wide){ones, ones});
}

bool lower_int128_into(Emitter *e, Place place, const Expr *expr)
{
    if (is_computed(expr))
        store_wide(e, place, lower_wide(e, expr));
    return is_computed(expr);
}

IrInst *lower_int128_as(Emitter *e, const Expr *expr, IrType type)
{
    Wide x = lower_wide(e, expr);
    if (type == IR_I1)
        return emit_is_nonzero(e, binary(e, IR_OR, x.low, x.high));
    return ir_is_float(type) ? to_float(e, x, is_signed(expr->type), type) : emit_resize(e, x.low, type, false);
}

IrInst *lower_int128_compare(Emitter *e, const Expr *expr, uint32_t predicate)
{
    Wide x = lower_wide(e, expr->operands[0]);
    return compare_wide(e, predicate, x, lower_wide(e, expr->operands[1]));
}
