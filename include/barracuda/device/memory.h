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
