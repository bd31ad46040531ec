/* eval.h - what the files of the constant evaluator share. Whatever is not constant unwinds to consteval.c. */
#ifndef BARRACUDA_SEMA_EVAL_H
#define BARRACUDA_SEMA_EVAL_H
#include "front/sema/consteval.h"
#include "front/sema/layout.h"

#include <setjmp.h>

/* An integer extended by its type's sign, the bits of a float or a double, or an offset into `object`. */
typedef struct {
    uint64_t bits;
    ConstObject *object;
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
} ConstFrame;

typedef struct {
    Unit *unit;
    Arena scratch;
    jmp_buf on_failure;
    NotConstant why;
    SourceLoc loc;
    const Variable *root; /* the variable being initialised, if any */
    ConstFrame frame;
    VEC(ConstObject *) locals, spare;
    Map entities;
    const ConstBinding *bindings;
    const Stmt *jump_target;
    uint64_t array_index, steps, effects, bytes_used;
    uint32_t nesting; /* of the expressions being evaluated, in all calls together */
} Evaluator;

NO_RETURN void eval_fail(Evaluator *e, const char *format, ...) PRINTF_LIKE(2, 3);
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
ConstValue eval_null(const Type *type);

/* eval_arithmetic.c */
ConstValue eval_integer(const Type *type, uint64_t bits);
ConstValue eval_real(const Type *type, double value);
double eval_as_real(const Type *type, ConstValue value);
bool eval_truth(const Type *type, ConstValue value);
ConstValue eval_convert(Evaluator *e, const Type *to, const Type *from, ConstValue value);
ConstValue eval_unary(Evaluator *e, const Expr *expr, ConstValue a);
ConstValue eval_binary(Evaluator *e, const Expr *expr, ConstValue a, ConstValue b);
bool eval_compare(Evaluator *e, const Expr *expr, ConstValue a, ConstValue b);
ConstValue eval_builtin(Evaluator *e, const Expr *expr);

/* eval_expr.c */
ConstValue eval_value(Evaluator *e, const Expr *expr);
void eval_discard(Evaluator *e, const Expr *expr);
/* `type` is that of the object, so perhaps a reference. */
void eval_initialize(Evaluator *e, ConstPlace place, const Type *type, const Expr *expr);
/* A scalar prvalue, or the address of a glvalue. */
ConstValue eval_operand(Evaluator *e, const Expr *expr);

/* eval_stmt.c */
/* A result of class type, or what a constructor makes, goes to `into`. A reference is returned as an address. */
ConstValue eval_call(Evaluator *e, const Expr *call, ConstValue into);

static inline ConstValue eval_offset(ConstValue address, uint64_t bytes)
{
    return (ConstValue){address.bits + bytes, address.object};
}

static inline ConstPlace eval_place_at(ConstValue address)
{
    return (ConstPlace){address, NULL};
}

static inline bool eval_is_compound(const Type *type)
{
    return type->kind == TYPE_CLASS || type->kind == TYPE_ARRAY || type_is_complex_or_vector(type);
}
#endif
