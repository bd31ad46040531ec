#include "tests/support/math_reference.h"
#include "tests/support/check.h"

#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846264338327950288L

/* The C library has these, though C99 does not declare them. */
long double j0l(long double x), j1l(long double x), jnl(int order, long double x);
long double y0l(long double x), y1l(long double x), ynl(int order, long double x);

static long double exp10_exact(long double x)
{
    return powl(10, x);
}
static long double rsqrt_exact(long double x)
{
    return 1 / sqrtl(x);
}
static long double rcbrt_exact(long double x)
{
    return 1 / cbrtl(x);
}
static long double rhypot_exact(long double x, long double y)
{
    return 1 / hypotl(x, y);
}
static long double norm3d_exact(long double x, long double y)
{
    return hypotl(hypotl(x, y), y);
}
static long double rnorm4d_exact(long double x, long double y)
{
    return 1 / hypotl(hypotl(x, y), hypotl(x, y));
}
static long double lgamma_of_size(long double x)
{
    return lgammal(fabsl(x));
}
static long double j5_exact(long double x)
{
    return jnl(5, x);
}
static long double y5_exact(long double x)
{
    return x == 0 ? -INFINITY : ynl(5, x);
}

static long double sinpi_exact(long double x)
{
    long double whole = rintl(x);
    return x == whole && isfinite(x) ? copysignl(0, x) : sinl(PI * (x - whole)) * (fmodl(whole, 2) ? -1 : 1);
}

static long double cospi_exact(long double x)
{
    return sinpi_exact(0.5L - fabsl(remainderl(x, 2)));
}

static long double erfcx_exact(long double x)
{
    if (x > 100) {
        long double z = 0.5L / (x * x);
        return (1 - z * (1 - 3 * z * (1 - 5 * z * (1 - 7 * z)))) / (x * sqrtl(PI));
    }
    return x < -100 ? INFINITY : expl(x * x) * (1 + fmal(x, x, -(x * x))) * erfcl(x);
}

static long double normcdf_exact(long double x)
{
    if (x < -40)
        return 0;
    if (x > -1)
        return erfcl(-x / sqrtl(2)) / 2;
    return expl(-x * x / 2) * (1 - fmal(x, x, -(x * x)) / 2) * erfcx_exact(-x / sqrtl(2)) / 2;
}

/* Newton's method, on erf near zero and on the logarithm of erfc beyond. */
static long double inverse_error(long double size, long double complement)
{
    if (!(complement > 0))
        return complement == 0 ? INFINITY : NAN;
    long double y = size < 0.5L ? size : sqrtl(-logl(complement));
    for (int i = 0; i < 7; i++)
        y += sqrtl(PI) / 2 *
             (size < 0.5L ? (size - erfl(y)) * expl(y * y) : logl(erfcl(y) / complement) * erfcx_exact(y));
    return y;
}

static long double erfinv_exact(long double x)
{
    return copysignl(inverse_error(fabsl(x), 1 - fabsl(x)), x);
}
static long double erfcinv_exact(long double x)
{
    return copysignl(inverse_error(fabsl(1 - x), x > 1 ? 2 - x : x), 1 - x);
}
static long double normcdfinv_exact(long double x)
{
    return 0 - sqrtl(2) * erfcinv_exact(2 * x);
}

static long double modified_bessel(int order, long double x)
{
    if (fabsl(x) > 800)
        return order ? x * INFINITY : INFINITY;
    long double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22L; k++)
        sum += term *= x * x / 4 / (k * (k + order));
    return isnan(x) ? x : sum;
}

static long double i0_exact(long double x)
{
    return modified_bessel(0, x);
}
static long double i1_exact(long double x)
{
    return modified_bessel(1, x);
}

