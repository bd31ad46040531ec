/* memory.h - loads and stores with a cache hint. */
#pragma once

template <class _T> struct __same_type { typedef _T type; };

template <class _T> __BC_DEVICE _T __ldg(const _T *address) { return __builtin_load_invariant(address); }

/* These hints change only speed. */
template <class _T> __BC_DEVICE _T __ldca(const _T *address) { return *address; }
template <class _T> __BC_DEVICE _T __ldcs(const _T *address) { return *address; }
template <class _T> __BC_DEVICE _T __ldlu(const _T *address) { return *address; }
template <class _T> __BC_DEVICE void __stwb(_T *address, typename __same_type<_T>::type value) { *address = value; }
template <class _T> __BC_DEVICE void __stcs(_T *address, typename __same_type<_T>::type value) { *address = value; }

/* Programs rely on these to pass by the caches that other blocks cannot see, as volatile accesses do. */
template <size_t _Alignment> struct __widest_word { typedef unsigned long type; };
template <> struct __widest_word<1> { typedef unsigned char type; };
template <> struct __widest_word<2> { typedef unsigned short type; };
template <> struct __widest_word<4> { typedef unsigned type; };

template <class _T> __BC_DEVICE _T __ldcv(const _T *address)
{
    typedef typename __widest_word<alignof(_T)>::type _Word;
    _T __value;
#pragma unroll
    for (size_t __i = 0; __i < sizeof(_T) / sizeof(_Word); __i++)
        ((_Word *)&__value)[__i] = ((const volatile _Word *)address)[__i];
    return __value;
}
template <class _T> __BC_DEVICE void __stwt(_T *address, typename __same_type<_T>::type value)
{
    typedef typename __widest_word<alignof(_T)>::type _Word;
#pragma unroll
    for (size_t __i = 0; __i < sizeof(_T) / sizeof(_Word); __i++)
        ((volatile _Word *)address)[__i] = ((const _Word *)&value)[__i];
}
template <class _T> __BC_DEVICE _T __ldcg(const _T *address) { return __ldcv(address); }
template <class _T> __BC_DEVICE void __stcg(_T *address, typename __same_type<_T>::type value)
{
    __stwt(address, value);
}

/* Addresses as inline PTX takes them. */
#define __BC_ADDRESS_SPACE(name, space) \
    __BC_DEVICE size_t __cvta_generic_to_##name(const void *pointer) \
    { \
        size_t __address; \
        asm("cvta.to." space ".u64 %0, %1;" : "=l"(__address) : "l"(pointer)); \
        return __address; \
    } \
    __BC_DEVICE void *__cvta_##name##_to_generic(size_t address) \
    { \
        void *__pointer; \
        asm("cvta." space ".u64 %0, %1;" : "=l"(__pointer) : "l"(address)); \
        return __pointer; \
    }
__BC_ADDRESS_SPACE(global, "global")
__BC_ADDRESS_SPACE(constant, "const")
__BC_ADDRESS_SPACE(shared, "shared")
__BC_ADDRESS_SPACE(local, "local")

/* The high word of a generic pointer names its space, but for constant memory, which is ordinary memory here. */
__BC_DEVICE unsigned __isShared(const void *p) { return (size_t)p >> 32 == (size_t)__cvta_shared_to_generic(0) >> 32; }
__BC_DEVICE unsigned __isLocal(const void *p) { return (size_t)p >> 32 == (size_t)__cvta_local_to_generic(0) >> 32; }
__BC_DEVICE unsigned __isConstant(const void *p) { return __builtin_in_bank((size_t)p); }
/* A kernel's parameter whose address is taken is a local copy here, even if it is __grid_constant__. */
__BC_DEVICE unsigned __isGridConstant(const void *) { return 0; }
__BC_DEVICE unsigned __isGlobal(const void *p) { return !__isShared(p) && !__isLocal(p) && !__isConstant(p); }
