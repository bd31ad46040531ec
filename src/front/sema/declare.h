/* declare.h - entering what the parser has read into its scope, and checking the parts that were put off. */
#ifndef BARRACUDA_SEMA_DECLARE_H
#define BARRACUDA_SEMA_DECLARE_H
#include "front/sema/scope.h"

typedef struct {
    unsigned targets;
    Storage storage; /* __shared__, __constant__ or __managed__ */
    uint32_t alignment;
    bool is_packed, is_force_inline, is_noinline, has_no_unique_address;
    const char *unavailable;
    Deferred launch_bounds;
    uint32_t computed;          /* the position of its operands, or 0 */
    uint32_t mode, vector_size; /* likewise, until they have been applied to a type */
    bool may_change_type;       /* so those two are allowed here */
} Attributes;

typedef struct {
    Type *type; /* NULL if none was written, as for a constructor */
    bool is_typedef, is_static, is_extern, is_inline, is_constexpr, is_virtual, is_explicit, is_friend, is_mutable;
    bool is_thread_local, is_extern_c, is_immediate;
    bool defines_type;
    uint32_t alias_alignment; /* that of the typedef which names the type, or 0 */
    unsigned mentions;
    Attributes attributes;
} Specifiers;

typedef VEC(Deferred) DeferredVec;

/* What a function declarator says beyond its type. */
typedef struct {
    Scope *scope;
    VariableVec variables;
    DeferredVec defaults; /* one for each variable, or none */
    bool is_noexcept;
    Deferred noexcept_condition;
} Signature;

typedef struct {
    Specifiers specifiers;
    Id id;
    Type *type;
    Signature signature;
    Access access;
    bool is_pack, is_lambda, is_override, is_final, is_pure, is_defaulted, is_deleted;
    Deferred constraint; /* its trailing requires-clause */
    uint64_t constraint_key;
    unsigned mentions;      /* of the declarator */
    uint32_t body_position; /* 0 without a body */
} Declaration;

static inline bool declaration_has_fixed_type(const Declaration *declaration)
{
    return !(declaration->specifiers.mentions & MENTIONS_DEPENDENT_TYPE) && !declaration->mentions &&
           declaration->specifiers.type && declaration->specifiers.type->kind != TYPE_AUTO &&
           declaration->specifiers.type->kind != TYPE_DECLTYPE_AUTO &&
           declaration->specifiers.type->kind != TYPE_DEDUCED;
}

struct FunctionSource {
    Signature signature;
    uint32_t body_position; /* 0 without a body */
    Deferred launch_bounds;
    const char *unavailable;
    const Frame *frame; /* where its body was first needed */
    Deferred constraint;
    uint64_t constraint_key;
    bool is_satisfied, is_unsatisfied; /* by that, once it is known */
    Function *converter;        /* of what stands for a call through the pointer that a conversion function gives */
    Variable *alloca_pool;      /* if its body calls alloca */
    Function *inherited;        /* of an inheriting constructor */
    uint32_t required_at_first; /* how many arguments its first declaration gives no default for */
    bool is_in_standard;        /* in the host's C or C++ library */
    bool is_in_library, is_specialization, is_defaulted_at_first;
    bool is_instantiated_elsewhere; /* by `extern template` */
    SourceLoc root_loc;             /* what made it a root, or 0 */
};

/* types.c: the types that declarators build, checked. */
/* As `void() const`, which only a member function can be. */
static inline bool type_is_qualified_function(const Type *type)
{
    return type->kind == TYPE_FUNCTION && (type->this_qualifiers || type->this_reference);
}
Type *checked_pointer(Sema *s, Type *target, SourceLoc loc);
Type *checked_member_pointer(Sema *s, Type *owner, Type *target, SourceLoc loc);
Type *checked_reference(Sema *s, Type *target, ReferenceKind kind, SourceLoc loc);
/* `length` is NULL for an unbounded one. */
Type *checked_array(Sema *s, Type *element, Expr *length, SourceLoc loc);
Type *checked_function(Sema *s, Type shape, SourceLoc loc);
Type *type_with_result(Sema *s, const Type *function, Type *result);
Type *type_with_noexcept(Sema *s, const Type *function, bool is_noexcept);
Type *type_without_qualifiers(Sema *s, Type *type, unsigned qualifiers);
bool same_parameters(const Type *a, const Type *b);

