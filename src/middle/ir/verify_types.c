/* The types and attributes that each operation allows. */
#include "middle/ir/verify.h"

#define RULE(condition, fault) \
    do {                       \
        if (!(condition))      \
            return fault;      \
    } while (0)

static IrType arg_type(const IrInst *inst, uint32_t index)
{
    return ir_arg(inst, index)->type;
}

static bool args_are(const IrInst *inst, uint32_t first, IrType type)
{
    for (uint32_t i = first; i < inst->arg_count; i++)
        if (arg_type(inst, i) != type)
            return false;
    return true;
}

static bool is_word_int(IrType type)
{
    return type == IR_I32 || type == IR_I64;
}

static bool is_one_or_two_words(IrType type)
{
    return ir_type_bits(type) == 32 || ir_type_bits(type) == 64;
}

static const char *check_same_type(const IrInst *inst, bool is_allowed)
{
    RULE(is_allowed, "the operation does not exist for this type");
    RULE(args_are(inst, 0, inst->type), "an argument's type differs from the result's");
    return NULL;
}

static const char *check_counted(const IrInst *inst, bool is_allowed)
{
    RULE(is_allowed, "the operation does not exist for this type");
    RULE(arg_type(inst, 0) == inst->type, "an argument's type differs from the result's");
    RULE(arg_type(inst, 1) == IR_I32, "the second argument must be an i32");
    return NULL;
}

static const char *check_compare(const IrInst *inst)
{
    IrType type = arg_type(inst, 0);
    uint32_t predicate = inst->as.predicate, order = predicate & IR_NOT_EQUAL;
    RULE(inst->type == IR_I1, "a comparison gives an i1");
    RULE(type == arg_type(inst, 1), "the arguments' types differ");
    if (inst->op == IR_FCMP) {
        RULE(ir_is_float(type), "fcmp takes floats");
        RULE(predicate < IR_SIGNED, "no such predicate");
        return NULL;
    }
    RULE(ir_is_int(type) || ir_is_pointer(type), "icmp takes integers or pointers");
    RULE(!(predicate & ~(uint32_t)(IR_NOT_EQUAL | IR_EQUAL | IR_SIGNED)), "no such predicate");
    RULE(!(predicate & IR_SIGNED) || order == IR_LESS || order == IR_GREATER, "only an ordering can be signed");
    return NULL;
}

static bool converts(IrOp op, IrType from, IrType to)
{
    unsigned from_bits = ir_type_bits(from), to_bits = ir_type_bits(to);
    switch (op) {
    case IR_ZEXT:
    case IR_SEXT: return ir_is_int(from) && ir_is_int(to) && from_bits < to_bits;
    case IR_TRUNC: return ir_is_int(from) && ir_is_int(to) && from_bits > to_bits;
    case IR_FCONVERT: return ir_is_float(from) && ir_is_float(to) && from != to;
    case IR_FTOS:
    case IR_FTOU: return ir_is_float(from) && is_word_int(to);
    case IR_STOF:
    case IR_UTOF: return is_word_int(from) && ir_is_float(to);
    case IR_SPACECAST: return ir_is_pointer(from) && ir_is_pointer(to) && (from == IR_PTR) != (to == IR_PTR);
    default: return from_bits == to_bits;
    }
}

static const char *check_pack(const IrInst *inst)
{
    unsigned bits = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        RULE(is_one_or_two_words(arg_type(inst, i)), "a part must have 32 or 64 bits");
        bits += ir_type_bits(arg_type(inst, i));
    }
    RULE(inst->arg_count > 1 && bits == ir_type_bits(inst->type), "the parts must add up to the result");
    return NULL;
}

static const char *check_extract(const IrInst *inst)
{
    RULE(is_one_or_two_words(inst->type), "a part must have 32 or 64 bits");
    RULE((uint64_t)inst->as.index * 32 + ir_type_bits(inst->type) <= ir_type_bits(arg_type(inst, 0)),
         "the part lies outside the whole");
    return NULL;
}

