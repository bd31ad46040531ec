/* magnitude.h - how close to zero a float can come. Code that scales around denormals is not needed where it cannot.
 *
 *     x + 1e-5f    is zero, or at least some 1e-20 in size, whatever x is
 */
#ifndef BARRACUDA_IR_MAGNITUDE_H
#define BARRACUDA_IR_MAGNITUDE_H
#include "middle/ir/ir.h"

/* Unless the value is zero or a NaN, its magnitude is at least this, which is 0 if nothing is known. */
double ir_least_magnitude(const IrInst *value);
#endif
