/* eval.h - what the files of the constant evaluator share. Whatever is not constant unwinds to consteval.c. */
#ifndef BARRACUDA_SEMA_EVAL_H
#define BARRACUDA_SEMA_EVAL_H
#include "front/sema/consteval.h"
#include "front/sema/layout.h"

#include <setjmp.h>

/* An integer extended to 128 bits by its type's sign, the bits of a float, or an offset into `object`. */
typedef struct {
    uint64_t bits;
    ConstObject *object;
    union {
        uint64_t high;         /* the second word of a number */
        const Field *inactive; /* of an address: the member that it lies in, if its union holds another */
    } as;
} ConstValue;

typedef struct {
    ConstValue address;
    const Field *bit_field; /* if set, `address` is that of its class */
} ConstPlace;

typedef struct ConstBinding ConstBinding;
struct ConstBinding {
    const Expr *expr;
    ConstPlace result; /* a value is kept as the address */
    const ConstBinding *outer;
};

typedef struct {
    const Function *function; /* NULL outside any call */
    uint32_t first_local, depth;
    ConstValue self, result;
    bool has_self, has_result;
    bool is_builtin; /* it runs library code for a __builtin_ call, which need not be constexpr */
} ConstFrame;

/* An EXPR_TEMPORARY to destroy, at `address`, or an expression that a block has deferred. */
typedef struct {
    const Expr *expr;
    ConstValue address;
} ConstCleanup;

typedef struct {
    Unit *unit;
    Arena scratch;
    jmp_buf on_failure;
    NotConstant why;
    SourceLoc loc;
    const Variable *root; /* the variable being initialised, if any */
    ConstFrame frame;
    VEC(ConstObject *) locals, spare;
    VEC(ConstCleanup) cleanups;
    uint32_t allocation_count; /* not yet deleted */
    Map entities;
    const ConstBinding *bindings;
    const Stmt *jump_target;
    uint64_t array_index, steps, effects, bytes_used;
    uint32_t nesting; /* of the expressions being evaluated, in all calls together */
    bool is_strict;   /* see consteval_strictly */
    bool is_optional; /* see consteval_in_advance */
} Evaluator;

NO_RETURN void eval_fail(Evaluator *e, const char *format, ...) PRINTF_LIKE(2, 3);
/* For what may be a constant, but is beyond this evaluator. */
NO_RETURN void eval_give_up(Evaluator *e, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fails only a strict evaluation. */
void eval_frown(Evaluator *e, const char *reason);
void eval_step(Evaluator *e, SourceLoc loc);

/* eval_memory.c */
ConstObject *eval_static_object(Unit *unit, Variable *variable);
ConstObject *eval_entity(Evaluator *e, ObjectKind kind, const void *entity);
ConstObject *eval_lasting_temporary(Evaluator *e, const Type *type);
/* It lives until eval_end_locals drops it. */
ConstObject *eval_new_local(Evaluator *e, const Type *type, const Variable *variable);
void eval_end_locals(Evaluator *e, uint32_t remaining);
bool eval_same_object(const ConstObject *a, const ConstObject *b);
ConstValue eval_load(Evaluator *e, ConstPlace place, const Type *type);
void eval_store(Evaluator *e, ConstPlace place, const Type *type, ConstValue value);
void eval_copy(Evaluator *e, ConstValue to, ConstValue from, uint64_t size);
void eval_zero(Evaluator *e, ConstValue address, const Type *type, uint64_t count);
void eval_activate(Evaluator *e, ConstValue whole, const Field *member);
/* `whole`, marked if it is a union that holds another member. */
ConstValue eval_enter_member(ConstValue whole, const Field *member);
ConstValue eval_pointer_add(Evaluator *e, const Expr *expr);
ConstValue eval_null(const Type *type);

/* eval_lifetime.c */
void eval_destroy(Evaluator *e, const Expr *expr);
void eval_destroy_later(Evaluator *e, ConstValue address, const Expr *temporary);
/* These run cleanups, newest first: all but the oldest `remaining`, or the temporaries of a full-expression. */
void eval_end_block(Evaluator *e, uint32_t remaining);
void eval_end_temporaries(Evaluator *e, uint32_t first);
void eval_finish(Evaluator *e);
/* Whether it calls a global operator new or delete, which is not run but imitated. */
bool eval_is_allocator(const Evaluator *e, const Expr *call);
ConstValue eval_allocator(Evaluator *e, const Expr *call);
/* Makes a union hold the member that `address` lies in, as assigning to that does. */
void eval_change_member(Evaluator *e, ConstValue *address);

/* eval_literal.c */
void eval_require_lasting(Evaluator *e, const ConstObject *target);
Expr *eval_scalar_literal(Evaluator *e, Type *type, ConstValue value);
Expr *eval_literal_at(Evaluator *e, ConstPlace place, Type *type);

/* eval_arithmetic.c */
/* A number's bits as a literal holds them, and back. An integer is cut to fit. */
Int128 eval_bits(const Type *type, ConstValue value);
ConstValue eval_number(const Type *type, Int128 bits);
ConstValue eval_integer(const Type *type, uint64_t bits);
ConstValue eval_real(const Type *type, long double value);
long double eval_as_real(const Type *type, ConstValue value);
bool eval_truth(const Type *type, ConstValue value);
ConstValue eval_convert(Evaluator *e, const Type *to, const Type *from, ConstValue value);
ConstValue eval_unary(Evaluator *e, const Expr *expr, ConstValue a);
ConstValue eval_binary(Evaluator *e, const Expr *expr, ConstValue a, ConstValue b);
bool eval_compare(Evaluator *e, const Expr *expr, ConstValue a, ConstValue b);

/* eval_builtin.c */
ConstValue eval_builtin(Evaluator *e, const Expr *expr);
/* Computes a call such as `__builtin_sinf(x)` as g++ does. Returns false if it is no function of <math.h>. */
bool eval_math_call(Evaluator *e, const Expr *call, ConstValue *result);

/* eval_expr.c */
ConstValue eval_value(Evaluator *e, const Expr *expr);
void eval_discard(Evaluator *e, const Expr *expr);
/* `type` is that of the object, so perhaps a reference. */
void eval_initialize(Evaluator *e, ConstPlace place, const Type *type, const Expr *expr);
/* A scalar prvalue, or the address of a glvalue. */
ConstValue eval_operand(Evaluator *e, const Expr *expr);

/* eval_stmt.c */
/* Runs the block of an EXPR_STATEMENT, and leaves its variables alive. */
void eval_statements(Evaluator *e, const Stmt *block);
/* A result of class type, or what a constructor makes, goes to `into`. A reference is returned as an address. */
ConstValue eval_call(Evaluator *e, const Expr *call, ConstValue into);
void eval_destructor(Evaluator *e, ConstValue self, Function *destructor);

static inline ConstValue eval_offset(ConstValue address, uint64_t bytes)
{
    address.bits += bytes;
    return address;
}

static inline ConstPlace eval_place_at(ConstValue address)
{
    return (ConstPlace){address, NULL};
}

static inline ConstPlace eval_field_place(ConstValue whole, const Field *field)
{
    return field->is_bit_field ? (ConstPlace){whole, field}
                               : eval_place_at(eval_offset(whole, layout_field_offset(field)));
}

static inline bool eval_is_compound(const Type *type)
{
    return type->kind == TYPE_CLASS || type->kind == TYPE_ARRAY || type_is_complex_or_vector(type);
}
#endif
