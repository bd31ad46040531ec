/* memory.c - PTX's loads, stores, atomics and copies, and what it does with addresses and caches. */
#include "front/ptx/ptx.h"

IrType ptx_space(Ptx *p)
{
    static const IrType spaces[] = {IR_PTR_GLOBAL, IR_PTR_CONSTANT, IR_PTR_SHARED, IR_PTR_SHARED, IR_PTR_PRIVATE};
    int space = ptx_choose(p, "global const shared shared::cta local");
    return space < 0 ? IR_PTR : spaces[space];
}

/* These say only what a cache should keep, and AMD's caches decide for themselves. One has a policy as a last operand.
 */
static void take_cache_hints(Ptx *p)
{
    while (ptx_has(p, "weak ca cs lu wb L1 L2 L2::64B L2::128B L2::256B L1::evict_normal L1::evict_first "
                      "L1::evict_last L1::evict_unchanged L1::no_allocate L2::evict_normal L2::evict_first "
                      "L2::evict_last L2::evict_unchanged"))
        continue;
    if (ptx_has(p, "L2::cache_hint") && p->operands.count)
        ptx_read_operand(p, &VEC_POP(&p->operands), IR_I64);
}

/* Loads and stores. */

enum { WIDEST_ACCESS = 16 };

/* What one instruction moves: `count` accesses of a `type`, one after another. */
typedef struct {
    Place place;
    IrType type;
    uint32_t count, flags;
    PtxOrdering ordering;
} Transfer;

static IrInst *access_piece(Ptx *p, const Transfer *transfer, uint32_t index, IrInst *stored)
{
    IrBuilder *b = &p->e->b;
    Place place = place_offset(p->e, transfer->place, (int64_t)index * ir_type_bytes(transfer->type));
    IrInst *inst = stored ? ir_store(b, place.address, stored, place.align)
                          : ir_load(b, transfer->type, place.address, place.align);
    inst->flags = transfer->flags;
    if (!stored && !ir_is_float(transfer->type)) /* libraries move whole structs so, padding and all */
        inst->purpose = IR_FOR_COPY;
    ptx_set_order(p, inst, transfer->ordering);
    return inst;
}

static void load_elements(Ptx *p, const Transfer *transfer, PtxData data, const PtxOperand *elements)
{
    unsigned bits = ir_type_bits(data.type.ir);
    IrInst *whole = transfer->count < data.count ? access_piece(p, transfer, 0, NULL) : NULL;
    for (uint32_t i = 0; i < data.count; i++) {
        IrInst *value;
        if (!whole)
            value = access_piece(p, transfer, i, NULL);
        else if (whole->type == IR_WORDS4)
            value = ir_extract(&p->e->b, data.type.ir, whole, i * bits / 32);
        else
            value = ptx_coerce(p->e, ptx_binary_const(p, IR_LSHR, whole, (uint64_t)i * bits), data.type.ir);
        ptx_write_operand(p, &elements[i], value, data.type.is_signed);
    }
}

static void store_elements(Ptx *p, const Transfer *transfer, PtxData data, const PtxOperand *elements)
{
    IrInst *values[PTX_LONGEST_VECTOR];
    if (transfer->count < data.count && transfer->type != IR_WORDS4) {
        access_piece(p, transfer, 0, ptx_read(p, 1, transfer->type));
        return;
    }
    for (uint32_t i = 0; i < data.count; i++)
        values[i] = ptx_read_operand(p, &elements[i], data.type.ir);
    if (transfer->type == IR_WORDS4)
        values[0] = ir_build(&p->e->b, IR_PACK, IR_WORDS4, data.count, values);
    for (uint32_t i = 0; i < transfer->count; i++)
        access_piece(p, transfer, i, values[i]);
}

