/* Prvalues of scalar type. */
#include "front/lower/emitter.h"

static IrInst *convert_arithmetic(Emitter *e, IrInst *x, const Type *from, const Type *to)
{
    IrType type = ir_type_of(to);
    if (type == IR_I1)
        return emit_is_nonzero(e, x);
    if (ir_is_int(x->type) && ir_is_int(type))
        return emit_resize(e, x, type, is_signed(from));
    if (ir_is_int(x->type)) {
        x = emit_resize(e, x, MAX(x->type, IR_I32), is_signed(from));
        return emit_convert(e, is_signed(from) ? IR_STOF : IR_UTOF, type, x);
    }
    if (ir_is_float(type))
        return emit_convert(e, IR_FCONVERT, type, x);
    return emit_resize(e, emit_float_to_integer(e, x, MAX(type, IR_I32), is_signed(to)), type, false);
}

static IrInst *reinterpret(Emitter *e, IrInst *x, const Type *from, const Type *to)
{
    IrType type = ir_type_of(to);
    if (x->type == type)
        return x;
    x = ir_is_int(x->type) ? emit_resize(e, x, IR_I64, is_signed(from)) : emit_convert(e, IR_BITCAST, IR_I64, x);
    return ir_is_int(type) ? emit_resize(e, x, type, false) : emit_convert(e, IR_BITCAST, type, x);
}

static IrInst *load_word(Emitter *e, Place place, IrType type, int64_t offset)
{
    place = place_offset(e, place, offset);
    return ir_load(&e->b, type, place.address, place.align);
}

static IrInst *to_bool(Emitter *e, const Expr *operand)
{
    if (type_is_method_pointer(operand->type))
        return emit_is_nonzero(e, load_word(e, lower_readable(e, operand), IR_PTR, 0));
    IrInst *x = lower_value(e, operand);
    if (operand->type->kind == TYPE_MEMBER_POINTER)
        return ir_compare(&e->b, IR_NOT_EQUAL, x, emit_const(e, IR_I64, UINT64_MAX));
    return emit_is_nonzero(e, x);
}

static bool is_never_null(const Expr *pointer)
{
    while (pointer->kind == EXPR_CAST && pointer->as.cast.kind != CAST_DECAY &&
           pointer->as.cast.kind != CAST_REINTERPRET)
        pointer = pointer->operands[0];
    return pointer->kind == EXPR_THIS || pointer->kind == EXPR_ADDRESS;
}

static IrInst *lower_cast(Emitter *e, const Expr *expr)
{
    const Expr *operand = expr->operands[0];
    if (type_is_int128(operand->type) && expr->as.cast.kind != CAST_TO_VOID)
        return lower_int128_as(e, operand, ir_type_of(expr->type));
    switch (expr->as.cast.kind) {
    case CAST_NOOP: return lower_value(e, operand);
    case CAST_ARITHMETIC: return convert_arithmetic(e, lower_value(e, operand), operand->type, expr->type);
    case CAST_TO_BOOL: return to_bool(e, operand);
    case CAST_TO_VOID: lower_discarded(e, operand); return NULL;
    case CAST_DECAY: return lower_operand(e, operand);
    case CAST_REINTERPRET: return reinterpret(e, lower_value(e, operand), operand->type, expr->type);
    default:
        if (is_never_null(operand))
            return emit_generic(e, lower_pointee(e, expr).address);
        IrInst *pointer = lower_value(e, operand);
        if (layout_is_virtual_cast(expr))
            return emit_to_base(e->lowering, &e->b, pointer, operand->type->target->class, expr->type->target->class);
        return emit_offset_unless_null(&e->b, pointer, layout_cast_offset(expr));
    }
}

static uint32_t arithmetic_flags(const Emitter *e, const Type *type)
{
    if (type_is_floating(type))
        return e->lowering->options.never_contracts ? 0 : IR_CONTRACT;
    return is_signed(type) ? IR_NO_SIGNED_WRAP : 0;
}

