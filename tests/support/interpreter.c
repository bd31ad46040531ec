/* The interpreter's memory and control flow. */
#include "tests/support/interpreter.h"
#include "tests/support/check.h"

/* Generic addresses: the top bits tell the space. */
#define GLOBAL_BASE UINT64_C(0x7000ffffc000)
#define SHARED_APERTURE (UINT64_C(1) << 56)
#define PRIVATE_APERTURE (UINT64_C(2) << 56)
#define FUNCTION_BASE (UINT64_C(3) << 56)
enum { MAX_DEPTH = 200, DYNAMIC_SHARED_BYTES = 4096, MAX_WORDS = 16 };

typedef uint32_t LaneMask;

/* A value wider than 64 bits is the index of its words in `wide`. */
typedef struct {
    uint32_t words[MAX_WORDS];
} Words;

typedef struct {
    Interpreter *in;
    Arena arena;
    const IrFunc *fn;
    uint64_t *values;   /* by id, then lane */
    uint64_t *arriving; /* likewise: what lanes bring to the phis of the block that they wait at */
    LaneMask *waiting;  /* by block id */
    uint64_t *results;
    VEC(Words) wide;
} Frame;

#define EACH_LANE(lane, mask)                                                                            \
    for (uint32_t lane##_left = (mask), lane; lane##_left && (lane = trailing_zeros(lane##_left), true); \
         lane##_left &= lane##_left - 1)

static void fail(Interpreter *in, const char *failure)
{
    if (!in->failure)
        in->failure = failure;
}

/* Leaves a gap after each region, and aligns it no better than it asks. */
static uint64_t add_region(Interpreter *in, MemoryRegions *regions, void *bytes, uint64_t size, uint32_t align)
{
    uint64_t end = regions->count           ? VEC_LAST(regions).address + VEC_LAST(regions).size
                   : regions == &in->global ? GLOBAL_BASE
                                            : 0;
    MemoryRegion region = {bytes, align_up(end + 64, 2 * (uint64_t)align) + align, size};
    VEC_PUSH(in->arena, regions, region);
    return region.address;
}

uint64_t interpreter_map(Interpreter *interpreter, void *bytes, size_t size)
{
    return add_region(interpreter, &interpreter->global, bytes, size, 256);
}

static uint64_t to_generic(IrType type, uint64_t address)
{
    if (ir_type_bits(type) == 64)
        return address;
    return address == UINT32_MAX ? 0 : address | (type == IR_PTR_SHARED ? SHARED_APERTURE : PRIVATE_APERTURE);
}

static uint8_t *host_address(Interpreter *in, uint32_t lane, uint64_t address, uint64_t size)
{
    uint64_t aperture = address >> 56 << 56;
    const MemoryRegions *regions = aperture == SHARED_APERTURE    ? &in->shared
                                   : aperture == PRIVATE_APERTURE ? &in->private[lane]
                                                                  : &in->global;
    for (uint32_t i = regions->count; i--;) {
        const MemoryRegion *region = &regions->items[i];
        uint64_t offset = (regions == &in->global ? address : address - aperture) - region->address;
        if (offset <= region->size && size <= region->size - offset)
            return region->bytes + offset;
    }
    fail(in, "an access out of bounds");
    return NULL;
}

static void add_variable(Interpreter *in, const IrGlobal *global)
{
    bool is_shared = global->pointer_type == IR_PTR_SHARED;
    /* Whole words, as on the device: a narrow atomic works on the word around it. */
    uint64_t size = is_shared && global->is_declaration ? DYNAMIC_SHARED_BYTES : align_up(global->size, 4);
    uint8_t *bytes = arena_alloc(in->arena, size);
    if (global->bytes)
        memcpy(bytes, global->bytes, global->size);
    in->variables[global->index] = add_region(in, is_shared ? &in->shared : &in->global, bytes, size, global->align);
}

static void add_pointers(Interpreter *in, const IrGlobal *global)
{
    for (uint32_t i = 0; i < global->pointers.count; i++) {
        const IrPointerInit *pointer = &global->pointers.items[i];
        uint64_t target =
            pointer->global ? in->variables[pointer->global->index] : FUNCTION_BASE + pointer->func->index;
        uint8_t *bytes = host_address(in, 0, in->variables[global->index] + pointer->offset, 8);
        target += (uint64_t)pointer->addend;
        if (bytes)
            memcpy(bytes, &target, 8);
    }
}

Interpreter *interpreter_new(Arena *arena, const IrModule *module)
{
    Interpreter *in = ARENA_NEW(arena, Interpreter);
    *in = (Interpreter){.lanes = 1,
                        .block_dim = {INTERPRETER_LANES, 1, 1},
                        .grid_dim = {1, 1, 1},
                        .steps_left = 100000000,
                        .arena = arena,
                        .module = module};
    in->variables = ARENA_ARRAY(arena, uint64_t, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++)
        add_variable(in, module->globals.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++)
        add_pointers(in, module->globals.items[i]);
    return in;
}

/* Values. */

static uint64_t *lanes_of(const Frame *f, const IrInst *value)
{
    return &f->values[(size_t)value->id * f->in->lanes];
}

static uint64_t value_of(const Frame *f, const IrInst *value, uint32_t lane)
{
    switch (value->op) {
    case IR_CONST: return value->as.bits;
    case IR_UNDEF: return 0;
    case IR_GLOBAL: return f->in->variables[value->as.global->index];
    case IR_FUNC: return FUNCTION_BASE + value->as.func->index;
    default: return lanes_of(f, value)[lane];
    }
}

static uint64_t arg_of(const Frame *f, const IrInst *inst, uint32_t index, uint32_t lane)
{
    return value_of(f, ir_arg(inst, index), lane);
}

static void value_to_bytes(const Frame *f, IrType type, uint64_t value, void *bytes)
{
    memcpy(bytes, ir_type_bits(type) > 64 ? (const void *)&f->wide.items[value] : &value, ir_type_bytes(type));
}

static uint64_t value_from_bytes(Frame *f, IrType type, const void *bytes)
{
    uint64_t value = 0;
    Words words = {{0}};
    memcpy(ir_type_bits(type) > 64 ? (void *)&words : &value, bytes, ir_type_bytes(type));
    if (ir_type_bits(type) <= 64)
        return value;
    VEC_PUSH(&f->arena, &f->wide, words);
    return f->wide.count - 1;
}

static bool are_equal(const Frame *f, IrType type, uint64_t x, uint64_t y)
{
    return ir_type_bits(type) > 64 ? !memcmp(&f->wide.items[x], &f->wide.items[y], sizeof(Words)) : x == y;
}

static void define(Frame *f, const IrInst *inst, LaneMask active, const uint64_t *values)
{
    uint64_t *lanes = lanes_of(f, inst), first = values[trailing_zeros(active)];
    bool is_scalar = f->in->models_registers && !(inst->flags & IR_DIVERGENT);
    bool is_mask = f->in->models_registers && inst->type == IR_I1 && inst->op != IR_PHI;
    for (uint32_t lane = 0; lane < f->in->lanes; lane++) {
        if (active >> lane & 1) {
            lanes[lane] = values[lane];
            if (is_scalar && !are_equal(f, inst->type, first, values[lane]))
                fail(f->in, "lanes disagree about a uniform value");
        } else if (is_scalar || is_mask) {
            lanes[lane] = is_scalar ? first : random_below(&f->in->noise, 2);
        }
    }
}

/* Instructions. */

static uint8_t *accessed_bytes(Frame *f, const IrInst *inst, uint32_t index, uint32_t lane, uint64_t size)
{
    uint64_t address = to_generic(ir_arg(inst, index)->type, arg_of(f, inst, index, lane));
    if (address % inst->as.memory.align)
        fail(f->in, "an access that is less aligned than it claims");
    return host_address(f->in, lane, address, size);
}

static uint64_t access_memory(Frame *f, const IrInst *inst, uint32_t lane)
{
    bool is_block = inst->op == IR_MEMCPY || inst->op == IR_MEMSET;
    IrType type = inst->op == IR_STORE ? ir_arg(inst, 1)->type : inst->type;
    uint64_t size = is_block ? arg_of(f, inst, 2, lane) : ir_type_bytes(type);
    uint8_t *bytes = size ? accessed_bytes(f, inst, 0, lane, size) : NULL;
    const uint8_t *source = bytes && inst->op == IR_MEMCPY ? accessed_bytes(f, inst, 1, lane, size) : NULL;
    if (!bytes)
        return 0;
    uint64_t old = inst->type == IR_VOID ? 0 : value_from_bytes(f, type, bytes);
    if (source)
        memmove(bytes, source, size);
    else if (inst->op == IR_MEMSET)
        memset(bytes, (int)arg_of(f, inst, 1, lane), size);
    else if (inst->op == IR_STORE)
        value_to_bytes(f, type, arg_of(f, inst, 1, lane), bytes);
    else if (inst->op == IR_ATOMIC)
        value_to_bytes(
            f, type,
            interpreter_atomic(inst, old, arg_of(f, inst, 1, lane), arg_of(f, inst, inst->arg_count - 1, lane)), bytes);
    return old;
}

static uint64_t allocate(Frame *f, const IrInst *slot, uint32_t lane)
{
    uint8_t *bytes = arena_alloc(&f->arena, slot->as.slot.size);
    for (uint32_t i = 0; i < slot->as.slot.size; i++)
        bytes[i] = (uint8_t)random_next(&f->in->noise);
    return add_region(f->in, &f->in->private[lane], bytes, slot -> as.slot.size, slot->as.slot.align);
}

static uint64_t pack_or_extract(Frame *f, const IrInst *inst, uint32_t lane)
{
    uint32_t words[MAX_WORDS], count = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        value_to_bytes(f, ir_arg(inst, i)->type, arg_of(f, inst, i, lane), &words[count]);
        count += ir_type_bits(ir_arg(inst, i)->type) / 32;
    }
    return value_from_bytes(f, inst->type, &words[inst->as.index]);
}