static void translate_access(Ptx *p)
{
    bool is_load = !ptx_is(p, "st");
    PtxData data = ptx_data(p);
    if (data.type.kind != PTX_INTEGER && data.type.kind != PTX_FLOAT)
        ptx_fail(p, "this type is not supported");
    Transfer transfer = {.type = data.type.ir, .count = data.count, .ordering = ptx_ordering(p)};
    transfer.flags = is_load && ptx_has(p, "nc") ? IR_INVARIANT : 0;
    /* Every access with an order is made exactly once, which is all that .mmio adds. */
    if (transfer.ordering.order)
        ptx_has(p, "mmio");
    take_cache_hints(p);
    uint32_t size = data.count * ir_type_bytes(data.type.ir);
    transfer.place = ptx_address(p, is_load, ptx_space(p), size);
    if (!is_load && transfer.place.address->type == IR_PTR_CONSTANT)
        ptx_fail(p, "constant memory cannot be written");

    /* CUB's scans pass a flag and a value between blocks in one vector, which must never be seen half written. The
     * optimiser merges only plain accesses, so any other is made whole here. */
    if (data.count > 1 && size <= WIDEST_ACCESS && (transfer.ordering.order || transfer.ordering.is_volatile)) {
        transfer.type = size == WIDEST_ACCESS ? IR_WORDS4 : ir_int_type(8 * size);
        transfer.count = 1;
    }
    const PtxOperand *elements = data.count > 1 ? ptx_elements(p, !is_load, data.count) : ptx_operand(p, !is_load);
    if (is_load)
        load_elements(p, &transfer, data, elements);
    else
        store_elements(p, &transfer, data, elements);
}

/* Atomics. */

static IrAtomic take_atomic(Ptx *p, PtxType type)
{
    static const IrAtomic atomics[] = {IR_ATOMIC_ADD, IR_ATOMIC_UMIN, IR_ATOMIC_UMAX, IR_ATOMIC_AND,  IR_ATOMIC_OR,
                                       IR_ATOMIC_XOR, IR_ATOMIC_INC,  IR_ATOMIC_DEC,  IR_ATOMIC_SWAP, IR_ATOMIC_CAS};
    IrAtomic atomic = atomics[ptx_require(p, "add min max and or xor inc dec exch cas")];
    bool suits = type.kind == PTX_INTEGER
                     ? type.ir >= IR_I32 || (type.ir == IR_I16 && atomic == IR_ATOMIC_CAS)
                     : atomic == IR_ATOMIC_ADD && (type.kind == PTX_FLOAT || type.kind == PTX_HALF);
    if (!suits)
        ptx_fail(p, "this operation on this type is not supported");
    if (type.is_signed && (atomic == IR_ATOMIC_UMIN || atomic == IR_ATOMIC_UMAX))
        return atomic == IR_ATOMIC_UMIN ? IR_ATOMIC_SMIN : IR_ATOMIC_SMAX;
    return type.kind == PTX_INTEGER ? atomic : IR_ATOMIC_FADD;
}

/* The library's loop is relaxed, so fences around it give any other order. */
static IrInst *add_halves(Ptx *p, PtxType type, IrInst *address, IrInst *addend, PtxOrdering ordering)
{
    bool is_ordered = ordering.order != IR_ORDER_DEFAULT && ordering.order != IR_ORDER_RELAXED;
    ptx_require(p, "noftz");
    if (is_ordered)
        ir_fence(&p->e->b, ordering.scope, IR_ORDER_RELEASE);
    IrInst *old = PTX_CALL(p, "__ptx_noftz_add", emit_generic(p->e, address), addend, ptx_word(p, type.is_pair));
    if (is_ordered)
        ir_fence(&p->e->b, ordering.scope, IR_ORDER_ACQUIRE);
    return ptx_coerce(p->e, old, type.ir);
}

/* `red` is `atom` without the result. */
static void translate_atomic(Ptx *p)
{
    uint32_t first = ptx_is(p, "atom");
    PtxType type = ptx_any_type(p);
    IrAtomic atomic = take_atomic(p, type);
    PtxOrdering ordering = ptx_ordering(p);
    take_cache_hints(p);
    IrInst *address = ptx_address(p, first, ptx_space(p), 1).address, *old;
    if (address->type == IR_PTR_CONSTANT)
        ptx_fail(p, "constant memory cannot be written");
    IrInst *comparand = atomic == IR_ATOMIC_CAS ? ptx_read(p, first + 1, type.ir) : NULL;
    IrInst *operand = ptx_read(p, first + 1 + (comparand != NULL), type.ir);
    if (type.kind == PTX_HALF) {
        old = add_halves(p, type, address, operand, ordering);
    } else {
        old = ir_atomic(&p->e->b, atomic, ordering.scope, address, operand, comparand);
        ptx_set_order(p, old, ordering);
    }
    if (ptx_is(p, "atom"))
        ptx_write(p, old);
}