static IrInst *lower_unary(Emitter *e, const Expr *expr)
{
    IrInst *x = lower_value(e, expr->operands[0]);
    locate(e, expr->loc);
    if (expr->op != OPERATOR_MINUS)
        return emit_binary_const(e, IR_XOR, x, UINT64_MAX);
    if (ir_is_float(x->type))
        return emit_folded(ir_unary(&e->b, IR_FNEG, x));
    return emit_binary(e, IR_SUB, emit_const(e, x->type, 0), x, arithmetic_flags(e, expr->type));
}

static IrInst *lower_binary(Emitter *e, const Expr *expr)
{
    static const struct {
        IrOp for_signed, for_unsigned, for_float;
    } operations[] = {
        [OPERATOR_PLUS] = {IR_ADD, IR_ADD, IR_FADD},
        [OPERATOR_MINUS] = {IR_SUB, IR_SUB, IR_FSUB},
        [OPERATOR_STAR] = {IR_MUL, IR_MUL, IR_FMUL},
        [OPERATOR_DIVIDE] = {IR_SDIV, IR_UDIV, IR_FDIV},
        [OPERATOR_REMAINDER] = {IR_SREM, IR_UREM, IR_UNDEF},
        [OPERATOR_AND] = {IR_AND, IR_AND, IR_UNDEF},
        [OPERATOR_OR] = {IR_OR, IR_OR, IR_UNDEF},
        [OPERATOR_XOR] = {IR_XOR, IR_XOR, IR_UNDEF},
        [OPERATOR_SHIFT_LEFT] = {IR_SHL, IR_SHL, IR_UNDEF},
        [OPERATOR_SHIFT_RIGHT] = {IR_ASHR, IR_LSHR, IR_UNDEF},
    };
    const IrBlock *block = e->b.block;
    const IrInst *start = block->last;
    IrInst *x = lower_value(e, expr->operands[0]), *y = lower_value(e, expr->operands[1]);
    locate(e, expr->loc);
    IrOp op = ir_is_float(x->type)    ? operations[expr->op].for_float
              : is_signed(expr->type) ? operations[expr->op].for_signed
                                      : operations[expr->op].for_unsigned;
    if (expr->op == OPERATOR_SHIFT_LEFT || expr->op == OPERATOR_SHIFT_RIGHT)
        return emit_clamped_shift(e, op, x, emit_resize(e, y, IR_I32, false));
    IrInst *rotation = e->b.block == block ? emit_rotation(e, op, x, y, start) : NULL;
    if (rotation)
        return rotation;
    /* The hardware's reciprocal takes a denormal for zero. */
    if (op == IR_FDIV && x->type == IR_F32 && e->lowering->options.divides_roughly &&
        e->lowering->options.flushes_denormals && !sources_in_library(e->lowering->unit->diags->sources, expr->loc))
        return emit_binary(e, IR_FMUL, x, ir_unary(&e->b, IR_APPROX_RCP, y), arithmetic_flags(e, expr->type));
    return emit_binary(e, op, x, y, expr->op <= OPERATOR_STAR ? arithmetic_flags(e, expr->type) : 0);
}

/* Null ones are equal whatever their adjustments. */
static IrInst *compare_method_pointers(Emitter *e, const Expr *expr)
{
    Place a = lower_to_new_place(e, expr->operands[0]), b = lower_to_new_place(e, expr->operands[1]);
    IrInst *function = load_word(e, a, IR_PTR, 0), *other = load_word(e, b, IR_PTR, 0);
    IrInst *offset = load_word(e, a, IR_I64, POINTER_BYTES), *other_offset = load_word(e, b, IR_I64, POINTER_BYTES);
    IrInst *offsets_differ = ir_compare(&e->b, IR_NOT_EQUAL, offset, other_offset);
    IrInst *differ = ir_binary(&e->b, IR_AND, offsets_differ, emit_is_nonzero(e, function));
    differ = ir_binary(&e->b, IR_OR, differ, ir_compare(&e->b, IR_NOT_EQUAL, function, other));
    return expr->op == OPERATOR_EQUAL ? emit_binary_const(e, IR_XOR, differ, 1) : differ;
}

