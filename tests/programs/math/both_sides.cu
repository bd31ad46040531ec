// One function on the host and on the device: the overloads have the same types, and the values are close or exact.
#include <cmath>

enum { COUNT = 32 };

static_assert(sizeof(pow(1.0f, 2)) == 8 && sizeof(std::pow(1.0f, 2.0f)) == 4 && sizeof(exp(1)) == 8, "");
static_assert(sizeof(sinpi(1.0f)) == 4 && sizeof(erfinv(1.0f)) == 4 && sizeof(std::atan2(1, 2.0f)) == 8, "");

template <class T> __host__ __device__ void evaluate(T x, double *out)
{
    T sine, cosine, sine_pi, cosine_pi;
    sincos(x, &sine, &cosine);
    sincospi(x, &sine_pi, &cosine_pi);
    const double values[COUNT / 2] = {sine, cosine, sine_pi, cosine_pi, rsqrt(x), rcbrt(x), erfinv(x), erfcinv(x), erfcx(x),
                                      normcdf(x), normcdfinv(x), std::tan(x), std::log10(x), std::pow(x, x), 3 / x, std::sqrt(x)};
    memcpy(out, values, sizeof values);
}

__global__ void kernel(double x, double *out, int *inexact)
{
    evaluate((float)x, out);
    evaluate(x, out + COUNT / 2);
    double factorial = 1, power = 1;
    for (int n = 1; n <= 18; n++) {
        power *= 3;
        *inexact += tgamma(n) != factorial || pow(3, n) != power || cbrt(n * n * n) != n || log2(1 << n) != n;
        *inexact += exp2(n) != 1 << n || log10(exp10(n)) != n || (n < 12 && tgammaf(n) != factorial);
        factorial *= n;
    }
}

int main()
{
    double *got, wanted[COUNT];
    int *inexact;
    cudaMallocManaged(&got, sizeof wanted), cudaMallocManaged(&inexact, sizeof *inexact);
    *inexact = 0;
    kernel<<<1, 1>>>(0.3125, got, inexact);
    int failures = cudaDeviceSynchronize() != cudaSuccess;
    evaluate(0.3125f, wanted);
    evaluate(0.3125, wanted + COUNT / 2);
    for (int i = 0; i < COUNT; i++)
        if (!(fabs(got[i] / wanted[i] - 1) < (i < COUNT / 2 ? 2e-6 : 2e-15)))
            failures += printf("value %d is %.17g, not %.17g\n", i, got[i], wanted[i]) > 0;
    puts(failures || *inexact ? "some differ" : "all agree");
    return failures || *inexact;
}
