/* Calls of the functions in sema/builtins.def. */
#include "front/lower/emitter.h"

enum { ARGUMENT_LIMIT = 4 };

static const uint64_t details[BUILTIN_COUNT] = {
#define BUILTIN(name, signature, form, detail) [BUILTIN_##name] = (detail),
#include "front/sema/builtins.def"
#undef BUILTIN
};

static IrInst *refuse(Emitter *e, const Expr *call, const char *requirement)
{
    lower_error(e, "'%s' needs %s", builtins[call->as.builtin].name, requirement);
    return call->type->kind == TYPE_VOID ? NULL : ir_undef(e->b.fn, ir_type_of(call->type));
}

/* An axis and a scope both run from 0 to 2. */
static bool is_selector(const IrInst *value)
{
    return value->op == IR_CONST && value->as.bits <= 2;
}

static IrOp unsigned_twin(IrOp op)
{
    switch (op) {
    case IR_SMIN: return IR_UMIN;
    case IR_SMAX: return IR_UMAX;
    default: return IR_UMULHI;
    }
}

static IrInst *lower_operation(Emitter *e, const Expr *call, IrInst **arguments)
{
    const BuiltinInfo *info = &builtins[call->as.builtin];
    IrOp op = (IrOp)details[call->as.builtin];
    if (info->form == FORM_BY_SIGN) {
        if (arguments[0]->type != IR_I32 && arguments[0]->type != IR_I64)
            return refuse(e, call, "integers of 32 or 64 bits");
        op = is_signed(call->type) ? op : unsigned_twin(op);
    } else if (strchr(info->signature, 'T') && !ir_is_float(arguments[0]->type)) {
        return refuse(e, call, "a float or a double");
    }
    IrInst *inst = ir_build(&e->b, op, ir_type_of(call->type), call->operand_count, arguments);
    if (info->form == FORM_FUSABLE && !e->lowering->options.never_contracts)
        inst->flags = IR_CONTRACT;
    return inst->type == IR_VOID ? NULL : inst;
}

static IrInst *move_word(Emitter *e, const Expr *call, IrInst *word, IrInst **arguments)
{
    return ir_build(&e->b, (IrOp)details[call->as.builtin], word->type, call->operand_count,
                    (IrInst *[]){word, arguments[1], arguments[2]});
}

static IrInst *move_between_lanes(Emitter *e, const Expr *call, IrInst **arguments)
{
    IrInst *value = arguments[0];
    IrType type = value->type;
    if (ir_type_bits(type) <= 32) {
        IrInst *word = ir_is_int(type) ? emit_resize(e, value, IR_I32, false) : value;
        return emit_resize(e, move_word(e, call, word, arguments), type, false);
    }
    IrInst *whole = emit_convert(e, IR_BITCAST, IR_I64, value), *words[2];
    for (uint32_t i = 0; i < 2; i++)
        words[i] = move_word(e, call, ir_extract(&e->b, IR_I32, whole, i), arguments);
    return emit_convert(e, IR_BITCAST, type, ir_build(&e->b, IR_PACK, IR_I64, 2, words));
}

/* The table names the signed minimum and maximum. */
static IrAtomic combination_of(const Expr *call)
{
    IrAtomic named = (IrAtomic)details[call->as.builtin];
    if (is_signed(call->type) || (named != IR_ATOMIC_SMIN && named != IR_ATOMIC_SMAX))
        return named;
    return named == IR_ATOMIC_SMIN ? IR_ATOMIC_UMIN : IR_ATOMIC_UMAX;
}

static IrInst *lower_reduction(Emitter *e, const Expr *call, IrInst **arguments)
{
    if (arguments[0]->type != IR_I32)
        return refuse(e, call, "an integer of 32 bits");
    IrInst *total = ir_binary(&e->b, IR_REDUCE, arguments[0], arguments[1]);
    total->as.index = combination_of(call);
    return total;
}

static IrInst *lower_atomic(Emitter *e, const Expr *call, IrInst **arguments)
{
    IrAtomic atomic = combination_of(call);
    IrType type = arguments[1]->type;
    ASSERT(call->operand_count >= 3 && call->operand_count <= ARGUMENT_LIMIT);
    const IrInst *scope = arguments[call->operand_count - 1];
    bool only_moves = atomic == IR_ATOMIC_SWAP || atomic == IR_ATOMIC_CAS;
    if (atomic == IR_ATOMIC_ADD && ir_is_float(type))
        atomic = IR_ATOMIC_FADD;
    if (only_moves ? type == IR_I1 : ir_type_bits(type) < 32 || !(ir_is_int(type) || atomic == IR_ATOMIC_FADD))
        return refuse(e, call, "an integer of 32 or 64 bits");
    if (!is_selector(scope))
        return refuse(e, call, "a constant scope from 0 to 2");

    IrType stored = only_moves ? ir_int_type(ir_type_bits(type)) : type;
    uint32_t count = call->operand_count - 1;
    for (uint32_t i = 1; i < count; i++)
        arguments[i] = emit_convert(e, IR_BITCAST, stored, arguments[i]);
    IrInst *comparand = atomic == IR_ATOMIC_CAS ? arguments[1] : NULL;
    IrInst *inst = ir_atomic(&e->b, atomic, (IrScope)scope->as.bits, arguments[0], arguments[count - 1], comparand);
    return emit_convert(e, IR_BITCAST, type, inst);
}