static const char *check_atomic(const IrInst *inst)
{
    IrAtomic atomic = inst->as.memory.atomic;
    RULE(atomic < IR_ATOMIC_COUNT, "no such atomic operation");
    RULE(inst->arg_count == (atomic == IR_ATOMIC_CAS ? 3u : 2u), "wrong number of arguments");
    RULE(args_are(inst, 1, inst->type), "an operand's type differs from the result's");
    RULE(inst->type > IR_I1 && inst->type < IR_WORDS3, "the operation does not exist for this type");
    if (atomic != IR_ATOMIC_SWAP && atomic != IR_ATOMIC_CAS)
        RULE(atomic == IR_ATOMIC_FADD ? ir_is_float(inst->type) : ir_is_int(inst->type),
             "the operation does not exist for this type");
    return NULL;
}

static const char *check_access(const IrInst *inst)
{
    RULE(inst->arg_count && ir_is_pointer(arg_type(inst, 0)), "the address must be a pointer");
    RULE(is_power_of_two(inst->as.memory.align), "the alignment must be a power of two");
    RULE(inst->as.memory.scope <= IR_SCOPE_SYSTEM, "no such scope");
    RULE(ir_allows_order(inst->op, inst->as.memory.order), "the operation cannot have this order");
    if (inst->op == IR_ATOMIC)
        return check_atomic(inst);
    if (inst->op == IR_LOAD)
        return inst->type > IR_I1 ? NULL : "this type cannot be in memory";
    RULE(inst->type == IR_VOID, "the operation has no result");
    if (inst->op == IR_STORE)
        return arg_type(inst, 1) > IR_I1 ? NULL : "this type cannot be in memory";
    RULE(inst->op != IR_MEMCPY || ir_is_pointer(arg_type(inst, 1)), "the source must be a pointer");
    RULE(inst->op != IR_MEMSET || arg_type(inst, 1) == IR_I8, "the value must be an i8");
    RULE(arg_type(inst, 2) == IR_I64, "the size must be an i64");
    return NULL;
}

static const char *check_call(const IrInst *inst)
{
    RULE(inst->arg_count && arg_type(inst, 0) == IR_PTR, "the callee must be a generic pointer");
    if (ir_arg(inst, 0)->op != IR_FUNC || inst->flags & IR_INDIRECT)
        return NULL;
    const IrFunc *callee = ir_arg(inst, 0)->as.func;
    RULE(inst->type == callee->result, "the result's type differs from the callee's");
    RULE(inst->arg_count - 1 == callee->params.count, "the callee takes another number of arguments");
    for (uint32_t i = 1; i < inst->arg_count; i++)
        RULE(arg_type(inst, i) == callee->params.items[i - 1].value->type,
             "an argument's type differs from the parameter's");
    return NULL;
}

static const char *check_terminator(const IrInst *inst)
{
    uint32_t targets = inst->op == IR_JUMP     ? 1
                       : inst->op == IR_BRANCH ? 2
                       : inst->op == IR_SWITCH ? inst->arg_count
                                               : 0;
    IrType result = inst->block->func->result;
    RULE(inst->type == IR_VOID, "the operation has no result");
    RULE(inst->block->succs.count == targets, "wrong number of successors");
    RULE(inst->op != IR_BRANCH || arg_type(inst, 0) == IR_I1, "the condition must be an i1");
    if (inst->op == IR_RETURN)
        RULE(inst->arg_count == (result != IR_VOID) && args_are(inst, 0, result), "the function returns another type");
    if (inst->op != IR_SWITCH)
        return NULL;
    RULE(inst->arg_count && ir_is_int(arg_type(inst, 0)), "a switch takes an integer");
    RULE(args_are(inst, 1, arg_type(inst, 0)), "a case's type differs from the value's");
    for (uint32_t i = 1; i < inst->arg_count; i++)
        RULE(ir_arg(inst, i)->op == IR_CONST, "a case must be a constant");
    return NULL;
}

