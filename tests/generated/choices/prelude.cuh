// What every generated program begins with: ways to turn a choice into a number, and types to choose among.
#include <cfloat>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

// Each choice has one of the macros that define answer().
#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
typedef unsigned long Answer;
#define ANSWER(...) \
    BOTH inline Answer answer() { return __VA_ARGS__; }

// A type's code spells it in letters, lowest byte first, much as it is mangled: `const int &` is "RKi".
constexpr BOTH Answer spell() { return 0; }
template <class... Rest> constexpr BOTH Answer spell(Answer first, Rest... rest)
{
    Answer code = spell(rest...);
    for (Answer left = first; left; left >>= 8)
        code = code << 8 | code >> 56;
    return code ^ first;
}
template <class T> struct Code { static constexpr Answer value = T::letter; };
#define CODE(type, ...) \
    struct Code<type> { static constexpr Answer value = spell(__VA_ARGS__); }
#define LETTER(type, letter) template <> CODE(type, letter)
#define OF(...) Code<__VA_ARGS__>::value
#define WHOLE(...) __VA_ARGS__

template <int N> struct Tag { static constexpr char letter = '0' + N; };
template <class... T> struct Box {};
template <class T> struct One {};
template <class T, class U = int> struct Two {};
template <class T> struct Under : One<T> {};
template <long... N> struct Numbers {};
template <class T, T N> struct Constant {};
template <class T> struct Same { typedef T type; };
template <class T> using Is = T;
template <class T> using List = std::initializer_list<T>;
template <class...> using Void = void;
template <bool> struct Enable {};
template <> struct Enable<true> { typedef int type; };

enum Plain { plain };
enum Wide { wide = 0x80000000 };
enum Short : short { a_short };
enum Byte : unsigned char { a_byte };
enum class Scoped { scoped };
struct A { static constexpr char letter = 'A'; int field; };
struct B : A { static constexpr char letter = 'B'; };
struct C : B { static constexpr char letter = 'C'; };
struct Hidden : private A { static constexpr char letter = 'H'; };
struct Left : A { static constexpr char letter = 'L'; };
struct Twice : B, Left { static constexpr char letter = 'T'; };
struct Other { static constexpr char letter = 'Q'; };
struct Abstract { static constexpr char letter = 'Z'; virtual void pure() = 0; };
union Union { static constexpr char letter = 'U'; int i; float f; };
struct Incomplete;
struct Bits { int narrow : 3; unsigned small : 5, full : 32; unsigned long wide : 40; };
typedef decltype(nullptr) Null;

LETTER(void, 'v'); LETTER(bool, 'b'); LETTER(char, 'c'); LETTER(signed char, 'a'); LETTER(unsigned char, 'h');
LETTER(short, 's'); LETTER(unsigned short, 't'); LETTER(int, 'i'); LETTER(unsigned, 'j'); LETTER(long, 'l');
LETTER(unsigned long, 'm'); LETTER(long long, 'x'); LETTER(unsigned long long, 'y'); LETTER(float, 'f');
LETTER(double, 'd'); LETTER(long double, 'e'); LETTER(wchar_t, 'w'); LETTER(char16_t, 'u'); LETTER(char32_t, 'z');
LETTER(Null, 'n'); LETTER(Plain, 'p'); LETTER(Wide, 'q'); LETTER(Short, 'r'); LETTER(Byte, 'g'); LETTER(Scoped, 'k');
LETTER(Incomplete, 'I');
#ifdef __cpp_char8_t
LETTER(char8_t, 'o');
#endif
template <class T> CODE(const T, 'K', OF(T));
template <class T> CODE(volatile T, 'V', OF(T));
template <class T> CODE(const volatile T, 'K', 'V', OF(T));
template <class T> CODE(T *, 'P', OF(T));
template <class T> CODE(T &, 'R', OF(T));
template <class T> CODE(T &&, 'O', OF(T));
template <class T, class Owner> CODE(T Owner::*, 'M', OF(Owner), OF(T));
#define ARRAYS(qualifiers)                                                           \
    template <class T, size_t N> CODE(qualifiers T[N], '0' + N, OF(qualifiers T)); \
    template <class T> CODE(qualifiers T[], '[', OF(qualifiers T))
