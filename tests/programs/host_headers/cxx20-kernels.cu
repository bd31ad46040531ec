// Kernels with constraints, with `auto` parameters, and with the value of a class or a floating number in their names.
#include <array>
#include <bit>
#include <concepts>
#include <cstdio>
#include <span>

struct Empty {};
struct Base { short low; };
union Either { int whole; float real; };
enum class Colour { red, green };
struct Settings : Empty, Base {
    Empty nothing;
    int sizes[3];
    unsigned flag : 2, : 3, mode : 4;
    double scale;
    Colour colour;
    Either either;
    char name[6];
};
template <size_t N> struct Text {
    char letters[N] = {};
    constexpr Text(const char (&from)[N]) { for (size_t i = 0; i < N; i++) letters[i] = from[i]; }
};

__host__ __device__ constexpr double digest(Settings s)
{
    return s.low + 10 * s.sizes[0] + 100 * s.sizes[1] + 1e3 * s.sizes[2] + 1e4 * s.flag + 1e5 * s.mode + s.scale + 1e6 * (int)s.colour + 1e7 * s.name[1];
}
template <Settings S> __global__ void by_class(double *out) { *out = digest(S); }
template <Either E> __global__ void by_union(double *out) { *out = E.real; }
template <auto V> __global__ void by_number(double *out) { *out = V * sizeof V; }
template <Text T> __global__ void by_text(double *out, int i) { *out = T.letters[i]; }
template <std::array A> __global__ void by_array(double *out) { *out = A[1] + A.size(); }

template <std::integral T> __global__ void by_concept(double *out, T x) { *out = std::popcount((unsigned)x); }
template <std::floating_point T> __global__ void by_concept(double *out, T x) { *out = x / 2; }
template <class T> requires(sizeof(T) == 1) __global__ void by_clause(double *out) { *out = 1; }
template <class T> requires(sizeof(T) > 1) && requires(T t) { -t; } __global__ void by_clause(double *out) { *out = 2; }
template <int N> __global__ void by_trailing(double *out) requires(N < 0) { *out = -N; }
template <int N> __global__ void by_trailing(double *out) requires(N >= 0) { *out = 10 * N; }
__global__ void by_auto(double *out, auto x, std::unsigned_integral auto... rest) { *out = (x + ... + rest); }
__global__ void by_span(std::span<double> out) { for (double &x : out.first(1)) x = out.size(); }

int main()
{
    double *out;
    cudaMallocManaged(&out, sizeof *out);
    int count = 0, wrong = 0;
    auto expect = [&](double wanted) {
        cudaDeviceSynchronize();
        if (count++, *out != wanted)
            printf("launch %d gives %g, not %g\n", count, *out, wanted), wrong++;
    };
    constexpr Settings full = {{}, {-1}, {}, {2, 0, 4}, 3, 9, 0.25, Colour::green, {5}, "ab"}, sparse = {{}, {}, {}, {0, 7}};
    by_class<full><<<1, 1>>>(out), expect(digest(full));
    by_class<sparse><<<1, 1>>>(out), expect(digest(sparse));
    by_class<Settings{}><<<1, 1>>>(out), expect(0);
    by_union<Either{.real = 1.5f}><<<1, 1>>>(out), expect(1.5);
    by_number<0.1f><<<1, 1>>>(out), expect(0.1f * 4);
    by_number<-0.1><<<1, 1>>>(out), expect(-0.1 * 8);
    by_text<"left"><<<1, 1>>>(out, 1), expect('e');
    by_text<"lift"><<<1, 1>>>(out, 1), expect('i');
    by_array<std::array{1, 5, 0}><<<1, 1>>>(out), expect(8);
    by_concept<<<1, 1>>>(out, 7), expect(3);
    by_concept<<<1, 1>>>(out, 7.f), expect(3.5);
    by_clause<char><<<1, 1>>>(out), expect(1);
    by_clause<long><<<1, 1>>>(out), expect(2);
    by_trailing<-4><<<1, 1>>>(out), expect(4);
    by_trailing<4><<<1, 1>>>(out), expect(40);
    by_auto<<<1, 1>>>(out, 0.5, 2u, 3ul), expect(5.5);
    by_span<<<1, 1>>>({out, 1}), expect(1);
    if (!wrong)
        printf("%d values agree\n", count);
    return wrong;
}