/* Addresses. */

static void translate_cvta(Ptx *p)
{
    IrType space = ptx_space(p), type = ptx_integer_type(p).ir;
    bool leaves_generic = ptx_has(p, "to");
    if (space == IR_PTR)
        ptx_fail(p, "it needs .global, .const, .shared or .local");
    if (ir_type_bits(space) == 64) {
        ptx_write(p, ptx_read(p, 1, IR_PTR));
        return;
    }
    IrInst *address = ptx_read(p, 1, leaves_generic ? IR_PTR : space);
    address = ir_convert(&p->e->b, IR_SPACECAST, leaves_generic ? space : IR_PTR, address);
    ptx_write(p, leaves_generic ? ptx_coerce(p->e, address, type) : address);
}

static void translate_isspacep(Ptx *p)
{
    static const char *const tests[] = {"__ptx_isspacep_global", "__ptx_isspacep_const", "__ptx_isspacep_shared",
                                        "__ptx_isspacep_shared", "__ptx_isspacep_local"};
    const char *test = tests[ptx_require(p, "global const shared shared::cta local")];
    ptx_write(p, PTX_CALL(p, test, ptx_read(p, 1, IR_PTR)));
}

/* Copies. */

/* Copies `copied` of `size` bytes, and clears the rest. */
static void copy_in_part(Emitter *e, Place to, Place from, IrInst *copied, IrInst *size)
{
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

/* An asynchronous copy may finish at once, and then there is nothing to wait for. */
static void translate_copy(Ptx *p)
{
    Emitter *e = p->e;
    if (!ptx_has(p, "async") || ptx_has(p, "bulk"))
        ptx_fail(p, "this instruction is not supported");
    if (ptx_has(p, "wait_all commit_group"))
        return;
    if (ptx_has(p, "wait_group")) {
        ptx_read_constant(p, 0);
        return;
    }
    ptx_has(p, "cg");
    take_cache_hints(p);
    uint64_t bytes = ptx_read_constant(p, 2);
    IrType to_space = ptx_space(p), from_space = ptx_space(p);
    if (to_space != IR_PTR_SHARED || from_space != IR_PTR_GLOBAL || (bytes != 4 && bytes != 8 && bytes != 16))
        ptx_fail(p, "it copies 4, 8 or 16 bytes from global to shared memory");
    Place to = ptx_address(p, 0, IR_PTR_SHARED, (uint32_t)bytes), from = ptx_address(p, 1, IR_PTR_GLOBAL, to.align);
    if (p->operands.count == 3) {
        emit_copy(e, to, from, bytes);
        return;
    }
    /* The last operand counts the bytes to copy, or is a predicate that says to copy none. */
    const PtxOperand *limit = ptx_operand(p, 3);
    IrInst *size = emit_const(e, IR_I64, bytes);
    IrInst *copied = limit->kind == PTX_REGISTER && limit->type == IR_I1
                         ? ir_select(&e->b, ptx_read(p, 3, IR_I1), emit_const(e, IR_I64, 0), size)
                         : ptx_coerce(e, ptx_read(p, 3, IR_I32), IR_I64);
    copy_in_part(e, to, from, copied, size);
}

/* Caches. */

/* A prefetch or a change of priority may do nothing, and what is discarded may keep its value. */
static void translate_hint(Ptx *p)
{
    take_cache_hints(p);
    ptx_address(p, 0, ptx_space(p), 1);
    if (ptx_is(p, "applypriority discard"))
        ptx_read_constant(p, 1);
}

/* A policy is opaque, and only ever comes back as a hint. */
static void translate_createpolicy(Ptx *p)
{
    ptx_require(p, "fractional range cvt");
    ptx_require(p, "b64");
    ptx_has(p, "global");
    take_cache_hints(p);
    p->operands_used = p->operands.count;
    ptx_write(p, emit_const(p->e, IR_I64, 0));
}

bool ptx_memory(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"ld ldu st", translate_access},
        {"atom red", translate_atomic},
        {"cvta", translate_cvta},
        {"isspacep", translate_isspacep},
        {"cp", translate_copy},
        {"prefetch prefetchu applypriority discard", translate_hint},
        {"createpolicy", translate_createpolicy},
    };
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
