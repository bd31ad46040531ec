/* spgemm.cuh - sparse times sparse, as ProductsJob describes. All three matrices are compressed by rows. */
#pragma once
#include "entries.cuh"

__device__ inline void count_products(const ProductsJob &job)
{
    EACH_BY_THREAD(entry, job.a.entry_count) {
        int64_t line = index_at(job.a.places, entry);
        job.starts[entry] = index_at(job.b.lines, line + 1) - index_at(job.b.lines, line);
    }
}

template <class T> __device__ void list_products(const ProductsJob &job)
{
    EACH_BY_THREAD(i, job.count) {
        int64_t left = first_that(0, job.a.entry_count, [&](int64_t entry) { return job.starts[entry + 1] > i; });
        int64_t right = index_at(job.b.lines, index_at(job.a.places, left)) + i - job.starts[left];
        set_index(line_of(job.a, left), job.listing.lines, i);
        set_index(index_at(job.b.places, right), job.listing.places, i);
        set_index(i, job.listing.sources, i);
        put(get<T>(job.a.values, left) * get<T>(job.b.values, right), job.products, i);
    }
}

/* 1 for each product that is the first in its place. A scan then numbers them. */
__device__ inline void mark_slots(const ProductsJob &job)
{
    const Listing &sorted = job.listing;
    EACH_BY_THREAD(i, job.count)
        job.slots[i] = i == 0 || index_at(sorted.lines, i) != index_at(sorted.lines, i - 1) ||
                       index_at(sorted.places, i) != index_at(sorted.places, i - 1);
}

template <class T> __device__ void sum_products(const ProductsJob &job)
{
    const Listing &sorted = job.listing;
    const Sparse &c = job.c;
    T alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta);
    EACH_BY_THREAD(line, c.line_count + 1) {
        int64_t first = first_that(0, job.count, [&](int64_t i) { return index_at(sorted.lines, i) >= line; });
        set_index(job.slots[first], c.lines, line);
    }
    EACH_BY_THREAD(entry, c.entry_count) {
        int64_t first = first_that(entry, job.count, [&](int64_t i) { return job.slots[i + 1] > entry; });
        T sum = 0;
        for (int64_t i = first; i < job.count && job.slots[i + 1] == entry + 1; i++)
            sum = sum + get<T>(job.products, index_at(sorted.sources, i));
        set_index(index_at(sorted.places, first), c.places, entry);
        put(plus_scaled(scaled(alpha, sum), beta, c.values, entry, 0, 0), c.values, entry);
    }
}
