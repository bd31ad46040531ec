/* decl.h - what a program declares. Each kind of declaration begins with a Decl, so pointers convert both ways. */
#ifndef BARRACUDA_SEMA_DECL_H
#define BARRACUDA_SEMA_DECL_H
#include "front/sema/type.h"

typedef struct Scope Scope;
typedef struct Problem Problem;
typedef struct ClassLayout ClassLayout;
typedef struct Closure Closure;
typedef struct FunctionSource FunctionSource;

typedef VEC(Decl *) DeclVec;
typedef VEC(Function *) FunctionVec;
typedef VEC(Variable *) VariableVec;

typedef enum {
    OPERATOR_NONE,
#define OPERATOR(name, spelling, binary_code, unary_code) OPERATOR_##name,
#include "front/sema/operators.def"
#undef OPERATOR
    OPERATOR_COUNT
} Operator;

typedef enum {
    DECL_NAMESPACE,
    DECL_CLASS,
    DECL_ENUM,
    DECL_ENUMERATOR,
    DECL_ALIAS,
    DECL_FIELD,
    DECL_VARIABLE,
    DECL_FUNCTION,
    DECL_TEMPLATE,
    DECL_ARGUMENT,  /* a template parameter, with what it stands for */
    DECL_SHORTHAND, /* a structured binding */
    DECL_PACK,      /* a template or function parameter pack */
    DECL_UNREADABLE /* a declaration that was set aside */
} DeclKind;

typedef enum { ACCESS_PUBLIC, ACCESS_PROTECTED, ACCESS_PRIVATE } Access;

/* How far the work on something that is checked on demand has come. */
typedef enum { PROGRESS_NONE, PROGRESS_STARTED, PROGRESS_DONE, PROGRESS_FAILED } Progress;

/* Tokens that are read later, with the scope that they stand in. Absent if `scope` is NULL. */
typedef struct {
    Scope *scope;
    uint32_t position;
} Deferred;

struct Decl {
    DeclKind kind;
    Access access;
    bool has_fixed_type; /* it is declared in a template, but with a type that no parameter of that decides */
    const Name *name;    /* NULL if unnamed */
    SourceLoc loc;
    uint32_t discriminator; /* how many with its name (or unnamed, or closures) came before in its function or class */
    Decl *parent;           /* a namespace, class, enumeration or function; NULL for the global namespace */
    Template *template;     /* of an instance or specialisation: the primary template */
    TemplateArgs arguments; /* one for each of that template's parameters */
    Problem *problem;       /* why it cannot be used */
};

typedef struct {
    Decl decl;
    Scope *scope;
    bool is_inline;
} Namespace;

typedef struct {
    Decl decl;
    Type *type;
    uint32_t alignment; /* asked for beyond the type's own, or 0. What is declared with this name gets it */
} Alias;

struct Enum {
    Decl decl;
    Type *type, *underlying;
    Type *promoted; /* the first of int, unsigned, long and so on that holds its values; NULL if it is fixed */
    Scope *scope;
    const Name *linkage_name; /* the typedef that names an unnamed one */
    bool is_scoped, is_fixed, is_defined;
};

typedef struct {
    Decl decl;
    Expr *value;
} Enumerator;

struct Field {
    Decl decl; /* unnamed for padding bits and anonymous structs and unions */
    Type *type;
    uint32_t index;           /* in Class.fields */
    uint32_t alignment;       /* asked for, or 0 */
    uint32_t alias_alignment; /* that of the typedef in its declaration, or 0 */
    uint32_t bit_width;
    bool is_bit_field, is_mutable, is_packed;
    bool may_overlap; /* [[no_unique_address]] */
    Deferred default_source;
};

typedef struct {
    Class *class;
    Access access;
    bool is_virtual;
    bool is_dependent; /* so unqualified names are not looked for in it */
} Base;

typedef enum {
    SPECIAL_DEFAULT_CONSTRUCTOR,
    SPECIAL_COPY_CONSTRUCTOR,
    SPECIAL_MOVE_CONSTRUCTOR,
    SPECIAL_COPY_ASSIGNMENT,
    SPECIAL_MOVE_ASSIGNMENT,
    SPECIAL_DESTRUCTOR,
    SPECIAL_NONE
} Special;

