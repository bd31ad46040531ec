/* PTX instructions that use memory or control flow. */
#include "front/ptx/ptx.h"

/* Memory. */

static IrType take_space(Ptx *p)
{
    static const IrType spaces[] = {IR_PTR_GLOBAL, IR_PTR_CONSTANT, IR_PTR_SHARED, IR_PTR_SHARED, IR_PTR_PRIVATE};
    int space = ptx_choose(p, "global const shared shared::cta local");
    return space < 0 ? IR_PTR : spaces[space];
}

/* These say only what a cache should keep. */
static void take_cache_hints(Ptx *p)
{
    while (ptx_has(p,
                   "weak ca cs lu wb L1 L2 L2::64B L2::128B L2::256B L1::evict_normal L1::evict_first L1::evict_last "
                   "L1::evict_unchanged L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last"))
        continue;
}

/* A global address is also the generic one, so a pointer that comes from C++ stays as it is. */
Place ptx_address(Ptx *p, uint32_t index, IrType space, uint32_t align)
{
    const PtxOperand *operand = ptx_operand(p, index);
    if (operand->kind != PTX_ADDRESS)
        ptx_fail(p, "it needs an address in brackets");
    IrInst *base = ptx_read_operand(p, &operand->parts.items[0], ir_type_bits(space) == 64 ? IR_PTR : space);
    base = emit_convert(p->e, IR_SPACECAST, space, base);
    IrInst *offset = emit_const(p->e, ir_int_type(ir_type_bits(space)), (uint64_t)operand->offset);
    return (Place){emit_binary(p->e, IR_PTRADD, base, offset, 0), align, NULL};
}

static void translate_access(Ptx *p, uint32_t op)
{
    Emitter *e = p->e;
    PtxType type = ptx_type(p);
    int vector = ptx_choose(p, "v2 v4");
    uint32_t count = vector < 0 ? 1 : 2u << vector, size = ir_type_bytes(type.ir);
    PtxOrdering ordering = ptx_ordering(p);
    uint32_t flags = op == IR_LOAD && ptx_has(p, "nc") ? IR_INVARIANT : 0;
    take_cache_hints(p);
    Place whole = ptx_address(p, op == IR_LOAD, take_space(p), count * size);
    const PtxOperand *data = ptx_operand(p, op != IR_LOAD);
    if (type.ir == IR_I1 || (count > 1 && data->parts.count != count))
        ptx_fail(p, "its data does not fit its type");
    if (op == IR_STORE && whole.address->type == IR_PTR_CONSTANT)
        ptx_fail(p, "constant memory cannot be written");

    for (uint32_t i = 0; i < count; i++) {
        const PtxOperand *element = count > 1 ? &data->parts.items[i] : data;
        Place place = place_offset(e, whole, (int64_t)i * size);
        IrInst *access = op == IR_LOAD
                             ? ir_load(&e->b, type.ir, place.address, place.align)
                             : ir_store(&e->b, place.address, ptx_read_operand(p, element, type.ir), place.align);
        access->flags = flags;
        ptx_set_order(p, access, ordering);
        if (op == IR_LOAD)
            ptx_write_operand(p, element, access, type.is_signed);
    }
}

static IrAtomic take_atomic(Ptx *p, PtxType type)
{
    static const IrAtomic atomics[] = {IR_ATOMIC_ADD, IR_ATOMIC_UMIN, IR_ATOMIC_UMAX, IR_ATOMIC_AND,  IR_ATOMIC_OR,
                                       IR_ATOMIC_XOR, IR_ATOMIC_INC,  IR_ATOMIC_DEC,  IR_ATOMIC_SWAP, IR_ATOMIC_CAS};
    int choice = ptx_choose(p, "add min max and or xor inc dec exch cas");
    if (choice < 0 || type.ir < IR_I32 || (ir_is_float(type.ir) && choice))
        ptx_fail(p, "this operation on this type is not supported");
    if (type.is_signed && (atomics[choice] == IR_ATOMIC_UMIN || atomics[choice] == IR_ATOMIC_UMAX))
        return atomics[choice] == IR_ATOMIC_UMIN ? IR_ATOMIC_SMIN : IR_ATOMIC_SMAX;
    return ir_is_float(type.ir) ? IR_ATOMIC_FADD : atomics[choice];
}

static void translate_atomic(Ptx *p, uint32_t has_result)
{
    PtxType type = ptx_type(p);
    IrAtomic atomic = take_atomic(p, type);
    PtxOrdering ordering = ptx_ordering(p);
    uint32_t count = atomic == IR_ATOMIC_CAS ? 3 : 2;
    IrInst *arguments[3] = {ptx_address(p, has_result, take_space(p), 1).address};
    for (uint32_t i = 1; i < count; i++)
        arguments[count - i] = ptx_read(p, has_result + i, type.ir);
    IrInst *old = ir_build(&p->e->b, IR_ATOMIC, type.ir, count, arguments);
    old->as.memory.align = ir_type_bytes(type.ir);
    old->as.memory.atomic = (uint8_t)atomic;
    ptx_set_order(p, old, ordering);
    if (has_result)
        ptx_write(p, old);
}

