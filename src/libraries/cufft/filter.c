/* filter.c - computes a filter on the host, in long double, so that it adds only its last rounding to a result. */
#include "libraries/cufft/filter.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    long double x, y;
} Number;

/* exp(pi i part / whole) */
static Number half_turns(int64_t part, int64_t whole)
{
    long double angle = acosl(-1) * (long double)part / (long double)whole;
    return (Number){cosl(angle), sinl(angle)};
}

/* Of a power of two, with the values given in the order of their reversed bits. */
static void transform(Number *values, Number *roots, int64_t count)
{
    for (int64_t k = 0; k < count / 2; k++)
        roots[k] = half_turns(-2 * k, count);
    for (int64_t done = 1; done < count; done *= 2) {
        int64_t spacing = count / 2 / done;
        for (Number *group = values; group < values + count; group += 2 * done) {
            for (int64_t k = 0; k < done; k++) {
                Number a = group[k], b = group[k + done], w = roots[k * spacing];
                b = (Number){b.x * w.x - b.y * w.y, b.x * w.y + b.y * w.x};
                group[k] = (Number){a.x + b.x, a.y + b.y};
                group[k + done] = (Number){a.x - b.x, a.y - b.y};
            }
        }
    }
}

static int64_t reversed(int64_t index, int64_t count)
{
    int64_t result = 0;
    for (; count > 1; count /= 2, index /= 2)
        result = 2 * result + index % 2;
    return result;
}

/* The chirp wraps around, since the convolution also takes it at negative places. */
static void fill_with_chirp(Number *values, int64_t count, int64_t length)
{
    for (int64_t j = 0, square = 0; j < length; square = (square + 2 * j + 1) % (2 * length), j++)
        values[reversed(j, count)] = values[reversed((count - j) % count, count)] = half_turns(square, length);
}

/* Each narrower number lands at or before its own place. */
static void narrow_in_place(Number *values, int64_t count, bool is_double)
{
    for (int64_t i = 0; i < count; i++) {
        long double x = values[i].x / (long double)count, y = values[i].y / (long double)count;
        double doubles[] = {(double)x, (double)y};
        float floats[] = {(float)x, (float)y};
        size_t size = is_double ? sizeof doubles : sizeof floats;
        memcpy((char *)values + (size_t)i * size, is_double ? (void *)doubles : (void *)floats, size);
    }
}

void *filter_for(Call *call, const Problem *problem, int axis)
{
    int64_t count = convolution_length(problem->lengths[axis]);
    size_t bytes = (size_t)(count * number_bytes(problem));
    void *filter = NULL;
    if (!count || !call_is_working(call) || !call_check_runtime(call, cudaMalloc(&filter, bytes)))
        return NULL;
    Number *values = calloc((size_t)(count + count / 2), sizeof *values);
    call_check(call, values, OUTCOME_NO_MEMORY);
    if (values) {
        fill_with_chirp(values, count, problem->lengths[axis]);
        transform(values, values + count, count);
        narrow_in_place(values, count, problem->is_double);
        call_check_runtime(call, cudaMemcpy(filter, values, bytes, cudaMemcpyHostToDevice));
    }
    free(values);
    return filter;
}
