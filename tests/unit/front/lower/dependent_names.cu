// Kernels whose names nvcc and g++ spell differently. Each comment gives an instance, and nvcc 13.0's name for it.
#include <type_traits>
#include <utility>
namespace n {
template <class T> struct Trait {
    static const bool value = true;
    struct Inner { static const int size = 1; };
    template <class U> struct Rebind { typedef U type; };
};
template <class T> constexpr int width = 3;
template <class T> constexpr int depth() { return 1; }
constexpr int PAD = 4;
struct Record { int field; static const int count = 2; enum { LANES = 4 }; };
__device__ int counter;
}
template <int N> struct Int {};
__device__ int identity(int x) { return x; }

// a<float> is _Z1aIfENSt9enable_ifIXsr3std7is_sameIT_fEE5valueEvE4typeES1_
template <class T> __global__ typename std::enable_if<std::is_same<T, float>::value>::type a(T) {}
// b<int> is _Z1bIiENSt9enable_ifIXooL_ZSt13is_integral_vEntsr1n5TraitIT_EE5valueEvE4typeES1_3IntIL_ZN1n5widthEEE
template <class T> __global__ std::enable_if_t<std::is_integral_v<T> || !n::Trait<T>::value> b(T, Int<n::width<T>>) {}
// c<int> is _Z1cIiEv3IntIXsr1n5TraitIT_E5InnerE4sizeEEN1n5TraitIS1_E6RebindIS1_E4typeES0_IXclsr1nE5depthIS1_EEEE
template <class T> __global__ void c(Int<n::Trait<T>::Inner::size>, typename n::Trait<T>::template Rebind<T>::type, Int<n::depth<T>()>) {}
// d<n::Record, 2> is _Z1dIN1n6RecordELi2EEvPAplmlT0_Li2ELi4E_T_3IntIXqugtT0_Li1ET0_ngLi1EEES5_IXsrS2_5countEES5_IXcvistS2_EE
template <class T, int N> __global__ void d(T (*)[N * 2 + n::PAD], Int<(N > 1 ? N : -1)>, Int<T::count>, Int<(int)sizeof(T)>) {}
// e<3> is _Z1eILi3EEv3IntIXplT_Li2EEES0_IXmlT_LN1n6RecordUt_E4EEE
template <int N> __global__ void e(Int<N + n::Record::count>, Int<N * n::Record::LANES>) {}
// f<int, float> is _Z1fIJifEEvSt4pairIDpT_E3IntIXsZT_EES2_
template <class... T> __global__ void f(std::pair<T...>, Int<sizeof...(T)>, T...) {}
// g<1, 2> is _Z1gIJLi1ELi2EEEvSt16integer_sequenceIiJXT_EEE3IntIXfrplT_EE
template <int... N> __global__ void g(std::integer_sequence<int, N...>, Int<(N + ...)>) {}
// h<int> is _Z1hIiEvT_DTplfL0p_Li1EEDTcvS0__EEDTmlclsr3stdE7declvalIS0_EELf40000000EE
template <class T> __global__ void h(T t, decltype(t + 1), decltype(T()), decltype(std::declval<T>() * 2.0f)) {}
// i<identity, &n::counter, &n::Record::field, nullptr, 'c'> is _Z1iIXadL_Z8identityiEEXadL_ZN1n7counterEEEXadL_ZNS0_6Record5fieldEEELPi0ELc99EEvv
template <int (*F)(int), int *P, int n::Record::*M, int *Null, auto A> __global__ void i() {}
// j<int> is _Z1jIiLb1EEvPrPKT_
template <class T, std::enable_if_t<(sizeof(T) > 2), bool> = true> static __global__ void j(const T *__restrict__ *) {}
enum class Scoped : char { three = 3 };
// k<1> is _Z1kILi1EEv3IntIXplT_cvlLi2EEES0_IXplT_scsLi5EEES0_IXplT_cviL6Scoped3EEES0_IXplT_cvi_EEES0_IXplT_cviLd4012000000000000EEE
template <int N> __global__ void k(Int<N + (long)2>, Int<N + static_cast<short>(5)>, Int<N + (int)Scoped::three>, Int<N + int()>, Int<N + (int)4.5>) {}
// l<1> is _Z1lILi1EEv3IntIXplT_cviLi2EEES0_IXplT_mlplLi1ELl2EngLi3EEES0_IXplT_qugtLi4ELi1EcoLi1EntLi0EEES0_IXplT_clsr1nE5depthIiEEEE
template <int N> __global__ void l(Int<N + (int)2>, Int<N + (1 + 2L) * -3>, Int<N + (n::PAD > 1 ? ~1 : !0)>, Int<N + n::depth<int>()>) {}
// m<int> is _Z1mIiEvT_DTplfL0p_cvfLi1EEPDTcmplfL0p_Li1EcvvLi0EE
template <class T> __global__ void m(T t, decltype(t + (float)1), decltype(t + 1, void()) *) {}
