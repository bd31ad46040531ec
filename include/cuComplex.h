/* cuComplex.h - complex numbers as float2 and double2. For C, C++ and device code. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#include <math.h>
#include <vector_types.h>

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

#define __BC_COMPLEX static __inline__ __host__ __device__

/* Division and magnitude scale first, so that no square overflows. */
#define __BC_COMPLEX_FUNCTIONS(C, T, f) \
    __BC_COMPLEX C make_##C(T real, T imaginary) { C __z = {real, imaginary}; return __z; } \
    __BC_COMPLEX T cuCreal##f(C z) { return z.x; } \
    __BC_COMPLEX T cuCimag##f(C z) { return z.y; } \
    __BC_COMPLEX C cuConj##f(C z) { return make_##C(z.x, -z.y); } \
    __BC_COMPLEX C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); } \
    __BC_COMPLEX C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); } \
    __BC_COMPLEX C cuCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
    __BC_COMPLEX C cuCfma##f(C a, C b, C c) \
    { return make_##C(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x); } \
    __BC_COMPLEX C cuCdiv##f(C a, C b) \
    { \
        T __scale = 1 / (fabs##f(b.x) + fabs##f(b.y)); \
        C __top = make_##C(a.x * __scale, a.y * __scale), __bottom = make_##C(b.x * __scale, b.y * __scale); \
        C __product = cuCmul##f(__top, cuConj##f(__bottom)); \
        T __inverse = 1 / (__bottom.x * __bottom.x + __bottom.y * __bottom.y); \
        return make_##C(__product.x * __inverse, __product.y * __inverse); \
    } \
    __BC_COMPLEX T cuCabs##f(C z) \
    { \
        T __a = fabs##f(z.x), __b = fabs##f(z.y), __large = __a > __b ? __a : __b, __small = __a > __b ? __b : __a; \
        T __ratio = __small / __large; \
        return __ratio == __ratio ? __large * sqrt##f(1 + __ratio * __ratio) : __a + __b; \
    }
__BC_COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
__BC_COMPLEX_FUNCTIONS(cuDoubleComplex, double, )

__BC_COMPLEX cuComplex make_cuComplex(float real, float imaginary) { return make_cuFloatComplex(real, imaginary); }
__BC_COMPLEX cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_cuDoubleComplex(z.x, z.y); }
__BC_COMPLEX cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z)
{
    return make_cuFloatComplex((float)z.x, (float)z.y);
}
#endif
