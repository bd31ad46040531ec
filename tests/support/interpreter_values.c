/* The interpreter's arithmetic. It judges the compiler's constant folding, so it takes another way to each result:
 * digit by digit or bit by bit, as the definition goes. */
#include "tests/support/check.h"
#include "tests/support/interpreter.h"

#include <float.h>
#include <math.h>

/* Long multiplication in 16-bit digits, of operands that are extended to twice their width. */
static uint64_t high_product(uint64_t x, uint64_t y, unsigned bits, bool is_signed)
{
    enum { DIGITS = 8 };
    uint64_t digits[2][DIGITS], halves[2] = {0}, column = 0;
    for (unsigned operand = 0; operand < 2; operand++) {
        uint64_t value = operand ? y : x, extension = is_signed && value >> (bits - 1) & 1 ? UINT64_MAX : 0;
        value |= extension & ~low_mask(bits);
        for (unsigned i = 0; i < DIGITS; i++)
            digits[operand][i] = (i < 4 ? value >> 16 * i : extension) & 0xffff;
    }
    for (unsigned place = 0; place < DIGITS && 16 * place < 2 * bits; place++, column >>= 16) {
        for (unsigned i = 0; i <= place; i++)
            column += digits[0][i] * digits[1][place - i];
        halves[place / 4] |= (column & 0xffff) << 16 * (place % 4);
    }
    return bits == 64 ? halves[1] : halves[0] >> bits;
}

static uint64_t reverse_bits(uint64_t x)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < 32; i++, x /= 2)
        reversed = 2 * reversed + x % 2;
    return reversed;
}

static uint64_t ones_in(uint64_t x)
{
    uint64_t count = 0;
    for (; x; x /= 2)
        count += x % 2;
    return count;
}

static uint64_t zeros_at_bottom(uint64_t x)
{
    uint64_t count = 0;
    for (; count < 32 && x % 2 == 0; x /= 2)
        count++;
    return count;
}

/* Each byte of `selectors` picks a byte: 0 to 3 of `low`, or 4 to 7 of `high`. */
static uint64_t permute(uint64_t high, uint64_t low, uint64_t selectors)
{
    uint8_t bytes[8];
    for (unsigned i = 0; i < 4; i++, low /= 256, high /= 256) {
        bytes[i] = (uint8_t)low;
        bytes[4 + i] = (uint8_t)high;
    }
    uint64_t result = 0;
    for (uint64_t weight = 1; weight <= 0x1000000; weight *= 256)
        result += weight * bytes[selectors / weight % 8];
    return result;
}

/* The low word, after `count` steps to the right in which the high word's bits enter at its top. */
static uint64_t funnel(uint64_t high, uint64_t low, uint64_t count)
{
    for (; count; count--, high /= 2)
        low = low / 2 + high % 2 * 0x80000000;
    return low;
}

static uint64_t evaluate_integer(IrOp op, unsigned bits, uint64_t x, uint64_t y, uint64_t z)
{
    int64_t sx = sign_extend(x, bits), sy = sign_extend(y, bits);
    unsigned count = (unsigned)y & (bits - 1) & 63;
    switch (op) {
    case IR_ADD: return x + y;
    case IR_SUB: return x - y;
    case IR_MUL: return x * y;
    case IR_UMULHI: return high_product(x, y, bits, false);
    case IR_SMULHI: return high_product(x, y, bits, true);
    case IR_SDIV: return sy == -1 ? -x : sy ? (uint64_t)(sx / sy) : 0;
    case IR_SREM: return sy == -1 || !sy ? 0 : (uint64_t)(sx % sy);
    case IR_UDIV: return y ? x / y : 0;
    case IR_UREM: return y ? x % y : 0;
    case IR_AND: return x & y;
    case IR_OR: return x | y;
    case IR_XOR: return x ^ y;
    case IR_SHL: return x << count;
    case IR_LSHR: return x >> count;
    case IR_ASHR: return x >> count | (sx < 0 ? ~low_mask(bits - count) : 0);
    case IR_SMIN: return sx < sy ? x : y;
    case IR_SMAX: return sx > sy ? x : y;
    case IR_UMIN: return MIN(x, y);
    case IR_UMAX: return MAX(x, y);
    case IR_POPCOUNT: return ones_in(x);
    case IR_CLZ: return zeros_at_bottom(reverse_bits(x));
    case IR_CTZ: return zeros_at_bottom(x);
    case IR_BITREVERSE: return reverse_bits(x);
    case IR_FUNNEL: return funnel(x, y, z % 32);
    case IR_PERMUTE: return permute(x, y, z);
    default: internal_error("the interpreter lacks %s", ir_ops[op].name);
    }
}