/* A class is read in the widest aligned pieces, which later passes merge. */
static IrInst *load_invariant(Emitter *e, const Expr *call, const Place *into)
{
    Place from = lower_pointee(e, call->operands[0]);
    locate(e, call->loc);
    if (!lives_in_memory(call->type)) {
        IrInst *value = load_place(e, from, call->type);
        (value->op == IR_LOAD ? value : ir_arg(value, 0))->flags = IR_INVARIANT;
        return value;
    }
    const Type *member = call->type;
    while (member->kind == TYPE_CLASS && member->class->fields.count)
        member = member->class->fields.items[0]->type;
    uint32_t step = MIN(layout_alignment(call->type), layout_alignment(member));
    step = MIN(step, 8);
    IrType type = type_is_floating(member) && step == layout_size(member) && step >= 4 ? ir_type_of(member)
                                                                                       : ir_int_type(8 * step);
    for (int64_t offset = 0; offset + step <= (int64_t)layout_data_size(call->type); offset += step) {
        Place source = place_offset(e, from, offset), target = place_offset(e, *into, offset);
        IrInst *piece = ir_load(&e->b, type, source.address, source.align);
        piece->flags = IR_INVARIANT;
        ir_store(&e->b, target.address, piece, target.align);
    }
    return NULL;
}

/* A pointer's type promises nothing to memcpy, since programs use it on unaligned data. An object that is named has
 * the alignment that it was given. */
static Place lower_bytes(Emitter *e, const Expr *pointer)
{
    while (pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_POINTER &&
           (pointer->as.cast.kind == CAST_NOOP || pointer->as.cast.kind == CAST_REINTERPRET))
        pointer = pointer->operands[0];
    bool is_address =
        pointer->kind == EXPR_ADDRESS || (pointer->kind == EXPR_CAST && pointer->as.cast.kind == CAST_DECAY);
    if (is_address && pointer->operands[0]->kind == EXPR_VARIABLE)
        return lower_place(e, pointer->operands[0]);
    return (Place){lower_value(e, pointer), 1, NULL};
}

static IrInst *lower_block_operation(Emitter *e, const Expr *call, IrOp op)
{
    Place to = lower_bytes(e, call->operands[0]), from = to;
    if (op == IR_MEMCPY)
        from = lower_bytes(e, call->operands[1]);
    else
        from.address = emit_resize(e, lower_value(e, call->operands[1]), IR_I8, false);
    IrInst *arguments[] = {to.address, from.address, lower_value(e, call->operands[2])};
    locate(e, call->loc);
    IrInst *operation = ir_build(&e->b, op, IR_VOID, 3, arguments);
    operation->as.memory.align = MIN(to.align, from.align);
    operation->purpose = op == IR_MEMCPY ? IR_FOR_COPY : IR_FOR_VALUE;
    return emit_generic(e, to.address);
}

static IrInst *lower_with_arguments(Emitter *e, const Expr *call, IrInst **arguments)
{
    const BuiltinInfo *info = &builtins[call->as.builtin];
    IrInst *inst;
    switch (info->form) {
    case FORM_AXIS:
        if (!is_selector(arguments[0]))
            return refuse(e, call, "a constant axis from 0 to 2");
        inst = ir_build(&e->b, (IrOp)details[call->as.builtin], IR_I32, 0, NULL);
        inst->as.index = (uint32_t)arguments[0]->as.bits;
        return inst;
    case FORM_FENCE:
        if (!is_selector(arguments[0]))
            return refuse(e, call, "a constant scope from 0 to 2");
        ir_fence(&e->b, (IrScope)arguments[0]->as.bits, IR_ORDER_DEFAULT);
        return NULL;
    case FORM_CLASSIFY:
        if (!ir_is_float(arguments[0]->type))
            return refuse(e, call, "a float or a double");
        return ir_build(&e->b, IR_FCLASS, IR_I1, 2,
                        (IrInst *[]){arguments[0], emit_const(e, IR_I32, details[call->as.builtin])});
    case FORM_LANES: return move_between_lanes(e, call, arguments);
    case FORM_REDUCE: return lower_reduction(e, call, arguments);
    case FORM_ATOMIC: return lower_atomic(e, call, arguments);
    case FORM_COUNT_WIDE: return emit_bit_count(e, (IrOp)details[call->as.builtin], arguments[0]);
    case FORM_STOP: emit_stop(e, (IrOp)details[call->as.builtin], NULL); return NULL;
    case FORM_FLUSHING: return emit_const(e, IR_I1, e->lowering->options.flushes_denormals);
    case FORM_LOCK_FREE: e->b.fn->is_lock_free = true; return NULL;
    case FORM_FIRST: return arguments[0];
    case FORM_VARIADIC: return e->variadic_arguments ? e->variadic_arguments : refuse(e, call, "a variadic function");
    default: return lower_operation(e, call, arguments);
    }
}

IrInst *lower_builtin(Emitter *e, const Expr *call, const Place *into)
{
    const BuiltinInfo *info = &builtins[call->as.builtin];
    if (info->form == FORM_CONSTANT)
        return call->type->kind == TYPE_VOID ? NULL : emit_const(e, ir_type_of(call->type), details[call->as.builtin]);
    if (info->form == FORM_INVARIANT)
        return load_invariant(e, call, into);
    if (info->form == FORM_MEMCPY || info->form == FORM_MEMSET)
        return lower_block_operation(e, call, info->form == FORM_MEMCPY ? IR_MEMCPY : IR_MEMSET);

    IrInst *absent = emit_const(e, IR_I32, 0), *arguments[ARGUMENT_LIMIT] = {absent, absent, absent, absent};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (lives_in_memory(call->operands[i]->type) || i == ARGUMENT_LIMIT)
            return refuse(e, call, "fewer or scalar arguments");
        arguments[i] = lower_value(e, call->operands[i]);
    }
    locate(e, call->loc);
    return lower_with_arguments(e, call, arguments);
}