struct Class {
    Decl decl;
    Type *type;
    Scope *scope;
    const Name *linkage_name;   /* the typedef that names an unnamed one */
    Progress progress;          /* of its definition */
    VEC(Base) bases;            /* direct ones */
    VEC(Class *) virtual_bases; /* direct and indirect, in the order of their construction */
    VEC(Field *) fields;
    FunctionVec specials; /* the special member functions that it declares */
    FunctionVec virtuals; /* those that it declares, in order, an implicit destructor last */
    uint32_t depth;       /* of the classes within it, as bases or fields */
    uint32_t base_count;  /* direct and indirect, with repeats */
    uint32_t part_count;  /* likewise, of bases and fields; an array's elements count as one */
    uint32_t alignment;   /* asked for, or 0 */
    uint32_t pack;        /* the limit that `#pragma pack` sets on its members' alignment, or 0 */
    uint32_t defined_at; /* the start of the outermost declaration around its definition; 0 if that is read on demand */
    bool has_unreadable_base;
    bool is_union, is_final, is_packed, is_anonymous;
    bool is_polymorphic, is_abstract, is_aggregate, is_empty;
    bool is_pod_for_layout;    /* so nothing reuses its tail padding */
    bool is_passed_by_address; /* it has a copy or move constructor or a destructor that is not trivial */
    bool has_specials;         /* its implicit members have been declared */
    uint8_t user_declared;     /* a bit for each Special */
    uint8_t nontrivial;        /* likewise */
    uint8_t takes_const;       /* likewise: the declared copies that can read a const object */
    uint8_t needs_mutable;     /* and the copies that cannot */
    bool may_lack_destructor;  /* it or a part declares one, which could be deleted or private */
    bool has_user_constructor; /* declared, if only as defaulted */
    Closure *closure;          /* if it is a lambda's type */
    Function *deallocator;     /* see declare_deallocator */
    Function *call_operator;   /* likewise; of a generic lambda, the template's pattern */
    Decl *holder;              /* the field or variable that an anonymous one is */
    Function *pure_virtual;    /* one that makes it abstract */
    DeclVec friends;
    VEC(const Name *) friend_names; /* of friends that are instances of templates, or members of other templates */
    VEC(Class *) inherited_constructors;
    Deferred source;               /* of a member class that is defined on demand */
    Template *chosen;              /* the template or partial specialisation that it was instantiated from */
    TemplateArgs chosen_arguments; /* the values of that one's parameters */
    bool is_specialization;        /* an explicit one */
    ClassLayout *layout;           /* kept by layout.c */
};

typedef enum {
    STORAGE_AUTOMATIC, /* locals and parameters */
    STORAGE_HOST,      /* static, with no memory space. Device code refers only to const ones, as read-only data */
    STORAGE_DEVICE,    /* also a static local of a device function */
    STORAGE_MANAGED,
    STORAGE_CONSTANT,
    STORAGE_SHARED /* with is_extern, the dynamic shared memory */
} Storage;

struct Variable {
    Decl decl;
    Type *type;
    Storage storage;
    uint32_t alignment;       /* asked for, or 0 */
    uint32_t alias_alignment; /* that of the typedef in its declaration, or 0 */
    uint32_t index;           /* of a parameter */
    bool is_parameter, is_constexpr, is_extern_c, is_inline, is_used;
    bool is_extern;            /* declared, and not defined here */
    bool is_internal;          /* declared static at namespace scope, or const and not extern */
    bool is_pack;              /* a parameter pack in a template's declaration */
    bool is_capture;           /* declared by a lambda's capture list, so it exists only as a field */
    bool is_template_argument; /* it holds one of class type, and has no name */
    bool is_computed;          /* threadIdx and its kin, which no checked tree holds */
    Progress progress;         /* of the initialiser */
    Deferred source;
    Expr *initializer; /* see unit_initializer */
    bool has_tried_folding;
    Expr *folded;   /* the literal that a const scalar holds, if that is known */
    void *constant; /* kept by consteval.c */
};

typedef enum {
    FUNCTION_ORDINARY,
    FUNCTION_OPERATOR,
    FUNCTION_CONVERSION,
    FUNCTION_LITERAL_OPERATOR, /* its name is operator"" and the suffix */
    FUNCTION_CONSTRUCTOR,
    FUNCTION_DESTRUCTOR
} FunctionKind;