static double to_double(IrType type, uint64_t bits)
{
    return type == IR_F32 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
}

/* For the basic operations, rounding a double result again to float is as good as rounding once. */
static uint64_t from_double(IrType type, double value)
{
    return type == IR_F32 ? float_to_bits((float)value) : double_to_bits(value);
}

static double flush(IrType type, double value)
{
    return type == IR_F32 && fabs(value) < FLT_MIN ? copysign(0, value) : value;
}

/* Either neighbour of the exact f32 result, or an f64 with 23 good bits. */
static uint64_t approximate(IrType type, double exact, uint64_t *noise)
{
    if (type == IR_F64)
        return double_to_bits(exact * (1 + ldexp((double)random_below(noise, 2001) / 1000 - 1, -23)));
    float nearest = (float)exact;
    if (isfinite(nearest) && nearest != exact && random_below(noise, 2))
        nearest = nextafterf(nearest, nearest < exact ? INFINITY : -INFINITY);
    return from_double(type, flush(type, nearest));
}

static uint64_t evaluate_float(IrOp op, IrType type, const uint64_t *args, uint64_t *noise)
{
    double x = to_double(type, args[0]), y = to_double(type, args[1]), z = to_double(type, args[2]);
    uint64_t sign = type == IR_F32 ? (uint64_t)1 << 31 : (uint64_t)1 << 63;
    switch (op) {
    case IR_FADD: return from_double(type, x + y);
    case IR_FSUB: return from_double(type, x - y);
    case IR_FMUL: return from_double(type, x * y);
    case IR_DIVISOR_KEY: return 0;
    case IR_FDIV_KEYED:
    case IR_FDIV: return from_double(type, x / y);
    case IR_IEEE_FMA:
    case IR_FMA: return from_double(type, type == IR_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z));
    case IR_FSQRT: return from_double(type, sqrt(x));
    case IR_FNEG: return args[0] ^ sign;
    case IR_FABS: return args[0] & ~sign;
    case IR_COPYSIGN: return (args[0] & ~sign) | (args[1] & sign);
    case IR_FMIN: return x == y ? args[0] | args[1] : args[isnan(x) || y < x];
    case IR_FMAX: return x == y ? args[0] & args[1] : args[isnan(x) || y > x];
    case IR_FLOOR: return from_double(type, floor(x));
    case IR_CEIL: return from_double(type, ceil(x));
    case IR_FTRUNC: return from_double(type, trunc(x));
    case IR_RINT: return from_double(type, rint(x));
    case IR_LDEXP: return from_double(type, ldexp(x, (int)sign_extend(args[1], 32)));
    case IR_APPROX_RCP: return approximate(type, 1 / flush(type, x), noise);
    case IR_APPROX_RSQRT: return approximate(type, 1 / sqrt(flush(type, x)), noise);
    case IR_APPROX_EXP2: return approximate(type, exp2(x), noise);
    case IR_APPROX_LOG2: return approximate(type, log2(flush(type, x)), noise);
    case IR_APPROX_SQRT: return approximate(type, sqrt(flush(type, x)), noise);
    default: internal_error("the interpreter lacks %s", ir_ops[op].name);
    }
}

static bool compare(uint32_t predicate, IrType type, uint64_t x, uint64_t y)
{
    if (ir_is_float(type)) {
        double a = to_double(type, x), b = to_double(type, y);
        return predicate & (a < b ? IR_LESS : a > b ? IR_GREATER : a == b ? IR_EQUAL : IR_UNORDERED);
    }
    unsigned bits = ir_type_bits(type);
    bool is_less = predicate & IR_SIGNED ? sign_extend(x, bits) < sign_extend(y, bits) : x < y;
    return predicate & (x == y ? IR_EQUAL : is_less ? IR_LESS : IR_GREATER);
}

/* The bits run from minus infinity to plus infinity, after a signalling and a quiet NaN. */
static unsigned class_bit(IrType type, uint64_t bits)
{
    double value = to_double(type, bits), size = fabs(value);
    if (isnan(value))
        return bits >> (type == IR_F32 ? 22 : 51) & 1;
    unsigned rank = isinf(value) ? 3 : size >= (type == IR_F32 ? FLT_MIN : DBL_MIN) ? 2 : size > 0;
    return signbit(value) ? 5 - rank : 6 + rank;
}

