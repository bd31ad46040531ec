// The processor time of twelve kinds of kernel on the simulator, beside that of the same work in a loop on the host,
// and the cost of a small launch. Each function below is one thread's work. An argument picks one kind.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cuda_fp16.h>
#include <vector>

#define BOTH __host__ __device__ inline

BOTH void saxpy(int i, float *a, float *b)
{
    b[i] = 2 * a[i] + b[i];
}

BOTH void stencil(int i, float *a, float *b)
{
    double *x = (double *)a, *y = (double *)b;
    i += 1024;
    y[i] = .2 * (x[i] + x[i - 1] + x[i + 1] + x[i - 1024] + x[i + 1024]);
}

BOTH void collatz(int i, float *a, float *b)
{
    unsigned x = i + 1, n = 0;
    while (x != 1 && n < 300) {
        if (x & 1)
            x = 3 * x + 1;
        else
            x /= 2;
        n++;
    }
    b[i] = n;
}

BOTH void libmf(int i, float *a, float *b)
{
    float x = a[i];
    b[i] = expf(x) + logf(x) + sinf(x) + powf(x, a[i + 1]) + sqrtf(x) / (x + 1);
}

BOTH void libmd(int i, float *a, float *b)
{
    double x = a[i];
    b[i] = exp(x) + log(x) + sin(x) + sqrt(x) / (x + 1);
}

BOTH void hash(int i, float *a, float *b)
{
    unsigned x = i, y = 7;
    for (int r = 0; r < 64; r++) {
        x += y;
        y = (y << 13 | y >> 19) ^ x;
        x *= 0x9e3779b1;
    }
    b[i] = x;
}

BOTH void gather(int i, float *a, float *b)
{
    float s = 0;
    for (int r = 0; r < 16; r++)
        s += a[(i * 2654435761u + r * 40503) >> 16];
    b[i] = s;
}

BOTH void nbody(int i, float *a, float *b)
{
    float s = 0, x = a[i];
    for (int r = 0; r < 256; r++) {
        float d = a[r] - x;
        s += d / sqrtf(d * d + .1f);
    }
    b[i] = s;
}

BOTH void histo(int i, float *a, float *b)
{
#ifdef __CUDA_ARCH__
    atomicAdd((int *)b + (int)(a[i] * 200), 1);
#else
    ((int *)b)[(int)(a[i] * 200)]++;
#endif
}

BOTH void fsum(int i, float *a, float *b)
{
#ifdef __CUDA_ARCH__
    atomicAdd((double *)b, (double)a[i]);
#else
    *(volatile double *)b += a[i];
#endif
}

BOTH void reduce(int i, float *a, float *b)
{
#ifdef __CUDA_ARCH__
    __shared__ float s[256];
    int t = threadIdx.x;
    s[t] = a[i];
    __syncthreads();
    for (int g = 128; g; g /= 2) {
        if (t < g)
            s[t] += s[t + g];
        __syncthreads();
    }
    if (!t)
        b[blockIdx.x] = s[0];
#else
    b[i / 256] += a[i];
#endif
}

BOTH void halves(int i, float *a, float *b)
{
#ifdef __CUDA_ARCH__
    __half2 x = __float2half2_rn(a[i]), s = x;
    for (int r = 0; r < 32; r++)
        s = __hfma2(s, __float2half2_rn(.5f), x);
    b[i] = __low2float(s) + __high2float(s);
#else
    float x = a[i], s = x;
    for (int r = 0; r < 32; r++)
        s = s * .5f + x;
    b[i] = s + s;
#endif
}

using Work = void(int, float *, float *);
constexpr int block_threads = 256, floats = 1 << 21, repeats = 5;

template <Work work> __global__ void on_device(float *a, float *b)
{
    work(blockIdx.x * block_threads + threadIdx.x, a, b);
}

template <Work work> __attribute__((noinline)) void on_host(int threads, float *a, float *b)
{
    for (int i = 0; i < threads; i++)
        work(i, a, b);
}

struct Kind {
    const char *name;
    int blocks;
    void (*kernel)(float *, float *);
    void (*loop)(int, float *, float *);
};

#define KIND(work, blocks) {#work, blocks, on_device<work>, on_host<work>}
const Kind kinds[] = {KIND(saxpy, 4096), KIND(stencil, 2048), KIND(collatz, 256), KIND(libmf, 1024),
                      KIND(libmd, 512),  KIND(hash, 1024),    KIND(gather, 1024), KIND(nbody, 64),
                      KIND(histo, 4096), KIND(fsum, 512),     KIND(reduce, 4096), KIND(halves, 256)};

__global__ void empty()
{
}

template <class Action> double microseconds_of(Action action)
{
    const clock_t start = clock();
    action();
    if (cudaDeviceSynchronize() != cudaSuccess)
        exit(1);
    return 1e6 * (clock() - start) / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    std::vector<float> input(floats), output(floats);
    for (float &value : input)
        value = .25f + rand() / (float)RAND_MAX;
    float *a, *b;
    cudaMalloc(&a, floats * sizeof(float));
    cudaMalloc(&b, floats * sizeof(float));
    cudaMemcpy(a, input.data(), floats * sizeof(float), cudaMemcpyHostToDevice);

    double log_sum = 0, worst = 0;
    int count = 0;
    printf("%-8s %12s %12s %6s   (best of %d)\n", "kind", "simulator", "plain C", "ratio", repeats);
    for (const Kind &kind : kinds) {
        if (argc > 1 && strcmp(argv[1], kind.name))
            continue;
        double simulated = INFINITY, plain = INFINITY;
        for (int repeat = 0; repeat < repeats; repeat++) {
            output.assign(floats, 0);
            cudaMemset(b, 0, floats * sizeof(float));
            cudaDeviceSynchronize();
            simulated = fmin(simulated, microseconds_of([&] { kind.kernel<<<kind.blocks, block_threads>>>(a, b); }));
            plain = fmin(plain, microseconds_of([&] { kind.loop(kind.blocks * block_threads, input.data(), output.data()); }));
        }
        printf("%-8s %9.0f us %9.0f us %6.1f\n", kind.name, simulated, plain, simulated / plain);
        log_sum += log(simulated / plain);
        worst = fmax(worst, simulated / plain);
        count++;
    }
    printf("geometric mean %.1f times plain C, worst %.1f\n", exp(log_sum / count), worst);

    const int launches = 5000;
    const double all = microseconds_of([] {
        for (int i = 0; i < launches; i++) {
            empty<<<8, 32>>>();
            cudaDeviceSynchronize();
        }
    });
    printf("a launch of 8 small blocks, and the wait for it: %.1f us\n", all / launches);
}
