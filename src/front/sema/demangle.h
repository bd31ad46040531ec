/* demangle.h - reads the names that g++ and clang++ give to symbols: section 5.1 of the Itanium C++ ABI.
 *
 * The result is a tree that says what was written, and knows nothing of any program. For `_ZN2ns1kIPfLj3EEEvT_`:
 *
 *     INSTANCE of (NAME k in (NAME ns)), with the items (POINTER to (SCALAR float)) and (NUMBER 3 of (SCALAR unsigned))
 */
#ifndef BARRACUDA_SEMA_DEMANGLE_H
#define BARRACUDA_SEMA_DEMANGLE_H
#include "front/sema/decl.h"

typedef enum {
    MANGLED_NAME,     /* text or op, in the scope `target`, which is NULL for the global namespace */
    MANGLED_INSTANCE, /* of the template `target`, with the arguments `items` */
    MANGLED_LAMBDA,   /* a closure's type. For this and the next, `owner` is the function around it, or NULL */
    MANGLED_LOCAL,    /* something else that a function defines, or that has no name */

    MANGLED_SCALAR,         /* scalar */
    MANGLED_QUALIFIED,      /* target, qualifiers */
    MANGLED_POINTER,        /* target */
    MANGLED_REFERENCE,      /* target, reference */
    MANGLED_ARRAY,          /* target, and number unless is_unbounded */
    MANGLED_VECTOR,         /* target, number */
    MANGLED_COMPLEX,        /* target */
    MANGLED_MEMBER_POINTER, /* target, owner */
    MANGLED_FUNCTION,       /* target is the result; items, is_variadic, is_noexcept, qualifiers, reference */
    MANGLED_PARAMETER,      /* the template parameter `number`, in a template's signature */

    MANGLED_NUMBER,     /* number and high_bits, of the type `target`; a floating number's bits */
    MANGLED_ENTITY,     /* the variable or function `target`; a function has a `signature`, unless it is extern "C" */
    MANGLED_ADDRESS,    /* of the entity `target` */
    MANGLED_CAST,       /* of the value `target`, to the type `owner` */
    MANGLED_BRACED,     /* the class or array `owner`, with the values `items` and then zeros */
    MANGLED_DESIGNATED, /* the value `target`, for the member `text` */
    MANGLED_PACK,       /* items */
    MANGLED_OTHER       /* any other type or expression */
} MangledKind;

typedef struct Mangled Mangled;
typedef VEC(const Mangled *) MangledVec;

struct Mangled {
    MangledKind kind;
    const char *text;
    Operator op;
    TypeKind scalar;
    const Mangled *target, *owner;
    const Mangled *signature; /* a MANGLED_FUNCTION, with no result unless it is a template's */
    MangledVec items;
    uint64_t number, high_bits; /* two's complement */
    unsigned qualifiers;
    ReferenceKind reference;
    bool is_unbounded, is_variadic, is_noexcept;
    uint32_t parts; /* how many nodes a walk from here meets, with repeats */
    uint32_t height;
};

/* The text of the name of an unnamed namespace. */
#define MANGLED_UNNAMED_NAMESPACE "_GLOBAL__N_1"
enum { MAX_MANGLED_DEPTH = 1024, MAX_MANGLED_PARTS = 1 << 22 };

/* A symbol's name as far as its first list of template arguments, which for a kernel is all of it. The signature that
 * follows is not read. A symbol that is not mangled is a MANGLED_NAME. NULL if it is malformed or passes a limit. */
const Mangled *demangle_name(Arena *arena, const char *symbol);
/* A name with its scopes and without template arguments, for messages: `ns::k`. */
const char *mangled_name_text(Arena *arena, const Mangled *name);
#endif