/* clang-format off */
const MathFunction math_functions[] = {
    {"exp@(x)",             expl,             NULL,          2, 1,  -110,  110, 0},
    {"exp2@(x)",            exp2l,            NULL,          2, 1,  -160,  160, 0},
    {"exp10@(x)",           exp10_exact,      NULL,          2, 1,   -50,   50, 0},
    {"expm1@(x)",           expm1l,           NULL,          1, 1,    -3,    3, 0},
    {"log@(x)",             logl,             NULL,          1, 1,     0,    4, 0},
    {"log2@(x)",            log2l,            NULL,          1, 1,     0,    4, 0},
    {"log10@(x)",           log10l,           NULL,          2, 1,     0,    4, 0},
    {"log1p@(x)",           log1pl,           NULL,          1, 1,    -1,    2, 0},
    {"pow@(x, y)",          NULL,             powl,          4, 2,    -4,   16, 0},
    {"rsqrt@(x)",           rsqrt_exact,      NULL,          2, 1,     0,    4, 0},
    {"cbrt@(x)",            cbrtl,            NULL,          1, 1,    -8,    8, 0},
    {"rcbrt@(x)",           rcbrt_exact,      NULL,          1, 1,    -8,    8, 0},
    {"hypot@(x, y)",        NULL,             hypotl,        3, 2,    -2,    2, 0},
    {"rhypot@(x, y)",       NULL,             rhypot_exact,  2, 1,    -2,    2, 0},
    {"norm3d@(x, y, y)",    NULL,             norm3d_exact,  3, 2,    -2,    2, 0},
    {"rnorm4d@(x, y, x, y)", NULL,            rnorm4d_exact, 2, 2,    -2,    2, 0},
    {"fmod@(x, y)",         NULL,             fmodl,         0, 0,  -100,  100, 0},
    {"remainder@(x, y)",    NULL,             remainderl,    0, 0,  -100,  100, 0},
    {"sin@(x)",             sinl,             NULL,          2, 2,  -100,  100, 0},
    {"cos@(x)",             cosl,             NULL,          2, 2,  -100,  100, 0},
    {"tan@(x)",             tanl,             NULL,          4, 2,  -100,  100, 0},
    {"sinpi@(x)",           sinpi_exact,      NULL,          1, 2,    -2,    2, 0},
    {"cospi@(x)",           cospi_exact,      NULL,          1, 2,    -2,    2, 0},
    {"asin@(x)",            asinl,            NULL,          2, 2,    -1,    1, 0},
    {"acos@(x)",            acosl,            NULL,          2, 2,    -1,    1, 0},
    {"atan@(x)",            atanl,            NULL,          2, 2,    -3,    3, 0},
    {"atan2@(x, y)",        NULL,             atan2l,        3, 2,    -2,    2, 0},
    {"sinh@(x)",            sinhl,            NULL,          3, 2,    -4,    4, 0},
    {"cosh@(x)",            coshl,            NULL,          2, 1,    -4,    4, 0},
    {"tanh@(x)",            tanhl,            NULL,          2, 1,    -2,    2, 0},
    {"asinh@(x)",           asinhl,           NULL,          3, 3,    -3,    3, 0},
    {"acosh@(x)",           acoshl,           NULL,          4, 3,     1,    3, 0},
    {"atanh@(x)",           atanhl,           NULL,          3, 2,    -1,    1, 0},
    {"erf@(x)",             erfl,             NULL,          2, 2,    -4,    4, 0},
    {"erfc@(x)",            erfcl,            NULL,          4, 5,    -2,   11, 0},
    {"erfcx@(x)",           erfcx_exact,      NULL,          4, 4,   -10,   20, 0},
    {"erfinv@(x)",          erfinv_exact,     NULL,          2, 5,    -1,    1, 0},
    {"erfcinv@(x)",         erfcinv_exact,    NULL,          4, 6,     0,    2, 0},
    {"normcdf@(x)",         normcdf_exact,    NULL,          5, 5,   -15,    6, 0},
    {"normcdfinv@(x)",      normcdfinv_exact, NULL,          5, 8,     0,    1, 0},
    {"tgamma@(x)",          tgammal,          NULL,          5, 10,  -40,   40, 0},
    {"lgamma@(fabs@(x))",   lgamma_of_size,   NULL,          6, 4,     0,    4, 0},
    {"lgamma@(x)",          lgammal,          NULL,          6, 4,   -30,   30, 1},
    {"j0@(x)",              j0l,              NULL,          9, 4,   -40,   40, 0.125},
    {"j1@(x)",              j1l,              NULL,          9, 4,   -40,   40, 0.125},
    {"jn@(5, x)",           j5_exact,         NULL,          2, 8,   -40,   40, 0.125},
    {"y0@(x)",              y0l,              NULL,          9, 4,     0,   40, 0.125},
    {"y1@(x)",              y1l,              NULL,          9, 4,     0,   40, 0.125},
    {"yn@(5, x)",           y5_exact,         NULL,          2, 8,     0,   40, 0.125},
    {"cyl_bessel_i0@(x)",   i0_exact,         NULL,          6, 6,   -40,   40, 0},
    {"cyl_bessel_i1@(x)",   i1_exact,         NULL,          6, 6,   -40,   40, 0},
    {NULL,                  NULL,             NULL,          0, 0,     0,    0, 0}};