static IrInst *lower_compare(Emitter *e, const Expr *expr)
{
    static const uint8_t predicates[] = {[OPERATOR_EQUAL] = IR_EQUAL,
                                         [OPERATOR_NOT_EQUAL] = IR_NOT_EQUAL,
                                         [OPERATOR_LESS] = IR_LESS,
                                         [OPERATOR_GREATER] = IR_GREATER,
                                         [OPERATOR_LESS_EQUAL] = IR_LESS | IR_EQUAL,
                                         [OPERATOR_GREATER_EQUAL] = IR_GREATER | IR_EQUAL};
    const Type *type = expr->operands[0]->type;
    if (type_is_method_pointer(type))
        return compare_method_pointers(e, expr);
    uint32_t predicate = predicates[expr->op];
    if (predicate == IR_NOT_EQUAL && type_is_floating(type))
        predicate |= IR_UNORDERED;
    else if (predicate != IR_NOT_EQUAL && predicate != IR_EQUAL && is_signed(type))
        predicate |= IR_SIGNED;
    if (type_is_int128(type))
        return lower_int128_compare(e, expr, predicate);
    IrInst *x = lower_value(e, expr->operands[0]), *y = lower_value(e, expr->operands[1]);
    locate(e, expr->loc);
    return emit_folded(ir_compare(&e->b, predicate, x, y));
}

/* This is done on the generic pointer: programs step before an array and back, which must not wrap at 32 bits. */
static IrInst *lower_pointer_add(Emitter *e, const Expr *expr)
{
    const Expr *index = expr->operands[1];
    Place base = {lower_value(e, expr->operands[0]), 1, NULL};
    int64_t stride = (int64_t)layout_size(expr->type->target);
    return place_index(e, base, lower_value(e, index), is_signed(index->type),
                       expr->op == OPERATOR_MINUS ? -stride : stride)
        .address;
}

static IrInst *lower_pointer_difference(Emitter *e, const Expr *expr)
{
    IrInst *x = emit_convert(e, IR_BITCAST, IR_I64, lower_value(e, expr->operands[0]));
    IrInst *y = emit_convert(e, IR_BITCAST, IR_I64, lower_value(e, expr->operands[1]));
    IrInst *bytes = emit_binary(e, IR_SUB, x, y, 0);
    uint64_t size = MAX(layout_size(expr->operands[0]->type->target), 1);
    return is_power_of_two(size) ? emit_binary_const(e, IR_ASHR, bytes, trailing_zeros(size))
                                 : emit_binary_const(e, IR_SDIV, bytes, size);
}

static IrInst *lower_float(Emitter *e, const Expr *literal)
{
    if (type_format(literal->type) == TYPE_LONG_DOUBLE)
        return ir_float(e->b.fn, IR_F64, (double)real_decode(literal->type, literal->as.bits));
    return emit_const(e, ir_type_of(literal->type), literal->as.bits.low);
}

static IrInst *value_arm(Emitter *e, const Expr *arm, const void *context)
{
    (void)context;
    return lower_value(e, arm);
}

static IrInst *discarded_arm(Emitter *e, const Expr *arm, const void *context)
{
    (void)context;
    lower_discarded(e, arm);
    return NULL;
}

static void lower_initialize(Emitter *e, const Expr *expr)
{
    const Expr *target = expr->operands[0];
    bool is_field = target->kind == EXPR_FIELD;
    Place place = is_field ? lower_member(e, target) : lower_place(e, target);
    lower_initializer(e, place, is_field ? target->as.field->type : target->type, expr->operands[1]);
}

