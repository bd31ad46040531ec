/* directions.h - the direction numbers that define each dimension of Sobol's sequence. */
#ifndef BARRACUDA_CURAND_DIRECTIONS_H
#define BARRACUDA_CURAND_DIRECTIONS_H
#include <curand.h>

enum { MAX_DIMENSIONS = 20000 };

void directions_fill(curandDirectionVectors64_t *directions, unsigned dimensions);
#endif