static const char *check_special(const IrInst *inst)
{
    switch (inst->op) {
    case IR_SELECT:
        RULE(arg_type(inst, 0) == IR_I1, "the condition must be an i1");
        RULE(args_are(inst, 1, inst->type), "an argument's type differs from the result's");
        break;
    case IR_FCLASS:
        RULE(inst->type == IR_I1 && ir_is_float(arg_type(inst, 0)) && arg_type(inst, 1) == IR_I32,
             "fclass takes a float and an i32, and gives an i1");
        break;
    case IR_IN_BANK:
        RULE(inst->type == IR_I1 && arg_type(inst, 0) == IR_I64, "in_bank takes an i64 and gives an i1");
        break;
    case IR_ALLOCA:
        RULE(inst->type == IR_PTR_PRIVATE, "an alloca gives a private pointer");
        RULE(inst->block == inst->block->func->first, "an alloca belongs in the entry block");
        RULE(is_power_of_two(inst->as.slot.align), "the alignment must be a power of two");
        break;
    case IR_PTRADD:
        RULE(ir_is_pointer(inst->type) && arg_type(inst, 0) == inst->type,
             "the base must be a pointer of the result's type");
        RULE(arg_type(inst, 1) == ir_int_type(ir_type_bits(inst->type)), "the offset must be as wide as the pointer");
        break;
    case IR_THREAD_ID:
    case IR_BLOCK_ID:
    case IR_BLOCK_DIM:
    case IR_GRID_DIM:
    case IR_COOPERATIVE:
    case IR_SHARED_BYTES:
    case IR_GENERATION:
    case IR_TILE_LANE:
    case IR_LANE_ID: RULE(inst->type == IR_I32 && inst->as.index < 3, "this is an i32, on axis 0, 1 or 2"); break;
    case IR_CLOCK: RULE(inst->type == IR_I64, "the clock is an i64"); break;
    case IR_TO_HALF:
        RULE(inst->type == IR_I32 && arg_type(inst, 0) == IR_F32, "to_half takes an f32 and gives an i32");
        break;
    case IR_FROM_HALF:
        RULE(inst->type == IR_F32 && arg_type(inst, 0) == IR_I32, "from_half takes an i32 and gives an f32");
        break;
    case IR_MATRIX:
        RULE(inst->as.index < IR_MATRIX_COUNT && inst->type == IR_WORDS8 && arg_type(inst, 2) == IR_WORDS8,
             "a matrix product adds to 8 words");
        RULE(arg_type(inst, 0) == ir_matrix_factor_type(inst->as.index) && arg_type(inst, 1) == arg_type(inst, 0),
             "the factors have the wrong size");
        break;
    case IR_MMA:
        RULE(inst->as.index < IR_MATRIX_COUNT && inst->type == IR_WORDS4 && args_are(inst, 0, IR_I32),
             "mma takes words and gives four");
        RULE(inst->arg_count == IR_MMA_SUMS + IR_MMA_SLICE_ARGS ||
                 inst->arg_count == IR_MMA_SUMS + 2 * IR_MMA_SLICE_ARGS,
             "wrong number of arguments");
        break;
    case IR_FENCE:
        RULE(inst->type == IR_VOID, "the operation has no result");
        RULE(ir_allows_order(inst->op, inst->as.memory.order), "the operation cannot have this order");
        break;
    case IR_NAMED_BARRIER:
        RULE(inst->type == IR_I32 && arg_type(inst, 0) == IR_I32 && arg_type(inst, 1) == IR_I32 &&
                 arg_type(inst, 2) == IR_I1,
             "a named barrier takes two i32 and an i1, and gives an i32");
        RULE(inst->as.index <= IR_ARRIVE_ONLY, "no such way to arrive");
        break;
    case IR_MATCH:
        RULE(inst->type == IR_I32 && is_word_int(arg_type(inst, 0)), "match takes an i32 or an i64, and gives an i32");
        break;
    case IR_REDUCE:
        RULE(inst->type == IR_I32 && arg_type(inst, 0) == IR_I32, "reduce takes an i32 and gives one");
        RULE(inst->as.index <= IR_ATOMIC_XOR && inst->as.index != IR_ATOMIC_SUB, "values cannot be combined this way");
        break;
    case IR_SLEEP:
    case IR_CONVERGE:
    case IR_BARRIER:
    case IR_WARP_SYNC: RULE(inst->type == IR_VOID, "the operation has no result"); break;
    case IR_BALLOT:
        RULE(inst->type == IR_I32 && arg_type(inst, 0) == IR_I1, "ballot takes an i1 and gives an i32");
        break;
    default: break;
    }
    return NULL;
}

