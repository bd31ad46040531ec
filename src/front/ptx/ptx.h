/* ptx.h - inline PTX, translated to IR so that it is optimised with the code around it.
 *
 * A PTX register is an alloca. `add.rz.f32 %0, %1, %2;` is read as the name "add", the modifiers "rz" and "f32", and
 * three operands. The handler for that name takes each modifier and operand that it honours, and any that is left over
 * is an error, so nothing is ignored. */
#ifndef BARRACUDA_PTX_PTX_H
#define BARRACUDA_PTX_PTX_H
#include "front/lower/emitter.h"

#include <setjmp.h>

typedef enum { PTX_REGISTER, PTX_VALUE, PTX_ADDRESS, PTX_VECTOR, PTX_NAME, PTX_SINK } PtxOperandKind;

typedef struct PtxOperand PtxOperand;
typedef VEC(PtxOperand) PtxOperands;
struct PtxOperand {
    PtxOperandKind kind;
    bool is_negated;      /* `!p` */
    bool has_minus;       /* `-r`, which only vmad takes */
    bool is_literal;      /* a PTX_VALUE that is a number, and not a variable's address */
    const char *selector; /* the "b1" of `r.b1`, or the "x" of `%tid.x` */
    IrType type;          /* of a PTX_REGISTER, which lives in `slot` */
    IrInst *slot;
    IrInst *value;
    const char *name;
    int64_t offset;
    PtxOperands parts; /* a vector's elements; an address's base, and a texture's coordinates; or the `p` of `d|p` */
};

typedef enum { PTX_INTEGER, PTX_PREDICATE, PTX_FLOAT, PTX_HALF, PTX_BFLOAT, PTX_TF32 } PtxKind;

typedef struct {
    IrType ir; /* that of a register which holds it, so an integer for halves */
    PtxKind kind;
    bool is_signed, is_pair;
} PtxType;

/* What is moved or declared: one value, or a vector. A .b128 is two of .b64. */
typedef struct {
    PtxType type;
    uint32_t count;
} PtxData;
enum { PTX_LONGEST_VECTOR = 4 };

typedef enum { PTX_ROUND_UNSAID, PTX_ROUND_NEAREST, PTX_ROUND_ZERO, PTX_ROUND_DOWN, PTX_ROUND_UP } PtxRounding;

typedef struct {
    Emitter *e;
    jmp_buf on_error;
    const char *next;
    PtxOperands arguments; /* %0, %1 and so on */

    /* The current instruction. */
    const char *opcode, *name;
    VEC(const char *) modifiers;
    PtxOperands operands;
    uint32_t operands_used;
    bool flushes; /* .ftz, once ptx_take_ftz has found it */
} Ptx;

/* ptx.c: the current instruction. A list of names or choices is separated by spaces. */
NO_RETURN void ptx_fail(Ptx *p, const char *format, ...) PRINTF_LIKE(2, 3);
/* The position of `word` among the choices, or -1. */
int ptx_position(const char *word, const char *choices);
bool ptx_is(const Ptx *p, const char *names);
/* Takes the first modifier that is among the choices. Gives its position there, or -1. */
int ptx_choose(Ptx *p, const char *choices);
bool ptx_has(Ptx *p, const char *modifier);
/* As ptx_choose, but there must be one. */
unsigned ptx_require(Ptx *p, const char *choices);
void ptx_take_ftz(Ptx *p);
PtxRounding ptx_rounding(Ptx *p);
/* Each takes the next type. Only the first allows halves and tf32. */
PtxType ptx_any_type(Ptx *p);
PtxType ptx_type(Ptx *p);
PtxType ptx_integer_type(Ptx *p);
/* Whether the last type that is left among the modifiers is of that kind. */
bool ptx_last_type_is(const Ptx *p, PtxKind kind);
PtxData ptx_data(Ptx *p);
/* Makes it the current instruction, still without operands. */
void ptx_begin(Ptx *p, const char *opcode);
void ptx_require_all_used(Ptx *p);
void ptx_translate(Ptx *p);

/* operand.c */
PtxOperand ptx_new_register(Ptx *p, IrType type);
const PtxOperand *ptx_operand(Ptx *p, uint32_t index);
/* The `count` elements of a vector. A single one needs no braces. */
const PtxOperand *ptx_elements(Ptx *p, uint32_t index, uint32_t count);
/* The `p` of a first operand `d|p`, or NULL. */
const PtxOperand *ptx_second_result(Ptx *p);
/* The same bits as another type: cut, or extended with zeros. */
IrInst *ptx_coerce(Emitter *e, IrInst *value, IrType type);
IrInst *ptx_read_operand(Ptx *p, const PtxOperand *operand, IrType type);
void ptx_write_operand(Ptx *p, const PtxOperand *operand, IrInst *value, bool is_signed);
/* These two obey .ftz, for floats. The second writes the first operand. */
IrInst *ptx_read(Ptx *p, uint32_t index, IrType type);
void ptx_write(Ptx *p, IrInst *value);
uint64_t ptx_read_constant(Ptx *p, uint32_t index);
/* The operand in brackets. */
Place ptx_address(Ptx *p, uint32_t index, IrType space, uint32_t align);

/* special.c */
IrInst *ptx_special_register(Ptx *p, const char *name, const char *selector);

/* scope.c */
/* The carry flag, as a predicate register. */
const PtxOperand *ptx_carry(Ptx *p);
IrBlock *ptx_label(Ptx *p, const char *name);
/* What .branchtargets has declared under that name. */
IrBlockVec ptx_branch_targets(Ptx *p, const char *name);

/* library.c */
/* Calls a function of the device library. Each argument is cut, or extended with zeros, to fit its parameter.
 * front/pp/assembly.h says how the function must be named, and barracuda/device/ptx.h has examples. */
