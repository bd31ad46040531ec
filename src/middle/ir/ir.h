/* ir.h - the SSA form that lies between the front end and the back end.
 *
 * Values are scalars and pointers; aggregates live in memory and are passed by address. An instruction is its own
 * value, knows its uses, and has a dense id for side tables. Everything lives in the module's arena, unless a
 * function is given another to grow in. */
#ifndef BARRACUDA_IR_IR_H
#define BARRACUDA_IR_IR_H
#include "base/map.h"
#include "base/source.h"

typedef enum {
    IR_VOID,
    IR_I1,
    IR_I8,
    IR_I16,
    IR_I32,
    IR_I64,
    IR_F32,
    IR_F64,
    /* Pointers, one type per address space. Shared and private ones have 32 bits, and all ones as their null. */
    IR_PTR,
    IR_PTR_GLOBAL,
    IR_PTR_CONSTANT, /* global memory that nothing writes during a launch */
    IR_PTR_SHARED,
    IR_PTR_PRIVATE,
    /* Runs of 32-bit words, which only merged loads and stores, matrix products, pack and extract have. */
    IR_WORDS3,
    IR_WORDS4,
    IR_WORDS8,
    IR_WORDS16,
    IR_TYPE_COUNT
} IrType;

typedef enum {
#define OP(name, ...) IR_##name,
#include "middle/ir/ops.def"
#undef OP
    IR_OP_COUNT
} IrOp;

enum {
    OP_PURE = 1 << 0, /* a function of its arguments that is safe to run anywhere */
    OP_COMMUTES = 1 << 1,
    OP_READS = 1 << 2,
    OP_WRITES = 1 << 3,
    OP_CONVERGENT = 1 << 4,
    OP_TERMINATES = 1 << 5,
    OP_PACKED = 1 << 6, /* on each half or byte of an i32; only the vector unit computes it */
    OP_MEETS = 1 << 7,  /* it may have a mask of lanes */
    OP_ALIGNED = 1 << 8 /* the program promises that every lane that has not exited comes to this very instruction */
};
enum { VARIES = -1 };
enum { IR_MAX_ARGUMENT_BYTES = 32764 }; /* of a kernel, as in CUDA */

typedef struct {
    const char *name;
    int arg_count;
    unsigned properties;
} IrOpInfo;
extern const IrOpInfo ir_ops[IR_OP_COUNT];

/* A predicate is the set of outcomes for which it holds. */
enum {
    IR_LESS = 1,
    IR_EQUAL = 2,
    IR_GREATER = 4,
    IR_NOT_EQUAL = IR_LESS | IR_GREATER,
    IR_UNORDERED = 8, /* fcmp: also if either is a NaN */
    IR_SIGNED = 16    /* icmp: never with a plain equal or not-equal */
};

enum {
    IR_CLASS_NAN = 0x003,
    IR_CLASS_MINUS_INFINITY = 0x004,
    IR_CLASS_NORMAL = 0x108,
    IR_CLASS_DENORMAL = 0x090,
    IR_CLASS_ZERO = 0x060,
    IR_CLASS_PLUS_INFINITY = 0x200
};

/* Flags of an instruction. Where a promise is broken the result is some value, so speculation stays safe. */
enum {
    IR_NO_SIGNED_WRAP = 1 << 0,
    IR_NO_UNSIGNED_WRAP = 1 << 1,
    IR_IN_BOUNDS = 1 << 2, /* ptradd: the base and the result lie in one object */
    IR_NOT_NULL = 1 << 3,  /* spacecast */
    IR_CONTRACT = 1 << 4,  /* a float or half sum or product: may be fused, and so rounded less often */
    IR_VOLATILE = 1 << 5,
    IR_INVARIANT = 1 << 6, /* load: the launch has not written this memory before the load, and nothing races with it */
    IR_DIVERGENT = 1 << 7, /* lanes may hold different values; valid only after the uniformity analysis */
    IR_INDIRECT = 1 << 8,  /* call: through a pointer, so the callee may be of another type where it never runs */
    IR_LOCKSTEP = 1 << 9,  /* a volatile or atomic access: the other lanes stay parked while a loop waits on it */
    IR_AHEAD = 1 << 10     /* load: nothing writes this memory until the value is used, so no barrier waits for it */
};

