/* expr.h - checking expressions. Each function takes checked operands and returns a tree with nothing implicit, or a
 * dependent expression if an operand is dependent. */
#ifndef BARRACUDA_SEMA_EXPR_H
#define BARRACUDA_SEMA_EXPR_H
#include "front/sema/consteval.h"
#include "front/sema/scope.h"

/* A name that stands for functions, until a call or a target type picks one. */
struct Overloads {
    Id id;
    Expr *object; /* of `object.name` */
    bool uses_arguments_for_lookup;
};

/* A structured binding: `variable` itself if there is a `type`, else a field of it, else its element `index`. */
typedef struct {
    Decl decl;
    Variable *variable;
    Type *type;
    Field *field;
    uint64_t index;
} Shorthand;

typedef enum { CAST_STYLE_C, CAST_STYLE_STATIC, CAST_STYLE_CONST, CAST_STYLE_REINTERPRET } CastStyle;

/* node.c: nodes, with no checking. A node of reference type becomes a glvalue. */
Expr *node_leaf(Sema *s, ExprKind kind, Type *type, SourceLoc loc);
Expr *node_unary(Sema *s, ExprKind kind, Type *type, Expr *a);
Expr *node_binary(Sema *s, ExprKind kind, Type *type, Expr *a, Expr *b);
Expr *node_list(Sema *s, ExprKind kind, Type *type, ExprVec operands, SourceLoc loc);
Expr *node_copy(Sema *s, const Expr *expr, SourceLoc loc);
Expr *node_integer(Sema *s, Type *type, uint64_t value, SourceLoc loc);
Expr *node_wide_integer(Sema *s, Type *type, Int128 value, SourceLoc loc);
Expr *node_cast(Sema *s, CastKind kind, Type *type, Expr *a);
Expr *node_deref(Sema *s, Expr *pointer);
Expr *node_address(Sema *s, Expr *place);
Expr *node_variable(Sema *s, Variable *variable, SourceLoc loc);
Expr *node_function(Sema *s, Function *function, SourceLoc loc);
Expr *node_field(Sema *s, Expr *object, Field *field);
Expr *node_xvalue(Sema *s, Expr *place);
/* What stands for `expr` inside node_bind, which evaluates it once and then `body`. */
Expr *node_bound(Sema *s, Expr *expr);
Expr *node_bind(Sema *s, Expr *expr, Expr *body);
Expr *node_comma(Sema *s, Expr *a, Expr *b);
/* Stands for any expression that a function returning `type` would give. Never evaluated. */
Expr *node_placeholder(Sema *s, Type *type, SourceLoc loc);
Expr *node_dependent(Sema *s, Dependent dependent, Operator op, ExprVec operands, SourceLoc loc);
Expr *node_dependent_name(Sema *s, const Id *id);
/* Whether an expression here may become an operand of a dependent one, and so a part of a mangled name. */
bool keeps_written_forms(const Sema *s);
/* `checked`, with the form that node_dependent would have given it. */
Expr *node_as_written(Sema *s, const Expr *checked, Dependent form, Operator op, ExprVec operands);
/* A list of the first `count` of these. */
ExprVec expr_list(Sema *s, uint32_t count, Expr *a, Expr *b, Expr *c);
ExprVec expr_operands(const Expr *expr);
bool any_is_dependent(ExprVec list);
/* The type of a function that returns `expr`'s type and category. */
Type *expr_reference_type(Sema *s, const Expr *expr);
Type *expr_decltype(Sema *s, Expr *expr);
Field *expr_bit_field(const Expr *expr);
/* The place that `place` is a field, base or element of, at any depth. */
Expr *enclosing_object(const Expr *place);

Stmt *stmt_new(Sema *s, StmtKind kind, SourceLoc loc);
Stmt *stmt_with(Sema *s, StmtKind kind, Expr *expression);

/* name.c */
Expr *expr_named(Sema *s, const Id *id, bool is_called);
Expr *expr_variable(Sema *s, Variable *variable, SourceLoc loc);
Expr *expr_this(Sema *s, SourceLoc loc);
/* The object that `->` leads to. */
Expr *expr_arrow(Sema *s, Expr *pointer, SourceLoc loc);
Expr *expr_member(Sema *s, Expr *object, const Id *id, bool is_called);
/* Whether evaluating it for nothing can be left out. */
bool is_only_a_name(const Expr *expr);
/* A member function to call, or NULL if the class has no such member. */
Expr *expr_member_named(Sema *s, Expr *object, const char *text);
/* A function to call by name, found by ordinary lookup if `is_ordinary`, and by its arguments. */
Expr *expr_function_named(Sema *s, const Name *name, bool is_ordinary, SourceLoc loc);
Expr *expr_member_pointer(Sema *s, Decl *member, SourceLoc loc);

/* value.c: the conversions that happen without a target type. */
/* Arrays and functions decay, and what is in a place is read or copied. */
Expr *to_prvalue(Sema *s, Expr *expr);
Expr *to_glvalue(Sema *s, Expr *expr);
Expr *to_bool(Sema *s, Expr *expr);
Expr *to_discarded(Sema *s, Expr *expr);
Expr *to_promoted(Sema *s, Expr *expr);
/* An integer or enumeration, for a subscript, size or switch. */
Expr *to_integral(Sema *s, Expr *expr);
Expr *to_arithmetic(Sema *s, Expr *value, Type *type);
/* A glvalue or pointer of a class, as one of its base. */
Expr *to_base(Sema *s, Expr *expr, Class *base, bool checks_access);
/* Fails if `expr` is an overload set or a braced list. */
void require_typed(Sema *s, const Expr *expr);
Type *promoted_type(Sema *s, Type *type);
Type *common_arithmetic_type(Sema *s, Type *a, Type *b);
bool is_unscoped_enum(const Type *type);
bool is_null_constant(const Expr *expr);
/* The literal that a constant scalar expression comes to. */
Expr *constant_value(Sema *s, Expr *expr);
int64_t constant_integer(Sema *s, Expr *expr);
bool constant_condition(Sema *s, Expr *expr);
NO_RETURN void fail_not_constant(Sema *s, SourceLoc loc, const char *text, const NotConstant *why);
/* The literal that a const variable is known to hold, or NULL. */
Expr *variable_constant(Sema *s, Variable *variable);

