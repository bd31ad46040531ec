/* type.h - C++ types. They are interned, so two types are the same exactly when their pointers are equal. */
#ifndef BARRACUDA_SEMA_TYPE_H
#define BARRACUDA_SEMA_TYPE_H
#include "base/buffer.h"
#include "base/map.h"
#include "base/names.h"
#include "base/source.h"

typedef struct Type Type;
typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Decl Decl;
typedef struct Class Class;
typedef struct Enum Enum;
typedef struct Field Field;
typedef struct Function Function;
typedef struct Variable Variable;
typedef struct Template Template;
typedef struct TemplateArg TemplateArg;

typedef VEC(Type *) TypeVec;
typedef VEC(Expr *) ExprVec;
typedef VEC(TemplateArg) TemplateArgs;

typedef enum { ARG_NONE, ARG_TYPE, ARG_VALUE, ARG_TEMPLATE, ARG_PACK } TemplateArgKind;

struct TemplateArg {
    TemplateArgKind kind;
    bool is_expansion; /* a dependent pattern, followed by `...` */
    Type *type;
    Expr *value; /* dependent, or a literal as consteval_scalar returns them */
    Template *template;
    TemplateArgs pack;
};

typedef enum {
#define SCALAR(name, spelling, code, bytes) TYPE_##name,
#include "front/sema/scalars.def"
#undef SCALAR
    /* Placeholders, which no checked tree holds. */
    TYPE_AUTO,
    TYPE_DECLTYPE_AUTO,
    TYPE_UNKNOWN, /* of an overload set, a braced list or a dependent expression */

    TYPE_ENUM,             /* enumeration */
    TYPE_CLASS,            /* class */
    TYPE_COMPLEX,          /* GNU's _Complex target; length is 2 */
    TYPE_VECTOR,           /* GNU's vector_size: length numbers of type target */
    TYPE_POINTER,          /* target */
    TYPE_LVALUE_REFERENCE, /* target */
    TYPE_RVALUE_REFERENCE, /* target */
    TYPE_MEMBER_POINTER,   /* target, owner */
    TYPE_ARRAY,            /* target, and one of length, is_unbounded or a dependent expression */
    TYPE_FUNCTION,         /* target is the result; parameters, is_variadic, this_qualifiers, this_reference, and
                            * is_noexcept or a dependent expression for it */

    /* Found only in the declarations of templates. Enclosing templates are always instantiated first, so a parameter
     * is known by its index alone. */
    TYPE_PARAMETER,   /* index, is_pack */
    TYPE_TEMPLATE_ID, /* template<arguments> */
    TYPE_MEMBER_OF,   /* typename owner::name, or owner::template name<arguments> if has_arguments */
    TYPE_DECLTYPE,    /* expression */
    TYPE_EXPANSION,   /* target... as the type of a function parameter pack */
    TYPE_DEDUCED      /* template, named without arguments */
} TypeKind;

enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4, QUALIFIERS_CV = 3 };

typedef enum { REFERENCE_NONE, REFERENCE_LVALUE, REFERENCE_RVALUE } ReferenceKind;

struct Type {
    TypeKind kind;
    unsigned qualifiers; /* an array has its element's */
    Type *unqualified;
    bool is_dependent, is_signed;
    bool is_unbounded, is_variadic, is_pack, has_arguments, is_noexcept;
    unsigned this_qualifiers;
    ReferenceKind this_reference;
    uint32_t depth; /* how many times `target` can be followed */
    uint32_t parts; /* how many types it is built from, with repeats; a class counts as one */
    uint32_t index;
    uint64_t length;
    Type *target, *owner;
    Class *class;
    Enum *enumeration;
    TypeVec parameters; /* decayed and unqualified */
    Template *template;
    TemplateArgs arguments;
    const Name *name;
    Expr *expression;
    Type *same_hash;
};

typedef struct {
    Arena *arena;
    Map interned;
    Type *basic[TYPE_UNKNOWN + 1];
} Types;

void types_init(Types *types, Arena *arena, bool char_is_signed);
/* The one type that equals `shape`, which has no qualifiers of its own. */
Type *type_intern(Types *types, Type shape);
Type *type_pointer(Types *types, Type *target);
/* Collapses a reference to a reference. */
Type *type_reference(Types *types, Type *target, ReferenceKind kind);
Type *type_array(Types *types, Type *element, uint64_t length);
Type *type_unbounded_array(Types *types, Type *element);
/* Adds qualifiers, except to references and functions. */
Type *type_qualified(Types *types, Type *type, unsigned qualifiers);
/* The type of a parameter or an `auto` variable that is declared with `type`. */
Type *type_decayed(Types *types, Type *type);

/* bool, the character types and the other integers. */
static inline bool type_is_integer(const Type *type)
{
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_UINT128;
}

static inline bool type_is_floating(const Type *type)
{
    return type->kind >= TYPE_HALF && type->kind <= TYPE_FLOAT128;
}

/* The kind that stands for all floating types with the same bits: TYPE_FLOAT for _Float32, and so on. */
static inline TypeKind type_format(const Type *type)
{
    switch (type->kind) {
    case TYPE_FLOAT32: return TYPE_FLOAT;
    case TYPE_FLOAT32X:
    case TYPE_FLOAT64: return TYPE_DOUBLE;
    case TYPE_FLOAT64X: return TYPE_LONG_DOUBLE;
    case TYPE_FLOAT128: return TYPE_QUAD;
    default: return type->kind;
    }
}

/* These are copied whole, as scalars are, and laid out and initialised as arrays are. */
static inline bool type_is_complex_or_vector(const Type *type)
{
    return type->kind == TYPE_COMPLEX || type->kind == TYPE_VECTOR;
}

static inline bool type_is_arithmetic(const Type *type)
{
    return type_is_integer(type) || type_is_floating(type);
}

static inline bool type_is_reference(const Type *type)
{
    return type->kind == TYPE_LVALUE_REFERENCE || type->kind == TYPE_RVALUE_REFERENCE;
}

static inline bool type_is_scalar(const Type *type)
{
    return type_is_arithmetic(type) || type->kind == TYPE_NULLPTR || type->kind == TYPE_ENUM ||
           type->kind == TYPE_POINTER || type->kind == TYPE_MEMBER_POINTER;
}

static inline Type *type_without_reference(Type *type)
{
    return type_is_reference(type) ? type->target : type;
}

/* What an array holds, through all its dimensions; any other type itself. */
Type *type_element(Type *type);
/* The integer type that an enumeration is stored as; any other type itself. */
const Type *type_underlying(const Type *type);
static inline bool type_is_int128(const Type *type)
{
    return type_underlying(type)->kind == TYPE_INT128 || type_underlying(type)->kind == TYPE_UINT128;
}

/* Of a type listed in scalars.def. */
unsigned type_scalar_size(TypeKind kind);

bool template_arg_is_dependent(const TemplateArg *argument);
bool template_args_are_dependent(TemplateArgs arguments);
bool template_arg_equal(const TemplateArg *a, const TemplateArg *b);
bool template_args_equal(TemplateArgs a, TemplateArgs b);
uint64_t template_args_hash(TemplateArgs arguments);
#endif
