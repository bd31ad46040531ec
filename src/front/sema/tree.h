/* tree.h - checked expressions and statements, in which no rule of the language is left implicit.
 *
 * A glvalue designates a place, and its type is never a reference. A prvalue of scalar type is a value; one of class or
 * array type initialises whichever object it is given to. To initialise a reference (a variable, field, parameter or
 * result) an expression is a glvalue, whose address is kept. Operands run in order unless a comment says otherwise.
 * Each expression that a statement holds is a full-expression: its temporaries end with it, newest first.
 * Default arguments and default member initialisers are shared, so a node may be reached more than once. */
#ifndef BARRACUDA_SEMA_TREE_H
#define BARRACUDA_SEMA_TREE_H
#include "front/sema/decl.h"
#include "front/sema/number.h"

typedef enum { PRVALUE, LVALUE, XVALUE } ValueCategory;

/* In the comments, a, b and c are the operands, and other names are members of Expr.as. */
typedef enum {
    EXPR_INTEGER,        /* bits, extended by the sign of its integer or enumeration type; integer is their low word */
    EXPR_FLOAT,          /* bits, as real_encode gives them */
    EXPR_STRING,         /* lvalue array; bytes holds all of it, in the host's order */
    EXPR_ZERO,           /* zero-initialises any type: also null pointers and null member pointers */
    EXPR_UNINITIALIZED,  /* leaves its object as it is */
    EXPR_MEMBER_POINTER, /* &Class::member, a Field or a Function */
    EXPR_VARIABLE,       /* lvalue: variable, or what it refers to if it is a reference */
    EXPR_FUNCTION,       /* lvalue: function */
    EXPR_THIS,           /* the pointer */

    EXPR_FIELD,     /* glvalue: field of glvalue a, or what it refers to if it is a reference */
    EXPR_MEMBER_AT, /* glvalue: a.*b, for a data member */
    EXPR_DEREF,     /* lvalue: *a. Subscripts are *(a + b) */
    EXPR_ADDRESS,   /* &a, of any glvalue */
    EXPR_LOAD,      /* the value in glvalue a; of a class or array, a copy of its bytes */
    EXPR_CAST,      /* cast, of a */
    EXPR_TEMPORARY, /* xvalue: a new object that prvalue a initialises; temporary */

    EXPR_UNARY,        /* op is MINUS, COMPLEMENT, or NOT of a bool; a has the result's type */
    EXPR_BINARY,       /* op is PLUS to SHIFT_RIGHT; both have the result's type, but for a shift's promoted b */
    EXPR_COMPARE,      /* op is EQUAL to GREATER_EQUAL; a and b have one scalar type */
    EXPR_POINTER_ADD,  /* op is PLUS or MINUS: pointer a moves by b elements; b is an int or wider, of either sign */
    EXPR_POINTER_DIFF, /* a - b in elements, a long */
    EXPR_LOGICAL,      /* op is LOGICAL_AND or LOGICAL_OR, of bools */
    EXPR_CONDITIONAL,  /* a ? b : c, where b and c have the result's type and category */
    EXPR_COMMA,        /* a is discarded, then b is the result */
    EXPR_ASSIGN,       /* lvalue a = prvalue b, of the same type; b runs first. A class is copied as bytes */
    EXPR_BIND,         /* evaluates a (a scalar value or a place) once, then b is the result. `x += y` is built so */
    EXPR_BOUND,        /* what the operand `bound` of an enclosing EXPR_BIND gave */

    /* Arguments have their parameters' types: a glvalue for a reference, an EXPR_TEMPORARY (which the caller destroys)
     * for a class that is_passed_by_address, else a prvalue. Those for `...` are promoted. A call that returns a
     * reference is a glvalue. */
    EXPR_CALL,          /* call; if the function has_this, the first operand is that pointer */
    EXPR_CALL_INDIRECT, /* a is a pointer to a function, and the arguments follow */
    EXPR_CALL_MEMBER,   /* a is a pointer to a member function, b is `this`, and the arguments follow */
    EXPR_BUILTIN,       /* builtin is a Builtin */
    EXPR_CONSTRUCT,     /* call: a constructor, whose `this` is the object being initialised */

    /* A class has an operand for each base, then for each field (NULL for padding bits). A union has one, for `field`,
     * or none if it is empty. An array has its first elements, and `filler` is evaluated for each of the others.
     * A complex number or a vector has all of its elements. */
    EXPR_AGGREGATE,
    EXPR_ARRAY_INDEX,    /* in a filler: the index of the element being initialised, an unsigned long */
    EXPR_DEFAULT_MEMBER, /* an operand of EXPR_AGGREGATE: a, in which `this` is that aggregate */
    /* In the next two, if a is a cast to a virtual base, nothing happens unless `this` is a whole object. */
    EXPR_INITIALIZE, /* void: prvalue b initialises place a. If a is a reference field, it is bound to glvalue b */
    EXPR_DESTROY,    /* void: calls `function` on glvalue a, or on each element of it, last first; never virtual */
    EXPR_STATEMENT,  /* runs `statement`, a block; a, if there is one, is the result, evaluated last inside it */

    /* No checked body holds these. */
    EXPR_OVERLOADS, /* overloads */
    EXPR_BRACED,    /* {operands}; designators */
    EXPR_PARAMETER, /* the non-type template parameter `parameter.index` */
    EXPR_DEPENDENT  /* dependent */
} ExprKind;

