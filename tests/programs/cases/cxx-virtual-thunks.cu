// Covariant results, a base that appears twice, class results through thunks, virtual destructors and null casts.
//! buffer out i64 64 values 0
//! launch run grid=1 block=4 out
//! check out
struct Wide { long long v[3]; };
struct Padding {
    int filler = 9;
    __device__ virtual int unused() { return filler; }
};
struct Node {
    int *log;
    __device__ virtual Node *self(bool wanted) { return wanted ? this : nullptr; }
    __device__ virtual Wide wide(int x) const { return {{x, 1, 2}}; }
    __device__ virtual int id() const { return 1; }
    __device__ virtual ~Node() { *log = *log * 10 + id(); }
};
struct Leaf : Padding, Node {
    int value = 77;
    __device__ Leaf *self(bool wanted) override { return wanted ? this : nullptr; }
    __device__ Wide wide(int x) const override { return {{x, value, filler}}; }
    __device__ int id() const override { return 2; }
    __device__ ~Leaf() { *log = *log * 10 + id(); }
};
struct Twig : Leaf {
    __device__ Twig *self(bool wanted) override { return wanted ? nullptr : this; }
    __device__ int id() const override { return 3; }
};

struct Root { __device__ virtual int which() const { return 0; } };
struct A : Root { int a = 5; __device__ int which() const override { return a; } };
struct B : Root { int b = 6; };
struct Forked : A, B { int f = 7; };
struct Joined : A, B { int j = 8; __device__ int which() const override { return j; } };

__device__ int ask(const Root &root) { return root.which(); }
__device__ void *operator new(size_t, void *place, int) { return place; }

__global__ void run(long long *out)
{
    int t = threadIdx.x, log = 0;
    long long *o = out + t * 16;
    {
        Node node;
        Leaf leaf;
        Twig twig;
        node.log = leaf.log = twig.log = &log;
        Node *nodes[] = {&node, &leaf, &twig}, *n = nodes[t % 3];
        *o++ = n->self(true) == n;
        *o++ = n->self(false) == nullptr;
        Leaf *l = t & 1 ? &leaf : &twig;
        *o++ = l->self(true) ? l->self(true)->value : -1;
        Wide w = n->wide(t);
        *o++ = w.v[0] + 10 * w.v[1] + 1000 * w.v[2];
        Leaf *absent = t & 2 ? nullptr : &leaf;
        Node *base = absent;
        *o++ = base ? (char *)base - (char *)absent : -1;
        *o++ = static_cast<Leaf *>(base) == absent;
    }
    *o++ = log;

    Forked forked;
    Joined joined;
    *o++ = ask(static_cast<A &>(forked)) * 10 + ask(static_cast<B &>(forked));
    *o++ = ask(static_cast<A &>(joined)) * 10 + ask(static_cast<B &>(joined));
    A sliced = joined;
    *o++ = ask(sliced);
    static_cast<A &>(joined) = sliced;
    *o++ = ask(static_cast<A &>(joined));

    alignas(Twig) char storage[sizeof(Twig)];
    Node *made = t & 1 ? static_cast<Node *>(new (storage, 0) Twig) : new (storage, 0) Node;
    log = 0, made->log = &log;
    made->~Node();
    *o++ = log;
}