typedef enum {
    IR_ATOMIC_ADD,
    IR_ATOMIC_SUB,
    IR_ATOMIC_SMIN,
    IR_ATOMIC_SMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_INC, /* these two wrap at the operand, as atomicInc and atomicDec do */
    IR_ATOMIC_DEC,
    IR_ATOMIC_SWAP,
    IR_ATOMIC_CAS,
    IR_ATOMIC_FADD,
    IR_ATOMIC_COUNT
} IrAtomic;

/* What a matrix product's factors hold. Those of 16 bits give f32, and bytes give i32. */
typedef enum {
    IR_MATRIX_HALF,
    IR_MATRIX_BFLOAT,
    IR_MATRIX_SIGNED,
    IR_MATRIX_UNSIGNED,
    IR_MATRIX_SIGNED_A, /* and an unsigned B */
    IR_MATRIX_SIGNED_B,
    IR_MATRIX_HALF_SUMS, /* halves that give halves */
    IR_MATRIX_COUNT
} IrMatrix;

/* An `mma` takes the registers of PTX's m16n8 shapes, each an i32: four of C, then for each of one or two slices of the
 * inner dimension, two of A and one of B. Sums that are halves fill only two words, of C and of the result. */
enum { IR_MMA_SUMS = 4, IR_MMA_SLICE_ARGS = 3 };

/* The factors of a `matrix`, of which GFX12 reads only the first half. So it does of sums that are halves. */
static inline IrType ir_matrix_factor_type(uint32_t kind)
{
    return kind >= IR_MATRIX_SIGNED && kind <= IR_MATRIX_SIGNED_B ? IR_WORDS4 : IR_WORDS8;
}

typedef enum { IR_SCOPE_BLOCK, IR_SCOPE_DEVICE, IR_SCOPE_SYSTEM } IrScope;

/* As in C++ and PTX. By default a load or store is not atomic, an atomic is relaxed, and a fence is the strongest.
 * After the pass `orders`, only fences have any other. */
typedef enum {
    IR_ORDER_DEFAULT,
    IR_ORDER_RELAXED,
    IR_ORDER_ACQUIRE,
    IR_ORDER_RELEASE,
    IR_ORDER_ACQ_REL,
    IR_ORDER_SEQ_CST
} IrOrder;

/* What a thread does at a named barrier. PTX has 16 of them; the rest serve cooperative groups' large tiles. */
typedef enum { IR_ARRIVE_AND_WAIT, IR_ARRIVE_ONLY } IrArrival;
enum { IR_NAMED_BARRIERS = 48 };

/* Why a load, store or memcpy is made. Only debug information reads it, so it never keeps two of them apart. */
typedef enum {
    IR_FOR_VALUE,
    IR_FOR_COPY,   /* of bytes that may never have been written, such as padding */
    IR_FOR_ATOMIC, /* it is volatile, and stands for an atomic load or store */
    IR_FOR_GUESS   /* the program as written might not make this load */
} IrPurpose;

/* One of the source's accesses, inside one that was merged from several. */
typedef struct {
    SourceLoc loc;
    IrPurpose purpose;
    uint32_t offset, size, align;
} IrPart;

/* What debug information wants to know of a few instructions. */
typedef struct {
    const char *name; /* of an alloca's variable */
    VEC(IrPart) parts;
} IrDetail;

typedef struct IrInst IrInst;
typedef struct IrUse IrUse;
typedef struct IrBlock IrBlock;
typedef struct IrFunc IrFunc;
typedef struct IrGlobal IrGlobal;
typedef struct IrModule IrModule;
typedef VEC(IrInst *) IrInstVec;
typedef VEC(IrBlock *) IrBlockVec;

struct IrUse {
    IrInst *value, *user;
    IrUse *next, **link; /* the value's other uses */
};