typedef enum {
    CAST_NOOP,        /* the same value or place, with another type or category */
    CAST_ARITHMETIC,  /* between integer, enumeration and floating types, but not to bool */
    CAST_TO_BOOL,     /* whether a scalar is not zero or null */
    CAST_TO_VOID,     /* discards a value or a place */
    CAST_DECAY,       /* the address of a function, or of the first element of an array, complex number or vector */
    CAST_REINTERPRET, /* among pointers and integers, or a place seen as another type */
    CAST_BITS,        /* a place whose bytes are read as another type */
    CAST_TO_BASE,     /* a place, or a pointer that may be null, to the direct base `base_index`, perhaps virtual */
    CAST_TO_DERIVED   /* the reverse: `base_index` is in the result's class */
} CastKind;

/* Expressions in a template's declaration, kept as written so that they can be compared and mangled. */
typedef enum {
    DEPENDENT_UNARY,       /* op a */
    DEPENDENT_POSTFIX,     /* a op */
    DEPENDENT_BINARY,      /* a op b, subscripts included */
    DEPENDENT_CONDITIONAL, /* a ? b : c */
    DEPENDENT_CALL,        /* a(the others) */
    DEPENDENT_NAME,        /* name, type::name, or either with <arguments> */
    DEPENDENT_DOT,         /* a.name, perhaps with <arguments> */
    DEPENDENT_ARROW,       /* a->name, likewise */
    DEPENDENT_CONVERT,     /* (type)a or type(operands) */
    DEPENDENT_BRACED,      /* type{operands} */
    DEPENDENT_STATIC_CAST,
    DEPENDENT_CONST_CAST,
    DEPENDENT_REINTERPRET_CAST,
    DEPENDENT_SIZEOF,      /* of type, or else of a */
    DEPENDENT_ALIGNOF,     /* likewise */
    DEPENDENT_NOEXCEPT,    /* of a */
    DEPENDENT_SIZEOF_PACK, /* sizeof...(arguments[0]) */
    DEPENDENT_EXPANSION,   /* a... */
    DEPENDENT_LEFT_FOLD,   /* (... op a) or (a op ... op b) */
    DEPENDENT_RIGHT_FOLD,  /* (a op ...) or (a op ... op b) */
    DEPENDENT_OTHER        /* a type trait, new or delete: name, arguments and operands */
} DependentForm;

typedef struct {
    DependentForm form;
    Type *type;
    const Name *name;
    bool has_arguments;
    TemplateArgs arguments;
    const Decl *found, *qualifier; /* of a name: what lookup found first, and the namespace written before it */
} Dependent;

typedef struct Overloads Overloads;