/* operator.c */
Expr *expr_unary(Sema *s, Operator op, Expr *a, SourceLoc loc);
Expr *expr_postfix(Sema *s, Operator op, Expr *a, SourceLoc loc);
Expr *expr_binary(Sema *s, Operator op, Expr *a, Expr *b, SourceLoc loc);
/* comparison.c. `less` is the same operands under `<`, and so converted as they must be. */
Expr *three_way_of_scalars(Sema *s, const Expr *less, SourceLoc loc);
/* The literal 0, which is all that an ordering can be compared with. */
Expr *literal_zero(Sema *s, SourceLoc loc);
/* conditional.c */
Expr *expr_conditional(Sema *s, Expr *condition, Expr *a, Expr *b, SourceLoc loc);
/* The type in which two pointers or null pointers meet, or NULL. */
Type *composite_pointer_type(Sema *s, const Expr *a, const Expr *b);

/* cast.c */
Expr *expr_cast(Sema *s, CastStyle style, Type *type, Expr *a, SourceLoc loc);
/* type(arguments) or type{arguments} */
Expr *expr_construct(Sema *s, Type *type, Initializer initializer, SourceLoc loc);

/* call.c */
Expr *expr_call(Sema *s, Expr *callee, ExprVec arguments, SourceLoc loc);
/* builtin.c */
bool is_builtin_function(const Name *name);
Expr *expr_builtin(Sema *s, const Name *name, ExprVec arguments, SourceLoc loc);
/* Makes the memory for alloca live as long as the body, if that has called it. */
void declare_alloca_pool(Sema *s, Function *function);
Expr *expr_bit_cast(Sema *s, Type *type, Expr *a, SourceLoc loc);

/* complex.c: GNU's complex numbers and vectors. Operands are prvalues; NULL means that they do not suit. */
Type *complex_type(Sema *s, Type *part, SourceLoc loc);
/* `__real__ a` or `__imag__ a`, which is a place if `a` is. */
Expr *complex_part(Sema *s, Expr *a, bool is_imaginary);
Expr *complex_of(Sema *s, Type *type, Expr *real, Expr *imaginary);
/* Whether there is an implicit conversion, to or from a complex type. */
bool complex_converts(const Type *from, const Type *to);
Expr *complex_convert(Sema *s, Expr *a, Type *type);
Type *complex_common_type(Sema *s, Type *a, Type *b);
/* These take vectors too, and refuse them. */
Expr *complex_unary(Sema *s, Operator op, Expr *a, SourceLoc loc);
Expr *complex_binary(Sema *s, Operator op, Expr *a, Expr *b, SourceLoc loc);
/* The address of the first element of a vector or complex number of any category. */
Expr *first_element_address(Sema *s, Expr *a);

/* variadic.c: <stdarg.h> */
Type *variadic_list_type(Sema *s);
/* What a value of this type becomes as an argument for `...`. */
Type *variadic_passed_type(Sema *s, Type *type);
Expr *variadic_start(Sema *s, ExprVec arguments, SourceLoc loc);
Expr *variadic_copy(Sema *s, ExprVec arguments, SourceLoc loc);
Expr *variadic_end(Sema *s, ExprVec arguments, SourceLoc loc);
Expr *variadic_next(Sema *s, Expr *list, Type *type, SourceLoc loc);

/* measure.c. The operand of sizeof and alignof is `type`, or else `a`. */
Expr *expr_sizeof(Sema *s, Type *type, Expr *a, SourceLoc loc);
Expr *expr_alignof(Sema *s, Type *type, Expr *a, SourceLoc loc);
Expr *expr_offsetof(Sema *s, Expr *designator);
/* Such a query as it was written, or NULL if its operand is not dependent. */
Expr *dependent_query(Sema *s, DependentForm form, Type *type, Expr *a, SourceLoc loc);

/* noexcept.c */
Expr *expr_noexcept(Sema *s, Expr *a, SourceLoc loc);
bool expr_may_throw(Sema *s, const Expr *expr);
/* Whether it calls a function, as no trivial operation does. */
bool expr_runs_code(Sema *s, const Expr *expr);
/* For a function that does not say. */
bool is_implicitly_noexcept(Sema *s, Function *function);
/* Whether `test` holds of the expression or of any part of it. */
typedef bool ExprTest(Sema *s, const Expr *expr);
bool expr_any(Sema *s, const Expr *expr, ExprTest *test);
/* What stands for `throw` in a constexpr function: it stops the kernel, and is no constant. */
Expr *expr_throw(Sema *s, SourceLoc loc);

/* traits.c */
bool is_type_trait(const Name *name);
Expr *expr_trait(Sema *s, const Name *name, TemplateArgs types, SourceLoc loc);

/* transforms.c. NULL if the name is no such builtin. */
typedef Type *TypeTransform(Sema *s, Type *type);
TypeTransform *find_type_transform(const Name *name);

/* new.c. `count` is NULL unless an array is allocated. */
Expr *expr_new(Sema *s, Type *type, Expr *count, ExprVec placement, Initializer initializer, SourceLoc loc);
Expr *expr_delete(Sema *s, Expr *pointer, bool is_array, SourceLoc loc);
#endif
