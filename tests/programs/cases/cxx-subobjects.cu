// Copying or clearing a base leaves alone the members that live in its tail padding or on top of an empty base.
//! buffer out i64 64 values 0
//! launch run grid=1 block=4 out
//! check out
struct Empty {};
struct Tail {
    long long wide;
    char narrow;
    Tail() = default;
    __device__ Tail(int x) : wide(x), narrow(x + 1) {}
};
struct Tenant : Tail { char lodger; short other; };
struct OnEmpty : Empty { int value; };
struct Defaults {
    int a, b = a * 2;
    int *self = &b;
    struct { int c = 3, d = c + 1; } inner;
    char text[6] = "hi";
};
struct Counted {
    int *count, serial;
    __device__ Counted(int *c = nullptr) : count(c), serial(c ? ++*c : -1) {}
    __device__ Counted(const Counted &other) : count(other.count), serial(other.serial + 100) {}
};
struct Row { int lead; Counted cells[2][2]; };
struct Cache { mutable int hits; int value; __device__ int get() const { return ++hits + value; } };
struct Pair { int x, y; };

__device__ const Cache caches[4] = {{0, 1}, {0, 2}, {0, 3}, {0, 4}};
__device__ Pair flip(const Pair &p) { return {p.y, p.x}; }
__device__ int spoil(Pair p) { return p.x = 99; }

__global__ void run(long long *out)
{
    int t = threadIdx.x, count = t;
    long long *o = out + t * 16;
    Tenant tenant;
    tenant.lodger = 42, tenant.other = 43;
    static_cast<Tail &>(tenant) = Tail(t);
    *o++ = sizeof tenant * 1000000 + tenant.lodger * 10000 + tenant.other * 100 + tenant.narrow;
    static_cast<Tail &>(tenant) = Tail();
    *o++ = tenant.lodger + tenant.wide;
    OnEmpty on{{}, t + 5};
    static_cast<Empty &>(on) = Empty();
    *o++ = on.value;

    Defaults d{t + 1}, several[3] = {{7}};
    *o++ = *d.self + d.inner.d * 100 + d.text[t] * 1000;
    *o++ = *several[t % 3].self + (several[t % 3].self == &several[t % 3].b);

    Row row = {1, {{&count, &count}, {&count}}}, copy = row;
    *o++ = copy.cells[t >> 1][t & 1].serial;
    const Cache local = {0, t};
    local.get(), caches[t].get();
    *o++ = local.get() * 100 + caches[t].get();

    Pair p = {t, t + 10}, q = {3, 4}, list[2] = {{1, 2}, {5, 6}};
    p = flip(p);
    *o++ = p.x * 100 + p.y;
    p = {p.y, p.x};
    spoil(p);
    *o++ = p.x * 100 + p.y;
    (t & 1 ? p : q).x = 50;
    (t & 2 ? p : q) = list[t & 1];
    *o++ = p.x * 100 + q.x;
    p = q = list[1];
    *o++ = p.y + q.y;
    int i = 0;
    list[i++] = list[i];
    *o++ = list[0].x + i;
}
