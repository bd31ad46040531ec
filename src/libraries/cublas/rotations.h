/* rotations.h - rotg and rotmg, which turn a few numbers into a rotation. The numbers are on the host or on the device,
 * so this is compiled for both. It works in double, whatever their type. */
#ifndef BARRACUDA_CUBLAS_ROTATIONS_H
#define BARRACUDA_CUBLAS_ROTATIONS_H
#include "libraries/cublas/jobs.h"

#include <math.h>

#ifdef __CUDACC__
#define ON_EITHER_SIDE static __device__ inline
#else
#define ON_EITHER_SIDE static inline
#endif

ON_EITHER_SIDE bool is_in_double(RotationJob job)
{
    return job.type == CUDA_R_64F || job.type == CUDA_C_64F;
}

ON_EITHER_SIDE double load_part(RotationJob job, const void *parts, int index)
{
    return is_in_double(job) ? ((const double *)parts)[index] : ((const float *)parts)[index];
}

ON_EITHER_SIDE void store_part(RotationJob job, void *parts, int index, double value)
{
    if (is_in_double(job))
        ((double *)parts)[index] = value;
    else
        ((float *)parts)[index] = (float)value;
}

/* a becomes the length r, and b one number from which c and s can be found again. */
ON_EITHER_SIDE void make_real_rotation(RotationJob job)
{
    double a = load_part(job, job.a, 0), b = load_part(job, job.b, 0);
    bool is_a_larger = fabs(a) > fabs(b);
    double r = copysign(hypot(a, b), is_a_larger ? a : b);
    double c = r == 0 ? 1 : a / r, s = r == 0 ? 0 : b / r, code = s;
    if (!is_a_larger && r != 0)
        code = c == 0 ? 1 : 1 / c;
    store_part(job, job.a, 0, r);
    store_part(job, job.b, 0, code);
    store_part(job, job.c, 0, c);
    store_part(job, job.s, 0, s);
}

/* r has the direction of a, and c is real. */
ON_EITHER_SIDE void make_complex_rotation(RotationJob job)
{
    double ax = load_part(job, job.a, 0), ay = load_part(job, job.a, 1), a_length = hypot(ax, ay);
    double bx = load_part(job, job.b, 0), by = load_part(job, job.b, 1), length = hypot(a_length, hypot(bx, by));
    double c = 0, sx = 1, sy = 0, rx = bx, ry = by;
    if (a_length != 0) {
        double x = ax / a_length, y = ay / a_length;
        c = a_length / length;
        sx = (x * bx + y * by) / length;
        sy = (y * bx - x * by) / length;
        rx = x * length;
        ry = y * length;
    }
    store_part(job, job.a, 0, rx);
    store_part(job, job.a, 1, ry);
    store_part(job, job.c, 0, c);
    store_part(job, job.s, 0, sx);
    store_part(job, job.s, 1, sy);
}

/* The flag of a transform says which entries of its matrix are implied, and so are not stored. */
enum { TRANSFORM_IDENTITY = -2, TRANSFORM_FULL = -1, TRANSFORM_UNIT_DIAGONAL = 0, TRANSFORM_UNIT_CROSS = 1 };

/* Brings a weight within 4096 squared of 1. Returns what its row of the matrix must then be multiplied by. */
ON_EITHER_SIDE double rescale_weight(double *weight)
{
    const double step = 4096, limit = step * step;
    double factor = 1;
    while (*weight != 0 && isfinite(*weight) && (fabs(*weight) <= 1 / limit || fabs(*weight) >= limit)) {
        double change = fabs(*weight) < 1 ? 1 / step : step;
        *weight /= change * change;
        factor *= change;
    }
    return factor;
}

/* Finds the matrix h that makes y zero in (x, y), whose parts have the weights d1 and d2. */
ON_EITHER_SIDE void make_transform(RotationJob job)
{
    double d1 = load_part(job, job.a, 0), d2 = load_part(job, job.b, 0);
    double x = load_part(job, job.c, 0), y = load_part(job, job.s, 0);
    double h11 = 0, h21 = 0, h12 = 0, h22 = 0, growth = 0;
    int flag = TRANSFORM_FULL;
    if (d1 >= 0 && d2 * y == 0) {
        store_part(job, job.parameters, 0, TRANSFORM_IDENTITY);
        return;
    }
    if (d1 >= 0 && fabs(d1 * x * x) > fabs(d2 * y * y)) {
        flag = TRANSFORM_UNIT_DIAGONAL;
        h11 = 1, h21 = -y / x, h12 = d2 * y / (d1 * x), h22 = 1;
        growth = 1 - h12 * h21;
    } else if (d1 >= 0 && d2 >= 0) {
        double first_weight = d1;
        flag = TRANSFORM_UNIT_CROSS;
        h11 = d1 * x / (d2 * y), h21 = -1, h12 = 1, h22 = x / y;
        growth = 1 + h11 * h22;
        d1 = d2, d2 = first_weight, x = y;
    }
    if (growth > 0) {
        d1 /= growth, d2 /= growth, x *= growth;
    } else {
        flag = TRANSFORM_FULL;
        h11 = h21 = h12 = h22 = d1 = d2 = x = 0;
    }
    double top = rescale_weight(&d1), bottom = rescale_weight(&d2);
    if (top != 1 || bottom != 1)
        flag = TRANSFORM_FULL;
    store_part(job, job.a, 0, d1);
    store_part(job, job.b, 0, d2);
    store_part(job, job.c, 0, x * top);
    store_part(job, job.parameters, 0, flag);
    if (flag != TRANSFORM_UNIT_DIAGONAL) {
        store_part(job, job.parameters, 1, h11 * top);
        store_part(job, job.parameters, 4, h22 * bottom);
    }
    if (flag != TRANSFORM_UNIT_CROSS) {
        store_part(job, job.parameters, 2, h21 * bottom);
        store_part(job, job.parameters, 3, h12 * top);
    }
}

ON_EITHER_SIDE void make_rotation(RotationJob job)
{
    if (job.parameters)
        make_transform(job);
    else if (job.type == CUDA_C_32F || job.type == CUDA_C_64F)
        make_complex_rotation(job);
    else
        make_real_rotation(job);
}
#endif