enum { TARGET_HOST = 1, TARGET_DEVICE = 2, TARGET_KERNEL = 4 };

struct Function {
    Decl decl;
    Type *type;            /* never noexcept: see function_type_in_full */
    Type *declared_result; /* as written, so perhaps with `auto` */
    FunctionKind kind;
    Operator op;
    Special special;
    unsigned targets;
    bool has_this;
    bool is_internal; /* declared static at namespace scope */
    bool is_extern_c, is_inline, is_force_inline, is_noinline, is_constexpr, is_explicit, is_noexcept;
    bool is_immediate; /* consteval */
    bool is_virtual, is_pure, is_final, is_deleted, is_defaulted, is_implicit, is_used;
    FunctionVec overrides;            /* the nearest functions of its bases that it overrides */
    uint32_t max_threads, min_blocks; /* __launch_bounds__, or 0; set with the body */
    VariableVec parameters;           /* of the definition, once there is a body. Their types keep their qualifiers */
    Progress progress;                /* of the body */
    Stmt *body;                       /* see unit_body */
    Variable *returned;               /* the local that every return statement names, or NULL */
    bool has_return;
    FunctionSource *source;
};

typedef struct TemplateSource TemplateSource;

typedef struct {
    TemplateArgKind kind;
    const Name *name;
    bool is_pack;
    Type *type;                 /* of a value */
    uint32_t type_position;     /* where a value's declaration starts */
    uint32_t default_position;  /* or 0 */
    const TypeVec *types;       /* of a pack of values that an enclosing template's pack gives a type each; else NULL */
    const TemplateSource *head; /* of a template: its own parameters */
} TemplateParameter;

typedef VEC(TemplateParameter) TemplateParameters;

typedef enum {
    TEMPLATE_CLASS,
    TEMPLATE_FUNCTION,
    TEMPLATE_VARIABLE,
    TEMPLATE_ALIAS,
    TEMPLATE_CONCEPT,
    TEMPLATE_PARAMETER /* stands for the template template parameter `index` */
} TemplateKind;

/* The position of a requires-clause, or of the concept in `Concept T`. */
typedef struct {
    uint32_t position, parameter;
    bool is_of_type; /* it is the second, and applies to `parameter` */
} Constraint;

/* One `template <...> declaration` as it was written. */
struct TemplateSource {
    TemplateParameters parameters;
    VEC(Constraint) constraints;
    uint64_t constraint_key; /* tells declarations apart that differ in nothing else */
    Deferred declaration;    /* what follows the parameter list, in the scope around the template */
    TemplateArgs pattern;    /* of a partial specialisation, or of the class that a member is defined outside of */
    const Name *member;      /* that member */
    uint32_t name_position;  /* of the template's name in that pattern */
};

struct Template {
    Decl decl;
    TemplateKind kind;
    uint32_t index;
    bool is_pack, is_defined;
    TemplateSource source;       /* the definition, else the first declaration */
    VEC(TemplateSource) earlier; /* other declarations, which may hold default arguments */
    Function *pattern;           /* a function template's declaration, with dependent types */
    Template *primary;           /* of a partial specialisation, or of a constructor that serves as a deduction guide */
    VEC(Template *) partials;
    VEC(TemplateSource) outer_members; /* definitions of members, outside the class template */
    DeclVec guides;
    Map instances;
    Map replayed;                                    /* which outer members have been read, and for which class */
    Decl *unreadable_guide, *unreadable_constructor; /* for deducing a class's arguments */
};

static inline bool field_takes_no_room(const Field *field)
{
    return field->may_overlap && field->type->class && field->type->class->is_empty;
}

/* Whether its objects point to a virtual table. */
static inline bool class_is_dynamic(const Class *class)
{
    return class->is_polymorphic || class->virtual_bases.count;
}

/* The class that something is a member of, or NULL. */
static inline Class *decl_class(const Decl *decl)
{
    return decl->parent && decl->parent->kind == DECL_CLASS ? (Class *)decl->parent : NULL;
}

static inline bool decl_is_lambda(const Decl *function)
{
    return decl_class(function) && decl_class(function)->closure;
}

const char *operator_spelling(Operator op);
#endif