struct Expr {
    ExprKind kind;
    ValueCategory category;
    Operator op;
    SourceLoc loc;
    Type *type;
    Expr **operands;
    uint32_t operand_count;
    uint32_t height; /* of its tree when it was made, which bounds the recursion of all that walks it */
    bool is_dependent;
    bool may_throw;       /* on the host, though its tree does not show it */
    bool is_null_literal; /* the literal 0, which converts to a pointer */
    Expr *as_written;     /* in a template's declaration: an EXPR_DEPENDENT, for mangling, with no conversion added */
    Type *declared_type;  /* what decltype gives, if it is a name or member access outside parentheses */
    union {
        uint64_t integer;
        Int128 bits;
        const char *bytes;
        Decl *member;
        Variable *variable;
        Function *function;
        Field *field;
        Expr *bound;
        Expr *filler;
        Stmt *statement;
        uint32_t builtin;
        struct {
            CastKind kind;
            uint32_t base_index;
        } cast;
        struct {
            Function *function;
            bool is_virtual;   /* dispatch through the object's table */
            bool is_builtin;   /* a library function that was called as __builtin_NAME, and so may be constant */
            bool zeroes_first; /* value-initialisation: clear the object before constructing it */
        } call;
        struct {
            Function *destructor; /* or NULL; of each element, for an array */
            bool is_extended;     /* it lives as long as the variable being initialised */
        } temporary;
        struct {
            uint32_t index;
            bool is_pack;
        } parameter;
        Overloads *overloads;
        const Name **designators;
        Dependent *dependent;
    } as;
};

typedef enum {
    STMT_BLOCK,      /* statements; the scope of its variables, extended temporaries and deferred expressions */
    STMT_EXPRESSION, /* expression, discarded */
    STMT_DECLARE,    /* variable, which is automatic, comes to life and its initializer runs */
    STMT_DEFER,      /* expression runs on each way out of the enclosing block from here on, newest first */
    STMT_IF,         /* expression, body, otherwise (or NULL) */
    STMT_LOOP,       /* loop: while (expression) { body; step; }. expression and step may be NULL */
    STMT_SWITCH,     /* expression, body; statements lists its STMT_CASE and STMT_DEFAULT */
    STMT_CASE,       /* marks a position; expression is an EXPR_INTEGER of the switch's type */
    STMT_DEFAULT,    /* marks a position */
    STMT_LABEL,      /* marks a position; name */
    STMT_GOTO,       /* target is the STMT_LABEL. It enters the scope of nothing deferred or initialised */
    STMT_BREAK,      /* target is the loop or switch */
    STMT_CONTINUE,   /* target is the loop */
    STMT_RETURN,     /* expression (or NULL, or void) initialises the result, before anything deferred runs */
    STMT_SET_VTABLE, /* `this` and its bases get the tables of the class of this constructor or destructor */
    STMT_ASM         /* assembly */
} StmtKind;

enum { UNROLL_DEFAULT = 0, UNROLL_FULLY = -1 };

typedef struct {
    const char *constraint;
    Expr *value; /* an lvalue for an output, a prvalue for an input */
} AsmOperand;

typedef struct {
    const char *text;
    VEC(AsmOperand) operands; /* outputs first */
    uint32_t output_count;
    bool is_volatile, clobbers_memory;
} Assembly;

typedef VEC(Stmt *) StmtVec;

struct Stmt {
    StmtKind kind;
    SourceLoc loc;
    Expr *expression;
    Stmt *body;
    StmtVec statements;
    union {
        Variable *variable;
        Stmt *otherwise;
        Stmt *target;
        const Name *name;
        Assembly *assembly;
        struct {
            Expr *step;
            bool tests_last; /* do ... while */
            int32_t unroll;  /* `#pragma unroll`: a count, or one of UNROLL_* */
        } loop;
    } as;
};

static inline bool expr_is_class_argument(const Expr *expr)
{
    return expr->kind == EXPR_VARIABLE && expr->as.variable->is_template_argument;
}

/* Whether two literals or dependent expressions are the same template argument. */
bool expr_equivalent(const Expr *a, const Expr *b);
#endif
