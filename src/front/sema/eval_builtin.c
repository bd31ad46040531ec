/* Builtins on constant values. The functions of <math.h> are computed by the host's, in long double, and then
 * rounded, which gives the correctly rounded results of g++ in all but rare cases. */
#include "front/sema/builtins.h"
#include "front/sema/eval.h"

#include <math.h>

enum { MOST_ARGUMENTS = 3 };

typedef struct {
    const char *name;
    long double (*of_one)(long double);
    long double (*of_two)(long double, long double);
} MathFunction;

static long double minimum(long double x, long double y)
{
    return isnan(x) || y < x || (y == x && signbit(y)) ? y : x;
}

static long double maximum(long double x, long double y)
{
    return isnan(x) || y > x || (y == x && !signbit(y)) ? y : x;
}

static long double square_root(long double x)
{
    return x < 0 ? NAN : sqrtl(x);
}

/* Also under a name that ends in the `f` of a float. */
static const MathFunction *find_math_function(const char *name)
{
#define OF_ONE(name)         \
    {                        \
#name, name##l, NULL \
    }
#define OF_TWO(name)         \
    {                        \
#name, NULL, name##l \
    }
    static const MathFunction functions[] = {OF_ONE(acos),
                                             OF_ONE(acosh),
                                             OF_ONE(asin),
                                             OF_ONE(asinh),
                                             OF_ONE(atan),
                                             OF_ONE(atanh),
                                             OF_ONE(cbrt),
                                             OF_ONE(ceil),
                                             OF_ONE(cos),
                                             OF_ONE(cosh),
                                             OF_ONE(erf),
                                             OF_ONE(erfc),
                                             OF_ONE(exp),
                                             OF_ONE(exp2),
                                             OF_ONE(expm1),
                                             OF_ONE(fabs),
                                             OF_ONE(floor),
                                             OF_ONE(lgamma),
                                             OF_ONE(log),
                                             OF_ONE(log10),
                                             OF_ONE(log1p),
                                             OF_ONE(log2),
                                             OF_ONE(logb),
                                             OF_ONE(nearbyint),
                                             OF_ONE(rint),
                                             OF_ONE(round),
                                             OF_ONE(sin),
                                             OF_ONE(sinh),
                                             OF_ONE(tan),
                                             OF_ONE(tanh),
                                             OF_ONE(tgamma),
                                             OF_ONE(trunc),
                                             OF_TWO(atan2),
                                             OF_TWO(copysign),
                                             OF_TWO(fdim),
                                             OF_TWO(fmod),
                                             OF_TWO(hypot),
                                             OF_TWO(pow),
                                             OF_TWO(remainder),
                                             {"sqrt", square_root, NULL},
                                             {"fmin", NULL, minimum},
                                             {"fmax", NULL, maximum}};
#undef OF_ONE
#undef OF_TWO
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        size_t length = strlen(functions[i].name);
        if (!strncmp(name, functions[i].name, length) && (!name[length] || !strcmp(name + length, "f")))
            return &functions[i];
    }
    return NULL;
}

static bool compute_math(Evaluator *e, const char *name, const Expr *call, ConstValue *result)
{
    const MathFunction *function = find_math_function(name);
    if (!function || call->operand_count != (function->of_one ? 1u : 2u))
        return false;
    const Type *type = call->type;
    long double x = eval_as_real(type, eval_value(e, call->operands[0]));
    /* Rounding a long double's root to a double could round it twice. */
    if (function->of_one == square_root && type_format(type) == TYPE_DOUBLE && x >= 0)
        x = sqrt((double)x);
    else if (function->of_one)
        x = function->of_one(x);
    else
        x = function->of_two(x, eval_as_real(type, eval_value(e, call->operands[1])));
    *result = eval_real(type, x);
    return true;
}

bool eval_math_call(Evaluator *e, const Expr *call, ConstValue *result)
{
    if (compute_math(e, call->as.call.function->decl.name->text, call, result))
        return true;
    /* The device's own function is run instead, and that knows only doubles. */
    bool is_wide = type_format(call->type) == TYPE_LONG_DOUBLE;
    for (uint32_t i = 0; i < call->operand_count; i++)
        is_wide |= call->operands[i]->type->kind == TYPE_LONG_DOUBLE && !call->as.call.function->decl.template;
    if (is_wide)
        eval_give_up(e, "it calls '%sl'", call->as.call.function->decl.name->text);
    return false;
}

static bool is_normal(const Type *type, long double x)
{
    switch (type_format(type)) {
    case TYPE_FLOAT: return isnormal((float)x);
    case TYPE_DOUBLE: return isnormal((double)x);
    default: return isnormal(x);
    }
}

