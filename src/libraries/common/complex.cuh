/* complex.cuh - complex numbers, and functions that take real ones too, so that a kernel is written once for both. */
#pragma once

template <class Real> struct Complex {
    Real x, y;

    Complex() = default;
    __device__ Complex(Real x, Real y = 0) : x(x), y(y)
    {
    }

    friend __device__ Complex operator+(Complex a, Complex b)
    {
        return {a.x + b.x, a.y + b.y};
    }

    friend __device__ Complex operator-(Complex a, Complex b)
    {
        return {a.x - b.x, a.y - b.y};
    }

    friend __device__ Complex operator*(Complex a, Complex b)
    {
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
    }

    /* Smith's method, in which no square can overflow. Dividing both by i makes the real part of b the larger. */
    friend __device__ Complex operator/(Complex a, Complex b)
    {
        if (fabs(b.x) < fabs(b.y))
            a = {a.y, -a.x}, b = {b.y, -b.x};
        Real ratio = b.y / b.x, divisor = b.x + b.y * ratio;
        return {(a.x + a.y * ratio) / divisor, (a.y - a.x * ratio) / divisor};
    }

    friend __device__ bool operator==(Complex a, Complex b)
    {
        return a.x == b.x && a.y == b.y;
    }
};

template <class T> struct Parts {
    using Real = T;
    static constexpr bool is_complex = false;
};

template <class T> struct Parts<Complex<T>> {
    using Real = T;
    static constexpr bool is_complex = true;
};

template <class T> using RealOf = typename Parts<T>::Real;
template <class T> constexpr bool is_complex = Parts<T>::is_complex;

/* A real type drops the second part. */
template <class T> __device__ T from_parts(RealOf<T> real, RealOf<T> imaginary)
{
    if constexpr (is_complex<T>)
        return {real, imaginary};
    else
        return real;
}

template <class T> __device__ RealOf<T> real_part(T value)
{
    if constexpr (is_complex<T>)
        return value.x;
    else
        return value;
}

template <class T> __device__ RealOf<T> imaginary_part(T value)
{
    if constexpr (is_complex<T>)
        return value.y;
    else
        return 0;
}

template <class T> __device__ T conjugate(T value, bool is_wanted = true)
{
    return from_parts<T>(real_part(value), is_wanted ? -imaginary_part(value) : imaginary_part(value));
}

template <class T> __device__ bool is_zero(T value)
{
    return value == T(0);
}

/* As BLAS measures it: the sum of the sizes of the parts. */
template <class T> __device__ RealOf<T> magnitude(T value)
{
    return fabs(real_part(value)) + fabs(imaginary_part(value));
}

/* A real factor scales each part alone, so that an infinite part does not make the other a NaN. */
template <class T> __device__ T scaled(T factor, T value)
{
    if (imaginary_part(factor) != 0)
        return factor * value;
    return from_parts<T>(real_part(factor) * real_part(value), real_part(factor) * imaginary_part(value));
}

/* sum + a b. For complex numbers, that is four fused operations in this order. */
template <class T> __device__ T add_product(T sum, T a, T b)
{
    if constexpr (is_complex<T>)
        return {sum.x + a.x * b.x - a.y * b.y, sum.y + a.x * b.y + a.y * b.x};
    else
        return sum + a * b;
}