ARRAYS(); ARRAYS(const); ARRAYS(volatile); ARRAYS(const volatile);
#define FUNCTIONS(letter, suffix) \
    template <class R, class... T> CODE(R(T...) suffix, letter, OF(R), OF(T)...)
FUNCTIONS('F', ); FUNCTIONS('G', const); FUNCTIONS('J', &); FUNCTIONS('N', noexcept);
template <class... T> CODE(Box<T...>, '<', OF(T)..., '>');
template <class T> CODE(One<T>, '1', OF(T));
template <class T> CODE(Under<T>, '_', OF(T));
template <class T, class U> CODE(WHOLE(Two<T, U>), '2', OF(T), OF(U));
template <class T> CODE(List<T>, '{', OF(T));
template <long... N> CODE(Numbers<N...>, '#', Answer('0' + N)...);
template <class T, T N> CODE(WHOLE(Constant<T, N>), '=', OF(T), Answer('0' + (long)N));

// In the macros below, Late is a template parameter. What mentions it is checked only when that is substituted, so a
// mistake gives the answer '!' and the program stays valid. TYPE(T) is T, and VALUE(T) is what a function that returns
// T gives.
template <class, class T> struct Second { typedef T type; };
template <class Late, class T> typename Second<Late, T>::type value();
template <class Late, class T> using Later = typename Second<Late, T>::type;
// Each choice has its own Here, or g++ would take expressions that are spelled alike in two of them for one.
#define TYPE(...) Later<Late(Here), __VA_ARGS__>
#define VALUE(...) value<Late(Here), __VA_ARGS__>()
#define LATE VALUE(int)
#define WHICH(...)                                      \
    template <class Late> Code<__VA_ARGS__> probe(int); \
    template <class> Code<Tag<'!' - '0'>> probe(...);   \
    ANSWER(decltype(probe<void>(0))::value)
#define TYPE_OF(...) WHICH(decltype(__VA_ARGS__))
#define NUMBER(...) WHICH(Numbers<(__VA_ARGS__)>)

// RUN evaluates an expression, if it is valid. The answer lists the functions that called note(), in order.
static Answer host_notes;
alignas(16) static char host_zeros[64];
#ifdef __CUDA_ARCH__
#define SIDE(name) device_##name
#else
#define SIDE(name) host_##name
#endif
#ifdef __CUDACC__
__device__ Answer device_notes;
alignas(16) __device__ char device_zeros[64];
#endif
BOTH inline void note(char letter) { SIDE(notes) = spell(SIDE(notes), letter); }
BOTH inline Answer take_notes()
{
    Answer notes = SIDE(notes);
    SIDE(notes) = 0;
    return notes;
}
template <class T> BOTH T made() { return static_cast<T>(*(typename std::remove_reference<T>::type *)SIDE(zeros)); }
template <class Late, class T> BOTH Later<Late, T> made() { return made<T>(); }
#define MADE(...) made<Late(Here), __VA_ARGS__>()
#define RUN(...)                                                                                           \
    template <class Late> BOTH auto run(int) -> decltype(void(__VA_ARGS__)) { (void)(__VA_ARGS__); }       \
    template <class> BOTH void run(...) { note('!'); }                                                     \
    ANSWER(run<void>(0), take_notes())

// KERNEL(parameters, code) is a kernel template that reports which instance it is, and LAUNCH(<arguments>, values)
// asks for one. The device's answer is 0, and so is the host's if the same template as a function agrees.
#ifdef __CUDACC__
#define KERNEL(header, parameters, ...)                                       \
    WHOLE header __global__ void kernel parameters { device_notes = __VA_ARGS__; } \
    WHOLE header Answer function parameters { return __VA_ARGS__; }
#else
#define KERNEL(...)
#endif
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
inline Answer launched()
{
    Answer notes = 0, none = 0;
    cudaMemcpyFromSymbol(&notes, device_notes, sizeof notes);
    cudaMemcpyToSymbol(device_notes, &none, sizeof none);
    return notes;
}
#define LAUNCH(arguments, ...) \
    ANSWER((kernel WHOLE arguments<<<1, 1>>>(__VA_ARGS__), launched() ^ function WHOLE arguments(__VA_ARGS__)))
#else
#define LAUNCH(...) ANSWER(0)
#endif
