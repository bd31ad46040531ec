// Calls of constexpr functions on constants give what running them would, also where they cannot be folded.
//! buffer out i32 7 values -777
//! launch folded grid=1 block=1 out
//! check out
constexpr __device__ int when() { return __builtin_is_constant_evaluated() ? 1 : 2; }
constexpr __device__ int bump(int &x) { return ++x; }
constexpr __device__ signed char narrow(int n) { return n ? narrow(n - 1) - 1 : 0; }
constexpr __device__ bool is_odd(unsigned n) { return n ? !is_odd(n - 1) : false; }
constexpr __device__ double half_of(double x, int n) { return n ? half_of(x / 2, n - 1) : x; }

struct Cursor {
    int values[2];
    const int *at;
    constexpr __device__ Cursor(int first) : values{first, first + 1}, at(values + 1) {}
};

struct Base {
    int word;
    char tag;
    constexpr __device__ Base(int n) : word(n), tag(1) {}
};
struct Derived : Base {
    char in_padding = 9;
    __device__ Derived() : Base(4) {}
};

__global__ void folded(int *out)
{
    constexpr int early = when();
    int count = 5;
    Cursor cursor(30);
    cursor.values[1] += 10;
    Derived derived;
    out[0] = 10 * early + when();
    out[1] = bump(count);
    out[2] = count + narrow(100);
    out[3] = is_odd(77);
    out[4] = (int)half_of(4096.0, 9);
    out[5] = *cursor.at;
    out[6] = derived.word + derived.tag + derived.in_padding;
}
