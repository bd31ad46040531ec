/* consteval.h - evaluates checked expressions at compile time. It reports nothing itself.
 *
 * Objects are bytes in their real layout, with a side table for the addresses among them. So the value of a variable
 * is also its image in device memory. */
#ifndef BARRACUDA_SEMA_CONSTEVAL_H
#define BARRACUDA_SEMA_CONSTEVAL_H
#include "base/work.h"
#include "front/sema/unit.h"

enum {
    CONSTEVAL_STEP_LIMIT = WORK_LIMIT(1 << 25),
    CONSTEVAL_DEPTH_LIMIT = 512,
    CONSTEVAL_MEGABYTE_LIMIT = WORK_LIMIT(512)
};
enum { CONSTEVAL_NESTING_LIMIT = 1 << 16 };

/* Why something is not a constant. */
typedef struct NotConstant NotConstant;
struct NotConstant {
    SourceLoc loc;
    const char *reason;
    const NotConstant *root; /* if it reads a variable that is no constant: the reason at the end of that chain */
    const Decl *unusable;    /* the function or variable that it needs, if that has an error of its own */
    bool is_our_limit;       /* it may well be a constant, but is beyond this evaluator */
};

typedef enum {
    OBJECT_VARIABLE,    /* entity is the Variable */
    OBJECT_TEMPORARY,   /* entity is NULL */
    OBJECT_STRING,      /* entity is the EXPR_STRING */
    OBJECT_FUNCTION,    /* entity is the Function */
    OBJECT_MEMBER,      /* what a pointer to a member names: entity is the Field or Function */
    OBJECT_LONG_DOUBLE, /* no object, but a mark on bytes in the host's format; entity is the Type */
    OBJECT_VTABLE       /* entity is the Class of a whole object; the bytes of a pointer to it give the base's offset */
} ObjectKind;

typedef struct ConstObject ConstObject;
struct ConstObject {
    ObjectKind kind;
    const void *entity;
    const Type *type;
    uint64_t size;
    uint8_t *bytes;        /* NULL while all are zero */
    ConstObject **targets; /* NULL, or for each byte the object that a pointer starting there is an offset into */

    /* The evaluator's own. */
    uint8_t *is_set;      /* for each byte; NULL if all are */
    const Field **active; /* NULL, or for each byte the member that a union starting there holds, if that is known */
    const void *owner;    /* the evaluation that may change it */
    bool is_lasting, is_dead, has_escaped, is_allocated;
    Progress progress;
    NotConstant why;
};

/* The value of a scalar prvalue, as a literal of its type: EXPR_INTEGER, EXPR_FLOAT, EXPR_MEMBER_POINTER, EXPR_ZERO for
 * a null pointer, or EXPR_ADDRESS of an EXPR_FUNCTION or a static EXPR_VARIABLE. Otherwise NULL, with `why` filled. */
Expr *consteval_scalar(Unit *unit, const Expr *expr, NotConstant *why);
/* The same, without what compilers let pass where no template can tell: casts between pointers, a union's other
 * member, a left shift or a float that overflows. */
Expr *consteval_strictly(Unit *unit, const Expr *expr, NotConstant *why);
/* The bytes that running code would get from a prvalue, although the language does not ask for a constant. NULL if they
 * are not known, or hold an address. */
const ConstObject *consteval_in_advance(Unit *unit, const Expr *expr, NotConstant *why);
/* The value of a class, as an EXPR_AGGREGATE of such literals with every part given. */
Expr *consteval_structure(Unit *unit, const Expr *expr, NotConstant *why);
/* Whether a variable's initialiser is a constant expression. If so, variable->constant is its ConstObject. */
bool consteval_variable(Unit *unit, Variable *variable, NotConstant *why);
/* Whether [expr.const] lets a const variable be read. */
static inline bool variable_is_standard_constant(const Variable *variable)
{
    return variable->is_constexpr || type_is_reference(variable->type) ||
           type_is_integer(type_underlying(variable->type));
}

/* Programs declare a const device variable of zeros, and fill it from the host. Ask once it has been evaluated. */
static inline bool variable_is_left_to_host(const Variable *variable)
{
    const ConstObject *object = variable->constant;
    return variable->storage > STORAGE_HOST && !variable->is_constexpr && object && !object->bytes && !object->targets;
}

#endif
