/* util_type.cuh - CUB's small types, and what its collectives share. */
#pragma once
#include <barracuda/device/collective.h>
#include <cub/util_macro.cuh>
#include <float.h>
#include <limits>
#include <stdint.h>
#include <type_traits>

namespace cub {
struct NullType {};
template <int _Value> struct Int2Type { enum { VALUE = _Value }; };
template <int _Value> struct PowerOfTwo { enum { VALUE = (_Value & (_Value - 1)) == 0 }; };
/* Rounded up. */
template <int _Value> struct Log2 { enum { VALUE = 1 + Log2<(_Value + 1) / 2>::VALUE }; };
template <> struct Log2<1> { enum { VALUE = 0 }; };

template <class _T> struct Uninitialized {
    __collective::__slots<_T, 1> __storage;
    __COLLECTIVE _T &Alias() { return __storage[0]; }
};

template <class _Key, class _Value> struct KeyValuePair {
    typedef _Key Key;
    typedef _Value Value;
    Key key;
    Value value;
    KeyValuePair() = default;
    __host__ __device__ KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
    __host__ __device__ bool operator!=(const KeyValuePair &other) const { return key != other.key || value != other.value; }
};

/* Twiddling turns the bits of a number into bits that have its order, and back. What is not an integer is a float. */
template <class _T> struct Traits {
    typedef typename std::conditional<(sizeof(_T) > 2), typename std::conditional<sizeof(_T) == 4, unsigned, unsigned long long>::type,
                                      typename std::conditional<sizeof(_T) == 2, unsigned short, unsigned char>::type>::type UnsignedBits;
    static __host__ __device__ UnsignedBits TwiddleIn(UnsignedBits bits) { return bits ^ __flipped(bits & __sign()); }
    static __host__ __device__ UnsignedBits TwiddleOut(UnsignedBits bits) { return bits ^ __flipped(~bits & __sign()); }
    static __host__ __device__ _T Max() { return std::numeric_limits<_T>::max(); }
    static __host__ __device__ _T Lowest() { return std::numeric_limits<_T>::lowest(); }

    static __host__ __device__ UnsignedBits __sign() { return (UnsignedBits)1 << (8 * sizeof(_T) - 1); }
    static __host__ __device__ UnsignedBits __flipped(bool is_negative)
    {
        return std::is_unsigned<_T>::value ? 0 : is_negative && !std::is_integral<_T>::value ? (UnsignedBits)-1 : __sign();
    }
};

__COLLECTIVE unsigned LaneId() { return __collective::__lane(); }
__COLLECTIVE void CTA_SYNC() { __syncthreads(); }

/* Holds a block collective's storage, which is its own if none is given. */
template <class _Storage, int _X, int _Y, int _Z> class __block_collective {
public:
    typedef _Storage TempStorage;
    __COLLECTIVE __block_collective() : __storage(__own_storage()) {}
    __COLLECTIVE __block_collective(TempStorage &storage) : __storage(storage) {}

protected:
    TempStorage &__storage;
    static __COLLECTIVE int __rank()
    {
        return (int)(((_Z > 1 ? threadIdx.z * _Y : 0) + (_Y > 1 ? threadIdx.y : 0)) * _X + threadIdx.x);
    }

private:
    static __COLLECTIVE TempStorage &__own_storage()
    {
        __shared__ TempStorage __own;
        return __own;
    }
};

/* A warp holds several logical ones only if their size is a power of two. */
template <int _Lanes> __COLLECTIVE int __rank_in_warp()
{
    return _Lanes & (_Lanes - 1) ? __collective::__lane() : __collective::__lane() & (_Lanes - 1);
}

/* Where item `index` of a thread lies in the tile, under each arrangement. */
template <int _Items> struct __blocked {
    static __COLLECTIVE int __at(int rank, int index) { return rank * _Items + index; }
};
template <int _Threads> struct __striped {
    static __COLLECTIVE int __at(int rank, int index) { return index * _Threads + rank; }
};
template <int _Items, int _Lanes = 32> struct __warp_striped {
    static __COLLECTIVE int __at(int rank, int index) { return (rank / _Lanes * _Items + index) * _Lanes + rank % _Lanes; }
};
}
