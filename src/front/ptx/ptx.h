/* ptx.h - inline PTX, translated to IR so that it is optimised with the code around it.
 *
 * A PTX register is an alloca. An instruction's handler takes each modifier that it honours, and any that is left
 * over is an error, so nothing is ignored. */
#ifndef BARRACUDA_LOWER_PTX_H
#define BARRACUDA_LOWER_PTX_H
#include "front/lower/emitter.h"

#include <setjmp.h>

/* Also a label, if `block` is set. Those of a function form one list, since a scope may span several asm statements. */
struct PtxRegister {
    const char *name; /* NULL marks the start of a scope */
    PtxRegister *earlier;
    IrType type;
    IrInst *slot;
    IrBlock *block;
    bool is_placed;
};

typedef enum { PTX_REGISTER, PTX_VALUE, PTX_ADDRESS, PTX_VECTOR, PTX_NAME, PTX_SINK } PtxOperandKind;

typedef struct PtxOperand PtxOperand;
typedef VEC(PtxOperand) PtxOperands;
struct PtxOperand {
    PtxOperandKind kind;
    bool is_negated, is_literal;
    const PtxRegister *reg;
    IrInst *value;
    const char *name;
    int64_t offset;
    PtxOperands parts; /* a vector's elements, an address's base, or the `p` of `d|p` */
};

typedef struct {
    IrType ir;
    bool is_signed;
} PtxType;

typedef struct {
    Emitter *e;
    jmp_buf on_error;
    const char *next;
    PtxOperands arguments; /* %0, %1 and so on */

    /* The current instruction. */
    const char *opcode;
    VEC(const char *) modifiers;
    PtxOperands operands;
    uint32_t operands_used;
    bool flushes; /* .ftz */
} Ptx;

NO_RETURN void ptx_fail(Ptx *p, const char *format, ...) PRINTF_LIKE(2, 3);
/* Takes the first modifier that is among the `choices`, which spaces separate. Gives its position there, or -1. */
int ptx_choose(Ptx *p, const char *choices);
bool ptx_has(Ptx *p, const char *modifier);
PtxType ptx_type(Ptx *p);

const PtxOperand *ptx_operand(Ptx *p, uint32_t index);
/* The same bits as another type: cut, or extended with zeros. */
IrInst *ptx_coerce(Emitter *e, IrInst *value, IrType type);
IrInst *ptx_read_operand(Ptx *p, const PtxOperand *operand, IrType type);
void ptx_write_operand(Ptx *p, const PtxOperand *operand, IrInst *value, bool is_signed);
IrInst *ptx_read(Ptx *p, uint32_t index, IrType type);
/* To the first operand. */
void ptx_write(Ptx *p, IrInst *value);
/* The carry flag, as a predicate register. */
PtxOperand ptx_carry(Ptx *p);
IrBlock *ptx_label(Ptx *p, const char *name);
/* The operand in brackets. */
Place ptx_address(Ptx *p, uint32_t index, IrType space, uint32_t align);
/* Between a float and the low (0) or high (1) half of a word. */
IrInst *ptx_widen_half(Emitter *e, IrInst *pair, uint32_t index);
IrInst *ptx_narrow_half(Emitter *e, IrInst *value, uint32_t index);

/* Calls a function of the device library. Each argument is cut, or extended with zeros, to fit its parameter.
 * front/pp/assembly.h says how the function must be named, and barracuda/device/ptx.h has examples. */
IrInst *ptx_call(Ptx *p, const char *name, IrInst *const *arguments, size_t count);
#define PTX_CALL(p, name, ...) \
    ptx_call((p), (name), (IrInst *[]){__VA_ARGS__}, sizeof((IrInst *[]){__VA_ARGS__}) / sizeof(IrInst *))
/* The address of the program's variable of that name at global scope, or NULL if there is none. */
IrInst *ptx_variable(Ptx *p, const char *name);

/* The memory order and the scope that an access names. */
typedef struct {
    IrOrder order;
    IrScope scope;
    bool is_volatile;
} PtxOrdering;

PtxOrdering ptx_ordering(Ptx *p);
/* Of a load, store, atomic or fence. */
void ptx_set_order(Ptx *p, IrInst *access, PtxOrdering ordering);

/* These translate the current instruction, if they know `name`. */
bool ptx_matrix(Ptx *p, const char *name);
bool ptx_sync(Ptx *p, const char *name); /* it must be asked first */
bool ptx_mbarrier(Ptx *p, const char *name);
bool ptx_video(Ptx *p, const char *name);
bool ptx_half(Ptx *p, const char *name);
bool ptx_arithmetic(Ptx *p, const char *name);
bool ptx_memory_or_control(Ptx *p, const char *name);

/* ex2, lg2, sin, cos or tanh of a float, within the bounds of .approx. */
IrInst *ptx_approximate(Ptx *p, const char *name, IrInst *x);

typedef struct {
    const char *name;
    void (*translate)(Ptx *p, uint32_t detail);
    uint32_t detail;
} PtxInstruction;

bool ptx_dispatch(Ptx *p, const char *name, const PtxInstruction *table, size_t count);
#endif
