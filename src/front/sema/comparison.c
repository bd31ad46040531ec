/* C++20's comparisons: the built-in `<=>`, and what a defaulted `==` or `<=>` does. */
#include "front/sema/class.h"
#include "front/sema/overload.h"
#include "front/sema/stmt.h"

/* From the weakest. */
typedef enum { ORDERING_PARTIAL, ORDERING_WEAK, ORDERING_STRONG, ORDERING_NONE } Ordering;

static Type *ordering_type(Sema *s, Ordering ordering, SourceLoc loc)
{
    static const char *const names[] = {"partial_ordering", "weak_ordering", "strong_ordering"};
    Decl *decl = lookup_standard(s, names[ordering]);
    if (!decl || decl->kind != DECL_CLASS)
        problem_raise_as(s, problem_new(s, loc, "'<=>' needs #include <compare>"), PROBLEM_UNKNOWN_NAME);
    return ((Class *)decl)->type;
}

static Ordering ordering_of(Sema *s, const Type *type, SourceLoc loc)
{
    Ordering ordering = ORDERING_PARTIAL;
    while (ordering < ORDERING_NONE && ordering_type(s, ordering, loc) != type->unqualified)
        ordering++;
    return ordering;
}

/* Such as `strong_ordering::less`. */
static Expr *outcome(Sema *s, Type *type, const char *name, SourceLoc loc)
{
    Found found = lookup_qualified(s, require_scope(s, type, loc), names_get(s->names, name), LOOKUP_ANY);
    if (!found.count || found.items[0]->decl->kind != DECL_VARIABLE)
        sema_fail(s, loc, "'%s' is not the type of an ordering", TYPE_TEXT(s, type));
    Variable *variable = (Variable *)found.items[0]->decl;
    check_initializer(s, variable, loc);
    return variable->initializer ? node_copy(s, variable->initializer, loc)
                                 : to_prvalue(s, expr_variable(s, variable, loc));
}

static Expr *either(Sema *s, Expr *condition, Expr *a, Expr *b)
{
    return node_list(s, EXPR_CONDITIONAL, a->type->unqualified, expr_list(s, 3, to_bool(s, condition), a, b),
                     condition->loc);
}

/* `a == b ? equivalent : a < b ? less : greater`, for operands that can be read twice. */
static Expr *order_by_operators(Sema *s, Type *type, Expr *a, Expr *b, SourceLoc loc)
{
    Expr *rest = outcome(s, type, "greater", loc);
    if (ordering_of(s, type, loc) == ORDERING_PARTIAL)
        rest = either(s, expr_binary(s, OPERATOR_LESS, b, a, loc), rest, outcome(s, type, "unordered", loc));
    rest = either(s, expr_binary(s, OPERATOR_LESS, a, b, loc), outcome(s, type, "less", loc), rest);
    return either(s, expr_binary(s, OPERATOR_EQUAL, a, b, loc), outcome(s, type, "equivalent", loc), rest);
}

Expr *three_way_of_scalars(Sema *s, const Expr *less, SourceLoc loc)
{
    Expr *a = less->operands[0], *b = less->operands[1];
    Type *type = ordering_type(s, type_is_floating(a->type) ? ORDERING_PARTIAL : ORDERING_STRONG, loc);
    Type *stored = (Type *)type_underlying(a->type);
    if (a->type->kind == TYPE_ENUM) {
        a = to_arithmetic(s, a, stored);
        b = to_arithmetic(s, b, stored);
    }
    return node_bind(s, a, node_bind(s, b, order_by_operators(s, type, node_bound(s, a), node_bound(s, b), loc)));
}

Expr *literal_zero(Sema *s, SourceLoc loc)
{
    Expr *zero = node_integer(s, basic_type(s, TYPE_INT), 0, loc);
    zero->is_null_literal = true;
    return zero;
}

/* The parts of the two objects that are compared, in order. */
typedef struct {
    ExprVec left, right;
} Parts;

static void add_part(Sema *s, Parts *parts, Expr *a, Expr *b)
{
    for (uint64_t i = 0; i < a->type->length && a->type->kind == TYPE_ARRAY; i++) {
        Expr *index = node_integer(s, basic_type(s, TYPE_ULONG), i, a->loc);
        add_part(s, parts, expr_binary(s, OPERATOR_SUBSCRIPT, a, index, a->loc),
                 expr_binary(s, OPERATOR_SUBSCRIPT, b, index, a->loc));
    }
    if (a->type->kind == TYPE_ARRAY)
        return;
    sema_check_limit(s, a->loc, parts->left.count, MAX_TEMPLATE_ARGUMENTS, "a defaulted comparison has too many parts");
    PUSH(s, &parts->left, a);
    PUSH(s, &parts->right, b);
}

