/* steps.h - breaks a transform into steps, each of which is one launch that transforms many short lines.
 *
 * Each axis is transformed in turn. One that fits in shared memory takes one step. A longer one is a matrix of
 * rows x columns: one step transforms the columns and turns each point by a root of unity, and the rows are then lines
 * in their turn. A length with a large prime factor becomes a convolution of a length without one (Bluestein's method):
 *
 *     X[k] = chirp(k) sum_j (x[j] chirp(j)) conj(chirp(k - j))      where chirp(j) = exp(-pi i j^2 / n)
 *
 * An inverse transform is a forward one between two conjugations. */
#ifndef BARRACUDA_CUFFT_STEPS_H
#define BARRACUDA_CUFFT_STEPS_H
#include "base/base.h"
#include "libraries/cufft/job.h"

enum { MAX_RANK = 3, LARGEST_RADIX = 13, SHARED_BYTES = 64 << 10 };
/* Enough for LARGEST_TRANSFORM, which is split at most six times. */
enum { MAX_LOOPS = MAX_RANK + 6, MAX_STEPS = MAX_RANK * 2 * 7 + 1 };
#define LARGEST_TRANSFORM ((int64_t)1 << 36)

/* In elements. The last axis comes first, and the batch after the others. */
typedef struct {
    bool is_given;
    int64_t steps[MAX_RANK + 1];
} Layout;

typedef struct {
    int rank;
    int64_t lengths[MAX_RANK + 1]; /* in the order of a Layout */
    bool is_double;
    Form input_form, output_form;
    Layout input, output;
} Problem;

typedef enum { PLACE_INPUT, PLACE_OUTPUT, PLACE_WORK } Place;

/* What a step reads or writes. Its lines may be parts of longer ones, of `length` points. Point p of the line with the
 * coordinates c is point i = p weight + sum(c weights) of such a one, and lies at i stride + sum(c steps). */
typedef struct {
    Place place;
    int64_t work_offset; /* in bytes */
    Form form;
    int64_t length, stride, weight;
    int64_t steps[MAX_LOOPS], weights[MAX_LOOPS];
    bool is_directed; /* conjugated for an inverse transform */
    bool has_chirp;   /* and then points past `length` are zero, or dropped */
} Side;

typedef struct {
    int axis;
    int64_t length;
    int loop_count;
    int64_t counts[MAX_LOOPS]; /* the range of each coordinate, the fastest first */
    Side in, out;
    int64_t columns; /* above 1 if these lines are the columns of longer ones */
    bool filters;    /* it multiplies by the transform of the chirp */
    bool convolves;  /* and then transforms again */
} Step;

typedef struct {
    Step steps[MAX_STEPS];
    int count;
    int64_t work_bytes;
} Steps;

static inline int64_t number_bytes(const Problem *problem)
{
    return (int64_t)(problem->is_double ? 2 * sizeof(double) : 2 * sizeof(float));
}

void steps_plan(Steps *steps, const Problem *problem, bool is_in_place);
int64_t step_line_count(const Step *step);
/* The length of the convolution for an axis of this length, or 0 if it needs none. */
int64_t convolution_length(int64_t length);
#endif
