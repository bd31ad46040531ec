/* assert.h - <assert.h> and <cassert>. Each inclusion follows NDEBUG as it then is. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

#ifndef _ASSERT_H
#define _ASSERT_H 1
__BC_MISSING void __assert_fail(const char *, const char *, unsigned, const char *);
#endif
