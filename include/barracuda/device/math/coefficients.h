/* coefficients.h - written by src/tools/polynomials.py. A polynomial starts with its lowest power. */
#pragma once

/* Each constant as the sum of two doubles. */
#define __BC_LN2 0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56
#define __BC_LN10 0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53
#define __BC_LOG2_E 0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56
#define __BC_LOG10_E 0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57
#define __BC_LOG2_10 0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53
#define __BC_LOG10_2 0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59
#define __BC_PI 0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53
#define __BC_HALF_PI 0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54
#define __BC_TWO_OVER_PI 0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55
#define __BC_TWO_THIRDS 0x1.5555555555555p-1, 0x1.5555555555555p-55
#define __BC_HALF_ROOT_PI 0x1.c5bf891b4ef6bp-1, -0x1.618f13eb7ca89p-55
#define __BC_EULER 0x1.2788cfc6fb619p-1, -0x1.6cb90701fbfabp-58
#define __BC_ONE_LESS_EULER 0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58
#define __BC_HALF_LOG_TWO_PI 0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55
#define __BC_J0_ZERO_1_SQUARED 0x1.721fb80462bbbp+2, 0x1.db60c816c15d3p-52
#define __BC_J0_ZERO_2_SQUARED 0x1.e78a4a621dd6fp+4, -0x1.10d7c5048826bp-52
#define __BC_J0_ZERO_3_SQUARED 0x1.2b8c4b8215768p+6, 0x1.ecdd94e0187e2p-50
#define __BC_J1_ZERO_1_SQUARED 0x1.d5d2b4189822cp+3, -0x1.c6a0d245172bap-54
#define __BC_J1_ZERO_2_SQUARED 0x1.89bf66072a432p+5, 0x1.25355661cb79cp-51
#define __BC_J1_ZERO_3_SQUARED 0x1.9dff70d785e2cp+6, -0x1.41014eaf35cf6p-49

/* What is left of pi / 2 after its first two floats, and after its first two doubles. */
#define __BC_HALF_PI_REST -0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110

/* The bits of 2 / pi, after 64 zeros. */
static __device__ const unsigned __two_over_pi[] = {0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1,
    0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c,
    0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b,
    0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
    0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};

#define __BC_HORNER_1(f, c) c
#define __BC_HORNER_2(f, c, ...) __builtin_fma##f(__BC_HORNER_1(f, __VA_ARGS__), x, c)
#define __BC_HORNER_3(f, c, ...) __builtin_fma##f(__BC_HORNER_2(f, __VA_ARGS__), x, c)
#define __BC_HORNER_4(f, c, ...) __builtin_fma##f(__BC_HORNER_3(f, __VA_ARGS__), x, c)
#define __BC_HORNER_5(f, c, ...) __builtin_fma##f(__BC_HORNER_4(f, __VA_ARGS__), x, c)
#define __BC_HORNER_6(f, c, ...) __builtin_fma##f(__BC_HORNER_5(f, __VA_ARGS__), x, c)
#define __BC_HORNER_7(f, c, ...) __builtin_fma##f(__BC_HORNER_6(f, __VA_ARGS__), x, c)
#define __BC_HORNER_8(f, c, ...) __builtin_fma##f(__BC_HORNER_7(f, __VA_ARGS__), x, c)
#define __BC_HORNER_9(f, c, ...) __builtin_fma##f(__BC_HORNER_8(f, __VA_ARGS__), x, c)
#define __BC_HORNER_10(f, c, ...) __builtin_fma##f(__BC_HORNER_9(f, __VA_ARGS__), x, c)
#define __BC_HORNER_11(f, c, ...) __builtin_fma##f(__BC_HORNER_10(f, __VA_ARGS__), x, c)
#define __BC_HORNER_12(f, c, ...) __builtin_fma##f(__BC_HORNER_11(f, __VA_ARGS__), x, c)
#define __BC_HORNER_13(f, c, ...) __builtin_fma##f(__BC_HORNER_12(f, __VA_ARGS__), x, c)
#define __BC_HORNER_14(f, c, ...) __builtin_fma##f(__BC_HORNER_13(f, __VA_ARGS__), x, c)
#define __BC_HORNER_15(f, c, ...) __builtin_fma##f(__BC_HORNER_14(f, __VA_ARGS__), x, c)
#define __BC_HORNER_16(f, c, ...) __builtin_fma##f(__BC_HORNER_15(f, __VA_ARGS__), x, c)
#define __BC_HORNER_17(f, c, ...) __builtin_fma##f(__BC_HORNER_16(f, __VA_ARGS__), x, c)
#define __BC_HORNER_18(f, c, ...) __builtin_fma##f(__BC_HORNER_17(f, __VA_ARGS__), x, c)
#define __BC_HORNER_19(f, c, ...) __builtin_fma##f(__BC_HORNER_18(f, __VA_ARGS__), x, c)
#define __BC_HORNER_20(f, c, ...) __builtin_fma##f(__BC_HORNER_19(f, __VA_ARGS__), x, c)
#define __BC_HORNER_21(f, c, ...) __builtin_fma##f(__BC_HORNER_20(f, __VA_ARGS__), x, c)
#define __BC_HORNER_22(f, c, ...) __builtin_fma##f(__BC_HORNER_21(f, __VA_ARGS__), x, c)
#define __BC_HORNER_23(f, c, ...) __builtin_fma##f(__BC_HORNER_22(f, __VA_ARGS__), x, c)
#define __BC_HORNER_24(f, c, ...) __builtin_fma##f(__BC_HORNER_23(f, __VA_ARGS__), x, c)
#define __BC_HORNER_25(f, c, ...) __builtin_fma##f(__BC_HORNER_24(f, __VA_ARGS__), x, c)
#define __BC_SERIES(T, f, name, count, ...) \
    __BC_DEVICE T __##name##_series(T x) { return __BC_HORNER_##count(f, __VA_ARGS__); }