/* The last two are the float and the double that lie closest to a multiple of pi / 2. */
static const double edges[] = {
    0, 1, 2, 3, 0.5, 1.5, 10, INFINITY, NAN, FLT_MIN, FLT_MAX, DBL_MIN, DBL_MAX, 0x1p-149, 0x1p-1074, 0x1p23 + 1, 0x1p52 + 1,
    0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849};
/* clang-format on */
enum { EDGE_COUNT = 2 * COUNT_OF(edges) };

static double edge(uint32_t index)
{
    return index % 2 ? -edges[index / 2] : edges[index / 2];
}

static double random_fraction(uint64_t *seed)
{
    return ldexp((double)(random_next(seed) >> 11), -53);
}

static double random_argument(const MathFunction *function, bool is_float, uint64_t *seed)
{
    double usual = function->low + (function->high - function->low) * random_fraction(seed);
    double small = ldexp(2 * random_fraction(seed) - 1, -(int)random_below(seed, is_float ? 26 : 55));
    switch (random_below(seed, 10)) {
    case 0:
    case 1: return is_float ? float_from_bits((uint32_t)random_next(seed)) : double_from_bits(random_next(seed));
    case 2: return small;
    case 3: return rint(usual) + small;
    case 4: return ldexp(usual, (int)random_below(seed, 10));
    case 5: return random_below(seed, 2) ? rint(usual) : (double)(PI / 2 * rint(ldexp(small, is_float ? 18 : 32)));
    default: return usual;
    }
}

void math_arguments(const MathFunction *function, bool is_float, uint32_t index, uint64_t *seed, double *x, double *y)
{
    bool is_edge = index < (function->binary ? EDGE_COUNT * EDGE_COUNT : EDGE_COUNT);
    *x = is_edge ? edge(index % EDGE_COUNT) : random_argument(function, is_float, seed);
    *y = is_edge ? edge(index / EDGE_COUNT) : random_argument(function, is_float, seed);
    if (!is_edge && function->binary == powl && index % 2) /* a result anywhere in the range */
        *y = (2 * random_fraction(seed) - 1) * (is_float ? 150 : 1080) / log2(*x = fabs(*x));
    if (is_float) {
        *x = (float)*x;
        *y = (float)*y;
    }
}

double math_error(const MathFunction *function, bool is_float, double x, double y, double result)
{
    long double exact = function->binary ? function->binary(x, y) : function->unary(x);
    long double limit = ldexpl(1, is_float ? FLT_MAX_EXP : DBL_MAX_EXP);
    if (isnan(exact) || isnan(result))
        return isnan(exact) && isnan(result) ? 0 : INFINITY;
    if (isinf(exact) || (exact == 0 && !function->least_scale))
        return exact == result && !signbit(exact) == !signbit(result) ? 0 : INFINITY;
    /* An overflow counts as the first number that is out of range. */
    exact = fminl(fmaxl(exact, -limit), limit);
    long double scale = fmaxl(fmaxl(fabsl(exact), function->least_scale), is_float ? FLT_MIN : DBL_MIN);
    long double ulp = ldexpl(is_float ? FLT_EPSILON : DBL_EPSILON, ilogbl(scale));
    return (double)(fabsl(fminl(fmaxl(result, -limit), limit) - exact) / ulp);
}
