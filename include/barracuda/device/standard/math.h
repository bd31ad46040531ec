/* math.h - <math.h> and <cmath>: the constants. The functions are the same with any headers. */
#pragma once
#include <limits.h>

#define _MATH_H 1
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define MAXFLOAT __FLT_MAX__
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define M_Ef 2.718281828459045f
#define M_LOG2Ef 1.4426950408889634f
#define M_LOG10Ef 0.4342944819032518f
#define M_LN2f 0.6931471805599453f
#define M_LN10f 2.302585092994046f
#define M_PIf 3.141592653589793f
#define M_PI_2f 1.5707963267948966f
#define M_PI_4f 0.7853981633974483f
#define M_1_PIf 0.3183098861837907f
#define M_2_PIf 0.6366197723675814f
#define M_2_SQRTPIf 1.1283791670955126f
#define M_SQRT2f 1.4142135623730951f
#define M_SQRT1_2f 0.7071067811865476f

typedef float float_t;
typedef double double_t;
namespace std { using ::float_t; using ::double_t; }

#include <barracuda/device/math/overloads.h>