/* (exp(x) - 1 - x) / x^2, from -0.35 to 0.35. */
__BC_SERIES(float, f, exp, 6, 0x1p-1f, 0x1.555556p-3f, 0x1.5554ecp-5f, 0x1.110fe4p-7f, 0x1.6d4952p-10f, 0x1.a2895ap-13f)
__BC_SERIES(double, , exp, 10, 0x1.0000000000006p-1, 0x1.5555555555559p-3, 0x1.5555555551a53p-5, 0x1.111111110f5adp-7,
    0x1.6c16c180d29b8p-10, 0x1.a01a01b076095p-13, 0x1.a019a1cdd7deap-16, 0x1.71ddf68f21a21p-19, 0x1.28a751d668c7dp-22,
    0x1.af625533be067p-26)

/* (log1p(x) - x) / x^2, from -0.293 to 0.415. */
__BC_SERIES(float, f, log1p, 9, -0x1.fffff8p-2f, 0x1.55555p-2f, -0x1.000434p-2f, 0x1.99a414p-3f, -0x1.542512p-3f,
    0x1.226e92p-3f, -0x1.0f4874p-3f, 0x1.085e02p-3f, -0x1.3806e4p-4f)

/* (2 atanh(s) - 2 s) / s^3, of s^2, from 0 to 0.0295. */
__BC_SERIES(double, , log, 7, 0x1.5555555555595p-1, 0x1.999999997f197p-2, 0x1.249249428fe16p-2, 0x1.c71c518da1c89p-3,
    0x1.746657c6519bcp-3, 0x1.399f3e11b0ad9p-3, 0x1.2f1e74e0ad50dp-3)

/* (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, of s^2, from 0 to 0.0295. */
__BC_SERIES(float, f, precise_log, 3, 0x1.999a04p-2f, 0x1.24511cp-2f, 0x1.dfdcf2p-3f)
__BC_SERIES(double, , precise_log, 7, 0x1.9999999999b4cp-2, 0x1.2492492454ee3p-2, 0x1.c71c72311bc44p-3,
    0x1.745ce8b428b2p-3, 0x1.3b1f1fbe98683p-3, 0x1.0f7b68f403a3fp-3, 0x1.0e6afe2195062p-3)

/* (sin(r) - r) / r^3, of r^2, from 0 to 0.63. */
__BC_SERIES(float, f, sin, 3, -0x1.555544p-3f, 0x1.1106ccp-7f, -0x1.991ec4p-13f)
__BC_SERIES(double, , sin, 6, -0x1.5555555555547p-3, 0x1.111111110f58ep-7, -0x1.a01a019bb219dp-13,
    0x1.71de35232cb83p-19, -0x1.ae5e22bf98ef2p-26, 0x1.5d7f178947a56p-33)

/* (cos(r) - 1) / r^2, of r^2, from 0 to 0.63. */
__BC_SERIES(float, f, cos, 4, -0x1p-1f, 0x1.55554ap-5f, -0x1.6c0c1ap-10f, 0x1.99e0e8p-16f)
__BC_SERIES(double, , cos, 7, -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14debp-10, 0x1.a01a019c57e4dp-16,
    -0x1.27e4f7c86dd58p-22, 0x1.1ee9bee91256cp-29, -0x1.8f970e81c19c1p-37)

