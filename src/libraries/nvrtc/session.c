/* session.c - starts the compiler's thread, and cleans up after it. */
#include "libraries/nvrtc/session.h"
#include "base/fatal.h"
#include "driver/workers.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

enum { SHOWN_ERRORS = 100 };

typedef struct {
    SessionWork *work;
    void *context;
    Arena arena;
    Buffer messages;
    SessionOutcome outcome;
    char *log;
} Session;

Kept session_keep(const void *data, size_t size)
{
    Kept kept = {calloc(size + 1, 1), size};
    if (!kept.data)
        out_of_memory();
    if (size)
        memcpy(kept.data, data, size);
    return kept;
}

static void do_work(void *context)
{
    Session *session = context;
    Arena *arena = &session->arena;
    Sources sources = {.arena = arena};
    Diags diags = {.sources = &sources, .capture = &session->messages, .error_limit = SHOWN_ERRORS};
    /* With a Host of its own, the driver does not search the machine for one. */
    Host host = {.arena = arena, .diags = &diags};
    Driver driver = {.arena = arena, .diags = &diags, .host = &host};
    session->work(&driver, session->context);
    session->outcome = diags.error_count ? SESSION_ERRORS : SESSION_SUCCESS;
}

static void write_log(Session *session, const char *last_words)
{
    size_t size = session->messages.size, more = strlen(last_words);
    if (!size && !more)
        return;
    session->log = malloc(size + more + 1);
    if (!session->log) {
        session->outcome = SESSION_OUT_OF_MEMORY;
        return;
    }
    if (size)
        memcpy(session->log, session->messages.data, size);
    memcpy(session->log + size, last_words, more + 1);
}

static void *run(void *context)
{
    Session *session = context;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    uselocale(plain);
    fesetenv(FE_DFL_ENV);

    Fatal fatal;
    arena_begin_tracking();
    fatal_catch(do_work, session, &fatal);
    if (fatal.kind)
        session->outcome = fatal.kind == FATAL_OUT_OF_MEMORY ? SESSION_OUT_OF_MEMORY : SESSION_INTERNAL_ERROR;
    write_log(session, fatal.message);
    arena_free_tracked();

    uselocale(LC_GLOBAL_LOCALE);
    freelocale(plain);
    return NULL;
}

SessionOutcome session_run(SessionWork *work, void *context, char **log)
{
    Session session = {work, context, .messages.arena = &session.arena, .outcome = SESSION_OUT_OF_MEMORY};
    pthread_t thread;
    /* The thread uses this one's stack, so the wait must not be cancelled. */
    int cancelling;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    if (workers_start_thread(&thread, run, &session))
        pthread_join(thread, NULL);
    pthread_setcancelstate(cancelling, &cancelling);
    *log = session.log;
    return session.outcome;
}
