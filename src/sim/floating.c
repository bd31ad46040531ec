/* floating.c - the floating-point operations that take more than an expression. */
#include "sim/floating.h"

uint32_t bfloat_from_float(float value)
{
    uint32_t bits = float_to_bits(value);
    return isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

double round_to_even(double value)
{
    double away = round(value);
    return fabs(away - value) == 0.5 ? 2 * round(value / 2) : away;
}

/* As remainder(turns, 1), which is many times slower. */
static double part_of_turn(double turns)
{
    double rest = turns - round_to_even(turns);
    return rest == 0 ? copysign(0, turns) : rest;
}

double sine_of_turns(double turns)
{
    double angle = part_of_turn(turns);
    if (fabs(angle) > 0.25) /* mirrored, so that half a turn gives exactly zero */
        angle = copysign(0.5, angle) - angle;
    return sin(2 * M_PI * angle);
}

double cosine_of_turns(double turns)
{
    return sine_of_turns(0.25 - fabs(part_of_turn(turns)));
}

double two_over_pi_segment(double argument, unsigned segment)
{
    enum { KNOWN_BITS = 1201 };
    static const uint64_t digits[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    int exponent = exponent_field_f64(argument), first = (int)(segment & 31) * 53 + MAX(exponent - 1077, 0);
    uint64_t bits = 0;
    for (int place = first; place < first + 53; place++)
        bits = bits << 1 | (place < KNOWN_BITS ? digits[place / 64] >> (63 - place % 64) & 1 : 0);
    return ldexp((double)bits, -53 - first + (exponent >= 1968 ? 128 : 0));
}

/* From -1 to 1. */
static double noise_of(double exact)
{
    uint64_t bits = double_to_bits(exact);
    return (double)((bits ^ bits >> 29) * 0x9e3779b97f4a7c15 >> 40) / 0x1p23 - 1;
}

/* Either neighbour of a result that no float holds. */
float vary_f32(double exact)
{
    float nearest = (float)exact;
    if (!isfinite(nearest) || nearest == exact || noise_of(exact) < 0)
        return nearest;
    return nextafterf(nearest, nearest < exact ? INFINITY : -INFINITY);
}

double vary_relatively(double exact, double error)
{
    return exact * (1 + error * noise_of(exact));
}