/* (asin(r) - r) / r^3, of r^2, from 0 to 0.25. */
__BC_SERIES(float, f, asin, 5, 0x1.5555cap-3f, 0x1.3301acp-4f, 0x1.74808cp-5f, 0x1.8c2538p-6f, 0x1.59652cp-5f)
__BC_SERIES(double, , asin, 12, 0x1.555555555538fp-3, 0x1.333333336e26dp-4, 0x1.6db6db42dc67cp-5, 0x1.f1c72c11eeafep-6,
    0x1.6e89f85557e58p-6, 0x1.1c6ba0146a008p-6, 0x1.c70301f298704p-7, 0x1.8e9fc26940bb2p-7, 0x1.ad039c008b9f5p-8,
    0x1.3f20bef217577p-6, -0x1.08868a923d7cdp-6, 0x1.04fbc67cdbda1p-5)

/* (atan(r) - r) / r^3, of r^2, from 0 to 1. */
__BC_SERIES(float, f, atan, 8, -0x1.5554d6p-2f, 0x1.9977dep-3f, -0x1.23022cp-3f, 0x1.b49da6p-4f, -0x1.34c87p-4f,
    0x1.60b174p-5f, -0x1.0a9736p-6f, 0x1.7bafep-9f)
__BC_SERIES(double, , atan, 19, -0x1.5555555555437p-2, 0x1.9999999982c77p-3, -0x1.2492491f65ed2p-3,
    0x1.c71c709294a1cp-4, -0x1.745d01847cd36p-4, 0x1.3b12ac303b998p-4, -0x1.11086ddbb7e71p-4, 0x1.e1763470373bfp-5,
    -0x1.ad2b81889b8aap-5, 0x1.7eceeea5eb232p-5, -0x1.4f161e5fa6c0bp-5, 0x1.16c4dff94aaabp-5, -0x1.a6503e0b3938cp-6,
    0x1.15541e143a5aep-6, -0x1.2bb1d6a0a8843p-7, 0x1.f6a73b4bcca0cp-9, -0x1.2f1a33ae7e8acp-10, 0x1.cfface9f2fdfep-13,
    -0x1.50c141e35a9dep-16)

/* (tanh(r) - r) / r^3, of r^2, from 0 to 0.391. */
__BC_SERIES(float, f, tanh, 5, -0x1.555532p-2f, 0x1.110706p-3f, -0x1.b838ecp-5f, 0x1.52136ep-6f, -0x1.759504p-8f)

/* erf(r) / r - 1, of r^2, from 0 to 1. */
__BC_SERIES(float, f, erf, 7, 0x1.06eba8p-3f, -0x1.81274p-2f, 0x1.ce2d5p-4f, -0x1.b7fe8ep-6f, 0x1.542deep-8f,
    -0x1.a5099ep-11f, 0x1.4c2f4cp-14f)
__BC_SERIES(double, , erf, 12, 0x1.06eba8214db68p-3, -0x1.812746b0379b4p-2, 0x1.ce2f21a040a5ep-4, -0x1.b82ce311f49a9p-6,
    0x1.565bccf8bd912p-8, -0x1.c02db035571f1p-11, 0x1.f9a2ba5a675fap-14, -0x1.f4ca4de40ff53p-17, 0x1.b97ffcd589cc3p-20,
    -0x1.5c08c58c8dedp-23, 0x1.d7298f0290a9p-27, -0x1.abe1004c263f1p-31)

/* log2(erfc(x + 1)), from 0 to 3. */
__BC_SERIES(float, f, log2_erfc, 7, -0x1.558eaep+1f, -0x1.e75318p+1f, -0x1.376414p+0f, -0x1.ea4452p-5f, 0x1.d26142p-7f,
    -0x1.563d2ep-9f, 0x1.130428p-12f)

/* log(erfc(x + 1)), from 0 to 5. */
__BC_SERIES(double, , log_erfc, 18, -0x1.d97fbf27aa2a1p+0, -0x1.51c9b0006c226p+1, -0x1.afabc11a2aaa3p-1,
    -0x1.5477f099f84c8p-5, 0x1.48c9d386ba1d6p-7, -0x1.033f5a846b154p-9, 0x1.f1b05ca7639a1p-13, 0x1.b92cf0f3ae639p-16,
    -0x1.c851d1f338f03p-16, 0x1.4483ed59c3b6bp-17, -0x1.1e2847d246157p-19, 0x1.b82f48bd1735p-23, 0x1.f13b9571c9441p-25,
    -0x1.1e519fe3ebda7p-25, 0x1.24152a89e77dep-27, -0x1.69a45094fe9a7p-30, 0x1.0590c4a37ae5cp-33,
    -0x1.5510a3cca9dc6p-38)