IrInst *lower_value(Emitter *e, const Expr *expr)
{
    locate(e, expr->loc);
    /* An index or a shift's count needs no more bits. */
    if (type_is_int128(expr->type))
        return lower_int128_as(e, expr, IR_I64);
    if (type_is_only_stored(expr->type))
        return refuse_arithmetic(e, expr->type);
    IrType type = ir_type_of(expr->type);
    switch (expr->kind) {
    case EXPR_INTEGER: return emit_const(e, type, expr->as.integer);
    case EXPR_FLOAT: return lower_float(e, expr);
    case EXPR_ZERO:
        return type == IR_VOID ? NULL : emit_const(e, type, layout_has_data_pointer(expr->type) ? UINT64_MAX : 0);
    case EXPR_UNINITIALIZED: return type == IR_VOID ? NULL : ir_undef(e->b.fn, type);
    case EXPR_MEMBER_POINTER: return emit_const(e, type, layout_field_offset((const Field *)expr->as.member));
    case EXPR_THIS: return emit_generic(e, e->self.address);
    case EXPR_ADDRESS: return lower_operand(e, expr->operands[0]);
    case EXPR_LOAD: return lower_loaded(e, expr->operands[0]);
    case EXPR_CAST: return lower_cast(e, expr);
    case EXPR_UNARY: return lower_unary(e, expr);
    case EXPR_BINARY: return lower_binary(e, expr);
    case EXPR_COMPARE: return lower_compare(e, expr);
    case EXPR_POINTER_ADD: return lower_pointer_add(e, expr);
    case EXPR_POINTER_DIFF: return lower_pointer_difference(e, expr);
    case EXPR_LOGICAL: return lower_logical(e, expr);
    case EXPR_CONDITIONAL: return lower_conditional(e, expr, type == IR_VOID ? discarded_arm : value_arm, NULL);
    case EXPR_STATEMENT: return lower_statement_expression(e, expr, type == IR_VOID ? discarded_arm : value_arm, NULL);
    case EXPR_COMMA:
    case EXPR_BIND: return lower_value(e, lower_first_operand(e, expr));
    case EXPR_BOUND: return ((const Local *)map_get(&e->locals, POINTER_KEY(expr->as.bound)))->value;
    case EXPR_CALL:
    case EXPR_CALL_INDIRECT:
    case EXPR_CALL_MEMBER: return lower_call(e, expr, NULL);
    case EXPR_BUILTIN: return lower_builtin(e, expr, NULL);
    case EXPR_ARRAY_INDEX: return e->array_index;
    case EXPR_INITIALIZE:
        if (!lower_on_part(e, expr))
            lower_initialize(e, expr);
        return NULL;
    case EXPR_DESTROY:
        if (!lower_on_part(e, expr))
            emit_destroy(e, lower_place(e, expr->operands[0]), expr->operands[0]->type, expr->as.function);
        return NULL;
    default: internal_error("expression kind %d is not a value", expr->kind);
    }
}

IrInst *lower_operand(Emitter *e, const Expr *expr)
{
    if (expr->kind == EXPR_DEREF)
        return lower_value(e, expr->operands[0]);
    if (expr->category != PRVALUE)
        return emit_generic(e, lower_place(e, expr).address);
    return lives_in_memory(expr->type) ? emit_generic(e, lower_to_new_place(e, expr).address) : lower_value(e, expr);
}

void lower_discarded(Emitter *e, const Expr *expr)
{
    while (expr->kind == EXPR_COMMA || expr->kind == EXPR_BIND)
        expr = lower_first_operand(e, expr);
    if (expr->kind == EXPR_CONDITIONAL)
        lower_conditional(e, expr, discarded_arm, NULL);
    else if (expr->category != PRVALUE)
        lower_place(e, expr);
    else if (lives_in_memory(expr->type))
        lower_readable(e, expr);
    else
        lower_value(e, expr);
}