/* What an operation needs beside its arguments. Unused bytes stay zero, so `bits` compares any of them. */
typedef union {
    uint64_t bits; /* zero-extended */
    uint32_t index, predicate;
    IrGlobal *global;
    IrFunc *func;
    struct {
        uint32_t size, align;
    } slot;
    struct {
        uint32_t align; /* of every address that the instruction takes */
        uint8_t atomic, scope, order;
    } memory;
} IrAttribute;

struct IrInst {
    IrOp op;
    IrType type;
    uint32_t flags, id;
    SourceLoc loc;
    uint32_t arg_count, arg_capacity;
    unsigned purpose : 2; /* IrPurpose */
    unsigned detail : 30; /* see ir_detail */
    IrAttribute as;
    IrUse *args, *uses;
    IrBlock *block; /* NULL for constants, parameters and addresses, and once removed */
    IrInst *prev, *next;
};

/* Any other hint is the factor that `#pragma unroll` gave. */
enum { IR_UNROLL_AUTO = 0, IR_UNROLL_NEVER = 1, IR_UNROLL_FULL = INT32_MAX };

struct IrBlock {
    uint32_t id;
    uint32_t unroll; /* for the loop that this block heads */
    IrFunc *func;
    IrInst *first, *last;    /* phis first, a terminator last */
    IrBlockVec preds, succs; /* a block appears once per edge; a phi has one value for all edges from one block */
    IrBlock *prev, *next;
};

typedef enum {
    IR_LINK_INTERNAL, /* may be dropped if unused */
    IR_LINK_INLINE,   /* likewise, and other modules may define it identically */
    IR_LINK_EXTERNAL
} IrLinkage;

typedef enum { IR_INLINE_AUTO, IR_INLINE_ALWAYS, IR_INLINE_NEVER } IrInlining;

/* A kernel's pointer parameter is a global pointer. Its aggregate is a constant pointer to `size` argument bytes. */
typedef struct {
    IrInst *value;
    bool is_restrict, is_aggregate;
    bool is_uniform;      /* all lanes of a call agree on it; derived, so not part of the text */
    uint32_t size, align; /* in a kernel's arguments */
} IrParam;

struct IrFunc {
    IrModule *module;
    Arena *arena;                   /* for whatever is added to its body */
    const char *name, *source_name; /* mangled; as diagnostics show it */
    SourceLoc loc;
    uint32_t index; /* among the module's functions, for side tables */
    IrLinkage linkage;
    IrInlining inlining;
    bool is_kernel;
    bool is_lock_free; /* it promises that its loops end whatever other threads do, so none of them is a wait */
    bool is_scheduled; /* the partners of each meeting run together, so its mask only serves debug information */
    uint32_t max_threads, min_blocks; /* __launch_bounds__, or 0 */
    IrType result;
    VEC(IrParam) params;
    IrBlock *first, *last;         /* the first is the entry, and has no predecessors; NULL if only declared */
    uint32_t value_ids, block_ids; /* every id is below these */
    IrInstVec constants;           /* and undefined values and addresses */
    Map constant_index;
    VEC(const IrDetail *) details;
};

/* A 64-bit generic pointer inside a variable's initial bytes, to either a variable or a function. */
typedef struct {
    uint64_t offset;
    IrGlobal *global;
    IrFunc *func;
    int64_t addend;
} IrPointerInit;

struct IrGlobal {
    const char *name, *source_name;
    SourceLoc loc;
    uint32_t index;
    IrLinkage linkage;
    IrType pointer_type;  /* global, constant or shared */
    bool is_declaration;  /* defined elsewhere; in shared memory, the launch's dynamic part */
    bool is_immutable;    /* not even the host changes it, so loads from it fold */
    bool is_in_bank;      /* it is __constant__, which on NVIDIA is a bank of memory that programs can ask about */
    bool is_host_visible; /* kept, and exported by name, even if no kernel uses it */
    uint64_t size;
    uint32_t align;
    const uint8_t *bytes; /* NULL for zeros */
    VEC(IrPointerInit) pointers;
};

