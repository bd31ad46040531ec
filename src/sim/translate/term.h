/* term.h - reads the C expressions of the .def files, so that the translator shares their meaning with the interpreter.
 *
 * It follows C's rules for types, and writes out each conversion and each call of a FUNCTION row. With a 32-bit `a`:
 *
 *   unsigned_24(a) + 1    becomes    ADD i64 (CONVERT i64 (AND u32 (a, 0xffffff)), 1)
 *
 * It knows C's operators but for assignments, `%` and the division of integers; casts to bool, float, double and
 * integers of 32 and 64 bits, though floats convert only from 32-bit integers and to int32_t; the functions of
 * primitives.def; and those of the FUNCTION rows. An expression that needs anything else is UNKNOWN, and stays with the
 * interpreter. All operands are evaluated, so none may trap. */
#ifndef BARRACUDA_SIM_TRANSLATE_TERM_H
#define BARRACUDA_SIM_TRANSLATE_TERM_H
#include "base/base.h"

/* In the order of C's usual conversions. A bool is an int that is 0 or 1. */
typedef enum { TYPE_BOOL, TYPE_I32, TYPE_U32, TYPE_I64, TYPE_U64, TYPE_F32, TYPE_F64 } TermType;

/* clang-format off */
typedef enum {
    TERM_CONSTANT = 1,
    TERM_VARIABLE,
    TERM_CONVERT,
    TERM_SELECT, /* a bool, and then what it chooses between */
    TERM_ADD, TERM_SUBTRACT, TERM_MULTIPLY, TERM_DIVIDE,
    TERM_AND, TERM_OR, TERM_XOR,
    TERM_SHIFT_LEFT, TERM_SHIFT_RIGHT,
    TERM_EQUAL, TERM_NOT_EQUAL, TERM_LESS, TERM_LESS_OR_EQUAL,
    TERM_MIN, TERM_MAX, /* of integers */
    TERM_SAME_BITS, TERM_FUSED, TERM_FUSED_HALVES, TERM_SQRT, TERM_ROUND_EVEN, TERM_FLOOR, TERM_CEIL, TERM_TRUNC,
    TERM_ABS, TERM_COPY_SIGN, TERM_FROM_HALF, TERM_DOT_OF_PAIRS
} TermKind;
/* clang-format on */

typedef uint16_t TermId;
enum { UNKNOWN = 0, MAX_TERMS = UINT16_MAX };

typedef struct {
    uint8_t kind, type;
    TermId in[3];
    uint64_t bits; /* of a constant, extended as its type says; or a variable's number */
} Term;

/* A zeroed one is empty. When it is full, every new term is UNKNOWN. */
typedef struct {
    unsigned count;
    Term items[MAX_TERMS + 1];
} Terms;

typedef struct {
    const char *name; /* it may hold "->" and brackets */
    TermId term;
} Binding;

TermId term_constant(Terms *terms, TermType type, uint64_t bits);
TermId term_variable(Terms *terms, TermType type, unsigned number);
TermId term_convert(Terms *terms, TermId id, TermType type);
/* The last binding has no name. */
TermId term_parse(Terms *terms, const char *text, const Binding *bindings);

static inline bool type_is_float(TermType type)
{
    return type >= TYPE_F32;
}

static inline bool type_is_wide(TermType type)
{
    return type == TYPE_I64 || type == TYPE_U64 || type == TYPE_F64;
}

static inline bool type_is_signed(TermType type)
{
    return type == TYPE_I32 || type == TYPE_I64;
}
#endif
