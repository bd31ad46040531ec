// A const device variable with no initial value of its own holds what the host copies into it.
//! buffer seeds f32 4 values 1 2 3 4
//! buffer out f32 4 values -1
//! symbol weights seeds
//! symbol biases seeds
//! launch combine grid=1 block=1 out
//! check out
__constant__ const float weights[4] = {0};
__device__ const float biases[4] = {};

__global__ void combine(float *out)
{
    const float last = weights[3], pair[2] = {biases[0], biases[1]};
    out[0] = weights[1] * weights[3], out[1] = biases[2], out[2] = last, out[3] = pair[1];
}