static uint64_t cast_space(IrType from, IrType to, uint64_t address)
{
    address = to_generic(from, address);
    return ir_type_bits(to) == 64 ? address : address ? (uint32_t)address : UINT32_MAX;
}

static uint64_t compute(Frame *f, const IrInst *inst, LaneMask active, uint32_t lane)
{
    const Interpreter *in = f->in;
    uint64_t args[3] = {0}, votes = 0;
    for (uint32_t i = 0; i < inst->arg_count && i < COUNT_OF(args); i++)
        args[i] = arg_of(f, inst, i, lane);
    switch (inst->op) {
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC:
    case IR_MEMCPY:
    case IR_MEMSET: return access_memory(f, inst, lane);
    case IR_ALLOCA: return allocate(f, inst, lane);
    case IR_PACK:
    case IR_EXTRACT: return pack_or_extract(f, inst, lane);
    case IR_SPACECAST: return cast_space(ir_arg(inst, 0)->type, inst->type, args[0]);
    case IR_THREAD_ID: return in->thread_id[inst->as.index] + (inst->as.index ? 0 : lane);
    case IR_BLOCK_ID: return in->block_id[inst->as.index];
    case IR_BLOCK_DIM: return in->block_dim[inst->as.index];
    case IR_GRID_DIM: return in->grid_dim[inst->as.index];
    case IR_LANE_ID: return (in->thread_id[0] + lane) % INTERPRETER_LANES;
    case IR_FENCE:
    case IR_BARRIER:
    case IR_WARP_SYNC: return 0;
    case IR_FIRST_LANE: return arg_of(f, inst, 0, trailing_zeros(active));
    case IR_SHUFFLE: return active >> args[1] % 32 & 1 ? arg_of(f, inst, 0, args[1] % 32) : 0;
    case IR_BALLOT: EACH_LANE(voter, active) { votes |= arg_of(f, inst, 0, voter) << voter;
        }
        return votes;
    default: return interpreter_evaluate(inst, args, &f->in->noise);
    }
}

