/* kernels.cu - the device half of cuRAND: the generators of curand_kernel.h, interleaved in the documented order. */
#include "jobs.h"
#include "libraries/common/kernel.cuh"

#include <curand_kernel.h>

__device__ inline uint64_t steps_so_far(const DrawJob &job)
{
    return job.progress->epoch == job.epoch ? job.progress->steps : 0;
}

__device__ inline void move_on(const DrawJob &job)
{
    *job.progress = {job.epoch, steps_so_far(job) + job.steps};
}

__device__ inline void tabulate_poisson(const DrawJob &job)
{
    double weight = 1, sum = 0;
    for (unsigned i = 0; i < job.poisson.count; i++) {
        job.poisson.sums[i] = sum += weight;
        weight *= job.mean / (job.poisson.first + i + 1);
    }
}

/* The least count whose sum reaches this share of the whole. */
__device__ inline unsigned poisson_quantile(const PoissonTable &table, double share)
{
    unsigned low = 0, high = table.count - 1;
    for (double wanted = share * table.sums[high]; low < high;) {
        unsigned middle = (low + high) / 2;
        if (table.sums[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return table.first + low;
}

/* A turn of Philox may reach past either end of the output. */
struct Output {
    const DrawJob &job;
    int64_t count;

    template <class T> __device__ void set(int64_t index, T value) const
    {
        if (uint64_t(index) < uint64_t(count))
            static_cast<T *>(job.output)[index] = value;
    }

    template <class Real> __device__ void set_normal(int64_t index, Real standard) const
    {
        Real value = Real(job.mean) + Real(job.deviation) * standard;
        set(index, job.law == LAW_LOG_NORMAL ? Real(exp(value)) : value);
    }

    __device__ void set_from_share(int64_t index, double share) const
    {
        if (job.law == LAW_POISSON)
            set(index, poisson_quantile(job.poisson, share));
        else
            set(index, share);
    }

    /* Normal values come in pairs. */
    __device__ int values_per_draw() const
    {
        return job.law == LAW_NORMAL || job.law == LAW_LOG_NORMAL ? 2 : 1;
    }

    template <class State> __device__ void draw(int64_t index, State *state) const
    {
        if (values_per_draw() == 2 && job.is_wide) {
            double2 pair = curand_normal2_double(state);
            set_normal(index, pair.x), set_normal(index + 1, pair.y);
        } else if (values_per_draw() == 2) {
            float2 pair = curand_normal2(state);
            set_normal(index, pair.x), set_normal(index + 1, pair.y);
        } else if (job.is_wide) {
            set_from_share(index, __finest_uniform(state));
        } else if (job.law == LAW_UNIFORM) {
            set(index, curand_uniform(state));
        } else {
            set(index, curand(state));
        }
    }
};

template <class State> struct Sequence {
    uint64_t epoch;
    State state;
};

/* The sequences take turns, in a circle. A turn is one step, which is one draw; or, for Philox, four steps, which are
 * four values. A turn that the call cuts short is taken again by the next, which skips what was used.
 * Finding a sequence's start is slow, so a thread does that only when its sequence is first needed. */
template <class State, int StepsPerTurn> __device__ void draw_from_sequences(const DrawJob &job)
{
    static_assert(sizeof(Sequence<State>) <= SEQUENCE_BYTES, "the host makes room for them");
    Output output = {job, StepsPerTurn == 1 ? INT64_MAX : job.steps};
    int values_per_step = StepsPerTurn == 1 ? output.values_per_draw() : 1;
    uint64_t count = job.sequence_count, start = job.offset / StepsPerTurn, position = job.offset + steps_so_far(job);
    EACH_BY_THREAD(i, job.started_count) {
        uint64_t index = (position / StepsPerTurn + i) % count;
        Sequence<State> &kept = static_cast<Sequence<State> *>(job.sequences)[index];
        State state = kept.state;
        if (kept.epoch != job.epoch)
            curand_init(job.seed, index, (start / count + (index < start % count)) * StepsPerTurn, &state);
        int64_t first = i * StepsPerTurn - position % StepsPerTurn;
        for (int64_t step = first; step < job.steps; step += count * StepsPerTurn) {
            State moved = state;
            for (int value = 0; value < StepsPerTurn; value += output.values_per_draw())
                output.draw(step * values_per_step + value, &moved);
            if (step + StepsPerTurn <= job.steps)
                state = moved;
        }
        kept = {job.epoch, state};
    }
}

/* The output has all values of the first dimension, then all of the second. 32 bits are the top half of 64. */
template <class Bits> __device__ void draw_from_sobol(const DrawJob &job)
{
    Output output = {job, INT64_MAX};
    uint64_t position = job.offset + steps_so_far(job);
    EACH_BATCH(dimension, job.dimensions)
        EACH_BY_THREAD(step, job.steps) {
            unsigned long long point = Bits(position + step);
            point = __sobol_point(job.directions + dimension * SOBOL_BITS, point);
            Bits bits = point >> (SOBOL_BITS - 8 * sizeof(Bits));
            int64_t index = dimension * job.steps + step;
            if (job.law == LAW_BITS)
                output.set(index, bits);
            else if (output.values_per_draw() == 2 && job.is_wide)
                output.set_normal(index, __sobol_normal_double(bits));
            else if (output.values_per_draw() == 2)
                output.set_normal(index, __sobol_normal(bits));
            else if (job.is_wide)
                output.set_from_share(index, __sobol_uniform_double(bits));
            else
                output.set(index, __sobol_uniform(bits));
        }
}

#define KERNEL(name, ...) DEFINE_KERNEL(curand_##name, DrawJob, __VA_ARGS__)
#include "kernels.def"
