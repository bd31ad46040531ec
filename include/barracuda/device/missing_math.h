/* missing_math.h - the functions of CUDA's math library that are not written yet, so that a call names its cause. */
#pragma once

#define __BC_LACKS(name) \
    __BC_MISSING double name(...); \
    __BC_MISSING float name##f(...);
#define __BC_LACKS_STANDARD(name) __BC_LACKS(name) __BC_IN_STD(name)
#define __BC_LACKS_FAST(name) __BC_MISSING float __##name##f(...);

__BC_LACKS_STANDARD(sin) __BC_LACKS_STANDARD(cos) __BC_LACKS_STANDARD(tan) __BC_LACKS_STANDARD(asin)
__BC_LACKS_STANDARD(acos) __BC_LACKS_STANDARD(atan) __BC_LACKS_STANDARD(atan2) __BC_LACKS_STANDARD(sinh)
__BC_LACKS_STANDARD(cosh) __BC_LACKS_STANDARD(tanh) __BC_LACKS_STANDARD(asinh) __BC_LACKS_STANDARD(acosh)
__BC_LACKS_STANDARD(atanh) __BC_LACKS_STANDARD(exp) __BC_LACKS_STANDARD(exp2) __BC_LACKS_STANDARD(expm1)
__BC_LACKS_STANDARD(log) __BC_LACKS_STANDARD(log2) __BC_LACKS_STANDARD(log10) __BC_LACKS_STANDARD(log1p)
__BC_LACKS_STANDARD(pow) __BC_LACKS_STANDARD(cbrt) __BC_LACKS_STANDARD(hypot) __BC_LACKS_STANDARD(erf)
__BC_LACKS_STANDARD(erfc) __BC_LACKS_STANDARD(lgamma) __BC_LACKS_STANDARD(tgamma)

__BC_LACKS(exp10) __BC_LACKS(sincos) __BC_LACKS(sinpi) __BC_LACKS(cospi)
__BC_LACKS(sincospi) __BC_LACKS(rcbrt) __BC_LACKS(rhypot) __BC_LACKS(norm3d)
__BC_LACKS(norm4d) __BC_LACKS(rnorm3d) __BC_LACKS(rnorm4d) __BC_LACKS(erfinv)
__BC_LACKS(erfcinv) __BC_LACKS(erfcx) __BC_LACKS(normcdf) __BC_LACKS(normcdfinv)
__BC_LACKS(j0) __BC_LACKS(j1) __BC_LACKS(jn) __BC_LACKS(y0)
__BC_LACKS(y1) __BC_LACKS(yn) __BC_LACKS(cyl_bessel_i0) __BC_LACKS(cyl_bessel_i1)

__BC_LACKS_FAST(sin) __BC_LACKS_FAST(cos) __BC_LACKS_FAST(tan) __BC_LACKS_FAST(sincos)
__BC_LACKS_FAST(exp) __BC_LACKS_FAST(exp10) __BC_LACKS_FAST(log) __BC_LACKS_FAST(log2)
__BC_LACKS_FAST(log10) __BC_LACKS_FAST(pow)