/* Control flow. */

static Frame new_frame(Interpreter *in, const IrFunc *fn, uint64_t *results)
{
    Frame f = {.in = in, .fn = fn, .results = results};
    f.values = ARENA_ARRAY(&f.arena, uint64_t, (size_t)fn->value_ids * in->lanes);
    f.arriving = ARENA_ARRAY(&f.arena, uint64_t, (size_t)fn->value_ids * in->lanes);
    f.waiting = ARENA_ARRAY(&f.arena, LaneMask, fn->block_ids);
    VEC_PUSH(&f.arena, &f.wide, ((Words){{0}}));
    return f;
}

static void run_frame(Frame *f, LaneMask active);

static void call(Frame *f, const IrInst *inst, LaneMask active, uint64_t *results)
{
    while (active && !f->in->failure) {
        uint64_t target = arg_of(f, inst, 0, trailing_zeros(active)), index = target - FUNCTION_BASE;
        const IrFunc *fn = index < f->in->module->funcs.count ? f->in->module->funcs.items[index] : NULL;
        if (!fn || fn->params.count != inst->arg_count - 1) {
            fail(f->in, "a call of no such function");
            return;
        }
        Frame callee = new_frame(f->in, fn, results);
        LaneMask group = 0;
        EACH_LANE(lane, active) {
            group |= (LaneMask)(arg_of(f, inst, 0, lane) == target) << lane;
            for (uint32_t i = 0; i < fn->params.count; i++)
                lanes_of(&callee, fn->params.items[i].value)[lane] = arg_of(f, inst, i + 1, lane);
        }
        if (group != active && f->in->models_registers)
            fail(f->in, "lanes disagree about a callee");
        run_frame(&callee, group);
        active &= ~group;
    }
}