static ConstValue word(uint64_t bits)
{
    return (ConstValue){.bits = bits};
}

static NO_RETURN void give_up(Evaluator *e, const Expr *expr)
{
    e->loc = expr->loc;
    eval_give_up(e, "it needs the value of '%s'", builtins[expr->as.builtin].name);
}

static ConstValue real_builtin(Evaluator *e, const Expr *expr, const ConstValue *arguments)
{
    const Type *type = expr->operands[0]->type;
    long double x = eval_as_real(type, arguments[0]), y = eval_as_real(type, arguments[1]),
                z = eval_as_real(type, arguments[2]);
    if (layout_size(type) < sizeof(float))
        give_up(e, expr);
    switch (expr->as.builtin) {
    case BUILTIN_isnan: return word(isnan(x) != 0);
    case BUILTIN_isinf: return word(isinf(x) != 0);
    case BUILTIN_isfinite: return word(isfinite(x) != 0);
    case BUILTIN_isnormal: return word(is_normal(type, x));
    case BUILTIN_ldexpf:
    case BUILTIN_ldexp: return eval_real(type, ldexpl(x, (int)arguments[1].bits));
    case BUILTIN_fmaf: return eval_real(type, fmaf((float)x, (float)y, (float)z));
    case BUILTIN_fma:
        return eval_real(type, type->kind == TYPE_DOUBLE ? fma((double)x, (double)y, (double)z) : fmal(x, y, z));
    case BUILTIN_float_as_uint:
    case BUILTIN_double_as_ulong: return arguments[0];
    default: give_up(e, expr);
    }
}

static ConstValue integer_builtin(Evaluator *e, const Expr *expr, const ConstValue *arguments)
{
    const Type *type = expr->operands[0]->type;
    uint64_t x = arguments[0].bits, y = arguments[1].bits, width = 8 * layout_size(type);
    bool is_less = type->is_signed ? (int64_t)x < (int64_t)y : x < y;
    switch (expr->as.builtin) {
    case BUILTIN_min: return arguments[!is_less];
    case BUILTIN_max: return arguments[is_less];
    case BUILTIN_mulhi:
        return eval_number(
            type, int128_shift_right(int128_multiply(eval_bits(type, arguments[0]), eval_bits(type, arguments[1])),
                                     (unsigned)width, false));
    case BUILTIN_popcount:
    case BUILTIN_popcountl:
    case BUILTIN_popcountll: return word(count_ones(x));
    case BUILTIN_clz:
    case BUILTIN_clzl:
    case BUILTIN_clzll: return word(width - bit_length(x));
    case BUILTIN_ctz:
    case BUILTIN_ctzl:
    case BUILTIN_ctzll: return word(MIN(trailing_zeros(x), width));
    case BUILTIN_uint_as_float:
    case BUILTIN_ulong_as_double: return arguments[0];
    default: give_up(e, expr);
    }
}

/* Whether it computes with numbers alone, and so asks nothing of a running kernel. */
static bool is_pure(const Expr *expr)
{
    BuiltinForm form = builtins[expr->as.builtin].form;
    return expr->operand_count && expr->operands[0]->type->kind != TYPE_BOOL && expr->type->kind != TYPE_VOID &&
           (form == FORM_OP || form == FORM_BY_SIGN || form == FORM_COUNT_WIDE || form == FORM_CLASSIFY);
}

ConstValue eval_builtin(Evaluator *e, const Expr *expr)
{
    const BuiltinInfo *info = &builtins[expr->as.builtin];
    ConstValue arguments[MOST_ARGUMENTS] = {{0}}, result;
    if (expr->as.builtin == BUILTIN_is_constant_evaluated && e->is_optional)
        eval_fail(e, "it asks whether it is evaluated as a constant");
    if (expr->as.builtin == BUILTIN_is_constant_evaluated)
        return word(true);
    if (info->form == FORM_CONSTANT && expr->type->kind == TYPE_LONG_DOUBLE)
        return eval_real(expr->type, double_from_bits(info->bits));
    if (info->form == FORM_CONSTANT)
        return word(info->bits);
    if (!is_pure(expr) || expr->operand_count > MOST_ARGUMENTS) {
        e->loc = expr->loc;
        eval_fail(e, "its value is known only when the kernel runs");
    }
    if (compute_math(e, info->name + strlen(BUILTIN_PREFIX), expr, &result))
        return result;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        arguments[i] = eval_value(e, expr->operands[i]);
    return (type_is_floating(expr->operands[0]->type) ? real_builtin : integer_builtin)(e, expr, arguments);
}
