/* doubt.c - noticing that the library's stand-ins may have given a condition another answer than the host's headers.
 *
 *     #include <atomic>
 *     #if ATOMIC_LLONG_LOCK_FREE == 2     // our <atomic> is empty, so this is false; the real one makes it true
 *
 * A doubt makes the driver start again with the real headers. One that was needless costs only time. */
#include "front/pp/state.h"

#include <ctype.h>

/* How the names begin that C, C++ and POSIX give to macros, beyond the reserved ones. */
static const char public_starts[] =
    "ADJ_ AIO_ ATOMIC_ BOOL_ BUS_ CHAR_WIDTH CLD_ CLOCK_ CLONE_ CMPLX CPU_SET CPU_ZERO DT_ FD_ FE_ FLT_ DBL_ LDBL_ "
    "DECIMAL_DIG FOPEN_MAX FPE_ FP_ HUGE_VAL ILL_ INT_ INT8_ INT16_ INT32_ INT64_ INTMAX_ INTPTR_ IOV_MAX ITIMER_ LC_ "
    "LLONG_ LONG_ L_tmpnam MATH_ERR MAXHOSTNAMELEN MAX_INPUT MB_CUR_MAX M_ NSIG PRIO_ PRId PRIi PRIo PRIu PRIx PRIX "
    "PTHREAD_ PTRDIFF_ P_tmpdir RLIM RTLD_ RUSAGE_ SA_ SCHAR_ SCHED_ SCN SEEK_ SEGV_ SHRT_ SIG_ SIGABRT SIGALRM SIGBUS "
    "SIGCHLD SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGPIPE SIGQUIT SIGSEGV SIGSTKSZ SIGTERM SIGTRAP SIGUSR SIGWINCH "
    "SIZE_WIDTH SNAN SYS_ TIMER_ABSTIME TIME_UTC TMP_MAX UCHAR_ UINT ULLONG_ ULONG_ USHRT_ WCHAR_ WEOF WEXIT WIF WINT_ "
    "WNOHANG EBADF ECANCELED ECONN EFAULT ENOT EOPNOTSUPP EPIPE EWOULDBLOCK alloca be16toh be32toh be64toh errno htobe "
    "htole le16toh le32toh le64toh math_errhandling setjmp ";

/* How the reserved names begin that belong to CUDA, to other systems and compilers, or to flags that we follow. */
static const char foreign_starts[] =
    "_CU __CU __PTX __NV __BARRACUDA __DEVICE_EMULATION __HIP __HCC __AMDGCN __GFX __gfx __OPENCL __SYCL __METAL _WIN "
    "__WIN _MSC _MSVC _M_ _CRT_ __MINGW __CYGWIN __APPLE __MACH __ANDROID __QNX __FreeBSD __NetBSD __OpenBSD __sun "
    "__SUNPRO __EMSCRIPTEN __clang __INTEL __ICC __PGI __IBM __ibm __CRAY _CRAY __BORLAND __powerpc __ppc __PPC __i386 "
    "__arm__ __aarch64__ __x86_64__ __ARM_NEON _OPENMP _OPENACC _DEBUG _USE_MATH_DEFINES __STRICT_ANSI__ "
    "__CHAR_UNSIGNED__ __FAST_MATH__ _REENTRANT ";

static bool has_start_in(const char *starts, const char *text)
{
    for (size_t length; *starts; starts += length + 1) {
        length = strcspn(starts, " ");
        if (!strncmp(starts, text, length))
            return true;
    }
    return false;
}

static bool is_reserved(const char *text)
{
    return text[0] == '_' && (text[1] == '_' || isupper((unsigned char)text[1]));
}

bool pp_test_macro(Preprocessor *pp, const Name *name)
{
    if (name->macro || pp->options->host_macros || pp_lexer(pp)->file->is_library)
        return name->macro != NULL;
    if (!is_reserved(name->text))
        pp->is_in_doubt |= has_start_in(public_starts, name->text);
    else if (!has_start_in(foreign_starts, name->text))
        VEC_PUSH(pp->arena, &pp->doubtful_macros, name);
    return false;
}

/* A reserved name that the program goes on to define is its own, such as the guard of a header. */
bool pp_has_doubtful_macro(const Preprocessor *pp)
{
    for (uint32_t i = 0; i < pp->doubtful_macros.count; i++)
        if (!pp->doubtful_macros.items[i]->macro)
            return true;
    return false;
}
