// A virtual call on a local object, and a constexpr table with a constant index, against the formula.
#ifdef EXPANDED
__global__ void apply(float *data, float gain) { data[threadIdx.x] = data[threadIdx.x] * gain + 9; }
#else
struct Squares {
    float values[8];
    constexpr __device__ Squares() : values{}
    {
        for (int i = 0; i < 8; i++)
            values[i] = i * i;
    }
};
struct Filter {
    __device__ virtual float operator()(float x) const = 0;
};
struct Amplifier : Filter {
    float gain;
    __device__ Amplifier(float g) : gain(g) {}
    __device__ float operator()(float x) const override
    {
        constexpr Squares squares;
        return x * gain + squares.values[3];
    }
};
__device__ void run(const Filter &filter, float &x) { x = filter(x); }

__global__ void apply(float *data, float gain) { run(Amplifier(gain), data[threadIdx.x]); }
#endif