static uint64_t saturate(double value, unsigned bits, bool is_signed)
{
    double limit = ldexp(1, (int)bits - is_signed);
    if (isnan(value) || (!is_signed && value < 0))
        return 0;
    if (value >= limit)
        return low_mask(bits - is_signed);
    return is_signed ? (uint64_t)(int64_t)fmax(value, -limit) : (uint64_t)value;
}

static uint64_t evaluate(const IrInst *inst, const uint64_t *args, uint64_t *noise)
{
    IrType type = inst->type, from = ir_arg(inst, 0)->type;
    uint64_t x = args[0];
    int64_t signed_x = sign_extend(x, ir_type_bits(from));
    switch (inst->op) {
    case IR_SELECT: return x ? args[1] : args[2];
    case IR_ICMP:
    case IR_FCMP: return compare(inst->as.predicate, from, x, args[1]);
    case IR_FCLASS: return args[1] >> class_bit(from, x);
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_BITCAST: return x;
    case IR_SEXT: return (uint64_t)signed_x;
    case IR_FCONVERT: return from_double(type, to_double(from, x));
    case IR_FTOS:
    case IR_FTOU: return saturate(to_double(from, x), ir_type_bits(type), inst->op == IR_FTOS);
    case IR_STOF: return type == IR_F32 ? float_to_bits((float)signed_x) : double_to_bits((double)signed_x);
    case IR_UTOF: return type == IR_F32 ? float_to_bits((float)x) : double_to_bits((double)x);
    case IR_PACK: return x | args[1] << 32;
    case IR_EXTRACT: return x >> 32 * inst->as.index;
    case IR_PTRADD: return x + args[1];
    default:
        return ir_is_float(type) ? evaluate_float(inst->op, type, args, noise)
                                 : evaluate_integer(inst->op, ir_type_bits(type), x, args[1], args[2]);
    }
}

static bool wraps(IrOp op, unsigned bits, uint64_t x, uint64_t y, bool is_signed)
{
    uint64_t mask = low_mask(bits), sign = mask / 2 + 1, result = evaluate_integer(op, bits, x, y, 0) & mask;
    switch (op) {
    case IR_ADD: return is_signed ? (x ^ result) & (y ^ result) & sign : result < x;
    case IR_SUB: return is_signed ? (x ^ y) & (x ^ result) & sign : x < y;
    case IR_MUL:
        return (evaluate_integer(is_signed ? IR_SMULHI : IR_UMULHI, bits, x, y, 0) & mask) !=
               (is_signed && result & sign ? mask : 0);
    case IR_SHL: return (evaluate_integer(is_signed ? IR_ASHR : IR_LSHR, bits, result, y, 0) & mask) != x;
    default: return false;
    }
}

static bool breaks_promise(const IrInst *inst, const uint64_t *args)
{
    unsigned bits = ir_type_bits(inst->type);
    return ir_is_int(inst->type) && inst->arg_count == 2 &&
           ((inst->flags & IR_NO_SIGNED_WRAP && wraps(inst->op, bits, args[0], args[1], true)) ||
            (inst->flags & IR_NO_UNSIGNED_WRAP && wraps(inst->op, bits, args[0], args[1], false)));
}

uint64_t interpreter_evaluate(const IrInst *inst, const uint64_t *arguments, uint64_t *noise)
{
    uint64_t args[3] = {0};
    memcpy(args, arguments, inst->arg_count * sizeof *args);
    return (breaks_promise(inst, args) ? random_next(noise) : evaluate(inst, args, noise)) &
           low_mask(ir_type_bits(inst->type));
}

uint64_t interpreter_atomic(const IrInst *inst, uint64_t old, uint64_t operand, uint64_t comparand)
{
    static const IrOp ops[] = {IR_ADD, IR_SUB, IR_SMIN, IR_SMAX, IR_UMIN, IR_UMAX, IR_AND, IR_OR, IR_XOR};
    switch (inst->as.memory.atomic) {
    case IR_ATOMIC_INC: return old >= operand ? 0 : old + 1;
    case IR_ATOMIC_DEC: return !old || old > operand ? operand : old - 1;
    case IR_ATOMIC_SWAP: return operand;
    case IR_ATOMIC_CAS: return old == comparand ? operand : old;
    case IR_ATOMIC_FADD: return from_double(inst->type, to_double(inst->type, old) + to_double(inst->type, operand));
    default: return evaluate_integer(ops[inst->as.memory.atomic], ir_type_bits(inst->type), old, operand, 0);
    }
}