/* (1 + 2 a) erfcx(a) - 1, of (a - 3) / (a + 3), from -1 to 1. */
__BC_SERIES(float, f, erfcx, 12, 0x1.03148cp-2f, -0x1.15c08p-3f, -0x1.85a18cp-5f, 0x1.0982dep-3f, -0x1.e88bdcp-4f,
    0x1.17d2f8p-4f, -0x1.8563dcp-6f, 0x1.479a9p-9f, 0x1.ec4dccp-10f, -0x1.7d0618p-11f, -0x1.889b5cp-14f,
    0x1.44b226p-14f)
__BC_SERIES(double, , erfcx, 25, 0x1.03148b5f9261dp-2, -0x1.15c084bb9e8f2p-3, -0x1.85a15c58aa5e6p-5,
    0x1.098366a5b4658p-3, -0x1.e88b803a499fdp-4, 0x1.17ca2877f2a4ap-4, -0x1.8574c40b9da17p-6, 0x1.4b884e41687fp-9,
    0x1.ef1bdd284f6ebp-10, -0x1.98db50c87758ep-11, -0x1.b9126ba147f6cp-14, 0x1.065a3319e9699p-13, 0x1.4c242b728645bp-18,
    -0x1.513b33853653ep-16, -0x1.8878606cb18aep-21, 0x1.d20e22adc2a6bp-19, 0x1.7e5183f9507c9p-22,
    -0x1.4b0a9c563d9cdp-21, -0x1.2e4e53c8d4033p-23, 0x1.b56a9aab99d2ap-24, 0x1.625562a15040bp-25,
    -0x1.c987c09722ed3p-27, -0x1.1cad2b7f91b03p-27, 0x1.0f3c5290e9907p-30, 0x1.d3651f4b3cc24p-31)

/* (erfinv(r) / r - sqrt(pi) / 2) / w, of w - 2.5, where w = -log(1 - r^2), from -2.5 to 2.5. */
__BC_SERIES(float, f, erfinv, 9, 0x1.f7f51cp-3f, 0x1.dbe37p-13f, -0x1.cdd3e6p-10f, 0x1.aafb76p-13f, 0x1.8c29ccp-18f,
    -0x1.23e1b8p-18f, 0x1.7b685ep-22f, 0x1.88c464p-25f, -0x1.31c97p-27f)
__BC_SERIES(double, , erfinv, 21, 0x1.f7f51afdae3fep-3, 0x1.dbe4239db5ae7p-13, -0x1.cdd16cffaf152p-10,
    0x1.aaf86340f527ep-13, 0x1.89643bcdc0a0ap-18, -0x1.2378174bab712p-18, 0x1.8df9afa4dc514p-22, 0x1.735dc16a55d45p-25,
    -0x1.99c979b1c49ap-27, 0x1.d47ba903b2011p-32, 0x1.a74ba4b276895p-33, -0x1.007377c154a1ap-35, -0x1.b7b0f9a27ba97p-41,
    0x1.7d4f721ffdfddp-41, -0x1.f92c0f8d60172p-45, -0x1.230cf9b037a3p-47, 0x1.1ae4482905f8ep-49, -0x1.579ca0b909e76p-56,
    -0x1.32f0aa636eb49p-55, 0x1.2a071199a4428p-59, 0x1.f6abac324dabp-63)

/* erfcinv(exp(-w)) - sqrt(w), of log(w) - 3, from -1.3 to 3.62. */
__BC_SERIES(float, f, erfcinv, 10, -0x1.dfb858p-3f, 0x1.01798ep-4f, -0x1.44c3ecp-9f, -0x1.b7b2b2p-10f, 0x1.be7036p-12f,
    -0x1.7db212p-15f, -0x1.355344p-19f, 0x1.099efap-19f, -0x1.84c9cap-22f, 0x1.b1fc66p-26f)
