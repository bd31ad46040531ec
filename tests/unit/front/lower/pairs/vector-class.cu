// A small vector class with operators, against separate floats.
#ifdef EXPANDED
__global__ void reflect(const float *rays, const float *normals, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float *r = rays + 3L * i, *n = normals + 3L * i;
    float x = r[0], y = r[1], z = r[2], a = n[0], b = n[1], c = n[2];
    float scale = 2 * (x * a + y * b + z * c), *o = out + 3L * i;
    o[0] = x - a * scale, o[1] = y - b * scale, o[2] = z - c * scale;
}
#else
template <class T> struct Vector {
    T x, y, z;
    __device__ Vector(T a, T b, T c) : x(a), y(b), z(c) {}
    __device__ Vector &operator-=(const Vector &v) { return x -= v.x, y -= v.y, z -= v.z, *this; }
    __device__ Vector operator*(T s) const { return {x * s, y * s, z * s}; }
    friend __device__ Vector operator-(Vector a, const Vector &b) { return a -= b; }
    friend __device__ T dot(const Vector &a, const Vector &b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
};

__global__ void reflect(const Vector<float> *rays, const Vector<float> *normals, Vector<float> *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    auto ray = rays[i], normal = normals[i];
    out[i] = ray - normal * (2 * dot(ray, normal));
}
#endif