static Parts compared_parts(Sema *s, Expr *a, Expr *b, SourceLoc loc)
{
    const Class *class = a->type->class;
    if (!class || class->is_union)
        sema_fail(s, loc, "only a struct or a class can be compared member by member");
    require_complete(s, a->type, loc);
    Parts parts = {0};
    for (uint32_t i = 0; i < class->bases.count; i++)
        add_part(s, &parts, to_base(s, a, class->bases.items[i].class, false),
                 to_base(s, b, class->bases.items[i].class, false));
    for (uint32_t i = 0; i < class->fields.count; i++) {
        Field *field = class->fields.items[i];
        if (type_is_reference(field->type))
            sema_fail(s, field->decl.loc, "the reference '%s' is not compared by default", DECL_TEXT(s, field));
        if (field->decl.name || !field->is_bit_field)
            add_part(s, &parts, node_field(s, a, field), node_field(s, b, field));
    }
    return parts;
}

static void emit_return_if(Sema *s, Expr *condition, Expr *value, StmtVec *out)
{
    Stmt *test = stmt_with(s, STMT_IF, to_bool(s, condition));
    test->body = check_return(s, value, condition->loc);
    PUSH(s, out, test);
}

static void emit_equality(Sema *s, Parts parts, SourceLoc loc, StmtVec *out)
{
    Type *boolean = basic_type(s, TYPE_BOOL);
    for (uint32_t i = 0; i < parts.left.count; i++) {
        Expr *same = to_bool(s, expr_binary(s, OPERATOR_EQUAL, parts.left.items[i], parts.right.items[i], loc));
        emit_return_if(s, expr_unary(s, OPERATOR_NOT, same, loc), node_integer(s, boolean, false, loc), out);
    }
    PUSH(s, out, check_return(s, node_integer(s, boolean, true, loc), loc));
}

typedef struct {
    Expr *a, *b, *order;
} Attempt;

static void try_three_way(Sema *s, void *data)
{
    Attempt *attempt = data;
    attempt->order = expr_binary(s, OPERATOR_THREE_WAY, attempt->a, attempt->b, attempt->a->loc);
}

static void emit_ordering(Sema *s, Parts parts, Type *result, SourceLoc loc, StmtVec *out)
{
    bool is_deduced = result->kind == TYPE_AUTO;
    Ordering weakest = ORDERING_STRONG;
    ExprVec orders = {0};
    for (uint32_t i = 0; i < parts.left.count; i++) {
        Attempt attempt = {parts.left.items[i], parts.right.items[i], NULL};
        Problem *problem = sema_try_soft(s, try_three_way, &attempt);
        if (problem && is_deduced)
            problem_raise(s, problem);
        Expr *order = problem ? order_by_operators(s, result, attempt.a, attempt.b, loc) : attempt.order;
        weakest = MIN(weakest, ordering_of(s, order->type, loc));
        PUSH(s, &orders, order);
    }
    result = is_deduced ? ordering_type(s, weakest, loc) : result;
    for (uint32_t i = 0; i < orders.count; i++) {
        Expr *order = node_variable(
            s, emit_hidden(s, result, expr_cast(s, CAST_STYLE_STATIC, result, orders.items[i], loc), out), loc);
        emit_return_if(s, expr_binary(s, OPERATOR_NOT_EQUAL, order, literal_zero(s, loc), loc), to_prvalue(s, order),
                       out);
    }
    PUSH(s, out, check_return(s, outcome(s, result, "equivalent", loc), loc));
}

/* `a != b` is `!(a == b)`, and `a < b` is `(a <=> b) < 0`. */
static void emit_secondary(Sema *s, const Function *function, Expr *a, Expr *b, StmtVec *out)
{
    SourceLoc loc = function->decl.loc;
    Expr *value =
        function->op == OPERATOR_NOT_EQUAL
            ? expr_unary(s, OPERATOR_NOT, expr_binary(s, OPERATOR_EQUAL, a, b, loc), loc)
            : expr_binary(s, function->op, expr_binary(s, OPERATOR_THREE_WAY, a, b, loc), literal_zero(s, loc), loc);
    PUSH(s, out, check_return(s, value, loc));
}

void emit_comparison(Sema *s, const Function *function, StmtVec *out)
{
    SourceLoc loc = function->decl.loc;
    if (function->parameters.count + function->has_this != 2)
        sema_fail(s, loc, "a comparison takes two operands");
    Expr *a =
        function->has_this ? node_deref(s, expr_this(s, loc)) : node_variable(s, function->parameters.items[0], loc);
    Expr *b = node_variable(s, VEC_LAST(&function->parameters), loc);
    if (function->op == OPERATOR_EQUAL)
        emit_equality(s, compared_parts(s, a, b, loc), loc, out);
    else if (function->op == OPERATOR_THREE_WAY)
        emit_ordering(s, compared_parts(s, a, b, loc), function->declared_result, loc, out);
    else
        emit_secondary(s, function, a, b, out);
}