__BC_SERIES(double, , erfcinv, 23, -0x1.dfb85acd93d86p-3, 0x1.01797559a67bp-4, -0x1.44bd13296c79ep-9,
    -0x1.b799af7772962p-10, 0x1.be00aefd5d2bp-12, -0x1.8066747637eeep-15, -0x1.063396f19f17dp-19, 0x1.0ebf996d16968p-19,
    -0x1.fa5d01a5c7302p-22, 0x1.d21ca43a8519bp-25, 0x1.638d1e587b576p-29, -0x1.69cd829ba02ddp-29, 0x1.4d37e0c3e671ap-31,
    -0x1.3a42822b99b91p-34, -0x1.15b65e651f641p-40, 0x1.7d0eabb754e44p-39, -0x1.acdbd45423f7ap-41,
    0x1.295c7f6ef54cep-43, -0x1.d9363c72aca1fp-47, -0x1.041268e15b1eep-57, 0x1.d48dc405ca8p-53, -0x1.dc4291ec26462p-56,
    0x1.4f954a5fde22ep-60)

/* (lgamma(2 + x) / x - 1 + gamma) / x, from -0.5 to 0.5. */
__BC_SERIES(float, f, lgamma, 8, 0x1.4a34ccp-2f, -0x1.13dffep-4f, 0x1.51347cp-6f, -0x1.e40deap-8f, 0x1.79938cp-9f,
    -0x1.36ff1cp-10f, 0x1.2902acp-11f, -0x1.093464p-12f)
__BC_SERIES(double, , lgamma, 17, 0x1.4a34cc4a60fa7p-2, -0x1.13e001a557589p-4, 0x1.51322ac7d7c8p-6,
    -0x1.e404fc21cdeccp-8, 0x1.7add6eaea4ecfp-9, -0x1.38ac5c012c3dcp-10, 0x1.0b36af1b9a928p-11, -0x1.d3fd68cdf74fap-13,
    0x1.a127e63a167ddp-14, -0x1.78d92d08e9587p-15, 0x1.5805dc3dd984fp-16, -0x1.3d4964e86bfdap-17, 0x1.2650625c4fa25p-18,
    -0x1.091c8f40c233bp-19, 0x1.ece3c11527a9bp-21, -0x1.3786fcca83472p-21, 0x1.2d320fa41a656p-22)

/* a (lgamma(a) - (a - 1/2) log(a) + a - log(2 pi) / 2), of 1 / a^2, from 0 to 0.001736. */
__BC_SERIES(float, f, stirling, 2, 0x1.555556p-4f, -0x1.6c27f2p-9f)
__BC_SERIES(double, , stirling, 4, 0x1.5555555555542p-4, -0x1.6c16c16792e88p-9, 0x1.a0196f747fdbdp-11,
    -0x1.365c8d86522cap-11)

/* J0(r) / r^0 over its first three zeros' factors, of r^2 - 32, from -32 to 32. */
__BC_SERIES(float, f, j0, 8, 0x1.bf5476p-16f, -0x1.ef7b1ap-21f, 0x1.e3faa2p-27f, -0x1.19a13p-33f, 0x1.bc17d4p-41f,
    -0x1.ff0a5cp-49f, 0x1.c70228p-57f, -0x1.31f92cp-65f)

/* Hankel's P of order 0, of 1 / a^2, from 0 to 0.01562. */
__BC_SERIES(float, f, even0, 4, 0x1p+0f, -0x1.1ffd2p-4f, 0x1.c6d7aep-4f, -0x1.c05882p-2f)

/* a times Hankel's Q of order 0, of 1 / a^2, from 0 to 0.01562. */
__BC_SERIES(float, f, odd0, 3, -0x1.ffff78p-4f, 0x1.2ae4a8p-4f, -0x1.847784p-3f)

/* J1(r) / r^1 over its first three zeros' factors, of r^2 - 32, from -32 to 32. */
__BC_SERIES(float, f, j1, 8, 0x1.6e07fcp-19f, -0x1.568e3ep-24f, 0x1.20d184p-30f, -0x1.27186ap-37f, 0x1.9e2a94p-45f,
    -0x1.acec64p-53f, 0x1.5a3ceep-61f, -0x1.ab3114p-70f)

/* Hankel's P of order 1, of 1 / a^2, from 0 to 0.01562. */
__BC_SERIES(float, f, even1, 4, 0x1p+0f, 0x1.dffcb6p-4f, -0x1.24b8a2p-3f, 0x1.0bbf8cp-1f)

/* a times Hankel's Q of order 1, of 1 / a^2, from 0 to 0.01562. */
__BC_SERIES(float, f, odd1, 3, 0x1.7fffd8p-2f, -0x1.a2b4e8p-4f, 0x1.df54d8p-3f)