/* declare.c */
/* NULL if the name already means that type. */
Alias *declare_alias(Sema *s, const Id *id, Type *type, Access access, bool defines_type, uint32_t alignment);
/* The alignment that it takes from a typedef among its specifiers, or 0. */
uint32_t alignment_from_alias(const Declaration *declaration);
void declare_using(Sema *s, const Id *id, Access access);
/* `using enum` */
void declare_enumerators_here(Sema *s, Type *type, Access access, SourceLoc loc);
Namespace *declare_namespace(Sema *s, const Name *name, bool is_inline, SourceLoc loc);
/* Binds a name that nothing else in the scope may have. */
void declare_unique(Sema *s, Scope *scope, Decl *decl);
Decl *unreadable_new(Sema *s, const Name *name, Problem *problem, bool is_for_host);
NO_RETURN void fail_redefinition(Sema *s, const Decl *earlier, SourceLoc loc);
Enum *enum_new(Sema *s, const Name *name, Type *underlying, bool is_scoped, SourceLoc loc);
/* `value` is NULL for the one after the last. */
void enum_add(Sema *s, Enum *enumeration, const Name *name, Expr *value, SourceLoc loc);
void enum_finish(Sema *s, Enum *enumeration);

/* A declaration that was set aside. */
typedef struct {
    Decl decl;
    bool is_for_host; /* a function that device code could not call even if it were chosen */
} Unreadable;

/* variable.c */
Variable *variable_new(Sema *s, const Declaration *declaration);
/* A local with no name, for what the compiler keeps. */
Variable *variable_hidden(Sema *s, Type *type, SourceLoc loc);
/* Enters it in its scope, or finds the earlier declaration that it repeats. */
Variable *declare_variable(Sema *s, const Declaration *declaration, bool has_initializer);
void initialize_variable(Sema *s, Variable *variable, Initializer initializer);
/* Adds the statements that begin and end the life of an initialised local. */
void emit_variable(Sema *s, Variable *variable, StmtVec *out);
/* Checks an initialiser that was put off. Returns false if that fails. */
bool check_initializer(Sema *s, Variable *variable, SourceLoc loc);
/* Checks it only if the variable's type depends on it. */
void require_variable_type(Sema *s, Variable *variable, SourceLoc loc);
void require_constant_initializer(Sema *s, Variable *variable);

/* function.c */
/* The function that a declaration describes, in no scope. */
Function *function_new(Sema *s, const Declaration *declaration);
/* One with no source, whose parameters are unnamed. */
Function *function_implicit(Sema *s, Class *class, const Name *name, FunctionKind kind, Type *type);
/* Enters it in its scope, or merges it into the earlier declaration that it repeats. */
Function *declare_function(Sema *s, const Declaration *declaration);
bool same_template_parameters(const TemplateParameters *a, const TemplateParameters *b);
Template *function_template_new(Sema *s, Function *pattern, TemplateSource source);
Template *declare_function_template(Sema *s, const Declaration *declaration, TemplateSource source);
/* The instance that an explicit specialisation or instantiation names. */
Function *find_declared_instance(Sema *s, const Declaration *declaration);
Function *declare_function_specialization(Sema *s, const Declaration *declaration);
/* Takes the body and what else `later` adds. */
void merge_function(Sema *s, Function *function, const Function *later);
/* Has it checked, and compiled if it is a kernel, even if nothing uses it. */
void add_root_function(Sema *s, Function *function, SourceLoc loc);

/* body.c */
/* Looks for the body of an instance or of a template's member, and does not read it. */
void find_definition(Sema *s, Function *function, SourceLoc loc);
/* What `this` points to in it, or NULL. */
Type *function_object_type(Sema *s, const Function *function);
/* Checks its body if that has not been tried. Errors are left in function->decl.problem. */
void check_body(Sema *s, Function *function, SourceLoc loc);
/* Checks the body if the result type is to be deduced from it. */
void require_result_type(Sema *s, Function *function, SourceLoc loc);
bool function_is_noexcept(Sema *s, Function *function);
/* The type that its name has in an expression, which says whether it is noexcept. */
Type *function_type_in_full(Sema *s, Function *function);
Expr *default_argument(Sema *s, Function *function, uint32_t index, SourceLoc loc);
uint32_t required_arguments(const Function *function);
/* Without the default arguments that declarations after the call add. */
uint32_t required_arguments_here(const Sema *s, const Function *function);

/* reach.c: checks all that the roots lead to, and fills the unit's lists. */
void check_device_code(Sema *s);
#endif