const char *ir_verify_types(const IrInst *inst)
{
    IrType type = inst->type;
    int arg_count = ir_ops[inst->op].arg_count;
    const IrInst *mask = ir_named_lanes(inst);
    RULE(arg_count == VARIES || inst->arg_count == (uint32_t)arg_count + (mask != NULL), "wrong number of arguments");
    RULE(!mask || mask->type == IR_I32, "a mask of lanes must be an i32");
    for (uint32_t i = 0; i < inst->arg_count; i++)
        RULE(arg_type(inst, i) != IR_VOID, "an argument has no value");
    RULE(inst->op >= IR_PHI, "this value belongs to no block");
    if (ir_op_is(inst, OP_TERMINATES))
        return check_terminator(inst);
    /* clang-format off */
    switch (inst->op) {
    case IR_PHI: case IR_FIRST_LANE:
        return check_same_type(inst, type != IR_VOID);
    case IR_ADD: case IR_SUB: case IR_MUL: case IR_SMULHI: case IR_UMULHI: case IR_SDIV: case IR_UDIV: case IR_SREM:
    case IR_UREM: case IR_AND: case IR_OR: case IR_XOR: case IR_SMIN: case IR_SMAX: case IR_UMIN: case IR_UMAX:
        return check_same_type(inst, ir_is_int(type));
    case IR_POPCOUNT: case IR_CLZ: case IR_CTZ: case IR_BITREVERSE: case IR_FUNNEL: case IR_PERMUTE:
    case IR_HALF2_ADD: case IR_HALF2_MUL: case IR_HALF2_FMA: case IR_HALF2_MIN: case IR_HALF2_MAX:
    case IR_SDOT4: case IR_UDOT4:
        return check_same_type(inst, type == IR_I32);
    case IR_FADD: case IR_FSUB: case IR_FMUL: case IR_FDIV: case IR_FMA: case IR_FSQRT: case IR_FNEG: case IR_FABS:
    case IR_COPYSIGN: case IR_FMIN: case IR_FMAX: case IR_FLOOR: case IR_CEIL: case IR_FTRUNC: case IR_RINT:
    case IR_APPROX_RCP: case IR_APPROX_RSQRT: case IR_APPROX_SQRT: case IR_DIVISOR_KEY: case IR_FDIV_KEYED:
        return check_same_type(inst, ir_is_float(type));
    case IR_APPROX_EXP2: case IR_APPROX_LOG2: case IR_APPROX_SIN: case IR_APPROX_COS: case IR_IEEE_FMA:
        return check_same_type(inst, type == IR_F32);
    case IR_SHL: case IR_LSHR: case IR_ASHR:
        return check_counted(inst, ir_is_int(type));
    case IR_LDEXP:
        return check_counted(inst, ir_is_float(type));
    case IR_SHUFFLE:
        return check_counted(inst, ir_type_bits(type) == 32);
    case IR_ICMP: case IR_FCMP:
        return check_compare(inst);
    case IR_ZEXT: case IR_SEXT: case IR_TRUNC: case IR_FCONVERT: case IR_FTOS: case IR_FTOU: case IR_STOF:
    case IR_UTOF: case IR_BITCAST: case IR_SPACECAST:
        return converts(inst->op, arg_type(inst, 0), type) ? NULL : "no such conversion between these types";
    case IR_PACK:
        return check_pack(inst);
    case IR_EXTRACT:
        return check_extract(inst);
    case IR_LOAD: case IR_STORE: case IR_ATOMIC: case IR_MEMCPY: case IR_MEMSET:
        return check_access(inst);
    case IR_CALL:
        return check_call(inst);
    default:
        return check_special(inst);
    }
    /* clang-format on */
}
