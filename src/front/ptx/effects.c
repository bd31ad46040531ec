/* PTX instructions that use memory, other lanes or control flow. */
#include "front/ptx/ptx.h"

/* Memory. */

static IrType take_space(Ptx *p)
{
    static const IrType spaces[] = {IR_PTR_GLOBAL, IR_PTR_CONSTANT, IR_PTR_SHARED, IR_PTR_SHARED, IR_PTR_PRIVATE};
    int space = ptx_choose(p, "global const shared shared::cta local");
    return space < 0 ? IR_PTR : spaces[space];
}

static IrScope take_scope(Ptx *p)
{
    int scope = ptx_choose(p, "cta gpu sys gl");
    return scope < 0 || scope > IR_SCOPE_SYSTEM ? IR_SCOPE_DEVICE : (IrScope)scope;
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

typedef struct {
    bool is_ordered, is_atomic, acquires, releases;
    IrScope scope;
} Ordering;

static Ordering take_ordering(Ptx *p)
{
    enum { ACQUIRE, RELEASE, BOTH, RELAXED };
    int choice = ptx_choose(p, "acquire release acq_rel relaxed volatile cv cg wt");
    return (Ordering){choice >= 0, choice >= 0 && choice <= RELAXED, choice == ACQUIRE || choice == BOTH,
                      choice == RELEASE || choice == BOTH, take_scope(p)};
}

static void fence_if(Ptx *p, bool is_needed, IrScope scope)
{
    if (is_needed)
        ir_build(&p->e->b, IR_FENCE, IR_VOID, 0, NULL)->as.memory.scope = (uint8_t)scope;
}

static void translate_access(Ptx *p, uint32_t op)
{
    Emitter *e = p->e;
    PtxType type = ptx_type(p);
    int vector = ptx_choose(p, "v2 v4");
    uint32_t count = vector < 0 ? 1 : 2u << vector, size = ir_type_bytes(type.ir);
    Ordering ordering = take_ordering(p);
    uint32_t flags = op == IR_LOAD && ptx_has(p, "nc") ? IR_INVARIANT : ordering.is_ordered ? IR_VOLATILE : 0;
    take_cache_hints(p);
    Place whole = ptx_address(p, op == IR_LOAD, take_space(p), count * size);
    const PtxOperand *data = ptx_operand(p, op != IR_LOAD);
    if (type.ir == IR_I1 || (count > 1 && data->parts.count != count))
        ptx_fail(p, "its data does not fit its type");
    if (op == IR_STORE && whole.address->type == IR_PTR_CONSTANT)
        ptx_fail(p, "constant memory cannot be written");

    fence_if(p, ordering.releases, ordering.scope);
    for (uint32_t i = 0; i < count; i++) {
        const PtxOperand *element = count > 1 ? &data->parts.items[i] : data;
        Place place = place_offset(e, whole, (int64_t)i * size);
        IrInst *access = op == IR_LOAD
                             ? ir_load(&e->b, type.ir, place.address, place.align)
                             : ir_store(&e->b, place.address, ptx_read_operand(p, element, type.ir), place.align);
        access->flags = flags;
        access->purpose = ordering.is_atomic ? IR_FOR_ATOMIC : IR_FOR_VALUE;
        if (op == IR_LOAD)
            ptx_write_operand(p, element, access, type.is_signed);
    }
    fence_if(p, ordering.acquires, ordering.scope);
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
    Ordering ordering = take_ordering(p);
    uint32_t count = atomic == IR_ATOMIC_CAS ? 3 : 2;
    IrInst *arguments[3] = {ptx_address(p, has_result, take_space(p), 1).address};
    for (uint32_t i = 1; i < count; i++)
        arguments[count - i] = ptx_read(p, has_result + i, type.ir);
    fence_if(p, ordering.releases, ordering.scope);
    IrInst *old = ir_build(&p->e->b, IR_ATOMIC, type.ir, count, arguments);
    old->as.memory.align = ir_type_bytes(type.ir);
    old->as.memory.atomic = (uint8_t)atomic;
    old->as.memory.scope = (uint8_t)ordering.scope;
    fence_if(p, ordering.acquires, ordering.scope);
    if (has_result)
        ptx_write(p, old);
}

static void translate_fence(Ptx *p, uint32_t detail)
{
    (void)detail;
    ptx_has(p, "sc acq_rel acquire release");
    fence_if(p, true, take_scope(p));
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

/* Lanes. */

static IrInst *ballot(Emitter *e, IrInst *truth)
{
    return ir_build(&e->b, IR_BALLOT, IR_I32, 1, &truth);
}

/* Under -lineinfo a warp operation keeps the mask that is operand `index`. */
static IrInst *members_to_keep(Ptx *p, bool has_members, uint32_t index)
{
    return has_members && p->e->b.fn->module->has_line_info ? ptx_read(p, index, IR_I32) : NULL;
}

static IrInst *among(IrInst *operation, IrInst *members)
{
    if (members)
        ir_add_arg(operation->block->func, operation, members);
    return operation;
}

static void translate_shfl(Ptx *p, uint32_t detail)
{
    enum { UP, DOWN, BUTTERFLY, INDEX };
    static const IrOp steps[] = {[UP] = IR_SUB, [DOWN] = IR_ADD, [BUTTERFLY] = IR_XOR};
    Emitter *e = p->e;
    int mode = ptx_choose(p, "up down bfly idx");
    (void)detail;
    if (mode < 0 || !ptx_has(p, "b32"))
        ptx_fail(p, "it needs a mode and .b32");
    bool is_sync = ptx_has(p, "sync");
    if (is_sync)
        ptx_operand(p, 4);
    IrInst *members = members_to_keep(p, is_sync, 4);
    IrInst *value = ptx_read(p, 1, IR_I32), *step = emit_binary_const(e, IR_AND, ptx_read(p, 2, IR_I32), 31);
    IrInst *control = ptx_read(p, 3, IR_I32), *lane = ir_build(&e->b, IR_LANE_ID, IR_I32, 0, NULL);
    IrInst *segment = emit_binary_const(e, IR_AND, emit_binary_const(e, IR_LSHR, control, 8), 31);
    IrInst *within = emit_binary_const(e, IR_XOR, segment, 31), *first = emit_binary(e, IR_AND, lane, segment, 0);
    IrInst *bound = emit_binary(e, IR_OR, first, emit_binary(e, IR_AND, control, within, 0), 0);
    IrInst *source = mode == INDEX ? emit_binary(e, IR_OR, first, emit_binary(e, IR_AND, step, within, 0), 0)
                                   : emit_binary(e, steps[mode], lane, step, 0);
    IrInst *is_valid = ir_compare(&e->b, (mode == UP ? IR_GREATER : IR_LESS) | IR_EQUAL | IR_SIGNED, source, bound);
    ptx_write(p, among(ir_binary(&e->b, IR_SHUFFLE, value, ir_select(&e->b, is_valid, source, lane)), members));
    if (p->operands.items[0].parts.count)
        ptx_write_operand(p, &p->operands.items[0].parts.items[0], is_valid, false);
}

static void translate_vote(Ptx *p, uint32_t detail)
{
    enum { BALLOT, ANY, ALL, UNIFORM };
    Emitter *e = p->e;
    int mode = ptx_choose(p, "ballot any all uni");
    (void)detail;
    if (mode < 0 || !ptx_has(p, "b32 pred"))
        ptx_fail(p, "it needs a mode and a type");
    bool is_sync = ptx_has(p, "sync");
    IrInst *members = is_sync ? ptx_read(p, 2, IR_I32) : emit_const(e, IR_I32, UINT32_MAX);
    IrInst *kept = members_to_keep(p, is_sync, 2), *truth = ptx_read(p, 1, IR_I1);
    IrInst *yes = emit_binary(e, IR_AND, among(ballot(e, truth), kept), members, 0);
    if (mode == BALLOT || mode == ANY) {
        ptx_write(p, mode == BALLOT ? yes : emit_is_nonzero(e, yes));
        return;
    }
    IrInst *no = emit_binary(e, IR_AND, ballot(e, emit_binary_const(e, IR_XOR, truth, 1)), members, 0);
    IrInst *fails = emit_is_nonzero(e, no);
    if (mode == UNIFORM)
        fails = ir_binary(&e->b, IR_AND, fails, emit_is_nonzero(e, yes));
    ptx_write(p, emit_binary_const(e, IR_XOR, fails, 1));
}

static void translate_activemask(Ptx *p, uint32_t detail)
{
    (void)detail;
    ptx_has(p, "b32");
    ptx_write(p, ballot(p->e, emit_const(p->e, IR_I1, 1)));
}

/* A barrier that every thread of the block takes part in is the same whatever its number. */
static void translate_barrier(Ptx *p, uint32_t detail)
{
    (void)detail;
    if (!ptx_has(p, "sync") || p->operands.count != 1)
        ptx_fail(p, "only a barrier for a warp or the whole block is supported");
    ptx_has(p, "cta");
    ptx_has(p, "aligned");
    ptx_operand(p, 0);
    bool is_of_warp = ptx_has(p, "warp");
    IrInst *members = members_to_keep(p, is_of_warp, 0);
    among(ir_build(&p->e->b, is_of_warp ? IR_WARP_SYNC : IR_BARRIER, IR_VOID, 0, NULL), members);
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
        {"activemask", translate_activemask, 0},
        {"atom", translate_atomic, true},
        {"bar", translate_barrier, 0},
        {"barrier", translate_barrier, 0},
        {"bra", translate_branch, 0},
        {"brkpt", translate_stop, IR_TRAP},
        {"cp", translate_copy, 0},
        {"cvta", translate_cvta, 0},
        {"exit", translate_stop, IR_RETURN},
        {"fence", translate_fence, 0},
        {"ld", translate_access, IR_LOAD},
        {"ldu", translate_access, IR_LOAD},
        {"membar", translate_fence, 0},
        {"nanosleep", translate_hint, true},
        {"prefetch", translate_hint, false},
        {"prefetchu", translate_hint, false},
        {"red", translate_atomic, false},
        {"shfl", translate_shfl, 0},
        {"st", translate_access, IR_STORE},
        {"trap", translate_stop, IR_TRAP},
        {"vote", translate_vote, 0},
    };
    return ptx_dispatch(p, name, instructions, COUNT_OF(instructions));
}