/* Start one as `IrModule module = {.arena = arena}`. */
struct IrModule {
    Arena *arena;
    VEC(IrFunc *) funcs;
    VEC(IrGlobal *) globals;
    Map *replacements;     /* if set, ir_replace_uses notes there what each instruction gave way to */
    bool has_line_info;    /* -lineinfo: it keeps details, and its code object describes the source */
    bool records_inlining; /* in the locations of inlined instructions; by itself this changes no code */
};

#define IR_EACH_BLOCK(block, fn) for (IrBlock *block = (fn)->first; block; block = block->next)
/* These three allow the body to remove or move the current item, and no other. */
#define IR_EACH_INST(inst, block) \
    for (IrInst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, true); inst = inst##_next)
#define IR_EACH_PHI(phi, block)                                                                                 \
    for (IrInst *phi = (block)->first, *phi##_next; phi && phi->op == IR_PHI && (phi##_next = phi->next, true); \
         phi = phi##_next)
#define IR_EACH_USE(use, inst) \
    for (IrUse *use = (inst)->uses, *use##_next; use && (use##_next = use->next, true); use = use##_next)

/* Types. */
static inline unsigned ir_type_bits(IrType type)
{
    static const uint16_t bits[IR_TYPE_COUNT] = {
        [IR_I1] = 1,          [IR_I8] = 8,           [IR_I16] = 16,    [IR_I32] = 32,        [IR_I64] = 64,
        [IR_F32] = 32,        [IR_F64] = 64,         [IR_PTR] = 64,    [IR_PTR_GLOBAL] = 64, [IR_PTR_CONSTANT] = 64,
        [IR_PTR_SHARED] = 32, [IR_PTR_PRIVATE] = 32, [IR_WORDS3] = 96, [IR_WORDS4] = 128,    [IR_WORDS8] = 256,
        [IR_WORDS16] = 512};
    return bits[type];
}

static inline unsigned ir_type_bytes(IrType type)
{
    return (ir_type_bits(type) + 7) / 8;
}

static inline bool ir_is_int(IrType type)
{
    return type >= IR_I1 && type <= IR_I64;
}

static inline bool ir_is_float(IrType type)
{
    return type == IR_F32 || type == IR_F64;
}

static inline bool ir_is_pointer(IrType type)
{
    return type >= IR_PTR && type <= IR_PTR_PRIVATE;
}

IrType ir_int_type(unsigned bits);

/* Modules and functions. */
IrFunc *ir_add_func(IrModule *module, const char *name, IrType result);
IrGlobal *ir_add_global(IrModule *module, const char *name, IrType pointer_type);
/* The result is valid until the next parameter is added. */
IrParam *ir_add_param(IrFunc *fn, IrType type);
/* Forgets the body, so that the arena that it grew in can be used again. */
void ir_drop_body(IrFunc *fn);
/* Makes ids dense again, with blocks and their instructions numbered in list order. */
void ir_renumber(IrFunc *fn);

/* Values outside blocks. Equal ones are the same pointer, within a function. */
IrInst *ir_const(IrFunc *fn, IrType type, uint64_t bits);
IrInst *ir_float(IrFunc *fn, IrType type, double value);
IrInst *ir_null(IrFunc *fn, IrType pointer_type);
IrInst *ir_undef(IrFunc *fn, IrType type);
IrInst *ir_global_address(IrFunc *fn, IrGlobal *global);
IrInst *ir_func_address(IrFunc *fn, IrFunc *target);
/* The same constant, undefined value or address, in another function. */
IrInst *ir_import(IrFunc *fn, const IrInst *value);

/* Instructions. build.h has the convenient ways to make them. */
IrInst *ir_new_inst(IrFunc *fn, IrOp op, IrType type, uint32_t arg_capacity);
void ir_add_arg(IrFunc *fn, IrInst *inst, IrInst *value);
void ir_set_arg(IrInst *inst, uint32_t index, IrInst *value);
/* Later arguments move down. */
void ir_remove_arg(IrInst *inst, uint32_t index);
void ir_replace_uses(IrInst *inst, IrInst *replacement);
/* Puts inst in `block` ahead of `before`, or last if that is NULL; it leaves any block that it was in. */
void ir_place(IrInst *inst, IrBlock *block, IrInst *before);
/* Takes inst out of its block and drops its arguments. */
void ir_remove(IrInst *inst);
/* ir_replace_uses, then ir_remove. */
void ir_replace(IrInst *inst, IrInst *replacement);
/* Whether it must run even when nothing uses its value. */
bool ir_has_side_effect(const IrInst *inst);
/* Whether the order means something for this operation on memory: a load cannot release, for example. */
bool ir_allows_order(IrOp op, IrOrder order);
/* These two take an instruction that is in a block. The first gives NULL if it has no detail. */
const IrDetail *ir_detail(const IrInst *inst);
void ir_set_detail(IrInst *inst, const IrDetail *detail);
/* Names an alloca's variable, if the module has line information. It keeps a copy of the name. */
void ir_name_slot(IrInst *slot, const char *name);

static inline IrInst *ir_arg(const IrInst *inst, uint32_t index)
{
    return inst->args[index].value;
}

/* Whether it names the function that a call goes to. */
static inline bool ir_is_callee(const IrUse *use)
{
    return use->user->op == IR_CALL && use == use->user->args;
}

static inline bool ir_op_is(const IrInst *inst, unsigned properties)
{
    return ir_ops[inst->op].properties & properties;
}

/* The mask of a meeting; NULL for any other instruction. */
static inline IrInst *ir_named_lanes(const IrInst *inst)
{
    uint32_t index = (uint32_t)ir_ops[inst->op].arg_count;
    return ir_op_is(inst, OP_MEETS) && inst->arg_count > index ? ir_arg(inst, index) : NULL;
}

static inline bool ir_is_aligned(const IrInst *inst)
{
    return ir_op_is(inst, OP_ALIGNED) && !ir_named_lanes(inst);
}

static inline bool ir_has_one_use(const IrInst *inst)
{
    return inst->uses && !inst->uses->next;
}

static inline bool ir_is_const(const IrInst *inst, uint64_t bits)
{
    return inst->op == IR_CONST && inst->as.bits == (bits & low_mask(ir_type_bits(inst->type)));
}

static inline int64_t ir_signed_value(const IrInst *constant)
{
    return sign_extend(constant->as.bits, ir_type_bits(constant->type));
}

/* The predicate for the same comparison with its arguments exchanged, and the one for its negation. */
uint32_t ir_swapped_predicate(uint32_t predicate);
uint32_t ir_inverse_predicate(const IrInst *compare);

/* Blocks and edges. */
/* A new block that follows `after` in the list, or comes last if that is NULL. */
IrBlock *ir_add_block(IrFunc *fn, IrBlock *after);
void ir_move_block(IrBlock *block, IrBlock *after);
/* Removes it with its instructions and outgoing edges. Uses that remain elsewhere become undefined. */
void ir_remove_block(IrBlock *block);
IrInst *ir_first_after_phis(const IrBlock *block);
uint32_t ir_pred_index(const IrBlock *block, const IrBlock *pred);
/* The caller adds an argument to each phi of `to`. */
void ir_add_edge(IrBlock *from, IrBlock *to);
/* Drops the phi arguments too. Later successors move down; the caller mends the terminator. */
void ir_remove_edge(IrBlock *from, uint32_t succ_index);
/* Drops the old target's phi arguments; the caller adds an argument to each phi of `to`. */
void ir_redirect_edge(IrBlock *from, uint32_t succ_index, IrBlock *to);
/* Returns a new block on the edge. */
IrBlock *ir_split_edge(IrBlock *from, uint32_t succ_index);
/* Moves `inst`, all that follows it and the outgoing edges to a new block. The old one is left unterminated. */
IrBlock *ir_split_block(IrInst *inst);
/* Gives the outgoing edges of `from` to `to`, which has none. */
void ir_move_edges(IrBlock *from, IrBlock *to);
/* Returns whether there were any. */
bool ir_remove_unreachable_blocks(IrFunc *fn, Arena *scratch);
#endif
