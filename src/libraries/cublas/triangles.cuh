/* triangles.cuh - triangular systems, solved by substitution with a thread for each right side. */
#pragma once
#include "elements.cuh"

template <class Real> __device__ void solve(const SolveJob &job)
{
    Real alpha = value_of<Real>(job.alpha);
    int64_t column = thread_in_grid(), direction = job.is_upper ? -1 : 1, first = job.is_upper ? job.m - 1 : 0;
    for (int64_t batch = blockIdx.y; batch < job.batch_count && column < job.n; batch += gridDim.y)
        for (int64_t row = first; row >= 0 && row < job.m; row += direction) {
            Real rest = 0;
            if (alpha != 0) {
                rest = alpha * get<Real>(job.b, row, column, batch);
                for (int64_t known = first; known != row; known += direction)
                    rest -= get<Real>(job.a, row, known, batch) * get<Real>(job.b, known, column, batch);
                if (!job.has_unit_diagonal)
                    rest /= get<Real>(job.a, row, row, batch);
            }
            put(rest, job.b, row, column, batch);
        }
}
