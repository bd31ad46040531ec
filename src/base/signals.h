/* signals.h - keeping signals from this thread while it does something that must not stop halfway. */
#ifndef BARRACUDA_BASE_SIGNALS_H
#define BARRACUDA_BASE_SIGNALS_H
#include <signal.h>
#include <stddef.h>

/* Returns what to pass to signals_release. */
static inline sigset_t signals_hold(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static inline void signals_release(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}
#endif
