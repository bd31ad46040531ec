/* Computes each pure operation on constants, to the bits that the hardware would give. */
#include "middle/ir/fold.h"
#include "base/half.h"

#include <float.h>
#include <math.h>

uint64_t ir_multiply_high(uint64_t x, uint64_t y)
{
    uint64_t x0 = (uint32_t)x, x1 = x >> 32, y0 = (uint32_t)y, y1 = y >> 32;
    uint64_t first = x1 * y0 + (x0 * y0 >> 32), second = x0 * y1 + (uint32_t)first;
    return x1 * y1 + (first >> 32) + (second >> 32);
}

bool ir_compare_integers(uint32_t predicate, unsigned bits, uint64_t x, uint64_t y)
{
    bool is_less = predicate & IR_SIGNED ? sign_extend(x, bits) < sign_extend(y, bits) : x < y;
    if (x == y)
        return predicate & IR_EQUAL;
    return predicate & (is_less ? IR_LESS : IR_GREATER);
}

static uint64_t shift_right_signed(int64_t value, unsigned count)
{
    return value < 0 ? ~(~(uint64_t)value >> count) : (uint64_t)value >> count;
}

static uint64_t reverse_bits(uint64_t value)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 32; i++)
        result |= (value >> i & 1) << (31 - i);
    return result;
}

static uint64_t permute_bytes(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        result |= (bytes >> (selectors >> shift & 7) * 8 & 0xff) << shift;
    return result;
}

static uint64_t evaluate_integer(IrOp op, unsigned bits, uint64_t x, uint64_t y, uint64_t z)
{
    int64_t sx = sign_extend(x, bits), sy = sign_extend(y, bits);
    unsigned count = y & (bits - 1);
    switch (op) {
    case IR_ADD: return x + y;
    case IR_SUB: return x - y;
    case IR_MUL: return x * y;
    case IR_UMULHI: return bits == 64 ? ir_multiply_high(x, y) : x * y >> bits;
    case IR_SMULHI:
        return bits == 64 ? ir_multiply_high(x, y) - (sx < 0 ? y : 0) - (sy < 0 ? x : 0) : (uint64_t)(sx * sy) >> bits;
    case IR_SDIV:
        if (sy == -1)
            return -x;
        return sy ? (uint64_t)(sx / sy) : UINT64_MAX;
    case IR_UDIV: return y ? x / y : UINT64_MAX;
    case IR_SREM:
        if (sy == -1)
            return 0;
        return sy ? (uint64_t)(sx % sy) : x;
    case IR_UREM: return y ? x % y : x;
    case IR_AND: return x & y;
    case IR_OR: return x | y;
    case IR_XOR: return x ^ y;
    case IR_SHL: return x << count;
    case IR_LSHR: return x >> count;
    case IR_ASHR: return shift_right_signed(sx, count);
    case IR_SMIN: return sx < sy ? x : y;
    case IR_SMAX: return sx > sy ? x : y;
    case IR_UMIN: return MIN(x, y);
    case IR_UMAX: return MAX(x, y);
    case IR_POPCOUNT: return count_ones(x);
    case IR_CLZ: return 32 - bit_length(x);
    case IR_CTZ: return x ? trailing_zeros(x) : 32;
    case IR_BITREVERSE: return reverse_bits(x);
    case IR_FUNNEL: return (x << 32 | y) >> (z & 31);
    case IR_PERMUTE: return permute_bytes(x << 32 | y, z);
    default: internal_error("%s is not an integer operation", ir_ops[op].name);
    }
}

double ir_float_value(IrType type, uint64_t bits)
{
    return type == IR_F32 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
}

/* Every NaN becomes the same one, since hosts differ in those that they make. */
static uint64_t float_bits(IrType type, double value)
{
    if (isnan(value))
        return type == IR_F32 ? 0x7fc00000 : 0x7ff8000000000000;
    return type == IR_F32 ? float_to_bits((float)value) : double_to_bits(value);
}

static double minimum(double x, double y)
{
    return isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}

static double flush_denormal(IrType type, double value)
{
    return type == IR_F32 && fabs(value) < FLT_MIN ? copysign(0, value) : value;
}

/* A double has over twice the digits of a float, so rounding to it first is harmless in all of these but fma. */
static double evaluate_float(IrOp op, IrType type, const uint64_t *args)
{
    double x = ir_float_value(type, args[0]), y = ir_float_value(type, args[1]), z = ir_float_value(type, args[2]);
    switch (op) {
    case IR_FADD: return x + y;
    case IR_FSUB: return x - y;
    case IR_FMUL: return x * y;
    case IR_FDIV:
    case IR_FDIV_KEYED: return x / y;
    case IR_IEEE_FMA:
    case IR_FMA: return type == IR_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    case IR_FSQRT: return sqrt(x);
    case IR_FMIN: return minimum(x, y);
    case IR_FMAX: return -minimum(-x, -y);
    case IR_FLOOR: return floor(x);
    case IR_CEIL: return ceil(x);
    case IR_FTRUNC: return trunc(x);
    case IR_RINT: return rint(x);
    case IR_LDEXP: return ldexp(x, (int)sign_extend(args[1], 32));
    case IR_APPROX_RCP: return flush_denormal(type, 1 / flush_denormal(type, x));
    case IR_APPROX_RSQRT: return 1 / sqrt(flush_denormal(type, x));
    case IR_APPROX_SQRT: return sqrt(flush_denormal(type, x));
    case IR_APPROX_EXP2: return flush_denormal(type, exp2(x));
    case IR_APPROX_LOG2: return log2(flush_denormal(type, x));
    default: internal_error("%s is not a float operation", ir_ops[op].name);
    }
}

