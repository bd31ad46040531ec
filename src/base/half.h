/* half.h - IEEE half precision, in the low 16 bits of a word. Rounding follows the host's current mode. */
#ifndef BARRACUDA_BASE_HALF_H
#define BARRACUDA_BASE_HALF_H
#include "base/base.h"

/* A signalling NaN stays one. */
double half_to_double(uint32_t bits);
uint32_t half_from_double(double value);
uint32_t half_toward_zero(double value);
#endif
