// The host reaches every kind of device variable. Built twice into one program, with OTHER defined the second time.
__device__ int external = 1;
static __device__ int internal = 2;
__constant__ const float table[2] = {3, 4};
namespace space {
static __constant__ int nested;
namespace {
__device__ int unnamed;
}
}
template <class T> __device__ T instance;
static __managed__ int managed = 5;

static __global__ void sum()
{
    managed += external + internal + (int)table[1] + space::nested + space::unnamed + instance<int>;
    external = 7;
}

static bool check(int base)
{
    int values[] = {base, 2 * base, 4 * base}, changed = 0;
    cudaMemcpyToSymbol(space::nested, &values[0], sizeof(int));
    cudaMemcpyToSymbol(space::unnamed, &values[1], sizeof(int));
#ifndef OTHER
    cudaMemcpyToSymbol(instance<int>, &values[2], sizeof(int));
#else
    values[2] = 0;
#endif
    sum<<<1, 1>>>();
    cudaMemcpyFromSymbol(&changed, external, sizeof(int));
    float read[2];
    cudaMemcpyFromSymbol(read, table, sizeof read);
    cudaMemcpyFromSymbol(&base, internal, sizeof(int));
    printf("%s %d %d %g %d\n", cudaGetErrorName(cudaGetLastError()), managed, changed, read[0], base);
    return managed == 12 + values[0] + values[1] + values[2] && changed == 7 && read[0] == 3 && base == 2;
}

#ifdef OTHER
bool check_other() { return check(1000); }
#else
bool check_other();
int main() { return !(check(100) && check_other()); }
#endif
