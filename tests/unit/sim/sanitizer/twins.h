/* Each scenario is broken, unless FIXED is defined. twins.sh explains the comments. */
#ifdef FIXED
#define EITHER(broken, fixed) fixed
#define WHEN_FIXED(...) __VA_ARGS__
#else
#define EITHER(broken, fixed) broken
#define WHEN_FIXED(...)
#endif
#define KERNEL extern "C" __global__ void