/* The reciprocal of the significand, with the significand's top word added to its own; see select/float.c. */
static uint64_t divisor_key(IrType type, uint64_t bits)
{
    double significand = frexp(ir_float_value(type, bits), &(int){0});
    if (type == IR_F32)
        return (uint32_t)(float_to_bits(1 / (float)significand) + float_to_bits((float)significand));
    return double_to_bits(1 / significand) + (double_to_bits(significand) & ~low_mask(32));
}

/* The IR_CLASS_ bit: two kinds of NaN, then from minus infinity up to plus infinity. */
static uint64_t float_class(IrType type, uint64_t bits)
{
    double value = ir_float_value(type, bits), size = fabs(value);
    if (isnan(value))
        return bits >> (type == IR_F32 ? 22 : 51) & 1 ? 2 : 1;
    double least_normal = type == IR_F32 ? FLT_MIN : DBL_MIN;
    unsigned rank = (unsigned)((size > 0) + (size >= least_normal) + (size > DBL_MAX));
    return signbit(value) ? 0x20u >> rank : 0x40u << rank;
}

static bool compare_floats(uint32_t predicate, double x, double y)
{
    if (x < y || x > y)
        return predicate & (x < y ? IR_LESS : IR_GREATER);
    return predicate & (x == y ? IR_EQUAL : IR_UNORDERED);
}

static uint64_t float_to_integer(double value, unsigned bits, bool is_signed)
{
    double limit = ldexp(1, (int)bits - is_signed);
    if (value >= limit)
        return low_mask(bits - is_signed);
    if (is_signed && value <= -limit)
        return ~low_mask(bits - 1);
    if (is_signed && value < 0)
        return (uint64_t)(int64_t)value;
    return value > 0 ? (uint64_t)value : 0;
}

static bool cast_space(IrType from, IrType to, uint64_t pointer, uint64_t *result)
{
    bool from_narrow = ir_type_bits(from) == 32, to_narrow = ir_type_bits(to) == 32;
    *result = from_narrow ? 0 : pointer;
    if (to_narrow)
        *result = UINT32_MAX;
    return from_narrow == to_narrow || pointer == (from_narrow ? UINT32_MAX : 0);
}

static bool evaluate(const IrInst *inst, const uint64_t *args, uint64_t *result)
{
    IrType type = inst->type, from = ir_arg(inst, 0)->type;
    unsigned bits = ir_type_bits(from);
    uint64_t x = args[0], y = args[1], sign = low_mask(bits) ^ low_mask(bits - 1);
    int64_t sx = sign_extend(x, bits);
    switch (inst->op) {
    case IR_SELECT: *result = x ? y : args[2]; break;
    case IR_ICMP: *result = ir_compare_integers(inst->as.predicate, bits, x, y); break;
    case IR_FCMP: *result = compare_floats(inst->as.predicate, ir_float_value(from, x), ir_float_value(from, y)); break;
    case IR_FCLASS: *result = (float_class(from, x) & y) != 0; break;
    case IR_FNEG: *result = x ^ sign; break;
    case IR_FABS: *result = x & ~sign; break;
    case IR_COPYSIGN: *result = (x & ~sign) | (y & sign); break;
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_BITCAST: *result = x; break;
    case IR_SEXT: *result = (uint64_t)sx; break;
    case IR_FCONVERT: *result = float_bits(type, ir_float_value(from, x)); break;
    case IR_FTOS:
    case IR_FTOU: *result = float_to_integer(ir_float_value(from, x), ir_type_bits(type), inst->op == IR_FTOS); break;
    case IR_STOF: *result = type == IR_F32 ? float_to_bits((float)sx) : double_to_bits((double)sx); break;
    case IR_UTOF: *result = type == IR_F32 ? float_to_bits((float)x) : double_to_bits((double)x); break;
    case IR_SPACECAST: return cast_space(from, type, x, result);
    case IR_DIVISOR_KEY: *result = divisor_key(type, x); break;
    case IR_PACK: *result = x | y << 32; break;
    case IR_EXTRACT: *result = inst->as.index ? x >> 32 : x; break;
    case IR_PTRADD: *result = x + y; break;
    case IR_TO_HALF: *result = half_from_double(ir_float_value(from, x)); break;
    case IR_FROM_HALF: *result = float_bits(type, half_to_double((uint32_t)x)); break;
    case IR_IN_BANK:
    case IR_APPROX_SIN:
    case IR_APPROX_COS: return false;
    default:
        *result = ir_is_float(type) ? float_bits(type, evaluate_float(inst->op, type, args))
                                    : evaluate_integer(inst->op, bits, x, y, args[2]);
    }
    return true;
}

bool ir_evaluate(const IrInst *inst, const uint64_t *args, uint64_t *result)
{
    uint64_t padded[3] = {0};
    if (!ir_op_is(inst, OP_PURE) || ir_op_is(inst, OP_PACKED) || !inst->arg_count || inst->type >= IR_WORDS3 ||
        ir_arg(inst, 0)->type >= IR_WORDS3)
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        padded[i] = args[i];
    if (!evaluate(inst, padded, result))
        return false;
    *result &= low_mask(ir_type_bits(inst->type));
    return true;
}

IrInst *ir_fold(IrFunc *fn, const IrInst *inst)
{
    uint64_t args[3] = {0}, result;
    if (inst->arg_count > COUNT_OF(args))
        return NULL;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (ir_arg(inst, i)->op != IR_CONST)
            return NULL;
        args[i] = ir_arg(inst, i)->as.bits;
    }
    return ir_evaluate(inst, args, &result) ? ir_const(fn, inst->type, result) : NULL;
}
