/* x86.h - writes x86-64 machine code, and the constants that it reads, into one buffer.
 *
 *   room ... constants, newest first | code ... room
 *                                    ^ start
 *
 * So the two can be copied anywhere together. Running out of room sets `is_full`, and is otherwise harmless. */
#ifndef BARRACUDA_SIM_TRANSLATE_X86_H
#define BARRACUDA_SIM_TRANSLATE_X86_H
#include "base/base.h"

typedef enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, NO_REGISTER = 16 } Gpr;
enum { YMM_COUNT = 16, YMM_BYTES = 32 };

/* A register, or the memory at base + index + offset. */
typedef struct {
    bool is_memory;
    uint8_t base, index;
    int32_t offset;
} Place;

/* Opcodes that take a register and a place. The register is written, but for X86_STORE and the comparisons. */
typedef enum {
    X86_ADD = 0x03,
    X86_OR = 0x0b,
    X86_AND = 0x23,
    X86_SUB = 0x2b,
    X86_XOR = 0x33,
    X86_CMP = 0x3b,
    X86_MOVSXD = 0x63,
    X86_TEST = 0x85,
    X86_STORE = 0x89,
    X86_MOV = 0x8b,
    X86_LEA = 0x8d,
    X86_CMOV = 0x0f40, /* plus a Condition */
    X86_SET = 0x0f90,  /* likewise; it has no register */
    X86_IMUL = 0x0faf,
    X86_MOVZX_BYTE = 0x0fb6
} X86Op;

/* Opcodes that take a place and a number. */
typedef enum {
    X86_ADD_NUMBER = 0x081,
    X86_AND_NUMBER = 0x481,
    X86_SUB_NUMBER = 0x581,
    X86_CMP_NUMBER = 0x781,
    X86_SHL_NUMBER = 0x4c1,
    X86_SHR_NUMBER = 0x5c1,
    X86_MOV_NUMBER = 0x0c7
} X86NumberOp;

typedef enum { X86_SHLX = 1, X86_SARX, X86_SHRX } X86Shift;
typedef enum {
    IF_BELOW = 2,
    IF_EQUAL = 4,
    IF_NOT_EQUAL,
    IF_NOT_ABOVE,
    IF_LESS = 12,
    IF_NOT_GREATER = 14,
    ALWAYS = 16
} Condition;
typedef enum { BITS_32, BITS_64 } Width;

/* clang-format off */
typedef enum {
#define AVX(name, ...) AVX_##name,
#include "sim/translate/avx.def"
#undef AVX
    AVX_OP_COUNT
} AvxOp;
/* clang-format on */

/* Where the sources a, b and c go; only the one in the place may be in memory.
 *
 *   UNARY     result, place a            SHIFT, REVERSED  result, a, number
 *   BINARY    result, a, place b         BLEND            result, a, place b, c      gives b where c is set
 *   FUSED     result, a, place b         adds a b to the result, so c must be there */
typedef enum { FORM_UNARY, FORM_BINARY, FORM_SHIFT, FORM_REVERSED, FORM_BLEND, FORM_FUSED } AvxForm;

typedef struct {
    uint8_t *floor, *constants, *start, *next, *end;
    bool is_full;
} Assembler;

static inline Place in_register(unsigned number)
{
    return (Place){false, (uint8_t)number, NO_REGISTER, 0};
}

static inline Place in_memory(Gpr base, Gpr index, ptrdiff_t offset)
{
    return (Place){true, (uint8_t)base, (uint8_t)index, (int32_t)offset};
}

void x86_op(Assembler *as, X86Op op, Width width, Gpr gpr, Place place);
void x86_number_op(Assembler *as, X86NumberOp op, Width width, Place place, int32_t number);
/* Of 64 bits. */
void x86_shift(Assembler *as, X86Shift shift, Gpr shifted, Gpr count);
void x86_load_number(Assembler *as, Gpr gpr, uint64_t number);
/* Points the register this far from the start of the code. */
void x86_load_own_address(Assembler *as, Gpr gpr, ptrdiff_t offset);
void x86_push(Assembler *as, Gpr gpr);
void x86_pop(Assembler *as, Gpr gpr);
/* Both first clear the upper halves of the vector registers, which would slow down code that has no AVX. */
void x86_call(Assembler *as, uintptr_t function);
void x86_return(Assembler *as);

void x86_jump(Assembler *as, Condition condition, const uint8_t *target);
/* Jumps forward to where x86_land is given what this returns. */
uint8_t *x86_leap(Assembler *as, Condition condition);
void x86_land(Assembler *as, uint8_t *leap);

AvxForm avx_form(AvxOp op);
/* `first` is unused in the unary form. `number` is the immediate, or the register of a blend's mask. */
void avx_op(Assembler *as, AvxOp op, unsigned result, unsigned first, Place place, unsigned number);

/* Adds the bytes, a multiple of 32, unless they are there. Returns their offset from the start of the code. */
ptrdiff_t x86_constant(Assembler *as, const void *bytes, size_t size);
#endif
