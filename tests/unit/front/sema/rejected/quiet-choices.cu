// What could not be read, or done, is an error wherever it might have changed a choice.
#include <array>
#include <ios>
#include <type_traits>

constexpr int pick(std::streamsize) { return 1; } // error: 'std::streamsize' is not available in device code
__device__ int pick(int) { return 2; }
__global__ void overload(int *out) { *out = pick(1) + pick(5L); } // note: 'pick' is needed here

template <class T> struct Tag { static constexpr int value = 2; };
template <> struct Tag<std::streamoff> { static constexpr int value = 1; }; // error: 'std::streamoff' is not available
__global__ void specialisation(int *out) { *out = Tag<long>::value; }

template <class T> struct Member { static constexpr int amount = 2; };
template <> constexpr int Member<std::ios_base>::amount = 1; // error: 'std::ios_base' is not available
__global__ void member(int *out) { *out = Member<long>::amount; }

char hosted(std::streampos); // error: 'std::streampos' is not available
__host__ __device__ long hosted(double);
__global__ void unevaluated(int *out) { *out = sizeof(hosted(1L)); }

struct Befriended {
    friend __host__ __device__ int near(Befriended, std::fpos<int>); // error: 'std::fpos' is not available
};
__device__ int near(Befriended, double) { return 1; }
__global__ void hidden_friend(int *out) { *out = near(Befriended(), 1); }

template <class T> struct Box { __device__ Box(T) {} };
Box(std::wstreampos) -> Box<char>; // error: 'std::wstreampos' is not available
__global__ void guide() { Box box(1L); }

struct Copied { Copied() = default; Copied(const Copied &, std::locale = {}); int x; }; // error: 'std::locale' is not available
__global__ void special(int *out) { *out = std::is_trivially_copyable<Copied>::value; }

struct Derived : std::ios {}; // error: 'std::ios' is not available
struct Other {};
__device__ int to_other(Other *) { return 1; }
__device__ int to_other(void *) { return 2; }
__global__ void base(Derived *p, int *out) { *out = to_other(p); }

template <class T, class = void> struct Odd { static const int n = 2; };
template <class T> using IsOdd = std::enable_if_t<__is_made_up(T)>; // error: the type trait '__is_made_up' is not supported
template <class T> struct Odd<T, IsOdd<T>> { static const int n = 1; };
__global__ void trait(int *out) { *out = Odd<int>::n; }