static void translate_cvta(Ptx *p, uint32_t detail)
{
    IrType space = take_space(p), type = ptx_type(p).ir;
    bool leaves_generic = ptx_has(p, "to");
    (void)detail;
    if (ir_type_bits(space) == 64) {
        ptx_write(p, ptx_read(p, 1, IR_PTR));
        return;
    }
    IrInst *address = ptx_read(p, 1, leaves_generic ? IR_PTR : space);
    address = ir_convert(&p->e->b, IR_SPACECAST, leaves_generic ? space : IR_PTR, address);
    ptx_write(p, leaves_generic ? ptx_coerce(p->e, address, type) : address);
}

/* An asynchronous copy may finish at once, and then there is nothing to wait for. */
static void translate_copy(Ptx *p, uint32_t detail)
{
    Emitter *e = p->e;
    (void)detail;
    if (!ptx_has(p, "async"))
        ptx_fail(p, "this instruction is not supported");
    int wait = ptx_choose(p, "wait_group wait_all commit_group");
    if (wait >= 0) {
        p->operands_used = !wait;
        return;
    }
    ptx_has(p, "cg");
    take_cache_hints(p);
    IrInst *size = ptx_read(p, 2, IR_I64);
    IrType to_space = take_space(p), from_space = take_space(p);
    if (to_space != IR_PTR_SHARED || from_space != IR_PTR_GLOBAL || size->op != IR_CONST ||
        !is_power_of_two(size->as.bits) || size->as.bits > 16)
        ptx_fail(p, "it copies 4, 8 or 16 bytes from global to shared memory");
    Place to = ptx_address(p, 0, IR_PTR_SHARED, (uint32_t)size->as.bits),
          from = ptx_address(p, 1, IR_PTR_GLOBAL, to.align);
    if (p->operands.count == 3) {
        emit_copy(e, to, from, size->as.bits);
        return;
    }
    const PtxOperand *limit = ptx_operand(p, 3);
    IrInst *copied = limit->kind == PTX_REGISTER && limit->reg->type == IR_I1
                         ? ir_select(&e->b, ptx_read(p, 3, IR_I1), emit_const(e, IR_I64, 0), size)
                         : ptx_coerce(e, ptx_read(p, 3, IR_I32), IR_I64);
    IrBlock *whole = new_block(e), *partial = new_block(e), *done = new_block(e);
    emit_branch(e, ir_compare(&e->b, IR_EQUAL, copied, size), whole, partial);
    start_block(e, whole);
    emit_copy(e, to, from, size->as.bits);
    ir_jump(&e->b, done);
    start_block(e, partial);
    ir_build(&e->b, IR_MEMSET, IR_VOID, 3, (IrInst *[]){to.address, emit_const(e, IR_I8, 0), size})->as.memory.align =
        to.align;
    ir_build(&e->b, IR_MEMCPY, IR_VOID, 3, (IrInst *[]){to.address, from.address, copied})->as.memory.align = 1;
    enter_block(e, done);
}

/* A prefetch may do nothing, and a sleep may be as short as it likes. */
static void translate_hint(Ptx *p, uint32_t sleeps)
{
    if (sleeps && ptx_has(p, "u32"))
        ir_build(&p->e->b, IR_SLEEP, IR_VOID, 0, NULL);
    take_space(p);
    take_cache_hints(p);
    ptx_operand(p, 0);
}

/* Control. */

static void translate_branch(Ptx *p, uint32_t detail)
{
    const PtxOperand *label = ptx_operand(p, 0);
    (void)detail;
    ptx_has(p, "uni");
    if (label->kind != PTX_NAME)
        ptx_fail(p, "it needs a label");
    ir_jump(&p->e->b, ptx_label(p, label->name));
    start_block(p->e, new_block(p->e));
}

static void translate_stop(Ptx *p, uint32_t op)
{
    if (op == IR_RETURN && !p->e->b.fn->is_kernel)
        ptx_fail(p, "it is supported only in a kernel's own body");
    emit_stop(p->e, (IrOp)op, NULL);
}

bool ptx_memory_or_control(Ptx *p, const char *name)
{
    static const PtxInstruction instructions[] = {
        {"atom", translate_atomic, true},    {"bra", translate_branch, 0},         {"brkpt", translate_stop, IR_TRAP},
        {"cp", translate_copy, 0},           {"cvta", translate_cvta, 0},          {"exit", translate_stop, IR_RETURN},
        {"ld", translate_access, IR_LOAD},   {"ldu", translate_access, IR_LOAD},   {"nanosleep", translate_hint, true},
        {"prefetch", translate_hint, false}, {"prefetchu", translate_hint, false}, {"red", translate_atomic, false},
        {"st", translate_access, IR_STORE},  {"trap", translate_stop, IR_TRAP},
    };
    return ptx_dispatch(p, name, instructions, COUNT_OF(instructions));
}
