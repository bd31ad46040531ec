/* memcpy_async.h - copies by a whole group. These GPUs copy through registers, so waiting only synchronises. */
#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {
template <class _Group, class _T> __COLLECTIVE void __copy_together(const _Group &group, _T *to, const _T *from, size_t count)
{
    for (size_t __i = group.thread_rank(); __i < count; __i += group.size())
        to[__i] = from[__i];
}

template <class _Group, class _T, class _Size>
__COLLECTIVE void memcpy_async(const _Group &group, _T *to, const _T *from, const _Size &bytes)
{
    size_t __count = (size_t)bytes;
    if (((size_t)to | (size_t)from | __count) % 4 == 0)
        __copy_together(group, (unsigned *)to, (const unsigned *)from, __count / 4);
    else
        __copy_together(group, (char *)to, (const char *)from, __count);
}

template <class _Group, class _T, class _To, class _From>
__COLLECTIVE void memcpy_async(const _Group &group, _T *to, const _To &room, const _T *from, const _From &count)
{
    memcpy_async(group, to, from, ((size_t)room < (size_t)count ? (size_t)room : (size_t)count) * sizeof(_T));
}

template <class _Group> __COLLECTIVE void wait(const _Group &group) { group.sync(); }
template <unsigned _Stages, class _Group> __COLLECTIVE void wait_prior(const _Group &group) { group.sync(); }
}