IrInst *ptx_call(Ptx *p, const char *name, IrInst *const *arguments, size_t count);
#define PTX_CALL(p, name, ...) \
    ptx_call((p), (name), (IrInst *[]){__VA_ARGS__}, sizeof((IrInst *[]){__VA_ARGS__}) / sizeof(IrInst *))
/* Calls an operation in a directed rounding mode: __ptx_rz_add_f32 for "add_f32" towards zero. */
IrInst *ptx_call_directed(Ptx *p, PtxRounding rounding, const char *operation, IrInst *const *arguments, size_t count);
/* The address of the program's variable of that name at global scope, or NULL if there is none. */
IrInst *ptx_variable(Ptx *p, const char *name);

/* denormals.c */
bool ptx_must_undo_flushing(const Ptx *p, IrType type);
/* A float as a double if the hardware would wrongly flush it, and otherwise as it is. */
IrInst *ptx_unflushed(Ptx *p, IrInst *x);
/* A double as a float, if that is the type. */
IrInst *ptx_rounded(Ptx *p, IrInst *x, IrType type, PtxRounding rounding);

/* What several kinds of instruction compute. */
/* integer.c: `x` within the range of an integer of that many bits, which is narrower. */
IrInst *ptx_clamp_integer(Ptx *p, IrInst *x, unsigned bits, bool is_signed);
IrInst *ptx_distance(Ptx *p, IrInst *x, IrInst *y, bool is_signed);
/* The products of the four pairs of bytes, plus `sum`. */
IrInst *ptx_dot_bytes(Ptx *p, IrInst *x, bool x_is_signed, IrInst *y, bool y_is_signed, IrInst *sum);
/* bits.c: the field of `bits` bits that is number `index` in a word. */
IrInst *ptx_field(Ptx *p, IrInst *word, unsigned bits, unsigned index, bool is_signed);
/* float.c: within 0 and 1. */
IrInst *ptx_saturate(Ptx *p, IrInst *x);
/* As ptx_write, and obeys .sat. */
void ptx_write_float(Ptx *p, IrInst *x);
IrInst *ptx_fma(Ptx *p, PtxRounding rounding, IrInst *x, IrInst *y, IrInst *z);
IrInst *ptx_quotient(Ptx *p, IrInst *x, IrInst *y);
IrInst *ptx_root_or_reciprocal(Ptx *p, IrInst *x);
/* The minimum or the maximum, as the current instruction is. */
IrInst *ptx_float_extreme(Ptx *p, IrInst *x, IrInst *y, bool keeps_nan);
/* compare.c: takes .lt or the like, and gives the predicate for ir_compare. */
uint32_t ptx_predicate(Ptx *p, PtxType type);
/* approximate.c: the current instruction's function of a float, within the bounds of .approx. */
IrInst *ptx_approximate(Ptx *p, IrInst *x);
/* half.c: between a float and the low (0) or high (1) half of a word, which is PTX_HALF or PTX_BFLOAT. */
IrInst *ptx_widen_half(Ptx *p, PtxKind kind, IrInst *pair, uint32_t index);
IrInst *ptx_narrow_half(Ptx *p, PtxKind kind, IrInst *value, uint32_t index);
/* An operand of one or two halves as a word, obeying .ftz. */
IrInst *ptx_read_halves(Ptx *p, uint32_t index, PtxType type);

/* sync.c: the memory order and the scope that an access names. */
typedef struct {
    IrOrder order;
    IrScope scope;
    bool is_volatile;
} PtxOrdering;

PtxOrdering ptx_ordering(Ptx *p);
/* Of a load, store, atomic or fence. */
void ptx_set_order(Ptx *p, IrInst *access, PtxOrdering ordering);
/* memory.c: the state space that an access names, or IR_PTR. */
IrType ptx_space(Ptx *p);

/* Each kind of instruction has a file, with a table of handlers. */
typedef struct {
    const char *names;
    void (*translate)(Ptx *p);
} PtxInstruction;

bool ptx_dispatch(Ptx *p, const PtxInstruction *table, size_t count);

/* These translate the current instruction, if it is of their kind. */
bool ptx_integer(Ptx *p);
bool ptx_bits(Ptx *p);
bool ptx_float(Ptx *p);
bool ptx_approximation(Ptx *p);
bool ptx_half(Ptx *p);
bool ptx_compare(Ptx *p);
bool ptx_convert(Ptx *p);
bool ptx_video(Ptx *p);
bool ptx_memory(Ptx *p);
bool ptx_texture(Ptx *p);
bool ptx_control(Ptx *p);
bool ptx_sync(Ptx *p);
bool ptx_mbarrier(Ptx *p);
bool ptx_matrix(Ptx *p);

static inline bool ptx_is_directed(PtxRounding rounding)
{
    return rounding != PTX_ROUND_UNSAID && rounding != PTX_ROUND_NEAREST;
}

/* Shorthands, which fold constants. */
static inline IrInst *ptx_word(Ptx *p, uint64_t bits)
{
    return emit_const(p->e, IR_I32, bits);
}

static inline IrInst *ptx_binary(Ptx *p, IrOp op, IrInst *x, IrInst *y)
{
    return emit_binary(p->e, op, x, y, 0);
}

static inline IrInst *ptx_binary_const(Ptx *p, IrOp op, IrInst *x, uint64_t bits)
{
    return emit_binary_const(p->e, op, x, bits);
}

static inline IrInst *ptx_compare_const(Ptx *p, uint32_t predicate, IrInst *x, uint64_t bits)
{
    return emit_folded(ir_compare(&p->e->b, predicate, x, emit_const(p->e, x->type, bits)));
}
#endif