static uint32_t successor_index(const Frame *f, const IrInst *end, uint32_t lane)
{
    if (end->op == IR_BRANCH)
        return !arg_of(f, end, 0, lane);
    for (uint32_t i = 1; i < end->arg_count; i++)
        if (ir_arg(end, i)->as.bits == arg_of(f, end, 0, lane))
            return i;
    return 0;
}

static void leave_block(Frame *f, const IrBlock *block, LaneMask active)
{
    const IrInst *end = block->last;
    if (end->op == IR_TRAP || end->op == IR_UNREACHABLE)
        fail(f->in, ir_ops[end->op].name);
    EACH_LANE(lane, active) {
        if (end->op == IR_RETURN && end->arg_count)
            f->results[lane] = arg_of(f, end, 0, lane);
        if (block->succs.count) {
            const IrBlock *next = block->succs.items[successor_index(f, end, lane)];
            f->waiting[next->id] |= (LaneMask)1 << lane;
            IR_EACH_PHI(phi, next)
                f->arriving[(size_t)phi->id * f->in->lanes + lane] = arg_of(f, phi, ir_pred_index(next, block), lane);
        }
    }
}

static void run_block(Frame *f, const IrBlock *block, LaneMask active)
{
    IR_EACH_PHI(phi, block)
        define(f, phi, active, &f->arriving[(size_t)phi->id * f->in->lanes]);
    for (const IrInst *inst = ir_first_after_phis(block); inst != block->last && !f->in->failure; inst = inst->next) {
        uint64_t values[INTERPRETER_LANES] = {0};
        if (inst->op == IR_CALL)
            call(f, inst, active, values);
        else
            EACH_LANE(lane, active) {
                values[lane] = compute(f, inst, active, lane);
            }
        if (inst->type != IR_VOID)
            define(f, inst, active, values);
    }
}

static void run_blocks(Frame *f)
{
    for (const IrBlock *block = f->fn->first; block && !f->in->failure;) {
        LaneMask active = f->waiting[block->id];
        if (!active) {
            block = block->next;
        } else if (!f->in->steps_left) {
            fail(f->in, "no steps left");
        } else {
            f->in->steps_left--;
            f->waiting[block->id] = 0;
            run_block(f, block, active);
            leave_block(f, block, active);
            block = f->fn->first;
        }
    }
}

/* Frees the frame too. */
static void run_frame(Frame *f, LaneMask active)
{
    Interpreter *in = f->in;
    uint32_t slots[INTERPRETER_LANES] = {0};
    for (uint32_t lane = 0; lane < in->lanes; lane++)
        slots[lane] = in->private[lane].count;
    if (f->fn->first && in->depth < MAX_DEPTH) {
        f->waiting[f->fn->first->id] = active;
        in->depth++;
        run_blocks(f);
        in->depth--;
    } else {
        fail(in, f->fn->first ? "calls nest too deeply" : "a call of a function that is only declared");
    }
    for (uint32_t lane = 0; lane < in->lanes; lane++)
        in->private[lane].count = slots[lane];
    arena_free(&f->arena);
}

uint64_t interpreter_run(Interpreter *interpreter, const IrFunc *fn, const uint64_t *arguments)
{
    uint64_t results[INTERPRETER_LANES] = {0};
    Frame f = new_frame(interpreter, fn, results);
    for (uint32_t i = 0; i < fn->params.count; i++) {
        const IrInst *param = fn->params.items[i].value;
        for (uint32_t lane = 0; lane < interpreter->lanes; lane++)
            lanes_of(&f, param)[lane] = arguments[i] & low_mask(ir_type_bits(param->type));
    }
    run_frame(&f, (LaneMask)low_mask(interpreter->lanes));
    return results[0];
}
